/* Handing seats over between players, the computer and nobody. */
#include "net/server/presence.h"

void tac_presence_launch(tac_presence *presence)
{
    const tac_lobby_state *lobby = presence->lobby;
    const tac_world *world = lobby->context->match->world;
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        const tac_user *user = lobby->seats[seat].user;
        /* A game starts with every seat present. In a resumed match, some may have left since. */
        if (!tac_world_get_item(world, TAC_WORLD_ID, TAC_MATCH_PRESENT, seat - 1))
            presence->controllers[seat] = TAC_CONTROLLER_NONE;
        else if (lobby->seats[seat].info.computer || (lobby->context->rules.stand_in && !user))
            presence->controllers[seat] = TAC_CONTROLLER_COMPUTER;
        else
            presence->controllers[seat] = user ? user->person.id : TAC_CONTROLLER_MISSING;
    }
}

/* A player takes over only once it has loaded the world, so that the seat is never left idle. */
static int32_t wanted_controller(const tac_presence *presence, int32_t seat)
{
    const tac_lobby_state *lobby = presence->lobby;
    const tac_user *user = lobby->seats[seat].user;
    if (user && user->connection &&
        (user->connection->stream.loaded || presence->controllers[seat] == user->person.id))
        return user->person.id;
    bool computer = lobby->seats[seat].info.computer || lobby->context->rules.stand_in;
    return computer ? TAC_CONTROLLER_COMPUTER : TAC_CONTROLLER_NONE;
}

void tac_presence_update(tac_presence *presence, int32_t seat)
{
    tac_lobby_state *lobby = presence->lobby;
    TAC_ASSERT(seat >= 0 && seat <= lobby->seat_count);
    if (!seat || lobby->context->match->stage != TAC_STAGE_PLAYING) return;
    int32_t *controller = &presence->controllers[seat];
    int32_t wanted = wanted_controller(presence, seat);
    /* If the seat's queue is full, the handover is tried again before the next tick. */
    if (*controller && *controller != wanted &&
        tac_command_queue_add_presence(presence->commands, seat, TAC_COMMAND_LEAVE))
        *controller = TAC_CONTROLLER_NONE;
    if (wanted && !*controller &&
        tac_command_queue_add_presence(presence->commands, seat, TAC_COMMAND_JOIN))
        *controller = wanted;
    bool stand_in = *controller == TAC_CONTROLLER_COMPUTER && !lobby->seats[seat].info.computer;
    if (presence->stand_in[seat] != stand_in) tac_lobby_mark_changed(lobby);
    presence->stand_in[seat] = stand_in;
}

void tac_presence_update_all(tac_presence *presence)
{
    for (int32_t seat = 1; seat <= presence->lobby->seat_count; seat++)
        tac_presence_update(presence, seat);
}
