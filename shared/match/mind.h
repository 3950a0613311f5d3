/* A game's own computer player. It copies its seat's view, with what the seat remembers, into a
 * private world, which also holds the entities of the game's imagined types. It runs their
 * components there, and returns the commands that they send. docs/computer-players.md has the
 * rules. */
#ifndef TAC_MATCH_MIND_H
#define TAC_MATCH_MIND_H

#include "content/content.h"
#include "logic/command.h"

typedef struct tac_mind tac_mind;

/* Returns NULL if the game has no <computer>. Levels count from 1, and any other number means the
 * default level. */
tac_mind *tac_mind_create(const tac_content *content, int32_t seat, uint64_t seed, int32_t level);
void tac_mind_destroy(tac_mind *mind);

/* Returns the commands for the tick after this world's, with no sequence numbers. They are lent
 * until the next call. */
const tac_commands *tac_mind_think(tac_mind *mind, const tac_world *world);

#endif
