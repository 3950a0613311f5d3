/* Measuring figures, and keeping their history. */
#include "scene/match_stats.h"

#include <string.h>

enum { MAX_MARKS = 400 };

void figures_measure(const scene *s, const tac_world *world, floats *out)
{
    for (int32_t f = 0; f < s->look->figure_count; f++) {
        float row[TAC_MAX_SEATS + 1] = {0};
        tac_look_measure(s->look->source, s->look->figures[f].part, world, row);
        for (int32_t seat = 0; seat <= s->seats; seat++) TAC_APPEND(*out, row[seat]);
    }
}

static void halve_samples(match_stats *c)
{
    int32_t size = c->values.count / c->ticks.count;
    c->ticks.count /= 2;
    c->values.count = size * c->ticks.count;
    c->halvings++;
    for (int32_t i = 1; i < c->ticks.count; i++) {
        c->ticks.items[i] = c->ticks.items[tac_offset(i, 2)];
        if (size)
            memcpy(c->values.items + tac_offset(i, size), c->values.items + tac_offset(2 * i, size),
                   (size_t)size * sizeof(float));
    }
}

/* Whether a mark would repeat one of the first `count`, or lie too near it. The end screen lists
 * achievements, so each of those is kept once for each seat. */
static bool is_crowded(const match_stats *c, const game_notice *t, int32_t count)
{
    if (t->kind == TAC_NOTICE_ACHIEVEMENT) {
        for (int32_t i = 0; i < count; i++)
            if (c->marks.items[i].seat == t->seat &&
                !strcmp(c->marks.items[i].text.text, t->text.text))
                return true;
        return false;
    }
    for (const game_notice *m = c->marks.items + count;
         count && m-- > c->marks.items && t->tick - m->tick <= c->marks_apart;)
        if (m->seat == t->seat && m->kind == t->kind) return true;
    return false;
}

static void add_mark(match_stats *c, const game_notice *t)
{
    if (t->kind == TAC_NOTICE_FLASH || is_crowded(c, t, c->marks.count)) return;
    if (c->marks.count < 2 * MAX_MARKS) TAC_APPEND(c->marks, *t);
    if (c->marks.count < MAX_MARKS || c->marks_apart > t->tick) return;
    c->marks_apart = 2 * c->marks_apart + 16;
    int32_t kept = 0;
    for (int32_t i = 0; i < c->marks.count; i++)
        if (!is_crowded(c, &c->marks.items[i], kept)) c->marks.items[kept++] = c->marks.items[i];
    c->marks.count = kept;
}

void match_stats_add_tick(match_stats *c, const scene *s, const tac_world *world, bool is_last)
{
    int32_t tick = tac_world_tick(world);
    if (!c->notifier) c->notifier = tac_notifier_create(s->look->source, 0);
    for (int32_t i = 0, count = tac_notifier_update(c->notifier, world); i < count; i++) {
        game_notice t = game_notice_at(c->notifier, i, tick);
        add_mark(c, &t);
    }
    int32_t since = c->ticks.count ? tick - c->ticks.items[c->ticks.count - 1] : INT32_MAX;
    if (since < (is_last ? 1 : tac_max(s->tick_rate / 2, 1) << c->halvings)) return;
    if (c->ticks.count == MAX_SAMPLES) halve_samples(c);
    TAC_APPEND(c->ticks, tick);
    figures_measure(s, world, &c->values);
}

void match_stats_free(match_stats *c)
{
    free(c->ticks.items);
    free(c->values.items);
    free(c->marks.items);
    tac_notifier_destroy(c->notifier);
    *c = (match_stats){0};
}
