/* What follows when a user changes seats or leaves: its stream, its seat's controller and its
 * desync analysis are all kept in step with the lobby. */
#include "net/server/room.h"

void tac_room_restart_stream(tac_room *room, tac_connection *connection)
{
    const tac_user *user = connection->user;
    tac_stream_unsubscribe(&room->stream, &connection->stream);
    connection->watches = tac_permissions_may_watch(room, connection);
    if (!tac_user_is_participant(user) || room->match.stage == TAC_STAGE_LOBBY) return;
    TAC_ASSERT(user->connection == connection);
    tac_permissions allowed = tac_permissions_of(room, connection);
    tac_stream_subscribe(&room->stream, &connection->stream,
                         allowed.is_delayed ? &room->spectators.source : &room->match.live,
                         allowed.view);
}

void tac_room_review_spectators(tac_room *room)
{
    tac_spectator_policy policy = tac_permissions_for_spectators(room);
    if (room->match.launched && policy.choice == room->match.spectators.choice) return;
    if (room->match.launched) {
        policy.delay_seconds = room->match.spectators.delay_seconds;
        policy.out_delay_seconds = room->match.spectators.out_delay_seconds;
    }
    tac_match_state_set_spectators(&room->match, policy);
    const char *refusal = tac_permissions_refuse_spectator(room);
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        tac_connection *connection = room->connections.all.items[i];
        if (!connection->user || connection->user->person.role != TAC_ROLE_SPECTATOR) continue;
        if (refusal)
            tac_room_disconnect(room, connection, TAC_GOODBYE_SECRETS, "%s", refusal);
        else
            tac_room_restart_stream(room, connection);
    }
}

void tac_room_move_user(tac_room *room, tac_user *user, int32_t seat)
{
    int32_t former_seat = user->person.seat;
    tac_lobby_move_user(&room->lobby, user, seat);
    tac_presence_update(&room->presence, former_seat);
    if (user->connection) tac_room_restart_stream(room, user->connection);
}

void tac_room_remove_user(tac_room *room, tac_user *user)
{
    int32_t seat = user->person.seat;
    tac_lobby_remove_user(&room->lobby, user);
    tac_presence_update(&room->presence, seat);
}

void tac_room_drop_connection(tac_room *room, tac_connection *connection, bool may_return,
                              const char *reason)
{
    tac_user *user = connection->user;
    tac_stream_unsubscribe(&room->stream, &connection->stream);
    tac_connection_mark_closed(connection);
    /* A user who has rejoined has another connection by now, and has not left. */
    if (!user || user->connection != connection) return;
    tac_desyncs_stop_waiting(&room->desyncs, &user->person);
    tac_lobby_set_connection(&room->lobby, user, NULL);
    if (room->match.stage != TAC_STAGE_OVER)
        tac_room_notify_about(&room->context, TAC_ROOM_LEFT, &user->person, reason);
    bool is_kept = user->person.seat || (user->lacks_replay && room->match.stage == TAC_STAGE_OVER);
    if (tac_user_is_standby(user) && user->person.ready)
        tac_room_expect_standby(room, may_return && !connection->leaving && user->lacks_replay &&
                                          !is_kept);
    if (may_return && is_kept && !connection->leaving && room->match.stage != TAC_STAGE_LOBBY)
        tac_presence_update(&room->presence, user->person.seat);
    else
        tac_room_remove_user(room, user);
}

/* Notes whether the user of a connection that is being closed may come back for the replay. */
static void note_unfinished_fetch(const tac_connection *connection, tac_goodbye_code code)
{
    tac_user *user = connection->user;
    const tac_replay_download *download = &connection->download;
    if (code != TAC_GOODBYE_TIMEOUT && code != TAC_GOODBYE_REPLACED)
        tac_lobby_set_lacks_replay(user, false);
    else if (download->requested)
        tac_lobby_set_lacks_replay(user, download->active || !tac_link_drained(&connection->link));
}

void tac_room_disconnect(tac_room *room, tac_connection *connection, tac_goodbye_code code,
                         const char *format, ...)
{
    if (connection->closed) return;
    tac_buffer reason = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&reason, format, arguments);
    va_end(arguments);

    if (connection->user) note_unfinished_fetch(connection, code);
    tac_link *link = &connection->link;
    tac_link_send(link, &(tac_message){TAC_MESSAGE_GOODBYE, .code = (int32_t)code,
                                       .reason = tac_buffer_bytes(&reason)});
    link->transport->close(link->transport->context, link->connection);
    tac_room_drop_connection(room, connection, code != TAC_GOODBYE_KICKED,
                             tac_buffer_text(&reason));
    if (!connection->admitted && code != TAC_GOODBYE_NO_CLAIM)
        tac_room_notify(&room->context,
                        (tac_room_event){TAC_ROOM_TURNED_AWAY, .text = tac_buffer_text(&reason)});
    tac_buffer_free(&reason);
}

void tac_room_disconnect_all(tac_room *room, const char *reason)
{
    for (int32_t i = 0; i < room->connections.all.count; i++)
        tac_room_disconnect(room, room->connections.all.items[i], TAC_GOODBYE_CLOSED, "%s", reason);
}

bool tac_room_allow_recovery(tac_room *room, tac_connection *connection, tac_user *user)
{
    if (room->match.stage != TAC_STAGE_OVER || tac_desync_stats_add_late_recovery(&user->desyncs))
        return true;
    tac_room_disconnect(room, connection, TAC_GOODBYE_CLOSED,
                        "the match is over, and repairs fail");
    return false;
}
