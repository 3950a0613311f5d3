/* Mistakes in an <environment>, its limits, and that it changes no match. */
#include "trial.h"

#define GAME(more)                                                                                 \
    "<game seat-type='player'><components><component name='Body' requires='Position'>"             \
    "<field name='hp' type='int'/><field name='mood' type='enum' values='calm cross'/>"            \
    "<field name='foe' type='entity'/><add field='hp' "                                            \
    "value='random(9)'/></component></components>"                                                 \
    "<types><type name='player'/><type name='ant'><component "                                     \
    "class='Body'/></type></types><commands>"                                                      \
    "<command name='go'><units/><arg name='x' type='fixed'/></command><command "                   \
    "name='rest'/></commands>"                                                                     \
    "<scenario name='s'><spawn type='ant'/></scenario>" more "</game>"
#define TABLE "<entities name='t' max='2'/>"
#define GROUP "<actions name='a'/>"
#define FEATURE(attributes)                                                                        \
    "<entities name='t' max='2'><feature name='f' " attributes "/></entities>" GROUP

/* Returns the first mistake in an environment whose second line is `body`, or "". */
static tac_error mistake_in(const tac_content *content, const char *attributes, const char *body)
{
    tac_buffer xml = {0};
    tac_error error = {0};
    tac_buffer_print(&xml, "<environment %s>\n%s</environment>", attributes, body);
    tac_env_destroy(tac_env_load(content, &(tac_file){"env.xml", tac_buffer_bytes(&xml)}, &error));
    tac_buffer_free(&xml);
    return error;
}

Test(declaration, each_mistake_is_reported_at_its_place)
{
    static const char *const cases[][2] = {
        {GROUP, "env.xml:1:2: <environment> needs <globals>, <planes> or <entities>"},
        {TABLE, "env.xml:1:2: <environment> needs <actions>"},
        {"<globals name='g'/>" GROUP, "env.xml:2:2: <globals> needs a <feature>"},
        {TABLE TABLE GROUP, "env.xml:2:45: another part is named 't'"},
        {TABLE GROUP GROUP, "env.xml:2:63: another <actions> is named 'a'"},
        {FEATURE("value='Body.hpp'"), "env.xml:2:58: Body has no field 'hpp'; did you mean 'hp'?"},
        {FEATURE("value='Body.foe'"), "env.xml:2:53: a feature is a number, a bool, a type or an"},
        {FEATURE("value='random(3)'"), "env.xml:2:29: an environment cannot draw a random number"},
        {FEATURE("value='Body.hp' max='0'"), "env.xml:2:67: max must be more than min"},
        {FEATURE("value='Body.mood' max='3'"), "env.xml:2:69: 'max' is for a number"},
        {FEATURE("value='Body.mood' of='glad'"),
         "env.xml:2:68: the enumeration has no value 'glad'"},
        {FEATURE("value='Body.hp' of='ant'"), "env.xml:2:66: 'of' is for a type or an enumeration"},
        {"<entities name='t' max='2' by='Body.foe'/>" GROUP, "env.xml:2:32: 'by' is a number"},
        {"<planes name='p' width='1' height='1' blocked='true' cell='0'/>" GROUP,
         "env.xml:2:60: cell must be more than 0"},
        {TABLE "<actions name='a' per='u'/>",
         "env.xml:2:52: the environment has no <planes> or <entities> named 'u'"},
        {TABLE "<actions name='a'><action command='og'/></actions>", "env.xml:2:64: "},
        {TABLE "<actions name='a'><action command='join'/></actions>",
         "env.xml:2:64: only a server gives 'join'"},
        {TABLE "<actions name='a'><action command='go'/></actions>",
         "env.xml:2:64: 'go' is given to units"},
        {TABLE "<actions name='a' per='t'><action command='rest'/></actions>",
         "env.xml:2:72: 'rest' is not given to units"},
        {TABLE "<actions name='a' per='t'><action command='go'/></actions>",
         "env.xml:2:56: the values of 'x' cannot be listed"},
        {TABLE "<actions name='a'><choose name='n'/></actions>",
         "env.xml:2:48: <choose> needs either 'count' or 'among'"},
        {TABLE GROUP "<reward/>", "env.xml:2:49: <reward> needs either 'value' or 'change'"},
        {TABLE GROUP "<reward value='self'/>", "env.xml:2:63: a reward is a number"},
    };
    tac_content *content = load_xml(GAME(""));
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        const tac_error error = mistake_in(content, "", cases[i][0]);
        cr_expect(error.status == TAC_ERROR_CONTENT &&
                      !strncmp(error.message, cases[i][1], strlen(cases[i][1])),
                  "%s\ngave %s", cases[i][0], error.message);
    }
    tac_error error;
    cr_assert_null(tac_env_load(content, &(tac_file){"e", tac_bytes_of_text("<look/>")}, &error));
    cr_assert_str_eq(error.message, "e:1:2: this file must start with <environment>, not <look>");
    cr_assert_null(tac_env_load(content, &(tac_file){"e", tac_bytes_of_text("\xff<")}, &error));
    tac_content_destroy(content);

    cr_assert_null(try_xml(GAME("\n<environment>" FEATURE("value='Body.hpp'") "</environment>"),
                           (tac_content_desc){0}, &error));
    cr_assert(strstr(error.message, "game.xml:2:71: Body has no field"), "%s", error.message);
}

/* Each body has `count` repeats, numbered from 0, and perhaps as many closings. */
static tac_error repeated(const tac_content *content, const char *const pieces[5], int32_t count)
{
    tac_buffer body = {0};
    tac_buffer_print(&body, "%s", pieces[0]);
    for (int32_t i = 0; i < count; i++) tac_buffer_print(&body, "%s%d%s", pieces[1], i, pieces[2]);
    for (int32_t i = 0; i < count; i++) tac_buffer_print(&body, "%s", pieces[3]);
    tac_buffer_print(&body, "%s", pieces[4]);
    const tac_error error = mistake_in(content, "", tac_buffer_text(&body));
    tac_buffer_free(&body);
    return error;
}

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): the pieces are joined on purpose */
Test(declaration, each_limit_can_be_reached_and_not_passed)
{
    static const struct {
        int32_t limit;
        const char *pieces[5];
    } lists[] = {
        {32, {GROUP, "<entities max='1' name='t", "'/>", "", ""}},
        {128, {TABLE, "<actions name='a", "'/>", "", ""}},
        {64, {TABLE GROUP, "<reward value='", "'/>", "", ""}},
        {256,
         {GROUP "<entities name='t' max='1'>", "<feature name='f' value='Body.hp + ", "'/>", "",
          "</entities>"}},
        {16,
         {TABLE "<actions name='a'>", "<choose count='1' name='c", "'>", "</choose>",
          "</actions>"}},
        {16,
         {GROUP "<planes name='p' width='512' height='512'>", "<feature name='f' value='", "'/>",
          "", "</planes>"}},
        {63,
         {"<planes name='p' width='512' height='512' blocked='true'/><actions name='a' per='p'>",
          "<action command='go'><x value='", "'/></action>", "", "</actions>"}},
    };
    static const char *const pairs[][2] = {
        {"<entities name='t' max='4096'/>" GROUP, "<entities name='t' max='4097'/>" GROUP},
        {"<planes name='p' width='512' height='1' blocked='true'/>" GROUP,
         "<planes name='p' width='513' height='1' blocked='true'/>" GROUP},
        {TABLE "<actions name='a'><choose name='c' count='16383'><action "
               "command='rest'/></choose></actions>",
         TABLE "<actions name='a'><choose name='c' count='16384'><action "
               "command='rest'/></choose></actions>"}};
    tac_content *content = load_xml(GAME(""));
    for (int32_t i = 0; i < TAC_COUNT(lists); i++) {
        cr_assert_str_eq(repeated(content, lists[i].pieces, lists[i].limit).message, "");
        cr_assert(strstr(repeated(content, lists[i].pieces, lists[i].limit + 1).message, "limit"),
                  "%d", i);
    }
    for (int32_t i = 0; i < TAC_COUNT(pairs); i++)
        cr_assert(!mistake_in(content, "", pairs[i][0]).status &&
                  mistake_in(content, "", pairs[i][1]).status);
    cr_assert(!mistake_in(content, "frame-skip='1000'", TABLE GROUP).status);
    cr_assert(mistake_in(content, "frame-skip='1001'", TABLE GROUP).status);
    tac_content_destroy(content);

    /* Each of these features has a channel for each of duel's ten types that a match can hold. */
    static const char *const one_hot[] = {
        GROUP "<globals name='g'>", "<feature value='self.type' name='f", "'/>", "", "</globals>"};
    content = load_shipped("duel", NULL, NULL);
    cr_assert_str_eq(repeated(content, one_hot, 102).message, "");
    cr_assert(strstr(repeated(content, one_hot, 103).message, "limit of 1024"));
    static const char *const slow[] = {
        TABLE, "<actions per='t' name='a",
        "'><choose name='c' count='16000'><action command='strike' "
        "when='c * c * c * c * c * c * c * c * c * c * c * c * c * c * c * c * c * c * c * c = "
        "7'><dx value='c * c * c * c * c * c * c * c * c * c * c * c'/>"
        "<dy value='c * c * c * c * c * c * c * c * c * c * c * c * "
        "c'/></action></choose></actions>",
        "", ""};
    cr_assert_eq(repeated(content, slow, 20).status, TAC_ERROR_LIMIT);
    tac_content_destroy(content);
}
/* NOLINTEND(bugprone-suspicious-missing-comma) */

Test(declaration, it_changes_no_hash)
{
    tac_sim *sims[] = {
        start_sim(load_xml(GAME("")), 3, 1),
        start_sim(
            load_xml(GAME("<environment>" FEATURE(
                "value='ray_distance(self, 1, 1) + count(a in ant within 2)'") "</environment>")),
            3, 1)};
    for (int32_t i = 0; i < 2; i++) run_ticks(sims[i], 5);
    cr_assert_eq(tac_sim_hash(sims[0]), tac_sim_hash(sims[1]));
    cr_assert_eq(tac_content_schema(tac_sim_content(sims[0]))->fields.count,
                 tac_content_schema(tac_sim_content(sims[1]))->fields.count);
    for (int32_t i = 0; i < 2; i++) end_sim(sims[i]);
}
