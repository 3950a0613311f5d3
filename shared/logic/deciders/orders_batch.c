/* The batched form of order queues. An entity whose order goes on, and whose queue has nothing to
 * put in its place, only performs that order's <during>. The others are left to orders.c. */
#include "logic/deciders/batch.h"
#include "logic/deciders/orders.h"

typedef struct orders_code {
    const tac_program *may_change; /* whatever the running order's own tests say */
    const tac_program *waits;      /* the entity is idle, and its first order holds up the others */
    const tac_task_code *orders;
} orders_code;

static const tac_expr *queued(const tac_decider_compiler *c, int32_t index)
{
    return tac_decider_item(c, TAC_ORDERS_QUEUE, tac_decider_number(c, index));
}

static const tac_expr *make_may_change(const tac_decider_compiler *c)
{
    const tac_expr *is_idle = tac_decider_not(c, tac_decider_own(c, TAC_ORDERS_ORDER));
    const tac_expr *outranks = tac_decider_op(
        c, TAC_OP_LESS, tac_decider_own(c, TAC_ORDERS_PRIORITY), queued(c, TAC_QUEUED_PRIORITY));
    return tac_decider_or(c, tac_decider_own(c, TAC_ORDERS_CANCELLED),
                          tac_decider_and(c, tac_decider_own(c, TAC_ORDERS_QUEUE),
                                          tac_decider_or(c, is_idle, outranks)));
}

static const tac_expr *make_waits(tac_decider_compiler *c)
{
    enum { MAX_ORDERS = 64 }; /* this bounds the height of the tree */
    const tac_orders *orders = c->decider->data;
    const tac_expr *waits =
        tac_decider_op(c, TAC_OP_LESS, tac_decider_tick(c), queued(c, TAC_QUEUED_START));
    for (int32_t o = 0; o < tac_min(orders->order_count, MAX_ORDERS); o++) {
        const tac_order *order = &orders->orders[o];
        if (!order->ready || order->drops) continue;
        for (c->local_count = 0; c->local_count < order->argument_count; c->local_count++)
            c->locals[c->local_count] = queued(c, TAC_QUEUED_ARGUMENTS + c->local_count);
        const tac_expr *is_first = tac_decider_op(c, TAC_OP_EQUAL, queued(c, TAC_QUEUED_ORDER),
                                                  tac_decider_number(c, o + 1));
        const tac_expr *is_unready = tac_decider_not(c, tac_decider_substitute(c, order->ready));
        waits = tac_decider_or(c, waits, tac_decider_and(c, is_first, is_unready));
    }
    c->local_count = 0;
    const tac_expr *last_priority = tac_decider_item(
        c, TAC_ORDERS_QUEUE,
        tac_decider_op(c, TAC_OP_ADD, tac_decider_own(c, TAC_ORDERS_QUEUE),
                       tac_decider_number(c, TAC_QUEUED_PRIORITY - orders->entry_size)));
    const tac_expr *is_idle = tac_decider_not(c, tac_decider_own(c, TAC_ORDERS_ORDER));
    const tac_expr *has_one_priority =
        tac_decider_op(c, TAC_OP_EQUAL, queued(c, TAC_QUEUED_PRIORITY), last_priority);
    return tac_decider_and(c, tac_decider_and(c, is_idle, has_one_priority), waits);
}

const void *tac_orders_compile(tac_decider_compiler *c)
{
    const tac_orders *orders = c->decider->data;
    orders_code *code = TAC_ARENA_NEW(c->compilation->arena, orders_code, 1);
    tac_task_code *each = TAC_ARENA_NEW(c->compilation->arena, tac_task_code, orders->order_count);
    code->may_change = tac_decider_test(c, make_may_change(c));
    code->waits = tac_decider_test(c, make_waits(c));
    code->orders = each;
    for (int32_t o = 0; o < orders->order_count; o++) {
        const tac_order *order = &orders->orders[o];
        for (c->local_count = 0; c->local_count < order->argument_count; c->local_count++)
            c->locals[c->local_count] = tac_decider_own(c, order->argument_fields[c->local_count]);
        each[o] = tac_task_compile_polled(c, &order->task, TAC_ORDERS_SINCE);
    }
    return code;
}

bool tac_orders_are_consistent(const tac_agent *agent)
{
    const tac_orders *orders = agent->decider->data;
    const int32_t *queue = tac_agent_items(agent, TAC_ORDERS_QUEUE);
    int32_t length = tac_agent_get(agent, TAC_ORDERS_QUEUE);
    int32_t number = tac_agent_get(agent, TAC_ORDERS_ORDER);
    if (number < 0 || number > orders->order_count || length % orders->entry_size ||
        tac_agent_get(agent, TAC_ORDERS_SINCE) < 0)
        return false;
    for (int32_t at = orders->entry_size + TAC_QUEUED_PRIORITY; at < length;
         at += orders->entry_size)
        if (queue[at] > queue[at - orders->entry_size]) return false;
    return tac_agent_allows(agent, number ? &orders->orders[number - 1].task.runs : NULL);
}

const tac_bits *tac_orders_update_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const orders_code *code = batch->agent.decider->code;
    int32_t order_count = ((const tac_orders *)batch->agent.decider->data)->order_count;
    tac_bits *changing = tac_select_where(range, rows, code->may_change);
    tac_selection_remove(range, changing, tac_select_where(range, changing, code->waits));
    tac_bits **doing =
        tac_select_by_value(range, tac_select_except(range, rows, changing),
                            tac_agents_column(batch, TAC_ORDERS_ORDER)->values, order_count + 1);
    for (int32_t number = 1; number <= order_count; number++) {
        if (!doing[number]) continue;
        const tac_bits *ended =
            tac_select_where(range, doing[number], code->orders[number - 1].has_ended);
        tac_selection_add(range, changing, ended);
        tac_selection_remove(range, doing[number], ended);
        tac_selection_perform(range, doing[number], code->orders[number - 1].during);
    }
    return changing;
}

const tac_bits *tac_orders_halt_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const orders_code *code = batch->agent.decider->code;
    int32_t order_count = ((const tac_orders *)batch->agent.decider->data)->order_count;
    tac_bits **doing = tac_select_by_value(
        &batch->range, rows, tac_agents_column(batch, TAC_ORDERS_ORDER)->values, order_count + 1);
    for (int32_t number = 1; number <= order_count; number++) {
        if (!doing[number]) continue;
        tac_agents_stop(batch, &code->orders[number - 1], doing[number]);
        tac_row_list list = tac_selection_list(&batch->range, doing[number]);
        for (int32_t i = 0; i < list.count; i++) {
            tac_agent *agent = tac_agents_open(batch, list.rows[i]);
            tac_orders_clear_running(agent, !tac_agent_get(agent, TAC_ORDERS_CANCELLED));
        }
    }
    return NULL;
}
