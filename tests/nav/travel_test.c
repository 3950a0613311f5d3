/* Tests Travel on single units: orders, walls, doors, chases, and the budget. */
#include <criterion/criterion.h>

#include "sim_harness.h"
#include <tactus/match.h>

#define MAP "<map file='map.map'/>"
#define GIANT(radius)                                                                              \
    "<types><type name='giant'><component class='Travel'><radius value='" radius                   \
    "'/></component></type></types>"

/* Gaps one cell wide at the top, and three at the bottom. */
static const char fence[] = "..........@.........\n"
                            "....................\n"
                            "..........@.........\n"
                            "..........@.........\n"
                            "..........@.........\n"
                            "..........@.........\n"
                            "..........@.........\n"
                            "....................\n"
                            "....................\n"
                            "....................\n";

static int32_t debt_of(const tac_sim *sim, int32_t owner)
{
    const tac_world *world = tac_sim_world(sim);
    return tac_world_get_item(world, TAC_WORLD_ID, tac_world_field(world, "Routing.debts"), owner);
}

Test(travel, with_no_map_it_goes_straight_and_stops_on_the_goal)
{
    tac_sim *sim = start_game(NULL, SCENARIO(SPAWN("walker", "0", "0")), 0);
    send_to(sim, 1, -3, 4);
    run_ticks(sim, 19);
    EXPECT(sim, "entity(1).Travel.going and not entity(1).Travel.arrived");
    run_ticks(sim, 2);
    EXPECT(sim, "entity(1).Position.x = -3 and entity(1).Position.y = 4");
    EXPECT(sim, "entity(1).Travel.arrived and not entity(1).Travel.going");
    send_to(sim, 1, 17, 4);
    put_value(sim, 1, "Travel.pace", 2 * TAC_ONE);
    put_value(sim, 1, "Travel.range", 5 * TAC_ONE);
    cr_assert_eq(run_until_still(sim, 30, "range").arrived, 1);
    EXPECT(sim, "entity(1).Position.x = 12");
    end_sim(sim);
}

/* The goal is a wall, as the middle of a building is, and others are at work on it. */
Test(travel, one_that_a_crowd_kept_out_of_range_goes_on_when_there_is_room)
{
    tac_sim *sim = start_game("@@@@@@@@@@\n.........@\n@@@@@@@@@@\n",
                              SCENARIO(MAP SPAWN("walker", "0.5", "1.5") SPAWN(
                                  "walker", "8.5", "1.5") SPAWN("walker", "7.7", "1.5")),
                              0);
    for (int32_t tick = 0; tick < 1100; tick++) {
        for (tac_entity other = 2; other <= 3; other++) {
            put_value(sim, other, "Travel.holds", true);
            if (tick == 1000) put_value(sim, other, "Position.x", (other - 1) * TAC_ONE);
        }
        send_to(sim, 1, 9.5, 1.5);
        put_value(sim, 1, "Travel.range", 5 * TAC_ONE / 4);
        run_ticks(sim, 1);
        if (tick == 999) cr_assert_gt(distance_to(sim, 1, 9.5, 1.5), 1.25);
    }
    cr_assert_leq(distance_to(sim, 1, 9.5, 1.5), 1.25);
    end_sim(sim);
}

/* Two straight lines through the middle of the top gap come to 15.5. */
Test(travel, a_small_unit_takes_the_narrow_gap_and_a_large_one_the_wide)
{
    tac_sim *sim = start_game(fence, SCENARIO(MAP SPAWN("walker", "2.5", "3.5")), 0);
    send_to(sim, 1, 17.5, 3.5);
    outcome o = run_until_still(sim, 70, "small");
    cr_assert(o.longest_walk < 15.9 && distance_to(sim, 1, 17.5, 3.5) == 0);
    end_sim(sim);
    for (int fits = 0; fits < 2; fits++) {
        sim = start_game(fence,
                         fits ? GIANT("1.5") SCENARIO(MAP SPAWN("giant", "2.5", "3.5"))
                              : GIANT("1.51") SCENARIO(MAP SPAWN("giant", "2.5", "3.5")),
                         0);
        send_to(sim, 1, 17.5, 3.5);
        o = run_until_still(sim, 90, "large");
        cr_assert_eq(o.arrived, fits);
        cr_assert(fits ? o.longest_walk > 18 : real_of(sim, 1, "Position.x") < 8.5);
        end_sim(sim);
    }
}

Test(travel, a_goal_in_a_wall_or_off_the_map_ends_at_the_nearest_place)
{
    static const double cases[][4] = {{10.5, 4.5, 9.625, 4.5}, {30000, -30000, 19.625, 0.375}};
    for (int i = 0; i < 2; i++) {
        tac_sim *sim = start_game(fence, SCENARIO(MAP SPAWN("walker", "2.5", "3.5")), 0);
        send_to(sim, 1, cases[i][0], cases[i][1]);
        cr_assert_eq(run_until_still(sim, 90, "short").arrived, 0);
        cr_assert_lt(distance_to(sim, 1, cases[i][2], cases[i][3]), 0.01);
        end_sim(sim);
    }
}

Test(travel, the_same_order_on_every_tick_changes_nothing)
{
    tac_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        sims[i] = start_game(
            fence, SCENARIO(MAP "<spawn type='walker' count='5'>" AT("2", "2 + index") "</spawn>"),
            0);
        for (tac_entity id = 1; id <= 5; id++) send_to(sims[i], id, 16, 4);
    }
    for (int32_t tick = 0; tick < 200; tick++) {
        for (tac_entity id = 1; id <= 5; id++) send_to(sims[1], id, 16, 4);
        for (int i = 0; i < 2; i++) run_ticks(sims[i], 1);
        cr_assert_eq(debt_of(sims[0], 0), debt_of(sims[1], 0));
        for (tac_entity id = 1; id <= 5; id++) {
            cr_assert_eq(distance_to(sims[0], id, 0, 0), distance_to(sims[1], id, 0, 0), "tick %d",
                         tick);
            cr_assert_eq(value_of(sims[0], id, "Travel.going"),
                         value_of(sims[1], id, "Travel.going"));
        }
    }
    EXPECT(sims[1], "entity(5).Travel.arrived");
    for (int i = 0; i < 2; i++) end_sim(sims[i]);
}

Test(travel, a_chase_round_a_wall_takes_few_searches)
{
    tac_sim *sim = start_game(fence, SCENARIO(MAP SPAWN("walker", "1.5", "4.5")), 0);
    put_value(sim, 1, "Travel.range", TAC_ONE / 2);
    int32_t searches = 0;
    int32_t tick = 0;
    for (; tick < 200 && !value_of(sim, 1, "Travel.arrived"); tick++) {
        send_to(sim, 1, 14 + tick * 0.05, 2 + tick * 0.05);
        run_ticks(sim, 1);
        searches += debt_of(sim, 0) > 0;
    }
    cr_assert(tick < 85 && searches > 0 && searches <= 4, "%d ticks, %d searches", tick, searches);
    end_sim(sim);
}

#define DRIFTER(solid)                                                                             \
    "<components><component name='Switch'><field name='on' type='bool' "                           \
    "default='true'/></component>"                                                                 \
    "</components><types><type name='drifter'><component class='Switch'/><component "              \
    "class='Travel'>"                                                                              \
    "<solid value='" solid                                                                         \
    "'/><activation>Switch.on</activation></component></type></types>" SCENARIO(                   \
        MAP SPAWN("drifter", "2.5", "4.5"))

Test(travel, the_games_own_velocity_is_left_alone_but_walls_stop_a_solid_unit)
{
    for (int i = 0; i < 4; i++) {
        tac_sim *sim = start_game(fence, i / 2 ? DRIFTER("true") : DRIFTER("false"), 0);
        send_to(sim, 1, 8, 4.5);
        run_ticks(sim, 2);
        put_value(sim, 1, i % 2 ? "Switch.on" : "Travel.going", false);
        put_value(sim, 1, "Motion.vx", 3 * TAC_ONE);
        run_ticks(sim, 5);
        cr_assert_float_eq(real_of(sim, 1, "Position.x"), i / 2 ? 9.625 : 18, 0.001, "case %d", i);
        end_sim(sim);
    }
}

Test(travel, switched_off_it_stops_and_switched_on_it_goes_on)
{
    tac_sim *sim = start_game(fence, DRIFTER("false"), 0);
    send_to(sim, 1, 8, 4.5);
    run_ticks(sim, 2);
    put_value(sim, 1, "Switch.on", false);
    run_ticks(sim, 9);
    EXPECT(sim, "entity(1).Position.x = 3 and entity(1).Motion.vx = 0");
    put_value(sim, 1, "Switch.on", true);
    cr_assert_eq(run_until_still(sim, 20, "resumed").arrived, 1);
    end_sim(sim);
}

/* Walker 1 is bound for the top gap and 2 for the bottom. The block, 3, lands in the top one. */
Test(travel, a_change_redoes_only_the_routes_that_it_blocks)
{
    tac_sim *sim = start_game(fence,
                              SCENARIO(MAP "<spawn type='walker' owner='1'>" AT(
                                  "1", "3") "</spawn>"
                                            "<spawn type='walker' owner='2'>" AT(
                                                "1", "6") "</spawn>" SPAWN("block", "10.5", "1.5")),
                              2);
    send_to(sim, 3, 18, 3);
    send_to(sim, 4, 18, 6);
    run_ticks(sim, 4);
    put_value(sim, 5, "Area.width", TAC_ONE);
    put_value(sim, 5, "Area.height", TAC_ONE);
    int32_t charged[3] = {0};
    for (int32_t tick = 0; tick < 8; tick++) {
        run_ticks(sim, 1);
        for (int32_t seat = 1; seat <= 2; seat++) charged[seat] += debt_of(sim, seat);
    }
    cr_assert(charged[1] > 0 && charged[2] == 0);
    cr_assert_eq(run_until_still(sim, 100, "redone").arrived, 2);
    end_sim(sim);
}

Test(travel, one_that_stopped_short_and_is_still_told_to_go_does_so_when_a_door_opens)
{
    tac_sim *sim = start_game("..........\n",
                              SCENARIO(MAP SPAWN("walker", "0.5", "0.5") "<spawn type='block'>" AT(
                                  "5.5", "0.5") "<component class='Area'><width value='1'/><height "
                                                "value='1'/></component></spawn>"),
                              0);
    for (int32_t tick = 0; tick < 80; tick++) {
        send_to(sim, 1, 9.5, 0.5);
        if (tick == 40) EXPECT(sim, "4.6 < entity(1).Position.x < 4.7 and entity(1).Motion.vx = 0");
        if (tick == 40) put_value(sim, 2, "Area.width", 0);
        run_ticks(sim, 1);
    }
    EXPECT(sim, "entity(1).Position.x = 9.5 and entity(1).Travel.arrived");
    end_sim(sim);
}

Test(travel, a_seat_past_its_budget_waits_its_turn_and_delays_no_other)
{
    tac_sim *sim = start_game(
        fence,
        "<world><component class='Routing'><budget value='2'/></component></world>" SCENARIO(
            MAP "<spawn type='walker' owner='1' count='4'>" AT(
                "1", "2.5 + index") "</spawn>"
                                    "<spawn type='walker' owner='2'>" AT("3", "4") "</spawn>"),
        2);
    for (tac_entity id = 3; id <= 7; id++) send_to(sim, id, 10 + id, 4.5);
    run_ticks(sim, 1);
    EXPECT(sim, "entity(3).Travel.stage = walking and entity(4).Travel.stage = waiting and "
                "entity(7).Travel.stage = walking");
    int32_t debt = debt_of(sim, 1);
    cr_assert_gt(debt, 4);
    run_ticks(sim, debt / 2 - 1);
    EXPECT(sim, "entity(4).Travel.stage = waiting");
    run_ticks(sim, 1);
    EXPECT(sim, "entity(4).Travel.stage = walking and entity(5).Travel.stage = waiting");
    cr_assert_eq(run_until_still(sim, 150, "budget").arrived, 5);
    end_sim(sim);
}

/* One simulation keeps its caches. The other loses them on most ticks, and keeps them for a few. */
Test(travel, cold_caches_change_no_result_and_no_tick)
{
    tac_sim *warm = start_drill("melee", NULL, 4);
    tac_sim *cold = start_drill("melee", NULL, 4);
    tac_player *player = tac_player_create(NULL, 1, 1, 0);
    tac_commands commands = {0};
    for (int32_t tick = 0; tick < 700; tick++) {
        tac_commands_clear(&commands);
        tac_player_think(player, tac_sim_world(warm), &commands);
        if (tick % 100 < 70) cr_assert(tac_sim_restore(cold, tac_sim_snapshot(warm), NULL));
        tac_sim_step(warm, commands.items, commands.count);
        tac_sim_step(cold, commands.items, commands.count);
        cr_assert_eq(tac_sim_hash(warm), tac_sim_hash(cold), "tick %d", tick);
    }
    tac_commands_free(&commands);
    tac_player_destroy(player);
    end_sim(warm);
    end_sim(cold);
}

/* A game may write any of these fields. With the sanitizers on, this also finds overflow. */
Test(travel, nonsense_in_any_field_is_survived_and_forgotten_at_the_next_order)
{
    static const int32_t nonsense[] = {INT32_MIN, INT32_MAX, -1,       0,       1,
                                       2,         0x7FFF,    40 << 16, 0x1F001F};
    tac_sim *sim = start_drill("room", NULL, 0);
    tac_world *world = tac_sim_tamper(sim);
    int32_t route = tac_world_field(world, "Travel.route");
    int32_t pace = tac_world_field(world, "Travel.pace");
    uint32_t lot = 1;
    for (int32_t i = 0; i < 20000; i++) {
        lot = lot * 1664525 + 1013904223;
        tac_entity id = 1 + (int32_t)(lot >> 26);
        int32_t field = (int32_t)(lot >> 8 & 0xFF) % world->schema->fields.count;
        int32_t value = nonsense[(lot >> 16) % TAC_COUNT(nonsense)];
        if (field == route) tac_list_push(world, id, route, value);
        tac_world_set(world, id, field, value);
        if (i % 50 == 0) run_ticks(sim, 1);
    }
    for (tac_entity id = 1; id <= 64; id++) {
        static const char *const cleared[] = {"Travel.going", "Travel.range", "Travel.holds",
                                              "Motion.vx",    "Motion.vy",    "Errand.at"};
        for (int32_t i = 0; i < TAC_COUNT(cleared); i++) put_value(sim, id, cleared[i], 0);
        tac_world_set(world, id, pace, TAC_ONE);
        put_value(sim, id, "Position.x", (2 + id % 8) * TAC_ONE);
        put_value(sim, id, "Position.y", (2 + id / 8) * TAC_ONE);
    }
    run_ticks(sim, 1);
    for (tac_entity id = 1; id <= 64; id++) send_to(sim, id, 34, 8);
    cr_assert_eq(run_until_still(sim, 500, "nonsense").arrived, 64);
    end_sim(sim);
}
