/* A game's own computer player. It copies its seat's view, with what the seat remembers, into a
 * world of its own, where it also keeps the entities that it imagines. It runs their components
 * there, and the commands that they send are its move. docs/computer-players.md has the rules. */
#ifndef TAC_MATCH_MIND_H
#define TAC_MATCH_MIND_H

#include "content/content.h"
#include "logic/command.h"

typedef struct tac_mind tac_mind;

/* NULL if the game has no <computer>. Levels count from 1; any other number is the default. */
tac_mind *tac_mind_create(const tac_content *content, int32_t seat, uint64_t seed, int32_t level);
void tac_mind_destroy(tac_mind *mind);

/* Its commands for the tick after this world's, with no sequence numbers. Lent until the next call.
 */
const tac_commands *tac_mind_think(tac_mind *mind, const tac_world *world);

#endif
