/* Playing the seats that are the computer's, or that it is standing in for. */
#include "net/server/room.h"

/* The lobby's choice of level, or else the rules' choice for that one of the computer's seats. A
 * stand-in has the level of the next. If the game lacks a level, the seat gets its default. */
int32_t tac_room_computer_level(const tac_room *room, int32_t seat)
{
    const tac_seat_state *seats = room->lobby.seats;
    const char *text = room->context.rules.computer_levels;
    int32_t levels[TAC_MAX_SEATS];
    if (seats[seat].info.level) return seats[seat].info.level;
    if (!*text || !tac_content_parse_levels(room->match.content, text, levels, TAC_MAX_SEATS, NULL))
        return 0;
    int32_t index = 0;
    for (int32_t earlier = 1; earlier < seat; earlier++) index += seats[earlier].info.computer;
    return levels[index];
}

void tac_room_play_computers(tac_room *room)
{
    if (!room->context.desc.plays_computer_seats) return;
    tac_match *driver = room->match.live.driver;
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        bool plays = room->presence.controllers[seat] == TAC_CONTROLLER_COMPUTER;
        if (plays != tac_computers_play(&driver->computers, seat))
            tac_match_set_computer(driver, seat,
                                   plays ? tac_room_computer_level(room, seat) : TAC_NONE);
    }
    /* The room steps with the commands of its own queue, so the driver's list is free for these. */
    tac_commands *commands = &driver->next;
    tac_computers_think(&driver->computers, room->match.world, commands);
    tac_verdict verdict;
    for (int32_t i = 0; i < commands->count; i++)
        tac_room_give(room, &commands->items[i], &verdict);
    tac_commands_clear(commands);
}

void tac_room_restart_computer(tac_room *room, int32_t seat)
{
    tac_match *driver = room->match.live.driver;
    if (room->context.desc.plays_computer_seats && tac_computers_play(&driver->computers, seat))
        tac_match_set_computer(driver, seat, TAC_NONE);
}
