/* Answering a planned search for a batch of seekers. */
#ifndef TAC_LOGIC_SEARCH_SEARCH_H
#define TAC_LOGIC_SEARCH_SEARCH_H

#include "logic/search/plan.h"
#include "logic/walk.h"

/* At most TAC_VALUES_BATCH rows that ask. An input can be read to a multiple of TAC_STRIDE. */
typedef struct tac_seekers {
    const tac_operand *inputs;
    int32_t count;
    int32_t expected; /* about how many will ask in this stage, or 0: a hint */
} tac_seekers;

/* Those of the seekers that `chosen` lists, numbered anew. Their memory is taken from the stack. */
tac_seekers tac_seekers_among(tac_stack *stack, tac_seekers all, int32_t input_count,
                              const int32_t *chosen, int32_t count);

/* Fills `answers[n][seeker]`, for each of the search's `answer_count`. */
void tac_search_answer(tac_run *run, const tac_search *search, tac_seekers seekers,
                       int32_t *const *answers);

/* Gets some pairs. They come in the order of their seekers, and otherwise in any order. */
typedef void tac_pair_sink(void *context, const int32_t *seekers, const tac_entity *ids,
                           int32_t count);
void tac_search_list(tac_run *run, const tac_search *search, tac_seekers seekers,
                     tac_pair_sink *sink, void *context);

/* The tree walker's entity. Its memory is taken from the run's stack. */
tac_seekers tac_one_seeker(tac_scope *scope, const tac_search_call *call);
/* The same two for the tree walker's one entity. The second works as tac_find does. */
tac_long tac_search_answer_for(tac_scope *scope, const tac_search_call *call);
int32_t tac_search_list_for(tac_scope *scope, const tac_search_call *call);

/* Whether a command has written to a field that it reads, since its index was last looked at. */
bool tac_search_is_outdated(const tac_indexes *indexes, const tac_search *search);
void tac_search_cache_destroy(struct tac_search_cache *cache);

#endif
