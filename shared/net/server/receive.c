/* Reading what arrives, and passing each message to its handler. A client that breaks the protocol
 * loses its own connection, and nothing else is disturbed. */
#include "net/server/room.h"

enum { ARRIVALS_PER_UPDATE = 1024 }; /* so that a flood cannot hold up a tick */

static void receive_loaded(tac_room *room, tac_connection *connection, const tac_message *loaded)
{
    int32_t seat = connection->user->person.seat;
    if (!tac_stream_note_loaded(&room->stream, &connection->stream, loaded->round) || !seat) return;
    tac_presence_update(&room->presence, seat);
    tac_room_repeat_refusals(room, connection, (uint32_t)loaded->sequence);
    tac_link_force_heartbeat(&connection->link);
}

static void receive_desync(tac_room *room, tac_connection *connection, int32_t tick)
{
    tac_user *user = connection->user;
    tac_view_filter visibility = connection->stream.visibility;
    /* An honest client reports a desync once, and then waits for a keyframe. */
    if (connection->stream.needs_repair || !tac_room_allow_recovery(room, connection, user)) return;
    tac_stream_repair(&room->stream, &connection->stream);
    tac_desyncs_open(&room->desyncs, &room->stream.history, &user->person, tick, visibility);
    if (!tac_desync_stats_add(&user->desyncs, room->context.clock.now_ns, visibility.everything))
        return;
    tac_room_restart_stream(room, connection);
    tac_room_notice(&room->context, "demoted", user->person.seat,
                    "%s keeps falling out of step, and goes on as a mirror", user->person.name);
}

static void receive_probe(tac_room *room, tac_connection *connection, int32_t tick)
{
    int64_t early_ns = 0;
    if (connection->user->person.seat &&
        tac_scheduler_time_until(&room->scheduler, tick, &early_ns))
        tac_client_timing_note_probe(&connection->timing, tick, early_ns);
}

/* Handles a message from a connection that has a user. Returns false if it is out of place. A
 * `turn` or a `desync` that belongs to an earlier round is ignored. */
static bool dispatch_from_user(tac_room *room, tac_connection *connection,
                               const tac_message *message)
{
    tac_stream_state *stream = &connection->stream;
    bool tick_has_run = message->tick <= room->match.world->tick;
    switch (message->type) {
    case TAC_MESSAGE_LOADED: receive_loaded(room, connection, message); return true;
    case TAC_MESSAGE_REQUEST: tac_room_receive_request(room, connection, message); return true;
    case TAC_MESSAGE_FETCH: tac_replay_download_start(&connection->download, message); return true;
    case TAC_MESSAGE_PROBE: receive_probe(room, connection, message->tick); return true;
    case TAC_MESSAGE_REPORT:
        tac_client_timing_note_report(&connection->timing, message);
        return true;
    case TAC_MESSAGE_DECLINE:
        if (tac_connection_note_decline(connection, message->round))
            tac_room_restart_stream(room, connection);
        return true;
    case TAC_MESSAGE_EVIDENCE:
        tac_desyncs_add_evidence(&room->desyncs, &connection->user->person, message);
        return true;
    case TAC_MESSAGE_TURN:
        if (!stream->loaded) return true;
        if (tick_has_run) tac_stream_note_turn(&room->stream, stream, message->tick);
        return tick_has_run;
    case TAC_MESSAGE_DESYNC:
        if (message->round != stream->round || !stream->sent_state) return true;
        if (tick_has_run) receive_desync(room, connection, message->tick);
        return tick_has_run;
    default: return false;
    }
}

/* Returns false if the message is out of place. */
static bool dispatch(tac_room *room, tac_connection *connection, const tac_message *message)
{
    if (!connection->link.encrypted) return tac_room_queue_handshake(room, connection, message);
    if (message->type == TAC_MESSAGE_JOIN && !connection->admitted)
        tac_room_receive_join(room, connection, message);
    else if (message->type == TAC_MESSAGE_LEAVE)
        tac_connection_note_leave(connection);
    else if (message->type != TAC_MESSAGE_HEARTBEAT)
        return connection->user && dispatch_from_user(room, connection, message);
    return true;
}

/* Two kinds of malformed message get a better answer than the usual one: a `hello` from another
 * version of the protocol, and a `command` whose sequence number could be read. */
static void receive_message(tac_room *room, tac_connection *connection, tac_channel channel,
                            tac_bytes bytes)
{
    tac_message message;
    bool well_formed = tac_message_read(&room->reader, bytes, TAC_FROM_SEAT, channel, &message);
    if (message.is_from_later_release) return;
    bool greets = message.type == TAC_MESSAGE_HELLO && !connection->link.encrypted;
    /* Servers exchange `fence` with no handshake, since a certificate proves itself. */
    tac_message_type fences =
        connection->link.encrypted ? TAC_MESSAGE_CERTIFICATE : TAC_MESSAGE_FENCE;
    if (message.type == fences && well_formed && !connection->admitted)
        tac_fencing_receive(room, connection, &message);
    else if (room->fencing.is_superseded)
        tac_fencing_turn_away(room, connection);
    else if (greets && message.version != TAC_PROTOCOL_VERSION && (message.version || well_formed))
        tac_room_disconnect(
            room, connection, TAC_GOODBYE_VERSION,
            "the server (Tactus %s) speaks version %d of the protocol, and the client "
            "version %d; upgrade the %s",
            tac_version(), TAC_PROTOCOL_VERSION, message.version,
            message.version < TAC_PROTOCOL_VERSION ? "client" : "server");
    else if (message.type == TAC_MESSAGE_COMMAND && message.sequence && connection->user)
        tac_room_receive_command(room, connection, &message, well_formed);
    else if (!well_formed)
        tac_room_disconnect(room, connection, TAC_GOODBYE_MALFORMED,
                            "the client sent a malformed message");
    else if (!dispatch(room, connection, &message))
        tac_room_disconnect(room, connection, TAC_GOODBYE_MALFORMED,
                            "the client sent %s out of place",
                            tac_message_forms[message.type].name);
}

/* Returns how many batched messages it has handled. */
static int32_t receive_packet(tac_room *room, tac_connection *connection,
                              const tac_arrival *arrival)
{
    tac_bytes bytes;
    tac_piece piece = TAC_PIECE_BAD;
    if (connection->link.encrypted)
        piece = tac_connection_receive(connection, arrival,
                                       tac_desyncs_max_evidence_bytes(&room->desyncs), &bytes);
    else if (tac_packet_read_plain(arrival, &bytes))
        piece = TAC_PIECE_LAST;

    if (piece == TAC_PIECE_LAST)
        receive_message(room, connection, arrival->channel, bytes);
    else if (piece == TAC_PIECE_GAP)
        tac_room_disconnect(room, connection, TAC_GOODBYE_TIMEOUT,
                            "one of the client's packets was replaced on its way");
    else if (piece == TAC_PIECE_BAD)
        tac_room_disconnect(room, connection, TAC_GOODBYE_MALFORMED,
                            "the client sent a malformed packet, or too large a message");

    int32_t batched = 0;
    for (tac_channel channel;
         !connection->closed && tac_link_take_batched(&connection->link, &channel, &bytes);
         batched++)
        receive_message(room, connection, channel, bytes);
    return batched;
}

static void open_connection(tac_room *room, const tac_arrival *opened)
{
    tac_connections_sweep(&room->connections);
    tac_connection *evicted = tac_connections_to_evict(&room->connections);
    if (evicted)
        tac_room_disconnect(room, evicted, TAC_GOODBYE_FULL,
                            "the server has its limit of %d connections", TAC_MAX_CONNECTIONS);
    tac_connections_add(&room->connections, opened);
}

/* Anyone can forge the closing of a connection, so a client has left only if it has said so. */
static void receive_close(tac_room *room, tac_connection *connection)
{
    tac_room_drop_connection(room, connection, true,
                             connection->leaving ? "the client closed the connection"
                                                 : "the connection was broken");
}

bool tac_room_receive(tac_room *room)
{
    const tac_transport *transport = &room->context.desc.transport;
    for (int32_t count = 0; count < ARRIVALS_PER_UPDATE; count++) {
        tac_arrival arrival = {0};
        if (!transport->receive(transport->context, &arrival)) return true;
        if (tac_fencing_receive_arrival(room, &arrival)) continue;
        tac_connection *connection = tac_connections_find(&room->connections, arrival.connection);
        if (arrival.kind == TAC_ARRIVAL_OPENED)
            open_connection(room, &arrival);
        else if (connection && arrival.kind == TAC_ARRIVAL_PACKET)
            count += receive_packet(room, connection, &arrival);
        else if (connection)
            receive_close(room, connection);
    }
    return false;
}
