/* Lists and ranges as things to go through, and the loops that search them. A loop only counts. The
 * name of its item stands for the tree that reads the list at that count. */
#include <string.h>

#include "content/expr/syntax.h"

bool tac_starts_sequence(const tac_parser *parser, tac_token first)
{
    if (first.kind != TAC_TOKEN_NAME && first.kind != TAC_TOKEN_QUOTED) return true;
    return parser->token.kind == TAC_TOKEN_DOT || parser->token.kind == TAC_TOKEN_OPEN ||
           tac_is_list_argument(parser->env, first.word.text);
}

static tac_sequence parse_range(tac_parser *parser, tac_source_span spot)
{
    tac_term ends[TAC_MAX_CALL_ARGUMENTS];
    const int32_t count = tac_parse_arguments(parser, ends, &(tac_commas){0});
    spot = tac_span(parser, spot);
    if (parser->stopped) return (tac_sequence){0};
    if (count < 1 || count > 2) {
        TAC_MISTAKE(
            parser->resolver, spot,
            "write range(high), which counts from 0 to just under high, or range(low, high)");
        return (tac_sequence){0};
    }
    const tac_expr *low = count == 2 ? tac_coerce(parser, ends[0], (tac_shape){TAC_INT}).expr
                                     : tac_make_int(parser->resolver, 0);
    const tac_expr *high = tac_coerce(parser, ends[count - 1], (tac_shape){TAC_INT}).expr;
    if (!low || !high) return (tac_sequence){0};
    if (low->node != TAC_NODE_CONSTANT || high->node != TAC_NODE_CONSTANT)
        return (tac_sequence){
            low, tac_node_term(
                     parser, (tac_expr){TAC_NODE_RANGE_END, .operands = {low, high}, .spot = spot})
                     .expr};
    if (tac_range_end(low->value, high->value) == high->value) return (tac_sequence){low, high};
    TAC_MISTAKE(parser->resolver, spot, "this range is longer than the limit of %d numbers",
                TAC_MAX_RANGE);
    return (tac_sequence){0};
}

tac_sequence tac_list_sequence(tac_parser *parser, tac_target list, tac_source_span spot)
{
    return (tac_sequence){tac_make_int(parser->resolver, 0), tac_read_term(parser, list, spot).expr,
                          list};
}

tac_sequence tac_parse_sequence(tac_parser *parser, tac_token first)
{
    if (first.kind == TAC_TOKEN_NAME && !strcmp(first.word.text, "range") &&
        tac_model_find(parser->resolver->model, TAC_NAMES_FUNCTION, "range") < 0 &&
        tac_accept(parser, TAC_TOKEN_OPEN))
        return parse_range(parser, first.word.spot);
    const bool is_operand = first.kind >= TAC_TOKEN_NAME && first.kind <= TAC_TOKEN_OPEN;
    const tac_term list = is_operand ? tac_parse_operand(parser, first) : TAC_BAD_TERM;
    if (list.whole_list) return tac_list_sequence(parser, list.source, list.spot);
    if (!is_operand || list.expr || list.word)
        TAC_MISTAKE(parser->resolver, is_operand ? list.spot : first.word.spot,
                    "'in' takes a component, a type, a list such as Hand.cards, or a range such as "
                    "range(5) or range(1, 6)");
    if (!is_operand) {
        parser->stopped = true;
        parser->token.kind = TAC_TOKEN_END;
    }
    return (tac_sequence){0};
}

tac_term tac_sequence_item(tac_parser *parser, tac_sequence sequence, const tac_expr *count,
                           tac_source_span spot)
{
    if (!sequence.high || !count) return TAC_BAD_TERM;
    if (!sequence.list.field) return (tac_term){count, .spot = spot};
    sequence.list.index = count;
    tac_term item = tac_read_term(parser, sequence.list, spot);
    item.source = (tac_target){0};
    return item;
}

/* An entity has a place if it has a Position, which a dead one has not. */
const tac_expr *tac_measure_item(tac_parser *parser, tac_term item, tac_expr *search)
{
    tac_resolver *resolver = parser->resolver;
    const tac_expr *const *operands = search->operands;
    if (!item.expr) return NULL;
    if (!item.y && item.expr->kind != TAC_ENTITY) {
        TAC_MISTAKE(resolver, search->spot,
                    "only entities and vectors have distances, and each item here is %s; use "
                    "'where', or best()",
                    tac_describe_kind(item.expr->kind));
        return NULL;
    }
    tac_term gaps[2];
    for (int axis = 0; axis < 2; axis++) {
        const int32_t field = resolver->model->rules.position[axis];
        const tac_term ends[] = {
            {item.y ? tac_vector_half(item, axis).expr
                    : tac_make_field(resolver, item.expr, field)},
            {operands[TAC_SEARCH_CENTRE_Y]
                 ? operands[axis ? TAC_SEARCH_CENTRE_Y : TAC_SEARCH_CENTRE]
                 : tac_make_field(resolver, operands[TAC_SEARCH_CENTRE], field)}};
        gaps[axis] = tac_op_term(parser, TAC_OP_GAP, TAC_FIXED, ends, 2, search->spot);
    }
    const tac_expr *distance =
        tac_op_term(parser, TAC_OP_LENGTH, TAC_FIXED, gaps, 2, search->spot).expr;
    const int32_t position = distance ? tac_resolve_position(resolver, search->spot) : -1;
    if (position < 0) return NULL;
    const tac_expr *test =
        item.y ? NULL : tac_has_term(parser, item.expr, position, search->spot).expr;
    if (operands[TAC_SEARCH_RADIUS] && !operands[TAC_SEARCH_CENTRE_Y]) {
        const tac_expr *type = tac_make_node(
            resolver, (tac_expr){TAC_NODE_TYPE, .operands = {operands[TAC_SEARCH_CENTRE]}});
        test = tac_expr_both(
            resolver->arena, test,
            tac_make_test(resolver, TAC_OP_NOT_EQUAL, type, tac_make_int(resolver, 0)));
    }
    const tac_expr *near = tac_short_distance(resolver, distance);
    test = tac_expr_both(resolver->arena, test,
                         tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL, near ? near : distance,
                                       operands[TAC_SEARCH_RADIUS]));
    search->operands[TAC_SEARCH_FILTER] =
        tac_expr_both(resolver->arena, test, operands[TAC_SEARCH_FILTER]);
    return distance;
}

static const tac_expr *make_loop(tac_parser *parser, tac_sequence sequence, tac_expr search)
{
    const bool is_sum = search.node == TAC_NODE_SUM;
    const tac_expr node = {is_sum ? TAC_NODE_LOOP_SUM : TAC_NODE_LOOP_BEST,
                           .kind = is_sum ? search.kind : TAC_INT,
                           .value = search.value,
                           .site = search.site,
                           .operands = {sequence.low, sequence.high,
                                        search.operands[TAC_SEARCH_FILTER],
                                        search.operands[TAC_SEARCH_VALUE]},
                           .spot = search.spot};
    const tac_expr *loop = tac_node_term(parser, node).expr;
    /* A search that finds the list's entity, or the centre, was read outside the loop and is now in
     * it. */
    return loop && loop->has_shadowing ? tac_keep_locals_below(parser->resolver, loop, 0) : loop;
}

tac_term tac_loop_term(tac_parser *parser, tac_sequence sequence, tac_expr search)
{
    TAC_ASSERT(sequence.high && tac_expr_is_search(&search));
    const tac_expr *loop = make_loop(parser, sequence, search);
    return search.node == TAC_NODE_SUM ? (tac_term){loop, .spot = search.spot}
                                       : tac_sequence_item(parser, sequence, loop, search.spot);
}

tac_term tac_place_by_loop(tac_parser *parser, tac_target list, tac_term item, tac_source_span spot)
{
    tac_environment *env = parser->env;
    const tac_sequence sequence = tac_list_sequence(parser, list, spot);
    tac_expr search = {TAC_NODE_BEST, .value = env->local_count, .spot = spot};
    const tac_term listed =
        tac_sequence_item(parser, sequence, tac_add_hidden_local(env, TAC_INT, spot), spot);
    env->local_count = search.value;
    search.operands[TAC_SEARCH_FILTER] =
        list.y_field
            ? tac_vector_binary(parser, TAC_TOKEN_EQUAL, listed, item, spot).expr
            : tac_op_term(parser, TAC_OP_EQUAL, TAC_BOOL, (tac_term[]){listed, item}, 2, spot).expr;
    search.operands[TAC_SEARCH_VALUE] = tac_make_int(parser->resolver, 0);
    if (!search.operands[TAC_SEARCH_FILTER]) return TAC_BAD_TERM;
    const tac_term terms[] = {{make_loop(parser, sequence, search)},
                              tac_constant_term(parser, TAC_INT, 1, spot)};
    return tac_op_term(parser, TAC_OP_ADD, TAC_INT, terms, 2, spot);
}
