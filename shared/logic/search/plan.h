/* Planning a search as a join of its seekers, the rows that ask, with its candidates.
 *
 * What depends on the seeker alone is worked out by the caller, and becomes an input. What depends
 * on the candidate alone is worked out once for a stage, and becomes a column of the search's
 * index. Only what is left runs over pairs. Each term of the `where` is put to the best use:
 *
 *   on the seeker alone         a guard: other rows do not ask
 *   on the candidate alone      a filter: other candidates are not in the index
 *   candidate = seeker          a key: candidates are grouped by it, and a seeker visits one group
 *   on a few kinds of candidate a class, such as a rival: it is asked once for each group
 *   distance <= radius          the radius, if there is no `within`
 *   anything else               it is asked of each pair */
#ifndef TAC_LOGIC_SEARCH_PLAN_H
#define TAC_LOGIC_SEARCH_PLAN_H

#include "logic/program.h"

enum { TAC_MAX_AGGREGATES = 16, TAC_MAX_KEYS = 4 };

/* The first columns of an index, and the first inputs. Only a search with a centre has the ones
 * that place things. With no radius, the radius is the greatest fixed. */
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
    bool needs_position; /* it has a `within`, and so only candidates that have a Position */
    bool memoizes; /* many seekers are likely to have the same inputs, and can share an answer */
    int32_t input_count, column_count;
    int32_t except;    /* for the nearest: an input that is an entity to pass over, or -1 */
    int32_t origin[2]; /* if the score is minus the distance from a point, its inputs; or -1 */
    int32_t aggregate_count;
    uint32_t bests;       /* a bit for each aggregate that is not a sum */
    uint32_t longs;       /* and for each that is a long sum, or has a long score */
    int32_t answer_count; /* one for each aggregate, and then if any is long, a carry for each */

    const tac_program *gather; /* over a candidate's table: the filter, and the columns */

    /* Candidates are grouped by these columns: the keys, and then the classes. */
    const int32_t *group_columns;
    int32_t key_count, group_column_count;
    int32_t key_inputs[TAC_MAX_KEYS];
    bool has_classes;
    const tac_program *group_test; /* over pairs: the terms of the keys and classes; or NULL */
    /* If the last classes may prove too many: the columns before those, and their terms. */
    int32_t small_column_count;
    const tac_program *small_test;

    /* Over pairs: for each aggregate, whether the pair counts and then its value. A sum has the
     * value's carry in place of the former, and a long best has it there as tac_unsigned_of it. The
     * first is for pairs that are known to pass the group test. */
    const tac_program *pairs[2];
    bool has_residual; /* the first may reject a pair, for more than being the exception */

    const int32_t *reads; /* fields, on the candidates or through them */
    int32_t read_count;
    /* These two are all that tells it from another search. */
    const tac_expr *const *shape;
    const int32_t *traits;
    int32_t shape_count, trait_count;
} tac_search;

/* A search as it is asked in one place. */
typedef struct tac_search_call {
    const tac_search *search;
    const tac_expr *guard; /* or NULL */
    const tac_expr *const *inputs;
    const tac_expr *late_filter; /* of an <each>: the terms that its own body may change */
    bool is_quadratic;           /* each seeker may have to go through a share of all candidates */
} tac_search_call;

/* Whether one pass over pairs is sure to be no worse than two. */
bool tac_searches_can_share(tac_compilation *compilation, const tac_expr *a, const tac_expr *b);
/* Each of the others can share with the first. The plan of one alone is kept as its `calls`. */
tac_search_call tac_plan_searches(tac_compilation *compilation, const tac_expr *const *searches,
                                  int32_t count);
/* The candidates that pass the search's whole filter. */
tac_search_call tac_plan_list(tac_compilation *compilation, const tac_expr *search);
/* With `direct`, its writes to other entities apply at once. */
tac_search_call tac_plan_each(tac_compilation *compilation, const tac_effect *each, bool direct);

/* The candidates of a search that pass the terms on the candidate alone, in their groups, with
 * their positions and then these columns. The search is shared with no other. */
tac_search_call tac_plan_candidates(tac_compilation *compilation, const tac_expr *search,
                                    const tac_expr *const *columns, int32_t count);

/* Where only `z != self` or the like keeps seekers from sharing an answer: the same value, made
 * from searches that lack that term. Otherwise NULL. */
const tac_expr *tac_search_without_exception(tac_compilation *compilation, const tac_expr *search);

#endif
