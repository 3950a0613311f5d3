/* Tests that units that are spawned in a wall, or built over, come out on their own side. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "base/random.h"
#include "nav_harness.h"
#include "sim_harness.h"

static void build(harness *t, int32_t x, int32_t y, int32_t width, int32_t height)
{
    TAC_APPEND(t->obstacles,
               (tac_obstacle){{(2 * x + width) * (TAC_ONE / 2), (2 * y + height) * (TAC_ONE / 2)},
                              {width * TAC_ONE, height * TAC_ONE}});
}

static void wait_ticks(harness *t, int32_t ticks)
{
    while (ticks--) harness_step(t);
}

static int32_t column_of(const harness *t, int32_t unit)
{
    return t->units.items[unit].at.x / TAC_ONE;
}
static int32_t row_of(const harness *t, int32_t unit)
{
    return t->units.items[unit].at.y / TAC_ONE;
}

/* The wall at x = 8 is of terrain or an obstacle. The nearest open cell is beyond it, and so are
 * the larger region and the unit's goal. */
Test(escape, one_that_is_built_over_stays_on_its_side_of_a_wall)
{
    for (int variant = 0; variant < 8; variant++) {
        harness t = harness_create(40, 20);
        if (variant & 1) build(&t, 8, 0, 1, 20);
        for (int32_t y = 0; !(variant & 1) && y < 20; y++) harness_set_wall(&t, 8, y, true);
        tac_traveller *unit = harness_add(&t, 1, 7, 10);
        if (variant & 2) {
            unit->radius = TAC_ONE * 7 / 8;
            unit->at.x = 7 * TAC_ONE;
        }
        wait_ticks(&t, 3);
        build(&t, 3, 7, 5, 7);
        if (variant & 4) harness_send(unit, 30, 10);
        wait_ticks(&t, 100);
        cr_assert(column_of(&t, 0) < 8 &&
                      (row_of(&t, 0) < 7 || row_of(&t, 0) >= 14 || column_of(&t, 0) < 3),
                  "variant %d", variant);
        cr_assert_eq(t.wall_entries, 0);
        harness_destroy(&t);
    }
}

Test(escape, so_does_one_that_terrain_is_laid_over)
{
    for (int walks = 0; walks < 2; walks++) {
        harness t = harness_create(40, 20);
        for (int32_t y = 0; y < 20; y++) harness_set_wall(&t, 8, y, true);
        tac_traveller *unit = harness_add(&t, 1, 7, 10);
        if (walks) harness_send(unit, 7, 18);
        wait_ticks(&t, 2);
        for (int32_t i = 0; i < 35; i++) harness_set_wall(&t, 3 + i % 5, 7 + i / 5, true);
        wait_ticks(&t, 100);
        cr_assert(column_of(&t, 0) < 8 && !harness_is_wall(&t, column_of(&t, 0), row_of(&t, 0)));
        harness_destroy(&t);
    }
}

/* The building closes a dead end, and the unit is at the building's inner end. */
Test(escape, it_passes_over_a_pocket_unless_there_is_no_other_way)
{
    for (int32_t length = 6; length <= 17; length += 11) {
        harness t = harness_create(20, 1);
        harness_add(&t, 1, 3, 0);
        wait_ticks(&t, 2);
        build(&t, 3, 0, length, 1);
        wait_ticks(&t, 60);
        cr_assert_eq(column_of(&t, 0), length == 6 ? 9 : 2);
        harness_destroy(&t);
    }
}

Test(escape, with_no_way_out_it_stays_and_its_journey_ends)
{
    harness t = harness_create(12, 3);
    for (int32_t y = 0; y < 3; y++) harness_set_wall(&t, 3, y, true);
    build(&t, 0, 0, 3, 3);
    harness_send(harness_add(&t, 1, 2, 1), 10, 1);
    cr_assert_eq(harness_run(&t, 50), 0);
    cr_assert(t.tick < 50 && column_of(&t, 0) == 2);
    harness_destroy(&t);
}

/* A small yard lies west of a wall from x = 5 to 7. A nest in it spawns into the wall's far edge.
 */
Test(escape, one_that_is_spawned_in_a_wall_comes_out_on_its_spawners_side)
{
    for (int of_terrain = 0; of_terrain < 2; of_terrain++) {
        char rows[5 * 31 + 1] = "";
        for (int32_t i = 0; i < 5 * 31; i++)
            rows[i] = (char)(i % 31 == 30                               ? '\n'
                             : of_terrain && i % 31 >= 5 && i % 31 <= 7 ? '@'
                                                                        : '.');
        char xml[2048];
        snprintf(
            xml, sizeof xml,
            "<components><component name='Hatch' requires='Obstacle'><spawn type='walker' "
            "when='tick = 2'>" AT(
                "Position.x + 3.8",
                "Position.y") "</spawn></component></components>"
                              "<types><type name='nest'><component "
                              "class='Hatch'/></type></types>" SCENARIO(
                                  "<map file='map.map'/><spawn type='nest'>" AT(
                                      "4", "2") "<component class='Area'><width value='2'/><height "
                                                "value='2'/></component></spawn>"
                                                "<spawn type='block' count='%d'>" AT(
                                                    "5.5 + index %% 3",
                                                    "0.5 + floor(index / 3)") "<component "
                                                                              "class='Area'><width "
                                                                              "value='1'/><height "
                                                                              "value='1'/></"
                                                                              "component></spawn>"),
            of_terrain ? 0 : 15);
        tac_sim *sim = start_game(rows, xml, 0);
        run_ticks(sim, 2);
        EXPECT(sim, "count(w in walker where w.Position.x > 7 and reachable(w, 1, 1) and not "
                    "reachable(w, 20, 1)) = 1");
        run_ticks(sim, 60);
        EXPECT(sim, "count(w in walker where w.Position.x < 5) = 1");
        end_sim(sim);
    }
}

Test(escape, on_random_maps_none_crosses_terrain_and_all_come_out)
{
    for (int32_t seed = 1; seed <= 200; seed++) {
        tac_rng rng = {(uint64_t)seed};
        harness t = harness_create(24, 24);
        for (int32_t i = 0; i < 24 * 24; i++)
            harness_set_wall(&t, i % 24, i / 24, tac_rng_between(&rng, 0, 99) < 10 + seed % 30);
        int32_t x = tac_rng_between(&rng, 2, 15);
        int32_t y = tac_rng_between(&rng, 2, 15);
        int32_t side = tac_rng_between(&rng, 1, 6);
        for (int32_t i = 0; i < side * side; i++) {
            tac_traveller *unit = harness_add(&t, 1, x + i % side, y + i / side);
            unit->at.x += tac_rng_between(&rng, -30000, 30000);
            unit->at.y += tac_rng_between(&rng, -30000, 30000);
            unit->radius = seed % 4 * TAC_ONE / 8;
        }
        build(&t, x, y, side, side);
        wait_ticks(&t, 200);
        cr_assert_eq(t.wall_entries, 0, "seed %d", seed);
        for (int32_t i = 0; i < t.units.count; i++) {
            int32_t column = column_of(&t, i);
            int32_t row = row_of(&t, i);
            cr_assert(!harness_is_wall(&t, column, row), "seed %d", seed);
            if (column < x || row < y || column >= x + side || row >= y + side) continue;
            for (int32_t k = 0; k < side; k++)
                cr_assert(!harness_connects(&t, column, row, x + k, y - 1) &&
                              !harness_connects(&t, column, row, x + k, y + side) &&
                              !harness_connects(&t, column, row, x - 1, y + k) &&
                              !harness_connects(&t, column, row, x + side, y + k),
                          "seed %d: unit %d is still inside", seed, i + 1);
        }
        harness_destroy(&t);
    }
}
