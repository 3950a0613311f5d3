/* A visit to a server, as a mirror: from starting or finding it, to the end of its match. */
#ifndef TACTUS_WINDOW_SOURCE_SESSION_H
#define TACTUS_WINDOW_SOURCE_SESSION_H

#include "screens/stage.h"
#include "source/hindsight.h"
#include "source/hosting.h"
#include "source/resolver.h"
#include "source/scout.h"

typedef struct session {
    /* Fill these in, and perhaps start the hosting, before it first advances. */
    hosting hosting;
    char address[128]; /* with a hosting, only the host */
    char name[TAC_NAME_SIZE], password[TAC_TEXT_SIZE], token[TAC_TOKEN_SIZE];
    tac_role role;
    int32_t wanted_seat, timeout_ms;
    bool alone;    /* the computer is to have every other seat */
    bool straight; /* it is ready without being asked */
    tac_natives natives;

    resolver *resolver;
    tac_udp *udp;
    tac_seat *seat;
    bool admitted, started, finished, gone;
    int32_t games_heard;   /* counts TAC_SEAT_CONTENT */
    float part;            /* of a tick's time since the last came */
    float period, silence; /* in seconds: between ticks, and since the last */
    int64_t bytes_before;
    hindsight *hindsight; /* a spectator's, until it has seen the end; otherwise NULL */

    int32_t save_tick; /* that the recording must reach before it is saved, or 0 */
    int32_t saved_tick;
    float save_wait;
    tac_draft *fetched;
    char *replay; /* where the match's is, or will be */
    bool has_replay;
    scout scout;
} session;

/* It frees the session. */
void session_close(session *s);
/* Sends the stage's orders, and shows it what has come. False if the visit has failed. */
bool session_advance(session *s, stage *st, float seconds, tac_error *error);
/* A refusal, now or later, goes on the bulletin. */
void session_ask(session *s, stage *st, tac_request request);

/* NULL until it is let in. Lent until it next advances. */
const tac_lobby *session_lobby(const session *s);
/* Its own entry there, or NULL. */
const tac_person *session_self(const session *s);
bool session_is_host(const session *s);

/* The match that was last left in play, to go back to. False if there is none. */
bool session_recall(char address[128], char token[TAC_TOKEN_SIZE]);

#endif
