/* A bounding volume hierarchy over points, with eight children to a node. It finds the nearest
 * point however far away that is, since a box of empty ground is passed over in one step.
 *
 * The caller puts the points in the order of tac_bvh_order, and adds a tree for each run of them
 * that is searched by itself. A gap along one axis stops at INT32_MAX, as in tac_fixed_distance. */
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
    int32_t first;             /* child: a node, or the first point of a leaf */
    int32_t parent;            /* or -1 */
    uint8_t children;          /* a bit for each that has points left */
    bool has_leaves;           /* each child is up to eight points */
    uint8_t points[TAC_LANES]; /* then, a bit for each point that a child has left */
} tac_bvh_node;

/* Set the first four members, and `nodes.count` to 0. The columns can be read 8 past their end. */
typedef struct tac_bvh {
    bool simd;
    const tac_fixed *x, *y;
    const tac_entity *ids;
    TAC_ARRAY(tac_bvh_node) nodes;
} tac_bvh;

typedef struct tac_bvh_tree {
    tac_stretch points;
    int32_t root;       /* -1 if the points are too few to need nodes */
    int32_t first_node; /* those that have leaves come first */
} tac_bvh_tree;

/* The least and the greatest of some values. */
static inline tac_stretch tac_range_of(const int32_t *values, int32_t count)
{
    int32_t low = INT32_MAX;
    int32_t high = INT32_MIN;
    for (int32_t i = 0; i < count; i++) {
        low = tac_min(low, values[i]);
        high = tac_max(high, values[i]);
    }
    return (tac_stretch){low, high};
}

/* The points' indexes along a Hilbert curve, or NULL if they are in that order. `keys` has room for
 * `count`. The result is lent until the scratch is next used. `x` and `y` may lie in the scratch,
 * and are then lost. */
const uint32_t *tac_bvh_order(bool simd, const tac_fixed *x, const tac_fixed *y, int32_t count,
                              int32_t *keys, tac_buffer *scratch);
tac_bvh_tree tac_bvh_add(tac_bvh *bvh, tac_stretch points);
/* Tells later searches that they need not find this point. They still may, in a small tree. */
void tac_bvh_hide(tac_bvh *bvh, tac_bvh_tree tree, int32_t place);

/* The nearest point so far. A point replaces it if its squared distance is under `nearer`, or is
 * under `beyond` and its id is lower. */
typedef struct tac_bvh_query {
    tac_fixed x, y;
    tac_entity except; /* a point to pass over, or 0 */
    bool rounds;       /* distances are compared after rounding down, and not as squares */
    uint64_t nearer, beyond;
    tac_entity id; /* 0 while there is none, and then `nearer` is `beyond` */
    int32_t place;
} tac_bvh_query;

/* It may be called for several trees in turn, with one query. */
void tac_bvh_nearest(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query);

/* The same for each of the queries that `chosen` lists. */
void tac_bvh_nearest_each(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                          const int32_t *chosen, int32_t count);

/* Which children of a node hold points of one group only, and that group. */
typedef struct tac_bvh_label {
    int32_t groups[TAC_LANES];
    uint8_t uniform; /* a bit for each such child */
} tac_bvh_label;

/* Writes a label for each node, from a group for each point. No point may be hidden yet. */
void tac_bvh_label_nodes(const tac_bvh *bvh, const int32_t *groups, tac_bvh_label *labels);

/* The points that a search passes over. Either half may be zero. */
typedef struct tac_bvh_filter {
    const int32_t *groups; /* a column like the hierarchy's own */
    const tac_bvh_label *labels;
    int32_t skipped_group;
    bool (*accepts)(const void *context, int32_t place); /* asked only about the nearest so far */
    const void *context;
} tac_bvh_filter;

/* As tac_bvh_nearest. A box that holds only the skipped group is passed over in one step. */
void tac_bvh_nearest_where(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query,
                           const tac_bvh_filter *filter);

/* A point or a box that a cursor has yet to visit. */
typedef struct tac_bvh_entry {
    uint64_t distance; /* rounded down, or squared, as the cursor says */
    tac_entity id;
    int32_t place; /* of a point; for a box, -1 - (8 * node + child) */
} tac_bvh_entry;

/* Goes through a tree's points from the nearest to the farthest, ties by id. Zero is empty. */
typedef struct tac_bvh_cursor {
    const tac_bvh *bvh;
    tac_fixed x, y;
    bool rounds;
    TAC_ARRAY(tac_bvh_entry) heap;
} tac_bvh_cursor;

void tac_bvh_open(tac_bvh_cursor *cursor, const tac_bvh *bvh, tac_bvh_tree tree, tac_fixed x,
                  tac_fixed y, bool rounds);
/* False when there are no more. */
bool tac_bvh_next(tac_bvh_cursor *cursor, tac_bvh_entry *point);

/* --- Between the files. */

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

/* Rounded down. Saturates. */
static inline uint32_t tac_distance_of_square(uint64_t square)
{
    return (uint32_t)tac_int_saturate(tac_square_root(square));
}

/* Whether a point or a box at that squared distance, with that lowest id, could be the answer. */
static inline bool tac_bvh_contends(const tac_bvh_query *query, uint64_t square, tac_entity id)
{
    return square < query->nearer || (square < query->beyond && id < query->id);
}

/* Returns whether the point became the answer. */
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

/* The same, if the filter is NULL or lets the point through. */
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

/* The place of each point on a Hilbert curve through a square of 2^15 cells a side. */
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
/* Goes through every point for eight queries at a time, and returns how many it has answered. */
int32_t tac_bvh_scan_wide(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                          const int32_t *chosen, int32_t count);

#endif
