/* Makes a decider's pass over a table: in batches where it can, and otherwise one row at a time. */
#include "logic/deciders/batch.h"

#include "logic/rules.h"

enum {
    BATCH_WEIGHT = 3, /* of a row, for tac_run_parallel */
    FEW_AGENTS = 4,   /* so few are quicker to handle one at a time */
    ROWS_AHEAD = 8,
    MAX_PREFETCHED = 32,
};

void tac_agents_set(tac_agent_batch *batch, const tac_bits *rows, int32_t field, int32_t value)
{
    const tac_row_range *range = &batch->range;
    tac_stack_mark mark = range->stack->top;
    tac_column *column = tac_agents_column(batch, field);
    const tac_bits *differing = tac_select_except(
        range, rows, tac_select_between(range, rows, column->values, value, value));
    tac_row_list list = tac_selection_any(range, differing) ? tac_selection_list(range, differing)
                                                            : (tac_row_list){0};
    tac_agents_fill(column, list, 1, 0, value);
    range->stack->top = mark;
}

void tac_agents_stop(tac_agent_batch *batch, const tac_task_code *code, const tac_bits *rows)
{
    tac_row_list list =
        code->runs_deciders ? tac_selection_list(&batch->range, rows) : (tac_row_list){0};
    for (int32_t i = 0; i < list.count; i++)
        tac_task_halt_deciders(tac_agents_open(batch, list.rows[i]), code->task);
    tac_selection_perform(&batch->range, rows, code->exit);
}

void tac_agent_prefetch(const tac_agent *agent, size_t row)
{
    const tac_component *component =
        &agent->scope->run->schema->components.items[agent->decider->component];
    for (const tac_field *field = agent->decider->fields,
                         *end = field + tac_min(component->field_count, MAX_PREFETCHED);
         field < end; field++)
        if (!field->shared) __builtin_prefetch(agent->columns[field->column].values + row);
}

typedef struct pass {
    const tac_decider *decider;
    int32_t type;
    tac_mask due, on;
    tac_agent_step step;
    bool batches;
} pass;

/* Rows that are scattered through a large table each miss the cache in every column. Prefetching
 * some rows ahead lets the misses overlap. */
static void step_each_row(const pass *p, tac_agent_batch *batch, const tac_bits *rows)
{
    tac_row_list list = tac_selection_list(&batch->range, rows);
    bool scattered = batch->range.run->world->tables[p->type].rows > TAC_RANGE_ROWS &&
                     4 * list.count < batch->range.count;
    for (int32_t i = 0; i < list.count; i++) {
        tac_agent *agent = tac_agents_open(batch, list.rows[i]);
        if (!p->batches) batch->scope.sequence = 0;
        if (scattered && i + ROWS_AHEAD < list.count)
            tac_agent_prefetch(agent, (size_t)list.rows[i + ROWS_AHEAD]);
        if (!tac_mask_test(p->on, list.rows[i])) {
            tac_agent_halt(agent);
            continue;
        }
        tac_agent_set(agent, TAC_FIELD_RUNNING, true);
        p->step.alone(agent);
    }
}

/* Runs the batched form, and then the plain form for the rows that it left, in their order. A dead
 * row is all zeros, so if every living row is due, the mask of due rows is not needed. */
static void step_batch(const pass *p, tac_agent_batch *batch)
{
    const tac_row_range *range = &batch->range;
    tac_event_queues *events = &range->run->events;
    const tac_event_queue *marks = p->decider->emits ? tac_events_mark(events, range->stack) : NULL;
    tac_column *running = tac_agents_column(batch, TAC_FIELD_RUNNING);
    tac_bits *on = tac_select_mask(range, p->on);
    tac_bits *halting = tac_select_mask(range, (tac_mask){running->values, -1});
    if (p->due.words != range->run->world->tables[range->type].columns[TAC_COLUMN_ID].values) {
        const tac_bits *due = tac_select_mask(range, p->due);
        on = tac_select_both(range, on, due);
        halting = tac_select_both(range, halting, due);
    }
    const tac_bits *starting = tac_select_except(range, on, halting);
    tac_selection_remove(range, halting, on);
    if (tac_selection_any(range, starting))
        tac_agents_set(batch, starting, TAC_FIELD_RUNNING, true);
    const tac_bits *left = tac_selection_any(range, on) ? p->step.together(batch, on) : NULL;
    if (left) tac_selection_add(range, halting, left);
    if (tac_selection_any(range, halting)) step_each_row(p, batch, halting);
    tac_events_order_since(events, marks, &range->run->vm.scratch);
}

/* Returns a range with as many of the rows from `first` to before `end` as one can hold. */
static tac_row_range range_from(tac_run *run, int32_t type, int32_t first, int32_t end)
{
    int32_t count = tac_min(end - first, TAC_RANGE_ROWS);
    const tac_bitset_kernels *kernels =
        TAC_SIMD_CHOOSE(run->simd, &tac_bitset_wide, &tac_bitset_portable);
    return (tac_row_range){run,   &run->vm.stack,         kernels, type, first,
                           count, tac_bitset_words(count)};
}

static void step_rows(tac_run *run, const void *context, tac_range span)
{
    const pass *p = context;
    tac_agent_batch batch;
    batch.agent =
        (tac_agent){&batch.scope, p->decider, tac_decider_columns(run, p->decider, p->type)};
    TAC_ASSERT(batch.agent.columns);
    for (int32_t first = span.first; first < span.end; first += TAC_RANGE_ROWS) {
        tac_stack_mark mark = run->vm.stack.top;
        batch.range = range_from(run, p->type, first, span.end);
        if (p->batches)
            step_batch(p, &batch);
        else
            step_each_row(p, &batch, tac_select_mask(&batch.range, p->due));
        run->vm.stack.top = mark;
    }
}

/* Checks every entity's fields, unless that has been done since the world was last replaced. */
static bool is_consistent(tac_run *run, const tac_decider *decider)
{
    bool *known = &run->stage_caches[run->rules->stage_of[decider->component]].is_consistent;
    const tac_component *component = &run->schema->components.items[decider->component];
    for (int32_t i = 0; !*known && i < component->type_count; i++) {
        int32_t type = component->types[i];
        const tac_table *table = &run->world->tables[type];
        tac_scope scope = {run};
        for (int32_t row = 0; row < table->rows; row++) {
            tac_agent agent = {&scope, decider, tac_decider_columns(run, decider, type),
                               (size_t)row};
            if (table->columns[TAC_COLUMN_ID].values[row] && !decider->class->is_consistent(&agent))
                return false;
        }
    }
    return *known = true;
}

/* A computer player's deciders are not batched. Its world is replaced before each of its turns, and
 * its commands must keep their order. */
static bool may_batch(tac_run *run, const tac_decider *decider)
{
    return decider->code && !run->vm.walks_trees && !run->outbox && is_consistent(run, decider);
}

static void make_pass(tac_run *run, pass p)
{
    const tac_stage *stage = &run->rules->stages[run->rules->stage_of[p.decider->component]];
    const tac_table *table = &run->world->tables[p.type];
    p.batches = table->alive > FEW_AGENTS && may_batch(run, p.decider);
    int32_t weight = stage->reserves               ? 0
                     : !p.batches                  ? TAC_WALKING_WEIGHT
                     : p.decider->needs_one_thread ? 0
                     : p.decider->has_search       ? TAC_WALKING_WEIGHT
                                                   : BATCH_WEIGHT;
    tac_vm_at_line(&run->vm, &p.decider->spot, !p.batches);
    tac_run_parallel(run, table->rows, (int64_t)table->rows * weight, step_rows, &p);
    if (stage->reserves && run->workers.count)
        tac_indexes_invalidate(&run->indexes); /* workers' too */
}

void tac_agents_run(tac_run *run, const tac_decider *decider, int32_t type, tac_mask due)
{
    make_pass(run, (pass){decider, type, due, tac_world_mask(run->world, type, decider->component),
                          decider->class->update});
}

void tac_agents_each(tac_run *run, const tac_decider *decider, int32_t type, tac_mask mask,
                     tac_agent_step step)
{
    make_pass(run, (pass){decider, type, mask, mask, step});
}

/* The batched form performs the exits. In any rows that it leaves, the plain form only has fields
 * to clear. */
static void halt_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const tac_decider *decider = batch->agent.decider;
    tac_event_queues *events = &range->run->events;
    const tac_event_queue *marks = decider->emits ? tac_events_mark(events, range->stack) : NULL;
    const tac_bits *left = decider->class->halt.together(batch, rows);
    tac_row_list list = left ? tac_selection_list(range, left) : (tac_row_list){0};
    for (int32_t i = 0; i < list.count; i++)
        decider->class->halt.alone(tac_agents_open(batch, list.rows[i]));
    tac_agents_set(batch, rows, TAC_FIELD_RUNNING, false);
    for (int32_t word = 0; 32 * word < decider->named_count; word++)
        tac_agents_set(batch, rows, decider->runs_field + word, 0);
    tac_events_order_since(events, marks, &range->run->vm.scratch);
}

void tac_agents_halt(tac_run *run, const tac_decider *decider, int32_t type, const int32_t *rows,
                     int32_t count)
{
    bool batches = count > FEW_AGENTS && may_batch(run, decider);
    tac_agent_batch batch;
    batch.agent = (tac_agent){&batch.scope, decider, tac_decider_columns(run, decider, type)};
    tac_vm_at_line(&run->vm, &decider->spot, !batches);
    for (int32_t next = 0; next < count;) {
        tac_stack_mark mark = run->vm.stack.top;
        int32_t first = rows[next] / TAC_RANGE_ROWS * TAC_RANGE_ROWS;
        batch.range = range_from(run, type, first, run->world->tables[type].rows);
        if (batches) {
            tac_bits *selection = tac_select_none(&batch.range);
            for (; next < count && rows[next] < first + TAC_RANGE_ROWS; next++)
                tac_selection_put(&batch.range, selection, rows[next], true);
            halt_batch(&batch, selection);
        } else {
            tac_agent *agent = tac_agents_open(&batch, rows[next++]);
            batch.scope.sequence = 0;
            tac_agent_halt(agent);
        }
        run->vm.stack.top = mark;
    }
}
