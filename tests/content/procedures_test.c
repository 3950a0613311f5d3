/* Procedures: how a call is expanded, and how a mistake in one is reported. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"

#define GAME(procedures, effects) "<game>" procedures START effects END
#define START                                                                                      \
    "<components><component name='A'><field name='n' type='int' default='3'/><field name='m' "     \
    "type='enum' values='calm cross'/><field name='v' type='vector'/><field name='l' type='int' "  \
    "max='8'/>"
#define END                                                                                        \
    "</component></components><types><type name='big-t'><component "                               \
    "class='A'/></type></types><scenario name='s'><spawn type='big-t' "                            \
    "count='6'/></scenario></game>"

Test(procedures, evaluate_arguments_once_at_the_call)
{
    EXPECT_AFTER(GAME("<procedure name='p' of='k'><set field='n' to='0'/><push field='l' "
                      "value='k'/><push field='l' value='k'/></procedure>",
                      "<call procedure='p'><k value='A.n * 2'/></call><call procedure='p' "
                      "when='A.n > 0'><k value='1'/></call>"),
                 1, "sum(c in entity(1).A.l, c) = 12");
}

Test(procedures, take_labels_types_vectors_and_lists)
{
    EXPECT_AFTER(
        GAME("<procedure name='p' of='mood kind at pile'><set field='n' to='0'/><set field='m' "
             "to='mood'/><set field='v' to='at * 2'/><push field='pile' value='4'/><set "
             "field='pile[0]' to='pile[0] + length(pile)'/><spawn type='kind'/></procedure>",
             "<call procedure='p'><mood value='if(A.n = 3, cross, calm)'/><kind value='big-t'/><at "
             "value='1, A.n'/><pile value='A.l'/></call>"),
        1,
        "entity(1).A.m = cross and entity(1).A.v = vector(2, 6) and entity(1).A.l[0] = 5 and "
        "count(z in A) = 12");
}

Test(procedures, have_their_own_names_and_random_numbers)
{
    EXPECT_AFTER(GAME("<procedure name='p' of='b'><let name='a' value='random(1000000)'/><push "
                      "field='l' value='a + b'/></procedure>",
                      "<let name='a' value='7'/><let name='b' value='8'/><call procedure='p'><b "
                      "value='0'/></call><call procedure='p'><b value='0'/></call><set field='n' "
                      "to='a * b'/>"),
                 1, "entity(1).A.l[0] != entity(1).A.l[1] and entity(1).A.n = 56");
}

static void write_down(void *log, const tac_diagnostic *d)
{
    tac_buffer_print(log, "%d: %s\n", d->line, d->message);
}

Test(procedures, report_a_mistake_once_with_its_first_call)
{
    tac_buffer log = {0};
    cr_assert_null(try_xml(GAME("<procedure name='p'>\n<set field='n' to='A.nn'/></procedure>",
                                "\n<call procedure='p'/>\n<call procedure='p'/>"),
                           (tac_content_desc){.report = write_down, .report_context = &log}, NULL));
    cr_assert_str_eq(tac_buffer_text(&log),
                     "2: A has no field 'nn'; did you mean 'n'? (in the call at game.xml:3)\n");
    tac_buffer_free(&log);
}

Test(procedures, cannot_inflate_a_small_game)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<game><procedure name='p15'/>");
    for (int32_t i = 0; i < 15; i++) {
        tac_buffer_print(&xml, "<procedure name='p%d'>", i);
        for (int k = 0; k < 9; k++) tac_buffer_print(&xml, "<call procedure='p%d'/>", i + 1);
        tac_buffer_print(&xml, "</procedure>");
    }
    tac_buffer_print(&xml, START "<call procedure='p0'/>" END);
    tac_error error;
    cr_assert_null(try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, &error));
    cr_assert(strstr(error.message, "the limit of 16 MiB"), "%s", error.message);
    tac_buffer_free(&xml);
}
