/* Where a seat is in the protocol. The table in state.c holds every transition.
 *
 *   CONNECTING -> GREETING -> WELCOMED -> LOADING -> LOADED -> STARTING -> PLAYING -> IDLE
 *                                ^           `-> LOADING_LATE ---------------^
 *   RECONNECTING -> REGREETING --'
 *
 * Each `match` message goes back to LOADING, a lost connection goes to CONNECTING or RECONNECTING,
 * and any state can go to CLOSED. */
#ifndef TAC_NET_CLIENT_STATE_H
#define TAC_NET_CLIENT_STATE_H

#include <stdbool.h>

/* The order matters, because the table and the tests below use ranges of states. */
typedef enum tac_client_state {
    TAC_CLIENT_CLOSED,       /* it has finished or failed, and does nothing more */
    TAC_CLIENT_CONNECTING,   /* it has no connection, and has never been let in */
    TAC_CLIENT_RECONNECTING, /* it has no connection, and has been let in before */
    TAC_CLIENT_GREETING,     /* it has sent `join`, and has never been let in */
    TAC_CLIENT_REGREETING,   /* it has sent `join`, and has been let in before */
    TAC_CLIENT_WELCOMED,     /* it is in the room, and has had no `match` on this connection */
    TAC_CLIENT_IDLE,         /* the room has stopped sending it a match */
    TAC_CLIENT_LOADING,      /* it has had `match`, and waits for a good state and for `start` */
    TAC_CLIENT_LOADING_LATE, /* it has had `start` too, and waits for a good state */
    TAC_CLIENT_LOADED,       /* it has sent `loaded`, and waits for `start` */
    TAC_CLIENT_STARTING,     /* it has had `start`, and plays as soon as its hash is right */
    TAC_CLIENT_PLAYING,      /* it sends its commands and its turns */
} tac_client_state;

/* The things that can change the state. */
typedef enum tac_client_trigger {
    TAC_ON_CONNECTION_OPENED, /* and its handshake is done */
    TAC_ON_CONNECTION_LOST,
    TAC_ON_WELCOME,
    TAC_ON_MATCH,
    TAC_ON_START,
    TAC_ON_HASH_VERIFIED,
    TAC_ON_MATCH_LEFT, /* the room is back in its lobby, has sent another game's files, or
                        * has been asked for another kind of stream */
    TAC_ON_CLOSE,
} tac_client_trigger;

/* Makes the transition that the table gives. If it gives none, the state stays as it is. */
void tac_client_state_change(tac_client_state *state, tac_client_trigger trigger);

static inline bool tac_client_is_connected(tac_client_state s) { return s >= TAC_CLIENT_GREETING; }
/* Returns whether the room has let it in on its present connection. */
static inline bool tac_client_is_admitted(tac_client_state s) { return s >= TAC_CLIENT_WELCOMED; }
/* Returns whether the room is sending it a match. */
static inline bool tac_client_is_streaming(tac_client_state s) { return s >= TAC_CLIENT_LOADING; }
/* Returns whether it is trying to join a room that has never let it in. */
static inline bool tac_client_is_new(tac_client_state s)
{
    return s == TAC_CLIENT_CONNECTING || s == TAC_CLIENT_GREETING;
}

#endif
