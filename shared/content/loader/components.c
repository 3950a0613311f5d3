/* Declaring components and their fields: the engine's own, the natives, and the game's. */
#include <string.h>

#include "content/loader/deciders/reader.h"
#include "content/loader/natives.h"

static void declare_engine_components(tac_loader *loader)
{
    tac_component_decl *match = tac_add_component(loader->resolver, (tac_text){"Match"});
    for (int32_t f = 0; f < TAC_MATCH_FIELD_COUNT; f++) {
        tac_field field = loader->model->schema->fields.items[f];
        tac_add_field(loader->resolver, match, (tac_text){field.name},
                      (tac_field_decl){field, .read_only = true});
    }
    tac_declare_entity_names(loader,
                             tac_add_component(loader->resolver, (tac_text){TAC_NAMES_NAME}));
}

static void declare_native(tac_resolver *resolver, const tac_component_desc *native)
{
    tac_component_decl *component = tac_add_component(resolver, (tac_text){native->name});
    component->native = native;
    component->phase = native->phase;
    for (const tac_field_desc *f = native->fields; f && f < native->fields + native->field_count;
         f++) {
        tac_field field = {.kind = f->kind, .send = f->send, .shared = f->shared, .max = f->max};
        if (f->kind == TAC_ENUM) field.labels = tac_read_labels(resolver, (tac_text){f->labels});
        tac_add_field(resolver, component, (tac_text){f->name},
                      (tac_field_decl){field, .advances = {f->advances},
                                       .initial_value = f->initial, .copies = f->copies});
    }
}

static void declare_field(tac_resolver *resolver, tac_component_decl *component,
                          const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "name");
    tac_shape shape;
    tac_field_decl decl = {.initial = tac_xml_get(node, "default"),
                           .advances = tac_xml_get(node, "advances"),
                           .is_from_xml = true};
    decl.is_estimated = tac_read_bool(resolver->report, node, "predict", false);
    decl.broken = !tac_read_shape(resolver, node, &shape);
    decl.field = (tac_field){.kind = shape.kind, .labels = shape.labels};
    decl.field.shared = tac_read_bool(resolver->report, node, "shared", false);
    decl.field.max =
        tac_read_int(resolver, node, "max", 1, TAC_MAX_LIST, tac_xml_get(node, "max").text != NULL);
    decl.field.send = (tac_send)tac_read_choice(resolver->report, node, "send",
                                                "all owner none team", TAC_SEND_ALL);

    if (!strcmp(name.text, "enabled") || !strcmp(name.text, "activation"))
        TAC_MISTAKE(resolver, name.spot, "'%s' is reserved, and cannot name a field", name.text);
    else
        tac_check_name(resolver, name, "field", TAC_NAME_PLAIN);
    if (shape.kind == TAC_TEXT && !decl.field.shared)
        TAC_MISTAKE(resolver, tac_xml_get(node, "type").spot,
                    "a text field must be shared=\"true\": text is stored once for each type");
    if (decl.field.shared && decl.field.send != TAC_SEND_ALL)
        TAC_MISTAKE(resolver, tac_xml_get(node, "send").spot,
                    "a shared field is part of the game's content, which every client is sent");
    tac_text names[2];
    const int32_t count = tac_read_value_names(resolver, node, shape, names);
    for (int32_t i = 0; i < count; i++) {
        decl.half = count == 2 ? i + 1 : 0;
        decl.broken |= shape.is_vector && count == 1;
        tac_add_field(resolver, component, names[i], decl);
    }
}

/* A field that had a declared vector's name would hide it. */
static void check_vector_names(tac_resolver *resolver, const tac_component_decl *component)
{
    const int32_t number = (int32_t)(component - resolver->model->components.items);
    TAC_EACH_CHILD(child, component->node) {
        if (child->element != TAC_XML_FIELD) continue;
        const tac_text name = tac_xml_get(child, "name");
        const tac_field_decl *x =
            tac_model_field(resolver->model, number, tac_format_name(resolver, "%s_x", name.text));
        if (x && x->half && strcmp(tac_xml_get(child, "type").text, "vector") != 0)
            TAC_MISTAKE(resolver, name.spot, "%s has a vector named '%s' too; choose another name",
                        component->name, name.text);
    }
}

static void declare_from_xml(tac_loader *loader, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "name");
    tac_check_name(loader->resolver, name, "component", TAC_NAME_LEADING);
    tac_component_decl *component = tac_add_component(loader->resolver, name);
    component->node = node;
    component->used = true;
    component->is_predicted = tac_read_bool(loader->report, node, "predict", false);
    component->phase = (tac_phase)(TAC_PHASE_SENSING +
                                   tac_read_choice(loader->report, node, "phase", TAC_PHASE_NAMES,
                                                   TAC_PHASE_BEHAVIOURS - TAC_PHASE_SENSING));
    TAC_EACH_CHILD(child, node)
        if (child->element == TAC_XML_FIELD) declare_field(loader->resolver, component, child);

    check_vector_names(loader->resolver, component);
    bool timed = tac_read_bool(loader->report, node, "timed", false);
    TAC_EACH_CHILD(child, node) timed |= child->element == TAC_XML_WAKE;
    if (!timed) return;
    component->timer = 1 + tac_add_hidden_field(loader->resolver, component, "from", TAC_INT, 0);
    tac_add_hidden_field(loader->resolver, component, "until", TAC_INT, 0);
}

/* A game's component hides a native of the same name, so that a new built-in breaks no game. */
void tac_declare_components(tac_loader *loader)
{
    tac_nodes nodes = loader->component_nodes;
    nodes = tac_limit_nodes(loader->resolver, nodes, TAC_MAX_COMPONENTS / 2, "components");
    tac_names hidden = {0};
    for (int32_t i = 0; i < nodes.count; i++)
        tac_names_add(&hidden, 0, tac_xml_get(nodes.items[i], "name").text, i);

    declare_engine_components(loader);
    tac_declare_inputs(loader);
    tac_natives natives = loader->desc.natives;
    for (int32_t i = 0; i < natives.count; i++)
        if (tac_names_find(&hidden, 0, natives.items[i]->name) < 0 &&
            tac_natives_find(natives, natives.items[i]->name) == i)
            declare_native(loader->resolver, natives.items[i]);
    for (int32_t i = 0; i < nodes.count; i++)
        (nodes.items[i]->element == TAC_XML_COMPONENT ? declare_from_xml : tac_declare_decider)(
            loader, nodes.items[i]);
    tac_names_free(&hidden);
    loader->model->position_component =
        tac_model_find(loader->model, TAC_NAMES_COMPONENT, TAC_POSITION_NAME);
}
