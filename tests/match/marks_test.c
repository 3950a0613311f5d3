/* Predicting from a view: what runs, on which entities, and what stands in for withheld values. */
#include <math.h>

#include "client.h"
#include "support/game.h"

static int32_t whole_of(const tac_world *world, tac_entity entity, const char *field)
{
    return read_field(world, entity, field) / TAC_ONE;
}

Test(marks, only_marked_components_and_commands_run_on_the_seats_own)
{
    client *c = client_create(
        load_xml("<game><components>"
                 "<component name='A' predict='true'><field name='n' type='int'/><add field='n' "
                 "value='1'/>"
                 "  <on event='ping'><add field='n' value='100'/></on></component>"
                 "<component name='B'><field name='n' type='int'/><add field='n' value='1'/>"
                 "  <on event='ping'><add field='n' value='100'/></on></component>"
                 "</components><events><event name='ping'/></events><types>"
                 "<type name='a'><component class='A'><activation>tick > 1</activation></component>"
                 "  <component class='B'/><component class='Motion' predict='true'><vx "
                 "value='1'/></component></type>"
                 "<type name='b' extends='a'><component class='A' predict='false'/>"
                 "  <component class='B' predict='true'/></type></types>"
                 "<commands><command name='ping' predict='true'><emit event='ping'/></command>"
                 "  <command name='pong'><emit event='ping'/></command></commands>"
                 "<scenario name='s'><spawn type='a' per-seat='true'/><spawn type='b' "
                 "owner='1'/></scenario></game>"),
        1, 2, true);
    client_give(c, "ping\npong", 3, 3);
    const tac_world *world = client_predict(c, 4);
    cr_assert(read_field(world, 1, "A.n") == 103 && read_field(world, 1, "B.n") == 0);
    cr_assert(read_field(world, 2, "A.n") == 0 && read_field(world, 2, "B.n") == 0);
    cr_assert(read_field(world, 3, "A.n") == 0 && read_field(world, 3, "B.n") == 104);
    cr_assert(whole_of(world, 1, "Position.x") == 4 && whole_of(world, 2, "Position.x") == 0);
    cr_assert_eq(whole_of(world, 3, "Position.x"), 4);
    int32_t a = tac_world_component(world, "A");
    cr_assert(tac_world_enabled(world, 1, a) && !tac_world_enabled(world, 2, a));
    client_verify_to(c, 2);
    cr_assert(tac_world_enabled(client_predict(c, 6), 2, a));
    client_destroy(c);
}

/* The gun's cooldown and the flare's life are never sent. Nobody owns a flare, and fog hides the
 * sender of an event that has gone. */
static const char flares[] =
    "<game predict-ticks='8'><inputs><button name='fire'/></inputs>"
    "<events><event name='out' presentation='true'/><event name='echo' "
    "presentation='true'/></events>"
    "<components>"
    "<component name='Gun' predict='true'><field name='ready' type='int' default='3' send='none' "
    "predict='true'/>"
    "  <set field='ready' to='tick + 10'/><emit event='echo' delay='12'/>"
    "  <spawn type='flare' owner='0'><component class='Burn'><until value='tick + "
    "12'/></component></spawn>"
    "</component>"
    "<component name='Burn' predict='true'><field name='until' type='int' send='none' "
    "predict='true'/>"
    "  <if test='tick >= Burn.until'><emit event='out'/><remove/></if></component>"
    "</components><types>"
    "<type name='gunner'><component class='Seen'/><component class='Vision'/>"
    "  <component class='Gun'><activation>seat.Input.fire and tick >= "
    "Gun.ready</activation></component></type>"
    "<type name='flare'><component class='Burn'/><component class='Motion' predict='true'><vx "
    "value='1'/></component></type>"
    "</types><scenario name='s'><spawn type='gunner' per-seat='true'>"
    "<component class='Position'><y value='100 * (owner - "
    "1)'/></component></spawn></scenario></game>";

Test(marks, withheld_values_are_estimated_and_spawns_stay_predicted)
{
    client *c = client_create(load_xml(flares), 1, 2, true);
    tac_match *future = start_match(c->content, 1, 2);
    client_give(c, "fire down=true", 1, 1);
    step_with(future, 1, "fire down=true");
    for (int32_t tick = 0; tick < 60; tick++) {
        client_verify_to(c, tick);
        step_to(future, tick + 6);
        const tac_world *world = client_predict(c, tick + 6);
        const tac_world *truth = tac_match_world(future);
        cr_assert_not(tac_world_alive(world, 4));
        for (int32_t n = 0; n < 3; n++) {
            tac_entity guessed = find_owned(world, "flare", 0, n);
            tac_entity real = find_owned(truth, "flare", 0, n);
            cr_assert_eq(!guessed, !real, "tick %d", tick);
            cr_assert_eq(read_field(world, guessed, "Position.x"),
                         read_field(truth, real, "Position.x"));
        }
    }
    cr_assert(c->confirmed == 10 && !c->cancelled && !c->unpredicted, "%d, %d, %d", c->confirmed,
              c->cancelled, c->unpredicted);
    cr_assert_eq(tac_predictor_status_of(c->predictor).rollbacks, 0);
    tac_match_destroy(future);
    client_destroy(c);
}

Test(marks, update_layers_do_not_stall_a_prediction)
{
    client *c = client_create(
        load_xml(
            "<game><layers name='Detail' near='eye'><layer name='close' within='1'/><layer "
            "name='far' every='4'/></layers><types>"
            "<type name='eye'><component class='Position'/></type><type name='a'><component "
            "class='Detail'/>"
            "<component class='Motion' predict='true'><vx value='1'/></component></type></types>"
            "<scenario name='s'><spawn type='a' owner='1'/></scenario></game>"),
        1, 1, true);
    client_verify_to(c, 9);
    cr_assert_eq(whole_of(client_predict(c, 12), 1, "Position.x"),
                 whole_of(c->truth, 1, "Position.x") + 3);
    client_destroy(c);
}

/* --- A native component that acts for every row that it sees. */

enum { COUNT, TALLY };

static void act(tac_step *step, const tac_rows *rows)
{
    for (int32_t row = 0; row < rows->count; row++) {
        tac_entity id = rows->ids[row];
        rows->fields[COUNT].values[row] = rows->count;
        tac_step_write(step, id, 1, TALLY, TAC_COMBINE_ADD, 1);
        tac_step_spawn(step, id, 2, 0);
        tac_step_send(step, 0, &(tac_sending){id, 0});
        tac_step_send(step, 0, &(tac_sending){id, 1});
        if (id == 2) tac_step_remove(step, id);
    }
}

Test(marks, a_native_sees_every_row_and_acts_only_for_the_predicted)
{
    static const tac_field_desc fields[] = {{"count", TAC_INT}, {"tally", TAC_INT}};
    static const tac_use uses[] = {{"Act.count", TAC_WRITE}, {"Act.tally", TAC_WRITE_OTHERS}};
    static const tac_component_desc desc = {"Act",
                                            1,
                                            .fields = fields,
                                            .field_count = 2,
                                            .uses = uses,
                                            .use_count = 2,
                                            .sends = "ping",
                                            .update = act};
    static const tac_component_desc *const natives[] = {&desc};
    tac_error error;
    tac_content *content = try_xml(
        "<game><events><event name='ping' presentation='true'/></events><types><type name='b'/>"
        "<type name='a'><component class='Act' predict='true'/></type></types>"
        "<scenario name='s'><spawn type='a' per-seat='true'/></scenario></game>",
        (tac_content_desc){.natives = {natives, 1}}, &error);
    cr_assert(content, "%s", error.message);
    client *c = client_create(content, 1, 2, true);
    const tac_world *world = client_predict(c, 1);
    cr_assert(read_field(world, 1, "Act.count") == 2 && read_field(world, 2, "Act.count") == 0);
    cr_assert_eq(read_field(world, 1, "Act.tally"), 1);
    cr_assert(tac_world_alive(world, 2) && tac_world_entity_count(world) == 3);
    cr_assert_eq(c->fates.count, 3); /* all but the rival's broadcast */
    client_destroy(c);
}

Test(marks, a_view_of_another_game_is_refused)
{
    client *c = client_create(load_xml(flares), 1, 2, true);
    tac_content *pond = load_pond(false);
    tac_match *other = start_match(pond, 1, 2);
    tac_error error;
    cr_assert_not(tac_predictor_verify_view(c->predictor, tac_match_world(other), NULL, &error));
    cr_assert_eq(error.status, TAC_ERROR_USAGE);
    cr_assert_not(
        tac_predictor_verify_view(c->predictor, tac_content_empty_world(c->content), NULL, NULL));
    cr_assert_eq(tac_world_tick(client_predict(c, 3)), 3);
    tac_match_destroy(other);
    tac_content_destroy(pond);
    client_destroy(c);
}

Test(marks, a_whole_world_serves_as_a_view_and_withholds_nothing)
{
    tac_content *content = load_xml(flares);
    tac_match *match = start_match(content, 1, 2);
    step_with(match, 1, "fire down=true");
    step_to(match, 5);
    tac_predictor *predictor = tac_predictor_create(&(tac_predictor_desc){content, 1, true});
    cr_assert(tac_predictor_verify_view(predictor, tac_match_world(match), NULL, NULL));
    cr_assert_eq(read_field(tac_predictor_predict(predictor, 12, NULL, NULL), 3, "Gun.ready"), 13);
    cr_assert_eq(read_field(tac_predictor_predict(predictor, 13, NULL, NULL), 3, "Gun.ready"), 23);
    tac_predictor_destroy(predictor);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

/* --- Skirmish. */

enum { LEAD = 4 };

static double gap(const tac_world *a, const tac_world *b, tac_entity id)
{
    return hypot(read_field(a, id, "Position.x") - read_field(b, id, "Position.x"),
                 read_field(a, id, "Position.y") - read_field(b, id, "Position.y")) /
           TAC_ONE;
}

Test(marks, a_worker_answers_a_click_at_once)
{
    client *c = client_create(load_shipped("skirmish", NULL, NULL), 1, 2, true);
    cr_assert_eq(tac_content_prediction(c->content).predicts, TAC_PREDICTS_MARKED);
    client_verify_to(c, 60);
    tac_entity worker = find_owned(c->truth, "worker", 1, 2);
    cr_assert_eq(gap(client_predict(c, 60 + LEAD), c->truth, worker), 0);
    tac_command move = {tac_command_kind(c->truth, "move"), 1, 0,      3,
                        {56 * TAC_ONE, 56 * TAC_ONE},       1, &worker};
    client_add(c, &move, 61 + LEAD, 61 + LEAD);
    client_verify_to(c, 61);
    cr_assert_float_eq(gap(client_predict(c, 61 + LEAD), c->truth, worker), 0.11, 0.005);
    for (int32_t tick = 62; tick < 120; tick++) {
        client_verify_to(c, tick);
        client_predict(c, tick + LEAD);
        for (int32_t i = 0; i < client_count(c, TAC_PREDICTOR_MOVED_KEY); i++)
            cr_assert_lt(abs(client_value(c, TAC_PREDICTOR_MOVED_X, i)) +
                             abs(client_value(c, TAC_PREDICTOR_MOVED_Y, i)),
                         TAC_ONE / 20);
    }
    cr_assert_float_eq(gap(c->predicted, c->truth, worker), 0.11 * LEAD, 0.02);
    client_destroy(c);
}

/* A second match runs ahead with the same commands, and so holds what the client is guessing. */
Test(marks, own_units_are_much_nearer_the_truth_than_in_the_view)
{
    client *c = client_create(load_shipped("skirmish", NULL, NULL), 1, 2, true);
    tac_match *future = start_match(c->content, 1, 2);
    const tac_world *truth = tac_match_world(future);
    tac_match_set_computer(future, 1, 3);
    tac_match_set_computer(future, 2, 3);
    tac_match_set_computer(c->server, 2, 3);
    double predicted_error = 0;
    double view_error = 0;
    while (truth->tick < 14000 && !tac_world_ended(truth)) {
        tac_match_step(future, NULL);
        const tac_commands *ran = tac_match_commands(future);
        for (int32_t i = 0; i < ran->count && ran->items[i].seat == 1; i++)
            client_add(c, &ran->items[i], truth->tick, truth->tick);
        client_verify_to(c, truth->tick - LEAD);
        const tac_world *world = client_predict(c, truth->tick);
        for (int32_t type = 1; truth->tick % 5 == 0 && type < tac_world_type_count(truth); type++) {
            int32_t rows = 0;
            const tac_entity *ids = tac_world_ids(truth, type, &rows);
            for (int32_t row = 0; row < rows; row++) {
                if (tac_world_owner(world, ids[row]) != 1 ||
                    !tac_type_has(truth, type, tac_world_component(truth, "Travel")))
                    continue;
                predicted_error += gap(world, truth, ids[row]);
                view_error += gap(c->truth, truth, ids[row]);
            }
        }
    }
    cr_log_info("errors: %.0f predicted, and %.0f in the view", predicted_error, view_error);
    cr_assert(view_error > 1000 && predicted_error < view_error / 4, "%f, %f", predicted_error,
              view_error);
    tac_match_destroy(future);
    client_destroy(c);
}

Test(marks, an_entity_is_predicted_from_when_the_seat_gains_it_until_it_loses_it)
{
    client *c = client_create(
        load_xml("<game><components><component name='A' predict='true'><field name='n' "
                 "type='int'/><field name='pace' type='int' default='5' send='none' "
                 "predict='true'/><add field='n' value='A.pace'/></component></components>"
                 "<types><type name='a'><component class='A'/></type></types><scenario "
                 "name='s'><spawn type='a' owner='2' name='it'/>"
                 "<trigger at='2'><become entity='@it' owner='1'/><step after='4'><become "
                 "entity='@it' owner='2'/></step></trigger></scenario></game>"),
        1, 2, true);
    client_verify_to(c, 1);
    cr_assert_eq(read_field(client_predict(c, 2), 1, "A.n"), 5);
    client_verify_to(c, 2);
    cr_assert_eq(read_field(client_predict(c, 5), 1, "A.n"), 25);
    client_verify_to(c, 6);
    cr_assert_eq(read_field(client_predict(c, 9), 1, "A.n"), 30);
    client_destroy(c);
}
