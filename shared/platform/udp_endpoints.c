/* A transport's sockets and ENet hosts, and what is done to a datagram before ENet reads it.
 *
 * A client ignores an answer that comes from another address than the one that it asked, and a
 * socket that is bound to every address sends from whichever the system picks. ENet cannot name a
 * datagram's source. So a room's wildcard socket only finds out which addresses are being used.
 * Each of those gets an endpoint that is bound to it, and that receives all that follows. */
#include "base/error.h"
#include "platform/udp_state.h"

enum {
    /* With its headers, a datagram fits the 1,280 bytes that any modern link carries whole. */
    DATAGRAM_BYTES = 1200,
    SOCKET_BUFFER_BYTES = 4 << 20,
    SERVICE_TRIES = 16,
    WILDCARD_DATAGRAMS_PER_CALL = 64,
    /* The peer id in ENet's header has 12 bits. The highest marks a request to connect. */
    NO_PEER_ID = ENET_PROTOCOL_MAXIMUM_PEER_ID,
    PEER_ID_GENERATIONS = NO_PEER_ID / TAC_SEAT_PEERS,
};

enum { PASS_TO_ENET, CONSUMED }; /* what an ENet intercept returns */

static int32_t received_peer_id(const ENetHost *host)
{
    return (host->receivedData[0] << 8 | host->receivedData[1]) & NO_PEER_ID;
}

/* --- A seat's datagrams.
 *
 * ENet gives a new connection the lowest free peer, and tells connections apart by little more than
 * that peer's id. The server's late answer to an abandoned attempt would end the next attempt,
 * whose answer would end the one after, for ever. So each connection announces an id of its own,
 * and a datagram is dropped unless it carries the present id of a peer. */

static int ENET_CALLBACK intercept_for_seat(ENetHost *host, ENetEvent *event)
{
    (void)event;
    if (host->receivedDataLength < sizeof(enet_uint16)) return CONSUMED;
    int32_t id = received_peer_id(host);
    int32_t index = id % TAC_SEAT_PEERS;
    if (host->peers[index].incomingPeerID != id) return CONSUMED;
    /* ENet takes the id for an index. */
    host->receivedData[0] &= (enet_uint8) ~(NO_PEER_ID >> 8);
    host->receivedData[1] = (enet_uint8)index;
    return PASS_TO_ENET;
}

static ENetPeer *connect_seat(tac_udp *udp, const ENetAddress *address)
{
    ENetHost *host = udp->endpoints[0].host;
    uint64_t generation = udp->handshakes++ % PEER_ID_GENERATIONS;
    for (size_t i = 0; i < TAC_SEAT_PEERS; i++) {
        ENetPeer *peer = &host->peers[i];
        if (peer->state != ENET_PEER_STATE_DISCONNECTED) continue;
        peer->incomingPeerID = (enet_uint16)(generation * TAC_SEAT_PEERS + i);
        /* A restarted server knows nothing of the old connection. It could give the new one the
         * same peer and session ids, and would then accept late packets of the old one. ENet picks
         * the session id after the one that it is offered, so the client offers its latest. */
        if (!udp->latest) continue;
        peer->incomingSessionID = udp->latest->incomingSessionID;
        peer->outgoingSessionID = udp->latest->outgoingSessionID;
    }
    ENetPeer *peer = enet_host_connect(host, address, TAC_CHANNEL_COUNT, 0);
    if (peer && udp->impairment)
        peer->address =
            tac_impairment_route(udp->impairment, (int32_t)(peer - host->peers), *address);
    return peer;
}

/* --- A room's datagrams. */

/* ENet is about to give a request to connect its lowest free peer. It looks at every peer below
 * `peerCount` whenever it is serviced, so that is raised only when another peer is needed. */
static void prepare_for_handshake(tac_endpoint *endpoint)
{
    ENetHost *host = endpoint->host;
    size_t lowest = 0;
    while (lowest < TAC_ROOM_PEERS && host->peers[lowest].state != ENET_PEER_STATE_DISCONNECTED)
        lowest++;
    if (lowest == TAC_ROOM_PEERS) return;
    if (lowest == host->peerCount) host->peerCount++;
    endpoint->peers[lowest].order = ++endpoint->udp->handshakes;
}

static int ENET_CALLBACK intercept_for_room(ENetHost *host, ENetEvent *event)
{
    (void)event;
    tac_endpoint *endpoint = ((tac_peer_state *)host->peers[0].data)->endpoint;
    host->socket = endpoint->socket; /* it may have borrowed the wildcard for this datagram */
    tac_bytes datagram = {host->receivedData, host->receivedDataLength};
    if (datagram.size < sizeof(enet_uint16) ||
        tac_responder_answer(&endpoint->udp->responder, endpoint->socket, datagram,
                             &host->receivedAddress))
        return CONSUMED;
    if (received_peer_id(host) == NO_PEER_ID) prepare_for_handshake(endpoint);
    return PASS_TO_ENET;
}

/* --- Opening and closing. */

static ENetSocket create_socket(void)
{
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL) return socket;
    enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    return socket;
}

/* The endpoint takes over the socket, and closes the one that it had. */
static void set_socket(tac_endpoint *endpoint, ENetSocket socket, enet_uint32 address)
{
    enet_socket_destroy(endpoint->host->socket);
    endpoint->socket = endpoint->host->socket = socket;
    endpoint->address = address;
}

/* Returns NULL if it fails. The new endpoint must be given a socket. */
static tac_endpoint *add_endpoint(tac_udp *udp)
{
    size_t count = udp->listens ? TAC_ROOM_PEERS : TAC_SEAT_PEERS;
    ENetHost *host = enet_host_create(NULL, count, TAC_CHANNEL_COUNT, 0, 0);
    if (!host) return NULL;
    /* ENet allocates a packet's declared size when its first fragment arrives, up to these. */
    host->maximumPacketSize = TAC_MAX_PACKET_BYTES;
    host->maximumWaitingData = TAC_MAX_WAITING_BYTES;
    host->mtu = DATAGRAM_BYTES;
    host->intercept = udp->listens ? intercept_for_room : intercept_for_seat;
    int32_t first_connection = udp->endpoint_count * TAC_ROOM_PEERS;
    tac_endpoint *endpoint = &udp->endpoints[udp->endpoint_count++];
    *endpoint = (tac_endpoint){udp, host, .peers = tac_allocate(count, sizeof *endpoint->peers)};
    for (size_t i = 0; i < count; i++) {
        ENetPeer *peer = &host->peers[i];
        enet_peer_reset(peer);
        endpoint->peers[i] = (tac_peer_state){endpoint, peer, first_connection + (int32_t)i};
        peer->data = &endpoint->peers[i];
    }
    if (udp->listens) host->peerCount = 0;
    return endpoint;
}

bool tac_endpoints_open(tac_udp *udp)
{
    TAC_ASSERT(!udp->endpoint_count);
    /* The first socket is kept in `wildcard` until an endpoint takes it over. */
    ENetSocket socket = udp->wildcard = create_socket();
    if (socket == ENET_SOCKET_NULL) return false;
    bool is_wildcard = udp->listens && udp->address.host == ENET_HOST_ANY &&
                       tac_socket_note_destinations((intptr_t)socket);
    if (udp->listens &&
        (enet_socket_bind(socket, &udp->address) || enet_socket_get_address(socket, &udp->address)))
        return false;
    if (is_wildcard) return true;
    tac_endpoint *only = add_endpoint(udp);
    if (!only) return false;
    set_socket(only, socket, udp->address.host);
    udp->wildcard = ENET_SOCKET_NULL;
    return true;
}

void tac_endpoints_close(tac_udp *udp)
{
    for (tac_endpoint *at = udp->endpoints; at < udp->endpoints + udp->endpoint_count; at++) {
        for (size_t i = 0; i < at->host->peerCount; i++)
            for (int32_t c = 0; c < TAC_RELIABLE_CHANNELS; c++)
                tac_send_window_drop_held(&at->peers[i].windows[c]);
        enet_host_destroy(at->host);
        free(at->peers);
    }
    enet_socket_destroy(udp->wildcard);
    tac_impairment_destroy(udp->impairment);
}

/* --- An endpoint for each address. */

/* Two sockets can share a port only if both allow it. They allow it only while the second is bound,
 * so that another program that asks for the port is still told that it is in use. */
static ENetSocket bind_beside_wildcard(const tac_udp *udp, enet_uint32 address)
{
    ENetSocket socket = create_socket();
    if (socket == ENET_SOCKET_NULL) return socket;
    enet_socket_set_option(udp->wildcard, ENET_SOCKOPT_REUSEADDR, 1);
    enet_socket_set_option(socket, ENET_SOCKOPT_REUSEADDR, 1);
    bool bound = !enet_socket_bind(socket, &(ENetAddress){address, udp->address.port});
    enet_socket_set_option(socket, ENET_SOCKOPT_REUSEADDR, 0);
    enet_socket_set_option(udp->wildcard, ENET_SOCKOPT_REUSEADDR, 0);
    if (!bound) enet_socket_destroy(socket);
    return bound ? socket : ENET_SOCKET_NULL;
}

static bool is_idle(const tac_endpoint *endpoint)
{
    for (size_t i = 0; i < endpoint->host->peerCount; i++)
        if (endpoint->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) return false;
    return true;
}

/* Returns the endpoint that is bound to the address. If there is none it adds one, or at the limit
 * it moves one that has no connections. Returns NULL if it cannot. */
static tac_endpoint *endpoint_at(tac_udp *udp, enet_uint32 address)
{
    tac_endpoint *chosen = NULL;
    for (tac_endpoint *at = udp->endpoints; at < udp->endpoints + udp->endpoint_count; at++) {
        if (at->address == address) return at;
        if (!chosen && udp->endpoint_count == TAC_MAX_ENDPOINTS && is_idle(at)) chosen = at;
    }
    if (address == ENET_HOST_ANY || (!chosen && udp->endpoint_count == TAC_MAX_ENDPOINTS))
        return NULL;
    ENetSocket socket = bind_beside_wildcard(udp, address);
    if (socket == ENET_SOCKET_NULL) return NULL;
    if (!chosen) chosen = add_endpoint(udp);
    if (chosen)
        set_socket(chosen, socket, address);
    else
        enet_socket_destroy(socket);
    return chosen;
}

/* Returns the address from which the system would send to this one, or ENET_HOST_ANY. */
static enet_uint32 source_for(const ENetAddress *address)
{
    ENetAddress own = {ENET_HOST_ANY};
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket != ENET_SOCKET_NULL && !enet_socket_connect(socket, address))
        enet_socket_get_address(socket, &own);
    enet_socket_destroy(socket);
    return own.host;
}

ENetPeer *tac_endpoints_connect(tac_udp *udp, const ENetAddress *address)
{
    if (!udp->listens) return connect_seat(udp, address);
    tac_endpoint *endpoint =
        udp->wildcard == ENET_SOCKET_NULL ? udp->endpoints : endpoint_at(udp, source_for(address));
    if (!endpoint) return NULL;
    prepare_for_handshake(endpoint);
    return enet_host_connect(endpoint->host, address, TAC_CHANNEL_COUNT, 0);
}

/* --- Servicing. */

/* An ENet failure is not fatal: one oversized datagram from anyone causes it, as does a failed
 * send. */
static bool service(tac_endpoint *endpoint, ENetEvent *event, int32_t tries)
{
    int result = -1;
    for (; result < 0 && tries; tries--) result = enet_host_service(endpoint->host, event, 0);
    endpoint->udp->bytes_received += endpoint->host->totalReceivedData;
    endpoint->host->totalReceivedData = 0;
    return result > 0;
}

/* Each datagram that has come to the wildcard is read by the endpoint for its destination, which
 * borrows that socket until it has read one. */
static bool service_wildcard(tac_udp *udp, ENetEvent *event)
{
    uint32_t address = 0;
    for (int32_t i = 0; i < WILDCARD_DATAGRAMS_PER_CALL &&
                        tac_socket_peek_destination((intptr_t)udp->wildcard, &address);
         i++) {
        tac_endpoint *endpoint = endpoint_at(udp, address);
        if (!endpoint) {
            uint8_t dropped;
            ENetBuffer buffer = {.data = &dropped, .dataLength = sizeof dropped};
            enet_socket_receive(udp->wildcard, &(ENetAddress){0}, &buffer, 1);
            continue;
        }
        endpoint->host->socket = udp->wildcard;
        bool has_event = service(endpoint, event, 1);
        endpoint->host->socket = endpoint->socket;
        if (has_event) return true;
    }
    return false;
}

/* The endpoints take turns to read their sockets, so that a busy one cannot starve the others. */
bool tac_endpoints_service(tac_udp *udp, ENetEvent *event)
{
    if (udp->endpoint_count &&
        enet_host_check_events(udp->endpoints[udp->serviced].host, event) > 0)
        return true;
    tac_impairment_pump(udp->impairment);
    for (int32_t i = 0; i < udp->endpoint_count; i++) {
        udp->serviced = (udp->serviced + 1) % udp->endpoint_count;
        if (service(&udp->endpoints[udp->serviced], event, SERVICE_TRIES)) return true;
    }
    return udp->wildcard != ENET_SOCKET_NULL && service_wildcard(udp, event);
}
