/* Makes one plan from the parts of one or more searches. */
#include <string.h>

#include "logic/search/terms.h"

/* Once an index has this many columns, further values of a candidate are read for each pair. */
enum { MAX_COLUMNS = 32 };

typedef TAC_ARRAY(const tac_expr *) expr_list;

/* A plan while it is being made. */
typedef struct draft {
    tac_compilation *compilation;
    tac_search_parts parts; /* of the first search, with the widest radius */
    tac_search search;
    tac_search_call call;
    expr_list inputs, columns;
    tac_ints group_columns;
    const tac_expr *filter;                   /* in terms of the candidate */
    const tac_expr *group_test, *shared_test; /* in terms of inputs and columns, as are these */
    const tac_expr *small_test;
    const tac_expr *tests[TAC_MAX_AGGREGATES], *values[TAC_MAX_AGGREGATES];
    bool has_narrow_key;   /* some key is likely to make small groups */
    bool has_unique_input; /* some input is likely to differ for every seeker */
} draft;

static int32_t place_in(expr_list *list, const tac_expr *expr)
{
    for (int32_t i = 0; i < list->count; i++)
        if (tac_expr_equal(list->items[i], expr)) return i;
    TAC_APPEND(*list, expr);
    return list->count - 1;
}

static const tac_expr *input_leaf(const draft *d, int32_t number, tac_kind kind)
{
    const tac_expr **kept = &d->compilation->input_leaves[(uint32_t)number % TAC_KEPT_INPUTS];
    if (!*kept || (*kept)->value != number || (*kept)->kind != kind)
        *kept = tac_compilation_node(d->compilation,
                                     (tac_expr){TAC_NODE_INPUT, .kind = kind, .value = number});
    return *kept;
}

static void note_field(void *fields, const tac_expr *expr)
{
    if (tac_expr_reads_field(expr)) *(uint64_t *)fields |= tac_field_bit(expr->value);
}

/* Whether a command's `nearest` reads a field that commands write. Such a field is read afresh for
 * the few candidates that are tried, so that the index outlasts each write. */
static bool is_volatile(const draft *d, const tac_expr *expr)
{
    uint64_t fields = 0;
    if (d->search.kind == TAC_SEARCH_NEAREST && d->compilation->volatile_fields)
        tac_expr_visit(expr, &(tac_visitor){note_field, NULL, &fields});
    return fields & d->compilation->volatile_fields;
}

/* Whether the index should hold the expression as a column. With a radius, few candidates may ever
 * be looked at, so a nested search is not computed for all of them. */
static bool suits_a_column(const draft *d, const tac_expr *expr)
{
    return tac_is_of_candidate(expr) && !(expr->has_search && d->parts.radius) &&
           !is_volatile(d, expr);
}

/* Makes the expression an input or a column, and returns the node that reads it. A long value takes
 * two. */
static const tac_expr *passed_in(draft *d, const tac_expr *expr, bool is_column)
{
    tac_arena *arena = d->compilation->arena;
    if (!expr->is_long)
        return input_leaf(d, 2 * place_in(is_column ? &d->columns : &d->inputs, expr) + is_column,
                          expr->kind);
    const tac_expr *low = passed_in(d, tac_expr_half(arena, expr, TAC_OP_LOW_HALF), is_column);
    return tac_expr_join(arena, low,
                         passed_in(d, tac_expr_half(arena, expr, TAC_OP_CARRY), is_column));
}

/* Moves out of the pairs' program whatever depends on only the seeker or only the candidate. */
static const tac_expr *hoist(const tac_rewriter *rewriter, const tac_expr *expr)
{
    draft *d = rewriter->context;
    if (tac_is_of_seeker(&d->parts, expr)) {
        bool is_fixed = !tac_expr_varies(expr) && !expr->reads_scope && !expr->has_search;
        return is_fixed ? expr : passed_in(d, expr, false);
    }
    if (suits_a_column(d, expr) && (d->columns.count < MAX_COLUMNS || expr->node == TAC_NODE_LOCAL))
        return passed_in(d, expr, true);
    if (!tac_expr_reads_entity(expr) || expr->operands[0]) return NULL;

    /* This reads one of self's lists, at an index that depends on the candidate. A program over
     * pairs has no self, so self becomes an input. */
    tac_expr read = *expr;
    read.is_own = true;
    read.operands[0] =
        hoist(rewriter,
              tac_expr_make(rewriter->arena, NULL, (tac_expr){TAC_NODE_SELF, .kind = TAC_ENTITY}));
    read.operands[1] = tac_expr_rewrite(expr->operands[1], rewriter);
    return tac_expr_make(rewriter->arena, rewriter->schema, read);
}

/* Rewrites an expression in terms of inputs and columns. */
static const tac_expr *for_pairs(draft *d, const tac_expr *expr)
{
    return tac_expr_rewrite(
        expr, &(tac_rewriter){d->compilation->arena, d->compilation->schema, hoist, d});
}

/* Whether the expression can have only a few values, whatever the number of entities. */
static bool has_few_values(const tac_expr *expr)
{
    if (!tac_expr_varies(expr) || expr->node == TAC_NODE_OWNER || expr->kind == TAC_BOOL ||
        expr->kind == TAC_TYPE || expr->kind == TAC_ENUM)
        return true;
    if (!expr->operands[0]) return false;
    for (int i = 0; i < TAC_OPERANDS; i++)
        if (expr->operands[i] && !has_few_values(expr->operands[i])) return false;
    return true;
}

/* Whether a term's form suggests that it tells only a few kinds of candidate apart. An int field
 * may or may not have few values, and counts unless `must_be_small` is set. */
static bool is_class(const draft *d, const tac_expr *term, bool must_be_small)
{
    if (!term || tac_is_of_seeker(&d->parts, term)) return !term || term->node != TAC_NODE_SELF;
    if (suits_a_column(d, term))
        return has_few_values(term) ||
               (!must_be_small && term->kind == TAC_INT && term->node != TAC_NODE_OP);
    if (term->node != TAC_NODE_OP || term->op == TAC_OP_DRAW) return false;
    bool orders = term->op == TAC_OP_LESS || term->op == TAC_OP_LESS_OR_EQUAL ||
                  term->op == TAC_OP_COMPARE_MIXED;
    for (int i = 0; i < 3; i++)
        if (!is_class(d, term->operands[i], must_be_small)) return false;
    return !orders;
}

static void note_group_column(void *context, const tac_expr *expr)
{
    draft *d = context;
    if (expr->node == TAC_NODE_INPUT && tac_input_is_column(expr->value))
        tac_ints_add_once(&d->group_columns, expr->value / 2);
}

static void note_unique_inputs(draft *d, int32_t first)
{
    for (int32_t i = first; i < d->inputs.count; i++)
        d->has_unique_input |= !has_few_values(d->inputs.items[i]);
}

/* Returns whether the term was a guard, a filter or a key. */
static bool place_simple_term(draft *d, const tac_expr *term)
{
    tac_arena *arena = d->compilation->arena;
    const tac_expr *sides[2];
    if (tac_is_of_seeker(&d->parts, term)) {
        d->call.guard = tac_expr_both(arena, d->call.guard, term);
    } else if (suits_a_column(d, term)) {
        d->filter = tac_expr_both(arena, d->filter, term);
    } else if (tac_split_comparison(&d->parts, term, TAC_OP_EQUAL, sides) &&
               suits_a_column(d, sides[0]) && d->search.key_count < TAC_MAX_KEYS) {
        TAC_APPEND(d->group_columns, place_in(&d->columns, sides[0]));
        d->search.key_inputs[d->search.key_count++] = place_in(&d->inputs, sides[1]);
        d->group_test = tac_expr_both(arena, d->group_test, for_pairs(d, term));
        d->has_narrow_key |= !has_few_values(sides[1]);
    } else {
        return false;
    }
    return true;
}

static void place_pair_term(draft *d, const tac_expr *term)
{
    tac_arena *arena = d->compilation->arena;
    int32_t known_inputs = d->inputs.count;
    const tac_expr *test = for_pairs(d, term);
    if (d->search.kind != TAC_SEARCH_LIST && is_class(d, term, false)) {
        tac_expr_visit(test, &(tac_visitor){note_group_column, NULL, d});
        d->group_test = tac_expr_both(arena, d->group_test, test);
        d->search.has_classes = true;
        return;
    }
    const tac_expr *exception = tac_exception_of(&d->parts, term);
    if (exception && d->search.kind == TAC_SEARCH_NEAREST && d->search.except < 0)
        d->search.except = place_in(&d->inputs, exception);
    else
        d->search.has_residual = true;
    d->shared_test = tac_expr_both(arena, d->shared_test, test);
    note_unique_inputs(d, known_inputs);
}

static bool all_hold(const tac_search_parts *all, int32_t count, const tac_expr *term)
{
    for (int32_t i = 1; i < count; i++)
        if (!tac_terms_contain(all[i].terms, term)) return false;
    return true;
}

/* Places the terms that all the searches have. Keys come first among the group columns, and then
 * the classes that are sure to be small. */
static void place_shared_terms(draft *d, const tac_search_parts *all, int32_t count)
{
    expr_list left = {0};
    for (int32_t i = 0; i < all->terms.count; i++)
        if (all_hold(all, count, all->terms.items[i]) && !place_simple_term(d, all->terms.items[i]))
            TAC_APPEND(left, all->terms.items[i]);
    int32_t kept = 0;
    for (int32_t i = 0; i < left.count; i++)
        if (is_class(d, left.items[i], true))
            place_pair_term(d, left.items[i]);
        else
            left.items[kept++] = left.items[i];
    const tac_expr *small_test = d->search.has_classes ? d->group_test : NULL;
    d->search.small_column_count = d->group_columns.count;
    for (int32_t i = 0; i < kept; i++) place_pair_term(d, left.items[i]);
    if (d->group_columns.count > d->search.small_column_count) d->small_test = small_test;
    free(left.items);
}

/* Places each search's other terms, and its value. A candidate that none of the searches would take
 * is left out of the index. */
static void place_own_terms(draft *d, const tac_search_parts *all, int32_t count)
{
    tac_arena *arena = d->compilation->arena;
    const tac_expr *any_takes = NULL;
    bool all_filter = true;
    int32_t known_inputs = d->inputs.count;
    for (int32_t s = 0; s < count; s++) {
        const tac_expr *filter = NULL;
        const tac_expr *test = NULL;
        if (!tac_expr_equal(all[s].radius, d->parts.radius))
            test = tac_expr_op(arena, TAC_OP_LESS_OR_EQUAL, TAC_BOOL,
                               tac_candidate_distance(&d->parts), all[s].radius, NULL);
        for (int32_t i = 0; i < all[s].terms.count; i++) {
            const tac_expr *term = all[s].terms.items[i];
            if (tac_terms_contain(all->terms, term) && all_hold(all, count, term)) continue;
            const tac_expr **both = suits_a_column(d, term) ? &filter : &test;
            *both = tac_expr_both(arena, *both, term);
        }
        all_filter &= filter != NULL;
        any_takes = tac_expr_either(arena, any_takes, filter);
        d->tests[s] = for_pairs(d, tac_expr_both(arena, filter, test));
        d->values[s] = for_pairs(d, all[s].value);
        d->search.bests |= (uint32_t)(all[s].search->node == TAC_NODE_BEST) << s;
        d->search.longs |=
            (uint32_t)(all[s].search->is_long || (all[s].value && all[s].value->is_long)) << s;
    }
    if (all_filter) d->filter = tac_expr_both(arena, d->filter, any_takes);
    note_unique_inputs(d, known_inputs);
}

static void open_draft(draft *d, tac_search_parts parts, tac_search_kind kind, int32_t count)
{
    tac_compilation *compilation = parts.compilation;
    *d = (draft){compilation,
                 parts,
                 {kind, parts.search->source, parts.centre[0] != NULL, parts.radius != NULL,
                  parts.search->operands[TAC_SEARCH_RADIUS] != NULL, .except = -1,
                  .origin = {-1, -1}, .aggregate_count = count},
                 {.guard = parts.has_place}};
    TAC_APPEND(d->columns, tac_candidate(compilation));
    if (!d->search.has_centre) return;
    for (int axis = 0; axis < 2; axis++) {
        TAC_APPEND(d->columns, tac_candidate_coordinate(compilation, axis));
        TAC_APPEND(d->inputs, parts.centre[axis]);
    }
    TAC_APPEND(d->inputs, parts.radius
                              ? parts.radius
                              : tac_expr_constant(compilation->arena, TAC_FIXED, INT32_MAX));
}

static tac_search_call close_draft(draft *d, const tac_search *search)
{
    d->call.search = search;
    d->call.inputs = TAC_ARENA_KEEP(d->compilation->arena, d->inputs);
    TAC_FREE(d->inputs.items, d->columns.items, d->group_columns.items);
    return d->call;
}

static void compile_gather(draft *d)
{
    tac_compilation *compilation = d->compilation;
    const tac_expr *self =
        tac_compilation_node(compilation, (tac_expr){TAC_NODE_SELF, .kind = TAC_ENTITY});
    const tac_expr **columns = TAC_ARENA_KEEP(compilation->arena, d->columns);
    for (int32_t i = 0; i < d->columns.count; i++)
        columns[i] = tac_replace_local(compilation, columns[i], TAC_CANDIDATE_LOCAL, self);
    d->search.column_count = d->columns.count;
    d->search.gather = tac_compile_values(
        compilation, tac_replace_local(compilation, d->filter, TAC_CANDIDATE_LOCAL, self), columns,
        d->columns.count);
}

static const tac_program *compile_pairs(const draft *d, const tac_expr *group_test)
{
    tac_arena *arena = d->compilation->arena;
    const tac_expr *zero = tac_expr_int(arena, 0);
    const tac_expr *one = tac_expr_int(arena, 1);
    const tac_expr *shared = tac_expr_both(arena, group_test, d->shared_test);
    const tac_expr *results[2 * TAC_MAX_AGGREGATES];
    for (size_t i = 0; i < (size_t)d->search.aggregate_count; i++) {
        const tac_expr *test = tac_expr_both(arena, shared, d->tests[i]);
        const tac_expr *value = d->values[i] ? d->values[i] : one;
        bool is_sum = d->search.kind != TAC_SEARCH_LIST && !(d->search.bests >> i & 1);
        bool selects = test && (is_sum || value->is_expensive);
        if (selects)
            value = tac_expr_make(arena, NULL,
                                  (tac_expr){TAC_NODE_OP, TAC_OP_SELECT, value->kind,
                                             .operands = {test, value, zero},
                                             .is_long = value->is_long});
        const tac_expr *carry = tac_expr_half(arena, value, TAC_OP_CARRY);
        results[2 * i] = is_sum ? carry : test ? test : one;
        if (!is_sum && value->is_long)
            results[2 * i] = tac_expr_op(arena, TAC_OP_SELECT, TAC_INT, results[2 * i],
                                         tac_expr_op(arena, TAC_OP_ADD, TAC_INT, carry,
                                                     tac_expr_int(arena, INT32_MIN), NULL),
                                         zero);
        results[2 * i + 1] = tac_expr_half(arena, value, TAC_OP_LOW_HALF);
    }
    return tac_compile_values(d->compilation, NULL, results, 2 * d->search.aggregate_count);
}

/* Fills in the search's shape, traits and reads. Returns a hash of the first two. */
static int32_t describe(draft *d)
{
    const tac_search *s = &d->search;
    const int32_t numbers[] = {(int32_t)s->kind,  s->set.component, s->set.type,
                               s->has_centre,     s->has_radius,    s->needs_position,
                               s->memoizes,       d->inputs.count,  s->except,
                               s->has_residual,   s->key_count,     d->columns.count,
                               (int32_t)s->bests, s->has_classes,   d->group_columns.count,
                               (int32_t)s->longs, s->origin[0],     s->origin[1]};
    expr_list shape = {0};
    tac_ints traits = {0};
    TAC_EXTEND(traits, numbers, TAC_COUNT(numbers));
    TAC_EXTEND(traits, s->key_inputs, s->key_count);
    TAC_EXTEND(traits, d->group_columns.items, d->group_columns.count);
    TAC_APPEND(shape, d->filter);
    TAC_APPEND(shape, d->group_test);
    TAC_APPEND(shape, d->small_test);
    TAC_APPEND(shape, d->shared_test);
    TAC_EXTEND(shape, d->columns.items, d->columns.count);
    for (int32_t i = 0; i < s->aggregate_count; i++) {
        TAC_APPEND(shape, d->tests[i]);
        TAC_APPEND(shape, d->values[i]);
    }
    uint32_t hash = 0;
    tac_ints reads = {0};
    for (int32_t i = 0; i < traits.count; i++) hash = tac_mix32(hash) + (uint32_t)traits.items[i];
    for (int32_t i = 0; i < shape.count; i++) {
        hash = tac_mix32(hash) + (shape.items[i] ? shape.items[i]->hash : 0);
        bool is_kept = d->search.memoizes || shape.items[i] != d->shared_test;
        if (is_kept || d->search.kind != TAC_SEARCH_NEAREST || !d->search.aggregate_count)
            tac_list_reads(d->compilation, shape.items[i], true, false, &reads);
    }
    d->search.shape = TAC_ARENA_KEEP(d->compilation->arena, shape);
    d->search.shape_count = shape.count;
    d->search.reads = TAC_ARENA_KEEP(d->compilation->arena, reads);
    d->search.read_count = reads.count;
    d->search.traits = TAC_ARENA_KEEP(d->compilation->arena, traits);
    d->search.trait_count = traits.count;
    TAC_FREE(traits.items, shape.items, reads.items);
    return tac_int_wrap(hash);
}

static bool have_one_shape(const tac_search *a, const tac_search *b)
{
    for (int32_t i = 0; a->shape_count == b->shape_count && i < a->shape_count; i++)
        if (!tac_expr_equal(a->shape[i], b->shape[i])) return false;
    return a->shape_count == b->shape_count && a->trait_count == b->trait_count &&
           !memcmp(a->traits, b->traits, (size_t)a->trait_count * sizeof *a->traits);
}

static const tac_search *compile(draft *d)
{
    tac_compilation *compilation = d->compilation;
    tac_search *search = &d->search;
    search->input_count = d->inputs.count;
    search->answer_count = search->aggregate_count * (search->longs ? 2 : 1);
    search->group_columns = TAC_ARENA_KEEP(compilation->arena, d->group_columns);
    search->group_column_count = d->group_columns.count;
    compile_gather(d);
    search->pairs[0] = search->pairs[1] = compile_pairs(d, NULL);
    if (d->group_test) {
        search->group_test = tac_compile_values(compilation, d->group_test, NULL, 0);
        search->pairs[1] = compile_pairs(d, d->group_test);
    }
    if (d->small_test) search->small_test = tac_compile_values(compilation, d->small_test, NULL, 0);
    return tac_arena_copy(compilation->arena, search, 1, sizeof *search);
}

/* Compiles the draft, unless an equal search has already been compiled. */
static const tac_search *compile_once(draft *d)
{
    tac_compilation *compilation = d->compilation;
    int32_t hash = describe(d);
    int32_t known = tac_names_find(&compilation->search_numbers, hash, "");
    if (known >= 0 && have_one_shape(compilation->searches.items[known], &d->search))
        return compilation->searches.items[known];
    const tac_search *search = compile(d);
    tac_names_add(&compilation->search_numbers, hash, "", compilation->searches.count);
    TAC_APPEND(compilation->searches, search);
    return search;
}

static bool is_worth_memoizing(const draft *d)
{
    for (int32_t i = 0; i < d->inputs.count; i++) {
        const tac_expr *input = d->inputs.items[i];
        bool is_centre = d->search.has_centre && i < TAC_SEEKER_RADIUS;
        if (input->node == TAC_NODE_SELF || (is_centre && !has_few_values(input))) return false;
    }
    return d->search.kind != TAC_SEARCH_LIST && !is_volatile(d, d->shared_test);
}

static tac_search_call plan(tac_compilation *compilation, const tac_expr *const *searches,
                            int32_t count, bool lists)
{
    TAC_ASSERT(count >= 1 && count <= TAC_MAX_AGGREGATES);
    tac_search_parts all[TAC_MAX_AGGREGATES];
    all[0] = tac_search_decompose(compilation, *searches);
    for (int32_t i = 1; i < count; i++) all[i] = tac_search_decompose(compilation, searches[i]);
    tac_search_parts widest = all[0];
    for (int32_t i = 1; i < count; i++) {
        widest.first_bound = tac_min(widest.first_bound, all[i].first_bound);
        if (widest.radius && all[i].radius->value > widest.radius->value)
            widest.radius = all[i].radius;
    }
    draft d;
    open_draft(&d, widest,
               lists               ? TAC_SEARCH_LIST
               : widest.is_nearest ? TAC_SEARCH_NEAREST
                                   : TAC_SEARCH_AGGREGATES,
               count);
    place_shared_terms(&d, all, count);
    place_own_terms(&d, all, count);
    for (int axis = 0; widest.has_origin && axis < 2; axis++)
        d.search.origin[axis] = place_in(&d.inputs, widest.origin[axis]);
    d.search.memoizes = is_worth_memoizing(&d);
    d.call.is_quadratic =
        !d.search.has_centre && !d.has_narrow_key && (lists || d.has_unique_input);
    return close_draft(&d, compile_once(&d));
}

tac_search_call tac_plan_searches(tac_compilation *compilation, const tac_expr *const *searches,
                                  int32_t count)
{
    if (count > 1) return plan(compilation, searches, count, false);
    if (!(*searches)->calls) {
        tac_search_call call = plan(compilation, searches, 1, false);
        /* Nothing has run yet, so the loader's trees may still be changed. */
        ((tac_expr *)*searches)->calls = tac_arena_copy(compilation->arena, &call, 1, sizeof call);
    }
    return *(*searches)->calls;
}

tac_search_call tac_plan_list(tac_compilation *compilation, const tac_expr *search)
{
    return plan(compilation, &search, 1, true);
}

tac_search_call tac_plan_candidates(tac_compilation *compilation, const tac_expr *search,
                                    const tac_expr *const *columns, int32_t count)
{
    TAC_ASSERT(tac_expr_is_search(search));
    tac_search_parts parts = tac_search_decompose(compilation, search);
    parts.centre[0] = parts.centre[1] = tac_expr_constant(compilation->arena, TAC_FIXED, 0);
    draft d;
    open_draft(&d, parts, TAC_SEARCH_NEAREST, 0);
    for (int32_t i = 0; i < count; i++)
        TAC_APPEND(d.columns, tac_replace_local(compilation, columns[i], search->value,
                                                tac_candidate(compilation)));
    place_shared_terms(&d, &parts, 1);
    describe(&d);
    return close_draft(&d, compile(&d));
}
