/* A flow field: the cost of the shortest path from each cell to one goal. It spreads only toward
 * the cells that it is asked about, and is repaired when the ground changes. Every answer is the
 * true cost on the ground as it is, so none depends on what was asked or changed before. */
#ifndef TAC_NAV_FLOW_H
#define TAC_NAV_FLOW_H

#include "nav/heap.h"
#include "nav/tile.h"

#define TAC_FLOW_UNREACHED UINT32_MAX

/* What a field knows of one tile of the map. Zero is untouched. */
typedef struct tac_tile_state {
    int32_t slot;    /* in the field's `tiles`; nothing in slot 0 has been reached */
    uint32_t seeded; /* the rows in which a cost has been lowered since it was last relaxed */
    uint32_t least;  /* of those costs */
    /* Each of its cells that truly costs less than this has that cost, and so has every cell on a
     * shortest path from there. */
    uint32_t final_below;
} tac_tile_state;

/* Zero is empty. */
typedef struct tac_flow {
    bool simd; /* the owner sets this */
    const tac_ground *ground;
    tac_cell goal;

    /* Neighbouring tiles share a row or a column, so every step lies within some tile. All the
     * copies of a cell have the same cost, which is never below the true one. */
    tac_tile_state *states;
    int32_t across, down;
    tac_tile *tiles;
    int32_t slot_count;

    tac_heap queue;  /* of seeded tiles, by the least that a path through them can cost */
    tac_cell target; /* the tile to which those paths lead */
    int64_t visits;  /* of tiles, over its whole life: a measure of work */

    tac_cells changed; /* that have opened or closed since the last repair */
    bool must_restart;
    tac_cells suspects;
} tac_flow;

/* The ground is borrowed, and must keep its size. The goal is on the map. */
void tac_flow_start(tac_flow *flow, const tac_ground *ground, tac_cell goal);
void tac_flow_free(tac_flow *flow);
/* Tells it that the cell at this place of the ground's bitmap has opened or closed. */
void tac_flow_notice(tac_flow *flow, int32_t place);

/* TAC_FLOW_UNREACHED if there is no path, or none that costs at most `limit`. */
uint32_t tac_flow_cost(tac_flow *flow, tac_cell cell, uint32_t limit);
/* Appends the cells of a shortest path after `from`, until one costs at most `until`. False if it
 * stopped before that, at `most` cells or for want of a path. */
bool tac_flow_descend(tac_flow *flow, tac_cell from, uint32_t until, int32_t most,
                      tac_cells *cells);

#endif
