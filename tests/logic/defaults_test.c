/* The defaults of arguments, and vectors as arguments. */
#include <criterion/criterion.h>
#include <string.h>

#include "replay/translate.h"
#include "support/game.h"
#include <tactus/look.h>
#include <tactus/script.h>

#define GAME(more)                                                                                 \
    "<game seat-type='player'><commands><command name='aim'><arg name='n' type='int'/>" more       \
    "</command>" REST
#define REST                                                                                       \
    "<command name='again'><do command='aim'><n value='2'/></do></command></commands><enum "       \
    "name='pace' values='slow fast'/>"                                                             \
    "<components><component name='A'><field name='n' type='int'/><field name='at' "                \
    "type='vector'/><field name='pace' type='pace'/></component></components>"                     \
    "<types><type name='player'><component class='A'/></type></types><scenario name='s'/></game>"

static const char old_game[] = GAME("");
static const char new_game[] = GAME(
    "<arg name='power' type='int' min='1' max='9' default='2 + 3'/><arg name='at' type='vector' "
    "default='1.5, -2'/><arg name='pace' type='pace' default='fast'/><arg name='who' type='entity' "
    "default='none'/>"
    "<set field='A.n' to='n * power'/><set field='A.at' to='at'/><set field='A.pace' to='pace'/>");
enum { AIM = TAC_COMMAND_FIRST_DECLARED };

Test(defaults, stand_in_for_what_a_script_or_a_macro_leaves_out)
{
    tac_sim *sim = start_sim(load_xml(new_game), 1, 2);
    cr_assert_null(step_script(sim, 1, "aim n=3"));
    EXPECT(sim, "seat(1).A.n = 15 and seat(1).A.at = vector(1.5, -2) and seat(1).A.pace = fast");
    step_script(sim, 1, "aim at=4,5.5 power=1 n=3");
    EXPECT(sim, "seat(1).A.n = 3 and seat(1).A.at = vector(4, 5.5)");
    step_script(sim, 1, "aim at_y=7 n=3");
    EXPECT(sim, "seat(1).A.at = vector(1.5, 7)");
    step_script(sim, 2, "again");
    EXPECT(sim, "seat(2).A.n = 10 and seat(2).A.pace = fast");

    static const char *const slips[][2] = {{"aim power=1", "aim needs n="},
                                           {"aim n=1 at=4", "as in at=1.5,2"},
                                           {"aim n=1 at_x=1 at=4,5", "'at' is given twice"}};
    for (int32_t i = 0; i < TAC_COUNT(slips); i++) {
        tac_commands *list = tac_commands_create();
        tac_error error;
        cr_assert_not(tac_commands_parse(
            list, tac_sim_world(sim), 1,
            (tac_bytes){(const uint8_t *)slips[i][0], strlen(slips[i][0])}, &error));
        cr_expect(strstr(error.message, slips[i][1]), "%s", error.message);
        tac_commands_destroy(list);
    }
    end_sim(sim);
}

Test(defaults, complete_a_buttons_command)
{
    tac_content *content =
        load_xml("<game><commands><command name='aim'><arg name='x' type='fixed' default='1'/>"
                 "<arg name='y' type='fixed'/><arg name='power' type='int' default='5'/>"
                 "<arg name='n' type='int' default='6'/></command></commands><scenario name='s'/>"
                 "<look><button command='aim'><n value='2'/></button></look></game>");
    const tac_world *world = tac_content_empty_world(content);
    tac_look *look = tac_look_load(tac_content_bundle(content), world);
    const int32_t button = tac_look_part(look, TAC_LOOK_ROOT, "button", 0);
    int32_t given[16];
    cr_assert_eq(tac_look_arguments(look, button, world, 1, 0, 0, 7, 8, false, given), 4);
    cr_assert(given[0] == 7 && given[1] == 8 && given[2] == 5 && given[3] == 2);
    tac_look_destroy(look);
    tac_content_destroy(content);
}

Test(defaults, travel_with_the_schema)
{
    tac_content *content = load_xml(new_game);
    tac_buffer bytes = {0};
    tac_schema_write(tac_content_schema(content), &bytes);
    tac_schema *schema = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
    int32_t value = -1;
    cr_assert(!tac_argument_default(tac_command_argument(schema->empty_world, AIM, 0), &value) &&
              value == 0);
    cr_assert(tac_argument_default(tac_command_argument(schema->empty_world, AIM, 1), &value) &&
              value == 5);
    tac_commands *list = tac_commands_create();
    cr_assert(tac_commands_add_named(list, schema->empty_world, 1, "aim", NULL, 0, NULL));
    cr_assert_arr_eq(tac_commands_at(list, 0)->arguments,
                     ((int32_t[]){0, 5, 3 * TAC_ONE / 2, -2 * TAC_ONE, 1, 0}), 6 * sizeof(int32_t));
    tac_commands_destroy(list);
    tac_schema_destroy(schema);
    tac_buffer_free(&bytes);
    tac_content_destroy(content);
}

Test(defaults, complete_a_command_from_before_the_argument_existed)
{
    tac_content *before = load_xml(old_game);
    tac_sim *sim = start_sim(load_xml(new_game), 1, 2);
    const tac_command command =
        tac_command_translate(&(tac_command){AIM, 1, .argument_count = 1, .arguments = {4}},
                              tac_content_schema(before), tac_sim_world(sim)->schema);
    tac_sim_step(sim, &command, 1);
    EXPECT(sim, "seat(1).A.n = 20 and seat(1).A.at.y = -2");
    tac_content_destroy(before);
    end_sim(sim);
}

Test(defaults, serve_events_and_orders)
{
    EXPECT_AFTER("<game><events><event name='hit'><arg name='by' type='int' "
                 "default='4'/></event></events><orders name='Duty'><order name='go' for='9'><arg "
                 "name='far' type='fixed' default='2.5'/></order></orders>"
                 "<components><component name='A' requires='Duty'><field name='n' "
                 "type='int'/><emit event='hit' to='self'/><issue order='go'/><on event='hit'><add "
                 "field='n' value='by'/></on></component></components>"
                 "<types><type name='t'><component class='A'/></type></types><scenario "
                 "name='s'><spawn type='t'/></scenario></game>",
                 2, "entity(1).A.n = 8 and entity(1).Duty.far = 2.5");
}
