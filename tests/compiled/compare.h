/* Runs one game in every way that the engine can, and compares the ways on each tick. */
#ifndef TESTS_COMPILED_COMPARE_H
#define TESTS_COMPILED_COMPARE_H

#include "base/bytes.h"
#include "sim/sim.h"

typedef struct comparison {
    const tac_content *content; /* from generate_game */
    uint64_t seed;
    int32_t ticks;
    bool takes_one_way;   /* run only the way that the seed chooses, for the digest alone */
    const char *evidence; /* a field that is not zero once the game has done what is being tested */
    bool traces;          /* one way runs every other tick under a tracer */

    /* The results. */
    int64_t messages, dropped_messages, traced_steps;
    uint64_t digest;              /* of every tick's hash, verdicts and losses */
    int32_t idle_ticks;           /* on which no entity's Log changed */
    bool has_evidence, has_found; /* whether `evidence`, and Log.found, were ever other than zero */
} comparison;

/* If some way differs from the tree walker, appends the first difference to `report` and returns
 * false. */
bool compare_ways(comparison *c, tac_buffer *report);

#endif
