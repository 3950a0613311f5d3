/* Shrinking a replay: playing each smaller case that the search proposes, and testing it. */
#include <inttypes.h>
#include <string.h>

#include "content/query.h"
#include "tools/delta_debug.h"
#include "tools/verify.h"

typedef struct shrink_job {
    tac_replay *replay;
    const tac_verify_desc *desc;
    const tac_shrink_desc *test;
    const tac_content *content;
    tac_query *query;
    tac_error failure; /* once it is set, no case fails, so the search soon ends */
    bool is_interrupted;

    /* How the whole match fails. A smaller one must fail in the same way. */
    bool is_failure_known;
    int32_t status;
    tac_twin_fault fault;
    int64_t first_size, best_size, trials;
} shrink_job;

/* One case as a source of commands. */
typedef struct case_source {
    const tac_case *test_case;
    int32_t next;
} case_source;

static bool gather(void *context, tac_match *match, tac_commands *commands, tac_error *error)
{
    (void)error;
    case_source *source = context;
    for (; source->next < source->test_case->commands.count; source->next++) {
        const tac_timed_command *timed = &source->test_case->commands.items[source->next];
        if (timed->tick != tac_match_world(match)->tick + 1) break;
        tac_commands_add(commands, &timed->command);
    }
    return true;
}

static tac_match *start(shrink_job *job, case_source *source)
{
    tac_match *match =
        tac_match_of_replay(job->replay, job->content, job->desc, (tac_bytes){0}, &job->failure);
    if (!match) return NULL;
    match->keeps_order = true;
    tac_match_add_source(match, &(tac_command_source){source, gather});
    return match;
}

/* Plays the match to `last_tick`. Returns whether the query, which may be NULL, held on every tick,
 * and the twin found nothing. */
static bool play(tac_match *match, int32_t last_tick, const tac_query *query)
{
    const tac_world *world = tac_match_world(match);
    for (;; tac_match_step(match, NULL)) {
        if (tac_match_tally(match, TAC_TALLY_DESYNCS) || (query && !tac_query_holds(query, world)))
            return false;
        if (world->tick >= last_tick || tac_world_ended(world)) return true;
    }
}

static bool record(shrink_job *job, const tac_case *test_case, tac_sink sink)
{
    case_source source = {test_case};
    tac_match *match = start(job, &source);
    if (!match) return false;
    tac_recorder *recorder = tac_recorder_create(
        &(tac_recorder_desc){sink, match->sim, tac_replay_header(job->replay)->seat_names,
                             tac_replay_commands_only(job->replay),
                             .seat_colours = tac_replay_header(job->replay)->seat_colours});
    tac_match_add_recorder(match, recorder);
    play(match, test_case->last_tick, NULL);
    bool is_written = tac_recorder_finish(recorder, &job->failure);
    tac_match_destroy(match);
    return is_written;
}

static bool fails_callers_test(shrink_job *job, const tac_case *test_case)
{
    tac_sink sink = {0};
    int32_t status = 0;
    if (!job->test->begin(job->test->context, &sink, &job->failure) ||
        !record(job, test_case, sink) ||
        !job->test->judge(job->test->context, &status, &job->failure))
        return false;
    if (!job->is_failure_known) job->status = status;
    return status && status == job->status;
}

static bool fails_in_play(shrink_job *job, const tac_case *test_case, int32_t *last_tick)
{
    case_source source = {test_case};
    tac_twin_fault fault = {0};
    tac_match *match = start(job, &source);
    bool fails = match && (!job->desc->paranoid || tac_twin_attach(match, &fault, &job->failure)) &&
                 !play(match, test_case->last_tick, job->query);
    if (fails) *last_tick = tac_match_world(match)->tick;
    tac_match_destroy(match);
    if (!job->is_failure_known) job->fault = fault;
    return fails && !strcmp(fault.component, job->fault.component);
}

static bool fails(void *context, const tac_case *test_case, int32_t *last_tick)
{
    shrink_job *job = context;
    job->is_interrupted |= job->test->interrupted && job->test->interrupted(job->test->context);
    if (job->failure.status || job->is_interrupted) return false;
    bool failed = job->test->judge ? fails_callers_test(job, test_case)
                                   : fails_in_play(job, test_case, last_tick);
    job->trials++;
    if (failed) job->best_size = test_case->commands.count + *last_tick - test_case->first_tick;
    if (!job->is_failure_known) job->first_size = job->best_size;
    job->is_failure_known = true;
    /* The number of trials is not known, so progress is how much of the case has been removed. */
    tac_tell_progress(job->desc, job->first_size - job->best_size, job->first_size);
    return failed;
}

/* Loads the replay's commands, translated for the game that they will be played in. */
static bool load_case(shrink_job *job, tac_case *test_case)
{
    test_case->first_tick = tac_replay_first_tick(job->replay);
    test_case->last_tick = tac_replay_last_tick(job->replay);
    for (int32_t tick = test_case->first_tick + 1; tick <= test_case->last_tick; tick++) {
        tac_frame frame;
        if (!tac_replay_frame(job->replay, tick, &frame, &job->failure)) return false;
        for (int32_t i = 0; i < frame.command_count; i++) {
            tac_command command =
                tac_command_translate(&frame.commands[i], tac_replay_header(job->replay)->schema,
                                      tac_content_schema(job->content));
            command.units = tac_arena_copy(&test_case->units, command.units,
                                           (size_t)command.unit_count, sizeof(tac_entity));
            if (command.kind >= 0)
                TAC_APPEND(test_case->commands, (tac_timed_command){tick, command});
        }
    }
    return true;
}

static bool compile_test(shrink_job *job)
{
    if (job->desc->paranoid + !!job->test->expect + !!job->test->judge != 1)
        return TAC_FAIL(&job->failure, TAC_ERROR_USAGE, "shrinking takes exactly one test");
    if (!job->test->expect) return true;
    int32_t column = 0;
    job->query = tac_query_compile(job->content, job->test->expect, &column, &job->failure);
    return job->query || TAC_FAIL(&job->failure, TAC_ERROR_USAGE, "--expect, at column %d: %s",
                                  column, job->failure.message);
}

static bool search(shrink_job *job, tac_case *test_case, tac_report *report)
{
    int32_t commands = test_case->commands.count;
    int32_t ticks = test_case->last_tick - test_case->first_tick;
    bool failed = fails(job, test_case, &test_case->last_tick);
    if (failed) tac_case_shrink(test_case, fails, job);
    if (job->failure.status) return false;
    if (!failed)
        return TAC_FAIL(&job->failure, TAC_ERROR_DIFFERENT,
                        "it passes the test, so there is nothing to shrink");
    if (job->is_interrupted)
        tac_string_list_add(&report->warnings, "interrupted, so it may go smaller still");
    tac_buffer_print(&report->text,
                     "From %d commands and %d ticks to %d and %d, in %" PRId64 " trials.\n",
                     commands, ticks, test_case->commands.count,
                     test_case->last_tick - test_case->first_tick, job->trials);
    return true;
}

tac_report *tac_replay_shrink(tac_replay *replay, const tac_verify_desc *desc,
                              const tac_shrink_desc *test, const tac_sink *sink, tac_error *error)
{
    TAC_ASSERT(!test->judge || test->begin);
    shrink_job job = {replay, desc, test};
    tac_content *own = NULL;
    tac_case test_case = {0};
    tac_report *report = tac_report_begin();
    job.content = tac_replay_content(replay, desc, &own, &job.failure);
    bool done = job.content && compile_test(&job) && load_case(&job, &test_case) &&
                search(&job, &test_case, report) && record(&job, &test_case, *sink);
    if (!done && error) *error = job.failure;
    free(test_case.commands.items);
    tac_arena_free(&test_case.units);
    if (job.query) tac_query_destroy(job.query);
    tac_content_destroy(own);
    return tac_report_end_if(report, done, true);
}
