/* Deciding whether a client that has asked to join is let in, and in which seat. */
#include "net/server/room.h"

static bool has_key(const tac_connection *connection, const char *key)
{
    return !strcmp(connection->key, key);
}

/* If the user still has another connection, that one is closed. */
static void let_in(tac_room *room, tac_connection *connection, tac_user *user,
                   tac_room_event_kind kind)
{
    tac_connection *former = user->connection;
    tac_desyncs_stop_waiting(&room->desyncs, &user->person);
    tac_lobby_set_connection(&room->lobby, user, connection);
    if (former)
        tac_room_disconnect(room, former, TAC_GOODBYE_REPLACED,
                            "another connection has come with this one's token");
    tac_connection_admit(connection, user, user->person.id);
    tac_fencing_greet(room, connection);
    tac_reports_add_user(&room->reports, &connection->reports);
    tac_room_restart_stream(room, connection);
    tac_room_notify_about(&room->context, kind, &user->person, NULL);
}

/* Seat 0 is for a spectator. */
static void add_participant(tac_room *room, tac_connection *connection, int32_t seat,
                            tac_room_event_kind kind)
{
    const tac_join_request *request = &connection->join_request;
    tac_user *user =
        tac_lobby_add_user(&room->lobby, request->role, request->name, connection->key);
    tac_room_move_user(room, user, seat);
    let_in(room, connection, user, kind);
}

static void add_standby(tac_room *room, tac_connection *connection)
{
    const tac_join_request *request = &connection->join_request;
    const char *name = *request->name ? request->name : "standby";
    tac_user *user = tac_lobby_add_user(&room->lobby, TAC_ROLE_STANDBY, name, connection->key);
    bool trusted = has_key(connection, room->lobby.standby_key) ||
                   !strcmp(tac_link_route(&connection->link).address, room->context.standby_from);
    tac_lobby_set_ready(&room->lobby, user, trusted);
    let_in(room, connection, user, TAC_ROOM_JOINED);
}

/* Of the open seats, returns the one that the client asks for, or else the one that was last its
 * own or had its name, or else the lowest. Returns 0 if none is open. `*refusal` is set if the
 * match's secrets keep the client out of one. */
static int32_t choose_seat(const tac_room *room, const tac_connection *connection,
                           const char **refusal)
{
    const tac_join_request *request = &connection->join_request;
    const tac_lobby_state *lobby = &room->lobby;
    int32_t chosen = 0;
    int32_t own = 0;
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        if (!tac_lobby_seat_is_open(lobby, seat)) continue;
        const char *why_not = tac_permissions_refuse_seat(room, seat, connection->key);
        if (why_not) {
            *refusal = why_not;
            continue;
        }
        if (seat == request->seat) return seat;
        if (lobby->resumed && has_key(connection, lobby->seats[seat].reservation.key)) own = seat;
        if (!chosen || (*request->name && !strcmp(request->name, lobby->seats[seat].info.name)))
            chosen = seat;
    }
    return own ? own : chosen;
}

/* Returns the seat that the client has left in this match, or 0. It gets that seat back if no other
 * person has taken it, even from the computer, and even with no late joins. */
static int32_t find_left_seat(const tac_room *room, const tac_connection *connection)
{
    if (!tac_match_in_progress(&room->match) && !room->lobby.resumed) return 0;
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++)
        if (!room->lobby.seats[seat].user &&
            has_key(connection, room->lobby.seats[seat].reservation.key))
            return seat;
    return 0;
}

static void return_to_seat(tac_room *room, tac_connection *connection, int32_t seat)
{
    bool was_computers = room->lobby.seats[seat].info.computer;
    tac_lobby_set_computer(&room->lobby, seat, false, 0);
    add_participant(room, connection, seat, TAC_ROOM_REJOINED);
    if (was_computers) tac_room_review_spectators(room);
}

static void add_player(tac_room *room, tac_connection *connection)
{
    bool in_progress = tac_match_in_progress(&room->match);
    int32_t players = 0;
    const tac_user *away = NULL;
    for (int32_t number = 1; number <= room->lobby.seat_count; number++) {
        const tac_seat_state *seat = &room->lobby.seats[number];
        if (seat->info.computer) continue;
        players++;
        if (seat->user && !seat->user->connection) away = seat->user;
    }
    const char *refusal = NULL;
    int32_t seat = choose_seat(room, connection, &refusal);
    const char *advice =
        tac_permissions_refuse_spectator(room) ? "" : "; you can join as a spectator";
    if (seat)
        add_participant(room, connection, seat, TAC_ROOM_JOINED);
    else if (refusal)
        tac_room_disconnect(room, connection, TAC_GOODBYE_STARTED, "%s%s", refusal, advice);
    else if (room->match.stage == TAC_STAGE_LOBBY)
        tac_room_disconnect(room, connection, TAC_GOODBYE_FULL,
                            "the server is full: it takes %d player%s%s", players,
                            players == 1 ? "" : "s", advice);
    else if (in_progress && away)
        tac_room_disconnect(
            room, connection, TAC_GOODBYE_STARTED,
            "the match has already started, and slot %d is kept for %s, unless the host opens it%s",
            away->person.seat, away->person.name, advice);
    else if (in_progress)
        tac_room_disconnect(
            room, connection, TAC_GOODBYE_STARTED, "the match has already started, and %s%s",
            room->context.rules.no_late_join ? "takes no latecomers" : "is full", advice);
    else
        tac_room_disconnect(room, connection, TAC_GOODBYE_CLOSED, "the match is over");
}

/* One connection is kept free for each seat, and clients with no seat share the rest. */
static bool has_room_without_seat(const tac_room *room)
{
    int32_t count = room->lobby.seat_count;
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        const tac_connection *other = room->connections.all.items[i];
        count += other->admitted && !other->closed && !tac_user_seat(other->user);
    }
    return count < TAC_MAX_CONNECTIONS;
}

static bool is_banned(const tac_lobby_state *lobby, const tac_connection *connection)
{
    for (int32_t i = 0; i < TAC_KEPT_BANS; i++)
        if (has_key(connection, lobby->bans[i])) return true;
    return false;
}

static tac_user *find_by_key(const tac_lobby_state *lobby, const tac_connection *connection)
{
    const tac_join_request *request = &connection->join_request;
    for (int32_t i = 0; i < lobby->users.count; i++) {
        tac_user *user = lobby->users.items[i];
        if (has_key(connection, user->key) && request->role != TAC_ROLE_MONITOR &&
            tac_user_is_standby(user) == (request->role == TAC_ROLE_STANDBY))
            return user;
    }
    return NULL;
}

static void admit(tac_room *room, tac_connection *connection)
{
    const tac_join_request *request = &connection->join_request;
    tac_user *known = find_by_key(&room->lobby, connection);
    bool over = room->match.stage == TAC_STAGE_OVER;
    bool closed = room->lifecycle.closed || (over && !room->match.launched);
    /* Newcomers must not be able to keep a room open after its match. */
    int64_t since_end_ns = room->context.clock.now_ns - room->scheduler.progress_ns;
    bool closing =
        over && (room->lifecycle.stop_requested || since_end_ns > TAC_MILLISECONDS(TAC_LINGER_MS));
    /* A `join` may be delayed until its sender has given up on it, and has connected again. */
    if (known && known->connection && connection->order < known->connection->order) {
        tac_room_disconnect(room, connection, TAC_GOODBYE_REPLACED,
                            "another connection has come with this one's token");
        return;
    }
    if (known && !closed && !is_banned(&room->lobby, connection)) {
        if (tac_room_allow_recovery(room, connection, known))
            let_in(room, connection, known, TAC_ROOM_REJOINED);
        return;
    }
    int32_t left_seat = find_left_seat(room, connection);
    /* A client that only reclaims wants its own seat, whatever it would be otherwise. */
    if (left_seat && request->only_reclaims) connection->join_request.role = TAC_ROLE_PLAYER;
    const char *refusal = tac_permissions_of(room, connection).refusal;
    if (is_banned(&room->lobby, connection))
        tac_room_disconnect(room, connection, TAC_GOODBYE_KICKED, "the host has removed you");
    else if (request->only_reclaims && !left_seat)
        tac_room_disconnect(room, connection, TAC_GOODBYE_NO_CLAIM,
                            "the server has no place for this token");
    else if (refusal)
        tac_room_disconnect(room, connection, TAC_GOODBYE_SECRETS, "%s", refusal);
    else if (closed || closing)
        tac_room_disconnect(room, connection, TAC_GOODBYE_CLOSED, "the match is over");
    else if (request->role == TAC_ROLE_PLAYER && left_seat && tac_match_in_progress(&room->match))
        return_to_seat(room, connection, left_seat);
    else if (request->role == TAC_ROLE_PLAYER)
        add_player(room, connection);
    else if (!has_room_without_seat(room))
        tac_room_disconnect(room, connection, TAC_GOODBYE_FULL,
                            "the server is full: it has its limit of %d connections",
                            TAC_MAX_CONNECTIONS);
    else if (request->role == TAC_ROLE_SPECTATOR)
        add_participant(room, connection, 0, TAC_ROOM_JOINED);
    else if (request->role == TAC_ROLE_STANDBY)
        add_standby(room, connection);
    else
        tac_connection_admit(connection, NULL, 0);
}

void tac_room_receive_join(tac_room *room, tac_connection *connection, const tac_message *join)
{
    tac_goodbye_code code;
    tac_error error;
    if (!tac_connection_read_join(connection, join, &code, &error)) {
        tac_room_disconnect(room, connection, code, "%s", error.message);
        return;
    }
    tac_lobby_replace_digest(&room->lobby, connection->join_request.digest, connection->key);
    admit(room, connection);
}
