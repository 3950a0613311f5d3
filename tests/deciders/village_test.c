/* Tests the deciders of the shipped village, and the zombies' director. */
#include "base/random.h"
#include "stage.h"
#include <tactus/match.h>

static tac_sim *village(const char *params)
{
    return start_sim(load_shipped("village", NULL, params), 1, 1);
}

Test(village, the_door_is_unlocked_or_broken_as_costs_dictate)
{
    tac_sim *strong = village(NULL);
    tac_sim *weak = village("door_strength=20");
    run_ticks(strong, 450);
    run_ticks(weak, 450);
    EXPECT(strong, "not alive(@key) and @door.type = door and not @door.Lock.locked and "
                   "@door.Health.hp = 120");
    EXPECT(weak, "alive(@key) and @door.type = doorway");
    for (int i = 0; i < 2; i++)
        EXPECT(i ? weak : strong, "@burglar.Purse.gold = 50 and @burglar.Burglar.away and "
                                  "world.Chronicle.burglaries = 1");
    end_sim(strong);
    end_sim(weak);
}

Test(village, the_guard_calls_the_militia_which_takes_roles_and_all_go_back)
{
    tac_sim *sim = village(NULL);
    run_ticks(sim, 300);
    int32_t leg = value_of(sim, tac_world_named(tac_sim_world(sim), "guard"), "Guard.state");
    run_ticks(sim, 20);
    EXPECT(sim, "contains(@guard.Guard.active, alarm) and @militia.Squad.threat.type = wolf and "
                "distance(@guard, @lantern) > 1.29");
    EXPECT(sim,
           "count(m in Member where m.Member.role = vanguard and m.Duties.order = attack) = 1");
    EXPECT(sim, "count(m in Member where m.Member.role = flanker and m.Duties.order = go and "
                "m.Duties.queued = 1) = 1");
    EXPECT(sim, "count(m in Member where m.Member.role = reserve and m.Duties.order = none) = 1");
    while (!value_of(sim, TAC_WORLD_ID, "Chronicle.wolves_slain") &&
           tac_world_tick(tac_sim_world(sim)) < 900)
        run_ticks(sim, 1);
    run_ticks(sim, 2);
    cr_assert_eq(value_of(sim, tac_world_named(tac_sim_world(sim), "guard"), "Guard.state"), leg);
    run_ticks(sim, 200);
    EXPECT(sim,
           "count(m in Member within 4 of @militia) = 3 and contains(@guard.Guard.active, patrol)");
    end_sim(sim);
}

Test(village, villagers_work_and_eat_by_day_and_each_has_a_bed_by_night)
{
    tac_sim *sim = village(NULL);
    run_ticks(sim, 790);
    EXPECT(sim, "count(v in villager where v.Body.grain >= 4) = 6 and count(v in villager where "
                "v.Body.hunger < 400) >= 4");
    run_ticks(sim, 400);
    EXPECT(sim, "count(b in Bed where distance(b, b.Bed.reserved_by) < 1.5 and "
                "b.Bed.reserved_by.Needs.action = sleep) = 6");
    end_sim(sim);
}

Test(village, resumes_from_any_tick_to_the_same_hash)
{
    tac_sim *sim = village("day=400");
    tac_sim *resumed = start_sim(tac_sim_content(sim), 1, 1);
    tac_player *player = tac_player_create(NULL, 1, 4, 0);
    tac_commands commands = {0};
    for (int32_t tick = 1; tick <= 900; tick++) {
        tac_commands_clear(&commands);
        tac_player_think(player, tac_sim_world(sim), &commands);
        cr_assert(tac_sim_restore(resumed, tac_sim_snapshot(resumed), NULL));
        tac_sim_step(sim, commands.items, commands.count);
        tac_sim_step(resumed, commands.items, commands.count);
        cr_assert_eq(tac_sim_hash(resumed), tac_sim_hash(sim), "tick %d", tick);
    }
    tac_commands_free(&commands);
    tac_player_destroy(player);
    tac_sim_destroy(resumed);
    end_sim(sim);
}

/* A snapshot or a sandbox can put anything in a decider's fields. This test relies on the
 * sanitizers to notice a bad access. */
Test(village, no_state_of_a_decider_is_unsafe)
{
    tac_sim *sim = village("day=400");
    tac_world *world = tac_sim_tamper(sim);
    const tac_schema *schema = world->schema;
    tac_rng rng = {12};
    int32_t first = tac_world_field(world, "Routine.running");
    int32_t last =
        schema->components.items[tac_schema_component(schema, "Approach")].first_field - 1;
    for (int32_t tick = 1; tick <= 1500; tick++) {
        for (int32_t i = 0; i < 40; i++) {
            tac_entity entity = tac_rng_between(&rng, 1, 50);
            int32_t field = tac_rng_between(&rng, first, last);
            int32_t value = tac_rng_between(&rng, 0, 9)
                                ? tac_rng_between(&rng, -1, 9)
                                : tac_rng_between(&rng, INT32_MIN, INT32_MAX);
            tac_world_set(world, entity, field, value);
            if (tac_rng_between(&rng, 0, 3))
                tac_list_set(world, entity, field, tac_rng_between(&rng, 0, 3), value);
            else
                tac_list_resize(world, entity, field, value);
        }
        run_ticks(sim, 1);
    }
    cr_assert(tac_sim_restore(sim, tac_sim_snapshot(sim), NULL), "seed 12");
    end_sim(sim);
}

Test(director, sends_waves_at_the_healthy_and_supplies_to_the_hurt)
{
    for (int hurt = 0; hurt < 2; hurt++) {
        tac_sim *sim =
            start_sim(load_shipped("zombies", "outbreak", "count=0 survivors=1 side=9000"), 1, 1);
        for (int32_t tick = 0; tick < 205; tick++) {
            if (hurt)
                tac_world_set(tac_sim_tamper(sim), 2,
                              tac_world_field(tac_sim_world(sim), "Health.hp"), 20);
            run_ticks(sim, 1);
        }
        EXPECT(sim,
               hurt
                   ? "@director.Mood.waves = 0 and @director.Mood.drops = 1"
                   : "@director.Mood.drops = 0 and count(z in zombie within 100 of entity(2)) = 5");
        end_sim(sim);
    }
}
