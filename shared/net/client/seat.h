/* A seat is a client's end of a match. This header is for the files that implement it.
 *
 * `state` says where the seat is in the protocol. Its parts hold only what does not follow from
 * that, which is mostly what must outlast a lost connection.
 *
 * A seat takes packets from its transport only until it has an event for its owner. So the work
 * that it has yet to do waits at the room, which limits it. All times here are by the
 * seat's clock. */
#ifndef TAC_NET_CLIENT_SEAT_H
#define TAC_NET_CLIENT_SEAT_H

#include "net/client/attempt.h"
#include "net/client/fault.h"
#include "net/client/outbox.h"
#include "net/client/replica.h"
#include "net/client/state.h"
#include "net/client/tick_clock.h"
#include "net/protocol/idle_clock.h"
#include <tactus/input.h>

/* The connection to the room, and the attempts to open one. It belongs to connection.c. */
typedef struct tac_client_connection {
    tac_attempt attempt;
    int32_t attempt_count;
    int64_t attempt_ns; /* when the latest attempt began, or when its connection opened */
    int64_t contact_ns; /* when a room that had let the seat in was last heard from */
    int64_t acknowledged_bytes, acknowledged_ns; /* of the link's, and when that count last rose */
    /* Where the room was last found, and where the attempt goes. "" is the transport's
     * own server. */
    char server[TAC_NAME_SIZE], destination[TAC_NAME_SIZE];
    tac_credentials credentials;
    bool found_room; /* an attempt has succeeded */
    /* Why a later attempt was refused, and when. Its status is zero if none has been since the room
     * was last heard from. */
    tac_error refusal;
    int64_t refusal_ns;
    uint8_t certificate[TAC_MAX_CERTIFICATE_BYTES]; /* the last that a room has sent */
    size_t certificate_size;
    tac_link link;
    tac_record_reader reader;
} tac_client_connection;

/* What the seat's owner knows of the match. Losing the connection does not change it. */
typedef enum tac_match_progress {
    TAC_PROGRESS_NONE,
    TAC_PROGRESS_JOINING,  /* there is a match, and TAC_SEAT_STARTED is to come for this world */
    TAC_PROGRESS_STARTED,  /* the owner may give commands */
    TAC_PROGRESS_FETCHING, /* the match is over, and TAC_SEAT_FINISHED waits for the replay */
    TAC_PROGRESS_FINISHED,
} tac_match_progress;

/* The game and the match that the seat follows. It belongs to match.c. */
typedef struct tac_client_match {
    tac_match_progress progress;
    tac_game_copy game;
    tac_replica replica;
    int32_t tick; /* that the replica is at */
    tac_outbox outbox;

    /* These come from the latest `match` message. The lobby's idea of the seat may lag behind. */
    uint64_t session_id, replay_id;
    int32_t round, seat;
    bool lockstep;
    uint64_t period_ns;     /* between ticks, or 0 */
    uint32_t room_sequence; /* the number of the seat's last command that the room had */
    /* These start afresh with each such message. */
    int32_t turn;       /* the last turn that was sent, or -1 */
    int32_t mismatches; /* wrong hashes since the last right one */
    int32_t last_tick;  /* from `end`, or -1 */
    tac_ending ending;
    bool defeated;    /* from the latest heartbeat */
    bool declined;    /* the seat cannot load the game, and waits to be sent a view instead */
    uint32_t receipt; /* the number of its last command that the next state will have run */
    uint32_t ran;     /* the same for the state that it holds */

    /* A game or a world that has been replaced is kept until the owner has had the event that says
     * so. `former_expired` means that the event has been queued. */
    tac_game_copy former_game;
    tac_replica former_replica;
    bool former_expired;
} tac_client_match;

/* The seat's inputs. They belong to inputs.c. */
typedef struct tac_client_inputs {
    tac_inputs *held;     /* NULL unless it is a player in a game that has inputs */
    bool is_flushed;      /* it has sent changes since the last verified tick */
    tac_commands changes; /* working memory */
} tac_client_inputs;

/* What the seat shows, and when. It belongs to prediction.c. The predictor is the replica's. */
typedef struct tac_client_prediction {
    bool has_time;
    int64_t caller_ns; /* at the last poll */
    int64_t play_ns; /* the caller's time without pauses or waits, which is also the tick clock's */
    tac_tick_clock clock;
    bool awaits_frame; /* the clock has stopped, and starts again with the next verified tick */
    int32_t max_ticks; /* the game's limit */

    const tac_world *world; /* the predictor's, or NULL before its first prediction */
    int32_t shown_tick;
    bool has_new_tick; /* one has been verified since the last prediction */
    bool has_shown;    /* a tick has been shown in play, at `shown_ns` by `play_ns` */
    int64_t shown_ns;
    int64_t counted_rollbacks; /* those of the predictor's that are in the seat's status */
    int64_t next_report_ns;
    tac_commands commands; /* these two are working memory */
    tac_ints ticks;
} tac_client_prediction;

/* The match's wait for a command, at the tick that the seat holds. It belongs to waiting.c. */
typedef struct tac_client_wait {
    bool is_on;
    tac_idle_clock clock;
    int64_t held_until_ns; /* no idle tick passes before this */
} tac_client_wait;

/* A download of the replay, whose progress is in the seat's status. It belongs
 * to replay_fetch.c. */
typedef struct tac_replay_fetch {
    tac_sink sink;      /* its `write` is NULL unless the owner wants the replay */
    bool requested;     /* `fetch` has been sent since the last `welcome` */
    uint64_t replay_id; /* 0 until the download is tied to one replay */
} tac_replay_fetch;

/* A standby's copy of the match. It belongs to standby.c. */
typedef struct tac_standby_copy {
    tac_replay_fetch fetch;
    char address[TAC_NAME_SIZE]; /* where the standby would listen */
    uint16_t port;
    tac_buffer roster;    /* the latest, with that address in it; empty until one has come */
    uint64_t seed, match; /* these three are from that roster */
    int32_t resumptions;
    bool caught_up, whole;
} tac_standby_copy;

struct tac_seat {
    tac_client_state state;
    tac_seat_desc desc; /* its role and seat follow the lobby, and its texts are gone */
    char name[TAC_NAME_SIZE];
    tac_net_clock clock;

    /* For the owner. */
    TAC_ARRAY(tac_seat_event) events; /* that tac_seat_poll has yet to return */
    tac_seat_status status;
    tac_lobby *lobby;   /* NULL until one has come */
    tac_health *health; /* likewise */
    tac_lobby_map *map; /* likewise; it borrows from `map_record` */
    tac_buffer map_record;

    tac_client_connection connection;
    tac_client_match match;
    tac_client_inputs inputs;
    tac_client_prediction prediction;
    tac_client_wait wait;
    tac_replay_fetch fetch;
    tac_standby_copy standby;

    tac_tamperer *tamperer; /* NULL unless a fault is to be planted */
    void *tamperer_context;
    tac_fault fault;
};

/* --- seat.c */

/* Queues an event at the seat's tick, and returns it so that the caller can fill in the rest. */
tac_seat_event *tac_seat_add_event(tac_seat *seat, tac_seat_event_kind kind);
/* Reports a failure and closes the seat. A seat that holds the last tick reports the end first. */
TAC_PRINTF(3) void tac_seat_fail(tac_seat *seat, tac_status status, const char *format, ...);

/* --- connection.c finds the room, is let in, and finds the room again. */

void tac_seat_receive_arrival(tac_seat *seat, const tac_arrival *arrival);
/* Handles the next message that has come in a batch. Returns false if there is none, and only then
 * may the seat be given another arrival. */
bool tac_seat_receive_batched(tac_seat *seat);
/* Sends a message, or drops it if there is no connection. */
void tac_seat_send(tac_seat *seat, const tac_message *message);
/* Opens a connection if the seat has none or the room is silent, and fails after the timeout. */
void tac_seat_check_connection(tac_seat *seat);
/* Leaves the room, and goes to TAC_CLIENT_CLOSED. */
void tac_seat_close(tac_seat *seat);

/* --- receive.c passes each message to its handler, and handles those of the lobby. */

/* Handles any message but `welcome` and `goodbye`. Returns false if it is out of place. */
bool tac_seat_receive_message(tac_seat *seat, const tac_message *message);

/* --- match.c follows the match, and sends commands and turns. */

void tac_seat_free_match(tac_seat *seat);
/* Frees a game or a world that has been replaced. Call it once the owner has had every event. */
void tac_seat_free_expired(tac_seat *seat);
void tac_seat_receive_content(tac_seat *seat, const tac_message *content);
/* Handles a message about the match. Returns false if it is out of place. */
bool tac_seat_receive_match_message(tac_seat *seat, const tac_message *message);
/* Does as tac_seat_give does, for this tick or with 0 for the first that it can have, but leaves
 * the seat's inputs alone. */
uint32_t tac_seat_queue_command(tac_seat *seat, const tac_command *command, int32_t run_tick,
                                tac_verdict *verdict);
/* Sends a turn, if the seat has reached a new tick. */
void tac_seat_send_turn(tac_seat *seat);
/* Reports as lost the commands that are not known to have run, and forgets them all. */
void tac_seat_abandon_commands(tac_seat *seat);
/* Returns whether the seat follows a match, and has yet to report its end. */
bool tac_seat_is_in_match(const tac_seat *seat);
/* Returns whether the seat holds the last tick with the right hash, and has yet to report
 * the end. */
bool tac_seat_holds_last_tick(const tac_seat *seat);
/* If it does, reports the end once nothing is outstanding, or with `now` at once. */
void tac_seat_finish_if_done(tac_seat *seat, bool now);
/* Deals with a room that has gone back to its lobby. */
void tac_seat_leave_match(tac_seat *seat);

/* --- inputs.c keeps the inputs that the seat holds. */

/* Frees them. They are made again from the next verified state. */
void tac_seat_forget_inputs(tac_seat *seat);
/* Finds which of them the match lacks. Call it with each verified state. */
void tac_seat_verify_inputs(tac_seat *seat);
/* Queues a command for each that has changed, as tac_seat_queue_command does. */
void tac_seat_flush_inputs(tac_seat *seat, int32_t run_tick);
/* Takes account of a command that the owner has given just after a flush, if it is an input's. */
void tac_seat_note_given_input(tac_seat *seat, const tac_command *command);

/* --- prediction.c times the seat's commands, and predicts. */

/* Takes a verified state, of which the owner is about to be told with an event of this kind. */
void tac_seat_verify_prediction(tac_seat *seat, tac_seat_event_kind kind);
/* Moves the tick clock on, and sends the inputs if they are due. Call it before sending a turn. */
void tac_seat_advance_time(tac_seat *seat);
/* Returns the tick for a command that is given now, or 0 for the first that it can have. */
int32_t tac_seat_command_tick(const tac_seat *seat);
/* Makes a prediction and its event, if the last one is out of date. */
void tac_seat_predict(tac_seat *seat);
/* Makes the last prediction of a match, which is of the verified tick. */
void tac_seat_finish_prediction(tac_seat *seat);

/* --- waiting.c follows the match's waits for a command. */

bool tac_seat_is_waiting(const tac_seat *seat);
void tac_seat_receive_wait(tac_seat *seat, int32_t tick);
/* Call it with each new state, and each `match` message. */
void tac_seat_end_wait(tac_seat *seat);
/* Lets no idle tick pass until a command that has just been sent has had time to run. */
void tac_seat_hold_idle_ticks(tac_seat *seat);
/* Queues TAC_SEAT_IDLE if it is due. */
void tac_seat_pass_idle_tick(tac_seat *seat);

/* --- replay_fetch.c fetches the replay, which the room sends once the match is over. */

/* Sends `fetch` from where the download has got to, unless it has been sent already. */
void tac_replay_fetch_request(tac_seat *seat, tac_replay_fetch *fetch, uint64_t replay_id);
/* Makes a download go on with a new `fetch`, because the seat has a new connection. */
static inline void tac_replay_fetch_interrupt(tac_replay_fetch *fetch) { fetch->requested = false; }
/* Writes a piece to the sink, unless it is not the next one, and returns the state of
 * the download. */
tac_fetch_state tac_replay_fetch_write(tac_seat *seat, const tac_replay_fetch *fetch,
                                       const tac_message *piece, tac_error *error);
/* Requests the replay, if the owner wants it and there is a match to name. */
void tac_seat_request_replay(tac_seat *seat);
void tac_seat_receive_replay(tac_seat *seat, const tac_message *piece);
/* Reports the owner's fetch as failed, if there is one. */
void tac_seat_fail_fetch(tac_seat *seat, const char *reason);

/* --- standby.c copies the roster, and the replay as it grows. */

void tac_standby_receive_roster(tac_seat *seat, tac_bytes record);
/* Goes on with an unfinished copy, in a room that has returned to its lobby and sends no roster. */
void tac_standby_finish_copy(tac_seat *seat);
void tac_standby_receive_replay(tac_seat *seat, const tac_message *piece);

#endif
