/* A network in memory, on a clock that the test moves. Its transports stand in for tactus/udp.h. */
#ifndef TESTS_NET_WIRE_H
#define TESTS_NET_WIRE_H

#include "base/bytes.h"
#include "base/random.h"
#include <tactus/net.h>

/* The quality of one client's connections, in both directions. It may be changed at any time. */
typedef struct wire_quality {
    int32_t latency_ms;
    int32_t bytes_per_ms;        /* shared by the channels, as ENet's window is; 0 means no limit */
    bool cut;                    /* nothing arrives until this is cleared */
    bool holds_down;             /* likewise, but only the room's packets wait */
    int32_t damage_one_in;       /* one packet in this many has a bit flipped; 0 means none */
    bool has_unreliable_channel; /* this counts only when the client's transport is made */
    int32_t unreliable_loss_percent;
    tac_rng rng;
    const char *address;      /* the client's address; NULL means 10.0.0.2 */
    tac_buffer *tap;          /* every packet is appended to this; may be NULL */
    int32_t standby_attempts; /* how often it has tried a standby, which always fails */
    /* If this is set, it is given each packet as it is sent, and may change it. */
    void (*intercept)(void *context, bool to_room, tac_channel channel, tac_buffer *packet);
    void *context;
} wire_quality;

typedef struct wire wire;

/* The network reads the time from `now_ns`. That and each client's quality must outlive it. */
wire *wire_create(const int64_t *now_ns);
void wire_destroy(wire *network);

/* Returns a room's transport. A second call replaces the first room, whose connections
 * fall silent. */
tac_transport wire_listen(wire *network);
/* Returns a client's transport, all of whose connections have this quality. */
tac_transport wire_connect(wire *network, wire_quality *quality);
/* Makes every connection that the client with this quality has now fall silent for good. */
void wire_sever(wire *network, const wire_quality *quality);
/* Has something arrive that the other end did not send, on the latest connection with this quality.
 * TAC_ARRIVAL_CLOSED cuts the connection, and only the end that it goes to is told. */
void wire_inject(wire *network, const wire_quality *quality, bool to_room, tac_arrival_kind kind,
                 tac_channel channel, tac_bytes packet);

#endif
