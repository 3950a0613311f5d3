/* Fuzzes the handshake of a room or of a seat. An input is [whether it is a seat's, whether there
 * is a password, actions]; see traffic.h. Here the actions make each step of the peer's handshake,
 * so they can send any message in any order, with the right keys or the wrong ones. */
#include "net/client/seat.h"
#include "net/server/room.h"
#include "traffic.h"

enum { MONITOR_KIND = 4 };

/* Both ends are given this key, because deriving one would take most of the time. */
#define SALT "0123456789abcdef"
static const tac_password_key password = {"30313233343536373839616263646566", "5ec2e7"};

typedef struct script {
    tac_buffer actions;
    int32_t count;
} script;

static void add(script *s, fuzz_action what, int32_t number, const char *text)
{
    fuzz_pack_action(&s->actions, what, number, tac_bytes_of_text(text));
    s->count++;
}

/* Adds a message, and a step in which to answer it. */
static void add_message(script *s, tac_message message)
{
    tac_buffer bytes = {0};
    tac_message_write(&message, &bytes);
    fuzz_pack_action(&s->actions, (fuzz_action)tac_message_forms[message.type].channel, 0,
                     tac_buffer_bytes(&bytes));
    s->count++;
    tac_buffer_free(&bytes);
    add(s, FUZZ_STEPS, 1, "");
}

static void add_noise(script *s, const char *payload)
{
    add(s, FUZZ_NOISE, 0, payload);
    add(s, FUZZ_STEPS, 1, "");
}

/* Adds all that the peer does until the client is in the room. */
static void add_joining(script *s, bool of_seat, bool locked, bool guesses)
{
    add(s, FUZZ_STEPS, 1, "");
    add(s, FUZZ_OPENED, 0, "ada");
    if (guesses) add(s, FUZZ_GUESS, 0, "wrong");
    add_noise(s, of_seat && locked ? SALT : "");
    if (of_seat) {
        add_message(s, (tac_message){TAC_MESSAGE_HEARTBEAT});
        add_message(s, (tac_message){TAC_MESSAGE_WELCOME, .person = 1});
    } else {
        add_noise(s, "");
        add_message(s, (tac_message){TAC_MESSAGE_JOIN});
    }
}

/* Adds a plain message of the peer's kind that ends a handshake. */
static void add_refusal(script *s, bool of_seat)
{
    add(s, FUZZ_STEPS, 8, "");
    add(s, FUZZ_OPENED, 0, "");
    add_message(s, of_seat ? (tac_message){TAC_MESSAGE_GOODBYE, .reason = tac_bytes_of_text("no")}
                           : (tac_message){TAC_MESSAGE_HELLO, 2});
    add(s, FUZZ_LEAPS, 8, "");
}

typedef enum plot { JOINS, GUESSES, IS_REFUSED, IS_ATTACKED, PLOT_COUNT } plot;

static void add_seed(fuzz_seeds *seeds, bool of_seat, bool locked, plot chosen)
{
    script s = {0};
    if (chosen == IS_REFUSED) add_refusal(&s, of_seat);
    for (int32_t i = 0; chosen == GUESSES && !of_seat && i < 6; i++)
        add_joining(&s, of_seat, locked, true);
    add_joining(&s, of_seat, locked, chosen == GUESSES);
    if (chosen == IS_ATTACKED) {
        add(&s, FUZZ_REPEAT, 0, "");
        add(&s, FUZZ_REFLECT, 0, "");
        add(&s, FUZZ_STREAM_PACKET, 0, "\2 a packet with no tag");
        add(&s, FUZZ_CONTROL_PIECE, 0, "\3");
        add(&s, FUZZ_SKIP, 0, "");
        add_message(&s, (tac_message){TAC_MESSAGE_HEARTBEAT});
        add_refusal(&s, of_seat);
        add_joining(&s, of_seat, locked, false);
    }
    tac_buffer *seed = fuzz_seeds_add(seeds);
    tac_pack_array(seed, 3);
    tac_pack_bool(seed, of_seat);
    tac_pack_bool(seed, locked);
    tac_pack_array(seed, s.count);
    tac_buffer_append(seed, s.actions.data, s.actions.size);
    tac_buffer_free(&s.actions);
}

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    (void)games;
    for (int32_t i = 0; i < 4 * PLOT_COUNT; i++) add_seed(seeds, i & 1, i & 2, (plot)(i / 4));
}

static bool run_room(const fuzz_games *games, fuzz_traffic *traffic)
{
    fuzz_server server;
    fuzz_server_open(&server, games, 0, fuzz_traffic_transport(traffic));
    tac_connections_set_password(&server.room->connections, &traffic->password);
    while (fuzz_traffic_step(traffic)) tac_room_update(server.room, traffic->now_ns);
    bool joined = tac_room_lobby(server.room)->person_count;
    fuzz_server_close(&server);
    return joined;
}

/* The first kind of seat has a password, and a monitor has none. */
static bool run_seat(fuzz_traffic *traffic, bool locked)
{
    fuzz_client client;
    fuzz_client_open(&client, locked ? 0 : MONITOR_KIND, fuzz_traffic_transport(traffic));
    client.seat->connection.credentials.key = traffic->password;
    bool proved = false;
    while (!client.failed && fuzz_traffic_step(traffic)) {
        fuzz_client_poll(&client, traffic->now_ns);
        bool open = tac_seat_status_of(client.seat).room_is_open;
        TAC_ASSERT(!(proved && open));
        proved |= client.seat->connection.found_room && !open;
    }
    bool joined = !client.failed && tac_client_is_admitted(client.seat->state);
    fuzz_client_close(&client);
    return joined;
}

/* An input counts as accepted if the client ends up in the room. */
static bool run(const fuzz_games *games, tac_items input)
{
    bool of_seat = tac_items_bool(&input);
    bool locked = tac_items_bool(&input);
    fuzz_traffic traffic = {tac_items_array(&input, FUZZ_MOST_ACTIONS),
                            of_seat ? TAC_FROM_SEAT : TAC_FROM_ROOM, .manual_handshakes = true};
    if (locked) traffic.password = password;
    bool joined = of_seat ? run_seat(&traffic, locked) : run_room(games, &traffic);
    fuzz_traffic_free(&traffic);
    return joined;
}

const fuzz_target fuzz_handshake = {"handshake", sow, run};
