/* The recent past of a match: a snapshot now and then, and the commands since. From it a second
 * simulation reaches an earlier tick, to look into a desync or to show spectators a delayed match.
 */
#ifndef TAC_NET_HISTORY_H
#define TAC_NET_HISTORY_H

#include "net/protocol/link.h"
#include "sim/sim.h"

enum { TAC_CHAPTER_TICKS = 128, TAC_MAX_HISTORY_BYTES = 256 << 20 };

/* A snapshot, then a step message for each tick after it. */
typedef struct tac_chapter {
    int32_t tick;
    tac_shared_buffers shared_buffers;
    size_t step_bytes;
} tac_chapter;

/* Zero is empty. */
typedef struct tac_history {
    TAC_ARRAY(tac_chapter) chapters; /* oldest first */
    size_t bytes;
} tac_history;

/* Starts from the world as it is, unless it has started already. */
void tac_history_begin(tac_history *history, const tac_world *world);
/* After each tick, with the step that led to `world`. */
void tac_history_add(tac_history *history, const tac_world *world, tac_shared_buffer *step,
                     int32_t chapter_ticks);
/* Forgets what is not needed to reach `tick`, and more if it holds too much. */
void tac_history_forget(tac_history *history, int32_t tick);
void tac_history_free(tac_history *history);

/* The last that starts at or before the tick, or NULL. Lent until the history changes. */
const tac_chapter *tac_history_chapter(const tac_history *history, int32_t tick);
/* The step that leads to the tick, or NULL. */
tac_shared_buffer *tac_history_step(const tac_history *history, int32_t tick);

/* A second simulation of the match, from a chapter's snapshot. */
tac_sim *tac_sim_revisit(const tac_sim *match, const tac_shared_buffer *snapshot,
                         const tac_host *host);
/* Runs a step message, and returns it. It borrows from the reader. */
tac_message tac_sim_repeat(tac_sim *sim, const tac_shared_buffer *step, tac_record_reader *reader);

#endif
