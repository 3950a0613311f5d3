/* What the rest of the engine may ask of a simulation, beyond the public API. */
#ifndef TAC_SIM_SIM_H
#define TAC_SIM_SIM_H

#include "content/content.h"
#include "logic/command.h"
#include "logic/losses.h"
#include "logic/overflows.h"
#include <tactus/sim.h>

const tac_content *tac_sim_content(const tac_sim *sim);
uint64_t tac_sim_seed(const tac_sim *sim);
int32_t tac_sim_seats(const tac_sim *sim);
bool tac_sim_simd(const tac_sim *sim);
/* For planting a fault on purpose. Nothing else may write to it. */
tac_world *tac_sim_tamper(tac_sim *sim);

/* For tools that evaluate its expressions or trace its events. */
struct tac_run *tac_sim_run(tac_sim *sim);

/* What it has dropped at a limit since it was made, by tac_loss_kind. */
const tac_loss *tac_sim_losses(const tac_sim *sim);
void tac_sim_forget_losses(tac_sim *sim);
/* Of the last tick's edits. */
const tac_inverses *tac_sim_inverses(const tac_sim *sim);

/* A tick in pieces, for tools that look between them. tac_sim_step runs every stage in order:
 * stage 0 is the commands, each component that does anything has one, and the last is removals and
 * spawns. Only stage 0 reads the commands. */
int32_t tac_sim_stage_count(const tac_sim *sim);
const char *tac_sim_stage_name(const tac_sim *sim, int32_t stage);
void tac_sim_run_stage(tac_sim *sim, int32_t stage, const tac_command *commands, int32_t count);

/* Makes the simulation slow, by leaving all its logic to the tree walker. */
void tac_sim_walk_trees(tac_sim *sim);
/* Since it was made, in the order in which they were first seen. */
const tac_overflows *tac_sim_overflows(const tac_sim *sim);

#endif
