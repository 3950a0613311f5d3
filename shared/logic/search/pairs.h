/* A batch of (seeker, candidate) pairs, and the kernels that make and use one.
 *
 * Pairs are kept in chunks. A chunk is one seeker with some of eight candidates that are
 * consecutive in the index. So filling a column of the batch takes one load and one shuffle for
 * each chunk. */
#ifndef TAC_LOGIC_SEARCH_PAIRS_H
#define TAC_LOGIC_SEARCH_PAIRS_H

#include "logic/search/index.h"

/* A seeker, and some candidates that are consecutive in the index. */
typedef struct tac_span {
    int32_t seeker, first, end;
} tac_span;

typedef struct tac_chunk {
    int32_t seeker, first;
    uint32_t bits;  /* which of the eight are taken; never none */
    int32_t offset; /* of its first pair in the batch */
} tac_chunk;

typedef struct tac_pairs {
    int32_t count, chunk_count;
    tac_chunk chunks[TAC_VALUES_BATCH + 1];
} tac_pairs;

static inline bool tac_pairs_are_full(const tac_pairs *pairs)
{
    return pairs->count > TAC_VALUES_BATCH - TAC_LANES;
}

/* The seekers' circles, which tell whether a candidate is within a seeker's radius. */
typedef struct tac_circles {
    const tac_index *index;
    const tac_fixed *x, *y, *radius; /* by seeker, as are the rest */
    /* An estimate, in the form that wide_square gives, of the least squared distance that is out of
     * range. It is -1 if a difference of coordinates may not fit 32 bits. */
    int32_t *beyond;
    int32_t *left, *right, *top, *bottom; /* the cells that it may reach; none if left > right */
} tac_circles;

static inline bool tac_circle_contains(const tac_circles *circles, int32_t seeker, int32_t place)
{
    const tac_index *index = circles->index;
    return (circles->radius[seeker] == INT32_MAX && !index->is_strict) ||
           tac_is_within((int64_t)index->bvh.x[place] - circles->x[seeker],
                         (int64_t)index->bvh.y[place] - circles->y[seeker],
                         circles->radius[seeker]);
}

/* Where some seekers' windows begin in one grid, and their sizes in cells. A window is the cells
 * that a circle may reach. One that wraps sideways, or is more than TAC_USUAL_STRIPS tall, is
 * flagged as unusual and has a height of 0. */
enum { TAC_USUAL_STRIPS = 3 };
typedef struct tac_windows {
    int32_t *columns, *widths, *tops, *heights, *is_unusual;
} tac_windows;

typedef struct tac_pair_kernels {
    /* Finds each candidate's cell, when all the groups' grids are alike. With one group, `groups`
     * is NULL. */
    void (*find_cells)(const tac_index *index, const int32_t *groups, int32_t *cells);
    /* Fills in the circles' last five members, for `count` seekers. */
    void (*measure)(const tac_circles *circles, int32_t count);
    /* Finds the windows of the listed seekers, or with NULL, of the first `count`. */
    void (*frame)(const tac_circles *circles, const tac_group_grid *grid, const int32_t *seekers,
                  int32_t count, const tac_windows *windows);
    /* Adds the pairs of some spans until the batch is full. With `circles`, it adds only those that
     * are in range. Returns how many spans it finished, and shortens one that it only began. */
    int32_t (*collect)(tac_pairs *pairs, const tac_circles *circles, tac_span *spans,
                       int32_t count);
    /* Each fills a column of the batch, which has room for TAC_LANES more. */
    void (*copy_candidates)(const tac_pairs *pairs, const int32_t *column, int32_t *out);
    void (*copy_seekers)(const tac_pairs *pairs, const int32_t *input, int32_t *out);
    /* `sums[n]` becomes the sum of the first n values, each divided by 2^shift and rounded down. It
     * has room for TAC_LANES more. Returns a number that none of those exceeds in size by more
     * than 1. */
    int32_t (*add_up)(const int32_t *values, int32_t count, int shift, int32_t *sums);
} tac_pair_kernels;

extern const tac_pair_kernels tac_pair_kernels_portable, tac_pair_kernels_wide;

static inline const tac_pair_kernels *tac_pair_kernels_for(bool simd)
{
    return TAC_SIMD_CHOOSE(simd, &tac_pair_kernels_wide, &tac_pair_kernels_portable);
}

/* --- The kernels that both sets share. Their loops have no branches, so the compiler vectorises
 * them. */

TAC_INLINE void tac_find_cells(const tac_index *index, const int32_t *groups,
                               int32_t *restrict cells)
{
    const tac_cell_axis axes[2] = {index->axes[0], index->axes[1]};
    const tac_group_grid grid = *index->grids.items;
    const tac_fixed *x = index->bvh.x;
    const tac_fixed *y = index->bvh.y;
    const int32_t count = index->count;
    for (int32_t i = 0; i < count; i++) cells[i] = tac_cell_in(&grid, axes, x[i], y[i]);
    for (int32_t i = 0; groups && i < count; i++)
        cells[i] += groups[i] * (grid.columns * grid.strips);
}

/* Finds the cells that a circle covers on one axis. Returns whether it misses every candidate. The
 * top bit of `*spread` is set if a difference of coordinates may not fit. */
TAC_INLINE bool tac_measure_axis(tac_cell_axis axis, tac_fixed at, uint32_t radius, int32_t *first,
                                 int32_t *last, uint32_t *spread)
{
    uint32_t centre = tac_unsigned_of(at);
    uint32_t low = (centre > radius ? centre : radius) - radius;
    uint32_t high = (centre < ~radius ? centre : ~radius) + radius;
    *first = tac_cell_of(axis, low > axis.low ? low : axis.low);
    *last = tac_cell_of(axis, high < axis.high ? high : axis.high);
    *spread |= (centre > axis.high ? centre : axis.high) - (centre < axis.low ? centre : axis.low);
    return (low > axis.high) | (high < axis.low);
}

TAC_INLINE void tac_measure_circles(const tac_circles *shared, int32_t count)
{
    const tac_circles c = *shared; /* copies, which no store can alias */
    const tac_cell_axis across = c.index->axes[0];
    const tac_cell_axis down = c.index->axes[1];
    const int32_t boundless = c.index->is_strict ? -1 : INT32_MAX;
    TAC_INDEPENDENT_TURNS
    for (int32_t i = 0; i < count; i++) {
        uint32_t radius = (uint32_t)tac_max(c.radius[i], 0);
        uint32_t reach = radius | -(uint32_t)((int32_t)radius == boundless);
        uint32_t spread = 0;
        int32_t right = 0;
        bool misses = c.radius[i] < 0;
        misses |= tac_measure_axis(across, c.x[i], reach, &c.left[i], &right, &spread);
        misses |= tac_measure_axis(down, c.y[i], reach, &c.top[i], &c.bottom[i], &spread);
        c.right[i] = right | -(int32_t)misses;
        union {
            float real;
            int32_t bits;
        } beyond = {((float)(int32_t)radius + 1) * ((float)(int32_t)radius + 1)};
        c.beyond[i] = beyond.bits | -(int32_t)(spread >> 31);
        c.beyond[i] |= (int32_t)radius == boundless ? INT32_MAX : 0;
    }
}

TAC_INLINE void tac_frame_window(const tac_circles *c, tac_group_grid grid, int32_t seeker,
                                 const tac_windows *out, int32_t n)
{
    int32_t left = tac_max(c->left[seeker] - grid.left, 0);
    int32_t width = tac_min(c->right[seeker], grid.right) - grid.left - left + 1;
    int32_t top = tac_max(c->top[seeker] - grid.top, 0);
    int32_t height = tac_min(c->bottom[seeker], grid.bottom) - grid.top - top + 1;
    int32_t column = left & grid.column_mask;
    int32_t reaches = -(int32_t)((width > 0) & (height > 0));
    int32_t is_unusual = reaches & -(int32_t)((column + width > grid.columns) |
                                              (height > tac_min(grid.strips, TAC_USUAL_STRIPS)));
    int32_t is_usual = reaches & ~is_unusual;
    out->columns[n] = column & is_usual;
    out->widths[n] = width & is_usual;
    out->tops[n] = top & is_usual;
    out->heights[n] = height & is_usual;
    out->is_unusual[n] = is_unusual;
}

TAC_INLINE void tac_frame_windows(const tac_circles *circles, const tac_group_grid *shared,
                                  const int32_t *seekers, int32_t count, const tac_windows *windows)
{
    const tac_circles c = *circles; /* copies, which no store can alias */
    const tac_group_grid grid = *shared;
    const tac_windows out = *windows;
    if (seekers) {
        TAC_INDEPENDENT_TURNS
        for (int32_t n = 0; n < count; n++) tac_frame_window(&c, grid, seekers[n], &out, n);
        return;
    }
    TAC_INDEPENDENT_TURNS
    for (int32_t n = 0; n < count; n++) tac_frame_window(&c, grid, n, &out, n);
}

#endif
