/* The plain form of order queues: adds, cancels, starts and stops one entity's orders. */
#include "logic/deciders/orders.h"

#include <string.h>

#include "base/sort.h"
#include "logic/rules.h"
#include "world/format.h"

enum { MAX_VALUES = TAC_QUEUED_ARGUMENTS + TAC_MAX_ARGUMENTS };

static const tac_orders *orders_of(const tac_agent *agent) { return agent->decider->data; }
static int32_t queue_length(const tac_agent *agent)
{
    return tac_agent_get(agent, TAC_ORDERS_QUEUE) / orders_of(agent)->entry_size;
}

static const int32_t *entry_at(const tac_agent *agent, int32_t place)
{
    return tac_agent_items(agent, TAC_ORDERS_QUEUE) +
           tac_offset(place, orders_of(agent)->entry_size);
}

static const tac_order *order_numbered(const tac_agent *agent, int32_t number)
{
    return number > 0 && number <= orders_of(agent)->order_count
               ? &orders_of(agent)->orders[number - 1]
               : NULL;
}

static const tac_order *running_order(const tac_agent *agent)
{
    return order_numbered(agent, tac_agent_get(agent, TAC_ORDERS_ORDER));
}

static void erase(tac_agent *agent, int32_t place)
{
    int32_t size = orders_of(agent)->entry_size;
    tac_agent_splice(agent, TAC_ORDERS_QUEUE, place * size, size, NULL, 0);
    tac_agent_set(agent, TAC_ORDERS_QUEUED, queue_length(agent));
}

/* Queues an order behind those of its priority, or ahead of them if it was interrupted. */
static void enqueue(tac_agent *agent, const int32_t *entry, bool interrupted)
{
    const tac_orders *orders = orders_of(agent);
    int32_t length = queue_length(agent);
    if (length >= orders->capacity + interrupted ||
        tac_agent_get(agent, TAC_ORDERS_QUEUE) % orders->entry_size) {
        tac_loss_add(&agent->scope->run->changes.losses[TAC_LOST_ORDERS], tac_agent_tick(agent),
                     order_numbered(agent, entry[TAC_QUEUED_ORDER])->task.name, 1);
        return;
    }
    int32_t place = 0;
    while (place < length && entry_at(agent, place)[TAC_QUEUED_PRIORITY] >=
                                 (int64_t)entry[TAC_QUEUED_PRIORITY] + interrupted)
        place++;
    tac_agent_splice(agent, TAC_ORDERS_QUEUE, place * orders->entry_size, 0, entry,
                     orders->entry_size);
    tac_agent_set(agent, TAC_ORDERS_QUEUED, length + 1);
}

static void cancel(tac_agent *agent, int32_t number)
{
    for (int32_t place = queue_length(agent) - 1; place >= 0; place--)
        if (!number || entry_at(agent, place)[TAC_QUEUED_ORDER] == number) erase(agent, place);
    if (running_order(agent) && (!number || tac_agent_get(agent, TAC_ORDERS_ORDER) == number))
        tac_agent_set(agent, TAC_ORDERS_CANCELLED, true);
}

static bool by_writer(const void *a, const void *b)
{
    return ((const tac_order_request *)a)->writer < ((const tac_order_request *)b)->writer;
}

void tac_orders_flush(tac_run *run)
{
    tac_sort(run->deciders.orders.items, run->deciders.orders.count, sizeof(tac_order_request),
             by_writer, &run->vm.scratch);
    for (int32_t i = 0; i < run->deciders.orders.count; i++) {
        const tac_order_request *request = &run->deciders.orders.items[i];
        int32_t stage = run->rules->stage_of[request->effect->field];
        tac_scope scope;
        tac_agent agent;
        tac_scope_enter(&scope, run, request->entity, 0);
        if (stage < 0 || !tac_agent_find(&agent, &scope, run->rules->stages[stage].decider))
            continue;
        for (int32_t own = TAC_ORDERS_CANCELLED; own <= TAC_ORDERS_QUEUE; own++) {
            int32_t field = tac_decider_field(run->schema, agent.decider, own);
            tac_journal_save_field(&run->journal, run->world, request->entity, field);
            tac_indexes_note_write(run, request->entity, field);
        }
        bool cancels = request->effect->kind == TAC_EFFECT_CANCEL;
        if (cancels || !request->appends) cancel(&agent, cancels ? request->effect->order : 0);
        int32_t entry[MAX_VALUES] = {request->effect->order, request->priority, request->start};
        memcpy(entry + TAC_QUEUED_ARGUMENTS, request->arguments, sizeof request->arguments);
        if (!cancels) enqueue(&agent, entry, false);
    }
    run->deciders.orders.count = 0;
}

static void load_arguments(tac_agent *agent, const tac_order *order, int32_t *arguments)
{
    for (int32_t a = 0; a < order->argument_count; a++)
        arguments[a] = tac_agent_get(agent, order->argument_fields[a]);
}

void tac_orders_clear_running(tac_agent *agent, bool interrupted)
{
    const tac_order *order = running_order(agent);
    int32_t entry[MAX_VALUES] = {tac_agent_get(agent, TAC_ORDERS_ORDER),
                                 tac_agent_get(agent, TAC_ORDERS_PRIORITY)};
    load_arguments(agent, order, entry + TAC_QUEUED_ARGUMENTS);
    if (interrupted) enqueue(agent, entry, true);
    for (int32_t field = TAC_ORDERS_ORDER; field <= TAC_ORDERS_CANCELLED; field++)
        tac_agent_set(agent, field, 0);
    for (int32_t a = 0; a < order->argument_count; a++)
        tac_agent_set(agent, order->argument_fields[a], 0);
}

/* Stops the running order. An outcome of TAC_RUNNING means that it is interrupted. */
static void stop(tac_agent *agent, const tac_order *order, tac_outcome outcome)
{
    load_arguments(agent, order, agent->scope->locals);
    tac_task_stop(agent, &order->task, outcome);
    tac_orders_clear_running(agent, outcome == TAC_RUNNING);
}

/* Returns the queue index of the order that should start now, or -1. An order that must wait holds
 * up those behind it that have its priority, but not those with a lower one. */
static int32_t choose(tac_agent *agent)
{
    int64_t above = running_order(agent) ? tac_agent_get(agent, TAC_ORDERS_PRIORITY) : INT64_MIN;
    int64_t held = INT64_MAX;
    for (int32_t place = 0;
         place < queue_length(agent) && entry_at(agent, place)[TAC_QUEUED_PRIORITY] > above;
         place++) {
        const int32_t *entry = entry_at(agent, place);
        const tac_order *order = order_numbered(agent, entry[TAC_QUEUED_ORDER]);
        if (entry[TAC_QUEUED_PRIORITY] == held) continue;
        held = entry[TAC_QUEUED_PRIORITY];
        if (entry[TAC_QUEUED_START] > tac_agent_tick(agent)) continue;
        if (order)
            memcpy(agent->scope->locals, entry + TAC_QUEUED_ARGUMENTS,
                   (size_t)order->argument_count * sizeof *entry);
        if (order && tac_evaluate_or(agent->scope, order->ready, true)) return place;
        if (order && !order->drops) continue;
        erase(agent, place--);
        held = INT64_MAX;
    }
    return -1;
}

static void start(tac_agent *agent, int32_t place)
{
    int32_t entry[MAX_VALUES];
    memcpy(entry, entry_at(agent, place), (size_t)orders_of(agent)->entry_size * sizeof *entry);
    erase(agent, place);
    if (running_order(agent)) stop(agent, running_order(agent), TAC_RUNNING);

    const tac_order *order = order_numbered(agent, entry[TAC_QUEUED_ORDER]);
    tac_agent_set(agent, TAC_ORDERS_ORDER, entry[TAC_QUEUED_ORDER]);
    tac_agent_set(agent, TAC_ORDERS_PRIORITY, entry[TAC_QUEUED_PRIORITY]);
    tac_agent_set(agent, TAC_ORDERS_SINCE, tac_agent_tick(agent));
    for (int32_t a = 0; a < order->argument_count; a++)
        tac_agent_set(agent, order->argument_fields[a], entry[TAC_QUEUED_ARGUMENTS + a]);
    load_arguments(agent, order, agent->scope->locals);
    tac_perform(agent->scope, order->task.enter);
}

static void poll(tac_agent *agent)
{
    const tac_order *order = running_order(agent);
    if (!order) return;
    if (!order->is_predicted && agent->scope->run->partial &&
        !tac_agent_get(agent, TAC_ORDERS_CANCELLED))
        return;
    load_arguments(agent, order, agent->scope->locals);
    tac_outcome outcome =
        tac_agent_get(agent, TAC_ORDERS_CANCELLED)
            ? TAC_FAILED
            : tac_task_poll(agent, &order->task, tac_agent_get(agent, TAC_ORDERS_SINCE));
    if (outcome != TAC_RUNNING) stop(agent, order, outcome);
}

/* Each pass of the loop either ends an order or raises the running priority, so the loop
 * terminates. */
static void update(tac_agent *agent)
{
    poll(agent);
    for (int32_t place = choose(agent); place >= 0; place = choose(agent)) {
        start(agent, place);
        poll(agent);
    }
    const tac_order *order = running_order(agent);
    tac_agent_allow(agent, order ? &order->task.runs : NULL);
    if (!order || !order->task.during) return;
    load_arguments(agent, order, agent->scope->locals);
    tac_perform(agent->scope, order->task.during);
}

static void halt(tac_agent *agent)
{
    if (running_order(agent))
        stop(agent, running_order(agent),
             tac_agent_get(agent, TAC_ORDERS_CANCELLED) ? TAC_FAILED : TAC_RUNNING);
}

static void describe_entry(const tac_agent *agent, const int32_t *entry, const char *key,
                           tac_json *json, tac_buffer *text)
{
    const tac_order *order = order_numbered(agent, entry[TAC_QUEUED_ORDER]);
    if (!order) return;
    tac_json_begin_object(json, key);
    tac_json_text(json, "order", order->task.name);
    tac_json_int(json, "priority", entry[TAC_QUEUED_PRIORITY]);
    tac_json_int(json, key ? "since" : "start", entry[TAC_QUEUED_START]);
    tac_buffer_print(text, "  %s %s", key ? "doing" : "then ", order->task.name);
    tac_arguments_json(json, text, agent->scope->run->schema, order->arguments,
                       order->argument_count, entry + TAC_QUEUED_ARGUMENTS);
    tac_json_end_object(json);
    if (entry[TAC_QUEUED_PRIORITY])
        tac_buffer_print(text, ", priority %d", entry[TAC_QUEUED_PRIORITY]);
    if (entry[TAC_QUEUED_START])
        tac_buffer_print(text, ", %s tick %d", key ? "since" : "from", entry[TAC_QUEUED_START]);
    tac_buffer_print(text, "\n");
}

static void describe(tac_agent *agent, tac_json *json, tac_buffer *text)
{
    int32_t entry[MAX_VALUES] = {tac_agent_get(agent, TAC_ORDERS_ORDER),
                                 tac_agent_get(agent, TAC_ORDERS_PRIORITY),
                                 tac_agent_get(agent, TAC_ORDERS_SINCE)};
    if (running_order(agent)) {
        load_arguments(agent, running_order(agent), entry + TAC_QUEUED_ARGUMENTS);
        describe_entry(agent, entry, "running", json, text);
    } else {
        tac_json_null(json, "running");
        tac_buffer_print(text, "  no order is running\n");
    }
    tac_json_begin_array(json, "queue");
    for (int32_t place = 0; place < queue_length(agent); place++)
        describe_entry(agent, entry_at(agent, place), NULL, json, text);
    tac_json_end_array(json);
}

const tac_decider_class tac_orders_class = {"orders",
                                            tac_agents_run,
                                            .update = {update, tac_orders_update_batch},
                                            .compile = tac_orders_compile,
                                            .is_consistent = tac_orders_are_consistent,
                                            .halt = {halt, tac_orders_halt_batch},
                                            .describe = describe};
