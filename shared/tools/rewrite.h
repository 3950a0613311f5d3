/* Recording a new simulation of a replay's commands, as `expand` and `rerecord` both do. */
#ifndef TAC_TOOLS_REWRITE_H
#define TAC_TOOLS_REWRITE_H

#include "tools/verify.h"

/* Set the first members, and release `refusals` with tac_notes_free. */
typedef struct tac_resimulation {
    int32_t last_tick;
    bool commands_only;
    bool exact; /* fail with TAC_ERROR_DIFFERENT at a hash that is not the recorded one */
    tac_sink sink;
    tac_notes *warnings; /* gets the overflows */

    tac_frame last; /* with no commands; it is before `last_tick` if the match now ends sooner */
    int64_t newly_refused, newly_accepted;
    tac_notes refusals; /* the first few, with their reasons */
} tac_resimulation;

bool tac_resimulate(tac_replay *replay, const tac_verify_desc *desc, tac_resimulation *job,
                    tac_error *error);

#endif
