/* A connection to a server as a player or a spectator, from starting or finding it until the user
 * leaves, through any number of matches. */
#ifndef TACTUS_WINDOW_SOURCE_SESSION_H
#define TACTUS_WINDOW_SOURCE_SESSION_H

#include "cli/contact.h"
#include "screens/match_view.h"
#include "source/hosting.h"
#include "source/players.h"
#include "source/replay_source.h"
#include "source/resolver.h"
#include "source/spectator.h"
#include "source/token_store.h"

/* How far a match has got that began while the user was looking at the last one's results. */
typedef enum next_match { NEXT_NONE, NEXT_JOINED, NEXT_STARTED } next_match;

typedef struct session {
    /* The caller fills in this first group, and may start the hosting, before the first advance. */
    hosting hosting;
    char address[128]; /* when hosting, the port is added once it is known */
    char name[TAC_NAME_SIZE], password[TAC_TEXT_SIZE], token[TAC_TOKEN_SIZE];
    tac_role role;
    tac_sync sync;
    tac_link_options link; /* its table is not used */
    int32_t wanted_seat, timeout_ms;
    bool single_player; /* the computer plays every other seat */
    bool skips_lobby;   /* it says that it is ready without asking the user */
    bool starts_anyway; /* it then starts the match, even if seats are open */
    tac_natives natives;

    token_store tokens;
    bool tries_token; /* it is asking whether the server has a place for the locked token */
    resolver *resolver;
    tac_udp *udp;
    tac_seat *seat;
    bool admitted, started, finished, gone;
    tac_error failure; /* why it is gone */
    next_match next;
    bool defeated;     /* as the server says; it outlasts the end of the match */
    float out_seconds; /* since its defeat, or since it last got another view */
    announcer announcer;
    float lobby_age;       /* the seconds since the last lobby came */
    int32_t content_count; /* counts TAC_SEAT_CONTENT */
    float fraction;        /* the time since the last tick arrived, in ticks */
    float period, silence; /* in seconds: the mean between ticks, and the time since the last */
    int64_t bytes_before;
    spectator *spectator; /* NULL for a player, and once the end has been shown */

    /* Its match is being ended so that it can be reloaded, and then, has been. It shows no result,
     * and sends no requests. */
    bool is_reloading, is_stopped;
    tac_lobby *last_lobby; /* a copy, once it has disconnected */

    tac_draft *fetched;
    char *replay; /* the path where the match's replay is, or will be */
    bool has_replay;
    replay_source replay_source; /* that replay, once the match is over */
} session;

/* Leaves the server, and frees the session. Accepts NULL. */
void session_close(session *s);
/* If this user's leaving closes the server, ends any match so that it can close at once. Without
 * this, the match goes on after session_close, and the user can come back to it. */
void session_stop_hosting(session *s);
/* Closes the view of a finished match, apart from its chat, and shows the next if it has begun. */
void session_leave_results(session *s, match_view *mv);
/* Leaves the server, but keeps what the screen needs. Do not advance the session again. */
void session_disconnect(session *s);
/* Makes a session that takes this one's seat in its match, on a server that is yet to be started.
 */
session *session_successor(const session *s);
/* Sends the view's orders, and shows it what has arrived. Returns false if the session has
 * failed. */
bool session_advance(session *s, match_view *mv, float seconds, tac_error *error);
/* Returns the seconds until the session next needs to advance, if no packet comes first. */
double session_patience(const session *s);
/* Sends a request to the lobby. A refusal, now or later, goes to the message log. */
void session_request(session *s, match_view *mv, tac_request request);

/* Sends the view's last orders, before the session is closed for good. The menu will not offer to
 * rejoin. */
void session_give_up_seat(session *s, match_view *mv);

/* Returns the lobby, or NULL before it has been admitted. It is lent until the next advance. */
const tac_lobby *session_lobby(const session *s);
/* Returns this client's own entry in the lobby, or NULL. */
const tac_person *session_self(const session *s);
bool session_is_host(const session *s);
/* Returns whether the server closes when this user leaves. */
bool session_is_owner(const session *s);
/* Returns whether that would also put other people out. */
bool session_has_guests(const session *s);
/* Returns the number of a player's colour, or 0 for anyone else. */
int32_t colour_of_person(const tac_lobby *lobby, const tac_person *person);
/* Whether this client is a player who is out, and has been given a spectator's view. */
bool session_is_out_and_watching(const session *s);

/* Reads the address and token of the last match that was left in play. Returns false if there is
 * none. */
bool session_load_token(char address[128], char token[TAC_TOKEN_SIZE]);

#endif
