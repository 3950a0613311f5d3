/* Sharing a table's rows among threads.
 *
 * Each share but the first runs in a helper: a run with the same world, and with its own working
 * memory and queues. Afterwards the queues are joined in the order of the shares, which leaves them
 * as one thread would have, limits and all. */
#include <string.h>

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
    s->work(share ? s->run->helpers.items[share - 1] : s->run, s->context,
            tac_share_of(s->rows, TAC_BLOCK, share, s->count));
}

static void brief_helpers(tac_run *run, int32_t count)
{
    while (run->helpers.count < count) {
        tac_run *helper = TAC_NEW(tac_run);
        tac_run_init_helper(helper, run);
        TAC_APPEND(run->helpers, helper);
    }
    for (int32_t i = 0; i < count; i++) {
        tac_run *helper = run->helpers.items[i];
        helper->freeze = run->freeze;
        helper->frozen_switch = run->frozen_switch;
        helper->visits = run->visits;
        helper->generation = run->generation;
        helper->epoch = run->epoch;
    }
}

/* Moves all of one array to the end of another. */
#define TAKE_ALL(to, from)                                                                         \
    do {                                                                                           \
        if (!(from).count) break;                                                                  \
        TAC_RESERVE(to, (to).count + (from).count);                                                \
        memcpy((to).items + (to).count, (from).items, (size_t)(from).count * sizeof *(to).items);  \
        (to).count += (from).count;                                                                \
        (from).count = 0;                                                                          \
    } while (0)

static void take_spawns(tac_changes *changes, tac_changes *more, const tac_world *world)
{
    for (int32_t i = 0; i < more->spawns.count; i++) {
        tac_spawn spawn = more->spawns.items[i];
        if (!tac_changes_spawn(changes, world, spawn.spawner, spawn.type, spawn.owner)) continue;
        changes->spawns.items[changes->spawns.count - 1].becomes = spawn.becomes;
        for (int32_t w = 0; w < spawn.write_count; w++)
            tac_changes_spawn_write(changes, more->spawn_writes.items[spawn.first_write + w]);
    }
    more->spawns.count = more->spawn_writes.count = 0;
}

static void take_events(tac_run *run, int32_t kind, tac_event_queue *more)
{
    if (!more->values.count) return;
    tac_event_queue *queue = &run->event_queues[kind];
    int32_t size = tac_event_size(&run->rules->events[kind]);
    int32_t count = more->values.count / size;
    int32_t *events = tac_events_append(run, kind, &count);
    memcpy(events, more->values.items, tac_offset(count, size) * sizeof *events);
    tac_event_queue_note(queue, more->values.items[TAC_EVENT_SERIAL], more->has_delayed);
    queue->out_of_order |= more->out_of_order;
    queue->last_visit = more->last_visit;
    *more = (tac_event_queue){{more->values.items, 0, more->values.capacity}, more->round};
}

static void take_queues(tac_run *run, tac_run *helper)
{
    for (int op = 0; op < TAC_WRITE_OP_COUNT; op++)
        TAKE_ALL(run->changes.writes[op], helper->changes.writes[op]);
    TAKE_ALL(run->changes.carries, helper->changes.carries);
    TAKE_ALL(run->changes.removals, helper->changes.removals);
    TAKE_ALL(run->issues, helper->issues);
    TAKE_ALL(run->requests, helper->requests);
    take_spawns(&run->changes, &helper->changes, run->world);
    for (int32_t kind = 0; helper->has_fresh_events && kind < run->rules->event_count; kind++)
        take_events(run, kind, &helper->event_queues[kind]);
    helper->has_fresh_events = false;
    for (int32_t i = 0; i < helper->changes.overflows.count; i++)
        tac_overflows_add(&run->changes.overflows, helper->changes.overflows.items[i]);
    helper->changes.overflows.count = 0;
    for (int kind = 0; kind < TAC_LOSS_KINDS; kind++) {
        tac_loss *loss = &helper->changes.losses[kind];
        if (loss->count)
            tac_loss_add(&run->changes.losses[kind], loss->tick, loss->subject, loss->count);
        loss->count = 0;
    }
}

void tac_run_share(tac_run *run, int32_t rows, int64_t work_in_all, tac_row_work *work,
                   const void *context)
{
    int32_t count = run->walks || run->outbox ? 1 : tac_share_count(run->world->host, work_in_all);
    count = tac_min(count, (rows + TAC_BLOCK - 1) / TAC_BLOCK);
    if (count < 2) {
        work(run, context, (tac_stretch){0, rows});
        return;
    }
    if (run->asks_reach) run->rules->reach.class->prepare(run);
    brief_helpers(run, count - 1);
    tac_share_run(run->world->host, run_share, &(sharing){run, work, context, rows, count}, count);
    for (int32_t i = 0; i < count - 1; i++) take_queues(run, run->helpers.items[i]);
}
