/* The attributes of a look's elements. */
#include <string.h>

#include "base/fixed.h"
#include "content/looks/reader.h"

float tac_look_number(tac_look_reader *reader, const tac_xml *node, const char *name, float low,
                      float high, float fallback)
{
    tac_text text = tac_xml_get(node, name);
    tac_fixed value = 0;
    if (!text.text) return fallback;
    bool parsed = tac_fixed_parse(text.text, strlen(text.text), &value);
    float number = (float)value / TAC_ONE;
    if (parsed && number >= low && number <= high) return number;
    TAC_MISTAKE(reader->loader, text.spot, "'%s' must be a number from %g to %g%s", name,
                (double)low, (double)high, tac_text_doubt(text.text, strlen(text.text)));
    return fallback;
}

/* #rrggbb or #rrggbbaa. */
static bool parse_colour(const char *text, tac_colour *colour)
{
    static const char digits[] = "0123456789abcdef";
    size_t length = strlen(text);
    uint8_t bytes[4] = {0, 0, 0, length == 7 ? 255 : 0};
    if (text[0] != '#' || (length != 7 && length != 9)) return false;
    for (size_t i = 0; i + 1 < length; i++) {
        const char *digit = strchr(digits, tac_to_lower(text[i + 1]));
        if (!digit) return false;
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (digit - digits));
    }
    *colour = (tac_colour){bytes[0], bytes[1], bytes[2], bytes[3]};
    return true;
}

tac_colour tac_look_colour(tac_look_reader *reader, const tac_xml *node, const char *name,
                           tac_colour fallback)
{
    tac_text text = tac_xml_get(node, name);
    if (text.text && !parse_colour(text.text, &fallback))
        TAC_MISTAKE(reader->loader, text.spot, "'%s' is not a colour; write #rrggbb or #rrggbbaa",
                    text.text);
    return fallback;
}

tac_ink tac_look_ink(tac_look_reader *reader, const tac_xml *node, const char *name,
                     tac_ink fallback)
{
    tac_text text = tac_xml_get(node, name);
    tac_ink ink = {0};
    if (!text.text) return fallback;
    if (!strcmp(text.text, "owner")) return (tac_ink){TAC_INK_OWNER};
    if (!strcmp(text.text, "owner-dark")) return (tac_ink){TAC_INK_OWNER_DARK};
    if (!strcmp(text.text, "owner-light")) return (tac_ink){TAC_INK_OWNER_LIGHT};
    if (!strcmp(text.text, "none") || parse_colour(text.text, &ink.colour)) return ink;
    TAC_MISTAKE(reader->loader, text.spot,
                "'%s' is not a colour; write #rrggbb, #rrggbbaa, owner, owner-dark, owner-light or "
                "none",
                text.text);
    return fallback;
}

const char *tac_look_text(tac_look_reader *reader, const tac_xml *node, const char *name,
                          const char *fallback)
{
    const char *text = tac_xml_get(node, name).text;
    return text ? tac_arena_duplicate(reader->arena, text) : fallback;
}

const char *tac_look_words(tac_look_reader *reader, const char *name)
{
    tac_buffer words = {0};
    tac_print_as_words(&words, name, true);
    const char *kept = tac_arena_duplicate(reader->arena, tac_buffer_text(&words));
    tac_buffer_free(&words);
    return kept;
}

int32_t tac_look_type(tac_look_reader *reader, tac_text name)
{
    int32_t type = tac_schema_type(reader->schema, name.text);
    if (type > 0) return type;
    tac_suggestion near = {.word = name.text};
    for (int32_t t = 1; t < reader->schema->types.count; t++)
        tac_suggestion_consider(&near, reader->schema->types.items[t].name);
    TAC_MISTAKE(reader->loader, name.spot, "there is no type '%s'%s", name.text,
                tac_suggestion_phrase(&near));
    return -1;
}

int32_t tac_look_command(tac_look_reader *reader, tac_text name)
{
    int32_t command = tac_schema_command(reader->schema, name.text);
    if (command >= TAC_COMMAND_FIRST_DECLARED) return command;
    tac_suggestion near = {.word = name.text};
    for (int32_t c = TAC_COMMAND_FIRST_DECLARED; c < reader->schema->commands.count; c++)
        tac_suggestion_consider(&near, reader->schema->commands.items[c].name);
    TAC_MISTAKE(reader->loader, name.spot, "there is no command '%s' for a player to give%s",
                name.text, tac_suggestion_phrase(&near));
    return -1;
}

static bool descends(const tac_look_reader *reader, int32_t type, int32_t ancestor)
{
    for (int depth = 0; type && depth <= TAC_MAX_NESTING; depth++, type = reader->parents[type])
        if (type == ancestor) return true;
    return false;
}

tac_type_set tac_look_types(tac_look_reader *reader, const tac_xml *node, const char *name)
{
    const tac_schema *schema = reader->schema;
    tac_text_map map = {tac_xml_get(node, name)};
    if (!map.text.text) return NULL;
    bool *set = TAC_ARENA_NEW(reader->arena, bool, schema->types.count);
    for (tac_text word = {0}; tac_text_next_word(reader->arena, &map, &word);) {
        int32_t component = tac_schema_component(schema, word.text);
        int32_t type = component < 0 ? tac_look_type(reader, word) : -1;
        for (int32_t t = 1; t < schema->types.count; t++)
            set[t] |= component < 0 ? descends(reader, t, type)
                                    : tac_type_part(&schema->types.items[t], component) != NULL;
    }
    return set;
}

bool tac_look_has_room(tac_look_reader *reader, const tac_xml *node, int32_t count, int32_t limit)
{
    if (count < limit) return true;
    TAC_MISTAKE(reader->loader, node->spot, "this <%s> is past the limit of %d such", node->tag,
                limit);
    return false;
}
