/* Someone on the network who has no keys, but can get any packet or disconnect past ENet. The
 * forger works between ENet and a room or a seat, which is where such a packet would come out. */
#include "soak.h"

enum { KEPT_PACKETS = 8, KEPT_BYTES = 256 };

typedef struct kept_packet {
    size_t size;
    uint8_t bytes[KEPT_BYTES];
} kept_packet;

/* This is global because a transport's context is taken, and a process has one network at a time.
 */
static struct {
    soak *soak;
    int32_t one_in;
    tac_rng rng;
    kept_packet overheard[KEPT_PACKETS]; /* from any connection, in either direction */
    kept_packet forged;
    /* The forgery is delivered after the real packet, if that end's next call is at the
     * same moment. */
    tac_arrival next;
    const void *next_for;
    int64_t next_ms;
} forger; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

void forger_set(soak *s, int32_t one_in)
{
    memset(&forger, 0, sizeof forger);
    forger.soak = s;
    forger.one_in = one_in;
    forger.rng.state = tac_mix64(~s->seed);
}

static int32_t roll(int32_t count) { return tac_rng_between(&forger.rng, 0, count - 1); }

static void copy_packet(kept_packet *kept, tac_bytes packet)
{
    kept->size = packet.size < KEPT_BYTES ? packet.size : KEPT_BYTES;
    memcpy(kept->bytes, packet.data, kept->size);
}

/* Returns the real packet with a bit changed, a plain goodbye, or one that was overheard, which may
 * be a repeat or a reflection. */
static tac_bytes forge(tac_bytes real, bool may_be_plain)
{
    static const uint8_t goodbye[] = {TAC_FLAG_PLAIN, 0x93, TAC_MESSAGE_GOODBYE, TAC_GOODBYE_KICKED,
                                      0xa0};
    kept_packet *forged = &forger.forged;
    int32_t choice = roll(3);
    if (choice == 0 && may_be_plain) return (tac_bytes){goodbye, sizeof goodbye};
    if (choice == 1) {
        copy_packet(forged, real);
        int32_t at = 1 + roll((int32_t)forged->size - 1);
        forged->bytes[at] ^= (uint8_t)(1 << roll(8));
    } else {
        *forged = forger.overheard[roll(KEPT_PACKETS)];
    }
    return (tac_bytes){forged->bytes, forged->size};
}

static void attack(const tac_transport *real, tac_arrival *arrival)
{
    counters *counts = forger.soak->counters;
    int32_t choice = roll(100);
    if (choice == 0) {
        counts->forged_disconnects++;
        trace(forger.soak, "forger: breaks a connection");
        real->abandon(real->context, arrival->connection);
        *arrival = (tac_arrival){TAC_ARRIVAL_CLOSED, arrival->connection};
    } else if (choice < 3) {
        /* This may be the packet that ends a first handshake, which a plain goodbye may refuse. */
        counts->displacements++;
        trace(forger.soak, "forger: displaces a packet on channel %d", arrival->channel);
        arrival->packet = forge(arrival->packet, false);
    } else {
        counts->forgeries++;
        copy_packet(&forger.overheard[roll(KEPT_PACKETS)], arrival->packet);
        forger.next = *arrival;
        forger.next.channel = (tac_channel)roll(TAC_CHANNEL_COUNT);
        forger.next.packet = forge(arrival->packet, true);
        forger.next_for = real->context;
        forger.next_ms = lan_now_ms();
    }
}

static bool receive(void *udp, tac_arrival *arrival)
{
    bool has_forgery = forger.next_for == udp && forger.next_ms == lan_now_ms();
    forger.next_for = NULL;
    if (has_forgery) {
        *arrival = forger.next;
        return true;
    }
    tac_transport real = tac_udp_transport(udp);
    if (!real.receive(udp, arrival)) return false;
    if (forger.one_in && arrival->kind == TAC_ARRIVAL_PACKET &&
        arrival->packet.data[0] != TAC_FLAG_PLAIN && !roll(forger.one_in))
        attack(&real, arrival);
    return true;
}

tac_transport forger_transport(tac_udp *udp)
{
    /* The new transport may have the address of one that a forgery was waiting for. */
    forger.next_for = NULL;
    tac_transport transport = lan_transport(udp);
    transport.receive = receive;
    return transport;
}
