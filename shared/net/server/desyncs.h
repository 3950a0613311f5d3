/* The desyncs that clients have reported: how often each client has one, and the analyses that look
 * for their causes. The stream repairs a client at once, without waiting for the analysis. */
#ifndef TAC_NET_SERVER_DESYNCS_H
#define TAC_NET_SERVER_DESYNCS_H

#include "net/server/context.h"
#include "net/server/desync_analysis.h"

/* One user's desyncs in this match. It starts as zero. */
typedef struct tac_desync_stats {
    int32_t total;
    int32_t recent; /* how many in a row have each come within a minute of the one before */
    int64_t last_ns;
    bool demoted;            /* it asked for lockstep, and is a mirror from now on */
    int32_t late_recoveries; /* repairs and rejoins since the match ended */
} tac_desync_stats;

/* Counts a desync. Returns true if the client is in lockstep and is now demoted to a mirror. */
bool tac_desync_stats_add(tac_desync_stats *stats, int64_t now_ns, bool lockstep);
/* Counts a repair or a rejoin after the end. Returns false if the user has had too many. */
bool tac_desync_stats_add_late_recovery(tac_desync_stats *stats);
static inline void tac_desync_stats_reset(tac_desync_stats *stats)
{
    *stats = (tac_desync_stats){0};
}

/* To make one, set `context` and leave the rest zero. Each analysis ends in a TAC_ROOM_DESYNC. */
typedef struct tac_desyncs {
    const tac_room_context *context;
    TAC_ARRAY(tac_desync_analysis *) analyses; /* at most one for each person, oldest first */
} tac_desyncs;

void tac_desyncs_free(tac_desyncs *desyncs);

/* Opens an analysis, which waits for the client's evidence. */
void tac_desyncs_open(tac_desyncs *desyncs, const tac_checkpoints *history,
                      const tac_person *client, int32_t tick, tac_view_filter visibility);
/* Handles `evidence`, which is ignored unless an analysis is waiting for it. */
void tac_desyncs_add_evidence(tac_desyncs *desyncs, const tac_person *client,
                              const tac_message *evidence);
/* Ends the client's analysis, if it has one that is still waiting for evidence. */
void tac_desyncs_stop_waiting(tac_desyncs *desyncs, const tac_person *client);
/* Does one tick's worth of work on one analysis. Returns false if there was nothing to do. */
bool tac_desyncs_update(tac_desyncs *desyncs);
/* Returns the largest size that a client's snapshot may have, compressed or not. */
size_t tac_desyncs_max_evidence_bytes(const tac_desyncs *desyncs);

#endif
