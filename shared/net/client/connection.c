/* Connecting to the room, being let in, and connecting again.
 *
 * When the room falls silent, the seat opens a second connection beside the first, and goes on with
 * whichever is heard from first. So nothing is lost if the room was only slow, and a room that was
 * restarted is found within seconds. The second counts as heard from once its handshake is done. */
#include "net/client/seat.h"

enum {
    CONNECT_MS = 5000,              /* the longest that a seat tries to make its first connection */
    SILENCE_MS = 2500,              /* after which it opens a second connection */
    ACKNOWLEDGED_SILENCE_MS = 7500, /* likewise, while the room still acknowledges packets */
    ATTEMPT_MS = 1600,              /* for each later attempt; ENet has asked three times by then */
    HANDSHAKE_MS = 5000,            /* for an attempt whose connection has opened */
    MIN_RETRY_MS = 250,             /* between the starts of two attempts */
};

void tac_seat_send(tac_seat *seat, const tac_message *message)
{
    TAC_ASSERT(tac_message_forms[message->type].sender & TAC_FROM_SEAT);
    if (tac_client_is_connected(seat->state)) tac_link_send(&seat->connection.link, message);
}

void tac_seat_close(tac_seat *seat)
{
    const tac_transport *transport = &seat->desc.transport;
    tac_attempt_cancel(&seat->connection.attempt);
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_LEAVE});
    if (tac_client_is_connected(seat->state))
        transport->close(transport->context, seat->connection.link.connection);
    transport->flush(transport->context);
    tac_client_state_change(&seat->state, TAC_ON_CLOSE);
}

static void note_silence(tac_seat *seat)
{
    if (seat->status.reconnecting || tac_client_is_new(seat->state)) return;
    seat->status.reconnecting = true;
    tac_seat_add_event(seat, TAC_SEAT_RECONNECTING);
}

static void note_contact(tac_seat *seat)
{
    seat->connection.contact_ns = seat->clock.now_ns;
    seat->connection.refusal.status = TAC_OK;
    tac_attempt_cancel(&seat->connection.attempt);
    if (!seat->status.reconnecting) return;
    seat->status.reconnecting = false;
    tac_seat_add_event(seat, TAC_SEAT_RECONNECTED);
}

/* --- Joining. */

/* The attempt has succeeded, and takes the place of any earlier connection. */
static void send_join(tac_seat *seat)
{
    const tac_seat_desc *desc = &seat->desc;
    tac_client_connection *connection = &seat->connection;
    /* The earlier one is abandoned, so that the room keeps the seat's user until `join` comes. */
    if (tac_client_is_connected(seat->state))
        desc->transport.abandon(desc->transport.context, connection->link.connection);
    /* A room that has once proved the password must always prove it. */
    connection->credentials.requires_password |= connection->attempt.has_password;
    seat->status.room_is_open = !connection->attempt.has_password;
    connection->found_room = true;
    connection->refusal.status = TAC_OK;
    tac_attempt_take_link(&connection->attempt, &connection->link);
    memcpy(connection->server, connection->destination, sizeof connection->server);
    tac_client_state_change(&seat->state, TAC_ON_CONNECTION_OPENED);
    if (desc->transport.has_unreliable_channel)
        tac_link_accept_batches(&connection->link, TAC_CHANNEL_CONTROL);
    /* If this server has been succeeded, the certificate stops it before it can let the seat in. */
    if (connection->certificate_size)
        tac_seat_send(seat, &(tac_message){
                                TAC_MESSAGE_CERTIFICATE,
                                .record = {connection->certificate, connection->certificate_size}});
    /* The digest takes a claim of release 1.0, so a server that is only being tried is not sent it.
     */
    bool only_reclaims = desc->only_reclaims && tac_client_is_new(seat->state);
    char digest[TAC_TOKEN_SIZE] = "";
    if (!desc->only_reclaims) tac_token_digest(seat->status.token, digest);
    tac_seat_send(
        seat,
        &(tac_message){TAC_MESSAGE_JOIN, .sync = (int32_t)desc->sync,
                       .name = tac_bytes_of_text(seat->name), .role = (int32_t)desc->role,
                       .seat = desc->seat, .digest = tac_bytes_of_text(digest),
                       .wants_content = desc->wants_content, .hash = seat->match.game.hash,
                       .port = seat->standby.port, .unreliable = connection->link.accepts_batches,
                       .only_reclaims = only_reclaims, .watches_when_out = desc->watches_when_out});
}

/* Anyone can forge a refusal of the handshake. So it ends only a seat that has never found its
 * room, and any other seat goes on trying. */
static void advance_attempt(tac_seat *seat, const tac_arrival *arrival)
{
    tac_client_connection *connection = &seat->connection;
    tac_error error;
    if (arrival->kind == TAC_ARRIVAL_OPENED) connection->attempt_ns = seat->clock.now_ns;
    if (arrival->kind == TAC_ARRIVAL_PACKET)
        seat->status.bytes_received += (int64_t)arrival->packet.size;
    tac_attempt_result result =
        tac_attempt_receive(&connection->attempt, &connection->credentials, arrival, &error);
    if (result == TAC_ATTEMPT_SUCCEEDED) {
        send_join(seat);
    } else if (result == TAC_ATTEMPT_REFUSED && !connection->found_room) {
        tac_seat_fail(seat, error.status, "%s", error.message);
    } else if (result == TAC_ATTEMPT_REFUSED) {
        connection->refusal = error;
        connection->refusal_ns = seat->clock.now_ns;
    }
}

static void receive_welcome(tac_seat *seat, const tac_message *welcome)
{
    seat->status.rejoins += seat->state == TAC_CLIENT_REGREETING;
    seat->status.person = welcome->person;
    seat->connection.link.sends_batches =
        seat->connection.link.accepts_batches && welcome->unreliable;
    tac_client_state_change(&seat->state, TAC_ON_WELCOME);
    tac_replay_fetch_interrupt(&seat->fetch);
    tac_replay_fetch_interrupt(&seat->standby.fetch);
    note_contact(seat);
}

/* A seat that holds the last tick and wants nothing more has no reason to connect again. */
static void lose_connection(tac_seat *seat)
{
    tac_client_state_change(&seat->state, TAC_ON_CONNECTION_LOST);
    if (tac_seat_holds_last_tick(seat) && !seat->desc.stays && !seat->fetch.sink.write)
        tac_seat_finish_if_done(seat, true);
    else
        note_silence(seat);
}

static void receive_goodbye(tac_seat *seat, const tac_message *goodbye)
{
    const tac_transport *transport = &seat->desc.transport;
    if (goodbye->code == TAC_GOODBYE_TIMEOUT) {
        transport->close(transport->context, seat->connection.link.connection);
        lose_connection(seat);
        return;
    }
    tac_status status =
        goodbye->code == TAC_GOODBYE_NO_CLAIM ? TAC_ERROR_NOT_FOUND : TAC_ERROR_REFUSED;
    tac_seat_fail(seat, status, "%s: %.*s",
                  tac_client_is_admitted(seat->state) ? "disconnected" : "refused",
                  (int)goodbye->reason.size, (const char *)goodbye->reason.data);
}

/* Sets `destination` to an address that the room has given. One that is given as ":PORT" is at the
 * room's own address. */
static void resolve_address(const tac_client_connection *connection, tac_bytes address,
                            char destination[TAC_NAME_SIZE])
{
    size_t kept = address.data[0] == ':' ? strcspn(connection->server, ":") : 0;
    memmove(destination, connection->server, kept);
    tac_label_copy(destination + kept, TAC_NAME_SIZE - kept, address);
}

/* The match has gone on at another server, whose address may not be known. */
static void receive_redirect(tac_seat *seat, const tac_message *redirect)
{
    const tac_transport *transport = &seat->desc.transport;
    if (seat->desc.role == TAC_ROLE_STANDBY) {
        tac_seat_fail(seat, TAC_ERROR_REFUSED, "the match has gone on at another server");
        return;
    }
    /* The other server has played on by itself, and may have used the same numbers for other
     * commands. So none can be sent again, and none is known to have run. */
    if (redirect->overruled) {
        tac_outbox_unsettle(&seat->match.outbox);
        tac_seat_abandon_commands(seat);
    }
    if (redirect->text.size)
        resolve_address(&seat->connection, redirect->text, seat->connection.server);
    transport->close(transport->context, seat->connection.link.connection);
    lose_connection(seat);
}

static bool keep_certificate(tac_client_connection *connection, tac_bytes record)
{
    if (!record.size || record.size > sizeof connection->certificate) return false;
    memcpy(connection->certificate, record.data, record.size);
    connection->certificate_size = record.size;
    return true;
}

/* Returns false if the message is out of place. The two channels keep no order between them, so a
 * control message may arrive before the `welcome`. */
static bool dispatch(tac_seat *seat, const tac_message *message, tac_channel channel)
{
    bool admitted = tac_client_is_admitted(seat->state);
    if (message->type == TAC_MESSAGE_GOODBYE)
        receive_goodbye(seat, message);
    else if (message->type == TAC_MESSAGE_REDIRECT)
        receive_redirect(seat, message);
    else if (message->type == TAC_MESSAGE_CERTIFICATE)
        return keep_certificate(&seat->connection, message->record);
    else if (message->type == TAC_MESSAGE_WELCOME && !admitted)
        receive_welcome(seat, message);
    else
        return (admitted || channel == TAC_CHANNEL_CONTROL) &&
               tac_seat_receive_message(seat, message);
    return true;
}

/* --- Arrivals. */

static void fail_as_malformed(tac_seat *seat)
{
    tac_seat_fail(seat, TAC_ERROR_NETWORK,
                  "the server sent a malformed message; is it a Tactus server?");
}

static void receive_message(tac_seat *seat, tac_channel channel, tac_bytes bytes)
{
    tac_message message;
    bool well_formed =
        tac_message_read(&seat->connection.reader, bytes, TAC_FROM_ROOM, channel, &message);
    if (message.is_from_later_release) return;
    if (!well_formed)
        fail_as_malformed(seat);
    else if (!dispatch(seat, &message, channel))
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "the server sent %s out of place",
                      tac_message_forms[message.type].name);
}

bool tac_seat_receive_batched(tac_seat *seat)
{
    tac_channel channel;
    tac_bytes bytes;
    if (!tac_client_is_connected(seat->state) ||
        !tac_link_take_batched(&seat->connection.link, &channel, &bytes))
        return false;
    receive_message(seat, channel, bytes);
    return true;
}

static void receive_packet(tac_seat *seat, const tac_arrival *arrival)
{
    const tac_transport *transport = &seat->desc.transport;
    tac_bytes bytes;
    tac_piece piece = tac_link_receive(&seat->connection.link, arrival, &bytes);
    if (piece == TAC_PIECE_DROPPED) {
        seat->status.packets_dropped++;
        return;
    }
    if (piece == TAC_PIECE_GAP) {
        transport->abandon(transport->context, arrival->connection);
        lose_connection(seat);
        return;
    }
    seat->status.bytes_received += (int64_t)arrival->packet.size;
    if (tac_client_is_admitted(seat->state)) note_contact(seat);
    if (piece == TAC_PIECE_LAST) receive_message(seat, arrival->channel, bytes);
    if (piece == TAC_PIECE_BAD) fail_as_malformed(seat);
}

void tac_seat_receive_arrival(tac_seat *seat, const tac_arrival *arrival)
{
    TAC_ASSERT(seat->state != TAC_CLIENT_CLOSED);
    bool current = tac_client_is_connected(seat->state) &&
                   arrival->connection == seat->connection.link.connection;
    if (tac_attempt_owns(&seat->connection.attempt, arrival))
        advance_attempt(seat, arrival);
    else if (current && arrival->kind == TAC_ARRIVAL_PACKET)
        receive_packet(seat, arrival);
    else if (current && arrival->kind == TAC_ARRIVAL_CLOSED)
        lose_connection(seat);
}

/* --- Silence. */

static bool is_in_handshake(const tac_client_connection *connection)
{
    return connection->attempt.stage >= TAC_ATTEMPT_SENT_HELLO;
}

/* Returns true if the seat has waited too long, and has failed. If its attempts are still being
 * refused, it fails with that refusal, so that a standby does not take over from a live server. */
static bool fail_if_timed_out(tac_seat *seat)
{
    const tac_client_connection *connection = &seat->connection;
    int64_t now_ns = seat->clock.now_ns;
    int32_t limit_ms = seat->desc.timeout_ms;
    if (!connection->found_room && !is_in_handshake(connection))
        limit_ms = tac_min(limit_ms, CONNECT_MS);
    if (now_ns - connection->contact_ns <= TAC_MILLISECONDS(limit_ms)) return false;
    note_silence(seat); /* a short timeout can come before the silence has been noticed */
    if (connection->refusal.status &&
        now_ns - connection->refusal_ns < TAC_MILLISECONDS(CONNECT_MS))
        tac_seat_fail(seat, connection->refusal.status, "could not rejoin in %g s: %s",
                      limit_ms / 1000.0, connection->refusal.message);
    else if (tac_client_is_new(seat->state))
        tac_seat_fail(seat, TAC_ERROR_NETWORK,
                      "no answer in %g s; check that the server is running, that the address and "
                      "port are right ('tactus discover' lists them), and that no firewall blocks "
                      "UDP",
                      limit_ms / 1000.0);
    else
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "lost the server, which was silent for %g s",
                      limit_ms / 1000.0);
    return true;
}

/* If the lobby names a standby, attempts go to the server and the standby in turn. The seat never
 * goes back to an earlier standby or server, because either may be running a match of its own. */
static void begin_attempt(tac_seat *seat)
{
    const tac_transport *transport = &seat->desc.transport;
    tac_client_connection *connection = &seat->connection;
    char *destination = connection->destination;
    const char *standby = seat->lobby ? seat->lobby->standby : "";
    tac_attempt_cancel(&seat->connection.attempt);
    memcpy(destination, connection->server, TAC_NAME_SIZE);
    if (*standby && seat->desc.role != TAC_ROLE_STANDBY && connection->attempt_count % 2)
        resolve_address(connection, tac_bytes_of_text(standby), destination);
    tac_attempt_begin(&connection->attempt, transport, &seat->clock,
                      *destination ? destination : NULL);
    connection->attempt_ns = seat->clock.now_ns;
    connection->attempt_count++;
}

/* On a link that a large transfer has filled, one lost packet can hold up the room's others for
 * seconds. A new connection would only start that transfer again, so acknowledgements count too. */
static bool is_room_silent(tac_seat *seat)
{
    tac_client_connection *connection = &seat->connection;
    const tac_link *link = &connection->link;
    int64_t now_ns = seat->clock.now_ns;
    int64_t acknowledged = (int64_t)(link->bytes_sent - link->unreliable_bytes_sent);
    for (int32_t c = 0; c < TAC_RELIABLE_CHANNELS; c++)
        acknowledged -= (int64_t)tac_link_in_flight(link, (tac_channel)c);
    if (acknowledged > connection->acknowledged_bytes) connection->acknowledged_ns = now_ns;
    connection->acknowledged_bytes = acknowledged;
    bool acknowledges = now_ns - connection->acknowledged_ns <= TAC_MILLISECONDS(SILENCE_MS);
    return now_ns - link->received_ns >
           TAC_MILLISECONDS(acknowledges ? ACKNOWLEDGED_SILENCE_MS : SILENCE_MS);
}

void tac_seat_check_connection(tac_seat *seat)
{
    TAC_ASSERT(seat->state != TAC_CLIENT_CLOSED);
    const tac_client_connection *connection = &seat->connection;
    int64_t now_ns = seat->clock.now_ns;
    if (fail_if_timed_out(seat) || (tac_client_is_connected(seat->state) && !is_room_silent(seat)))
        return;
    note_silence(seat);
    int32_t interval_ms = tac_client_is_new(seat->state) ? CONNECT_MS : ATTEMPT_MS;
    if (is_in_handshake(connection)) interval_ms = HANDSHAKE_MS;
    if (connection->attempt.stage == TAC_ATTEMPT_NONE)
        interval_ms = connection->refusal.status ? ATTEMPT_MS : MIN_RETRY_MS;
    if (!connection->attempt_count ||
        now_ns - connection->attempt_ns >= TAC_MILLISECONDS(interval_ms))
        begin_attempt(seat);
}
