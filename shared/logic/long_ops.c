/* Implements the operations on long values. It works on magnitudes, in pieces, so it needs no
 * 128-bit type. */
#include "logic/long_ops.h"

#include "base/error.h"

#define LIMIT ((uint64_t)TAC_LONG_MAX)

static inline uint64_t size_of(tac_long a) { return (uint64_t)(a < 0 ? -a : a); }

static inline tac_long with_sign(uint64_t size, bool is_negative)
{
    tac_long value = (tac_long)(size < LIMIT ? size : LIMIT);
    return is_negative ? -value : value;
}

static inline bool is_infinite(tac_long a) { return size_of(a) == LIMIT; }
static inline tac_long least(tac_long a, tac_long b) { return a < b ? a : b; }
static inline tac_long greatest(tac_long a, tac_long b) { return a > b ? a : b; }

static inline tac_long add(tac_long a, tac_long b)
{
    tac_long sum = 0;
    if (is_infinite(a) || is_infinite(b)) return is_infinite(a) ? a : b;
    return __builtin_add_overflow(a, b, &sum) ? with_sign(LIMIT, a < 0) : tac_long_limit(sum);
}

static inline uint64_t product(uint64_t a, uint64_t b)
{
    uint64_t result = 0;
    return __builtin_mul_overflow(a, b, &result) || result > LIMIT ? LIMIT : result;
}

static inline tac_long multiply(tac_long a, tac_long b)
{
    return with_sign(product(size_of(a), size_of(b)), (a < 0) != (b < 0));
}

static inline tac_long fixed_multiply(tac_long a, tac_long b)
{
    if (tac_long_fits(a) && tac_long_fits(b)) return a * b / TAC_ONE;
    if (is_infinite(a) || is_infinite(b)) return multiply(a, b);
    uint64_t x = size_of(a);
    uint64_t y = size_of(b);
    uint64_t of_fraction = x % TAC_ONE * (y / TAC_ONE) + x % TAC_ONE * (y % TAC_ONE) / TAC_ONE;
    return with_sign(product(x / TAC_ONE, y) + of_fraction, (a < 0) != (b < 0));
}

static inline tac_long divide(tac_long a, tac_long b)
{
    return !b ? 0 : is_infinite(a) ? multiply(a, b) : a / b;
}

static tac_long fixed_divide(tac_long a, tac_long b)
{
    if (!b || is_infinite(a)) return divide(a, b);
    if (size_of(a) < LIMIT / TAC_ONE) return a * TAC_ONE / b;
    uint64_t divisor = size_of(b);
    uint64_t remainder = size_of(a) % divisor;
    uint64_t fraction = 0;
    for (int bit = 0; bit < 16; bit++) {
        remainder *= 2;
        fraction = 2 * fraction + (remainder >= divisor);
        remainder -= remainder >= divisor ? divisor : 0;
    }
    return with_sign(product(size_of(a) / divisor, TAC_ONE) + fraction, (a < 0) != (b < 0));
}

/* How many bits a magnitude must be shifted down, to have no more than `bits` bits. */
static int excess_bits(uint64_t size, int bits)
{
    return tac_max(64 - __builtin_clzll(size | 1) - bits, 0);
}

/* The next three functions give a large result to at least 31 significant bits. */

static tac_long root(tac_long a)
{
    if (a == TAC_LONG_MAX) return a;
    int half = (excess_bits(size_of(a), 48) + 1) / 2;
    return a > 0 ? (tac_long)tac_square_root((uint64_t)a >> 2 * half << 16) << half : 0;
}

static tac_long length(tac_long a, tac_long b)
{
    if (is_infinite(a) || is_infinite(b)) return TAC_LONG_MAX;
    int shift = excess_bits(size_of(a) | size_of(b), 31);
    uint64_t x = size_of(a) >> shift;
    uint64_t y = size_of(b) >> shift;
    return with_sign(product(tac_square_root(x * x + y * y), UINT64_C(1) << shift), false);
}

static tac_long angle(tac_long y, tac_long x)
{
    tac_long scale = tac_long_fits(y) && tac_long_fits(x)
                         ? 1
                         : INT64_C(1) << excess_bits(size_of(y) | size_of(x), 31);
    return tac_fixed_atan2((tac_fixed)(y / scale), (tac_fixed)(x / scale));
}

static tac_long between(tac_long draw, tac_long low, tac_long high)
{
    uint64_t span = (uint64_t)greatest(low, high) - (uint64_t)low;
    uint64_t share = (uint32_t)draw;
    uint64_t offset = (span >> 32) * share + ((span & UINT32_MAX) * share >> 32);
    return low + (tac_long)(offset / 2) + (tac_long)(offset - offset / 2);
}

static inline tac_long floor_of(tac_long a) { return a / TAC_ONE - (a % TAC_ONE < 0); }

/* Each operation and its result. An int that comes from rounding wraps, as any int does. */
#define LONG_OPS(OP)                                                                               \
    OP(COPY, a)                                                                                    \
    OP(ADD, add(a, b))                                                                             \
    OP(SUBTRACT, add(a, -b))                                                                       \
    OP(MULTIPLY, multiply(a, b))                                                                   \
    OP(DIVIDE, divide(a, b))                                                                       \
    OP(REMAINDER, b ? a % b : 0)                                                                   \
    OP(FIXED_MULTIPLY, fixed_multiply(a, b))                                                       \
    OP(FIXED_DIVIDE, fixed_divide(a, b))                                                           \
    OP(INT_OVER_FIXED, fixed_divide(multiply(a, TAC_ONE), b))                                      \
    OP(MIN, least(a, b))                                                                           \
    OP(MAX, greatest(a, b))                                                                        \
    OP(ABS, greatest(a, -a))                                                                       \
    OP(EQUAL, a == b)                                                                              \
    OP(NOT_EQUAL, a != b)                                                                          \
    OP(LESS, a < b)                                                                                \
    OP(LESS_OR_EQUAL, a <= b)                                                                      \
    OP(COMPARE_MIXED, (multiply(a, TAC_ONE) > b) - (multiply(a, TAC_ONE) < b))                     \
    OP(SELECT, a ? b : c)                                                                          \
    OP(TO_FIXED, multiply(a, TAC_ONE))                                                             \
    OP(FLOOR, tac_int_wrap(floor_of(a)))                                                           \
    OP(CEILING, tac_int_wrap(-floor_of(-a)))                                                       \
    OP(TRUNCATE, tac_int_wrap(a / TAC_ONE))                                                        \
    OP(ROUND, tac_int_wrap(a / TAC_ONE + a % TAC_ONE / (TAC_ONE / 2)))                             \
    OP(SQRT, root(a))                                                                              \
    OP(INT_SQRT, root(multiply(a, TAC_ONE)))                                                       \
    OP(SIN, tac_long_sin(a))                                                                       \
    OP(COS, tac_long_cos(a))                                                                       \
    OP(ATAN2, angle(a, b))                                                                         \
    OP(GAP, greatest(add(a, -b), add(b, -a)))                                                      \
    OP(LENGTH, length(a, b))                                                                       \
    OP(BETWEEN, between(a, b, c))                                                                  \
    OP(FIT, tac_int_saturate(a))                                                                   \
    OP(LOW_HALF, tac_int_wrap(a))                                                                  \
    OP(CARRY, tac_long_carry(a))                                                                   \
    OP(JOIN, tac_long_join(tac_int_wrap(a), tac_int_wrap(b)))

#define LOOP(name, result)                                                                         \
    static void loop_##name(const tac_long *const in[3], tac_long *out, int32_t count)             \
    {                                                                                              \
        for (int32_t i = 0; i < count; i++) {                                                      \
            tac_long a = in[0][i];                                                                 \
            tac_long b = in[1][i];                                                                 \
            tac_long c = in[2][i];                                                                 \
            (void)b;                                                                               \
            (void)c;                                                                               \
            out[i] = (result);                                                                     \
        }                                                                                          \
    }
LONG_OPS(LOOP)

#define ENTRY(name, result) [TAC_OP_##name] = loop_##name,
void tac_long_apply_all(tac_op op, const tac_long *const in[3], tac_long *out, int32_t count)
{
    static void (*const loops[TAC_OP_COUNT])(const tac_long *const[3], tac_long *,
                                             int32_t) = {LONG_OPS(ENTRY)};
    TAC_ASSERT(loops[op]);
    loops[op](in, out, count);
}

tac_long tac_long_apply(tac_op op, tac_long a, tac_long b, tac_long c)
{
    tac_long result = 0;
    tac_long_apply_all(op, (const tac_long *const[]){&a, &b, &c}, &result, 1);
    return result;
}

static tac_long widest(tac_interval a) { return greatest(-a.low, a.high); }

/* The range of an operation that is monotonic in each operand, so that its extremes are at the
 * corners. */
static tac_interval between_corners(tac_op op, tac_interval a, tac_interval b)
{
    tac_interval range = {TAC_LONG_MAX, -TAC_LONG_MAX};
    for (int corner = 0; corner < 4; corner++) {
        tac_long value =
            tac_long_apply(op, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, 0);
        range = (tac_interval){least(range.low, value), greatest(range.high, value)};
    }
    return range;
}

tac_interval tac_long_range(tac_op op, const tac_interval in[3])
{
    const tac_interval a = in[0];
    const tac_interval b = in[1];
    switch (op) {
    case TAC_OP_DIVIDE:
    case TAC_OP_FIXED_DIVIDE:
    case TAC_OP_INT_OVER_FIXED:
        if (b.low > 0 || b.high < 0) return between_corners(op, a, b);
        return between_corners(op, (tac_interval){-widest(a), widest(a)}, (tac_interval){1, 1});
    case TAC_OP_FLOOR:
    case TAC_OP_CEILING:
    case TAC_OP_TRUNCATE:
    case TAC_OP_ROUND:
        return widest(a) / TAC_ONE < INT32_MAX ? between_corners(op, a, b) : TAC_ANY_32_BITS;
    case TAC_OP_COPY:
    case TAC_OP_FIT:
    case TAC_OP_ADD:
    case TAC_OP_SUBTRACT:
    case TAC_OP_MULTIPLY:
    case TAC_OP_FIXED_MULTIPLY:
    case TAC_OP_MIN:
    case TAC_OP_MAX:
    case TAC_OP_TO_FIXED:
    case TAC_OP_SQRT:
    case TAC_OP_INT_SQRT: return between_corners(op, a, b);
    case TAC_OP_ABS: return (tac_interval){0, widest(a)};
    case TAC_OP_REMAINDER:
        return (tac_interval){a.low < 0 ? -least(widest(a), greatest(widest(b) - 1, 0)) : 0,
                              least(widest(a), greatest(widest(b) - 1, 0))};
    case TAC_OP_GAP:
    case TAC_OP_LENGTH: return (tac_interval){0, add(widest(a), widest(b))};
    case TAC_OP_SELECT:
        return (tac_interval){least(b.low, in[2].low), greatest(b.high, in[2].high)};
    case TAC_OP_BETWEEN: return (tac_interval){b.low, greatest(b.high, in[2].high)};
    case TAC_OP_SIN:
    case TAC_OP_COS: return (tac_interval){-TAC_ONE, TAC_ONE};
    case TAC_OP_ATAN2: return (tac_interval){-TAC_PI, TAC_PI};
    case TAC_OP_JOIN: return TAC_ANY_LONG;
    default: return TAC_ANY_32_BITS;
    }
}
