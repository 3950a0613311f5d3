/* What a room knows of a client that predicts: how early its commands come, and what it reports. */
#ifndef TAC_NET_SERVER_TIMING_H
#define TAC_NET_SERVER_TIMING_H

#include "net/protocol/link.h"

/* There is one for each connection, which starts as zero. */
typedef struct tac_client_timing {
    int32_t probed_tick; /* of the latest probe that has not been answered, or 0 */
    int32_t early_us;    /* how long before that tick was due the probe came */
    bool has_report;     /* which gave the next two */
    int32_t rollbacks, delay_ticks;
} tac_client_timing;

/* Handles `probe`. `early_ns` is negative if it came too late for its tick. */
void tac_client_timing_note_probe(tac_client_timing *timing, int32_t tick, int64_t early_ns);
void tac_client_timing_note_report(tac_client_timing *timing, const tac_message *report);
/* Queues the answer to the latest probe, if it has none yet. Call it in every update. */
void tac_client_timing_send(tac_client_timing *timing, tac_link *link);

#endif
