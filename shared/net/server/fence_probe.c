/* Connecting to another server, sending it `fence`, and reading its answer. */
#include "net/server/fence_probe.h"

/* For the connection to open, and then for the answer. ENet sends three times in this while. */
enum { ATTEMPT_MS = 2000 };

static void end_attempt(tac_fence_probe *probe)
{
    const tac_transport *transport = probe->link.transport;
    if (probe->is_active)
        (probe->is_open ? transport->close : transport->abandon)(transport->context,
                                                                 probe->link.connection);
    tac_link_free(&probe->link);
    *probe = (tac_fence_probe){0};
}

void tac_fence_probe_update(tac_fence_probe *probe, const tac_room_context *context,
                            const char *address)
{
    const tac_transport *transport = &context->desc.transport;
    if (*address && context->clock.now_ns < probe->next_attempt_ns) return;
    if (probe->next_attempt_ns) end_attempt(probe);
    if (!*address || !transport->open) return;
    probe->link =
        (tac_link){transport, transport->open(transport->context, address), &context->clock};
    probe->is_active = probe->link.connection >= 0;
    probe->next_attempt_ns = context->clock.now_ns + TAC_MILLISECONDS(ATTEMPT_MS);
}

tac_bytes tac_fence_probe_receive(tac_fence_probe *probe, const tac_arrival *arrival,
                                  tac_record_reader *reader, tac_bytes certificate)
{
    TAC_ASSERT(tac_fence_probe_owns(probe, arrival));
    tac_bytes bytes;
    tac_message answer;
    if (arrival->kind == TAC_ARRIVAL_CLOSED) {
        probe->is_active = false;
    } else if (arrival->kind == TAC_ARRIVAL_OPENED) {
        probe->is_open = true;
        probe->next_attempt_ns = probe->link.clock->now_ns + TAC_MILLISECONDS(ATTEMPT_MS);
        tac_link_send(&probe->link, &(tac_message){TAC_MESSAGE_FENCE, .record = certificate});
    } else if (tac_packet_read_plain(arrival, &bytes) &&
               tac_message_read(reader, bytes, TAC_FROM_ROOM, arrival->channel, &answer) &&
               answer.type == TAC_MESSAGE_FENCE) {
        return answer.record;
    }
    return (tac_bytes){0};
}
