/* Reading the effects that send something: events, orders, and the switching on of a timed
 * component. */
#include <string.h>

#include "content/parser.h"

tac_argument *tac_read_arguments(tac_loader *loader, const tac_xml *node, int32_t *count)
{
    tac_argument *arguments = TAC_ARENA_NEW(loader->arena, tac_argument, TAC_MAX_ARGUMENTS);
    tac_setting names = {.loader = loader};
    *count = 0;
    TAC_EACH_CHILD(child, node)
    {
        if (child->element != TAC_XML_PLAIN_ARG) continue;
        tac_shape shape;
        tac_read_shape(loader, child, &shape);
        if (shape.kind == TAC_TEXT)
            TAC_MISTAKE(loader, tac_xml_get(child, "type").spot, "an argument cannot be text");
        if (*count == TAC_MAX_ARGUMENTS)
            TAC_MISTAKE(loader, child->spot, "this is more than the limit of %d arguments",
                        TAC_MAX_ARGUMENTS);
        else if (tac_add_local(&names, tac_xml_get(child, "name"), shape))
            arguments[(*count)++] = (tac_argument){tac_xml_get(child, "name").text, shape.kind,
                                                   shape.labels, .has = -1};
    }
    return arguments;
}

void tac_add_arguments(tac_setting *setting, const tac_argument *arguments, int32_t count)
{
    for (int32_t a = 0; a < count; a++)
        tac_add_local(setting, (tac_text){arguments[a].name},
                      (tac_shape){arguments[a].kind, arguments[a].labels});
}

static int32_t find_argument(tac_loader *loader, tac_text wanted, const char *name,
                             const tac_argument *arguments, int32_t count)
{
    tac_suggestion near = {.word = wanted.text};
    for (int32_t a = 0; a < count; a++) {
        if (!strcmp(arguments[a].name, wanted.text)) return a;
        tac_suggestion_consider(&near, arguments[a].name);
    }
    TAC_MISTAKE(loader, wanted.spot, "'%s' has no argument '%s'%s", name, wanted.text,
                tac_suggestion_phrase(&near));
    return -1;
}

const tac_expr *const *tac_read_argument_values(tac_setting *setting, const tac_xml *node,
                                                const char *name, const tac_argument *arguments,
                                                int32_t count)
{
    tac_loader *loader = setting->loader;
    const tac_expr **values = TAC_ARENA_NEW(loader->arena, const tac_expr *, count);
    TAC_EACH_CHILD(child, node)
    {
        int32_t a =
            find_argument(loader, (tac_text){child->tag, child->spot}, name, arguments, count);
        tac_text text =
            tac_xml_get(child, "value").text ? tac_xml_get(child, "value") : child->content;
        if (a < 0) continue;
        if (values[a] || !text.text)
            TAC_MISTAKE(loader, child->spot, "<%s> needs one value, as in <%s value=\"...\"/>",
                        child->tag, child->tag);
        else
            values[a] =
                tac_parse_value(setting, text, (tac_shape){arguments[a].kind, arguments[a].labels});
    }
    for (int32_t a = 0; a < count; a++)
        if (!values[a]) values[a] = tac_expr_constant(loader->arena, arguments[a].kind, 0);
    return values;
}

static bool read_emit(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    effect->kind = TAC_EFFECT_EMIT;
    effect->field =
        tac_resolve(setting->loader, TAC_NAMES_EVENT, tac_xml_get(node, "event"), "event");
    effect->entity = tac_parse_attribute(setting, node, "to", TAC_ENTITY);
    effect->count = tac_parse_attribute(setting, node, "delay", TAC_INT);
    if (effect->field < 0) return false;
    const tac_event_rule *event = &setting->loader->model->rules.events[effect->field];
    effect->arguments = tac_read_argument_values(setting, node, event->name, event->arguments,
                                                 event->argument_count);
    effect->argument_count = event->argument_count;
    return true;
}

static bool read_alteration(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    const tac_event_rule *event = setting->event;
    if (!event) {
        TAC_MISTAKE(setting->loader, node->spot,
                    "<%s> works on the event being handled, and here there is none", node->tag);
        return false;
    }
    setting->alters_event = true;
    effect->kind = node->element == TAC_XML_DROP ? TAC_EFFECT_DROP : TAC_EFFECT_CHANGE;
    if (effect->kind == TAC_EFFECT_DROP) return true;

    tac_text name = tac_xml_get(node, "arg");
    bool redirects = !strcmp(name.text, "target");
    int32_t a = redirects ? 0
                          : find_argument(setting->loader, name, event->name, event->arguments,
                                          event->argument_count);
    if (a < 0) return false;
    effect->field = redirects ? TAC_EVENT_TARGET - TAC_EVENT_SENDER : TAC_EVENT_LOCALS + a;
    effect->value =
        tac_parse_value(setting, tac_xml_get(node, "to"), setting->locals[effect->field].shape);
    return effect->value;
}

static void check_self_takes(tac_setting *setting, const tac_xml *node, int32_t queue)
{
    const tac_content *model = setting->loader->model;
    for (int32_t i = 0; i < setting->self_type_count; i++) {
        const tac_type_decl *type = &model->types.items[setting->self_types[i]];
        if (type->broken || tac_model_part(type, queue)) return;
    }
    if (setting->self_type_count)
        tac_report_warning(&setting->loader->report, node->spot,
                           "this order goes to '%s', which has no %s; say who gets it with 'to'",
                           model->types.items[setting->self_types[0]].name,
                           model->components.items[queue].name);
}

static bool read_issue(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    tac_loader *loader = setting->loader;
    tac_text name = tac_xml_get(node, "order");
    int32_t place = tac_resolve(loader, TAC_NAMES_ORDER, name, "order");
    effect->kind = TAC_EFFECT_ISSUE;
    effect->entity = tac_read_subject(setting, node, "to");
    effect->appends = tac_read_choice(loader, node, "mode", "replace append", 0);
    effect->value = tac_parse_attribute(setting, node, "priority", TAC_INT);
    effect->count = tac_parse_attribute(setting, node, "at", TAC_INT);
    if (place < 0) return false;
    const tac_order_decl *order = &loader->model->orders.items[place];
    if (!tac_xml_get(node, "to").text) check_self_takes(setting, node, order->component);
    effect->field = loader->model->components.items[order->component].number;
    effect->order = order->number;
    if (!effect->value) effect->value = tac_expr_constant(loader->arena, TAC_INT, order->priority);
    effect->arguments =
        tac_read_argument_values(setting, node, name.text, order->arguments, order->argument_count);
    effect->argument_count = order->argument_count;
    return true;
}

static bool read_cancel(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    tac_loader *loader = setting->loader;
    tac_text one = tac_xml_get(node, "order");
    tac_text all = tac_xml_get(node, "orders");
    effect->kind = TAC_EFFECT_CANCEL;
    effect->entity = tac_read_subject(setting, node, "entity");
    if (!one.text == !all.text) {
        TAC_MISTAKE(loader, node->spot,
                    "<cancel> takes either order=\"NAME\", for orders of one kind, or "
                    "orders=\"NAME\", for a whole queue");
        return false;
    }
    int32_t place = tac_resolve(loader, one.text ? TAC_NAMES_ORDER : TAC_NAMES_COMPONENT,
                                one.text ? one : all, one.text ? "order" : "queue of orders");
    if (place < 0) return false;
    const tac_component_decl *queue =
        &loader->model->components
             .items[one.text ? loader->model->orders.items[place].component : place];
    effect->field = queue->number;
    effect->order = one.text ? loader->model->orders.items[place].number : 0;
    if (!queue->node || queue->node->element != TAC_XML_ORDERS)
        TAC_MISTAKE(loader, all.spot, "%s is not an <orders>", queue->name);
    return true;
}

/* It starts on the next tick, so that it runs for exactly that many wherever in a tick it was
 * asked. */
const tac_effect *tac_read_activation(tac_setting *setting, const tac_xml *node,
                                      const tac_component_decl *timed, const tac_expr *entity)
{
    tac_loader *loader = setting->loader;
    const tac_field_decl *fields = &timed->fields[timed->timer - 1];
    const tac_expr *after = tac_parse_attribute(setting, node, "after", TAC_INT);
    const tac_expr *ticks = tac_parse_attribute(setting, node, "for", TAC_INT);
    const tac_expr *tick = tac_make_leaf(loader, TAC_NODE_TICK, TAC_INT, 0);
    const tac_expr *start = tac_make_op(loader, TAC_OP_ADD, TAC_INT, tick,
                                        tac_expr_constant(loader->arena, TAC_INT, 1));
    if (after) start = tac_make_op(loader, TAC_OP_ADD, TAC_INT, start, after);

    tac_effect writes[2] = {
        tac_make_set(setting, fields[0].number, start, node->spot),
        tac_make_set(setting, fields[1].number,
                     ticks ? tac_make_op(loader, TAC_OP_ADD, TAC_INT, start, ticks)
                           : tac_expr_constant(loader->arena, TAC_INT, INT32_MAX),
                     node->spot)};
    if (!after) { /* one that is on already stays on */
        const tac_expr *from = tac_make_field(loader, entity, fields[0].number);
        const tac_expr *pending = tac_make_op(loader, TAC_OP_LESS, TAC_BOOL, tick,
                                              tac_make_field(loader, entity, fields[1].number));
        writes[0].value = tac_expr_op(loader->arena, TAC_OP_SELECT, TAC_INT, pending,
                                      tac_make_op(loader, TAC_OP_MIN, TAC_INT, from, start), start);
    }
    tac_chain chain = {0};
    for (int i = 0; i < 2; i++) {
        writes[i].entity = entity;
        tac_chain_add(loader, &chain, writes[i]);
    }
    return chain.first;
}

static bool read_activate(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    tac_loader *loader = setting->loader;
    tac_text name = tac_xml_get(node, "component");
    int32_t number = tac_resolve(loader, TAC_NAMES_COMPONENT, name, "component");
    const tac_expr *entity = tac_read_subject(setting, node, "entity");
    if (number < 0) return false;
    const tac_component_decl *timed = &loader->model->components.items[number];
    if (!timed->timer)
        TAC_MISTAKE(loader, name.spot, "%s has no timer; declare it with timed=\"true\"",
                    name.text);
    for (int32_t i = 0; !entity && i < setting->self_type_count; i++) {
        const tac_type_decl *type = &loader->model->types.items[setting->self_types[i]];
        if (tac_model_part(type, number)) continue;
        TAC_MISTAKE(loader, name.spot, "'%s' has no %s component", type->name, name.text);
        break;
    }
    effect->kind = TAC_EFFECT_IF;
    if (timed->timer) effect->body = tac_read_activation(setting, node, timed, entity);
    return timed->timer;
}

bool tac_read_message(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    switch (node->element) {
    case TAC_XML_EMIT: return read_emit(setting, node, effect);
    case TAC_XML_ISSUE: return read_issue(setting, node, effect);
    case TAC_XML_CANCEL: return read_cancel(setting, node, effect);
    case TAC_XML_ACTIVATE: return read_activate(setting, node, effect);
    default: return read_alteration(setting, node, effect);
    }
}
