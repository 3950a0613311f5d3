/* Copying a replay, and recording one again. */
#include "tools/rewrite.h"

#include <stdio.h>

#include "replay/recorder.h"
#include <tactus/timeline.h>

enum { MAX_LISTED_COMMANDS = 10 };

typedef struct copy_job {
    tac_replay *replay;
    const tac_verify_desc *desc;
    int32_t first_tick, last_tick;
    bool has_state;
} copy_job;

/* Finishes the recorder. If the job has failed already, that first error is kept. */
static bool finish(tac_recorder *recorder, bool so_far, tac_error *error)
{
    return tac_recorder_finish(recorder, so_far ? error : NULL) && so_far;
}

/* Copies one tick. A gap in the state track stays a gap. */
static bool copy_tick(const copy_job *job, tac_recorder *recorder, int32_t tick,
                      const tac_world *world, tac_error *error)
{
    tac_error failure = {0};
    if (!world && job->has_state && tac_replay_follow(job->replay, tick, &failure))
        world = tac_replay_seek(job->replay, tick, &failure);
    if (!world && failure.status && failure.status != TAC_ERROR_NOT_FOUND)
        return TAC_FAIL(error, failure.status, "%s", failure.message);
    tac_frame frame;
    if (!tac_replay_frame(job->replay, tick, &frame, error)) return false;
    if (tick == job->first_tick) frame.command_count = 0;
    tac_recorder_add(recorder, &frame, world);
    return true;
}

static bool copy_ticks(const copy_job *job, tac_recorder *recorder, const tac_world *start,
                       tac_error *error)
{
    for (int32_t tick = job->first_tick; tick <= job->last_tick && !tac_recorder_failed(recorder);
         tick++) {
        if (!copy_tick(job, recorder, tick, tick == job->first_tick ? start : NULL, error))
            return false;
        tac_tell_progress(job->desc, tick - job->first_tick, job->last_tick - job->first_tick);
    }
    tac_replay_ending ending;
    if (job->last_tick < tac_replay_last_tick(job->replay)) return true;
    if (!tac_replay_read_ending(job->replay, &ending, error)) return false;
    if (ending.crashed)
        tac_recorder_add_fatal(recorder, ending.fatal.commands, ending.fatal.command_count);
    return true;
}

bool tac_replay_copy(tac_replay *replay, const tac_verify_desc *desc, int32_t first_tick,
                     int32_t last_tick, bool commands_only, const tac_sink *sink, tac_error *error)
{
    if (!tac_replay_has_tick(replay, first_tick, error) ||
        !tac_replay_has_tick(replay, last_tick, error))
        return false;
    if (first_tick > last_tick)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "tick %d is after tick %d", first_tick, last_tick);
    copy_job job = {replay, desc, first_tick, last_tick, !commands_only};
    tac_header header = *tac_replay_header(replay);
    header.first_tick = first_tick;
    header.has_state = job.has_state;
    header.settings = tac_replay_settings(replay);
    tac_timeline *timeline = tac_timeline_open(replay, desc);
    bool needs_start = first_tick > 0 || job.has_state;
    const tac_world *start = needs_start ? tac_timeline_seek(timeline, first_tick, error) : NULL;
    bool copied = start || !needs_start;
    if (copied) {
        tac_recorder *recorder = tac_recorder_begin(&header, *sink, commands_only);
        copied = finish(recorder, copy_ticks(&job, recorder, start, error), error);
    }
    tac_timeline_destroy(timeline);
    return copied;
}

/* Counts the frame's commands whose verdicts have changed, and those that name an entity with no
 * match. `match` is NULL for a tick that the match no longer reaches. `pairing` may be NULL. */
static void compare_verdicts(const tac_replay *replay, const tac_frame *frame,
                             const tac_match *match, const tac_pairing *pairing,
                             tac_resimulation *job)
{
    for (int32_t i = 0; i < frame->command_count; i++) {
        const char *refusal = match ? tac_replayed_refusal(match, i) : "the match has ended";
        job->newly_accepted += frame->refusals[i] && !refusal;
        if (frame->refusals[i]) continue;
        if (refusal && job->newly_refused++ < MAX_LISTED_COMMANDS)
            tac_describe_command(replay, frame, i, refusal, &job->refusals);
        const char *type = NULL;
        tac_entity lost = match && pairing ? tac_pairing_unmatched(pairing, i, &type) : 0;
        if (!lost || job->unmatched_count++ >= MAX_LISTED_COMMANDS) continue;
        char remark[2 * TAC_NAME_SIZE];
        snprintf(remark, sizeof remark, "entity %d (%s) has no match", lost, type);
        tac_describe_command(replay, frame, i, remark, &job->unmatched);
    }
}

/* If the replay's recorder crashed, the new one keeps the commands of that tick too. */
static bool copy_fatal_tick(tac_replay *replay, tac_match *match, tac_recorder *recorder,
                            tac_error *error)
{
    tac_replay_ending ending;
    if (!tac_replay_read_ending(replay, &ending, error)) return false;
    if (!ending.crashed) return true;
    tac_commands commands = {0};
    const tac_command_source source = match->sources.items[0];
    bool gathered = source.gather(source.context, match, &commands, error);
    if (gathered) tac_recorder_add_fatal(recorder, commands.items, commands.count);
    tac_commands_free(&commands);
    return gathered;
}

static bool record_ticks(tac_replay *replay, const tac_verify_desc *desc, tac_match *match,
                         const tac_pairing *pairing, tac_recorder *recorder, tac_resimulation *job,
                         tac_error *error)
{
    const tac_world *world = tac_match_world(match);
    int32_t first = world->tick;
    bool has_ended_early = false;
    for (int32_t tick = first; tick <= job->last_tick && !tac_recorder_failed(recorder); tick++) {
        tac_frame frame;
        bool steps = tick > first && !has_ended_early;
        if ((steps && !tac_match_step(match, error)) ||
            !tac_replay_frame(replay, tick, &frame, error))
            return false;
        job->last = (tac_frame){world->tick, tac_match_hash(match), tac_world_ended(world),
                                tac_world_winner(world)};
        if (tick > first) compare_verdicts(replay, &frame, steps ? match : NULL, pairing, job);
        if (job->exact && job->last.hash != frame.hash)
            return TAC_FAIL(error, TAC_ERROR_DIFFERENT,
                            "this build does not reproduce the replay at tick %d; "
                            "'tactus replay verify' says more",
                            tick);
        has_ended_early |= job->last.ended && !frame.ended;
        tac_tell_progress(desc, tick - first, job->last_tick - first);
    }
    return has_ended_early || job->last_tick < tac_replay_last_tick(replay) ||
           copy_fatal_tick(replay, match, recorder, error);
}

bool tac_resimulate(tac_replay *replay, const tac_verify_desc *desc, tac_resimulation *job,
                    tac_error *error)
{
    tac_content *own = NULL;
    const tac_content *content = tac_replay_content(replay, desc, &own, error);
    /* If there can be no pairing, entities are matched by id. */
    tac_pairing *pairing =
        desc->content && !desc->matches_by_id && !job->exact && !tac_replay_is_of(replay, content)
            ? tac_pairing_create(replay, content, desc, TAC_PAIRING_FOLLOWS_DRIFT, NULL)
            : NULL;
    tac_match *match = pairing   ? tac_pairing_match(pairing)
                       : content ? tac_match_of_replay(replay, content, desc, (tac_bytes){0}, error)
                                 : NULL;
    bool done = match != NULL;
    if (match) {
        tac_recorder *recorder = tac_recorder_attach(
            &(tac_recorder_desc){job->sink, match->sim, tac_replay_header(replay)->seat_names,
                                 job->commands_only, .settings = tac_replay_settings(replay),
                                 .seat_colours = tac_replay_header(replay)->seat_colours},
            job->commands_only);
        if (!pairing) tac_match_add_replay(match, replay);
        tac_match_add_recorder(match, recorder);
        done = finish(recorder, record_ticks(replay, desc, match, pairing, recorder, job, error),
                      error);
        for (const tac_report *notice; (notice = tac_match_poll(match));)
            if (!tac_report_ok(notice))
                tac_string_list_add(job->warnings, "%s", tac_report_warning(notice, 0));
    }
    if (!pairing) tac_match_destroy(match);
    tac_pairing_destroy(pairing);
    tac_content_destroy(own);
    return done;
}

void tac_resimulation_free(tac_resimulation *job)
{
    tac_string_list_free(&job->refusals);
    tac_string_list_free(&job->unmatched);
}

tac_report *tac_replay_expand(tac_replay *replay, const tac_verify_desc *desc, int32_t last_tick,
                              bool exact, const tac_sink *sink, tac_error *error)
{
    tac_report *report = tac_report_begin();
    tac_resimulation job = {last_tick, false, exact, *sink, &report->warnings};
    bool done =
        tac_replay_has_tick(replay, last_tick, error) && tac_resimulate(replay, desc, &job, error);
    tac_resimulation_free(&job);
    return tac_report_end_if(report, done, true);
}
