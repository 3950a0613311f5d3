/* What both kinds of timeline share, and the live kind, which keeps ticks as snapshots and
 * deltas. */
#include "match/timeline.h"

#include "replay/reader.h"

enum { MAX_DELTAS = 200, MIN_DELTA_BYTES = 4 << 20 }; /* between checkpoints */

tac_timeline *tac_timeline_create(const tac_world *world, size_t max_bytes)
{
    tac_timeline *timeline = TAC_NEW(tac_timeline);
    timeline->max_bytes = max_bytes;
    timeline->latest = tac_view_create(world, TAC_VIEWER_ALL);
    timeline->sought = tac_world_create(tac_view_world(timeline->latest)->schema);
    tac_timeline_add(timeline, world);
    return timeline;
}

void tac_timeline_destroy(tac_timeline *timeline)
{
    if (!timeline) return;
    tac_match_destroy(timeline->seeker.match);
    tac_match_destroy(timeline->scanner.match);
    tac_match_destroy(timeline->simulator.match);
    tac_replay_close(timeline->scanner.replay);
    tac_content_destroy(timeline->own_content);
    tac_checkpoints_free(&timeline->checkpoints);
    tac_delta_writer_destroy(timeline->writer);
    tac_buffer_free(&timeline->scratch);
    tac_world_destroy(timeline->sought);
    tac_view_destroy(timeline->latest);
    free(timeline);
}

int32_t tac_timeline_first_tick(const tac_timeline *timeline)
{
    return timeline->latest ? timeline->checkpoints.items[0].tick
                            : tac_replay_first_tick(timeline->seeker.replay);
}

int32_t tac_timeline_last_tick(const tac_timeline *timeline)
{
    return timeline->latest ? tac_view_world(timeline->latest)->tick
                            : tac_replay_last_tick(timeline->seeker.replay);
}

/* Returns whether a new checkpoint is due. The limit on bytes grows with the snapshot, so that a
 * large world's snapshots do not crowd out its deltas. */
static bool is_full(const tac_checkpoint *checkpoint)
{
    return checkpoint->buffers.count >= MAX_DELTAS ||
           checkpoint->size > 2 * tac_checkpoint_snapshot(checkpoint).size + MIN_DELTA_BYTES;
}

void tac_timeline_add(tac_timeline *timeline, const tac_world *world)
{
    TAC_ASSERT(timeline->latest);
    tac_checkpoints *all = &timeline->checkpoints;
    int32_t elapsed = world->tick - tac_timeline_last_tick(timeline);
    if (elapsed <= 0) {
        tac_checkpoints_free(all);
        timeline->is_sought_known = false;
    }
    const tac_world *copy = tac_view_update(timeline->latest, world);
    if (elapsed == 1 && all->count) {
        timeline->scratch.size = 0;
        tac_delta_writer_advance(timeline->writer, copy, &timeline->scratch);
        tac_shared_buffer *delta = tac_shared_buffer_create();
        tac_buffer_append(&delta->bytes, timeline->scratch.data, timeline->scratch.size);
        if (is_full(tac_checkpoints_append(all, delta))) tac_checkpoints_add(all, copy);
        tac_shared_buffer_release(delta);
    } else {
        tac_checkpoints_add(all, copy);
        timeline->scratch.size = 0;
        tac_delta_writer_destroy(timeline->writer);
        timeline->writer = tac_delta_writer_create(copy, TAC_FILTER_ALL);
    }
    while (all->size > timeline->max_bytes && all->count > 1) tac_checkpoints_remove(all, 0);
}

static const tac_world *seek_live(tac_timeline *timeline, int32_t tick)
{
    const tac_world *latest = tac_view_world(timeline->latest);
    if (tick >= latest->tick) return latest;
    tick = tac_max(tick, tac_timeline_first_tick(timeline));
    const tac_checkpoint *from = tac_checkpoints_find(&timeline->checkpoints, tick);
    tick = tac_min(tick, tac_checkpoint_last_tick(from));

    tac_world *world = timeline->sought;
    bool *is_known = &timeline->is_sought_known;
    if (!*is_known || world->tick < from->tick || world->tick > tick)
        *is_known = tac_snapshot_restore(world, tac_checkpoint_snapshot(from), NULL);
    while (*is_known && world->tick < tick)
        *is_known = tac_delta_apply(
            world, tac_buffer_bytes(&from->buffers.items[world->tick + 1 - from->tick]->bytes),
            NULL);
    /* A faulty server may have sent a world that no snapshot can hold. */
    return *is_known ? world : latest;
}

const tac_world *tac_timeline_seek(tac_timeline *timeline, int32_t tick, tac_error *error)
{
    return timeline->latest ? seek_live(timeline, tick)
                            : tac_timeline_seek_replay(timeline, tick, error);
}

size_t tac_timeline_delta_size(tac_timeline *timeline, int32_t tick)
{
    tac_bytes delta = {0};
    if (!timeline->latest) {
        if (!timeline->seeker.simulating)
            tac_replay_delta(timeline->seeker.replay, tick, &delta, NULL);
        return delta.size;
    }
    const tac_shared_buffer *step = tac_checkpoints_step(&timeline->checkpoints, tick);
    if (step) return step->bytes.size;
    /* With little memory, the last tick's checkpoint may be all that is left. */
    return tick == tac_timeline_last_tick(timeline) ? timeline->scratch.size : 0;
}
