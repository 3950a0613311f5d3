/* One simulated match: a server, perhaps a standby, and clients, each on a machine of its own.
 *
 *   game.c    what is played
 *   server.c  the room, its disk and its standby
 *   client.c  seats, and the commands that they give
 *   audit.c   what must hold, at every moment and at the end
 *   storm.c   a match in which everything goes wrong
 *   lossy.c   a long match with one bad link */
#ifndef TESTS_SOAK_SOAK_H
#define TESTS_SOAK_SOAK_H

#include "lan.h"
#include "net/client/fault.h"
#include "net/server/room.h"

enum {
    STEP_MS = 5, /* of the clock. Each program that is awake runs once in each. */
    TICK_MS = 50,
    STANDBY_MACHINE = 1,
    FIRST_CLIENT_MACHINE = 2,
    MAX_CLIENTS = LAN_MACHINES - FIRST_CLIENT_MACHINE,
};

/* A command that a seat took. Its place among all of them is its argument. */
typedef struct order {
    int32_t life, seat; /* of the client that gave it */
    uint32_t sequence;
    int32_t given_tick, run_tick; /* the second is from the replay, or 0 */
    bool refused, lost;           /* as its sender was told */
    bool reached_a_tick;          /* even one that a crash has undone */
    bool disowned;                /* its sender has since asked to give up the seat */
    bool orphaned;                /* its sender stopped before the end */
} order;

typedef struct client {
    struct soak *soak;
    int32_t machine;
    tac_dice dice;
    tac_seat_desc desc;
    char token[TAC_TOKEN_SIZE]; /* that its next life starts with, or "" */
    int32_t kept_seat;          /* that the token has a right to, or 0 */
    bool wanders;               /* it has asked to change seats with this token */

    tac_udp *udp;    /* NULL while it is not running */
    tac_seat *seat;  /* likewise, and while it is leaving */
    int32_t life;    /* each start of a client has a number of its own */
    int64_t wake_ms; /* until when it is stalled, leaving or not running */
    int32_t tick_ms; /* how slow it is */
    int32_t shown_seat;
    bool fetches, finished;
    tac_buffer replay;

    bool corrupts;
    int32_t faults, desyncs;
} client;

/* What a server or a standby has kept. */
typedef struct disk {
    tac_buffer replay, roster;
    size_t written; /* of the replay. The rest is waiting for room. */
    int64_t full_until_ms;
} disk;

typedef struct server {
    int32_t machine;
    tac_udp *udp;
    tac_room *room;  /* NULL after a crash */
    int64_t wake_ms; /* until when it is stalled or down */
    tac_recorder *recorder;
    disk disk;
    tac_buffer roster;  /* the room's latest */
    int64_t on_time_ms; /* when it last ran a tick, or had a right not to */
    bool ended;
    int32_t latest_tick; /* that any of its lives has reached */
} server;

typedef struct standby {
    tac_udp *udp;
    tac_seat *seat; /* NULL if there is none */
    disk disk;
} standby;

/* How often each thing has happened, over any number of matches. */
// clang-format off
#define TALLIES(X) \
    X(ticks) X(commands_run) X(commands_refused) X(commands_reported_lost) X(link_changes) \
    X(partitions) X(stalls) X(client_crashes) X(leavings) X(server_crashes) X(takeovers) \
    X(full_disks) X(corruptions) X(desyncs_named) X(rejoins) X(restores) X(pauses)
// clang-format on
#define AS_MEMBER(name) int64_t name;
typedef struct tallies {
    TALLIES(AS_MEMBER)
} tallies;

typedef struct planted_fault {
    int32_t tick;
    tac_entity entity;
    char field[TAC_NAME_SIZE];
} planted_fault;

/* Set what comes before `server`. */
typedef struct soak {
    uint64_t seed;
    bool verbose;
    tallies *tallies;
    tac_house_rules rules;
    bool fogged;
    int32_t seats, motes; /* each mote costs a mirror some bytes on every tick */

    server server;
    standby standby;
    client clients[MAX_CLIENTS];
    int32_t client_count, lives;
    TAC_ARRAY(order) orders;
    TAC_ARRAY(planted_fault) faults;
    size_t heap_before;
    char failure[400]; /* the first, or "" */
} soak;

/* --- audit.c */

TAC_PRINTF(2) void fail(soak *s, const char *format, ...);
/* Prints it with the time, if the soak is verbose. */
TAC_PRINTF(2) void trace(const soak *s, const char *format, ...);
/* After each step. */
void audit_moment(soak *s);
/* After each tick. */
void audit_backlogs(soak *s);
/* Once the room has closed. It fills in each order's `run_tick`. */
void audit_end(soak *s);
void audit_desync(soak *s, const tac_room_event *desync);
/* Once everything has been freed. */
void audit_leaks(soak *s);
size_t heap_bytes(void);

/* --- game.c */

/* For a room, whose context is the soak. */
tac_content *load_game(void *context, const tac_setup *setup, tac_error *error);

/* --- server.c */

/* Makes the network and the server. */
void soak_open(soak *s);
/* Moves the clock on by one step, and runs everyone. */
void soak_step(soak *s);
/* Steps until the room has closed and every client has finished, and audits the end. */
void soak_finish(soak *s);
void soak_close(soak *s);

/* It is resumed after `down_ms`. False if it has no match to resume. */
bool server_crash(soak *s, int32_t down_ms, int32_t torn_bytes);
void standby_start(soak *s);
/* After a crash: the match is to be resumed from the standby's copy, on its machine. A client that
 * has not heard of the standby is started again by hand. False if there is no copy yet. */
bool standby_take_over(soak *s);
tac_storage storage_of_disk(disk *d);

/* --- client.c */

/* It starts on the next step. */
client *client_add(soak *s, tac_role role, tac_sync sync);
void client_step(client *c);
void client_give(client *c);
/* Either way it is started again after `down_ms`: with its token, or as a newcomer if it leaves. */
void client_stop(client *c, bool leaves, int32_t down_ms);

/* --- storm.c and lossy.c. Each sets the rest of the soak, opens it, and plays it to its end. */

void play_storm(soak *s);
/* With `lossy` false, the same match on clean links. */
void play_long_match(soak *s, bool lossy);

#endif
