/* Decomposes a search for the planner, into its centre, its radius and the terms of its `where`. */
#ifndef TAC_LOGIC_SEARCH_TERMS_H
#define TAC_LOGIC_SEARCH_TERMS_H

#include "logic/search/plan.h"

/* The candidate is renumbered to a local that no game can name, so that searches which were written
 * among different locals can be compared. */
enum { TAC_CANDIDATE_LOCAL = TAC_MAX_LOCALS - 1 };

typedef struct tac_terms {
    const tac_expr **items;
    int32_t count;
} tac_terms;

typedef struct tac_search_parts {
    tac_compilation *compilation;
    const tac_expr *search;
    int32_t first_bound; /* locals from this one up are bound inside the search */
    tac_terms terms;
    const tac_expr *value;     /* or NULL */
    const tac_expr *centre[2]; /* NULL unless it has a radius, or its score is a distance */
    const tac_expr *radius;    /* or NULL */
    const tac_expr *has_place; /* whether the entity at the centre is alive, or NULL */
    const tac_expr *origin[2]; /* with `has_origin`, the score is minus the distance from here */
    bool has_origin;
    bool is_nearest; /* it has an origin, and that is its centre */
} tac_search_parts;

tac_search_parts tac_search_decompose(tac_compilation *compilation, const tac_expr *search);
/* Returns the operands of a chain of `and`, in the arena. NULL has none. */
tac_terms tac_terms_of(tac_arena *arena, const tac_expr *test);
bool tac_terms_contain(tac_terms terms, const tac_expr *term);

/* Returns the expression with one local replaced. */
const tac_expr *tac_replace_local(tac_compilation *compilation, const tac_expr *expr, int32_t local,
                                  const tac_expr *replacement);
const tac_expr *tac_candidate(tac_compilation *compilation);
const tac_expr *tac_candidate_coordinate(tac_compilation *compilation, int axis);
/* Returns the distance from the centre to the candidate. */
const tac_expr *tac_candidate_distance(const tac_search_parts *parts);

/* Whether the expression depends on no candidate. */
static inline bool tac_is_of_seeker(const tac_search_parts *parts, const tac_expr *expr)
{
    return !(expr->locals >> parts->first_bound);
}

/* Whether the expression depends on the candidate, and on nothing of the seeker's. */
static inline bool tac_is_of_candidate(const tac_expr *expr)
{
    return expr->locals == UINT64_C(1) << TAC_CANDIDATE_LOCAL && !expr->reads_self &&
           !expr->reads_scope;
}

/* Whether the term is `op` on a value of the candidate and a value of the seeker, neither of which
 * is long. If so, `sides` gets them in that order. */
bool tac_split_comparison(const tac_search_parts *parts, const tac_expr *term, tac_op op,
                          const tac_expr *sides[2]);
/* If the term is `candidate != entity`, returns that entity. Otherwise NULL. */
const tac_expr *tac_exception_of(const tac_search_parts *parts, const tac_expr *term);

/* Appends the fields that the expression reads on other entities, on self, or on both. */
void tac_list_reads(const tac_compilation *compilation, const tac_expr *expr, bool others, bool own,
                    tac_ints *fields);

#endif
