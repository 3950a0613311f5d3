/* Records writes for the tracer, and works out what becomes of the queued ones. */
#include "base/sort.h"
#include "logic/trace.h"

/* The values of one field of one entity. A field that is not a list has one. */
typedef struct cell {
    const tac_field *field;
    bool exists;
    int32_t length;
} cell;

static cell cell_of(const tac_world *world, const tac_write *write)
{
    const tac_field *field = &world->schema->fields.items[write->field];
    const bool exists = tac_world_has(world, write->entity, field->component);
    return (cell){field, exists,
                  field->max ? tac_world_get(world, write->entity, write->field) : 1};
}

static int32_t item_of(const tac_world *world, const tac_write *write, int32_t index)
{
    return world->schema->fields.items[write->field].max
               ? tac_world_get_item(world, write->entity, write->field, index)
               : tac_world_get(world, write->entity, write->field);
}

static tac_write_outcome outcome_of(cell c, const tac_write *write)
{
    if (!c.exists) return TAC_OUTCOME_IGNORED;
    if (write->op == TAC_WRITE_PUSH && c.length == c.field->max) return TAC_OUTCOME_FULL;
    const bool has_index = write->op != TAC_WRITE_PUSH && write->op != TAC_WRITE_CLEAR;
    return has_index && (write->index < 0 || write->index >= c.length) ? TAC_OUTCOME_IGNORED
                                                                       : TAC_OUTCOME_APPLIED;
}

static int32_t observed(const tac_world *world, const tac_write *write)
{
    return tac_write_resizes(write->op) ? cell_of(world, write).length
                                        : item_of(world, write, write->index);
}

void tac_trace_write(tac_scope *scope, const tac_effect *effect, tac_trace_step step)
{
    tac_run *run = scope->run;
    tac_write *write = &step.write;
    *write = (tac_write){effect->op, scope->self, step.target.id, effect->field};
    if (effect->index) write->index = tac_reading_of(scope, effect->index).value;
    if (effect->value) write->value = tac_reading_of(scope, effect->value).value;
    if (effect->op == TAC_WRITE_ERASE) write->value = item_of(run->world, write, write->index);
    step.is_queued = effect->entity && !scope->direct;
    step.queue_index = run->changes.writes[effect->op].count;
    step.outcome =
        step.is_queued ? TAC_OUTCOME_WAITING : outcome_of(cell_of(run->world, write), write);
    step.before = observed(run->world, write);
    tac_perform_one(scope, effect);
    step.after = observed(run->world, write);
    step.order = ++run->vm.trace->last_order;
    tac_trace_add(run->vm.trace, step);
}

/* --- Sorts and shuffles. */

/* The effect's body names its list, or the two lists that hold the halves of vectors. */
static tac_reading reordered_item(const tac_world *world, const tac_trace_step *step, int32_t index)
{
    const tac_effect *x = step->effect->body;
    const tac_field *field = &world->schema->fields.items[x->field];
    return (tac_reading){
        .kind = field->kind,
        .labels = field->labels,
        .value = tac_world_get_item(world, step->target.id, x->field, index),
        .y = x->next ? tac_world_get_item(world, step->target.id, x->next->field, index) : 0,
        .is_vector = x->next != NULL};
}

void tac_trace_reorder(tac_scope *scope, const tac_effect *effect, tac_trace_step step)
{
    tac_trace *trace = scope->run->vm.trace;
    const tac_world *world = scope->run->world;
    step.write = (tac_write){TAC_WRITE_CLEAR, scope->self, step.target.id, effect->body->field};
    const cell list = cell_of(world, &step.write);
    if (!list.exists) step.outcome = TAC_OUTCOME_IGNORED;
    step.before = step.after = list.length;
    TAC_ARRAY(tac_reading) old = {0};
    for (int32_t i = 0; i < list.length; i++) TAC_APPEND(old, reordered_item(world, &step, i));
    tac_perform_one(scope, effect);
    for (int32_t i = 0; i < old.count; i++) {
        const tac_reading now = reordered_item(world, &step, i);
        step.has_reordered |= now.value != old.items[i].value || now.y != old.items[i].y;
    }
    const int32_t kept = tac_min(old.count, TAC_MAX_TRACED_ITEMS);
    step.first_item = trace->items.count;
    step.item_count = 2 * kept;
    if (tac_trace_add(trace, step)) {
        TAC_EXTEND(trace->items, old.items, kept);
        for (int32_t i = 0; i < kept; i++)
            TAC_APPEND(trace->items, reordered_item(world, &step, i));
    }
    free(old.items);
}

/* --- Queued writes. */

typedef struct queued {
    tac_write write;
    int32_t step; /* its index in the trace, or -1 if it only bears on a write that has one */
} queued;

typedef TAC_ARRAY(queued) queued_list;

/* For each field of each entity, this is the order in which tac_changes_flush applies writes. */
static bool applies_earlier(const void *left, const void *right)
{
    const tac_write *a = &((const queued *)left)->write;
    const tac_write *b = &((const queued *)right)->write;
    if (a->entity != b->entity) return a->entity < b->entity;
    if (a->field != b->field) return a->field < b->field;
    if (a->op != b->op) return a->op < b->op;
    return a->op == TAC_WRITE_SET ? a->writer > b->writer : a->writer < b->writer;
}

static bool is_waiting(const tac_trace_step *step)
{
    return step->kind == TAC_TRACE_WRITE && step->outcome == TAC_OUTCOME_WAITING;
}

/* Lists the writes in one queue that go to a watched entity. A write that a native component has
 * queued from or to the subject gets a step here. */
static void list_queue(tac_run *run, tac_write_op op, tac_ints watched, queued_list *out)
{
    tac_trace *trace = run->vm.trace;
    const int32_t end = trace->steps.count;
    int32_t next = trace->first_unflushed;
    for (int32_t i = 0; i < run->changes.writes[op].count; i++) {
        const tac_write write = run->changes.writes[op].items[i];
        while (next < end &&
               (!is_waiting(&trace->steps.items[next]) || trace->steps.items[next].write.op != op))
            next++;
        const int32_t at = tac_lower_bound(watched.items, watched.count, sizeof at, write.entity);
        if (at == watched.count || watched.items[at] != write.entity) continue;
        queued item = {write, -1};
        if (next < end && trace->steps.items[next].queue_index == i)
            item.step = next++;
        else if ((write.entity == trace->subject || write.writer == trace->subject) &&
                 tac_trace_add(
                     trace, (tac_trace_step){TAC_TRACE_WRITE,
                                             .actor = tac_trace_entity(run->world, write.writer),
                                             .target = tac_trace_entity(run->world, write.entity),
                                             .write = write, .is_queued = true}))
            item.step = trace->steps.count - 1;
        TAC_APPEND(*out, item);
    }
}

/* Applies a write, which is known to be valid, to a copy of its field. */
static void apply(tac_ints *items, const tac_write *write, tac_trace_step *step)
{
    step->before = items->count;
    if (write->op == TAC_WRITE_PUSH) {
        TAC_APPEND(*items, write->value);
    } else if (write->op == TAC_WRITE_CLEAR) {
        items->count = 0;
    } else if (write->op == TAC_WRITE_ERASE) {
        int32_t *item = &items->items[write->index];
        step->write.value = *item;
        memmove(item, item + 1, (size_t)(--items->count - write->index) * sizeof *item);
    } else {
        int32_t *item = &items->items[write->index];
        step->before = *item;
        step->after = *item = write->place ? tac_int_saturate((tac_long)*item + write->value)
                                           : tac_write_combine(write->op, *item, write->value);
        return;
    }
    step->after = items->count;
}

/* Follows the writes to one field of one entity. Of the sets of one item, the last one wins. */
static void follow(tac_run *run, const queued *writes, int32_t count)
{
    const tac_world *world = run->world;
    cell c = cell_of(world, &writes->write);
    tac_ints items = {0};
    TAC_RESERVE(items, c.length + 1);
    for (; items.count < c.length; items.count++)
        items.items[items.count] = item_of(world, &writes->write, items.count);
    int32_t set_count = 0;
    while (set_count < count && writes[set_count].write.op == TAC_WRITE_SET) set_count++;
    for (int32_t i = 0; i < count; i++) {
        const tac_write *write = &writes[i].write;
        tac_trace_step unseen = {0};
        tac_trace_step *step =
            writes[i].step < 0 ? &unseen : &run->vm.trace->steps.items[writes[i].step];
        c.length = items.count;
        step->order = ++run->vm.trace->last_order;
        step->outcome = outcome_of(c, write);
        if (step->outcome != TAC_OUTCOME_APPLIED) continue;
        if (write->op != TAC_WRITE_SET) {
            apply(&items, write, step);
            continue;
        }
        items.items[write->index] = write->value;
        if (step == &unseen) continue;
        int32_t last = set_count - 1;
        while (writes[last].write.index != write->index) last--;
        step->before = item_of(world, write, write->index);
        step->after = writes[last].write.value;
        step->winner = tac_trace_entity(world, writes[last].write.writer);
        if (last != i) step->outcome = TAC_OUTCOME_LOST;
    }
    free(items.items);
}

void tac_trace_flush(tac_run *run)
{
    tac_trace *trace = run->vm.trace;
    tac_ints watched = {0};
    TAC_APPEND(watched, trace->subject);
    for (int op = 0; op <= TAC_WRITE_PUSH; op++)
        for (int32_t i = 0; i < run->changes.writes[op].count; i++)
            if (run->changes.writes[op].items[i].writer == trace->subject)
                TAC_APPEND(watched, run->changes.writes[op].items[i].entity);
    tac_sort(watched.items, watched.count, sizeof(int32_t), tac_int_precedes, NULL);
    queued_list all = {0};
    for (int op = 0; op <= TAC_WRITE_PUSH; op++) list_queue(run, (tac_write_op)op, watched, &all);
    tac_sort(all.items, all.count, sizeof(queued), applies_earlier, NULL);
    for (int32_t first = 0, end = 0; first < all.count; first = end) {
        const tac_write *write = &all.items[first].write;
        bool is_traced = false;
        for (; end < all.count && all.items[end].write.entity == write->entity &&
               all.items[end].write.field == write->field;
             end++)
            is_traced |= all.items[end].step >= 0;
        if (is_traced) follow(run, all.items + first, end - first);
    }
    trace->first_unflushed = trace->steps.count;
    TAC_FREE(watched.items, all.items);
}
