/* Tests Gate, which lets one team through an obstacle, against both Travel and reachable(). */
#include <criterion/criterion.h>

#include "sim_harness.h"

#define OWNED(type, owner, name, x, y)                                                             \
    "<spawn type='" type "' owner='" owner "' name='" name "'>" AT(x, y) "</spawn>"

/* The only way east is through the gate at (4, 1). Seats 1 and 2 are a team. */
static tac_sim *start_yard(const char *components)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "%s<types><type name='gate'><component class='Gate'/><component class='Obstacle'/>"
        "<component class='Area'><width value='1'/><height "
        "value='1'/></component></type></types>" SCENARIO(
            "<map file='map.map'/>" OWNED("gate", "1", "gate", "4.5", "1.5")
                OWNED("walker", "1", "own", "2.5", "1.5") OWNED("walker", "2", "ally", "1.5", "0.5")
                    OWNED("walker", "3", "rival", "0.5",
                          "2.5") "<set field='seat(1).Team.number' to='7'/><set "
                                 "field='seat(2).Team.number' to='7'/>"),
        components);
    tac_sim *sim = start_game("....@.....\n..........\n....@.....\n", tac_buffer_text(&xml), 3);
    tac_buffer_free(&xml);
    return sim;
}

enum { GATE = 4, OWN, ALLY, RIVAL }; /* the seats' entities come first */

static void send_all_east(tac_sim *sim)
{
    for (tac_entity unit = OWN; unit <= RIVAL; unit++) send_to(sim, unit, 8.5, 0.5 + (unit - OWN));
    run_ticks(sim, 100);
}

Test(gate, its_owner_and_an_ally_pass_and_a_rival_does_not)
{
    tac_sim *sim = start_yard("");
    EXPECT(sim, "reachable(@own, 8, 1) and reachable(@ally, 8, 1, 0.5)");
    EXPECT(sim, "not reachable(@rival, 8, 1) and not reachable(1, 1, 8, 1)");
    EXPECT(sim, "count(w in walker where reachable(w, 8, 1)) = 2");
    send_all_east(sim);
    EXPECT(sim, "@own.Travel.arrived and @ally.Travel.arrived and @ally.Position.x > 8");
    EXPECT(sim, "not @rival.Travel.going and not @rival.Travel.arrived and @rival.Position.x < 4");
    end_sim(sim);
}

Test(gate, one_that_stops_admitting_its_team_stops_a_unit_that_is_on_its_way)
{
    tac_sim *sim = start_yard("");
    send_to(sim, ALLY, 8.5, 1.5);
    run_ticks(sim, 2);
    put_value(sim, GATE, "Gate.admits_team", false);
    run_ticks(sim, 100);
    EXPECT(sim, "not reachable(@ally, 8, 1) and not @ally.Travel.going and @ally.Position.x < 4");
    end_sim(sim);
}

Test(gate, it_follows_a_change_of_teams)
{
    tac_sim *sim = start_yard("");
    run_ticks(sim, 1);
    put_value(sim, 2, "Team.number", 0);
    put_value(sim, 3, "Team.number", 7);
    send_to(sim, RIVAL, 8.5, 2.5);
    run_ticks(sim, 100);
    send_all_east(sim);
    EXPECT(sim, "@rival.Position.x > 8 and @ally.Position.x < 4 and not reachable(@ally, 8, 1)");
    end_sim(sim);
}

Test(gate, a_games_own_component_of_that_name_lets_nobody_through)
{
    tac_sim *sim =
        start_yard("<components><component name='Gate'><field name='locked' type='bool'/>"
                   "</component></components>");
    send_all_east(sim);
    EXPECT(sim, "count(w in walker where w.Position.x < 4 and not reachable(w, 8, 1)) = 3");
    end_sim(sim);
}
