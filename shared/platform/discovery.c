/* Finding servers. A probe is broadcast to one well-known port, which every server on a machine
 * shares, and each answers from its own port. So the answer's source is the address to join. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sodium.h>
#include <stdio.h>

#include "base/sort.h"
#include "net/link.h"
#include "platform/clock.h"
#include "platform/places.h"
#include "platform/udp.h"

/* No ENet datagram starts with these two bytes. */
#define PROBE "\xff\xffTACTUS?"
#define ANSWER "\xff\xffTACTUS!"

enum {
    MAGIC_BYTES = sizeof PROBE - 1,
    STAMP_BYTES = 8,
    IDENTITY_BYTES = 8,
    HEAD_BYTES = MAGIC_BYTES + STAMP_BYTES + IDENTITY_BYTES, /* of an answer */
    PROBE_BYTES = 320,                                       /* which any answer fits in */
    ANSWERS_PER_SECOND = 500,
    DATAGRAMS_PER_CALL = 256,

    EAGER_PROBES = 3, /* the first few come close together, in case one is lost */
    EAGER_INTERVAL_MS = 150,
    PROBE_INTERVAL_MS = 1000,
    FORGET_MS = 3500,
    MAX_SERVERS = 256,
};

// clang-format off
#define TAC_RECORD tac_advert
const tac_record_form tac_advert_form = TAC_FORM("advert",
    TAC_NATURAL(protocol), TAC_LABEL(version), TAC_LABEL(name), TAC_LABEL(game), TAC_LABEL(scenario),
    TAC_RANGED(stage, 0, TAC_STAGE_OVER), TAC_NATURAL(seats), TAC_NATURAL(open_seats),
    TAC_NATURAL(players), TAC_NATURAL(spectators), TAC_PLAIN(has_password, BOOL));
// clang-format on

static bool is_loopback(enet_uint32 host) { return ENET_NET_TO_HOST_32(host) >> 24 == 127; }

static bool starts_with(tac_bytes datagram, const char *magic, size_t least_size)
{
    return datagram.size >= least_size && !memcmp(datagram.data, magic, MAGIC_BYTES);
}

static void send_datagram(ENetSocket socket, const ENetAddress *to, tac_bytes bytes)
{
    ENetBuffer buffer = {.data = (void *)bytes.data, .dataLength = bytes.size};
    enet_socket_send(socket, to, &buffer, 1);
}

/* False when there are no more. One that is too large comes as empty. */
static bool receive_datagram(ENetSocket socket, ENetAddress *from, ENetBuffer room,
                             tac_bytes *bytes)
{
    int size = enet_socket_receive(socket, from, &room, 1);
    *bytes = (tac_bytes){room.data, size > 0 ? (size_t)size : 0};
    return size;
}

/* An interface's own address, and the one that reaches all of its neighbours. */
typedef struct subnet {
    enet_uint32 own, broadcast;
} subnet;
typedef TAC_ARRAY(subnet) subnets;

static enet_uint32 host_of(const struct sockaddr *address)
{
    struct sockaddr_in plain;
    memcpy(&plain, address, sizeof plain);
    return plain.sin_addr.s_addr;
}

/* 255.255.255.255 would leave by one interface only, and by none without a default route. */
static subnets list_subnets(void)
{
    subnets found = {0};
    struct ifaddrs *list = NULL;
    if (getifaddrs(&list) != 0) return found;
    for (const struct ifaddrs *at = list; at; at = at->ifa_next) {
        if (!at->ifa_addr || !at->ifa_netmask || at->ifa_addr->sa_family != AF_INET ||
            !(at->ifa_flags & IFF_UP))
            continue;
        enet_uint32 own = host_of(at->ifa_addr);
        TAC_APPEND(found, (subnet){own, own | ~host_of(at->ifa_netmask)});
    }
    freeifaddrs(list);
    return found;
}

bool tac_print_own_address(tac_buffer *out)
{
    subnets all = list_subnets();
    bool found = false;
    for (int32_t i = 0; !found && i < all.count; i++) {
        const uint8_t *own = (const uint8_t *)&all.items[i].own;
        found = own[0] != 127;
        if (found) tac_buffer_print(out, "%d.%d.%d.%d", own[0], own[1], own[2], own[3]);
    }
    free(all.items);
    return found;
}

/* --- The server's side. */

/* An answer is never larger than its probe, so a forged sender gains nothing by it. */
static void answer(tac_udp *udp, tac_bytes probe, const ENetAddress *sender)
{
    tac_beacon *beacon = &udp->beacon;
    enet_uint32 second = enet_time_get() / 1000;
    if (second != beacon->second) beacon->answers = 0;
    beacon->second = second;
    if (!beacon->describe || !starts_with(probe, PROBE, MAGIC_BYTES + STAMP_BYTES) ||
        beacon->answers == ANSWERS_PER_SECOND)
        return;
    beacon->answers++;
    tac_advert advert = {TAC_PROTOCOL_VERSION};
    TAC_LABEL_SET(advert.version, tac_version());
    beacon->describe(beacon->context, &advert);
    tac_buffer reply = {0};
    tac_buffer_append(&reply, ANSWER, MAGIC_BYTES);
    tac_buffer_append(&reply, probe.data + MAGIC_BYTES, STAMP_BYTES);
    tac_buffer_append(&reply, beacon->identity, IDENTITY_BYTES);
    tac_record_write(&tac_advert_form, &advert, &reply);
    if (reply.size <= probe.size)
        send_datagram(udp->host->socket, sender, tac_buffer_bytes(&reply));
    tac_buffer_free(&reply);
}

static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event)
{
    (void)event;
    tac_bytes datagram = {host->receivedData, host->receivedDataLength};
    if (!starts_with(datagram, PROBE, MAGIC_BYTES)) return 0;
    answer(host->peers[0].data, datagram, &host->receivedAddress);
    return 1;
}

void tac_udp_advertise(tac_udp *udp, void (*describe)(void *context, tac_advert *advert),
                       void *context)
{
    udp->beacon.describe = describe;
    udp->beacon.context = context;
    randombytes_buf(udp->beacon.identity, IDENTITY_BYTES);
    udp->host->intercept = intercept;
}

bool tac_udp_hear_broadcasts(tac_udp *udp, tac_error *error)
{
    if (is_loopback(udp->address.host) || udp->beacon.socket != ENET_SOCKET_NULL) return true;
    /* A server that keeps to one address hears only that subnet's. */
    ENetAddress own = {udp->address.host, TAC_DISCOVERY_PORT};
    subnets near = list_subnets();
    for (int32_t i = 0; i < near.count; i++)
        if (near.items[i].own == udp->address.host) own.host = near.items[i].broadcast;
    free(near.items);
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL || enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1) ||
        enet_socket_set_option(socket, ENET_SOCKOPT_REUSEADDR, 1) ||
        enet_socket_bind(socket, &own)) {
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot listen for discovery on UDP port %d: %s",
                      TAC_DISCOVERY_PORT, strerror(errno));
        enet_socket_destroy(socket);
        return false;
    }
    udp->beacon.socket = socket;
    return true;
}

void tac_beacon_serve(tac_udp *udp)
{
    uint8_t bytes[4 * PROBE_BYTES];
    ENetBuffer room = {.data = bytes, .dataLength = sizeof bytes};
    ENetAddress sender;
    tac_bytes probe;
    for (int32_t i = 0; i < DATAGRAMS_PER_CALL && udp->beacon.socket != ENET_SOCKET_NULL &&
                        receive_datagram(udp->beacon.socket, &sender, room, &probe);
         i++)
        answer(udp, probe, &sender);
}

/* --- The seeker's side. */

typedef struct sighting {
    tac_found_server server;
    uint8_t identity[IDENTITY_BYTES];
    ENetAddress address;
    int64_t heard_ns;
} sighting;

struct tac_finder {
    ENetSocket socket;
    ENetAddress target; /* with no port if it broadcasts */
    uint64_t secret;    /* hides the clock in a stamp, and spoils answers that nobody asked for */
    int32_t probes;
    int64_t next_probe_ns;
    TAC_ARRAY(sighting) sightings;
    TAC_ARRAY(tac_found_server) listed;
};

tac_finder *tac_finder_create(const char *server, tac_error *error)
{
    ENetAddress target = {0};
    if (server && !tac_udp_parse_server(server, &target, error)) return NULL;
    ENetSocket socket = sodium_init() < 0 || enet_initialize()
                            ? ENET_SOCKET_NULL
                            : enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL) {
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot open a socket: %s", strerror(errno));
        return NULL;
    }
    enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(socket, ENET_SOCKOPT_BROADCAST, !server);
    tac_finder *finder = TAC_NEW(tac_finder);
    *finder = (tac_finder){socket, target};
    randombytes_buf(&finder->secret, sizeof finder->secret);
    return finder;
}

void tac_finder_destroy(tac_finder *finder)
{
    if (!finder) return;
    enet_socket_destroy(finder->socket);
    enet_deinitialize();
    free(finder->sightings.items);
    free(finder->listed.items);
    free(finder);
}

static void probe(const tac_finder *finder, ENetAddress to)
{
    uint8_t bytes[PROBE_BYTES] = PROBE;
    tac_little_endian_put(bytes + MAGIC_BYTES, (uint64_t)tac_clock_ns() ^ finder->secret,
                          STAMP_BYTES);
    send_datagram(finder->socket, &to, (tac_bytes){bytes, sizeof bytes});
}

static void probe_if_due(tac_finder *finder, int64_t now_ns)
{
    if (now_ns < finder->next_probe_ns) return;
    finder->probes += finder->probes < EAGER_PROBES;
    finder->next_probe_ns =
        now_ns +
        TAC_MILLISECONDS(finder->probes < EAGER_PROBES ? EAGER_INTERVAL_MS : PROBE_INTERVAL_MS);
    if (finder->target.port) {
        probe(finder, finder->target);
        return;
    }
    subnets near = list_subnets();
    for (int32_t i = 0; i < near.count; i++)
        probe(finder, (ENetAddress){near.items[i].broadcast, TAC_DISCOVERY_PORT});
    free(near.items);
}

/* Of a server's addresses it keeps the first to answer, unless that is one that only this machine
 * could use. */
static void note_sighting(tac_finder *finder, sighting seen)
{
    for (int32_t i = 0; i < finder->sightings.count; i++) {
        sighting *known = &finder->sightings.items[i];
        bool same_address =
            known->address.host == seen.address.host && known->address.port == seen.address.port;
        if (!same_address && memcmp(known->identity, seen.identity, IDENTITY_BYTES) != 0) continue;
        if (same_address || (is_loopback(known->address.host) && !is_loopback(seen.address.host)))
            *known = seen;
        return;
    }
    if (finder->sightings.count < MAX_SERVERS) TAC_APPEND(finder->sightings, seen);
}

static void take_answers(tac_finder *finder)
{
    uint8_t bytes[PROBE_BYTES];
    ENetBuffer room = {.data = bytes, .dataLength = sizeof bytes};
    sighting seen;
    tac_bytes reply;
    for (int32_t i = 0;
         i < DATAGRAMS_PER_CALL && receive_datagram(finder->socket, &seen.address, room, &reply);
         i++) {
        if (!starts_with(reply, ANSWER, HEAD_BYTES)) continue;
        seen.heard_ns = tac_clock_ns();
        uint64_t sent_ns = tac_little_endian_get(bytes + MAGIC_BYTES, STAMP_BYTES) ^ finder->secret;
        uint64_t ping_ns = (uint64_t)seen.heard_ns - sent_ns;
        tac_found_server *server = &seen.server;
        if (ping_ns > (uint64_t)TAC_MILLISECONDS(FORGET_MS) ||
            !tac_record_read(&tac_advert_form,
                             (tac_bytes){bytes + HEAD_BYTES, reply.size - HEAD_BYTES},
                             &server->advert))
            continue;
        char numbers[sizeof(tac_route){0}.address] = "";
        enet_address_get_host_ip(&seen.address, numbers, sizeof numbers);
        snprintf(server->address, sizeof server->address, "%s:%u", numbers, seen.address.port);
        server->ping_us = (int32_t)(ping_ns / 1000);
        server->compatible = server->advert.protocol == TAC_PROTOCOL_VERSION;
        memcpy(seen.identity, bytes + MAGIC_BYTES + STAMP_BYTES, IDENTITY_BYTES);
        note_sighting(finder, seen);
    }
}

static bool server_precedes(const void *left, const void *right)
{
    const tac_found_server *a = left;
    const tac_found_server *b = right;
    int order = strcmp(a->advert.name, b->advert.name);
    return (order ? order : strcmp(a->address, b->address)) < 0;
}

const tac_found_server *tac_finder_poll(tac_finder *finder, int32_t wait_ms, int32_t *count)
{
    int64_t now_ns = tac_clock_ns();
    for (int64_t until_ns = now_ns + TAC_MILLISECONDS(wait_ms);; now_ns = tac_clock_ns()) {
        probe_if_due(finder, now_ns);
        take_answers(finder);
        if (now_ns >= until_ns) break;
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        enet_socket_wait(finder->socket, &condition, 10);
    }
    int32_t kept = 0;
    finder->listed.count = 0;
    for (int32_t i = 0; i < finder->sightings.count; i++) {
        sighting seen = finder->sightings.items[i];
        if (now_ns - seen.heard_ns > TAC_MILLISECONDS(FORGET_MS)) continue;
        finder->sightings.items[kept++] = seen;
        TAC_APPEND(finder->listed, seen.server);
    }
    *count = finder->sightings.count = kept;
    tac_sort(finder->listed.items, kept, sizeof *finder->listed.items, server_precedes, NULL);
    return finder->listed.items;
}
