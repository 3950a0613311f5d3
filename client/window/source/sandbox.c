/* Stepping a sandbox, watching its game's files, and saving it. */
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

static void watch(sandbox *s, const char *path)
{
    int64_t time_ns = tac_file_time_ns(path);
    for (int32_t i = 0; i < s->watched.count; i++)
        if (!strcmp(s->watched.items[i].path, path)) return;
    if (time_ns)
        TAC_APPEND(s->watched, (watched_file){tac_arena_duplicate(&s->arena, path), time_ns});
}

/* A file's name is relative to the folder of the game, or of its add-on. */
static void watch_files(sandbox *s)
{
    const tac_bundle *bundle = tac_content_bundle(s->content);
    tac_buffer path = {0};
    const char *name = NULL;
    for (int32_t i = 0, add_on = 0; (name = tac_bundle_file(bundle, i, &add_on)); i++) {
        const char *root = add_on ? s->options.extensions.add_ons.items[add_on - 1] : s->game;
        const char *slash = strrchr(root, '/');
        path.size = 0;
        if (tac_path_kind_of(root) == TAC_PATH_FOLDER)
            tac_buffer_print(&path, "%s/%s", root, name);
        else
            tac_buffer_print(&path, "%.*s%s", slash ? (int)(slash + 1 - root) : 0, root, name);
        if (tac_path_kind_of(root) == TAC_PATH_FILE) watch(s, root);
        if (tac_path_kind_of(root) != TAC_PATH_MISSING) watch(s, tac_buffer_text(&path));
    }
    tac_buffer_free(&path);
}

/* A mistake may be in a file that the last good version did not have, so that file is watched
 * too. */
static void note_mistake(void *context, const tac_diagnostic *d)
{
    sandbox *s = context;
    if (d->is_warning) return;
    if (!s->mistake.size)
        tac_buffer_print(&s->mistake, "%s:%d:%d: %s\n%s", d->file, d->line, d->column, d->message,
                         d->excerpt);
    watch(s, d->file);
}

/* Opens the view on the engine's new match. The camera and any dialog stay as they are. */
static void show_match(sandbox *s, match_view *mv)
{
    camera before = mv->scene ? mv->scene->camera : (camera){0};
    dialog open = mv->dialog;
    match_view_open(mv, scene_of_match(tac_sandbox_match(s->engine)));
    mv->homed = before.zoom > 0;
    if (mv->homed) mv->scene->camera = before;
    mv->dialog = open;
    mv->inspector.edits = true;
    mv->costs = (tick_costs){"Time to simulate a tick", "Bytes of its delta"};
    s->playback.time = scene_tick(mv->scene);
    s->placing = 0;
    s->has_commands = false;
    s->owner = tac_min(s->owner, mv->scene->seats);
    s->mistake.size = 0;
    tac_timeline_destroy(s->deltas);
    s->deltas = NULL;
}

sandbox *sandbox_open(match_view *mv, const char *game, tac_match_options options, int32_t seats,
                      tac_error *error)
{
    sandbox *s = TAC_NEW(sandbox);
    *s = (sandbox){.options = options, .owner = 1};
    s->game = tac_arena_duplicate(&s->arena, game);
    s->content = tac_game_open(game, &options, note_mistake, s, error);
    if (s->content)
        s->engine = tac_sandbox_create(s->content, tac_extensions_natives(&options.extensions),
                                       options.seed, seats, error);
    if (!s->engine) {
        sandbox_close(s);
        return NULL;
    }
    show_match(s, mv);
    watch_files(s);
    return s;
}

void sandbox_close(sandbox *s)
{
    if (!s) return;
    tac_timeline_destroy(s->deltas);
    tac_sandbox_destroy(s->engine);
    tac_content_destroy(s->content);
    tac_buffer_free(&s->mistake);
    tac_arena_free(&s->arena);
    TAC_FREE(s->watched.items, s);
}

void sandbox_restart(sandbox *s, match_view *mv)
{
    tac_error error = {0};
    s->mistake.size = 0;
    tac_content *content = tac_game_open(s->game, &s->options, note_mistake, s, &error);
    if (!content || !tac_sandbox_restart(s->engine, content)) {
        if (!s->mistake.size)
            tac_buffer_print(&s->mistake, "%s",
                             content ? tac_sandbox_mistake(s->engine) : error.message);
        tac_content_destroy(content);
        return;
    }
    tac_content_destroy(s->content);
    s->content = content;
    show_match(s, mv);
    watch_files(s);
    message_log_print(&mv->log, TAC_NOTICE_NEWS, "The sandbox has started afresh.");
}

tac_sandbox *sandbox_edit(sandbox *s)
{
    s->has_commands = true;
    return s->engine;
}

void sandbox_show_patch(sandbox *s, match_view *mv, bool succeeded)
{
    s->mistake.size = 0;
    tac_buffer_print(&s->mistake, "%s", tac_sandbox_mistake(s->engine));
    if (!succeeded) return;
    selection kept = mv->selection;
    mv->selection = (selection){0};
    show_match(s, mv);
    mv->selection = kept;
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
    if (saved) s->saved = tac_arena_duplicate(&s->arena, folder);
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

static bool have_files_changed(sandbox *s, float seconds)
{
    bool changed = false;
    s->since_watched += seconds;
    if (s->since_watched < 0.3F) return false;
    s->since_watched = 0;
    for (int32_t i = 0; i < s->watched.count; i++) {
        int64_t time_ns = tac_file_time_ns(s->watched.items[i].path);
        changed |= time_ns != s->watched.items[i].time_ns;
        s->watched.items[i].time_ns = time_ns;
    }
    return changed;
}

void sandbox_advance(sandbox *s, match_view *mv, float seconds)
{
    TAC_ASSERT(mv->scene && seconds >= 0);
    if (have_files_changed(s, seconds)) sandbox_restart(s, mv);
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
