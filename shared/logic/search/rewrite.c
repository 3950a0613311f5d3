/* Makes the choices that come before planning: which searches share a pass, which are rewritten,
 * and which terms of an <each> must wait for its body. */
#include "logic/search/terms.h"

static bool holds_a_search(const tac_expr *search)
{
    const tac_expr *filter = search->operands[TAC_SEARCH_FILTER];
    const tac_expr *value = search->operands[TAC_SEARCH_VALUE];
    return search->has_shadowing || (filter && filter->has_search) || (value && value->has_search);
}

/* Whether the terms that only `a` has are harmless to a shared pass. They must not lose `a` its
 * guard. Without a radius, they must not lose it its groups or its memoized answers either. */
static bool extra_terms_are_harmless(const tac_search_parts *a, const tac_search_parts *b)
{
    for (int32_t i = 0; i < a->terms.count; i++) {
        const tac_expr *term = a->terms.items[i];
        bool is_harmless = a->radius ? !tac_is_of_seeker(a, term) : tac_is_of_candidate(term);
        if (!is_harmless && !tac_terms_contain(b->terms, term)) return false;
    }
    return true;
}

bool tac_searches_can_share(tac_compilation *compilation, const tac_expr *a, const tac_expr *b)
{
    if (a->source.component != b->source.component || a->source.type != b->source.type ||
        !a->operands[TAC_SEARCH_RADIUS] != !b->operands[TAC_SEARCH_RADIUS] || holds_a_search(a) ||
        holds_a_search(b))
        return false;
    tac_search_parts first = tac_search_decompose(compilation, a);
    tac_search_parts second = tac_search_decompose(compilation, b);
    bool radii_compare =
        tac_expr_equal(first.radius, second.radius) ||
        (first.radius && second.radius && first.radius->node == TAC_NODE_CONSTANT &&
         second.radius->node == TAC_NODE_CONSTANT);
    return radii_compare && !first.has_origin && !second.has_origin &&
           tac_expr_equal(first.centre[0], second.centre[0]) &&
           tac_expr_equal(first.centre[1], second.centre[1]) &&
           tac_expr_equal(first.has_place, second.has_place) &&
           extra_terms_are_harmless(&first, &second) && extra_terms_are_harmless(&second, &first);
}

static const tac_expr *with_filter(tac_compilation *compilation, const tac_expr *search,
                                   const tac_expr *filter)
{
    tac_expr copy = *search;
    copy.operands[TAC_SEARCH_FILTER] = filter;
    return tac_compilation_node(compilation, copy);
}

/* A test that a long sum is within half of its range, which needs only its carry. */
static const tac_expr *is_finite(tac_arena *arena, const tac_expr *sum)
{
    const tac_expr *size =
        tac_expr_op(arena, TAC_OP_GAP, TAC_INT, tac_expr_half(arena, sum, TAC_OP_CARRY),
                    tac_expr_int(arena, 0), NULL);
    return tac_expr_op(arena, TAC_OP_LESS, TAC_BOOL, size, tac_expr_int(arena, 1 << 30), NULL);
}

/* A sum is the sum over all, less the exception's own term. A best is the best of all, unless that
 * is the exception, and only such a seeker has to search again. */
const tac_expr *tac_search_without_exception(tac_compilation *compilation, const tac_expr *search)
{
    tac_arena *arena = compilation->arena;
    if (search->operands[TAC_SEARCH_RADIUS] || holds_a_search(search)) return NULL;
    tac_search_parts parts = tac_search_decompose(compilation, search);
    tac_terms written = tac_terms_of(arena, search->operands[TAC_SEARCH_FILTER]);
    const tac_expr *exception = NULL;
    const tac_expr *is_exception = NULL;
    const tac_expr *others = NULL;
    for (int32_t i = 0; i < written.count; i++) {
        const tac_expr *term = written.items[i];
        if (!exception && (exception = tac_exception_of(&parts, parts.terms.items[i])))
            is_exception = tac_expr_op(arena, TAC_OP_EQUAL, TAC_BOOL, term->operands[0],
                                       term->operands[1], NULL);
        else
            others = tac_expr_both(arena, others, term);
    }
    if (!exception || parts.centre[0]) return NULL;
    const tac_expr *of_all = with_filter(compilation, search, others);
    tac_search_call call = tac_plan_searches(compilation, &of_all, 1);
    if (call.is_quadratic || !call.search->memoizes) return NULL;

    /* This is written with `not`, so that it is not rewritten again. */
    const tac_expr *is_another = tac_expr_op(arena, TAC_OP_EQUAL, TAC_BOOL, is_exception,
                                             tac_expr_constant(arena, TAC_BOOL, false), NULL);
    const tac_expr *of_others =
        with_filter(compilation, search, tac_expr_both(arena, others, is_another));
    const tac_expr *is_safe =
        tac_expr_op(arena, TAC_OP_NOT_EQUAL, TAC_BOOL, of_all, exception, NULL);
    if (search->node == TAC_NODE_BEST)
        return tac_expr_op(arena, TAC_OP_SELECT, search->kind, is_safe, of_all, of_others);

    const tac_expr *value = search->operands[TAC_SEARCH_VALUE];
    const tac_expr *of_one =
        with_filter(compilation, search, tac_expr_both(arena, others, is_exception));
    tac_expr node = {TAC_NODE_OP, TAC_OP_SUBTRACT, search->kind, .operands = {of_all, of_one},
                     .is_long = search->is_long};
    const tac_expr *rest = tac_compilation_node(compilation, node);
    if (!value || !value->is_long) return rest;
    /* Subtracting from TAC_LONG_MAX leaves it as it is, so such a seeker adds up again. */
    is_safe = tac_expr_both(arena, is_finite(arena, of_all), is_finite(arena, of_one));
    return tac_compilation_node(compilation, (tac_expr){TAC_NODE_OP, TAC_OP_SELECT, search->kind,
                                                        .operands = {is_safe, rest, of_others},
                                                        .is_long = true});
}

/* The body of a spawn is left out, since it writes to the new entity. */
static void list_writes(tac_ints *fields, bool direct, const tac_effect *effects)
{
    for (const tac_effect *effect = effects; effect; effect = effect->next) {
        if (effect->kind == TAC_EFFECT_WRITE && (direct || !effect->entity))
            TAC_APPEND(*fields, effect->field);
        if (effect->kind == TAC_EFFECT_END && direct) {
            TAC_APPEND(*fields, TAC_MATCH_ENDED);
            TAC_APPEND(*fields, TAC_MATCH_WINNER);
        }
        if (effect->kind != TAC_EFFECT_SPAWN && effect->kind != TAC_EFFECT_BECOME)
            list_writes(fields, direct, effect->body);
        list_writes(fields, direct, effect->otherwise);
    }
}

static bool may_change(const tac_compilation *compilation, tac_ints writes, bool direct,
                       const tac_expr *term)
{
    tac_ints reads = {0};
    tac_list_reads(compilation, term, direct, true, &reads);
    bool found = tac_ints_contain_any(writes, reads.items, reads.count);
    free(reads.items);
    return found;
}

tac_search_call tac_plan_each(tac_compilation *compilation, const tac_effect *each, bool direct)
{
    TAC_ASSERT(each->kind == TAC_EFFECT_EACH);
    tac_ints writes = {0};
    list_writes(&writes, direct, each->body);
    tac_terms terms = tac_terms_of(compilation->arena, each->value->operands[TAC_SEARCH_FILTER]);
    const tac_expr *filters[2] = {NULL, NULL}; /* early and late */
    for (int32_t i = 0; i < terms.count; i++) {
        const tac_expr **filter = &filters[may_change(compilation, writes, direct, terms.items[i])];
        *filter = tac_expr_both(compilation->arena, *filter, terms.items[i]);
    }
    free(writes.items);
    tac_search_call call =
        tac_plan_list(compilation, with_filter(compilation, each->value, filters[0]));
    call.late_filter = filters[1];
    return call;
}
