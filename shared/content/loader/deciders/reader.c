/* Choosing the reader for each decider, and finding the components that each decider switches. */
#include "content/loader/deciders/reader.h"

static const tac_decider_reader *reader_of(const tac_xml *node)
{
    switch (node->element) {
    case TAC_XML_ORDERS: return &tac_orders_reader;
    case TAC_XML_MACHINE: return &tac_machine_reader;
    case TAC_XML_TREE: return &tac_tree_reader;
    case TAC_XML_GOAP: return &tac_goap_reader;
    case TAC_XML_LAYERS: return &tac_layers_reader;
    default: return NULL;
    }
}

void tac_declare_decider(tac_loader *loader, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "name");
    if (tac_read_bool(loader->report, node, "extend", false)) return;
    const tac_decider_reader *reader = reader_of(node);
    bool is_layers = node->element == TAC_XML_LAYERS;
    tac_check_name(loader->resolver, name, reader->class->noun,
                   node->element == TAC_XML_GOAP ? TAC_NAME_FREE : TAC_NAME_LEADING);
    tac_component_decl *component = tac_add_component(loader->resolver, name);
    component->node = node;
    component->used = true;
    component->is_predicted = tac_read_bool(loader->report, node, "predict", false);
    component->phase = is_layers ? TAC_PHASE_SENSING : TAC_PHASE_DECIDERS;
    component->decider = TAC_ARENA_NEW(loader->arena, tac_decider, 1);
    *component->decider = (tac_decider){reader->class, .name = name.text, .spot = node->spot};
    if (!is_layers) tac_add_hidden_field(loader->resolver, component, "running", TAC_BOOL, 0);
    reader->declare(loader, loader->model->components.count - 1, node);
}

static bool leads_to(const tac_model *model, int32_t from, int32_t to, bool *seen)
{
    if (from == to || seen[from]) return from == to;
    seen[from] = true;
    for (int32_t i = 0; i < model->components.items[from].switched.count; i++)
        if (leads_to(model, model->components.items[from].switched.items[i], to, seen)) return true;
    return false;
}

static void name_components(tac_resolver *resolver, int32_t number, tac_text list)
{
    tac_component_decl *decider = &resolver->model->components.items[number];
    tac_text_map map = {list};
    for (tac_text word = {0}; tac_text_next_word(resolver->arena, &map, &word);) {
        int32_t other = tac_resolve(resolver, TAC_NAMES_COMPONENT, word, "component");
        if (other < 0 || tac_switch_bit_of(decider, other) >= 0) continue;
        tac_source_span spot = word.spot.source ? word.spot : resolver->default_spot;
        bool *seen = tac_allocate((size_t)resolver->model->components.count, sizeof *seen);
        if (other <= TAC_DECL_NAMED || resolver->model->components.items[other].on_world)
            TAC_MISTAKE(resolver, spot, "%s is the engine's own", word.text);
        else if (leads_to(resolver->model, other, number, seen))
            TAC_MISTAKE(resolver, spot, "'runs' forms a cycle: %s leads back to %s", word.text,
                        decider->name);
        else if (decider->switched.count == 32 * (decider->native ? 1 : TAC_MAX_RUNS_WORDS))
            TAC_MISTAKE(resolver, spot, "%s names more than the limit of %d components",
                        decider->name, decider->switched.count);
        else
            TAC_APPEND(decider->switched, other);
        free(seen);
    }
}

static void name_beneath(tac_resolver *resolver, int32_t number, const tac_xml *node)
{
    name_components(resolver, number, tac_xml_get(node, "runs"));
    TAC_EACH_CHILD(child, node) name_beneath(resolver, number, child);
}

static void link_native(tac_resolver *resolver, int32_t number)
{
    tac_component_decl *component = &resolver->model->components.items[number];
    component->runs_field = tac_model_find(resolver->model, number, "runs");
    if (component->runs_field >= 0)
        name_components(resolver, number, (tac_text){component->native->runs});
    else
        TAC_MISTAKE(resolver, resolver->default_spot,
                    "the native component %s switches others, so it needs an int field 'runs'",
                    component->name);
}

void tac_link_deciders(tac_loader *loader)
{
    for (int32_t c = 0; c < loader->model->components.count; c++) {
        tac_component_decl *component = &loader->model->components.items[c];
        if (component->native && component->native->runs) link_native(loader->resolver, c);
        if (!component->decider) continue;
        tac_nodes nodes = tac_decider_nodes(loader, component->node);
        for (int32_t i = 0; i < nodes.count; i++) name_beneath(loader->resolver, c, nodes.items[i]);
        free(nodes.items);
        component->runs_field = component->field_count;
        for (int32_t word = 0; 32 * word < component->switched.count; word++)
            tac_add_hidden_field(loader->resolver, component,
                                 tac_format_name(loader->resolver, "runs-%d", word), TAC_INT, 0);
        int32_t position = component->node->element == TAC_XML_LAYERS
                               ? tac_resolve_position(loader->resolver, component->node->spot)
                               : -1;
        if (position >= 0) TAC_APPEND(component->required, position);
        if (component->node->element == TAC_XML_GOAP) tac_link_offers(loader->resolver, c);
    }
    for (int32_t i = 0; i < loader->declarations[TAC_XML_MACHINE].count; i++) {
        const tac_xml *node = loader->declarations[TAC_XML_MACHINE].items[i];
        int32_t base = tac_is_extension(node)
                           ? tac_resolve(loader->resolver, TAC_NAMES_COMPONENT,
                                         tac_xml_get(node, "name"), "machine to extend called")
                           : -1;
        const tac_xml *extended = base >= 0 ? loader->model->components.items[base].node : node;
        if (!extended || extended->element != TAC_XML_MACHINE)
            TAC_MISTAKE(loader, tac_xml_get(node, "name").spot,
                        "this is not a machine, and cannot be extended");
    }
}

const tac_effect *tac_build_decider(tac_environment *env)
{
    TAC_ASSERT(env->component && env->component->decider);
    tac_resolver *resolver = env->resolver;
    const tac_component_decl *component = env->component;
    tac_decider_builder builder = {resolver, env, component,
                                   (int32_t)(component - resolver->model->components.items)};
    tac_decider *decider = component->decider;
    int32_t *named = TAC_ARENA_NEW(resolver->arena, int32_t, component->switched.count);
    for (int32_t bit = 0; bit < component->switched.count; bit++) {
        const tac_component_decl *other =
            &resolver->model->components.items[component->switched.items[bit]];
        named[bit] = other->number;
        if (other->decider && other->decider->class->halt.alone && other->types.count)
            decider->nested.words[bit / 32] |= 1U << bit % 32;
    }
    decider->component = component->number;
    decider->fields = &resolver->model->schema->fields.items[component->fields[0].number];
    decider->runs_field = component->runs_field;
    decider->named = named;
    decider->named_count = component->switched.count;
    decider->data = reader_of(component->node)->build(&builder, component->node);
    decider->exprs = TAC_ARENA_KEEP(resolver->arena, builder.exprs);
    decider->expr_count = builder.exprs.count;
    decider->effects = TAC_ARENA_KEEP(resolver->arena, builder.effects);
    decider->effect_count = builder.effects.count;
    free(builder.exprs.items);
    free(builder.effects.items);
    return builder.first;
}
