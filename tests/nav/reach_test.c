/* Tests reachable() on small fixed maps, and against what Travel then does. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "base/random.h"
#include "sim_harness.h"
#include <tactus/pool.h>

#define AREA(width, height)                                                                        \
    "<component class='Area'><width value='" width "'/><height value='" height "'/></component>"
#define GIANT                                                                                      \
    "<type name='giant'><component class='Travel'><radius value='0.9'/></component></type>"

/* A west room, a door one cell wide at (4, 1), a middle room, and a sealed east room. */
static const char rooms[] = "....@....@..\n"
                            ".........@..\n"
                            "....@....@..\n";

Test(reach, it_heeds_walls_the_walkers_size_and_a_range)
{
    tac_sim *sim = start_game(rooms,
                              "<types>" GIANT "</types>" SCENARIO(
                                  "<map file='map.map'/>" SPAWN("walker", "1.5", "1.5")
                                      SPAWN("giant", "2", "2") SPAWN("walker", "10.5", "1.5")),
                              0);
    EXPECT(sim, "reachable(entity(1), 7, 1) and not reachable(entity(2), 7, 1)");
    EXPECT(sim, "reachable(entity(1), entity(2)) and not reachable(entity(1), entity(3))");
    /* The walker's centre can come to x = 8.625, and the giant's to 3.1. */
    EXPECT(sim,
           "reachable(entity(1), entity(3), 1.9) and not reachable(entity(1), entity(3), 1.85)");
    EXPECT(sim, "reachable(entity(2), 7, 2, 3.95) and not reachable(entity(2), 7, 2, 3.85)");
    EXPECT(sim,
           "reachable(1, 1, 7, 1) and reachable(1, 1, entity(2)) and not reachable(1, 1, 11, 1)");
    EXPECT(sim, "not reachable(entity(1), 4.5, 0.5) and not reachable(entity(1), -1, 1) and "
                "reachable(entity(1), -1, 1.5, 1.5)");
    EXPECT(sim, "not reachable(entity(1), none, 100) and not reachable(none, 1, 1)");
    EXPECT(
        sim,
        "not reachable(entity(1), 32000, -32000, 30000) and reachable(entity(1), 20000, 1, 30000)");
    EXPECT(sim, "count(w in Travel where reachable(entity(1), w)) = 2");
    end_sim(sim);
}

Test(reach, with_no_map_everything_that_is_alive_can_be_reached)
{
    tac_sim *sim = start_game(NULL, SCENARIO(SPAWN("walker", "1", "1")), 0);
    EXPECT(sim, "reachable(entity(1), -500, 9000) and not reachable(entity(1), entity(2))");
    end_sim(sim);
}

Test(reach, a_command_sees_at_once_what_it_has_done_to_the_map)
{
    tac_sim *sim = start_game(
        rooms,
        "<components><component name='Counts'><field name='before' type='int'/><field name='after' "
        "type='int'/></component></components>"
        "<world><component class='Counts'/></world><commands><command name='shut'>"
        "<set field='world.Counts.before' to='count(w in walker where reachable(1, 1, w))'/>"
        "<set field='entity(3).Position.y' to='1.5'/>"
        "<set field='world.Counts.after' to='count(w in walker where reachable(1, 1, "
        "w))'/></command></commands>" SCENARIO("<map file='map.map'/>" SPAWN(
            "walker", "7", "1.5") "<spawn type='block'>" AT("4.5", "0.5")
                                                   AREA("1", "1") "</spawn>"),
        1);
    tac_sim_step(sim, &(tac_command){tac_command_kind(tac_sim_world(sim), "shut"), 1}, 1);
    EXPECT(sim, "world.Counts.before = 1 and world.Counts.after = 0");
    end_sim(sim);
}

Test(reach, a_search_sees_an_obstacle_that_an_earlier_command_has_spawned)
{
    tac_sim *sim = start_game(
        rooms,
        "<components><component name='Counts'><field name='each' type='int' max='2'/></component>"
        "</components><world><component class='Counts'/></world><commands><command name='shut'>"
        "<push field='world.Counts.each' value='count(w in walker where reachable(w, 1, 1))'/>"
        "<spawn type='block'>" AT("4.5", "1.5")
            AREA("1", "1") "</spawn></command></commands>" SCENARIO(
                "<map file='map.map'/><spawn type='walker' count='40'>" AT("7", "1.5") "</spawn>"),
        1);
    tac_command shut = {tac_command_kind(tac_sim_world(sim), "shut"), 1};
    tac_sim_step(sim, (tac_command[]){shut, shut}, 2);
    EXPECT(sim, "world.Counts.each[0] = 40 and world.Counts.each[1] = 0");
    end_sim(sim);
}

/* Gates drift over a door while they and the walkers ask, so a map that was read too early or too
 * late would show. */
Test(reach, batches_threads_the_tree_walker_and_a_fresh_cache_agree)
{
    tac_sim *sims[4] = {start_game(
        rooms,
        "<components><component name='Ask' requires='Position'><field name='found' type='int'/>"
        "<set field='Position.y' to='0.5 + (tick + id(self)) % 3' when='has(self, Obstacle)'/>"
        "<add field='found' value='if(reachable(self, 7, 1), 1, 0) + count(w in walker within 5 "
        "where reachable(self, w, 0.5))'/>"
        "</component></components><types><type name='gate' extends='block'><component "
        "class='Ask'/></type>"
        "<type name='asker' extends='walker'><component class='Ask'/><component "
        "class='Travel'><radius value='0'/></component></type>"
        "<type name='large' extends='asker'><component class='Travel'><radius "
        "value='0.6'/></component></type></types>" SCENARIO(
            "<map file='map.map'/><spawn type='gate'>" AT("4.5", "0.5")
                AREA("1", "1") "</spawn>"
                               "<spawn type='walker' count='6'>" AT(
                                   "1 + 2 * index",
                                   "1.5") "</spawn>"
                                          "<spawn type='large' count='2'>" AT(
                                              "2 + 5 * index",
                                              "1.5") "</spawn>"
                                                     "<spawn type='asker' count='600'>" AT(
                                                         "random(12.0)", "random(3.0)") "</spawn>"),
        0)};
    const tac_content *content = tac_sim_content(sims[0]);
    tac_host *pool = tac_pool_create(3);
    pool->grain = 1;
    for (int i = 1; i < 4; i++)
        sims[i] = tac_sim_create(&(tac_sim_desc){content, 1, .host = i == 1 ? pool : NULL}, NULL);
    tac_sim_walk_trees(sims[2]);
    for (int32_t tick = 1; tick <= 12; tick++) {
        cr_assert(tac_sim_restore(sims[3], tac_sim_snapshot(sims[0]), NULL));
        for (int i = 0; i < 4; i++) {
            run_ticks(sims[i], 1);
            cr_assert_eq(tac_sim_hash(sims[i]), tac_sim_hash(sims[0]), "sim %d, tick %d", i, tick);
        }
    }
    EXPECT(sims[0], "count(a in asker where a.Ask.found > 12) > 100");
    for (int i = 1; i < 4; i++) tac_sim_destroy(sims[i]);
    tac_pool_destroy(pool);
    end_sim(sims[0]);
}

Test(reach, on_random_maps_it_foretells_whether_travel_arrives)
{
    int32_t answers[2] = {0, 0};
    for (int32_t seed = 1; seed <= 40; seed++) {
        tac_rng rng = {(uint64_t)seed};
        char rows[14 * 15 + 1] = "";
        for (int32_t i = 0; i < 14 * 15; i++)
            rows[i] = (char)(i % 15 == 14                                          ? '\n'
                             : tac_rng_between(&rng, 0, 99) < (seed % 2 ? 33 : 10) ? '@'
                                                                                   : '.');
        char xml[2048];
        snprintf(xml, sizeof xml,
                 "<components><component name='Foretell' requires='Travel'><field name='can' "
                 "type='bool'/>"
                 "<set field='can' to='reachable(self, Travel.x, Travel.y, Travel.range)'/><set "
                 "field='Travel.going' to='true'/></component></components>"
                 "<types><type name='a'><component class='Travel'><radius value='%s'/></component>"
                 "<component class='Foretell'><activation>Travel.pace = "
                 "2</activation></component></type></types>" SCENARIO(
                     "<map file='map.map'/><spawn type='a'>" AT("7", "7") "</spawn>"),
                 seed % 2 ? "0.375" : "0.8");
        tac_sim *sim = start_game(rows, xml, 0);
        run_ticks(sim, 59);
        for (int32_t trial = 0; trial < 10; trial++) {
            put_value(sim, 1, "Travel.x", tac_rng_between(&rng, 0, 14 * TAC_ONE - 1));
            put_value(sim, 1, "Travel.y", tac_rng_between(&rng, 0, 14 * TAC_ONE - 1));
            put_value(sim, 1, "Travel.range",
                      trial % 2 * tac_rng_between(&rng, TAC_ONE, 3 * TAC_ONE));
            put_value(sim, 1, "Travel.pace", 2 * TAC_ONE);
            run_ticks(sim, 1);
            put_value(sim, 1, "Travel.pace", TAC_ONE);
            for (int32_t ticks = 0; ticks < 500 && value_of(sim, 1, "Travel.going"); ticks++)
                run_ticks(sim, 1);
            run_ticks(sim, 2);
            cr_assert_eq(value_of(sim, 1, "Foretell.can"), value_of(sim, 1, "Travel.arrived"),
                         "seed %d, trial %d", seed, trial);
            answers[value_of(sim, 1, "Foretell.can")]++;
        }
        end_sim(sim);
    }
    cr_assert(answers[0] > 50 && answers[1] > 50);
}
