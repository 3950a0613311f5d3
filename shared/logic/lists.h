/* The work on lists and ranges that the tree walker shares with bytecode or with a look's formulas.
 */
#ifndef TAC_LOGIC_LISTS_H
#define TAC_LOGIC_LISTS_H

#include "logic/run.h"

/* These perform a shuffle or a sort on the lists of one row. A list that does not have `count`
 * items is left as it is. `keys` has each item's key in turn, as the effect's arguments give it. */
void tac_lists_shuffle(tac_run *run, const tac_effect *effect, tac_place place, int32_t count,
                       const int32_t draws[2]);
void tac_lists_sort(tac_run *run, const tac_effect *effect, tac_place place, int32_t count,
                    const int32_t *keys);

/* What a loop has found so far. It starts as zero. */
typedef struct tac_loop_result {
    uint64_t total;
    bool has_best;
    int32_t best;
    tac_long best_score;
} tac_loop_result;

/* Takes in the value of a count that has passed the filter. */
static inline void tac_loop_result_add(tac_loop_result *result, int32_t count, tac_long value)
{
    result->total += (uint64_t)value;
    if (!result->has_best || value > result->best_score)
        *result = (tac_loop_result){result->total, true, count, value};
}

static inline tac_long tac_loop_result_of(const tac_expr *loop, tac_loop_result result)
{
    if (loop->node == TAC_NODE_LOOP_BEST) return result.has_best ? result.best : -1;
    const int32_t low = tac_int_wrap((uint32_t)result.total);
    return loop->is_long ? tac_long_join(low, tac_carry_of_bits(result.total)) : low;
}

/* Returns the value of a TAC_NODE_TYPE_ITEM. Any type and index are safe. */
int32_t tac_type_item(const tac_schema *schema, const tac_expr *expr, int32_t type, int32_t index);

/* Returns the value of a TAC_NODE_RANGE_END, and reports a range that is cut. */
static inline int32_t tac_range_end_noted(tac_run *run, const tac_expr *expr, tac_entity self,
                                          int32_t low, int32_t high)
{
    const int32_t end = tac_range_end(low, high);
    if (end != high)
        tac_overflows_note_range(&run->changes.overflows, expr->spot, run->world->tick, self);
    return end;
}

#endif
