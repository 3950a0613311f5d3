/* The computer players in a server: those of its own seats, and stand-ins. */
#ifndef TACTUS_SERVER_COMPUTERS_H
#define TACTUS_SERVER_COMPUTERS_H

#include "player/player.h"
#include <tactus/room.h>

/* Zero is none. */
typedef struct computers {
    tac_player *players[TAC_MAX_SEATS]; /* from seat 1 */
    tac_commands commands;
} computers;

/* After each tick. A player is made afresh whenever a seat passes to the computer. `levels` is as
 * --ai-level takes it, or "". */
void computers_play(computers *all, tac_room *room, const char *levels);
/* While the match's content is still there. */
void computers_dismiss(computers *all);

#endif
