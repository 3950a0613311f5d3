/* The twin simulation, as an observer of a match. */
#include "match/twin.h"

#include <stdio.h>
#include <string.h>

#include "world/delta.h"
#include "world/diff.h"

typedef struct checker {
    tac_sim *sim, *twin;
    tac_buffer snapshot; /* the state that this tick started from */
    tac_world *before;   /* that snapshot, restored */
    const tac_commands *commands;
    enum { AGREES, DIFFERS, REPORTED } state;
    tac_twin_fault fault, *found;
} checker;

static tac_sim *make_copy(const checker *c, bool simd, tac_error *error)
{
    return tac_sim_create(&(tac_sim_desc){.content = tac_sim_content(c->sim),
                                          .seed = tac_sim_seed(c->sim),
                                          .portable = !simd,
                                          .snapshot = tac_buffer_bytes(&c->snapshot)},
                          error);
}

static void take_snapshot(checker *c)
{
    c->snapshot.size = 0;
    tac_snapshot_write(tac_sim_world(c->sim), TAC_FILTER_ALL, &c->snapshot);
}

/* Finds the kind of fault, by running the tick twice more up to the stage, with the simulation's
 * own vector setting. */
static tac_twin_fault_kind diagnose(const checker *c, int32_t last_stage)
{
    tac_sim *copies[2];
    for (int i = 0; i < 2; i++) {
        copies[i] = make_copy(c, tac_sim_simd(c->sim), NULL);
        TAC_ASSERT(copies[i]); /* the twin has just been restored from the same bytes */
        for (int32_t stage = 0; stage <= last_stage; stage++)
            tac_sim_run_stage(copies[i], stage, c->commands->items, c->commands->count);
    }
    const tac_world *fresh = tac_sim_world(copies[0]);
    tac_twin_fault_kind kind = TAC_TWIN_FAULT_OUTSIDE;
    if (!tac_world_diff(fresh, tac_sim_world(copies[1]), NULL)) {
        if (!tac_world_diff(fresh, tac_sim_world(c->twin), NULL))
            kind = TAC_TWIN_FAULT_CACHE;
        else if (tac_sim_simd(c->twin) != tac_sim_simd(c->sim) &&
                 !tac_world_diff(fresh, tac_sim_world(c->sim), NULL))
            kind = TAC_TWIN_FAULT_VECTOR;
    }
    tac_sim_destroy(copies[0]);
    tac_sim_destroy(copies[1]);
    return kind;
}

/* Returns whether any block has changed without being marked dirty. If `reverted` is not NULL, each
 * such block is set back to its old values in that world. */
static bool has_unmarked(const tac_world *world, const tac_world *before, tac_world *reverted)
{
    bool found = false;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        int32_t rows = tac_min(world->tables[t].rows, before->tables[t].rows);
        for (int32_t c = 0; rows && c < type->column_count; c++) {
            const tac_column *now = &world->tables[t].columns[c];
            const int32_t *old = before->tables[t].columns[c].values;
            size_t size = tac_offset(rows, type->columns[c].stride);
            for (size_t first = 0; first < size; first += TAC_BLOCK) {
                size_t bytes = sizeof *old * (size - first < TAC_BLOCK ? size - first : TAC_BLOCK);
                if (now->dirty[first / TAC_BLOCK] ||
                    !memcmp(now->values + first, old + first, bytes))
                    continue;
                found = true;
                if (reverted)
                    memcpy(reverted->tables[t].columns[c].values + first, old + first, bytes);
            }
        }
    }
    return found;
}

static bool check_stage(checker *c, int32_t stage, tac_twin_fault *fault)
{
    const tac_world *world = tac_sim_world(c->sim);
    if (tac_world_diff(tac_sim_world(c->twin), world, &fault->difference)) {
        fault->kind = diagnose(c, stage);
    } else if (has_unmarked(world, c->before, NULL)) {
        /* The twin is no longer needed, so it is turned into what a mirror would hold. */
        has_unmarked(world, c->before, tac_sim_tamper(c->twin));
        tac_world_diff(tac_sim_world(c->twin), world, &fault->difference);
        fault->kind = TAC_TWIN_FAULT_UNMARKED;
    } else {
        return true;
    }
    snprintf(fault->component, sizeof fault->component, "%s",
             tac_content_stage_name(tac_sim_content(c->sim), stage));
    return false;
}

static bool restore_twin(checker *c, tac_twin_fault *fault)
{
    take_snapshot(c);
    tac_bytes snapshot = tac_buffer_bytes(&c->snapshot);
    if (tac_sim_restore(c->twin, snapshot, NULL) &&
        tac_snapshot_restore(c->before, snapshot, NULL) &&
        !tac_world_diff(c->before, tac_sim_world(c->sim), &fault->difference))
        return true;
    fault->kind = TAC_TWIN_FAULT_SNAPSHOT;
    snprintf(fault->component, sizeof fault->component, "snapshot");
    return false;
}

static void before_step(void *context, tac_match *match)
{
    checker *c = context;
    if (c->state != AGREES) return;
    c->fault = (tac_twin_fault){.difference = {.index = -1, .expected = "null", .actual = "null"}};
    c->commands = tac_match_commands(match);
    if (!restore_twin(c, &c->fault)) c->state = DIFFERS;
}

static void after_stage(void *context, tac_match *match, int32_t stage)
{
    (void)match;
    checker *c = context;
    if (c->state != AGREES) return;
    tac_sim_run_stage(c->twin, stage, c->commands->items, c->commands->count);
    if (!check_stage(c, stage, &c->fault)) c->state = DIFFERS;
}

static void after_step(void *context, tac_match *match)
{
    checker *c = context;
    if (c->state != DIFFERS) return;
    c->state = REPORTED;
    c->fault.difference.tick = tac_match_world(match)->tick;
    if (c->found) *c->found = c->fault;
    tac_twin_fault_report(&c->fault, match);
}

static void destroy(void *context, tac_match *match)
{
    (void)match;
    checker *c = context;
    tac_sim_destroy(c->twin);
    tac_world_destroy(c->before);
    tac_buffer_free(&c->snapshot);
    free(c);
}

bool tac_twin_attach(tac_match *match, tac_twin_fault *found, tac_error *error)
{
    checker *c = TAC_NEW(checker);
    c->sim = match->sim;
    c->found = found;
    c->before = tac_world_create(tac_match_world(match)->schema);
    take_snapshot(c);
    c->twin = make_copy(c, !tac_sim_simd(c->sim), error);
    if (!c->twin) {
        destroy(c, match);
        return false;
    }
    /* The portable simulation uses the tree walker, so the other still runs all its vector code. */
    tac_sim_walk_trees(tac_sim_simd(c->sim) ? c->twin : c->sim);
    tac_match_add_observer(match,
                           &(tac_observer){c, before_step, after_stage, after_step, destroy});
    return true;
}

bool tac_match_add_twin(tac_match *match, tac_error *error)
{
    return tac_twin_attach(match, NULL, error);
}

static const struct {
    const char *name, *phrase;
} faults[] = {
    [TAC_TWIN_FAULT_OUTSIDE] =
        {"outside-state", "gives different results from the same state, so it reads something "
                          "else: a static variable, an address, a clock or uninitialised memory"},
    [TAC_TWIN_FAULT_CACHE] = {"cache",
                              "gives a different result once its cache is dropped, so it keeps "
                              "something there that belongs in a field"},
    [TAC_TWIN_FAULT_VECTOR] = {"vector",
                               "gives different results with and without vector instructions"},
    [TAC_TWIN_FAULT_UNMARKED] =
        {"dirty-flag", "changes a value without marking it dirty, so mirrors and replays miss "
                       "it; declare the field as TAC_WRITE"},
    [TAC_TWIN_FAULT_SNAPSHOT] = {"snapshot", "does not restore the state that it was taken from"},
    [TAC_TWIN_FAULT_ROLLBACK] =
        {"rollback", "gives a different result after a rollback, so it keeps something outside its "
                     "fields, such as a cache that it does not check against them"},
};

void tac_twin_fault_print(const tac_twin_fault *fault, tac_buffer *out)
{
    tac_buffer_print(out, "%s %s", fault->component, faults[fault->kind].phrase);
}

void tac_twin_fault_json(const tac_twin_fault *fault, tac_json *json, const char *key)
{
    tac_json_begin_object(json, key);
    tac_json_text(json, "component", fault->component);
    tac_json_text(json, "kind", faults[fault->kind].name);
    tac_json_end_object(json);
}

void tac_twin_fault_report(const tac_twin_fault *fault, tac_match *match)
{
    match->tallies[TAC_TALLY_DESYNCS]++;
    tac_report *report = tac_notice_begin("desync");
    tac_report_locate(report, fault->difference.tick, &fault->difference);
    tac_buffer_print(&report->text, "desync: ");
    tac_twin_fault_print(fault, &report->text);
    tac_buffer_print(&report->text, "\n  ");
    tac_difference_print(&fault->difference, &report->text);
    tac_buffer_byte(&report->text, '\n');
    tac_twin_fault_json(fault, &report->json, "fault");
    tac_difference_json(&fault->difference, &report->json);
    tac_notices_post(&match->notices, report, false);
}
