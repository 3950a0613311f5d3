/* A flow field: the cost of the shortest path from each cell to one goal. It spreads only as far as
 * it has been asked, and is repaired when the ground changes. Every answer is the true cost on the
 * ground as it is, so none depends on what was asked or changed before. */
#ifndef TAC_NAV_FLOW_H
#define TAC_NAV_FLOW_H

#include "nav/ground.h"
#include "nav/heap.h"

#define TAC_FLOW_UNREACHED UINT32_MAX

/* Zero is empty. */
typedef struct tac_flow {
    const tac_ground *ground;
    tac_cell goal;
    uint32_t *marks; /* by place: the complement of the cost, so that zero is unreached */
    int32_t mark_count;
    int32_t first_marked, last_marked;

    /* Costs fall into bands narrower than a step. Those before `band` are final, and the cells next
     * to them wait in the ring. */
    uint32_t band;
    tac_ints ring[4];
    int64_t visits; /* of cells, over its whole life: a measure of work */

    tac_ints changed; /* the places that have opened or closed since the last repair */
    bool must_restart;
    tac_ints suspects;
    tac_heap heap;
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
