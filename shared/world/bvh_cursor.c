/* Going through a hierarchy's points in the order of their distances, with a heap of what is left.
 * A box comes no later than any point in it, since it is no farther and has their lowest id. */
#include "world/bvh.h"

#include "base/heap.h"

static bool precedes(tac_bvh_entry a, tac_bvh_entry b)
{
    return a.distance != b.distance ? a.distance < b.distance : a.id < b.id;
}

TAC_DEFINE_HEAP(heap, tac_bvh_heap, tac_bvh_entry, precedes)

static void push(tac_bvh_cursor *cursor, uint64_t square, tac_entity id, int32_t place)
{
    tac_bvh_entry entry = {cursor->rounds ? tac_distance_of_square(square) : square, id, place};
    heap_push(&cursor->heap, entry);
}

static void push_point(tac_bvh_cursor *cursor, int32_t place)
{
    tac_fixed x = cursor->bvh->x[place];
    tac_fixed y = cursor->bvh->y[place];
    push(cursor, tac_box_square(cursor->x, cursor->y, x, x, y, y), cursor->bvh->ids[place], place);
}

static void push_children(tac_bvh_cursor *cursor, int32_t number)
{
    const tac_bvh_node *node = &cursor->bvh->nodes.items[number];
    for (unsigned children = node->children; children; children &= children - 1) {
        int child = __builtin_ctz(children);
        push(cursor, tac_bvh_child_square(node, child, cursor->x, cursor->y), node->least_id[child],
             -1 - (number * TAC_LANES + child));
    }
}

void tac_bvh_open(tac_bvh_cursor *cursor, const tac_bvh *bvh, tac_bvh_tree tree, tac_fixed x,
                  tac_fixed y, bool rounds)
{
    *cursor = (tac_bvh_cursor){bvh, x, y, rounds, {cursor->heap.items, 0, cursor->heap.capacity}};
    if (tree.root >= 0) push_children(cursor, tree.root);
    for (int32_t place = tree.points.first; tree.root < 0 && place < tree.points.end; place++)
        push_point(cursor, place);
}

bool tac_bvh_next(tac_bvh_cursor *cursor, tac_bvh_entry *point)
{
    while (cursor->heap.count) {
        *point = heap_pop(&cursor->heap);
        if (point->place >= 0) return true;
        const tac_bvh_node *node = &cursor->bvh->nodes.items[(-1 - point->place) / TAC_LANES];
        int32_t child = (-1 - point->place) % TAC_LANES;
        if (!node->has_leaves) push_children(cursor, node->first + child);
        for (unsigned points = node->points[child]; points; points &= points - 1)
            push_point(cursor, node->first + child * TAC_LANES + __builtin_ctz(points));
    }
    return false;
}
