/* Finding servers. A probe is broadcast to one well-known port, which every server on a machine
 * shares, and each answers from its own port. So the answer's source is the address to join. */
#include <sodium.h>
#include <stdio.h>

#include "base/sort.h"
#include "net/protocol/link.h"
#include "platform/advert.h"
#include "platform/clock.h"
#include "platform/machine.h"
#include "platform/udp_state.h"

/* No ENet datagram starts with these two bytes. */
#define PROBE "\xff\xffTACTUS?"
#define ANSWER "\xff\xffTACTUS!"

enum {
    MAGIC_BYTES = sizeof PROBE - 1,
    STAMP_BYTES = 8,
    IDENTITY_BYTES = 8,
    HEAD_BYTES = MAGIC_BYTES + STAMP_BYTES + IDENTITY_BYTES, /* an answer's header */
    PROBE_BYTES = 320, /* padded, so that no answer is larger */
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

/* Returns false when no datagram is waiting. One that is too large is returned as empty. */
static bool receive_datagram(ENetSocket socket, ENetAddress *from, ENetBuffer room,
                             tac_bytes *bytes)
{
    int size = enet_socket_receive(socket, from, &room, 1);
    *bytes = (tac_bytes){room.data, size > 0 ? (size_t)size : 0};
    return size;
}

bool tac_machine_address(tac_buffer *out)
{
    tac_subnets all = tac_subnets_list();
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
bool tac_responder_answer(tac_responder *responder, ENetSocket socket, tac_bytes probe,
                          const ENetAddress *sender)
{
    if (!starts_with(probe, PROBE, MAGIC_BYTES)) return false;
    enet_uint32 second = enet_time_get() / 1000;
    if (second != responder->second) responder->answers = 0;
    responder->second = second;
    if (!responder->describe || probe.size < MAGIC_BYTES + STAMP_BYTES ||
        responder->answers == ANSWERS_PER_SECOND)
        return true;
    responder->answers++;
    tac_advert advert = {TAC_PROTOCOL_VERSION};
    TAC_LABEL_SET(advert.version, tac_version());
    responder->describe(responder->context, &advert);
    tac_buffer reply = {0};
    tac_buffer_append(&reply, ANSWER, MAGIC_BYTES);
    tac_buffer_append(&reply, probe.data + MAGIC_BYTES, STAMP_BYTES);
    tac_buffer_append(&reply, responder->identity, IDENTITY_BYTES);
    tac_record_write(&tac_advert_form, &advert, &reply);
    if (reply.size <= probe.size) send_datagram(socket, sender, tac_buffer_bytes(&reply));
    tac_buffer_free(&reply);
    return true;
}

void tac_udp_advertise(tac_udp *udp, void (*describe)(void *context, tac_advert *advert),
                       void *context)
{
    TAC_ASSERT(udp && describe);
    udp->responder.describe = describe;
    udp->responder.context = context;
    randombytes_buf(udp->responder.identity, IDENTITY_BYTES);
}

bool tac_udp_hear_broadcasts(tac_udp *udp, tac_error *error)
{
    if (is_loopback(udp->address.host) || udp->responder.socket != ENET_SOCKET_NULL) return true;
    /* A server that is bound to one address receives only that subnet's broadcasts. */
    ENetAddress own = {udp->address.host, TAC_DISCOVERY_PORT};
    tac_subnets subnets = tac_subnets_list();
    for (int32_t i = 0; i < subnets.count; i++)
        if (subnets.items[i].own == udp->address.host) own.host = subnets.items[i].broadcast;
    free(subnets.items);
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL || enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1) ||
        enet_socket_set_option(socket, ENET_SOCKOPT_REUSEADDR, 1) ||
        enet_socket_bind(socket, &own)) {
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot listen for discovery on UDP port %d: %s",
                      TAC_DISCOVERY_PORT, tac_socket_failure());
        enet_socket_destroy(socket);
        return false;
    }
    udp->responder.socket = socket;
    return true;
}

void tac_responder_update(tac_udp *udp)
{
    if (udp->responder.socket == ENET_SOCKET_NULL) return;
    uint8_t bytes[4 * PROBE_BYTES];
    ENetBuffer room = {.data = bytes, .dataLength = sizeof bytes};
    /* A broadcast names no address of the server's, so any one may answer it. */
    ENetSocket own = udp->wildcard != ENET_SOCKET_NULL ? udp->wildcard : udp->endpoints[0].socket;
    ENetAddress sender;
    tac_bytes probe;
    for (int32_t i = 0;
         i < DATAGRAMS_PER_CALL && receive_datagram(udp->responder.socket, &sender, room, &probe);
         i++)
        tac_responder_answer(&udp->responder, own, probe, &sender);
}

/* --- The client's side. */

typedef struct known_server {
    tac_found_server server;
    uint8_t identity[IDENTITY_BYTES];
    ENetAddress address;
    int64_t heard_ns;
} known_server;

struct tac_finder {
    ENetSocket socket;
    ENetAddress target; /* with no port if it broadcasts */
    /* A probe's timestamp is XORed with this, and an answer echoes it. That hides the clock, and
     * gives an answer that nobody asked for an impossible ping, so it is dropped. */
    uint64_t secret;
    int32_t probes;
    int64_t next_probe_ns;
    TAC_ARRAY(known_server) known;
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
        tac_error_set(error, TAC_ERROR_NETWORK, "cannot open a socket: %s", tac_socket_failure());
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
    free(finder->known.items);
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
    /* 255.255.255.255 would leave by one interface only, and by none without a default route. */
    tac_subnets subnets = tac_subnets_list();
    for (int32_t i = 0; i < subnets.count; i++)
        probe(finder, (ENetAddress){subnets.items[i].broadcast, TAC_DISCOVERY_PORT});
    free(subnets.items);
}

/* A server may answer from several addresses. The first is kept, unless it is a loopback address
 * and a later one is not. */
static void remember_server(tac_finder *finder, known_server seen)
{
    for (int32_t i = 0; i < finder->known.count; i++) {
        known_server *known = &finder->known.items[i];
        bool same_address =
            known->address.host == seen.address.host && known->address.port == seen.address.port;
        if (!same_address && memcmp(known->identity, seen.identity, IDENTITY_BYTES) != 0) continue;
        if (same_address || (is_loopback(known->address.host) && !is_loopback(seen.address.host)))
            *known = seen;
        return;
    }
    if (finder->known.count < MAX_SERVERS) TAC_APPEND(finder->known, seen);
}

static void take_answers(tac_finder *finder)
{
    uint8_t bytes[PROBE_BYTES];
    ENetBuffer room = {.data = bytes, .dataLength = sizeof bytes};
    known_server seen;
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
        remember_server(finder, seen);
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
    TAC_ASSERT(finder && count);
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
    for (int32_t i = 0; i < finder->known.count; i++) {
        known_server seen = finder->known.items[i];
        if (now_ns - seen.heard_ns > TAC_MILLISECONDS(FORGET_MS)) continue;
        finder->known.items[kept++] = seen;
        TAC_APPEND(finder->listed, seen.server);
    }
    *count = finder->known.count = kept;
    tac_sort(finder->listed.items, kept, sizeof *finder->listed.items, server_precedes, NULL);
    return finder->listed.items;
}
