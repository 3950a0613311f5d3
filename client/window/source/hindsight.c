/* Showing a stage the right tick of a tape. */
#include "source/hindsight.h"

#include "world/fog.h"

enum { MOST_BYTES = 256 << 20, MOST_STEPS = 12 };

hindsight *hindsight_create(const tac_world *world)
{
    hindsight *h = TAC_NEW(hindsight);
    h->schema = schema_copy(world->schema);
    h->fogged = tac_world_create(h->schema);
    h->pace.time = world->tick;
    tape_open(&h->tape, h->schema, MOST_BYTES);
    tape_add(&h->tape, world);
    return h;
}

void hindsight_destroy(hindsight *h)
{
    if (!h) return;
    tape_close(&h->tape);
    tac_world_destroy(h->fogged);
    tac_schema_destroy(h->schema);
    free(h);
}

static void show(hindsight *h, scene *s, const tac_world *world)
{
    if (s->viewer && h->schema->has_fog) {
        tac_world_project(h->fogged, world, TAC_FILTER_ALL);
        sight_work_out(s, h->fogged);
        world = h->fogged;
    }
    scene_show(s, world, false);
}

void hindsight_take(hindsight *h, stage *st, const tac_world *world)
{
    tape_add(&h->tape, world);
    if (h->behind) return;
    h->pace.time = world->tick;
    show(h, st->scene, h->tape.latest);
    stage_hear(st);
}

/* The tick before is shown first, so that motion and changes can be seen. */
static void reach(hindsight *h, stage *st, int32_t tick)
{
    scene *s = st->scene;
    bool leaps =
        !scene_world(s)->entity_count || tick < scene_tick(s) || tick > scene_tick(s) + MOST_STEPS;
    bool shows = leaps;
    if (leaps) bulletin_drop_notices(&st->bulletin);
    for (int32_t next = leaps ? tick - 1 : scene_tick(s) + 1; next <= tick; next++, shows = false) {
        const tac_world *world = tape_seek(&h->tape, next);
        if (!shows && world->tick == scene_tick(s)) continue;
        show(h, s, world);
        if (!leaps && !h->scrubbing) stage_hear(st);
    }
}

void hindsight_advance(hindsight *h, stage *st, float seconds)
{
    pace *p = &h->pace;
    int32_t last = tape_last_tick(&h->tape);
    scene_set_viewer(st->scene, h->viewer);
    bool holds = p->paused || h->scrubbing || p->doublings < 0;
    if (holds || p->time < last)
        pace_run(p, h->scrubbing || st->dialogue ? 0 : seconds, h->schema->tick_rate);
    p->time = fmax(fmin(p->time, last), tape_first_tick(&h->tape));
    h->behind = holds || p->time < last;
    reach(h, st, pace_tick(p));
    if (h->behind)
        st->scene->part = pace_part(p);
    else
        p->doublings = 0;
}

void hindsight_catch_up(hindsight *h) { h->pace = (pace){.time = INT32_MAX}; }
