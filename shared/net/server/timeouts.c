/* Giving up on clients that are silent or hold the room up, and on players who stay away. */
#include "net/server/room.h"

enum {
    JOIN_MS = 5000,        /* from opening a connection to being let in */
    STOP_LINGER_MS = 3000, /* after a stop, for a client that is making no progress */
};

static int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

/* Returns how long both the client and the match have made no progress. A download or an upload
 * that is moving counts as progress, however slow it is. */
static int64_t idle_ns(const tac_room *room, const tac_connection *connection)
{
    int64_t active_ns = later(connection->opened_ns, connection->link.stream_moved_ns);
    active_ns = later(active_ns, connection->link.download_moved_ns);
    active_ns =
        later(active_ns, later(connection->stream.progress_ns, room->scheduler.progress_ns));
    if (!connection->stream.feed) active_ns = later(active_ns, connection->stream.next_keyframe_ns);
    return room->context.clock.now_ns - active_ns;
}

static void check_connection(tac_room *room, tac_connection *connection)
{
    const tac_user *user = connection->user;
    int64_t now_ns = room->context.clock.now_ns;
    int32_t timeout_ms = room->context.rules.timeout_ms;
    int32_t join_ms = tac_min(timeout_ms, JOIN_MS);
    int32_t linger_ms =
        room->lifecycle.stop_requested ? tac_min(timeout_ms, STOP_LINGER_MS) : TAC_LINGER_MS;

    if (!connection->admitted && now_ns - connection->opened_ns > TAC_MILLISECONDS(join_ms))
        tac_room_disconnect(room, connection, TAC_GOODBYE_TIMEOUT,
                            "the client did not join within %d ms", join_ms);
    else if (room->match.stage == TAC_STAGE_OVER && user &&
             (idle_ns(room, connection) > TAC_MILLISECONDS(linger_ms) ||
              (tac_user_is_standby(user) && !user->person.ready)))
        tac_room_disconnect(room, connection, TAC_GOODBYE_CLOSED, "the match is over");
    else if (idle_ns(room, connection) > TAC_MILLISECONDS(timeout_ms) &&
             tac_scheduler_waits_for(&room->scheduler, connection))
        tac_room_disconnect(room, connection, TAC_GOODBYE_TIMEOUT,
                            "the client kept the match waiting for %d ms", timeout_ms);
    else if (now_ns - connection->link.received_ns > TAC_MILLISECONDS(timeout_ms))
        tac_room_disconnect(room, connection, TAC_GOODBYE_TIMEOUT,
                            "the client was silent for %d ms", timeout_ms);
}

static void check_reservation(tac_room *room, tac_user *user)
{
    const tac_room_context *context = &room->context;
    if (user->connection || room->match.stage != TAC_STAGE_PLAYING ||
        context->clock.now_ns - user->away_ns < TAC_SECONDS(context->rules.reserve_seconds))
        return;
    tac_room_notice(context, "opened", user->person.seat, "seat %d is no longer kept for %s",
                    user->person.seat, user->person.name);
    tac_room_remove_user(room, user);
}

void tac_room_check_timeouts(tac_room *room)
{
    for (int32_t i = 0; i < room->connections.all.count; i++)
        check_connection(room, room->connections.all.items[i]);
    for (int32_t i = room->lobby.users.count - 1; i >= 0; i--)
        check_reservation(room, room->lobby.users.items[i]);
}
