/* The simulation: a pure function of its content, its seed and its commands. tactus/match.h drives
 * one from scripts, replays and computer players. */
#ifndef TACTUS_SIM_H
#define TACTUS_SIM_H

#include <tactus/command.h>
#include <tactus/content.h>
#include <tactus/events.h>
#include <tactus/host.h>

typedef struct tac_sim_desc {
    const tac_content *content; /* must outlive the simulation */
    uint64_t seed;
    int32_t seats;
    bool portable;        /* use no vector instructions; the results are the same */
    tac_bytes snapshot;   /* if given, start from this state and not from the scenario */
    const tac_host *host; /* if given, its threads share each tick; it must outlive the last step */
} tac_sim_desc;

typedef struct tac_sim tac_sim;

/* NULL if the scenario does not take that many seats or passes a limit, or the snapshot is bad. */
TAC_API tac_sim *tac_sim_create(const tac_sim_desc *desc, tac_error *error);
TAC_API void tac_sim_destroy(tac_sim *sim);

/* What it was made with. */
TAC_API const tac_content *tac_sim_content(const tac_sim *sim);
TAC_API uint64_t tac_sim_seed(const tac_sim *sim);

/* Computes the next tick. The commands run in the order given, and any of them may be refused.
 * Leaving out the refused ones gives the same state. */
TAC_API void tac_sim_step(tac_sim *sim, const tac_command *commands, int32_t count);
/* One verdict for each command of the last step. Lent until the next step. */
TAC_API const tac_verdict *tac_sim_verdicts(const tac_sim *sim);
/* Why the last step refused its command at `index`, or NULL if it did not. Lent likewise. */
TAC_API const char *tac_sim_refusal(const tac_sim *sim, int32_t index);
/* From now on, each step fills the list with every event that it delivers, in order. That slows a
 * game with many events. NULL stops it; do that before you destroy the list. */
TAC_API void tac_sim_list_events(tac_sim *sim, tac_event_list *events);

/* The state, which is lent for the life of the simulation. */
TAC_API const tac_world *tac_sim_world(const tac_sim *sim);
/* The hash of the whole state, computed again on each call. */
TAC_API uint64_t tac_sim_hash(tac_sim *sim);

/* The whole state as bytes, which any machine can restore. Lent until the next call. */
TAC_API tac_bytes tac_sim_snapshot(tac_sim *sim);
/* Replaces the state and drops every cache. After a failure, only restore or destroy it. */
TAC_API bool tac_sim_restore(tac_sim *sim, tac_bytes snapshot, tac_error *error);
/* Gives `to` the state and the seed of `from`. Both must have the same tac_content. It is much
 * quicker than a snapshot, and `to` keeps its memory and its caches, so it suits rollback. */
TAC_API void tac_sim_copy(tac_sim *to, const tac_sim *from);

#endif
