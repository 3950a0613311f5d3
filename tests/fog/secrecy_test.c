/* Tests that what a seat is sent and told under fog reveals nothing that it cannot see. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"
#include "world/delta.h"
#include "world/fog.h"
#include "world/hash.h"

/* Seat 1 has a town, with a barracks of seat 2 in sight, and a skirmish with an outpost. The rest
 * of seat 2 is far away, at `y`. */
static tac_sim *start(int32_t y, int32_t gold)
{
    static const char format[] =
        "<scenario name='test'><map file='maps/fords.tmx'/>"
        "<spawn type='spearman' count='4' owner='1'><component class='Position'><x value='34 + "
        "index'/><y value='30'/></component></spawn>"
        "<spawn type='archer' count='3' owner='2'><component class='Position'><x value='36 + "
        "index'/><y value='35'/></component></spawn>"
        "<spawn type='house' owner='2' name='outpost'><component class='Position'><x "
        "value='40'/><y value='30'/></component></spawn>"
        "<spawn type='barracks' owner='2' name='school'><component class='Position'><x "
        "value='29.5'/><y value='15.5'/></component></spawn>"
        "<spawn type='cavalry' owner='2' name='rider'><component class='Position'><x "
        "value='70'/><y value='%d'/></component></spawn>"
        "<spawn type='house' owner='2' name='hidden'><component class='Position'><x value='95'/><y "
        "value='%d'/></component></spawn>"
        "<set field='seat(2).Stock.gold' to='%d'/>"
        "<trigger at='200'><emit event='hit' to='@hidden'><damage value='%d'/></emit></trigger>"
        "</scenario>";
    tac_buffer xml = {0};
    tac_buffer_print(&xml, format, y, y, gold, gold / 10);
    tac_sim *sim = start_sim(load_with_scenario("skirmish", tac_buffer_text(&xml)), 1, 2);
    tac_buffer_free(&xml);
    return sim;
}

static tac_entity named(const tac_sim *sim, const char *name)
{
    return tac_world_named(tac_sim_world(sim), name);
}

static tac_entity first_of(const tac_sim *sim, const char *type, int32_t owner)
{
    const tac_world *world = tac_sim_world(sim);
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, tac_schema_type(world->schema, type), &rows);
    for (int32_t row = 0; row < rows; row++)
        if (tac_world_owner(world, ids[row]) == owner) return ids[row];
    return 0;
}

static void step(tac_sim *sim, int32_t variant)
{
    const tac_world *world = tac_sim_world(sim);
    const tac_entity units[] = {named(sim, "rider"), first_of(sim, "worker", 2)};
    const tac_entity school = named(sim, "school");
    tac_command order = {tac_command_kind(world, variant ? "patrol" : "move"),           2, 0,    3,
                         {(variant ? 60 : 90) * TAC_ONE, (variant ? 90 : 60) * TAC_ONE}, 2, units};
    if (variant && world->tick == 50)
        order = (tac_command){tac_command_kind(world, "train"),           2, 0,      1,
                              {tac_schema_type(world->schema, "blades")}, 1, &school};
    tac_sim_step(sim, &order, world->tick == 5 + 20 * variant || (variant && world->tick == 50));
}

Test(secrecy, a_seat_is_sent_the_same_bytes_whatever_the_unseen_do)
{
    tac_sim *sims[] = {start(80, 200), start(92, 900)};
    tac_view_filter sight = tac_view_filter_of_seat(tac_sim_world(sims[0])->schema, 1);
    tac_delta_writer *views[2];
    tac_hasher hashers[2] = {0};
    tac_buffer streams[2] = {0};
    for (int m = 0; m < 2; m++) {
        const tac_world *world = tac_sim_world(sims[m]);
        views[m] = tac_delta_writer_create(world, sight);
        tac_snapshot_write(world, sight, &streams[m]);
        while (world->tick < 600) {
            step(sims[m], m);
            tac_delta_writer_advance(views[m], world, &streams[m]);
            uint64_t hash = tac_world_hash(world, sight, &hashers[m]);
            tac_buffer_append(&streams[m], &hash, sizeof hash);
        }
        tac_snapshot_write(world, sight, &streams[m]);
        EXPECT(sims[m],
               "seat(1).Tally.killed + seat(1).Tally.lost > 0 and @hidden.Health.hp < 300");
    }
    EXPECT(sims[1], "sees(1, @school) and length(@school.Queue.items) = 1");
    cr_assert_neq(tac_sim_hash(sims[0]), tac_sim_hash(sims[1]));
    cr_assert_gt(streams[0].size, 20000);
    cr_assert_eq(streams[0].size, streams[1].size);
    cr_assert_arr_eq(streams[0].data, streams[1].data, streams[0].size);
    for (int m = 0; m < 2; m++) {
        tac_delta_writer_destroy(views[m]);
        tac_hasher_free(&hashers[m]);
        tac_buffer_free(&streams[m]);
        end_sim(sims[m]);
    }
}

Test(secrecy, the_hidden_get_the_answers_that_the_dead_do)
{
    tac_sim *sim = start(80, 200);
    const tac_world *world = tac_sim_world(sim);
    run_ticks(sim, 2);
    const tac_entity own = first_of(sim, "spearman", 1);
    const tac_entity others[] = {named(sim, "rider"), 99999};
    int32_t attack = tac_command_kind(world, "attack");
    int32_t stop = tac_command_kind(world, "stop");
    const tac_command commands[] = {{attack, 1, 0, 2, {others[0]}, 1, &own},
                                    {attack, 1, 0, 2, {others[1]}, 1, &own},
                                    {stop, 1, 0, 0, {0}, 1, &others[0]},
                                    {stop, 1, 0, 0, {0}, 1, &others[1]}};
    tac_sim_step(sim, commands, TAC_COUNT(commands));
    for (const tac_verdict *v = tac_sim_verdicts(sim); v < tac_sim_verdicts(sim) + 4; v += 2) {
        cr_assert(v[0].refusal && v[0].refusal == v[1].refusal);
        cr_assert_str_eq(v[0].reason, v[1].reason);
    }
    end_sim(sim);
}

Test(secrecy, a_hidden_unit_of_another_seat_is_not_moved_by_being_named)
{
    tac_sim *sim = start(80, 200);
    const tac_entity units[] = {first_of(sim, "spearman", 1), named(sim, "rider")};
    tac_sim_step(sim,
                 &(tac_command){tac_command_kind(tac_sim_world(sim), "move"),
                                1,
                                0,
                                3,
                                {20 * TAC_ONE, 40 * TAC_ONE},
                                2,
                                units},
                 1);
    cr_assert_eq(tac_sim_verdicts(sim)->refusal, TAC_ACCEPTED);
    EXPECT(sim,
           "@rider.Orders.order = none and count(u in spearman where u.Orders.order = move) = 1");
    end_sim(sim);
}

Test(secrecy, events_and_references_are_shown_only_with_what_they_are_about)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game seat-type='player'><events><event name='shout' presentation='true'>"
            "<arg name='at' type='entity'/></event></events>"
            "<components><component name='Crier'><field name='friend' type='entity'/>"
            "<emit event='shout'><at value='@far'/></emit><emit event='shout' to='seat'/>"
            "<remove when='tick = 2'/></component></components>"
            "<types><type name='player'/><type name='crier'><component class='Crier'/>"
            "<component class='Seen'/><component class='Vision'/></type></types><scenario name='s'>"
            "<spawn type='crier' owner='2' name='far'><component class='Position'><x "
            "value='50'/></component></spawn>"
            "<spawn type='crier' owner='2' name='near'><component class='Crier'><friend "
            "value='@far'/></component></spawn>"
            "<spawn type='crier' owner='1' name='own'/></scenario></game>"),
        1, 2);
    const tac_world *world = tac_sim_world(sim);
    tac_world *view = tac_world_create(world->schema);
    const tac_entity near = named(sim, "near");
    const tac_entity own = named(sim, "own");
    int32_t senders = tac_world_field(world, "event-shout.sender");
    for (int32_t tick = 1; tick <= 2; tick++) {
        run_ticks(sim, 1);
        tac_world_project(view, world, tac_view_filter_of_seat(world->schema, 1));
        cr_assert_eq(tac_world_get(world, TAC_WORLD_ID, senders), 6);
        cr_assert_eq(tac_world_get(view, TAC_WORLD_ID, senders), 3, "near's, and both of its own");
        cr_assert_eq(tac_world_get_item(view, TAC_WORLD_ID, senders, 0), tick == 1 ? near : 0);
        cr_assert_eq(tac_world_get_item(view, TAC_WORLD_ID, senders, 2), tick == 1 ? own : 0);
        cr_assert_eq(
            tac_world_get_item(view, TAC_WORLD_ID, tac_world_field(world, "event-shout.at"), 0), 0);
        cr_assert_eq(tac_world_get(view, near, tac_world_field(world, "Crier.friend")), 0);
        cr_assert_eq(tac_world_named(view, "far"), 0);
    }
    tac_world_project(view, world, TAC_FILTER_SPECTATOR);
    cr_assert_eq(tac_world_get(view, TAC_WORLD_ID, senders), 6);
    tac_world_destroy(view);
    end_sim(sim);
}

/* Returns the view of seat 1, which owns 100 towers. Each has a list that holds `max` values. */
static tac_world *view_of_towers(int32_t max, tac_sim **sim)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml,
                     "<game><components><component name='Store'><field name='items' type='int' "
                     "max='%d'/></component></components><types><type name='tower'>"
                     "<component class='Store'/><component class='Seen'/></type></types>"
                     "<scenario name='s'><spawn type='tower' count='50' owner='2'/>"
                     "<spawn type='tower' count='100' owner='1'/></scenario></game>",
                     max);
    *sim = start_sim(load_xml(tac_buffer_text(&xml)), 1, 2);
    tac_buffer_free(&xml);
    tac_world *view = tac_world_create(tac_sim_world(*sim)->schema);
    tac_world_project(view, tac_sim_world(*sim), tac_view_filter_of_seat(view->schema, 1));
    return view;
}

Test(secrecy, a_view_has_empty_rows_only_while_that_keeps_it_within_the_limit_of_values)
{
    for (int is_huge = 0; is_huge < 2; is_huge++) {
        tac_sim *sim = NULL;
        tac_world *view = view_of_towers(is_huge ? 1000000 : 1, &sim);
        const tac_table *towers = &view->tables[tac_schema_type(view->schema, "tower")];
        cr_assert_eq(towers->alive, 100);
        cr_assert(is_huge ? towers->rows == 100 : towers->rows > 100 && towers->rows <= 256);
        cr_assert_eq(tac_world_get(view, TAC_WORLD_ID, TAC_MATCH_ID_SPAN), 256);
        tac_world_destroy(view);
        end_sim(sim);
    }
}
