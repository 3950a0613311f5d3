/* Two-dimensional vectors of fixed-point numbers, with 64 bits so that they hold the difference of
 * any two positions. */
#ifndef TAC_NAV_VECTOR_H
#define TAC_NAV_VECTOR_H

#include "base/fixed.h"
#include <tactus/nav.h>

typedef struct tac_vector {
    int64_t x, y;
} tac_vector;

static inline int64_t tac_magnitude(int64_t value) { return value < 0 ? -value : value; }
static inline int64_t tac_clamp(int64_t value, int64_t low, int64_t high)
{
    value = value > high ? high : value;
    return value < low ? low : value;
}

static inline bool tac_xy_equal(tac_xy a, tac_xy b) { return a.x == b.x && a.y == b.y; }
static inline bool tac_xy_is_zero(tac_xy a) { return !(a.x | a.y); }
static inline tac_vector tac_vector_of(tac_xy a) { return (tac_vector){a.x, a.y}; }
static inline tac_vector tac_vector_between(tac_xy from, tac_xy to)
{
    return (tac_vector){(int64_t)to.x - from.x, (int64_t)to.y - from.y};
}

/* These two saturate. */
static inline tac_xy tac_xy_of(tac_vector v)
{
    return (tac_xy){tac_int_saturate(v.x), tac_int_saturate(v.y)};
}
static inline tac_xy tac_xy_moved(tac_xy at, tac_vector by)
{
    return tac_xy_of((tac_vector){at.x + by.x, at.y + by.y});
}

/* Whether the square of the vector's length is sure to fit in 64 bits. */
static inline bool tac_vector_is_narrow(tac_vector v)
{
    return !((uint64_t)((v.x + (1 << 30)) | (v.y + (1 << 30))) >> 31);
}

/* Returns the length, rounded down. If the squares would overflow, the result loses its last two
 * bits. */
static inline int64_t tac_vector_length(tac_vector v)
{
    if (tac_vector_is_narrow(v)) return tac_square_root((uint64_t)(v.x * v.x + v.y * v.y));
    v = (tac_vector){v.x / 4, v.y / 4};
    return 4 * (int64_t)tac_square_root((uint64_t)(v.x * v.x + v.y * v.y));
}

static inline int64_t tac_xy_distance(tac_xy a, tac_xy b)
{
    return tac_vector_length(tac_vector_between(a, b));
}

/* Whether the distance is at most `most`, which is not negative. */
static inline bool tac_xy_is_within(tac_xy a, tac_xy b, tac_fixed most)
{
    tac_vector v = tac_vector_between(a, b);
    if (!tac_vector_is_narrow(v)) return tac_vector_length(v) <= most;
    return v.x * v.x + v.y * v.y < ((int64_t)most + 1) * ((int64_t)most + 1);
}

/* Returns v * times / over, or zero if `over` is. `times` must be under 2^30. */
static inline tac_vector tac_vector_scale(tac_vector v, int64_t times, int64_t over)
{
    return over ? (tac_vector){v.x * times / over, v.y * times / over} : (tac_vector){0};
}

static inline tac_vector tac_vector_unit(tac_vector v)
{
    return tac_vector_scale(v, TAC_ONE, tac_vector_length(v));
}

static inline tac_vector tac_vector_limit(tac_vector v, int64_t most)
{
    if (tac_vector_is_narrow(v) && v.x * v.x + v.y * v.y <= most * most) return v;
    return tac_vector_scale(v, most, tac_vector_length(v));
}

/* Turns a vector a quarter turn to the right, where y runs down. */
static inline tac_vector tac_vector_right(tac_vector v) { return (tac_vector){-v.y, v.x}; }

/* The dot product: how far `v` goes in the direction of `unit`. */
static inline int64_t tac_vector_along(tac_vector v, tac_vector unit)
{
    return (v.x * unit.x + v.y * unit.y) / TAC_ONE;
}

static inline tac_xy tac_xy_right(tac_xy v) { return (tac_xy){-v.y, v.x}; }
static inline int64_t tac_xy_along(tac_xy v, tac_xy unit)
{
    return tac_vector_along(tac_vector_of(v), tac_vector_of(unit));
}

#endif
