/* The one rule for what each client of a room may be given. Whatever sends state, files or reports
 * asks it, and nothing else in the room looks at whether the game has secrets. docs/fog.md explains
 * the rule.
 *
 * These functions read several parts, so they take the whole room. */
#ifndef TAC_NET_SERVER_PERMISSIONS_H
#define TAC_NET_SERVER_PERMISSIONS_H

#include "net/server/lobby.h"

/* What one connection may have at present. */
typedef struct tac_permissions {
    const char *refusal; /* why it may not join as it has asked to, or NULL */
    /* Its share of the state and the events, in keyframes, deltas and repairs. Only a client that
     * has `everything` is in lockstep, and is sent the commands and the seed. */
    tac_view_filter view;
    bool predicts;              /* it is a player that has asked to predict this game */
    bool is_delayed;            /* it watches the spectators' delayed simulation */
    bool whole_content;         /* its copy of the game has the scenarios' placements and maps */
    const char *replay_refusal; /* why it may not fetch the replay, or NULL */
    bool roster;                /* which holds the seed, the players' keys and the password's */
    bool statistics;            /* tick times and byte counts, which could reveal a hidden battle */
} tac_permissions;

/* Before the connection is admitted, this goes by its `join`. */
tac_permissions tac_permissions_of(const tac_room *room, const tac_connection *connection);

/* Returns what spectators would see if the match were launched now. */
tac_spectator_policy tac_permissions_for_spectators(const tac_room *room);
/* Returns why nobody may become a spectator, or NULL. */
const char *tac_permissions_refuse_spectator(const tac_room *room);
/* Returns whether a player should now be shown more than its seat's view, because its team is out.
 */
bool tac_permissions_may_watch(const tac_room *room, const tac_connection *connection);
/* Returns whether two seats share what is only for a team. A seat is its own ally. */
bool tac_permissions_are_allies(const tac_room *room, int32_t a, int32_t b);
/* Returns whether a seat that someone has played is kept from everyone else. */
bool tac_permissions_hold_seats(const tac_room *room);
/* Returns why the client with this public key, which may be "", must not see from a seat that is
 * otherwise open. Returns NULL if it may. */
const char *tac_permissions_refuse_seat(const tac_room *room, int32_t seat, const char *key);
/* These two return whether the lobby's map may show everyone where the starts are, and where the
 * unowned entities of a type are. */
bool tac_permissions_show_starts(const tac_room *room);
bool tac_permissions_show_on_map(const tac_room *room, int32_t type);
/* Returns how many bits a random seed for this game must have. */
int tac_permissions_seed_bits(const tac_content *content);

#endif
