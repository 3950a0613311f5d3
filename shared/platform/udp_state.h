/* The inside of a tac_udp, which only the udp files and discovery.c may include. */
#ifndef TAC_PLATFORM_UDP_STATE_H
#define TAC_PLATFORM_UDP_STATE_H

#include "base/limits.h"
#include "platform/sockets.h"
#include "platform/udp_impairment.h"
#include "platform/udp_window.h"
#include <tactus/udp.h>

enum {
    /* A full ENet host is silent, so it has spare peers with which a full room can answer. */
    TAC_ROOM_PEERS = TAC_MAX_CONNECTIONS + 64,
    TAC_SEAT_PEERS = 4, /* a connection, an attempt at another, and those that are closing */
    /* The other two sockets are a room's wildcard and the one that hears broadcasts. */
    TAC_MAX_ENDPOINTS = TAC_MAX_WAITED_SOCKETS - 2,
};

/* What the transport keeps beside one of ENet's peers, whose `data` points here. */
typedef struct tac_peer_state {
    struct tac_endpoint *endpoint;
    ENetPeer *peer;
    int32_t connection; /* its endpoint's index times TAC_ROOM_PEERS, plus its own index */
    uint64_t order;     /* as in tac_arrival */
    bool closing;
    tac_send_window windows[TAC_RELIABLE_CHANNELS];
} tac_peer_state;

/* One socket, with the ENet host that serves it. */
typedef struct tac_endpoint {
    tac_udp *udp;
    ENetHost *host; /* in a room, its `peerCount` is the most peers that it has needed at once */
    ENetSocket socket;
    enet_uint32 address; /* that a room's socket is bound to */
    tac_peer_state *peers;
} tac_endpoint;

/* The part of a server that answers discovery probes. */
typedef struct tac_responder {
    ENetSocket socket; /* receives broadcast probes; or ENET_SOCKET_NULL */
    void (*describe)(void *context, tac_advert *advert);
    void *context;
    uint8_t identity[8]; /* random, so that a server with several addresses is listed once */
    enet_uint32 second;  /* the current one, for the rate limit */
    int32_t answers;     /* sent in that second */
} tac_responder;

struct tac_udp {
    bool listens;        /* it is a room's, and not a seat's */
    ENetAddress address; /* its own if it listens, and otherwise the server's */
    /* A room that listens on every address has this socket, and an endpoint for each address that
     * has been used. Any other transport has ENET_SOCKET_NULL here, and one endpoint. */
    ENetSocket wildcard;
    tac_endpoint endpoints[TAC_MAX_ENDPOINTS];
    int32_t endpoint_count;
    int32_t serviced;       /* the index of the endpoint that was serviced last */
    uint64_t handshakes;    /* how many have begun */
    const ENetPeer *latest; /* the peer that connected last */
    ENetPacket *lent;       /* the last packet received, which the caller may still be reading */
    int64_t bytes_received;
    tac_responder responder;
    tac_impairment *impairment; /* NULL unless a seat's transport imitates a bad link */
};

/* --- udp_endpoints.c */

/* Opens the sockets for `udp->address`, and sets its port if that was 0. If it fails,
 * tac_socket_failure says why, and tac_endpoints_close must still be called. */
bool tac_endpoints_open(tac_udp *udp);
void tac_endpoints_close(tac_udp *udp);
/* Takes the next event from any endpoint. Returns false if there is none. */
bool tac_endpoints_service(tac_udp *udp, ENetEvent *event);
/* Begins a connection, which a room makes from its own port. Returns NULL if it cannot. */
ENetPeer *tac_endpoints_connect(tac_udp *udp, const ENetAddress *address);

/* --- udp.c */

/* Parses "HOST:PORT" or "HOST", and looks the host up. */
bool tac_udp_parse_server(const char *server, ENetAddress *address, tac_error *error);

/* --- discovery.c */

/* Answers a probe from `socket`. Returns false if the datagram is not a probe. */
bool tac_responder_answer(tac_responder *responder, ENetSocket socket, tac_bytes probe,
                          const ENetAddress *sender);
/* Answers the broadcast probes that have arrived. */
void tac_responder_update(tac_udp *udp);

#endif
