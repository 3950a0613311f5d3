/* Runs the continuations of the spawns that have just been made. */
#include "logic/continuations.h"

#include <stddef.h>
#include <string.h>

#include "base/sort.h"
#include "logic/rules.h"
#include "logic/walk.h"

enum { FEW_ROWS = 4 }; /* so few are not worth binding a program for */

/* One run of a continuation. */
typedef struct tac_resumption {
    int32_t number;
    int32_t turn; /* how many runs of this continuation the spawner has before this one */
    tac_entity spawner;
    tac_delivery delivery; /* its `event` is where the capture is; its type is -1 for no spawner */
} resumption;

void tac_continuation_work_free(tac_continuation_work *work)
{
    tac_changes_free(&work->held);
    TAC_FREE(work->spawners.items, work->captures.items, work->resumptions.items);
}

static bool is_among(tac_ints sorted, tac_entity id)
{
    if (!id || !sorted.count || id < sorted.items[0] || id > sorted.items[sorted.count - 1])
        return false;
    return sorted.items[tac_lower_bound(sorted.items, sorted.count, sizeof id, id)] == id;
}

static bool may_act(const tac_run *run, const tac_spawn *spawn)
{
    if (!spawn->capture) return false;
    const int32_t number = run->changes.captures.items[spawn->capture - 1 + TAC_CAPTURE_NUMBER];
    return !run->rules->continuations[number - 1]->only_logs;
}

bool tac_continuations_may_act(const tac_run *run)
{
    for (int32_t i = 0; run->changes.captures.count && i < run->changes.spawns.count; i++)
        if (may_act(run, &run->changes.spawns.items[i])) return true;
    return false;
}

void tac_continuations_hold(tac_run *run)
{
    tac_changes *changes = &run->changes;
    tac_continuation_work *work = &run->continuations;
    if (!changes->captures.count) return;
    work->spawners.count = 0;
    for (int32_t i = 0; i < changes->spawns.count; i++)
        if (may_act(run, &changes->spawns.items[i]))
            TAC_APPEND(work->spawners, changes->spawns.items[i].spawner);
    tac_sort_ints(work->spawners.items, work->spawners.count, &run->vm.scratch);

    int32_t kept = 0;
    for (int32_t i = 0; i < changes->removals.count; i++) {
        const tac_entity id = changes->removals.items[i];
        if (is_among(work->spawners, id))
            TAC_APPEND(work->held.removals, id);
        else
            changes->removals.items[kept++] = id;
    }
    changes->removals.count = kept;

    kept = 0;
    for (int32_t i = 0; i < changes->spawns.count; i++) {
        const tac_spawn spawn = changes->spawns.items[i];
        if (is_among(work->spawners, spawn.becomes))
            tac_changes_copy_spawn(&work->held, run->world, changes, spawn);
        else
            changes->spawns.items[kept++] = spawn;
    }
    changes->spawns.count = kept;
}

static void release_held(tac_run *run)
{
    tac_changes *changes = &run->changes;
    tac_changes *held = &run->continuations.held;
    TAC_EXTEND(changes->removals, held->removals.items, held->removals.count);
    for (int32_t i = 0; i < held->spawns.count; i++)
        tac_changes_copy_spawn(changes, run->world, held, held->spawns.items[i]);
    changes->spawns_in_order = changes->spawns.count;
    held->removals.count = held->spawns.count = held->spawn_writes.count = 0;
}

/* The captures move out of the queues, since the continuations may add more. */
static void list_resumptions(tac_run *run)
{
    tac_changes *changes = &run->changes;
    tac_continuation_work *work = &run->continuations;
    work->captures.count = work->resumptions.count = 0;
    TAC_EXTEND(work->captures, changes->captures.items, changes->captures.count);
    for (int32_t i = 0; i < changes->ready_captures.count; i++) {
        const int32_t at = changes->ready_captures.items[i];
        const int32_t *capture = work->captures.items + at;
        const tac_place *place = tac_world_locate(run->world, capture[TAC_CAPTURE_SELF]);
        TAC_APPEND(work->resumptions,
                   (resumption){capture[TAC_CAPTURE_NUMBER],
                                0,
                                capture[TAC_CAPTURE_SELF],
                                {at, place ? place->type : -1, place ? place->row : 0}});
    }
    changes->captures.count = changes->ready_captures.count = 0;
}

static void sort_by(tac_run *run, size_t offset)
{
    tac_sort_by_key(run->continuations.resumptions.items, run->continuations.resumptions.count,
                    sizeof(resumption), (tac_sort_key){offset}, &run->vm.scratch);
}

/* Sorts by continuation, turn, type and spawner. So every spawner's first copy comes before any
 * second copy, and a batch never holds a spawner twice. */
static void sort_into_batches(tac_run *run)
{
    resumption *all = run->continuations.resumptions.items;
    sort_by(run, offsetof(resumption, spawner));
    sort_by(run, offsetof(resumption, number));
    for (int32_t i = 1; i < run->continuations.resumptions.count; i++)
        if (all[i].number == all[i - 1].number && all[i].spawner == all[i - 1].spawner)
            all[i].turn = all[i - 1].turn + 1;
    sort_by(run, offsetof(resumption, delivery.type));
    sort_by(run, offsetof(resumption, turn));
    sort_by(run, offsetof(resumption, number));
}

static void walk(tac_run *run, const resumption *r, bool direct)
{
    const int32_t *capture = run->continuations.captures.items + r->delivery.event;
    tac_scope scope;
    tac_scope_enter(&scope, run, r->spawner, capture[TAC_CAPTURE_OWNER]);
    scope.direct = direct;
    scope.sequence = run->vm.next_sequence;
    run->vm.next_sequence = tac_int_add(scope.sequence, 1);
    memcpy(scope.locals, capture + TAC_CAPTURE_LOCALS,
           (size_t)capture[TAC_CAPTURE_LOCAL_COUNT] * sizeof *capture);
    tac_perform(&scope, run->rules->continuations[r->number - 1]->effects);
}

/* The resumptions have one continuation, turn and type. */
static void run_batch(tac_run *run, const resumption *first, int32_t count)
{
    if (count <= FEW_ROWS || first->delivery.type < 0 || run->vm.walks_trees) {
        for (int32_t i = 0; i < count; i++) walk(run, &first[i], false);
        return;
    }
    const tac_stack_mark mark = run->vm.stack.top;
    tac_delivery *deliveries = TAC_STACK_NEW(&run->vm.stack, tac_delivery, count);
    for (int32_t i = 0; i < count; i++) deliveries[i] = first[i].delivery;
    tac_program_run_deliveries(
        run, run->rules->continuations[first->number - 1]->program,
        &(tac_delivery_list){deliveries, count,
                             run->continuations.captures.items + TAC_CAPTURE_LOCALS, 1});
    run->vm.next_sequence = tac_int_add(run->vm.next_sequence, count);
    run->vm.stack.top = mark;
}

/* Runs the resumptions from `first` on that have its continuation, and returns their end. */
static const resumption *run_continuation(tac_run *run, const resumption *first,
                                          const resumption *end, bool direct)
{
    const int32_t number = first->number;
    const tac_continuation *continuation = run->rules->continuations[number - 1];
    const tac_freeze *freeze = direct || continuation->is_direct ? NULL : &continuation->freeze;
    if (freeze) tac_run_freeze(run, freeze);
    while (first < end && first->number == number) {
        const resumption *next = first + 1;
        while (freeze && next < end && next->number == number && next->turn == first->turn &&
               next->delivery.type == first->delivery.type)
            next++;
        if (freeze)
            run_batch(run, first, (int32_t)(next - first));
        else
            walk(run, first, true);
        first = next;
    }
    tac_run_flush(run, freeze);
    return first;
}

void tac_continuations_run(tac_run *run, bool direct)
{
    TAC_ASSERT(!run->frozen.freeze && !run->changes.spawns.count);
    if (!run->changes.captures.count) return;
    release_held(run);
    list_resumptions(run);
    if (!run->continuations.resumptions.count) return;
    run->indexes.epoch++;
    sort_into_batches(run);
    const resumption *next = run->continuations.resumptions.items;
    for (const resumption *end = next + run->continuations.resumptions.count; next < end;)
        next = run_continuation(run, next, end, direct);
}
