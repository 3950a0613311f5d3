/* A grid's points in a bounding volume hierarchy, for the seekers whose nearest is too far away to
 * find by widening a window. */
#ifndef TAC_WORLD_GRID_BVH_H
#define TAC_WORLD_GRID_BVH_H

#include "world/bvh.h"
#include "world/grid.h"

/* Zero is empty. */
typedef struct tac_grid_bvh {
    const tac_grid *grid; /* that it was built from; NULL if it is out of date */
    bool by_group;        /* a tree for each group, in their order; otherwise one, with labels */
    tac_bvh bvh;
    const int32_t *groups; /* a column like those of `bvh` */
    tac_buffer storage;    /* of the columns; until they are filled, the sorts' scratch */
    tac_ints places;       /* in the grid */
    TAC_ARRAY(tac_bvh_tree) trees;
    TAC_ARRAY(tac_bvh_label) labels;
} tac_grid_bvh;

void tac_grid_bvh_build(tac_grid_bvh *hierarchy, const tac_grid *grid, bool by_group,
                        tac_grid_workspace *workspace);
void tac_grid_bvh_free(tac_grid_bvh *hierarchy);

/* Resolves those in a stretch of the sorted seekers that are unresolved. The hierarchy must be by
 * group just if the filter asks for a seeker's own group. */
tac_nearest_query_step tac_nearest_query_resolve;

#endif
