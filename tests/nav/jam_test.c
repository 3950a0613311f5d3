/* Tests that traffic jams clear: in passages, at doors, and on random maps. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "nav_harness.h"

/* Two rival armies change places. */
static void oppose(harness *t, int32_t count, int32_t x0, int32_t y0, int32_t x1, int32_t y1)
{
    for (int32_t i = harness_add_army(t, 1, x0, y0, count); i < t->units.count; i++)
        harness_send(&t->units.items[i], x1, y1);
    for (int32_t i = harness_add_army(t, 2, x1, y1, count); i < t->units.count; i++)
        harness_send(&t->units.items[i], x0, y0);
}

Test(jam, fifty_pass_fifty_in_a_corridor_one_cell_wide)
{
    for (int32_t length = 1; length < 50; length += 12) {
        harness t = harness_create(25, 50 + length);
        for (int32_t y = 25; y < 25 + length; y++)
            for (int32_t x = 0; x < t.width; x++) harness_set_wall(&t, x, y, x != 9);
        oppose(&t, 50, 12, 10, 12, 40 + length);
        cr_assert_eq(harness_run(&t, 2000), 100, "length %d", length);
        cr_assert_eq(t.wall_entries, 0);
        harness_destroy(&t);
    }
}

/* A wall at x = 30 has doors at y = 20 and y = 30, and the shortest way for all is by the first. */
static harness open_two_doors(void)
{
    harness t = harness_create(64, 40);
    for (int32_t y = 0; y < t.height; y++) harness_set_wall(&t, 30, y, y != 20 && y != 30);
    for (int32_t i = harness_add_army(&t, 1, 12, 12, 150); i < t.units.count; i++)
        harness_send(&t.units.items[i], 50, 12);
    return t;
}

Test(jam, the_tail_of_a_long_queue_takes_another_door)
{
    harness t = open_two_doors();
    int32_t passed[2] = {0, 0};
    bool has_passed[150] = {0};
    while (t.tick < 2000 && harness_step(&t)) {
        for (int32_t i = 0; i < t.units.count; i++) {
            tac_xy at = t.units.items[i].at;
            if (has_passed[i] || at.x / TAC_ONE != 30) continue;
            has_passed[i] = true;
            passed[at.y / TAC_ONE == 30]++;
        }
    }
    cr_assert_eq(harness_run(&t, 0), 150);
    cr_assert(passed[0] > 60 && passed[1] > 25, "%d and %d", passed[0], passed[1]);
    harness_destroy(&t);
}

Test(jam, a_rival_who_stands_in_a_door_is_passed_by_another)
{
    for (int32_t count = 1; count < 60; count *= 7) {
        for (int32_t row = 14; row <= 20; row += 6) {
            harness t = harness_create(64, 40);
            for (int32_t y = 0; y < t.height; y++) harness_set_wall(&t, 30, y, y != 20 && y != 34);
            harness_add(&t, 2, 30, 20);
            for (int32_t i = harness_add_army(&t, 1, 15, row, count); i < t.units.count; i++)
                harness_send(&t.units.items[i], 50, row);
            cr_assert_eq(harness_run(&t, 2000), count, "%d from row %d", count, row);
            harness_destroy(&t);
        }
    }
}

Test(jam, detours_and_slipping_need_no_cache_and_no_vector_unit)
{
    harness twins[2];
    for (int i = 0; i < 2; i++) {
        twins[i] = open_two_doors();
        for (int32_t k = harness_add_army(&twins[i], 2, 40, 25, 40); k < twins[i].units.count; k++)
            harness_send(&twins[i].units.items[k], 8, 30);
        twins[i].drops_cache = twins[i].portable = i;
        harness_run(&twins[i], 500);
    }
    for (int32_t i = 0; i < twins[0].units.count; i++)
        cr_assert(
            !memcmp(&twins[0].units.items[i], &twins[1].units.items[i], sizeof(tac_traveller)),
            "unit %d", i + 1);
    for (int i = 0; i < 2; i++) harness_destroy(&twins[i]);
}

Test(jam, in_hundreds_of_random_crowds_every_unit_that_has_a_way_arrives)
{
    int32_t units = 0;
    for (int32_t seed = 1; seed <= 360; seed++) {
        harness t = harness_random((uint64_t)seed);
        cr_assert_eq(harness_run(&t, 3000), t.units.count, "seed %d", seed);
        cr_assert_eq(t.wall_entries, 0, "seed %d", seed);
        units += t.units.count;
        harness_destroy(&t);
    }
    cr_assert_gt(units, 15000);
}

Test(jam, opposing_armies_of_200_cross_a_map_of_rooms)
{
    const char *data = getenv("TACTUS_TEST_DATA");
    if (!data) cr_skip_test("TACTUS_TEST_DATA is not set");
    char line[4096];
    snprintf(line, sizeof line, "%s/movingai/16room_000.map", data);
    FILE *file = fopen(line, "r");
    cr_assert(file, "cannot read %s", line);
    harness t = harness_create(512, 512);
    for (int32_t y = -4; fgets(line, sizeof line, file); y++)
        for (int32_t x = 0; y >= 0 && line[x]; x++) harness_set_wall(&t, x, y, line[x] != '.');
    fclose(file);
    oppose(&t, 200, 8, 8, 503, 503);
    cr_assert_eq(harness_run(&t, 12000), 400);
    cr_assert_eq(t.wall_entries, 0);
    harness_destroy(&t);
}
