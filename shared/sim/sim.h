/* What the rest of the engine may ask of a simulation, beyond the public API. */
#ifndef TAC_SIM_SIM_H
#define TAC_SIM_SIM_H

#include "content/content.h"
#include "logic/command.h"
#include "logic/losses.h"
#include "logic/overflows.h"
#include "logic/spawn_log.h"
#include <tactus/sim.h>

/* Makes a simulation that has no state yet, and so must be copied into before it steps. It is for
 * computing ticks again, so it keeps no log. */
tac_sim *tac_sim_create_empty(const tac_content *content, bool portable);
/* Does what tac_sim_create does, and logs spawns from the scenario's on. `chooser` may be zero. */
tac_sim *tac_sim_create_logged(const tac_sim_desc *desc, tac_id_chooser chooser, tac_error *error);
/* Does what tac_sim_create does, and records the scenario's effects in `trace`. */
struct tac_trace;
tac_sim *tac_sim_create_traced(const tac_sim_desc *desc, struct tac_trace *trace, tac_error *error);
/* Gives it the state that tac_sim_create would, in the memory that it has already. If this fails,
 * the simulation may only be restarted or destroyed. */
bool tac_sim_restart(tac_sim *sim, uint64_t seed, int32_t seats, tac_error *error);
/* Counts the times that its state has been replaced or tampered with, and not stepped. */
uint64_t tac_sim_jumps(const tac_sim *sim);
/* After the first of these, the second gives the spawns of each later tick. Before, it is NULL. */
void tac_sim_log_spawns(tac_sim *sim);
const tac_spawn_log *tac_sim_spawns(const tac_sim *sim);

/* Whether it uses vector instructions. */
bool tac_sim_simd(const tac_sim *sim);
/* Makes it leave all its logic to the tree walker, which is slow and is the reference. */
void tac_sim_walk_trees(tac_sim *sim);
/* Its world, for planting a fault or correcting an estimate. Nothing else may write to it. */
tac_world *tac_sim_tamper(tac_sim *sim);
/* For tools that evaluate the game's expressions. */
struct tac_run *tac_sim_run(tac_sim *sim);

/* What it has dropped at a limit since it was made, indexed by tac_loss_kind. */
const tac_loss *tac_sim_losses(const tac_sim *sim);
/* Its overflows since it was made, in the order in which they were first seen. */
const tac_overflows *tac_sim_overflows(const tac_sim *sim);
/* The commands that would undo the last tick's edits. */
const tac_inverses *tac_sim_inverses(const tac_sim *sim);

/* A tick in pieces, as tac_content_stage_name lists them. tac_sim_step runs every stage in order.
 * Only stage 0 reads the commands. */
int32_t tac_sim_stage_count(const tac_sim *sim);
void tac_sim_run_stage(tac_sim *sim, int32_t stage, const tac_command *commands, int32_t count);
/* Runs one more command, as if it had come after those that stage 0 has just been given. */
void tac_sim_run_command(tac_sim *sim, const tac_command *command);

#endif
