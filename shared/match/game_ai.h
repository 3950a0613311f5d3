/* A game's own computer player. It copies its seat's view, with what the seat remembers, into a
 * private world, which also holds the entities of the game's imagined types. It runs their
 * components there, and returns the commands that they send. docs/computer-players.md has the
 * rules. */
#ifndef TAC_MATCH_GAME_AI_H
#define TAC_MATCH_GAME_AI_H

#include "content/content.h"
#include "logic/command.h"
#include <tactus/sim.h>

typedef struct tac_game_ai tac_game_ai;

/* A command that did not run. Its units are not kept. There is none if `verdict` is zero. */
typedef struct tac_refused_command {
    tac_command command;
    tac_verdict verdict;
} tac_refused_command;

/* Returns NULL if the game has no <computer>. Levels count from 1, and any other number means the
 * default level. */
tac_game_ai *tac_game_ai_create(const tac_content *content, int32_t seat, uint64_t seed,
                                int32_t level);
/* Makes tac_sim_locate find this player while it thinks, and tac_sim_log give its messages. Each
 * command that it drops is stored in `refused`. Both must outlive it. */
void tac_game_ai_report_to(tac_game_ai *ai, tac_sim *sim, tac_refused_command *refused);
void tac_game_ai_destroy(tac_game_ai *ai);

/* Returns the commands for the tick after this world's, with no sequence numbers. They are lent
 * until the next call. `tick` is the world's, plus any idle ticks. */
const tac_commands *tac_game_ai_think(tac_game_ai *ai, const tac_world *world, int32_t tick);

#endif
