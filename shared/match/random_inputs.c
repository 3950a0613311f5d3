/* Choosing random values for inputs, and how long to hold them. */
#include "match/random_inputs.h"

enum {
    LONGEST_PRESS_MS = 600,
    LONGEST_REST_MS = 1500, /* between presses, at a bot-weight of 1 */
    LONGEST_PUSH_MS = 1500,
    LONGEST_AIM_MS = 500,
    AIM_SPREAD = 2 * TAC_ONE,
    BLIND_AIM_SPREAD = 32 * TAC_ONE, /* about the origin, where nothing has a position */
};

static tac_fixed aim_at(tac_rng *rng, const tac_world *world, tac_entity aim, int axis)
{
    int32_t spread = aim ? AIM_SPREAD : BLIND_AIM_SPREAD;
    tac_fixed centre = aim ? tac_world_get(world, aim, world->schema->position[axis]) : 0;
    return tac_int_saturate((int64_t)centre + tac_rng_between(rng, -spread, spread));
}

void tac_random_input_change(tac_random_input *input, tac_inputs *inputs, tac_rng *rng,
                             const tac_world *world, tac_entity aim)
{
    const tac_signature *signature = &world->schema->commands.items[input->kind];
    int32_t values[2] = {0};
    int32_t longest_ms = 0;
    if (signature->input == TAC_INPUT_BUTTON) {
        values[0] = input->is_down = !input->is_down;
        longest_ms = input->is_down ? LONGEST_PRESS_MS : LONGEST_REST_MS / signature->bot_weight;
    } else if (signature->input == TAC_INPUT_AXIS) {
        values[0] = tac_rng_between(rng, -1, 1) * TAC_ONE;
        longest_ms = LONGEST_PUSH_MS / signature->bot_weight;
    } else {
        for (int axis = 0; axis < 2; axis++) values[axis] = aim_at(rng, world, aim, axis);
        longest_ms = LONGEST_AIM_MS / signature->bot_weight;
    }
    tac_inputs_set(inputs, input->kind, values[0], values[1]);
    int32_t longest_ticks = tac_max(longest_ms * world->schema->tick_rate / 1000, 1);
    input->next_tick = (int64_t)world->tick + tac_rng_between(rng, 1, longest_ticks);
}
