/* Tests crowds: the scenarios of replays/drill/, formations, and giving way. A walker is 0.75 wide
 * and goes 0.25 a tick. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "sim_harness.h"
#include "world/delta.h"

static void check_all_near(tac_sim *sim, tac_entity first, int32_t count, double x, double y,
                           double most)
{
    for (tac_entity id = first; id < first + count; id++)
        cr_assert_leq(distance_to(sim, id, x, y), most, "%d is %f away", id,
                      distance_to(sim, id, x, y));
}

static void check_apart(outcome o)
{
    cr_assert_lt(o.overlap_moving, 0.5);
    cr_assert_lt(o.overlap_resting, 0.15);
}

static void send_all(tac_sim *sim, tac_entity first, int32_t count, double x, double y)
{
    for (tac_entity id = first; id < first + count; id++) send_to(sim, id, x, y);
}

/* The last unit has 55 cells to walk, which is 220 ticks, and three abreast they pass in 200
 * more. */
Test(crowd, two_hundred_pass_a_gap_three_cells_wide)
{
    tac_sim *sim = start_drill("gap", NULL, 0);
    outcome o = run_until_still(sim, 600, "gap");
    cr_assert_eq(o.arrived, 200);
    check_all_near(sim, 1, 200, 50, 24, 13);
    check_apart(o);
    end_sim(sim);
}

/* In single file, one would pass every 3 ticks. */
Test(crowd, a_door_one_cell_wide_does_not_jam)
{
    char rows[30 * 61 + 1] = "";
    for (int32_t i = 0; i < 30 * 61; i++)
        rows[i] = (char)(i % 61 == 60 ? '\n' : i % 61 == 25 && i / 61 != 12 ? '@' : '.');
    tac_sim *sim =
        start_game(rows,
                   "<scenario name='s'><map file='map.map'/><spawn type='walker' count='300'>" AT(
                       "3 + index % 15", "5 + floor(index / 15)") "</spawn></scenario>",
                   0);
    send_all(sim, 1, 300, 46, 15);
    outcome o = run_until_still(sim, 1800, "needle");
    cr_assert_eq(o.arrived, 300);
    cr_assert_lt(o.overlap_resting, 0.15);
    end_sim(sim);
}

Test(crowd, two_groups_cross_in_a_corridor)
{
    tac_sim *sim = start_drill("corridor", NULL, 2);
    outcome o = run_until_still(sim, 900, "corridor");
    cr_assert_eq(o.arrived, 120);
    check_all_near(sim, 3, 60, 63, 12, 8);
    check_all_near(sim, 63, 60, 9, 12, 8);
    cr_assert_lt(o.overlap_moving, 0.75, "they may squeeze past, but need not walk through");
    cr_assert_lt(o.overlap_resting, 0.15);
    end_sim(sim);
}

Test(crowd, a_wall_built_across_the_route_is_walked_round)
{
    tac_sim *sim = start_drill("wall", NULL, 0);
    outcome o = run_until_still(sim, 600, "wall");
    cr_assert_eq(o.arrived, 64);
    cr_assert_gt(o.longest_walk, 60, "the way round is by the bottom of the map");
    check_all_near(sim, 1, 64, 36, 8, 8);
    cr_assert_lt(o.overlap_resting, 0.15);
    end_sim(sim);
}

/* The room's west wall is the nearest to the goal, and its outside is at x = 46. */
Test(crowd, a_group_ordered_into_a_closed_room_gathers_outside)
{
    tac_sim *sim = start_drill("room", NULL, 0);
    outcome o = run_until_still(sim, 400, "room");
    cr_assert_eq(o.arrived, 0);
    check_all_near(sim, 1, 64, 46, 21, 10);
    check_apart(o);
    end_sim(sim);
}

Test(crowd, and_goes_in_if_the_door_opens_on_the_way)
{
    tac_sim *sim = start_drill("room", "opens=120", 0);
    outcome o = run_until_still(sim, 700, "door");
    cr_assert_eq(o.arrived, 64);
    check_all_near(sim, 1, 64, 53, 21, 10);
    check_apart(o);
    end_sim(sim);
}

Test(crowd, a_block_in_the_open_keeps_its_shape_and_costs_no_bytes_on_the_way)
{
    tac_sim *sim = start_game(NULL,
                              "<scenario name='s'><spawn type='walker' count='100'>" AT(
                                  "index % 10", "floor(index / 10)") "</spawn></scenario>",
                              0);
    send_all(sim, 1, 100, 54.5, 31.5);
    run_ticks(sim, 1);
    tac_delta_writer *view = tac_delta_writer_create(tac_sim_world(sim), TAC_FILTER_ALL);
    tac_buffer deltas = {0};
    for (int32_t tick = 0; tick < 150; tick++) {
        run_ticks(sim, 1);
        tac_delta_writer_advance(view, tac_sim_world(sim), &deltas);
    }
    cr_assert_lt((double)deltas.size / 150 / 100, 0.2);
    cr_assert_eq(run_until_still(sim, 80, "block").arrived, 100);
    for (int32_t i = 0; i < 100; i++)
        cr_assert_eq(distance_to(sim, i + 1, 50 + i % 10, 27 + floor(i / 10.0)), 0);
    tac_buffer_free(&deltas);
    tac_delta_writer_destroy(view);
    end_sim(sim);
}

Test(crowd, a_scattered_group_gathers)
{
    tac_sim *sim = start_game(NULL,
                              "<scenario name='s'><spawn type='walker' count='150'>" AT(
                                  "index % 15 * 4 + random(2.0)",
                                  "floor(index / 15) * 4 + random(2.0)") "</spawn></scenario>",
                              0);
    send_all(sim, 1, 150, 40, 20);
    outcome o = run_until_still(sim, 300, "gather");
    cr_assert_eq(o.arrived, 150);
    check_all_near(sim, 1, 150, 40, 20, 9);
    check_apart(o);
    end_sim(sim);
}

Test(crowd, units_sent_one_by_one_to_a_point_gather_round_it)
{
    tac_sim *sim = start_game(
        NULL,
        "<components><component name='Rally' requires='Travel'>"
        "<set field='Travel.going' to='true' when='tick >= 5 * id(self)'/></component></components>"
        "<types><type name='recruit'><component class='Rally'/></type></types>"
        "<scenario name='s'><spawn type='recruit' count='80'>" AT(
            "2 + index % 8", "15 + floor(index / 8)") "<component class='Travel'><x value='45'/><y "
                                                      "value='20'/></component></spawn></scenario>",
        0);
    outcome o = run_until_still(sim, 700, "rally");
    cr_assert_eq(o.arrived, 80);
    check_all_near(sim, 1, 80, 45, 20, 7);
    check_apart(o);
    end_sim(sim);
}

Test(crowd, a_heap_on_one_spot_spreads_out_and_lies_still)
{
    tac_sim *sim = start_game(
        NULL,
        "<scenario name='s'><spawn type='walker' count='100'>" AT("30", "20") "</spawn></scenario>",
        0);
    cr_assert_lt(run_until_still(sim, 200, "heap").overlap_resting, 0.15);
    end_sim(sim);
}

Test(crowd, more_than_a_room_can_hold_still_come_to_rest)
{
    tac_sim *sim =
        start_game("......\n......\n......\n......\n",
                   "<scenario name='s'><map file='map.map'/><spawn type='walker' count='90'>" AT(
                       "random(1.0, 5.0)", "random(1.0, 3.0)") "</spawn></scenario>",
                   0);
    send_all(sim, 1, 90, 5, 3);
    run_until_still(sim, 600, "packed");
    end_sim(sim);
}

/* Seat 1's walker, number 3, goes through a block of 49 that belongs to seat 2. */
static tac_sim *start_through(bool allied)
{
    tac_sim *sim = start_game(
        NULL,
        "<scenario name='s'><spawn type='walker' owner='1'>" AT(
            "10",
            "20.1") "</spawn><spawn type='walker' owner='2' count='49'>" AT("27 + index % 7 * 0.8",
                                                                            "17.6 + floor(index / "
                                                                            "7) * 0.8") "</spawn></"
                                                                                        "scenario>",
        2);
    put_value(sim, 1, "Team.number", 7);
    put_value(sim, 2, "Team.number", allied ? 7 : 8);
    send_to(sim, 3, 50, 20.1);
    return sim;
}

static int32_t count_moved(tac_sim *sim)
{
    int32_t moved = 0;
    for (int32_t i = 0; i < 49; i++)
        moved += distance_to(sim, 4 + i, 27 + i % 7 * 0.8, 17.6 + floor(i / 7.0) * 0.8) > 0.001;
    return moved;
}

Test(crowd, idle_friends_give_way)
{
    tac_sim *sim = start_through(true);
    outcome o = run_until_still(sim, 190, "friends");
    cr_assert(o.arrived == 1 && o.longest_walk < 41 && count_moved(sim) >= 7);
    check_apart(o);
    end_sim(sim);
}

Test(crowd, rivals_and_friends_who_hold_are_walked_round)
{
    for (int allied = 0; allied < 2; allied++) {
        tac_sim *sim = start_through(allied);
        for (tac_entity id = 4; allied && id < 53; id++) put_value(sim, id, "Travel.holds", true);
        outcome o = run_until_still(sim, 300, allied ? "holders" : "rivals");
        cr_assert(o.arrived == 1 && count_moved(sim) == 0);
        check_apart(o);
        end_sim(sim);
    }
}

Test(crowd, a_unit_that_rivals_bar_gives_up)
{
    tac_sim *sim = start_game(
        "..............\n",
        "<scenario name='s'><map file='map.map'/>"
        "<spawn type='walker' owner='1'>" AT(
            "1", "0.5") "</spawn><spawn type='walker' owner='2'>" AT("7",
                                                                     "0.5") "</spawn></scenario>",
        2);
    send_to(sim, 3, 13.5, 0.5);
    cr_assert_eq(run_until_still(sim, 400, "barred").arrived, 0);
    EXPECT(sim, "entity(3).Position.x < 6.5 and entity(4).Position.x = 7");
    end_sim(sim);
}

Test(crowd, two_who_meet_head_on_pass_without_touching)
{
    tac_sim *sim = start_game(NULL,
                              "<scenario name='s'><spawn type='walker' count='2'>" AT(
                                  "10 + 20 * index", "20") "</spawn></scenario>",
                              0);
    send_to(sim, 1, 30, 20);
    send_to(sim, 2, 10, 20);
    outcome o = run_until_still(sim, 90, "head-on");
    cr_assert(o.arrived == 2 && o.overlap_moving < 0.02);
    end_sim(sim);
}

enum { MAZE_SIDE = 40, MAZE_UNITS = 90 };

/* Makes short walls anywhere inside a clear border, so there are nooks, narrow doors and closed
 * cells. */
static tac_sim *start_maze(tac_rng *rng)
{
    char rows[MAZE_SIDE * (MAZE_SIDE + 1) + 1] = "";
    for (int32_t i = 0; i < MAZE_SIDE * (MAZE_SIDE + 1); i++)
        rows[i] = i % (MAZE_SIDE + 1) == MAZE_SIDE ? '\n' : '.';
    for (int32_t walls = tac_rng_between(rng, 5, 50); walls; walls--) {
        int32_t at = tac_rng_between(rng, 2, MAZE_SIDE - 10) * (MAZE_SIDE + 1);
        at += tac_rng_between(rng, 2, MAZE_SIDE - 10);
        int32_t step = walls % 2 ? 1 : MAZE_SIDE + 1;
        for (int32_t left = tac_rng_between(rng, 1, 8); left; left--, at += step) rows[at] = '@';
    }
    double radius = tac_rng_between(rng, 4, 12) / 8.0;
    double speed = tac_rng_between(rng, 2, 10) / 8.0;
    char xml[1024];
    snprintf(
        xml, sizeof xml,
        "<types><type name='a'><component class='Travel'><radius value='%g'/><speed value='%g'/>"
        "</component></type><type name='b'><component class='Travel'><radius value='2'/>"
        "<speed value='0.5'/></component></type></types>" SCENARIO(
            "<map file='map.map' cell-size='3'/><spawn type='a' count='%d'>" AT(
                "random(120.0)",
                "random(120.0)") "</spawn><spawn type='b' count='4'>" AT("random(120.0)",
                                                                         "random(120.0)") "</"
                                                                                          "spawn>"),
        radius, speed, MAZE_UNITS - 4);
    return start_game(rows, xml, 0);
}

Test(crowd, groups_of_mixed_sizes_cross_random_mazes_and_all_come_to_rest)
{
    int32_t arrived = 0;
    for (int32_t seed = 1; seed <= 16; seed++) {
        tac_rng rng = {(uint64_t)seed};
        tac_sim *sim = start_maze(&rng);
        int32_t groups = 1 + seed % 4;
        for (tac_entity id = 1; id <= MAZE_UNITS; id++)
            send_to(sim, id, id % groups % 2 ? 3 : 117, id % groups / 2 ? 3 : 117);
        char name[32];
        snprintf(name, sizeof name, "maze-%d", seed);
        outcome o = run_until_still(sim, 2500, name);
        arrived += o.arrived;
        end_sim(sim);
    }
    cr_assert_gt(arrived, 16 * MAZE_UNITS * 97 / 100, "only those that began shut in stop short");
}

/* Their places fill several rooms, so members of the group need the same doors from both sides. */
Test(crowd, a_group_spreads_through_rooms_with_narrow_doors)
{
    char rows[31 * 72 + 1] = "";
    for (int32_t i = 0; i < 31 * 72; i++) {
        int32_t x = i % 72;
        int32_t y = i / 72;
        bool wall = x > 22 && ((x % 8 == 7 && y % 8 != x / 8 % 7) || (y % 8 == 7 && x % 8 != 3));
        rows[i] = (char)(x == 71 ? '\n' : wall ? '@' : '.');
    }
    tac_sim *sim = start_game(rows,
                              SCENARIO("<map file='map.map'/><spawn type='walker' count='300'>" AT(
                                  "3 + index % 15", "5 + floor(index / 15)") "</spawn>"),
                              0);
    send_all(sim, 1, 300, 51, 12);
    cr_assert_eq(run_until_still(sim, 3000, "rooms").arrived, 300);
    end_sim(sim);
}
