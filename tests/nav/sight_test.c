/* Tests Team, Sensor, Nearby and Sight through a game. */
#include <criterion/criterion.h>

#include "sim_harness.h"

#define LOOKOUT(name, sensor, nearby)                                                              \
    "<type name='" name                                                                            \
    "'><component class='Sight'/><component class='Visible'/><component class='Sensor'>" sensor    \
    "</component><component class='Nearby'><range value='7'/>" nearby "</component></type>"
#define SIGHTED "<needs_sight value='true'/>"
#define OWNED(type, owner, x, y)                                                                   \
    "<spawn type='" type "' owner='" owner "' name='" type owner "'>" AT(x, y) "</spawn>"
#define BOX "<component class='Area'><width value='3'/><height value='3'/></component>"

static const char screen[] = "................\n"
                             "......@.........\n"
                             "................\n"
                             "................\n"
                             "................\n"
                             "................\n";

/* From (4.5, 1.5), seat 2 is 3 away behind the wall, seat 3 is 4 away, and seat 4 is 2 away. */
static tac_sim *start_lookouts(void)
{
    return start_game(
        screen,
        "<types><type name='mark'><component class='Visible'/></type>" LOOKOUT(
            "nose", "<sees value='rivals'/>", "")
            LOOKOUT("eye", "<sees value='rivals'/>" SIGHTED, SIGHTED)
                LOOKOUT("medic", "<sees value='friends'/>", "") "</types>" SCENARIO(
                    "<map file='map.map'/>" OWNED("nose", "1", "4.5", "1.5")
                        OWNED("eye", "1", "4.5", "1.5") OWNED("mark", "2", "7.5", "1.5")
                            OWNED("mark", "3", "4.5", "5.5") OWNED("mark", "4", "2.5", "1.5")
                                OWNED("medic", "2", "15.5", "5.5")),
        4);
}

Test(sight, seats_are_rivals_until_they_share_a_team)
{
    tac_sim *sim = start_lookouts();
    run_ticks(sim, 1);
    EXPECT(
        sim,
        "@nose1.Sensor.target = @mark4 and @nose1.Nearby.rivals = 3 and @nose1.Nearby.friends = 1");
    EXPECT(sim, "@medic2.Sensor.target = @mark2");
    put_value(sim, 1, "Team.number", 2);
    put_value(sim, 4, "Team.number", 2);
    run_ticks(sim, 1);
    EXPECT(
        sim,
        "@nose1.Sensor.target = @mark2 and @nose1.Nearby.rivals = 2 and @nose1.Nearby.friends = 2");
    end_sim(sim);
}

Test(sight, one_that_needs_sight_looks_past_the_nearest_if_a_wall_hides_it)
{
    tac_sim *sim = start_lookouts();
    put_value(sim, 1, "Team.number", 2);
    put_value(sim, 4, "Team.number", 2);
    run_ticks(sim, 1);
    EXPECT(sim,
           "@eye1.Sensor.target = @mark3 and @eye1.Sensor.distance = 4 and @eye1.Sensor.dy = 4 and "
           "@eye1.Nearby.rivals = 1");
    put_value(sim, 3, "Team.number", 2);
    run_ticks(sim, 1);
    EXPECT(sim, "@eye1.Sensor.target = @medic2 and @eye1.Nearby.rivals = 0");
    end_sim(sim);
}

Test(sight, an_opaque_obstacle_hides_what_is_behind_it_but_not_itself)
{
    tac_sim *sim =
        start_game(screen,
                   "<types><type name='eye'><component class='Sight'/></type><type "
                   "name='pond'><component class='Obstacle'>"
                   "<opaque value='false'/></component></type></types>" SCENARIO(
                       "<map file='map.map'/>" SPAWN("eye", "0.5", "4.5") "<spawn type='pond'>" AT(
                           "3.5", "4.5") BOX "</spawn><spawn type='block'>" AT("9.5", "4.5") BOX
                       "</spawn>" SPAWN("eye", "6.5", "4.5") SPAWN("eye", "13.5", "4.5")),
                   0);
    for (tac_entity target = 2; target <= 6; target++) {
        put_value(sim, 1, "Sight.target", target);
        run_ticks(sim, 1);
        cr_assert_eq(value_of(sim, 1, "Sight.seen"), target < 5 ? target : 0, "target %d", target);
    }
    end_sim(sim);
}

Test(sight, a_game_may_use_the_names_of_what_a_sensor_can_do_without)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game><components><component name='Team'><field name='colour' type='int'/></component>"
            "<component name='Obstacle'><field name='opaque' "
            "type='fixed'/></component></components><types>"
            "<type name='a'><component class='Team'/><component class='Obstacle'/><component "
            "class='Visible'/>"
            "<component class='Sensor'><sees value='rivals'/>" SIGHTED
            "</component></type></types>" SCENARIO(OWNED("a", "1", "0", "0")
                                                       OWNED("a", "2", "3", "4")) "</game>"),
        1, 2);
    run_ticks(sim, 1);
    EXPECT(sim, "@a1.Sensor.target = @a2 and @a1.Sensor.distance = 5");
    end_sim(sim);
}
