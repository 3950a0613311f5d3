/* Inputs: the state and commands that they become, and those who give them. */
#include "games.h"
#include "logic/command.h"
#include "support/game.h"
#include "world/schema.h"
#include <tactus/input.h>
#include <tactus/look.h>
#include <tactus/view.h>

#define INPUTS "<inputs><button name='fire'/><axis name='move'/><pointer name='aim'/></inputs>"
#define PAD(more)                                                                                  \
    "<game name='pad' tick-rate='60'>" INPUTS more                                                 \
    "<components><component name='Count' requires='Position'>"                                     \
    "  <field name='held' type='int'/><field name='presses' type='int'/>"                          \
    "  <add field='held' value='1' when='seat.Input.fire'/>"                                       \
    "  <add field='presses' value='1' when='seat.Input.fire_pressed'/>"                            \
    "  <add field='Position.x' value='seat.Input.move'/>"                                          \
    "</component></components>"                                                                    \
    "<types><type name='pawn'><component class='Count'/></type></types>"                           \
    "<scenario name='s'><spawn type='pawn' owner='1' name='pawn'/>"                                \
    "<spawn type='pawn' per-seat='true' count='100'/></scenario></game>"

enum { FIRE = TAC_COMMAND_FIRST_DECLARED, MOVE, AIM };

static tac_match *start(const char *xml) { return start_match(load_xml(xml), 1, 2); }
static const tac_content *content_of(tac_match *match)
{
    return tac_sim_content(tac_match_sim(match));
}

static void stop(tac_match *match)
{
    const tac_content *content = content_of(match);
    tac_match_destroy(match);
    tac_content_destroy((tac_content *)content);
}

#define HOLDS(expression) EXPECT(tac_match_sim(match), expression)

Test(input, a_value_holds_until_it_changes)
{
    tac_match *match = start(PAD(""));
    step_with(match, 1, "move value=-0.5\naim x=3 y=4\nfire down=true");
    step_to(match, 4);
    HOLDS("@pawn.Position.x = -2 and @pawn.Count.held = 4 and @pawn.Count.presses = 1");
    HOLDS("seat(1).Input.aim_x = 3 and seat(1).Input.aim_y = 4 and seat(1).Input.fire_tick = 1");
    HOLDS("seat(2).Input.move = 0 and not seat(2).Input.fire");
    step_with(match, 1, "fire down=true");
    HOLDS("@pawn.Count.presses = 1 and seat(1).Input.fire_tick = 1");
    step_with(match, 1, "fire down=false\nmove value=1\nmove value=0");
    HOLDS("@pawn.Position.x = -2.5 and @pawn.Count.held = 5");
    stop(match);
}

Test(input, a_press_within_one_tick_is_held_for_that_tick)
{
    tac_match *match = start(PAD(""));
    step_with(match, 1, "fire down=true\nfire down=false");
    HOLDS("seat(1).Input.fire and seat(1).Input.fire_pressed and not seat(1).Input.fire_down");
    step_to(match, 3);
    HOLDS("@pawn.Count.held = 1 and @pawn.Count.presses = 1 and not seat(1).Input.fire");
    stop(match);
}

Test(input, leaving_lets_go_and_still_has_the_games_effects)
{
    tac_match *match = start(
        PAD("<commands><command name='leave'><set field='@pawn.Count.held' to='-100'/></command>"
            "</commands>"));
    step_with(match, 1, "move value=1\naim x=3 y=4\nfire down=true");
    tac_match_give(match, &(tac_command){TAC_COMMAND_LEAVE, 1});
    step_to(match, 3);
    HOLDS("@pawn.Position.x = 1 and @pawn.Count.held = -100 and seat(1).Input.aim_x = 3");
    stop(match);
}

Test(input, no_state_of_a_machine_refuses_an_input)
{
    tac_match *match = start("<game seat-type='p'>" INPUTS
                             "<commands><command name='a'/><command name='b'/></commands>"
                             "<machine name='M'><state name='stunned' accepts='a'/></machine>"
                             "<types><type name='p'><component class='M'/></type></types></game>");
    step_to(match, 2);
    step_with(match, 1, "b\nmove value=1");
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_REFUSED), 1);
    HOLDS("seat(1).Input.move = 1");
    stop(match);
}

Test(input, reflection_names_them_even_in_a_stored_schema)
{
    tac_match *match = start(PAD(""));
    const tac_world *world = tac_match_world(match);
    tac_view *view = tac_view_create(world, 1);
    const tac_world *copy = tac_view_update(view, world);
    cr_assert_eq(tac_command_kind(copy, "fire"), FIRE);
    cr_assert_eq(tac_command_input(copy, FIRE), TAC_INPUT_BUTTON);
    cr_assert_eq(tac_command_input(copy, MOVE), TAC_INPUT_AXIS);
    cr_assert_str_eq(tac_input_kind_name(tac_command_input(copy, AIM)), "pointer");
    cr_assert_eq(tac_command_input(copy, TAC_COMMAND_LEAVE), TAC_INPUT_NONE);
    cr_assert_eq(tac_command_input(copy, 99), TAC_INPUT_NONE);
    cr_assert_eq(tac_command_input_field(copy, FIRE, 0), tac_world_field(copy, "Input.fire_down"));
    cr_assert_eq(tac_command_input_field(copy, AIM, 1), tac_world_field(copy, "Input.aim_y"));
    cr_assert_eq(tac_command_input_field(copy, MOVE, 1), -1);
    cr_assert_eq(tac_field_input(copy, tac_world_field(copy, "Input.fire_tick")), FIRE);
    cr_assert_eq(tac_field_input(copy, tac_world_field(copy, "Input.move")), MOVE);
    cr_assert_eq(tac_field_input(copy, tac_world_field(copy, "Count.held")), -1);
    cr_assert_eq(tac_field_input(copy, 0), -1);
    tac_view_destroy(view);
    stop(match);
}

Test(input, a_schema_whose_input_lacks_its_fields_is_refused)
{
    tac_match *match = start(PAD(""));
    const tac_world *world = tac_match_world(match);
    tac_schema damaged = *world->schema;
    tac_signature commands[AIM + 1];
    damaged.commands.items = memcpy(commands, damaged.commands.items, sizeof commands);
    commands[MOVE].input = TAC_INPUT_BUTTON;
    tac_buffer bytes = {0};
    tac_schema_write(&damaged, &bytes);
    tac_error error;
    cr_assert_null(tac_schema_read(tac_buffer_bytes(&bytes), &error));
    cr_assert_eq(error.status, TAC_ERROR_MALFORMED);
    tac_buffer_free(&bytes);
    stop(match);
}

static int32_t move_seen_by(const tac_match *match, int32_t seat)
{
    const tac_world *world = tac_match_world(match);
    tac_view *view = tac_view_create(world, seat);
    int32_t value =
        read_field(tac_view_update(view, world), tac_world_seat(world, 1), "Input.move");
    tac_view_destroy(view);
    return value;
}

Test(input, every_mirror_is_sent_them)
{
    tac_match *match = start(PAD(""));
    const tac_world *world = tac_match_world(match);
    step_with(match, 1, "move value=1");
    cr_assert_eq(move_seen_by(match, 2), TAC_ONE);
    cr_assert_not(world->schema->has_secrets);
    cr_assert_eq(tac_content_prediction(content_of(match)).predicts, TAC_PREDICTS_ALL);
    cr_assert_eq(tac_content_prediction(content_of(match)).max_ticks, 15);
    stop(match);
}

Test(input, with_secrets_only_their_owner_is)
{
    tac_match *match =
        start(PAD("<components><component name='Hand' predict='true'>"
                  "<field name='card' type='int' send='owner'/></component></components>"
                  "<types><type name='seat'><component class='Hand'/></type></types>"));
    step_with(match, 1, "move value=1");
    cr_assert_eq(move_seen_by(match, 1), TAC_ONE);
    cr_assert_eq(move_seen_by(match, 2), 0);
    cr_assert_eq(tac_content_prediction(content_of(match)).predicts, TAC_PREDICTS_MARKED);
    stop(match);
}

Test(input, a_game_that_denies_secrets_sends_them_to_all)
{
    tac_match *match =
        start("<game secrets='false'>" INPUTS "<components><component name='Hand'>"
              "<field name='card' type='int' send='none'/></component></components>"
              "<types><type name='seat'><component class='Hand'/></type></types></game>");
    const tac_world *world = tac_match_world(match);
    step_with(match, 1, "move value=1");
    cr_assert_eq(move_seen_by(match, 2), TAC_ONE);
    cr_assert_not(world->schema->has_secrets);
    stop(match);
}

static void count_lines(void *counts, const char *file, int32_t line, bool row_by_row)
{
    (void)line;
    ((int32_t *)counts)[row_by_row] += file != NULL;
}

Test(input, many_entities_read_them_in_batches)
{
    int32_t counts[2] = {0};
    tac_host host = {1, 1, .context = counts, .mark_line = count_lines};
    tac_content *content = load_xml(PAD(""));
    tac_match *match = tac_match_create(&(tac_sim_desc){content, 1, 2, .host = &host}, NULL);
    step_with(match, 1, "move value=1\nfire down=true");
    counts[0] = counts[1] = 0;
    step_to(match, 2);
    cr_assert(counts[false] > 0 && counts[true] == 0, "%d lines, %d by row", counts[0], counts[1]);
    HOLDS("sum(p in pawn, p.Count.held) = 202");
    stop(match);
}

Test(input, a_look_offers_no_default_button_or_figure_for_them)
{
    tac_match *match = start(PAD("<commands><command name='wave'/></commands>"));
    const tac_world *world = tac_match_world(match);
    tac_look *look = tac_look_load(tac_content_bundle(content_of(match)), world);
    int32_t button = tac_look_part(look, TAC_LOOK_ROOT, "button", 0);
    cr_assert_eq(tac_look_get_number(look, button, "command"), tac_command_kind(world, "wave"));
    cr_assert_not(tac_look_part(look, TAC_LOOK_ROOT, "button", 1));
    cr_assert_not(tac_look_part(look, TAC_LOOK_ROOT, "figure", 1));
    tac_look_destroy(look);
    stop(match);
}

/* --- The helper. */

/* Each command is written as its kind's initial and its values. */
static void expect_commands(const tac_world *world, const tac_commands *commands,
                            const char *expected)
{
    tac_buffer text = {0};
    for (int32_t i = 0; i < commands->count; i++) {
        const tac_command *command = &commands->items[i];
        tac_buffer_print(&text, "%s%c", i ? " " : "", *tac_command_name(world, command->kind));
        for (int32_t a = 0; a < command->argument_count; a++)
            tac_buffer_print(&text, ":%d", command->arguments[a]);
        cr_assert_eq(command->seat, 1);
    }
    cr_assert_str_eq(tac_buffer_text(&text), expected);
    tac_buffer_free(&text);
}

static void expect_flush(const tac_world *world, tac_inputs *inputs, const char *expected)
{
    tac_commands commands = {0};
    tac_inputs_flush(inputs, &commands);
    expect_commands(world, &commands, expected);
    tac_commands_free(&commands);
}

Test(input, only_changes_become_commands)
{
    tac_match *match = start(PAD(""));
    const tac_world *world = tac_match_world(match);
    tac_inputs *inputs = tac_inputs_create(world, 1);
    cr_assert_not(tac_inputs_set(inputs, TAC_COMMAND_LEAVE, 1, 0));
    cr_assert(tac_inputs_set(inputs, FIRE, false, 0));
    expect_flush(world, inputs, "");
    tac_inputs_set(inputs, AIM, 1, 2);
    tac_inputs_set(inputs, AIM, 3, 4);
    tac_inputs_set(inputs, MOVE, 5 * TAC_ONE, 9);
    expect_flush(world, inputs, "m:65536 a:3:4");
    tac_inputs_set(inputs, MOVE, 0, 0);
    tac_inputs_set(inputs, MOVE, TAC_ONE, 0);
    expect_flush(world, inputs, "");

    for (int i = 0; i < 6; i++) tac_inputs_set(inputs, FIRE, i % 2 ? 0 : 7, 0);
    expect_flush(world, inputs, "f:1 f:0");
    tac_inputs_set(inputs, FIRE, true, 0);
    expect_flush(world, inputs, "f:1");
    tac_inputs_set(inputs, FIRE, true, 0);
    expect_flush(world, inputs, "");
    tac_inputs_set(inputs, FIRE, false, 0);
    tac_inputs_set(inputs, FIRE, true, 0);
    expect_flush(world, inputs, "f:0 f:1");
    tac_inputs_release(inputs);
    expect_flush(world, inputs, "f:0 m:0");
    tac_inputs_destroy(inputs);
    stop(match);
}

Test(input, a_server_releases_a_seat_and_its_client_takes_hold_again)
{
    tac_match *match = start(PAD(""));
    const tac_world *world = tac_match_world(match);
    step_with(match, 1, "move value=1\naim x=3 y=4\nfire down=true");
    tac_inputs *inputs = tac_inputs_create(world, 1);
    expect_flush(world, inputs, "");
    tac_commands commands = {0};
    tac_commands_add_release(&commands, world, 2);
    tac_commands_add_release(&commands, world, 1);
    expect_commands(world, &commands, "f:0 m:0");
    for (int32_t i = 0; i < commands.count; i++) tac_match_give(match, &commands.items[i]);
    step_to(match, 2);

    tac_commands_clear(&commands);
    tac_commands_add(&commands, &(tac_command){FIRE, 1, .argument_count = 1, .arguments = {true}});
    tac_inputs_resync(inputs, world, &commands);
    expect_flush(world, inputs, "m:65536");
    tac_commands_free(&commands);
    tac_inputs_destroy(inputs);
    stop(match);
}

/* --- Computer players. */

/* Steps, and counts each input's commands. Every one must change its input. */
static void count_changes(tac_match *match, int32_t ticks, int32_t counts[AIM + 1])
{
    const tac_world *world = tac_match_world(match);
    int32_t held[AIM + 1][2] = {0};
    while (tac_world_tick(world) < ticks) {
        step_to(match, tac_world_tick(world) + 1);
        const tac_commands *commands = tac_match_commands(match);
        for (const tac_command *c = commands->items; c && c < commands->items + commands->count;
             c++) {
            cr_assert(memcmp(held[c->kind], c->arguments, sizeof held[0]) != 0);
            memcpy(held[c->kind], c->arguments, sizeof held[0]);
            counts[c->kind]++;
        }
    }
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_REFUSED), 0);
}

Test(input, the_random_player_holds_and_releases)
{
    tac_match *match = start(PAD(""));
    tac_match_set_computer(match, 1, 0);
    int32_t counts[AIM + 1] = {0};
    count_changes(match, 60 * 60, counts);
    for (int kind = FIRE; kind <= AIM; kind++)
        cr_assert(counts[kind] > 30 && counts[kind] < 400, "%d of kind %d", counts[kind], kind);
    HOLDS("@pawn.Count.held > 8 * @pawn.Count.presses and @pawn.Count.held < 1800");
    stop(match);
}

Test(input, the_games_own_player_sends_only_changes)
{
    tac_match *match = start(
        PAD("<components><component name='Mind'>"
            "  <send command='move'><value value='if(tick &lt; 50, 3, -1)'/></send>"
            "  <send command='aim'><x value='1'/></send><send command='aim'><x value='2'/></send>"
            "  <send command='fire' when='tick % 10 = 0'><down value='true'/></send>"
            "  <send command='fire'><down value='false'/></send>"
            "</component></components>"
            "<types><type name='mind'><component class='Mind'/></type></types>"
            "<computer><level name='only' type='mind' every='1'/></computer>"));
    tac_match_set_computer(match, 1, 0);
    int32_t counts[AIM + 1] = {0};
    count_changes(match, 95, counts);
    cr_assert(counts[MOVE] == 2 && counts[AIM] == 1 && counts[FIRE] == 18);
    HOLDS("@pawn.Count.presses = 9 and @pawn.Count.held = 9 and @pawn.Position.x = 49 - 45");
    stop(match);
}
