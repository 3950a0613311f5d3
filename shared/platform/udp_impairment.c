/* The relays that delay and drop a seat's datagrams. */
#include "platform/udp_impairment.h"

#include <sodium.h>

#include "base/bytes.h"
#include "base/duration.h"
#include "platform/clock.h"

enum { MAX_DELAYED_DATAGRAMS = 8192, READS_PER_PUMP = 256, LOOPBACK = 0x7f000001 };

typedef struct relay {
    ENetSocket socket;
    ENetAddress address, server;
} relay;

typedef struct delayed_datagram {
    int64_t due_ns;
    ENetSocket socket;
    ENetAddress to;
    tac_buffer bytes;
} delayed_datagram;

struct tac_impairment {
    int64_t delay_ns; /* each way */
    int32_t loss_percent;
    ENetAddress own; /* of ENet's socket */
    TAC_ARRAY(relay) relays;
    /* A ring, in which the delay is the same for all, so the oldest is due first. */
    delayed_datagram delayed[MAX_DELAYED_DATAGRAMS];
    int32_t oldest, count;
};

/* Binds a socket to any free port, and gets the address at which this machine reaches it. */
static bool bind_to_free_port(ENetSocket socket, enet_uint32 host, ENetAddress *address)
{
    if (enet_socket_bind(socket, &(ENetAddress){host, 0}) ||
        enet_socket_get_address(socket, address))
        return false;
    address->host = ENET_HOST_TO_NET_32(LOOPBACK);
    return true;
}

tac_impairment *tac_impairment_create(ENetSocket own, int32_t count, int32_t lag_ms,
                                      int32_t loss_percent)
{
    tac_impairment *impairment = TAC_NEW(tac_impairment);
    impairment->delay_ns = TAC_MILLISECONDS(lag_ms) / 2;
    impairment->loss_percent = loss_percent;
    bool opened = bind_to_free_port(own, ENET_HOST_TO_NET_32(LOOPBACK), &impairment->own);
    for (int32_t i = 0; opened && i < count; i++) {
        relay added = {enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)};
        opened = added.socket != ENET_SOCKET_NULL &&
                 !enet_socket_set_option(added.socket, ENET_SOCKOPT_NONBLOCK, 1) &&
                 bind_to_free_port(added.socket, ENET_HOST_ANY, &added.address);
        TAC_APPEND(impairment->relays, added);
    }
    if (opened) return impairment;
    tac_impairment_destroy(impairment);
    return NULL;
}

void tac_impairment_destroy(tac_impairment *impairment)
{
    if (!impairment) return;
    for (int32_t i = 0; i < impairment->relays.count; i++)
        enet_socket_destroy(impairment->relays.items[i].socket);
    for (int32_t i = 0; i < MAX_DELAYED_DATAGRAMS; i++)
        tac_buffer_free(&impairment->delayed[i].bytes);
    free(impairment->relays.items);
    free(impairment);
}

ENetAddress tac_impairment_route(tac_impairment *impairment, int32_t index, ENetAddress server)
{
    TAC_ASSERT(index >= 0 && index < impairment->relays.count);
    impairment->relays.items[index].server = server;
    return impairment->relays.items[index].address;
}

static bool is_same_address(ENetAddress a, ENetAddress b)
{
    return a.host == b.host && a.port == b.port;
}

static void read_relay(tac_impairment *impairment, const relay *from, int64_t now_ns)
{
    uint8_t data[ENET_PROTOCOL_MAXIMUM_MTU];
    for (int32_t i = 0; i < READS_PER_PUMP; i++) {
        ENetAddress sender;
        ENetBuffer buffer = {.data = data, .dataLength = sizeof data};
        int size = enet_socket_receive(from->socket, &sender, &buffer, 1);
        if (size <= 0) return;
        bool is_outward = is_same_address(sender, impairment->own);
        if (!(is_outward || is_same_address(sender, from->server)) ||
            impairment->count == MAX_DELAYED_DATAGRAMS ||
            randombytes_uniform(100) < (uint32_t)impairment->loss_percent)
            continue;
        delayed_datagram *added =
            &impairment
                 ->delayed[(impairment->oldest + impairment->count++) % MAX_DELAYED_DATAGRAMS];
        *added = (delayed_datagram){now_ns + impairment->delay_ns, from->socket,
                                    is_outward ? from->server : impairment->own};
        tac_buffer_append(&added->bytes, data, (size_t)size);
    }
}

void tac_impairment_pump(tac_impairment *impairment)
{
    if (!impairment) return;
    int64_t now_ns = tac_clock_ns();
    for (int32_t i = 0; i < impairment->relays.count; i++)
        if (impairment->relays.items[i].server.port)
            read_relay(impairment, &impairment->relays.items[i], now_ns);
    for (; impairment->count; impairment->count--) {
        delayed_datagram *next = &impairment->delayed[impairment->oldest];
        if (next->due_ns > now_ns) return;
        ENetBuffer buffer = {.data = next->bytes.data, .dataLength = next->bytes.size};
        enet_socket_send(next->socket, &next->to, &buffer, 1);
        tac_buffer_free(&next->bytes);
        impairment->oldest = (impairment->oldest + 1) % MAX_DELAYED_DATAGRAMS;
    }
}

int32_t tac_impairment_prepare_wait(const tac_impairment *impairment, intptr_t *sockets,
                                    int32_t *wait_ms)
{
    if (impairment->count) {
        int64_t left_ns = impairment->delayed[impairment->oldest].due_ns - tac_clock_ns();
        int64_t left_ms = left_ns > 0 ? (left_ns - 1) / TAC_MILLISECONDS(1) + 1 : 0;
        if (left_ms < *wait_ms) *wait_ms = (int32_t)left_ms;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < impairment->relays.count; i++)
        if (impairment->relays.items[i].server.port)
            sockets[count++] = (intptr_t)impairment->relays.items[i].socket;
    return count;
}
