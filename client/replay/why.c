/* tactus replay why: what happened to an entity on one tick, and why. */
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "filter.h"
#include "tool.h"

typedef struct why_options {
    int32_t tick;
    bool tick_given;
    const char *entity, *game;
} why_options;

static tac_entity find_entity(const tac_world *world, const char *word)
{
    tac_entity id = 0;
    if (!strcmp(word, "world")) return TAC_WORLD_ID;
    if (!tac_int_parse(word, strlen(word), &id)) id = tac_world_named(world, word + (*word == '@'));
    return tac_world_type_of(world, id) ? id : 0;
}

static bool ask(replay_tool *tool, tac_match *match, tac_error *error)
{
    const why_options *o = tool->options;
    const tac_world *world = tac_match_world(match);
    tac_entity entity = find_entity(world, o->entity);
    if (!entity)
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "no entity '%s' is alive as tick %d %s; 'tactus replay dump' lists those that are",
            o->entity, o->tick, o->tick ? "begins" : "ends");

    /* The entity may not outlive the step, so it is described first. */
    tac_json line = tac_line_begin();
    tac_buffer heading = {0};
    tac_json_int(&line, "tick", o->tick);
    tac_dump_identity(&line, world, entity);
    print_entity(&heading, world, entity);
    tac_frame frame;
    tac_report *report =
        tac_replay_frame(tool->replay, o->tick, &frame, error)
            ? (o->tick ? tac_match_explain_step : tac_match_explain_start)(match, entity, error)
            : NULL;
    bool answered = report != NULL;
    if (answered && tool->json) {
        tac_json_members(&line, tac_report_json(report));
        tac_json_bool(&line, "as_recorded", tac_match_hash(match) == frame.hash);
        tac_line_print(&line);
    } else if (answered) {
        printf("tick %d, %s\n%s", o->tick, tac_buffer_text(&heading), tac_report_text(report));
    }
    if (answered && tac_match_hash(match) != frame.hash)
        tac_warn("this %s computes tick %d differently from the recording; 'tactus replay "
                 "verify%s' says how",
                 o->game ? "game" : "build", o->tick, o->game ? " --game" : "");
    tac_report_destroy(report);
    tac_buffer_free(&line.text);
    tac_buffer_free(&heading);
    return answered;
}

static bool why(replay_tool *tool, tac_error *error)
{
    const why_options *o = tool->options;
    if (!o->tick_given || !o->entity)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "say when and whom, with --tick and --entity");
    if (!tac_replay_has_tick(tool->replay, o->tick, error)) return false;
    if (!replay_game_check(o->game, tool->extensions, error)) return false;
    tac_content *game =
        o->game ? replay_game_load(o->game, tool->extensions, tool->replay, error) : NULL;
    if (o->game && !game) return false;
    tool->desc.content = game;
    tac_timeline *timeline = tac_timeline_open(tool->replay, &tool->desc);
    const int32_t from = tac_max(o->tick - 1, 0);
    tac_match *match = tac_timeline_simulate(timeline, from, error);
    if (!match && game && error->status == TAC_ERROR_VERSION)
        tac_error_set(error, TAC_ERROR_DIFFERENT,
                      "%s does not reproduce the replay up to tick %d; 'tactus replay verify "
                      "--game' says how it differs",
                      o->game, from);
    tac_progress_clear(&tool->progress);
    bool answered = match && ask(tool, match, error);
    tac_timeline_destroy(timeline);
    tac_content_destroy(game);
    return answered;
}

int replay_why(tac_arguments *arguments)
{
    why_options o = {0};
    tac_extensions extensions;
    tac_extensions_init(&extensions);
    const tac_option options[] = {
        {"--tick", "N", "The tick to explain; 0 is the scenario.", .number = &o.tick,
         .high = TAC_MAX_TICK, .given = &o.tick_given},
        {"--entity", "ID|NAME", "An id, a name from the scenario, or 'world'.", .text = &o.entity},
        {"--game", "GAME",
         "Use this game, such as one with <log>s added, in place of the replay's.",
         .text = &o.game},
        {"", .table = extensions.table},
        {0},
    };
    const tac_usage usage = {
        "tactus replay why",
        "FILE",
        1,
        1,
        "Simulates one tick again, and says what happened to the entity and why. It shows each "
        "test, <let> and write with its values, and the entity's orders, states, tree path, goal "
        "and plan as that tick left them.",
        "  tactus replay why village.tacreplay --tick 420 --entity guard\n",
        options};
    int status = replay_tool_run_extended(&usage, &extensions, arguments, &o, why);
    tac_extensions_free(&extensions);
    return status;
}
