/* Deciding which values of an expression may not fit 32 bits. */
#include "content/expr/syntax.h"
#include "logic/long_ops.h"

/* How many levels of operands are looked at. The limit bounds the time that this takes. */
enum { DEPTH = 5 };

static tac_interval range_of(const tac_expr *expr, int depth);

static tac_interval range_of_operation(const tac_expr *node, int depth)
{
    tac_interval in[3] = {{0}};
    for (int i = 0; i < 3 && node->operands[i]; i++) in[i] = range_of(node->operands[i], depth);
    return tac_long_range(node->op, in);
}

static tac_interval range_of(const tac_expr *expr, int depth)
{
    if (expr->node == TAC_NODE_CONSTANT) return (tac_interval){expr->value, expr->value};
    tac_interval range =
        expr->node == TAC_NODE_OP && depth ? range_of_operation(expr, depth - 1) : TAC_ANY_LONG;
    return expr->is_long || tac_interval_fits(range) ? range : TAC_ANY_32_BITS;
}

bool tac_has_long_values(const tac_resolver *resolver)
{
    /* Release 1.0 worked in 32 bits throughout, and wrapped. */
    return resolver->model->rules.revision != TAC_RULES_1_0;
}

bool tac_may_be_long(const tac_resolver *resolver, const tac_expr *node)
{
    if (!tac_has_long_values(resolver)) return false;
    if (node->node != TAC_NODE_OP)
        return (node->node == TAC_NODE_SUM || node->node == TAC_NODE_LOOP_SUM ||
                node->node == TAC_NODE_REAL) &&
               node->kind == TAC_FIXED;
    /* sign() gives an int from an operand that may be long. */
    bool is_fixed = node->kind == TAC_FIXED || node->operands[0]->is_long;
    return is_fixed && !tac_interval_fits(range_of_operation(node, DEPTH));
}

static const tac_expr *shortened(tac_resolver *resolver, const tac_expr *expr, const tac_expr *a,
                                 const tac_expr *b)
{
    return tac_make_node(resolver, (tac_expr){TAC_NODE_OP, expr->op, TAC_FIXED, .operands = {a, b},
                                              .spot = expr->spot});
}

const tac_expr *tac_short_distance(tac_resolver *resolver, const tac_expr *expr)
{
    if (!tac_expr_is_op(expr, TAC_OP_LENGTH)) return NULL;
    const tac_expr *sides[2];
    for (int axis = 0; axis < 2; axis++) {
        const tac_expr *side = expr->operands[axis];
        sides[axis] = tac_expr_is_op(side, TAC_OP_GAP)
                          ? shortened(resolver, side, side->operands[0], side->operands[1])
                          : tac_expr_narrow(resolver->arena, side);
    }
    return shortened(resolver, expr, sides[0], sides[1]);
}

const tac_expr *tac_result_of(tac_resolver *resolver, tac_term term)
{
    if (!term.expr || !term.expr->is_literal) return term.expr;
    TAC_MISTAKE(resolver, term.spot,
                "this is out of range: a fixed is from -32768 to just under 32768");
    return NULL;
}
