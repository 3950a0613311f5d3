/* Keeping a match view at the right tick of a replay, and answering its inspector. */
#include "source/replay_player.h"

#include <jansson.h>
#include <string.h>

#include "cli/match.h"
#include "platform/clock.h"
#include <tactus/tools.h>

enum { MAX_STEPS = 12 }; /* the most ticks that one frame shows in turn; beyond that it jumps */
enum { LOOK_BACK_TICKS = 100 };

/* The difference's `expected` is the value on the screen. `here` and `there` say where the two
 * values are from. */
static void note_difference(replay_player *v, const tac_difference *d, const char *here,
                            const char *there)
{
    v->difference_text = string_of(
        "The first difference is at tick %d, in %s.%s%s of %s.\nIt is %s %s, and %s %s.", d->tick,
        d->component, d->field, d->index < 0 ? "" : string_of("[%d]", d->index).text,
        d->entity ? string_of("%s %d", d->type, d->entity).text : "the world", d->expected, here,
        d->actual, there);
    v->difference_tick = d->tick;
    v->difference_entity = d->entity;
    v->difference_field = tac_world_field(tac_replay_empty_world(v->replay_source.file.replay),
                                          string_of("%s.%s", d->component, d->field).text);
}

static bool has_same_state(const tac_report *comparison)
{
    json_t *root = json_loads(tac_report_json(comparison), JSON_DECODE_INT_AS_REAL, NULL);
    bool same = json_is_null(json_object_get(root, "difference"));
    json_decref(root);
    return same;
}

static bool compare(replay_player *v, tac_natives natives, tac_error *error)
{
    tac_replay_file other;
    if (!tac_replay_file_open(&other, v->other, error)) return false;
    tac_report *report =
        tac_replay_compare(v->replay_source.file.replay, v->replay_source.path, other.replay,
                           v->other, &(tac_verify_desc){natives}, error);
    tac_replay_file_close(&other);
    if (!report) return false;
    v->difference_tick = tac_report_tick(report);
    if (tac_report_difference(report))
        note_difference(v, tac_report_difference(report), "in this replay", "in the other");
    else if (v->difference_tick < 0)
        v->difference_text = string_of("The two replays agree on every tick that both hold.");
    else
        v->difference_text =
            string_of("The two replays' %s part at tick %d.",
                      has_same_state(report) ? "commands" : "hashes", v->difference_tick);
    tac_report_destroy(report);
    return true;
}

static bool examine_desync(replay_player *v, tac_natives natives, tac_error *error)
{
    tac_report *report = tac_replay_check(v->replay_source.file.replay, &(tac_verify_desc){natives},
                                          TAC_NONE, error);
    if (!report) return false;
    if (tac_report_difference(report))
        note_difference(v, tac_report_difference(report), "in the client's copy, shown here",
                        "in the simulation");
    tac_report_destroy(report);
    return true;
}

replay_player *replay_player_open(match_view *mv, const char *path, const char *other,
                                  tac_natives natives, tac_error *error)
{
    replay_player *v = TAC_NEW(replay_player);
    const char *ending = strrchr(path, '.');
    v->other = other ? tac_duplicate(other) : NULL;
    v->difference_tick = v->difference_field = -1;
    bool opened =
        replay_source_open(&v->replay_source, path, natives, error) &&
        (other ? compare(v, natives, error)
               : !ending || strcmp(ending, ".desync") != 0 || examine_desync(v, natives, error));
    if (opened) {
        match_view_open(mv, replay_source_scene(&v->replay_source));
        v->playback.time = v->difference_tick >= 0
                               ? v->difference_tick
                               : tac_replay_first_tick(v->replay_source.file.replay);
        opened =
            replay_source_show(&v->replay_source, mv->scene, playback_tick(&v->playback), error);
    }
    if (!opened) {
        replay_player_close(v);
        return NULL;
    }
    const tac_bundle *bundle = tac_replay_bundle(v->replay_source.file.replay);
    tac_error notice;
    if (!tac_bundle_modules_match(bundle, natives, &notice))
        message_log_post(&mv->log, (log_message){TAC_NOTICE_HINT, sentence_of(notice.message)});
    const char *missing = tac_bundle_missing_native(bundle, natives);
    if (missing) v->blocker = string_of("To simulate %s, give its --module.", missing);
    mv->costs = (tick_costs){"Time to read a tick", "Bytes of its delta"};
    mv->shows_stats = !*v->difference_text.text && mv->scene->has_map;
    if (v->difference_tick >= 0) replay_player_go_to_difference(v, mv);
    return v;
}

bool replay_player_use_game(replay_player *v, const char *game, const tac_extensions *extensions,
                            tac_error *error)
{
    TAC_ASSERT(!v->game);
    tac_replay *replay = v->replay_source.file.replay;
    const tac_content_desc recorded = tac_bundle_desc(tac_replay_bundle(replay));
    v->game = tac_game_load_extended(game, extensions,
                                     (tac_content_desc){.scenario = recorded.scenario,
                                                        .params = recorded.params,
                                                        .param_count = recorded.param_count},
                                     error);
    if (v->game)
        v->game_timeline = tac_timeline_open(
            replay, &(tac_verify_desc){tac_extensions_natives(extensions), v->game});
    return v->game;
}

void replay_player_close(replay_player *v)
{
    if (!v) return;
    tac_timeline_destroy(v->game_timeline);
    tac_content_destroy(v->game);
    replay_source_close(&v->replay_source);
    free(v->other);
    free(v);
}

void replay_player_go_to_difference(replay_player *v, match_view *mv)
{
    TAC_ASSERT(v->difference_tick >= 0);
    v->playback.paused = true;
    v->playback.time = v->difference_tick;
    selection_set(&mv->selection, v->difference_entity);
    mv->inspector.open = mv->follows = mv->inspector.seeks_mark = true;
    mv->inspector.tab = TAB_FIELDS;
    mv->inspector.visited = 0;
    mv->inspector.marked_entity = v->difference_entity ? v->difference_entity : TAC_WORLD_ID;
    mv->inspector.marked_field = v->difference_field;
    if (v->difference_entity && mv->scene->look->span > 0) {
        mv->scene->camera.zoom = 1280 / mv->scene->look->span;
        mv->homed = true;
    }
}

short_string replay_player_warning(const replay_player *v)
{
    if (v->replay_source.scan_error.status)
        return string_of("This replay cannot be read at tick %d.", v->replay_source.next_scanned);
    if (*v->blocker.text || *v->difference_text.text ||
        tac_replay_complete(v->replay_source.file.replay))
        return v->blocker;
    return string_of(v->has_grown ? "This replay is still being written."
                                  : "This replay stops before the match ended.");
}

int32_t replay_player_last_ready_tick(const replay_player *v)
{
    bool waits = tac_replay_commands_only(v->replay_source.file.replay) &&
                 !v->replay_source.scan_error.status;
    return tac_min(waits ? tac_max(v->replay_source.next_scanned, v->difference_tick) : INT32_MAX,
                   tac_replay_last_tick(v->replay_source.file.replay));
}

static bool step(replay_player *v, match_view *mv, tac_error *error)
{
    int32_t tick = scene_tick(mv->scene) + 1;
    int64_t start_ns = tac_clock_ns();
    const tac_world *world = tac_timeline_seek(v->replay_source.timeline, tick, error);
    if (!world) return replay_source_show(&v->replay_source, mv->scene, tick, error);
    int64_t time_ns = tac_clock_ns() - start_ns;
    scene_show(mv->scene, world);
    tick_costs_add(&mv->costs, world, time_ns,
                   tac_timeline_delta_size(v->replay_source.timeline, tick));
    if (!v->playback.scrubbing) match_view_post_notices(mv);
    return true;
}

static tac_match *simulate(replay_player *v, int32_t tick, tac_error *error)
{
    tac_match *match =
        tac_timeline_simulate(v->game ? v->game_timeline : v->replay_source.timeline, tick, error);
    if (!match && v->game && error->status == TAC_ERROR_VERSION)
        tac_error_set(error, TAC_ERROR_DIFFERENT,
                      "the game does not reproduce the replay; 'tactus replay verify --game' says "
                      "how it differs");
    return match;
}

static bool is_racing(const replay_player *v)
{
    return v->playback.scrubbing || (!v->playback.paused && v->playback.speed_log2 > 1);
}

/* Simulates the ticks that the Log tab lacks. After a jump, it looks back only a short way. */
static void fill_log(replay_player *v, match_view *mv)
{
    inspector *in = &mv->inspector;
    const int32_t tick = scene_tick(mv->scene);
    const int32_t first = tac_replay_first_tick(v->replay_source.file.replay);
    if (!inspector_shows_log(mv) || in->log_end_tick == tick + 1) return;
    if (is_racing(v) || tick < in->log_end_tick || tick - in->log_end_tick > LOOK_BACK_TICKS)
        inspector_clear_log(in);
    in->log_remark = "Pause, or slow down, to see the log.";
    if (is_racing(v)) return;
    for (int32_t next = tac_max(tac_max(in->log_end_tick, tick - LOOK_BACK_TICKS), first);
         next <= tick; next++) {
        /* A tick that is restored from a keyframe has no log, so each is stepped into. */
        tac_error error;
        tac_match *match = simulate(v, tac_max(next - 1, first), &error);
        if (!match || (next > first && !tac_match_step(match, &error))) {
            v->log_failure = sentence_of(error.message);
            inspector_clear_log(in);
            in->log_remark = v->log_failure.text;
            in->log_end_tick = tick + 1;
            return;
        }
        inspector_note_log(in, tac_match_sim(match));
    }
}

static bool ask(replay_player *v, tac_entity entity, int32_t tick, tac_buffer *why,
                tac_error *error)
{
    if (tick && tick == tac_replay_first_tick(v->replay_source.file.replay))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "the replay starts here; step on a tick");
    tac_match *match = simulate(v, tac_max(tick - 1, 0), error);
    if (tick || !match) return match && explain_step(match, entity, why, error);
    tac_report *report = tac_match_explain_start(match, entity, error);
    if (!report) return false;
    tac_buffer_print(why, "%s", tac_report_text(report));
    tac_report_destroy(report);
    return true;
}

static void answer(replay_player *v, match_view *mv)
{
    inspector *in = &mv->inspector;
    tac_entity entity = inspector_why_entity(mv);
    int32_t tick = scene_tick(mv->scene);
    if (!entity || (entity == in->why_entity && tick == in->why_tick)) return;
    bool racing = is_racing(v);
    tac_error error = {.message = "pause, or slow down, to see why"};
    in->why.size = 0;
    in->why_entity = racing ? 0 : entity;
    in->why_tick = tick;
    if (racing || !ask(v, entity, tick, &in->why, &error))
        tac_buffer_print(&in->why, "%s", sentence_of(error.message).text);
}

/* A replay may still be being written. */
static void refresh(replay_player *v, float seconds)
{
    v->since_refresh += seconds;
    if (v->since_refresh < 1 || tac_replay_complete(v->replay_source.file.replay)) return;
    v->since_refresh = 0;
    int32_t last = tac_replay_last_tick(v->replay_source.file.replay);
    tac_replay_refresh(v->replay_source.file.replay, NULL);
    v->has_grown |= tac_replay_last_tick(v->replay_source.file.replay) > last;
}

bool replay_player_advance(replay_player *v, match_view *mv, float seconds, tac_error *error)
{
    scene *s = mv->scene;
    tac_replay *replay = v->replay_source.file.replay;
    refresh(v, seconds);
    scene_set_viewer(s, v->playback.viewer);
    replay_source_scan(&v->replay_source, s, &mv->match_stats);
    playback_advance(&v->playback, v->playback.scrubbing || mv->dialog ? 0 : seconds, s->tick_rate);
    v->playback.time = fmax(fmin(v->playback.time, replay_player_last_ready_tick(v)),
                            tac_replay_first_tick(replay));
    v->playback.paused |=
        v->playback.time == tac_replay_last_tick(replay) && tac_replay_complete(replay);
    int32_t tick = playback_tick(&v->playback);
    if (!tac_world_entity_count(scene_world(s)) || tick < scene_tick(s) ||
        tick > scene_tick(s) + MAX_STEPS) {
        if (!tac_world_entity_count(scene_world(s)) || tick < scene_tick(s) ||
            v->playback.scrubbing)
            message_log_drop_notices(&mv->log);
        if (!replay_source_show(&v->replay_source, s, tick, error)) return false;
    }
    while (scene_tick(s) < tick)
        if (!step(v, mv, error)) return false;
    s->fraction = playback_fraction(&v->playback);
    answer(v, mv);
    fill_log(v, mv);
    return true;
}
