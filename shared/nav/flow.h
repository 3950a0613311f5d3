/* A flow field: the cost of the shortest path from each cell to one goal. It spreads only toward
 * the cells that it is asked about, and is repaired when the grid changes. Every answer is the true
 * cost on the grid as it is, so none depends on what was asked or changed before. */
#ifndef TAC_NAV_FLOW_H
#define TAC_NAV_FLOW_H

#include "base/heap.h"
#include "nav/cost_grid.h"

#define TAC_FLOW_UNREACHED UINT32_MAX

/* It is empty when zeroed. */
typedef struct tac_flow {
    const tac_nav_grid *grid;
    tac_cell goal;
    tac_cost_grid cost_grid; /* no cost in it is below the true one */

    tac_heap queue;  /* the seeded tiles, by the least that a path through them can cost */
    tac_cell target; /* the tile to which those paths lead */
    int64_t visits;  /* how many times it has relaxed a tile, as a measure of work */

    tac_cells changed; /* the cells that have opened or closed since the last repair */
    bool must_restart;
    tac_cells suspects;
} tac_flow;

/* Starts a field afresh for a goal, which must be on the map. The grid is borrowed, and must keep
 * its size. */
void tac_flow_start(tac_flow *flow, const tac_nav_grid *grid, tac_cell goal);
void tac_flow_free(tac_flow *flow);
/* Tells the field that the cell at this place of the grid's bitmap is about to open or close. */
void tac_flow_notice(tac_flow *flow, int32_t place);

/* Returns the cost from a cell to the goal, or TAC_FLOW_UNREACHED if no path costs at most
 * `limit`. */
uint32_t tac_flow_cost(tac_flow *flow, tac_cell cell, uint32_t limit);
/* Appends the cells of a shortest path after `from`, until one costs at most `until`. Returns false
 * if it stopped before that, because it had appended `most` cells or there is no path. */
bool tac_flow_descend(tac_flow *flow, tac_cell from, uint32_t until, int32_t most,
                      tac_cells *cells);

#endif
