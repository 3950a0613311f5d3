/* The computer players of one match, by seat. */
#ifndef TAC_MATCH_COMPUTERS_H
#define TAC_MATCH_COMPUTERS_H

#include "base/limits.h"
#include "match/game_ai.h"
#include <tactus/match.h>

/* A zeroed one has no players. Free it before the simulation that they play in. */
typedef struct tac_computers {
    tac_player *players[TAC_MAX_SEATS]; /* from seat 1 */
    int32_t levels[TAC_MAX_SEATS];      /* the level that each player was made with */
    int32_t seat_count;                 /* the highest seat that has ever had a player */
    tac_refused_command refused;        /* the last of theirs, since any command was accepted */
} tac_computers;

/* Implements tac_match_set_computer. A seat that is given the same level again keeps its player. */
void tac_computers_set(tac_computers *computers, tac_sim *sim, int32_t seat, int32_t level);
/* Returns whether the computer plays the seat, which may be any number. */
bool tac_computers_play(const tac_computers *computers, int32_t seat);
/* Appends the players' commands for the tick after the world's, in the order of their seats. */
void tac_computers_think(tac_computers *computers, const tac_world *world, tac_commands *commands);
void tac_computers_pass_idle_tick(tac_computers *computers);
void tac_computers_free(tac_computers *computers);

/* Does what tac_game_ai_report_to does, if the player is the game's own (player.c). */
void tac_player_report_to(tac_player *player, tac_sim *sim, tac_refused_command *refused);

#endif
