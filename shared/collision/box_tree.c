/* Building the hierarchy of boxes. */
#include "collision/box_tree.h"

#include "base/arrays.h"
#include "world/bvh.h"

enum {
    SIZE_CLASSES = 4,
    LONG_RUN = 4 * TAC_LANES, /* of items in one cell of the curve, which are then sorted again */
};

/* The number of bits in the item's larger half-side. */
static int32_t size_bits(const tac_collision_item *item)
{
    const tac_collision_shape *shape = &item->shape;
    uint32_t size = (uint32_t)tac_max(shape->half_width, shape->half_height);
    return 32 - __builtin_clz((size + (uint32_t)shape->radius) | 1);
}

/* Fills the order with the items by size, and sets where each class ends. A large item would
 * stretch every node above it, so those that are far above the mean size get nodes of their own. */
static void sort_by_size(tac_box_tree *tree, const tac_collision_item *items, int32_t count,
                         int32_t ends[SIZE_CLASSES])
{
    int32_t *classes = tree->keys.items;
    int64_t total = 0;
    for (int32_t i = 0; i < count; i++) total += classes[i] = size_bits(&items[i]);
    const int32_t mean = (int32_t)(total / count);
    int32_t counts[SIZE_CLASSES] = {0};
    for (int32_t i = 0; i < count; i++) {
        classes[i] = tac_min(tac_max(classes[i] - mean, 0) / 3, SIZE_CLASSES - 1);
        counts[classes[i]]++;
    }
    for (int32_t c = 0; c < SIZE_CLASSES; c++) ends[c] = c ? ends[c - 1] + counts[c - 1] : 0;
    for (int32_t i = 0; i < count; i++) tree->order.items[ends[classes[i]]++] = i;
}

/* Sorts a part of the order along a Hilbert curve. The curve's cells are coarse if clusters lie far
 * apart, so the items of a full cell are sorted along a curve of their own. */
static void sort_by_place(tac_box_tree *tree, const tac_collision_item *items, tac_range part,
                          bool simd)
{
    const int32_t count = part.end - part.first;
    int32_t *order = tree->order.items + part.first;
    int32_t *keys = tree->keys.items + part.first;
    int32_t *x = tree->spare.items;
    int32_t *y = x + count;
    for (int32_t i = 0; i < count; i++) {
        x[i] = items[order[i]].shape.x;
        y[i] = items[order[i]].shape.y;
    }
    const uint32_t *sorted = tac_bvh_order(simd, x, y, count, keys, &tree->scratch);
    if (!sorted) return;
    const int32_t *old_order = memcpy(x, order, (size_t)count * sizeof *x);
    const int32_t *old_keys = memcpy(y, keys, (size_t)count * sizeof *y);
    for (int32_t i = 0; i < count; i++) {
        order[i] = old_order[sorted[i]];
        keys[i] = old_keys[sorted[i]];
    }
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] == keys[first]) end++;
        if (end - first > LONG_RUN)
            sort_by_place(tree, items, (tac_range){part.first + first, part.first + end}, simd);
    }
}

static tac_layered_box box_of_item(const tac_collision_item *item)
{
    const tac_collision_shape *shape = &item->shape;
    const int64_t across = (int64_t)shape->half_width + shape->radius;
    const int64_t down = (int64_t)shape->half_height + shape->radius;
    return (tac_layered_box){tac_int_saturate(shape->x - across), tac_int_saturate(shape->y - down),
                             tac_int_saturate(shape->x + across), tac_int_saturate(shape->y + down),
                             item->layers};
}

static tac_layered_box box_of_node(const tac_box_node *node)
{
    tac_layered_box box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int lane = 0; lane < TAC_LANES; lane++) {
        box.left = tac_min(box.left, node->left[lane]);
        box.top = tac_min(box.top, node->top[lane]);
        box.right = tac_max(box.right, node->right[lane]);
        box.bottom = tac_max(box.bottom, node->bottom[lane]);
        box.layers |= node->layers[lane];
    }
    return box;
}

static void set_lane(tac_box_node *nodes, int32_t place, tac_layered_box box, int32_t child)
{
    tac_box_node *node = &nodes[place / TAC_LANES];
    const int32_t lane = place % TAC_LANES;
    node->left[lane] = box.left;
    node->top[lane] = box.top;
    node->right[lane] = box.right;
    node->bottom[lane] = box.bottom;
    node->layers[lane] = box.layers;
    node->children[lane] = child;
}

/* Appends the nodes for one level of `children`, with their unused lanes empty, and returns them.
 */
static tac_box_node *add_level(tac_box_tree *tree, int32_t children)
{
    const int32_t count = (children + TAC_LANES - 1) / TAC_LANES;
    TAC_RESERVE(tree->nodes, tree->nodes.count + count);
    tac_box_node *level = tree->nodes.items + tree->nodes.count;
    tree->nodes.count += count;
    for (int32_t place = children; place < count * TAC_LANES; place++)
        set_lane(level, place, (tac_layered_box){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}, 0);
    return level;
}

void tac_box_tree_build(tac_box_tree *tree, const tac_collision_item *items, int32_t count,
                        bool simd)
{
    tree->nodes.count = tree->leaf_count = 0;
    if (!count) return;
    TAC_RESERVE(tree->order, count);
    TAC_RESERVE(tree->keys, count);
    TAC_RESERVE(tree->spare, 2 * count);
    int32_t ends[SIZE_CLASSES];
    sort_by_size(tree, items, count, ends);
    for (int32_t c = 0; c < SIZE_CLASSES; c++)
        sort_by_place(tree, items, (tac_range){c ? ends[c - 1] : 0, ends[c]}, simd);

    tac_box_node *level = add_level(tree, count);
    const int32_t *order = tree->order.items;
    for (int32_t i = 0; i < count; i++) set_lane(level, i, box_of_item(&items[order[i]]), order[i]);
    tree->leaf_count = tree->nodes.count;
    for (int32_t first = 0, end = tree->nodes.count; end - first > 1; end = tree->nodes.count) {
        level = add_level(tree, end - first);
        for (int32_t n = first; n < end; n++)
            set_lane(level, n - first, box_of_node(&tree->nodes.items[n]), n);
        first = end;
    }
}

void tac_box_tree_free(tac_box_tree *tree)
{
    TAC_FREE(tree->nodes.items, tree->order.items, tree->keys.items, tree->spare.items);
    tac_buffer_free(&tree->scratch);
}

unsigned tac_box_node_touches(const tac_box_node *node, const tac_layered_box *box)
{
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < TAC_LANES; lane++)
        lanes |= (unsigned)((node->left[lane] <= box->right) & (node->right[lane] >= box->left) &
                            (node->top[lane] <= box->bottom) & (node->bottom[lane] >= box->top) &
                            ((node->layers[lane] & box->layers) != 0))
                 << lane;
    return lanes;
}
