/* A network in memory, on a clock that the test moves: the twin of tactus/udp.h. */
#ifndef TESTS_NET_WIRE_H
#define TESTS_NET_WIRE_H

#include "base/bytes.h"
#include "base/random.h"
#include <tactus/net.h>

/* What one client's connection is like, both ways. It may be changed at any time. */
typedef struct wire_quality {
    int32_t latency_ms;
    int32_t bytes_per_ms;  /* shared by the channels, as ENet's window is; 0 is no limit */
    bool cut;              /* nothing arrives until this is cleared */
    int32_t damage_one_in; /* packets has a byte changed, as no real transport would allow */
    tac_dice dice;
    const char *address;     /* the client's; NULL is 10.0.0.2 */
    tac_buffer *tap;         /* is given every packet; may be NULL */
    int32_t calls_elsewhere; /* counts its attempts at a standby, which all fail */
} wire_quality;

typedef struct wire wire;

/* It reads the time from `now_ns`. Both that and each quality must outlive it. */
wire *wire_create(const int64_t *now_ns);
void wire_destroy(wire *network);

/* A second call is a new server in place of the first, whose connections fall silent. */
tac_transport wire_listen(wire *network);
/* A client's, all of whose connections have that quality. */
tac_transport wire_connect(wire *network, wire_quality *quality);

#endif
