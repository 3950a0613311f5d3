/* The fixed-point functions that are not public: those on 64-bit values, and decimal text. */
#ifndef TAC_BASE_FIXED_H
#define TAC_BASE_FIXED_H

#include <math.h>

#include <tactus/fixed.h>

/* Returns the square root, rounded down. It is exact although it uses floating point. Under 2^50 a
 * value is an exact double, and a root that is not whole is at least 2^-26 from a whole number,
 * which is several steps of a double; so rounding cannot carry it across. Above 2^50, floating
 * point only makes the first guess, and the loops correct it. */
static inline uint32_t tac_square_root(uint64_t value)
{
    if (value < UINT64_C(1) << 50) return (uint32_t)(int32_t)sqrt((double)(int64_t)value);
    double guess = sqrt((double)value);
    uint64_t root = guess < (double)UINT32_MAX ? (uint64_t)(int64_t)guess : UINT32_MAX;
    while (root * root > value) root--;
    while (root < UINT32_MAX && (root + 1) * (root + 1) <= value) root++;
    return (uint32_t)root;
}

/* Sine and cosine of a Q16.16 angle that may need more than 32 bits. It must not be INT64_MIN. */
tac_fixed tac_long_sin(int64_t angle);
tac_fixed tac_long_cos(int64_t angle);

/* Whether the length of (dx, dy), rounded down, is at most the radius. */
static inline bool tac_is_within(int64_t dx, int64_t dy, tac_fixed radius)
{
    int64_t beyond = (int64_t)radius + 1;
    return dx < beyond && -dx < beyond && dy < beyond && -dy < beyond &&
           dx * dx + dy * dy < beyond * beyond;
}

/* A fixed-point value written exactly in decimal, with at most 16 places and none if it is
 * whole. */
typedef struct tac_fixed_text {
    char text[24];
} tac_fixed_text;
tac_fixed_text tac_fixed_format(tac_fixed value);

/* These parse digits, after an optional sign in the first two. They return false for anything else,
 * or for a number that is out of range. A fraction rounds to the nearest step, and a half rounds
 * away from zero. */
bool tac_fixed_parse(const char *text, size_t length, tac_fixed *value);
bool tac_int_parse(const char *text, size_t length, int32_t *value);
bool tac_unsigned_parse(const char *text, size_t length, uint64_t *value);

#endif
