/* Tests each of the navigator's fast paths against a plain one. A failure names its seed. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "nav/nav.h"

static int32_t below(tac_rng *rng, int64_t limit)
{
    return tac_rng_between(rng, 0, (int32_t)limit - 1);
}

static tac_xy within(tac_rng *rng, int64_t low, int64_t size)
{
    tac_fixed x = (tac_fixed)(low + below(rng, size));
    return (tac_xy){x, (tac_fixed)(low + below(rng, size))};
}

/* Depending on the seed, the bodies are piled up, of mixed sizes, or too large or too far out for
 * the vector steps. */
static tac_body any_body(tac_rng *rng, uint64_t seed, int32_t count, const tac_body *last)
{
    static const int64_t units[] = {TAC_ONE, TAC_ONE, 40, 50000, 31 << 16, 70 << 16, TAC_ONE};
    const int64_t unit = units[seed % 7];
    const int64_t side = unit * (1 + tac_square_root((uint64_t)count) * (int64_t)(seed % 5) / 3);
    const int64_t corners[] = {0, -side / 2, INT32_MAX - side, -(1 << 30), unit * 7 / 2, INT32_MIN};
    const int64_t corner = corners[seed / 7 % 6];
    tac_body b = {.at = last && !below(rng, 30) ? last->at : within(rng, corner, side)};
    b.radius = (tac_fixed)(unit / 3 + below(rng, seed % 3 || below(rng, 9) ? unit / 8 : 3 * unit));
    b.speed = below(rng, unit / 2);
    b.desired = below(rng, 4) ? within(rng, -b.speed, 2 * (int64_t)b.speed + 1) : (tac_xy){0};
    b.waypoint = last && below(rng, 2) ? last->waypoint : within(rng, corner, side);
    b.team = below(rng, 2);
    b.mode = (uint8_t)(below(rng, 2) ? TAC_BODY_MOVING : below(rng, 3));
    /* Firm bodies make no contacts with one another, so a pile of them reaches the limit on
     * candidates. */
    if (seed % 20 == 0 && below(rng, 40)) b.mode = TAC_BODY_FIRM;
    b.group = (uint16_t)below(rng, 3);
    b.stalls = (uint8_t)(below(rng, 2) ? 0 : below(rng, 50));
    b.halted = b.mode == TAC_BODY_MOVING && !below(rng, 6);
    b.keeps_right = !below(rng, 5);
    b.chases = below(rng, 2);
    b.by_wall = !below(rng, 4);
    b.low = b.by_wall ? within(rng, -b.speed, b.speed + 1) : (tac_xy){-b.speed, -b.speed};
    b.high = b.by_wall ? within(rng, 0, b.speed + 1) : (tac_xy){b.speed, b.speed};
    b.settle_ticks = b.mode == TAC_BODY_MOVING ? 40 : below(rng, 2) * 7;
    b.tolerance = b.mode == TAC_BODY_MOVING && !b.halted && below(rng, 2) ? b.speed / 2 : -1;
    return b;
}

Test(shortcuts, a_crowd_has_the_same_answers_with_vectors_and_without)
{
    enum { MOST = 600 };
    tac_body *given = tac_allocate(MOST, sizeof *given);
    tac_crowd crowds[2] = {{.simd = false}, {.simd = tac_simd_available()}};
    int32_t contacts = 0;
    for (uint64_t seed = 1; seed <= 630; seed++) {
        tac_rng rng = {seed};
        int32_t count = 1 + below(&rng, seed % 4 ? 60 : MOST);
        for (int32_t i = 0; i < count; i++) {
            given[i] = any_body(&rng, seed, count, i ? &given[i - 1] : NULL);
            given[i].item = i;
        }
        for (tac_crowd *crowd = crowds; crowd < crowds + 2; crowd++) {
            tac_crowd_clear(crowd, count);
            for (int32_t i = 0; i < count; i++)
                tac_crowd_add(crowd, given[i].at, given[i].radius, given[i].speed);
            tac_crowd_sort(crowd);
            for (int32_t i = 0; i < count; i++) crowd->bodies[crowd->places[i]] = given[i];
            tac_crowd_solve(crowd);
        }
        contacts += crowds[0].contacts.count;
        bool same = crowds[0].contacts.count == crowds[1].contacts.count &&
                    !memcmp(crowds[0].bodies, crowds[1].bodies, (size_t)count * sizeof *given) &&
                    !memcmp(crowds[0].contacts.items, crowds[1].contacts.items,
                            (size_t)crowds[0].contacts.count * sizeof(tac_contact));
        if (!same) cr_assert_fail("seed %d", (int)seed);
    }
    cr_assert_gt(contacts, 50000);
    for (int i = 0; i < 2; i++) tac_crowd_free(&crowds[i]);
    free(given);
}

static int compare_items(const void *first, const void *second)
{
    const tac_sort_item *a = first;
    const tac_sort_item *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    if (a->tie != b->tie) return a->tie < b->tie ? -1 : 1;
    return a->item - b->item;
}

Test(shortcuts, the_sort_is_stable_at_every_size_and_spread)
{
    enum { MOST = 900 };
    tac_nav *nav = tac_nav_create();
    for (uint64_t seed = 1; seed <= 128; seed++) {
        tac_rng rng = {seed};
        tac_sort_item items[MOST];
        tac_sort_item expected[MOST];
        int32_t count = below(&rng, MOST);
        for (int32_t i = 0; i < count; i++) {
            int64_t key = (int64_t)(tac_rng_next(&rng) >> 1 >> seed % 64);
            int32_t tie = seed % 3 ? below(&rng, 5) - 2 : tac_rng_between(&rng, -INT32_MAX, 0);
            expected[i] = items[i] = (tac_sort_item){below(&rng, 2) ? key : -key - 1, tie, i};
        }
        qsort(expected, (size_t)count, sizeof *items, compare_items);
        tac_nav_sort(nav, items, count);
        cr_assert(!memcmp(items, expected, (size_t)count * sizeof *items), "seed %d", (int)seed);
    }
    tac_nav_destroy(nav);
}

static bool fits_every_cell(const tac_clearance *c, tac_xy low, tac_xy high)
{
    int64_t before = c->shift + c->half;
    int64_t after = c->half - c->shift;
    if (low.x < before || low.y < before) return false;
    for (int64_t y = (low.y - before) / c->cell_size; y <= (high.y + after) / c->cell_size; y++)
        for (int64_t x = (low.x - before) / c->cell_size; x <= (high.x + after) / c->cell_size; x++)
            if (!tac_bitmap_test(c->grid->open, (tac_cell){(int32_t)x, (int32_t)y})) return false;
    return true;
}

Test(shortcuts, boxes_and_limits_agree_with_every_cell_and_with_slides)
{
    enum { SIDE = 96 };
    int32_t answers[2] = {0};
    for (uint64_t seed = 1; seed <= 40; seed++) {
        tac_rng rng = {seed};
        const int64_t cell = seed % 2 ? 1 << (10 + seed % 9) : 30000 + below(&rng, 90000);
        int32_t words[SIDE * 3] = {0};
        for (int i = 0; i < 300; i++) {
            int32_t *word = &words[below(&rng, TAC_COUNT(words))];
            *word = tac_int_wrap((uint32_t)*word | 1U << below(&rng, 32));
        }
        tac_map_cache map_cache = {0};
        tac_map_cache_set(&map_cache,
                          &(tac_nav_map){SIDE, SIDE, (tac_fixed)cell, words, TAC_COUNT(words)});
        for (int i = 0; i < 2000; i++) {
            tac_clearance c = tac_map_cache_clearance(&map_cache, below(&rng, cell));
            tac_xy at = within(&rng, -cell, (SIDE + 2) * cell);
            tac_xy far = tac_xy_moved(at, tac_vector_of(within(&rng, 0, 4 * cell)));
            bool fits = fits_every_cell(&c, at, far);
            answers[fits]++;
            if (tac_clearance_fits_box(&c, far, at) != fits) cr_assert_fail("seed %d", (int)seed);
            if (!fits_every_cell(&c, at, at)) continue;
            tac_fixed speed = below(&rng, 3 * cell);
            tac_xy low;
            tac_xy high;
            tac_clearance_limits(&c, at, speed, &low, &high);
            if (low.x != tac_clearance_slide(&c, at, (tac_xy){-speed, 0}).x ||
                low.y != tac_clearance_slide(&c, at, (tac_xy){0, -speed}).y ||
                high.x != tac_clearance_slide(&c, at, (tac_xy){speed, 0}).x ||
                high.y != tac_clearance_slide(&c, at, (tac_xy){0, speed}).y)
                cr_assert_fail("seed %d", (int)seed);
        }
        tac_map_cache_free(&map_cache);
    }
    cr_assert(answers[0] > 5000 && answers[1] > 5000);
}
