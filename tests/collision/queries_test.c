/* The queries of <tactus/collision.h>, against hand calculations and the reference. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/memory.h"
#include "reference.h"

enum { ONE = TAC_ONE, UNIT = TAC_COLLISION_UNIT };

Test(queries, two_circles_meet_on_a_three_four_five_triangle)
{
    const tac_collision_shape a = {0, 3 * ONE, .radius = 2 * ONE};
    const tac_collision_shape b = {12 * ONE, 0, .radius = 3 * ONE};
    tac_collision_hit hit;
    cr_assert(tac_collision_sweep(&a, INT64_C(16) * ONE, 0, &b, &hit));
    cr_expect(hit.time == UNIT / 2 && hit.x == 8 * ONE && hit.y == 3 * ONE && !hit.gap);
    cr_expect_float_eq(hit.normal_x, -0.8 * UNIT, 2);
    cr_expect_float_eq(hit.normal_y, 0.6 * UNIT, 2);
    cr_expect_float_eq(hit.point_x, 9.6 * ONE, 1);
    cr_expect_float_eq(hit.point_y, 1.8 * ONE, 1);
    cr_expect_not(tac_collision_sweep(&a, INT64_C(7) * ONE, 0, &b, &hit));
}

Test(queries, boxes_touch_in_the_middle_of_what_they_share)
{
    const tac_collision_shape a = {0, 0, ONE, ONE};
    const tac_collision_shape b = {10 * ONE, 3 * ONE / 2, ONE, ONE};
    tac_collision_hit hit;
    cr_assert(tac_collision_sweep(&a, INT64_C(32) * ONE, 0, &b, &hit));
    cr_expect(hit.time == UNIT / 4 && hit.normal_x == -UNIT && !hit.normal_y);
    cr_expect(hit.point_x == 9 * ONE && hit.point_y == 3 * ONE / 4);
    cr_expect_eq(tac_collision_measure(&a, &b).gap, INT64_C(8) * ONE);
}

static tac_collision_shape any_shape(tac_rng *rng, int32_t place_bits, int32_t size_bits)
{
    const tac_fixed x = any_offset(rng, place_bits);
    const tac_fixed y = any_offset(rng, place_bits);
    const tac_fixed width = any_size(rng, size_bits);
    const tac_fixed height = any_size(rng, size_bits);
    return tac_collider_shape(x, y, tac_rng_between(rng, 0, 1), width, &width, &height);
}

/* Aims at about the edge of `b`, so that near misses are common. */
static void aim(tac_rng *rng, const tac_collision_shape *a, const tac_collision_shape *b,
                int64_t move[2])
{
    const double reach = tac_rng_between(rng, 50, 300) / 100.0;
    const double sizes[] = {(double)a->radius + b->radius + a->half_width + b->half_width,
                            (double)a->radius + b->radius + a->half_height + b->half_height};
    for (int axis = 0; axis < 2; axis++) {
        double to = (axis ? (double)b->y - a->y : (double)b->x - a->x) +
                    sizes[axis] * tac_rng_between(rng, -15, 15) / 10;
        move[axis] = (int64_t)fmax(fmin(to * reach, 8e9), -8e9);
    }
}

/* Rounding grows with the move, from two steps to a few dozen across the world. */
static double error_of(const int64_t move[2])
{
    return 2.5 + hypot((double)move[0], (double)move[1]) / (1 << 26);
}

Test(queries, a_sweep_agrees_with_the_reference_at_every_scale)
{
    tac_rng rng = {1};
    int32_t hits = 0;
    for (int32_t i = 0; i < 60000; i++) {
        const int32_t bits = tac_rng_between(&rng, 10, 31);
        const tac_collision_shape a = any_shape(&rng, bits, bits - i % 8);
        const tac_collision_shape b = any_shape(&rng, bits, bits - i % 8);
        int64_t move[2];
        aim(&rng, &a, &b, move);
        const double dx = (double)move[0];
        const double dy = (double)move[1];
        const double gap = reference_gap(&a, 0, 0, &b);
        const double error = error_of(move);
        const int64_t measured = tac_collision_measure(&a, &b).gap;
        tac_collision_hit hit;
        bool agrees = fabs((double)measured - gap) < (gap < 1e8 ? 1.01 : 20);
        if (!tac_collision_sweep(&a, move[0], move[1], &b, &hit)) {
            agrees &= isinf(reference_time(&a, dx, dy, &b, -error)) && gap >= 0;
        } else if (hit.gap) {
            agrees &= gap < 0 && hit.gap == measured && !hit.time;
        } else {
            const double time = (double)hit.time / UNIT;
            agrees &= fabs(reference_gap(&a, dx * time, dy * time, &b)) <= error &&
                      time <= reference_time(&a, dx, dy, &b, -error);
            hits++;
        }
        if (!agrees) cr_assert_fail("case %d", i);
    }
    cr_expect_gt(hits, 10000);
}

/* What an index should say, from testing every item and cell. Returns the time, or INT32_MAX. */
static int32_t first_time(const tac_collision_query *query, const tac_collision_item *items,
                          int32_t count)
{
    int32_t first = INT32_MAX;
    for (int32_t i = 0; i < count; i++) {
        tac_collision_hit hit;
        if (items[i].layers & query->mask && items[i].id != query->except &&
            !(items[i].owner && query->ignored_owners >> (items[i].owner - 1) & 1) &&
            tac_collision_sweep(&query->shape, query->dx, query->dy, &items[i].shape, &hit))
            first = tac_min(first, hit.time);
    }
    return first;
}

Test(queries, an_index_finds_what_testing_every_item_finds)
{
    enum { MOST = 700 };
    tac_collision_item items[MOST];
    int32_t hits = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        tac_rng rng = {seed};
        const int32_t count = tac_rng_between(&rng, 1, MOST);
        const int32_t bits = tac_rng_between(&rng, 20, 31);
        for (int32_t i = 0; i < count; i++) {
            items[i] = (tac_collision_item){any_shape(&rng, bits, i % 50 ? 13 : 17), i + 1};
            items[i].layers = tac_rng_between(&rng, 0, 7);
            items[i].owner = tac_rng_between(&rng, 0, 3);
        }
        tac_collision_index *index = tac_collision_index_create(seed % 2);
        tac_collision_index_set(index, items, count, NULL);
        for (int32_t q = 0; q < 200; q++) {
            tac_collision_query query = {any_shape(&rng, bits, 14), 1 + q % 7};
            const tac_collision_item *target = &items[tac_rng_between(&rng, 0, count - 1)];
            query.dx = (int64_t)target->shape.x - query.shape.x;
            query.dy = (int64_t)target->shape.y - query.shape.y;
            query.except = q % 3 ? -1 : target->id;
            query.ignored_owners = (uint64_t)q % 5;
            const int32_t expected = first_time(&query, items, count);
            tac_collision_hit hit;
            const bool is_hit = tac_collision_index_sweep(index, &query, &hit);
            cr_assert_eq(is_hit, expected != INT32_MAX, "seed %d, query %d", (int)seed, q);
            if (!is_hit || hit.gap) continue;
            hits++;
            const double early = (double)(expected - hit.time) / UNIT;
            cr_assert(early >= 0 && early * hypot((double)query.dx, (double)query.dy) < ONE / 64.0,
                      "seed %d, query %d", (int)seed, q);
            query.shape.x = hit.x;
            query.shape.y = hit.y;
            query.dx = query.dy = 0;
            cr_assert_eq(first_time(&query, items, count), INT32_MAX, "seed %d, query %d",
                         (int)seed, q);
        }
        tac_collision_index_destroy(index);
    }
    cr_expect_gt(hits, 2000);
}

Test(queries, a_sweep_over_a_map_finds_what_testing_every_cell_finds)
{
    enum { WIDTH = 70, HEIGHT = 30, WORDS = 3, CELL = 2 * ONE };
    static tac_collision_item cells[(WIDTH + 2) * (HEIGHT + 2)];
    tac_rng rng = {5};
    uint32_t blocked[WORDS * HEIGHT] = {0};
    int32_t count = 0;
    for (int32_t y = -1; y <= HEIGHT; y++) {
        for (int32_t x = -1; x <= WIDTH; x++) {
            const bool is_outside = x < 0 || y < 0 || x == WIDTH || y == HEIGHT;
            if (!is_outside && tac_rng_between(&rng, 0, 24)) continue;
            if (!is_outside) blocked[y * WORDS + x / 32] |= 1U << x % 32;
            cells[count++] = (tac_collision_item){{x * CELL + ONE, y * CELL + ONE, ONE, ONE}, 1, 1};
        }
    }
    tac_collision_index *index = tac_collision_index_create(true);
    tac_collision_index_set(
        index, NULL, 0,
        &(tac_collision_map){WIDTH, HEIGHT, CELL, (int32_t *)blocked, WORDS * HEIGHT});
    for (int32_t q = 0; q < 6000; q++) {
        tac_collision_query query = {q % 4 ? any_shape(&rng, 1, 17) : (tac_collision_shape){0}, 1};
        query.shape.x = tac_rng_between(&rng, 0, WIDTH * CELL);
        query.shape.y = tac_rng_between(&rng, 0, HEIGHT * CELL);
        query.dx = any_offset(&rng, 12) * INT64_C(5001);
        query.dy = any_offset(&rng, 12) * INT64_C(5001);
        const int32_t expected = first_time(&query, cells, count);
        tac_collision_hit hit;
        const bool is_hit = tac_collision_index_sweep(index, &query, &hit);
        cr_assert_eq(is_hit, expected != INT32_MAX, "query %d", q);
        const double early = is_hit ? (double)(expected - hit.time) / UNIT : 0;
        cr_assert_lt(fabs(early) * hypot((double)query.dx, (double)query.dy), ONE / 64.0,
                     "query %d", q);
    }
    tac_collision_index_destroy(index);
}

Test(queries, a_map_with_too_few_words_is_no_map)
{
    tac_collision_index *index = tac_collision_index_create(true);
    const tac_collision_query query = {{ONE, ONE, .radius = ONE}, 1};
    tac_collision_hit hit;
    tac_collision_index_set(index, NULL, 0, &(tac_collision_map){2, 2, ONE, (int32_t[]){3, 3}, 2});
    cr_expect(tac_collision_index_sweep(index, &query, &hit));
    tac_collision_index_set(index, NULL, 0, &(tac_collision_map){2, 3, ONE, (int32_t[]){3, 3}, 2});
    cr_expect_not(tac_collision_index_sweep(index, &query, &hit));
    tac_collision_index_destroy(index);
}
