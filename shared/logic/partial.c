/* Limits a component's work to the entities that a client predicts. */
#include "logic/partial.h"

#include "logic/deciders/orders.h"
#include "logic/rules.h"

int32_t *tac_partial_rows(tac_run *run, int32_t component, int32_t type)
{
    const tac_table *table = &run->world->tables[type];
    if (!table->rows || !tac_is_marked(run->rules, type, component)) return NULL;
    const tac_entity *ids = table->columns[TAC_COLUMN_ID].values;
    const int32_t *owners = table->columns[TAC_COLUMN_OWNER].values;
    int32_t *rows = TAC_STACK_NEW(&run->vm.stack, int32_t, table->rows + TAC_STRIDE);
    int32_t any = 0;
    for (int32_t row = 0; row < table->rows; row++)
        any |= rows[row] = tac_partial_predicts(run->partial, ids[row], owners[row]);
    memset(rows + table->rows, 0, TAC_STRIDE * sizeof *rows);
    return any ? rows : NULL;
}

int32_t tac_partial_keep_deliveries(const tac_run *run, int32_t component, tac_delivery *deliveries,
                                    int32_t count)
{
    if (!tac_is_marked(run->rules, deliveries->type, component)) return 0;
    const tac_column *columns = run->world->tables[deliveries->type].columns;
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        deliveries[kept] = deliveries[i];
        kept += tac_partial_predicts(run->partial, columns[TAC_COLUMN_ID].values[deliveries[i].row],
                                     columns[TAC_COLUMN_OWNER].values[deliveries[i].row]);
    }
    return kept;
}

/* --- A native component's own rows. */

/* The rows of one table that are not predicted, with their values from before the component ran. */
typedef struct saved_table {
    int32_t *rows, count;
    int32_t *values;
} saved_table;

/* Copies the saved rows of one column to `values`, or back, and returns the end of those values. */
static int32_t *exchange_column(const saved_table *saved, int32_t *column, int32_t stride,
                                int32_t *values, bool restores)
{
    const int32_t *rows = saved->rows;
    const int32_t count = saved->count;
    if (stride == 1 && restores) {
        for (int32_t i = 0; i < count; i++) column[rows[i]] = values[i];
    } else if (stride == 1) {
        for (int32_t i = 0; i < count; i++) values[i] = column[rows[i]];
    } else {
        for (int32_t i = 0; i < count; i++) {
            int32_t *live = column + tac_offset(rows[i], stride);
            int32_t *kept = values + tac_offset(i, stride);
            memcpy(restores ? live : kept, restores ? kept : live, (size_t)stride * sizeof *live);
        }
    }
    return values + tac_offset(count, stride);
}

static void exchange(tac_run *run, const tac_stage *stage, int32_t type, const saved_table *saved,
                     bool restores)
{
    int32_t *values = saved->values;
    for (int32_t u = 0; saved->count && u < stage->native->use_count; u++) {
        tac_column *column = stage->native->uses[u].access == TAC_WRITE
                                 ? tac_world_column(run->world, type, stage->uses[u])
                                 : NULL;
        if (!column) continue;
        int32_t capacity = run->schema->fields.items[stage->uses[u]].max;
        values = exchange_column(saved, column[0].values, 1, values, restores);
        if (capacity) values = exchange_column(saved, column[1].values, capacity, values, restores);
    }
}

static size_t written_size(const tac_run *run, const tac_stage *stage)
{
    size_t size = 0;
    for (int32_t u = 0; u < stage->native->use_count; u++)
        if (stage->native->uses[u].access == TAC_WRITE && stage->uses[u] >= 0)
            size += 1 + (size_t)run->schema->fields.items[stage->uses[u]].max;
    return size;
}

static saved_table save_table(tac_run *run, const tac_stage *stage, int32_t type, size_t row_size)
{
    const tac_table *table = &run->world->tables[type];
    if (!table->rows) return (saved_table){0};
    const tac_entity *ids = table->columns[TAC_COLUMN_ID].values;
    const int32_t *predicted = tac_partial_rows(run, stage->component, type);
    saved_table saved = {TAC_STACK_NEW(&run->vm.stack, int32_t, table->rows)};
    for (int32_t row = 0; row < table->rows; row++) {
        saved.rows[saved.count] = row;
        saved.count += ids[row] && !(predicted && predicted[row]);
    }
    saved.values = TAC_STACK_NEW(&run->vm.stack, int32_t, (size_t)saved.count * row_size);
    exchange(run, stage, type, &saved, false);
    return saved;
}

/* --- What it queues. */

/* The length of each queue that lasts through a tick, from before the component ran. */
typedef struct queue_marks {
    int32_t removals, spawns;
    int32_t *events; /* by kind */
} queue_marks;

static bool predicts(const tac_run *run, tac_entity id)
{
    return tac_partial_predicts(run->partial, id, tac_world_owner(run->world, id));
}

/* Drops the items of a queue, from `first` on, that were queued for entities that are not
 * predicted. `offset` is that of the entity in an item. Returns the new length. */
static int32_t keep_predicted(const tac_run *run, void *items, int32_t first, int32_t count,
                              size_t size, size_t offset)
{
    int32_t kept = first;
    for (int32_t i = first; i < count; i++) {
        const char *item = (const char *)items + (size_t)i * size;
        if (predicts(run, *(const tac_entity *)(item + offset)))
            memmove((char *)items + (size_t)kept++ * size, item, size);
    }
    return kept;
}

#define KEEP_PREDICTED(run, queue, first, offset)                                                  \
    ((queue).count =                                                                               \
         keep_predicted(run, (queue).items, first, (queue).count, sizeof *(queue).items, offset))

/* An event is kept if either end of it is predicted, as a wall's contact with a player is. */
static void keep_predicted_events(tac_run *run, int32_t kind, int32_t first)
{
    tac_ints *values = &run->events.queues[kind].values;
    const int32_t size = tac_event_size(&run->rules->events[kind]);
    int32_t kept = first;
    for (int32_t at = first; at < values->count; at += size) {
        const int32_t *event = values->items + at;
        if (event[TAC_EVENT_SENDER] && !predicts(run, event[TAC_EVENT_SENDER]) &&
            !predicts(run, event[TAC_EVENT_TARGET]))
            continue;
        memmove(values->items + kept, event, (size_t)size * sizeof *event);
        kept += size;
    }
    values->count = kept;
}

static void keep_predicted_changes(tac_run *run, const tac_stage *stage, queue_marks marks)
{
    tac_changes *changes = &run->changes;
    for (int op = TAC_WRITE_SET; op <= TAC_WRITE_MAX; op++)
        KEEP_PREDICTED(run, changes->writes[op], 0, offsetof(tac_write, writer));
    KEEP_PREDICTED(run, changes->removals, marks.removals, 0);
    KEEP_PREDICTED(run, changes->spawns, marks.spawns, offsetof(tac_spawn, spawner));
    KEEP_PREDICTED(run, run->deciders.orders, 0, offsetof(tac_order_request, writer));
    for (int32_t kind = 0; stage->send_count && kind < run->events.count; kind++)
        keep_predicted_events(run, kind, marks.events[kind]);
}

void tac_partial_run_native(tac_run *run, int32_t number)
{
    const tac_stage *stage = &run->rules->stages[number];
    const tac_component *component = &run->schema->components.items[stage->component];
    const tac_stack_mark mark = run->vm.stack.top;
    const size_t row_size = written_size(run, stage);
    saved_table *saved = TAC_STACK_NEW(&run->vm.stack, saved_table, component->type_count);
    for (int32_t i = 0; i < component->type_count; i++)
        saved[i] = save_table(run, stage, component->types[i], row_size);
    queue_marks marks = {run->changes.removals.count, run->changes.spawns.count,
                         TAC_STACK_NEW(&run->vm.stack, int32_t, run->events.count)};
    for (int32_t kind = 0; stage->send_count && kind < run->events.count; kind++)
        marks.events[kind] = run->events.queues[kind].values.count;

    tac_native_run(run, number);

    for (int32_t i = 0; i < component->type_count; i++)
        exchange(run, stage, component->types[i], &saved[i], true);
    keep_predicted_changes(run, stage, marks);
    run->vm.stack.top = mark;
}
