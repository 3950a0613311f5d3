/* A call to a built-in function, as the code that builds its result sees it. */
#ifndef TAC_CONTENT_EXPR_CALL_H
#define TAC_CONTENT_EXPR_CALL_H

#include "content/expr/syntax.h"

typedef struct tac_call {
    tac_parser *parser;
    const struct tac_function *function;
    tac_term arguments[TAC_MAX_CALL_ARGUMENTS];
    int32_t count;
    tac_source_span spot;
} tac_call;

/* Returns an argument, converted to the kind. */
static inline tac_term tac_call_argument(tac_call *c, int32_t i, tac_kind kind)
{
    return tac_coerce(c->parser, c->arguments[i], (tac_shape){kind});
}

/* These build terms that have the call's place. */
static inline tac_term tac_call_constant(tac_call *c, tac_kind kind, int32_t value)
{
    return tac_constant_term(c->parser, kind, value, c->spot);
}
static inline tac_term tac_call_op(tac_call *c, tac_op op, tac_kind kind, tac_term a, tac_term b)
{
    return tac_op_term(c->parser, op, kind, (tac_term[]){a, b}, 2, c->spot);
}

/* The functions that ask about entities and the map (world_functions.c). */
tac_term tac_build_alive(tac_call *c);
tac_term tac_build_distance(tac_call *c);
tac_term tac_build_friends(tac_call *c);
tac_term tac_build_sees(tac_call *c);
tac_term tac_build_blocked(tac_call *c);
tac_term tac_build_reachable(tac_call *c);
/* Reads "x" or "y" of an entity's Position. */
tac_term tac_call_coordinate(tac_call *c, tac_term entity, const char *axis);

/* The functions of vectors (vector_functions.c). */
tac_term tac_build_vector(tac_call *c);
tac_term tac_build_vector_length(tac_call *c);
tac_term tac_build_angle(tac_call *c);
tac_term tac_build_direction(tac_call *c);
tac_term tac_build_dot(tac_call *c);
tac_term tac_build_cross(tac_call *c);
tac_term tac_build_rotate(tac_call *c);
tac_term tac_build_normalize(tac_call *c);
tac_term tac_build_limit(tac_call *c);
/* Replaces each vector among the arguments with its x and its y. */
void tac_call_spread_vectors(tac_call *c);

/* The functions that cast a ray (ray_functions.c). */
tac_term tac_build_ray_distance(tac_call *c);
tac_term tac_build_ray_hit(tac_call *c);

#endif
