/* One attempt to connect to a room, up to the point where each end has proved itself. */
#ifndef TAC_NET_CLIENT_ATTEMPT_H
#define TAC_NET_CLIENT_ATTEMPT_H

#include "net/protocol/link.h"

/* What a client proves itself with. It lasts from one attempt to the next. */
typedef struct tac_credentials {
    const char *token;
    char *password;         /* or NULL */
    bool requires_password; /* a room that has none is refused */
    tac_password_key key;   /* for the latest salt, so that a reconnection need not hash again */
} tac_credentials;

typedef enum tac_attempt_stage {
    TAC_ATTEMPT_NONE,
    TAC_ATTEMPT_OPENING, /* the transport has yet to open the connection */
    TAC_ATTEMPT_SENT_HELLO,
    TAC_ATTEMPT_SENT_PROOF, /* it waits for the room's first encrypted packet */
} tac_attempt_stage;

/* A zeroed attempt has not begun. */
typedef struct tac_attempt {
    tac_attempt_stage stage;
    tac_link link;
    tac_noise noise;
    bool has_password; /* the room says that it has one */
} tac_attempt;

/* After either of the last two, the attempt is over. */
typedef enum tac_attempt_result {
    TAC_ATTEMPT_GOES_ON,
    TAC_ATTEMPT_SUCCEEDED,
    TAC_ATTEMPT_LOST,    /* the connection has closed, and another may do better */
    TAC_ATTEMPT_REFUSED, /* by either end */
} tac_attempt_result;

/* Opens a connection, as the transport's `open` does. If that fails, the attempt has not begun. */
void tac_attempt_begin(tac_attempt *attempt, const tac_transport *transport,
                       const tac_net_clock *clock, const char *elsewhere);
/* Abandons the attempt, if it has begun. */
void tac_attempt_cancel(tac_attempt *attempt);

static inline bool tac_attempt_owns(const tac_attempt *attempt, const tac_arrival *arrival)
{
    return attempt->stage != TAC_ATTEMPT_NONE && arrival->connection == attempt->link.connection;
}

/* Handles an arrival that the attempt owns. With TAC_ATTEMPT_REFUSED, `error` says why. */
tac_attempt_result tac_attempt_receive(tac_attempt *attempt, tac_credentials *own,
                                       const tac_arrival *arrival, tac_error *error);
/* Ends an attempt that has succeeded. It frees `link`, and moves its own there. */
void tac_attempt_take_link(tac_attempt *attempt, tac_link *link);

#endif
