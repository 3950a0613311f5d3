/* The join of a batch of seekers with an index. It has four steps:
 *
 *   1. Each seeker gets a probe for each group that it must look in.
 *   2. Each probe becomes spans of candidates, and those become (seeker, candidate) pairs.
 *   3. The search's program runs over the pairs.
 *   4. Each seeker's pairs are reduced to its answers.
 *
 * Sums wrap and ties end in the id, so the order of the pairs does not matter. */
#ifndef TAC_LOGIC_SEARCH_JOIN_H
#define TAC_LOGIC_SEARCH_JOIN_H

#include "logic/search/pairs.h"

enum { TAC_MAX_SPANS = 512 };

typedef struct tac_probes {
    const int32_t *seekers;
    const int32_t *groups; /* or NULL if each is `group` */
    int32_t group, count;
} tac_probes;

static inline int32_t tac_probe_group(tac_probes probes, int32_t n)
{
    return probes.groups ? probes.groups[n] : probes.group;
}

typedef struct tac_join {
    tac_run *run;
    tac_stack *stack; /* the run's */
    const tac_search *search;
    const tac_index *index;
    const tac_pair_kernels *kernels;
    tac_seekers seekers;
    int32_t *numbers; /* 0, 1, 2 and so on, for each seeker */
    tac_circles circles;

    /* The answers so far, by aggregate and seeker. A best is kept in `ranks` as its tac_rank_of, or
     * 0. The high half of a long score is kept in `sums`, where its carry will go. A long sum is
     * kept in `ranks` too. */
    int32_t *const *sums;
    uint64_t *ranks[TAC_MAX_AGGREGATES];
    const bool *is_far; /* by seeker, during tac_join_break_far_ties; otherwise NULL */
    tac_pair_sink *sink;
    void *context; /* for the sink, or for the function that takes the probes */

    tac_batch batch;
    int32_t span_count;
    tac_span spans[TAC_MAX_SPANS];
    tac_pairs pairs;
} tac_join;

/* Orders candidates for a best. A higher score has a higher rank, and so does a lower id with the
 * same score. */
static inline uint64_t tac_rank_of(int32_t score, tac_entity id)
{
    return (uint64_t)tac_unsigned_of(score) << 32 | ~(uint32_t)id;
}

static inline tac_entity tac_entity_of_rank(uint64_t rank)
{
    return tac_max(tac_int_wrap(~(uint32_t)rank), 0);
}

/* --- join.c */

/* Begins a join with an index that is not empty. The join's memory comes from the run's stack, and
 * the caller gives it back. */
tac_join *tac_join_open(tac_run *run, const tac_index *index, tac_seekers seekers);
/* Calls `take` with every seeker's probes. For a list, they come in the order of the seekers. */
void tac_join_probe(tac_join *join, void (*take)(tac_join *join, tac_probes probes));
/* Pairs each seeker with its group, or with as much of that as its circle may reach. */
void tac_join_scan(tac_join *join, tac_probes probes);
/* Adds one span of candidates for a seeker. */
void tac_join_add(tac_join *join, tac_span span);
/* Reduces all the spans that have been added. */
void tac_join_flush(tac_join *join);

/* --- reduce.c */

/* Runs the program over the join's pairs, adds them to the answers, and empties the batch. */
void tac_join_reduce(tac_join *join);

/* --- nearest.c */

/* Finds each seeker's nearest candidate, and puts it in the first aggregate's ranks. */
void tac_join_nearest(tac_join *join, tac_bvh_cursor *cursor);
/* For a search that has an origin. A seeker whose best has TAC_FAR_SCORE has no nearer candidate,
 * so this ranks all of that seeker's candidates again, by their whole distances. */
void tac_join_break_far_ties(tac_join *join);

#endif
