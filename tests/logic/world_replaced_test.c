/* A simulation that keeps its caches stays right when its world leaps backward or forward. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "logic/run.h"
#include "match/game_ai.h"
#include "support/game.h"
#include "world/delta.h"

enum { LEAPS = 60, TICKS_PER_LEAP = 12, SEATS = 2 };

/* A match as it was played straight through: the state before each tick, and that tick's commands
 * and hash. */
typedef struct recorded_tick {
    tac_buffer before;
    tac_commands commands;
    uint64_t hash;
} recorded_tick;

static recorded_tick *record(const tac_content *content, uint64_t seed, int32_t warm_up,
                             int32_t ticks)
{
    recorded_tick *match = tac_allocate((size_t)ticks, sizeof *match);
    tac_sim *sim = start_sim(content, 1, SEATS);
    tac_game_ai *ais[SEATS];
    for (int32_t i = 0; i < SEATS; i++) ais[i] = tac_game_ai_create(content, i + 1, seed, 0);
    for (int32_t tick = -warm_up; tick < ticks; tick++) {
        recorded_tick *now = &match[tac_max(tick, 0)];
        tac_commands_clear(&now->commands);
        for (int32_t i = 0; ais[0] && i < SEATS; i++) {
            const tac_world *world = tac_sim_world(sim);
            const tac_commands *move = tac_game_ai_think(ais[i], world, world->tick);
            for (int32_t k = 0; k < move->count; k++)
                tac_commands_add(&now->commands, &move->items[k]);
        }
        if (tick >= 0) tac_snapshot_write(tac_sim_world(sim), TAC_FILTER_ALL, &now->before);
        tac_sim_step(sim, now->commands.items, now->commands.count);
        if (tick >= 0) now->hash = tac_sim_hash(sim);
    }
    for (int32_t i = 0; i < SEATS; i++) tac_game_ai_destroy(ais[i]);
    tac_sim_destroy(sim);
    return match;
}

/* The leaps go between two matches, so the same tick comes round with another world. */
static void leap_about(tac_content *content, int32_t warm_up, int32_t ticks)
{
    recorded_tick *matches[] = {record(content, 1, warm_up, ticks),
                                record(content, 2, warm_up, ticks)};
    tac_sim *sim = start_sim(content, 1, SEATS);
    tac_run *run = tac_sim_run(sim);
    tac_rng rng = {7};
    for (int32_t leap = 0, first = 0; leap < LEAPS; leap++) {
        const recorded_tick *match = matches[tac_rng_between(&rng, 0, 1)];
        if (leap % 3 == 0) first = tac_rng_between(&rng, 0, ticks - TICKS_PER_LEAP);
        cr_assert(tac_snapshot_restore(run->world, tac_buffer_bytes(&match[first].before), NULL));
        tac_run_world_replaced(run);
        for (int32_t tick = first; tick < first + (leap % 3 ? TICKS_PER_LEAP : 1); tick++) {
            tac_sim_step(sim, match[tick].commands.items, match[tick].commands.count);
            cr_assert_eq(tac_sim_hash(sim), match[tick].hash, "leap %d, tick %d", leap, tick);
        }
    }
    for (int32_t i = 0; i < 2 * ticks; i++) {
        tac_buffer_free(&matches[i / ticks][i % ticks].before);
        tac_commands_free(&matches[i / ticks][i % ticks].commands);
    }
    TAC_FREE(matches[0], matches[1]);
    end_sim(sim);
}

Test(world_replaced, travel_and_fog_in_a_skirmish)
{
    leap_about(load_shipped("skirmish", NULL, NULL), 1500, 1500);
}

Test(world_replaced, flow_fields_in_a_battle)
{
    leap_about(load_shipped("skirmish", "battle", NULL), 0, 200);
}

Test(world_replaced, planners_and_attachments_in_the_village)
{
    leap_about(load_shipped("village", NULL, NULL), 0, 900);
}

Test(world_replaced, sensors_among_zombies)
{
    leap_about(load_shipped("zombies", NULL, NULL), 0, 300);
}

/* A stage whose precondition is false remembers that it has switched every row off. */
Test(world_replaced, a_stage_that_was_off_switches_the_new_rows_off)
{
    tac_sim *sim = start_sim(
        load_xml("<game><components><component name='C'/></components><types><type name='t'>"
                 "<component class='C'><activation>tick = 1</activation></component></type></types>"
                 "<scenario name='s'><spawn type='t' count='20'/></scenario></game>"),
        1, 1);
    tac_run *run = tac_sim_run(sim);
    tac_buffer first = {0};
    run_ticks(sim, 1);
    tac_snapshot_write(run->world, TAC_FILTER_ALL, &first);
    run_ticks(sim, 3);
    cr_assert(tac_snapshot_restore(run->world, tac_buffer_bytes(&first), NULL));
    tac_run_world_replaced(run);
    EXPECT(sim, "count(c in C where c.C.enabled) = 20");
    run_ticks(sim, 1);
    EXPECT(sim, "count(c in C where c.C.enabled) = 0");
    tac_buffer_free(&first);
    end_sim(sim);
}
