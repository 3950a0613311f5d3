/* Building a bounding volume hierarchy from a grid's points, and answering seekers from it. */
#include "world/grid_bvh.h"

#include "base/sort.h"

enum { X, Y, IDS, GROUPS, COLUMN_COUNT };

/* Returns one of the columns in `storage`. Using the storage as a sort's scratch overwrites
 * them. */
static int32_t *column_of(tac_grid_bvh *h, size_t column)
{
    size_t length = (size_t)h->grid->count + TAC_LANES;
    void *memory = tac_buffer_reserve(&h->storage, COLUMN_COUNT * length * sizeof(int32_t));
    return (int32_t *)memory + column * length;
}

static void order_along_curve(tac_grid_bvh *h)
{
    const tac_grid *grid = h->grid;
    tac_fixed *x = column_of(h, X);
    tac_fixed *y = column_of(h, Y);
    for (int32_t i = 0; i < grid->count; i++) {
        x[i] = grid->points.items[i].x;
        y[i] = grid->points.items[i].y;
    }
    const uint32_t *order =
        tac_bvh_order(h->bvh.simd, x, y, grid->count, h->places.items, &h->storage);
    for (int32_t i = 0; i < grid->count; i++) h->places.items[i] = order ? (int32_t)order[i] : i;
}

/* The sort is stable, so each group stays in the order of the curve. */
static void order_by_group(tac_grid_bvh *h, tac_grid_workspace *workspace)
{
    const tac_grid *grid = h->grid;
    TAC_RESERVE_DENSE(workspace->host, workspace->scratch, grid->count);
    int32_t *spare = workspace->scratch.items;
    for (int32_t i = 0; i < grid->count; i++)
        spare[i] = grid->points.items[h->places.items[i]].group;
    const uint32_t *order =
        tac_sort_indexes(spare, grid->count, sizeof *spare, (tac_sort_key){0}, &h->storage);
    if (!order) return;
    memcpy(spare, h->places.items, (size_t)grid->count * sizeof *spare);
    for (int32_t i = 0; i < grid->count; i++) h->places.items[i] = spare[order[i]];
}

static void fill_columns(tac_grid_bvh *h)
{
    tac_fixed *x = column_of(h, X);
    tac_fixed *y = column_of(h, Y);
    tac_entity *ids = column_of(h, IDS);
    int32_t *groups = column_of(h, GROUPS);
    for (int32_t i = 0; i < h->grid->count + TAC_LANES; i++) {
        tac_point point = h->grid->points.items[i < h->grid->count ? h->places.items[i] : i];
        x[i] = point.x;
        y[i] = point.y;
        ids[i] = point.id;
        groups[i] = point.group;
    }
    h->bvh.x = x;
    h->bvh.y = y;
    h->bvh.ids = ids;
    h->groups = groups;
}

static void add_trees(tac_grid_bvh *h)
{
    const int32_t *groups = h->groups;
    int32_t count = h->grid->count;
    h->bvh.nodes.count = h->trees.count = 0;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (!h->by_group || groups[end] == groups[first])) end++;
        tac_bvh_tree tree = tac_bvh_add(&h->bvh, (tac_range){first, end});
        TAC_APPEND(h->trees, tree);
    }
    if (h->by_group) return;
    TAC_RESERVE(h->labels, h->bvh.nodes.capacity);
    tac_bvh_label_nodes(&h->bvh, groups, h->labels.items);
}

void tac_grid_bvh_build(tac_grid_bvh *hierarchy, const tac_grid *grid, bool by_group,
                        tac_grid_workspace *workspace)
{
    TAC_RESERVE_DENSE(workspace->host, hierarchy->places, grid->count + TAC_LANES);
    hierarchy->grid = grid;
    hierarchy->by_group = by_group;
    hierarchy->bvh.simd = workspace->simd;
    order_along_curve(hierarchy);
    if (by_group) order_by_group(hierarchy, workspace);
    fill_columns(hierarchy);
    add_trees(hierarchy);
}

void tac_grid_bvh_free(tac_grid_bvh *hierarchy)
{
    free(hierarchy->bvh.nodes.items);
    tac_buffer_free(&hierarchy->storage);
    free(hierarchy->places.items);
    free(hierarchy->trees.items);
    free(hierarchy->labels.items);
}

/* The tree that a seeker of that group searches, or NULL if there is none. */
static const tac_bvh_tree *tree_for(const tac_grid_bvh *h, int32_t group)
{
    for (int32_t low = 0, high = h->trees.count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        const tac_bvh_tree *tree = &h->trees.items[middle];
        int32_t here = h->groups[tree->points.first];
        if (!h->by_group || here == group) return tree;
        if (here < group)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

typedef struct accept_context {
    const tac_nearest_query *query;
    tac_point seeker;
} accept_context;

static bool accepts_place(const void *context, int32_t place)
{
    const accept_context *c = context;
    const tac_nearest_query *query = c->query;
    tac_point point = query->grid->points.items[query->hierarchy->places.items[place]];
    return query->filter->accepts(query->filter->context, c->seeker, point);
}

static int32_t nearest_place(const tac_nearest_query *query, tac_point seeker)
{
    const tac_grid_bvh *h = query->hierarchy;
    uint64_t beyond = (uint64_t)query->range * (uint64_t)query->range;
    tac_bvh_query search = {seeker.x, seeker.y, h->by_group ? seeker.id : 0, .nearer = beyond,
                            .beyond = beyond};
    const accept_context context = {query, seeker};
    const tac_bvh_filter filter = {h->by_group ? NULL : h->groups, h->labels.items, seeker.group,
                                   query->filter && query->filter->accepts ? accepts_place : NULL,
                                   &context};
    const tac_bvh_tree *tree = tree_for(h, seeker.group);
    if (tree) tac_bvh_nearest_where(&h->bvh, *tree, &search, &filter);
    return search.id ? h->places.items[search.place] : query->grid->count;
}

int32_t tac_nearest_query_resolve(const tac_nearest_query *query, tac_range stretch)
{
    TAC_ASSERT(query->hierarchy->grid == query->grid);
    TAC_ASSERT(query->hierarchy->by_group == (query->filter && query->filter->own_group));
    for (int32_t i = stretch.first; i < stretch.end; i++)
        if (query->found[i] == TAC_UNRESOLVED)
            query->found[i] = nearest_place(query, query->sorted->points.items[i]);
    return 0;
}
