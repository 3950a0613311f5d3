/* Reading the attributes that hold constants, labels and shapes, and declaring <enum>s and
 * <function>s. */
#include <string.h>

#include "content/loader/loader.h"
#include "logic/vector_names.h"

int32_t tac_read_int_in(tac_environment *env, const tac_xml *node, const char *name, int32_t low,
                        int32_t high, int32_t fallback)
{
    tac_text text = tac_xml_get(node, name);
    int32_t value = fallback;
    if (!text.text || !tac_parse_constant(env, text, (tac_shape){TAC_INT}, &value)) return fallback;
    if (value >= low && value <= high) return value;
    TAC_MISTAKE(env->resolver, text.spot, "%s is %d, but must be from %d to %d", name, value, low,
                high);
    return fallback;
}

int32_t tac_read_int(tac_resolver *resolver, const tac_xml *node, const char *name, int32_t low,
                     int32_t high, int32_t fallback)
{
    return tac_read_int_in(&(tac_environment){.resolver = resolver}, node, name, low, high,
                           fallback);
}

tac_labels tac_read_labels(tac_resolver *resolver, tac_text values)
{
    const char *names[TAC_MAX_LABELS];
    tac_labels labels = {names, 0};
    tac_text_map map = {values};
    if (!values.spot.source) values.spot = resolver->default_spot;
    for (tac_text word = {0}; tac_text_next_word(resolver->arena, &map, &word);) {
        tac_text label = {word.text, word.spot.source ? word.spot : values.spot};
        if (!tac_has_room(resolver, label.spot, labels.count, TAC_MAX_LABELS,
                          "values in an enumeration"))
            break;
        if (tac_labels_find(labels, label.text) >= 0)
            TAC_MISTAKE(resolver, label.spot, "the value '%s' is listed twice", label.text);
        else
            tac_check_name(resolver, label, "value", TAC_NAME_PLAIN);
        names[labels.count++] = label.text;
    }
    if (!labels.count)
        TAC_MISTAKE(resolver, values.spot,
                    "an enumeration needs values, as in values=\"calm angry\"");
    labels.names = tac_arena_copy(resolver->arena, names, (size_t)labels.count, sizeof *names);
    return labels;
}

void tac_declare_enums(tac_loader *loader)
{
    for (int32_t i = 0; i < loader->declarations[TAC_XML_ENUM].count; i++) {
        const tac_xml *node = loader->declarations[TAC_XML_ENUM].items[i];
        tac_text name = tac_xml_get(node, "name");
        tac_check_name(loader->resolver, name, "named enumeration", TAC_NAME_FREE);
        tac_declare(loader->resolver, TAC_NAMES_ENUM, name, "enumeration", i);
        TAC_APPEND(loader->model->enums,
                   tac_read_labels(loader->resolver, tac_xml_get(node, "values")));
    }
}

static void report_kind(tac_resolver *resolver, tac_text type)
{
    static const char *const elsewhere[][2] = {
        {"float", "fixed"}, {"double", "fixed"},   {"real", "fixed"},
        {"string", "text"}, {"integer", "int"},    {"boolean", "bool"},
        {"vec2", "vector"}, {"vector2", "vector"}, {"point", "vector"}};
    tac_suggestion near = {.word = type.text};
    for (int kind = TAC_INT; kind <= TAC_TEXT; kind++)
        tac_suggestion_consider(&near, tac_kind_name((tac_kind)kind));
    tac_suggestion_consider(&near, "vector");
    tac_suggest_from(resolver, TAC_NAMES_ENUM, &near);
    for (int32_t i = 0; i < TAC_COUNT(elsewhere); i++)
        if (tac_text_equal_ignoring_case(type.text, elsewhere[i][0])) near.best = elsewhere[i][1];
    TAC_MISTAKE(resolver, type.spot,
                "'%s' is not a type of value (int, fixed, vector, bool, entity, type, enum, text, "
                "or an <enum>)%s",
                type.text, tac_suggestion_phrase(&near));
}

bool tac_read_shape(tac_resolver *resolver, const tac_xml *node, tac_shape *shape)
{
    tac_text type = tac_xml_get(node, "type");
    tac_text values = tac_xml_get(node, "values");
    if (values.text && strcmp(type.text, "enum") != 0)
        TAC_MISTAKE(resolver, values.spot, "only type=\"enum\" takes values");
    for (int kind = TAC_INT; kind <= TAC_TEXT; kind++) {
        if (strcmp(type.text, tac_kind_name((tac_kind)kind)) != 0) continue;
        *shape = (tac_shape){(tac_kind)kind, kind == TAC_ENUM ? tac_read_labels(resolver, values)
                                                              : (tac_labels){0}};
        return kind != TAC_ENUM || shape->labels.count;
    }
    int32_t named = tac_model_find(resolver->model, TAC_NAMES_ENUM, type.text);
    if (named < 0 && !strcmp(type.text, "vector")) {
        *shape = (tac_shape){TAC_FIXED, .is_vector = true};
        return true;
    }
    *shape = named >= 0 ? (tac_shape){TAC_ENUM, resolver->model->enums.items[named]}
                        : (tac_shape){TAC_INT};
    if (named < 0) report_kind(resolver, type);
    return named >= 0 && shape->labels.count;
}

int32_t tac_read_value_names(tac_resolver *resolver, const tac_xml *node, tac_shape shape,
                             tac_text names[2])
{
    const tac_text name = names[0] = tac_xml_get(node, "name");
    if (!shape.is_vector || !tac_name_valid(name.text, false)) return 1;
    tac_half_names halves;
    if (!tac_spell_halves(name.text, TAC_SPELLING_DECLARED, &halves)) {
        TAC_MISTAKE(resolver, name.spot,
                    "with _x or _y after it, this name is longer than the limit of %d bytes",
                    TAC_MAX_NAME_BYTES);
        return 1;
    }
    for (int axis = 0; axis < 2; axis++)
        names[axis] =
            (tac_text){tac_arena_duplicate(resolver->arena, halves.names[axis]), name.spot};
    return 2;
}

void tac_declare_functions(tac_loader *loader)
{
    tac_nodes nodes = loader->declarations[TAC_XML_FUNCTION];
    for (int32_t i = 0; i < nodes.count; i++) {
        tac_text name = tac_xml_get(nodes.items[i], "name");
        tac_check_name(loader->resolver, name, "function", TAC_NAME_LEADING);
        tac_declare(loader->resolver, TAC_NAMES_FUNCTION, name, "function", i);
        if (!nodes.items[i]->content.text)
            TAC_MISTAKE(loader, nodes.items[i]->spot,
                        "a <function> holds an expression, as in <function name=\"twice\" "
                        "of=\"n\">2 * n</function>");
    }
    loader->model->functions = TAC_ARENA_KEEP(loader->arena, nodes);
}
