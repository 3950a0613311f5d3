/* What a game's files mean: types, parameters, includes, order, and XML as people write it. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"
#include <tactus/kit.h>

static const char campus[] =
    "<game name='campus' tick-rate='20'><param name='intake' default='30'/><components>"
    "<component name='Look'><field name='model' type='text' shared='true'/></component>"
    "<component name='Practice' requires='StudyInfo'><field name='earned' type='fixed'/>"
    "  <set field='earned' to='Practice.earned + 0.25'/></component>"
    "<component name='StudyInfo'><field name='credits' type='int' default='0'/><field "
    "name='completed' type='bool'/>"
    "  <set field='credits' to='StudyInfo.credits + 1'/><set field='completed' "
    "to='StudyInfo.credits >= 10'/></component>"
    "</components><types>"
    "<type name='post-doc' extends='student'><component class='study'><completed "
    "value='true'/></component>"
    "  <component class='Look' remove='true'/></type>"
    "<type name='keen' extends='student'><component "
    "class='Practice'><activation/></component></type>"
    "<type name='student' extends='person'><component class='StudyInfo' as='study'><credits "
    "value='3'/></component>"
    "  <component class='Practice'><activation>study.completed = true and @dean.StudyInfo.credits "
    "> 20</activation></component></type>"
    "<type name='person'><component class='Look'><model value='person.png'/></component></type>"
    "<type name='intern'><component class='Practice'/></type>"
    "</types><scenario name='term'><spawn type='student' count='$intake'/>"
    "<spawn type='student' name='dean'><component class='StudyInfo'><credits "
    "value='15'/></component></spawn>"
    "<spawn type='post-doc' name='doc'/><spawn type='keen' name='keen'/><spawn type='intern' "
    "name='intern'/></scenario>"
    "<scenario name='holiday'><param name='intake' default='2'/><spawn type='keen' "
    "count='$intake'/></scenario></game>";

Test(types, inherit_override_remove_and_inject)
{
    tac_sim *sim = start_sim(load_xml(campus), 1, 0);
    EXPECT(sim, "@doc.study.credits = 3 and @doc.StudyInfo.completed and not has(@doc, Look) and "
                "@doc.type = 'post-doc'");
    EXPECT(sim,
           "@dean.Look.model = 'person.png' and @intern.StudyInfo.credits = 0 and id(@dean) = 31");
    run_ticks(sim, 6);
    EXPECT(sim, "@dean.Practice.earned = 0.25 and entity(1).Practice.earned = 0 and "
                "@keen.Practice.earned = 1.5 and not @doc.Practice.enabled");
    run_ticks(sim, 1);
    EXPECT(sim, "entity(1).Practice.earned = 0.25 and @doc.Practice.enabled");
    end_sim(sim);
}

static int32_t entities_with(tac_content_desc desc)
{
    tac_content *content = try_xml(campus, desc, NULL);
    cr_assert(content);
    tac_sim *sim = start_sim(content, 1, 0);
    run_ticks(sim, 1);
    int32_t count = tac_world_entity_count(tac_sim_world(sim));
    end_sim(sim);
    return count;
}

Test(params, come_from_the_caller_then_the_scenario_then_the_game)
{
    const tac_param five = {"intake", "5"};
    cr_assert_eq(entities_with((tac_content_desc){.params = &five, .param_count = 1}), 9);
    cr_assert_eq(entities_with((tac_content_desc){.scenario = "holiday"}), 2);
    cr_assert_eq(
        entities_with((tac_content_desc){.scenario = "holiday", .params = &five, .param_count = 1}),
        5);

    tac_error error;
    cr_assert_null(
        try_xml(campus, (tac_content_desc){.params = &(tac_param){"intak", "5"}, .param_count = 1},
                &error));
    cr_assert_str_eq(error.message, "there is no parameter 'intak'; did you mean 'intake'?");
    cr_assert_null(try_xml(
        campus, (tac_content_desc){.params = &(tac_param){"intake", "many"}, .param_count = 1},
        &error));
    cr_assert_str_eq(error.message, "the parameter intake cannot be 'many': it must be an int");
    cr_assert_null(try_xml(campus, (tac_content_desc){.scenario = "summer"}, &error));
    cr_assert_str_eq(error.message, "there is no scenario 'summer'; there are: term, holiday");
}

static tac_file file(const char *name, const char *text)
{
    return (tac_file){name, {(const uint8_t *)text, strlen(text)}};
}

Test(order, is_by_phase_then_built_ins_then_files_with_the_required_first)
{
#define STEP(name, attributes)                                                                     \
    "<component name='" name "' " attributes                                                       \
    "><field name='n' type='int'/><add field='n' value='1'/></component>"
    tac_file files[] = {
        file("game.xml",
             "<game><components>" STEP("Late", "phase='movement'")
                 STEP("A", "requires='D Late'") "<include file='parts/b.xml'/>" STEP("D", "")
                     STEP("Early", "phase='sensing'") "</components><include "
                                                      "file='./parts/../types.xml'/></game>"),
        file("parts/b.xml",
             "<components>" STEP(
                 "B", "") "<include file='c.xml'/><include file='../types.xml'/></components>"),
        file("parts/c.xml",
             "<game><components>" STEP("C", "requires='B Early Motion'") "</components></game>"),
        file("types.xml",
             "<types><type name='t'><component class='C'/><component class='A'/></type></types>")};
    tac_bundle bundle = {.files = {files, TAC_COUNT(files)}};
    tac_error error;
    tac_content *content = tac_bundle_load(&bundle, tac_kit(), &error);
    cr_assert(content, "%s", error.message);
    cr_assert_eq(tac_content_bundle(content)->files.count, 4);
    tac_sim *sim = start_sim(content, 1, 0);
    tac_buffer order = {0};
    for (int32_t s = 1; s < tac_sim_stage_count(sim) - 1; s++)
        tac_buffer_print(&order, "%s ", tac_content_stage_name(content, s));
    cr_assert_str_eq(tac_buffer_text(&order), "Early D A B C Motion Late ");
    tac_buffer_free(&order);
    end_sim(sim);
}

static uint64_t hash_after_ticks(const char *start, const char *rule, const char *when,
                                 const char *types)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml,
                     "%s<components><component name='N'><field name='n' type='int'/><add field='n' "
                     "value='1' when=\"%s\"/></component></components>"
                     "<types>%s<type name='m'><component "
                     "class='N'><activation>%s</activation></component></type>%s</types>"
                     "<scenario name='s'><spawn type='m'/><spawn type='z'/></scenario></game>",
                     start, when, types, rule, *types ? "" : "<type name='z'/>");
    tac_sim *sim = start_sim(load_xml(tac_buffer_text(&xml)), 1, 0);
    run_ticks(sim, 9);
    EXPECT(sim, "entity(1).N.n = 3");
    uint64_t hash = tac_sim_hash(sim);
    tac_buffer_free(&xml);
    end_sim(sim);
    return hash;
}

Test(xml, every_way_of_writing_a_game_gives_one_match)
{
    static const char *const rules[] = {"N.n<3&true", "N.n <3 && 0 <tick",
                                        "<![CDATA[N.n < 3 & true]]>",
                                        "\n N.n <!-- a < b & c -->&#60; 3\n", "3 &gt; N.n"};
    static const char *const starts[] = {"\n\n<?xml version='1.0' encoding='latin1'?>\r\n<game>",
                                         "\xef\xbb\xbf<!-- caf\xc3\xa9 --><game>",
                                         "<!DOCTYPE game><game xmlns='x'>"};
    uint64_t plain = hash_after_ticks("<game>", "N.n &lt; 3 &amp; true", "true", "");
    for (int32_t i = 0; i < TAC_COUNT(rules); i++)
        cr_assert_eq(
            hash_after_ticks(starts[i % 3], rules[i], " 1 < 2 & 2 > 1 ", "<type name='z'/>"), plain,
            "%s", rules[i]);
}

static tac_status spell_with_x(void *context, const char *encoding, tac_bytes bytes, uint8_t *out,
                               size_t *size)
{
    (void)context;
    cr_assert_str_eq(encoding, "latin1");
    for (size_t i = 0; i < bytes.size; i++) out[i] = bytes.data[i] < 0x80 ? bytes.data[i] : 'x';
    *size = bytes.size;
    return TAC_OK;
}

Test(xml, a_program_gets_the_systems_converter_unless_it_gives_its_own)
{
    static const char text[] = "<?xml version='1.0' encoding='latin1'?><game name='caf\xe9'/>";
    tac_file file = {"game.xml", {(const uint8_t *)text, sizeof text - 1}};
    tac_bundle bundle = {.files = {&file, 1}};
    const tac_converter own = {.to_utf8 = spell_with_x};
    for (int is_own = 0; is_own < 2; is_own++) {
        tac_content_desc desc = {tac_bundle_files(&bundle)};
        desc.files.converter = is_own ? &own : NULL;
        tac_content *content = tac_content_load(&desc, NULL);
        /* A bundle is loaded with no converter. */
        tac_content *again = tac_bundle_load(tac_content_bundle(content), tac_kit(), NULL);
        cr_assert_str_eq(tac_content_schema(again)->game, is_own ? "cafx" : "caf\xc3\xa9");
        tac_content_destroy(again);
        tac_content_destroy(content);
    }
}

Test(types, a_games_own_component_hides_a_built_in)
{
    tac_sim *sim = start_sim(
        load_xml("<game><components><component name='Motion'><field name='speed' type='int' "
                 "default='4'/></component></components>"
                 "<types><type name='t'><component class='Motion'/></type></types><scenario "
                 "name='s'><spawn type='t' name='it'/></scenario></game>"),
        1, 0);
    run_ticks(sim, 1);
    EXPECT(sim, "@it.Motion.speed = 4 and not has(@it, Position)");
    cr_assert_eq(tac_content_bundle(tac_sim_content(sim))->revisions.count, 0);
    end_sim(sim);
}

Test(limits, ten_thousand_types_and_a_thousand_components_load_and_run)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<game><components>");
    for (int c = 0; c < 1000; c++)
        tac_buffer_print(&xml,
                         "<component name='C%d'><field name='n' type='int'/><add field='n' "
                         "value='%d'/></component>\n",
                         c, c);
    tac_buffer_print(&xml, "</components><types>");
    for (int t = 0; t < 10000; t++) {
        tac_buffer_print(&xml, t % 65 ? "<type name='t%d' extends='t%d'>" : "<type name='t%d'>", t,
                         t - 1);
        tac_buffer_print(
            &xml, "<component class='C%d'><activation>tick > 1</activation></component></type>\n",
            t % 1000);
    }
    tac_buffer_print(
        &xml, "</types><scenario name='s'><spawn type='t64' name='deepest'/></scenario></game>");
    tac_sim *sim = start_sim(load_xml(tac_buffer_text(&xml)), 1, 0);
    run_ticks(sim, 3);
    EXPECT(sim, "@deepest.C1.n = 2 and @deepest.C40.n = 80 and @deepest.C64.n = 128");
    tac_buffer_free(&xml);
    end_sim(sim);
}
