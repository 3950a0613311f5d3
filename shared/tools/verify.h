/* Verifying a replay, and explaining a failure. */
#ifndef TAC_TOOLS_VERIFY_H
#define TAC_TOOLS_VERIFY_H

#include "match/replay_source.h"
#include "match/twin.h"
#include "replay/survey.h"
#include "replay/translate.h"
#include "world/diff.h"
#include <tactus/tools.h>

typedef enum tac_verify_finding {
    TAC_FOUND_NOTHING,
    TAC_FOUND_DAMAGE,
    TAC_FOUND_GAME_CHANGE,   /* the run differs, and the replay's own game still reproduces it */
    TAC_FOUND_ENGINE_CHANGE, /* the run differs, even with the replay's own game */
    TAC_FOUND_BAD_TRACK,     /* the hashes agree, and the state track does not */
    TAC_FOUND_FAULT,         /* by the twin simulation */
} tac_verify_finding;

/* It borrows nothing. Release it with tac_verify_result_free. */
typedef struct tac_verify_result {
    tac_verify_finding finding;
    int32_t ticks; /* how far the simulation came */
    uint64_t hash; /* the simulation's, on that tick */
    uint64_t recorded_hash;
    bool complete, survived_fatal_tick;

    int64_t differing; /* how many values; 0 where there are only hashes to compare */
    tac_difference difference;
    tac_flaw fault;
    tac_survey survey;
    tac_error damage; /* that the survey missed, and playing found */
    tac_overflows overflows;

    tac_notes writers;           /* of the field that differs */
    tac_notes commands;          /* that touched its entity, as a script's lines */
    tac_notes refused, accepted; /* that tick's commands whose verdicts are not the recorded ones */
    tac_notes changes;           /* to the game or the build */
    tac_notes added, removed;    /* fields */
} tac_verify_result;

/* As tac_replay_check. False if the replay could not be tested at all. Free the result either way.
 */
bool tac_verify(tac_replay *replay, const tac_verify_desc *desc, int32_t last_tick,
                tac_verify_result *result, tac_error *error);
void tac_verify_result_free(tac_verify_result *result);

/* --- verify_report.c */

/* Fills in `writers` and `commands`, for the difference that the match has just shown. */
void tac_verify_result_explain(tac_verify_result *result, tac_replay *replay, tac_match *match);
/* Fills in `refused` and `accepted`, from the step that the match has just taken. */
void tac_verify_result_compare_verdicts(tac_verify_result *result, tac_replay *replay,
                                        const tac_match *match);
/* Why the match's last step refused the replay's command at `index`, or NULL if it did not. */
const char *tac_replayed_refusal(const tac_match *match, int32_t index);
/* Adds one of the frame's commands as a script's line, followed by the remark. */
void tac_note_command(const tac_replay *replay, const tac_frame *frame, int32_t index,
                      const char *remark, tac_notes *notes);

/* Appends the verdict as one line, with no ending. */
void tac_verify_result_headline(const tac_verify_result *result, tac_buffer *out);
/* Writes the member "difference" into an object that is open. */
void tac_verify_result_difference_json(const tac_verify_result *result, tac_json *json);
/* Writes that member from its parts. With no `difference`, the hashes stand in for the values. */
void tac_divergence_json(tac_json *json, const tac_difference *difference, int32_t tick,
                         const uint64_t hashes[2]);

#endif
