/* A room is the server's end of a match, and is made of the parts below.
 *
 * Each part has its own header, and only the functions there change its members. A part uses only
 * those that are listed before it; the exceptions are `reports`, `fencing`, `attendance` and
 * permissions.h, which read them all. Whatever has to change several parts at once is done by the
 * functions declared here, which take the whole room. Their files are in order too: each calls only
 * those before it, and room.c comes last. */
#ifndef TAC_NET_SERVER_ROOM_H
#define TAC_NET_SERVER_ROOM_H

#include "net/protocol/idle_clock.h"
#include "net/server/attendance.h"
#include "net/server/fencing.h"
#include "net/server/permissions.h"
#include "net/server/scheduler.h"
#include "net/server/spectator_stream.h"

/* How long a room stays open after the end, for a client that may yet ask for the replay. */
enum { TAC_LINGER_MS = 120000 };

/* How near the room is to closing. Only lifecycle.c changes it. */
typedef struct tac_lifecycle {
    bool end_requested;   /* the host has asked to end this match */
    bool stop_requested;  /* the room is to close once the match has ended */
    bool was_interrupted; /* a stop ended the match, which may therefore be resumed */
    bool closed;
    bool was_visited;     /* a player or a spectator has been in the room */
    bool expects_standby; /* it has been dropped with its copy unfinished, at `standby_lost_ns` */
    int64_t standby_lost_ns;
} tac_lifecycle;

/* The person with whom the room closes, if its rules say so. Only owner.c changes it. */
typedef struct tac_owner {
    char key[TAC_KEY_SIZE]; /* "" until there has been one */
    int32_t user_id;
    int32_t last_checked_id; /* users up to this one have had their chance to become the owner */
    bool has_left;           /* it has said so, and not merely lost its connection */
    int64_t seen_ns;
    bool is_closing;
    int64_t closing_ns; /* when that began */
} tac_owner;

/* The match's present wait for a command. Only waiting.c changes it. */
typedef struct tac_wait {
    tac_idle_clock clock;
    int64_t counted_ns; /* its length is counted up to here; INT64_MAX while the match is held */
} tac_wait;

/* While this many addresses have lately given a wrong password, every other address is refused. */
enum { TAC_KEPT_GUESSERS = 16 };

typedef struct tac_guesser {
    char address[sizeof(tac_route){0}.address];
    int64_t paid_ns; /* for the rate limit on its wrong passwords */
} tac_guesser;

/* The limits on handshakes. Only handshakes.c changes it. */
typedef struct tac_handshakes {
    bool any_waiting; /* a connection may have a handshake message that has not been read */
    int64_t paid_ns;  /* for the rate limit on reading those */
    tac_guesser guessers[TAC_KEPT_GUESSERS];
} tac_handshakes;

struct tac_room {
    tac_match_state match;           /* the game, its simulation and its stage */
    tac_room_context context;        /* settings, the clock, and events for the owner */
    tac_command_queue commands;      /* commands that wait for their tick */
    tac_stream stream;               /* keyframes and frames for clients */
    tac_spectator_stream spectators; /* the delayed match */
    tac_desyncs desyncs;             /* finding where a client's copy went wrong */
    tac_replay_transfer transfer;    /* the replay, for clients that fetch it */
    tac_reports reports;             /* the lobby, roster and health records */
    tac_connections connections;
    tac_lobby_state lobby;   /* users, seats and the setup */
    tac_presence presence;   /* who the game has been told controls each seat */
    tac_scheduler scheduler; /* when ticks run */
    tac_wait wait;
    tac_owner owner;
    tac_attendance attendance; /* who is lagging, has dropped or is out */
    tac_lifecycle lifecycle;
    tac_handshakes handshakes;
    tac_fencing fencing;      /* whether another server has taken the match over */
    tac_record_reader reader; /* working memory for receive.c */
};

/* --- setup.c makes a match. */

/* Loads a game and makes its first tick, in place of the last match. If it fails,
 * nothing changes. */
bool tac_room_set_up(tac_room *room, const tac_setup *setup, tac_error *error);
/* Does the same with the lobby's setup, and another generated map. */
bool tac_room_change_map(tac_room *room, tac_map_choice choice, tac_error *error);
/* Makes a new room's match from a replay. If it fails, the room can only be destroyed. */
bool tac_room_resume(tac_room *room, const tac_resumption *resume, tac_error *error);
/* Frees the parts that last for one match. */
void tac_room_free_match(tac_room *room);

/* --- membership.c keeps the parts in step as users move and leave. */

/* Ends the connection's stream. If there is a match for it to follow, it begins a new one. */
void tac_room_restart_stream(tac_room *room, tac_connection *connection);
/* Gives spectators the view that they are now permitted. Their delay is fixed at the launch. */
void tac_room_review_spectators(tac_room *room);
/* These two do as tac_lobby_move_user and tac_lobby_remove_user do, at any stage. */
void tac_room_move_user(tac_room *room, tac_user *user, int32_t seat);
void tac_room_remove_user(tac_room *room, tac_user *user);
/* Forgets a connection that has closed. If its user `may_return` and has not sent `leave`, then
 * during a match a player keeps its seat, and after the end any user that lacks the replay is
 * waited for. */
void tac_room_drop_connection(tac_room *room, tac_connection *connection, bool may_return,
                              const char *reason);
/* Sends `goodbye`, closes the connection and drops it, unless it is closed already. This may free
 * the connection's user. */
TAC_PRINTF(4)
void tac_room_disconnect(tac_room *room, tac_connection *connection, tac_goodbye_code code,
                         const char *format, ...);
void tac_room_disconnect_all(tac_room *room, const char *reason);
/* Returns whether the user may be repaired or may rejoin. After the end there is a limit to that,
 * and a connection that passes it is disconnected. */
bool tac_room_allow_recovery(tac_room *room, tac_connection *connection, tac_user *user);

/* --- commands.c queues commands, and tells clients what became of them. */

/* Handles `command`. If the message is not `well_formed`, only its sequence number is used. */
void tac_room_receive_command(tac_room *room, tac_connection *connection,
                              const tac_message *message, bool well_formed);
/* Refuses a command that a client sent. The client is told now, or when it has rejoined. */
void tac_room_refuse(tac_room *room, const tac_command *command, const tac_verdict *verdict);
/* Sends a player again the refusals of its seat's commands that are numbered above `sequence`. */
void tac_room_repeat_refusals(tac_room *room, tac_connection *connection, uint32_t sequence);
/* Tells each player which of its commands the last tick ran. Call it before that tick is sent. */
void tac_room_send_receipts(tac_room *room);
/* Queues commands that release the inputs of each player who has fallen silent. It does nothing in
 * a match that waits for its players. */
void tac_room_release_inputs(tac_room *room);

/* --- computer_seats.c */

/* Queues the computer players' commands for the next tick, if the room plays their seats itself.
 * They think just after a tick has been sent, so that they do not delay it. */
void tac_room_play_computers(tac_room *room);
/* Makes a seat's computer player, if it has one, start again at the level that it should have. */
void tac_room_restart_computer(tac_room *room, int32_t seat);
/* Returns the level at which the computer would play a seat, or 0 for the game's default. */
int32_t tac_room_computer_level(const tac_room *room, int32_t seat);

/* --- waiting.c holds a match whose game waits for a command, and keeps that in step with the
 * speed. */

/* Begins or ends a wait, and lets computer players think in it. Returns how soon it should be
 * called again, in nanoseconds, which may be INT64_MAX. */
int64_t tac_room_update_wait(tac_room *room);

/* Changes the speed of a match that has a clock, and of those that follow it. */
void tac_room_set_speed(tac_room *room, tac_fixed speed);

/* --- owner.c follows the person with whom the room closes. */

/* Finds the owner. Once the owner has gone and no match is in play, it sends everyone away. Returns
 * true when it has finished that, and the room should stop. */
bool tac_room_follow_owner(tac_room *room);

/* --- lifecycle.c takes the match from stage to stage. */

/* Launches, starts, ends or finishes the match, if the time for that has come. */
void tac_room_advance_stage(tac_room *room);
/* Ends the match before its next tick. Unlike tac_room_stop, it lets another match follow. */
void tac_room_end_match(tac_room *room);
/* Notes whether the standby that has just gone may come back. One that found the room gone would
 * take over a match that has ended, so the room waits for it as for anyone who is fetching the
 * replay. */
void tac_room_expect_standby(tac_room *room, bool expected);

/* --- handshakes.c encrypts each connection, and checks the password. */

/* Keeps a plain message from a connection that is not yet encrypted, until the handshake can take
 * its next step. Returns false if the message is out of place. */
bool tac_room_queue_handshake(tac_room *room, tac_connection *connection,
                              const tac_message *message);
/* Takes as many of those steps as the limit allows. Returns how soon it should be called again, in
 * nanoseconds, or INT64_MAX if none is left. */
int64_t tac_room_advance_handshakes(tac_room *room);

/* --- admission.c handles `join`, and requests.c handles `request`. */

void tac_room_receive_join(tac_room *room, tac_connection *connection, const tac_message *join);
void tac_room_receive_request(tac_room *room, tac_connection *connection,
                              const tac_message *message);

/* --- receive.c passes each message to its handler, and timeouts.c acts when none comes. */

/* Handles what has arrived. Returns false if it stopped early, and there may be more. */
bool tac_room_receive(tac_room *room);
/* Disconnects clients that are silent or hold the room up, and opens seats whose reservations have
 * run out. */
void tac_room_check_timeouts(tac_room *room);

#endif
