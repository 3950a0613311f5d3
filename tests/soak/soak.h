/* One simulated match, with a server, perhaps a standby, and clients, each on its own machine.
 *
 *   lan.c     the simulated network and clock
 *   forger.c  someone on it who forges packets
 *   disk.c    the simulated disk; power_cut.c checks what it loses
 *   game.c    the game that is played
 *   server.c  the room, its disk and its standby, and the loop that steps every machine
 *   split_brain.c  a takeover from a server that is still running
 *   client.c  the seats, and the commands that they give
 *   prediction.c their inputs, and the checks on what they predict
 *   audit.c   the checks that must pass, at every moment and at the end
 *   waiting.c the further checks on a game that waits for commands
 *   chaos.c   a match with every kind of fault
 *   bulk.c    a short match with large transfers and bursts of loss
 *   lossy.c   a long match with one bad link
 *   action.c  a long match at 60 ticks a second, which measures prediction
 *   workers.c the processes that share out the seeds */
#ifndef TESTS_SOAK_SOAK_H
#define TESTS_SOAK_SOAK_H

#include "../bench/action_player.h"
#include "cli/match.h"
#include "disk.h"
#include "lan.h"
#include "net/client/fault.h"
#include "net/server/room.h"

enum {
    STEP_MS = 5, /* in each step of the clock, every program that is awake runs once */
    TICK_MS = 50,
    TOP_SPEED = 2,         /* to which a host may raise the rate of ticks */
    ACTION_TICK_RATE = 60, /* which an action match has instead */
    /* At the end of a match, a client that wants the replay must get it after such an outage. */
    LONGEST_OUTAGE_MS = 20000,
    STANDBY_MACHINE = 1,
    FIRST_CLIENT_MACHINE = 2,
    MAX_CLIENTS = LAN_MACHINES - FIRST_CLIENT_MACHINE,
};

/* A command that a seat accepted. Its argument is its index in the soak's list of commands. */
typedef struct given_command {
    int32_t incarnation, seat; /* these two are those of the client that gave it */
    uint32_t sequence;
    int32_t given_tick, run_tick; /* `run_tick` comes from the replay, or is 0 */
    bool refused, lost;           /* what its sender was told */
    bool reached_a_tick;          /* even if a crash has since undone that tick */
    bool seat_given_up;           /* its sender has since asked to give up the seat */
    bool sender_stopped;          /* its sender stopped before the end */
} given_command;

typedef struct client {
    struct soak *soak;
    int32_t machine;
    tac_rng rng;
    tac_seat_desc desc;
    char token[TAC_TOKEN_SIZE]; /* the token that it will next start with, or "" */
    int32_t kept_seat;          /* the seat that the token has a right to, or 0 */
    bool may_change_seat;       /* it has asked to move, or the server may have forgotten it */

    tac_udp *udp;        /* NULL while it is not running */
    tac_seat *seat;      /* NULL while it is not running, or is leaving */
    int32_t incarnation; /* each start of any client gets a new number */
    int64_t wake_ms;     /* until then it is stalled, leaving or not running */
    int32_t tick_ms;     /* how long it takes over each tick */
    int32_t match_seat;
    bool fetches, fetched;
    bool saw_end;  /* it has had TAC_SEAT_FINISHED */
    bool finished; /* it has had all that it wants, and has left */
    tac_buffer replay;

    bool corrupts; /* it will plant a fault in its copy at the next chance */
    int32_t faults, desyncs;
    int32_t musters; /* how many of the largest commands it will give at the next chance */

    tac_fixed move;        /* the axis that it holds */
    tac_ints event_states; /* of its predictor's events, by serial number */
    action_player actor;   /* only in an action match */
} client;

enum { DURABILITY_SAMPLE_MS = 100, DURABILITY_SAMPLES = 20 };

/* What a power cut must not lose. Its clock runs only while the server does and its disk has room.
 */
typedef struct durability {
    int32_t working_ms;
    int32_t ticks[DURABILITY_SAMPLES]; /* a ring of the match's tick at each sample */
    int32_t roster_ms;                 /* when the roster last changed */
} durability;

typedef struct server {
    int32_t machine;
    tac_udp *udp;
    tac_room *room;  /* NULL after a crash */
    int64_t wake_ms; /* until then it is stalled or down */
    tac_recorder *recorder;
    disk disk;
    durability durability;
    tac_buffer roster;  /* the room's latest, which may not have reached the disk */
    int64_t on_time_ms; /* when it last ran a tick, or had a good reason not to */
    int64_t period_ns;  /* the room's, when its pace was last checked */
    bool ended;
    int32_t latest_tick;  /* the furthest that it has reached, even before a crash */
    int64_t waited_ms;    /* when it last waited for a command since its last tick, or 0 */
    int64_t last_wait_ms; /* the same, for the tick before */
} server;

typedef struct standby {
    tac_udp *udp;
    tac_seat *seat; /* NULL if there is none, or it has the whole replay */
    disk disk;
} standby;

typedef enum split_kind {
    SPLIT_NONE,
    SPLIT_SUSPENDED,
    SPLIT_CUT_OFF,
    SPLIT_STANDBY_CUT_OFF
} split_kind;

/* A match has at most one. */
typedef struct split_brain {
    split_kind kind;
    bool is_active;    /* the server is not to be disturbed in any other way */
    bool tries_to_end; /* the old server's match is to reach its last tick */
    int64_t began_ms, takeover_ms, heal_ms;
    int32_t tick;                                /* the old server's, at the takeover */
    int32_t first_incarnation, last_incarnation; /* of clients that were started at the new one */
} split_brain;

/* How often each thing has happened, over any number of matches. */
// clang-format off
#define COUNTERS(X) \
    X(power_cuts) X(torn_ends) X(split_brains) X(overrulings) \
    X(ticks) X(commands_run) X(commands_refused) X(commands_reported_lost) X(link_changes) \
    X(partitions) X(stalls) X(client_crashes) X(leavings) X(server_crashes) X(takeovers) \
    X(full_disks) X(corruptions) X(desyncs_named) X(rejoins) X(restores) X(pauses) \
    X(late_outages) X(bulk_matches) X(interrupted_fetches) \
    X(forgeries) X(displacements) X(forged_disconnects) \
    X(whole_predictions) X(view_predictions) X(rollbacks) X(events_confirmed) X(events_cancelled) \
    X(waits) X(long_waits) X(speed_changes) X(seats_opened) X(seats_to_computer) X(markers)
// clang-format on
#define AS_MEMBER(name) int64_t name;
typedef struct counters {
    COUNTERS(AS_MEMBER)
} counters;

typedef struct planted_fault {
    int32_t tick;
    tac_entity entity;
    char field[TAC_NAME_SIZE];
} planted_fault;

/* The caller sets the members that come before `server`. */
typedef struct soak {
    uint64_t seed;
    bool verbose;
    counters *counters;
    const char *game; /* a GAME that an action match plays in place of the simulator's, or NULL */
    const tac_match_options *game_options;
    int32_t action_seconds; /* unless the game ends sooner */
    tac_house_rules rules;
    bool fogged;
    int32_t seats, motes; /* each mote costs a mirror some bytes on every tick */
    bool has_ballast;     /* the game's files and its world are large */
    bool has_fast_lan;    /* a link with no delay makes many round trips in one step */
    bool forbids_reconnection;
    bool has_inputs, predicts_all, is_action;
    bool holds_inputs; /* no client changes its axis any more */
    bool waits;        /* the game waits for commands */
    bool is_quiet;     /* no client gives any */

    server server;
    standby standby;
    server former; /* the one that a standby has taken over from, while it still runs */
    split_brain split;
    client clients[MAX_CLIENTS];
    int32_t client_count, incarnations;
    bool was_sped_up; /* a client has asked for a speed of TOP_SPEED */
    TAC_ARRAY(given_command) commands;
    TAC_ARRAY(planted_fault) faults;
    tac_ints tick_times_ms; /* when each tick first ran, if the game waits */
    size_t heap_before;
    char failure[400]; /* the first check that failed, or "" */
} soak;

/* Returns the highest speed that the match may have had. */
static inline int32_t top_speed(const soak *s) { return s->was_sped_up ? TOP_SPEED : 1; }

/* --- audit.c */

/* Records a failure, unless there has been one already. */
TAC_PRINTF(2) void fail(soak *s, const char *format, ...);
/* Prints a line with the time, if the soak is verbose. */
TAC_PRINTF(2) void trace(const soak *s, const char *format, ...);
/* Checks the pace, the spectators' delay and the heap, after each step. */
void audit_moment(soak *s);
/* Checks the length of each client's queue, after each tick. */
void audit_backlogs(soak *s);
/* Checks the clients and the replay once the room has closed, and sets each
 * command's `run_tick`. */
void audit_end(soak *s);
/* Checks the standby's copy of the replay, once it is said to be whole. */
void audit_standby(soak *s);
/* Checks that the server blames a value that was corrupted. */
void audit_desync(soak *s, const tac_room_event *desync);
/* Checks that the heap has been given back, once everything has been freed. */
void audit_leaks(soak *s);
size_t heap_bytes(void);

/* --- forger.c */

/* Returns the transport of lan_transport, except that what it receives goes past the forger. */
tac_transport forger_transport(tac_udp *udp);
/* Has one encrypted packet in `one_in` attacked from now on, or none if that is 0. */
void forger_set(soak *s, int32_t one_in);

/* --- game.c */

/* Returns whether a command is `enter`, whose argument is its index among the soak's commands. */
static inline bool is_entry(const soak *s, const tac_command *command)
{
    return !s->game && command->argument_count && command->unit_count;
}
/* A room's `load` function, whose context is the soak. */
tac_content *load_game(void *context, const tac_setup *setup, tac_error *error);

/* --- server.c */

/* Makes the network and the server. */
void soak_open(soak *s);
/* Moves the clock on by one step, and runs everyone. */
void soak_step(soak *s);
/* Cuts a machine's link, steps for so long, and restores it. */
void soak_cut_link(soak *s, int32_t machine, int32_t duration_ms);
/* Steps until the room has closed and every client has finished, and audits the end. */
void soak_finish(soak *s);
void soak_close(soak *s);

/* Runs the server's machine for one step. */
void server_step(soak *s);
void server_free(soak *s);
/* Crashes the server, which is resumed after `down_ms`. If `chance` is odd, its power is cut too,
 * and `chance` decides what that loses. Returns false, and does nothing, if it would have no match
 * to resume. */
bool server_crash(soak *s, int32_t down_ms, int32_t chance);
void standby_start(soak *s);
/* After a crash, has the match resumed from the standby's copy, on the standby's machine. A client
 * that does not know of the standby is restarted. Returns false if there is no copy yet. */
bool standby_take_over(soak *s);

/* --- power_cut.c */

/* Notes what has run. Call it in each step in which the server is awake. */
void power_cut_note_step(soak *s);
/* Returns whether the server has run for long enough that its files must be on the disk. */
bool power_cut_is_survivable(const soak *s);
/* Cuts the disk's power, and checks what is left. */
void power_cut(soak *s, uint64_t seed);

/* --- split_brain.c */

/* Starts the outage that leads to a takeover, and returns true, if the match has a standby in
 * touch. */
bool split_brain_begin(soak *s, tac_rng *rng);
void split_brain_step(soak *s);

/* --- client.c */

/* Adds a client, which starts on the next step. */
client *client_add(soak *s, tac_role role, tac_sync sync);
void client_step(client *c);
void client_give(client *c);
/* Makes a client crash or leave. It starts again after `down_ms`, with its token if it crashed and
 * as a newcomer if it left. */
void client_stop(client *c, bool leaves, int32_t down_ms);

/* --- prediction.c */

/* Changes the client's inputs, and checks its predictions. Call it with each event. */
void client_follow_prediction(client *c, const tac_seat_event *event);
/* Checks that the match has the axis that each player holds. */
void audit_inputs(soak *s);

/* --- waiting.c */

/* Returns whether the server's game waits, and no command is queued. */
bool should_wait(const soak *s);
/* Checks that the tick which is about to run is neither idle nor early. */
void audit_waiting_step(soak *s, const tac_room_event *stepping);
/* Checks that the tick which a delayed spectator holds is old enough. */
void audit_waiting_spectator(soak *s, const client *c, int32_t tick);
/* Steps with no commands for a while, and checks that every client then knows of the wait. */
void audit_long_wait(soak *s);

/* --- The matches. Each fills in the soak, opens it, and plays it to its end. */

void play_chaos(soak *s);
void play_waiting_chaos(soak *s);
void play_bulk(soak *s);
/* These two print their figures, and fail if one misses its target. */
void play_action_on_fair_links(soak *s);
void play_action_on_bad_links(soak *s);
/* If `lossy` is false, it plays the same match on clean links. */
void play_long_match(soak *s, bool lossy);

#endif
