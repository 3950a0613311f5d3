/* A bounding volume hierarchy over the bounding boxes of items, with eight children to a node. The
 * items are sorted by size and then along a Hilbert curve, and packed from the leaves upward. So it
 * is quick to build, and suits items of any sizes at any distances. */
#ifndef TAC_COLLISION_BOX_TREE_H
#define TAC_COLLISION_BOX_TREE_H

#include "base/bytes.h"
#include "base/memory.h"
#include "base/simd.h"
#include <tactus/collision.h>

/* A box that stops at the edge of the world, and its layers. */
typedef struct tac_layered_box {
    tac_fixed left, top, right, bottom;
    int32_t layers;
} tac_layered_box;

/* A lane for each child. An unused lane has no layers. */
typedef struct tac_box_node {
    tac_fixed left[TAC_LANES], top[TAC_LANES], right[TAC_LANES], bottom[TAC_LANES];
    int32_t layers[TAC_LANES];
    int32_t children[TAC_LANES]; /* nodes or, in a leaf, items */
} tac_box_node;

/* It is empty when zeroed. The leaves come first among the nodes, and the root is the last. */
typedef struct tac_box_tree {
    TAC_ARRAY(tac_box_node) nodes;
    int32_t leaf_count;
    tac_ints order, keys, spare; /* working memory, as is `scratch` */
    tac_buffer scratch;
} tac_box_tree;

/* A walk keeps at most seven children waiting at each of at most eleven levels. */
enum { TAC_BOX_TREE_STACK = 7 * 11 + 1 };

void tac_box_tree_build(tac_box_tree *tree, const tac_collision_item *items, int32_t count,
                        bool simd);
void tac_box_tree_free(tac_box_tree *tree);

/* These return a bit for each child that touches the box and shares a layer with it. */
unsigned tac_box_node_touches(const tac_box_node *node, const tac_layered_box *box);
unsigned tac_box_node_touches_wide(const tac_box_node *node, const tac_layered_box *box);

#endif
