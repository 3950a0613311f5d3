/* The fast path of grid_wide.c: a batch of eight neighbouring seekers is compared with the points
 * round them in three strips, with almost no branches.
 *
 * Each point is quantized to a pair of 16-bit coordinates, so that a squared distance takes two
 * instructions. A distance is then out by less than 1.42 steps, and a coordinate that saturates can
 * only make a point seem nearer. A seeker's reach is its best estimate plus more than 3 steps. If
 * no other estimate, no edge of the window and no edge of the quantizer's range is within that
 * reach, the best is the true nearest. Other estimates that are within it are compared exactly.
 *
 * To find the best two cheaply, the candidates are treated as a matrix with rows of four, and only
 * the least of each row and of each column is ranked. The winner is where the best row and the best
 * column cross, and the runner-up is in the second best row or the second best column. An
 * estimate's low byte is replaced by a tag, which says which row or column it came from. */
#ifndef TAC_WORLD_NEAREST_BATCH_WIDE_H
#define TAC_WORLD_NEAREST_BATCH_WIDE_H

#include "base/wide.h"
#include "world/grid.h"

enum {
    TAC_NEAREST_BATCH_MOST = 248,            /* candidates in a batch, since a tag has 8 bits */
    TAC_NEAREST_BATCH_USUAL = 2 * TAC_LANES, /* a run seldom has more points than this */
    TAC_NEAREST_BATCH_ROW = 4,
    TAC_NEAREST_BATCH_RUNS = 4,
    TAC_NEAREST_BATCH_TAG = 0xff,
};

/* The least and the second least of some unsigned values, in each lane. */
typedef struct tac_two_least {
    tac_wide best, second;
} tac_two_least;

TAC_INLINE void tac_two_least_add(tac_two_least *r, tac_wide value)
{
    r->second = wide_min_unsigned(r->second, wide_max_unsigned(r->best, value));
    r->best = wide_min_unsigned(r->best, value);
}

/* The place of each seeker's nearest point. `uncovered` has a bit for each seeker that may have a
 * nearer point outside the window, and `close` for each that may have one inside it. */
typedef struct tac_batch_result {
    tac_wide place;
    unsigned uncovered, close;
} tac_batch_result;

/* What all the batches along one strip have in common. */
typedef struct tac_nearest_batch_strip {
    /* The `starts` of the strip above, this strip and the one below. Each is NULL if there is no
     * such strip. */
    const int32_t *above, *level, *below;
    int32_t top, bottom;   /* half the y of the edges of those three strips */
    int32_t shift, middle; /* the quantizer's shift, and its origin in y */
    int32_t beyond;        /* an estimate of this or more is out of range */
} tac_nearest_batch_strip;

/* The plan for one batch. Its candidates are four runs of the grid's points, copied end to end: the
 * seekers' own strip, the one above, the one below, and a fourth. If the seekers are themselves the
 * points, the first run starts at them, and the fourth is the part of their strip before them. */
typedef struct tac_nearest_batch {
    int32_t first, count, left, right; /* the seekers, and their first and last columns */
    int32_t origin[2];                 /* of the quantizer */
    int32_t edges[4];                  /* of the window: left, top, right and bottom, each halved */
    int32_t at[TAC_NEAREST_BATCH_RUNS];      /* where each run starts among the candidates */
    int32_t offsets[TAC_NEAREST_BATCH_RUNS]; /* from a candidate's index to its place in the grid */
    int32_t total;
} tac_nearest_batch;

/* The quantizer's range is chosen to cover the usual width of eight seekers and their reach, which
 * affects only speed. It is never so large that a difference could wrap. */
TAC_INLINE tac_nearest_batch_strip tac_nearest_batch_strip_of(const tac_nearest_query *query,
                                                              int32_t strip)
{
    const tac_axis *y = &query->grid->axes->y;
    int64_t top = tac_max(y->half_edges.items[strip], y->halves.first);
    int64_t bottom = tac_min(y->half_edges.items[strip + 1], y->halves.end);
    int64_t height = bottom > top ? 2 * (bottom - top) : 0;
    int64_t radius = 4 * height + (query->range < height ? query->range : height);
    int32_t shift = tac_min(64 - 15 - __builtin_clzll((uint64_t)radius | 1 << 16), 15);
    int32_t range = tac_min((query->range >> shift) + 3, INT16_MAX);

    int32_t pitch = query->grid->axes->x.cell_count;
    const int32_t *level = query->grid->starts.items + tac_offset(strip, pitch);
    bool is_last = strip == y->cell_count - 1;
    return (tac_nearest_batch_strip){strip ? level - pitch : NULL,
                                     level,
                                     is_last ? NULL : level + pitch,
                                     y->half_edges.items[tac_max(strip - 1, 0)],
                                     y->half_edges.items[strip + 2 - is_last],
                                     shift,
                                     (int32_t)((top + bottom) >> shift),
                                     range * range + TAC_NEAREST_BATCH_TAG};
}

/* Fills in the plan, whose `first`, `count`, `left` and `right` the caller has set. */
TAC_INLINE void tac_nearest_batch_plan(tac_nearest_batch *restrict batch, const tac_axis *x,
                                       const tac_nearest_batch_strip *strip, int64_t middle,
                                       bool unique_groups)
{
    batch->origin[0] = (int32_t)(middle >> strip->shift);
    batch->origin[1] = strip->middle;
    int32_t left = tac_max(batch->left - TAC_COLUMNS_PER_STRIP, 0);
    int32_t end = tac_min(batch->right + TAC_COLUMNS_PER_STRIP + 1, x->cell_count);
    batch->edges[0] = x->half_edges.items[left];
    batch->edges[1] = strip->top;
    batch->edges[2] = x->half_edges.items[end];
    batch->edges[3] = strip->bottom;

    int32_t split = unique_groups ? batch->first : strip->level[left];
    const tac_range runs[TAC_NEAREST_BATCH_RUNS] = {
        {split, strip->level[end]},
        strip->above ? (tac_range){strip->above[left], strip->above[end]} : (tac_range){0},
        strip->below ? (tac_range){strip->below[left], strip->below[end]} : (tac_range){0},
        {strip->level[left], split}};
    int32_t total = 0;
#pragma GCC unroll 4
    for (int run = 0; run < TAC_NEAREST_BATCH_RUNS; run++) {
        batch->at[run] = total;
        batch->offsets[run] = runs[run].first - total;
        total += runs[run].end - runs[run].first;
    }
    batch->total = total;
}

typedef struct tac_candidates {
    int32_t pairs[TAC_NEAREST_BATCH_MOST + 3 * TAC_LANES],
        groups[TAC_NEAREST_BATCH_MOST + 3 * TAC_LANES];
} tac_candidates;

TAC_INLINE void tac_nearest_batch_load_eight(tac_candidates *restrict to, ptrdiff_t at,
                                             const tac_point *from, wide_quantizer quantizer,
                                             bool unique_groups)
{
    wide_store(to->pairs + at, pairs_load(&from->x, quantizer));
    if (!unique_groups) wide_store(to->groups + at, wide_load_last_members(&from->x));
}

/* Quantizes one run into the candidates. It copies `at_least` points even if the run has fewer,
 * which saves a branch. */
TAC_INLINE void tac_nearest_batch_load_run(tac_candidates *restrict to,
                                           const tac_nearest_batch *batch, const tac_point *points,
                                           wide_quantizer quantizer, int run, ptrdiff_t at_least,
                                           bool unique_groups)
{
    ptrdiff_t at = batch->at[run];
    ptrdiff_t end = run + 1 < TAC_NEAREST_BATCH_RUNS ? batch->at[run + 1] : batch->total;
    const tac_point *from = points + (at + batch->offsets[run]);
    ptrdiff_t i = 0;
#pragma GCC unroll 2
    for (; i < at_least; i += TAC_LANES)
        tac_nearest_batch_load_eight(to, at + i, from + i, quantizer, unique_groups);
    for (; __builtin_expect(at + i < end, false); i += TAC_LANES)
        tac_nearest_batch_load_eight(to, at + i, from + i, quantizer, unique_groups);
}

typedef struct tac_batch_scan {
    tac_wide seekers, own;
    tac_wide columns[TAC_NEAREST_BATCH_ROW];
    tac_two_least rows;
    tac_wide tag; /* the index of the next row's first candidate */
} tac_batch_scan;

typedef enum tac_exclusion { TAC_EXCLUDE_NONE, TAC_EXCLUDE_SELF, TAC_EXCLUDE_GROUP } tac_exclusion;

TAC_INLINE tac_wide tac_nearest_batch_tagged(tac_wide square, tac_wide tag)
{
    return wide_or(wide_and(square, wide_of(~TAC_NEAREST_BATCH_TAG)), tag);
}

/* Compares the seekers with one row of four candidates. An excluded candidate, which is the seeker
 * itself or one of its group, gets the greatest estimate. */
TAC_INLINE void tac_nearest_batch_row(tac_batch_scan *s, const tac_candidates *c, size_t first,
                                      tac_exclusion exclude, bool is_first)
{
    tac_wide least;
#pragma GCC unroll 4
    for (size_t i = 0; i < TAC_NEAREST_BATCH_ROW; i++) {
        tac_wide square = pairs_square(pairs_subtract(wide_of(c->pairs[first + i]), s->seekers));
        if (exclude == TAC_EXCLUDE_SELF)
            square =
                wide_or(square, wide_equal(wide_of((int32_t)(first + i)), wide_lane_numbers()));
        if (exclude == TAC_EXCLUDE_GROUP)
            square = wide_or(square, wide_equal(wide_of(c->groups[first + i]), s->own));
        s->columns[i] = is_first ? square : wide_min_unsigned(s->columns[i], square);
        least = i ? wide_min_unsigned(least, square) : square;
    }
    least = tac_nearest_batch_tagged(least, s->tag);
    if (is_first)
        s->rows = (tac_two_least){least, wide_of(-1)};
    else
        tac_two_least_add(&s->rows, least);
    s->tag = wide_add(s->tag, wide_of(TAC_NEAREST_BATCH_ROW));
}

/* Settles a close call for one seeker: returns the exact nearest among the candidates whose
 * estimates are at most `limit`. */
static __attribute__((noinline)) int32_t
tac_nearest_batch_settle(const tac_nearest_batch *batch, const tac_candidates *c,
                         const tac_nearest_query *query, int32_t lane, int32_t pair, int32_t limit)
{
    const tac_point seeker = query->sorted->points.items[batch->first + lane];
    tac_best_point best = tac_best_point_start(query->grid, query->range);
    for (int32_t first = 0; first < batch->total; first += 64) {
        uint64_t near = 0;
        for (int32_t i = 0; i < 64 && first + i < batch->total; i += TAC_LANES) {
            tac_wide square =
                pairs_square(pairs_subtract(wide_load(c->pairs + first + i), wide_of(pair)));
            near |=
                (uint64_t)wide_bits(wide_equal(square, wide_min_unsigned(square, wide_of(limit))))
                << i;
        }
        for (; near; near &= near - 1) {
            int32_t index = first + __builtin_ctzll(near);
            int run = (index >= batch->at[1]) + (index >= batch->at[2]) + (index >= batch->at[3]);
            if (index < batch->total)
                tac_best_point_offer(&best, query->grid, seeker, index + batch->offsets[run]);
        }
    }
    return best.place;
}

/* Finds each seeker's winner, checks that the window covers its reach, and settles any close
 * calls. */
TAC_INLINE tac_batch_result tac_nearest_batch_decide(const tac_nearest_batch *batch,
                                                     const tac_batch_scan *s,
                                                     const tac_candidates *c,
                                                     const tac_nearest_query *query,
                                                     wide_quantizer quantizer, int32_t beyond)
{
    tac_two_least columns = {tac_nearest_batch_tagged(s->columns[0], wide_of(0)), wide_of(-1)};
#pragma GCC unroll 4
    for (int i = 1; i < TAC_NEAREST_BATCH_ROW; i++)
        tac_two_least_add(&columns, tac_nearest_batch_tagged(s->columns[i], wide_of(i)));
    tac_wide index = wide_and(wide_or(s->rows.best, columns.best), wide_of(TAC_NEAREST_BATCH_TAG));
    tac_wide offset = wide_of(batch->offsets[TAC_NEAREST_BATCH_RUNS - 1]);
#pragma GCC unroll 3
    for (int run = TAC_NEAREST_BATCH_RUNS - 1; run > 0; run--)
        offset = wide_select(wide_less(index, wide_of(batch->at[run])),
                             wide_of(batch->offsets[run - 1]), offset);

    tac_wide best = wide_min_unsigned(s->rows.best, wide_of(beyond));
    tac_wide none = wide_equal(best, wide_of(beyond));
    tac_wide root =
        real_truncate(real_sqrt(real_from_wide(wide_or(best, wide_of(TAC_NEAREST_BATCH_TAG)))));
    tac_wide reach = wide_min(wide_add(root, wide_of(4)), wide_of(INT16_MAX));
    tac_wide second =
        wide_min_unsigned(wide_min_unsigned(s->rows.second, columns.second), wide_of(INT32_MAX));
    tac_wide limit = wide_add(pairs_square(reach), wide_of(TAC_NEAREST_BATCH_TAG));
    unsigned close = wide_bits(wide_unless(none, wide_less(second, limit)));

    tac_wide corners[2];
    pairs_load_halves(batch->edges, quantizer, corners);
    reach = wide_or(reach, wide_shift_left(reach, 16));
    tac_wide covered = wide_and(pairs_less(corners[0], pairs_subtract(s->seekers, reach)),
                                pairs_less(pairs_add(s->seekers, reach), corners[1]));
    unsigned lanes = (1U << batch->count) - 1;
    tac_batch_result result = {
        wide_select(none, wide_of(query->grid->count), wide_add(index, offset)),
        ~wide_bits(wide_equal(covered, wide_of(-1))) & lanes};
    if (__builtin_expect(!(close & lanes) || result.uncovered, true)) return result;

    int32_t places[TAC_LANES];
    int32_t pairs[TAC_LANES];
    int32_t limits[TAC_LANES];
    wide_store(places, result.place);
    wide_store(pairs, s->seekers);
    wide_store(limits, limit);
    for (close &= lanes; close; close &= close - 1) {
        int lane = __builtin_ctz(close);
        places[lane] = tac_nearest_batch_settle(batch, c, query, lane, pairs[lane], limits[lane]);
    }
    return (tac_batch_result){wide_load(places)};
}

/* Runs a planned batch, which has at most TAC_NEAREST_BATCH_MOST candidates. */
TAC_INLINE tac_batch_result tac_nearest_batch_run(const tac_nearest_batch *batch,
                                                  const tac_nearest_query *query,
                                                  const tac_nearest_batch_strip *strip,
                                                  bool unique_groups)
{
    const tac_point *points = query->grid->points.items;
    const tac_point *seekers = query->sorted->points.items + batch->first;
    const wide_quantizer quantizer = wide_quantizer_of(strip->shift, batch->origin);
    tac_candidates c;
    tac_nearest_batch_load_run(&c, batch, points, quantizer, 0, TAC_NEAREST_BATCH_USUAL,
                               unique_groups);
    tac_nearest_batch_load_run(&c, batch, points, quantizer, 1, TAC_NEAREST_BATCH_USUAL,
                               unique_groups);
    tac_nearest_batch_load_run(&c, batch, points, quantizer, 2, TAC_NEAREST_BATCH_USUAL,
                               unique_groups);
    if (unique_groups) tac_nearest_batch_load_run(&c, batch, points, quantizer, 3, TAC_LANES, true);
    wide_store(c.pairs + batch->total, wide_of(INT16_MAX << 16 | INT16_MAX));
    if (!unique_groups) wide_store(c.groups + batch->total, wide_of(0));

    tac_batch_scan s = {unique_groups ? wide_load(c.pairs) : pairs_load(&seekers->x, quantizer),
                        wide_load_last_members(&seekers->x), .tag = wide_of(0)};
    tac_exclusion exclude = unique_groups ? TAC_EXCLUDE_SELF : TAC_EXCLUDE_GROUP;
    tac_nearest_batch_row(&s, &c, 0, exclude, true);
    tac_nearest_batch_row(&s, &c, TAC_NEAREST_BATCH_ROW, exclude, false);
    exclude = unique_groups ? TAC_EXCLUDE_NONE : TAC_EXCLUDE_GROUP;
    for (size_t first = TAC_LANES; first < (size_t)batch->total; first += TAC_LANES) {
        tac_nearest_batch_row(&s, &c, first, exclude, false);
        tac_nearest_batch_row(&s, &c, first + TAC_NEAREST_BATCH_ROW, exclude, false);
    }
    return tac_nearest_batch_decide(batch, &s, &c, query, quantizer, strip->beyond);
}

#endif
