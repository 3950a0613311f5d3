/* Crowds clear: in passages, at doors, and on random maps. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "throng.h"

/* Two rival armies change places. */
static void oppose(throng *t, int32_t count, int32_t x0, int32_t y0, int32_t x1, int32_t y1)
{
    for (int32_t i = throng_add_army(t, 1, x0, y0, count); i < t->units.count; i++)
        throng_send(&t->units.items[i], x1, y1);
    for (int32_t i = throng_add_army(t, 2, x1, y1, count); i < t->units.count; i++)
        throng_send(&t->units.items[i], x0, y0);
}

Test(jam, fifty_pass_fifty_in_a_corridor_one_cell_wide)
{
    for (int32_t length = 1; length < 50; length += 12) {
        throng t = throng_open(25, 50 + length);
        for (int32_t y = 25; y < 25 + length; y++)
            for (int32_t x = 0; x < t.width; x++) throng_set_wall(&t, x, y, x != 9);
        oppose(&t, 50, 12, 10, 12, 40 + length);
        cr_assert_eq(throng_run(&t, 2000), 100, "length %d", length);
        cr_assert_eq(t.trespasses, 0);
        throng_close(&t);
    }
}

/* A wall at x = 30 has doors at y = 20 and y = 30, and the shortest way for all is by the first. */
static throng open_two_doors(void)
{
    throng t = throng_open(64, 40);
    for (int32_t y = 0; y < t.height; y++) throng_set_wall(&t, 30, y, y != 20 && y != 30);
    for (int32_t i = throng_add_army(&t, 1, 12, 12, 150); i < t.units.count; i++)
        throng_send(&t.units.items[i], 50, 12);
    return t;
}

Test(jam, the_tail_of_a_long_queue_takes_another_door)
{
    throng t = open_two_doors();
    int32_t passed[2] = {0, 0};
    bool has_passed[150] = {0};
    while (t.tick < 2000 && throng_step(&t)) {
        for (int32_t i = 0; i < t.units.count; i++) {
            tac_xy at = t.units.items[i].at;
            if (has_passed[i] || at.x / TAC_ONE != 30) continue;
            has_passed[i] = true;
            passed[at.y / TAC_ONE == 30]++;
        }
    }
    cr_assert_eq(throng_run(&t, 0), 150);
    cr_assert(passed[0] > 60 && passed[1] > 25, "%d and %d", passed[0], passed[1]);
    throng_close(&t);
}

Test(jam, a_rival_who_stands_in_a_door_is_passed_by_another)
{
    for (int32_t count = 1; count < 60; count *= 7) {
        for (int32_t row = 14; row <= 20; row += 6) {
            throng t = throng_open(64, 40);
            for (int32_t y = 0; y < t.height; y++) throng_set_wall(&t, 30, y, y != 20 && y != 34);
            throng_add(&t, 2, 30, 20);
            for (int32_t i = throng_add_army(&t, 1, 15, row, count); i < t.units.count; i++)
                throng_send(&t.units.items[i], 50, row);
            cr_assert_eq(throng_run(&t, 2000), count, "%d from row %d", count, row);
            throng_close(&t);
        }
    }
}

Test(jam, detours_and_slipping_need_no_cache_and_no_vector_unit)
{
    throng twins[2];
    for (int i = 0; i < 2; i++) {
        twins[i] = open_two_doors();
        for (int32_t k = throng_add_army(&twins[i], 2, 40, 25, 40); k < twins[i].units.count; k++)
            throng_send(&twins[i].units.items[k], 8, 30);
        twins[i].forgets = twins[i].portable = i;
        throng_run(&twins[i], 500);
    }
    for (int32_t i = 0; i < twins[0].units.count; i++)
        cr_assert(
            !memcmp(&twins[0].units.items[i], &twins[1].units.items[i], sizeof(tac_traveller)),
            "unit %d", i + 1);
    for (int i = 0; i < 2; i++) throng_close(&twins[i]);
}

Test(jam, in_hundreds_of_random_crowds_every_unit_that_has_a_way_arrives)
{
    int32_t units = 0;
    for (int32_t seed = 1; seed <= 360; seed++) {
        throng t = throng_random((uint64_t)seed);
        cr_assert_eq(throng_run(&t, 3000), t.units.count, "seed %d", seed);
        cr_assert_eq(t.trespasses, 0, "seed %d", seed);
        units += t.units.count;
        throng_close(&t);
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
    throng t = throng_open(512, 512);
    for (int32_t y = -4; fgets(line, sizeof line, file); y++)
        for (int32_t x = 0; y >= 0 && line[x]; x++) throng_set_wall(&t, x, y, line[x] != '.');
    fclose(file);
    oppose(&t, 200, 8, 8, 503, 503);
    cr_assert_eq(throng_run(&t, 12000), 400);
    cr_assert_eq(t.trespasses, 0);
    throng_close(&t);
}
