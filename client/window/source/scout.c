/* Reading ahead. */
#include "source/scout.h"

#include "platform/clock.h"

enum { SLICE_NS = 8000000, LANDMARK_TICKS = 100, MOST_LANDMARK_BYTES = 128 << 20 };

bool scout_open(scout *s, const char *path, tac_natives natives, tac_error *error)
{
    *s = (scout){0};
    if (!replay_source_open(&s->replay_source, path, natives, error)) return false;
    s->next = tac_replay_first_tick(s->replay_source.replay);
    return true;
}

void scout_close(scout *s)
{
    replay_source_close(&s->replay_source);
    for (int32_t i = 0; i < s->landmarks.count; i++)
        tac_buffer_free(&s->landmarks.items[i].snapshot);
    free(s->landmarks.items);
    *s = (scout){0};
}

static void leave_landmark(scout *s)
{
    if (s->next % ((int64_t)LANDMARK_TICKS << s->thinnings)) return;
    tac_bytes bytes = tac_sim_snapshot(s->replay_source.playback.rerun.sim);
    struct landmark mark = {s->next};
    tac_buffer_append(&mark.snapshot, bytes.data, bytes.size);
    TAC_APPEND(s->landmarks, mark);
    if (s->landmarks.count < 4 || bytes.size * (size_t)s->landmarks.count < MOST_LANDMARK_BYTES)
        return;
    for (int32_t i = 0; i < s->landmarks.count; i++) {
        if (i % 2)
            tac_buffer_free(&s->landmarks.items[i].snapshot);
        else
            s->landmarks.items[i / 2] = s->landmarks.items[i];
    }
    s->landmarks.count = (s->landmarks.count + 1) / 2;
    s->thinnings++;
}

bool scout_work(scout *s, const scene *shown, match_stats *into)
{
    tac_replay *replay = s->replay_source.replay;
    if (!replay || s->failure.status) return false;
    int32_t last = tac_replay_last_tick(replay);
    for (int64_t end_ns = tac_clock_ns() + SLICE_NS; s->next <= last && tac_clock_ns() < end_ns;
         s->next++) {
        const tac_world *world =
            s->replay_source.playback.simulating ? NULL : tac_replay_follow(replay, s->next, NULL);
        tac_error failure = {0};
        if (!world) world = tac_playback_seek(&s->replay_source.playback, s->next, &failure);
        if (!world) {
            s->failure = failure;
            return false;
        }
        match_stats_note(into, shown, world, s->next == last);
        if (s->replay_source.playback.simulating) leave_landmark(s);
    }
    return s->next <= last;
}

void scout_lend(const scout *s, tac_sim *sim, int32_t tick)
{
    int32_t i = s->landmarks.count - 1;
    while (i >= 0 && s->landmarks.items[i].tick > tick) i--;
    if (i < 0 || !sim) return;
    const struct landmark *mark = &s->landmarks.items[i];
    int32_t now = tac_sim_world(sim)->tick;
    if (now > tick + 1 || now < mark->tick)
        TAC_ASSERT(tac_sim_restore(sim, tac_buffer_bytes(&mark->snapshot), NULL));
}
