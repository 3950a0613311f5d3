/* Printing and parsing values. */
#include "world/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"

/* The name that a value stands for, or NULL. */
static const char *name_of(const tac_schema *schema, tac_kind kind, tac_labels labels,
                           int32_t value)
{
    if (value < 0) return NULL;
    switch (kind) {
    case TAC_BOOL: return value == 0 ? "false" : value == 1 ? "true" : NULL;
    case TAC_ENTITY: return value ? NULL : "none";
    case TAC_TYPE:
        if (!value) return "none";
        return value < schema->types.count ? schema->types.items[value].name : NULL;
    case TAC_ENUM: return value < labels.count ? labels.names[value] : NULL;
    case TAC_TEXT: return value < schema->texts.count ? schema->texts.items[value] : NULL;
    default: return NULL;
    }
}

static bool is_reference(tac_kind kind) { return kind == TAC_ENTITY || kind == TAC_TYPE; }

/* Five places always suffice, since a step is more than 0.00001. */
static void print_shortest(tac_buffer *out, tac_fixed value)
{
    int64_t size = value < 0 ? -(int64_t)value : value;
    for (int64_t scale = 1, places = 0;; scale *= 10, places++) {
        int64_t scaled = (size * scale + TAC_ONE / 2) / TAC_ONE;
        if ((scaled * TAC_ONE + scale / 2) / scale != size) continue;
        tac_buffer_print(out, "%s%" PRId64, value < 0 ? "-" : "", scaled / scale);
        if (places) tac_buffer_print(out, ".%0*" PRId64, (int)places, scaled % scale);
        return;
    }
}

static void print_rounded(tac_buffer *out, tac_fixed value)
{
    const int64_t size = value < 0 ? -(int64_t)value : value;
    int64_t scale = 100;
    int places = 2;
    for (; size && places < 5 && size * scale < (int64_t)10 * TAC_ONE; places++) scale *= 10;
    int64_t scaled = (size * scale + TAC_ONE / 2) / TAC_ONE;
    for (; places && scaled % 10 == 0; places--, scale /= 10) scaled /= 10;
    tac_buffer_print(out, "%s%" PRId64, value < 0 ? "-" : "", scaled / scale);
    if (places) tac_buffer_print(out, ".%0*" PRId64, places, scaled % scale);
}

void tac_value_print(tac_buffer *out, const tac_schema *schema, tac_kind kind, tac_labels labels,
                     int32_t value, tac_format format)
{
    const char *name = name_of(schema, kind, labels, value);
    if (kind == TAC_FIXED && format == TAC_FORMAT_SHORT) {
        print_shortest(out, value);
    } else if (kind == TAC_FIXED && format == TAC_FORMAT_ROUNDED) {
        print_rounded(out, value);
    } else if (kind == TAC_FIXED) {
        tac_fixed_text decimal = tac_fixed_format(value);
        tac_buffer_print(out, "%s", decimal.text);
    } else if (!name) {
        tac_buffer_print(out, "%d", value);
    } else if (format != TAC_FORMAT_JSON || kind == TAC_BOOL) {
        tac_buffer_print(out, "%s", name);
    } else {
        tac_json json = {*out};
        tac_json_text(&json, NULL, is_reference(kind) && !value ? NULL : name);
        *out = json.text;
    }
}

void tac_value_json(tac_json *json, const char *key, const tac_schema *schema, tac_kind kind,
                    tac_labels labels, int32_t value)
{
    tac_json_raw(json, key, "");
    tac_value_print(&json->text, schema, kind, labels, value, TAC_FORMAT_JSON);
}

void tac_arguments_json(tac_json *json, tac_buffer *text, const tac_schema *schema,
                        const tac_argument *arguments, int32_t count, const int32_t *values)
{
    tac_json_begin_object(json, "arguments");
    for (int32_t a = 0; a < count; a++) {
        const tac_argument *argument = &arguments[a];
        tac_value_json(json, argument->name, schema, argument->kind, argument->labels, values[a]);
        tac_buffer_print(text, " %s=", argument->name);
        tac_value_print(text, schema, argument->kind, argument->labels, values[a], TAC_FORMAT_JSON);
    }
    tac_json_end_object(json);
}

size_t tac_argument_format(const tac_world *world, const tac_argument *argument, int32_t value,
                           tac_format format, char *out, size_t size)
{
    tac_buffer text = {0};
    tac_value_print(&text, world->schema, argument->kind, argument->labels, value, format);
    size_t length = (size_t)snprintf(out, size, "%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return length;
}

/* A field that is out of range is taken for an int. */
static tac_argument as_argument(const tac_world *world, int32_t number)
{
    if (!tac_field_name(world, number)) return (tac_argument){"", TAC_INT};
    const tac_field *field = &world->schema->fields.items[number];
    return (tac_argument){field->name, field->kind, field->labels};
}

size_t tac_field_format(const tac_world *world, int32_t field, int32_t value, tac_format format,
                        char *out, size_t size)
{
    tac_argument argument = as_argument(world, field);
    return tac_argument_format(world, &argument, value, format, out, size);
}

int32_t tac_value_named(const tac_schema *schema, tac_kind kind, tac_labels labels,
                        tac_suggestion *near)
{
    int32_t type = kind == TAC_TYPE ? tac_schema_type(schema, near->word) : 0;
    if (type > 0) return type;
    const char *name = NULL;
    for (int32_t value = 0; kind != TAC_TEXT && (name = name_of(schema, kind, labels, value));
         value++) {
        bool is_keyword = kind == TAC_BOOL || (is_reference(kind) && !value);
        if (is_keyword ? tac_text_equal_ignoring_case(name, near->word) : !strcmp(name, near->word))
            return value;
        tac_suggestion_consider(near, name);
    }
    return -1;
}

const char *tac_value_wanted(tac_kind kind)
{
    static const char *const wanted[] = {
        [TAC_INT] = "a whole number of 32 bits",
        [TAC_FIXED] = "a number such as 2.5, within 32768 of zero",
        [TAC_BOOL] = "true or false",
        [TAC_ENTITY] = "an entity's id, @name or none",
        [TAC_TYPE] = "the name of a type",
        [TAC_ENUM] = "one of its labels",
        [TAC_TEXT] = "a whole number",
    };
    return wanted[kind];
}

bool tac_field_parse(const tac_world *world, int32_t number, const char *text, int32_t *value,
                     tac_error *error)
{
    tac_argument field = as_argument(world, number);
    size_t length = strlen(text);
    if (field.kind == TAC_FIXED && tac_fixed_parse(text, length, value)) return true;
    if (field.kind == TAC_INT && tac_int_parse(text, length, value)) return true;
    if (field.kind == TAC_ENTITY) {
        *value = *text == '@' ? tac_world_named(world, text + 1) : 0;
        if (*value || (tac_int_parse(text, length, value) && *value > 0)) return true;
    }
    tac_suggestion near = {.word = text};
    *value = tac_value_named(world->schema, field.kind, field.labels, &near);
    return *value >= 0 ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "the field %s takes %s, not '%s'%s", field.name,
                    tac_value_wanted(field.kind), text, tac_suggestion_phrase(&near));
}
