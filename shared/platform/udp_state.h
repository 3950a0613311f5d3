/* The inside of a tac_udp, which only udp.c and discovery.c may include. */
#ifndef TAC_PLATFORM_UDP_STATE_H
#define TAC_PLATFORM_UDP_STATE_H

#include <enet/enet.h>

#include <tactus/udp.h>

typedef struct tac_peer_state {
    size_t in_flight[TAC_CHANNEL_COUNT]; /* bytes that were sent and are not yet acknowledged */
    bool closing;
    uint32_t handshake_flushes; /* the age of an unfinished handshake, counted in flushes */
} tac_peer_state;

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
    ENetHost *host;      /* each peer's `data` points back here */
    ENetAddress address; /* its own if it listens, and otherwise the server's */
    tac_peer_state *peers;
    const ENetPeer *latest; /* the peer that connected last */
    ENetPacket *lent;       /* the last packet received, which the caller may still be reading */
    int64_t bytes_received;
    tac_responder responder;
};

/* Parses "HOST:PORT" or "HOST", and looks the host up. */
bool tac_udp_parse_server(const char *server, ENetAddress *address, tac_error *error);
/* Answers the broadcast probes that have arrived. */
void tac_responder_update(tac_udp *udp);

#endif
