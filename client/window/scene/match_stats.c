/* Measuring figures, and keeping their history. */
#include "scene/match_stats.h"

#include <string.h>

enum { MOST_SAMPLES = 256, MOST_MARKS = 400 };

static void sum_figure(const scene *s, const tac_figure *figure, tac_formula_scope outlook,
                       float *row)
{
    for (int32_t type = 1; type < s->schema->types.count; type++) {
        int32_t rows = 0;
        const tac_entity *ids =
            figure->counted[type] ? tac_world_ids(outlook.world, type, &rows) : NULL;
        for (int32_t r = 0; r < rows; r++) {
            outlook.self = ids[r];
            if (!ids[r] || !tac_formula_holds(figure->where, &outlook)) continue;
            float value = figure->value ? (float)tac_formula_value(figure->value, &outlook) : 1;
            int32_t owner = outlook.world->tables[type].columns[TAC_COLUMN_OWNER].values[r];
            row[0] += value;
            if (owner >= 1 && owner <= s->seats) row[owner] += value;
        }
    }
}

void figures_measure(const scene *s, const tac_world *world, floats *out)
{
    for (int32_t f = 0; f < s->look->figures.count; f++) {
        const tac_figure *figure = &s->look->figures.items[f];
        float row[TAC_MAX_SEATS + 1] = {0};
        if (figure->counted) sum_figure(s, figure, (tac_formula_scope){world}, row);
        for (int32_t seat = 0; seat <= s->seats; seat++) {
            tac_formula_scope outlook = {world, seat ? tac_world_seat(world, seat) : TAC_WORLD_ID,
                                         .viewer = seat};
            TAC_APPEND(*out, figure->counted ? row[seat]
                                             : (float)tac_formula_value(figure->value, &outlook));
        }
    }
}

static void thin_samples(match_stats *c)
{
    int32_t size = c->values.count / c->ticks.count;
    c->ticks.count /= 2;
    c->values.count = size * c->ticks.count;
    c->thinnings++;
    for (int32_t i = 1; i < c->ticks.count; i++) {
        c->ticks.items[i] = c->ticks.items[tac_offset(i, 2)];
        if (size)
            memcpy(c->values.items + tac_offset(i, size), c->values.items + tac_offset(2 * i, size),
                   (size_t)size * sizeof(float));
    }
}

/* The end screen lists achievements, so each is kept, once for each seat. */
static bool is_crowded(const match_stats *c, const tiding *t, int32_t count)
{
    if (t->reaction->kind == TAC_NOTICE_ACHIEVEMENT) {
        for (int32_t i = 0; i < count; i++)
            if (c->marks.items[i].seat == t->seat &&
                !strcmp(c->marks.items[i].text.text, t->text.text))
                return true;
        return false;
    }
    for (const tiding *m = c->marks.items + count;
         count && m-- > c->marks.items && t->tick - m->tick <= c->marks_apart;)
        if (m->seat == t->seat && m->reaction->kind == t->reaction->kind) return true;
    return false;
}

static void add_mark(match_stats *c, const tiding *t)
{
    if (t->reaction->size || is_crowded(c, t, c->marks.count)) return;
    if (c->marks.count < 2 * MOST_MARKS) TAC_APPEND(c->marks, *t);
    if (c->marks.count < MOST_MARKS || c->marks_apart > t->tick) return;
    c->marks_apart = 2 * c->marks_apart + 16;
    int32_t kept = 0;
    for (int32_t i = 0; i < c->marks.count; i++)
        if (!is_crowded(c, &c->marks.items[i], kept)) c->marks.items[kept++] = c->marks.items[i];
    c->marks.count = kept;
}

void match_stats_note(match_stats *c, const scene *s, const tac_world *world, bool is_last)
{
    notifier_listen(&c->notifier, s->look, (tac_formula_scope){world, .seat_names = s->seat_names});
    for (int32_t i = 0; i < c->notifier.tidings.count; i++)
        add_mark(c, &c->notifier.tidings.items[i]);
    int32_t since = c->ticks.count ? world->tick - c->ticks.items[c->ticks.count - 1] : INT32_MAX;
    if (since < (is_last ? 1 : tac_max(s->schema->tick_rate / 2, 1) << c->thinnings)) return;
    if (c->ticks.count == MOST_SAMPLES) thin_samples(c);
    TAC_APPEND(c->ticks, world->tick);
    figures_measure(s, world, &c->values);
}

void match_stats_free(match_stats *c)
{
    free(c->ticks.items);
    free(c->values.items);
    free(c->marks.items);
    notifier_free(&c->notifier);
    *c = (match_stats){0};
}
