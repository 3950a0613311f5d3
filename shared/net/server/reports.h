/* The records in which a room describes itself: the lobby, which every user is sent; its map;
 * the roster,
 * which goes to the room's owner and to standbys; and the health, which goes to monitors.
 *
 * These functions read every other part, so they take the whole room. */
#ifndef TAC_NET_SERVER_REPORTS_H
#define TAC_NET_SERVER_REPORTS_H

#include "net/protocol/message.h"

/* What is due to one connection. It starts as zero. */
typedef struct tac_report_state {
    bool needs_lobby, needs_roster, needs_map;
    int64_t next_health_ns;
} tac_report_state;

/* It starts as zero. */
typedef struct tac_reports {
    tac_lobby lobby;                                   /* what tac_room_lobby returns */
    tac_shared_buffer *lobby_message, *roster_message; /* the latest of each, or NULL */
    uint64_t lobby_version, roster_version; /* the lobby state's version when each was last made */
    tac_room_stage published_stage;
    tac_shared_buffer *map_message; /* the latest, or NULL */
    bool is_map_current;            /* that message describes the room's present match */
    int64_t next_lobby_ns;          /* changes are gathered until then, unless the stage changes */
    int64_t next_refresh_ns;        /* when the lobby is next made again, even with no change */
} tac_reports;

struct tac_permissions;
struct tac_connection;

void tac_reports_free(tac_reports *reports);
/* Makes the lobby and the roster due to a connection whose user has just been let in. */
void tac_reports_add_user(tac_reports *reports, tac_report_state *state);
/* Notes that the room has a new match, whose map may differ. */
static inline void tac_reports_forget_map(tac_reports *reports) { reports->is_map_current = false; }
/* Returns a new `map` message for the room's match (lobby_map.c). */
tac_shared_buffer *tac_reports_make_map(const tac_room *room);
/* Encodes the lobby and the roster again, if they may have changed. */
void tac_reports_update(tac_room *room);
/* Queues the reports that are due to a connection that has been admitted. */
void tac_reports_send(tac_room *room, struct tac_connection *connection,
                      const struct tac_permissions *allowed);

#endif
