/* Tests reflection, values as text, and commands that are built by name. */
#include "games.h"
#include <tactus/script.h>

Test(reflect, components_and_fields_are_as_declared)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    cr_assert_str_eq(tac_world_game(game), "pond");
    int32_t purse = tac_world_component(game, "Purse");
    int32_t player = tac_world_type(game, "player");
    int32_t count = 0;
    int32_t gold = tac_component_fields(game, purse, &count);
    cr_assert_eq(count, 3);
    cr_assert_eq(gold, tac_world_field(game, "Purse.gold"));
    cr_assert_str_eq(tac_field_name(game, gold + 1), "ledger");
    cr_assert_eq(tac_field_component(game, gold), purse);
    cr_assert_eq(tac_field_default(game, player, gold), 10);
    cr_assert_eq(tac_field_send(game, gold), TAC_SEND_OWNER);
    cr_assert_eq(tac_field_capacity(game, gold), 0);
    cr_assert_eq(tac_field_capacity(game, gold + 1), 3);
    cr_assert(tac_type_has(game, player, purse));
    cr_assert_not(tac_type_has(game, tac_world_type(game, "frog"), purse));
    cr_assert_eq(tac_type_component(game, player, 0), purse);
    cr_assert_eq(tac_type_component(game, player, 1), -1);

    int32_t mood = tac_world_field(game, "Frog.mood");
    cr_assert_eq(tac_field_kind(game, mood), TAC_ENUM);
    cr_assert_str_eq(tac_field_label(game, mood, 1), "cross");
    cr_assert_null(tac_field_label(game, mood, 2));
    cr_assert(tac_field_shared(game, tac_world_field(game, "Frog.call")));
    cr_assert_str_eq(tac_world_entity_name(game, 0), "kermit");
    cr_assert_null(tac_world_entity_name(game, 1));
    cr_assert_null(tac_component_event(game, purse));
    tac_content_destroy(content);
}

Test(reflect, commands_and_their_arguments_are_as_declared)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    cr_assert_eq(tac_command_count(game), TAC_COMMAND_FIRST_DECLARED + 4);
    int32_t pay = tac_command_kind(game, "pay");
    cr_assert_str_eq(tac_command_name(game, pay), "pay");
    cr_assert_eq(tac_command_max_units(game, pay), 0);
    cr_assert_eq(tac_argument_min(tac_command_argument(game, pay, 0)), 1);
    cr_assert_eq(tac_argument_max(tac_command_argument(game, pay, 0)), 100);
    cr_assert_null(tac_command_argument(game, pay, 1));

    int32_t jump = tac_command_kind(game, "jump");
    const tac_argument *onto = tac_command_argument(game, jump, 2);
    cr_assert_eq(tac_command_max_units(game, jump), 4);
    cr_assert_eq(tac_command_unit_component(game, jump), tac_world_component(game, "Frog"));
    cr_assert_str_eq(tac_argument_label(tac_command_argument(game, jump, 1), 0), "calm");
    cr_assert_str_eq(tac_argument_name(onto), "onto");
    cr_assert_str_eq(tac_kind_name(tac_argument_kind(onto)), "entity");
    cr_assert_eq(tac_argument_component(onto), tac_world_component(game, "Frog"));
    cr_assert(tac_argument_own(onto) && tac_argument_optional(onto));
    tac_content_destroy(content);
}

Test(reflect, the_outline_lists_scenarios_and_parameters)
{
    tac_content *content = load_pond(false);
    tac_error error;
    tac_outline *outline = tac_outline_read(tac_content_bundle(content), &error);
    cr_assert(outline, "%s", error.message);
    cr_assert_str_eq(tac_outline_scenario(outline, 0), "day");
    cr_assert_str_eq(tac_outline_scenario(outline, 1), "night");
    cr_assert_null(tac_outline_scenario(outline, 2));
    cr_assert_str_eq(tac_outline_param_name(outline, 0), "frogs");
    cr_assert_eq(tac_outline_param_kind(outline, 0), TAC_INT);
    cr_assert_str_eq(tac_outline_param_value(outline, 0), "2");
    cr_assert_str_eq(tac_outline_param_about(outline, 0), "How many there are.");
    tac_outline_destroy(outline);
    cr_assert_eq(tac_content_min_seats(content), 1);
    cr_assert_eq(tac_content_max_seats(content), 3);
    tac_content_destroy(content);
}

Test(reflect, numbers_out_of_range_give_nothing)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    static const int32_t numbers[] = {-1, 1000, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        int32_t n = numbers[i];
        int32_t count = 1;
        tac_component_fields(game, n, &count);
        cr_assert_eq(count, 0);
        cr_assert(!tac_component_name(game, n) && !tac_component_event(game, n) &&
                  !tac_field_name(game, n) && !tac_field_label(game, n, 0) &&
                  !tac_command_name(game, n) && !tac_command_argument(game, n, 0) &&
                  !tac_type_has(game, 1, n) && !tac_type_has(game, n, 0) &&
                  !tac_field_default(game, n, 0) && !tac_field_default(game, 1, n) &&
                  !tac_content_stage_name(content, n) && !tac_content_level_name(content, n));
        cr_assert_eq(tac_field_component(game, n), -1);
    }
    tac_content_destroy(content);
}

static void assert_formats(const tac_world *game, const char *field, int32_t value,
                           const char *exact, const char *shortest, const char *json)
{
    const char *const expected[] = {exact, shortest, json};
    for (int format = TAC_FORMAT_EXACT; format <= TAC_FORMAT_JSON; format++) {
        char text[64];
        size_t length = tac_field_format(game, tac_world_field(game, field), value,
                                         (tac_format)format, text, sizeof text);
        cr_assert_str_eq(text, expected[format]);
        cr_assert_eq(length, strlen(text));
    }
}

Test(reflect, each_kind_of_value_has_three_forms)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    assert_formats(game, "Frog.size", 6554, "0.100006103515625", "0.1", "0.100006103515625");
    assert_formats(game, "Frog.size", -3 * TAC_ONE / 2, "-1.5", "-1.5", "-1.5");
    assert_formats(game, "Frog.mood", 1, "cross", "cross", "\"cross\"");
    assert_formats(game, "Frog.mood", 9, "9", "9", "9");
    assert_formats(game, "Match.ended", 1, "true", "true", "true");
    assert_formats(game, "Named.kermit", 0, "none", "none", "null");
    int32_t call =
        tac_field_default(game, tac_world_type(game, "frog"), tac_world_field(game, "Frog.call"));
    assert_formats(game, "Frog.call", call, "say \"croak\"", "say \"croak\"",
                   "\"say \\\"croak\\\"\"");

    char small[4];
    cr_assert_eq(tac_field_format(game, tac_world_field(game, "Frog.mood"), 1, TAC_FORMAT_EXACT,
                                  small, sizeof small),
                 5);
    cr_assert_str_eq(small, "cro");
    tac_content_destroy(content);
}

Test(reflect, a_short_fraction_reads_back_as_the_same_bits)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    int32_t size = tac_world_field(game, "Frog.size");
    for (int64_t value = INT32_MIN; value <= INT32_MAX;
         value += value > -70000 && value < 70000 ? 1 : 65521) {
        char text[32];
        int32_t read = 0;
        tac_field_format(game, size, (int32_t)value, TAC_FORMAT_SHORT, text, sizeof text);
        if (!tac_field_parse(game, size, text, &read, NULL) || read != value)
            cr_assert_fail("%s is not %lld", text, (long long)value);
    }
    tac_content_destroy(content);
}

Test(reflect, a_mistyped_value_gets_a_suggestion)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    int32_t value = 0;
    tac_error error;
    cr_assert_not(
        tac_field_parse(game, tac_world_field(game, "Frog.mood"), "cros", &value, &error));
    cr_assert_str_eq(error.message,
                     "the field mood takes one of its labels, not 'cros'; did you mean 'cross'?");
    tac_content_destroy(content);
}

Test(reflect, a_command_built_by_name_equals_one_parsed_from_text)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    const tac_world *world = tac_match_world(match);
    tac_entity kermit = tac_world_named(world, "kermit");
    tac_commands *commands = tac_commands_create();
    static const char line[] = "jump mood=cross size=2.5 units=@kermit";
    cr_assert(tac_commands_parse(commands, world, 1,
                                 (tac_bytes){(const uint8_t *)line, strlen(line)}, NULL));
    cr_assert(tac_commands_add_named(commands, world, 1, "jump", &kermit, 1, NULL));
    cr_assert(tac_commands_set(commands, world, "size", 5 * TAC_ONE / 2, NULL));
    cr_assert(tac_commands_set(commands, world, "mood", 1, NULL));
    for (int32_t i = 0; i < 2; i++) {
        const tac_command *command = tac_commands_at(commands, i);
        cr_assert_eq(command->kind, tac_command_kind(world, "jump"));
        cr_assert(command->seat == 1 && command->argument_count == 3 && command->unit_count == 1);
        cr_assert(command->arguments[0] == 163840 && command->arguments[1] == 1 &&
                  !command->arguments[2]);
        cr_assert_eq(command->units[0], kermit);
    }

    tac_error error;
    cr_assert_not(tac_commands_set(commands, world, "moood", 1, &error));
    cr_assert_str_eq(error.message, "the command has no argument 'moood'; did you mean 'mood'?");
    cr_assert_not(tac_commands_add_named(commands, world, 1, "jmp", NULL, 0, &error));
    cr_assert_str_eq(error.message, "the game has no command 'jmp'; did you mean 'jump'?");
    cr_assert_not(tac_commands_parse(commands, world, 1,
                                     (tac_bytes){(const uint8_t *)"hatch\npay", 9}, &error));
    cr_assert_str_eq(error.message, "pay needs amount=");
    cr_assert_eq(tac_commands_count(commands), 2);
    tac_commands_destroy(commands);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

Test(reflect, a_bundle_survives_being_written_and_read)
{
    tac_content *content = load_pond(false);
    const tac_bundle *bundle = tac_content_bundle(content);
    size_t size = tac_bundle_write(bundle, NULL, 0);
    uint8_t *bytes = malloc(size);
    cr_assert_eq(tac_bundle_write(bundle, bytes, size), size);
    tac_error error;
    cr_assert_null(tac_bundle_read((tac_bytes){bytes, size - 1}, &error));
    cr_assert_eq(error.status, TAC_ERROR_MALFORMED);
    tac_bundle *copy = tac_bundle_read((tac_bytes){bytes, size}, NULL);
    free(bytes);
    tac_content *again = tac_bundle_load(copy, tac_kit(), NULL);
    cr_assert_str_eq(tac_world_game(tac_content_empty_world(again)), "pond");
    tac_content_destroy(again);
    tac_bundle_destroy(copy);
    tac_content_destroy(content);
}
