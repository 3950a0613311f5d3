/* Computer players: a game's own (mind.h), or the random player, whose seeded commands are built
 * from nothing but a game's declarations.
 *
 * Either plays the same on a mirror's copy as on the full world, since it reads only what its seat
 * is shown. Its memory is outside the state and the hash. */
#ifndef TAC_PLAYER_PLAYER_H
#define TAC_PLAYER_PLAYER_H

#include "content/content.h"
#include "logic/command.h"

typedef struct tac_player tac_player;

/* The game's own player, or if it has none, the random one. `level` is from tac_content_find_level,
 * or 0 for the default. The content must outlive it. */
tac_player *tac_player_create_for(const tac_content *content, int32_t seat, uint64_t seed,
                                  int32_t level);
/* The random player. The schema must outlive it. Seats that are given the same seed still play
 * differently. */
tac_player *tac_player_create(const tac_schema *schema, int32_t seat, uint64_t seed);
void tac_player_destroy(tac_player *player);

/* Call after each tick. Appends its commands, with their seat and sequence number. The random
 * player gives about three a second of game time, which pass every check but the game's own
 * requirements. */
void tac_player_think(tac_player *player, const tac_world *world, tac_commands *out);

#endif
