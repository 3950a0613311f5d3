/* The simulated network. A socket has its machine's number, and machine N has the address
 * 192.0.2.N+1. */
#include "lan.h"

#include <enet/enet.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

#define FIRST_ADDRESS 0xc0000201U

enum {
    LONGEST_QUEUE_US = 1000000,
    LONGEST_BURST_MS = 200,
    FIRST_FREE_PORT = 30000,
    HEADER_BYTES = 28
};

typedef struct datagram {
    int64_t due_ms;
    ENetAddress from;
    uint16_t port;
    uint8_t *bytes;
    size_t size;
} datagram;

typedef struct burst {
    int32_t left; /* datagrams */
    int64_t until_ms;
} burst;

typedef struct machine_state {
    link_quality link;
    int64_t free_us[2];        /* when the link will be idle, outward and inward */
    burst bursts[2];           /* likewise for each direction */
    uint16_t port;             /* 0 while nothing runs there */
    TAC_ARRAY(datagram) inbox; /* sorted so that the next one due is last */
} machine_state;

/* This has to be global, because ENet's calls carry no context. */
static struct {
    tac_rng rng;
    int64_t now_ms, waited_ms, datagrams_sent;
    int32_t opening; /* the machine that the next socket is for */
    int32_t sockets; /* how many have ever been made */
    machine_state machines[LAN_MACHINES];
} lan; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

/* --- The functions that replace ENet's own. */

enet_uint32 enet_time_get(void) { return (enet_uint32)(lan.now_ms + lan.waited_ms); }

enet_uint32 enet_host_random_seed(void) { return (enet_uint32)tac_rng_next(&lan.rng); }

static void drop_next(machine_state *at) { free(at->inbox.items[--at->inbox.count].bytes); }

static const datagram *next_due(const machine_state *at)
{
    const datagram *next = at->inbox.count ? &at->inbox.items[at->inbox.count - 1] : NULL;
    return next && next->due_ms <= lan.now_ms ? next : NULL;
}

ENetSocket enet_socket_create(ENetSocketType type)
{
    (void)type;
    machine_state *at = &lan.machines[lan.opening];
    while (next_due(at)) drop_next(at);
    /* ENet makes a socket for each host, which the transport closes and does not use. */
    lan.sockets++;
    if (!at->port) at->port = (uint16_t)(FIRST_FREE_PORT + lan.sockets);
    return lan.opening;
}

void enet_socket_destroy(ENetSocket socket) { (void)socket; }

int enet_socket_set_option(ENetSocket socket, ENetSocketOption option, int value)
{
    (void)socket, (void)option, (void)value;
    return 0;
}

int enet_socket_bind(ENetSocket socket, const ENetAddress *address)
{
    lan.machines[socket].port = address->port;
    return 0;
}

int enet_socket_get_address(ENetSocket socket, ENetAddress *address)
{
    *address = (ENetAddress){ENET_HOST_TO_NET_32(FIRST_ADDRESS + (uint32_t)socket),
                             lan.machines[socket].port};
    return 0;
}

/* Only a transport that is being destroyed waits. The time passes for it alone. */
int enet_socket_wait(ENetSocket socket, enet_uint32 *condition, enet_uint32 timeout_ms)
{
    (void)socket;
    *condition = ENET_SOCKET_WAIT_NONE;
    lan.waited_ms += timeout_ms;
    return 0;
}

static bool happens(int32_t percent)
{
    return percent && tac_rng_between(&lan.rng, 1, 100) <= percent;
}

static bool is_lost_in_burst(const link_quality *link, burst *current)
{
    if (lan.now_ms >= current->until_ms) current->left = 0;
    if (!current->left && link->burst_one_in &&
        tac_rng_between(&lan.rng, 1, link->burst_one_in) == 1)
        *current = (burst){link->burst_length, lan.now_ms + LONGEST_BURST_MS};
    if (!current->left) return false;
    current->left--;
    return true;
}

/* Moves `due_ms` on by the time that the link takes. Returns false if the datagram is lost. */
static bool cross(machine_state *at, bool inward, size_t size, int64_t *due_ms)
{
    const link_quality *link = &at->link;
    int64_t *free_us = &at->free_us[inward];
    if (link->cut || happens(link->loss_percent) || is_lost_in_burst(link, &at->bursts[inward]))
        return false;
    if (link->bytes_per_ms) {
        if (*free_us < lan.now_ms * 1000) *free_us = lan.now_ms * 1000;
        if (*free_us - lan.now_ms * 1000 > LONGEST_QUEUE_US) return false;
        *free_us += (int64_t)(size + HEADER_BYTES) * 1000 / link->bytes_per_ms;
        *due_ms += *free_us / 1000 - lan.now_ms;
    }
    *due_ms +=
        link->delay_ms + (link->jitter_ms ? tac_rng_between(&lan.rng, 0, link->jitter_ms) : 0);
    return true;
}

static void deliver(machine_state *to, datagram sent)
{
    TAC_APPEND(to->inbox, sent);
    int32_t place = to->inbox.count - 1;
    for (; place && to->inbox.items[place - 1].due_ms <= sent.due_ms; place--)
        to->inbox.items[place] = to->inbox.items[place - 1];
    to->inbox.items[place] = sent;
}

int enet_socket_send(ENetSocket socket, const ENetAddress *address, const ENetBuffer *buffers,
                     size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += buffers[i].dataLength;
    uint32_t target = ENET_NET_TO_HOST_32(address->host) - FIRST_ADDRESS;
    machine_state *from = &lan.machines[socket];
    if (target >= LAN_MACHINES || !from->port) return (int)size;
    machine_state *to = &lan.machines[target];
    lan.datagrams_sent++;
    int32_t copies = 1 + happens(from->link.duplicate_percent + to->link.duplicate_percent);
    while (copies--) {
        datagram sent = {lan.now_ms, .port = address->port};
        if (!cross(from, false, size, &sent.due_ms) || !cross(to, true, size, &sent.due_ms))
            continue;
        enet_socket_get_address(socket, &sent.from);
        sent.bytes = tac_reallocate(NULL, size, 1);
        for (size_t i = 0; i < count; sent.size += buffers[i++].dataLength)
            memcpy(sent.bytes + sent.size, buffers[i].data, buffers[i].dataLength);
        deliver(to, sent);
    }
    return (int)size;
}

int enet_socket_receive(ENetSocket socket, ENetAddress *address, ENetBuffer *buffers, size_t count)
{
    machine_state *at = &lan.machines[socket];
    size_t size = 0;
    for (const datagram *next; !size && (next = next_due(at)); drop_next(at)) {
        if (next->port != at->port) continue;
        size = next->size;
        TAC_ASSERT(count == 1 && size <= buffers->dataLength);
        memcpy(buffers->data, next->bytes, size);
        *address = next->from;
    }
    return (int)size;
}

/* --- The functions of lan.h. */

/* An ENet that is linked with -Bsymbolic calls its own functions, and would use the
 * real network. */
bool lan_is_possible(void)
{
    lan_open(0);
    enet_host_destroy(enet_host_create(NULL, 1, 1, 0, 0));
    return lan.sockets;
}

void lan_open(uint64_t seed)
{
    memset(&lan, 0, sizeof lan);
    lan.rng.state = tac_mix64(seed);
    lan.now_ms = 1000; /* to ENet, a time of 0 means no time */
}

void lan_close(void)
{
    for (machine_state *at = lan.machines; at < lan.machines + LAN_MACHINES; at++) {
        while (at->inbox.count) drop_next(at);
        free(at->inbox.items);
    }
}

int64_t lan_now_ms(void) { return lan.now_ms; }
void lan_advance(int32_t ms) { lan.now_ms += ms; }
int64_t lan_datagrams_sent(void) { return lan.datagrams_sent; }
link_quality *lan_link(int32_t machine) { return &lan.machines[machine].link; }
void lan_silence(int32_t machine) { lan.machines[machine].port = 0; }

tac_udp *lan_listen(int32_t machine)
{
    /* A wildcard socket would need system calls that are not simulated. */
    char address[32];
    snprintf(address, sizeof address, "192.0.2.%d", machine + 1);
    lan.opening = machine;
    tac_udp *udp = tac_udp_listen(address, SERVER_PORT, NULL);
    TAC_ASSERT(udp);
    return udp;
}

tac_udp *lan_connect(int32_t machine, int32_t server_machine)
{
    char server[32];
    snprintf(server, sizeof server, "192.0.2.%d:%d", server_machine + 1, SERVER_PORT);
    lan.opening = machine;
    tac_udp *udp = tac_udp_connect(server, NULL);
    TAC_ASSERT(udp);
    return udp;
}

static void seeded_bytes(void *context, void *out, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) ((uint8_t *)out)[i] = (uint8_t)tac_rng_next(&lan.rng);
}

tac_transport lan_transport(tac_udp *udp)
{
    tac_transport transport = tac_udp_transport(udp);
    transport.random = seeded_bytes;
    return transport;
}

void lan_release(int32_t machine, tac_udp *udp)
{
    lan_silence(machine);
    tac_udp_destroy(udp);
    lan.waited_ms = 0;
}
