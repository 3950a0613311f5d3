/* Ways round queues: a search near a unit, in which each one that waits makes its cell dearer. */
#ifndef TAC_NAV_DETOUR_H
#define TAC_NAV_DETOUR_H

#include "nav/heap.h"
#include "nav/nav_grid.h"

/* Working memory. Zero is empty. */
typedef struct tac_detour {
    TAC_ARRAY(uint8_t) waiting; /* how many wait in each cell of the map */
    int32_t width;
    tac_ints occupied; /* the cells of `waiting` that are not zero */

    uint32_t *costs; /* these two for each cell of the search's window */
    uint8_t *steps;
    tac_heap frontier;
    tac_cells cells;
    int32_t nodes; /* that the last search expanded */
} tac_detour;

/* Forgets all who wait, and makes room for a map of this size. */
void tac_detour_clear(tac_detour *detour, int32_t width, int32_t height);
void tac_detour_add_waiters(tac_detour *detour, tac_cell cell, int32_t count);
/* If a path meets a queue soon, and a way round would be quicker, puts that way in its place and
 * returns true. The path keeps its first and last cells. A waiter's cell is the one that holds its
 * centre, which is `offset` cells down and to the right of the unit's cell on this ground. */
bool tac_detour_take(tac_detour *detour, const tac_nav_grid *grid, int32_t offset, tac_cells *path);
void tac_detour_free(tac_detour *detour);

#endif
