/* Shortest paths between two cells, with eight neighbours and no cutting of corners. */
#ifndef TAC_NAV_PATH_SEARCH_H
#define TAC_NAV_PATH_SEARCH_H

#include "base/heap.h"
#include "nav/nav_grid.h"

typedef struct tac_jump_point {
    tac_cell cell;
    uint32_t cost;
    int32_t parent;
    int8_t axis, step; /* of the straight jump that came here */
    bool closed;
} tac_jump_point;

/* Working memory, and the last result. It is empty when zeroed. No result depends on an earlier
 * one. */
typedef struct tac_path_search {
    /* The path's jump points, from the start to the goal. From each, the path runs diagonally and
     * then straight to the next. */
    tac_cells turns;
    int32_t nodes; /* the work that it took: jump points expanded, and an eighth of the jumps */

    const tac_nav_grid *grid;
    tac_cell goal;
    int32_t jumps;
    TAC_ARRAY(tac_jump_point) points;
    tac_ints point_of_cell; /* never cleared: an entry counts only if that point is on that cell */
    tac_heap frontier;
} tac_path_search;

/* Finds a shortest path. If there is none, it returns false without searching. The cells may be off
 * the map. */
bool tac_path_search_run(tac_path_search *search, const tac_nav_grid *grid, tac_cell start,
                         tac_cell goal);
/* Appends every cell of the last path but its first. */
void tac_path_search_trace(const tac_path_search *search, tac_cells *cells);
void tac_path_search_free(tac_path_search *search);

#endif
