/* Moving a world along a replay's state track. */
#include "replay/reader_state.h"
#include "world/delta.h"

/* Every tick has a delta, even one with a keyframe, so an earlier keyframe can replace a damaged
 * one. */
enum { KEYFRAME_TRIES = 4 };

static bool restore(tac_replay *r, int32_t earliest, int32_t *tick, tac_error *error)
{
    tac_bytes snapshot;
    if (!tac_replay_keyframe(r, earliest, tick, &snapshot, error)) return false;
    if (!r->world) r->world = tac_world_create(r->owned.schema);
    r->world_known = tac_snapshot_restore(r->world, snapshot, error);
    return r->world_known;
}

static bool roll_forward(tac_replay *r, int32_t tick, tac_error *error)
{
    while (r->world->tick < tick) {
        tac_bytes delta;
        if (!tac_replay_delta(r, r->world->tick + 1, &delta, error)) return false;
        r->world_known = tac_delta_apply_metered(r->world, delta, r->meter, error);
        if (!r->world_known) return false;
    }
    return true;
}

void tac_replay_meter(tac_replay *replay, const tac_delta_meter *meter) { replay->meter = meter; }

const tac_world *tac_replay_follow(tac_replay *r, int32_t tick, tac_error *error)
{
    tac_error first = {0};
    if (!tac_replay_has_tick(r, tick, error)) return NULL;
    bool adjacent = r->world_known && (r->world->tick == tick - 1 || r->world->tick == tick);
    if (adjacent && roll_forward(r, tick, &first)) return r->world;
    if (!first.status || first.status == TAC_ERROR_NOT_FOUND)
        return restore(r, tick, &tick, error) ? r->world : NULL;
    if (error) *error = first;
    return NULL;
}

/* Moves the world to the tick. It starts from the latest undamaged keyframe, or from the world's
 * present tick if that is later. */
static bool reach(tac_replay *r, int32_t tick, tac_error *error)
{
    bool behind = r->world_known && r->world->tick <= tick;
    if (behind && tick - r->world->tick <= 1 && roll_forward(r, tick, error)) return true;
    behind &= r->world_known;

    int32_t earliest = behind ? r->world->tick + 1 : tac_replay_first_tick(r);
    int32_t at = tick;
    bool restored = restore(r, earliest, &at, error);
    for (int tries = 1; !restored && tries < KEYFRAME_TRIES; tries++) {
        if (error->status != TAC_ERROR_MALFORMED || --at < earliest) break;
        restored = restore(r, earliest, &at, error);
    }
    if (!restored && !(behind && r->world_known)) return false;
    return roll_forward(r, tick, error);
}

const tac_world *tac_replay_seek(tac_replay *r, int32_t tick, tac_error *error)
{
    tac_error ignored;
    if (!error) error = &ignored;
    tac_frame frame;
    if (!tac_replay_has_tick(r, tick, error) || !reach(r, tick, error) ||
        !tac_replay_frame(r, tick, &frame, error))
        return NULL;
    if (tac_world_hash(r->world, TAC_FILTER_ALL, &r->hasher) == frame.hash) return r->world;
    r->world_known = false;
    tac_error_set(error, TAC_ERROR_MALFORMED,
                  "the state that was recorded for tick %d does not match its hash", tick);
    return NULL;
}
