/* Writing command scripts. */
#include <inttypes.h>
#include <string.h>

#include "match/script.h"
#include "world/format.h"

void tac_script_print_command(const tac_schema *schema, int32_t tick, const tac_command *command,
                              tac_buffer *out)
{
    TAC_ASSERT(command->kind >= 0 && command->kind < schema->commands.count);
    const tac_signature *signature = &schema->commands.items[command->kind];
    tac_buffer_print(out, "%d %d %s", tick, command->seat, signature->name);
    for (int32_t a = 0; a < signature->argument_count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        tac_buffer_print(out, " %s=", argument->name);
        tac_value_print(out, schema, argument->kind, argument->labels, command->arguments[a],
                        TAC_FORMAT_EXACT);
    }
    for (int32_t u = 0; u < command->unit_count; u++)
        tac_buffer_print(out, "%s%d", u ? "," : " units=", command->units[u]);
}

/* Appends the text, in quotes if it needs them. Control codes are escaped, so that a replay cannot
 * send one to a terminal. */
static void print_word(const char *text, tac_buffer *out)
{
    bool plain = *text != '\0';
    for (const char *c = text; *c; c++) plain &= *c > ' ' && *c < 0x7f && !strchr("\"#\\,=", *c);
    if (plain) {
        tac_buffer_print(out, "%s", text);
        return;
    }
    tac_buffer_byte(out, '"');
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code = 0;
        size_t size = tac_utf8_next(text + at, length - at, &code);
        bool control = !size || code < ' ' || (code >= 0x7f && code < 0xa0);
        if (!control && (code == '"' || code == '\\')) tac_buffer_byte(out, '\\');
        for (size_t end = at + (size ? size : 1); at < end; at++)
            tac_buffer_print(out, control ? "\\x%02x" : "%c", (uint8_t)text[at]);
    }
    tac_buffer_byte(out, '"');
}

static void print_dependencies(const tac_header *header, tac_buffer *out)
{
    tac_arena arena = {0};
    tac_dependencies dependencies = {0};
    tac_dependencies_list(header->bundle, header->first_tick, &arena, &dependencies);
    for (int32_t i = 0, first_native = dependencies.count - header->bundle->revisions.count;
         i < dependencies.count; i++) {
        tac_buffer_print(out, "%s ", !i ? "needs" : i == first_native ? "\nneeds" : "");
        print_word(dependencies.items[i].name, out);
        tac_buffer_print(out, "=%s", dependencies.items[i].value);
    }
    tac_buffer_byte(out, '\n');
    free(dependencies.items);
    tac_arena_free(&arena);
}

void tac_script_print_directives(const tac_header *header, int32_t last_tick, tac_buffer *out)
{
    if (*header->bundle->scenario) {
        tac_buffer_print(out, "scenario ");
        print_word(header->bundle->scenario, out);
        tac_buffer_byte(out, '\n');
    }
    for (int32_t i = 0; i < header->bundle->params.count; i++) {
        tac_buffer_print(out, "param ");
        print_word(header->bundle->params.items[i].name, out);
        tac_buffer_byte(out, '=');
        print_word(header->bundle->params.items[i].value, out);
        tac_buffer_byte(out, '\n');
    }
    tac_buffer_print(out, "seed %" PRIu64 "\nseats %d\nticks %d\n", header->seed, header->seats,
                     last_tick);
    print_dependencies(header, out);
}
