/* Selections, which are bit sets of the rows in one range of a table, and the running of bytecode
 * for them. A decider sorts its rows into selections by their state, and runs each test once for
 * all the rows that have come to it. A selection's memory comes from the run's stack. */
#ifndef TAC_LOGIC_DECIDERS_SELECTION_H
#define TAC_LOGIC_DECIDERS_SELECTION_H

#include <string.h>

#include "logic/program.h"
#include "world/bitset.h"

enum { TAC_RANGE_ROWS = 16 * TAC_BLOCK };

/* Up to TAC_RANGE_ROWS consecutive rows of one table. */
typedef struct tac_row_range {
    tac_run *run;
    tac_stack *stack; /* the run's */
    const tac_bitset_kernels *kernels;
    int32_t type, first, count;
    int32_t words; /* in each selection */
} tac_row_range;

/* Rows of the table, in order. */
typedef struct tac_row_list {
    const int32_t *rows;
    int32_t count;
} tac_row_list;

/* Each of these returns a new selection. */

static inline tac_bits *tac_select_none(const tac_row_range *range)
{
    return memset(TAC_STACK_NEW(range->stack, tac_bits, range->words), 0,
                  (size_t)range->words * sizeof(tac_bits));
}

static inline tac_bits *tac_select_both(const tac_row_range *range, const tac_bits *a,
                                        const tac_bits *b)
{
    tac_bits *restrict both = TAC_STACK_NEW(range->stack, tac_bits, range->words);
    for (int32_t w = 0; w < range->words; w++) both[w] = a[w] & b[w];
    return both;
}

static inline tac_bits *tac_select_copy(const tac_row_range *range, const tac_bits *rows)
{
    return tac_select_both(range, rows, rows);
}

static inline tac_bits *tac_select_except(const tac_row_range *range, const tac_bits *rows,
                                          const tac_bits *unwanted)
{
    tac_bits *restrict rest = TAC_STACK_NEW(range->stack, tac_bits, range->words);
    for (int32_t w = 0; w < range->words; w++) rest[w] = rows[w] & ~unwanted[w];
    return rest;
}

tac_bits *tac_select_mask(const tac_row_range *range, tac_mask mask);
/* Selects those of `rows` whose value in a column of the table is from `low` to `high`. */
tac_bits *tac_select_between(const tac_row_range *range, const tac_bits *rows,
                             const int32_t *column, int32_t low, int32_t high);
/* Selects those of `rows` where a program's test holds. A NULL program selects none. */
tac_bits *tac_select_where(const tac_row_range *range, const tac_bits *rows,
                           const tac_program *test);
/* Returns a selection for each value from 0 to before `count`. It is NULL if no row has that
 * value. */
tac_bits **tac_select_by_value(const tac_row_range *range, const tac_bits *rows,
                               const int32_t *column, int32_t count);

/* These change their first selection. */

static inline void tac_selection_add(const tac_row_range *range, tac_bits *rows,
                                     const tac_bits *more)
{
    for (int32_t w = 0, words = range->words; w < words; w++) rows[w] |= more[w];
}

static inline void tac_selection_remove(const tac_row_range *range, tac_bits *rows,
                                        const tac_bits *unwanted)
{
    for (int32_t w = 0, words = range->words; w < words; w++) rows[w] &= ~unwanted[w];
}

static inline void tac_selection_put(const tac_row_range *range, tac_bits *rows, int32_t row,
                                     bool is_in)
{
    uint32_t place = (uint32_t)(row - range->first);
    rows[place / 64] &= ~((tac_bits)1 << place % 64);
    rows[place / 64] |= (tac_bits)is_in << place % 64;
}

static inline bool tac_selection_any(const tac_row_range *range, const tac_bits *rows)
{
    tac_bits any = 0;
    for (int32_t w = 0; w < range->words; w++) any |= rows[w];
    return any;
}

tac_row_list tac_selection_list(const tac_row_range *range, const tac_bits *rows);
/* Runs effects for the rows. The program may be NULL. An event's sequence number is its row. */
void tac_selection_perform(const tac_row_range *range, const tac_bits *rows,
                           const tac_program *effects);
/* Returns a program's first value for each of the rows, indexed from the start of the range. */
const int32_t *tac_selection_values(const tac_row_range *range, const tac_bits *rows,
                                    const tac_program *program);

#endif
