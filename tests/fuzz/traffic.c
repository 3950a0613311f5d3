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

void fuzz_pack_action(tac_buffer *out, fuzz_action what, int32_t number, tac_bytes bytes)
{
    tac_pack_array(out, 3);
    tac_pack_int(out, what);
    tac_pack_int(out, number);
    tac_pack_bytes(out, bytes);
}

/* Replaces a kept packet with a copy of another, which may be the same one. */
static void keep(tac_arrival *kept, tac_channel channel, tac_bytes packet)
{
    tac_bytes former = kept->packet;
    *kept = (tac_arrival){.channel = channel, .packet = fuzz_isolate(packet)};
    fuzz_release(former);
}

/* Makes the arrival this packet. Returns false if no transport would deliver it. */
static bool lend(fuzz_traffic *traffic, int32_t connection, tac_channel channel, tac_bytes packet,
                 tac_arrival *arrival)
{
    keep(&traffic->lent, channel, packet);
    traffic->written.size = 0;
    *arrival = (tac_arrival){TAC_ARRIVAL_PACKET, connection, channel, traffic->lent.packet};
    return traffic->peers[connection].open && packet.size <= TAC_MAX_PACKET_BYTES;
}

static bool lend_piece(fuzz_traffic *traffic, int32_t connection, tac_channel channel, uint8_t flag,
                       tac_bytes piece, tac_arrival *arrival)
{
    fuzz_peer_write_piece(&traffic->peers[connection], channel, flag, piece, &traffic->written);
    return lend(traffic, connection, channel, tac_buffer_bytes(&traffic->written), arrival);
}

static bool lend_handshake(fuzz_traffic *traffic, int32_t connection, tac_bytes payload,
                           tac_arrival *arrival)
{
    return fuzz_peer_write_handshake(&traffic->peers[connection], payload, &traffic->written) &&
           lend(traffic, connection, TAC_CHANNEL_CONTROL, tac_buffer_bytes(&traffic->written),
                arrival);
}

static bool next_handshake(fuzz_traffic *traffic, tac_arrival *arrival)
{
    for (int32_t i = 0; !traffic->manual_handshakes && i < FUZZ_CONNECTIONS; i++)
        if (lend_handshake(traffic, i, (tac_bytes){0}, arrival)) return true;
    return false;
}

/* A message waits for its connection's handshake, unless the input makes that. */
static bool next_piece(fuzz_traffic *traffic, tac_arrival *arrival)
{
    enum { MOST = TAC_MAX_PACKET_BYTES - TAC_PACKET_OVERHEAD_BYTES };
    tac_arrival *rest = &traffic->arriving;
    const fuzz_peer *peer = &traffic->peers[rest->connection];
    if (!peer->open) rest->packet.size = 0;
    if (!rest->packet.size || (peer->shaking_hands && !traffic->manual_handshakes)) return false;
    tac_bytes piece = {rest->packet.data, rest->packet.size < MOST ? rest->packet.size : MOST};
    rest->packet = (tac_bytes){piece.data + piece.size, rest->packet.size - piece.size};
    uint8_t flag = !peer->encrypted    ? TAC_FLAG_PLAIN
                   : rest->packet.size ? TAC_FLAG_MORE_PIECES
                                       : TAC_FLAG_LAST_PIECE;
    return lend_piece(traffic, rest->connection, rest->channel, flag, piece, arrival);
}

static bool open_peer(fuzz_traffic *traffic, fuzz_peer *peer, tac_bytes identity)
{
    bool is_client = traffic->tested_end == TAC_FROM_ROOM;
    if (peer->open || !(is_client || peer->requested)) return false;
    tac_transport transport = fuzz_traffic_transport(traffic);
    fuzz_peer_begin(peer, is_client, &transport, identity, &traffic->password);
    return peer->open = true;
}

/* Returns false if the action makes nothing arrive. */
static bool play_action(fuzz_traffic *traffic, tac_items action, tac_arrival *arrival)
{
    fuzz_action what = (fuzz_action)tac_items_int(&action, 0, FUZZ_LEAPS);
    int32_t number = tac_items_int(&action, 0, MOST_IN_A_ROW);
    tac_bytes bytes = tac_items_bytes(&action);
    int32_t connection = number % FUZZ_CONNECTIONS;
    tac_channel channel = (tac_channel)(what % 2);
    fuzz_peer *peer = &traffic->peers[connection];
    switch (what) {
    case FUZZ_CONTROL:
    case FUZZ_STREAM:
        if (traffic->rewrite)
            bytes = traffic->rewrite(traffic->context, traffic->messages++, channel, bytes);
        traffic->arriving = (tac_arrival){TAC_ARRIVAL_PACKET, connection, channel, bytes};
        return next_piece(traffic, arrival);
    case FUZZ_CONTROL_PIECE:
    case FUZZ_STREAM_PIECE:
        return bytes.size && lend_piece(traffic, connection, channel, bytes.data[0],
                                        (tac_bytes){bytes.data + 1, bytes.size - 1}, arrival);
    case FUZZ_CONTROL_PACKET:
    case FUZZ_STREAM_PACKET: return lend(traffic, connection, channel, bytes, arrival);
    case FUZZ_BATCH:
        return lend_piece(traffic, connection, TAC_CHANNEL_UNRELIABLE, TAC_FLAG_BATCH, bytes,
                          arrival);
    case FUZZ_NOISE: return lend_handshake(traffic, connection, bytes, arrival);
    case FUZZ_GUESS:
        for (size_t i = 0; i < TAC_NOISE_KEY_BYTES; i++)
            peer->noise.psk.bytes[i] = i < bytes.size ? bytes.data[i] : 0;
        return false;
    case FUZZ_REPEAT:
        return lend(traffic, connection, traffic->lent.channel, traffic->lent.packet, arrival);
    case FUZZ_REFLECT:
        return lend(traffic, connection, traffic->echo.channel, traffic->echo.packet, arrival);
    case FUZZ_SKIP: peer->cipher.sent[TAC_CHANNEL_CONTROL]++; return false;
    case FUZZ_OPENED:
        *arrival = (tac_arrival){TAC_ARRIVAL_OPENED, connection};
        return open_peer(traffic, peer, bytes);
    case FUZZ_CLOSED:
        *arrival = (tac_arrival){TAC_ARRIVAL_CLOSED, connection};
        if (!peer->open && !peer->requested) return false;
        forget(traffic, connection);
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
    if (next_handshake(traffic, arrival) || next_piece(traffic, arrival)) return true;
    while (traffic->actions.left && !traffic->steps_left && !traffic->arriving.packet.size)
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
    keep(&traffic->echo, channel, packet);
    tac_message message;
    if (!fuzz_peer_read(peer, traffic->tested_end, channel, packet, &traffic->reader, &message))
        return;
    traffic->malformed_goodbyes +=
        message.type == TAC_MESSAGE_GOODBYE && message.code == TAC_GOODBYE_MALFORMED;
    if (message.type == TAC_MESSAGE_LOBBY) {
        tac_lobby *lobby = TAC_NEW(tac_lobby);
        TAC_ASSERT(tac_record_read(&tac_lobby_form, message.record, lobby));
        free(lobby);
    }
    if (message.type == TAC_MESSAGE_MAP) {
        tac_lobby_map *map = TAC_NEW(tac_lobby_map);
        TAC_ASSERT(tac_record_read(&tac_lobby_map_form, message.record, map));
        free(map);
    }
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
        if (peers[i].requested || peers[i].open) continue;
        peers[i].requested = true;
        return i;
    }
    return -1;
}

tac_transport fuzz_traffic_transport(fuzz_traffic *traffic)
{
    return (tac_transport){traffic,
                           receive,
                           check_sent,
                           flush,
                           in_flight,
                           forget,
                           route,
                           draw,
                           open_connection,
                           forget,
                           .has_unreliable_channel = true};
}

bool fuzz_traffic_step(fuzz_traffic *traffic)
{
    bool more = traffic->actions.left || traffic->steps_left || traffic->arriving.packet.size;
    traffic->now_ns += TAC_MILLISECONDS(traffic->steps_left ? traffic->step_ms : 0);
    traffic->steps_left -= traffic->steps_left > 0;
    return more && traffic->steps++ < MOST_STEPS;
}

void fuzz_traffic_free(fuzz_traffic *traffic)
{
    for (int32_t i = 0; i < FUZZ_CONNECTIONS; i++) forget(traffic, i);
    fuzz_release(traffic->lent.packet);
    fuzz_release(traffic->echo.packet);
    tac_buffer_free(&traffic->written);
    tac_record_reader_free(&traffic->reader);
}
