/* Reading the attributes of a look's elements: formulas, numbers, colours and names. */
#include <string.h>

#include "base/fixed.h"
#include "content/looks/reader.h"

const tac_formula *tac_look_wrap(tac_look_reader *reader, const tac_expr *expr)
{
    return tac_arena_copy(reader->arena, &(tac_formula){expr}, 1, sizeof(tac_formula));
}

const tac_formula *tac_look_constant(tac_look_reader *reader, tac_kind kind, int32_t value)
{
    return tac_look_wrap(reader, tac_expr_constant(reader->arena, kind, value));
}

const tac_formula *tac_look_own_field(tac_look_reader *reader, int32_t field)
{
    return tac_look_wrap(reader, tac_make_field(reader->resolver, NULL, field));
}

tac_environment tac_look_environment(tac_look_reader *reader)
{
    return reader->outer ? *reader->outer
                         : (tac_environment){reader->resolver, true, .on_view = true,
                                             .formula = &reader->names};
}

const tac_formula *tac_look_parse(tac_look_reader *reader, tac_text text, tac_labels labels)
{
    if (!text.text) return NULL;
    /* A label or a type on its own needs no quotes, even if it has a hyphen. */
    int32_t label = tac_labels_find(labels, text.text);
    int32_t type = tac_schema_type(reader->schema, text.text);
    tac_environment env = tac_look_environment(reader);
    bool is_item = tac_find_local(&env, text.text);
    if (label >= 0 && !is_item) return tac_look_constant(reader, TAC_INT, label);
    if (type > 0 && !is_item && reader->names.event < 0)
        return tac_look_constant(reader, TAC_TYPE, type);
    reader->names.labels = labels;
    tac_term term = tac_parse_resolved(&env, text);
    tac_formula formula = {term.expr, term.labels, term.is_seat};
    return term.expr ? tac_arena_copy(reader->arena, &formula, 1, sizeof formula) : NULL;
}

const tac_formula *tac_look_formula(tac_look_reader *reader, const tac_xml *node, const char *name)
{
    const tac_formula *formula = tac_look_parse(reader, tac_xml_get(node, name), (tac_labels){0});
    if (formula && formula->expr->has_search && reader->in_drawing)
        tac_mistakes_warning(reader->report, tac_xml_get(node, name).spot,
                             "this search is quadratic: it goes through every candidate for each "
                             "entity that is drawn. Have the game keep the result in a field");
    return formula;
}

const tac_formula *tac_look_condition(tac_look_reader *reader, const tac_xml *node,
                                      const char *name)
{
    const tac_formula *formula = tac_look_formula(reader, node, name);
    return formula || !tac_xml_get(node, name).text ? formula
                                                    : tac_look_constant(reader, TAC_BOOL, 0);
}

tac_phrase tac_look_phrase(tac_look_reader *reader, const tac_xml *node, const char *name)
{
    tac_text_map map = {tac_xml_get(node, name)};
    TAC_ARRAY(struct tac_phrase_part) parts = {0};
    reader->names.texts = &reader->look->texts;
    for (const char *at = map.text.text; at && *at;) {
        size_t plain = strcspn(at, "{");
        struct tac_phrase_part part = {tac_arena_text(reader->arena, at, plain)};
        at += plain;
        if (*at) {
            size_t length = strcspn(++at, "}");
            tac_text inner = {
                tac_arena_text(reader->arena, at, length),
                tac_text_map_spot(&map, (int32_t)(at - map.text.text), (int32_t)length)};
            if (at[length])
                part.formula = tac_look_parse(reader, inner, (tac_labels){0});
            else
                TAC_MISTAKE(reader, inner.spot, "this '{' is never closed");
            at += length + (at[length] != '\0');
        }
        TAC_APPEND(parts, part);
    }
    tac_phrase phrase = {TAC_ARENA_KEEP(reader->arena, parts), parts.count};
    free(parts.items);
    reader->names.texts = NULL;
    return phrase;
}

float tac_look_number(tac_look_reader *reader, const tac_xml *node, const char *name, float low,
                      float high, float fallback)
{
    tac_text text = tac_xml_get(node, name);
    tac_fixed value = 0;
    if (!text.text) return fallback;
    bool parsed = tac_fixed_parse(text.text, strlen(text.text), &value);
    float number = (float)value / TAC_ONE;
    if (parsed && number >= low && number <= high) return number;
    TAC_MISTAKE(reader, text.spot, "'%s' must be a number from %g to %g%s", name, (double)low,
                (double)high, tac_text_hint(text.text, strlen(text.text)));
    return fallback;
}

/* Parses #rrggbb or #rrggbbaa. */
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
        TAC_MISTAKE(reader, text.spot, "'%s' is not a colour; write #rrggbb or #rrggbbaa",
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
    TAC_MISTAKE(reader, text.spot,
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

int32_t tac_look_command(tac_look_reader *reader, tac_text name)
{
    int32_t command = tac_schema_command(reader->schema, name.text);
    if (command >= TAC_COMMAND_FIRST_DECLARED) return command;
    tac_suggestion near = {.word = name.text};
    for (int32_t c = TAC_COMMAND_FIRST_DECLARED; c < reader->schema->commands.count; c++)
        tac_suggestion_consider(&near, reader->schema->commands.items[c].name);
    TAC_MISTAKE(reader, name.spot, "there is no command '%s' for a player to give%s", name.text,
                tac_suggestion_phrase(&near));
    return -1;
}

static bool descends(const tac_look_reader *reader, int32_t type, int32_t ancestor)
{
    const tac_type_decl *types = reader->resolver->model->types.items;
    for (int depth = 0; type && depth <= TAC_MAX_NESTING; depth++, type = types[type].parent)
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
        int32_t type = component < 0 ? tac_resolve_type(reader->resolver, word) : -1;
        for (int32_t t = 1; t < schema->types.count; t++)
            set[t] |= component < 0 ? descends(reader, t, type)
                                    : tac_type_part(&schema->types.items[t], component) != NULL;
    }
    return set;
}

bool tac_look_has_room(tac_look_reader *reader, const tac_xml *node, int32_t count, int32_t limit)
{
    if (count < limit) return true;
    TAC_MISTAKE(reader, node->spot, "this <%s> is past the limit of %d such", node->tag, limit);
    return false;
}
