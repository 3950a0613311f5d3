/* The scenario `siege` of the shipped game zombies: its rules, and how well the computer plays. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "support/game.h"
#include <tactus/match.h>

/* With two seats, entities 1 and 2 are the seats, and 3 and 4 their survivors. The square's centre
 * is at 480, 480. */
static tac_sim *start_pair(const char *more_params)
{
    char params[128];
    snprintf(params, sizeof params, "count=0 survivors=1 %s", more_params);
    tac_sim *sim = start_sim(load_shipped("zombies", NULL, params), 1, 2);
    run_ticks(sim, 1);
    return sim;
}

static void set(tac_sim *sim, tac_entity entity, const char *field, int32_t value)
{
    tac_world *world = tac_sim_tamper(sim);
    tac_world_set(world, entity, tac_world_field(world, field), value);
}

static void put(tac_sim *sim, tac_entity entity, int32_t x, int32_t y)
{
    set(sim, entity, "Position.x", x * TAC_ONE);
    set(sim, entity, "Position.y", y * TAC_ONE);
}

static tac_entity add(tac_sim *sim, const char *type, int32_t x, int32_t y)
{
    tac_world *world = tac_sim_tamper(sim);
    tac_entity entity = tac_world_spawn(world, tac_world_type(world, type), 0);
    put(sim, entity, x, y);
    set(sim, TAC_WORLD_ID, "Horde.size", value_of(sim, TAC_WORLD_ID, "Horde.size") + 1);
    return entity;
}

static void give(tac_sim *sim, int32_t seat, const char *command)
{
    const char *refusal = step_script(sim, seat, command);
    cr_assert_null(refusal, "%s: %s", command, refusal);
}

static void start_wave(tac_sim *sim)
{
    give(sim, 1, "ready");
    give(sim, 2, "ready");
    run_ticks(sim, 62);
}

static void run_to_the_end(tac_sim *sim)
{
    for (int32_t i = 0; i < 3000 && !tac_world_ended(tac_sim_world(sim)); i++) run_ticks(sim, 1);
}

Test(siege, a_survivor_fires_unbidden_and_each_shot_takes_a_round)
{
    tac_sim *sim = start_pair("");
    put(sim, 3, 480, 480);
    put(sim, 4, 30, 30);
    add(sim, "walker", 600, 480);
    run_ticks(sim, 50);
    /* Five shots of 35 take its 150. */
    EXPECT(sim, "count(z in walker) = 0 and seat(1).Stores.ammo = 55 and seat(1).Score.kills = 1");
    EXPECT(sim, "entity(3).Health.hp = 100 and seat(2).Stores.ammo = 60");
    end_sim(sim);
}

Test(siege, a_survivor_with_no_rounds_fights_only_at_close_quarters)
{
    tac_sim *sim = start_pair("");
    put(sim, 3, 480, 480);
    put(sim, 4, 30, 30);
    set(sim, 1, "Stores.ammo", 0);
    add(sim, "walker", 600, 480);
    run_ticks(sim, 50);
    EXPECT(sim, "sum(z in walker, z.Health.hp) = 150");
    run_ticks(sim, 100);
    EXPECT(sim, "count(z in walker) = 0 and entity(3).Health.hp < 100 and seat(1).Stores.ammo = 0");
    end_sim(sim);
}

Test(siege, a_kill_by_two_shots_at_once_counts_once)
{
    tac_sim *sim = start_pair("");
    tac_entity walker = add(sim, "walker", 560, 480);
    run_ticks(sim, 1);
    set(sim, walker, "Health.hp", 70);
    set(sim, 3, "Rifle.ready", 10);
    set(sim, 4, "Rifle.ready", 10);
    run_ticks(sim, 8);
    EXPECT(sim, "count(z in walker) = 0 and seat(1).Score.kills + seat(2).Score.kills = 1");
    end_sim(sim);
}

Test(siege, a_wave_waits_until_its_time_or_until_all_are_ready)
{
    tac_sim *sim = start_pair("");
    give(sim, 1, "ready");
    run_ticks(sim, 100);
    EXPECT(sim, "@siege.Siege.stage = pause and @siege.Siege.due = 801 and count(z in Hunt) = 0");
    start_wave(sim);
    EXPECT(sim, "@siege.Siege.stage = attack and count(z in Hunt) > 0");
    cr_assert_str_eq(step_script(sim, 1, "ready"), "no wave is waiting");
    end_sim(sim);
}

Test(siege, an_idle_survivor_helps_a_fallen_one_up)
{
    tac_sim *sim = start_pair("");
    start_wave(sim);
    put(sim, 3, 480, 480);
    put(sim, 4, 600, 480);
    set(sim, 3, "Health.hp", 0);
    run_ticks(sim, 60);
    EXPECT(sim, "entity(3).Health.hp = 0 and seat(1).Score.falls = 1 and not world.Match.ended");
    put(sim, 4, 540, 480);
    run_ticks(sim, 75);
    EXPECT(sim,
           "entity(3).Health.hp = 40 and distance(entity(3).Position.xy, vector(480, 480)) < 9 "
           "and seat(2).Deeds.rescues = 1");
    end_sim(sim);
}

Test(siege, only_those_by_the_flag_heal_and_anyone_can_move_it)
{
    tac_sim *sim = start_pair("");
    put(sim, 4, 30, 30);
    set(sim, 3, "Health.hp", 50);
    set(sim, 4, "Health.hp", 50);
    run_ticks(sim, 80);
    EXPECT(sim, "entity(3).Health.hp = 60 and entity(4).Health.hp = 50");
    cr_assert_str_eq(step_script(sim, 2, "rally x=80 y=80"), "the flag needs open ground");
    give(sim, 2, "rally x=300 y=300");
    give(sim, 1, "regroup");
    run_ticks(sim, 250);
    EXPECT(sim, "count(s in survivor within 30 at (300, 300)) = 2");
    end_sim(sim);
}

Test(siege, a_crate_supplies_every_seat)
{
    tac_sim *sim = start_pair("");
    EXPECT(sim, "count(c in Crate) = 4 and seat(1).Stores.supplies = 8");
    int32_t rows;
    const tac_world *world = tac_sim_world(sim);
    tac_entity crate = tac_world_ids(world, tac_world_type(world, "supply-crate"), &rows)[0];
    put(sim, 4, value_of(sim, crate, "Position.x") / TAC_ONE,
        value_of(sim, crate, "Position.y") / TAC_ONE);
    run_ticks(sim, 1);
    EXPECT(sim, "count(c in Crate) = 3 and seat(1).Stores.supplies = 10 and "
                "seat(2).Stores.supplies = 10 and seat(2).Deeds.crates = 1");
    end_sim(sim);
}

Test(siege, supplies_buy_rounds_first_aid_rifles_and_firebombs)
{
    tac_sim *sim = start_pair("");
    set(sim, 1, "Stores.supplies", 10 + 5 + 30 + 15);
    cr_assert_str_eq(step_script(sim, 1, "first-aid units=3"), "nobody is badly hurt");
    cr_assert_str_eq(step_script(sim, 1, "firebomb x=20 y=20"), "that is too far to throw");
    set(sim, 3, "Health.hp", 20);
    give(sim, 1, "buy-ammo");
    give(sim, 1, "first-aid units=3");
    give(sim, 1, "upgrade units=3");
    give(sim, 1, "firebomb x=480 y=480");
    EXPECT(sim, "seat(1).Stores.ammo = 160 and entity(3).Health.hp = 100 and "
                "entity(3).Rifle.level = 1 and seat(1).Stores.supplies = 0");
    cr_assert_str_eq(step_script(sim, 1, "buy-ammo"), "you lack the supplies");

    put(sim, 3, 30, 30);
    put(sim, 4, 50, 30);
    add(sim, "smasher", 480, 480);
    run_ticks(sim, 20);
    EXPECT(sim, "sum(z in smasher, z.Health.hp) = 800 - 4 * 12");
    end_sim(sim);
}

Test(siege, the_team_wins_together_even_with_a_survivor_down)
{
    tac_sim *sim = start_pair("waves=1 difficulty=1");
    start_wave(sim);
    put(sim, 3, 30, 30);
    set(sim, 3, "Health.hp", 0);
    set(sim, 2, "Stores.ammo", 500);
    set(sim, 4, "Rifle.level", 3);
    run_to_the_end(sim);
    EXPECT(sim, "@siege.Siege.stage = won and world.Match.winner = 1 and friends(1, 2)");
    end_sim(sim);
}

Test(siege, the_team_loses_when_nobody_stands)
{
    tac_sim *sim = start_pair("");
    set(sim, 3, "Health.hp", 0);
    set(sim, 4, "Health.hp", 0);
    run_to_the_end(sim);
    EXPECT(sim, "@siege.Siege.stage = lost and world.Match.ended and world.Match.winner = 0");
    end_sim(sim);
}

typedef struct result {
    int32_t ticks;
    bool won;
} result;

/* The computer plays the first seats, and any others are idle. */
static result play(const char *params, uint64_t seed, int32_t seats, int32_t computers)
{
    tac_content *content = load_shipped("zombies", NULL, params);
    tac_match *match =
        tac_match_create(&(tac_sim_desc){.content = content, .seed = seed, .seats = seats}, NULL);
    const tac_world *world = tac_match_world(match);
    for (int32_t seat = 1; seat <= computers; seat++) tac_match_set_computer(match, seat, 0);
    while (!tac_world_ended(world) && tac_world_tick(world) < 20000)
        cr_assert(tac_match_step(match, NULL));
    cr_assert(tac_world_ended(world), "%s, seed %d", params, (int)seed);
    result r = {tac_world_tick(world), tac_world_winner(world) != 0};
    tac_match_destroy(match);
    tac_content_destroy(content);
    return r;
}

Test(siege, a_team_lasts_longer_with_the_computer_in_a_seat_than_with_that_seat_idle)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        result idle = play("difficulty=2", seed, 2, 0);
        result helped = play("difficulty=2", seed, 2, 1);
        cr_assert(!idle.won && helped.ticks > idle.ticks, "seed %d: %d ticks against %d", (int)seed,
                  helped.ticks, idle.ticks);
    }
}

Test(siege, the_computer_wins_always_when_it_is_easy_and_seldom_when_it_is_hard)
{
    int32_t wins[3] = {0};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        wins[0] += play("difficulty=1", seed, 1, 1).won;
        wins[1] += play("difficulty=2", seed, 1, 1).won;
        wins[2] += play("difficulty=3", seed, 1, 1).won;
    }
    cr_assert(wins[0] == 3 && wins[1] >= 2 && wins[2] <= 1, "it won %d, %d and %d of 3", wins[0],
              wins[1], wins[2]);
}
