/* The query planner for searches. A search is planned as a join of its seekers, which are the rows
 * that ask, with its candidates.
 *
 * What depends on the seeker alone is computed by the caller, and becomes an input. What depends on
 * the candidate alone is computed once for a stage, and becomes a column of the search's index.
 * Only the rest runs for each pair. Each term of the `where` is put to the best use:
 *
 *   The term                      Becomes
 *   on the seeker alone           a guard: rows that fail it do not search
 *   on the candidate alone        a filter: candidates that fail it are not in the index
 *   candidate = seeker            a key: it groups the candidates, and a seeker looks in one group
 *   on a few kinds of candidate   a class, such as "is a rival": it is tested once for each group
 *   distance <= radius            the radius, if there is no `within`
 *   anything else                 a residual test, for each pair */
#ifndef TAC_LOGIC_SEARCH_PLAN_H
#define TAC_LOGIC_SEARCH_PLAN_H

#include "logic/program.h"

enum { TAC_MAX_AGGREGATES = 16, TAC_MAX_KEYS = 4 };

/* The first columns of an index, and the first inputs. Only a search that has a centre has the
 * coordinates and the radius. If it has no radius, that input is the greatest fixed. */
enum { TAC_CANDIDATE_ID, TAC_CANDIDATE_X, TAC_CANDIDATE_Y };
enum { TAC_SEEKER_X, TAC_SEEKER_Y, TAC_SEEKER_RADIUS };

/* In a program over pairs, TAC_NODE_INPUT 2n is the seeker's input n, and 2n + 1 is column n. */
static inline bool tac_input_is_column(int32_t input) { return input & 1; }

typedef enum tac_search_kind {
    TAC_SEARCH_AGGREGATES, /* some sums and bests */
    TAC_SEARCH_NEAREST,    /* one best, whose score is minus the distance from the centre */
    TAC_SEARCH_LIST,       /* the candidates themselves */
} tac_search_kind;

typedef struct tac_search {
    tac_search_kind kind;
    tac_source_set set;
    bool has_centre, has_radius;
    bool needs_position; /* it has a `within`, so it takes only candidates with a Position */
    bool memoizes;       /* many seekers are likely to have the same inputs, so answers are kept */
    int32_t input_count, column_count;
    int32_t except;    /* for the nearest: the input that is an entity to skip, or -1 */
    int32_t origin[2]; /* if the score is minus the distance from a point, its inputs; or -1 */
    int32_t aggregate_count;
    uint32_t bests;       /* a bit for each aggregate that is not a sum */
    uint32_t longs;       /* a bit for each that is a long sum, or has a long score */
    int32_t answer_count; /* one for each aggregate, and then a carry for each if any is long */

    const tac_program *gather; /* runs on a candidates' table, and gives the filter and columns */

    /* Candidates are grouped by these columns: the keys, and then the classes. */
    const int32_t *group_columns;
    int32_t key_count, group_column_count;
    int32_t key_inputs[TAC_MAX_KEYS];
    bool has_classes;
    const tac_program *group_test; /* tests the keys and the classes on a pair; or NULL */
    /* The later classes may turn out to have too many values. These are the count of the group
     * columns before them, and the test of those columns alone, or NULL. */
    int32_t small_column_count;
    const tac_program *small_test;

    /* The programs over pairs. For each aggregate, they give whether the pair counts, and then its
     * value. A sum gives the value's carry in place of the former. A long best gives
     * tac_unsigned_of the carry there, or 0 if the pair does not count. The first program is for
     * pairs that are known to pass the group test, and the second is for any pair. */
    const tac_program *pairs[2];
    bool has_residual; /* the first program may reject a pair other than the exception */

    const int32_t *reads; /* the fields that it reads on the candidates, or through them */
    int32_t read_count;
    /* Two searches are equal if they have equal shapes and traits. */
    const tac_expr *const *shape;
    const int32_t *traits;
    int32_t shape_count, trait_count;
} tac_search;

/* One use of a planned search, with the expressions that give its inputs there. */
typedef struct tac_search_call {
    const tac_search *search;
    const tac_expr *guard; /* or NULL */
    const tac_expr *const *inputs;
    const tac_expr *late_filter; /* for an <each>: the terms that its own body may change */
    bool is_quadratic;           /* each seeker may have to go through a share of all candidates */
} tac_search_call;

/* Whether two searches can share one pass over pairs, with no risk of being slower than two. */
bool tac_searches_can_share(tac_compilation *compilation, const tac_expr *a, const tac_expr *b);
/* Plans searches as one pass. Each must be able to share with the first. The plan of a single
 * search is also stored in its `calls`. */
tac_search_call tac_plan_searches(tac_compilation *compilation, const tac_expr *const *searches,
                                  int32_t count);
/* Plans a list of the candidates that pass the search's whole filter. */
tac_search_call tac_plan_list(tac_compilation *compilation, const tac_expr *search);
/* Plans the list of an <each>. `direct` says that its writes to other entities apply at once. */
tac_search_call tac_plan_each(tac_compilation *compilation, const tac_effect *each, bool direct);

/* Plans only an index: the candidates that pass the terms on the candidate alone, in their groups,
 * with their positions and then these columns. The plan is shared with no other search. */
tac_search_call tac_plan_candidates(tac_compilation *compilation, const tac_expr *search,
                                    const tac_expr *const *columns, int32_t count);

/* A term such as `z != self` keeps seekers from sharing an answer. If nothing else does, this
 * returns an equal expression that is made from searches without that term. Otherwise NULL. */
const tac_expr *tac_search_without_exception(tac_compilation *compilation, const tac_expr *search);

#endif
