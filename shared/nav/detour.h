/* Detours round queues: a search near a unit, in which each waiting unit adds to its cell's
 * cost. */
#ifndef TAC_NAV_DETOUR_H
#define TAC_NAV_DETOUR_H

#include "base/heap.h"
#include "nav/nav_grid.h"

/* The waiting units, and working memory. It is empty when zeroed. */
typedef struct tac_detour {
    TAC_ARRAY(uint8_t) waiting; /* how many units wait in each cell of the map */
    int32_t width;
    tac_ints occupied; /* the cells of `waiting` that are not zero */

    uint32_t *costs; /* this and `steps` have an entry for each cell of the search's window */
    uint8_t *steps;
    tac_heap frontier;
    tac_cells cells;
    int32_t nodes; /* how many the last search expanded */
} tac_detour;

/* Forgets all the waiting units, and makes room for a map of this size. */
void tac_detour_clear(tac_detour *detour, int32_t width, int32_t height);
void tac_detour_add_waiters(tac_detour *detour, tac_cell cell, int32_t count);
/* If the path soon meets a queue, and a way round would be quicker, splices that way into the path
 * and returns true. The path keeps its first and last cells. A waiting unit is counted in the cell
 * that holds its centre, which is `offset` cells below and to the right of a unit's cell on this
 * grid. */
bool tac_detour_take(tac_detour *detour, const tac_nav_grid *grid, int32_t offset, tac_cells *path);
void tac_detour_free(tac_detour *detour);

#endif
