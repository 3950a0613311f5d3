/* The storage for a flow field's costs, in square tiles. Neighbouring tiles share a row or a
 * column, so every step lies within some tile, and all the copies of a cell have the same cost.
 *
 * Touching new memory takes longer than relaxing a tile. So a wide search evicts the tiles that it
 * has passed, and keeps only their edges. The inside of one is computed again if it is needed. */
#ifndef TAC_NAV_COST_GRID_H
#define TAC_NAV_COST_GRID_H

#include "nav/tile.h"

enum { TAC_TILE_PITCH = TAC_TILE_SIDE - 1 };

/* A zeroed state is that of a tile that the search has not touched. A tile is seeded if it has
 * lowered costs that have yet to be spread. */
typedef struct tac_tile_state {
    int32_t slot;    /* in the grid's `slots`; slot 0 is a shared tile with no cell reached */
    uint32_t seeded; /* a bit for each row in which a cost has fallen since it was relaxed */
    uint32_t least;  /* the least of those costs */
    /* Every cell of the tile whose true cost is under this has that cost already, and so has every
     * cell on a shortest path from it. */
    uint32_t final_below;
    bool evicted; /* it has no slot, and its edges have been kept */
} tac_tile_state;

/* The costs along an evicted tile's edges: left and right, then top and bottom. */
typedef struct tac_tile_edges {
    uint32_t costs[2][2][TAC_TILE_SIDE];
} tac_tile_edges;

/* It is empty when zeroed. A tile is identified by its column and row among the tiles. */
typedef struct tac_cost_grid {
    bool simd; /* the owner sets this */
    const tac_bitmap *open;
    tac_cell goal;
    int32_t across, down;
    tac_tile_state *states;
    tac_tile_edges *edges; /* by tile */
    tac_cost_tile *slots;
    tac_cell *slot_tiles; /* the tile that each slot holds */
    int32_t slot_count, last_evicted, touched_count;
} tac_cost_grid;

/* Marks every cell as not reached, even the goal. The bitmap is borrowed. */
void tac_cost_grid_reset(tac_cost_grid *grid, const tac_bitmap *open, tac_cell goal);
void tac_cost_grid_free(tac_cost_grid *grid);

/* Returns a tile's costs, and first gives it a slot if it has none. If `may_evict`, that may be the
 * slot of another tile that is not seeded. An evicted tile must be claimed before any of its cells
 * opens or closes. */
tac_cost_tile *tac_cost_grid_claim(tac_cost_grid *grid, tac_cell tile, bool may_evict);
/* Spreads the costs of the seeded rows through a tile, which must have a slot. */
void tac_cost_grid_relax(tac_cost_grid *grid, tac_cell tile, uint32_t seeded);

/* Returns the last of the tiles that hold a cell. */
static inline tac_cell tac_tile_of(tac_cell cell)
{
    return (tac_cell){(int32_t)((uint32_t)cell.x / TAC_TILE_PITCH),
                      (int32_t)((uint32_t)cell.y / TAC_TILE_PITCH)};
}

/* The most memory that a grid for this bitmap can come to use. */
static inline int64_t tac_cost_grid_bytes(const tac_bitmap *open)
{
    tac_cell last = tac_tile_of((tac_cell){open->width - 1, open->height - 1});
    return (int64_t)(last.x + 1) * (last.y + 1) *
           (int64_t)(sizeof(tac_cost_tile) + sizeof(tac_tile_edges));
}

static inline bool tac_cost_grid_has(const tac_cost_grid *grid, tac_cell tile)
{
    return (uint32_t)tile.x < (uint32_t)grid->across && (uint32_t)tile.y < (uint32_t)grid->down;
}

static inline int32_t tac_cost_grid_index(const tac_cost_grid *grid, tac_cell tile)
{
    return tile.y * grid->across + tile.x;
}

/* Returns a cell's cost so far, or TAC_TILE_FAR. The cell may be off the map. */
static inline uint32_t tac_cost_grid_at(tac_cost_grid *grid, tac_cell cell)
{
    tac_cell tile = tac_tile_of(cell);
    if (!tac_cost_grid_has(grid, tile)) return TAC_TILE_FAR;
    const tac_tile_state *state = &grid->states[tac_cost_grid_index(grid, tile)];
    if (state->evicted) tac_cost_grid_claim(grid, tile, false);
    return grid->slots[state->slot]
        .costs[cell.y - tile.y * TAC_TILE_PITCH][cell.x - tile.x * TAC_TILE_PITCH];
}

#endif
