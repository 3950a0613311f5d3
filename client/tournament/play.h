/* Playing one match of a tournament, in a worker process. */
#ifndef TACTUS_CLIENT_TOURNAMENT_PLAY_H
#define TACTUS_CLIENT_TOURNAMENT_PLAY_H

#include "cli/match.h"
#include "platform/jobs.h"
#include "schedule.h"

/* What the command line says about the matches. The parent and its workers each parse their own. */
typedef struct match_setup {
    tac_match_options options;
    tac_recording_options recording;
    const char *level_text;
    schedule schedule;
} match_setup;

/* Completes the schedule and the tick limit, from the options and the content. */
bool play_arrange(match_setup *setup, const tac_content *content, tac_error *error);
/* Loads the bundle's game with the parameters of one point. */
tac_content *play_load_point(const match_setup *setup, const tac_bundle *bundle, int32_t point,
                             tac_error *error);

/* Appends a job's input. It holds the game as the parent read it, so every match is of the same
 * game, even if that came from a pipe or is edited during the tournament. */
void play_describe(const match_setup *setup, const tac_content *content, int32_t match,
                   tac_buffer *input);
/* Does a job. It is a tac_job_work, whose context is the worker's match_setup. */
int play_work(void *context, tac_worker *worker, tac_bytes input, tac_buffer *output);
/* Returns what came of a job, however its worker ended. The arena holds the message. */
outcome play_outcome(const tac_job_result *job, tac_arena *arena);

#endif
