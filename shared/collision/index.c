/* Keeping an index up to date, and finding what lies near a move: the broad phase. */
#include "collision/index.h"

#include "base/arrays.h"
#include "base/error.h"

enum { UNIT = TAC_COLLISION_UNIT, MAP_LAYER = 1 };

/* Further than any shape can reach past the edge of the world. */
#define FAR_AWAY (INT64_C(1) << 34)

tac_collision_index *tac_collision_index_create(bool simd)
{
    tac_collision_index *index = TAC_NEW(tac_collision_index);
    index->simd = simd && tac_simd_available();
    return index;
}

void tac_collision_index_destroy(tac_collision_index *index)
{
    if (!index) return;
    tac_box_tree_free(&index->tree);
    TAC_FREE(index->items.items, index);
}

static int32_t words_in_row(const tac_collision_map *map) { return (map->width - 1) / 32 + 1; }

void tac_collision_index_set(tac_collision_index *index, const tac_collision_item *items,
                             int32_t count, const tac_collision_map *map)
{
    TAC_ASSERT(count >= 0);
    const bool has_map = map && map->blocked && map->width > 0 && map->height > 0 &&
                         map->cell_size > 0 &&
                         (int64_t)words_in_row(map) * map->height <= map->word_count;
    index->map = has_map ? *map : (tac_collision_map){0};
    if (count == index->items.count &&
        (!count || !memcmp(items, index->items.items, (size_t)count * sizeof *items)))
        return;
    index->items.count = 0;
    TAC_EXTEND(index->items, items, count);
    tac_box_tree_build(&index->tree, items, count, index->simd);
}

/* A query's bounding box along one axis. */
typedef struct moving_span {
    int64_t from, move, half;
} moving_span;

static inline moving_span span_of(const tac_collision_query *query, int axis)
{
    const tac_collision_shape *shape = &query->shape;
    return axis ? (moving_span){shape->y, query->dy, (int64_t)shape->half_height + shape->radius}
                : (moving_span){shape->x, query->dx, (int64_t)shape->half_width + shape->radius};
}

/* These two return the ends of all the ground that the span crosses. */
static inline int64_t low_end(moving_span s) { return s.from - s.half + (s.move < 0 ? s.move : 0); }
static inline int64_t high_end(moving_span s)
{
    return s.from + s.half + (s.move > 0 ? s.move : 0);
}

/* Whether the box covers so little of the ground that it crosses, that each thing there should also
 * be tested against the move itself. */
static inline bool is_long(moving_span x, moving_span y)
{
    return tac_magnitude(x.move) > 16 * x.half || tac_magnitude(y.move) > 16 * y.half;
}

/* Returns when the span touches the stretch from `low` to `high`. */
static tac_time_span span_touching(moving_span s, int64_t low, int64_t high)
{
    return tac_span_between(low - s.half - s.from, high + s.half - s.from, s.move);
}

/* --- The items. */

/* A node's box stops at the edge of the world, but what is in it may reach further. */
static int64_t side_of(tac_fixed side)
{
    return side == INT32_MIN ? -FAR_AWAY : side == INT32_MAX ? FAR_AWAY : side;
}

/* Returns when the box first touches a node's child, or INT32_MAX if it never does. */
static int32_t time_to_child(const tac_collision_query *query, const tac_box_node *node, int lane)
{
    tac_time_span x =
        span_touching(span_of(query, 0), side_of(node->left[lane]), side_of(node->right[lane]));
    tac_time_span y =
        span_touching(span_of(query, 1), side_of(node->top[lane]), side_of(node->bottom[lane]));
    int32_t enter = tac_max(x.enter, y.enter);
    return enter <= tac_min(x.leave, y.leave) ? enter : INT32_MAX;
}

static bool is_ignored(const tac_collision_query *query, const tac_collision_item *item)
{
    const uint32_t seat = (uint32_t)item->owner - 1;
    return item->id == query->except || (seat < 64 && query->ignored_owners >> seat & 1);
}

/* Calls `take` for each item that the box touches no later than `*latest`. On a long move it goes
 * to the nearer children first, so that an early hit spares the rest. */
TAC_INLINE void walk_tree(const tac_collision_index *index, const tac_collision_query *query,
                          const int32_t *latest, void (*take)(void *context, int32_t item),
                          void *context)
{
    const tac_box_tree *tree = &index->tree;
    const moving_span x = span_of(query, 0);
    const moving_span y = span_of(query, 1);
    const bool follows_move = is_long(x, y);
    const tac_layered_box bounds = {tac_int_saturate(low_end(x)), tac_int_saturate(low_end(y)),
                                    tac_int_saturate(high_end(x)), tac_int_saturate(high_end(y)),
                                    query->mask};
    const bool filters = query->except || query->ignored_owners;
    struct {
        int32_t node, time;
    } stack[TAC_BOX_TREE_STACK];
    stack[0].node = tree->nodes.count - 1;
    stack[0].time = 0;
    for (int32_t top = 1; top;) {
        if (stack[--top].time > *latest) continue;
        const tac_box_node *node = &tree->nodes.items[stack[top].node];
        const bool is_leaf = stack[top].node < tree->leaf_count;
        const int32_t first = top;
        for (unsigned lanes = TAC_SIMD_CHOOSE(index->simd, tac_box_node_touches_wide,
                                              tac_box_node_touches)(node, &bounds);
             lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            const int32_t child = node->children[lane];
            const int32_t time = follows_move ? time_to_child(query, node, lane) : 0;
            if (time > *latest) continue;
            if (is_leaf) {
                if (!filters || !is_ignored(query, &index->items.items[child]))
                    take(context, child);
                continue;
            }
            int32_t place = top++;
            for (; follows_move && place > first && stack[place - 1].time < time; place--)
                stack[place] = stack[place - 1];
            stack[place].node = child;
            stack[place].time = time;
        }
    }
}

typedef struct item_list {
    int32_t *items;
    int32_t count, room;
} item_list;

static void list_item(void *context, int32_t item)
{
    item_list *list = context;
    if (list->count < list->room) list->items[list->count] = item;
    list->count++;
}

int32_t tac_collision_index_find(const tac_collision_index *index, const tac_collision_query *query,
                                 int32_t *found, int32_t room)
{
    if (!index->items.count) return 0;
    item_list list = {.room = room};
    list.items = found; /* set here so that clang-tidy sees that they change */
    walk_tree(index, query, &(int32_t){UNIT}, list_item, &list);
    return list.count;
}

typedef struct item_visit {
    const tac_collision_item *items;
    tac_collision_walk *walk;
} item_visit;

static void visit_item(void *context, int32_t item)
{
    const item_visit *v = context;
    const tac_obstacle_box obstacle =
        tac_obstacle_of(&v->walk->query->shape, &v->items[item].shape);
    v->walk->visit(v->walk, &obstacle, v->items[item].id);
}

/* --- The map. */

static void visit_ground(tac_collision_walk *walk, int64_t left, int64_t top, int64_t right,
                         int64_t bottom)
{
    const tac_collision_shape *shape = &walk->query->shape;
    const tac_obstacle_box obstacle = {{left - shape->half_width, top - shape->half_height},
                                       {right + shape->half_width, bottom + shape->half_height},
                                       shape->radius};
    walk->visit(walk, &obstacle, 0);
}

/* Returns the first cell from `from` on that is blocked or, with `flip` all ones, open. The result
 * is at most `end`. */
static inline int32_t next_cell(const int32_t *row, int32_t from, int32_t end, uint32_t flip)
{
    for (; from < end; from = (from | 31) + 1) {
        const uint32_t bits = ((uint32_t)row[from >> 5] ^ flip) >> (from & 31);
        if (bits) return tac_min(from + __builtin_ctz(bits), end);
    }
    return end;
}

/* Returns the cells along one axis that touch the stretch from `low` to `high`. */
static inline void cells_between(const tac_collision_map *map, int32_t count, int64_t low,
                                 int64_t high, int32_t cells[2])
{
    const uint32_t size = (uint32_t)map->cell_size;
    const uint32_t first = low > 0 ? (uint32_t)tac_int_saturate(low - 1) / size : 0;
    const uint32_t end = high >= 0 ? (uint32_t)tac_int_saturate(high) / size + 1 : 0;
    cells[0] = (int32_t)first;
    cells[1] = end < (uint32_t)count ? (int32_t)end : count;
}

/* Narrows `columns` to those that the box crosses while it touches a row. Returns false if it
 * reaches that row too late. */
static bool cross_row(const tac_collision_map *map, const tac_collision_query *query, int32_t row,
                      int32_t latest, int32_t columns[2])
{
    const int64_t top = (int64_t)row * map->cell_size;
    const tac_time_span span = span_touching(span_of(query, 1), top, top + map->cell_size);
    if (span.enter > latest) return false;
    const moving_span x = span_of(query, 0);
    const int64_t a = tac_moved_at(x.move, tac_max(span.enter, 0));
    const int64_t b = tac_moved_at(x.move, tac_min(span.leave, latest));
    const int64_t reach = x.half + tac_magnitude(x.move) / UNIT + 2; /* for rounding */
    cells_between(map, map->width, x.from + (a < b ? a : b) - reach,
                  x.from + (a < b ? b : a) + reach, columns);
    return true;
}

/* Visits each run of blocked cells in a row as one box, and the ground beyond each edge as another.
 * Rows are taken in the direction of the move. */
static void walk_map(const tac_collision_map *map, tac_collision_walk *walk)
{
    const moving_span x = span_of(walk->query, 0);
    const moving_span y = span_of(walk->query, 1);
    const int64_t size = map->cell_size;
    const int64_t width = map->width * size;
    const int64_t height = map->height * size;
    if (low_end(x) <= 0) visit_ground(walk, -FAR_AWAY, -FAR_AWAY, 0, FAR_AWAY);
    if (low_end(y) <= 0) visit_ground(walk, -FAR_AWAY, -FAR_AWAY, FAR_AWAY, 0);
    if (high_end(x) >= width) visit_ground(walk, width, -FAR_AWAY, FAR_AWAY, FAR_AWAY);
    if (high_end(y) >= height) visit_ground(walk, -FAR_AWAY, height, FAR_AWAY, FAR_AWAY);

    int32_t columns[2];
    int32_t rows[2];
    cells_between(map, map->width, low_end(x), high_end(x), columns);
    cells_between(map, map->height, low_end(y), high_end(y), rows);
    const bool narrows = rows[1] - rows[0] > 3 && is_long(x, y);
    for (int32_t i = rows[0]; i < rows[1]; i++) {
        const int32_t row = y.move < 0 ? rows[1] - 1 - (i - rows[0]) : i;
        if (narrows && !cross_row(map, walk->query, row, walk->latest, columns)) return;
        const int32_t *words = map->blocked + tac_offset(row, words_in_row(map));
        for (int32_t first = columns[0];
             (first = next_cell(words, first, columns[1], 0)) < columns[1];) {
            const int32_t end = next_cell(words, first, columns[1], UINT32_MAX);
            visit_ground(walk, first * size, row * size, end * size, (row + 1) * size);
            first = end;
        }
    }
}

void tac_collision_index_walk(const tac_collision_index *index, tac_collision_walk *walk)
{
    if (index->map.blocked && walk->query->mask & MAP_LAYER) walk_map(&index->map, walk);
    if (index->items.count)
        walk_tree(index, walk->query, &walk->latest, visit_item,
                  &(item_visit){index->items.items, walk});
}
