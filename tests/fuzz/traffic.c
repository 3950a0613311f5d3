/* A transport that plays an input back. Whatever the input is, it behaves as a real
 * transport may. */
#include "traffic.h"

enum { MOST_STEPS = 240, MOST_IN_A_ROW = 63, LEAP_MS = 250 };

static void forget(void *context, int32_t connection)
{
    fuzz_peer *peer = &((fuzz_traffic *)context)->peers[connection];
    for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) tac_buffer_free(&peer->sent[c]);
    *peer = (fuzz_peer){0};
}

static void lend(fuzz_traffic *traffic, tac_bytes packet, tac_arrival *arrival)
{
    fuzz_release(traffic->lent);
    arrival->packet = traffic->lent = fuzz_isolate(packet);
}

static bool next_piece(fuzz_traffic *traffic, tac_arrival *arrival)
{
    tac_bytes *rest = &traffic->arriving.packet;
    if (!traffic->peers[traffic->arriving.connection].open) rest->size = 0;
    if (!rest->size) return false;
    uint8_t packet[TAC_MAX_PACKET_BYTES];
    size_t size = rest->size < sizeof packet ? rest->size : sizeof packet - 1;
    packet[0] = size < rest->size;
    memcpy(packet + 1, rest->data, size);
    *rest = (tac_bytes){rest->data + size, rest->size - size};
    *arrival = traffic->arriving;
    lend(traffic, (tac_bytes){packet, 1 + size}, arrival);
    return true;
}

/* Returns false if the action makes nothing arrive. */
static bool play_action(fuzz_traffic *traffic, tac_items action, tac_arrival *arrival)
{
    fuzz_action what = (fuzz_action)tac_items_int(&action, 0, FUZZ_LEAPS);
    int32_t number = tac_items_int(&action, 0, MOST_IN_A_ROW);
    tac_bytes bytes = tac_items_bytes(&action);
    *arrival =
        (tac_arrival){TAC_ARRIVAL_PACKET, number % FUZZ_CONNECTIONS, (tac_channel)(what % 2)};
    fuzz_peer *peer = &traffic->peers[arrival->connection];
    switch (what) {
    case FUZZ_CONTROL:
    case FUZZ_STREAM:
        traffic->arriving = *arrival;
        traffic->arriving.packet =
            traffic->rewrite
                ? traffic->rewrite(traffic->context, traffic->messages++, arrival->channel, bytes)
                : bytes;
        return next_piece(traffic, arrival);
    case FUZZ_CONTROL_PACKET:
    case FUZZ_STREAM_PACKET:
        lend(traffic, bytes, arrival);
        return peer->open && bytes.size <= TAC_MAX_PACKET_BYTES;
    case FUZZ_OPENED:
        *arrival = (tac_arrival){TAC_ARRIVAL_OPENED, arrival->connection};
        if (peer->open || (traffic->tested_end == TAC_FROM_SEAT && !peer->requested)) return false;
        return peer->open = true;
    case FUZZ_CLOSED:
        *arrival = (tac_arrival){TAC_ARRIVAL_CLOSED, arrival->connection};
        if (!peer->open && !peer->requested) return false;
        forget(traffic, arrival->connection);
        return true;
    case FUZZ_STALLED:
        peer->stalled = !peer->stalled;
        memset(peer->in_flight, 0, sizeof peer->in_flight);
        return false;
    default:
        traffic->steps_left = number;
        traffic->step_ms = what == FUZZ_LEAPS ? LEAP_MS : FUZZ_STEP_MS;
        return false;
    }
}

static bool receive(void *context, tac_arrival *arrival)
{
    fuzz_traffic *traffic = context;
    if (next_piece(traffic, arrival)) return true;
    while (traffic->actions.left && !traffic->steps_left)
        if (play_action(traffic, tac_items_array(&traffic->actions, INT32_MAX), arrival))
            return true;
    return false;
}

static void check_sent(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    fuzz_traffic *traffic = context;
    fuzz_peer *peer = &traffic->peers[connection];
    TAC_ASSERT(peer->open && packet.size > 1 && packet.size <= TAC_MAX_PACKET_BYTES);
    if (peer->stalled) peer->in_flight[channel] += packet.size;
    tac_buffer_append(&peer->sent[channel], packet.data + 1, packet.size - 1);
    if (packet.data[0]) return;
    tac_message message;
    TAC_ASSERT(tac_message_read(&traffic->reader, tac_buffer_bytes(&peer->sent[channel]),
                                traffic->tested_end, channel, &message));
    traffic->malformed_goodbyes +=
        message.type == TAC_MESSAGE_GOODBYE && message.code == TAC_GOODBYE_MALFORMED;
    if (message.type == TAC_MESSAGE_LOBBY) {
        tac_lobby *lobby = TAC_NEW(tac_lobby);
        TAC_ASSERT(tac_record_read(&tac_lobby_form, message.record, lobby));
        free(lobby);
    }
    peer->sent[channel].size = 0;
}

static void flush(void *context) { (void)context; }

static size_t in_flight(void *context, int32_t connection, tac_channel channel)
{
    return ((fuzz_traffic *)context)->peers[connection].in_flight[channel];
}

static tac_route route(void *context, int32_t connection)
{
    (void)context;
    return (tac_route){"10.0.0.2", 40 * connection};
}

static void draw(void *context, void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = (uint8_t)tac_rng_next(&((fuzz_traffic *)context)->rng);
}

static int32_t open_connection(void *context, const char *elsewhere)
{
    (void)elsewhere;
    fuzz_peer *peers = ((fuzz_traffic *)context)->peers;
    for (int32_t i = 0; i < FUZZ_CONNECTIONS; i++) {
        if (peers[i].requested) continue;
        peers[i].requested = true;
        return i;
    }
    return -1;
}

tac_transport fuzz_traffic_transport(fuzz_traffic *traffic)
{
    return (tac_transport){traffic, receive, check_sent, flush,           in_flight,
                           forget,  route,   draw,       open_connection, forget};
}

bool fuzz_traffic_step(fuzz_traffic *traffic)
{
    bool more = traffic->actions.left || traffic->steps_left;
    traffic->now_ns += TAC_MILLISECONDS(traffic->steps_left ? traffic->step_ms : 0);
    traffic->steps_left -= traffic->steps_left > 0;
    return more && traffic->steps++ < MOST_STEPS;
}

void fuzz_traffic_free(fuzz_traffic *traffic)
{
    for (int32_t i = 0; i < FUZZ_CONNECTIONS; i++) forget(traffic, i);
    fuzz_release(traffic->lent);
    tac_record_reader_free(&traffic->reader);
}
