/* Tests the spatial index's filters, counts and distant matches against a search of every point. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include <tactus/pool.h>
#include <tactus/space.h>

enum { MOST = 3600, SEEDS = 210, UNTOUCHED = -7 };
typedef enum layout {
    UNIFORM,
    ALONG_X,
    ALONG_Y,
    DIAGONAL,
    LATTICES,
    SPOTS,
    EXTREME,
    LAYOUTS
} layout;

typedef struct army {
    int32_t x[MOST + 8], y[MOST + 8], ids[MOST + 8], teams[MOST + 8], masks[MOST + 8];
    tac_points points;
} army;

typedef struct battle {
    int32_t seed;
    tac_rng rng;
    army seen, unseen;
    const tac_points *seekers;
    tac_fixed range;
    tac_space *space;
    int32_t answers[4][MOST + 8];
} battle;

static int32_t coordinate(battle *b, int32_t camp, bool is_y)
{
    int32_t base = camp * 300 * TAC_ONE;
    int32_t offset = tac_rng_between(&b->rng, 0, 30 * TAC_ONE);
    switch (b->seed % LAYOUTS) {
    case UNIFORM: return offset * 10;
    case ALONG_X: return base * !is_y + offset;
    case ALONG_Y: return base * is_y + offset;
    case DIAGONAL: return base + offset;
    case LATTICES: return base * is_y + offset / TAC_ONE * 4 * TAC_ONE;
    case SPOTS: return base;
    default:
        if (camp % 5 == 4) return tac_rng_between(&b->rng, INT32_MIN, INT32_MAX);
        return camp >> is_y & 1 ? INT32_MIN + offset : INT32_MAX - offset;
    }
}

/* With no teams, each point is a group of its own. One in a hundred stands in the next team's
 * camp. */
static void deploy(battle *b, army *a, int32_t teams, int32_t first_id, int32_t first_camp)
{
    int32_t count = tac_rng_between(&b->rng, 0, MOST);
    if (!tac_rng_between(&b->rng, 0, 4)) count %= 90;
    for (int32_t row = 0; row < count; row++) {
        a->teams[row] = tac_rng_between(&b->rng, 0, teams ? teams - 1 : 1);
        int32_t camp = first_camp + a->teams[row] + !tac_rng_between(&b->rng, 0, 99);
        a->x[row] = coordinate(b, camp, false);
        a->y[row] = coordinate(b, camp, true);
        a->ids[row] = first_id + row * 7 % (MOST + 1);
        a->masks[row] = tac_rng_between(&b->rng, 0, 9) > 0;
    }
    a->points = (tac_points){count, a->x, a->y, a->ids, teams ? a->teams : a->ids, {a->masks, 1}};
}

static void for_each_battle(void (*check)(battle *))
{
    const tac_fixed ranges[] = {INT32_MAX,     INT32_MAX,    2000 * TAC_ONE,
                                290 * TAC_ONE, 20 * TAC_ONE, 0};
    const int32_t team_counts[] = {0, 1, 2, 2, 5, 64};
    battle *b = TAC_NEW(battle);
    tac_space *spaces[2] = {tac_space_create(false), tac_space_create(true)};
    tac_host *pool = tac_pool_create(3);
    pool->grain = 1;
    for (b->seed = 0; b->seed < SEEDS; b->seed++) {
        b->rng = (tac_rng){(uint64_t)b->seed};
        int32_t teams = team_counts[tac_rng_between(&b->rng, 0, 5)];
        deploy(b, &b->seen, teams, 1, 0);
        deploy(b, &b->unseen, teams + !!teams, 2 * MOST, 2);
        b->seekers = tac_rng_between(&b->rng, 0, 1) ? &b->seen.points : &b->unseen.points;
        b->range = ranges[tac_rng_between(&b->rng, 0, 5)];
        for (int simd = 0; simd < 2; simd++) {
            b->space = spaces[simd];
            tac_space_share(b->space, b->seed % 3 ? NULL : pool);
            tac_space_build(b->space, &b->seen.points, 1);
            check(b);
        }
    }
    tac_space_destroy(spaces[0]);
    tac_space_destroy(spaces[1]);
    tac_pool_destroy(pool);
    free(b);
}

static tac_neighbour point_at(const tac_points *set, int32_t row)
{
    return (tac_neighbour){set->x[row], set->y[row], set->ids[row], set->groups[row]};
}

static uint64_t square_between(tac_neighbour a, tac_neighbour b)
{
    uint64_t dx = (uint64_t)llabs((int64_t)a.x - b.x);
    uint64_t dy = (uint64_t)llabs((int64_t)a.y - b.y);
    return dx > INT32_MAX || dy > INT32_MAX ? UINT64_MAX : dx * dx + dy * dy;
}

static bool is_seldom_seen(const void *context, tac_neighbour seeker, tac_neighbour point)
{
    return (seeker.id + point.id) % *(const int32_t *)context == 0;
}

static bool query_sees(const tac_space_query *query, tac_neighbour point)
{
    return is_seldom_seen(query->context, (tac_neighbour){.id = query->self}, point);
}

/* What a search of every point finds, among other groups and then among the seeker's own. */
typedef struct reference {
    tac_neighbour nearest[2];
    uint64_t squares[2];
    int32_t counts[2];
} reference;

static reference search_all(const battle *b, tac_neighbour seeker, int32_t one_in)
{
    uint64_t beyond = (uint64_t)b->range * (uint64_t)b->range;
    reference r = {.squares = {beyond, beyond}};
    for (int32_t i = 0; i < b->seen.points.count; i++) {
        tac_neighbour point = point_at(&b->seen.points, i);
        uint64_t square = square_between(seeker, point);
        if (!b->seen.masks[i] || point.id == seeker.id || square >= beyond ||
            !is_seldom_seen(&one_in, seeker, point))
            continue;
        int own = point.group == seeker.group;
        r.counts[own]++;
        if (square > r.squares[own] || (square == r.squares[own] && point.id > r.nearest[own].id))
            continue;
        r.squares[own] = square;
        r.nearest[own] = point;
    }
    return r;
}

static bool answer_is_right(const battle *b, int32_t row, bool own_group, int32_t one_in)
{
    if (!tac_mask_test(b->seekers->present, row)) return b->answers[0][row] == UNTOUCHED;
    tac_neighbour seeker = point_at(b->seekers, row);
    reference r = search_all(b, seeker, one_in);
    tac_neighbour found = r.nearest[own_group];
    uint64_t distance = (uint64_t)b->answers[1][row];
    return b->answers[0][row] == found.id && distance * distance <= r.squares[own_group] &&
           (distance + 1) * (distance + 1) > r.squares[own_group] &&
           b->answers[2][row] == (found.id ? found.x - seeker.x : 0) &&
           b->answers[3][row] == (found.id ? found.y - seeker.y : 0);
}

/* One build serves every filter in turn, so anything that one filter leaves behind would upset the
 * next. */
static void check_filters(battle *b)
{
    const tac_nearest out = {b->answers[0], b->answers[1], b->answers[2], b->answers[3]};
    for (int32_t turn = 0; turn < 4; turn++) {
        int32_t kind = (turn + b->seed) % 4;
        int32_t one_in = kind % 2 ? 1 : b->seed % 5 ? 3 : 400;
        const tac_space_filter filter = {kind / 2, one_in > 1 ? is_seldom_seen : NULL, &one_in};
        for (int32_t row = 0; row < MOST; row++) out.entity[row] = UNTOUCHED;
        tac_space_nearest_where(b->space, b->seekers, b->range, &filter, &out);
        for (int32_t row = turn; row < b->seekers->count; row += 17)
            if (!answer_is_right(b, row, filter.own_group, one_in))
                cr_assert_fail("seed %d, filter %d, row %d", b->seed, kind, row);
    }
}

Test(space, the_nearest_that_a_filter_allows_is_exact_however_far)
{
    for_each_battle(check_filters);
}

static void check_queries(battle *b)
{
    for (int32_t row = 0; row < b->seekers->count; row += 61) {
        tac_neighbour seeker = point_at(b->seekers, row);
        int32_t one_in = row % 3 ? 1 : 50;
        const tac_space_query query = {seeker.x,  seeker.y,     b->range,
                                       seeker.id, seeker.group, one_in > 1 ? query_sees : NULL,
                                       &one_in};
        reference r = search_all(b, seeker, one_in);
        int nearer = r.squares[1] < r.squares[0] ||
                     (r.squares[1] == r.squares[0] && r.nearest[1].id < r.nearest[0].id);
        tac_neighbour found = tac_space_find(b->space, &query);
        int32_t own = 0;
        int32_t others = 0;
        tac_space_count(b->space, &query, &own, &others);
        if (memcmp(&found, &r.nearest[nearer], sizeof found) != 0 || own != r.counts[1] ||
            others != r.counts[0])
            cr_assert_fail("seed %d, row %d", b->seed, row);
    }
}

Test(space, single_queries_find_and_count_exactly) { for_each_battle(check_queries); }
