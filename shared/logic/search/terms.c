/* Decomposes a search, and recognises the distances in it. */
#include "logic/search/terms.h"

#include "logic/reach.h"

static void collect_terms(const tac_expr *test, tac_terms *terms)
{
    if (tac_expr_is_op(test, TAC_OP_AND)) {
        collect_terms(test->operands[0], terms);
        collect_terms(test->operands[1], terms);
        return;
    }
    if (terms->items) terms->items[terms->count] = test;
    terms->count++;
}

tac_terms tac_terms_of(tac_arena *arena, const tac_expr *test)
{
    tac_terms terms = {0};
    if (!test) return terms;
    collect_terms(test, &terms);
    terms = (tac_terms){TAC_ARENA_NEW(arena, const tac_expr *, terms.count)};
    collect_terms(test, &terms);
    return terms;
}

bool tac_terms_contain(tac_terms terms, const tac_expr *term)
{
    for (int32_t i = 0; i < terms.count; i++)
        if (tac_expr_equal(terms.items[i], term)) return true;
    return false;
}

typedef struct substitution {
    int32_t local;
    const tac_expr *replacement;
} substitution;

static const tac_expr *substitute(const tac_rewriter *rewriter, const tac_expr *expr)
{
    const substitution *s = rewriter->context;
    if (!(expr->locals >> s->local & 1)) return expr;
    return expr->node == TAC_NODE_LOCAL ? s->replacement : NULL;
}

const tac_expr *tac_replace_local(tac_compilation *compilation, const tac_expr *expr, int32_t local,
                                  const tac_expr *replacement)
{
    return tac_expr_rewrite(expr, &(tac_rewriter){compilation->arena, compilation->schema,
                                                  substitute, &(substitution){local, replacement}});
}

const tac_expr *tac_candidate(tac_compilation *compilation)
{
    return tac_compilation_node(
        compilation, (tac_expr){TAC_NODE_LOCAL, .kind = TAC_ENTITY, .value = TAC_CANDIDATE_LOCAL});
}

static const tac_expr *coordinate_of(tac_compilation *compilation, const tac_expr *entity, int axis)
{
    if (compilation->position[axis] < 0) return tac_expr_constant(compilation->arena, TAC_FIXED, 0);
    return tac_compilation_node(compilation, (tac_expr){TAC_NODE_FIELD, .kind = TAC_FIXED,
                                                        .value = compilation->position[axis],
                                                        .operands = {entity}});
}

const tac_expr *tac_candidate_coordinate(tac_compilation *compilation, int axis)
{
    return coordinate_of(compilation, tac_candidate(compilation), axis);
}

const tac_expr *tac_candidate_distance(const tac_search_parts *parts)
{
    tac_arena *arena = parts->compilation->arena;
    const tac_expr *gaps[2];
    for (int axis = 0; axis < 2; axis++)
        gaps[axis] = tac_expr_op(arena, TAC_OP_GAP, TAC_FIXED,
                                 tac_candidate_coordinate(parts->compilation, axis),
                                 parts->centre[axis], NULL);
    return tac_expr_op(arena, TAC_OP_LENGTH, TAC_FIXED, gaps[0], gaps[1], NULL);
}

bool tac_split_comparison(const tac_search_parts *parts, const tac_expr *term, tac_op op,
                          const tac_expr *sides[2])
{
    for (int first = 0; tac_expr_is_op(term, op) && first < 2; first++) {
        sides[0] = term->operands[first];
        sides[1] = term->operands[!first];
        if (tac_is_of_candidate(sides[0]) && tac_is_of_seeker(parts, sides[1]))
            return !sides[0]->is_long && !sides[1]->is_long;
    }
    return false;
}

const tac_expr *tac_exception_of(const tac_search_parts *parts, const tac_expr *term)
{
    const tac_expr *sides[2];
    return tac_split_comparison(parts, term, TAC_OP_NOT_EQUAL, sides) &&
                   sides[0]->node == TAC_NODE_LOCAL
               ? sides[1]
               : NULL;
}

static void find_stated_radius(tac_search_parts *parts)
{
    tac_compilation *compilation = parts->compilation;
    const tac_expr *const *operands = parts->search->operands;
    parts->radius = operands[TAC_SEARCH_RADIUS];
    parts->centre[0] = operands[TAC_SEARCH_CENTRE];
    parts->centre[1] = operands[TAC_SEARCH_CENTRE_Y];
    if (operands[TAC_SEARCH_CENTRE_Y]) return;
    for (int axis = 0; axis < 2; axis++)
        parts->centre[axis] = coordinate_of(compilation, operands[TAC_SEARCH_CENTRE], axis);
    parts->has_place = tac_expr_op(
        compilation->arena, TAC_OP_NOT_EQUAL, TAC_BOOL,
        tac_compilation_node(compilation,
                             (tac_expr){TAC_NODE_TYPE, .operands = {operands[TAC_SEARCH_CENTRE]}}),
        tac_expr_int(compilation->arena, 0), NULL);
}

static bool is_of_seeker(const tac_search_parts *parts, const tac_expr *const point[2])
{
    return tac_is_of_seeker(parts, point[0]) && tac_is_of_seeker(parts, point[1]);
}

/* Takes a radius from a term such as `distance(z, self) < 5`. The term stays, since it may be `<`
 * and not `<=`. */
static void find_implied_radius(tac_search_parts *parts)
{
    const int32_t *position = parts->compilation->position;
    for (int32_t i = 0; i < parts->terms.count && !parts->radius; i++) {
        const tac_expr *term = parts->terms.items[i];
        const tac_expr *from[2];
        if ((!tac_expr_is_op(term, TAC_OP_LESS) && !tac_expr_is_op(term, TAC_OP_LESS_OR_EQUAL)) ||
            !tac_is_of_seeker(parts, term->operands[1]) ||
            !tac_expr_is_distance(term->operands[0], TAC_CANDIDATE_LOCAL, position, from) ||
            from[0]->is_long || from[1]->is_long || !is_of_seeker(parts, from))
            continue;
        parts->radius = tac_expr_narrow(parts->compilation->arena, term->operands[1]);
        parts->centre[0] = from[0];
        parts->centre[1] = from[1];
    }
}

static void find_nearest(tac_search_parts *parts)
{
    const int32_t *position = parts->compilation->position;
    const tac_expr **from = parts->origin;
    parts->has_origin = parts->search->node == TAC_NODE_BEST &&
                        tac_expr_is_closeness(parts->value, TAC_CANDIDATE_LOCAL, position, from) &&
                        is_of_seeker(parts, from);
    if (!parts->has_origin) return;
    parts->is_nearest = !parts->radius || (tac_expr_equal(from[0], parts->centre[0]) &&
                                           tac_expr_equal(from[1], parts->centre[1]));
    for (int axis = 0; parts->is_nearest && axis < 2; axis++) parts->centre[axis] = from[axis];
}

tac_search_parts tac_search_decompose(tac_compilation *compilation, const tac_expr *search)
{
    TAC_ASSERT(tac_expr_is_search(search));
    const tac_expr *candidate = tac_candidate(compilation);
    tac_search_parts parts = {
        compilation, search, search->value,
        tac_terms_of(compilation->arena,
                     tac_replace_local(compilation, search->operands[TAC_SEARCH_FILTER],
                                       search->value, candidate)),
        tac_replace_local(compilation, search->operands[TAC_SEARCH_VALUE], search->value,
                          candidate)};
    if (search->operands[TAC_SEARCH_RADIUS])
        find_stated_radius(&parts);
    else
        find_implied_radius(&parts);
    find_nearest(&parts);
    return parts;
}

typedef struct read_list {
    const int32_t *position;
    const tac_reach_rule *reach;
    const tac_ray_rule *rays;
    bool others, own;
    tac_ints *fields;
} read_list;

static void note_read(void *context, const tac_expr *expr)
{
    const read_list *list = context;
    bool needs_position = tac_expr_is_search(expr) && expr->operands[TAC_SEARCH_RADIUS];
    for (int axis = 0; list->others && needs_position && axis < 2; axis++)
        TAC_APPEND(*list->fields, list->position[axis]);
    if (list->others && (tac_expr_asks_reach(expr) || expr->node == TAC_NODE_BLOCKED))
        tac_reach_list_reads(list->reach, list->fields);
    if (list->others && expr->node == TAC_NODE_RAY) tac_ray_list_reads(list->rays, list->fields);
    if (tac_expr_reads_field(expr) && (expr->operands[0] ? list->others : list->own))
        TAC_APPEND(*list->fields, expr->value);
}

void tac_list_reads(const tac_compilation *compilation, const tac_expr *expr, bool others, bool own,
                    tac_ints *fields)
{
    tac_expr_visit(expr, &(tac_visitor){note_read, NULL,
                                        &(read_list){compilation->position, compilation->reach,
                                                     compilation->rays, others, own, fields}});
}
