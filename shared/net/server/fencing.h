/* Fencing makes sure that only one server goes on with a match after a standby has taken it over.
 *
 * A standby cannot tell a dead server from one that is suspended or cut off, so both may be
 * running. They then exchange certificates, and the earlier one stops. The exception is a server
 * that still has most of the players: there it was the standby that was cut off, and the server
 * overrules it.
 *
 * While a server may have been succeeded and has had no answer, it is in doubt. It then runs no
 * tick and reports no result. These functions use every other part, so they take the whole room. */
#ifndef TAC_NET_SERVER_FENCING_H
#define TAC_NET_SERVER_FENCING_H

#include "net/server/fence_probe.h"

typedef enum tac_standby_contact {
    TAC_STANDBY_NONE,    /* the match has had no standby */
    TAC_STANDBY_WATCHED, /* the standby or the players have been heard from lately */
    TAC_STANDBY_DOUBT,
    TAC_STANDBY_LOST, /* the room goes on without it, and keeps asking its address */
} tac_standby_contact;

/* It is made afresh for each match. */
typedef struct tac_fencing {
    tac_succession succession;
    tac_buffer certificate; /* for the room's present epoch */
    /* For the epoch in which it was resumed, or empty. Clients carry this one, because a later
     * epoch may not be on the disk yet, and would then stop this same match if it were resumed. */
    tac_buffer client_certificate;
    tac_fence_probe standby_probe, predecessor_probe;

    tac_standby_contact contact;
    int64_t caller_ns;        /* the caller's time at the last update */
    int64_t standby_heard_ns; /* when the standby was last heard from */
    int32_t players_then;     /* how many players were in touch at that time */
    bool is_steady;           /* the room has not been in doubt since that time */
    int32_t confirmed_tick;   /* the last tick after which the room began to doubt, or -1 */

    int64_t doubt_ns, doubt_caller_ns; /* when the doubt began, by each of the two clocks */
    int64_t no_quorum_ns;              /* when too few players had last been heard from */
    bool needs_answer; /* if nobody answers, the room must assume that it has been succeeded */

    bool is_challenged; /* a standby has taken over, and the room is counting its own players */
    int32_t challenger_epoch;
    int64_t challenge_ns;

    bool is_superseded;
    bool is_overruled;             /* by the server that it took over from */
    char successor[TAC_NAME_SIZE]; /* where clients are sent then, as `redirect` gives it */
} tac_fencing;

struct tac_connection;

/* Starts afresh for a new match, with a new secret. */
void tac_fencing_reset(tac_room *room);
/* Goes on from a resumed match's roster. */
void tac_fencing_resume(tac_room *room, const tac_succession *succession);
void tac_fencing_free(tac_room *room);

/* Looks at who has been heard from, and asks other servers. It may supersede the room. */
void tac_fencing_update(tac_room *room);
/* Returns whether no tick may run. */
static inline bool tac_fencing_holds_match(const tac_fencing *fencing)
{
    return fencing->contact == TAC_STANDBY_DOUBT || fencing->is_challenged ||
           fencing->is_superseded;
}
/* Returns whether the match may end now. If it has a standby, the room must first hear from that or
 * from the players after its last tick, and this starts the wait. A room that `is_stopping` reports
 * no winner, and waits only briefly. */
bool tac_fencing_allows_end(tac_room *room, bool is_stopping);

/* Handles the arrival and returns true, if it is on a connection that the room opened. */
bool tac_fencing_receive_arrival(tac_room *room, const tac_arrival *arrival);
/* Handles `fence` or `certificate` from a connection that has not been admitted. */
void tac_fencing_receive(tac_room *room, struct tac_connection *connection,
                         const tac_message *message);
/* Sends the room's certificate to a client that has been let in, if the match has been resumed. */
void tac_fencing_greet(const tac_room *room, struct tac_connection *connection);
/* Closes a connection of a room that has been superseded, without ending the client's match. */
void tac_fencing_turn_away(tac_room *room, struct tac_connection *connection);

#endif
