/* The computer players of one match, by seat. */
#ifndef TAC_MATCH_COMPUTERS_H
#define TAC_MATCH_COMPUTERS_H

#include "base/limits.h"
#include <tactus/match.h>

/* Zero has none. Release it before the simulation that they play in. */
typedef struct tac_computers {
    tac_player *players[TAC_MAX_SEATS]; /* from seat 1 */
    int32_t seat_count;                 /* no later seat has ever had one */
} tac_computers;

/* As tac_match_set_computer. A seat that the computer plays already keeps its player. */
void tac_computers_set(tac_computers *computers, const tac_sim *sim, int32_t seat, int32_t level);
bool tac_computers_play(const tac_computers *computers, int32_t seat);
/* Appends their commands for the tick after the world's, in the order of their seats. */
void tac_computers_think(tac_computers *computers, const tac_world *world, tac_commands *commands);
void tac_computers_free(tac_computers *computers);

#endif
