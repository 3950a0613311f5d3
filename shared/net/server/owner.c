/* Closing a room when the person who started it has gone. That person, its owner, is the first to
 * join from the room's own machine. */
#include "net/server/room.h"

enum {
    RETURN_SECONDS = 60, /* for an owner whose program has crashed to start it again */
    FAREWELL_MS = 3000,  /* for the others to get the end of the match and its replay */
};

static bool is_local(const tac_room *room, const tac_connection *connection)
{
    tac_route route = tac_link_route(&connection->link);
    return tac_route_is_loopback(route) || !strcmp(route.address, room->context.address);
}

/* Only a newcomer can become the owner, so a guest on the same machine does not inherit the room.
 */
static const tac_user *find_owner(tac_room *room)
{
    tac_owner *owner = &room->owner;
    tac_lobby_state *lobby = &room->lobby;
    const tac_user *found = tac_lobby_find_user(lobby, owner->user_id);
    for (int32_t i = 0; !found && i < lobby->users.count; i++) {
        const tac_user *user = lobby->users.items[i];
        if (user->person.id <= owner->last_checked_id || !tac_user_is_participant(user) ||
            !user->connection || !is_local(room, user->connection))
            continue;
        found = user;
        owner->user_id = user->person.id;
        tac_lobby_set_host(lobby, user);
    }
    owner->last_checked_id = lobby->last_user_id;
    return found;
}

static bool is_gone(tac_room *room)
{
    tac_owner *owner = &room->owner;
    int64_t now_ns = room->context.clock.now_ns;
    const tac_user *user = find_owner(room);
    if (user && user->connection) {
        memcpy(owner->key, user->key, sizeof owner->key);
        owner->has_left = user->connection->leaving;
        owner->seen_ns = now_ns;
        return owner->has_left;
    }
    /* A connection that has closed in this update has lost its user, but is still listed. */
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        const tac_connection *connection = room->connections.all.items[i];
        owner->has_left |= connection->leaving && !strcmp(connection->key, owner->key);
    }
    return *owner->key &&
           (owner->has_left || now_ns - owner->seen_ns > TAC_SECONDS(RETURN_SECONDS));
}

static bool is_still_receiving(const tac_room *room, const tac_connection *connection)
{
    return tac_scheduler_waits_for(&room->scheduler, connection) || connection->download.active ||
           (connection->download.requested && !tac_link_drained(&connection->link));
}

bool tac_room_follow_owner(tac_room *room)
{
    tac_owner *owner = &room->owner;
    int64_t now_ns = room->context.clock.now_ns;
    if (!room->context.rules.closes_with_host) return false;
    if (!owner->is_closing) {
        owner->is_closing = is_gone(room) && !tac_match_in_progress(&room->match);
        owner->closing_ns = now_ns;
    }
    if (!owner->is_closing) return false;

    bool is_patient = now_ns - owner->closing_ns < TAC_MILLISECONDS(FAREWELL_MS);
    bool is_empty = true;
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        tac_connection *connection = room->connections.all.items[i];
        if (connection->closed) continue;
        /* A client that is leaving closes its own connection. */
        if (is_patient && (connection->leaving || is_still_receiving(room, connection)))
            is_empty = false;
        else
            tac_room_disconnect(room, connection, TAC_GOODBYE_CLOSED, "the host has left");
    }
    return is_empty;
}
