/* The portable form of relaxing a flow field's tile, one cell at a time. */
#include "nav/tile.h"

static inline bool lower(uint32_t *cost, uint32_t offer)
{
    bool lowers = offer < *cost;
    *cost = lowers ? offer : *cost;
    return lowers;
}

TAC_INLINE bool spread(uint32_t *row, uint32_t open)
{
    bool lowered = false;
    for (int x = 1; x < TAC_TILE_SIDE; x++) {
        if (row[x - 1] + TAC_STRAIGHT >= row[x] || !(open >> x & 1)) continue;
        row[x] = row[x - 1] + TAC_STRAIGHT;
        lowered = true;
    }
    for (int x = TAC_TILE_SIDE - 2; x >= 0; x--) {
        if (row[x + 1] + TAC_STRAIGHT >= row[x] || !(open >> x & 1)) continue;
        row[x] = row[x + 1] + TAC_STRAIGHT;
        lowered = true;
    }
    return lowered;
}

TAC_INLINE bool step(uint32_t *row, const uint32_t *from, uint32_t straight, uint32_t rightward,
                     uint32_t leftward)
{
    bool lowered = false;
    for (int x = 0; x < TAC_TILE_SIDE; x++) {
        if (!(straight >> x & 1)) continue;
        uint32_t offer = from[x] + TAC_STRAIGHT;
        if (rightward >> x & 1) lower(&offer, from[x - 1] + TAC_DIAGONAL);
        if (leftward >> x & 1) lower(&offer, from[x + 1] + TAC_DIAGONAL);
        lowered |= lower(&row[x], offer);
    }
    return lowered;
}

void tac_tile_relax_portable(tac_cost_tile *tile, const uint32_t *open, uint32_t seeded)
{
    tac_tile_sweep(tile, open, seeded, spread, step);
}
