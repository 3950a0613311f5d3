/* The cache of planned searches. For one generation, it keeps each search's index and its memoized
 * answers. The memory is then reused for the next generation's searches, whichever they are. */
#ifndef TAC_LOGIC_SEARCH_CACHE_H
#define TAC_LOGIC_SEARCH_CACHE_H

#include "logic/search/index.h"

typedef struct tac_cached_search {
    const tac_search *search; /* NULL if this entry is free */
    tac_index *index;         /* or NULL */
    bool is_busy;             /* it is in use, so a nested search must get another entry */
    tac_ints answers;         /* records of the inputs and then the answers */
    tac_ints slots;           /* a hash table of offsets in `answers`, plus 1 */
    tac_bvh_cursor cursor;
} tac_cached_search;

typedef struct tac_search_cache {
    uint64_t generation;
    TAC_ARRAY(tac_cached_search *) searches;
    TAC_ARRAY(tac_index *) indexes; /* a pool; a free one has no search */
    tac_index_scratch scratch;
} tac_search_cache;

/* Returns the search's entry, marked as busy. The caller clears `is_busy` when it has finished. */
tac_cached_search *tac_search_open(tac_run *run, const tac_search *search);
/* Returns the entry's index, in whatever order it has. It gathers the candidates if need be. */
tac_index *tac_search_candidates(tac_run *run, tac_cached_search *cached);
/* Returns the index, in an order that suits these seekers and those before them. */
tac_index *tac_search_index(tac_run *run, tac_cached_search *cached, tac_seekers seekers);
/* Returns the index as a bounding volume hierarchy, with the ranges of its columns. */
tac_index *tac_search_hierarchy(tac_run *run, tac_cached_search *cached);
void tac_search_drop_index(tac_cached_search *cached);

/* Returns the offset in `answers` of the answers to a seeker's inputs. If `*is_new` is set, the
 * caller must fill them in. */
int32_t tac_search_memo_find(tac_cached_search *cached, const tac_operand *inputs, int32_t seeker,
                             bool *is_new);

#endif
