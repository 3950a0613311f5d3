/* Operations on sets of facts, and the analysis of which actions can matter to a goal. */
#ifndef TAC_LOGIC_DECIDERS_PLANNER_H
#define TAC_LOGIC_DECIDERS_PLANNER_H

#include "base/memory.h"
#include <tactus/planner.h>

enum { TAC_FACT_WORDS = TAC_MAX_FACTS / 32 };

static inline bool tac_facts_test(const tac_facts *facts, int32_t fact)
{
    return facts->words[fact / 32] >> fact % 32 & 1;
}
static inline void tac_facts_add(tac_facts *facts, int32_t fact)
{
    facts->words[fact / 32] |= 1U << fact % 32;
}

static inline bool tac_condition_holds(const tac_condition *condition, const uint32_t *facts,
                                       int32_t words)
{
    uint32_t wrong = 0;
    for (int32_t w = 0; w < words; w++)
        wrong |= (facts[w] & condition->mask.words[w]) ^ condition->values.words[w];
    return !wrong;
}

static inline void tac_condition_apply(const tac_condition *effect, uint32_t *facts, int32_t words)
{
    for (int32_t w = 0; w < words; w++)
        facts[w] = (facts[w] & ~effect->mask.words[w]) | effect->values.words[w];
}

/* Lists in order the actions that matter to a goal, and returns the facts that do. An action
 * matters if it gives a fact a value that is needed by the goal, or by another action that matters.
 * No cheapest plan needs any other action, or depends on any other fact. */
tac_facts tac_find_relevant(const tac_action *actions, int32_t count, const tac_condition *goal,
                            tac_ints *relevant);

#endif
