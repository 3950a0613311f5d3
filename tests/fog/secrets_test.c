/* Tests of which games have secrets, of the copy of such a game that mirrors get, and of the
 * warning about requirements. */
#include <criterion/criterion.h>
#include <string.h>

#include "logic/rules.h"
#include "logic/terrain.h"
#include "support/game.h"
#include <tactus/kit.h>

#define HAND(send)                                                                                 \
    "<components><component name='Hand'><field name='rank' type='int' send='" send "'/>"           \
    "</component></components>"
#define TYPE(name, component)                                                                      \
    "<types><type name='" name "'><component class='" component "'/></type></types>"
#define DENIES "<game secrets='false'>"

static tac_bytes bytes_of(const char *text)
{
    return (tac_bytes){(const uint8_t *)text, strlen(text)};
}

/* The natives are the built-in ones and Vault, which has a private field. `add_on` may be NULL. */
static tac_content *try_game(const char *game, const char *add_on, tac_error *error)
{
    static const tac_field_desc fields[] = {{"code", TAC_INT, .send = TAC_SEND_OWNER}};
    static const tac_component_desc vault = {
        .name = "Vault", .phase = TAC_PHASE_BEHAVIOURS, .fields = fields, .field_count = 1};
    const tac_component_desc *natives[64] = {&vault};
    memcpy(natives + 1, tac_kit().items, (size_t)tac_kit().count * sizeof *natives);
    tac_file files[] = {{"game.xml", bytes_of(game)},
                        {"+1/mod.xml", bytes_of(add_on ? add_on : "")}};
    return tac_bundle_load(&(tac_bundle){.files = {files, add_on ? 2 : 1}},
                           (tac_natives){natives, tac_kit().count + 1}, error);
}

Test(secrets, a_game_has_them_if_it_has_fog_or_withholds_a_field_of_its_own)
{
    static const struct {
        bool has_secrets;
        const char *game, *add_on;
    } cases[] = {
        {false, "<game>" HAND("all") TYPE("a", "Hand") "</game>"},
        {true, "<game>" HAND("owner") TYPE("a", "Hand") "</game>"},
        {true, "<game>" HAND("none") "<world><component class='Hand'/></world></game>"},
        {false, "<game>" HAND("owner") "</game>"},
        {true, "<game>" TYPE("a", "Seen") "</game>"},
        {true, "<game>" TYPE("a", "Vault") "</game>"},
        {false,
         "<game><events><event name='e' presentation='true'/></events>"
         "<components><component name='T' timed='true'/></components>"
         "<orders name='O'><order name='go'><arg name='x' type='int'/></order></orders>" TYPE(
             "a", "T") TYPE("b", "O") TYPE("c", "Travel") TYPE("d", "Sensor") "</game>"},
        {true, "<game secrets='true'/>"},
        {false, DENIES HAND("owner") TYPE("a", "Hand") TYPE("b", "Vault") "</game>"},
        {false, DENIES HAND("owner") TYPE("a", "Hand") "</game>", TYPE("b", "Hand")},
        {true, DENIES "</game>", "<game>" HAND("owner") TYPE("a", "Hand") "</game>"},
        {false, DENIES "</game>", DENIES HAND("owner") TYPE("a", "Hand") "</game>"},
        {true, "<game>" HAND("owner") TYPE("a", "Hand") "</game>", DENIES "</game>"},
        {true, DENIES "</game>", TYPE("a", "Seen")},
        {true, DENIES "</game>", TYPE("a", "Vault")},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_error error;
        tac_content *content = try_game(cases[i].game, cases[i].add_on, &error);
        cr_assert(content, "case %d: %s", i, error.message);
        tac_buffer bytes = {0};
        tac_schema_write(tac_content_schema(content), &bytes);
        tac_schema *stored = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
        cr_expect_eq(tac_content_schema(content)->has_secrets, cases[i].has_secrets, "case %d", i);
        cr_expect_eq(stored->has_secrets, cases[i].has_secrets, "case %d", i);
        tac_schema_destroy(stored);
        tac_buffer_free(&bytes);
        tac_content_destroy(content);
    }
    tac_content *includer = load_with_scenario("zombies", "<scenario name='test'/>");
    cr_assert(tac_content_schema(includer)->has_secrets, "an included file does not speak for it");
    tac_content_destroy(includer);
    tac_error error;
    cr_assert_null(try_game(DENIES TYPE("a", "Seen") "</game>", NULL, &error));
    cr_assert(strstr(error.message, "game.xml:1:16: a game with fog has secrets"), "%s",
              error.message);
}

Test(secrets, no_built_in_field_makes_them)
{
    for (int32_t i = 0; i < tac_kit().count; i++) {
        const tac_component_desc *native = tac_kit().items[i];
        for (int32_t f = 0; f < native->field_count; f++)
            cr_expect(native->fields[f].send == TAC_SEND_ALL || native->no_secrets, "%s",
                      native->name);
    }
}

/* Loads the public copy, which must have the same schema and ground, and spawn nothing. */
static void check_public_copy(tac_content *content, const char *secret)
{
    tac_bundle bundle = {0};
    tac_content_make_public(content, &bundle);
    tac_error error;
    tac_content *copy = tac_bundle_load(&bundle, tac_kit(), &error);
    cr_assert(copy, "%s", error.message);
    tac_buffer bytes[2] = {0};
    tac_schema_write(tac_content_schema(content), &bytes[0]);
    tac_schema_write(tac_content_schema(copy), &bytes[1]);
    cr_assert(bytes[0].size == bytes[1].size &&
              !memcmp(bytes[0].data, bytes[1].data, bytes[0].size));
    cr_assert_eq(tac_content_max_seats(copy), tac_content_max_seats(content));
    const tac_rules *rules = tac_content_rules(copy);
    cr_assert(!rules->placement_count && !rules->opening);
    if (rules->map && !rules->map->recipe) {
        const tac_terrain *ground = &tac_content_rules(content)->map->terrain;
        cr_assert_eq(rules->map->terrain.cell_size, ground->cell_size);
        cr_assert_arr_eq(rules->map->terrain.blocked, ground->blocked,
                         4 * tac_offset(ground->height, tac_terrain_words(ground->width)));
    }
    bytes[0].size = 0;
    tac_bundle_pack(&bundle, &bytes[0]);
    for (size_t at = 0; at + strlen(secret) <= bytes[0].size; at++)
        if (!memcmp(bytes[0].data + at, secret, strlen(secret)))
            cr_assert_fail("it holds %s", secret);
    tac_buffer_free(&bytes[0]);
    tac_buffer_free(&bytes[1]);
    tac_content_destroy(copy);
    tac_bundle_free(&bundle);
    tac_content_destroy(content);
}

Test(secrets, the_public_copy_of_a_shipped_game_loads_without_its_placements)
{
    check_public_copy(load_shipped("skirmish", "wilds", "size=120"), "<scatter");
    check_public_copy(load_shipped("skirmish", "crossroads", NULL), "<object");
    check_public_copy(load_shipped("skirmish", "battle", NULL), "<object");
    check_public_copy(load_shipped("zombies", NULL, NULL), "<object ");
    check_public_copy(load_shipped("village", NULL, NULL), "<!--");
}

Test(secrets, the_public_copy_has_nothing_of_what_an_add_on_puts_in_a_scenario)
{
    tac_error error;
    tac_content *content = try_game(
        "<game>" TYPE(
            "a",
            "Position") "<scenario name='s'><trigger at='1'/><trigger at='2'/></scenario></game>",
        "<scenario name='s' extend='true' triggers='replace'><spawn type='a' name='b'>"
        "<component class='Position'><x value='4242'/></component></spawn>"
        "<trigger at='4242'/></scenario>",
        &error);
    cr_assert(content, "%s", error.message);
    check_public_copy(content, "4242");
}

Test(secrets, the_public_copy_lacks_the_effects_of_procedures_that_only_scenarios_call)
{
    tac_error error;
    tac_content *content = try_game(
        "<game><procedure name='bury'><call procedure='dig'/><call procedure='step'/></procedure>"
        "<procedure name='dig'><spawn type='a' count='4242 / 4242'/></procedure>"
        "<procedure name='step'><call procedure='split'/></procedure>"
        "<procedure name='split'><let name='n' value='1'/></procedure>"
        "<components><component name='Walk'><call procedure='step'/></component></components>"
        "<types><type name='a'><component class='Walk'/></type></types>"
        "<scenario name='s'><call procedure='bury'/></scenario></game>",
        NULL, &error);
    cr_assert(content, "%s", error.message);
    tac_bundle copy = {0};
    tac_content_make_public(content, &copy);
    tac_buffer text = {0};
    tac_buffer_append(&text, copy.files.items[0].bytes.data, copy.files.items[0].bytes.size);
    cr_assert(strstr(tac_buffer_text(&text), "<let name=\"n\""));
    tac_buffer_free(&text);
    tac_bundle_free(&copy);
    check_public_copy(content, "4242");
}

Test(secrets, the_public_copy_keeps_the_names_areas_and_triggers_that_the_schema_has)
{
    tac_file files[] = {
        {"game.xml",
         bytes_of("<game><include file='more/s.xml'/><components>"
                  "<component name='A'><field name='n' type='int'/></component>"
                  "<component name='B'><field name='m' type='int'/>"
                  "<set field='m' to='if(@boss.Mind.n < 2 and @far != @exit, 1, 0)'/></component>"
                  "</components><types><type name='x'><component class='A' as='Mind'/>"
                  "<component class='Position'/></type>"
                  "<type name='y'><component class='B' as='Mind'/></type></types></game>")},
        {"more/s.xml",
         bytes_of("<game><scenario name='one'><param name='map' type='text' default='m.tmj'/>"
                  "<map file='$map' cell-size='2'/><spawn type='x' name='boss'/>"
                  "<trigger at='4242'><spawn type='y'/></trigger>"
                  "<trigger enters='@exit' who='x' max='5' when='tick > 4242'><end/></trigger>"
                  "</scenario><scenario name='two'><spawn type='y' name='far'>"
                  "<component class='B'><m value='4242'/></component></spawn></scenario></game>")},
        {"more/m.tmj",
         bytes_of(
             "{\"orientation\": \"orthogonal\", \"width\": 3, \"height\": 2, \"tilewidth\": 9000,"
             "\"tileheight\": 9000, \"layers\": [{\"type\": \"objectgroup\", \"objects\": ["
             "{\"id\": 1, \"type\": \"start\", \"x\": 4242, \"y\": 1}, {\"id\": 2, \"type\": "
             "\"area\", \"name\": \"exit\", \"x\": 4242, \"y\": 1, \"width\": 2, \"height\": "
             "2}]}]}")}};
    tac_error error;
    tac_content *content = tac_bundle_load(&(tac_bundle){.files = {files, 3}}, tac_kit(), &error);
    cr_assert(content, "%s", error.message);
    check_public_copy(content, "4242");
}

static void count_warning(void *count, const tac_diagnostic *diagnostic)
{
    *(int32_t *)count += strstr(diagnostic->message, "fog may hide") != NULL;
}

Test(secrets, a_requirement_that_reads_hidden_entities_is_warned_of)
{
    static const struct {
        int32_t warnings;
        const char *test;
    } cases[] = {
        {1, "count(s in spy) = 0"},
        {1, "nearest(s in Position within 3 at (1, 1)) = none"},
        {1, "@mole.Position.x > 3"},
        {0, "count(s in spy where sees(owner, s)) = 0"},
        {0, "count(s in spy where friends(s.owner, owner)) = 0"},
        {0, "count(r in rock) = 0"},
        {0, "sees(owner, @mole) and @mole.Position.x > 3"},
        {0, "it.Position.x > 3"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer xml = {0};
        tac_buffer_print(
            &xml,
            "<game>" TYPE("spy", "Seen") TYPE(
                "rock",
                "Position") "<commands>"
                            "<command name='c'><arg name='it' type='entity'/><require test='%s'/>"
                            "</command></commands><scenario name='s'><spawn type='spy' "
                            "name='mole'/>"
                            "</scenario></game>",
            cases[i].test);
        int32_t warnings = 0;
        tac_error error;
        tac_content *content = try_xml(
            tac_buffer_text(&xml),
            (tac_content_desc){.report = count_warning, .report_context = &warnings}, &error);
        cr_assert(content, "%s", error.message);
        cr_expect_eq(warnings, cases[i].warnings, "%s", cases[i].test);
        tac_content_destroy(content);
        tac_buffer_free(&xml);
    }
}
