/* Vectors as terms, and their operators. Each operation is done on both halves. */
#include <string.h>

#include "content/expr/syntax.h"

tac_term tac_vector_term(tac_parser *parser, tac_term x, tac_term y, tac_source_span spot)
{
    x = tac_coerce(parser, x, (tac_shape){TAC_FIXED});
    y = tac_coerce(parser, y, (tac_shape){TAC_FIXED});
    return x.expr && y.expr ? (tac_term){x.expr, .spot = spot, .y = y.expr} : TAC_BAD_TERM;
}

tac_term tac_vector_half(tac_term vector, int axis)
{
    if (axis) {
        vector.expr = vector.y;
        vector.source.field = vector.source.y_field;
    }
    vector.y = NULL;
    vector.source.y_field = NULL;
    return vector;
}

bool tac_is_vector(tac_term term)
{
    if (term.choice) return tac_is_vector(term.choice[1]) && tac_is_vector(term.choice[2]);
    return term.y || (term.pair && !term.quoted);
}

/* A word is a label or a type wherever it could be one, whatever pairs of locals there are. */
bool tac_are_vectors(const tac_parser *parser, tac_term a, tac_term b)
{
    if (a.y || b.y) return true;
    const tac_term sides[] = {a, b};
    for (int i = 0; i < 2; i++)
        if (sides[i].expr ? sides[i].expr->kind > TAC_FIXED
                          : sides[i].word && tac_model_find(parser->resolver->model, TAC_NAMES_TYPE,
                                                            sides[i].word) > 0)
            return false;
    return tac_is_vector(a) || tac_is_vector(b);
}

tac_term tac_as_vector(tac_parser *parser, tac_term term)
{
    if (term.choice && tac_is_vector(term))
        return tac_vector_choice(parser, term.choice[0], term.choice[1], term.choice[2], term.spot);
    if (!term.y && tac_is_vector(term)) return *term.pair;
    term = tac_resolve_value(parser, term);
    if (term.y) return term;
    if (term.expr && !parser->stopped)
        TAC_MISTAKE(parser->resolver, term.spot, "expected a vector, but this is %s; %s",
                    tac_describe_kind(term.expr->kind),
                    term.expr->kind == TAC_ENTITY
                        ? "its place is its .Position.xy"
                        : "it takes x and y, so make one with vector(x, y)");
    return TAC_BAD_TERM;
}

/* The compiler reuses a value of 32 bits wherever it appears. It reuses a long one only if that is
 * wrapped in a copy; see logic/bytecode/long_values.c. */
tac_term tac_shared_term(tac_parser *parser, tac_term number)
{
    const tac_expr *expr = number.expr;
    if (!expr || !expr->is_long || expr->node != TAC_NODE_OP || expr->op == TAC_OP_JOIN ||
        expr->op == TAC_OP_COPY)
        return number;
    return tac_op_term(parser, TAC_OP_COPY, expr->kind, &number, 1, number.spot);
}

static tac_term scale(tac_parser *parser, tac_token_kind op, tac_term vector, tac_term factor,
                      tac_source_span spot)
{
    vector = tac_as_vector(parser, vector);
    factor = tac_shared_term(parser, tac_numeric(parser, factor));
    tac_term halves[2];
    for (int axis = 0; axis < 2; axis++)
        halves[axis] =
            tac_calculation_term(parser, op, tac_vector_half(vector, axis), factor, spot);
    return tac_vector_term(parser, halves[0], halves[1], spot);
}

static const char *objection(tac_token_kind op, bool has_left, bool has_right)
{
    if (op >= TAC_TOKEN_LESS && op <= TAC_TOKEN_GREATER_OR_EQUAL)
        return "vectors have no order; compare a length(), an .x or a .y";
    if (op == TAC_TOKEN_TIMES && has_left && has_right)
        return "two vectors cannot be multiplied; use dot(a, b) or cross(a, b), or multiply their "
               ".x and their .y";
    if (op == TAC_TOKEN_OVER && has_right)
        return "nothing can be divided by a vector; divide by its length(), its .x or its .y";
    return op == TAC_TOKEN_MODULO ? "a vector has no remainder; write vector(v.x % n, v.y % n)"
                                  : NULL;
}

tac_term tac_vector_binary(tac_parser *parser, tac_token_kind op, tac_term a, tac_term b,
                           tac_source_span spot)
{
    TAC_ASSERT(op >= TAC_TOKEN_EQUAL);
    if ((!a.expr && !a.word) || (!b.expr && !b.word)) return TAC_BAD_TERM;
    const char *why = objection(op, tac_is_vector(a), tac_is_vector(b));
    if (why) {
        TAC_MISTAKE(parser->resolver, spot, "%s", why);
        return TAC_BAD_TERM;
    }
    if (op >= TAC_TOKEN_TIMES)
        return tac_is_vector(a) ? scale(parser, op, a, b, spot) : scale(parser, op, b, a, spot);
    a = tac_as_vector(parser, a);
    b = tac_as_vector(parser, b);
    tac_term halves[2];
    for (int axis = 0; axis < 2; axis++) {
        const tac_term sides[] = {tac_vector_half(a, axis), tac_vector_half(b, axis)};
        halves[axis] =
            op >= TAC_TOKEN_PLUS
                ? tac_calculation_term(parser, op, sides[0], sides[1], spot)
                : tac_op_term(parser, op == TAC_TOKEN_EQUAL ? TAC_OP_EQUAL : TAC_OP_NOT_EQUAL,
                              TAC_BOOL, sides, 2, spot);
    }
    if (op >= TAC_TOKEN_PLUS) return tac_vector_term(parser, halves[0], halves[1], spot);
    return tac_op_term(parser, op == TAC_TOKEN_EQUAL ? TAC_OP_AND : TAC_OP_OR, TAC_BOOL, halves, 2,
                       spot);
}

tac_term tac_vector_choice(tac_parser *parser, tac_term test, tac_term a, tac_term b,
                           tac_source_span spot)
{
    a = tac_as_vector(parser, a);
    b = tac_as_vector(parser, b);
    tac_term halves[2];
    for (int axis = 0; axis < 2; axis++)
        halves[axis] = tac_op_term(
            parser, TAC_OP_SELECT, TAC_FIXED,
            (tac_term[]){test, tac_vector_half(a, axis), tac_vector_half(b, axis)}, 3, spot);
    return tac_vector_term(parser, halves[0], halves[1], spot);
}

tac_term tac_vector_member(tac_parser *parser, tac_term vector, tac_text name)
{
    if (!vector.y) vector = tac_as_vector(parser, vector);
    if (!vector.y) return TAC_BAD_TERM;
    if (strcmp(name.text, "x") != 0 && strcmp(name.text, "y") != 0) {
        TAC_MISTAKE(
            parser->resolver, name.spot,
            "a vector has only .x and .y; for the rest, write length(v), angle(v) and so on");
        return TAC_BAD_TERM;
    }
    vector.spot = tac_span(parser, vector.spot);
    return tac_vector_half(vector, *name.text == 'y');
}
