/* A bounding volume hierarchy over points, with eight children to a node. It finds the nearest
 * point quickly however far away that is, since it crosses empty space in one step.
 *
 * The caller puts the points in the order that tac_bvh_order gives, and adds a tree for each range
 * of them that is to be searched separately. A point's place is its index in that order. A distance
 * along one axis saturates at INT32_MAX, as in tac_fixed_distance. */
#ifndef TAC_WORLD_BVH_H
#define TAC_WORLD_BVH_H

#include "base/bytes.h"
#include "base/fixed.h"
#include "base/share.h"
#include "base/simd.h"
#include <tactus/world.h>

typedef struct tac_bvh_node {
    /* Each child's box, and the lowest id in it. */
    tac_fixed left[TAC_LANES], right[TAC_LANES], top[TAC_LANES], bottom[TAC_LANES];
    tac_entity least_id[TAC_LANES];
    int32_t first;             /* the first child node or, with leaves, the first point */
    int32_t parent;            /* -1 for the root */
    uint8_t children;          /* a bit for each child that has a point that is not hidden */
    bool has_leaves;           /* each child is a leaf of up to eight points */
    uint8_t points[TAC_LANES]; /* for each leaf, a bit for each point that is not hidden */
} tac_bvh_node;

/* The points, and the nodes of all their trees. To start, set the first four members, and set
 * `nodes.count` to 0. The columns are borrowed, and must be readable 8 values past their end. */
typedef struct tac_bvh {
    bool simd;
    const tac_fixed *x, *y;
    const tac_entity *ids;
    TAC_ARRAY(tac_bvh_node) nodes;
} tac_bvh;

typedef struct tac_bvh_tree {
    tac_range points;
    int32_t root;       /* -1 if the points are too few to need nodes */
    int32_t first_node; /* a tree's nodes are consecutive, and those with leaves come first */
} tac_bvh_tree;

/* Returns the least value in `first` and the greatest in `end`. */
static inline tac_range tac_range_of(const int32_t *values, int32_t count)
{
    int32_t low = INT32_MAX;
    int32_t high = INT32_MIN;
    for (int32_t i = 0; i < count; i++) {
        low = tac_min(low, values[i]);
        high = tac_max(high, values[i]);
    }
    return (tac_range){low, high};
}

/* Returns the points' indexes in order along a Hilbert curve, or NULL if they need no sorting.
 * `keys` is working memory for `count` values. The result is lent until `scratch` is next used. `x`
 * and `y` may lie in `scratch`, and are then overwritten. */
const uint32_t *tac_bvh_order(bool simd, const tac_fixed *x, const tac_fixed *y, int32_t count,
                              int32_t *keys, tac_buffer *scratch);
/* Builds a tree over a range of the points. */
tac_bvh_tree tac_bvh_add(tac_bvh *bvh, tac_range points);
/* Tells later searches that they need not find this point. In a tree with no nodes, they still
 * may. */
void tac_bvh_hide(tac_bvh *bvh, tac_bvh_tree tree, int32_t place);

/* A search, and the nearest point that it has found so far. Another point replaces that one if its
 * squared distance is under `nearer`, or is under `beyond` and its id is lower. To start, set both
 * to the square of the range. */
typedef struct tac_bvh_query {
    tac_fixed x, y;
    tac_entity except; /* the id of a point to ignore, or 0 */
    bool rounds;       /* distances are compared after rounding down, and not as squares */
    uint64_t nearer, beyond;
    tac_entity id; /* 0 until a point is found */
    int32_t place;
} tac_bvh_query;

/* Updates the query with the tree's nearest point. One query may be given to several trees in
 * turn. */
void tac_bvh_nearest(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query);

/* Does the same for each of the `count` queries whose indexes are in `chosen`. */
void tac_bvh_nearest_each(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                          const int32_t *chosen, int32_t count);

/* Says which children of a node hold points of one group only, and which group that is. */
typedef struct tac_bvh_label {
    int32_t groups[TAC_LANES];
    uint8_t uniform; /* a bit for each such child */
} tac_bvh_label;

/* Writes a label for each node, given the group of each point. Call it before hiding any point. */
void tac_bvh_label_nodes(const tac_bvh *bvh, const int32_t *groups, tac_bvh_label *labels);

/* Says which points a search ignores: those of one group, those that a callback refuses, or
 * both. */
typedef struct tac_bvh_filter {
    const int32_t *groups; /* the group of each point, or NULL to skip no group */
    const tac_bvh_label *labels;
    int32_t skipped_group;
    /* May be NULL. It is called only for a point that would be the nearest so far. */
    bool (*accepts)(const void *context, int32_t place);
    const void *context;
} tac_bvh_filter;

/* As tac_bvh_nearest, with a filter. A box that holds only the skipped group is not entered. */
void tac_bvh_nearest_where(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query,
                           const tac_bvh_filter *filter);

/* A point or a box that a cursor has yet to visit. */
typedef struct tac_bvh_entry {
    uint64_t distance; /* rounded down, or squared, as the cursor says */
    tac_entity id;
    int32_t place; /* of a point; for a box, -1 - (8 * node + child) */
} tac_bvh_entry;

typedef TAC_ARRAY(tac_bvh_entry) tac_bvh_heap;

/* An iterator over a tree's points from the nearest to the farthest, with ties in the order of
 * their ids. Zero it before it is first opened. */
typedef struct tac_bvh_cursor {
    const tac_bvh *bvh;
    tac_fixed x, y;
    bool rounds;
    tac_bvh_heap heap;
} tac_bvh_cursor;

void tac_bvh_open(tac_bvh_cursor *cursor, const tac_bvh *bvh, tac_bvh_tree tree, tac_fixed x,
                  tac_fixed y, bool rounds);
/* Sets `*point` to the next point, or returns false if there are no more. */
bool tac_bvh_next(tac_bvh_cursor *cursor, tac_bvh_entry *point);

/* --- The rest is for the hierarchy's own files. */

/* The squared distance from a point to a box. */
static inline uint64_t tac_box_square(tac_fixed x, tac_fixed y, tac_fixed left, tac_fixed right,
                                      tac_fixed top, tac_fixed bottom)
{
    int64_t dx = tac_int_saturate((int64_t)tac_max(left, x) - tac_min(right, x));
    int64_t dy = tac_int_saturate((int64_t)tac_max(top, y) - tac_min(bottom, y));
    return (uint64_t)(dx * dx + dy * dy);
}

static inline uint64_t tac_bvh_child_square(const tac_bvh_node *node, int child, tac_fixed x,
                                            tac_fixed y)
{
    return tac_box_square(x, y, node->left[child], node->right[child], node->top[child],
                          node->bottom[child]);
}

/* Returns the root of a squared distance, rounded down and saturated. */
static inline uint32_t tac_distance_of_square(uint64_t square)
{
    return (uint32_t)tac_int_saturate(tac_square_root(square));
}

/* Whether a point or a box at that squared distance, with that lowest id, could be the answer. */
static inline bool tac_bvh_contends(const tac_bvh_query *query, uint64_t square, tac_entity id)
{
    return square < query->nearer || (square < query->beyond && id < query->id);
}

/* Makes the point the query's answer if it is better than the present one, and returns whether it
 * was. */
static inline bool tac_bvh_offer(const tac_bvh *bvh, tac_bvh_query *query, int32_t place)
{
    tac_fixed x = bvh->x[place];
    tac_fixed y = bvh->y[place];
    uint64_t square = tac_box_square(query->x, query->y, x, x, y, y);
    if (!tac_bvh_contends(query, square, bvh->ids[place]) || bvh->ids[place] == query->except)
        return false;
    uint64_t distance = query->rounds ? tac_distance_of_square(square) : 0;
    query->nearer = query->rounds ? distance * distance : square;
    query->beyond = !query->rounds          ? square + 1
                    : distance == INT32_MAX ? UINT64_MAX
                                            : (distance + 1) * (distance + 1);
    query->id = bvh->ids[place];
    query->place = place;
    return true;
}

/* As tac_bvh_offer, for a point that the filter allows. The filter may be NULL. */
static inline bool tac_bvh_offer_where(const tac_bvh *bvh, tac_bvh_query *query, int32_t place,
                                       const tac_bvh_filter *filter)
{
    if (filter && filter->groups && filter->groups[place] == filter->skipped_group) return false;
    if (!filter || !filter->accepts) return tac_bvh_offer(bvh, query, place);
    tac_bvh_query trial = *query;
    if (!tac_bvh_offer(bvh, &trial, place) || !filter->accepts(filter->context, place))
        return false;
    *query = trial;
    return true;
}

/* Sets each key to the point's position along a Hilbert curve that fills a square of 2^15 cells a
 * side. */
static inline void tac_hilbert_keys(const tac_fixed *x, const tac_fixed *y, int32_t count,
                                    const tac_fixed origin[2], int shift, int32_t *restrict keys)
{
    for (int32_t i = 0; i < count; i++) {
        uint32_t across = ((uint32_t)x[i] - (uint32_t)origin[0]) >> shift;
        uint32_t down = ((uint32_t)y[i] - (uint32_t)origin[1]) >> shift;
        uint32_t key = 0;
#pragma GCC unroll 15
        for (int level = 14; level >= 0; level--) {
            uint32_t right = 0U - (across >> level & 1);
            uint32_t lower = 0U - (down >> level & 1);
            key = key << 2 | ((right & 3) ^ (lower & 1));
            /* The upper quarters are mirrored along one diagonal or the other. */
            uint32_t change = (across ^ down ^ right) & ~lower;
            across ^= change;
            down ^= change;
        }
        keys[i] = (int32_t)key;
    }
}

void tac_hilbert_keys_wide(const tac_fixed *x, const tac_fixed *y, int32_t count,
                           const tac_fixed origin[2], int shift, int32_t *keys);
void tac_bvh_nearest_wide(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query,
                          const tac_bvh_filter *filter);
/* Answers eight queries at a time by testing every point, and returns how many it has answered. */
int32_t tac_bvh_scan_wide(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                          const int32_t *chosen, int32_t count);

#endif
