/* Finding the first value in which a client's copy of the world was wrong. Only desyncs.c uses it.
 *
 * By the time that the room hears of a desync, the match is some ticks further on. So a second
 * simulation reaches that tick again from the history, one tick per update. Those ticks are
 * recorded, with the client's values as the last tick's state. The result is a replay that fails
 * verification in the same way that the client did. */
#ifndef TAC_NET_SERVER_DESYNC_ANALYSIS_H
#define TAC_NET_SERVER_DESYNC_ANALYSIS_H

#include "net/server/history.h"
#include "world/diff.h"

typedef struct tac_desync_analysis {
    tac_person client;
    int32_t tick;               /* at which the client's hash was wrong */
    tac_view_filter visibility; /* what the client is sent of the world */
    tac_shared_buffers past;    /* a checkpoint's snapshot, and its steps as far as `tick` */
    bool has_evidence;
    tac_buffer evidence; /* the client's snapshot, compressed; empty if it could not make one */

    tac_match *driver;
    int32_t steps_run;
    tac_recorder *recorder;
    tac_record_reader reader;
    tac_frame frame; /* the simulation's present tick, which has not been recorded yet */

    /* The result is either a difference and its replay, or the reason that there is none. */
    tac_difference difference;
    tac_buffer replay;
    const char *failure;
} tac_desync_analysis;

/* Takes references to what it needs from the history, so the history may move on. */
tac_desync_analysis *tac_desync_analysis_create(const tac_checkpoints *history,
                                                const tac_person *client, int32_t tick,
                                                tac_view_filter visibility);
/* Does one tick's worth of work, once the evidence has come. Returns true when it has its result.
 * `max_snapshot_bytes` limits the size of the evidence when it is decompressed. */
bool tac_desync_analysis_advance(tac_desync_analysis *analysis, const tac_match *match,
                                 size_t max_snapshot_bytes);
void tac_desync_analysis_destroy(tac_desync_analysis *analysis);

#endif
