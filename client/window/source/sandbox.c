/* Stepping a sandbox, reloading its game, and saving it. */
#include "source/sandbox.h"

#include <string.h>

#include "base/arrays.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/paths.h"

enum { SLICE_NS = 10000000 };

/* The player's orders get this sequence number, which tells them from the computer's. */
#define ORDER_SEQUENCE UINT32_MAX

/* Returns the number that a type of the old scene has in the new, or 0. */
static int32_t same_type(const scene *old, const scene *now, int32_t type)
{
    return type ? tac_max(
                      tac_world_type(scene_world(now), tac_world_type_name(scene_world(old), type)),
                      0)
                : 0;
}

/* Opens the view on the engine's new match, and tells the user what has changed. */
static void show_match(sandbox *s, match_view *mv, bool keeps_world)
{
    match_view next = {0};
    match_view_open(&next, scene_of_match(tac_sandbox_match(s->engine)));
    s->placing = same_type(mv->scene, next.scene, s->placing);
    s->shown_type = same_type(mv->scene, next.scene, s->shown_type);
    match_view_replace(mv, &next, keeps_world);
    mv->inspector.edits = true;
    mv->costs = (tick_costs){"Time to simulate a tick", "Bytes of its delta"};
    s->playback.time = scene_tick(mv->scene);
    s->has_commands = false;
    s->owner = tac_min(s->owner, mv->scene->seats);
    tac_timeline_destroy(s->deltas);
    s->deltas = NULL;
    if (*tac_sandbox_news(s->engine))
        message_log_print(&mv->log, TAC_NOTICE_HINT, "%s", tac_sandbox_news(s->engine));
}

sandbox *sandbox_open(match_view *mv, const char *game, tac_match_options options, int32_t seats,
                      tac_error *error)
{
    sandbox *s = TAC_NEW(sandbox);
    s->owner = 1;
    s->brush.size = 2;
    game_watch_open(&s->watch, game, options);
    s->content = game_watch_load(&s->watch, NULL, error);
    if (s->content)
        s->engine = tac_sandbox_create(s->content, tac_extensions_natives(&options.extensions),
                                       options.seed, seats, error);
    if (!s->engine) {
        sandbox_close(s);
        return NULL;
    }
    show_match(s, mv, false);
    return s;
}

void sandbox_close(sandbox *s)
{
    if (!s) return;
    tac_timeline_destroy(s->deltas);
    tac_sandbox_destroy(s->engine);
    tac_content_destroy(s->content);
    tac_buffer_free(&s->mistake);
    game_watch_close(&s->watch);
    TAC_FREE(s->saved, s->brush.stroke, s);
}

/* Takes over the content, which may be NULL. Returns whether the sandbox now has it. */
static bool change_game(sandbox *s, match_view *mv, tac_content *content, bool keeps_world)
{
    if (!content) return false;
    if (!(keeps_world ? tac_sandbox_reload : tac_sandbox_restart)(s->engine, content)) {
        game_watch_refuse(&s->watch, tac_sandbox_mistake(s->engine));
        tac_content_destroy(content);
        return false;
    }
    tac_content_destroy(s->content);
    s->content = content;
    show_match(s, mv, keeps_world);
    return true;
}

void sandbox_restart(sandbox *s, match_view *mv)
{
    tac_error error;
    if (change_game(s, mv, game_watch_load(&s->watch, NULL, &error), false))
        message_log_print(&mv->log, TAC_NOTICE_NEWS, "The sandbox has restarted.");
}

tac_sandbox *sandbox_edit(sandbox *s)
{
    s->has_commands = true;
    return s->engine;
}

bool sandbox_show_change(sandbox *s, match_view *mv, bool succeeded)
{
    s->mistake.size = 0;
    tac_buffer_print(&s->mistake, "%s", tac_sandbox_mistake(s->engine));
    if (!succeeded) return false;
    show_match(s, mv, true);
    /* The files may have been refused only because of a patch that is now gone. */
    s->watch.is_changing |= s->watch.mistake.size > 0;
    return true;
}

/* The entry is written last, so that a folder that holds it holds the whole add-on. */
const char *sandbox_save(sandbox *s, const char *folder, tac_error *error)
{
    const char *scenario = tac_sandbox_export(s->engine, error);
    const char *text = NULL;
    if (!scenario) return NULL;
    bool again = s->saved && !strcmp(s->saved, folder);
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/%s", folder, tac_sandbox_export_file(s->engine, 0, &text));
    bool saved = (again || tac_path_kind_of(tac_buffer_text(&path)) == TAC_PATH_MISSING ||
                  TAC_FAIL(error, TAC_ERROR_USAGE,
                           "%s holds an add-on already; choose another folder", folder)) &&
                 tac_folder_make(folder, error);
    int32_t count = 0;
    while (tac_sandbox_export_file(s->engine, count, &text)) count++;
    while (saved && count--) {
        path.size = 0;
        tac_buffer_print(&path, "%s/%s", folder, tac_sandbox_export_file(s->engine, count, &text));
        saved = tac_file_write(tac_buffer_text(&path), tac_bytes_of_text(text), again, error);
    }
    tac_buffer_free(&path);
    if (saved && !again) {
        free(s->saved);
        s->saved = tac_duplicate(folder);
    }
    return saved ? scenario : NULL;
}

/* Shows the last refusal of the user's own commands. The computer never plays seat 1. */
static void show_refusal(tac_match *match, match_view *mv)
{
    const tac_commands *commands = tac_match_commands(match);
    for (int32_t i = tac_commands_count(commands); i--;) {
        const tac_command *command = tac_commands_at(commands, i);
        const char *reason = tac_sim_refusal(tac_match_sim(match), i);
        if (!reason || (command->seat != 1 && command->sequence != ORDER_SEQUENCE)) continue;
        message_log_refuse(&mv->log, reason);
        return;
    }
}

static void give_orders(sandbox *s, match_view *mv)
{
    for (int32_t i = 0; i < tac_commands_count(mv->orders.out); i++) {
        tac_command order = *tac_commands_at(mv->orders.out, i);
        order.sequence = ORDER_SEQUENCE;
        tac_match_give(tac_sandbox_match(sandbox_edit(s)), &order);
    }
    tac_commands_clear(mv->orders.out);
}

static void step(sandbox *s, match_view *mv)
{
    inspector *in = &mv->inspector;
    tac_match *match = tac_sandbox_match(s->engine);
    const tac_world *world = tac_match_world(match);
    bool measures = in->open && in->tab == TAB_COST;
    if (!measures) tac_timeline_destroy(s->deltas);
    s->deltas = !measures ? NULL : s->deltas ? s->deltas : tac_timeline_create(world, 0);
    for (int32_t seat = 2; seat <= mv->scene->seats; seat++)
        tac_match_set_computer(match, seat, s->computers_play ? 0 : TAC_NONE);
    in->why.size = 0;
    in->why_entity = inspector_why_entity(mv);
    controls_sample(&mv->controls, mv->scene, mv->orders.out);
    controls_end_tick(&mv->controls);
    give_orders(s, mv);

    int64_t start_ns = tac_clock_ns();
    if (!explain_step(match, in->why_entity, &in->why, NULL)) tac_match_step(match, NULL);
    int64_t time_ns = tac_clock_ns() - start_ns;

    s->has_commands = false;
    inspector_note_log(in, tac_match_sim(match));
    tac_print_notices(match, false);
    if (measures) {
        tac_timeline_add(s->deltas, world);
        tick_costs_add(&mv->costs, world, time_ns,
                       tac_timeline_delta_size(s->deltas, tac_world_tick(world)));
    }
    show_refusal(match, mv);
    scene_show(mv->scene, world);
    selection_prune(&mv->selection, mv->scene);
    match_view_post_notices(mv);
    match_stats_add_tick(&mv->match_stats, mv->scene, world, false);
}

/* The last step was not asked about this entity, so a copy of the match takes the next step. */
static void explain_next_step(sandbox *s, match_view *mv, tac_entity entity)
{
    inspector *in = &mv->inspector;
    tac_sim *sim = tac_match_sim(tac_sandbox_match(s->engine));
    tac_match *copy =
        tac_match_create(&(tac_sim_desc){tac_sim_content(sim), tac_sim_seed(sim), mv->scene->seats,
                                         .snapshot = tac_sim_snapshot(sim)},
                         NULL);
    in->why.size = 0;
    in->why_entity = entity;
    tac_buffer_print(&in->why, "On the next tick:\n");
    if (copy) explain_step(copy, entity, &in->why, NULL);
    tac_match_destroy(copy);
}

void sandbox_advance(sandbox *s, match_view *mv, float seconds)
{
    TAC_ASSERT(mv->scene && seconds >= 0);
    /* A reload would drop the edits that are waiting. */
    if (!s->has_commands && game_watch_poll(&s->watch, seconds))
        change_game(s, mv, game_watch_load_changed(&s->watch, tac_content_bundle(s->content)),
                    true);
    inspector_note_log(&mv->inspector, tac_match_sim(tac_sandbox_match(s->engine)));
    controls_set_seat(&mv->controls, mv->scene, s->owner, mv->orders.out);
    give_orders(s, mv);
    mv->orders.seat = s->owner;
    s->playback.paused |= tac_world_ended(scene_world(mv->scene));
    playback_advance(&s->playback, seconds, mv->scene->tick_rate);
    if (s->playback.paused && s->has_commands) s->playback.time = scene_tick(mv->scene) + 1;
    for (int64_t end_ns = tac_clock_ns() + SLICE_NS;
         scene_tick(mv->scene) < playback_tick(&s->playback) && tac_clock_ns() < end_ns;)
        step(s, mv);
    s->playback.time = fmin(s->playback.time, scene_tick(mv->scene));
    mv->scene->fraction = playback_fraction(&s->playback);
    tac_entity asked = inspector_why_entity(mv);
    if (s->playback.paused && asked && asked != mv->inspector.why_entity)
        explain_next_step(s, mv, asked);
}
