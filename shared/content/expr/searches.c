/* Reading searches: count(), sum(), best() and nearest(), and the same written as attributes. */
#include <string.h>

#include "content/expr/syntax.h"

void tac_add_salt(tac_environment *env, int32_t local)
{
    const tac_expr *value = tac_make_leaf(env->resolver, TAC_NODE_LOCAL, TAC_INT, local);
    env->salt =
        env->salt ? tac_expr_op(env->resolver->arena, TAC_OP_DRAW, TAC_INT, env->salt, value, value)
                  : value;
}

static bool open_candidate(tac_environment *env, tac_text variable, tac_expr *search)
{
    search->value = env->local_count;
    if (!tac_add_local(env, variable, (tac_shape){TAC_ENTITY})) return false;
    tac_add_salt(env, search->value);
    return true;
}

/* Checks the centre of a search that measures distances. If none is given, the centre is self. */
static bool find_centre(tac_environment *env, tac_expr *search, bool needed)
{
    tac_resolver *resolver = env->resolver;
    if (!needed) return true;
    search->operands[TAC_SEARCH_RADIUS] =
        tac_expr_fit(resolver->arena, search->operands[TAC_SEARCH_RADIUS], search->spot);
    if (resolver->model->rules.position[0] < 0)
        TAC_MISTAKE(resolver, search->spot, "this needs distances, but no type has a Position");
    else if (!search->operands[TAC_SEARCH_CENTRE] && env->no_self)
        TAC_MISTAKE(resolver, search->spot, "say with 'of' what the distance is from: %s",
                    env->no_self);
    else if (!search->operands[TAC_SEARCH_CENTRE])
        search->operands[TAC_SEARCH_CENTRE] = tac_make_leaf(resolver, TAC_NODE_SELF, TAC_ENTITY, 0);
    return search->operands[TAC_SEARCH_CENTRE] && resolver->model->rules.position[0] >= 0;
}

static bool set_point(tac_resolver *resolver, tac_expr *search, const tac_expr *x,
                      const tac_expr *y)
{
    if (search->operands[TAC_SEARCH_CENTRE])
        TAC_MISTAKE(resolver, search->spot,
                    "a search is measured from one place: give 'of' or 'at'");
    search->operands[TAC_SEARCH_CENTRE] = tac_expr_fit(resolver->arena, x, search->spot);
    search->operands[TAC_SEARCH_CENTRE_Y] = tac_expr_fit(resolver->arena, y, search->spot);
    return x && y;
}

static bool read_point(tac_environment *env, tac_text text, tac_expr *search)
{
    const tac_expr *point[2];
    return tac_parse_vector(env, text, point) &&
           set_point(env->resolver, search, point[0], point[1]);
}

static bool resolve_set(tac_environment *env, tac_text name, tac_source_set *set)
{
    const tac_model *model = env->resolver->model;
    const bool is_known = tac_model_find(model, TAC_NAMES_COMPONENT, name.text) >= 0 ||
                          tac_model_find(model, TAC_NAMES_TYPE, name.text) >= 0;
    const char *component = is_known ? NULL : tac_owner_of_field(env, name.text);
    if (component)
        TAC_MISTAKE(env->resolver, name.spot,
                    "there is no component or type '%s'; did you mean '%s.%s'?", name.text,
                    component, name.text);
    return !component && tac_resolve_set(env->resolver, name, set);
}

bool tac_read_place(tac_environment *env, const tac_xml *node, tac_expr *search)
{
    search->operands[TAC_SEARCH_RADIUS] = tac_parse_attribute(env, node, "within", TAC_FIXED);
    search->operands[TAC_SEARCH_CENTRE] = tac_parse_attribute(env, node, "of", TAC_ENTITY);
    tac_text at = tac_xml_get(node, "at");
    const bool good = !at.text || read_point(env, at, search);
    if ((at.text || tac_xml_get(node, "of").text) && !tac_xml_get(node, "within").text)
        TAC_MISTAKE(env->resolver, tac_xml_get(node, at.text ? "at" : "of").spot,
                    "'%s' goes with 'within'", at.text ? "at" : "of");
    return good && find_centre(env, search, search->operands[TAC_SEARCH_RADIUS]);
}

const tac_expr *tac_read_search(tac_environment *env, const tac_xml *node, tac_text variable,
                                tac_text set)
{
    tac_expr search = {TAC_NODE_SUM, .spot = node->spot};
    bool good = resolve_set(env, set, &search.source);
    good &= tac_read_place(env, node, &search);
    if (!open_candidate(env, variable, &search)) return NULL;
    env->locals[search.value].broken = !search.source.component && !search.source.type && !good;
    search.operands[TAC_SEARCH_FILTER] = tac_parse_attribute(env, node, "where", TAC_BOOL);
    return good ? tac_make_node(env->resolver, search) : NULL;
}

static bool accept_word(tac_parser *parser, const char *word)
{
    return parser->token.kind == TAC_TOKEN_NAME && !strcmp(parser->token.word.text, word) &&
           tac_accept(parser, TAC_TOKEN_NAME);
}

static bool parse_clause(tac_parser *parser, const char *word, tac_kind kind, const tac_expr **out)
{
    if (!accept_word(parser, word)) return true;
    *out = tac_result_of(parser->resolver,
                         tac_coerce(parser, tac_parse_term(parser), (tac_shape){kind}));
    return *out;
}

static bool parse_point(tac_parser *parser, tac_expr *search)
{
    parser->wants_point = parser->token.kind == TAC_TOKEN_OPEN;
    tac_term point = tac_parse_term(parser);
    if (point.expr && !point.y && point.expr->kind <= TAC_FIXED) {
        TAC_MISTAKE(parser->resolver, point.spot, "expected a point, as in at (x, y), or a vector");
        parser->stopped = true;
        parser->token.kind = TAC_TOKEN_END;
        return false;
    }
    point = tac_as_vector(parser, point);
    return set_point(parser->resolver, search, point.expr, point.y);
}

/* A search while it is being parsed. */
typedef struct reading {
    tac_expr search;
    bool is_loop;
    tac_sequence sequence;    /* of a loop */
    const tac_expr *distance; /* to a loop's item, if it measures that */
} reading;

/* The loop's own local is its count, and the variable stands for the item at that count. */
static tac_term open_item(tac_parser *parser, tac_text variable, reading *r)
{
    tac_environment *env = parser->env;
    r->search.value = env->local_count;
    const tac_expr *count = tac_add_hidden_local(env, TAC_INT, variable.spot);
    const tac_term item = tac_sequence_item(parser, r->sequence, count, variable.spot);
    if (!count || !tac_name_term(env, variable, item, r->search.value)) return TAC_BAD_TERM;
    tac_add_salt(env, r->search.value);
    return item;
}

/* NAME in SET | LIST | RANGE [within RADIUS] [of CENTRE | at POINT] [where FILTER] */
static bool parse_clauses(tac_parser *parser, reading *r, bool measures)
{
    tac_expr *search = &r->search;
    tac_text variable = parser->token.word;
    if (!tac_accept(parser, TAC_TOKEN_NAME) || !accept_word(parser, "in") ||
        parser->token.kind == TAC_TOKEN_END) {
        tac_expected(
            parser,
            parser->token.kind == TAC_TOKEN_DOT
                ? "a name for each item, as in sum(c in Hand.cards, c); length() counts a list"
                : "a search, as in count(z in Zombie within 50 where z.Health.hp > 0)");
        return false;
    }
    const tac_token first = tac_take(parser);
    r->is_loop = tac_starts_sequence(parser, first);
    if (r->is_loop) r->sequence = tac_parse_sequence(parser, first);
    const bool has_source = r->is_loop ? r->sequence.high != NULL
                                       : resolve_set(parser->env, first.word, &search->source);
    bool good = has_source;
    good &= parse_clause(parser, "within", TAC_FIXED, &search->operands[TAC_SEARCH_RADIUS]);
    good &= parse_clause(parser, "of", TAC_ENTITY, &search->operands[TAC_SEARCH_CENTRE]);
    if (accept_word(parser, "at")) good &= parse_point(parser, search);
    measures |= search->operands[TAC_SEARCH_RADIUS] != NULL;
    good = good && find_centre(parser->env, search, measures);
    variable.text = tac_arena_duplicate(parser->resolver->arena, variable.text);
    const tac_term item = r->is_loop || !has_source ? open_item(parser, variable, r) : TAC_BAD_TERM;
    if (has_source)
        good &= r->is_loop ? item.expr != NULL : open_candidate(parser->env, variable, search);
    good &= parse_clause(parser, "where", TAC_BOOL, &search->operands[TAC_SEARCH_FILTER]);
    if (!good || !r->is_loop || !measures) return good;
    r->distance = tac_measure_item(parser, item, search);
    return r->distance;
}

static const tac_expr *closeness(tac_resolver *resolver, const tac_expr *search)
{
    const tac_expr *candidate = tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_ENTITY, search->value);
    const tac_expr *centre = search->operands[TAC_SEARCH_CENTRE];
    const tac_expr *gaps[2];
    for (int axis = 0; axis < 2; axis++)
        gaps[axis] =
            !search->operands[TAC_SEARCH_CENTRE_Y]
                ? tac_make_gap(resolver, candidate, centre, axis)
                : tac_make_op(
                      resolver, TAC_OP_GAP, TAC_FIXED,
                      tac_make_field(resolver, candidate, resolver->model->rules.position[axis]),
                      search->operands[axis ? TAC_SEARCH_CENTRE_Y : TAC_SEARCH_CENTRE]);
    const tac_expr *distance = tac_make_op(resolver, TAC_OP_LENGTH, TAC_FIXED, gaps[0], gaps[1]);
    return tac_make_op(resolver, TAC_OP_SUBTRACT, TAC_FIXED,
                       tac_expr_constant(resolver->arena, TAC_FIXED, 0), distance);
}

/* The new number of each local that is in scope round a search, and the first number that is
 * free. */
typedef struct renumbering {
    int32_t numbers[TAC_MAX_LOCALS];
    int32_t first_free;
} renumbering;

static const tac_expr *renumber(const tac_rewriter *rewriter, const tac_expr *expr)
{
    const renumbering *outer = rewriter->context;
    if (expr->node != TAC_NODE_LOCAL && !tac_expr_binds(expr)) return NULL;
    tac_expr node = *expr;
    renumbering inner = *outer;
    if (tac_expr_binds(expr)) {
        inner.numbers[expr->value] =
            tac_min(tac_max(expr->value, outer->first_free), TAC_MAX_LOCALS - 2);
        inner.first_free = inner.numbers[expr->value] + 1;
    }
    node.value = inner.numbers[expr->value];
    for (int i = 0; i < TAC_OPERANDS; i++) {
        bool sees_candidate = i == TAC_SEARCH_FILTER || i == TAC_SEARCH_VALUE;
        node.operands[i] = tac_expr_rewrite(
            expr->operands[i], &(tac_rewriter){rewriter->arena, rewriter->schema, renumber,
                                               sees_candidate ? &inner : rewriter->context});
    }
    return tac_expr_make(rewriter->arena, rewriter->schema, node);
}

const tac_expr *tac_keep_locals_below(tac_resolver *resolver, const tac_expr *expr,
                                      int32_t first_free)
{
    renumbering same = {.first_free = first_free};
    for (int32_t local = 0; local < TAC_MAX_LOCALS; local++) same.numbers[local] = local;
    return tac_expr_rewrite(
        expr, &(tac_rewriter){resolver->arena, resolver->model->schema, renumber, &same});
}

/* A search that was read outside another, as its centre or as a function's argument, may end up
 * inside it, and then needs a local of its own. Release 1.0 let it overwrite the other's. */
static const tac_expr *without_shadowing(tac_resolver *resolver, const tac_expr *search)
{
    return search && search->has_shadowing && resolver->model->rules.revision != TAC_RULES_1_0
               ? tac_keep_locals_below(resolver, search, 0)
               : search;
}

/* A score that is minus a distance is put in the form that the planner recognises as `nearest`. */
static const tac_expr *score_of(tac_resolver *resolver, const tac_expr *value)
{
    bool negates = value && tac_expr_is_op(value, TAC_OP_SUBTRACT) &&
                   value->operands[0]->node == TAC_NODE_CONSTANT && !value->operands[0]->value;
    const tac_expr *distance = negates ? tac_short_distance(resolver, value->operands[1]) : NULL;
    return distance
               ? tac_make_op(resolver, TAC_OP_SUBTRACT, TAC_FIXED, value->operands[0], distance)
               : value;
}

enum { COUNT, SUM, BEST, NEAREST, KINDS };

/* Parses what a sum adds up, or a best's score. */
static tac_term parse_value(tac_parser *parser, int which)
{
    if (!tac_accept(parser, TAC_TOKEN_COMMA))
        tac_expected(parser, which == SUM ? "',' and what to add up" : "',' and the score");
    const tac_term value = tac_parse_term(parser);
    return which == SUM && tac_is_vector(value) ? tac_as_vector(parser, value)
                                                : tac_numeric(parser, value);
}

static tac_term nearest_score(tac_parser *parser, const reading *r)
{
    if (!r->is_loop) return (tac_term){closeness(parser->resolver, &r->search)};
    const tac_term terms[] = {tac_constant_term(parser, TAC_FIXED, 0, r->search.spot),
                              {r->distance}};
    return tac_op_term(parser, TAC_OP_SUBTRACT, TAC_FIXED, terms, 2, r->search.spot);
}

/* `value` is NULL for a count. */
static tac_term search_term(tac_parser *parser, const reading *r, const tac_expr *value)
{
    tac_expr search = r->search;
    if (value && search.node == TAC_NODE_SUM) search.kind = value->kind;
    search.operands[TAC_SEARCH_VALUE] = value;
    if (r->is_loop) return tac_loop_term(parser, r->sequence, search);
    tac_term term = tac_node_term(parser, search);
    term.expr = without_shadowing(parser->resolver, term.expr);
    return term;
}

static tac_term vector_sum(tac_parser *parser, reading *r, tac_term value)
{
    r->search.site = (uint64_t)value.expr->hash << 32 | value.y->hash | 1;
    const tac_term x = search_term(parser, r, value.expr);
    return tac_vector_term(parser, x, search_term(parser, r, value.y), r->search.spot);
}

bool tac_parse_search(tac_parser *parser, tac_text name, tac_term *term)
{
    static const char *const names[KINDS] = {"count", "sum", "best", "nearest"};
    int which = 0;
    while (which < KINDS && strcmp(names[which], name.text) != 0) which++;
    if (which == KINDS) return false;

    tac_environment *env = parser->env;
    const tac_expr *salt = env->salt;
    int32_t local_count = env->local_count;
    reading r = {{which < BEST ? TAC_NODE_SUM : TAC_NODE_BEST,
                  .kind = which < BEST ? TAC_INT : TAC_ENTITY, .spot = name.spot}};
    bool good = parse_clauses(parser, &r, which == NEAREST);
    tac_term value = which == SUM || which == BEST ? parse_value(parser, which)
                     : good && which == NEAREST    ? nearest_score(parser, &r)
                                                   : TAC_BAD_TERM;
    if (which == BEST && !r.is_loop) value.expr = score_of(parser->resolver, value.expr);
    good &= which == COUNT || value.expr;
    tac_expect(parser, TAC_TOKEN_CLOSE, "')'");
    env->salt = salt;
    env->local_count = local_count;
    r.search.spot = tac_span(parser, name.spot);
    if (!good || !tac_need_match(parser, r.search.spot))
        *term = TAC_BAD_TERM;
    else
        *term = value.y ? vector_sum(parser, &r, value) : search_term(parser, &r, value.expr);
    return true;
}
