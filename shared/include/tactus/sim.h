/* The simulation: a pure function of its content, its seed and its commands. tactus/match.h drives
 * one from scripts, replays and computer players. */
#ifndef TACTUS_SIM_H
#define TACTUS_SIM_H

#include <tactus/command.h>
#include <tactus/content.h>
#include <tactus/events.h>
#include <tactus/host.h>
#include <tactus/log.h>

typedef struct tac_sim_desc {
    const tac_content *content; /* must outlive the simulation */
    uint64_t seed;
    int32_t seats;
    bool portable;        /* use no vector instructions; the results are the same */
    tac_bytes snapshot;   /* if given, start from this state and not from the scenario */
    const tac_host *host; /* if given, its threads share each tick; it must outlive the last step */
} tac_sim_desc;

typedef struct tac_sim tac_sim;

/* Makes a simulation at tick 0, or at the snapshot's tick. Fails if the scenario does not take that
 * many seats or passes a limit, or if the snapshot is bad. */
TAC_API tac_sim *tac_sim_create(const tac_sim_desc *desc, tac_error *error);
/* Frees the simulation and its world. */
TAC_API void tac_sim_destroy(tac_sim *sim);

/* These two return the simulation's content and its seed. */
TAC_API const tac_content *tac_sim_content(const tac_sim *sim);
TAC_API uint64_t tac_sim_seed(const tac_sim *sim);

/* Computes the next tick. The commands run in the order given, and any of them may be refused.
 * Leaving out the refused ones gives the same state. */
TAC_API void tac_sim_step(tac_sim *sim, const tac_command *commands, int32_t count);
/* Returns one verdict for each command of the last step. They are lent until the next step. */
TAC_API const tac_verdict *tac_sim_verdicts(const tac_sim *sim);
/* Returns why the last step refused its command at `index`, or NULL if it accepted it. That command
 * must exist. The text is lent until the next step. */
TAC_API const char *tac_sim_refusal(const tac_sim *sim, int32_t index);
/* Makes each later step fill the list with every event that it delivers, in order. That slows a
 * game with many events. NULL stops it. The list stays yours, and must last until the last step
 * that fills it. */
TAC_API void tac_sim_list_events(tac_sim *sim, tac_event_list *events);

/* Returns the messages of the last step, or before any step those of the scenario. In a match,
 * those of its computer players come first. They are lent
 * until the simulation next changes. They are not state, and a restore or a copy empties them. */
TAC_API tac_log tac_sim_log(const tac_sim *sim);

/* Where a simulation is working. The texts last as long as its content. */
typedef struct tac_sim_location {
    int32_t tick;
    int32_t seat;      /* if it is not 0, the match's computer player for this seat is thinking */
    const char *stage; /* as tac_content_stage_name gives it, which is usually a component */
    const char *file;  /* of the game; NULL in a native component, or between lines */
    int32_t line;
} tac_sim_location;

/* Fills in where the simulation is now, or returns false if it is not running any stage of a tick.
 * Unlike the other functions, it may be called from any thread at any time, to find where a tick
 * hangs. */
TAC_API bool tac_sim_locate(const tac_sim *sim, tac_sim_location *location);

/* Returns the state, which is lent for the life of the simulation. */
TAC_API const tac_world *tac_sim_world(const tac_sim *sim);
/* Returns the hash of the whole state, which it computes again on each call. */
TAC_API uint64_t tac_sim_hash(tac_sim *sim);

/* Returns the whole state as bytes, which any machine can restore. They are lent until the next
 * call. */
TAC_API tac_bytes tac_sim_snapshot(tac_sim *sim);
/* Replaces the state with a snapshot's, and drops every cache. If it fails, you may only restore
 * the simulation again or destroy it. */
TAC_API bool tac_sim_restore(tac_sim *sim, tac_bytes snapshot, tac_error *error);
/* Gives `to` the state and the seed of `from`. They must be two different simulations of the same
 * tac_content. It is much quicker than a snapshot, and `to` keeps its memory and its caches, so it
 * suits rollback. */
TAC_API void tac_sim_copy(tac_sim *to, const tac_sim *from);

#endif
