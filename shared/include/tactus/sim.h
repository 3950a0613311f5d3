/* The simulation: a pure function of its content, its seed and its commands. */
#ifndef TACTUS_SIM_H
#define TACTUS_SIM_H

#include <tactus/command.h>
#include <tactus/content.h>
#include <tactus/host.h>

typedef struct tac_sim_desc {
    const tac_content *content; /* must outlive the simulation */
    uint64_t seed;
    int32_t seats;
    bool portable;        /* leave the vector unit alone; the results are the same */
    tac_bytes snapshot;   /* if given, start from this and not from the scenario */
    const tac_host *host; /* if given, its threads share each tick; it must outlast the last */
} tac_sim_desc;

typedef struct tac_sim tac_sim;

/* NULL if the scenario does not take that many seats or passes a limit, or the snapshot is bad. */
TAC_API tac_sim *tac_sim_create(const tac_sim_desc *desc, tac_error *error);
TAC_API void tac_sim_destroy(tac_sim *sim);

/* Computes the next tick. The commands run in the order given, and any of them may be refused.
 * Leaving out the refused ones gives the same state. */
TAC_API void tac_sim_step(tac_sim *sim, const tac_command *commands, int32_t count);
/* One for each command of the last step. Lent until the next. */
TAC_API const tac_verdict *tac_sim_verdicts(const tac_sim *sim);

/* Lent for the life of the simulation. */
TAC_API const tac_world *tac_sim_world(const tac_sim *sim);
/* Of the whole state, computed afresh on each call. */
TAC_API uint64_t tac_sim_hash(tac_sim *sim);

/* The whole state. Lent until the next call. */
TAC_API tac_bytes tac_sim_snapshot(tac_sim *sim);
/* Replaces the state and drops every cache. After a failure, only restore or destroy it. */
TAC_API bool tac_sim_restore(tac_sim *sim, tac_bytes snapshot, tac_error *error);

#endif
