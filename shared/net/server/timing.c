/* Answering a predicting client's probes, and keeping its reports. */
#include "net/server/timing.h"

void tac_client_timing_note_probe(tac_client_timing *timing, int32_t tick, int64_t early_ns)
{
    timing->probed_tick = tick;
    timing->early_us = tac_int_saturate(early_ns / 1000);
}

void tac_client_timing_note_report(tac_client_timing *timing, const tac_message *report)
{
    TAC_ASSERT(report->type == TAC_MESSAGE_REPORT);
    timing->has_report = true;
    timing->rollbacks = report->rollbacks;
    timing->delay_ticks = report->delay_ticks;
}

/* Of the probes that come together after an outage, only the last is answered. So they do not
 * outweigh the others, and no client can make answers pile up. */
void tac_client_timing_send(tac_client_timing *timing, tac_link *link)
{
    if (!timing->probed_tick || tac_link_has_queued(link, TAC_MESSAGE_TIMING)) return;
    tac_link_send(link,
                  &(tac_message){TAC_MESSAGE_TIMING, .tick = timing->probed_tick,
                                 .early_us = timing->early_us, .lossy = tac_link_is_lossy(link)});
    timing->probed_tick = 0;
}
