/* A small game that is built round whatever a test declares. Its entities are @a and @b, of type
 * `t`, which has the components T and D. Each thing that happens appends a digit to T.log, so that
 * field shows their order. */
#ifndef TESTS_DECIDERS_STAGE_H
#define TESTS_DECIDERS_STAGE_H

#include <criterion/criterion.h>

#include "support/game.h"

#define LOG(digit) "<set field='T.log' to='T.log * 10 + " #digit "'/>"

/* `sections` go in the game, and `opening` in its scenario. P and Q are behaviours that count their
 * ticks. */
tac_sim *start_stage(const char *sections, const char *opening);

/* Sets T.n of @a, runs, and checks what its log gathered meanwhile. */
#define PLAY(sim, n, ticks, log) play_at(sim, n, ticks, log, __LINE__)
void play_at(tac_sim *sim, int32_t n, int32_t ticks, int32_t log, int line);

#endif
