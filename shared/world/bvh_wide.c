/* Searching a bounding volume hierarchy with the vector unit, which measures a node's eight boxes
 * or a leaf's eight points at once. Its squared distances are estimates in floats, which only rule
 * out what is clearly too far. The rest is decided in integers. */
#include "base/wide.h"
#include "world/bvh.h"

typedef struct descent {
    const tac_bvh *bvh;
    tac_bvh_query *query;
    const tac_bvh_filter *filter; /* or NULL */
    tac_wide x, y;
    int32_t too_far; /* an estimate above this is surely not under the query's `beyond` */
    int32_t closer;  /* an estimate below this is surely under the query's `nearer` */
} descent;

void tac_hilbert_keys_wide(const tac_fixed *x, const tac_fixed *y, int32_t count,
                           const tac_fixed origin[2], int shift, int32_t *keys)
{
    tac_hilbert_keys(x, y, count, origin, shift, keys);
}

static inline int32_t estimate_of(uint64_t square)
{
    union {
        float real;
        int32_t bits;
    } estimate = {(float)(int64_t)(square < INT64_MAX ? square : INT64_MAX)};
    return estimate.bits;
}

static inline void note_answer(descent *d)
{
    d->too_far = estimate_of(d->query->beyond) + TAC_SQUARE_DOUBT;
    d->closer = estimate_of(d->query->nearer) - TAC_SQUARE_DOUBT;
}

static inline tac_wide gap(tac_wide at, tac_wide low, tac_wide high)
{
    return wide_min_unsigned(wide_subtract(wide_max(low, at), wide_min(high, at)),
                             wide_of(INT32_MAX));
}

/* Returns sort keys: each estimate with its lane's number in its low three bits, or INT32_MAX for a
 * lane that is absent. */
static inline tac_wide rank(tac_wide squares, unsigned present)
{
    tac_wide lanes = wide_lane_numbers();
    tac_wide absent =
        wide_is_zero(wide_and(wide_shift_right_each(wide_of((int32_t)present), lanes), wide_of(1)));
    return wide_or(wide_or(wide_and(squares, wide_of(-TAC_LANES)), lanes),
                   wide_shift_right(absent, 1));
}

/* Removes the least key, and returns it. */
TAC_INLINE int32_t take_least(tac_wide *ranks)
{
    int32_t lanes[TAC_LANES];
    tac_wide least = wide_least(*ranks);
    *ranks = wide_or(*ranks, wide_shift_right(wide_equal(*ranks, least), 1));
    wide_store(lanes, least);
    return lanes[0];
}

TAC_INLINE bool any_in_reach(const descent *d, tac_wide ranks)
{
    return wide_any(wide_less(ranks, wide_of(d->too_far)));
}

/* Returns a bit for each of eight groups that is the filter's skipped group. */
TAC_INLINE unsigned skipped(const tac_bvh_filter *filter, const int32_t *groups)
{
    return wide_bits(wide_equal(wide_load(groups), wide_of(filter->skipped_group)));
}

TAC_INLINE void scan_leaf(descent *d, int32_t first, unsigned present)
{
    if (d->filter && d->filter->groups) present &= ~skipped(d->filter, d->filter->groups + first);
    tac_wide x = wide_load(d->bvh->x + first);
    tac_wide y = wide_load(d->bvh->y + first);
    tac_wide ranks = rank(wide_square(gap(d->x, x, x), gap(d->y, y, y)), present);
    while (any_in_reach(d, ranks))
        if (tac_bvh_offer_where(d->bvh, d->query, first + take_least(&ranks) % TAC_LANES,
                                d->filter))
            note_answer(d);
}

static void descend(descent *d, const tac_bvh_node *node)
{
    unsigned children = node->children;
    if (d->filter && d->filter->groups) {
        const tac_bvh_label *label = &d->filter->labels[node - d->bvh->nodes.items];
        children &= ~(label->uniform & skipped(d->filter, label->groups));
    }
    tac_wide ranks = rank(wide_square(gap(d->x, wide_load(node->left), wide_load(node->right)),
                                      gap(d->y, wide_load(node->top), wide_load(node->bottom))),
                          children);
    while (any_in_reach(d, ranks)) {
        int32_t least = take_least(&ranks);
        int child = least % TAC_LANES;
        if (least >= d->closer &&
            !tac_bvh_contends(d->query, tac_bvh_child_square(node, child, d->query->x, d->query->y),
                              node->least_id[child]))
            continue;
        if (node->has_leaves)
            scan_leaf(d, node->first + child * TAC_LANES, node->points[child]);
        else
            descend(d, &d->bvh->nodes.items[node->first + child]);
    }
}

void tac_bvh_nearest_wide(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *query,
                          const tac_bvh_filter *filter)
{
    descent d = {bvh, query, filter, wide_of(query->x), wide_of(query->y)};
    note_answer(&d);
    if (tree.root >= 0) descend(&d, &bvh->nodes.items[tree.root]);
    for (int32_t at = tree.points.first; tree.root < 0 && at < tree.points.end; at += TAC_LANES)
        scan_leaf(&d, at, (1U << tac_min(tree.points.end - at, TAC_LANES)) - 1);
}

/* Tests every point against eight queries. The best estimate belongs to the true nearest if the
 * second best is a whole step of distance farther, allowing for the estimates' errors. Any other
 * query searches the tree by itself. */
static void scan_for_eight(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                           const int32_t *chosen)
{
    int32_t lanes[3][TAC_LANES];
    for (int i = 0; i < TAC_LANES; i++) {
        lanes[0][i] = queries[chosen[i]].x;
        lanes[1][i] = queries[chosen[i]].y;
        lanes[2][i] = queries[chosen[i]].except;
    }
    const tac_wide x = wide_load(lanes[0]);
    const tac_wide y = wide_load(lanes[1]);
    const tac_wide except = wide_load(lanes[2]);
    const tac_wide none = real_bits(real_of(0x1p100F));
    tac_wide best = none;
    tac_wide second = none;
    tac_wide place = wide_of(0);
    for (int32_t i = tree.points.first; i < tree.points.end; i++) {
        tac_wide at[] = {wide_of(bvh->x[i]), wide_of(bvh->y[i])};
        tac_wide square = wide_max(wide_square(gap(x, at[0], at[0]), gap(y, at[1], at[1])),
                                   wide_and(wide_equal(except, wide_of(bvh->ids[i])), none));
        place = wide_select(wide_less(square, best), wide_of(i), place);
        second = wide_min(second, wide_max(best, square));
        best = wide_min(best, square);
    }
    tac_wide_real clear =
        real_multiply_add(real_sqrt(real_from_bits(best)), real_of(1 + 0x1p-19F), real_of(2));
    unsigned is_sure = wide_bits(
        wide_and(wide_less(real_bits(clear), real_bits(real_sqrt(real_from_bits(second)))),
                 wide_less(real_bits(clear), real_bits(real_of(0x1p30F)))));
    wide_store(lanes[0], place);
    for (int i = 0; i < TAC_LANES; i++) {
        if (is_sure >> i & 1)
            tac_bvh_offer(bvh, &queries[chosen[i]], lanes[0][i]);
        else
            tac_bvh_nearest_wide(bvh, tree, &queries[chosen[i]], NULL);
    }
}

int32_t tac_bvh_scan_wide(const tac_bvh *bvh, tac_bvh_tree tree, tac_bvh_query *queries,
                          const int32_t *chosen, int32_t count)
{
    int32_t done = 0;
    for (; done + TAC_LANES <= count; done += TAC_LANES)
        scan_for_eight(bvh, tree, queries, chosen + done);
    return done;
}
