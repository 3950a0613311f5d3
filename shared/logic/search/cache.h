/* What a run keeps of its searches for one generation: each one's index, and the answers that it
 * has given. The memory is kept for the next generation's searches, whichever they are. */
#ifndef TAC_LOGIC_SEARCH_CACHE_H
#define TAC_LOGIC_SEARCH_CACHE_H

#include "logic/search/index.h"

typedef struct tac_cached_search {
    const tac_search *search; /* NULL if this is free */
    tac_index *index;         /* or NULL */
    bool is_busy;             /* a search within it needs one of its own */
    tac_ints answers;         /* records of the inputs and then the answers */
    tac_ints slots;           /* a hash table of those records, from 1 */
    tac_bvh_cursor cursor;
} tac_cached_search;

typedef struct tac_search_cache {
    uint64_t generation;
    TAC_ARRAY(tac_cached_search *) searches;
    TAC_ARRAY(tac_index *) indexes; /* a free one has no search */
    tac_index_scratch scratch;
} tac_search_cache;

/* The search's entry, which is busy until the caller says otherwise. */
tac_cached_search *tac_search_open(tac_run *run, const tac_search *search);
/* Its index, in whatever order that is. */
tac_index *tac_search_candidates(tac_run *run, tac_cached_search *cached);
/* Its index, in an order that suits these seekers and those before them. */
tac_index *tac_search_index(tac_run *run, tac_cached_search *cached, tac_seekers seekers);
/* Its index as one hierarchy, with the ranges of its columns. */
tac_index *tac_search_hierarchy(tac_run *run, tac_cached_search *cached);
void tac_search_drop_index(tac_cached_search *cached);

/* The place in `answers` of the answers for a seeker's inputs. If `*is_new`, they are yet to be
 * filled in. */
int32_t tac_search_memo_find(tac_cached_search *cached, const tac_operand *inputs, int32_t seeker,
                             bool *is_new);

#endif
