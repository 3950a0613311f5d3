/* tactus replay why: what an entity was doing on one tick, and what each of its rules saw. */
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "filter.h"
#include "replay/rerun.h"
#include "sim/why.h"
#include "tool.h"

typedef struct why_options {
    int32_t tick;
    const char *entity;
} why_options;

static tac_entity find_entity(const tac_world *world, const char *word)
{
    tac_entity id = 0;
    if (!strcmp(word, "world")) return TAC_WORLD_ID;
    if (!tac_int_parse(word, strlen(word), &id)) id = tac_world_named(world, word + (*word == '@'));
    return tac_world_type_of(world, id) ? id : 0;
}

static bool ask(replay_tool *tool, tac_rerun *rerun, tac_error *error)
{
    const why_options *o = tool->options;
    tac_frame frame;
    if (!tac_rerun_reach(rerun, o->tick - 1, tac_progress_observer(&tool->progress), error) ||
        !tac_replay_frame(tool->replay, o->tick, &frame, error))
        return false;
    tac_progress_clear(&tool->progress);
    const tac_world *world = tac_sim_world(rerun->sim);
    tac_entity entity = find_entity(world, o->entity);
    if (!entity)
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "no entity '%s' is alive as tick %d begins; 'tactus replay dump' lists those that are",
            o->entity, o->tick);

    tac_json line = tac_line_begin();
    tac_buffer text = {0};
    tac_json_int(&line, "tick", o->tick);
    tac_dump_identity(&line, world, entity);
    tac_buffer_print(&text, "tick %d, ", o->tick);
    print_entity(&text, world, entity);
    tac_buffer_print(&text, "\n");
    tac_rerun_translate(rerun, &frame);
    tac_sim_step_asking_why(rerun->sim, rerun->commands.items, rerun->commands.count, entity, &line,
                            &text);
    bool agrees = tac_sim_hash(rerun->sim) == frame.hash;
    tac_json_bool(&line, "as_recorded", agrees);
    if (tool->json)
        tac_line_print(&line);
    else
        print_text(&text);
    if (!agrees)
        tac_warn("this build computes tick %d differently from the recording; 'tactus replay "
                 "verify' says how",
                 o->tick);
    tac_buffer_free(&line.text);
    tac_buffer_free(&text);
    return true;
}

static bool why(replay_tool *tool, tac_error *error)
{
    const why_options *o = tool->options;
    if (!o->tick || !o->entity)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "say when and whom, with --tick and --entity");
    tac_rerun rerun = {0};
    bool answered =
        tac_replay_check_tick(tool->replay, o->tick, error) &&
        tac_rerun_open(&rerun, &(tac_rerun_desc){tool->replay, .natives = tool->natives}, error) &&
        ask(tool, &rerun, error);
    tac_rerun_close(&rerun);
    return answered;
}

int replay_why(tac_arguments *arguments)
{
    why_options o = {0};
    const tac_option options[] = {
        {"--tick", "N", "The tick to explain.", .number = &o.tick, .low = 1, .high = TAC_MAX_TICK},
        {"--entity", "ID|NAME", "An id, a name from the scenario, or 'world'.", .text = &o.entity},
        {0},
    };
    const tac_usage usage = {
        "tactus replay why",
        "FILE",
        1,
        1,
        "Simulates one tick again. It shows the entity's orders, states, tree path, goal and plan "
        "as that tick left them, and each of its rules with the values that made it true or false.",
        "  tactus replay why village.tacreplay --tick 420 --entity guard\n",
        options};
    return replay_tool_run(&usage, arguments, &o, why);
}
