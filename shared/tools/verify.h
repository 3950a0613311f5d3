/* Verifying a replay, and explaining a failure. */
#ifndef TAC_TOOLS_VERIFY_H
#define TAC_TOOLS_VERIFY_H

#include "match/pairing.h"
#include "match/twin.h"
#include "replay/chunk_scan.h"
#include "replay/translate.h"
#include "world/diff.h"
#include <tactus/tools.h>

typedef enum tac_verify_finding {
    TAC_FOUND_NOTHING,
    TAC_FOUND_DAMAGE,
    TAC_FOUND_GAME_CHANGE,   /* the run differs, and the replay's own game still reproduces it */
    TAC_FOUND_ENGINE_CHANGE, /* the run differs, even with the replay's own game */
    TAC_FOUND_BAD_TRACK,     /* the hashes agree, and the state track does not */
    TAC_FOUND_FAULT,         /* the twin simulation has found a fault */
} tac_verify_finding;

/* What verification has found. It borrows nothing. Free it with tac_verify_result_free. */
typedef struct tac_verify_result {
    tac_verify_finding finding;
    int32_t ticks; /* how far the simulation came */
    uint64_t hash; /* the simulation's, on that tick */
    uint64_t recorded_hash;
    bool complete, survived_fatal_tick;

    int64_t differing; /* the number of differing values; 0 if only hashes were kept */
    tac_difference difference;
    tac_twin_fault fault;
    tac_chunk_scan scan;
    tac_error damage; /* damage that the scan missed, and reading the ticks found */
    tac_overflows overflows;

    /* What the <log>s and <assert>s have said, under a game that the caller gave. */
    tac_string_list log, log_json; /* each message, as a line and as an object */
    int32_t listed_failures;
    int64_t failed_asserts, dropped_messages;
    int32_t first_failure; /* its index in `log`, if any assert has failed */

    tac_string_list writers;  /* what writes the field that differs */
    tac_string_list commands; /* those that touched its entity, as script lines */
    /* The commands of that tick whose verdicts are not the recorded ones. */
    tac_string_list refused, accepted;
    tac_string_list changes;        /* how the game or the build has changed */
    tac_string_list added, removed; /* fields that the game has gained and lost */

    /* Under another game, in which entities are matched by origin. */
    bool has_shifted;        /* some entity is new, or has another id */
    tac_new_types new_types; /* the entities that are new, up to `ticks` */
    /* The shift alone makes the match go another way, starting with `drift`. The rest of the result
     * is then of a match in which entities keep their recorded ids. */
    bool has_drift;
    tac_difference drift;
    bool
        may_be_drift; /* the shift may be the cause of `difference`, but that could not be tested */
} tac_verify_result;

/* Verifies as tac_replay_check does. Returns false if the replay could not be tested at all. Free
 * the result in either case. */
bool tac_verify(tac_replay *replay, const tac_verify_desc *desc, int32_t last_tick,
                tac_verify_result *result, tac_error *error);
void tac_verify_result_free(tac_verify_result *result);

/* --- verify_report.c */

/* Fills in `writers` and `commands`, for the difference that the match has just shown. */
void tac_verify_result_explain(tac_verify_result *result, tac_replay *replay, tac_match *match);
/* Fills in `refused` and `accepted`, from the step that the match has just taken. */
void tac_verify_result_compare_verdicts(tac_verify_result *result, tac_replay *replay,
                                        const tac_match *match);
/* Returns why the match's last step refused the replay's command at `index`, or NULL if it accepted
 * it. */
const char *tac_replayed_refusal(const tac_match *match, int32_t index);
/* Adds one of the frame's commands as a script's line, followed by the remark. */
void tac_describe_command(const tac_replay *replay, const tac_frame *frame, int32_t index,
                          const char *remark, tac_string_list *list);

/* Appends the verdict as one line, with no newline. */
void tac_verify_result_headline(const tac_verify_result *result, tac_buffer *out);
/* Appends lines on the new entities and on what shifted ids have done, if there are any. */
void tac_verify_result_print_shift(const tac_verify_result *result, tac_buffer *out);
/* Writes the same as the members "new_entities" and "id_drift", or nothing if no id has shifted. */
void tac_verify_result_shift_json(const tac_verify_result *result, tac_json *json);
/* Writes the member "difference" into an object that is open. */
void tac_verify_result_difference_json(const tac_verify_result *result, tac_json *json);
/* Writes the member "difference" from its parts. If `difference` is NULL, the hashes take the place
 * of the values. */
void tac_divergence_json(tac_json *json, const tac_difference *difference, int32_t tick,
                         const uint64_t hashes[2]);

#endif
