/* Keeping a live match's ticks in a timeline, and showing the one that the playback asks for. */
#include "source/spectator.h"

enum { MAX_BYTES = 256 << 20, MAX_STEPS = 12 };

spectator *spectator_create(const tac_world *world)
{
    spectator *h = TAC_NEW(spectator);
    h->timeline = tac_timeline_create(world, MAX_BYTES);
    h->playback.time = tac_world_tick(world);
    return h;
}

void spectator_destroy(spectator *h)
{
    if (!h) return;
    tac_timeline_destroy(h->timeline);
    free(h);
}

void spectator_add_tick(spectator *h, match_view *mv, const tac_world *world)
{
    TAC_ASSERT(mv->scene);
    tac_timeline_add(h->timeline, world);
    if (h->behind) return;
    h->playback.time = tac_world_tick(world);
    scene_show(mv->scene, world);
    match_view_post_notices(mv);
}

/* Shows a tick. After a jump it shows the tick before first, so that motion and changes can be
 * seen. */
static void reach(spectator *h, match_view *mv, int32_t tick)
{
    scene *s = mv->scene;
    bool jumps = !tac_world_entity_count(scene_world(s)) || tick < scene_tick(s) ||
                 tick > scene_tick(s) + MAX_STEPS;
    bool shows = jumps;
    if (jumps) message_log_drop_notices(&mv->log);
    for (int32_t next = jumps ? tick - 1 : scene_tick(s) + 1; next <= tick; next++, shows = false) {
        const tac_world *world = tac_timeline_seek(h->timeline, next, NULL);
        if (!shows && tac_world_tick(world) == scene_tick(s)) continue;
        scene_show(s, world);
        if (!jumps && !h->playback.scrubbing) match_view_post_notices(mv);
    }
}

void spectator_advance(spectator *h, match_view *mv, float seconds)
{
    TAC_ASSERT(mv->scene);
    playback *p = &h->playback;
    int32_t last = tac_timeline_last_tick(h->timeline);
    scene_set_viewer(mv->scene, h->playback.viewer);
    bool holds = p->paused || h->playback.scrubbing || p->speed_log2 < 0;
    if (holds || p->time < last)
        playback_advance(p, h->playback.scrubbing || mv->dialog ? 0 : seconds,
                         mv->scene->tick_rate);
    p->time = fmax(fmin(p->time, last), tac_timeline_first_tick(h->timeline));
    h->behind = holds || p->time < last;
    reach(h, mv, playback_tick(p));
    if (h->behind)
        mv->scene->fraction = playback_fraction(p);
    else
        p->speed_log2 = 0;
}

void spectator_catch_up(spectator *h)
{
    h->playback = (playback){.time = INT32_MAX, .viewer = h->playback.viewer};
}
