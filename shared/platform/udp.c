/* The transport over ENet: its connections, from the handshake to the close. */
#include <enet/enet.h>
#include <enet/time.h>
#include <sodium.h>

#include "base/fixed.h"
#include "net/protocol/record.h"
#include "platform/clock.h"
#include "platform/udp_state.h"

enum {
    FREE_PEERS = 32, /* spare peers that unfinished handshakes may not fill */
    MAX_HOST_NAME_BYTES = 255,
    LONGEST_WAIT_MS = 10, /* ENet resends only while it is being serviced */
    CLOSING_MS = 1000,
    HANDSHAKE_MS = 3000,
    LEAST_BACKOFF_MS = 250,
    LONGEST_CONTROL_BACKOFF_MS = 1000,
    LOSS_SAMPLE_PACKETS = 40,
    FRAGMENT_HEADER_BYTES = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment),
    NS_PER_MS = 1000000,
};

/* `name` is the address as the caller gave it, or NULL for a seat's transport. */
static tac_udp *create(ENetAddress address, const char *name, tac_error *error)
{
    if (sodium_init() < 0 || enet_initialize()) {
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot open a socket: %s", tac_socket_failure());
        return NULL;
    }
    tac_udp *udp = TAC_NEW(tac_udp);
    udp->listens = name;
    udp->address = address;
    udp->responder.socket = ENET_SOCKET_NULL;
    if (tac_endpoints_open(udp)) return udp;
    if (name)
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot listen on %s:%u: %s", name, address.port,
                      tac_socket_failure());
    else
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot open a socket: %s", tac_socket_failure());
    tac_udp_destroy(udp);
    return NULL;
}

static tac_peer_state *state_of(void *context, int32_t connection)
{
    const tac_udp *udp = context;
    return &udp->endpoints[connection / TAC_ROOM_PEERS].peers[connection % TAC_ROOM_PEERS];
}

static bool resolve(const char *name, ENetAddress *address, tac_error *error)
{
    return !enet_address_set_host_ip(address, name) || !enet_address_set_host(address, name) ||
           TAC_FAIL(error, TAC_ERROR_NETWORK,
                    "cannot find an IPv4 address for '%s'; check the spelling, or use the numbers "
                    "that 'tactus discover' lists",
                    name);
}

tac_udp *tac_udp_listen(const char *address, uint16_t port, tac_error *error)
{
    ENetAddress own = {ENET_HOST_ANY, port};
    if (address && !resolve(address, &own, error)) return NULL;
    return create(own, address ? address : "0.0.0.0", error);
}

bool tac_udp_parse_server(const char *server, ENetAddress *address, tac_error *error)
{
    TAC_ASSERT(server);
    size_t length = strcspn(server, ":");
    const char *digits = server + length + 1;
    int32_t port = TAC_DEFAULT_PORT;
    if (!length || length > MAX_HOST_NAME_BYTES ||
        (server[length] &&
         !(tac_int_parse(digits, strlen(digits), &port) && port >= 1 && port <= UINT16_MAX)))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "expected HOST:PORT, with a name or an IPv4 address and a port from 1 to "
                        "65535, not '%s'",
                        server);
    char name[MAX_HOST_NAME_BYTES + 1] = {0};
    memcpy(name, server, length);
    address->port = (uint16_t)port;
    return resolve(name, address, error);
}

/* ENet's own timeouts drop lossy links that still work, so liveness is left to the heartbeat. */
static void disable_timeouts(ENetPeer *peer) { enet_peer_timeout(peer, 4096, 3600000, 3600000); }

tac_udp *tac_udp_connect(const char *server, tac_error *error)
{
    ENetAddress address = {0};
    return tac_udp_parse_server(server, &address, error) ? create(address, NULL, error) : NULL;
}

bool tac_udp_impair(tac_udp *udp, int32_t lag_ms, int32_t loss_percent, tac_error *error)
{
    if (udp->listens || udp->impairment || udp->handshakes)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "only a seat's unused socket can imitate a bad link");
    if (lag_ms < 0 || lag_ms > TAC_MAX_LAG_MS || loss_percent < 0 || loss_percent > 100)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "the lag is from 0 to %d ms, and the loss from 0 to 100%%", TAC_MAX_LAG_MS);
    udp->impairment =
        tac_impairment_create(udp->endpoints[0].socket, TAC_SEAT_PEERS, lag_ms, loss_percent);
    return udp->impairment ||
           TAC_FAIL(error, TAC_ERROR_NETWORK, "cannot open a socket: %s", tac_socket_failure());
}

/* `elsewhere` comes from a server. It must be a numeric address, since a look-up could block. */
static int32_t udp_open(void *context, const char *elsewhere)
{
    tac_udp *udp = context;
    ENetAddress address = udp->address;
    if (elsewhere) {
        char numbers[sizeof(tac_route){0}.address];
        size_t length = strcspn(elsewhere, ":");
        const char *digits = elsewhere + length + (elsewhere[length] != 0);
        int32_t port = 0;
        tac_label_copy(numbers, sizeof numbers, (tac_bytes){(const uint8_t *)elsewhere, length});
        if ((length && enet_address_set_host_ip(&address, numbers)) ||
            !tac_int_parse(digits, strlen(digits), &port) || port < 1 || port > UINT16_MAX)
            return -1;
        address.port = (uint16_t)port;
    }
    ENetPeer *peer = tac_endpoints_connect(udp, &address);
    if (!peer) return -1;
    tac_peer_state *state = peer->data;
    state->closing = false;
    return state->connection;
}

static void drop_held(tac_peer_state *state)
{
    for (int32_t c = 0; c < TAC_RELIABLE_CHANNELS; c++)
        tac_send_window_drop_held(&state->windows[c]);
}

static void udp_abandon(void *context, int32_t connection)
{
    tac_peer_state *state = state_of(context, connection);
    enet_peer_reset(state->peer);
    drop_held(state);
}

static bool service(tac_udp *udp, ENetEvent *event)
{
    if (udp->lent) enet_packet_destroy(udp->lent);
    udp->lent = NULL;
    if (!tac_endpoints_service(udp, event)) return false;
    /* Whatever is held at the start or the end of a connection has nowhere to go. */
    if (event->type == ENET_EVENT_TYPE_RECEIVE)
        udp->lent = event->packet;
    else
        drop_held(event->peer->data);
    return true;
}

static bool udp_receive(void *context, tac_arrival *arrival)
{
    tac_udp *udp = context;
    for (ENetEvent event; service(udp, &event);) {
        tac_peer_state *state = event.peer->data;
        *arrival = (tac_arrival){TAC_ARRIVAL_CLOSED, state->connection};
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            arrival->kind = TAC_ARRIVAL_OPENED;
            arrival->order = state->order;
            state->closing = false;
            udp->latest = event.peer;
            disable_timeouts(event.peer);
            /* This turns ENet's throttle off. It takes any rise in the round trip for congestion,
             * and the stream has flow control of its own. */
            enet_peer_throttle_configure(event.peer, 5000, 2, 0);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            arrival->kind = TAC_ARRIVAL_PACKET;
            arrival->channel = (tac_channel)event.channelID;
            arrival->packet = (tac_bytes){event.packet->data, event.packet->dataLength};
        }
        if (!state->closing) return true;
    }
    return false;
}

/* ENet would cut a packet that exceeds the peer's datagrams into reliable fragments. */
static void send_unreliable(ENetPeer *peer, tac_bytes bytes)
{
    if (bytes.size + FRAGMENT_HEADER_BYTES > peer->mtu) return;
    ENetPacket *packet = enet_packet_create(bytes.data, bytes.size, ENET_PACKET_FLAG_UNSEQUENCED);
    TAC_ASSERT(packet);
    if (enet_peer_send(peer, TAC_CHANNEL_UNRELIABLE, packet)) enet_packet_destroy(packet);
}

static void udp_send(void *context, int32_t connection, tac_channel channel, tac_bytes bytes)
{
    tac_peer_state *state = state_of(context, connection);
    if (channel == TAC_CHANNEL_UNRELIABLE) {
        send_unreliable(state->peer, bytes);
        return;
    }
    tac_send_window_add(&state->windows[channel], bytes);
    tac_send_window_release(&state->windows[channel], state->peer, channel);
}

/* A connection that is closing is disconnected once ENet has been given all its packets. */
static void release_held(tac_peer_state *state)
{
    bool holds = false;
    for (int32_t c = 0; c < TAC_RELIABLE_CHANNELS; c++) {
        if (!state->windows[c].first_held) continue;
        tac_send_window_release(&state->windows[c], state->peer, (tac_channel)c);
        holds |= state->windows[c].first_held != NULL;
    }
    if (state->closing && !holds && state->peer->state == ENET_PEER_STATE_CONNECTED)
        enet_peer_disconnect_later(state->peer, 0);
}

/* ENet doubles its wait for each loss of the same packet, without end, and everything behind that
 * packet waits too. A few losses in a row would stall a stream for many seconds.
 *
 * ENet also counts the time that a process was stalled as round trip, and learns better only from
 * the next acknowledgement. So the control channel, whose packets are small, has a fixed limit. */
static void limit_backoff(ENetPeer *peer)
{
    enet_uint32 longest = 2 * peer->roundTripTime + 4 * peer->roundTripTimeVariance;
    if (longest < LEAST_BACKOFF_MS) longest = LEAST_BACKOFF_MS;
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent);
         at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > longest) command->roundTripTimeout = longest;
        if (command->command.header.channelID == TAC_CHANNEL_CONTROL &&
            command->roundTripTimeout > LONGEST_CONTROL_BACKOFF_MS)
            command->roundTripTimeout = LONGEST_CONTROL_BACKOFF_MS;
        /* ENet looks for losses only at `nextTimeout`, so that must come forward too. */
        enet_uint32 due = command->sentTime + command->roundTripTimeout;
        if (ENET_TIME_LESS(due, peer->nextTimeout)) peer->nextTimeout = due;
    }
}

static void drop_oldest_handshake(tac_endpoint *endpoint)
{
    const tac_peer_state *oldest = NULL;
    for (size_t i = 0; i < endpoint->host->peerCount; i++) {
        const tac_peer_state *state = &endpoint->peers[i];
        if (state->peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT &&
            (!oldest || state->order < oldest->order))
            oldest = state;
    }
    if (oldest) enet_peer_reset(oldest->peer);
}

static void flush_endpoint(tac_endpoint *endpoint)
{
    ENetHost *host = endpoint->host;
    for (size_t i = 0; i < host->peerCount; i++) release_held(&endpoint->peers[i]);
    enet_host_flush(host);
    int32_t free_peers = TAC_ROOM_PEERS;
    int32_t handshakes = 0;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_CONNECTED) limit_backoff(peer);
        bool in_handshake = peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
        if (in_handshake) enet_peer_timeout(peer, 0, HANDSHAKE_MS, HANDSHAKE_MS);
        handshakes += in_handshake;
        free_peers -= peer->state != ENET_PEER_STATE_DISCONNECTED;
    }
    /* Attempts that their senders never finish must not fill the host. */
    for (; free_peers < FREE_PEERS && handshakes > FREE_PEERS; free_peers++, handshakes--)
        drop_oldest_handshake(endpoint);
}

static void udp_flush(void *context)
{
    tac_udp *udp = context;
    for (int32_t i = 0; i < udp->endpoint_count; i++) flush_endpoint(&udp->endpoints[i]);
    tac_impairment_pump(udp->impairment);
    tac_responder_update(udp);
}

static tac_route udp_route(void *context, int32_t connection)
{
    const ENetPeer *peer = state_of(context, connection)->peer;
    /* ENet updates packetLoss only every ten seconds, so the counts since then are preferred. */
    uint64_t loss = peer->packetsSent >= LOSS_SAMPLE_PACKETS
                        ? UINT64_C(1000) * peer->packetsLost / peer->packetsSent
                        : UINT64_C(1000) * peer->packetLoss / ENET_PEER_PACKET_LOSS_SCALE;
    tac_route route = {.round_trip_ms = (int32_t)(peer->roundTripTime & INT32_MAX),
                       .loss_thousandths = loss < 1000 ? (int32_t)loss : 1000};
    enet_address_get_host_ip(&peer->address, route.address, sizeof route.address);
    return route;
}

static void udp_random(void *context, void *out, size_t size)
{
    (void)context;
    randombytes_buf(out, size);
}

static size_t udp_in_flight(void *context, int32_t connection, tac_channel channel)
{
    if (channel == TAC_CHANNEL_UNRELIABLE) return 0;
    return state_of(context, connection)->windows[channel].unacknowledged_bytes;
}

static void udp_close(void *context, int32_t connection)
{
    tac_peer_state *state = state_of(context, connection);
    state->closing = true;
    enet_peer_timeout(state->peer, 0, 2 * CLOSING_MS, 2 * CLOSING_MS);
    if (state->peer->state == ENET_PEER_STATE_CONNECTED)
        release_held(state);
    else
        enet_peer_disconnect_later(state->peer, 0);
}

tac_transport tac_udp_transport(tac_udp *udp)
{
    TAC_ASSERT(udp);
    return (tac_transport){udp,
                           udp_receive,
                           udp_send,
                           udp_flush,
                           udp_in_flight,
                           udp_close,
                           udp_route,
                           udp_random,
                           udp_open,
                           udp_abandon,
                           .has_unreliable_channel = true};
}

uint16_t tac_udp_port(const tac_udp *udp) { return udp->address.port; }
int64_t tac_udp_bytes_received(const tac_udp *udp) { return udp->bytes_received; }

int64_t tac_udp_wait(tac_udp *udp, int64_t until_ns)
{
    int64_t now_ns = tac_clock_ns();
    if (until_ns <= now_ns) return now_ns;
    int64_t left_ms = (until_ns - now_ns - 1) / NS_PER_MS + 1;
    int32_t wait_ms = left_ms < LONGEST_WAIT_MS ? (int32_t)left_ms : LONGEST_WAIT_MS;
    intptr_t sockets[TAC_MAX_WAITED_SOCKETS];
    int32_t count = 0;
    for (; count < udp->endpoint_count; count++)
        sockets[count] = (intptr_t)udp->endpoints[count].socket;
    if (udp->wildcard != ENET_SOCKET_NULL) sockets[count++] = (intptr_t)udp->wildcard;
    if (udp->responder.socket != ENET_SOCKET_NULL)
        sockets[count++] = (intptr_t)udp->responder.socket;
    if (udp->impairment)
        count += tac_impairment_prepare_wait(udp->impairment, sockets + count, &wait_ms);
    tac_sockets_wait(sockets, count, wait_ms);
    return tac_clock_ns();
}

/* Returns an endpoint that has a connection that is closing, or NULL. */
static const tac_endpoint *find_closing(const tac_udp *udp)
{
    for (const tac_endpoint *at = udp->endpoints; at < udp->endpoints + udp->endpoint_count; at++)
        for (size_t i = 0; i < at->host->peerCount; i++)
            if (at->peers[i].closing && at->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED)
                return at;
    return NULL;
}

void tac_udp_destroy(tac_udp *udp)
{
    if (!udp) return;
    /* The room that would describe itself has gone. */
    udp->responder.describe = NULL;
    enet_uint32 began_ms = enet_time_get();
    for (const tac_endpoint *closing = find_closing(udp);
         closing && enet_time_get() - began_ms < CLOSING_MS; closing = find_closing(udp)) {
        ENetEvent event;
        if (service(udp, &event)) continue;
        udp_flush(udp);
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        enet_socket_wait(closing->socket, &condition, LONGEST_WAIT_MS);
    }
    enet_socket_destroy(udp->responder.socket);
    if (udp->lent) enet_packet_destroy(udp->lent);
    tac_endpoints_close(udp);
    enet_deinitialize();
    free(udp);
}
