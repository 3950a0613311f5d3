/* Tests the spatial index against a search of every point. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "base/random.h"
#include <tactus/pool.h>
#include <tactus/space.h>

enum { MOST = 600 };
typedef enum layout {
    EVEN,
    LATTICE,
    CLUMPS,
    STACKED,
    LINE,
    NEAR_TIES,
    WHOLE_WORLD,
    RING,
    LAYOUTS
} layout;

typedef struct crowd {
    int32_t x[MOST + 8], y[MOST + 8], ids[MOST + 8], teams[MOST + 8], masks[MOST + 8];
    tac_points points;
} crowd;

static int32_t coordinate(tac_rng *rng, layout how, int32_t row, bool is_y)
{
    switch (how) {
    case EVEN: return tac_rng_between(rng, -500 * TAC_ONE, 500 * TAC_ONE);
    case LATTICE: return tac_rng_between(rng, -15, 15) * 40 * TAC_ONE;
    case CLUMPS: return (row % 3 - 1) * 9000 * TAC_ONE + tac_rng_between(rng, 0, 40);
    case STACKED: return row % 4 ? TAC_ONE : tac_rng_between(rng, 0, 9 * TAC_ONE);
    case LINE: return is_y ? 5 : tac_rng_between(rng, 0, 3000 * TAC_ONE);
    case NEAR_TIES: /* distances differ by less than 16-bit estimates can tell */
        return (is_y ? row / 24 : row % 24) * 30 * TAC_ONE + tac_rng_between(rng, 0, TAC_ONE / 16);
    case RING:
        return (row % 2 == is_y) * (row % 4 < 2 ? 90 : -90) * (row > 8) *
               (TAC_ONE + tac_rng_between(rng, 0, 1));
    default:
        return row % 2 ? tac_rng_between(rng, INT32_MIN, INT32_MAX)
                       : (row % 4 ? INT32_MIN : INT32_MAX - 99) + tac_rng_between(rng, 0, 99);
    }
}

static void scatter(crowd *c, tac_rng *rng, layout how, int32_t first_id, bool by_team)
{
    int32_t count = tac_rng_between(rng, 0, tac_rng_between(rng, 0, 3) ? MOST : 12);
    for (int32_t row = 0; row < count; row++) {
        c->x[row] = coordinate(rng, how, row, false);
        c->y[row] = coordinate(rng, how, row, true);
        c->ids[row] = first_id + row * 7 % 601; /* not in the order of the rows */
        c->teams[row] = tac_rng_between(rng, 0, 9) == 0;
        c->masks[row] = tac_rng_between(rng, 0, 9) ? 14 : 2;
    }
    c->points = (tac_points){count, c->x, c->y, c->ids, by_team ? c->teams : c->ids, {c->masks, 4}};
}

static uint64_t square_between(int32_t x0, int32_t y0, int32_t x1, int32_t y1)
{
    uint64_t dx = (uint64_t)llabs((int64_t)x1 - x0);
    uint64_t dy = (uint64_t)llabs((int64_t)y1 - y0);
    return dx > INT32_MAX || dy > INT32_MAX ? UINT64_MAX : dx * dx + dy * dy;
}

static bool answer_is_right(const tac_points *sets, int32_t set_count, const tac_points *seekers,
                            int32_t row, tac_fixed range, const tac_nearest *out)
{
    if (!tac_mask_test(seekers->present, row))
        return out->entity[row] == -7 && out->distance[row] == -7;
    uint64_t least = (uint64_t)range * (uint64_t)range;
    int32_t best[3] = {0};
    for (const tac_points *set = sets; set < sets + set_count; set++) {
        for (int32_t i = 0; i < set->count; i++) {
            uint64_t square =
                square_between(seekers->x[row], seekers->y[row], set->x[i], set->y[i]);
            if (!tac_mask_test(set->present, i) || set->groups[i] == seekers->groups[row]) continue;
            if (square > least || (square == least && set->ids[i] > best[0])) continue;
            least = square;
            best[0] = set->ids[i];
            best[1] = set->x[i] - seekers->x[row];
            best[2] = set->y[i] - seekers->y[row];
        }
    }
    uint64_t distance = (uint64_t)out->distance[row];
    return out->entity[row] == best[0] && out->dx[row] == best[1] && out->dy[row] == best[2] &&
           distance * distance <= least && (distance + 1) * (distance + 1) > least;
}

Test(space, the_nearest_is_exact_in_every_kind_of_crowd)
{
    const tac_fixed ranges[] = {100 * TAC_ONE, 40 * TAC_ONE, 3, 5000 * TAC_ONE, INT32_MAX, 0};
    crowd *crowds = tac_allocate(4, sizeof(crowd));
    tac_space *spaces[2] = {tac_space_create(false),
                            /* Reused, so that stale grid lines are tested. */
                            tac_space_create(true)};
    tac_host *pool = tac_pool_create(3);
    pool->grain = 1;
    for (int32_t seed = 0; seed < 960; seed++) {
        tac_rng rng = {(uint64_t)seed};
        for (int c = 0; c < 3; c++)
            scatter(&crowds[c], &rng, (layout)(seed % LAYOUTS), 1 + 1000 * c, seed % 5 == 0);
        tac_points sets[2] = {crowds[0].points, crowds[1].points};
        int32_t set_count = tac_rng_between(&rng, 1, 2);
        tac_points *seekers = &crowds[tac_rng_between(&rng, 0, 2) == 0 ? 2 : 0].points;
        seekers->present.bit = 2 << tac_rng_between(&rng, 0, 2);
        tac_fixed range = ranges[seed / LAYOUTS % TAC_COUNT(ranges)];
        tac_nearest out = {crowds[3].ids, crowds[3].teams, crowds[3].x, crowds[3].y};
        for (int simd = 0; simd < 2; simd++) {
            for (int32_t row = 0; row < MOST; row++) out.entity[row] = out.distance[row] = -7;
            tac_space_share(spaces[simd], seed % 11 < 4 ? pool : NULL);
            tac_space_build(spaces[simd], sets, set_count);
            tac_space_nearest(spaces[simd], seekers, range, &out);
            int32_t row = 0;
            while (row < seekers->count &&
                   answer_is_right(sets, set_count, seekers, row, range, &out))
                row++;
            cr_assert_eq(row, seekers->count, "seed %d, simd %d, row %d", seed, simd, row);
        }
    }
    tac_space_destroy(spaces[0]);
    tac_space_destroy(spaces[1]);
    tac_pool_destroy(pool);
    free(crowds);
}

Test(space, within_gives_each_point_in_the_circle_once_in_order)
{
    crowd *c = TAC_NEW(crowd);
    tac_space *space = tac_space_create(true);
    int32_t total = 0;
    for (int32_t seed = 0; seed < 200; seed++) {
        tac_rng rng = {(uint64_t)seed};
        scatter(c, &rng, (layout)(seed % LAYOUTS), 1, false);
        tac_fixed radius = tac_rng_between(&rng, 0, 5) * 40 * TAC_ONE;
        tac_space_build(space, &c->points, 1);
        int32_t count = 0;
        const tac_entity *found = tac_space_within(space, c->x[0], c->y[0], radius, &count);
        int32_t expected = 0;
        for (int32_t row = 0; row < c->points.count; row++) {
            if (!tac_mask_test(c->points.present, row) ||
                tac_fixed_distance(c->x[0], c->y[0], c->x[row], c->y[row]) > radius)
                continue;
            int32_t at = 0;
            while (at < count && found[at] < c->ids[row]) at++;
            if (at == count || found[at] != c->ids[row])
                cr_assert_fail("seed %d, row %d", seed, row);
            expected++;
        }
        cr_assert_eq(count, expected, "seed %d", seed);
        total += count;
    }
    cr_assert_gt(total, 1000);
    tac_space_destroy(space);
    free(c);
}
