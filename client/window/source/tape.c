/* Keeping ticks, and finding them again. */
#include "source/tape.h"

#include <string.h>

#include "world/fog.h"

enum { STRETCH_TICKS = 200, STRETCH_BYTES = 4 << 20 };

void tape_open(tape *t, const tac_schema *schema, size_t most_bytes)
{
    *t = (tape){.most_bytes = most_bytes,
                .latest = tac_world_create(schema),
                .sought = tac_world_create(schema)};
}

static void forget_oldest(tape *t)
{
    stretch *oldest = t->stretches.items;
    t->bytes -= oldest->bytes.size;
    tac_buffer_free(&oldest->bytes);
    free(oldest->ends.items);
    memmove(oldest, oldest + 1, (size_t)--t->stretches.count * sizeof *oldest);
}

void tape_close(tape *t)
{
    while (t->stretches.count) forget_oldest(t);
    free(t->stretches.items);
    tac_delta_writer_destroy(t->view);
    tac_world_destroy(t->latest);
    tac_world_destroy(t->sought);
    *t = (tape){0};
}

/* A large world's snapshot is worth at least as many bytes of deltas. */
static bool is_full(const stretch *s)
{
    return s->ends.count >= STRETCH_TICKS || s->bytes.size > 2 * s->ends.items[0] + STRETCH_BYTES;
}

void tape_add(tape *t, const tac_world *world)
{
    int32_t leap = world->tick - t->latest->tick;
    while (leap <= 0 && t->stretches.count) forget_oldest(t);
    t->sought_holds &= leap > 0;
    tac_world_project(t->latest, world, TAC_FILTER_ALL);

    if (!t->stretches.count || leap > 1 || is_full(&t->stretches.items[t->stretches.count - 1]))
        TAC_APPEND(t->stretches, (stretch){world->tick});
    stretch *s = &t->stretches.items[t->stretches.count - 1];
    size_t before = s->bytes.size;
    if (s->ends.count) {
        tac_delta_writer_advance(t->view, t->latest, &s->bytes);
    } else {
        tac_snapshot_write(t->latest, TAC_FILTER_ALL, &s->bytes);
        if (t->view)
            tac_delta_writer_restart(t->view, t->latest);
        else
            t->view = tac_delta_writer_create(t->latest, TAC_FILTER_ALL);
    }
    TAC_APPEND(s->ends, s->bytes.size);
    t->bytes += s->bytes.size - before;
    while (t->bytes > t->most_bytes && t->stretches.count > 1) forget_oldest(t);
}

static tac_bytes part_of(const stretch *s, int32_t tick)
{
    int32_t place = tick - s->first_tick;
    size_t start = place ? s->ends.items[place - 1] : 0;
    return (tac_bytes){s->bytes.data + start, s->ends.items[place] - start};
}

const tac_world *tape_seek(tape *t, int32_t tick)
{
    if (tick >= tape_last_tick(t)) return t->latest;
    const stretch *s = &t->stretches.items[t->stretches.count - 1];
    while (s > t->stretches.items && s->first_tick > tick) s--;
    tick = s->first_tick + tac_min(tac_max(tick - s->first_tick, 0), s->ends.count - 1);
    if (!t->sought_holds || t->sought->tick < s->first_tick || t->sought->tick > tick)
        t->sought_holds = tac_snapshot_restore(t->sought, part_of(s, s->first_tick), NULL);
    while (t->sought_holds && t->sought->tick < tick)
        t->sought_holds = tac_delta_apply(t->sought, part_of(s, t->sought->tick + 1), NULL);
    /* A server may send a world that holds together only as its own deltas left it. */
    return t->sought_holds ? t->sought : t->latest;
}
