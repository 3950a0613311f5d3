/* Reading <orders>. */
#include "logic/deciders/orders.h"

#include "content/loader/deciders/reader.h"

enum { USUAL_CAPACITY = 8, MOST_CAPACITY = 1024 };

/* Orders of one queue that have an argument of the same name share one field for it. */
static void declare_argument(tac_resolver *resolver, int32_t number, const tac_xml *node,
                             const tac_argument *argument)
{
    tac_component_decl *component = &resolver->model->components.items[number];
    int32_t place = tac_model_find(resolver->model, number, argument->name);
    tac_field field = {.kind = argument->kind, .labels = argument->labels, .send = TAC_SEND_OWNER};
    if (place < 0)
        tac_add_field(resolver, component, (tac_text){argument->name, node->spot},
                      (tac_field_decl){field, .read_only = true});
    else if (place <= TAC_ORDERS_QUEUE)
        TAC_MISTAKE(resolver, node->spot,
                    "'%s' is a field of every queue of orders; give the argument another name",
                    argument->name);
    else if (component->fields[place].field.kind != argument->kind ||
             component->fields[place].field.labels.count != argument->labels.count)
        TAC_MISTAKE(resolver, node->spot,
                    "another order here has an argument '%s' of a different type; give one of them "
                    "another name",
                    argument->name);
}

static void declare(tac_loader *loader, int32_t number, const tac_xml *node)
{
    tac_resolver *resolver = loader->resolver;
    tac_model *model = loader->model;
    tac_component_decl *component = &model->components.items[number];
    tac_orders *orders = component->partial = TAC_ARENA_NEW(loader->arena, tac_orders, 1);
    TAC_ARRAY(const char *) names = {0};
    int32_t first = model->orders.count;
    orders->capacity = tac_read_int(resolver, node, "max", 1, MOST_CAPACITY, USUAL_CAPACITY);
    orders->entry_size = TAC_QUEUED_ARGUMENTS;
    TAC_EACH_CHILD(child, node) {
        tac_text name = tac_xml_get(child, "name");
        tac_order_decl order = {number, ++orders->order_count,
                                tac_read_int(resolver, child, "priority", INT32_MIN, INT32_MAX, 0)};
        order.arguments = tac_read_arguments(resolver, child, &order.argument_count);
        orders->entry_size =
            tac_max(orders->entry_size, TAC_QUEUED_ARGUMENTS + order.argument_count);
        tac_check_name(resolver, name, "kind of order", TAC_NAME_FREE);
        tac_declare(resolver, TAC_NAMES_ORDER, name, "order", model->orders.count);
        TAC_APPEND(model->orders, order);
        TAC_APPEND(names, name.text);
    }
    tac_add_choice_field(resolver, component, "order", names.items, names.count, 0, TAC_SEND_OWNER);
    free(names.items);
    tac_add_hidden_field(resolver, component, "order_priority", TAC_INT, 0);
    tac_add_hidden_field(resolver, component, "since", TAC_INT, 0);
    tac_add_hidden_field(resolver, component, "cancelled", TAC_BOOL, 0);
    tac_add_hidden_field(resolver, component, "queued", TAC_INT, 0);
    tac_add_hidden_field(resolver, component, "queue", TAC_INT,
                         (orders->capacity + 1) * orders->entry_size);
    component->fields[TAC_ORDERS_QUEUED].field.send =
        component->fields[TAC_ORDERS_QUEUE].field.send = TAC_SEND_OWNER;
    TAC_EACH_CHILD(child, node) {
        const tac_order_decl *order = &model->orders.items[first++];
        for (int32_t a = 0; a < order->argument_count; a++)
            declare_argument(resolver, number, child, &order->arguments[a]);
    }
}

static const void *build(tac_decider_builder *builder, const tac_xml *node)
{
    tac_resolver *resolver = builder->resolver;
    tac_orders *orders = builder->component->partial;
    tac_order *order = TAC_ARENA_NEW(resolver->arena, tac_order, orders->order_count);
    int32_t next = 0;
    orders->orders = order;
    while (next < resolver->model->orders.count &&
           resolver->model->orders.items[next].component != builder->number)
        next++;
    TAC_EACH_CHILD(child, node) {
        const tac_order_decl *decl = &resolver->model->orders.items[next++];
        int32_t *fields = TAC_ARENA_NEW(resolver->arena, int32_t, decl->argument_count);
        for (int32_t a = 0; a < decl->argument_count; a++)
            fields[a] = tac_model_find(resolver->model, builder->number, decl->arguments[a].name);
        *order = (tac_order){{tac_xml_get(child, "name").text},
                             .arguments = decl->arguments,
                             .argument_fields = fields,
                             .argument_count = decl->argument_count};
        tac_add_arguments(builder->env, decl->arguments, decl->argument_count);
        order->ready = tac_build_attribute(builder, child, "ready", TAC_BOOL);
        order->drops = tac_read_choice(resolver->report, child, "otherwise", "wait drop", 0);
        order->is_predicted = tac_read_bool(resolver->report, child, "predict", true);
        tac_build_task(builder, child, &order++->task);
        builder->env->local_count = 0;
    }
    return orders;
}

const tac_decider_reader tac_orders_reader = {&tac_orders_class, declare, build};
