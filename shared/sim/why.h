/* Why an entity did what it did on one tick. */
#ifndef TAC_SIM_WHY_H
#define TAC_SIM_WHY_H

#include "base/json.h"
#include "sim/sim.h"

/* Computes the next tick, as tac_sim_step does, and looks at the entity's rules just as each is
 * evaluated. Adds "deciders" and "components" to an open object, and says the same in `text`. The
 * entity must be alive before the tick. */
void tac_sim_step_asking_why(tac_sim *sim, const tac_command *commands, int32_t count,
                             tac_entity entity, tac_json *json, tac_buffer *text);

#endif
