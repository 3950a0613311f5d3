/* How the random player works a game's inputs: it holds each value for a time, as a person does. */
#ifndef TAC_MATCH_RANDOM_INPUTS_H
#define TAC_MATCH_RANDOM_INPUTS_H

#include "base/random.h"
#include "world/world.h"
#include <tactus/input.h>

/* One input that the player uses. */
typedef struct tac_random_input {
    int32_t kind; /* of its command */
    int64_t next_tick;
    bool is_down;
} tac_random_input;

/* Gives the input a new value, and chooses when it next changes. `aim` is an entity for a pointer
 * to point at or near, or 0. */
void tac_random_input_change(tac_random_input *input, tac_inputs *inputs, tac_rng *rng,
                             const tac_world *world, tac_entity aim);

#endif
