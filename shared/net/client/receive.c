/* Passing each message from the room to its handler, and handling those that are not of a match. */
#include "net/client/seat.h"

/* Says that the seat is ready, unless its owner does that. */
static void send_ready(tac_seat *seat)
{
    /* It waits for the last match's replay, because launching the next match would end
     * the fetch. */
    bool fetching = seat->fetch.sink.write && seat->match.progress >= TAC_PROGRESS_FETCHING;
    if (seat->desc.manual_ready || !seat->lobby || seat->lobby->stage != TAC_STAGE_LOBBY ||
        fetching || seat->desc.role > TAC_ROLE_SPECTATOR)
        return;
    const tac_person *self = tac_lobby_person(seat->lobby, seat->status.person);
    if (self && !self->ready)
        tac_seat_request(seat, &(tac_request){TAC_REQUEST_READY, .value = 1}, NULL);
}

/* Returns false if the record is malformed. */
static bool receive_lobby(tac_seat *seat, tac_bytes record)
{
    if (!seat->lobby) seat->lobby = TAC_NEW(tac_lobby);
    if (!tac_record_read(&tac_lobby_form, record, seat->lobby)) return false;
    const tac_person *self = tac_lobby_person(seat->lobby, seat->status.person);
    if (self) {
        /* The seat asks for these if it must rejoin a room that has forgotten it. */
        seat->desc.role = (tac_role)self->role;
        seat->status.seat = seat->desc.seat = self->seat;
        TAC_LABEL_SET(seat->name, self->name);
    }
    if (seat->lobby->stage == TAC_STAGE_LOBBY) tac_seat_leave_match(seat);
    if (seat->state == TAC_CLIENT_CLOSED) return true;
    if (seat->lobby->stage == TAC_STAGE_LOBBY) tac_standby_finish_copy(seat);
    tac_seat_add_event(seat, TAC_SEAT_LOBBY);
    send_ready(seat);
    return true;
}

/* Returns false if the record is malformed. */
static bool receive_map(tac_seat *seat, tac_bytes record)
{
    if (!seat->map) seat->map = TAC_NEW(tac_lobby_map);
    tac_lobby_map *map = seat->map;
    seat->map_record.size = 0;
    tac_buffer_append(&seat->map_record, record.data, record.size);
    if (!tac_record_read(&tac_lobby_map_form, tac_buffer_bytes(&seat->map_record), map) ||
        map->blocked.size != tac_offset(map->height, (map->width + 7) / 8) ||
        (map->width && !map->cell_size)) {
        map->width = 0;
        return false;
    }
    if (seat->lobby) tac_seat_add_event(seat, TAC_SEAT_LOBBY);
    return true;
}

static void receive_chat(tac_seat *seat, const tac_message *chat)
{
    tac_seat_event *event = tac_seat_add_event(seat, TAC_SEAT_CHAT);
    event->person = chat->person;
    event->audience = (tac_audience)chat->value;
    tac_label_copy(event->name, sizeof event->name, chat->name);
    tac_label_copy(event->text, sizeof event->text, chat->text);
}

static void receive_marker(tac_seat *seat, const tac_message *marker)
{
    tac_seat_event *event = tac_seat_add_event(seat, TAC_SEAT_MARKER);
    event->person = marker->person;
    event->x = marker->x;
    event->y = marker->y;
    tac_label_copy(event->name, sizeof event->name, marker->name);
}

static void receive_denial(tac_seat *seat, const tac_message *denial)
{
    tac_seat_event *event = tac_seat_add_event(seat, TAC_SEAT_DENIED);
    event->request = (tac_request_kind)denial->code;
    tac_label_copy(event->text, sizeof event->text, denial->reason);
}

static void receive_health(tac_seat *seat, tac_bytes record)
{
    if (seat->desc.role != TAC_ROLE_MONITOR) return;
    if (!seat->health) seat->health = TAC_NEW(tac_health);
    if (tac_record_read(&tac_health_form, record, seat->health))
        tac_seat_add_event(seat, TAC_SEAT_HEALTH);
    else
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "the server sent a malformed report");
}

static void receive_replay(tac_seat *seat, const tac_message *piece)
{
    if (seat->standby.fetch.sink.write) {
        tac_standby_receive_replay(seat, piece);
    } else if (seat->fetch.requested) {
        tac_seat_receive_replay(seat, piece);
        send_ready(seat);
    }
}

bool tac_seat_receive_message(tac_seat *seat, const tac_message *message)
{
    TAC_ASSERT(tac_client_is_connected(seat->state));
    /* A seat that will leave as soon as it has the replay has no use for the next match. */
    bool leaving = seat->match.progress == TAC_PROGRESS_FETCHING;
    switch (message->type) {
    case TAC_MESSAGE_CHAT: receive_chat(seat, message); return true;
    case TAC_MESSAGE_MARKER: receive_marker(seat, message); return true;
    case TAC_MESSAGE_DENIAL: receive_denial(seat, message); return true;
    case TAC_MESSAGE_HEALTH: receive_health(seat, message->record); return true;
    case TAC_MESSAGE_REPLAY: receive_replay(seat, message); return true;
    case TAC_MESSAGE_ROSTER: tac_standby_receive_roster(seat, message->record); return true;
    case TAC_MESSAGE_LOBBY: return leaving || receive_lobby(seat, message->record);
    case TAC_MESSAGE_MAP: return leaving || receive_map(seat, message->record);
    case TAC_MESSAGE_CONTENT:
        if (!leaving) tac_seat_receive_content(seat, message);
        return true;
    default: return leaving || tac_seat_receive_match_message(seat, message);
    }
}
