/* Reading <inputs>, which become a component of the seat's entity and a command for each input. */
#include <string.h>

#include "content/loader/loader.h"

#define SEAT_TYPE_NAME "seat"

typedef struct input_field {
    const char *suffix;
    tac_kind kind;
} input_field;

/* Each kind of input's fields, in order. The first of them hold its command's arguments. */
static const input_field input_fields[][TAC_BUTTON_FIELD_COUNT] = {
    [TAC_INPUT_BUTTON] = {[TAC_BUTTON_DOWN] = {"_down", TAC_BOOL},
                          [TAC_BUTTON_HELD] = {"", TAC_BOOL},
                          [TAC_BUTTON_PRESSED] = {"_pressed", TAC_BOOL},
                          [TAC_BUTTON_TICK] = {"_tick", TAC_INT}},
    [TAC_INPUT_AXIS] = {{"", TAC_FIXED}},
    [TAC_INPUT_POINTER] = {{"_x", TAC_FIXED}, {"_y", TAC_FIXED}},
};

static const tac_argument input_arguments[][2] = {
    [TAC_INPUT_BUTTON] = {{"down", TAC_BOOL, .high = 1, .has = -1}},
    [TAC_INPUT_AXIS] = {{"value", TAC_FIXED, .low = -TAC_ONE, .high = TAC_ONE, .has = -1}},
    [TAC_INPUT_POINTER] = {{"x", TAC_FIXED, .low = INT32_MIN, .high = INT32_MAX, .has = -1},
                           {"y", TAC_FIXED, .low = INT32_MIN, .high = INT32_MAX, .has = -1}},
};

static tac_input_kind kind_of(const tac_xml *node)
{
    return (tac_input_kind)(TAC_INPUT_BUTTON + node->element - TAC_XML_INPUT_BUTTON);
}

/* --- The seat's type. */

static tac_xml *with_attribute(tac_arena *arena, tac_xml node, const char *name,
                               tac_source_span spot)
{
    tac_attribute *attributes = TAC_ARENA_NEW(arena, tac_attribute, node.attribute_count + 1);
    for (int32_t i = 0; i < node.attribute_count; i++) attributes[i] = node.attributes[i];
    attributes[node.attribute_count++] = (tac_attribute){name, spot, {SEAT_TYPE_NAME, spot}};
    node.attributes = attributes;
    return tac_arena_copy(arena, &node, 1, sizeof node);
}

void tac_imply_seat_type(tac_loader *loader)
{
    const tac_nodes sections = loader->declarations[TAC_XML_INPUTS];
    if (!sections.count || tac_xml_get(loader->root, "seat-type").text) return;
    const tac_source_span spot = sections.items[0]->spot;
    loader->root = loader->documents.items[0] =
        with_attribute(loader->arena, *loader->root, "seat-type", spot);
    tac_nodes *types = &loader->declarations[TAC_XML_TYPE];
    for (int32_t i = 0; i < types->count; i++)
        if (!strcmp(tac_xml_get(types->items[i], "name").text, SEAT_TYPE_NAME) &&
            !tac_is_extension(types->items[i]))
            return;
    TAC_APPEND(*types,
               with_attribute(loader->arena, (tac_xml){"type", spot, TAC_XML_TYPE}, "name", spot));
}

/* --- The component. */

static bool are_names_free(tac_loader *loader, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "name");
    if (!tac_check_name(loader->resolver, name, node->tag, TAC_NAME_PLAIN)) return false;
    for (int32_t f = 0; f < tac_input_field_count(kind_of(node)); f++) {
        const char *field = tac_format_name(loader->resolver, "%s%s", name.text,
                                            input_fields[kind_of(node)][f].suffix);
        if (!tac_check_name(loader->resolver, (tac_text){field, name.spot}, "field",
                            TAC_NAME_PLAIN))
            return false;
        if (!strcmp(field, "enabled") || !strcmp(field, "activation")) {
            TAC_MISTAKE(loader, name.spot, "'%s' cannot name a field; choose another name", field);
            return false;
        }
        if (!tac_model_field(loader->model, loader->input_component, field)) continue;
        TAC_MISTAKE(loader, name.spot,
                    "an earlier input has the field Input.%s already; choose another name", field);
        return false;
    }
    return true;
}

static void declare_input(tac_loader *loader, const tac_xml *node)
{
    if (!tac_has_room(loader->resolver, node->spot, loader->inputs.count, TAC_MAX_INPUTS,
                      "inputs") ||
        !are_names_free(loader, node))
        return;
    tac_text name = tac_xml_get(node, "name");
    for (int32_t f = 0; f < tac_input_field_count(kind_of(node)); f++) {
        input_field field = input_fields[kind_of(node)][f];
        tac_add_field(loader->resolver, &loader->model->components.items[loader->input_component],
                      (tac_text){tac_format_name(loader->resolver, "%s%s", name.text, field.suffix),
                                 name.spot},
                      (tac_field_decl){{.kind = field.kind}, .read_only = true});
    }
    TAC_APPEND(loader->inputs, node);
}

void tac_declare_inputs(tac_loader *loader)
{
    const tac_nodes sections = loader->declarations[TAC_XML_INPUTS];
    loader->input_component = sections.count ? loader->model->components.count : -1;
    if (!sections.count) return;
    tac_component_decl *component =
        tac_add_component(loader->resolver, (tac_text){TAC_INPUT_NAME, sections.items[0]->spot});
    component->node = sections.items[0];
    component->used = true;
    component->phase = TAC_PHASE_SENSING;
    for (int32_t i = 0; i < sections.count; i++)
        TAC_EACH_CHILD(node, sections.items[i]) declare_input(loader, node);
}

void tac_withhold_inputs(tac_loader *loader)
{
    if (loader->input_component < 0 || (!loader->schema->has_secrets && loader->fog_component < 0))
        return;
    tac_component_decl *component = &loader->model->components.items[loader->input_component];
    for (int32_t f = 0; f < component->field_count; f++)
        component->fields[f].field.send = TAC_SEND_OWNER;
}

/* --- Effects. In each of these functions, `first` is the input's first field. */

static void add_set(tac_loader *loader, tac_chain *chain, const tac_xml *node, int32_t field,
                    const tac_expr *value, const tac_expr *when)
{
    tac_chain_add(loader->resolver, chain,
                  (tac_effect){TAC_EFFECT_WRITE, .field = field, .value = value, .when = when,
                               .spot = node->spot});
}

static const tac_effect *build_command(tac_loader *loader, const tac_xml *node, int32_t first,
                                       const tac_signature *signature)
{
    tac_resolver *resolver = loader->resolver;
    tac_chain chain = {0};
    if (signature->input == TAC_INPUT_BUTTON)
        add_set(loader, &chain, node, first + TAC_BUTTON_TICK,
                tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0),
                tac_make_test(resolver, TAC_OP_LESS,
                              tac_make_field(resolver, NULL, first + TAC_BUTTON_DOWN),
                              tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_BOOL, 0)));
    for (int32_t a = 0; a < signature->argument_count; a++)
        add_set(loader, &chain, node, first + a,
                tac_make_leaf(resolver, TAC_NODE_LOCAL, signature->arguments[a].kind, a), NULL);
    return chain.first;
}

static int32_t first_input_field(const tac_loader *loader)
{
    return loader->inputs.count
               ? loader->model->components.items[loader->input_component].fields[0].number
               : -1;
}

/* The releases come before the game's own effects for "leave". */
void tac_add_input_commands(tac_loader *loader)
{
    tac_command_rule *rules = loader->model->rules.commands;
    tac_chain releases = {0};
    for (int32_t i = 0, first = first_input_field(loader); i < loader->inputs.count; i++) {
        const tac_xml *node = loader->inputs.items[i];
        const tac_input_kind input = kind_of(node);
        const int32_t kind = loader->schema->commands.count;
        tac_signature signature = {
            tac_xml_get(node, "name").text,
            .units_have = -1,
            .bot_weight = tac_read_int(loader->resolver, node, "bot-weight", 0, UINT16_MAX, 1),
            .arguments =
                tac_arena_copy(loader->arena, input_arguments[input], 2, sizeof(tac_argument)),
            .argument_count = input == TAC_INPUT_POINTER ? 2 : 1,
            .input = input};
        if (!strcmp(signature.name, "join") || !strcmp(signature.name, "leave"))
            TAC_MISTAKE(loader, tac_xml_get(node, "name").spot,
                        "'%s' is the server's own command, and cannot name an input",
                        signature.name);
        else
            tac_declare(loader->resolver, TAC_NAMES_COMMAND, tac_xml_get(node, "name"), "command",
                        kind);
        TAC_APPEND(loader->schema->commands, signature);
        rules[kind] = (tac_command_rule){.effects = build_command(loader, node, first, &signature),
                                         .is_predicted = true};
        if (input != TAC_INPUT_POINTER)
            add_set(loader, &releases, node, first, tac_make_int(loader->resolver, 0), NULL);
        first += tac_input_field_count(input);
    }
    if (!releases.last) return;
    releases.last->next = rules[TAC_COMMAND_LEAVE].effects;
    rules[TAC_COMMAND_LEAVE].effects = releases.first;
}

const tac_effect *tac_build_input_update(tac_loader *loader)
{
    tac_resolver *resolver = loader->resolver;
    tac_chain chain = {0};
    for (int32_t i = 0, first = first_input_field(loader); i < loader->inputs.count; i++) {
        const tac_xml *node = loader->inputs.items[i];
        if (kind_of(node) == TAC_INPUT_BUTTON) {
            add_set(loader, &chain, node, first + TAC_BUTTON_PRESSED,
                    tac_make_test(resolver, TAC_OP_EQUAL,
                                  tac_make_field(resolver, NULL, first + TAC_BUTTON_TICK),
                                  tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0)),
                    NULL);
            add_set(loader, &chain, node, first + TAC_BUTTON_HELD,
                    tac_make_test(resolver, TAC_OP_OR,
                                  tac_make_field(resolver, NULL, first + TAC_BUTTON_DOWN),
                                  tac_make_field(resolver, NULL, first + TAC_BUTTON_PRESSED)),
                    NULL);
        }
        first += tac_input_field_count(kind_of(node));
    }
    return chain.first;
}
