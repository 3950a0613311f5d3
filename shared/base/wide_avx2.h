/* The vector type and its operations in AVX2. Include base/wide.h, and not this. */
#ifndef TAC_BASE_WIDE_AVX2_H
#define TAC_BASE_WIDE_AVX2_H

#include <immintrin.h>

#include "base/simd.h"

typedef __m256i tac_wide;
typedef __m256 tac_wide_real;

static inline tac_wide wide_load(const int32_t *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}
static inline void wide_store(int32_t *to, tac_wide a) { _mm256_storeu_si256((__m256i *)to, a); }
static inline tac_wide wide_load_bytes(const void *from)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64(from));
}
static inline tac_wide wide_of(int32_t value) { return _mm256_set1_epi32(value); }
static inline tac_wide wide_lane_numbers(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }

static inline tac_wide wide_add(tac_wide a, tac_wide b) { return _mm256_add_epi32(a, b); }
static inline tac_wide wide_subtract(tac_wide a, tac_wide b) { return _mm256_sub_epi32(a, b); }
static inline tac_wide wide_multiply(tac_wide a, tac_wide b) { return _mm256_mullo_epi32(a, b); }
static inline tac_wide wide_min(tac_wide a, tac_wide b) { return _mm256_min_epi32(a, b); }
static inline tac_wide wide_max(tac_wide a, tac_wide b) { return _mm256_max_epi32(a, b); }
static inline tac_wide wide_min_unsigned(tac_wide a, tac_wide b) { return _mm256_min_epu32(a, b); }
static inline tac_wide wide_max_unsigned(tac_wide a, tac_wide b) { return _mm256_max_epu32(a, b); }
static inline tac_wide wide_abs(tac_wide a) { return _mm256_abs_epi32(a); }
/* `a`, negated where `sign` is negative, and zero where it is zero. */
static inline tac_wide wide_signed_as(tac_wide a, tac_wide sign)
{
    return _mm256_sign_epi32(a, sign);
}
static inline tac_wide wide_and(tac_wide a, tac_wide b) { return _mm256_and_si256(a, b); }
static inline tac_wide wide_or(tac_wide a, tac_wide b) { return _mm256_or_si256(a, b); }
static inline tac_wide wide_xor(tac_wide a, tac_wide b) { return _mm256_xor_si256(a, b); }
/* `a`, but zero where `mask` is set. */
static inline tac_wide wide_unless(tac_wide mask, tac_wide a)
{
    return _mm256_andnot_si256(mask, a);
}
static inline tac_wide wide_shift_left(tac_wide a, int bits) { return _mm256_slli_epi32(a, bits); }
static inline tac_wide wide_shift_right(tac_wide a, int bits) { return _mm256_srli_epi32(a, bits); }
static inline tac_wide wide_shift_right_signed(tac_wide a, int bits)
{
    return _mm256_srai_epi32(a, bits);
}
static inline tac_wide wide_shift_right_each(tac_wide a, tac_wide bits)
{
    return _mm256_srlv_epi32(a, bits);
}
static inline tac_wide wide_equal(tac_wide a, tac_wide b) { return _mm256_cmpeq_epi32(a, b); }
static inline tac_wide wide_less(tac_wide a, tac_wide b) { return _mm256_cmpgt_epi32(b, a); }
static inline tac_wide wide_select(tac_wide mask, tac_wide yes, tac_wide no)
{
    return _mm256_blendv_epi8(no, yes, mask);
}
/* Bit n is set if lane n of the mask is. */
static inline unsigned wide_bits(tac_wide mask)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}

/* The same for four masks: bit 8m + n is lane n of mask m. */
static inline uint32_t wide_bits_of_four(const tac_wide masks[4])
{
    tac_wide bytes = _mm256_packs_epi16(_mm256_packs_epi32(masks[0], masks[1]),
                                        _mm256_packs_epi32(masks[2], masks[3]));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

static inline int32_t wide_sum(tac_wide a)
{
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

/* Lane n is the sum of lanes 0 to n. */
static inline tac_wide wide_running_sum(tac_wide a)
{
    a = _mm256_add_epi32(a, _mm256_slli_si256(a, 4));
    a = _mm256_add_epi32(a, _mm256_slli_si256(a, 8));
    return _mm256_add_epi32(a, _mm256_shuffle_epi32(_mm256_permute2x128_si256(a, a, 0x08), 0xff));
}

/* Lane n is the lane of `a` that lane n of `lanes` names. */
static inline tac_wide wide_pick(tac_wide a, tac_wide lanes)
{
    return _mm256_permutevar8x32_epi32(a, lanes);
}

/* Transposes each half as a 4 by 4 matrix, so that four records become four members, or the
 * reverse. */
static inline void wide_transpose(const tac_wide from[4], tac_wide to[4])
{
    tac_wide low[2] = {_mm256_unpacklo_epi32(from[0], from[1]),
                       _mm256_unpacklo_epi32(from[2], from[3])};
    tac_wide high[2] = {_mm256_unpackhi_epi32(from[0], from[1]),
                        _mm256_unpackhi_epi32(from[2], from[3])};
    to[0] = _mm256_unpacklo_epi64(low[0], low[1]);
    to[1] = _mm256_unpackhi_epi64(low[0], low[1]);
    to[2] = _mm256_unpacklo_epi64(high[0], high[1]);
    to[3] = _mm256_unpackhi_epi64(high[0], high[1]);
}

/* Loads the low four lanes from one address, and the high four from another. */
static inline tac_wide wide_load_halves(const int32_t *low, const int32_t *high)
{
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}
static inline void wide_store_halves(int32_t *low, int32_t *high, tac_wide a)
{
    _mm256_storeu2_m128i((__m128i *)high, (__m128i *)low, a);
}

/* Thirty-two bits of the unsigned 64-bit product, from bit `shift` up. */
static inline tac_wide wide_multiply_shifted(tac_wide a, tac_wide b, int shift)
{
    tac_wide even = _mm256_mul_epu32(a, b);
    tac_wide odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), _mm256_srli_epi64(b, 32));
    return _mm256_blend_epi32(_mm256_srli_epi64(even, shift), _mm256_slli_epi64(odd, 32 - shift),
                              0xaa);
}

/* Loads the last member of each of eight consecutive records of four values. */
static inline tac_wide wide_load_last_members(const int32_t *records)
{
    tac_wide low = _mm256_unpackhi_epi32(wide_load(records), wide_load(records + 8));
    tac_wide high = _mm256_unpackhi_epi32(wide_load(records + 16), wide_load(records + 24));
    return wide_pick(_mm256_unpackhi_epi64(low, high), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* --- Pairs: each lane holds two 16-bit values, the first in its low half. Sums saturate. */

static inline tac_wide pairs_add(tac_wide a, tac_wide b) { return _mm256_adds_epi16(a, b); }
static inline tac_wide pairs_subtract(tac_wide a, tac_wide b) { return _mm256_subs_epi16(a, b); }
static inline tac_wide pairs_less(tac_wide a, tac_wide b) { return _mm256_cmpgt_epi16(b, a); }
/* The sum of the two squares, unsigned. */
static inline tac_wide pairs_square(tac_wide a) { return _mm256_madd_epi16(a, a); }

/* A quantizer turns two 32-bit coordinates into a pair. It shifts each right, subtracts its origin,
 * and saturates the result to 16 bits. */
typedef struct wide_quantizer {
    tac_wide shift, origin;
} wide_quantizer;

static inline wide_quantizer wide_quantizer_of(int32_t shift, const int32_t origin[2])
{
    return (wide_quantizer){wide_of(shift), _mm256_broadcastq_epi64(_mm_loadu_si64(origin))};
}

static inline tac_wide pairs_quantize(tac_wide a, wide_quantizer quantizer)
{
    return _mm256_sub_epi32(_mm256_srav_epi32(a, quantizer.shift), quantizer.origin);
}

/* Quantizes the first two members of each of eight consecutive records of four values. */
static inline tac_wide pairs_load(const int32_t *records, wide_quantizer quantizer)
{
    tac_wide low = _mm256_unpacklo_epi64(wide_load(records), wide_load(records + 8));
    tac_wide high = _mm256_unpacklo_epi64(wide_load(records + 16), wide_load(records + 24));
    return wide_pick(
        _mm256_packs_epi32(pairs_quantize(low, quantizer), pairs_quantize(high, quantizer)),
        _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* Quantizes two points whose coordinates have been halved already, and puts each in every lane of
 * one vector. */
static inline void pairs_load_halves(const int32_t halves[4], wide_quantizer quantizer,
                                     tac_wide pairs[2])
{
    quantizer.shift = wide_add(quantizer.shift, wide_of(-1));
    tac_wide all = pairs_quantize(
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)halves)), quantizer);
    all = _mm256_packs_epi32(all, all);
    pairs[0] = _mm256_shuffle_epi32(all, 0);
    pairs[1] = _mm256_shuffle_epi32(all, 0x55);
}

/* --- Exact integer results that are computed in doubles, four lanes at a time. */

static inline __m256d wide_low_half(tac_wide a)
{
    return _mm256_cvtepi32_pd(_mm256_castsi256_si128(a));
}
static inline __m256d wide_high_half(tac_wide a)
{
    return _mm256_cvtepi32_pd(_mm256_extracti128_si256(a, 1));
}

/* Rounds toward zero and keeps the low 32 bits. Adding 1.5 * 2^52 to a whole number of under 2^51
 * leaves it, in two's complement, at the bottom of the double's bits. */
static inline tac_wide wide_join_halves(__m256d low, __m256d high)
{
    const __m256d bias = _mm256_set1_pd(0x1.8p52);
    low = _mm256_add_pd(_mm256_round_pd(low, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC), bias);
    high = _mm256_add_pd(_mm256_round_pd(high, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC), bias);
    __m256 mixed = _mm256_shuffle_ps(_mm256_castpd_ps(low), _mm256_castpd_ps(high), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), 0xd8);
}

/* a * scale / b, toward zero and wrapped; zero where b is. The scale is at most 2^16. Exact: the
 * dividend is under 2^48, so a quotient that is not whole is further from a whole number, relative
 * to its size, than a double's rounding can carry it. */
static inline tac_wide wide_divide(tac_wide a, tac_wide b, double scale)
{
    __m256d factor = _mm256_set1_pd(scale);
    __m256d low = _mm256_div_pd(_mm256_mul_pd(wide_low_half(a), factor), wide_low_half(b));
    __m256d high = _mm256_div_pd(_mm256_mul_pd(wide_high_half(a), factor), wide_high_half(b));
    return wide_unless(wide_equal(b, wide_of(0)), wide_join_halves(low, high));
}

/* The root of a * b + c * d, rounded down. Exact if that sum is from 0 to 2^52: it is then held
 * exactly, and no root of such a number rounds up to a whole one. */
static inline tac_wide wide_root_of_products(tac_wide a, tac_wide b, tac_wide c, tac_wide d)
{
    __m256d low = _mm256_fmadd_pd(wide_low_half(a), wide_low_half(b),
                                  _mm256_mul_pd(wide_low_half(c), wide_low_half(d)));
    __m256d high = _mm256_fmadd_pd(wide_high_half(a), wide_high_half(b),
                                   _mm256_mul_pd(wide_high_half(c), wide_high_half(d)));
    return wide_join_halves(_mm256_sqrt_pd(low), _mm256_sqrt_pd(high));
}

/* Returns -1, 0 or 1: the correction that turns `root`, which is at most one out, into the length
 * of (x, y). */
static inline tac_wide wide_root_error(tac_wide x, tac_wide y, tac_wide root)
{
    tac_wide steps[2];
    for (int odd = 0; odd < 2; odd++) {
        tac_wide a = _mm256_srli_epi64(x, 32 * odd);
        tac_wide b = _mm256_srli_epi64(y, 32 * odd);
        tac_wide r = _mm256_srli_epi64(root, 32 * odd);
        tac_wide left_over =
            _mm256_sub_epi64(_mm256_add_epi64(_mm256_mul_epu32(a, a), _mm256_mul_epu32(b, b)),
                             _mm256_mul_epu32(r, r));
        steps[odd] =
            _mm256_sub_epi64(_mm256_cmpgt_epi64(_mm256_setzero_si256(), left_over),
                             _mm256_cmpgt_epi64(left_over, _mm256_mul_epu32(r, wide_of(2))));
    }
    return _mm256_blend_epi32(steps[0], _mm256_slli_epi64(steps[1], 32), 0xaa);
}

/* --- Floats, for estimates whose error is bounded and then allowed for. The bits of floats that
 * are not negative compare as integers do. */

static inline tac_wide_real real_of(float value) { return _mm256_set1_ps(value); }
static inline tac_wide_real real_from_wide(tac_wide a) { return _mm256_cvtepi32_ps(a); }
/* A value that is out of range gives INT32_MIN or INT32_MAX, depending on the processor. */
static inline tac_wide real_truncate(tac_wide_real a) { return _mm256_cvttps_epi32(a); }
static inline tac_wide real_bits(tac_wide_real a) { return _mm256_castps_si256(a); }
static inline tac_wide_real real_from_bits(tac_wide a) { return _mm256_castsi256_ps(a); }
static inline tac_wide_real real_multiply(tac_wide_real a, tac_wide_real b)
{
    return _mm256_mul_ps(a, b);
}
static inline tac_wide_real real_multiply_add(tac_wide_real a, tac_wide_real b, tac_wide_real c)
{
    return _mm256_fmadd_ps(a, b, c);
}
static inline tac_wide_real real_divide(tac_wide_real a, tac_wide_real b)
{
    return _mm256_div_ps(a, b);
}
static inline tac_wide_real real_sqrt(tac_wide_real a) { return _mm256_sqrt_ps(a); }

#endif
