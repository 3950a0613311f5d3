/* Deciding whether another server has taken over the room's match. */
#include <stdio.h>

#include "net/server/room.h"

enum {
    SILENCE_MS = 2000, /* four heartbeats */
    LOST_MS = 2 * SILENCE_MS,
    /* Packets that queued up while the room was suspended look new, and say nothing of the present.
     * So in doubt it counts only those that come this much later. */
    STALE_MS = TAC_LONGEST_CLOCK_GAP_MS + 50,
    ANSWER_MS = 2000, /* that a standby has to answer once the players are back */
    /* A room that needs an answer gives up after this many of its timeouts, which include the time
     * that it was suspended. It always waits LEAST_WAIT_MS, in which each client tries to return.
     */
    GIVE_UP_TIMEOUTS = 3,
    LEAST_WAIT_MS = 5000,
};

static int64_t elapsed_ms(const tac_room *room, int64_t since_ns)
{
    return (room->context.clock.now_ns - since_ns) / TAC_MILLISECONDS(1);
}

static tac_certificate own_certificate(const tac_room *room)
{
    const tac_succession *own = &room->fencing.succession;
    return (tac_certificate){own->epoch, room->match.resumptions, own->overrules};
}

static void renew_certificate(tac_room *room)
{
    tac_fencing *f = &room->fencing;
    f->certificate.size = 0;
    tac_certificate_write(own_certificate(room), f->succession.secret, &f->certificate);
    tac_lobby_mark_changed(&room->lobby);
}

void tac_fencing_free(tac_room *room)
{
    tac_fencing *f = &room->fencing;
    tac_fence_probe_update(&f->standby_probe, &room->context, "");
    tac_fence_probe_update(&f->predecessor_probe, &room->context, "");
    tac_buffer_free(&f->certificate);
    tac_buffer_free(&f->client_certificate);
}

void tac_fencing_reset(tac_room *room)
{
    tac_fencing_free(room);
    room->fencing = (tac_fencing){.confirmed_tick = -1};
    tac_token_make(&room->context.desc.transport, room->fencing.succession.secret);
    renew_certificate(room);
}

/* The room cannot know whether its standby took over while it was down, so it begins in doubt. */
void tac_fencing_resume(tac_room *room, const tac_succession *succession)
{
    tac_fencing *f = &room->fencing;
    if (tac_token_check(tac_bytes_of_text(succession->secret), NULL)) f->succession = *succession;
    if (*f->succession.standby) f->contact = TAC_STANDBY_DOUBT;
    renew_certificate(room);
    tac_buffer_append(&f->client_certificate, f->certificate.data, f->certificate.size);
}

/* --- Being superseded. */

void tac_fencing_turn_away(tac_room *room, tac_connection *connection)
{
    tac_link *link = &connection->link;
    if (connection->closed) return;
    link->transport->close(link->transport->context, link->connection);
    tac_stream_unsubscribe(&room->stream, &connection->stream);
    if (connection->user) tac_lobby_set_connection(&room->lobby, connection->user, NULL);
    tac_connection_mark_closed(connection);
}

static void redirect(const tac_room *room, tac_connection *connection)
{
    tac_link_send(&connection->link,
                  &(tac_message){TAC_MESSAGE_REDIRECT,
                                 .text = tac_bytes_of_text(room->fencing.successor),
                                 .overruled = room->fencing.is_overruled});
}

/* Unless the successor `is_known` to be running, a standby is not redirected, so that it does take
 * over. */
static void supersede(tac_room *room, const char *address, bool is_known)
{
    tac_fencing *f = &room->fencing;
    char text[TAC_TEXT_SIZE];
    if (!is_known)
        snprintf(
            text, sizeof text,
            "this server was suspended or cut off, and neither its standby nor its players have "
            "come back, so the standby at %s has probably taken the match over",
            address);
    else
        snprintf(text, sizeof text, "the match has gone on at another server%s%s",
                 *address ? ", " : "", address);
    /* A server on this machine is given with no address, as the lobby gives a standby. */
    TAC_LABEL_SET(f->successor,
                  address + (strncmp(address, "127.", 4) ? 0 : strcspn(address, ":")));
    f->is_superseded = true;
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        tac_connection *connection = room->connections.all.items[i];
        if (!connection->user) continue;
        if (is_known || tac_user_is_participant(connection->user)) redirect(room, connection);
        tac_fencing_turn_away(room, connection);
    }
    tac_room_notify(&room->context, (tac_room_event){TAC_ROOM_SUPERSEDED, .text = text});
}

static void overrule(tac_room *room, int32_t epoch)
{
    tac_fencing *f = &room->fencing;
    f->succession.epoch = tac_min(epoch + 1, TAC_MAX_EPOCH);
    f->succession.overrules = true;
    f->is_challenged = false;
    renew_certificate(room);
    tac_room_notice(&room->context, "overruled", 0,
                    "a standby that was cut off has taken over, and is told to stop");
}

/* Acts on another server's certificate. If a client has brought it, that server has players. */
static void meet_rival(tac_room *room, const tac_certificate *rival, bool is_from_client)
{
    tac_fencing *f = &room->fencing;
    const tac_succession *own = &f->succession;
    tac_certificate mine = own_certificate(room);
    if (f->is_superseded || !tac_certificate_is_later(rival, &mine)) return;
    bool is_takeover = rival->epoch > own->epoch && !rival->overrules;
    if (room->match.stage == TAC_STAGE_OVER) {
        if (is_takeover && room->match.ending != TAC_ENDING_STOPPED) overrule(room, rival->epoch);
    } else if (is_takeover && f->is_steady && !is_from_client) {
        if (!f->is_challenged) f->challenge_ns = room->context.clock.now_ns;
        f->challenger_epoch = tac_max(f->challenger_epoch, rival->epoch);
        f->is_challenged = true;
    } else {
        f->is_overruled = rival->overrules;
        supersede(room,
                  is_takeover        ? own->standby
                  : rival->overrules ? own->predecessor
                                     : "",
                  true);
    }
}

/* --- Messages. */

bool tac_fencing_receive_arrival(tac_room *room, const tac_arrival *arrival)
{
    tac_fencing *f = &room->fencing;
    tac_fence_probe *probe = tac_fence_probe_owns(&f->standby_probe, arrival)
                                 ? &f->standby_probe
                                 : &f->predecessor_probe;
    if (!tac_fence_probe_owns(probe, arrival)) return false;
    tac_bytes answer =
        tac_fence_probe_receive(probe, arrival, &room->reader, tac_buffer_bytes(&f->certificate));
    tac_certificate rival;
    if (answer.size && tac_certificate_read(answer, f->succession.secret, &rival))
        meet_rival(room, &rival, false);
    return true;
}

/* A certificate that does not verify is usually of another match, so it is simply ignored. */
void tac_fencing_receive(tac_room *room, tac_connection *connection, const tac_message *message)
{
    TAC_ASSERT(!connection->admitted);
    tac_fencing *f = &room->fencing;
    bool is_from_client = message->type == TAC_MESSAGE_CERTIFICATE;
    tac_certificate rival;
    bool is_valid = tac_certificate_read(message->record, f->succession.secret, &rival);
    if (is_valid) meet_rival(room, &rival, is_from_client);
    if (is_from_client && !f->is_superseded) return;
    if (is_from_client)
        redirect(room, connection);
    else if (is_valid)
        tac_link_send(
            &connection->link,
            &(tac_message){TAC_MESSAGE_FENCE, .record = tac_buffer_bytes(&f->certificate)});
    tac_fencing_turn_away(room, connection);
}

void tac_fencing_greet(const tac_room *room, tac_connection *connection)
{
    tac_bytes certificate = tac_buffer_bytes(&room->fencing.client_certificate);
    if (certificate.size)
        tac_link_send(&connection->link,
                      &(tac_message){TAC_MESSAGE_CERTIFICATE, .record = certificate});
}

/* --- Doubt. */

typedef struct roll_call {
    int32_t players, players_heard;
    const tac_connection *standby; /* the one that the lobby names, or NULL */
    bool standby_heard;
} roll_call;

/* Finds who has been heard from after this time. */
static roll_call call_roll(const tac_room *room, int64_t since_ns)
{
    roll_call roll = {0};
    for (int32_t i = 0; i < room->lobby.users.count; i++) {
        const tac_user *user = room->lobby.users.items[i];
        bool is_heard = user->connection && user->connection->link.received_ns > since_ns;
        roll.players += user->person.seat != 0;
        roll.players_heard += user->person.seat && is_heard;
        if (roll.standby || !tac_user_is_standby(user) || !user->person.ready) continue;
        roll.standby = user->connection;
        roll.standby_heard = is_heard;
    }
    return roll;
}

/* Returns how many players the room should be hearing from, if it is not the one that is cut off.
 */
static int32_t expected_players(const tac_fencing *f, const roll_call *roll)
{
    return tac_min(f->players_then, roll->players);
}

static bool has_quorum(const tac_fencing *f, const roll_call *roll)
{
    return roll->players_heard && 2 * roll->players_heard >= expected_players(f, roll);
}

static void begin_doubt(tac_room *room, int64_t caller_ns, bool needs_answer)
{
    tac_fencing *f = &room->fencing;
    f->contact = TAC_STANDBY_DOUBT;
    f->is_steady = false;
    f->doubt_ns = f->no_quorum_ns = room->context.clock.now_ns;
    f->doubt_caller_ns = caller_ns;
    f->needs_answer = needs_answer;
}

static void note_standby(tac_room *room, const roll_call *roll)
{
    tac_fencing *f = &room->fencing;
    const tac_link *link = &roll->standby->link;
    f->contact = TAC_STANDBY_WATCHED;
    f->is_steady = true;
    if (link->received_ns == f->standby_heard_ns) return;
    f->standby_heard_ns = link->received_ns;
    f->players_then =
        call_roll(room, room->context.clock.now_ns - TAC_MILLISECONDS(SILENCE_MS)).players_heard;
    char address[TAC_NAME_SIZE];
    snprintf(address, sizeof address, "%s:%d", tac_link_route(link).address,
             roll->standby->join_request.port);
    if (strcmp(address, f->succession.standby) != 0) tac_lobby_mark_changed(&room->lobby);
    TAC_LABEL_SET(f->succession.standby, address);
}

/* A link that was up for only an instant brings a quorum too, but could not bring the standby's
 * answer. So the players must be heard from again, late in the time that the standby has. */
static void resolve_doubt(tac_room *room, const roll_call *roll)
{
    tac_fencing *f = &room->fencing;
    int64_t waited_ms = elapsed_ms(room, f->doubt_ns);
    int32_t timeout_ms = room->context.rules.timeout_ms;
    if (!has_quorum(f, roll)) f->no_quorum_ns = room->context.clock.now_ns;
    roll_call again = call_roll(room, f->no_quorum_ns + TAC_MILLISECONDS(ANSWER_MS / 2));
    bool is_answer_due = elapsed_ms(room, f->no_quorum_ns) >= ANSWER_MS;
    bool has_just_heard = has_quorum(f, roll) && !is_answer_due;
    if ((is_answer_due && has_quorum(f, &again)) ||
        (!f->needs_answer && waited_ms >= tac_max(timeout_ms, ANSWER_MS)))
        f->contact = TAC_STANDBY_LOST;
    else if (f->needs_answer && !has_just_heard && waited_ms >= LEAST_WAIT_MS &&
             room->context.clock.caller_ns - f->doubt_caller_ns >=
                 GIVE_UP_TIMEOUTS * TAC_MILLISECONDS(timeout_ms))
        supersede(room, f->succession.standby, false);
}

static void watch_standby(tac_room *room)
{
    tac_fencing *f = &room->fencing;
    const tac_net_clock *clock = &room->context.clock;
    bool is_in_doubt = f->contact == TAC_STANDBY_DOUBT;
    roll_call roll = call_roll(room, is_in_doubt ? f->doubt_ns + TAC_MILLISECONDS(STALE_MS)
                                                 : clock->now_ns - TAC_MILLISECONDS(SILENCE_MS));
    bool was_suspended = clock->caller_ns - f->caller_ns > TAC_MILLISECONDS(SILENCE_MS);
    if (was_suspended && (f->contact == TAC_STANDBY_WATCHED || (is_in_doubt && clock->now_ns))) {
        begin_doubt(room, f->caller_ns, true);
    } else if (roll.standby_heard) {
        note_standby(room, &roll);
    } else if (is_in_doubt) {
        resolve_doubt(room, &roll);
    } else if (f->contact == TAC_STANDBY_WATCHED && !has_quorum(f, &roll)) {
        begin_doubt(room, clock->caller_ns, expected_players(f, &roll));
    } else if (f->contact == TAC_STANDBY_WATCHED && !roll.standby &&
               elapsed_ms(room, f->standby_heard_ns) > LOST_MS) {
        /* The players have been heard from well after the standby fell silent. */
        f->contact = TAC_STANDBY_LOST;
    }
}

/* The players must be heard from after the challenge, because a machine that has slept may not know
 * that any time has passed. */
static void answer_challenge(tac_room *room)
{
    tac_fencing *f = &room->fencing;
    roll_call roll = call_roll(room, f->challenge_ns + TAC_MILLISECONDS(STALE_MS));
    if (f->is_steady && 2 * roll.players_heard > roll.players)
        overrule(room, f->challenger_epoch);
    else if (!f->is_steady || !roll.players || elapsed_ms(room, f->challenge_ns) >= SILENCE_MS)
        supersede(room, f->succession.standby, true);
}

void tac_fencing_update(tac_room *room)
{
    tac_fencing *f = &room->fencing;
    if (!f->is_superseded && tac_match_in_progress(&room->match)) watch_standby(room);
    if (!f->is_superseded && f->is_challenged) answer_challenge(room);
    f->caller_ns = room->context.clock.caller_ns;
    bool asks = f->contact >= TAC_STANDBY_DOUBT && !f->is_superseded;
    tac_fence_probe_update(&f->standby_probe, &room->context, asks ? f->succession.standby : "");
    tac_fence_probe_update(&f->predecessor_probe, &room->context,
                           f->is_superseded ? "" : f->succession.predecessor);
}

bool tac_fencing_allows_end(tac_room *room, bool is_stopping)
{
    tac_fencing *f = &room->fencing;
    int32_t tick = room->match.world->tick;
    if (f->is_challenged || f->is_superseded) return false;
    if (is_stopping)
        return f->contact != TAC_STANDBY_DOUBT || elapsed_ms(room, f->doubt_ns) >= ANSWER_MS;
    if (f->contact == TAC_STANDBY_WATCHED && f->confirmed_tick != tick) {
        roll_call roll = call_roll(room, 0);
        begin_doubt(room, room->context.clock.caller_ns, expected_players(f, &roll));
    }
    f->confirmed_tick = tick;
    return f->contact != TAC_STANDBY_DOUBT;
}
