/* A steady tick does not allocate. The linker sends the engine's calls to the allocator here. */
#include <criterion/criterion.h>

#include "env/trial.h"
#include "support/game.h"
#include "world/delta.h"
#include <tactus/match.h>

static long *allocations(void)
{
    static long count;
    return &count;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        ++*allocations();                                                                          \
        return __real_##name arguments;                                                            \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Counts calls during the second stretch of ticks, each with its commands, hash and delta. */
static long count_allocations(tac_sim *sim, int32_t warm_up, int32_t ticks)
{
    const tac_world *world = tac_sim_world(sim);
    tac_player *player = tac_player_create(NULL, 1, 1, 0);
    tac_delta_writer *view =
        tac_delta_writer_create(world, tac_view_filter_of_seat(world->schema, 1));
    tac_commands commands = {0};
    tac_buffer delta = {0};
    long counts[2] = {0};
    for (int32_t tick = 0; tick < warm_up + ticks; tick++) {
        tac_commands_clear(&commands);
        tac_player_think(player, world, &commands);
        long before = *allocations();
        tac_sim_step(sim, commands.items, commands.count);
        tac_sim_hash(sim);
        delta.size = 0;
        tac_delta_writer_advance(view, world, &delta);
        counts[tick >= warm_up] += *allocations() - before;
    }
    cr_assert_gt(counts[0], 0, "the first ticks do allocate, so the count must see them");
    tac_buffer_free(&delta);
    tac_commands_free(&commands);
    tac_delta_writer_destroy(view);
    tac_player_destroy(player);
    return counts[1];
}

Test(allocation, none_in_the_village)
{
    tac_sim *sim = start_sim(load_shipped("village", NULL, "day=400"), 1, 1);
    cr_assert_eq(count_allocations(sim, 4000, 2000), 0);
    end_sim(sim);
}

Test(allocation, none_among_colliders_and_rays)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game><components><component name='Gas' requires='Motion Collider'>"
            "<field name='hits' type='int'/><field name='room' type='fixed'/>"
            "<set field='room' to='ray_distance(self, 9, 2)'/>"
            "<set field='Motion.vx' to='random(-0.3, 0.3) - Position.x / 100'/>"
            "<set field='Motion.vy' to='random(-0.3, 0.3) - Position.y / 100'/>"
            "<on event='contact'><add field='hits' value='1'/></on></component></components>"
            "<types><type name='atom'><component class='Gas'/></type>"
            "<type name='post'><component class='Collider'/></type></types><scenario name='s'>"
            "<spawn type='post'/><spawn type='atom' name='one'/><spawn type='atom' count='60'/>"
            "</scenario></game>"),
        1, 1);
    cr_assert_eq(count_allocations(sim, 200, 200), 0);
    EXPECT(sim, "@one.Gas.hits > 50");
    end_sim(sim);
}

Test(allocation, none_on_the_field)
{
    tac_sim *sim = start_sim(load_shipped("zombies", "field", "count=3000"), 1, 1);
    cr_assert_eq(count_allocations(sim, 100, 300), 0);
    end_sim(sim);
}

Test(allocation, none_in_a_match_with_commands_deaths_and_arrivals)
{
    tac_sim *sim = start_sim(load_shipped("zombies", "outbreak", "count=30 survivors=12"), 1, 1);
    cr_assert_eq(count_allocations(sim, 6000, 3000), 0); /* by then, every type has appeared */
    EXPECT(sim, "seat(1).Score.kills > 10");
    end_sim(sim);
}

/* The batch repeats an episode, so that its tables and its lists of commands have grown enough. */
Test(allocation, none_in_an_environments_steps)
{
    trial t = trial_start(load_shipped("duel", NULL, NULL), NULL, "ar", (tac_env_batch_desc){0});
    long count = 0;
    for (int32_t episode = 0; episode < 3; episode++) {
        cr_assert(tac_env_batch_reset(t.batch, NULL, &(uint64_t){1}, NULL));
        count = -*allocations();
        trial_play(&t, 1500);
        count += *allocations();
        cr_assert(episode || count > 0);
    }
    cr_assert_eq(count, 0);
    trial_end(&t);
}
