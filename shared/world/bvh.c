/* Building a bounding volume hierarchy, and searching it in plain C. */
#include "world/bvh.h"

#include "base/sort.h"

enum {
    CURVE_BITS = 15,
    FEW_POINTS = 2 * TAC_LANES,
    LEAF_NODE_POINTS = TAC_LANES * TAC_LANES,
    /* In a tree of at most this many points, a batch of queries tests every point, which is quicker
     * than descending. */
    MOST_SCANNED = 200,
};

const uint32_t *tac_bvh_order(bool simd, const tac_fixed *x, const tac_fixed *y, int32_t count,
                              int32_t *keys, tac_buffer *scratch)
{
    if (count <= FEW_POINTS) return NULL;
    tac_range across = tac_range_of(x, count);
    tac_range down = tac_range_of(y, count);
    int64_t extent = ((int64_t)across.end - across.first) | ((int64_t)down.end - down.first);
    int shift = 0;
    while (extent >> shift >> CURVE_BITS) shift++;
    TAC_SIMD_CHOOSE(simd, tac_hilbert_keys_wide, tac_hilbert_keys)
    (x, y, count, (tac_fixed[]){across.first, down.first}, shift, keys);
    return tac_sort_indexes(keys, count, sizeof *keys, (tac_sort_key){0}, scratch);
}

static void enclose(tac_bvh_node *node, int32_t child, const tac_fixed *const sides[4],
                    const tac_entity *ids, int32_t count)
{
    node->left[child] = tac_range_of(sides[0], count).first;
    node->right[child] = tac_range_of(sides[1], count).end;
    node->top[child] = tac_range_of(sides[2], count).first;
    node->bottom[child] = tac_range_of(sides[3], count).end;
    node->least_id[child] = tac_range_of(ids, count).first;
    node->children |= (uint8_t)(1U << child);
}

static void add_leaves(tac_bvh *bvh, int32_t first, int32_t end)
{
    tac_bvh_node node = {.first = first, .parent = -1, .has_leaves = true};
    for (int32_t child = 0, at = first; at < end; child++, at += TAC_LANES) {
        const tac_fixed *const sides[] = {bvh->x + at, bvh->x + at, bvh->y + at, bvh->y + at};
        int32_t count = tac_min(end - at, TAC_LANES);
        if (count == TAC_LANES) /* the compiler vectorises a constant count */
            enclose(&node, child, sides, bvh->ids + at, TAC_LANES);
        else
            enclose(&node, child, sides, bvh->ids + at, count);
        node.points[child] = (uint8_t)((1U << count) - 1);
    }
    TAC_APPEND(bvh->nodes, node);
}

static void add_parent(tac_bvh *bvh, int32_t first, int32_t end)
{
    tac_bvh_node node = {.first = first, .parent = -1};
    for (int32_t at = first; at < end; at++) {
        tac_bvh_node *child = &bvh->nodes.items[at];
        const tac_fixed *const sides[] = {child->left, child->right, child->top, child->bottom};
        enclose(&node, at - first, sides, child->least_id, __builtin_popcount(child->children));
        child->parent = bvh->nodes.count;
    }
    TAC_APPEND(bvh->nodes, node);
}

tac_bvh_tree tac_bvh_add(tac_bvh *bvh, tac_range points)
{
    TAC_ASSERT(points.first >= 0 && points.first <= points.end);
    tac_bvh_tree tree = {points, -1, bvh->nodes.count};
    if (points.end - points.first <= FEW_POINTS) return tree;
    for (int32_t at = points.first; at < points.end; at += LEAF_NODE_POINTS)
        add_leaves(bvh, at, tac_min(at + LEAF_NODE_POINTS, points.end));
    for (tac_range level = {tree.first_node, bvh->nodes.count}; level.end - level.first > 1;
         level = (tac_range){level.end, bvh->nodes.count})
        for (int32_t at = level.first; at < level.end; at += TAC_LANES)
            add_parent(bvh, at, tac_min(at + TAC_LANES, level.end));
    tree.root = bvh->nodes.count - 1;
    return tree;
}

void tac_bvh_hide(tac_bvh *bvh, tac_bvh_tree tree, int32_t place)
{
    if (tree.root < 0) return;
    int32_t number = tree.first_node + (place - tree.points.first) / LEAF_NODE_POINTS;
    tac_bvh_node *node = &bvh->nodes.items[number];
    int32_t child = (place - node->first) / TAC_LANES;
    node->points[child] &= (uint8_t) ~(1U << (place - node->first) % TAC_LANES);
    if (node->points[child]) return;
    for (;;) {
        node->children &= (uint8_t) ~(1U << child);
        if (node->children || node->parent < 0) return;
        child = number - bvh->nodes.items[node->parent].first;
        number = node->parent;
        node = &bvh->nodes.items[number];
    }
}

static bool are_equal(const int32_t *values, int32_t count)
{
    tac_range range = tac_range_of(values, count);
    return range.first == range.end;
}

/* A node comes after its children, so their labels are ready. */
void tac_bvh_label_nodes(const tac_bvh *bvh, const int32_t *groups, tac_bvh_label *labels)
{
    for (int32_t number = 0; number < bvh->nodes.count; number++) {
        const tac_bvh_node *node = &bvh->nodes.items[number];
        tac_bvh_label label = {0};
        for (int32_t child = 0; child < __builtin_popcount(node->children); child++) {
            int32_t below = node->first + child * (node->has_leaves ? TAC_LANES : 1);
            const int32_t *parts = node->has_leaves ? groups + below : labels[below].groups;
            unsigned present =
                node->has_leaves ? node->points[child] : bvh->nodes.items[below].children;
            label.groups[child] = parts[0];
            if ((node->has_leaves || labels[below].uniform == present) &&
                are_equal(parts, __builtin_popcount(present)))
                label.uniform |= (uint8_t)(1U << child);
        }
        labels[number] = label;
    }
}

static unsigned children_to_visit(const tac_bvh *bvh, const tac_bvh_node *node,
                                  const tac_bvh_filter *filter)
{
    if (!filter || !filter->groups) return node->children;
    const tac_bvh_label *label = &filter->labels[node - bvh->nodes.items];
    unsigned skipped = 0;
    for (int child = 0; child < TAC_LANES; child++)
        skipped |= (unsigned)(label->groups[child] == filter->skipped_group) << child;
    return node->children & ~(skipped & label->uniform);
}

/* Visits the nearest child first, since a point that is found there may rule out the others. */
static void descend(const tac_bvh *bvh, const tac_bvh_node *node, tac_bvh_query *query,
                    const tac_bvh_filter *filter)
{
    uint64_t squares[TAC_LANES];
    for (int child = 0; child < TAC_LANES; child++)
        squares[child] = tac_bvh_child_square(node, child, query->x, query->y);
    for (unsigned left = children_to_visit(bvh, node, filter); left;) {
        int child = __builtin_ctz(left);
        for (unsigned others = left; others; others &= others - 1)
            if (squares[__builtin_ctz(others)] < squares[child]) child = __builtin_ctz(others);
        if (squares[child] >= query->beyond) return;
        left &= ~(1U << child);
        if (!tac_bvh_contends(query, squares[child], node->least_id[child])) continue;
        if (!node->has_leaves) descend(bvh, &bvh->nodes.items[node->first + child], query, filter);
        for (unsigned points = node->points[child]; points; points &= points - 1)
            tac_bvh_offer_where(bvh, query, node->first + child * TAC_LANES + __builtin_ctz(points),
                                filter);
    }
}

static void nearest_portable(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query,
                             const tac_bvh_filter *filter)
{
    if (tree.root >= 0) descend(bvh, &bvh->nodes.items[tree.root], query, filter);
    for (int32_t place = tree.points.first; tree.root < 0 && place < tree.points.end; place++)
        tac_bvh_offer_where(bvh, query, place, filter);
}

void tac_bvh_nearest_where(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query,
                           const tac_bvh_filter *filter)
{
    TAC_SIMD_CHOOSE(bvh->simd, tac_bvh_nearest_wide, nearest_portable)(bvh, tree, query, filter);
}

void tac_bvh_nearest(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query)
{
    tac_bvh_nearest_where(bvh, tree, query, NULL);
}

void tac_bvh_nearest_each(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                          const int32_t *chosen, int32_t count)
{
    bool scans = bvh->simd && tree.points.end - tree.points.first <= MOST_SCANNED;
    int32_t (*scan)(const tac_bvh *, tac_bvh_tree, tac_bvh_query *, const int32_t *, int32_t) =
        TAC_SIMD_CHOOSE(scans, tac_bvh_scan_wide, NULL);
    for (int32_t i = scan ? scan(bvh, tree, queries, chosen, count) : 0; i < count; i++)
        tac_bvh_nearest(bvh, tree, &queries[chosen[i]]);
}
