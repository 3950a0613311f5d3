/* Tests flow fields against Dijkstra's search, on maps so large that tiles are evicted. A failure
 * names its seed. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "nav/map_cache.h"

enum { WIDTH = 700, HEIGHT = 621, WORDS = (WIDTH + 31) / 32 };

typedef struct test_map {
    tac_rng rng;
    int32_t words[HEIGHT * WORDS];
    uint32_t costs[HEIGHT][WIDTH];
    tac_map_cache map_cache;
} test_map;

static int32_t below(test_map *m, int32_t limit) { return tac_rng_between(&m->rng, 0, limit - 1); }

static bool is_open(const test_map *m, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT &&
           !((uint32_t)m->words[y * WORDS + x / 32] >> x % 32 & 1);
}

static void draw_line(test_map *m, tac_cell at, tac_cell way, int32_t length, bool blocks)
{
    for (; length && at.x < WIDTH && at.y < HEIGHT; length--, at.x += way.x, at.y += way.y) {
        uint32_t *word = (uint32_t *)&m->words[at.y * WORDS + at.x / 32];
        *word = (*word & ~(1U << at.x % 32)) | (uint32_t)blocks << at.x % 32;
    }
}

/* Returns a random cell, which often lies on a line that tiles share. */
static tac_cell any_cell(test_map *m)
{
    tac_cell cell = {below(m, WIDTH), 0};
    cell.y = below(m, HEIGHT);
    if (!below(m, 3)) cell.x -= cell.x % TAC_TILE_PITCH;
    if (!below(m, 3)) cell.y -= cell.y % TAC_TILE_PITCH;
    return cell;
}

static void scribble(test_map *m, bool blocks)
{
    tac_cell at = any_cell(m);
    int32_t across = below(m, 2);
    draw_line(m, at, (tac_cell){across, !across}, 1 + below(m, 12), blocks);
}

/* Long walls make each path wind through most of the map. */
static test_map *make_map(uint64_t seed)
{
    test_map *m = TAC_NEW(test_map);
    m->rng.state = seed;
    for (int32_t y = 90; y < HEIGHT; y += 90)
        draw_line(m, (tac_cell){y / 90 % 2 * 40, y}, (tac_cell){1, 0}, WIDTH - 40, true);
    for (int32_t i = below(m, 9000); i > 0; i--) scribble(m, true);
    return m;
}

static uint32_t step_cost(const test_map *m, tac_cell from, tac_cell to)
{
    if (!is_open(m, to.x, to.y) || !is_open(m, from.x, to.y) || !is_open(m, to.x, from.y)) return 0;
    return from.x != to.x && from.y != to.y ? 239 : 169;
}

static void dijkstra(test_map *m, tac_cell goal)
{
    tac_heap heap = {0};
    memset(m->costs, 0xFF, sizeof m->costs);
    if (is_open(m, goal.x, goal.y)) {
        m->costs[goal.y][goal.x] = 0;
        tac_heap_push(&heap, (uint32_t)(goal.y * WIDTH + goal.x));
    }
    while (heap.count) {
        uint64_t key = tac_heap_pop(&heap);
        tac_cell at = {(int32_t)((uint32_t)key % WIDTH), (int32_t)((uint32_t)key / WIDTH)};
        for (int d = 0; d < 9 && key >> 32 == m->costs[at.y][at.x]; d++) {
            tac_cell to = {at.x + d % 3 - 1, at.y + d / 3 - 1};
            uint32_t step = step_cost(m, at, to);
            uint32_t cost = m->costs[at.y][at.x] + step;
            if (!step || cost >= m->costs[to.y][to.x]) continue;
            m->costs[to.y][to.x] = cost;
            tac_heap_push(&heap, (uint64_t)cost << 32 | (uint32_t)(to.y * WIDTH + to.x));
        }
    }
    free(heap.items);
}

static tac_flow *field_of(test_map *m, tac_cell goal, bool simd)
{
    tac_map_cache_set(&m->map_cache,
                      &(tac_nav_map){WIDTH, HEIGHT, TAC_ONE, m->words, TAC_COUNT(m->words)});
    tac_flow *field =
        tac_map_cache_field(&m->map_cache, tac_map_cache_clearance(&m->map_cache, 0).grid, goal, 0);
    field->cost_grid.simd = simd && tac_simd_available();
    return field;
}

static void free_map(test_map *m)
{
    tac_map_cache_free(&m->map_cache);
    free(m);
}

static bool descends(const test_map *m, tac_flow *field, tac_cell from)
{
    tac_cells path = {0};
    tac_flow_descend(field, from, 0, 100, &path);
    bool right = path.count || !m->costs[from.y][from.x];
    for (int32_t i = 0; i < path.count; from = path.items[i++])
        right &= m->costs[path.items[i].y][path.items[i].x] + step_cost(m, from, path.items[i]) ==
                 m->costs[from.y][from.x];
    free(path.items);
    return right;
}

/* Builds walls within one tile, across the path from a cell to the goal, so that the costs beyond
 * them rise. */
static void bar_the_way(test_map *m, tac_cell at)
{
    for (int32_t steps = 100 + below(m, 2000); steps; steps--) {
        for (int d = 0; d < 9; d++) {
            tac_cell to = {at.x + d % 3 - 1, at.y + d / 3 - 1};
            uint32_t step = step_cost(m, at, to);
            if (!step || m->costs[to.y][to.x] + step != m->costs[at.y][at.x]) continue;
            if (m->costs[to.y][to.x] > 100 * 169) at = to;
            break;
        }
    }
    tac_cell corner = {at.x - at.x % TAC_TILE_PITCH, at.y - at.y % TAC_TILE_PITCH};
    draw_line(m, (tac_cell){corner.x + 3, corner.y + 15}, (tac_cell){1, 0}, 26, true);
    draw_line(m, (tac_cell){corner.x + 15, corner.y + 3}, (tac_cell){0, 1}, 26, true);
}

Test(flow, costs_stay_true_as_tiles_are_evicted_and_the_map_changes)
{
    int32_t evicted = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        test_map *m = make_map(seed);
        tac_cell goal = any_cell(m);
        draw_line(m, goal, (tac_cell){1, 0}, 5, false);
        for (int round = 0; round < 6; round++) {
            dijkstra(m, goal);
            tac_flow *field = field_of(m, goal, seed % 2);
            /* Asking few questions leaves some tiles evicted when the next change comes. */
            for (int i = 0; i < (round == 5 ? 3000 : 5); i++) {
                tac_cell from = any_cell(m);
                uint32_t cost = m->costs[from.y][from.x];
                uint32_t limit = i % 3 == 1 ? (uint32_t)below(m, 400000) : UINT32_MAX;
                if (tac_flow_cost(field, from, limit) != (cost <= limit ? cost : UINT32_MAX) ||
                    (cost < limit && !descends(m, field, from)))
                    cr_assert_fail("seed %d, round %d, from %d,%d", (int)seed, round, from.x,
                                   from.y);
            }
            for (int32_t i = 0; i < field->cost_grid.across * field->cost_grid.down; i++)
                evicted += field->cost_grid.states[i].evicted;
            bar_the_way(m, any_cell(m));
            for (int32_t i = below(m, 6); i >= 0; i--) scribble(m, below(m, 2));
        }
        free_map(m);
    }
    cr_assert_gt(evicted, 200);
}

/* The map has 23 by 21 tiles. */
Test(flow, a_field_does_only_the_work_that_a_question_or_a_change_needs)
{
    test_map *m = TAC_NEW(test_map);
    const tac_cell goal = {10, 10};
    tac_flow *field = field_of(m, goal, true);
    cr_assert_eq(tac_flow_cost(field, (tac_cell){15, 10}, UINT32_MAX), 5 * 169);
    cr_assert_eq(field->visits, 1);
    cr_assert_eq(tac_flow_cost(field, (tac_cell){610, 610}, UINT32_MAX), 600 * 239);
    cr_assert_lt(field->cost_grid.touched_count, 23 * 21 / 2);

    cr_assert_eq(tac_flow_cost(field, (tac_cell){690, 10}, UINT32_MAX), 680 * 169);
    int64_t before = field->visits;
    draw_line(m, (tac_cell){685, 10}, (tac_cell){1, 0}, 1, true);
    field_of(m, goal, true);
    cr_assert_eq(tac_flow_cost(field, (tac_cell){690, 10}, UINT32_MAX), 678 * 169 + 2 * 239);
    cr_assert_leq(field->visits - before, 4);
    free_map(m);
}
