/* A game's own functions, the fields of types, and questions about places. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"

static tac_content *try_game(const char *sections, const char *effects, tac_error *error)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game><components><component name='Cost'><field name='gold' type='int' shared='true'/>"
        "<field name='left' type='int' default='2'/><field name='parts' type='int' "
        "max='2'/></component>"
        "<component name='T' requires='Position'><field name='n' type='int'/><field name='kind' "
        "type='type'/><field name='seen' type='int' max='4' default='4, 2, 4, 5'/>%s"
        "</component></components><types><type name='t'><component class='T'/></type>"
        "<type name='hut'><component class='Cost'><gold value='5'/></component></type>"
        "<type name='inn' extends='hut'><component class='Cost'><gold value='7'/><left "
        "value='3'/></component></type>"
        "<type name='keep' extends='hut'><component class='Cost'><gold "
        "value='9'/></component></type></types>"
        "<commands><command name='wave'/></commands>%s<scenario name='s'><spawn type='t' count='5'>"
        "<component class='Position'><x value='index'/></component><component class='T'>"
        "<kind value='if(index = 0, hut, if(index = 1, inn, if(index = 2, keep, if(index = 3, t, "
        "none))))'/>"
        "</component></spawn></scenario></game>",
        effects, sections);
    tac_content *content = try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, error);
    tac_buffer_free(&xml);
    return content;
}

Test(functions, give_each_entity_its_own_answer)
{
    static const struct {
        const char *sections, *value;
        int32_t expected[5];
    } cases[] = {
        {"", "T.kind.Cost.gold * 10 + T.kind.Cost.left", {52, 73, 92, 0, 0}},
        {"", "if(has(T.kind, Cost), inn.Cost.gold, -1)", {7, 7, 7, -1, -1}},
        {"", "count(e in t within 1 at (Position.x + 1.5, 0))", {2, 2, 2, 1, 0}},
        {"", "id(nearest(e in T at (4 - Position.x, 3)))", {5, 4, 3, 2, 1}},
        {"",
         "find(T.seen, id(self)) * 10 + if(contains(T.seen, id(self)), 1, 0)",
         {-10, 11, -10, 1, 31}},
        {"", "find(entity(id(self) + 3).T.seen, 2)", {1, 1, -1, -1, -1}},
        {"<function name='list'>T.seen</function>",
         "find(list(), 5) * length(list())",
         {12, 12, 12, 12, 12}},
        /* The caller's `e` and the function's are different. */
        {"<function name='left_of' of='other'>count(e in t where e.Position.x &lt; "
         "other.Position.x)</function>",
         "sum(e in t within 1, left_of(e))",
         {1, 3, 6, 9, 7}},
        {"<function name='abs' of='n'>n + one()</function><function name='one'>1</function>",
         "abs(abs(-id(self)))",
         {1, 0, -1, -2, -3}},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer effect = {0};
        tac_error error;
        tac_buffer_print(&effect, "<set field='n' to='%s'/>", cases[i].value);
        tac_content *content = try_game(cases[i].sections, tac_buffer_text(&effect), &error);
        cr_assert(content, "%s", error.message);
        tac_sim *sim = start_sim(content, 1, 0);
        run_ticks(sim, 1);
        for (int32_t e = 0; e < 5; e++)
            cr_assert_eq(value_of(sim, e + 1, "T.n"), cases[i].expected[e],
                         "%s is %d for entity %d", cases[i].value, value_of(sim, e + 1, "T.n"),
                         e + 1);
        tac_buffer_free(&effect);
        end_sim(sim);
    }
}

Test(functions, mistakes_name_their_cause)
{
    static const char *const cases[][3] = {
        {"<function name='f' of='a'>a</function>", "<set field='n' to='f(1, 2)'/>",
         "f() takes 1 argument, not 2"},
        {"<function name='f'>f() + f()</function>", "<set field='n' to='f()'/>",
         "cannot call itself"},
        {"<function name='f'>secret</function>",
         "<let name='secret' value='1'/><set field='n' to='f()'/>", "nothing named 'secret'"},
        {"<function name='f'>T.n</function>", "<set field='f()' to='1'/>",
         "not a field that can be written"},
        {"<function name='twice'>2</function>", "<set field='n' to='twise()'/>",
         "did you mean 'twice'"},
        {"<function name='f'/>", "", "holds an expression"},
        {"", "<set field='n' to='hut.Cost.parts'/>", "parts is a list; give an index"},
        {"", "<set field='n' to='min(hut.Cost.parts)'/>", "write best(n in List.items, -n)"},
        {"", "<set field='n' to='find(T.n, 1)'/>", "find() takes a list and then a value"},
        {"", "<set field='hut.Cost.left' to='1'/>", "not a field that can be written"},
        {"", "<set field='n' to='count(e in t within 1 at 3)'/>", "as in at (x, y)"},
        {"", "<each name='e' in='t' within='1' at='3'/>", "takes x and y"},
        {"", "<send command='wave'/>", "'t' is part of the match"},
        {"<computer><level name='a' type='t'/></computer>", "<send command='wave' unit='self'/>",
         "not given to units"},
        {"<computer default='b'><level name='a' type='t'/></computer>", "", "no level 'b'"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_error error = {0};
        cr_assert_null(try_game(cases[i][0], cases[i][1], &error), "%s", cases[i][2]);
        cr_assert(strstr(error.message, cases[i][2]), "%s", error.message);
    }
}

Test(functions, an_unknown_argument_is_reported_at_the_call)
{
    tac_error error = {0};
    cr_assert_null(try_game("\n\n<function name='f' of='a'>a + 1</function>",
                            "\n<set field='n' to='f(why)'/>", &error));
    cr_assert(strstr(error.message, ":2:22: there is nothing named 'why'"), "%s", error.message);
}

Test(functions, calls_that_multiply_are_refused_at_a_limit)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<function name='f0'>1</function>");
    for (int32_t f = 1; f < 15; f++) {
        tac_buffer_print(&xml, "<function name='f%d'>0", f);
        for (int32_t call = 0; call < 20; call++) tac_buffer_print(&xml, " + f%d()", f - 1);
        tac_buffer_print(&xml, "</function>");
    }
    tac_error error = {0};
    cr_assert_null(try_game(tac_buffer_text(&xml), "<set field='n' to='f14()'/>", &error));
    cr_assert(strstr(error.message, "more than the limit"), "%s", error.message);
    tac_buffer_free(&xml);
}
