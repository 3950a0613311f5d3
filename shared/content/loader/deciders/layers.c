/* Reading <layers>. */
#include "logic/deciders/layers.h"

#include "content/loader/deciders/reader.h"

enum { MOST_LAYERS = 8, USUAL_PERIOD = 8, LONGEST_PERIOD = 4096 };

static void declare(tac_loader *loader, int32_t number, const tac_xml *node)
{
    tac_component_decl *component = &loader->model->components.items[number];
    tac_labels labels = {TAC_ARENA_NEW(loader->arena, const char *, MOST_LAYERS)};
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_LAYER) continue;
        tac_text name = tac_xml_get(child, "name");
        tac_check_name(loader->resolver, name, "layer", TAC_NAME_LEADING);
        if (tac_has_room(loader->resolver, child->spot, labels.count, MOST_LAYERS, "layers") &&
            tac_declare(loader->resolver, tac_decider_names(number, TAC_INNER_STATES), name,
                        "layer", labels.count))
            labels.names[labels.count++] = name.text;
    }
    if (labels.count < 2) TAC_MISTAKE(loader, node->spot, "<layers> needs at least two of <layer>");
    tac_add_field(loader->resolver, component, (tac_text){"layer"},
                  (tac_field_decl){{.kind = TAC_ENUM, .labels = labels, .send = TAC_SEND_NONE},
                                   .read_only = true});
    tac_add_hidden_field(loader->resolver, component, "dt", TAC_INT, 0);
    tac_add_hidden_field(loader->resolver, component, "last", TAC_INT, 0);
    tac_add_hidden_field(loader->resolver, component, "awake", TAC_INT, 0);
    component->fields[TAC_LAYERS_DT].initial_value = 1;
}

static tac_fixed read_distance(tac_resolver *resolver, const tac_xml *node, const char *name,
                               tac_fixed least)
{
    tac_text text = tac_xml_get(node, name);
    tac_fixed value = least;
    if (text.text &&
        tac_parse_constant(&(tac_environment){.resolver = resolver}, text, (tac_shape){TAC_FIXED},
                           &value) &&
        value < least)
        TAC_MISTAKE(resolver, text.spot,
                    "'%s' is too small: distances are not negative, and each layer reaches further "
                    "than the one before",
                    name);
    return value;
}

static const void *build(tac_decider_builder *builder, const tac_xml *node)
{
    tac_resolver *resolver = builder->resolver;
    tac_layers *layers = TAC_ARENA_NEW(resolver->arena, tac_layers, 1);
    tac_layer *list = TAC_ARENA_NEW(resolver->arena, tac_layer, MOST_LAYERS);
    int32_t count = builder->component->fields[TAC_LAYERS_LAYER].field.labels.count;
    *layers = (tac_layers){
        list, .hysteresis = read_distance(resolver, node, "hysteresis", 0),
        .period = tac_read_int(resolver, node, "check", 1, LONGEST_PERIOD, USUAL_PERIOD)};
    tac_resolve_set(resolver, tac_xml_get(node, "near"), &layers->near);
    if (builder->component->types.count && resolver->model->rules.position[0] < 0)
        TAC_MISTAKE(resolver, node->spot, "layers need the built-in Position");
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_LAYER || layers->layer_count == count) continue;
        int32_t n = layers->layer_count++;
        bool frozen = tac_read_bool(resolver->report, child, "frozen", false);
        if (!tac_xml_get(child, "within").text != (n == count - 1))
            TAC_MISTAKE(
                resolver, child->spot,
                "each layer has 'within' but the last, which holds whatever is further off");
        if (frozen && (!n || tac_xml_get(child, "every").text))
            TAC_MISTAKE(resolver, child->spot,
                        "a frozen layer takes no 'every', and cannot be the first");
        list[n].within = read_distance(resolver, child, "within",
                                       n ? tac_int_saturate((int64_t)list[n - 1].within + 1) : 1);
        list[n].every = frozen ? 0 : tac_read_int(resolver, child, "every", 1, LONGEST_PERIOD, 1);
    }
    tac_read_handlers(builder->env, node);
    return layers;
}

const tac_decider_reader tac_layers_reader = {&tac_layers_class, declare, build};
