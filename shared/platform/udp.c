/* The transport over ENet. A connection's number is the index of its peer in the ENet host. */
#include <enet/enet.h>
#include <enet/time.h>
#include <sodium.h>

#include "base/fixed.h"
#include "net/protocol/record.h"
#include "platform/clock.h"
#include "platform/sockets.h"
#include "platform/udp_state.h"

enum {
    SPARE_PEERS = 64, /* a full ENet host is silent, so these let a full room answer */
    FREE_PEERS = 32,  /* spare peers that unfinished handshakes may not fill */
    SEAT_PEERS = 4,   /* a connection, an attempt at another, and those that are closing */
    /* With its headers, a datagram fits the 1,280 bytes that any modern link carries whole. */
    DATAGRAM_BYTES = 1200,
    MAX_WAITING_BYTES = 512 << 10, /* from one peer, received but not yet deliverable */
    SOCKET_BUFFER_BYTES = 4 << 20,
    MAX_HOST_NAME_BYTES = 255,
    LONGEST_WAIT_MS = 10, /* ENet resends only while it is being serviced */
    CLOSING_MS = 1000,
    HANDSHAKE_MS = 3000,
    LEAST_BACKOFF_MS = 250,
    SERVICE_TRIES = 16,
    LOSS_SAMPLE_PACKETS = 40,
    NS_PER_MS = 1000000,
};

static tac_udp *create(size_t peer_count, tac_error *error)
{
    ENetHost *host = sodium_init() < 0 || enet_initialize()
                         ? NULL
                         : enet_host_create(NULL, peer_count, TAC_CHANNEL_COUNT, 0, 0);
    if (!host) {
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot open a socket: %s", tac_socket_failure());
        return NULL;
    }
    /* ENet allocates a packet's declared size when its first fragment arrives, up to these limits.
     */
    host->maximumPacketSize = TAC_MAX_PACKET_BYTES;
    host->maximumWaitingData = MAX_WAITING_BYTES;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_BROADCAST, 0);
    tac_udp *udp = TAC_NEW(tac_udp);
    udp->host = host;
    udp->responder.socket = ENET_SOCKET_NULL;
    host->mtu = DATAGRAM_BYTES;
    for (size_t i = 0; i < peer_count; i++) {
        enet_peer_reset(&host->peers[i]);
        host->peers[i].data = udp;
    }
    udp->peers = tac_allocate(peer_count, sizeof *udp->peers);
    return udp;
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
    tac_udp *udp = create(TAC_MAX_CONNECTIONS + SPARE_PEERS, error);
    if (!udp) return NULL;
    /* The socket is bound here because enet_host_create does not say why binding failed. */
    if (enet_socket_bind(udp->host->socket, &own) ||
        enet_socket_get_address(udp->host->socket, &own)) {
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot listen on %s:%u: %s",
                      address ? address : "0.0.0.0", port, tac_socket_failure());
        tac_udp_destroy(udp);
        return NULL;
    }
    udp->address = own;
    return udp;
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
    if (!tac_udp_parse_server(server, &address, error)) return NULL;
    tac_udp *udp = create(SEAT_PEERS, error);
    if (udp) udp->address = address;
    return udp;
}

/* A restarted server knows nothing of the old connection. It could give the new one the same peer
 * and session ids, and would then accept late packets of the old one. ENet picks the session id
 * after the one that it is offered, so the client offers its latest. */
static void offer_latest_session(const tac_udp *udp)
{
    for (size_t i = 0; udp->latest && i < udp->host->peerCount; i++) {
        ENetPeer *peer = &udp->host->peers[i];
        if (peer->state != ENET_PEER_STATE_DISCONNECTED) continue;
        peer->incomingSessionID = udp->latest->incomingSessionID;
        peer->outgoingSessionID = udp->latest->outgoingSessionID;
    }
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
    offer_latest_session(udp);
    ENetPeer *peer = enet_host_connect(udp->host, &address, TAC_CHANNEL_COUNT, 0);
    if (!peer) return -1;
    udp->peers[peer - udp->host->peers].closing = false;
    return (int32_t)(peer - udp->host->peers);
}

static void udp_abandon(void *context, int32_t connection)
{
    enet_peer_reset(&((tac_udp *)context)->host->peers[connection]);
}

/* Takes ENet's next event. An ENet failure is not fatal: one oversized datagram from anyone causes
 * it, as does a failed send. */
static bool service(tac_udp *udp, ENetEvent *event)
{
    if (udp->lent) enet_packet_destroy(udp->lent);
    udp->lent = NULL;
    int result = -1;
    for (int tries = 0; result < 0 && tries < SERVICE_TRIES; tries++)
        result = enet_host_service(udp->host, event, 0);
    udp->bytes_received += udp->host->totalReceivedData;
    udp->host->totalReceivedData = 0;
    if (result > 0 && event->type == ENET_EVENT_TYPE_RECEIVE) udp->lent = event->packet;
    return result > 0;
}

static bool udp_receive(void *context, tac_arrival *arrival)
{
    tac_udp *udp = context;
    for (ENetEvent event; service(udp, &event);) {
        *arrival = (tac_arrival){TAC_ARRIVAL_CLOSED, (int32_t)(event.peer - udp->host->peers)};
        tac_peer_state *state = &udp->peers[arrival->connection];
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            arrival->kind = TAC_ARRIVAL_OPENED;
            state->closing = false;
            udp->latest = event.peer;
            disable_timeouts(event.peer);
            /* This turns ENet's throttle off. It takes any rise in the round trip for congestion,
             * and the stream has flow control of its own. */
            enet_peer_throttle_configure(event.peer, 5000, 2, 0);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            arrival->kind = TAC_ARRIVAL_PACKET;
            arrival->channel = event.channelID ? TAC_CHANNEL_STREAM : TAC_CHANNEL_CONTROL;
            arrival->packet = (tac_bytes){event.packet->data, event.packet->dataLength};
        }
        if (!state->closing) return true;
    }
    return false;
}

/* ENet frees a reliable packet when it is acknowledged, and keeps no count of its own. */
static void count_delivered(ENetPacket *packet)
{
    *(size_t *)packet->userData -= packet->dataLength;
}

static void udp_send(void *context, int32_t connection, tac_channel channel, tac_bytes bytes)
{
    tac_udp *udp = context;
    ENetPacket *packet = enet_packet_create(bytes.data, bytes.size, ENET_PACKET_FLAG_RELIABLE);
    TAC_ASSERT(packet);
    udp->peers[connection].in_flight[channel] += bytes.size;
    packet->userData = &udp->peers[connection].in_flight[channel];
    packet->freeCallback = count_delivered;
    /* It fails if the peer has gone or lacks the channel. The packet is then still ours. */
    if (enet_peer_send(&udp->host->peers[connection], (enet_uint8)channel, packet))
        enet_packet_destroy(packet);
}

/* ENet doubles its wait for each loss of the same packet, without end, and everything behind that
 * packet waits too. A few losses in a row would stall a stream for many seconds. */
static void limit_backoff(ENetPeer *peer)
{
    enet_uint32 longest = 2 * peer->roundTripTime + 4 * peer->roundTripTimeVariance;
    if (longest < LEAST_BACKOFF_MS) longest = LEAST_BACKOFF_MS;
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent);
         at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > longest) command->roundTripTimeout = longest;
        /* ENet looks for losses only at `nextTimeout`, so that must come forward too. */
        enet_uint32 due = command->sentTime + command->roundTripTimeout;
        if (ENET_TIME_LESS(due, peer->nextTimeout)) peer->nextTimeout = due;
    }
}

static void drop_oldest_handshake(tac_udp *udp)
{
    size_t oldest = 0;
    for (size_t i = 1; i < udp->host->peerCount; i++)
        if (udp->peers[i].handshake_flushes > udp->peers[oldest].handshake_flushes) oldest = i;
    udp->peers[oldest].handshake_flushes = 0;
    enet_peer_reset(&udp->host->peers[oldest]);
}

static void udp_flush(void *context)
{
    tac_udp *udp = context;
    enet_host_flush(udp->host);
    int32_t free_peers = 0;
    int32_t handshakes = 0;
    for (size_t i = 0; i < udp->host->peerCount; i++) {
        ENetPeer *peer = &udp->host->peers[i];
        if (peer->state == ENET_PEER_STATE_CONNECTED) limit_backoff(peer);
        bool in_handshake = peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
        if (in_handshake) enet_peer_timeout(peer, 0, HANDSHAKE_MS, HANDSHAKE_MS);
        udp->peers[i].handshake_flushes = in_handshake ? udp->peers[i].handshake_flushes + 1 : 0;
        handshakes += in_handshake;
        free_peers += peer->state == ENET_PEER_STATE_DISCONNECTED;
    }
    /* Attempts that their senders never finish must not fill the host. */
    for (; free_peers < FREE_PEERS && handshakes > FREE_PEERS; free_peers++, handshakes--)
        drop_oldest_handshake(udp);
    tac_responder_update(udp);
}

static tac_route udp_route(void *context, int32_t connection)
{
    const ENetPeer *peer = &((tac_udp *)context)->host->peers[connection];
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
    return ((tac_udp *)context)->peers[connection].in_flight[channel];
}

static void udp_close(void *context, int32_t connection)
{
    tac_udp *udp = context;
    ENetPeer *peer = &udp->host->peers[connection];
    udp->peers[connection].closing = true;
    enet_peer_timeout(peer, 0, 2 * CLOSING_MS, 2 * CLOSING_MS);
    enet_peer_disconnect_later(peer, 0);
}

tac_transport tac_udp_transport(tac_udp *udp)
{
    TAC_ASSERT(udp);
    return (tac_transport){udp,       udp_receive, udp_send,   udp_flush, udp_in_flight,
                           udp_close, udp_route,   udp_random, udp_open,  udp_abandon};
}

uint16_t tac_udp_port(const tac_udp *udp) { return udp->address.port; }
int64_t tac_udp_bytes_received(const tac_udp *udp) { return udp->bytes_received; }

int64_t tac_udp_wait(tac_udp *udp, int64_t until_ns)
{
    int64_t now_ns = tac_clock_ns();
    if (until_ns <= now_ns) return now_ns;
    int64_t wait_ms = (until_ns - now_ns - 1) / NS_PER_MS + 1;
    tac_sockets_wait((intptr_t)udp->host->socket, (intptr_t)udp->responder.socket,
                     wait_ms < LONGEST_WAIT_MS ? (int32_t)wait_ms : LONGEST_WAIT_MS);
    return tac_clock_ns();
}

static bool is_anyone_closing(const tac_udp *udp)
{
    for (size_t i = 0; i < udp->host->peerCount; i++)
        if (udp->peers[i].closing && udp->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED)
            return true;
    return false;
}

void tac_udp_destroy(tac_udp *udp)
{
    if (!udp) return;
    enet_uint32 began_ms = enet_time_get();
    for (ENetEvent event; enet_time_get() - began_ms < CLOSING_MS && is_anyone_closing(udp);) {
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        if (!service(udp, &event)) enet_socket_wait(udp->host->socket, &condition, LONGEST_WAIT_MS);
    }
    enet_socket_destroy(udp->responder.socket);
    if (udp->lent) enet_packet_destroy(udp->lent);
    enet_host_destroy(udp->host);
    enet_deinitialize();
    free(udp->peers);
    free(udp);
}
