/* Runs one game in every way that the engine can, and compares the results. */
#include "compare.h"
#include "logic/trace.h"

#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "generate.h"
#include "world/delta.h"
#include "world/diff.h"
#include <tactus/pool.h>

enum { WALKED, VECTOR, PORTABLE, THREADED, RESTORED, WAYS };
enum { MAX_COMMANDS = 12, MAX_UNITS = 40, MAX_ID = 1000 };

typedef struct command_list {
    tac_command items[MAX_COMMANDS];
    tac_entity units[MAX_COMMANDS][MAX_UNITS];
    int32_t count;
} command_list;

/* Chooses some of the seat's units, and at times one that is dead or is another seat's. */
static int32_t choose_units(tac_rng *rng, const tac_world *world, int32_t seat, tac_entity *units)
{
    int32_t wanted = tac_rng_between(rng, 0, 7) ? tac_rng_between(rng, 1, 4) : MAX_UNITS;
    int32_t count = 0;
    bool is_careless = tac_rng_between(rng, 0, 9) == 0;
    int32_t ghost = tac_world_type(world, "ghost");
    int32_t rock = tac_world_type(world, "rock");
    tac_entity first = tac_rng_between(rng, SEATS + 1, SEATS + 1 + tac_world_entity_count(world));
    for (tac_entity id = first; id < MAX_ID && count < wanted; id++) {
        int32_t type = tac_world_type_of(world, id);
        bool is_fit = tac_world_owner(world, id) == seat && type != ghost && type != rock;
        if (is_fit || (is_careless && id == first)) units[count++] = id;
    }
    return count;
}

static void choose_commands(tac_rng *rng, const tac_world *world, command_list *list)
{
    list->count = 0;
    if (tac_command_kind(world, "first") < 0) return;
    list->count = tac_rng_between(rng, 0, MAX_COMMANDS);
    for (int32_t i = 0; i < list->count; i++) {
        tac_command *command = &list->items[i];
        int32_t kind = tac_rng_between(rng, 0, COMMAND_KINDS - 1);
        *command = (tac_command){TAC_COMMAND_FIRST_DECLARED + kind, .argument_count = 3};
        command->seat = tac_rng_between(rng, 1, SEATS);
        command->arguments[0] = tac_rng_between(rng, 0, 5);
        command->arguments[1] = tac_rng_between(rng, -6 * TAC_ONE, 6 * TAC_ONE);
        command->arguments[2] = tac_rng_between(rng, 0, tac_world_entity_count(world));
        if (kind == COMMAND_KINDS - 1) continue;
        command->units = list->units[i];
        command->unit_count = choose_units(rng, world, command->seat, list->units[i]);
    }
}

/* Either moves to a new simulation, which has no caches, or rolls back from a tick that had other
 * commands. On odd seeds a rollback keeps the caches that check themselves. */
static tac_sim *restore(tac_sim *sim, const comparison *c, bool rolls_back)
{
    tac_error error;
    tac_buffer snapshot = {0};
    tac_bytes lent = tac_sim_snapshot(sim);
    tac_buffer_append(&snapshot, lent.data, lent.size);
    if (rolls_back) {
        tac_sim_step(sim, NULL, 0);
        tac_sim_hash(sim);
        tac_bytes bytes = tac_buffer_bytes(&snapshot);
        cr_assert(c->seed % 2 ? tac_snapshot_restore(tac_sim_tamper(sim), bytes, &error)
                              : tac_sim_restore(sim, bytes, &error),
                  "%s", error.message);
    } else {
        tac_sim_destroy(sim);
        sim = tac_sim_create(
            &(tac_sim_desc){c->content, c->seed, .snapshot = tac_buffer_bytes(&snapshot)}, &error);
        cr_assert(sim, "%s", error.message);
    }
    tac_buffer_free(&snapshot);
    return sim;
}

/* What a tick gave besides its state, as text that can be compared and shown. Losses are compared
 * by count alone: which one came first depends on whether effects run row by row or in batches. */
static void describe_outcome(const tac_sim *sim, int32_t command_count, tac_buffer *out)
{
    for (int32_t i = 0; i < command_count; i++) {
        const tac_verdict *verdict = &tac_sim_verdicts(sim)[i];
        if (verdict->refusal)
            tac_buffer_print(out, "[command %d refused as %d: %s]", i, (int)verdict->refusal,
                             verdict->reason);
    }
    for (int32_t kind = 0; kind < TAC_LOSS_KINDS; kind++) {
        int64_t count = tac_sim_losses(sim)[kind].count;
        if (count) tac_buffer_print(out, "[%lld losses of kind %d]", (long long)count, kind);
    }
}

static void describe_log(const tac_sim *sim, tac_buffer *out)
{
    const tac_log log = tac_sim_log(sim);
    for (int32_t i = 0; i < log.count; i++) {
        tac_log_message_print(&log.messages[i], out);
        tac_buffer_byte(out, '\n');
    }
    if (log.count)
        tac_buffer_print(out, "[%lld dropped, %lld failed]", (long long)log.dropped,
                         (long long)log.failed_asserts);
}

/* Returns where the line begins in which two texts first differ. */
static size_t first_unlike_line(const char *a, const char *b)
{
    size_t line = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (a[i] == '\n') line = i + 1;
    return line;
}

static void step_traced(tac_sim *sim, const command_list *commands, tac_entity subject,
                        comparison *c)
{
    tac_vm *vm = &tac_sim_run(sim)->vm;
    tac_trace trace = {subject};
    vm->walks_trees = true;
    vm->trace = &trace;
    tac_sim_step(sim, commands->items, commands->count);
    vm->walks_trees = false;
    vm->trace = NULL;
    c->traced_steps += trace.steps.count;
    for (int32_t i = 0; i < trace.steps.count; i++) {
        const tac_trace_step *step = &trace.steps.items[i];
        cr_assert(step->kind != TAC_TRACE_WRITE || step->outcome != TAC_OUTCOME_WAITING ||
                      !step->target.id || trace.dropped,
                  "the tracer has lost track of a queued write");
    }
    tac_trace_free(&trace);
}

static void describe_difference(const tac_sim *expected, const tac_sim *actual, tac_buffer *report)
{
    tac_difference first;
    int64_t count = tac_world_diff(tac_sim_world(expected), tac_sim_world(actual), &first);
    if (!count) {
        tac_buffer_print(report, "the hashes differ, but no field does");
        return;
    }
    tac_buffer_print(report, "%lld values differ, first at ", (long long)count);
    tac_difference_print(&first, report);
}

static int32_t first_way(const comparison *c)
{
    return c->takes_one_way ? (int32_t)(c->seed % WAYS) : WALKED;
}
static int32_t end_of_ways(const comparison *c)
{
    return c->takes_one_way ? first_way(c) + 1 : WAYS;
}

static bool ways_agree(tac_sim **sims, int32_t command_count, comparison *c, tac_buffer *report)
{
    static const char *const names[WAYS] = {"", "with vector kernels", "with portable kernels",
                                            "on threads", "from snapshots"};
    tac_buffer expected = {0};
    tac_sim *reference = sims[first_way(c)];
    uint64_t hash = tac_sim_hash(reference);
    describe_outcome(reference, command_count, &expected);
    c->digest = tac_hash_text(tac_buffer_text(&expected), tac_mix64(c->digest) ^ hash);
    describe_log(reference, &expected);
    c->messages += tac_sim_log(reference).count;
    c->dropped_messages += tac_sim_log(reference).dropped;
    bool agree = true;
    for (int32_t way = first_way(c) + 1; way < end_of_ways(c) && agree; way++) {
        tac_buffer actual = {0};
        describe_outcome(sims[way], command_count, &actual);
        describe_log(sims[way], &actual);
        const size_t at = first_unlike_line(tac_buffer_text(&expected), tac_buffer_text(&actual));
        bool same_state = tac_sim_hash(sims[way]) == hash;
        agree = same_state && strcmp(tac_buffer_text(&expected), tac_buffer_text(&actual)) == 0;
        if (!agree)
            tac_buffer_print(report, "tick %d, %s: ", tac_world_tick(tac_sim_world(sims[way])),
                             names[way]);
        if (!same_state)
            describe_difference(reference, sims[way], report);
        else if (!agree)
            tac_buffer_print(report, "expected '%.400s', actual '%.400s'",
                             tac_buffer_text(&expected) + at, tac_buffer_text(&actual) + at);
        tac_buffer_free(&actual);
    }
    tac_buffer_free(&expected);
    return agree;
}

/* A checksum of a field over all entities, which is 0 if every value is. */
static uint64_t field_checksum(const tac_world *world, const char *name)
{
    int32_t field = tac_world_field(world, name);
    cr_assert_geq(field, 0, "there is no field %s", name);
    uint64_t sum = 0;
    for (int32_t type = 0; type < tac_world_type_count(world); type++) {
        int32_t rows = 0;
        tac_world_ids(world, type, &rows);
        const int32_t *values = tac_world_values(world, type, field).values;
        for (int32_t row = 0; values && row < rows; row++) sum += tac_mix64((uint32_t)values[row]);
    }
    return sum;
}

bool compare_ways(comparison *c, tac_buffer *report)
{
    tac_rng rng = {c->seed};
    tac_host *pool = tac_pool_create(2 + (int32_t)(c->seed % 3));
    pool->grain = c->seed % 2 ? 1 : 128;
    const int32_t first = first_way(c), end = end_of_ways(c);
    tac_sim *sims[WAYS] = {0};
    for (int32_t way = first; way < end; way++) {
        tac_error error;
        sims[way] = tac_sim_create(&(tac_sim_desc){c->content, c->seed, SEATS, way == PORTABLE,
                                                   .host = way == THREADED ? pool : NULL},
                                   &error);
        cr_assert(sims[way], "%s", error.message);
    }
    if (sims[WALKED]) tac_sim_walk_trees(sims[WALKED]);

    command_list commands;
    bool agree = ways_agree(sims, 0, c, report);
    for (int32_t tick = 1; tick <= c->ticks && agree; tick++) {
        if (tick % 4 == (int32_t)(c->seed % 4)) {
            bool rolls_back = tac_rng_between(&rng, 0, 1);
            if (sims[RESTORED]) sims[RESTORED] = restore(sims[RESTORED], c, rolls_back);
        }
        const tac_world *world = tac_sim_world(sims[first]);
        choose_commands(&rng, world, &commands);
        uint64_t log_before = field_checksum(world, "Log.sum");
        for (int32_t way = first; way < end; way++) {
            memset(tac_sim_run(sims[way])->changes.losses, 0, TAC_LOSS_KINDS * sizeof(tac_loss));
            if (c->traces && way == PORTABLE && tick % 2)
                step_traced(sims[way], &commands, tick % 3 ? SEATS + tick : TAC_WORLD_ID, c);
            else
                tac_sim_step(sims[way], commands.items, commands.count);
        }
        agree = ways_agree(sims, commands.count, c, report);
        c->idle_ticks += field_checksum(world, "Log.sum") == log_before;
        c->has_found |= field_checksum(world, "Log.found") != 0;
        c->has_evidence |= field_checksum(world, c->evidence) != 0;
    }
    for (int32_t way = first; way < end; way++) tac_sim_destroy(sims[way]);
    tac_pool_destroy(pool);
    return agree;
}
