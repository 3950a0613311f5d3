/* The seats' colours. They are only for showing, and are no part of the simulation. */
#include "net/server/lobby.h"

int32_t tac_lobby_seat_of_colour(const tac_lobby_state *lobby, int32_t colour)
{
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        if (lobby->seats[seat].info.colour == colour) return seat;
    return 0;
}

/* A seat gets the colour of its own number if that is free, and otherwise the lowest that is. */
void tac_lobby_fill_colours(tac_lobby_state *lobby)
{
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        tac_lobby_seat *info = &lobby->seats[seat].info;
        if (info->colour && tac_lobby_seat_of_colour(lobby, info->colour) == seat) continue;
        int32_t colour = tac_lobby_seat_of_colour(lobby, seat) ? 1 : seat;
        while (tac_lobby_seat_of_colour(lobby, colour)) colour++;
        info->colour = colour;
    }
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_set_colour(tac_lobby_state *lobby, int32_t seat, int32_t colour)
{
    TAC_ASSERT(seat >= 1 && seat <= lobby->seat_count && colour >= 1 && colour <= TAC_MAX_SEATS);
    int32_t holder = tac_lobby_seat_of_colour(lobby, colour);
    if (holder) lobby->seats[holder].info.colour = lobby->seats[seat].info.colour;
    lobby->seats[seat].info.colour = colour;
    tac_lobby_mark_changed(lobby);
}
