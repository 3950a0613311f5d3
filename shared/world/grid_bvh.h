/* A grid's points in a bounding volume hierarchy, for the seekers whose nearest is too far away to
 * find by widening a window. */
#ifndef TAC_WORLD_GRID_BVH_H
#define TAC_WORLD_GRID_BVH_H

#include "world/bvh.h"
#include "world/grid.h"

/* It is empty when zeroed. */
typedef struct tac_grid_bvh {
    const tac_grid *grid; /* the grid that it was built from; NULL if it is out of date */
    /* Whether there is a tree for each group, in ascending order. Otherwise there is one tree, with
     * labels. */
    bool by_group;
    tac_bvh bvh;
    const int32_t *groups; /* the group of each point of `bvh` */
    tac_buffer storage;    /* holds the columns; until they are filled, the sorts' scratch */
    tac_ints places;       /* for each point of `bvh`, its place in the grid */
    TAC_ARRAY(tac_bvh_tree) trees;
    TAC_ARRAY(tac_bvh_label) labels;
} tac_grid_bvh;

void tac_grid_bvh_build(tac_grid_bvh *hierarchy, const tac_grid *grid, bool by_group,
                        tac_grid_workspace *workspace);
void tac_grid_bvh_free(tac_grid_bvh *hierarchy);

/* The step that searches the hierarchy for each unresolved seeker in a range of the sorted seekers.
 * The hierarchy must be `by_group` if, and only if, the filter has `own_group`. */
tac_nearest_query_step tac_nearest_query_resolve;

#endif
