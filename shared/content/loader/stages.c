/* Compiling each component's update into its stage of the tick. */
#include <string.h>

#include "base/sort.h"
#include "content/loader/deciders/reader.h"

/* Returns the field as a native declares it, or NULL. If a game's own component hides that native,
 * other natives still expect the field to be so. */
static const tac_field_desc *hidden_field(const tac_loader *loader, const char *component,
                                          const char *field)
{
    for (int32_t i = 0; i < loader->desc.natives.count; i++) {
        const tac_component_desc *native = loader->desc.natives.items[i];
        for (int32_t f = 0; !strcmp(native->name, component) && f < native->field_count; f++)
            if (!strcmp(native->fields[f].name, field)) return &native->fields[f];
    }
    return NULL;
}

static int32_t bind_use(tac_loader *loader, const char *user, tac_use use)
{
    int32_t number = -1;
    const tac_field_decl *field = tac_find_field(loader->resolver, use.field, &number);
    const tac_component_decl *component =
        number >= 0 ? &loader->model->components.items[number] : NULL;
    tac_source_span spot =
        component && component->node ? component->node->spot : loader->root->spot;
    if (!field || !component) {
        if (use.optional) return -1;
        TAC_MISTAKE(loader, spot,
                    "the native component %s needs the field %s, which does not exist", user,
                    use.field);
        return 0;
    }
    const tac_field_desc *hidden = hidden_field(loader, component->name, field->field.name);
    bool own = use.access == TAC_READ || use.access == TAC_WRITE;
    bool writes =
        use.access == TAC_WRITE || use.access == TAC_WRITE_OTHERS || use.access == TAC_WRITE_WORLD;
    bool differs = hidden && component->node &&
                   (hidden->kind != field->field.kind || hidden->shared != field->field.shared ||
                    hidden->max != field->field.max);
    if (differs && use.optional) return -1;
    if (differs)
        TAC_MISTAKE(
            loader, spot, "the native component %s needs %s to be as the built-in one is: %s%s",
            user, use.field, tac_describe_kind(hidden->kind), hidden->shared ? ", and shared" : "");
    else if ((writes && (field->field.shared || field->read_only)) || (own && field->read_only))
        TAC_MISTAKE(loader, spot, "the native component %s cannot use %s in that way: it is %s",
                    user, use.field, field->read_only ? "the engine's own" : "shared");
    return field->number;
}

static tac_effect resolve_sending(tac_resolver *resolver, tac_text name)
{
    const tac_model *model = resolver->model;
    int32_t place = tac_model_find(model, TAC_NAMES_ORDER, name.text);
    if (place >= 0) {
        const tac_order_decl *order = &model->orders.items[place];
        return (tac_effect){TAC_EFFECT_ISSUE,
                            .field = model->components.items[order->component].number,
                            .order = order->number, .argument_count = order->argument_count};
    }
    int32_t kind = tac_resolve(resolver, TAC_NAMES_EVENT, name, "event or order");
    if (kind >= 0) tac_note_targeted(resolver, &model->rules.events[kind]);
    return (tac_effect){TAC_EFFECT_EMIT, .field = kind,
                        .argument_count = kind >= 0 ? model->rules.events[kind].argument_count : 0};
}

static void bind_messages(tac_loader *loader, const tac_component_desc *native, tac_stage *stage)
{
    tac_resolver *resolver = loader->resolver;
    TAC_ARRAY(tac_effect) sends = {0};
    tac_ints hears = {0};
    tac_text_map map = {{native->sends}};
    for (tac_text word = {0}; tac_text_next_word(resolver->arena, &map, &word);)
        TAC_APPEND(sends, tac_lacks_native_event(loader, native, word.text)
                              ? (tac_effect){TAC_EFFECT_EMIT, .field = -1}
                              : resolve_sending(resolver, word));
    map = (tac_text_map){{native->hear ? native->hears : NULL}};
    for (tac_text word = {0}; tac_text_next_word(resolver->arena, &map, &word);) {
        int32_t kind = tac_resolve(resolver, TAC_NAMES_EVENT, word, "event");
        TAC_APPEND(hears, kind);
        if (kind >= 0)
            TAC_APPEND(resolver->model->subscriptions,
                       (tac_subscription){kind, {stage->component}});
    }
    stage->sends = TAC_ARENA_KEEP(resolver->arena, sends);
    stage->send_count = sends.count;
    stage->hears = TAC_ARENA_KEEP(resolver->arena, hears);
    free(sends.items);
    free(hears.items);
}

static void bind_native(tac_loader *loader, const tac_component_desc *native, tac_stage *stage)
{
    bind_messages(loader, native, stage);
    int32_t *uses = TAC_ARENA_NEW(loader->arena, int32_t, native->use_count);
    for (int32_t u = 0; u < native->use_count; u++)
        uses[u] = bind_use(loader, native->name, native->uses[u]);
    stage->native = native->update || native->begin || native->end || native->hear ? native : NULL;
    stage->uses = uses;
}

static const tac_effect *read_update(tac_resolver *resolver, const tac_component_decl *component)
{
    static const int32_t world_type = TAC_WORLD_TYPE;
    tac_environment env = {resolver,
                           true,
                           NULL,
                           component->types.items,
                           component->types.count,
                           component,
                           .site = component->name};
    if (component->decider) return tac_build_decider(&env);
    if (component->node->element == TAC_XML_SCENARIO) {
        env.self_types = &world_type;
        env.self_type_count = 1;
        return tac_read_triggers(&env, component->node);
    }
    const tac_effect *effects = tac_read_effects(&env, component->node);
    tac_read_handlers(&env, component->node);
    return effects;
}

static void build_stage(tac_loader *loader, int32_t number)
{
    const tac_model *model = loader->model;
    const tac_component_decl *component = &model->components.items[number];
    tac_stage stage = {component->number, component->phase, component->name,
                       TAC_ARENA_NEW(loader->arena, tac_activation, component->types.count),
                       .decider = component->decider};
    bool has_rules = false;
    for (int32_t i = 0; i < component->types.count; i++) {
        stage.activations[i] =
            tac_model_part(&model->types.items[component->types.items[i]], number)->runs_when;
        has_rules |= stage.activations[i].rule != NULL;
    }
    if (component->native && component->types.count) bind_native(loader, component->native, &stage);
    const tac_effect *effects = NULL;
    if (number == loader->input_component)
        effects = tac_build_input_update(loader);
    else if (component->node && component->node->element != TAC_XML_EVENT)
        effects = read_update(loader->resolver, component);
    if (effects && !loader->report->error_count)
        stage.effects = tac_compile_effects(&loader->model->rules.compilation, effects);

    tac_rules *rules = &loader->model->rules;
    if (!component->types.count || !(has_rules || stage.effects || stage.native || stage.decider))
        return;
    rules->stage_of[component->number] = rules->stage_count;
    rules->stages[rules->stage_count++] = stage;
}

static void add_delivery(tac_rules *rules, tac_phase phase)
{
    for (int32_t e = 0; e < rules->event_count; e++) {
        if (rules->events[e].phase != phase) continue;
        rules->stages[rules->stage_count++] = (tac_stage){-1, phase, "delivery of events"};
        return;
    }
}

static bool handler_precedes(const void *left, const void *right)
{
    const tac_subscription *a = left;
    const tac_subscription *b = right;
    return a->kind != b->kind ? a->kind < b->kind : a->handler.priority > b->handler.priority;
}

/* Handlers run by priority, and then in the order in which they were read, which is the order of
 * their components. */
static void order_handlers(tac_resolver *resolver)
{
    tac_model *model = resolver->model;
    tac_sort(model->subscriptions.items, model->subscriptions.count, sizeof(tac_subscription),
             handler_precedes, NULL);
    tac_handler *handlers = TAC_ARENA_NEW(resolver->arena, tac_handler, model->subscriptions.count);
    for (int32_t i = 0; i < model->subscriptions.count; i++) {
        tac_event_rule *event = &model->rules.events[model->subscriptions.items[i].kind];
        handlers[i] = model->subscriptions.items[i].handler;
        if (!event->handler_count++) event->handlers = &handlers[i];
    }
}

void tac_build_stages(tac_loader *loader)
{
    tac_rules *rules = &loader->model->rules;
    const tac_ints *order = &loader->component_order;
    rules->stages = TAC_ARENA_NEW(loader->arena, tac_stage,
                                  order->count + TAC_PHASE_EVENTS - TAC_PHASE_SENSING + 1);
    rules->stage_of = TAC_ARENA_NEW(loader->arena, int32_t, rules->schema->components.count);
    for (int32_t c = 0; c < rules->schema->components.count; c++) rules->stage_of[c] = -1;
    for (int32_t phase = TAC_PHASE_SENSING; phase <= TAC_PHASE_EVENTS; phase++) {
        for (int32_t i = 0; i < order->count; i++)
            if (loader->model->components.items[order->items[i]].phase == (tac_phase)phase)
                build_stage(loader, order->items[i]);
        add_delivery(rules, (tac_phase)phase);
    }
    order_handlers(loader->resolver);
}
