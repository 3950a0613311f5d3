/* The built-in functions of vectors. All are made of the operations on numbers. */
#include "content/expr/call.h"

/* A vector whose halves are both under 1 is scaled up by this before its length is taken, since
 * that length would otherwise have few significant bits. */
enum { MAGNIFICATION = 1 << 14 };

typedef struct halves {
    tac_term x, y;
} halves;

static halves argument(tac_call *c, int32_t i)
{
    const tac_term vector = tac_as_vector(c->parser, c->arguments[i]);
    return (halves){tac_vector_half(vector, 0), tac_vector_half(vector, 1)};
}

/* For halves that are each used in several formulas. */
static halves shared(tac_call *c, halves v)
{
    return (halves){tac_shared_term(c->parser, v.x), tac_shared_term(c->parser, v.y)};
}

static tac_term vector(tac_call *c, tac_term x, tac_term y)
{
    return tac_vector_term(c->parser, x, y, c->spot);
}

static tac_term fixed(tac_call *c, tac_op op, tac_term a, tac_term b)
{
    return tac_call_op(c, op, TAC_FIXED, a, b);
}

static tac_term times(tac_call *c, tac_term a, tac_term b)
{
    return fixed(c, TAC_OP_FIXED_MULTIPLY, a, b);
}

static tac_term apply(tac_call *c, tac_op op, tac_term a)
{
    return tac_op_term(c->parser, op, TAC_FIXED, &a, 1, c->spot);
}

static tac_term narrowed(tac_call *c, tac_term a)
{
    a.expr = tac_expr_narrow(c->parser->resolver->arena, a.expr);
    return a;
}

/* In vector(i % n, i / n), a cell's column and row, the fraction is meant to be dropped. */
tac_term tac_build_vector(tac_call *c)
{
    tac_term *parts = c->arguments;
    for (int i = 0; i < 2; i++) {
        const tac_expr *other = parts[1 - i].expr;
        if (other && other->node == TAC_NODE_OP && other->op == TAC_OP_REMAINDER)
            parts[i].truncated = false;
    }
    return vector(c, parts[0], parts[1]);
}

tac_term tac_build_vector_length(tac_call *c)
{
    const halves v = argument(c, 0);
    return fixed(c, TAC_OP_LENGTH, v.x, v.y);
}

tac_term tac_build_angle(tac_call *c)
{
    const halves v = argument(c, 0);
    return fixed(c, TAC_OP_ATAN2, v.y, v.x);
}

tac_term tac_build_direction(tac_call *c)
{
    const tac_term angle = tac_shared_term(c->parser, tac_call_argument(c, 0, TAC_FIXED));
    return vector(c, apply(c, TAC_OP_COS, angle), apply(c, TAC_OP_SIN, angle));
}

tac_term tac_build_dot(tac_call *c)
{
    const halves a = argument(c, 0);
    const halves b = argument(c, 1);
    return fixed(c, TAC_OP_ADD, times(c, a.x, b.x), times(c, a.y, b.y));
}

tac_term tac_build_cross(tac_call *c)
{
    const halves a = argument(c, 0);
    const halves b = argument(c, 1);
    return fixed(c, TAC_OP_SUBTRACT, times(c, a.x, b.y), times(c, a.y, b.x));
}

tac_term tac_build_rotate(tac_call *c)
{
    const halves v = shared(c, argument(c, 0));
    const tac_term angle = tac_shared_term(c->parser, tac_call_argument(c, 1, TAC_FIXED));
    const tac_term cosine = apply(c, TAC_OP_COS, angle);
    const tac_term sine = apply(c, TAC_OP_SIN, angle);
    return vector(c, fixed(c, TAC_OP_SUBTRACT, times(c, v.x, cosine), times(c, v.y, sine)),
                  fixed(c, TAC_OP_ADD, times(c, v.x, sine), times(c, v.y, cosine)));
}

/* Zero stays zero, since division by zero gives zero. */
static halves unit_of(tac_call *c, halves v)
{
    const tac_term zero = tac_call_constant(c, TAC_FIXED, 0);
    const tac_term size = narrowed(
        c, fixed(c, TAC_OP_MAX, fixed(c, TAC_OP_GAP, v.x, zero), fixed(c, TAC_OP_GAP, v.y, zero)));
    const tac_term choice[] = {
        tac_call_op(c, TAC_OP_LESS, TAC_BOOL, size, tac_call_constant(c, TAC_FIXED, TAC_ONE)),
        tac_call_constant(c, TAC_INT, MAGNIFICATION), tac_call_constant(c, TAC_INT, 1)};
    const tac_term factor = tac_op_term(c->parser, TAC_OP_SELECT, TAC_INT, choice, 3, c->spot);
    v = shared(c, (halves){fixed(c, TAC_OP_MULTIPLY, v.x, factor),
                           fixed(c, TAC_OP_MULTIPLY, v.y, factor)});
    const tac_term length = tac_shared_term(c->parser, fixed(c, TAC_OP_LENGTH, v.x, v.y));
    return (halves){narrowed(c, fixed(c, TAC_OP_FIXED_DIVIDE, v.x, length)),
                    narrowed(c, fixed(c, TAC_OP_FIXED_DIVIDE, v.y, length))};
}

tac_term tac_build_normalize(tac_call *c)
{
    const halves unit = unit_of(c, shared(c, argument(c, 0)));
    return vector(c, unit.x, unit.y);
}

tac_term tac_build_limit(tac_call *c)
{
    const halves v = shared(c, argument(c, 0));
    const tac_term most =
        tac_shared_term(c->parser, fixed(c, TAC_OP_MAX, tac_call_argument(c, 1, TAC_FIXED),
                                         tac_call_constant(c, TAC_FIXED, 0)));
    const tac_term is_longer =
        tac_call_op(c, TAC_OP_LESS, TAC_BOOL, most, fixed(c, TAC_OP_LENGTH, v.x, v.y));
    const halves unit = unit_of(c, v);
    return tac_vector_choice(c->parser, is_longer,
                             vector(c, times(c, unit.x, most), times(c, unit.y, most)),
                             vector(c, v.x, v.y), c->spot);
}

void tac_call_spread_vectors(tac_call *c)
{
    const tac_call given = *c;
    if (given.count > TAC_MAX_CALL_ARGUMENTS) return;
    c->count = 0;
    for (int32_t i = 0; i < given.count; i++) {
        const bool is_vector = tac_is_vector(given.arguments[i]);
        const tac_term term =
            is_vector ? tac_as_vector(c->parser, given.arguments[i]) : given.arguments[i];
        for (int axis = 0; axis <= is_vector; axis++, c->count++)
            if (c->count < TAC_MAX_CALL_ARGUMENTS)
                c->arguments[c->count] = tac_vector_half(term, axis);
    }
}
