/* The operations on long values. A long value is a fixed-point number of 64 bits, which an
 * expression may pass through on the way to its result. Where the operands and the result fit 32
 * bits, each operation gives what ops.h defines. */
#ifndef TAC_LOGIC_LONG_OPS_H
#define TAC_LOGIC_LONG_OPS_H

#include "logic/ops.h"

typedef int64_t tac_long;

/* Results stop here, and at its negative. It leaves room for a carry of either sign. Both limits
 * act as infinities: adding, multiplying, dividing or taking a root gives a limit again, except
 * with a factor or a divisor of 0. So a value that has passed them is reported as an overflow where
 * it is stored, and does not come back into range as a wrong number. */
#define TAC_LONG_MAX (INT64_MAX - (INT64_C(1) << 33))

static inline bool tac_long_fits(tac_long value) { return value == tac_int_wrap(value); }

/* Bytecode holds a long value as two 32-bit values: its low half, as a signed number, and a carry.
 * The carry is zero whenever the value fits 32 bits. */
static inline int32_t tac_carry_of_bits(uint64_t bits)
{
    return tac_int_wrap((int64_t)((bits + (UINT64_C(1) << 31)) >> 32));
}
static inline int32_t tac_long_carry(tac_long value) { return tac_carry_of_bits((uint64_t)value); }

static inline tac_long tac_long_limit(tac_long value)
{
    return value > TAC_LONG_MAX ? TAC_LONG_MAX : value < -TAC_LONG_MAX ? -TAC_LONG_MAX : value;
}

static inline tac_long tac_long_join(int32_t low, int32_t carry)
{
    return tac_long_limit(tac_max(carry, INT32_MIN + 1) * (INT64_C(1) << 32) + low);
}

/* Applies an operation. Unused operands are ignored. Tests of bits and of masks have no long
 * form. */
tac_long tac_long_apply(tac_op op, tac_long a, tac_long b, tac_long c);
/* Applies an operation to each of `count` sets of operands. */
void tac_long_apply_all(tac_op op, const tac_long *const in[3], tac_long *out, int32_t count);

/* A range of values, with both ends included. */
typedef struct tac_interval {
    tac_long low, high;
} tac_interval;

#define TAC_ANY_32_BITS ((tac_interval){INT32_MIN, INT32_MAX})
#define TAC_ANY_LONG ((tac_interval){-TAC_LONG_MAX, TAC_LONG_MAX})

static inline bool tac_interval_fits(tac_interval values)
{
    return tac_long_fits(values.low) && tac_long_fits(values.high);
}

/* Returns a range that holds every result of the operation on operands from the given ranges. */
tac_interval tac_long_range(tac_op op, const tac_interval in[3]);

#endif
