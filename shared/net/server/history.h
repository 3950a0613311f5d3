/* The recent past of a match: a snapshot every so often, and the commands of each tick since. From
 * it a second simulation can reach an earlier tick, to analyse a desync or to show spectators a
 * delayed match. */
#ifndef TAC_NET_SERVER_HISTORY_H
#define TAC_NET_SERVER_HISTORY_H

#include "net/protocol/shared_buffer.h"
#include "sim/sim.h"

enum { TAC_CHECKPOINT_TICKS = 128, TAC_MAX_HISTORY_BYTES = 256 << 20 };

typedef struct tac_checkpoint {
    int32_t tick;
    tac_shared_buffers buffers; /* the snapshot of that tick, then a `step` for each later tick */
    size_t step_bytes;
} tac_checkpoint;

/* A zeroed history is empty. */
typedef struct tac_history {
    TAC_ARRAY(tac_checkpoint) checkpoints; /* oldest first */
    size_t bytes;
} tac_history;

/* Takes the first checkpoint, unless the history has one already. */
void tac_history_begin(tac_history *history, const tac_world *world);
/* Adds the `step` message that led to `world`, and takes a checkpoint if the last one is
 * `checkpoint_ticks` old. Call it after every tick. */
void tac_history_add(tac_history *history, const tac_world *world, tac_shared_buffer *step,
                     int32_t checkpoint_ticks);
/* Drops the checkpoints that are not needed to reach `tick`, and more if the history is too big. */
void tac_history_forget(tac_history *history, int32_t tick);
/* Leaves the history empty. */
void tac_history_free(tac_history *history);

/* Returns the last checkpoint at or before the tick, or NULL. Lent until the history changes. */
const tac_checkpoint *tac_history_checkpoint(const tac_history *history, int32_t tick);
/* Returns the `step` message that leads to the tick, or NULL. It is lent likewise. */
tac_shared_buffer *tac_history_step(const tac_history *history, int32_t tick);

/* Makes a second simulation of `match` from a checkpoint's snapshot. The caller destroys it. */
tac_sim *tac_history_restore_sim(const tac_sim *match, const tac_shared_buffer *snapshot,
                                 const tac_host *host);
/* Runs a `step` message in such a simulation. Returns the message, which borrows from
 * the reader. */
tac_message tac_history_run_step(tac_sim *sim, const tac_shared_buffer *step,
                                 tac_record_reader *reader);

#endif
