/* Making one replay from another. After a failure, what the sink was given is of no use. */
#ifndef TAC_REPLAY_REWRITE_H
#define TAC_REPLAY_REWRITE_H

#include "replay/rerun.h"
#include "replay/survey.h"
#include "replay/translate.h"

typedef struct tac_copy_desc {
    tac_replay *replay;
    tac_natives natives; /* for the first tick, if the replay holds no state for it */
    int32_t first_tick, last_tick;
    bool has_state;
    tac_sink sink;
    tac_observer observer;
} tac_copy_desc;

/* Some of the ticks, with or without the state that was kept for them. */
bool tac_replay_copy(const tac_copy_desc *desc, tac_error *error);

typedef struct tac_rerecord_desc {
    tac_rerun_desc rerun;
    int32_t last_tick;
    bool has_state;
    bool exact; /* fail with TAC_ERROR_DIFFERENT at a hash that is not the recorded one */
    tac_sink sink;
    tac_observer observer;
} tac_rerecord_desc;

typedef struct tac_rerecording {
    tac_frame
        last; /* with no commands. It is earlier than was asked if the match now ends there. */
    int64_t newly_refused, newly_accepted;
    tac_notes refusals; /* the first few, with their reasons */
    tac_notes overflows;
} tac_rerecording;

/* Records a new simulation of the same commands. */
bool tac_replay_rerecord(const tac_rerecord_desc *desc, tac_rerecording *result, tac_error *error);
void tac_rerecording_free(tac_rerecording *result);

#endif
