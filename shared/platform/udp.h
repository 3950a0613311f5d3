/* The inside of the transport, as udp.c and discovery.c share it. */
#ifndef TAC_PLATFORM_UDP_H
#define TAC_PLATFORM_UDP_H

#include <enet/enet.h>

#include "net/record.h"
#include <tactus/udp.h>

typedef struct tac_peer_state {
    size_t in_flight[TAC_CHANNEL_COUNT];
    bool closing;
    uint32_t handshake_flushes; /* that it has spent asking to connect */
} tac_peer_state;

/* What answers discovery's probes. */
typedef struct tac_beacon {
    ENetSocket socket; /* for broadcasts, or ENET_SOCKET_NULL */
    void (*describe)(void *context, tac_advert *advert);
    void *context;
    uint8_t identity[8]; /* by which a server with several addresses is listed once */
    enet_uint32 second;
    int32_t answers; /* in that second */
} tac_beacon;

struct tac_udp {
    ENetHost *host;      /* each peer's `data` points back here */
    ENetAddress address; /* its own if it listens, and otherwise the server's */
    tac_peer_state *peers;
    const ENetPeer *latest; /* to have connected */
    ENetPacket *lent;
    int64_t bytes_received;
    tac_beacon beacon;
};

/* "HOST:PORT" or "HOST". */
bool tac_udp_parse_server(const char *server, ENetAddress *address, tac_error *error);
/* Answers the broadcasts that have come. */
void tac_beacon_serve(tac_udp *udp);

extern const tac_record_form tac_advert_form;

#endif
