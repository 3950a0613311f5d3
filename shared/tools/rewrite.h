/* Recording a new simulation of a replay's commands, as `expand` and `rerecord` both do. */
#ifndef TAC_TOOLS_REWRITE_H
#define TAC_TOOLS_REWRITE_H

#include "tools/verify.h"

/* One run of tac_resimulate. Set the first five members, and the rest are its results. */
typedef struct tac_resimulation {
    int32_t last_tick;
    bool commands_only;
    bool exact; /* fail with TAC_ERROR_DIFFERENT at a hash that is not the recorded one */
    tac_sink sink;
    tac_string_list *warnings; /* gets the overflows */

    tac_frame last; /* the last tick, without commands; earlier if the match now ends sooner */
    int64_t newly_refused, newly_accepted;
    tac_string_list refusals;  /* the first few, with their reasons */
    int64_t unmatched_count;   /* accepted commands that name an entity which now has no match */
    tac_string_list unmatched; /* the first few */
} tac_resimulation;

/* Simulates the replay's commands up to the job's last tick, and records that to the job's sink. */
bool tac_resimulate(tac_replay *replay, const tac_verify_desc *desc, tac_resimulation *job,
                    tac_error *error);
void tac_resimulation_free(tac_resimulation *job);

#endif
