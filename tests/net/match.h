/* Helpers that run a whole match in one process, with a real room and seats on an in-memory
 * network. */
#ifndef TESTS_NET_MATCH_H
#define TESTS_NET_MATCH_H

#include <criterion/criterion.h>

#include "net/client/attempt.h"
#include "net/client/fault.h"
#include "net/server/room.h"
#include "support/game.h"
#include "wire.h"
#include <tactus/match.h>

/* Loads a small game with no secrets. Each seat has a keeper, whose Purse has a list and a field of
 * each `send`. `mix N` has a result that depends on the order of commands, and is refused for 13.
 * `note N` and `forget` change the list. `hatch` spawns a short-lived entity. Bots never give `win`
 * or `resign`. */
tac_content *load_ledger(void);

/* A handshake adds this to the time that joining takes, on a link with no latency. */
enum { HANDSHAKE_MS = 2 };

typedef struct match match;

/* How the room is set up. Its host may also choose the game `zombies`. */
typedef struct match_options {
    int32_t players, computers;
    tac_house_rules rules;
    const char *password, *standby_from;
    bool recorded;
    int32_t rules_revision; /* 0 means the newest */
    uint64_t seed;          /* 0 means 7 */
    bool plays_computers;
    bool has_random_seed; /* the room chooses each seed, and `seed` is not used */
} match_options;

/* A real seat, with a player that the test can steer. */
typedef struct client {
    wire_quality quality;
    tac_seat *seat;      /* NULL once it has left */
    bool plays;          /* it gives random commands; true at first */
    bool paused;         /* it is not polled */
    int32_t ms_per_tick; /* how long it takes over each tick */
    tac_fault fault;
    void (*on_tick)(match *m, struct client *self);
    void (*on_idle)(match *m, struct client *self);
    void (*on_event)(struct client *self, const tac_seat_event *event);
    tac_buffer copy; /* for a standby's copy of the replay */

    int32_t counts[TAC_SEAT_MARKER + 1];        /* how many events of each kind it has had */
    tac_seat_event latest[TAC_SEAT_MARKER + 1]; /* the last event of each kind */
    tac_player *player;
    int64_t busy_until_ns;
} client;

/* A client with no seat behind it, whose messages the test writes itself. */
typedef struct raw_client {
    wire_quality quality;
    tac_transport transport;
    tac_link link; /* it is encrypted once the attempt has succeeded */
    tac_attempt attempt;
    char token[TAC_TOKEN_SIZE];
    tac_credentials credentials;
    tac_shared_buffers unsent; /* messages that wait for the attempt */
    int32_t counts[TAC_MESSAGE_UNKNOWN];
    tac_message latest[TAC_MESSAGE_UNKNOWN]; /* their pointers are stale, but sizes are good */
    char reason[256];                        /* the last reason that any message gave it */
    bool closed;
    bool loads;             /* it answers each state with `loaded` */
    tac_buffer *transcript; /* every message that it gets is appended to this; may be NULL */
} raw_client;

typedef struct ran_command {
    int32_t tick, seat, kind, argument;
} ran_command;

struct match {
    int64_t now_ns;
    tac_net_clock clock;
    wire *network;
    match_options options;
    tac_content *original; /* the room loads its own content from this one's files */
    tac_sim *sim;
    const tac_world *world;
    tac_room *room;
    TAC_ARRAY(client *) clients;
    TAC_ARRAY(raw_client *) raw_clients;
    tac_record_reader reader;
    tac_commands commands;

    int32_t counts[TAC_ROOM_IDLE + 1]; /* how many events of each kind the room has had */
    char text[256];                    /* the text of the last event that had one */
    tac_ending ending;
    TAC_ARRAY(ran_command) ran;
    /* Each seat's last desync. Only the tick is set if the room did not find the difference. */
    tac_difference differences[TAC_MAX_SEATS + 1];
    tac_buffer evidence; /* the replay of the last desync */
    tac_recorder *recorder;
    tac_buffer replay, roster;
};

/* The match takes over the content. */
match *match_create(tac_content *content, match_options options);
/* Destroys the room without telling its clients, and resumes another from what the recorder had
 * written. With the roster it resumes at the last tick, and without it at `tick`. */
void match_crash_and_resume(match *m, bool with_roster, int32_t tick);
tac_storage storage_of(tac_buffer *bytes);
tac_sink sink_of(tac_buffer *bytes);
void match_destroy(match *m);

/* Adds a client, which is first polled when the match next runs. */
client *match_add_client(match *m, tac_seat_desc desc, wire_quality quality);
/* Each adds a client and runs for a moment, so that seats are taken in the order of the calls. */
client *match_join(match *m, tac_sync sync);
client *match_join_with(match *m, tac_seat_desc desc, wire_quality quality, int32_t fault_tick);
void match_leave(client *c);
/* Adds a client that is ready only when it says so, stays after the match, and gives
 * no commands. */
client *match_join_manual(match *m, const char *name, tac_role role);
/* Adds two such clients, makes them ready, and runs until the match is in play. */
void match_start_with_two(match *m, client **ada, client **bo);
/* Kills a client without telling the room, and returns a new one that has the same token. */
client *match_restart(match *m, client *c);
/* Sends a request and runs until it is answered. Returns the reason if it is denied, or NULL. */
const char *ask(match *m, client *c, tac_request request);
#define GRANTED(m, c, ...)                                                                         \
    do {                                                                                           \
        const char *denial = ask(m, c, (tac_request){__VA_ARGS__});                                \
        cr_assert(!denial, "%s", denial);                                                          \
    } while (0)
#define DENIED(m, c, words, ...)                                                                   \
    do {                                                                                           \
        const char *denial = ask(m, c, (tac_request){__VA_ARGS__});                                \
        cr_assert(denial &&strstr(denial, words), "%s", denial ? denial : "it was granted");       \
    } while (0)
int32_t person_of(const client *c);
int32_t seat_of(const client *c);
bool is_present(const match *m, int32_t seat);

void match_run_ms(match *m, int32_t duration_ms);
void match_run_to_tick(match *m, int32_t tick);
/* Runs until the room has closed, and the clients have had time to notice. */
void match_finish(match *m);

/* Asserts that the client finished on the room's last tick, with the right hash for its view. */
void assert_agrees(match *m, const client *c, tac_sync sync);
void assert_failed(const client *c, const char *words);

/* Makes a command for the keeper of seat `owner`. The keeper's id is stored in `unit`. */
tac_command keeper_command(const match *m, const char *name, int32_t argument, int32_t owner,
                           tac_entity *unit);

/* Has the client give `mix N` to its own keeper, and returns the command's sequence number. */
uint32_t give_mix(const match *m, client *c, int32_t n);
/* Returns how many times `mix N` has reached a tick. */
int32_t runs_of_mix(const match *m, int32_t n);

/* Opens a connection and makes no handshake, so that its messages are plain. */
raw_client *raw_client_open(match *m);
/* Opens a connection, whose handshake is made as the match runs. Its messages wait for that. */
raw_client *raw_client_connect(match *m);
/* Connects a raw client that joins, is ready and loads each state, and runs for a moment. */
raw_client *raw_client_join(match *m, tac_sync sync);
void raw_client_send(raw_client *s, const tac_message *message);
/* Sends a packet's flag and then any bytes, which are encrypted if the link is. */
void send_packet(tac_link *link, tac_channel channel, const void *flag_and_bytes, size_t size);
void assert_disconnected(const raw_client *s, tac_goodbye_code code, const char *words);

#endif
