/* Working out when each component runs on each type, from its rule, its timer, the deciders that
 * switch it, and its layers. */
#include "content/loader/deciders/reader.h"
#include "logic/deciders/layers.h"

/* An inherited rule is read again only if the type has lost a component or changed an alias. */
static bool resolves_names_as_parent(const tac_model *model, const tac_type_decl *type)
{
    const tac_type_decl *parent = &model->types.items[type->parent];
    for (int32_t p = 0; p < parent->parts.count; p++)
        if (!tac_model_part(type, parent->parts.items[p].component)) return false;
    for (int32_t a = parent->aliases.count; a < type->aliases.count; a++)
        if (tac_model_find(model, TAC_NAMES_COMPONENT, type->aliases.items[a].name) >= 0)
            return false;
    return true;
}

static const tac_part_decl *inherited_part(const tac_model *model, const tac_type_decl *type,
                                           int32_t component)
{
    return type->parent ? tac_model_part(&model->types.items[type->parent], component) : NULL;
}

static void read_rules(tac_resolver *resolver, int32_t number)
{
    const tac_model *model = resolver->model;
    const tac_type_decl *type = &model->types.items[number];
    bool same_view = type->parent && resolves_names_as_parent(model, type);
    for (int32_t p = 0; p < type->parts.count; p++) {
        tac_part_decl *part = &type->parts.items[p];
        if (!part->activation || !part->activation->content.text) continue;
        const tac_part_decl *inherited = inherited_part(model, type, part->component);
        tac_environment env = {resolver, true, .self_types = &number, .self_type_count = 1};
        if (inherited && inherited->activation == part->activation &&
            (same_view || !inherited->test)) {
            part->test = inherited->test;
        } else {
            env.site = tac_random_site_name(resolver, "rule",
                                            model->components.items[part->component].name);
            part->test = tac_parse(&env, part->activation->content, (tac_shape){TAC_BOOL});
        }
    }
}

static void add_gate(tac_resolver *resolver, tac_activation *runs_when, tac_gate gate)
{
    tac_gate *gates = TAC_ARENA_NEW(resolver->arena, tac_gate, runs_when->gate_count + 1);
    for (int32_t g = 0; g < runs_when->gate_count; g++) gates[g] = runs_when->gates[g];
    gates[runs_when->gate_count++] = gate;
    runs_when->gates = gates;
}

static const tac_expr *timer_test(tac_resolver *resolver, const tac_component_decl *component)
{
    const tac_expr *tick = tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0);
    const tac_field_decl *from = &component->fields[component->timer - 1];
    return tac_expr_both(
        resolver->arena,
        tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL,
                      tac_make_field(resolver, NULL, from[0].number), tick),
        tac_make_test(resolver, TAC_OP_LESS, tick, tac_make_field(resolver, NULL, from[1].number)));
}

/* Collects, for each of the type's parts, the test of whether a decider has switched it on. A
 * decider and the deciders that it runs count as one, so any of them may allow a component. */
static void gather_switches(tac_resolver *resolver, const tac_type_decl *type, int32_t number,
                            const tac_expr **switches, bool *seen)
{
    const tac_component_decl *decider = &resolver->model->components.items[number];
    for (int32_t bit = 0; bit < decider->switched.count; bit++) {
        const tac_part_decl *part = tac_model_part(type, decider->switched.items[bit]);
        if (!part) continue;
        size_t place = (size_t)(part - type->parts.items);
        const tac_expr *word =
            tac_make_field(resolver, NULL, decider->fields[decider->runs_field + bit / 32].number);
        const tac_expr *is_on = tac_make_test(resolver, TAC_OP_TEST_BITS, word,
                                              tac_make_int(resolver, tac_int_wrap(1U << bit % 32)));
        switches[place] =
            switches[place] ? tac_make_test(resolver, TAC_OP_OR, switches[place], is_on) : is_on;
        if (seen[place]) continue;
        seen[place] = true;
        gather_switches(resolver, type, part->component, switches, seen);
    }
}

static bool is_named_in(const tac_model *model, const tac_type_decl *type, int32_t component)
{
    for (int32_t p = 0; p < type->parts.count; p++) {
        const tac_ints *named = &model->components.items[type->parts.items[p].component].switched;
        for (int32_t i = 0; i < named->count; i++)
            if (named->items[i] == component) return true;
    }
    return false;
}

static void add_decider_gates(tac_resolver *resolver, const tac_type_decl *type, int32_t root)
{
    const tac_expr **switches = tac_allocate((size_t)type->parts.count, sizeof *switches);
    bool *seen = tac_allocate((size_t)type->parts.count, sizeof *seen);
    gather_switches(resolver, type, root, switches, seen);
    for (int32_t p = 0; p < type->parts.count; p++)
        if (switches[p])
            add_gate(resolver, &type->parts.items[p].runs_when,
                     (tac_gate){TAC_GATE_DECIDER, resolver->model->components.items[root].number,
                                switches[p]});
    free(switches);
    free(seen);
}

static bool has_update(const tac_component_decl *component)
{
    if (component->native) return component->native->update && !component->native->every_tick;
    if (component->decider) return component->decider->class != &tac_layers_class;
    for (const tac_xml *child = component->node ? component->node->first_child : NULL; child;
         child = child->next)
        if (child->element >= TAC_XML_SET && child->element <= TAC_XML_END && !tac_only_logs(child))
            return true;
    return false;
}

static const tac_part_decl *find_layers(tac_resolver *resolver, const tac_type_decl *type)
{
    const tac_part_decl *found = NULL;
    for (int32_t p = 0; p < type->parts.count; p++) {
        const tac_part_decl *part = &type->parts.items[p];
        const tac_component_decl *component = &resolver->model->components.items[part->component];
        if (!component->decider || component->decider->class != &tac_layers_class) continue;
        if (found || part->runs_when.gate_count)
            TAC_MISTAKE(resolver, type->nodes.items[0]->spot,
                        "'%s' may have one set of layers, and nothing may switch that off",
                        type->name);
        found = part;
    }
    return found;
}

static bool is_needed_every_tick(const tac_model *model, const tac_type_decl *type,
                                 int32_t component)
{
    for (int32_t p = 0; p < type->parts.count; p++) {
        const tac_component_decl *other = &model->components.items[type->parts.items[p].component];
        for (int32_t i = 0; other->native && other->native->every_tick && i < other->required.count;
             i++)
            if (other->required.items[i] == component) return true;
    }
    return false;
}

/* Layers skip only the components that have an update. A component that only holds data stays
 * enabled, so tests of it do not flicker. */
static void add_layering(tac_resolver *resolver, int32_t number)
{
    const tac_model *model = resolver->model;
    const tac_type_decl *decl = &model->types.items[number];
    const tac_type *type = &model->schema->types.items[number];
    const tac_part_decl *layers = find_layers(resolver, decl);
    if (!layers) return;
    int32_t *gated = TAC_ARENA_NEW(resolver->arena, int32_t, type->part_count / 32 + 1);
    int32_t *unruled = TAC_ARENA_NEW(resolver->arena, int32_t, type->part_count / 32 + 1);
    for (int32_t p = 0; p < decl->parts.count; p++) {
        tac_part_decl *part = &decl->parts.items[p];
        const tac_component_decl *component = &model->components.items[part->component];
        const tac_part *placed = tac_type_part(type, component->number);
        part->runs_when.layered = has_update(component) && !part->unlayered &&
                                  !is_needed_every_tick(model, decl, part->component);
        if (!part->runs_when.layered && part != layers) continue;
        gated[tac_part_switch_column(type, placed) - TAC_COLUMN_SWITCHES] |=
            tac_part_switch_bit(type, placed);
        if (!part->runs_when.gate_count)
            unruled[tac_part_switch_column(type, placed) - TAC_COLUMN_SWITCHES] |=
                tac_part_switch_bit(type, placed);
    }
    const tac_component_decl *component = &model->components.items[layers->component];
    model->rules.layerings[number] =
        (tac_layering){component->number, component->fields[TAC_LAYERS_DT].number, gated, unruled};
}

static void compile_gates(tac_resolver *resolver, int32_t number, tac_part_decl *part)
{
    tac_model *model = resolver->model;
    const tac_part_decl *inherited =
        inherited_part(model, &model->types.items[number], part->component);
    int32_t component = model->components.items[part->component].number;
    const tac_expr *all = NULL;
    for (int32_t g = 0; g < part->runs_when.gate_count; g++)
        all = tac_expr_both(resolver->arena, all, part->runs_when.gates[g].test);
    if (!all) return;
    bool same = inherited && inherited->runs_when.rule && inherited->runs_when.rule->rule == all;
    part->runs_when.rule = same ? inherited->runs_when.rule
                                : tac_compile_rule(&model->rules.compilation, component, all);
    ((tac_part *)tac_type_part(&model->schema->types.items[number], component))->starts_enabled =
        false;
}

static void gate_type(tac_resolver *resolver, int32_t number)
{
    const tac_model *model = resolver->model;
    const tac_type_decl *type = &model->types.items[number];
    read_rules(resolver, number);
    for (int32_t p = 0; p < type->parts.count; p++) {
        tac_part_decl *part = &type->parts.items[p];
        const tac_component_decl *component = &model->components.items[part->component];
        if (part->test)
            add_gate(resolver, &part->runs_when, (tac_gate){TAC_GATE_RULE, .test = part->test});
        if (component->timer)
            add_gate(resolver, &part->runs_when,
                     (tac_gate){TAC_GATE_TIMER, .test = timer_test(resolver, component)});
    }
    for (int32_t p = 0; p < type->parts.count; p++) {
        int32_t component = type->parts.items[p].component;
        if (model->components.items[component].switched.count &&
            !is_named_in(model, type, component))
            add_decider_gates(resolver, type, component);
    }
    for (int32_t p = 0; p < type->parts.count; p++)
        compile_gates(resolver, number, &type->parts.items[p]);
    add_layering(resolver, number);
}

void tac_build_activations(tac_loader *loader)
{
    loader->model->rules.layerings =
        TAC_ARENA_NEW(loader->arena, tac_layering, loader->model->types.count);
    for (int32_t i = 0; i < loader->type_order.count; i++)
        gate_type(loader->resolver, loader->type_order.items[i]);
}
