/* The vector form of relaxing a flow field's tile, in which a row is four vectors. */
#include "base/wide.h"
#include "nav/tile.h"

enum { VECTORS = TAC_TILE_SIDE / TAC_LANES, SHORT_RUN = 8 };

TAC_INLINE tac_wide load(const uint32_t *costs) { return wide_load((const int32_t *)costs); }

/* A mask of the cells from column `x` on whose bits are not set. */
TAC_INLINE tac_wide outside(uint32_t cells, int x)
{
    static const uint32_t bits[TAC_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    return wide_is_zero(wide_and(wide_of((int32_t)cells), wide_shift_left(load(bits), x)));
}

/* Shifts a row by one cell to the right (1) or left (-1), wrapping round. It does not load across
 * two vectors, since such a load would wait for both to be stored. */
TAC_INLINE void shift_row(const uint32_t *row, int way, tac_wide shifted[VECTORS])
{
    tac_wide lanes = wide_and(wide_subtract(wide_lane_numbers(), wide_of(way)), wide_of(7));
    tac_wide leaving = wide_equal(wide_lane_numbers(), wide_of(way > 0 ? TAC_LANES - 1 : 0));
    for (size_t i = 0; i < VECTORS; i++) {
        tac_wide beside = load(row + (i + (size_t)(VECTORS - way)) % VECTORS * TAC_LANES);
        shifted[i] = wide_pick(wide_select(leaving, beside, load(row + i * TAC_LANES)), lanes);
    }
}

/* Returns a bit for each cell whose cost a step in that direction would lower, ignoring walls. */
TAC_INLINE uint32_t find_gains(const uint32_t *row, int way)
{
    tac_wide from[VECTORS];
    shift_row(row, way, from);
    uint32_t kept = 0;
    for (int x = 0; x < TAC_TILE_SIDE; x += TAC_LANES) {
        tac_wide offer = wide_add(from[x / TAC_LANES], wide_of(TAC_STRAIGHT));
        kept |= wide_bits(wide_equal(wide_max_unsigned(offer, load(row + x)), offer)) << x;
    }
    return ~kept;
}

/* Lowers the costs of `cells` to those of a walk along the row from column `start`, where that is
 * less. */
TAC_INLINE void walk(uint32_t *row, int start, int way, uint32_t cells)
{
    tac_wide slope = wide_multiply(wide_lane_numbers(), wide_of(way * TAC_STRAIGHT));
    uint32_t cost = row[start] - (uint32_t)(way * start * TAC_STRAIGHT);
    for (int x = 0; x < TAC_TILE_SIDE; x += TAC_LANES) {
        tac_wide offer =
            wide_add(slope, wide_of((int32_t)(cost + (uint32_t)(way * x * TAC_STRAIGHT))));
        wide_store((int32_t *)row + x,
                   wide_min_unsigned(load(row + x), wide_or(offer, outside(cells, x))));
    }
}

/* Returns a bit for each open cell from column `x` as far as a wall. */
TAC_INLINE uint32_t run_from(uint32_t open, int x, int way)
{
    if (way > 0) return open & ~(open + (UINT32_C(1) << x));
    uint32_t before = UINT32_MAX >> (31 - x);
    uint32_t walls = ~open & before;
    return walls ? before & ~(UINT32_MAX >> __builtin_clz(walls)) : before;
}

/* Lowers the cells in `gains`. Each walk starts beside the first of them, and goes as far as a
 * wall. It can leave no new gain behind it, so only those that were found at first are tested
 * again. */
TAC_INLINE void take_gains(uint32_t *row, uint32_t open, uint32_t gains, int way)
{
    while (gains) {
        int x = way > 0 ? __builtin_ctz(gains) : 31 - __builtin_clz(gains);
        uint32_t run = run_from(open, x, way);
        int length = __builtin_popcount(run);
        if (length > SHORT_RUN) {
            walk(row, x - way, way, run);
            gains &= find_gains(row, way);
            continue;
        }
        for (uint32_t cost = row[x - way]; length; length--, x += way)
            row[x] = cost = cost + TAC_STRAIGHT < row[x] ? cost + TAC_STRAIGHT : row[x];
        gains &= ~run;
    }
}

TAC_INLINE bool spread(uint32_t *row, uint32_t open)
{
    uint32_t rightward = find_gains(row, 1) & open & open << 1;
    uint32_t leftward = find_gains(row, -1) & open & open >> 1;
    take_gains(row, open, rightward, 1);
    take_gains(row, open, leftward, -1);
    return rightward | leftward;
}

/* Returns the costs with a step added, or all ones where there is no such step. */
TAC_INLINE tac_wide offers(tac_wide from, int32_t cost, uint32_t cells, int x)
{
    return wide_or(wide_add(from, wide_of(cost)), outside(cells, x));
}

TAC_INLINE bool step(uint32_t *row, const uint32_t *from, uint32_t straight, uint32_t rightward,
                     uint32_t leftward)
{
    tac_wide from_left[VECTORS];
    tac_wide from_right[VECTORS];
    shift_row(from, 1, from_left);
    shift_row(from, -1, from_right);
    tac_wide kept = wide_of(-1);
    for (int x = 0; x < TAC_TILE_SIDE; x += TAC_LANES) {
        tac_wide before = load(row + x);
        tac_wide after = wide_min_unsigned(
            wide_min_unsigned(before, offers(load(from + x), TAC_STRAIGHT, straight, x)),
            wide_min_unsigned(offers(from_left[x / TAC_LANES], TAC_DIAGONAL, rightward, x),
                              offers(from_right[x / TAC_LANES], TAC_DIAGONAL, leftward, x)));
        wide_store((int32_t *)row + x, after);
        kept = wide_and(kept, wide_equal(before, after));
    }
    return wide_bits(kept) != 0xFF;
}

void tac_tile_relax_wide(tac_cost_tile *tile, const uint32_t *open, uint32_t seeded)
{
    tac_tile_sweep(tile, open, seeded, spread, step);
}
