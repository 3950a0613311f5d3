/* Keeping track of lagging, dropped and defeated players. */
#include <stdlib.h>

#include "content/content.h"
#include "net/server/room.h"

enum {
    UPDATE_MS = 100,
    /* A client sends a heartbeat every 500 ms, so these are silences of several. */
    LAGGING_MS = 1500,
    DROPPED_MS = 3000,
    LEAST_PING_CHANGE_MS = 5,
};

/* Every change is sent to every client, so a round trip is updated only if it is well off. */
static void update_ping(tac_person *person, int32_t round_trip_ms)
{
    int32_t shown_ms = person->round_trip_ms;
    if (!shown_ms || abs(round_trip_ms - shown_ms) > LEAST_PING_CHANGE_MS + shown_ms / 4)
        person->round_trip_ms = round_trip_ms;
}

/* A client that is loading may be too busy to send heartbeats. */
static void update_user(tac_room *room, tac_user *user)
{
    const tac_connection *connection = user->connection;
    tac_person *person = &user->person;
    int64_t silence_ns = 0;
    if (connection && connection->stream.loaded && room->match.stage == TAC_STAGE_PLAYING)
        silence_ns = room->context.clock.now_ns - connection->link.received_ns;
    bool dropped = person->seat && silence_ns >= TAC_MILLISECONDS(DROPPED_MS);
    bool lagging = person->seat && !dropped && silence_ns >= TAC_MILLISECONDS(LAGGING_MS);
    if (dropped != person->dropped || lagging != person->lagging)
        tac_lobby_mark_changed(&room->lobby);
    person->dropped = dropped;
    person->lagging = lagging;
    if (connection) update_ping(person, tac_link_route(&connection->link).round_trip_ms);
    if (!tac_user_has_dropped(user))
        room->attendance.seats[person->seat].has_been_paused_for = false;
}

static void update_defeats(tac_room *room)
{
    const tac_match_state *match = &room->match;
    const int32_t count = room->lobby.seat_count;
    bool defeated[TAC_MAX_SEATS + 1] = {false};
    for (int32_t seat = 1; seat <= count; seat++)
        defeated[seat] = tac_content_is_defeated(match->content, match->world, seat);
    for (int32_t number = 1; number <= count; number++) {
        tac_seat_attendance *seat = &room->attendance.seats[number];
        bool is_team_out = defeated[number];
        for (int32_t other = 1; is_team_out && other <= count; other++)
            is_team_out = defeated[other] || !tac_permissions_are_allies(room, number, other);
        if (!seat->is_team_out) seat->team_out_ns = room->context.clock.now_ns;
        seat->is_team_out = is_team_out;
        bool is_shown_out = defeated[number] && tac_content_is_defeat_public(match->content);
        if (is_shown_out != seat->is_shown_out) tac_lobby_mark_changed(&room->lobby);
        seat->is_shown_out = is_shown_out;
    }
}

void tac_attendance_update(tac_room *room)
{
    tac_attendance *attendance = &room->attendance;
    const tac_room_stage stage = room->match.stage;
    const int64_t now_ns = room->context.clock.now_ns;
    if (stage == attendance->stage && now_ns < attendance->next_update_ns) return;
    if (stage == TAC_STAGE_LOBBY) *attendance = (tac_attendance){0};
    attendance->stage = stage;
    attendance->next_update_ns = now_ns + TAC_MILLISECONDS(UPDATE_MS);
    if (stage >= TAC_STAGE_PLAYING && room->match.launched) update_defeats(room);
    for (int32_t i = 0; i < room->lobby.users.count; i++) {
        tac_user *user = room->lobby.users.items[i];
        tac_connection *connection = user->connection;
        update_user(room, user);
        if (connection && connection->watches != tac_permissions_may_watch(room, connection))
            tac_room_restart_stream(room, connection);
    }
}

/* The free pauses are counted for the seat that drops, so that nobody gets an endless supply by
 * dropping on purpose. */
bool tac_attendance_use_free_pause(tac_room *room)
{
    for (int32_t number = 1; number <= room->lobby.seat_count; number++) {
        const tac_user *user = room->lobby.seats[number].user;
        tac_seat_attendance *seat = &room->attendance.seats[number];
        if (!user || !tac_user_has_dropped(user) || seat->is_shown_out ||
            seat->has_been_paused_for || seat->free_pauses_used >= room->context.rules.pauses)
            continue;
        seat->has_been_paused_for = true;
        seat->free_pauses_used++;
        return true;
    }
    return false;
}
