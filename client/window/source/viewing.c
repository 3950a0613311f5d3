/* Keeping a stage at the right tick of a replay, and answering its inspector. */
#include "source/viewing.h"

#include <string.h>

#include "content/loader/natives.h"
#include "platform/clock.h"
#include "replay/compare.h"
#include "replay/verify.h"
#include "sim/why.h"

enum { MOST_STEPS = 12 }; /* that one frame shows in turn; past that it leaps */

/* Its expected value is the one that is shown, and `there` says where the other is from. */
static void note_difference(viewing *v, const tac_difference *d, const char *here,
                            const char *there)
{
    const tac_schema *schema = tac_replay_header(v->replay_source.replay)->schema;
    int32_t component = tac_schema_component(schema, d->component);
    v->finding = words_of(
        "The first difference is at tick %d, in %s.%s%s of %s.\nIt is %s %s, and %s %s.", d->tick,
        d->component, d->field, d->index < 0 ? "" : words_of("[%d]", d->index).text,
        d->entity ? words_of("%s %d", d->type, d->entity).text : "the world", d->expected, here,
        d->actual, there);
    v->parting_tick = d->tick;
    v->parting_entity = d->entity;
    v->parting_field = component < 0 ? -1 : tac_schema_field(schema, component, d->field);
}

static bool compare(viewing *v, tac_natives natives, tac_error *error)
{
    replay_source other;
    tac_comparison found = {0};
    bool compared = replay_source_open(&other, v->other, natives, error) &&
                    tac_replays_compare((tac_replay *[]){v->replay_source.replay, other.replay},
                                        natives, (tac_observer){0}, &found, error);
    if (compared && found.state_tick >= 0 && found.differing) {
        note_difference(v, &found.difference, "in this replay", "in the other");
    } else if (compared) {
        v->parting_tick = found.state_tick >= 0 ? found.state_tick : found.commands_tick;
        v->finding = v->parting_tick < 0
                         ? words_of("The two replays agree on every tick that both hold.")
                         : words_of("The two replays' %s part at tick %d.",
                                    found.state_tick >= 0 ? "hashes" : "commands", v->parting_tick);
    }
    tac_comparison_free(&found);
    replay_source_close(&other);
    return compared;
}

static bool examine_bundle(viewing *v, tac_natives natives, tac_error *error)
{
    tac_verify_result verify_result = {0};
    bool checked =
        tac_replay_check(v->replay_source.replay, &(tac_check_desc){.verify.natives = natives},
                         &verify_result, error);
    if (checked && verify_result.differing)
        note_difference(v, &verify_result.difference, "in the client's copy, shown here",
                        "in the simulation");
    tac_verify_result_free(&verify_result);
    return checked;
}

viewing *viewing_open(stage *st, const char *path, const char *other, tac_natives natives,
                      tac_error *error)
{
    viewing *v = TAC_NEW(viewing);
    const char *ending = strrchr(path, '.');
    v->other = other ? tac_duplicate(other) : NULL;
    v->parting_tick = v->parting_field = -1;
    bool opened =
        replay_source_open(&v->replay_source, path, natives, error) &&
        scout_open(&v->scout, path, natives, error) &&
        (other ? compare(v, natives, error)
               : !ending || strcmp(ending, ".desync") != 0 || examine_bundle(v, natives, error));
    if (opened) {
        stage_open(st, replay_source_scene(&v->replay_source));
        v->pace.time =
            v->parting_tick >= 0 ? v->parting_tick : tac_replay_first_tick(v->replay_source.replay);
        opened = replay_source_show(&v->replay_source, st->scene, pace_tick(&v->pace), error);
    }
    if (!opened) {
        viewing_close(v);
        return NULL;
    }
    const tac_bundle *bundle = tac_replay_header(v->replay_source.replay)->bundle;
    tac_error notice;
    if (!tac_bundle_modules_match(bundle, natives, &notice))
        bulletin_post(&st->bulletin, (note){TAC_NOTICE_HINT, sentence_of(notice.message)});
    for (const tac_revision *used = bundle->revisions.items;
         used && used < bundle->revisions.items + bundle->revisions.count; used++)
        if (used->build && tac_natives_find(natives, used->component) < 0)
            v->hindrance = words_of("To simulate %s, give its --module.", used->component);
    st->meter = (meter){"Time to read a tick", "Bytes of its delta"};
    st->shows_figures = !*v->finding.text;
    if (v->parting_tick >= 0) viewing_go_to_parting(v, st);
    return v;
}

void viewing_close(viewing *v)
{
    if (!v) return;
    tac_rerun_close(&v->asking);
    scout_close(&v->scout);
    replay_source_close(&v->replay_source);
    free(v->other);
    free(v);
}

void viewing_go_to_parting(viewing *v, stage *st)
{
    v->pace.paused = true;
    v->pace.time = v->parting_tick;
    selection_set(&st->selection, v->parting_entity);
    st->inspector.open = st->follows = st->inspector.seeks_mark = true;
    st->inspector.tab = TAB_FIELDS;
    st->inspector.visited = 0;
    st->inspector.marked_entity = v->parting_entity ? v->parting_entity : TAC_WORLD_ID;
    st->inspector.marked_field = v->parting_field;
    if (v->parting_entity && st->scene->look->span > 0) {
        st->scene->camera.zoom = 1280 / st->scene->look->span;
        st->homed = true;
    }
}

words viewing_flaw(const viewing *v)
{
    if (v->scout.failure.status)
        return words_of("This replay cannot be read at tick %d.", v->scout.next);
    if (*v->hindrance.text || *v->finding.text || tac_replay_complete(v->replay_source.replay))
        return v->hindrance;
    return words_of(v->has_grown ? "This replay is still being written."
                                 : "This replay stops before the match ended.");
}

int32_t viewing_reach(const viewing *v)
{
    bool waits = !tac_replay_header(v->replay_source.replay)->has_state && !v->scout.failure.status;
    return tac_min(waits ? tac_max(v->scout.next, v->parting_tick) : INT32_MAX,
                   tac_replay_last_tick(v->replay_source.replay));
}

static bool step(viewing *v, stage *st, tac_error *error)
{
    int32_t tick = scene_tick(st->scene) + 1;
    int64_t start_ns = tac_clock_ns();
    const tac_world *world = tac_playback_seek(&v->replay_source.playback, tick, error);
    if (!world) return replay_source_show(&v->replay_source, st->scene, tick, error);
    int64_t time_ns = tac_clock_ns() - start_ns;
    tac_bytes delta = {0};
    scene_show(st->scene, world, false);
    if (!v->replay_source.playback.simulating)
        tac_replay_delta(v->replay_source.replay, tick, &delta, NULL);
    meter_note(&st->meter, world, time_ns, delta.size);
    if (!v->scrubbing) stage_hear(st);
    return true;
}

static bool ask(viewing *v, tac_entity entity, int32_t tick, tac_buffer *why, tac_error *error)
{
    tac_rerun *rerun = &v->asking;
    tac_frame frame;
    if (tick == tac_replay_first_tick(v->replay_source.replay))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "nothing has been decided yet; step on a tick");
    if (!rerun->content &&
        !(tac_rerun_open(rerun,
                         &(tac_rerun_desc){v->replay_source.replay,
                                           .natives = v->replay_source.playback.natives},
                         error) &&
          tac_rerun_start(rerun, error)))
        return false;
    scout_lend(&v->scout, rerun->sim, tick - 2);
    if (!tac_rerun_reach(rerun, tick - 1, (tac_observer){0}, error) ||
        !tac_replay_frame(v->replay_source.replay, tick, &frame, error))
        return false;
    if (!tac_world_locate(tac_sim_world(rerun->sim), entity))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "it was not alive as this tick began");
    tac_json unused = {0};
    tac_rerun_translate(rerun, &frame);
    tac_sim_step_asking_why(rerun->sim, rerun->commands.items, rerun->commands.count, entity,
                            &unused, why);
    tac_buffer_free(&unused.text);
    return true;
}

static void answer(viewing *v, stage *st)
{
    inspector *in = &st->inspector;
    tac_entity entity = inspector_question(st);
    int32_t tick = scene_tick(st->scene);
    if (!entity || (entity == in->why_entity && tick == in->why_tick)) return;
    bool racing = v->scrubbing || (!v->pace.paused && v->pace.doublings > 1);
    tac_error error = {.message = "pause, or slow down, to see why"};
    in->why.size = 0;
    in->why_entity = racing ? 0 : entity;
    in->why_tick = tick;
    if (racing || !ask(v, entity, tick, &in->why, &error))
        tac_buffer_print(&in->why, "%s", sentence_of(error.message).text);
}

/* A replay may still be being written. */
static void refresh(viewing *v, float seconds)
{
    v->since_refresh += seconds;
    if (v->since_refresh < 1 || tac_replay_complete(v->replay_source.replay)) return;
    v->since_refresh = 0;
    tac_replay_refresh(v->scout.replay_source.replay, NULL);
    int32_t last = tac_replay_last_tick(v->replay_source.replay);
    tac_replay_refresh(v->replay_source.replay, NULL);
    v->has_grown |= tac_replay_last_tick(v->replay_source.replay) > last;
}

bool viewing_advance(viewing *v, stage *st, float seconds, tac_error *error)
{
    scene *s = st->scene;
    tac_replay *replay = v->replay_source.replay;
    refresh(v, seconds);
    scene_set_viewer(s, v->viewer);
    scout_work(&v->scout, s, &st->match_stats);
    pace_run(&v->pace, v->scrubbing || st->dialogue ? 0 : seconds, s->schema->tick_rate);
    v->pace.time = fmax(fmin(v->pace.time, viewing_reach(v)), tac_replay_first_tick(replay));
    v->pace.paused |= v->pace.time == tac_replay_last_tick(replay) && tac_replay_complete(replay);
    int32_t tick = pace_tick(&v->pace);
    if (!scene_world(s)->entity_count || tick < scene_tick(s) ||
        tick > scene_tick(s) + MOST_STEPS) {
        if (!scene_world(s)->entity_count || tick < scene_tick(s) || v->scrubbing)
            bulletin_drop_notices(&st->bulletin);
        scout_lend(&v->scout, v->replay_source.playback.rerun.sim, tick - 2);
        if (!replay_source_show(&v->replay_source, s, tick, error)) return false;
    }
    while (scene_tick(s) < tick)
        if (!step(v, st, error)) return false;
    s->part = pace_part(&v->pace);
    answer(v, st);
    return true;
}
