/* Timing for benchmarks. Rivals are timed in turns within one run, so that a machine whose speed
 * drifts still gives a fair ratio. */
#ifndef TESTS_BENCH_TIMING_H
#define TESTS_BENCH_TIMING_H

#include "sim/sim.h"

typedef struct rival {
    void (*tick)(void *subject);
    void *subject;
    double median_ns, mean_ns, p99_ns; /* of one tick */
} rival;

/* After `warm_up` ticks of each, times `ticks` more, twenty at a turn. */
void race(rival *rivals, int32_t count, int32_t warm_up, int32_t ticks);

/* A whole tick of a tac_sim, with its hash. */
void tick_sim(void *sim);

/* GAME as on the command line; the parameters are "NAME=VALUE", ending with NULL. Exits on failure.
 */
tac_content *must_load(const char *game, const char *scenario, const char *const *params);
tac_sim *must_start(const tac_sim_desc *desc);

/* Starts a line of a table, or of JSON, with the name of a map's file. */
void begin_row(bool json, const char *path);

#endif
