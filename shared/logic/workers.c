/* Shares a table's rows among threads.
 *
 * Each share but the first runs in a worker: a run that has the same world, but its own working
 * memory and queues. Afterwards the workers' queues are appended to the main run's, in the order of
 * the shares. That leaves them exactly as one thread would have, even where they reach a limit. */
#include <string.h>

#include "logic/deciders/goap.h"
#include "logic/deciders/orders.h"
#include "logic/rules.h"

typedef struct sharing {
    tac_run *run;
    tac_row_work *work;
    const void *context;
    int32_t rows, count;
} sharing;

static void run_share(void *data, int32_t share)
{
    const sharing *s = data;
    tac_run *run = share ? s->run->workers.items[share - 1] : s->run;
    s->work(run, s->context, tac_share_of(s->rows, TAC_BLOCK, share, s->count));
    if (share) tac_line_marker_set(run->vm.marker, NULL);
}

static void prepare_workers(tac_run *run, int32_t count)
{
    while (run->workers.count < count) tac_run_add_worker(run);
    for (int32_t i = 0; i < count; i++) {
        tac_run *worker = run->workers.items[i];
        worker->frozen = run->frozen;
        worker->vm.next_sequence = run->vm.next_sequence;
        worker->indexes.generation = run->indexes.generation;
        worker->indexes.epoch = run->indexes.epoch;
        tac_logger_share(&run->log, &worker->log);
    }
}

/* Moves all of one array to the end of another. */
#define TAKE_ALL(to, from)                                                                         \
    do {                                                                                           \
        TAC_EXTEND(to, (from).items, (from).count);                                                \
        (from).count = 0;                                                                          \
    } while (0)

static void take_spawns(tac_changes *changes, tac_changes *more, const tac_world *world)
{
    for (int32_t i = 0; i < more->spawns.count; i++)
        tac_changes_copy_spawn(changes, world, more, more->spawns.items[i]);
    more->spawns.count = more->spawn_writes.count = more->captures.count = 0;
}

static void take_events(tac_run *run, int32_t kind, tac_event_queue *more)
{
    if (!more->values.count) return;
    tac_event_queue *queue = &run->events.queues[kind];
    int32_t size = tac_event_size(&run->rules->events[kind]);
    int32_t count = more->values.count / size;
    int32_t *events = tac_events_append(run, kind, &count);
    memcpy(events, more->values.items, tac_offset(count, size) * sizeof *events);
    tac_event_queue_note(queue, more->values.items[TAC_EVENT_SERIAL], more->has_delayed);
    queue->out_of_order |= more->out_of_order;
    queue->last_sequence = more->last_sequence;
    tac_event_queue_clear(more);
}

static void take_queues(tac_run *run, tac_run *worker)
{
    for (int op = 0; op < TAC_WRITE_OP_COUNT; op++)
        TAKE_ALL(run->changes.writes[op], worker->changes.writes[op]);
    TAKE_ALL(run->changes.carries, worker->changes.carries);
    TAKE_ALL(run->changes.removals, worker->changes.removals);
    TAKE_ALL(run->deciders.orders, worker->deciders.orders);
    TAKE_ALL(run->deciders.plans, worker->deciders.plans);
    tac_logger_take(&run->log, &worker->log);
    take_spawns(&run->changes, &worker->changes, run->world);
    for (int32_t kind = 0; worker->events.has_fresh && kind < run->rules->event_count; kind++)
        take_events(run, kind, &worker->events.queues[kind]);
    worker->events.has_fresh = false;
    for (int32_t i = 0; i < worker->changes.overflows.count; i++)
        tac_overflows_add(&run->changes.overflows, worker->changes.overflows.items[i]);
    worker->changes.overflows.count = 0;
    for (int kind = 0; kind < TAC_LOSS_KINDS; kind++) {
        tac_loss *loss = &worker->changes.losses[kind];
        if (loss->count)
            tac_loss_add(&run->changes.losses[kind], loss->tick, loss->subject, loss->count);
        loss->count = 0;
    }
}

void tac_run_parallel(tac_run *run, int32_t rows, int64_t total_weight, tac_row_work *work,
                      const void *context)
{
    TAC_ASSERT(run->frozen.freeze);
    int32_t count =
        run->vm.walks_trees || run->outbox ? 1 : tac_share_count(run->world->host, total_weight);
    count = tac_min(count, (rows + TAC_BLOCK - 1) / TAC_BLOCK);
    if (count < 2) {
        work(run, context, (tac_range){0, rows});
        return;
    }
    if (run->frozen.freeze->asks_reach) run->rules->reach.class->prepare(run);
    if (run->frozen.freeze->casts_rays) tac_rays_prepare(run);
    prepare_workers(run, count - 1);
    tac_share_run(run->world->host, run_share, &(sharing){run, work, context, rows, count}, count);
    for (int32_t i = 0; i < count - 1; i++) take_queues(run, run->workers.items[i]);
}
