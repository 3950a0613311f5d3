/* The random player: seeded commands built from nothing but a game's declarations.
 *
 * It reads only ids, types and owners, which every view holds, so it plays the same on a mirror's
 * copy as on the full world. Its memory is outside the state and the hash. */
#ifndef TAC_PLAYER_PLAYER_H
#define TAC_PLAYER_PLAYER_H

#include "logic/command.h"

typedef struct tac_player tac_player;

/* The schema must outlive it. Seats that are given the same seed still play differently. */
tac_player *tac_player_create(const tac_schema *schema, int32_t seat, uint64_t seed);
void tac_player_destroy(tac_player *player);

/* Call after each tick. Appends its commands, about three a second of game time, with their seat
 * and sequence number. They pass every check but the game's own requirements, on this world. */
void tac_player_think(tac_player *player, const tac_world *world, tac_commands *out);

#endif
