/* The index of items and a map, and the walk over whatever lies near a move. queries.c builds its
 * answers from that walk. */
#ifndef TAC_COLLISION_INDEX_H
#define TAC_COLLISION_INDEX_H

#include "collision/box_tree.h"
#include "collision/obstacle.h"

struct tac_collision_index {
    TAC_ARRAY(tac_collision_item) items;
    tac_box_tree tree;
    tac_collision_map map; /* `blocked` is NULL if there is none */
    bool simd;
};

/* A walk over the items and the cells whose bounding boxes a query's shape may touch on its move.
 */
typedef struct tac_collision_walk {
    const tac_collision_query *query;
    /* Gets each item in no particular order. The map comes in pieces, with the id 0. */
    void (*visit)(struct tac_collision_walk *walk, const tac_obstacle_box *obstacle, tac_entity id);
    /* What is first touched after this time may be left out. `visit` may lower it. */
    int32_t latest;
} tac_collision_walk;

void tac_collision_index_walk(const tac_collision_index *index, tac_collision_walk *walk);

#endif
