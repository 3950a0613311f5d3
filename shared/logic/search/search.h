/* Answers a planned search for a batch of seekers, or for the tree walker's one entity. */
#ifndef TAC_LOGIC_SEARCH_SEARCH_H
#define TAC_LOGIC_SEARCH_SEARCH_H

#include "logic/search/plan.h"
#include "logic/walk.h"

/* The rows that ask a search, of which there are at most TAC_VALUES_BATCH. Each input can be read
 * up to a multiple of TAC_STRIDE. */
typedef struct tac_seekers {
    const tac_operand *inputs;
    int32_t count;
    int32_t expected; /* a hint of how many will ask in this stage, or 0 */
} tac_seekers;

/* Returns the seekers that `chosen` lists, numbered from 0. Their memory comes from the stack. */
tac_seekers tac_seekers_among(tac_stack *stack, tac_seekers all, int32_t input_count,
                              const int32_t *chosen, int32_t count);

/* Fills `answers[n][seeker]`, for each of the search's `answer_count`. */
void tac_search_answer(tac_run *run, const tac_search *search, tac_seekers seekers,
                       int32_t *const *answers);

/* Receives some pairs. They come in the order of their seekers, and otherwise in any order. */
typedef void tac_pair_sink(void *context, const int32_t *seekers, const tac_entity *ids,
                           int32_t count);
/* Gives the sink every pair that passes a search of the kind TAC_SEARCH_LIST. */
void tac_search_list(tac_run *run, const tac_search *search, tac_seekers seekers,
                     tac_pair_sink *sink, void *context);

/* Makes a seeker of the scope's entity. Its memory comes from the run's stack. */
tac_seekers tac_one_seeker(tac_scope *scope, const tac_search_call *call);
/* These two answer and list for the scope's entity. The second pushes its result as tac_find
 * does. */
tac_long tac_search_answer_for(tac_scope *scope, const tac_search_call *call);
int32_t tac_search_list_for(tac_scope *scope, const tac_search_call *call);

/* Whether a command has written a field that the search reads, since the cache last caught up. */
bool tac_search_is_outdated(const tac_indexes *indexes, const tac_search *search);
void tac_search_cache_destroy(struct tac_search_cache *cache);

#endif
