/* Scripts read back what was printed, and survive anything else. */
#include <string.h>

#include "base/random.h"
#include "match/script.h"
#include "tape.h"

enum { SEED = 5 };

static tac_script *script_of(const tac_buffer *text)
{
    return tac_script_create(&(tac_script_desc){"test", tac_buffer_bytes(text)});
}

/* Values of every size, in range or not. */
static int32_t any_value(tac_rng *rng)
{
    int32_t shift = tac_rng_between(rng, 0, 31);
    return tac_rng_between(rng, INT32_MIN, INT32_MAX) / (shift == 31 ? INT32_MAX : 1 << shift);
}

Test(scripts, any_command_reads_back_as_it_was_printed)
{
    cr_log_info("seed %d", SEED);
    tac_rng rng = {SEED};
    tac_sim *sim = start_sim(load_bank(), 1, 1);
    const tac_schema *schema = tac_sim_world(sim)->schema;
    for (int round = 0; round < 2000; round++) {
        tac_entity units[3];
        tac_command command = {.kind = tac_rng_between(&rng, 0, schema->commands.count - 1),
                               .units = units};
        const tac_signature *signature = &schema->commands.items[command.kind];
        command.seat = tac_rng_between(&rng, 1, TAC_MAX_SEATS);
        command.unit_count = signature->max_units ? tac_rng_between(&rng, 1, 3) : 0;
        for (int32_t u = 0; u < command.unit_count; u++) units[u] = any_value(&rng);
        while (command.argument_count < signature->argument_count)
            command.arguments[command.argument_count++] = any_value(&rng);

        tac_buffer text = {0};
        tac_script_print_command(schema, 7, &command, &text);
        tac_script *script = script_of(&text);
        cr_assert(tac_script_compile(script, tac_sim_content(sim), TAC_MAX_SEATS, NULL), "%s",
                  tac_buffer_text(&text));
        tac_command read = tac_script_command(script, script->commands.items, tac_sim_world(sim));
        cr_assert(read.kind == command.kind && read.seat == command.seat &&
                      read.unit_count == command.unit_count &&
                      !memcmp(read.arguments, command.arguments, sizeof read.arguments) &&
                      !memcmp(read.units, units, (size_t)read.unit_count * sizeof *units),
                  "%s", tac_buffer_text(&text));
        tac_script_destroy(script);
        tac_buffer_free(&text);
    }
    end_sim(sim);
}

Test(scripts, any_parameter_reads_back_and_stays_on_its_line)
{
    tac_param params[] = {{"a", ""},
                          {"b", "x # \"y\" = z,"},
                          {"c", "one\n5 1 win\x1b\xc2\x9b"},
                          {"d", "caf\xc3\xa9\\x41"}};
    tac_bundle bundle = {.scenario = "day", .params = {params, TAC_COUNT(params)}};
    tac_buffer text = {0};
    tac_script_print_directives(&(tac_header){.bundle = &bundle, .seed = UINT64_MAX, .seats = 3}, 9,
                                &text);
    cr_assert_null(strchr(tac_buffer_text(&text), '\x1b'));
    tac_script *script = script_of(&text);
    const tac_script_setup *setup = tac_script_setup_of(script);
    cr_assert_eq(script->mistakes, 0);
    cr_assert(setup->seed == UINT64_MAX && setup->seats == 3 && setup->ticks == 9);
    cr_assert_eq(setup->param_count, TAC_COUNT(params));
    for (int32_t i = 0; i < TAC_COUNT(params); i++)
        cr_assert_str_eq(setup->params[i].value, params[i].value);
    tac_script_destroy(script);
    tac_buffer_free(&text);
}

static void count_located(void *count, const tac_diagnostic *diagnostic)
{
    *(int32_t *)count += diagnostic->line >= 1 && diagnostic->column >= 1 && *diagnostic->message;
}

Test(scripts, every_mistake_in_a_mangled_script_has_a_place)
{
    static const char sample[] = "param clerks=\"1\\x32\"\nseed 4\n5 1 hire kind=guard # x\n"
                                 "6 1 paint colour=red shiny=true size=1.5 units=@alice,4\n"
                                 "7 expect @alice.Age.ticks = 7\n";
    static const char signs[] = "\n\r\t #=,@\"\\x-.09\xc2\xa0\xff";
    cr_log_info("seed %d", SEED);
    tac_rng rng = {SEED};
    tac_content *content = load_bank();
    for (int round = 0; round < 3000; round++) {
        tac_buffer text = {0};
        tac_buffer_append(&text, sample, sizeof sample - 1);
        for (int32_t n = tac_rng_between(&rng, 1, 4); n--;) {
            int32_t at = tac_rng_between(&rng, 0, (int32_t)text.size - 1);
            text.data[at] = (uint8_t)signs[tac_rng_between(&rng, 0, TAC_COUNT(signs) - 1)];
        }
        text.size = (size_t)tac_rng_between(&rng, 0, (int32_t)text.size);
        int32_t located = 0;
        tac_script *script = tac_script_create(
            &(tac_script_desc){"test", tac_buffer_bytes(&text), NULL, count_located, &located});
        bool sound = tac_script_compile(script, content, TAC_MAX_SEATS, NULL);
        cr_assert(located == script->mistakes && sound == !located);
        tac_script_destroy(script);
        tac_buffer_free(&text);
    }
    tac_content_destroy(content);
}
