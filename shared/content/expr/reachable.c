/* Building reachable(), which asks the navigator whether there is a way between two places. */
#include "content/expr/syntax.h"

static tac_term test(tac_parser *parser, tac_op op, tac_term a, tac_term b, tac_spot spot)
{
    return tac_op_term(parser, op, TAC_BOOL, (tac_term[]){a, b}, 2, spot);
}

/* As with Travel, a walker that is in range already need not be able to move. */
static tac_term is_in_range(tac_parser *parser, const tac_reach_question *q, tac_spot spot)
{
    tac_term gaps[2];
    for (int axis = 0; axis < 2; axis++)
        gaps[axis] = tac_op_term(parser, TAC_OP_GAP, TAC_FIXED,
                                 (tac_term[]){q->from[axis], q->to[axis]}, 2, spot);
    tac_term distance = tac_op_term(parser, TAC_OP_LENGTH, TAC_FIXED, gaps, 2, spot);
    if (distance.expr && distance.expr->is_long)
        distance.expr = tac_short_distance(parser->resolver, distance.expr);
    return test(parser, TAC_OP_LESS_OR_EQUAL, distance, q->range, spot);
}

/* The walker's region is a node of its own, so that a search works it out once for all the
 * candidates. */
static tac_term has_way(tac_parser *parser, const tac_reach_question *q, tac_spot spot)
{
    const tac_reach_rule *rule = &parser->resolver->model->rules.reach;
    if (!rule->class) return tac_constant_term(parser, TAC_BOOL, true, spot);
    const tac_expr *radius =
        tac_make_field(parser->resolver, q->walker.expr, rule->fields[TAC_REACH_RADIUS]);
    tac_term region = tac_node_term(
        parser, (tac_expr){TAC_NODE_REGION, .kind = TAC_INT,
                           .operands = {q->from[0].expr, q->from[1].expr, radius, q->walker.expr},
                           .spot = spot});
    if (!region.expr) return TAC_BAD_TERM;
    tac_term way = tac_node_term(
        parser,
        (tac_expr){TAC_NODE_REACHES, .kind = TAC_BOOL,
                   .operands = {q->to[0].expr, q->to[1].expr, radius, region.expr, q->range.expr},
                   .spot = spot});
    bool has_range = q->range.expr->node != TAC_NODE_CONSTANT || q->range.expr->value > 0;
    return has_range ? test(parser, TAC_OP_OR, is_in_range(parser, q, spot), way, spot) : way;
}

tac_term tac_reachable_term(tac_parser *parser, const tac_reach_question *question, tac_spot spot)
{
    tac_reach_question q = *question;
    tac_term *parts[] = {&q.walker, &q.from[0], &q.from[1], &q.to[0], &q.to[1], &q.range};
    for (int32_t i = 0; i < TAC_COUNT(parts); i++) {
        if (!parts[i]->expr) return TAC_BAD_TERM;
        parts[i]->expr = tac_expr_narrow(parser->resolver->arena, parts[i]->expr);
    }
    return tac_need_match(parser, spot) ? has_way(parser, &q, spot) : TAC_BAD_TERM;
}
