/* Tests searches, flow fields and lines on random maps, against simple references. A failure names
 * its seed. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "nav/map_cache.h"
#include "nav/path_search.h"

enum { MOST_SIDE = 140, SEEDS = 120 };

typedef struct board {
    tac_rng rng;
    int32_t width, height, size;
    int32_t words[MOST_SIDE * 5];
    uint32_t costs[MOST_SIDE][MOST_SIDE];
    tac_map_cache map_cache;
} board;

static int32_t below(board *b, int32_t limit) { return tac_rng_between(&b->rng, 0, limit - 1); }

static tac_cell any_cell(board *b)
{
    int32_t x = below(b, b->width);
    return (tac_cell){x, below(b, b->height)};
}

static uint32_t *word_of(board *b, int32_t x, int32_t y)
{
    return (uint32_t *)&b->words[y * ((b->width + 31) / 32) + x / 32];
}

static bool is_blocked(board *b, int32_t x, int32_t y)
{
    return x < 0 || y < 0 || x >= b->width || y >= b->height || *word_of(b, x, y) >> x % 32 & 1;
}

static bool has_room(board *b, int32_t x, int32_t y)
{
    for (int32_t i = 0; i < b->size * b->size; i++)
        if (is_blocked(b, x + i % b->size, y + i / b->size)) return false;
    return true;
}

/* Builds or removes a short wall. */
static void scribble(board *b, bool builds)
{
    tac_cell at = any_cell(b);
    int32_t across = below(b, 2);
    for (int32_t left = 1 + below(b, 9); left && at.x < b->width && at.y < b->height; left--) {
        uint32_t *word = word_of(b, at.x, at.y);
        *word = (*word & ~(1U << at.x % 32)) | (uint32_t)builds << at.x % 32;
        at = (tac_cell){at.x + across, at.y + !across};
    }
}

static tac_clearance clearance_of(board *b, tac_fixed radius)
{
    tac_map_cache_set(&b->map_cache,
                      &(tac_nav_map){b->width, b->height, TAC_ONE, b->words, TAC_COUNT(b->words)});
    return tac_map_cache_clearance(&b->map_cache, radius);
}

static const tac_nav_grid *grid_of(board *b) { return clearance_of(b, b->size * TAC_ONE / 2).grid; }

/* The sizes fall on and beside the boundaries of words. */
static board *make_board(uint64_t seed)
{
    static const int32_t sides[] = {1, 7, 31, 32, 33, 61, 62, 63, 64, 65, 126, 127, 129};
    board *b = TAC_NEW(board);
    b->rng.state = seed;
    b->width = sides[below(b, TAC_COUNT(sides))];
    b->height = sides[below(b, b->width > 100 ? 5 : TAC_COUNT(sides))];
    b->size = seed % 3 ? 1 : 2 + below(b, 2);
    for (int32_t i = below(b, 1 + b->width * b->height / 12 / b->size / b->size); i > 0; i--)
        scribble(b, true);
    return b;
}

static void free_board(board *b)
{
    tac_map_cache_free(&b->map_cache);
    free(b);
}

static bool may_step(board *b, tac_cell from, tac_cell to)
{
    return abs(to.x - from.x) <= 1 && abs(to.y - from.y) <= 1 && has_room(b, to.x, to.y) &&
           has_room(b, from.x, to.y) && has_room(b, to.x, from.y);
}

static uint32_t cost_of(tac_cell from, tac_cell to)
{
    return from.x != to.x && from.y != to.y ? 239 : 169;
}

/* Finds every cell's cost to the goal, by lowering costs until none can be. */
static void flood(board *b, tac_cell goal)
{
    memset(b->costs, 0xFF, sizeof b->costs);
    if (!has_room(b, goal.x, goal.y)) return;
    tac_cells queue = {0};
    b->costs[goal.y][goal.x] = 0;
    TAC_APPEND(queue, goal);
    for (int32_t i = 0; i < queue.count; i++) {
        tac_cell at = queue.items[i];
        for (int d = 0; d < 9; d++) {
            tac_cell to = {at.x + d % 3 - 1, at.y + d / 3 - 1};
            uint32_t cost = b->costs[at.y][at.x] + cost_of(at, to);
            if (!may_step(b, at, to) || cost >= b->costs[to.y][to.x]) continue;
            b->costs[to.y][to.x] = cost;
            TAC_APPEND(queue, to);
        }
    }
    free(queue.items);
}

/* The cost of walking the cells, or UINT32_MAX if a step is not allowed or they end elsewhere. */
static uint32_t walk(board *b, tac_cell at, const tac_cells *cells, tac_cell goal)
{
    uint32_t cost = 0;
    for (int32_t i = 0; i < cells->count; at = cells->items[i++]) {
        if (!may_step(b, at, cells->items[i])) return UINT32_MAX;
        cost += cost_of(at, cells->items[i]);
    }
    return at.x == goal.x && at.y == goal.y ? cost : UINT32_MAX;
}

Test(paths, a_search_finds_a_shortest_path_or_knows_at_once_that_there_is_none)
{
    tac_path_search search = {0};
    tac_cells cells = {0};
    int32_t answers[2] = {0};
    for (int32_t seed = 1; seed <= 3 * SEEDS; seed++) {
        board *b = make_board((uint64_t)seed);
        tac_cell goal = any_cell(b);
        flood(b, goal);
        for (int i = 0; i < 40; i++) {
            tac_cell start = any_cell(b);
            bool found = tac_path_search_run(&search, grid_of(b), start, goal);
            cells.count = 0;
            tac_path_search_trace(&search, &cells);
            if (found != (b->costs[start.y][start.x] != UINT32_MAX) ||
                (found ? walk(b, start, &cells, goal) != b->costs[start.y][start.x] : search.nodes))
                cr_assert_fail("seed %d, from %d,%d", seed, start.x, start.y);
            answers[found]++;
        }
        free_board(b);
    }
    cr_assert(answers[0] > 1000 && answers[1] > 5000);
    free(cells.items);
    tac_path_search_free(&search);
}

/* The cost of the steps along the corners, or UINT32_MAX if a leg is not a run of allowed steps in
 * one direction, or goes on in the direction of the leg before it. */
static uint32_t walk_corners(board *b, const tac_xy *corners, int32_t count, tac_fixed radius)
{
    uint32_t cost = 0;
    tac_cell last_step = {0, 0};
    for (int32_t i = 1; i < count; i++) {
        tac_cell at = {(corners[i - 1].x - radius) / TAC_ONE,
                       (corners[i - 1].y - radius) / TAC_ONE};
        tac_cell leg = {(corners[i].x - corners[i - 1].x) / TAC_ONE,
                        (corners[i].y - corners[i - 1].y) / TAC_ONE};
        int32_t steps = tac_max(abs(leg.x), abs(leg.y));
        if (!steps || leg.x % steps || leg.y % steps) return UINT32_MAX;
        tac_cell step = {leg.x / steps, leg.y / steps};
        if (step.x == last_step.x && step.y == last_step.y) return UINT32_MAX;
        for (last_step = step; steps; steps--) {
            tac_cell next = {at.x + step.x, at.y + step.y};
            if (!may_step(b, at, next)) return UINT32_MAX;
            cost += cost_of(at, next);
            at = next;
        }
    }
    return cost;
}

Test(paths, the_public_query_gives_the_corners_of_a_shortest_path_or_why_there_is_none)
{
    tac_nav *nav = tac_nav_create();
    int32_t answers[4] = {0};
    for (int32_t seed = 1; seed <= 3 * SEEDS; seed++) {
        board *b = make_board((uint64_t)seed);
        tac_nav_set_map(
            nav, &(tac_nav_map){b->width, b->height, TAC_ONE, b->words, TAC_COUNT(b->words)});
        const tac_fixed radius = b->size * TAC_ONE / 2;
        tac_cell goal = any_cell(b);
        tac_xy to = {goal.x * TAC_ONE + radius, goal.y * TAC_ONE + radius};
        flood(b, goal);
        for (int i = 0; i < 40; i++) {
            tac_cell start = any_cell(b);
            tac_xy from = {start.x * TAC_ONE + radius, start.y * TAC_ONE + radius};
            uint32_t cost = b->costs[start.y][start.x];
            tac_nav_path_status expected =
                !has_room(b, start.x, start.y) ? TAC_NAV_PATH_START_BLOCKED
                : !has_room(b, goal.x, goal.y) ? TAC_NAV_PATH_GOAL_BLOCKED
                : cost == UINT32_MAX           ? TAC_NAV_PATH_UNREACHABLE
                                               : TAC_NAV_PATH_FOUND;
            bool right = tac_nav_find_path(nav, from, to, radius) == expected;
            int32_t count = 0;
            const tac_xy *corners = tac_nav_path_corners(nav, &count);
            double length = (double)tac_nav_path_length(nav) / TAC_ONE;
            if (expected == TAC_NAV_PATH_FOUND)
                right = right && count && tac_xy_equal(corners[0], from) &&
                        tac_xy_equal(corners[count - 1], to) &&
                        walk_corners(b, corners, count, radius) == cost &&
                        fabs(length - cost / 169.0) < 0.01 && tac_nav_path_nodes(nav) > 0;
            else
                right = right && !count && length == 0 && !tac_nav_path_nodes(nav);
            if (!right) cr_assert_fail("seed %d, from %d,%d", seed, start.x, start.y);
            answers[expected]++;
        }
        free_board(b);
    }
    for (int i = 0; i < 4; i++) cr_assert_gt(answers[i], 50, "status %d", i);
    tac_nav_destroy(nav);
}

/* Cells are 2 units wide, and an obstacle fills the middle one of the top row of two. */
Test(paths, the_public_query_joins_its_ends_to_the_grid_and_heeds_obstacles)
{
    enum { HALF = TAC_ONE / 2 };
    const int32_t blocked[2] = {0, 0};
    const tac_obstacle obstacle = {{3 * TAC_ONE, TAC_ONE}, {TAC_ONE, TAC_ONE}};
    const tac_xy expected[] = {{HALF, TAC_ONE},        {TAC_ONE, TAC_ONE},
                               {TAC_ONE, 3 * TAC_ONE}, {5 * TAC_ONE, 3 * TAC_ONE},
                               {5 * TAC_ONE, TAC_ONE}, {5 * TAC_ONE, HALF}};
    tac_nav *nav = tac_nav_create();
    tac_nav_set_map(nav, &(tac_nav_map){3, 2, 2 * TAC_ONE, blocked, 2, &obstacle, 1});
    cr_assert_eq(tac_nav_find_path(nav, expected[0], expected[5], HALF), TAC_NAV_PATH_FOUND);
    int32_t count = 0;
    const tac_xy *corners = tac_nav_path_corners(nav, &count);
    cr_assert_eq(count, TAC_COUNT(expected));
    cr_assert_arr_eq(corners, expected, sizeof expected);
    cr_assert_eq(tac_nav_path_length(nav), 9 * (int64_t)TAC_ONE);

    const tac_xy outside[] = {{-TAC_ONE, TAC_ONE}, {INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}};
    for (int32_t i = 0; i < TAC_COUNT(outside); i++) {
        cr_assert_eq(tac_nav_find_path(nav, outside[i], expected[1], 0),
                     TAC_NAV_PATH_START_BLOCKED);
        cr_assert_eq(tac_nav_find_path(nav, expected[1], outside[i], -5),
                     TAC_NAV_PATH_GOAL_BLOCKED);
    }
    cr_assert_eq(tac_nav_find_path(nav, expected[1], expected[1], INT32_MAX),
                 TAC_NAV_PATH_START_BLOCKED);

    tac_nav_set_map(nav, &(tac_nav_map){0});
    cr_assert_eq(tac_nav_find_path(nav, (tac_xy){-15000 * TAC_ONE, -20000 * TAC_ONE},
                                   (tac_xy){15000 * TAC_ONE, 20000 * TAC_ONE}, HALF),
                 TAC_NAV_PATH_FOUND);
    tac_nav_path_corners(nav, &count);
    cr_assert_eq(count, 2, "with no map it is a straight line");
    cr_assert_eq(tac_nav_path_length(nav), 50000 * (int64_t)TAC_ONE);
    tac_nav_destroy(nav);
}

static int32_t square_to(tac_cell a, int32_t x, int32_t y)
{
    return (a.x - x) * (a.x - x) + (a.y - y) * (a.y - y);
}

Test(paths, the_nearest_reachable_cell_is_found)
{
    for (int32_t seed = 1; seed <= SEEDS; seed++) {
        board *b = make_board((uint64_t)seed);
        tac_cell from = any_cell(b);
        flood(b, from);
        for (int i = 0; i < 10 && has_room(b, from.x, from.y); i++) {
            tac_cell goal = any_cell(b);
            tac_cell found;
            const tac_nav_grid *grid = grid_of(b);
            cr_assert(
                tac_nav_grid_nearest(grid, tac_nav_grid_region(grid, from), goal, from, &found));
            int32_t least = INT32_MAX;
            for (int32_t c = 0; c < b->width * b->height; c++)
                if (b->costs[c / b->width][c % b->width] != UINT32_MAX)
                    least = tac_min(least, square_to(goal, c % b->width, c / b->width));
            cr_assert(b->costs[found.y][found.x] != UINT32_MAX &&
                          square_to(goal, found.x, found.y) == least,
                      "seed %d", seed);
        }
        free_board(b);
    }
}

/* The kept field is asked about only a few cells between changes, so it is repaired while it is
 * incomplete. */
Test(paths, a_repaired_field_equals_a_fresh_one)
{
    tac_flow fresh = {0};
    tac_cells paths[2] = {0};
    for (int32_t seed = 1; seed <= SEEDS; seed++) {
        board *b = make_board((uint64_t)seed);
        tac_cell goal = any_cell(b);
        for (int round = 0; round < 20; round++) {
            for (int32_t i = below(b, 4); i >= 0; i--) scribble(b, below(b, 3) == 0);
            flood(b, goal);
            tac_flow *kept = tac_map_cache_field(&b->map_cache, grid_of(b), goal, 0);
            kept->cost_grid.simd = tac_simd_available();
            tac_flow_start(&fresh, kept->grid, goal);
            for (int i = 0; i < (round < 12 ? 1 : 200); i++) {
                tac_cell from = any_cell(b);
                uint32_t cost = b->costs[from.y][from.x];
                uint32_t limit = (uint32_t)below(b, 400 * round + 400);
                bool right =
                    tac_flow_cost(kept, from, limit) == (cost <= limit ? cost : UINT32_MAX);
                paths[0].count = paths[1].count = 0;
                if (right && cost <= limit)
                    right = tac_flow_descend(kept, from, 0, INT32_MAX, &paths[0]) &&
                            tac_flow_descend(&fresh, from, 0, INT32_MAX, &paths[1]) &&
                            walk(b, from, &paths[0], goal) == cost &&
                            paths[0].count == paths[1].count &&
                            (!cost || !memcmp(paths[0].items, paths[1].items,
                                              (size_t)paths[0].count * sizeof from));
                if (!right)
                    cr_assert_fail("seed %d, round %d, from %d,%d", seed, round, from.x, from.y);
            }
        }
        cr_assert_eq(b->map_cache.field_count, 1);
        free_board(b);
    }
    tac_flow_free(&fresh);
    free(paths[0].items);
    free(paths[1].items);
}

/* Whether a square that moves along the line touches a blocked cell, by looking at many points. */
static bool line_touches(board *b, tac_xy from, tac_xy to, double half)
{
    for (int i = 0; i <= 2000; i++) {
        double x = (from.x + (to.x - from.x) * (i / 2000.0)) / TAC_ONE;
        double y = (from.y + (to.y - from.y) * (i / 2000.0)) / TAC_ONE;
        for (int32_t row = (int32_t)floor(y - half); row <= (int32_t)floor(y + half); row++)
            for (int32_t column = (int32_t)floor(x - half); column <= (int32_t)floor(x + half);
                 column++)
                if (is_blocked(b, column, row)) return true;
    }
    return false;
}

Test(paths, lines_of_walk_and_of_sight_agree_with_looking_at_every_point)
{
    int32_t answers[2] = {0};
    for (int32_t seed = 1; seed <= SEEDS; seed++) {
        board *b = make_board((uint64_t)seed);
        for (int i = 0; i < 40; i++) {
            int32_t values[4];
            for (int v = 0; v < 4; v++)
                values[v] = v < 2 ? below(b, (v ? b->height : b->width) * TAC_ONE)
                                  : values[v - 2] + below(b, 16 * TAC_ONE) - 8 * TAC_ONE;
            tac_xy from = {values[0], values[1]};
            tac_xy to = {values[2], i % 8 ? values[3] : values[1]};
            double radius = (b->size - 1) / 2.0 + 0.05 + below(b, 38) / 100.0;
            tac_clearance clearance = clearance_of(b, (tac_fixed)(radius * TAC_ONE));
            bool passes = tac_clearance_can_walk(&clearance, from, to);
            bool sees = tac_map_cache_sees(&b->map_cache, from, to);
            if (passes == line_touches(b, from, to, radius + (passes ? -0.001 : 0.01)) ||
                sees == line_touches(b, from, to, sees ? 0 : 0.01) ||
                sees != tac_map_cache_sees(&b->map_cache, to, from))
                cr_assert_fail("seed %d, line %d", seed, i);
            answers[passes]++;
        }
        free_board(b);
    }
    cr_assert(answers[0] > 500 && answers[1] > 500);
}
