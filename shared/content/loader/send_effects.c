/* Reading the effects that send something: events, orders, a computer player's commands, and the
 * start of a timed component. */
#include <string.h>

#include "content/expr/syntax.h"
#include "content/loader/effects.h"
#include "logic/vector_names.h"

const tac_expr *tac_read_subject(tac_environment *env, const tac_xml *node, const char *attribute)
{
    if (env->no_self && !tac_xml_get(node, attribute).text)
        TAC_MISTAKE(env->resolver, node->spot, "<%s> needs the attribute '%s' here: %s", node->tag,
                    attribute, env->no_self);
    return tac_parse_attribute(env, node, attribute, TAC_ENTITY);
}

void tac_read_default(tac_resolver *resolver, const tac_xml *node, tac_shape shape, int axis,
                      tac_argument *argument)
{
    const tac_text text = tac_xml_get(node, "default");
    tac_environment constants = {.resolver = resolver};
    const tac_expr *halves[2];
    if (!text.text) return;
    argument->has_default =
        shape.is_vector ? tac_parse_vector(&constants, text, halves)
                        : tac_parse_constant(&constants, text, shape, &argument->default_value);
    if (shape.is_vector && argument->has_default) argument->default_value = halves[axis]->value;
}

tac_argument *tac_read_arguments(tac_resolver *resolver, const tac_xml *node, int32_t *count)
{
    tac_argument *arguments = TAC_ARENA_NEW(resolver->arena, tac_argument, TAC_MAX_ARGUMENTS);
    tac_environment names = {.resolver = resolver};
    *count = 0;
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_PLAIN_ARG) continue;
        tac_shape shape;
        const bool known = tac_read_shape(resolver, child, &shape);
        if (shape.kind == TAC_TEXT)
            TAC_MISTAKE(resolver, tac_xml_get(child, "type").spot, "an argument cannot be text");
        tac_text halves[2];
        for (int32_t i = 0, end = tac_read_value_names(resolver, child, shape, halves); i < end;
             i++) {
            if (!tac_has_room(resolver, child->spot, *count, TAC_MAX_ARGUMENTS, "arguments") ||
                !tac_add_local(&names, halves[i], (tac_shape){shape.kind, shape.labels}))
                break;
            arguments[*count] = (tac_argument){halves[i].text, shape.kind, shape.labels, .has = -1};
            if (known && shape.kind != TAC_TEXT)
                tac_read_default(resolver, child, shape, i, &arguments[*count]);
            ++*count;
        }
    }
    return arguments;
}

static int32_t find_argument(tac_resolver *resolver, tac_text wanted, const char *name,
                             const tac_argument *arguments, int32_t count)
{
    tac_suggestion near = {.word = wanted.text};
    for (int32_t a = 0; a < count; a++) {
        if (!strcmp(arguments[a].name, wanted.text)) return a;
        tac_suggestion_consider(&near, arguments[a].name);
    }
    TAC_MISTAKE(resolver, wanted.spot, "'%s' has no argument '%s'%s", name, wanted.text,
                tac_suggestion_phrase(&near));
    return -1;
}

const tac_expr *const *tac_read_argument_values(tac_environment *env, const tac_xml *node,
                                                const char *name, const tac_argument *arguments,
                                                int32_t count)
{
    tac_resolver *resolver = env->resolver;
    const tac_expr **values = TAC_ARENA_NEW(resolver->arena, const tac_expr *, count);
    TAC_EACH_CHILD(child, node) {
        int32_t halves[2];
        const bool is_vector = tac_find_vector_argument(arguments, count, child->tag, halves);
        int32_t a = is_vector ? halves[0]
                              : find_argument(resolver, (tac_text){child->tag, child->spot}, name,
                                              arguments, count);
        tac_text text =
            tac_xml_get(child, "value").text ? tac_xml_get(child, "value") : child->content;
        const tac_expr *vector[2];
        if (a < 0) continue;
        if (values[a] || (is_vector && values[halves[1]]) || !text.text)
            TAC_MISTAKE(resolver, child->spot, "<%s> needs one value, as in <%s value=\"...\"/>",
                        child->tag, child->tag);
        else if (!is_vector)
            values[a] =
                tac_parse_value(env, text, (tac_shape){arguments[a].kind, arguments[a].labels});
        else if (tac_parse_vector(env, text, vector))
            for (int axis = 0; axis < 2; axis++) values[halves[axis]] = vector[axis];
    }
    for (int32_t a = 0; a < count; a++)
        if (!values[a])
            values[a] =
                tac_expr_constant(resolver->arena, arguments[a].kind, arguments[a].default_value);
    return values;
}

static bool read_emit(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    effect->kind = TAC_EFFECT_EMIT;
    effect->field =
        tac_resolve(env->resolver, TAC_NAMES_EVENT, tac_xml_get(node, "event"), "event");
    effect->entity = tac_parse_attribute(env, node, "to", TAC_ENTITY);
    effect->count = tac_parse_attribute(env, node, "delay", TAC_INT);
    if (effect->field < 0) return false;
    const tac_event_rule *event = &env->resolver->model->rules.events[effect->field];
    if (effect->entity) tac_note_targeted(env->resolver, event);
    effect->arguments =
        tac_read_argument_values(env, node, event->name, event->arguments, event->argument_count);
    effect->argument_count = event->argument_count;
    return true;
}

/* The y is evaluated first, since it may read the x. */
static bool read_vector_change(tac_environment *env, const tac_xml *node,
                               const int32_t arguments[2], tac_effect *effect)
{
    const tac_expr *halves[2];
    if (!tac_parse_vector(env, tac_xml_get(node, "to"), halves)) return false;
    tac_chain changes = {0};
    halves[1] = tac_hold(env, &changes, halves[1], node->spot);
    halves[0] = tac_lift(env, halves[0], env->local_count);
    for (int axis = 0; axis < 2; axis++)
        tac_chain_add(env->resolver, &changes,
                      (tac_effect){TAC_EFFECT_CHANGE, .field = TAC_EVENT_LOCALS + arguments[axis],
                                   .local_count = env->local_count, .value = halves[axis],
                                   .spot = node->spot});
    env->local_count = effect->local_count;
    tac_make_block(effect, changes);
    return true;
}

static bool read_alteration(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    const tac_event_rule *event = env->event;
    if (!event) {
        TAC_MISTAKE(env->resolver, node->spot,
                    "<%s> works on the event being handled, and here there is none", node->tag);
        return false;
    }
    env->alters_event = true;
    effect->kind = node->element == TAC_XML_DROP ? TAC_EFFECT_DROP : TAC_EFFECT_CHANGE;
    if (effect->kind == TAC_EFFECT_DROP) return true;

    tac_text name = tac_xml_get(node, "arg");
    bool redirects = !strcmp(name.text, "target");
    int32_t halves[2];
    if (!redirects &&
        tac_find_vector_argument(event->arguments, event->argument_count, name.text, halves))
        return read_vector_change(env, node, halves, effect);
    int32_t a = redirects ? 0
                          : find_argument(env->resolver, name, event->name, event->arguments,
                                          event->argument_count);
    if (a < 0) return false;
    if (redirects) tac_note_targeted(env->resolver, event);
    effect->field = redirects ? TAC_EVENT_TARGET - TAC_EVENT_SENDER : TAC_EVENT_LOCALS + a;
    effect->value = tac_parse_value(env, tac_xml_get(node, "to"), env->locals[effect->field].shape);
    return effect->value;
}

static void check_self_takes(tac_environment *env, const tac_xml *node, int32_t queue)
{
    const tac_model *model = env->resolver->model;
    for (int32_t i = 0; i < env->self_type_count; i++) {
        const tac_type_decl *type = &model->types.items[env->self_types[i]];
        if (type->broken || tac_model_part(type, queue)) return;
    }
    if (env->self_type_count)
        tac_mistakes_warning(env->resolver->report, node->spot,
                             "this order goes to '%s', which has no %s; say who gets it with 'to'",
                             model->types.items[env->self_types[0]].name,
                             model->components.items[queue].name);
}

static bool read_issue(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_resolver *resolver = env->resolver;
    tac_text name = tac_xml_get(node, "order");
    int32_t place = tac_resolve(resolver, TAC_NAMES_ORDER, name, "order");
    effect->kind = TAC_EFFECT_ISSUE;
    effect->entity = tac_read_subject(env, node, "to");
    effect->appends = tac_read_choice(resolver->report, node, "mode", "replace append", 0);
    effect->value = tac_parse_attribute(env, node, "priority", TAC_INT);
    effect->count = tac_parse_attribute(env, node, "at", TAC_INT);
    if (place < 0) return false;
    const tac_order_decl *order = &resolver->model->orders.items[place];
    if (!tac_xml_get(node, "to").text) check_self_takes(env, node, order->component);
    effect->field = resolver->model->components.items[order->component].number;
    effect->order = order->number;
    if (!effect->value) effect->value = tac_make_int(resolver, order->priority);
    effect->arguments =
        tac_read_argument_values(env, node, name.text, order->arguments, order->argument_count);
    effect->argument_count = order->argument_count;
    return true;
}

static bool read_cancel(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_resolver *resolver = env->resolver;
    tac_text one = tac_xml_get(node, "order");
    tac_text all = tac_xml_get(node, "orders");
    effect->kind = TAC_EFFECT_CANCEL;
    effect->entity = tac_read_subject(env, node, "entity");
    if (!one.text == !all.text) {
        TAC_MISTAKE(resolver, node->spot,
                    "<cancel> takes either order=\"NAME\", for orders of one kind, or "
                    "orders=\"NAME\", for a whole queue");
        return false;
    }
    int32_t place = tac_resolve(resolver, one.text ? TAC_NAMES_ORDER : TAC_NAMES_COMPONENT,
                                one.text ? one : all, one.text ? "order" : "queue of orders");
    if (place < 0) return false;
    const tac_component_decl *queue =
        &resolver->model->components
             .items[one.text ? resolver->model->orders.items[place].component : place];
    effect->field = queue->number;
    effect->order = one.text ? resolver->model->orders.items[place].number : 0;
    if (!queue->node || queue->node->element != TAC_XML_ORDERS)
        TAC_MISTAKE(resolver, all.spot, "%s is not an <orders>", queue->name);
    return true;
}

/* The timer starts on the next tick. So the component runs for exactly the number of ticks that is
 * asked, at whatever point of a tick the effect runs. */
const tac_effect *tac_read_timer_start(tac_environment *env, const tac_xml *node,
                                       const tac_component_decl *timed, const tac_expr *entity)
{
    tac_resolver *resolver = env->resolver;
    const tac_field_decl *fields = &timed->fields[timed->timer - 1];
    const tac_expr *after = tac_parse_attribute(env, node, "after", TAC_INT);
    const tac_expr *ticks = tac_parse_attribute(env, node, "for", TAC_INT);
    const tac_expr *tick = tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0);
    const tac_expr *start =
        tac_make_op(resolver, TAC_OP_ADD, TAC_INT, tick, tac_make_int(resolver, 1));
    if (after) start = tac_make_op(resolver, TAC_OP_ADD, TAC_INT, start, after);

    tac_effect writes[2] = {
        tac_make_set(env, fields[0].number, start, node->spot),
        tac_make_set(env, fields[1].number,
                     ticks ? tac_make_op(resolver, TAC_OP_ADD, TAC_INT, start, ticks)
                           : tac_make_int(resolver, INT32_MAX),
                     node->spot)};
    /* A component that is on already stays on. */
    if (!after) {
        const tac_expr *from = tac_make_field(resolver, entity, fields[0].number);
        const tac_expr *pending = tac_make_test(resolver, TAC_OP_LESS, tick,
                                                tac_make_field(resolver, entity, fields[1].number));
        writes[0].value =
            tac_expr_op(resolver->arena, TAC_OP_SELECT, TAC_INT, pending,
                        tac_make_op(resolver, TAC_OP_MIN, TAC_INT, from, start), start);
    }
    tac_chain chain = {0};
    for (int i = 0; i < 2; i++) {
        writes[i].entity = entity;
        tac_chain_add(resolver, &chain, writes[i]);
    }
    return chain.first;
}

static bool read_activate(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_resolver *resolver = env->resolver;
    tac_text name = tac_xml_get(node, "component");
    int32_t number = tac_resolve(resolver, TAC_NAMES_COMPONENT, name, "component");
    const tac_expr *entity = tac_read_subject(env, node, "entity");
    const bool is_on_self = !tac_xml_get(node, "entity").text;
    if (number < 0) return false;
    const tac_component_decl *timed = &resolver->model->components.items[number];
    if (!timed->timer)
        TAC_MISTAKE(resolver, name.spot, "%s has no timer; declare it with timed=\"true\"",
                    name.text);
    for (int32_t i = 0; is_on_self && i < env->self_type_count; i++) {
        const tac_type_decl *type = &resolver->model->types.items[env->self_types[i]];
        if (tac_model_part(type, number) || type->broken) continue;
        TAC_MISTAKE(resolver, name.spot, "'%s' has no %s component", type->name, name.text);
        break;
    }
    effect->kind = TAC_EFFECT_IF;
    if (timed->timer) effect->body = tac_read_timer_start(env, node, timed, entity);
    return timed->timer;
}

/* Whether a type exists only in a computer player's mind, or is an ancestor of such a type. */
static bool is_imagined(const tac_model *model, int32_t wanted)
{
    for (int32_t t = 1; t < model->types.count; t++)
        for (int32_t type = t; model->rules.computer.imagined[t] && type;
             type = model->types.items[type].parent)
            if (type == wanted) return true;
    return false;
}

static bool read_send(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_resolver *resolver = env->resolver;
    const tac_model *model = resolver->model;
    const char *real = env->component ? NULL : "this";
    for (int32_t i = 0; !real && i < env->self_type_count; i++)
        if (!is_imagined(model, env->self_types[i]))
            real = model->types.items[env->self_types[i]].name;
    if (real) {
        TAC_MISTAKE(resolver, node->spot,
                    "only a computer player sends commands, and %s%s%s is part of the match; use "
                    "<issue>, or name the type in <computer>",
                    env->component ? "'" : "", real, env->component ? "'" : "");
        return false;
    }
    tac_text name = tac_xml_get(node, "command");
    effect->kind = TAC_EFFECT_SEND;
    effect->field = tac_resolve(resolver, TAC_NAMES_COMMAND, name, "command");
    effect->entity = tac_parse_attribute(env, node, "unit", TAC_ENTITY);
    if (effect->field < 0) return false;
    if (effect->field < TAC_COMMAND_FIRST_DECLARED) {
        TAC_MISTAKE(resolver, name.spot, "'%s' is not a command that a player can send", name.text);
        return false;
    }
    const tac_signature *signature = &model->schema->commands.items[effect->field];
    if (!signature->max_units != !tac_xml_get(node, "unit").text)
        TAC_MISTAKE(resolver, node->spot, "'%s' is %s", name.text,
                    signature->max_units ? "given to units; say which with unit=\"...\""
                                         : "not given to units");
    effect->arguments = tac_read_argument_values(env, node, name.text, signature->arguments,
                                                 signature->argument_count);
    effect->argument_count = signature->argument_count;
    return true;
}

bool tac_read_send_effect(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    switch (node->element) {
    case TAC_XML_SEND: return read_send(env, node, effect);
    case TAC_XML_EMIT: return read_emit(env, node, effect);
    case TAC_XML_ISSUE: return read_issue(env, node, effect);
    case TAC_XML_CANCEL: return read_cancel(env, node, effect);
    case TAC_XML_ACTIVATE: return read_activate(env, node, effect);
    default: return read_alteration(env, node, effect);
    }
}
