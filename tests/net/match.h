/* A whole match in one process: the real room and seats on the network in memory. */
#ifndef TESTS_NET_MATCH_H
#define TESTS_NET_MATCH_H

#include <criterion/criterion.h>

#include "net/client/fault.h"
#include "net/server/room.h"
#include "player/player.h"
#include "support/game.h"
#include "wire.h"

/* Each seat has a keeper, whose Purse has a field of each `send` and a list. Its commands are
 * `mix N`, whose result depends on order and which refuses 13, `note N`, `forget`, `hatch`, which
 * spawns something short-lived, and `win` and `resign`, which bots do not give. */
tac_content *load_ledger(void);

typedef struct match match;

/* The host may also choose `zombies`. The seed is 7. */
typedef struct terms {
    int32_t players, computers;
    tac_house_rules rules;
    const char *password, *standby_from;
    bool recorded;
    int32_t rules_revision; /* 0 is the newest */
} terms;

typedef struct client {
    wire_quality quality;
    tac_seat *seat;      /* NULL once it has left */
    bool plays;          /* random commands; true at first */
    bool paused;         /* it is not polled */
    int32_t ms_per_tick; /* how slow it is */
    tac_fault fault;
    void (*on_tick)(match *m, struct client *self);

    int32_t counts[TAC_SEAT_CAUGHT_UP + 1];        /* of events, by kind */
    tac_seat_event latest[TAC_SEAT_CAUGHT_UP + 1]; /* likewise */
    tac_player *player;
    int64_t busy_until_ns;
} client;

/* A client that the test drives by hand. */
typedef struct stranger {
    wire_quality quality;
    tac_transport transport;
    tac_link link;
    int32_t counts[TAC_MESSAGE_UNKNOWN];
    tac_message latest[TAC_MESSAGE_UNKNOWN]; /* of what they borrow, only the sizes hold */
    char reason[256];                        /* the last that it was given */
    bool closed;
    bool loads; /* it says that it holds each world that it is sent */
} stranger;

typedef struct ran_command {
    int32_t tick, seat, kind, argument;
} ran_command;

struct match {
    int64_t now_ns;
    tac_net_clock clock;
    wire *network;
    terms terms;
    tac_content *original; /* from whose files the room loads its own */
    tac_sim *sim;
    const tac_world *world;
    tac_room *room;
    TAC_ARRAY(client *) clients;
    TAC_ARRAY(stranger *) strangers;
    tac_record_reader reader;
    tac_commands commands;

    int32_t counts[TAC_ROOM_FINISHED + 1]; /* of the room's events, by kind */
    char text[256];                        /* of the last that had one */
    tac_ending ending;
    TAC_ARRAY(ran_command) ran;
    tac_difference differences[TAC_MAX_SEATS + 1]; /* each seat's last; only its tick if unknown */
    tac_buffer evidence;                           /* the replay of the last desync */
    tac_recorder *recorder;
    tac_buffer replay, roster;
};

/* It takes the content. */
match *match_create(tac_content *content, terms agreed);
/* The room vanishes without a word, and another resumes from what the recorder had written: at its
 * last tick with the roster, or else at `tick` without. */
void match_crash_and_resume(match *m, bool with_roster, int32_t tick);
tac_storage storage_of(tac_buffer *bytes);
tac_sink sink_of(tac_buffer *bytes);
void match_destroy(match *m);

/* Both run for a moment, so that seats go in the order of the calls. */
client *match_join(match *m, tac_sync sync);
client *match_join_with(match *m, tac_seat_desc desc, wire_quality quality, int32_t fault_tick);
void match_leave(client *c);
/* One that is ready only when it says so, stays after the match, and gives no commands. */
client *match_visit(match *m, const char *name, tac_role role);
/* Two of those, ada and bo, who are ready. It runs until the match is in play. */
void match_start_with_two(match *m, client **ada, client **bo);
/* Its program dies without a word, and is started again with the same token. */
client *match_restart(match *m, client *c);
/* Sends the request, and runs until it has had its answer. Returns the denial's words, or NULL. */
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
/* Until the room has closed, and the clients have had time to notice. */
void match_finish(match *m);

/* The client finished, on the room's last tick, with the hash of what it should be shown. */
void assert_agrees(match *m, const client *c, tac_sync sync);
void assert_failed(const client *c, const char *words);

/* A command of the ledger game to the keeper of seat `owner`. `unit` holds its id. */
tac_command keeper_command(const match *m, const char *name, int32_t argument, int32_t owner,
                           tac_entity *unit);

/* The client gives `mix N` to its own keeper. Returns the command's number. */
uint32_t give_mix(const match *m, client *c, int32_t n);
/* How many times `mix N` has reached a tick. */
int32_t runs_of_mix(const match *m, int32_t n);

stranger *stranger_connect(match *m);
/* Says hello, that it is ready, and that it holds any world that it is sent. It runs for a moment.
 */
stranger *stranger_join(match *m, tac_sync sync);
void stranger_send(stranger *s, const tac_message *message);
void stranger_send_packet(stranger *s, tac_channel channel, const void *packet, size_t size);
void assert_dismissed(const stranger *s, tac_goodbye_code parting, const char *words);

#endif
