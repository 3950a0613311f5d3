/* The recent past of a room's match, as checkpoints that have a `step` message for each tick. From
 * them a second simulation can reach an earlier tick, to analyse a desync or to show spectators a
 * delayed match. */
#ifndef TAC_NET_SERVER_HISTORY_H
#define TAC_NET_SERVER_HISTORY_H

#include "match/checkpoints.h"
#include "match/match.h"
#include "net/protocol/message.h"

enum { TAC_CHECKPOINT_TICKS = 128, TAC_MAX_HISTORY_BYTES = 256 << 20 };

/* Takes the first checkpoint, unless the history has one already. */
void tac_history_begin(tac_checkpoints *history, const tac_world *world);
/* Adds the `step` message that led to `world`, and takes a checkpoint if the last one is
 * `checkpoint_ticks` old. Call it after every tick. */
void tac_history_add(tac_checkpoints *history, const tac_world *world, tac_shared_buffer *step,
                     int32_t checkpoint_ticks);
/* Drops the checkpoints that are not needed to reach `tick`, and more if the history is too big. */
void tac_history_forget(tac_checkpoints *history, int32_t tick);

/* Makes a second match like `live` from a checkpoint's snapshot. The caller destroys it. */
tac_match *tac_history_restore(const tac_match *live, tac_bytes snapshot, const tac_host *host);
/* Runs a `step` message in such a match. Returns the message, which borrows from the reader. */
tac_message tac_history_run_step(tac_match *match, const tac_shared_buffer *step,
                                 tac_record_reader *reader);

#endif
