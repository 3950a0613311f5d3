/* The arithmetic of a simulation: 32-bit integers and Q16.16, with every case defined.
 *
 * Results that do not fit wrap, unless a comment says that they saturate. Products and quotients
 * round toward zero, so that mirrored positions stay mirrored and a damped speed reaches zero from
 * both sides. Division by zero gives zero. */
#ifndef TACTUS_FIXED_H
#define TACTUS_FIXED_H

#include <tactus/base.h>

/* A Q16.16 number: its value times TAC_ONE. */
typedef int32_t tac_fixed;

enum { TAC_ONE = 65536, TAC_PI = 205887 };

/* Returns the low 32 bits as a signed number. */
static inline int32_t tac_int_wrap(int64_t value)
{
    uint32_t low = (uint32_t)value;
    return low <= INT32_MAX ? (int32_t)low : -(int32_t)~low - 1;
}

/* Returns the nearest value that fits in 32 bits. */
static inline int32_t tac_int_saturate(int64_t value)
{
    return value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

/* Addition, subtraction and remainder are the same for ints and for fixed-point values. A remainder
 * has the sign of `a`, and is zero if `b` is. */
static inline int32_t tac_int_add(int32_t a, int32_t b) { return tac_int_wrap((int64_t)a + b); }
static inline int32_t tac_int_subtract(int32_t a, int32_t b)
{
    return tac_int_wrap((int64_t)a - b);
}
static inline int32_t tac_int_remainder(int32_t a, int32_t b)
{
    return b == 0 || b == -1 ? 0 : a % b;
}

/* These two multiply and divide ints. */
static inline int32_t tac_int_multiply(int32_t a, int32_t b)
{
    return tac_int_wrap((int64_t)a * b);
}
static inline int32_t tac_int_divide(int32_t a, int32_t b)
{
    return b ? tac_int_wrap((int64_t)a / b) : 0;
}

/* Converts an int to fixed point, and saturates. */
static inline tac_fixed tac_fixed_from_int(int32_t a)
{
    return tac_int_saturate((int64_t)a * TAC_ONE);
}

/* Returns the greatest int that is not above `a`. */
static inline int32_t tac_fixed_floor(tac_fixed a)
{
    return (int32_t)(((uint32_t)a ^ 0x80000000U) >> 16) - 32768;
}

/* These two multiply and divide fixed-point values. */
static inline tac_fixed tac_fixed_multiply(tac_fixed a, tac_fixed b)
{
    return tac_int_wrap((int64_t)a * b / TAC_ONE);
}

static inline tac_fixed tac_fixed_divide(tac_fixed a, tac_fixed b)
{
    return b ? tac_int_wrap((int64_t)a * TAC_ONE / b) : 0;
}

/* Returns the square root, rounded down. The root of a negative number is zero. */
TAC_API tac_fixed tac_fixed_sqrt(tac_fixed a);

/* Returns the distance from (x0, y0) to (x1, y1), rounded down. It saturates, and nothing overflows
 * on the way. */
TAC_API tac_fixed tac_fixed_distance(tac_fixed x0, tac_fixed y0, tac_fixed x1, tac_fixed y1);

/* Sine, cosine and the angle of (x, y). Angles are in radians. Results are within one step
 * (1/65536) of the true value. */
TAC_API tac_fixed tac_fixed_sin(tac_fixed angle);
TAC_API tac_fixed tac_fixed_cos(tac_fixed angle);
TAC_API tac_fixed tac_fixed_atan2(tac_fixed y, tac_fixed x);

#endif
