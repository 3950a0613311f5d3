/* Declaring events, and reading subscriptions to them. */
#include <string.h>

#include "content/loader/effects.h"
#include "logic/deciders/layers.h"
#include "world/fog.h"

enum { USUAL_MOST_STORED = 256 };

/* The values that every event has, under the names that a handler uses. The last is its serial
 * number, which has no name. */
static const tac_argument own_values[TAC_EVENT_LOCALS] = {{"sender", TAC_ENTITY},
                                                          {"target", TAC_ENTITY},
                                                          {"sender_owner", TAC_INT},
                                                          {"sender_type", TAC_TYPE},
                                                          {"sender_x", TAC_FIXED},
                                                          {"sender_y", TAC_FIXED},
                                                          {"", TAC_INT}};

static void add_shown(tac_resolver *resolver, tac_component_decl *component,
                      const tac_argument *argument, int32_t most)
{
    tac_field field = {.kind = argument->kind, .labels = argument->labels, .max = most};
    tac_add_field(resolver, component, (tac_text){argument->name, component->node->spot},
                  (tac_field_decl){field, .read_only = true});
}

static void declare_event(tac_resolver *resolver, const tac_xml *node, tac_event_rule *event)
{
    tac_text name = tac_xml_get(node, "name");
    *event = (tac_event_rule){name.text};
    event->phase = (tac_phase)(TAC_PHASE_SENSING +
                               tac_read_choice(resolver->report, node, "phase", TAC_PHASE_NAMES,
                                               TAC_PHASE_EVENTS - TAC_PHASE_SENSING));
    event->arguments = tac_read_arguments(resolver, node, &event->argument_count);
    event->waits = tac_read_int(resolver, node, "waits", 0, INT32_MAX, 0);
    event->presentation = tac_read_bool(resolver->report, node, "presentation", false);
    event->is_predicted = tac_read_bool(resolver->report, node, "predict", true);
    if (!event->presentation)
        tac_refuse_attributes(resolver->report, node, "predict",
                              "is only for an event that has presentation=\"true\"");
    int32_t most = tac_read_int(resolver, node, "max", 1, TAC_MAX_LIST / tac_event_size(event),
                                USUAL_MOST_STORED);
    for (int32_t a = 0; a < event->argument_count; a++)
        for (int32_t i = 0; i < TAC_EVENT_LOCALS; i++)
            if (!strcmp(event->arguments[a].name, own_values[i].name))
                TAC_MISTAKE(resolver, node->spot,
                            "every event has '%s' already; give the argument another name",
                            own_values[i].name);

    tac_text component_name = {tac_format_name(resolver, TAC_EVENT_PREFIX "%s", name.text),
                               name.spot};
    if (tac_check_name(resolver, name, "kind of event", TAC_NAME_FREE))
        tac_check_name(resolver, component_name, "kind of event", TAC_NAME_FREE);
    tac_component_decl *component = tac_add_component(resolver, component_name);
    component->node = node;
    component->used = component->on_world = true;
    tac_add_hidden_field(resolver, component, TAC_EVENT_FIELD, TAC_INT,
                         most * tac_event_size(event));
    if (!event->presentation) return;
    static const tac_event_slot shown[] = {TAC_EVENT_SENDER, TAC_EVENT_TARGET, TAC_EVENT_X,
                                           TAC_EVENT_Y};
    for (int32_t i = 0; i < TAC_COUNT(shown); i++)
        add_shown(resolver, component, &own_values[shown[i] - TAC_EVENT_SENDER], most);
    for (int32_t a = 0; a < event->argument_count; a++)
        add_shown(resolver, component, &event->arguments[a], most);
}

void tac_declare_events(tac_loader *loader)
{
    tac_nodes nodes = loader->declarations[TAC_XML_EVENT];
    tac_rules *rules = &loader->model->rules;
    nodes = tac_limit_nodes(loader->resolver, nodes, TAC_MAX_COMPONENTS / 4, "kinds of event");
    rules->events = TAC_ARENA_NEW(loader->arena, tac_event_rule, nodes.count);
    for (int32_t i = 0; i < nodes.count; i++)
        if (tac_declare(loader->resolver, TAC_NAMES_EVENT, tac_xml_get(nodes.items[i], "name"),
                        "event", rules->event_count))
            declare_event(loader->resolver, nodes.items[i], &rules->events[rules->event_count++]);
}

void tac_add_event_fog_fields(tac_loader *loader)
{
    tac_model *model = loader->model;
    if (!tac_model_field(model, loader->fog_component, TAC_FOG_HIGH_FIELD)) return;
    for (tac_component_decl *c = model->components.items;
         c < model->components.items + model->components.count; c++) {
        if (!c->node || c->node->element != TAC_XML_EVENT || c->field_count <= TAC_SHOWN_SENDER)
            continue;
        int32_t most = c->fields[TAC_SHOWN_SENDER].field.max;
        tac_add_hidden_field(loader->resolver, c, TAC_HIDDEN_EVENTS, TAC_INT, most);
        tac_add_hidden_field(loader->resolver, c, TAC_HIDDEN_EVENTS "-high", TAC_INT, most);
    }
}

void tac_note_targeted(tac_resolver *resolver, const tac_event_rule *event)
{
    resolver->model->has_targeted_events |= event->presentation;
}

void tac_link_events(tac_loader *loader)
{
    const tac_model *model = loader->model;
    for (int32_t c = 0; c < model->components.count; c++) {
        const tac_component_decl *component = &model->components.items[c];
        if (!component->node || component->node->element != TAC_XML_EVENT) continue;
        int32_t kind =
            tac_model_find(model, TAC_NAMES_EVENT, tac_xml_get(component->node, "name").text);
        model->rules.events[kind].first_field = component->fields[0].number;
    }
}

static const tac_expr *event_value(tac_resolver *resolver, tac_event_slot slot)
{
    return tac_make_leaf(resolver, TAC_NODE_LOCAL, own_values[slot - TAC_EVENT_SENDER].kind,
                         (int32_t)slot - TAC_EVENT_SENDER);
}

/* Builds the filter `from`. It tests the type that the sender had when it sent the event, so it
 * works for a sender that has since been removed. */
static const tac_expr *read_from(tac_resolver *resolver, tac_text name)
{
    tac_source_set set;
    if (!name.text || !tac_resolve_set(resolver, name, &set)) return NULL;
    int32_t only = set.type;
    tac_ints types =
        set.type ? (tac_ints){&only, 1}
                 : resolver->model->components
                       .items[tac_model_find(resolver->model, TAC_NAMES_COMPONENT, name.text)]
                       .types;
    const tac_expr **tests = TAC_ARENA_NEW(resolver->arena, const tac_expr *, types.count + 1);
    tests[0] = tac_expr_constant(resolver->arena, TAC_BOOL, false);
    for (int32_t i = 0; i < types.count; i++)
        tests[i] = tac_make_test(resolver, TAC_OP_EQUAL, event_value(resolver, TAC_EVENT_TYPE),
                                 tac_expr_constant(resolver->arena, TAC_TYPE, types.items[i]));
    /* The tests are joined in pairs, to keep the tree shallow. */
    for (int32_t step = 1; step < types.count; step *= 2)
        for (int32_t i = 0; i + step < types.count; i += 2 * step)
            tests[i] = tac_make_test(resolver, TAC_OP_OR, tests[i], tests[i + step]);
    return tests[0];
}

bool tac_open_subscription(tac_environment *env, const tac_xml *node, tac_text name,
                           tac_subscription *subscription, const tac_expr **filter)
{
    TAC_ASSERT(env->component && !env->event);
    enum { ANYONE, OWN, RIVALS };
    tac_resolver *resolver = env->resolver;
    int32_t kind = tac_resolve(resolver, TAC_NAMES_EVENT, name, "event");
    if (kind < 0) return false;
    env->event = &resolver->model->rules.events[kind];
    tac_add_arguments(env, own_values, TAC_EVENT_LOCALS);
    tac_add_arguments(env, env->event->arguments, env->event->argument_count);
    tac_add_salt(env, TAC_EVENT_SERIAL - TAC_EVENT_SENDER);

    tac_handler handler = {env->component->number,
                           .overhears = tac_read_bool(resolver->report, node, "overhears", false),
                           .spot = node->spot};
    env->no_self = "'within' is worked out once for the event, to find who is near; test an "
                   "entity's own range in 'when'";
    handler.within = tac_expr_fit(env->resolver->arena,
                                  tac_parse_attribute(env, node, "within", TAC_FIXED), node->spot);
    env->no_self = NULL;
    if (handler.within && resolver->model->rules.position[0] < 0)
        TAC_MISTAKE(resolver, tac_xml_get(node, "within").spot,
                    "this needs distances, but no type has a Position");
    *subscription = (tac_subscription){kind, handler};

    int32_t owners = tac_read_choice(resolver->report, node, "owner", "anyone own rivals", ANYONE);
    *filter = read_from(resolver, tac_xml_get(node, "from"));
    if (owners != ANYONE)
        *filter =
            tac_expr_both(resolver->arena, *filter,
                          tac_make_test(resolver, owners == OWN ? TAC_OP_EQUAL : TAC_OP_NOT_EQUAL,
                                        event_value(resolver, TAC_EVENT_OWNER),
                                        tac_make_leaf(resolver, TAC_NODE_OWNER, TAC_INT, 0)));
    return true;
}

void tac_close_subscription(tac_environment *env)
{
    env->event = NULL;
    env->salt = NULL;
    env->alters_event = false;
    env->local_count = 0;
}

void tac_subscribe(tac_environment *env, const tac_xml *node, tac_subscription subscription,
                   const tac_expr *filter, const tac_effect *body)
{
    tac_resolver *resolver = env->resolver;
    tac_chain chain = {0};
    const tac_expr *when =
        tac_expr_both(resolver->arena, filter, tac_parse_attribute(env, node, "when", TAC_BOOL));
    tac_chain_add(resolver, &chain,
                  (tac_effect){TAC_EFFECT_IF, .local_count = env->local_count, .when = when,
                               .body = body, .spot = node->spot});
    subscription.handler.effect = chain.first;
    if (resolver->report->error_count || !env->component->types.count) return;
    if (!env->alters_event)
        subscription.handler.program =
            tac_compile_effects(&resolver->model->rules.compilation, chain.first);
    TAC_APPEND(resolver->model->subscriptions, subscription);
}

/* Reads the <wake> of a set of layers. It moves the entity to the first layer, and holds it there
 * for a time. */
static const tac_effect *read_layers_wake(tac_environment *env, const tac_xml *node)
{
    tac_resolver *resolver = env->resolver;
    const tac_field_decl *fields = env->component->fields;
    if (tac_xml_get(node, "after").text)
        TAC_MISTAKE(resolver, tac_xml_get(node, "after").spot,
                    "layers wake at once; delay the event instead");
    const tac_expr *next =
        tac_make_op(resolver, TAC_OP_ADD, TAC_INT,
                    tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0), tac_make_int(resolver, 1));
    tac_effect hold = tac_make_set(env, fields[TAC_LAYERS_AWAKE].number,
                                   tac_make_op(resolver, TAC_OP_ADD, TAC_INT, next,
                                               tac_parse_attribute(env, node, "for", TAC_INT)),
                                   node->spot);
    hold.op = TAC_WRITE_MAX;
    tac_chain chain = {0};
    tac_chain_add(resolver, &chain, hold);
    tac_chain_add(
        resolver, &chain,
        tac_make_set(env, fields[TAC_LAYERS_LAYER].number, tac_make_int(resolver, 0), node->spot));
    return chain.first;
}

void tac_read_handlers(tac_environment *env, const tac_xml *parent)
{
    TAC_EACH_CHILD(node, parent) {
        if (node->element != TAC_XML_ON && node->element != TAC_XML_WAKE) continue;
        tac_subscription subscription;
        const tac_expr *filter = NULL;
        if (tac_open_subscription(env, node, tac_xml_get(node, "event"), &subscription, &filter)) {
            subscription.handler.always = node->element == TAC_XML_WAKE;
            subscription.handler.priority =
                tac_read_int(env->resolver, node, "priority", INT32_MIN, INT32_MAX, 0);
            const tac_effect *body = node->element == TAC_XML_ON ? tac_read_effects(env, node)
                                     : env->component->timer
                                         ? tac_read_timer_start(env, node, env->component, NULL)
                                         : read_layers_wake(env, node);
            tac_subscribe(env, node, subscription, filter, body);
        }
        tac_close_subscription(env);
    }
}
