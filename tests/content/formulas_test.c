/* A look's formulas: their own arithmetic, the game's functions, and searches. Each is read from
 * the files and a stored schema alone, as on a mirror that cannot load the game. */
#include <criterion/criterion.h>
#include <string.h>

#include "content/looks/look.h"
#include "support/game.h"
#include "world/fog.h"
#include <tactus/kit.h>

/* With places for more sections, and for the contents of a drawing. The ants stand at x = 0, 3 and
 * 6, have 7, 8 and 9 crumbs, and belong to seats 1, 2 and 1. */
static const char game[] =
    "<game seat-type='player'><param name='usual' type='Mood' default='cross'/>"
    "<param name='motto' type='text' default='x'/><enum name='Mood' values='calm cross target'/>"
    "<components><component name='Load' requires='Position'><field name='crumbs' type='int'/>"
    "<field name='mood' type='Mood' default='target'/><field name='route' type='int' max='4' "
    "default='4, 2, 5'/>"
    "<field name='secret' type='int' send='none' default='6'/>"
    "<field name='cost' type='int' shared='true' default='15'/></component></components>"
    "<goap name='Mind'><fact name='fed'/><fact name='awake' initial='true'/></goap>"
    "<types><type name='player'><component class='Load'><crumbs value='40'/></component></type>"
    "<type name='fire-ant'><component class='Load' as='pack'/><component class='Mind'/>"
    "<component class='Exotic'/></type></types>%s"
    "<scenario name='s'><spawn type='fire-ant' count='3' owner='1 + index %% 2'>"
    "<component class='Position'><x value='3 * index'/></component>"
    "<component class='Load'><crumbs value='7 + index'/></component></spawn></scenario>"
    "<look><draw type='fire-ant'>%s</draw></look></game>";

/* It stands for a module, which the look's reader is not given. */
static const tac_component_desc exotic = {
    "Exotic", .fields = &(tac_field_desc){"charge", TAC_INT, 21}, .field_count = 1};

static void note(void *messages, const tac_diagnostic *diagnostic)
{
    tac_buffer_print(messages, "%s: %s\n%s\n", diagnostic->is_warning ? "warning" : "error",
                     diagnostic->message, diagnostic->excerpt);
}

static tac_content *try_game(const char *sections, const char *drawing, tac_buffer *messages)
{
    const tac_component_desc *natives[64] = {&exotic};
    for (int32_t i = 0; i < tac_kit().count; i++) natives[i + 1] = tac_kit().items[i];
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, sections, drawing);
    tac_content *content = try_xml(tac_buffer_text(&xml),
                                   (tac_content_desc){.natives = {natives, tac_kit().count + 1},
                                                      .report = note,
                                                      .report_context = messages},
                                   NULL);
    tac_buffer_free(&xml);
    return content;
}

/* What the first ant's detail says to seat 1, in the whole world or in that seat's view of it. */
static void expect_detail(const char *sections, const char *text, bool on_view,
                          const char *expected)
{
    tac_buffer drawing = {0};
    tac_buffer out = {0};
    tac_buffer_print(&drawing, "<detail text=\"%s\"/>", text);
    tac_content *content = try_game(sections, tac_buffer_text(&drawing), &out);
    cr_assert(content, "%s: %s", text, tac_buffer_text(&out));
    tac_sim *sim = start_sim(content, 1, 2);
    uint64_t hash = tac_sim_hash(sim);

    out.size = 0;
    tac_schema_write(tac_content_schema(content), &out);
    tac_schema *schema = tac_schema_read(tac_buffer_bytes(&out), NULL);
    tac_world *view = tac_world_create(schema);
    tac_world_project(view, tac_sim_world(sim), (tac_view_filter){.seat = 1});
    tac_content_desc files = tac_bundle_desc(tac_content_bundle(content));
    tac_look *look = tac_look_read(&files, schema);

    const tac_world *world = on_view ? view : tac_sim_world(sim);
    int32_t type = tac_schema_type(schema, "fire-ant");
    int32_t rows = 0;
    tac_formula_scope scope = {world, tac_world_ids(world, type, &rows)[0], .viewer = 1};
    out.size = 0;
    tac_phrase_print(look, look->drawings[type].details[0].text, &scope, &out);
    cr_assert_str_eq(tac_buffer_text(&out), expected, "%s gives %s", text, tac_buffer_text(&out));
    cr_assert_eq(tac_sim_hash(sim), hash);

    tac_look_destroy(look);
    tac_world_destroy(view);
    tac_schema_destroy(schema);
    end_sim(sim);
    tac_buffer_free(&out);
    tac_buffer_free(&drawing);
}

Test(formulas, search_lists_and_ranges)
{
    expect_detail("<function name='odd' of='list'>count(n in list where n % 2 = "
                  "1)</function><function name='twice' of='n'>2 * n</function>",
                  "{sum(n in Load.route where n > 2, n / 2)} {best(n in Load.route, -n)} {count(i "
                  "in range(Load.crumbs))} {best(i in range(Load.route), Load.route[i])} "
                  "{sum(n in it.Load.route, n)} {odd(Load.route)} {twice(Load.route)} {Mood(1)} "
                  "{(Position.xy + me.Position.xy * 2).x}",
                  true, "4.5 2 7 2 11 1 6 cross 0");
}

Test(formulas, keep_their_own_arithmetic_and_names)
{
    static const char *const cases[][2] = {
        {"{Load.crumbs / 2} {7 / 2 * 2} {1 / 0} {7.5 % 2}", "3.5 7 0 1.5"},
        {"{2000000000 * 4} {30000.0 * 30000}", "8000000000 900000000"},
        {"{(Load.crumbs > 5) * 3} {not Load.crumbs} {Load.crumbs and 0.25}", "3 no yes"},
        {"{Load.route} {Load.route[5 / 2]} {contains(Load.route, 2)}", "3 5 yes"},
        {"{Exotic} {seat.Exotic} {it.Exotic} {Exotic.charge}", "yes no yes 21"},
        {"{me.Load.crumbs} {owner.Load.crumbs} {self.type.Load.cost} {'fire-ant'}",
         "40 40 15 Fire ant"},
        {"{Load.mood = target} {cross = Load.mood} {target}", "yes no nothing"},
        {"{max(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 3)} {1 &lt; Load.crumbs &lt; 7}", "10 no"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_detail("", cases[i][0], true, cases[i][1]);
}

Test(formulas, call_functions_which_keep_the_games_arithmetic)
{
    static const char *const cases[][4] = {
        {"n", "n / 2", "{f(Load.crumbs)} {f(Load.crumbs) / 2} {f(7 / 1)}", "3 1.5 3.5"},
        {"n", "n * n / 30000", "{f(30000 / 1 * 2)}", "120000"},
        {"n", "n + 1", "{f(2147483647)} {f(f(floor(2.5)))}", "-2147483648 4"},
        {"", "sqrt(Load.crumbs + 9) + clamp(Exotic.charge, 0, 10) + sign(-0.5)", "{f()}", "13"},
        {"kind", "seat.Load.crumbs >= 3 * kind.Load.cost", "{f(it)} {f(player)} {f(none)}",
         "no no yes"},
        {"m", "Load.mood != m", "{f(cross)}", "yes"},
        {"", "$usual", "{f()}", "Cross"},
        {"", "pack.crumbs", "{f()} {pack.cost}", "7 15"},
        {"", "Load.route", "{f()} {contains(f(), 5)}", "3 yes"},
        {"e", "distance(self, e)", "{f(best(a in Exotic, a.Position.x))}", "6"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer function = {0};
        tac_buffer_print(&function, "<function name='f' of='%s'>%s</function>", cases[i][0],
                         cases[i][1]);
        expect_detail(tac_buffer_text(&function), cases[i][2], true, cases[i][3]);
        tac_buffer_free(&function);
    }
}

Test(formulas, keep_a_built_in_function_that_the_game_hides)
{
    expect_detail(
        "<function name='round' of='n'>0</function><function name='f'>round(2.5)</function>",
        "{round(2.5)} {f()}", true, "3 0");
}

Test(formulas, read_only_what_the_view_holds)
{
    static const char functions[] = "<function name='f'>Load.secret</function><function "
                                    "name='g'>Mind.awake and not Mind.fed</function>";
    expect_detail(functions, "{f()} {g()}", false, "6 yes");
    expect_detail(functions, "{f()} {g()}", true, "0 no");
}

Test(formulas, search)
{
    static const char *const cases[][2] = {
        {"{count(a in Load)} {count(a in 'fire-ant' where a.owner = me)}", "5 2"},
        {"{sum(a in Exotic, a.Load.crumbs / 2)} {sum(a in Exotic, a.owner = 2)}", "12 1"},
        {"{count(a in Exotic within 3)} {count(a in Exotic within 2.9)} {count(a in Exotic within "
         "-1)}",
         "2 1 0"},
        {"{count(a in Exotic within 3 at (9 / 2, 0))} {count(a in Exotic within 9 of target)}",
         "2 0"},
        {"{nearest(a in Exotic where a != self).Load.crumbs}", "8"},
        {"{nearest(a in Exotic at (30000, 30000)).Load.crumbs}", "9"},
        {"{best(a in Exotic, a.owner = 1).Load.crumbs} {best(a in Exotic where false, 1)}",
         "7 nothing"},
        {"{sum(a in Exotic, count(b in Exotic where b.Position.x > a.Position.x))}", "3"},
        {"{sum(a in Exotic, richer(a))} {richer(best(e in Exotic, -e.Load.crumbs))}", "3 2"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_detail("<function name='richer' of='than'>count(e in Exotic where e.Load.crumbs > "
                      "than.Load.crumbs)</function>",
                      cases[i][0], true, cases[i][1]);
}

Test(formulas, choose_between_texts_name_seats_and_use_vectors)
{
    static const char *const cases[][2] = {
        {"{if(true, 'It is me', 'no')}{if(false, 's', '')} {if(false, 'x', if(true, 2, 'y'))}",
         "It is me 2"},
        {"{if(true, 'fire-ant', 'none')} {if(false, 'fire-ant', 'none')}", "Fire ant none"},
        {"{seat(2)}, {if(me = 1, seat(me + 2), 'nobody')}", "Seat 2, Seat 3"},
        {"{length(vector(3, 4))} {dot(vector(1, 2), vector(3, 4))} {sqrt(16)} {clamp(9, 0, 5)}",
         "5 11 4 5"},
        {"{if(2, vector(1, 2), vector(3, 4)).y} {normalize(vector(0, 7 / 2)).y}", "2 1"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_detail("", cases[i][0], true, cases[i][1]);
}

Test(formulas, are_told_what_a_look_cannot_have)
{
    static const char *const cases[][3] = {
        {"random(6)", "1 + f()",
         "error: f() cannot be called here: it uses 'random', at game.xml:2, which only the "
         "simulation can work out"},
        {"chance(0.5)", "outer()",
         "error: outer() cannot be called here: it uses 'chance', at game.xml:2"},
        {"dt", "f()", "it uses 'dt'"},
        {"reachable(self, self)", "f()", "it uses 'reachable'"},
        {"blocked(1, 1)", "f()", "it uses 'blocked'"},
        {"$motto", "f()", "unlike the parameter 'motto'"},
        {"me", "f() + 1", "error: there is nothing named 'me'"},
        {"f()", "f()", "a function cannot call itself"},
        {"1", "dt", "error: 'dt' cannot be used here: only the simulation can work it out"},
        {"1", "random()",
         "error: 'random' cannot be used here: only the simulation can work it out"},
        {"1", "outr()", "did you mean 'outer'?"},
        {"1", "Lood", "did you mean 'Load'?"},
        {"1", "if(true, yes, 'no')", "error: there is nothing named 'yes'"},
        {"Load.secret", "f()", "warning: secret is not sent to players"},
        {"count(a in Load)", "f() > 1", "warning: this search is quadratic"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer sections = {0};
        tac_buffer drawing = {0};
        tac_buffer messages = {0};
        tac_buffer_print(
            &sections, "<function name='outer'>f()</function>\n<function name='f'>%s</function>\n",
            cases[i][0]);
        tac_buffer_print(&drawing, "\n<circle r='1' when=\"%s\"/>\n", cases[i][1]);
        tac_content *content =
            try_game(tac_buffer_text(&sections), tac_buffer_text(&drawing), &messages);
        const char *said = tac_buffer_text(&messages);
        cr_assert(strstr(said, cases[i][2]), "%s: %s", cases[i][1], said);
        cr_assert_eq(content != NULL, !strncmp(cases[i][2], "warning", 7), "%s", said);
        if (strstr(said, "cannot be called here")) cr_assert(strstr(said, "<circle"), "%s", said);
        tac_content_destroy(content);
        tac_buffer_free(&sections);
        tac_buffer_free(&drawing);
        tac_buffer_free(&messages);
    }
}
