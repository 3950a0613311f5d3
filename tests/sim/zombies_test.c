/* The scenarios `outbreak` and `field` of the shipped game zombies. */
#include <criterion/criterion.h>

#include "support/game.h"
#include <tactus/fixed.h>

enum { WANDER = 1, PURSUE = 2, SHOOT = 4, EVADE = 8 };

static int behaviours_of(const tac_world *world, tac_entity zombie)
{
    static const char *const names[] = {"Wander", "Pursue", "Shoot", "Evade"};
    int active = 0;
    for (int b = 0; b < 4; b++)
        active |= tac_world_enabled(world, zombie, tac_schema_component(world->schema, names[b]))
                  << b;
    return active;
}

static void put(tac_sim *sim, tac_entity entity, tac_fixed x, int32_t hp)
{
    tac_world *world = tac_sim_tamper(sim);
    tac_world_set(world, entity, tac_world_field(world, "Position.x"), 100 * TAC_ONE + x);
    tac_world_set(world, entity, tac_world_field(world, "Position.y"), 100 * TAC_ONE);
    tac_world_set(world, entity, tac_world_field(world, "Health.hp"), hp);
}

/* Entity 1 is the seat, 2 the survivor and 3 the zombie. */
static tac_sim *duel(tac_fixed distance, int32_t zombie_hp)
{
    tac_sim *sim =
        start_sim(load_shipped("zombies", "outbreak", "count=1 survivors=1 side=9000"), 1, 1);
    put(sim, 2, 0, 100);
    put(sim, 3, distance, zombie_hp);
    return sim;
}

Test(zombies, four_rules_give_five_combinations)
{
    static const struct {
        tac_fixed distance;
        int32_t hp;
        int active;
    } cases[] = {{100 * TAC_ONE, 40, WANDER | SHOOT},
                 {500 * TAC_ONE, 100, WANDER | SHOOT},
                 {100 * TAC_ONE, 39, WANDER},
                 {100 * TAC_ONE - 1, 40, PURSUE | SHOOT},
                 {20 * TAC_ONE, 40, PURSUE | SHOOT},
                 {20 * TAC_ONE - 1, 40, SHOOT},
                 {0, 100, SHOOT},
                 {100 * TAC_ONE - 1, 39, EVADE},
                 {0, 1, EVADE}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_sim *sim = duel(cases[i].distance, cases[i].hp);
        run_ticks(sim, 1);
        cr_assert_eq(behaviours_of(tac_sim_world(sim), 3), cases[i].active, "case %d", i);
        end_sim(sim);
    }
}

Test(zombies, the_field_shows_those_five_and_no_others)
{
    tac_sim *sim = start_sim(load_shipped("zombies", "field", "count=3000 spacing=120"), 1, 0);
    run_ticks(sim, 30);
    int seen = 0;
    for (tac_entity zombie = 1; zombie <= 3000; zombie++)
        seen |= 1 << behaviours_of(tac_sim_world(sim), zombie);
    cr_assert_eq(seen, 1 << (WANDER | SHOOT) | 1 << WANDER | 1 << (PURSUE | SHOOT) | 1 << SHOOT |
                           1 << EVADE);
    end_sim(sim);
}

/* The benchmarks depend on these hashes, which were taken before the game had a siege. */
Test(zombies, the_field_keeps_its_hashes)
{
    static const struct {
        int32_t seats;
        uint64_t hash;
    } cases[] = {{0, UINT64_C(0x0f34c4c698f40003)}, {2, UINT64_C(0xf2281e7fb062f75e)}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_sim *sim =
            start_sim(load_shipped("zombies", "field", "count=500 spacing=8"), 1, cases[i].seats);
        run_ticks(sim, 300);
        cr_assert_eq(tac_sim_hash(sim), cases[i].hash, "with %d seats", cases[i].seats);
        end_sim(sim);
    }
}

Test(zombies, pursue_and_evade_move_at_their_speeds)
{
    tac_sim *brave = duel(50 * TAC_ONE, 100);
    tac_sim *hurt = duel(50 * TAC_ONE, 10);
    run_ticks(brave, 2);
    run_ticks(hurt, 2);
    EXPECT(brave, "entity(3).Position.x = 146");
    EXPECT(hurt, "entity(3).Position.x = 153");
    end_sim(brave);
    end_sim(hurt);
}

Test(zombies, a_survivor_falls_and_comes_back)
{
    tac_sim *sim = duel(10 * TAC_ONE, 100);
    run_ticks(sim, 45);
    EXPECT(sim,
           "entity(2).Health.hp <= 0 and seat(1).Score.falls = 1 and entity(3).Wander.enabled");
    const tac_world *world = tac_sim_world(sim);
    tac_sim_step(
        sim, &(tac_command){tac_command_kind(world, "move"), 1, 0, 2, {0, 0}, 1, &(tac_entity){2}},
        1);
    cr_assert_str_eq(tac_sim_verdicts(sim)[0].reason, "a fallen survivor cannot move");
    run_ticks(sim, 100);
    EXPECT(sim, "entity(2).Health.hp = 100 and entity(2).Visible.enabled");
    end_sim(sim);
}

Test(zombies, survivors_move_and_shoot_and_more_zombies_arrive)
{
    tac_sim *sim = duel(120 * TAC_ONE, 60);
    const tac_world *world = tac_sim_world(sim);
    const tac_command commands[] = {
        {tac_command_kind(world, "shoot"), 1, 0, 1, {3}, 1, &(tac_entity){2}},
        {tac_command_kind(world, "move"),
         1,
         1,
         2,
         {100 * TAC_ONE, 131 * TAC_ONE},
         1,
         &(tac_entity){2}}};
    tac_sim_step(sim, commands, 2);
    EXPECT(sim, "entity(3).Health.hp = 25 and abs(entity(2).Position.y - 103) < 0.001");
    run_ticks(sim, 60);
    EXPECT(sim, "not alive(entity(3)) and seat(1).Score.kills = 1 and entity(2).Position.y = 131 "
                "and not entity(2).Travel.going");
    cr_assert_eq(tac_world_entity_count(world), 3 + 5);
    end_sim(sim);
}

/* Cells are 10 wide. The house in the north-west has a west wall from x = 50 to 60, and its nearest
 * door is in the south wall, at y = 160. The survivor is outside and the zombie in. */
static tac_sim *across_a_wall(int32_t gap)
{
    tac_sim *sim =
        start_sim(load_shipped("zombies", "outbreak", "count=1 survivors=1 side=640"), 1, 1);
    tac_world *world = tac_sim_tamper(sim);
    for (tac_entity id = 2; id <= 3; id++) {
        tac_world_set(world, id, tac_world_field(world, "Position.x"),
                      (45 + (id - 2) * gap) * TAC_ONE);
        tac_world_set(world, id, tac_world_field(world, "Position.y"), 140 * TAC_ONE);
    }
    tac_world_set(world, TAC_WORLD_ID, tac_world_field(world, "Horde.limit"), 0);
    return sim;
}

Test(zombies, a_zombie_walks_round_a_wall_and_cannot_strike_through_it)
{
    tac_sim *sim = across_a_wall(32);
    run_ticks(sim, 25);
    EXPECT(sim, "entity(2).Health.hp = 100 and entity(3).Position.y > 160");
    run_ticks(sim, 30);
    EXPECT(sim, "entity(2).Health.hp < 100 and entity(3).Position.x < 60");
    end_sim(sim);
}

Test(zombies, a_survivor_holds_fire_until_no_wall_is_between)
{
    tac_sim *sim = across_a_wall(70);
    tac_sim_step(
        sim,
        &(tac_command){
            tac_command_kind(tac_sim_world(sim), "shoot"), 1, 0, 1, {3}, 1, &(tac_entity){2}},
        1);
    run_ticks(sim, 5);
    EXPECT(sim, "entity(3).Health.hp = 100 and entity(2).Position.y > 150");
    run_ticks(sim, 150);
    EXPECT(sim, "seat(1).Score.kills = 1");
    end_sim(sim);
}

Test(zombies, nobody_walks_into_a_wall)
{
    tac_sim *sim = start_sim(load_shipped("zombies", "outbreak", "count=150 side=640"), 1, 4);
    const tac_world *world = tac_sim_world(sim);
    int32_t blocked = tac_world_field(world, "Terrain.blocked");
    for (int32_t tick = 0; tick < 1000; tick++) {
        run_ticks(sim, 1);
        for (tac_entity zombie = 17; zombie < 17 + 150; zombie++) {
            int32_t x = value_of(sim, zombie, "Position.x") / (10 * TAC_ONE);
            int32_t y = value_of(sim, zombie, "Position.y") / (10 * TAC_ONE);
            cr_assert(
                !((uint32_t)tac_world_get_item(world, TAC_WORLD_ID, blocked, 2 * y + x / 32) >>
                      x % 32 &
                  1),
                "tick %d: %d is in cell %d, %d", tick, zombie, x, y);
        }
    }
    end_sim(sim);
}

Test(zombies, a_match_takes_one_to_sixty_four_seats)
{
    tac_content *content = load_shipped("zombies", "outbreak", NULL);
    tac_error error;
    cr_assert_null(tac_sim_create(&(tac_sim_desc){content, .seats = 0}, &error));
    cr_assert_str_eq(error.message, "scenario 'outbreak' takes from 1 to 64 seats, not 0");
    cr_assert_null(tac_sim_create(&(tac_sim_desc){content, .seats = 65}, NULL));
    tac_sim *sim = start_sim(content, 1, 64);
    cr_assert_eq(tac_world_entity_count(tac_sim_world(sim)), 64 + 3 * 64 + 60 + 1);
    end_sim(sim);
}
