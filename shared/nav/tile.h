/* Relaxing one square tile of a flow field: finding the shortest paths within it, by sweeping up
 * and down its rows. */
#ifndef TAC_NAV_TILE_H
#define TAC_NAV_TILE_H

#include "base/simd.h"
#include "nav/nav_grid.h"

enum { TAC_TILE_SIDE = 32 };

/* The cost of a cell that has not been reached. A step can be added to it without overflow. */
#define TAC_TILE_FAR (UINT32_MAX - 255)

typedef struct tac_cost_tile {
    uint32_t costs[TAC_TILE_SIDE][TAC_TILE_SIDE];
} tac_cost_tile;

/* Lowers costs until no step within the tile can lower another. `seeded` has a bit for each row
 * from which a step might do so at first. Bit x of `open[y]` is set if that cell is open. */
typedef void tac_tile_relaxer(tac_cost_tile *tile, const uint32_t *open, uint32_t seeded);
tac_tile_relaxer tac_tile_relax_portable, tac_tile_relax_wide;

/* The two operations of a sweep, which each return whether they lowered a cost. A spreader takes
 * every step along a row. A stepper takes one step into a row from the row beside it: to each cell
 * in `straight` from its own column, and to each in `rightward` or `leftward` from the column
 * before or after. */
typedef bool tac_row_spreader(uint32_t *row, uint32_t open);
typedef bool tac_row_stepper(uint32_t *row, const uint32_t *from, uint32_t straight,
                             uint32_t rightward, uint32_t leftward);

TAC_INLINE void tac_tile_sweep(tac_cost_tile *tile, const uint32_t *open, uint32_t seeded,
                               tac_row_spreader *spread, tac_row_stepper *step)
{
    uint32_t unspread = seeded;
    uint32_t pending[2] = {seeded, seeded}; /* rows that have yet to step down, and up */
    while (pending[0] | pending[1]) {
        for (int up = 0; up < 2; up++) {
            while (pending[up]) {
                int y = up ? 31 - __builtin_clz(pending[up]) : __builtin_ctz(pending[up]);
                uint32_t bit = UINT32_C(1) << y;
                pending[up] &= ~bit;
                /* A step straight back into the row that it came from never gains anything. */
                if (unspread & bit && spread(tile->costs[y], open[y])) pending[!up] |= bit;
                unspread &= ~bit;

                uint32_t next_bit = up ? bit >> 1 : bit << 1;
                if (!next_bit) continue;
                int next = up ? y - 1 : y + 1;
                uint32_t both = open[y] & open[next];
                if (!step(tile->costs[next], tile->costs[y], both, both & both << 1,
                          both & both >> 1))
                    continue;
                pending[up] |= next_bit;
                unspread |= next_bit;
            }
        }
    }
}

#endif
