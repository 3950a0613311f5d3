/* Plain A*: a binary heap, the octile estimate, integer costs, ties to the deeper node, each cell's
 * legal moves worked out beforehand, and stamps in place of clearing. It allocates nothing. */
#include "plain_paths.h"

#include "base/heap.h"

enum { STRAIGHT = 169, DIAGONAL = 239, PLACE_BITS = 24, CLOSED = 8 };

static const int step_x[8] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int step_y[8] = {0, 1, 0, -1, 1, 1, -1, -1};

typedef struct node {
    uint32_t cost;
    uint16_t stamp;
    uint8_t moves;
    uint8_t came; /* the direction, and CLOSED */
} node;

struct plain_paths {
    int32_t shift; /* a row is a power of two long, so that no place needs dividing */
    node *nodes;
    uint16_t stamp;
    int32_t count;
    tac_heap heap;
};

plain_paths *plain_paths_create(const tac_map *map)
{
    plain_paths *p = TAC_NEW(plain_paths);
    while (1 << p->shift < map->width) p->shift++;
    p->count = map->height << p->shift;
    p->nodes = tac_allocate((size_t)p->count, sizeof(node));
    for (int32_t y = 0; y < map->height; y++)
        for (int32_t x = 0; x < map->width; x++)
            for (int d = 0; d < 8 && !tac_map_blocked(map, x, y); d++)
                if (!tac_map_blocked(map, x + step_x[d], y + step_y[d]) &&
                    !tac_map_blocked(map, x + step_x[d], y) &&
                    !tac_map_blocked(map, x, y + step_y[d]))
                    p->nodes[y << p->shift | x].moves |= (uint8_t)(1 << d);
    return p;
}

void plain_paths_destroy(plain_paths *paths)
{
    free(paths->nodes);
    free(paths->heap.items);
    free(paths);
}

static int32_t offset_of(const plain_paths *p, int d)
{
    return step_y[d] * (1 << p->shift) + step_x[d];
}

static void open_node(plain_paths *p, const tac_map_trip *trip, int32_t place, uint32_t cost,
                      int came)
{
    node *n = &p->nodes[place];
    if (n->stamp == p->stamp && n->cost <= cost) return;
    *n = (node){cost, p->stamp, n->moves, (uint8_t)came};
    int32_t dx = abs((place & ((1 << p->shift) - 1)) - trip->goal_x);
    int32_t dy = abs((place >> p->shift) - trip->goal_y);
    uint64_t estimate =
        STRAIGHT * (uint64_t)tac_max(dx, dy) + (DIAGONAL - STRAIGHT) * (uint64_t)tac_min(dx, dy);
    /* The key is the total, then the estimate to the nearest step, then the place. */
    tac_heap_push(&p->heap,
                  ((cost + estimate) << 13 | estimate >> 7) << PLACE_BITS | (uint32_t)place);
}

double plain_paths_find(plain_paths *paths, tac_map_trip trip)
{
    if (!++paths->stamp) {
        for (int32_t i = 0; i < paths->count; i++) paths->nodes[i].stamp = 0;
        paths->stamp = 1;
    }
    int32_t start = trip.start_y << paths->shift | trip.start_x;
    int32_t goal = trip.goal_y << paths->shift | trip.goal_x;
    paths->heap.count = 0;
    open_node(paths, &trip, start, 0, 0);
    while (paths->heap.count) {
        int32_t place = (int32_t)(tac_heap_pop(&paths->heap) & ((1 << PLACE_BITS) - 1));
        node *n = &paths->nodes[place];
        if (n->came & CLOSED) continue;
        n->came |= CLOSED;
        if (place == goal) {
            double length = 0;
            for (; place != start; place -= offset_of(paths, paths->nodes[place].came % CLOSED))
                length += paths->nodes[place].came % CLOSED < 4 ? 1 : 1.4142135623730951;
            return length;
        }
        for (uint32_t moves = n->moves; moves; moves &= moves - 1) {
            int d = __builtin_ctz(moves);
            open_node(paths, &trip, place + offset_of(paths, d),
                      n->cost + (d < 4 ? STRAIGHT : DIAGONAL), d);
        }
    }
    return -1;
}
