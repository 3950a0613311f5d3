/* ray_distance() and ray_hit(). The random games of tests/compiled compare their paths. */
#include <string.h>

#include "harness.h"

static tac_sim *start_range(void)
{
    return start_scene("..........@.\n..........@.\n............\n.@..........\n@...........\n",
                       MOVER(man, HALF SET(layers, 2)) FIXTURE(zone, HALF SET(trigger, true)),
                       SPAWN(man, a, AT(1, 1)) SPAWN(zone, z, AT(3, 1)) SPAWN(man, b, AT(5, 1))
                           SPAWN(wall, w, AT(8, 2.5) SIZED(2, 1)));
}

Test(rays, give_the_first_solid_thing_on_their_layers)
{
    tac_sim *sim = start_range();
    EXPECT(sim, "ray_hit(@a, 20, 0) = @b and ray_distance(@a, 20, 0) = 3.5");
    EXPECT(sim, "ray_hit(@a, 20, 0, 1) = none and ray_distance(@a, 20, 0, 1) = 9");
    EXPECT(sim, "ray_hit(0.5, 2.5, 20, 0) = @w and ray_distance(0.5, 2.5, 20, 0) = 6.5");
    EXPECT(sim, "ray_hit(@a, 3, 0) = none and ray_distance(@a, 3, 0) = 3");
    EXPECT(sim, "ray_distance(@a, 3, 4, 0) = 5 and ray_distance(@a, 0, 0) = 0");
    EXPECT(sim,
           "ray_hit(2, 5, 6, -8, 2) = @b and abs(ray_distance(2, 5, 6, -8, 2) - 4.5) < 0.0001");
    end_sim(sim);
}

Test(rays, stop_at_seams_corners_and_the_edge_of_the_map)
{
    tac_sim *sim = start_range();
    EXPECT(sim, "ray_distance(7, 1, 20, 0) = 3");
    EXPECT(sim, "abs(ray_distance(0.5, 3.5, 1, 1) - sqrt(0.5)) < 0.0001");
    EXPECT(sim, "ray_distance(5, 4, 0, 8000) = 1 and ray_distance(10.5, 0.5, -5, 0) = 0");
    EXPECT(sim, "ray_distance(10, 0.5, -2, 0) = 2 and ray_distance(-1, 1, 5, 0) = 0");
    end_sim(sim);
}

Test(rays, reach_across_the_world)
{
    tac_sim *sim = start_scene(NULL, "", SPAWN(wall, w, AT(16000, 0) SIZED(0, 2)));
    EXPECT(sim, "ray_hit(-16000, 0, 32767, 1) = @w");
    EXPECT(sim, "abs(ray_distance(-16000, 0, 32767, 1) - 32000) < 0.002");
    EXPECT(sim, "ray_distance(32767, 32767, 32767, 32767) > 32767");
    end_sim(sim);
}

Test(rays, see_what_an_earlier_command_on_the_tick_has_done)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game><components><component name='Seen'><field name='far' type='fixed' max='4'/>"
            "</component></components><world><component class='Seen'/></world><types>"
            "<type name='post'>" PART(
                Collider, HALF) "</type></types><commands>"
                                "<command name='look'><push field='world.Seen.far' "
                                "value='ray_distance(0, 0, 20, 0)'/>"
                                "<set field='@p.Position.x' to='8'/>"
                                "<push field='world.Seen.far' value='ray_distance(0, 0, 20, 0)'/>"
                                "<spawn type='post'>" AT(3, 0) "</spawn></command></commands>"
                                                               "<scenario name='s'>" SPAWN(
                                                                   post, p,
                                                                   AT(10, 0)) "</scenario></game>"),
        1, 1);
    const tac_command look = {tac_command_kind(tac_sim_world(sim), "look"), 1};
    tac_sim_step(sim, (tac_command[]){look, look}, 2);
    EXPECT(sim, "world.Seen.far[0] = 9.5 and world.Seen.far[1] = 7.5 and world.Seen.far[2] = 2.5");
    end_sim(sim);
}

Test(rays, hit_nothing_in_a_game_with_no_map_and_its_own_collider)
{
    tac_sim *sim = start_sim(
        load_xml("<game><components><component name='Collider' requires='Position'>"
                 "<field name='radius' type='fixed' default='1'/></component></components><types>"
                 "<type name='post'>" PART(Collider, "") "</type></types><scenario name='s'>" SPAWN(
                     post, p, AT(3, 0)) "</scenario></game>"),
        1, 1);
    EXPECT(sim, "ray_distance(0, 0, 5, 0) = 5");
    end_sim(sim);
}

Test(rays, mistakes_are_explained)
{
    static const char *const cases[][2] = {
        {"ray_hit(1, 2, 3) = none", "an entity or an x and a y, then dx and dy"},
        {"ray_hit(self, 1, 2, 3, 4) = none", "as in ray_hit(self, 10, 0, 1)"},
        {"ray_distance(self, 1) > 0", "takes from 3 to 5 arguments"},
        {"ray_distance(self, 1, 0, 0.5) > 0", "int"},
        {"ray_hits(self, 1, 0) = none", "did you mean 'ray_hit'"}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer xml = {0};
        tac_buffer_print(&xml,
                         "<game><types><type name='a'><component class='Collider'><activation>%s"
                         "</activation></component></type></types></game>",
                         cases[i][0]);
        tac_error error;
        cr_assert_null(try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, &error));
        cr_expect(strstr(error.message, cases[i][1]), "%s", error.message);
        tac_buffer_free(&xml);
    }
}
