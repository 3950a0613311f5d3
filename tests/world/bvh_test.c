/* Tests the bounding volume hierarchy against a search of every point. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "world/bvh.h"

enum { MOST = 1200, QUERIES = 21, SEEDS = 200 };
typedef enum layout { UNIFORM, FAR_APART, LATTICE, ONE_SPOT, EXTREME, LAYOUTS } layout;

/* Two trees, over the points before `split` and over the rest. */
typedef struct scene {
    int32_t seed, count, split;
    tac_rng rng;
    int32_t x[MOST + 8], y[MOST + 8], ids[MOST + 8], groups[MOST + 8];
    bool excluded[MOST];
    tac_bvh bvh;
    tac_bvh_tree trees[2];
} scene;

static int32_t coordinate(scene *s, int32_t side)
{
    switch (s->seed % LAYOUTS) {
    case UNIFORM: return tac_rng_between(&s->rng, -500 * TAC_ONE, 500 * TAC_ONE);
    case FAR_APART: return side * 9000 * TAC_ONE + tac_rng_between(&s->rng, 0, 30 * TAC_ONE);
    case LATTICE: return tac_rng_between(&s->rng, -12, 12) * (s->seed % 2 ? 1 : 40 * TAC_ONE);
    case ONE_SPOT: return 7;
    default:
        if (!side) return tac_rng_between(&s->rng, INT32_MIN, INT32_MAX);
        return tac_rng_between(&s->rng, 0, 1) ? INT32_MIN + tac_rng_between(&s->rng, 0, 9)
                                              : INT32_MAX - tac_rng_between(&s->rng, 0, 9);
    }
}

static tac_bvh_tree add_tree(scene *s, int32_t first, int32_t end)
{
    int32_t x[MOST + 8] = {0};
    int32_t y[MOST + 8] = {0};
    int32_t keys[MOST + 8];
    for (int32_t i = 0; i < end - first; i++) {
        x[i] = coordinate(s, i % 2);
        y[i] = coordinate(s, i % 2);
    }
    tac_buffer scratch = {0};
    const uint32_t *order = tac_bvh_order(s->bvh.simd, x, y, end - first, keys, &scratch);
    for (int32_t i = first; i < end; i++) {
        int32_t from = order ? (int32_t)order[i - first] : i - first;
        s->x[i] = x[from];
        s->y[i] = y[from];
        s->ids[i] = 1 + (first + from) * 7 % (MOST + 1);
        s->groups[i] = tac_rng_between(&s->rng, 0, 99) ? i / 150 % 2 : 2;
    }
    tac_buffer_free(&scratch);
    return tac_bvh_add(&s->bvh, (tac_range){first, end});
}

static void for_each_scene(void (*check)(scene *))
{
    scene *s = TAC_NEW(scene);
    for (int32_t turn = 0; turn < 2 * SEEDS; turn++) {
        *s = (scene){turn / 2, .rng = {(uint64_t)turn / 2}};
        s->count = tac_rng_between(&s->rng, 0, tac_rng_between(&s->rng, 0, 2) ? MOST : 40);
        s->split = tac_rng_between(&s->rng, 0, s->count);
        s->bvh = (tac_bvh){turn % 2 && tac_simd_available(), s->x, s->y, s->ids};
        s->trees[0] = add_tree(s, 0, s->split);
        s->trees[1] = add_tree(s, s->split, s->count);
        check(s);
        free(s->bvh.nodes.items);
    }
    free(s);
}

static uint64_t square_to(const scene *s, const tac_bvh_query *query, int32_t place)
{
    uint64_t dx = (uint64_t)llabs((int64_t)s->x[place] - query->x);
    uint64_t dy = (uint64_t)llabs((int64_t)s->y[place] - query->y);
    dx = dx > INT32_MAX ? INT32_MAX : dx;
    dy = dy > INT32_MAX ? INT32_MAX : dy;
    return dx * dx + dy * dy;
}

static uint64_t distance_to(const scene *s, const tac_bvh_query *query, int32_t place)
{
    if (!query->rounds) return square_to(s, query, place);
    return (uint64_t)tac_fixed_distance(query->x, query->y, s->x[place], s->y[place]);
}

static tac_bvh_query random_query(scene *s)
{
    const uint64_t ranges[] = {0, 3, 40ULL * TAC_ONE, 13000ULL * TAC_ONE, UINT32_MAX, UINT32_MAX};
    tac_bvh_query query = {0};
    int32_t side = tac_rng_between(&s->rng, 0, 2);
    query.x = coordinate(s, side);
    query.y = coordinate(s, side);
    query.except = tac_rng_between(&s->rng, 0, 8);
    query.rounds = tac_rng_between(&s->rng, 0, 1);
    uint64_t range = ranges[tac_rng_between(&s->rng, 0, 5)];
    query.nearer = query.beyond = range * range;
    return query;
}

/* `asked` is the query as it was before the search of both trees. */
static void check_answer(const scene *s, const tac_bvh_query *asked, const tac_bvh_query *answer)
{
    uint64_t least = UINT64_MAX;
    tac_entity id = 0;
    for (int32_t i = 0; i < s->count; i++) {
        if (s->excluded[i] || s->ids[i] == asked->except || square_to(s, asked, i) >= asked->beyond)
            continue;
        uint64_t distance = distance_to(s, asked, i);
        if (distance > least || (distance == least && s->ids[i] > id)) continue;
        least = distance;
        id = s->ids[i];
    }
    if (answer->id != id || (id && s->ids[answer->place] != id))
        cr_assert_fail("seed %d, simd %d: %d for %d", s->seed, s->bvh.simd, answer->id, id);
}

static void check_nearest(scene *s)
{
    for (int32_t i = 0; i < QUERIES; i++) {
        const tac_bvh_query asked = random_query(s);
        tac_bvh_query query = asked;
        for (int t = 0; t < 2; t++) tac_bvh_nearest(&s->bvh, s->trees[t], &query);
        check_answer(s, &asked, &query);
    }
}

Test(bvh, the_nearest_is_exact_by_squares_and_by_rounded_distances)
{
    for_each_scene(check_nearest);
}

static void check_each(scene *s)
{
    tac_bvh_query asked[QUERIES];
    tac_bvh_query queries[QUERIES];
    int32_t chosen[QUERIES];
    for (int32_t i = 0; i < QUERIES; i++) {
        queries[i] = asked[i] = random_query(s);
        chosen[i] = QUERIES - 1 - i;
    }
    for (int t = 0; t < 2; t++)
        tac_bvh_nearest_each(&s->bvh, s->trees[t], queries, chosen, QUERIES - 1);
    cr_assert_eq(queries[0].id, 0, "seed %d", s->seed);
    for (int32_t i = 1; i < QUERIES; i++) check_answer(s, &asked[i], &queries[i]);
}

Test(bvh, each_chosen_query_of_a_batch_is_answered) { for_each_scene(check_each); }

static bool is_every_third(const void *context, int32_t place)
{
    return ((const scene *)context)->ids[place] % 3 == 0;
}

static void check_filter(scene *s)
{
    tac_bvh_label *labels = tac_allocate((size_t)s->bvh.nodes.count + 1, sizeof *labels);
    tac_bvh_label_nodes(&s->bvh, s->groups, labels);
    for (int32_t n = 0; n < QUERIES; n++) {
        const tac_bvh_filter filter = {n % 5 ? s->groups : NULL, labels, n % 3,
                                       n % 2 ? is_every_third : NULL, s};
        for (int32_t i = 0; i < s->count; i++)
            s->excluded[i] = (n % 5 && s->groups[i] == n % 3) || (n % 2 && s->ids[i] % 3);
        const tac_bvh_query asked = random_query(s);
        tac_bvh_query query = asked;
        for (int t = 0; t < 2; t++) tac_bvh_nearest_where(&s->bvh, s->trees[t], &query, &filter);
        check_answer(s, &asked, &query);
    }
    free(labels);
}

Test(bvh, a_filter_passes_over_a_group_and_what_it_refuses) { for_each_scene(check_filter); }

static void check_cursor(scene *s)
{
    tac_bvh_cursor cursor = {0};
    for (int t = 0; t < 2; t++) {
        const tac_bvh_query from = random_query(s);
        tac_bvh_open(&cursor, &s->bvh, s->trees[t], from.x, from.y, from.rounds);
        tac_range points = s->trees[t].points;
        int32_t left = 0;
        for (int32_t i = points.first; i < points.end; i++) left += !s->excluded[i];
        tac_bvh_entry point;
        for (tac_bvh_entry last = {0}; tac_bvh_next(&cursor, &point); last = point, left--)
            if (point.place < points.first || point.place >= points.end ||
                s->excluded[point.place] || point.id != s->ids[point.place] ||
                point.distance != distance_to(s, &from, point.place) ||
                point.distance < last.distance ||
                (point.distance == last.distance && point.id <= last.id))
                cr_assert_fail("seed %d, place %d", s->seed, point.place);
        cr_assert_eq(left, 0, "seed %d", s->seed);
    }
    free(cursor.heap.items);
}

Test(bvh, a_cursor_gives_every_point_once_in_order) { for_each_scene(check_cursor); }

/* A tree with no nodes may still find what is hidden, so nothing is hidden in one. */
static void check_hiding(scene *s)
{
    for (int32_t round = 2; round >= 0; round--) {
        for (int32_t i = 0; i < s->count; i++) {
            tac_bvh_tree tree = s->trees[i >= s->split];
            if (tree.root < 0 || s->excluded[i] ||
                (s->groups[i] && tac_rng_between(&s->rng, 0, round)))
                continue;
            tac_bvh_hide(&s->bvh, tree, i);
            s->excluded[i] = true;
        }
        check_nearest(s);
        check_cursor(s);
    }
}

Test(bvh, hidden_points_are_not_found_and_the_rest_are) { for_each_scene(check_hiding); }
