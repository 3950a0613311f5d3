/* A quick first test of a component's rule. Most rules only compare an entity's own fields with
 * numbers, as `hp <= 0`, `tick >= ready` and a decider's vote do. Those terms are tested in one
 * pass over the table's columns, with no bytecode. */
#ifndef TAC_LOGIC_PREFILTER_H
#define TAC_LOGIC_PREFILTER_H

#include "logic/program.h"

enum { TAC_MAX_PREFILTER_TERMS = 6 };

/* A term holds where `(value & mask) - low <= span`, as unsigned numbers. A range may wrap, and
 * that is how a term is negated. */
typedef struct tac_prefilter_term {
    int32_t column;
    uint32_t mask, low, span;
    int32_t low_per_tick, span_per_tick; /* multiples of the tick to add: -1, 0 or 1 */
} tac_prefilter_term;

/* The simple terms of one rule, for one type. */
typedef struct tac_prefilter {
    const tac_prefilter_term *terms;
    int32_t count;
    bool is_whole; /* no other term of the rule differs by row, so no bytecode need run */
} tac_prefilter;

/* Finds the rule's simple terms. They are allocated in the compilation's arena. */
tac_prefilter tac_prefilter_of(tac_compilation *compilation, const tac_program *rule, int32_t type);

/* Sets `bit` of the switches in the rows that are due and pass every term, and clears it in the
 * others. Returns whether any row passed. The tick must be under INT32_MAX. */
bool tac_prefilter_run(const tac_run *run, const tac_prefilter *prefilter, int32_t type,
                       tac_mask due, tac_column *switches, int32_t bit);

/* --- The kernel. It takes at most a block of rows, and may go on to a multiple of TAC_LANES. */

typedef struct tac_prefilter_test {
    const int32_t *values;
    uint32_t mask, low, span;
} tac_prefilter_test;

/* The flags that a kernel returns: some row passed, and some switch changed. */
enum { TAC_PREFILTER_PASSED = 1, TAC_PREFILTER_CHANGED = 2 };

typedef int tac_prefilter_kernel(const tac_prefilter_test *tests, int32_t count, tac_range rows,
                                 int32_t *switches, int32_t bit);
tac_prefilter_kernel tac_prefilter_portable, tac_prefilter_wide;

#endif
