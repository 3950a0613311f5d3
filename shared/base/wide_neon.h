/* The vector type and its operations in NEON, as two registers of four lanes. Include base/wide.h,
 * and not this. wide_avx2.h documents the operations. */
#ifndef TAC_BASE_WIDE_NEON_H
#define TAC_BASE_WIDE_NEON_H

#include <arm_neon.h>

#include "base/simd.h"

typedef struct tac_wide {
    int32x4_t low, high;
} tac_wide;

typedef struct tac_wide_real {
    float32x4_t low, high;
} tac_wide_real;

#define NEON_SIGNED(a) vreinterpretq_s32_u32(a)
#define NEON_UNSIGNED(a) vreinterpretq_u32_s32(a)

/* NEON_n defines a function of n operands. `result` is what it does to one half of `a`, `b` and
 * `c`. */
#define NEON_1(to, name, from, result)                                                             \
    static inline __typeof__((to){0}.low) neon_##name(__typeof__((from){0}.low) a)                 \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    static inline to name(from a) { return (to){neon_##name(a.low), neon_##name(a.high)}; }
#define NEON_2(type, name, result)                                                                 \
    static inline __typeof__((type){0}.low)                                                        \
        neon_##name(__typeof__((type){0}.low) a, __typeof__(a) b)                                  \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    static inline type name(type a, type b)                                                        \
    {                                                                                              \
        return (type){neon_##name(a.low, b.low), neon_##name(a.high, b.high)};                     \
    }
#define NEON_3(type, name, result)                                                                 \
    static inline __typeof__((type){0}.low)                                                        \
        neon_##name(__typeof__((type){0}.low) a, __typeof__(a) b, __typeof__(a) c)                 \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    static inline type name(type a, type b, type c)                                                \
    {                                                                                              \
        return (type){neon_##name(a.low, b.low, c.low), neon_##name(a.high, b.high, c.high)};      \
    }

static inline tac_wide wide_load(const int32_t *from)
{
    return (tac_wide){vld1q_s32(from), vld1q_s32(from + 4)};
}
static inline void wide_store(int32_t *to, tac_wide a)
{
    vst1q_s32(to, a.low);
    vst1q_s32(to + 4, a.high);
}
static inline tac_wide wide_load_bytes(const void *from)
{
    uint16x8_t halves = vmovl_u8(vld1_u8(from));
    return (tac_wide){NEON_SIGNED(vmovl_u16(vget_low_u16(halves))),
                      NEON_SIGNED(vmovl_high_u16(halves))};
}
static inline tac_wide wide_of(int32_t value)
{
    return (tac_wide){vdupq_n_s32(value), vdupq_n_s32(value)};
}
static inline tac_wide wide_lane_numbers(void) { return (tac_wide){{0, 1, 2, 3}, {4, 5, 6, 7}}; }

/* These three use unsigned forms, because the signed forms are C's operators, whose overflow is
 * undefined. */
NEON_2(tac_wide, wide_add, NEON_SIGNED(vaddq_u32(NEON_UNSIGNED(a), NEON_UNSIGNED(b))))
NEON_2(tac_wide, wide_subtract, NEON_SIGNED(vsubq_u32(NEON_UNSIGNED(a), NEON_UNSIGNED(b))))
NEON_2(tac_wide, wide_multiply, NEON_SIGNED(vmulq_u32(NEON_UNSIGNED(a), NEON_UNSIGNED(b))))
NEON_2(tac_wide, wide_min, vminq_s32(a, b))
NEON_2(tac_wide, wide_max, vmaxq_s32(a, b))
NEON_2(tac_wide, wide_min_unsigned, NEON_SIGNED(vminq_u32(NEON_UNSIGNED(a), NEON_UNSIGNED(b))))
NEON_2(tac_wide, wide_max_unsigned, NEON_SIGNED(vmaxq_u32(NEON_UNSIGNED(a), NEON_UNSIGNED(b))))
NEON_1(tac_wide, wide_abs, tac_wide, vabsq_s32(a))
NEON_2(tac_wide, wide_and, vandq_s32(a, b))
NEON_2(tac_wide, wide_or, vorrq_s32(a, b))
NEON_2(tac_wide, wide_xor, veorq_s32(a, b))
NEON_2(tac_wide, wide_unless, vbicq_s32(b, a))
NEON_2(tac_wide, wide_shift_right_each, NEON_SIGNED(vshlq_u32(NEON_UNSIGNED(a), vnegq_s32(b))))
NEON_2(tac_wide, wide_shift_signed, vshlq_s32(a, b)) /* leftward, unless `b` is negative */
NEON_2(tac_wide, wide_equal, NEON_SIGNED(vceqq_s32(a, b)))
NEON_2(tac_wide, wide_less, NEON_SIGNED(vcltq_s32(a, b)))
NEON_3(tac_wide, wide_select, vbslq_s32(NEON_UNSIGNED(a), b, c))

static inline tac_wide wide_shift_left(tac_wide a, int bits)
{
    return wide_shift_signed(a, wide_of(bits));
}
static inline tac_wide wide_shift_right(tac_wide a, int bits)
{
    return wide_shift_right_each(a, wide_of(bits));
}
static inline tac_wide wide_shift_right_signed(tac_wide a, int bits)
{
    return wide_shift_signed(a, wide_of(-bits));
}
static inline tac_wide wide_signed_as(tac_wide a, tac_wide sign)
{
    return wide_multiply(a, wide_max(wide_min(sign, wide_of(1)), wide_of(-1)));
}

static inline int32_t wide_sum(tac_wide a) { return vaddvq_s32(neon_wide_add(a.low, a.high)); }

static inline unsigned wide_bits(tac_wide mask)
{
    return (unsigned)wide_sum(wide_shift_signed(wide_shift_right(mask, 31), wide_lane_numbers()));
}

static inline uint32_t wide_bits_of_four(const tac_wide masks[4])
{
    return wide_bits(masks[0]) | wide_bits(masks[1]) << 8 | wide_bits(masks[2]) << 16 |
           wide_bits(masks[3]) << 24;
}

static inline tac_wide wide_running_sum(tac_wide a)
{
    const int32x4_t zero = vdupq_n_s32(0);
    a = wide_add(a, (tac_wide){vextq_s32(zero, a.low, 3), vextq_s32(zero, a.high, 3)});
    a = wide_add(a, (tac_wide){vextq_s32(zero, a.low, 2), vextq_s32(zero, a.high, 2)});
    return wide_add(a, (tac_wide){zero, vdupq_laneq_s32(a.low, 3)});
}

static inline tac_wide wide_pick(tac_wide a, tac_wide lanes)
{
    uint8x16x2_t table = {{vreinterpretq_u8_s32(a.low), vreinterpretq_u8_s32(a.high)}};
    tac_wide bytes = wide_add(wide_multiply(lanes, wide_of(0x04040404)), wide_of(0x03020100));
    return (tac_wide){vreinterpretq_s32_u8(vqtbl2q_u8(table, vreinterpretq_u8_s32(bytes.low))),
                      vreinterpretq_s32_u8(vqtbl2q_u8(table, vreinterpretq_u8_s32(bytes.high)))};
}

/* Interleaving the rows twice transposes them. */
static inline void wide_transpose(const tac_wide from[4], tac_wide to[4])
{
    tac_wide rows[4] = {from[0], from[1], from[2], from[3]};
    for (int round = 0; round < 2; round++) {
        for (ptrdiff_t i = 0; i < 2; i++) {
            to[2 * i] = (tac_wide){vzip1q_s32(rows[i].low, rows[i + 2].low),
                                   vzip1q_s32(rows[i].high, rows[i + 2].high)};
            to[2 * i + 1] = (tac_wide){vzip2q_s32(rows[i].low, rows[i + 2].low),
                                       vzip2q_s32(rows[i].high, rows[i + 2].high)};
        }
        for (int i = 0; i < 4; i++) rows[i] = to[i];
    }
}

static inline tac_wide wide_load_halves(const int32_t *low, const int32_t *high)
{
    return (tac_wide){vld1q_s32(low), vld1q_s32(high)};
}
static inline void wide_store_halves(int32_t *low, int32_t *high, tac_wide a)
{
    vst1q_s32(low, a.low);
    vst1q_s32(high, a.high);
}

static inline tac_wide wide_load_last_members(const int32_t *records)
{
    return (tac_wide){vld4q_s32(records).val[3], vld4q_s32(records + 16).val[3]};
}

/* --- Pairs of 16-bit values. */

#define NEON_PAIRS(a) vreinterpretq_s16_s32(a)
NEON_2(tac_wide, pairs_add, vreinterpretq_s32_s16(vqaddq_s16(NEON_PAIRS(a), NEON_PAIRS(b))))
NEON_2(tac_wide, pairs_subtract, vreinterpretq_s32_s16(vqsubq_s16(NEON_PAIRS(a), NEON_PAIRS(b))))
NEON_2(tac_wide, pairs_less, vreinterpretq_s32_u16(vcltq_s16(NEON_PAIRS(a), NEON_PAIRS(b))))
NEON_1(tac_wide, pairs_square, tac_wide,
       vpaddq_s32(vmull_s16(vget_low_s16(NEON_PAIRS(a)), vget_low_s16(NEON_PAIRS(a))),
                  vmull_high_s16(NEON_PAIRS(a), NEON_PAIRS(a))))

typedef struct wide_quantizer {
    int32x4_t leftward, origin;
} wide_quantizer;

static inline wide_quantizer wide_quantizer_of(int32_t shift, const int32_t origin[2])
{
    return (wide_quantizer){vdupq_n_s32(-shift), vcombine_s32(vld1_s32(origin), vld1_s32(origin))};
}

static inline int16x4_t neon_quantize(int32x4_t two_pairs, wide_quantizer quantizer)
{
    return vqmovn_s32(
        neon_wide_subtract(vshlq_s32(two_pairs, quantizer.leftward), quantizer.origin));
}

static inline int32x4_t neon_four_pairs(const int32_t *records, wide_quantizer quantizer)
{
    return vreinterpretq_s32_s16(vcombine_s16(
        neon_quantize(vcombine_s32(vld1_s32(records), vld1_s32(records + 4)), quantizer),
        neon_quantize(vcombine_s32(vld1_s32(records + 8), vld1_s32(records + 12)), quantizer)));
}

static inline tac_wide pairs_load(const int32_t *records, wide_quantizer quantizer)
{
    return (tac_wide){neon_four_pairs(records, quantizer),
                      neon_four_pairs(records + 16, quantizer)};
}

static inline void pairs_load_halves(const int32_t halves[4], wide_quantizer quantizer,
                                     tac_wide pairs[2])
{
    quantizer.leftward = vaddq_s32(quantizer.leftward, vdupq_n_s32(1));
    int32x2_t both = vreinterpret_s32_s16(neon_quantize(vld1q_s32(halves), quantizer));
    pairs[0] = wide_of(vget_lane_s32(both, 0));
    pairs[1] = wide_of(vget_lane_s32(both, 1));
}

/* --- Operations that need 64 bits, two lanes at a time. */

static inline int32x2_t neon_pair(tac_wide a, int which)
{
    int32x4_t half = which < 2 ? a.low : a.high;
    return which % 2 ? vget_high_s32(half) : vget_low_s32(half);
}

/* Makes one vector from the low 32 bits of each of eight values. */
static inline tac_wide neon_join(const int64x2_t pairs[4])
{
    return (tac_wide){vmovn_high_s64(vmovn_s64(pairs[0]), pairs[1]),
                      vmovn_high_s64(vmovn_s64(pairs[2]), pairs[3])};
}

static inline float64x2_t neon_doubles(tac_wide a, int which)
{
    return vcvtq_f64_s64(vmovl_s32(neon_pair(a, which)));
}

static inline int64x2_t neon_products(tac_wide a, tac_wide b, int which)
{
    return vmull_s32(neon_pair(a, which), neon_pair(b, which));
}

static inline tac_wide wide_multiply_shifted(tac_wide a, tac_wide b, int shift)
{
    int64x2_t pairs[4];
    for (int i = 0; i < 4; i++) {
        uint64x2_t product =
            vmull_u32(vreinterpret_u32_s32(neon_pair(a, i)), vreinterpret_u32_s32(neon_pair(b, i)));
        pairs[i] = vreinterpretq_s64_u64(vshlq_u64(product, vdupq_n_s64(-shift)));
    }
    return neon_join(pairs);
}

static inline tac_wide wide_divide(tac_wide a, tac_wide b, double scale)
{
    int64x2_t pairs[4];
    for (int i = 0; i < 4; i++)
        pairs[i] =
            vcvtq_s64_f64(vdivq_f64(vmulq_n_f64(neon_doubles(a, i), scale), neon_doubles(b, i)));
    return wide_unless(wide_equal(b, wide_of(0)), neon_join(pairs));
}

static inline tac_wide wide_root_of_products(tac_wide a, tac_wide b, tac_wide c, tac_wide d)
{
    int64x2_t pairs[4];
    for (int i = 0; i < 4; i++)
        pairs[i] = vcvtq_s64_f64(
            vsqrtq_f64(vcvtq_f64_s64(vaddq_s64(neon_products(a, b, i), neon_products(c, d, i)))));
    return neon_join(pairs);
}

static inline tac_wide wide_root_error(tac_wide x, tac_wide y, tac_wide root)
{
    int64x2_t pairs[4];
    for (int i = 0; i < 4; i++) {
        int64x2_t left_over = vsubq_s64(vaddq_s64(neon_products(x, x, i), neon_products(y, y, i)),
                                        neon_products(root, root, i));
        pairs[i] = vreinterpretq_s64_u64(vsubq_u64(
            vcltzq_s64(left_over), vcgtq_s64(left_over, neon_products(root, wide_of(2), i))));
    }
    return neon_join(pairs);
}

/* --- Floats. */

static inline tac_wide_real real_of(float value)
{
    return (tac_wide_real){vdupq_n_f32(value), vdupq_n_f32(value)};
}
NEON_1(tac_wide_real, real_from_wide, tac_wide, vcvtq_f32_s32(a))
NEON_1(tac_wide, real_truncate, tac_wide_real, vcvtq_s32_f32(a))
NEON_1(tac_wide, real_bits, tac_wide_real, vreinterpretq_s32_f32(a))
NEON_1(tac_wide_real, real_from_bits, tac_wide, vreinterpretq_f32_s32(a))
NEON_1(tac_wide_real, real_sqrt, tac_wide_real, vsqrtq_f32(a))
NEON_2(tac_wide_real, real_multiply, vmulq_f32(a, b))
NEON_2(tac_wide_real, real_divide, vdivq_f32(a, b))
NEON_3(tac_wide_real, real_multiply_add, vfmaq_f32(c, a, b))

#endif
