/* Generated maps are in one piece, and the same for every seat. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "logic/generator.h"

enum { SEED = 20, MAPS_FOR_EACH_COUNT = 12, SITES = 3 };

typedef struct sample {
    tac_recipe recipe;
    tac_terrain terrain;
    char label[96];
} sample;

static bool is_open(const tac_terrain *t, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < t->width && y < t->height &&
           !(t->blocked[y * ((t->width + 31) / 32) + x / 32] >> x % 32 & 1);
}

/* Whether there is room for a square body that reaches this far from its middle cell. */
static bool has_room(const tac_terrain *t, int32_t x, int32_t y, int32_t reach)
{
    for (int32_t j = -reach; j <= reach; j++)
        for (int32_t i = -reach; i <= reach; i++)
            if (!is_open(t, x + i, y + j)) return false;
    return true;
}

static int32_t cell_of(const tac_terrain *t, tac_location p)
{
    return p.y / TAC_ONE * t->width + p.x / TAC_ONE;
}

/* Returns for each cell 1 + its steps from the first start, or 0 if the body cannot reach it. The
 * caller frees the result. */
static int32_t *flood(const tac_terrain *t, int32_t reach)
{
    int32_t *steps = tac_allocate(tac_offset(t->width, t->height), sizeof *steps);
    tac_ints queue = {0};
    TAC_APPEND(queue, cell_of(t, t->starts[0]));
    steps[queue.items[0]] = 1;
    for (int32_t i = 0; i < queue.count; i++) {
        int32_t here = queue.items[i];
        for (int side = 0; side < 4; side++) {
            int32_t x = here % t->width + (side == 0) - (side == 1);
            int32_t y = here / t->width + (side == 2) - (side == 3);
            if (!has_room(t, x, y, reach) || steps[y * t->width + x]) continue;
            steps[y * t->width + x] = steps[here] + 1;
            TAC_APPEND(queue, y * t->width + x);
        }
    }
    free(queue.items);
    return steps;
}

static void for_each_map(void (*check)(const sample *s))
{
    static const tac_site sites[SITES] = {{3, 8, 1}, {3, 8, 1}, {6, 30, 2}};
    tac_rng rng = {SEED};
    for (int32_t seats = 2; seats <= 12; seats++) {
        for (int i = 0; i < MAPS_FOR_EACH_COUNT; i++) {
            sample s = {{tac_rng_between(&rng, 48 + 3 * seats, 140), .clearing = 5, sites, SITES},
                        {.cell_size = TAC_ONE}};
            s.recipe.cover = tac_rng_between(&rng, 10, TAC_RECIPE_MAX_COVER);
            int32_t seed = tac_rng_between(&rng, 0, INT32_MAX);
            snprintf(s.label, sizeof s.label, "seed %d, %d seats, size %d, cover %d", seed, seats,
                     s.recipe.size, s.recipe.cover);
            tac_arena memory = {0};
            cr_assert_eq(tac_generate(&s.recipe, (uint64_t)seed, seats, &memory, &s.terrain), -1,
                         "%s", s.label);
            cr_assert_eq(s.terrain.start_count, seats);
            check(&s);
            tac_arena_free(&memory);
        }
    }
}

static void check_connected(const sample *s)
{
    const tac_terrain *t = &s->terrain;
    int32_t *narrow = flood(t, 0);
    int32_t *wide = flood(t, 1);
    int32_t stranded = 0;
    for (int32_t i = 0; i < t->width * t->height; i++)
        stranded += is_open(t, i % t->width, i / t->width) && !narrow[i];
    cr_assert_eq(stranded, 0, "%s", s->label);
    for (int32_t seat = 0; seat < t->start_count; seat++)
        cr_assert(wide[cell_of(t, t->starts[seat])], "%s", s->label);
    for (int32_t i = 0; i < t->start_count * SITES; i++)
        cr_assert(wide[cell_of(t, t->sites[i])], "%s", s->label);
    free(narrow);
    free(wide);
}

Test(generator, all_open_ground_connects_and_a_wide_body_reaches_every_start_and_site)
{
    for_each_map(check_connected);
}

static bool has_near(const tac_terrain *t, double x, double y, bool open)
{
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            if (is_open(t, (int32_t)floor(x) + i, (int32_t)floor(y) + j) == open) return true;
    return false;
}

/* A map that is turned by one seat must match itself. Half and quarter turns match exactly, and
 * others may differ in a few cells at the edges of rock. */
static void check_symmetric(const sample *s)
{
    const tac_terrain *t = &s->terrain;
    double half = t->width / 2.0;
    double angle = 2 * acos(-1) / t->start_count;
    int32_t inexact = 0;
    int32_t astray = 0;
    for (int32_t y = 0; y < t->height; y++) {
        for (int32_t x = 0; x < t->width; x++) {
            bool open = is_open(t, x, y);
            if (t->start_count % 2 == 0)
                inexact += open != is_open(t, t->width - 1 - x, t->height - 1 - y);
            if (t->start_count % 4 == 0) inexact += open != is_open(t, t->width - 1 - y, x);
            double dx = x + 0.5 - half;
            double dy = y + 0.5 - half;
            astray += !has_near(t, half + dx * cos(angle) - dy * sin(angle),
                                half + dx * sin(angle) + dy * cos(angle), open);
        }
    }
    cr_assert_eq(inexact, 0, "%s", s->label);
    cr_assert_leq(astray, t->width * t->height / 100, "%s: %d cells", s->label, astray);
}

Test(generator, a_map_looks_the_same_from_every_seat) { for_each_map(check_symmetric); }

static double between(tac_location a, tac_location b)
{
    return hypot(a.x - b.x, a.y - b.y) / TAC_ONE;
}

static void check_clear(const sample *s, tac_location p, int32_t radius)
{
    int32_t rocks = 0;
    for (int32_t y = -radius; y <= radius; y++)
        for (int32_t x = -radius; x <= radius; x++)
            rocks += x * x + y * y < radius * radius &&
                     !is_open(&s->terrain, p.x / TAC_ONE + x, p.y / TAC_ONE + y);
    cr_assert_eq(rocks, 0, "%s", s->label);
}

static void check_sites(const sample *s)
{
    const tac_terrain *t = &s->terrain;
    double slack = 4 % t->start_count ? sqrt(2) : 0.001;
    for (int32_t i = 0; i < t->start_count * SITES; i++) {
        tac_site site = s->recipe.sites[i % SITES];
        double first = between(t->sites[i % SITES], t->starts[0]);
        double own = between(t->sites[i], t->starts[i / SITES]);
        cr_assert(first >= site.near && first <= site.far + 0.001, "%s", s->label);
        cr_assert_leq(fabs(own - first), slack, "%s", s->label);
        for (int32_t seat = 0; seat < t->start_count; seat++)
            cr_assert_geq(between(t->sites[i], t->starts[seat]), own, "%s", s->label);
        for (int32_t j = 0; j < i; j++)
            cr_assert_geq(between(t->sites[i], t->sites[j]),
                          site.room + s->recipe.sites[j % SITES].room, "%s", s->label);
        check_clear(s, t->sites[i], site.room + 1);
        check_clear(s, t->starts[i / SITES], s->recipe.clearing);
    }
}

Test(generator, each_seat_has_a_clearing_and_its_sites_at_the_same_distances)
{
    for_each_map(check_sites);
}

Test(generator, a_seed_gives_one_map_and_another_seed_another)
{
    static const uint64_t seeds[] = {7, 7, 8};
    tac_arena memory = {0};
    tac_terrain maps[3] = {{.cell_size = TAC_ONE}, {.cell_size = TAC_ONE}, {.cell_size = TAC_ONE}};
    for (int i = 0; i < 3; i++) tac_generate(&TAC_DEFAULT_RECIPE, seeds[i], 5, &memory, &maps[i]);
    size_t size = tac_offset(maps[0].height, tac_terrain_words(maps[0].width)) * sizeof(uint32_t);
    cr_assert_eq(memcmp(maps[0].blocked, maps[1].blocked, size), 0);
    cr_assert_neq(memcmp(maps[0].blocked, maps[2].blocked, size), 0);
    tac_arena_free(&memory);
}
