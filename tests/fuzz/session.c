/* Seeds for the room and seat targets, recorded from eventful matches on the in-memory network. */
#include "../net/wire.h"
#include "net/client/seat.h"
#include "net/server/room.h"
#include "traffic.h"

enum { HOST, PLAYER, SPECTATOR, STANDBY, MONITOR, STEPS = 64, FAULT_TICK = 3, REJOIN_STEP = 30 };
enum { HANDSHAKE_STEPS = 2 }; /* these come before step 0 */

/* Wraps a transport, and records the plaintext of what arrives through it. */
typedef struct tap {
    tac_transport real;
    const tac_room *room; /* one of these two is the end that the transport serves */
    const tac_seat *seat;
    tac_buffer actions, message[FUZZ_CONNECTIONS][TAC_CHANNEL_COUNT];
    int32_t action_count, quiet_steps;
    bool writes_batches;               /* it records some messages as if they had come in batches */
    int32_t batched[FUZZ_CONNECTIONS]; /* how many it has */
    fuzz_traffic twin; /* gives random bytes, and the functions that need no network */
} tap;

static void note(tap *t, fuzz_action what, int32_t number, tac_bytes bytes)
{
    int32_t quiet_steps = t->quiet_steps;
    t->quiet_steps = 0;
    if (quiet_steps) note(t, FUZZ_STEPS, quiet_steps, (tac_bytes){0});
    fuzz_pack_action(&t->actions, what, number, bytes);
    t->action_count++;
}

/* The batch acknowledges nothing, since the playback's end may have sent other messages. */
static void note_message(tap *t, int32_t number, tac_channel channel, tac_bytes message)
{
    if (!t->writes_batches || !tac_message_forms[message.data[1]].is_batched ||
        message.size > 500) {
        note(t, (fuzz_action)channel, number, message);
        return;
    }
    tac_buffer batch = {0};
    tac_pack_array(&batch, 4);
    tac_pack_int(&batch, 0);
    tac_pack_int(&batch, 0);
    tac_pack_int(&batch, t->batched[number]++);
    tac_pack_bytes(&batch, message);
    note(t, FUZZ_BATCH, number, tac_buffer_bytes(&batch));
    tac_buffer_free(&batch);
}

/* Returns the link that is about to be given the arrival, or NULL. */
static const tac_link *link_of(const tap *t, const tac_arrival *arrival)
{
    if (t->seat) {
        const tac_client_connection *own = &t->seat->connection;
        return tac_attempt_owns(&own->attempt, arrival) ? &own->attempt.link : &own->link;
    }
    const tac_connection *found = tac_connections_find(&t->room->connections, arrival->connection);
    return found ? &found->link : NULL;
}

/* The handshake is left out, because the playback makes its own. */
static bool record_arrival(void *context, tac_arrival *arrival)
{
    tap *t = context;
    if (!t->real.receive(t->real.context, arrival)) return false;
    int32_t number = t->room ? arrival->connection % FUZZ_CONNECTIONS : 0;
    if (arrival->kind != TAC_ARRIVAL_PACKET) {
        /* The one connection after the first few is the player's second. */
        t->batched[number] = 0;
        uint8_t identity = (uint8_t)(number < FUZZ_SEAT_KINDS ? number : PLAYER);
        note(t, arrival->kind == TAC_ARRIVAL_OPENED ? FUZZ_OPENED : FUZZ_CLOSED, number,
             (tac_bytes){&identity, 1});
        return true;
    }
    const tac_link *link = link_of(t, arrival);
    if (!link || arrival->packet.data[0] == TAC_FLAG_PLAIN) return true;
    tac_cipher cipher = link->cipher;
    tac_buffer *message = &t->message[number][arrival->channel];
    TAC_ASSERT(tac_cipher_decrypt(&cipher, arrival->channel, arrival->packet, message) ==
               TAC_PACKET_NEXT);
    if (arrival->packet.data[0] != TAC_FLAG_LAST_PIECE) return true;
    note_message(t, number, arrival->channel, tac_buffer_bytes(message));
    tac_buffer_free(message);
    return true;
}

#define REAL(t, function, ...) ((tap *)(t))->real.function(((tap *)(t))->real.context, __VA_ARGS__)

static void pass_send(void *t, int32_t to, tac_channel channel, tac_bytes packet)
{
    REAL(t, send, to, channel, packet);
}
static size_t pass_in_flight(void *t, int32_t to, tac_channel channel)
{
    return REAL(t, in_flight, to, channel);
}
static void pass_close(void *t, int32_t connection) { REAL(t, close, connection); }
/* A room's wire leads to no other server. */
static int32_t pass_open(void *t, const char *elsewhere)
{
    return ((tap *)t)->real.open ? REAL(t, open, elsewhere) : -1;
}
static void pass_abandon(void *t, int32_t connection) { REAL(t, abandon, connection); }

static void draw(void *context, void *out, size_t size)
{
    fuzz_traffic *twin = &((tap *)context)->twin;
    fuzz_traffic_transport(twin).random(twin, out, size);
}

/* Each seat offers the unreliable channel. The room lacks it, so every message arrives whole. */
static tac_transport tapped(tap *t, tac_transport real, bool is_seat)
{
    t->real = real;
    tac_transport idle = fuzz_traffic_transport(&t->twin);
    return (tac_transport){t,          record_arrival, pass_send, idle.flush, pass_in_flight,
                           pass_close, idle.route,     draw,      pass_open,  pass_abandon,
                           is_seat};
}

static void finish(tap *t, int32_t kind, fuzz_seeds *seeds)
{
    if (seeds) {
        note(t, FUZZ_LEAPS, 2, (tac_bytes){0});
        tac_buffer *seed = fuzz_seeds_add(seeds);
        tac_pack_array(seed, 2);
        tac_pack_int(seed, kind);
        tac_pack_array(seed, t->action_count);
        tac_buffer_append(seed, t->actions.data, t->actions.size);
    }
    tac_buffer_free(&t->actions);
    for (int32_t i = 0; i < FUZZ_CONNECTIONS; i++)
        for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) tac_buffer_free(&t->message[i][c]);
}

static void make_requests(fuzz_client *clients, int32_t step)
{
    static const struct {
        int32_t step;
        tac_request request; /* its `person` is an index into `clients` */
    } plan[] = {
        {6, {TAC_REQUEST_RENAME, .text = "Zo\u00eb"}},
        {6, {TAC_REQUEST_CHAT, .text = "hello"}},
        {7, {TAC_REQUEST_SETUP}},
        {8, {TAC_REQUEST_TEAM, .seat = 2, .value = 1}},
        {8, {TAC_REQUEST_SEAT_PARAM, .seat = 2, .text = "faction", .value = 1}},
        {8, {TAC_REQUEST_COMPUTER, .seat = 2, .value = 1}},
        {8, {TAC_REQUEST_COLOUR, .seat = 1, .value = 5}},
        {8, {TAC_REQUEST_MAP, .value = TAC_MAP_NEW}},
        {9, {TAC_REQUEST_ADMIT, STANDBY}},
        {12, {TAC_REQUEST_READY, .value = 1}},
        {14, {TAC_REQUEST_START}},
        {26, {TAC_REQUEST_PAUSE}},
        {27, {TAC_REQUEST_CHAT, .value = TAC_AUDIENCE_TEAM, .text = "wait"}},
        {28, {TAC_REQUEST_UNPAUSE}},
        {29, {TAC_REQUEST_SIT, SPECTATOR, 2}},
        {29, {TAC_REQUEST_OPEN, .seat = 2}},
        {30, {TAC_REQUEST_SPEED, .value = 2 * TAC_ONE}},
        {31, {TAC_REQUEST_MARK, .x = 3 * TAC_ONE, .y = -TAC_ONE}},
        {52, {TAC_REQUEST_END}},
        {56, {TAC_REQUEST_KICK, STANDBY}},
        {58, {TAC_REQUEST_PASS_HOST, PLAYER}},
    };
    const tac_lobby *lobby = tac_seat_lobby(clients[HOST].seat);
    for (int32_t i = 0; lobby && i < TAC_COUNT(plan); i++) {
        tac_request request = plan[i].request;
        if (request.person)
            request.person = tac_seat_status_of(clients[request.person].seat).person;
        tac_setup setup = lobby->setup;
        if (request.kind == TAC_REQUEST_SETUP) request.setup = &setup;
        if (plan[i].step == step) tac_seat_request(clients[HOST].seat, &request, NULL);
    }
}

static void record_session(const fuzz_games *games, int32_t kind, tac_sender tested_end,
                           fuzz_seeds *seeds)
{
    int64_t now_ns = 0;
    wire *network = wire_create(&now_ns);
    wire_quality quality = {.has_unreliable_channel = true};
    tap room_tap = {.writes_batches = kind % 2};
    tap taps[FUZZ_SEAT_KINDS] = {0};
    fuzz_server server;
    fuzz_client clients[FUZZ_SEAT_KINDS];
    tac_fault faults[FUZZ_SEAT_KINDS];
    fuzz_server_open(&server, games, kind, tapped(&room_tap, wire_listen(network), false));
    room_tap.room = server.room;
    for (int32_t g = 0; g < FUZZ_SEAT_KINDS; g++) {
        taps[g].twin.rng.state = (uint64_t)g + 1;
        fuzz_client_open(&clients[g], g, tapped(&taps[g], wire_connect(network, &quality), true));
        taps[g].writes_batches = kind % 2;
        taps[g].seat = clients[g].seat;
        faults[g] = (tac_fault){FAULT_TICK + g};
        tac_seat_set_tamperer(clients[g].seat, tac_fault_plant, &faults[g]);
    }
    for (int32_t step = -HANDSHAKE_STEPS; step < STEPS;
         step++, now_ns += TAC_MILLISECONDS(FUZZ_STEP_MS)) {
        tac_room_update(server.room, now_ns);
        room_tap.quiet_steps++;
        make_requests(clients, step);
        if (step == REJOIN_STEP) {
            fuzz_client_close(&clients[PLAYER]);
            fuzz_client_open(&clients[PLAYER], PLAYER, wire_connect(network, &quality));
        }
        for (int32_t g = 0; g < FUZZ_SEAT_KINDS; g++) {
            fuzz_client_poll(&clients[g], now_ns);
            taps[g].quiet_steps = tac_min(taps[g].quiet_steps + 1, STEPS / 2);
        }
    }
    TAC_ASSERT(server.ticks > FAULT_TICK);
    fuzz_server_close(&server);
    finish(&room_tap, kind, tested_end == TAC_FROM_ROOM ? seeds : NULL);
    for (int32_t g = 0; g < FUZZ_SEAT_KINDS; g++) {
        fuzz_client_close(&clients[g]);
        finish(&taps[g], g, tested_end == TAC_FROM_SEAT ? seeds : NULL);
    }
    wire_destroy(network);
}

void fuzz_record_sessions(const fuzz_games *games, tac_sender tested_end, fuzz_seeds *seeds)
{
    for (int32_t kind = 0; kind < FUZZ_ROOM_KINDS; kind++)
        record_session(games, kind, tested_end, seeds);
}
