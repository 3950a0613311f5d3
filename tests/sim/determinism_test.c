/* One match, however it is run. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "support/churn.h"
#include <tactus/match.h>
#include <tactus/pool.h>

enum { PLAIN, PORTABLE, WALKED, RESTORED, THREADED, WAYS, SEATS = 3 };

static void play_every_way(tac_content *content, uint64_t seed, int32_t ticks)
{
    static const char *const names[WAYS] = {"", "with no vectors", "by walking trees",
                                            "from snapshots", "on threads"};
    tac_sim *sims[WAYS];
    tac_player *players[SEATS];
    tac_commands commands = {0};
    tac_rng rng = {seed};
    tac_host *pool = tac_pool_create(2 + (int32_t)(seed % 3));
    pool->grain = 128;
    for (int w = 0; w < WAYS; w++)
        sims[w] = tac_sim_create(&(tac_sim_desc){content, seed, SEATS, w == PORTABLE,
                                                 .host = w == THREADED ? pool : NULL},
                                 NULL);
    for (int s = 0; s < SEATS; s++) players[s] = tac_player_create(NULL, s + 1, seed, 0);
    tac_sim_walk_trees(sims[WALKED]);

    for (int32_t tick = 1; tick <= ticks; tick++) {
        if (tac_rng_between(&rng, 0, 5) == 0) {
            tac_sim *fresh = tac_sim_create(
                &(tac_sim_desc){content, seed, .snapshot = tac_sim_snapshot(sims[RESTORED])}, NULL);
            tac_sim_destroy(sims[RESTORED]);
            sims[RESTORED] = fresh;
        }
        tac_commands_clear(&commands);
        for (int s = 0; s < SEATS; s++)
            tac_player_think(players[s], tac_sim_world(sims[PLAIN]), &commands);
        for (int w = 0; w < WAYS; w++) tac_sim_step(sims[w], commands.items, commands.count);
        for (int w = 1; w < WAYS; w++)
            cr_assert_eq(tac_sim_hash(sims[w]), tac_sim_hash(sims[PLAIN]), "seed %d, tick %d, %s",
                         (int)seed, tick, names[w]);
    }
    for (int i = 0; i <= WALKED; i++) cr_assert_eq(tac_sim_overflows(sims[i])->count, 0);
    for (int w = 0; w < WAYS; w++) tac_sim_destroy(sims[w]);
    for (int s = 0; s < SEATS; s++) tac_player_destroy(players[s]);
    tac_pool_destroy(pool);
    tac_commands_free(&commands);
    tac_content_destroy(content);
}

Test(determinism, holds_through_spawns_removals_and_lists)
{
    for (uint64_t seed = 1; seed <= 4; seed++) play_every_way(load_churn(), seed, 100);
}

Test(determinism, holds_in_a_match_with_commands)
{
    for (uint64_t seed = 1; seed <= 3; seed++)
        play_every_way(load_shipped("zombies", "outbreak", NULL), seed, 600);
    play_every_way(load_shipped("zombies", "siege", NULL), 1, 1200);
}

Test(determinism, holds_on_the_field_at_every_density)
{
    static const char *const params[] = {"count=900 spacing=200", "count=1300 spacing=60",
                                         "count=1000 spacing=6", "count=700 side=1"};
    for (int32_t i = 0; i < TAC_COUNT(params); i++)
        play_every_way(load_shipped("zombies", "field", params[i]), (uint64_t)i, 50);
}

Test(determinism, the_seed_matters)
{
    tac_content *content = load_shipped("zombies", NULL, NULL);
    tac_sim *a = start_sim(content, 1, 1);
    tac_sim *b = start_sim(content, (UINT64_C(1) << 32) + 1, 1);
    cr_assert_neq(tac_sim_hash(a), tac_sim_hash(b));
    tac_sim_destroy(a);
    end_sim(b);
}
