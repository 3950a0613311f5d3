/* Taking commands from clients and from the computer, telling clients what became of them, and
 * releasing the inputs of a client that has fallen silent. */
#include "net/server/room.h"
#include <tactus/input.h>

enum {
    MAX_UNREAD_BYTES = 1 << 20, /* on the control channel, before a client is disconnected */
    SILENCE_MS =
        750, /* after which inputs are released; it is more than the time between heartbeats */
};

static void send_refusal(tac_room *room, tac_connection *connection, uint32_t sequence,
                         const tac_verdict *verdict)
{
    if (connection->closed) return;
    tac_link_send(&connection->link,
                  &(tac_message){TAC_MESSAGE_REFUSAL, .sequence = (int32_t)sequence,
                                 .code = (int32_t)verdict->refusal,
                                 .reason = tac_bytes_of_text(verdict->reason)});
    if (tac_link_in_flight(&connection->link, TAC_CHANNEL_CONTROL) > MAX_UNREAD_BYTES)
        tac_room_disconnect(room, connection, TAC_GOODBYE_FLOOD,
                            "the client sends commands faster than it reads the answers");
}

void tac_room_refuse(tac_room *room, const tac_command *command, const tac_verdict *verdict)
{
    TAC_ASSERT(verdict->refusal != TAC_ACCEPTED);
    if (!command->sequence) return;
    tac_command_queue_keep_refusal(&room->commands, command->seat, command->sequence, verdict);
    tac_connection *connection = tac_lobby_seat_connection(&room->lobby, command->seat);
    if (connection && connection->stream.loaded)
        send_refusal(room, connection, command->sequence, verdict);
}

void tac_room_repeat_refusals(tac_room *room, tac_connection *connection, uint32_t sequence)
{
    const tac_seat_commands *seat = &room->commands.seats[tac_user_seat(connection->user)];
    uint32_t count = seat->refusal_count;
    for (uint32_t i = count > TAC_KEPT_COMMANDS ? count - TAC_KEPT_COMMANDS : 0; i < count; i++) {
        const tac_kept_refusal *kept = &seat->refusals[i % TAC_KEPT_COMMANDS];
        if (kept->sequence > sequence)
            send_refusal(room, connection, kept->sequence, &kept->verdict);
    }
}

/* The command uses up its sequence number, whether it is queued or refused. By naming a tick, a
 * client can only put it off. */
static void queue_command(tac_room *room, const tac_command *command, const tac_message *message,
                          bool well_formed)
{
    const tac_world *world = room->match.world;
    int32_t tick = tac_max(tac_min(message->tick, world->tick) + room->scheduler.delay_ticks,
                           message->run_tick);
    tac_command_queue_note_arrival(&room->commands, command);
    tac_verdict verdict;
    if (!well_formed)
        tac_refuse(
            &verdict, TAC_REFUSED_MALFORMED,
            "a command is [kind, [up to %d arguments], [up to %d units]], in 32-bit integers",
            TAC_MAX_ARGUMENTS, TAC_MAX_UNITS);
    else if (room->match.stage != TAC_STAGE_PLAYING)
        tac_refuse(&verdict, TAC_REFUSED_TIMING, "the match %s",
                   tac_match_in_progress(&room->match) ? "has not started" : "is over");
    else if (tac_command_queue_add(&room->commands, world->schema, command, tick, &verdict))
        return;
    tac_room_refuse(room, command, &verdict);
}

void tac_room_receive_command(tac_room *room, tac_connection *connection,
                              const tac_message *message, bool well_formed)
{
    TAC_ASSERT(connection->user && message->sequence > 0);
    tac_command command = message->command;
    command.seat = tac_connection_seat(connection);
    command.sequence = (uint32_t)message->sequence;
    uint32_t last = room->commands.seats[command.seat].sequence;
    /* This command was meant for an earlier round. The client will resend it, or report it lost. */
    if (!connection->stream.loaded && connection->stream.loaded_any_round) return;
    tac_verdict verdict;
    if (!command.seat) {
        tac_refuse(&verdict, TAC_REFUSED_NOT_YOURS, "only a player gives commands");
    } else if (!connection->stream.loaded) {
        tac_refuse(&verdict, TAC_REFUSED_TIMING, "the match has not started for this client");
    } else if (command.sequence <= last) {
        tac_refuse(&verdict, TAC_REFUSED_MALFORMED,
                   "sequence numbers must rise, and the last was %u", last);
    } else {
        queue_command(room, &command, message, well_formed);
        return;
    }
    send_refusal(room, connection, command.sequence, &verdict);
}

void tac_room_send_receipts(tac_room *room)
{
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        tac_connection *connection = tac_lobby_seat_connection(&room->lobby, seat);
        if (connection)
            tac_stream_send_receipt(&connection->stream,
                                    tac_command_queue_settled(&room->commands, seat));
    }
}

/* A player that is loading the match again cannot give commands either. The world shows what a seat
 * holds only once its queued commands have run. */
static bool should_release(const tac_room *room, int32_t seat)
{
    const tac_connection *connection = tac_lobby_seat_connection(&room->lobby, seat);
    return connection && room->presence.controllers[seat] == connection->user->person.id &&
           room->commands.seats[seat].tick < room->commands.open_tick &&
           (!connection->stream.loaded ||
            room->context.clock.now_ns - connection->link.received_ns >
                TAC_MILLISECONDS(SILENCE_MS));
}

void tac_room_release_inputs(tac_room *room)
{
    const tac_match_state *match = &room->match;
    if (!match->has_inputs || !match->period_ns || room->context.rules.pace == TAC_PACE_STRICT)
        return;
    tac_commands releases = {0};
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++)
        if (should_release(room, seat)) tac_commands_add_release(&releases, match->world, seat);
    for (int32_t i = 0; i < releases.count; i++)
        tac_command_queue_add(&room->commands, match->world->schema, &releases.items[i], 0,
                              &(tac_verdict){0});
    tac_commands_free(&releases);
}

bool tac_room_give(tac_room *room, const tac_command *command, tac_verdict *verdict)
{
    if (room->match.stage != TAC_STAGE_PLAYING)
        return tac_refuse(verdict, TAC_REFUSED_TIMING, "the match is not in play");
    if (command->seat < 1 || command->seat > room->lobby.seat_count ||
        room->presence.controllers[command->seat] != TAC_CONTROLLER_COMPUTER)
        return tac_refuse(verdict, TAC_REFUSED_NOT_YOURS, "the computer does not hold seat %d",
                          command->seat);
    tac_command own = *command;
    own.sequence = 0;
    return tac_command_queue_add(&room->commands, room->match.world->schema, &own, 0, verdict);
}
