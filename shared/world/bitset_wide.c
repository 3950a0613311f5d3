/* The vector kernels for sets of rows, which take eight rows at a time. */
#include "base/fixed.h"
#include "base/wide.h"
#include "world/bitset.h"

enum { HALF_WORD = 32, SPARSE_WORD = 4 };

/* Tests 32 values. Adding 2^31 to both sides turns the unsigned comparison into a signed one. */
TAC_INLINE uint32_t select_half(const int32_t *values, tac_wide mask, tac_wide shift, tac_wide most)
{
    tac_wide outside[4];
    for (int i = 0; i < 4; i++)
        outside[i] = wide_less(
            most, wide_add(wide_and(wide_load(values + (size_t)i * TAC_LANES), mask), shift));
    return ~wide_bits_of_four(outside);
}

static void select_rows(const int32_t *values, int32_t rows, tac_value_range range, tac_bits *set)
{
    const tac_wide mask = wide_of(tac_int_wrap(range.mask));
    const tac_wide shift = wide_of(tac_int_wrap((1U << 31) - range.low));
    const tac_wide most = wide_of(tac_int_wrap((1U << 31) + range.high - range.low));
    for (; rows >= 64; rows -= 64, values += 64)
        *set++ = select_half(values, mask, shift, most) |
                 (tac_bits)select_half(values + HALF_WORD, mask, shift, most) << HALF_WORD;
    if (!rows) return;
    tac_bits word = select_half(values, mask, shift, most);
    if (rows > HALF_WORD)
        word |= (tac_bits)select_half(values + HALF_WORD, mask, shift, most) << HALF_WORD;
    *set = word & (((tac_bits)1 << rows) - 1);
}

static void flag_rows(const tac_bits *set, int32_t rows, int32_t *flags)
{
    const tac_wide first_bits =
        wide_shift_right_each(wide_of(128), wide_subtract(wide_of(7), wide_lane_numbers()));
    for (int32_t row = 0; row < rows; row += HALF_WORD) {
        tac_wide half = wide_of(tac_int_wrap((uint32_t)(set[row / 64] >> (row & HALF_WORD))));
#pragma GCC unroll 4
        for (int i = 0; i < HALF_WORD; i += TAC_LANES)
            wide_store(flags + row + i, wide_and(half, wide_shift_left(first_bits, i)));
    }
}

static int32_t count_rows(const tac_bits *set, int32_t words)
{
    int32_t count = 0;
    for (int32_t w = 0; w < words; w++) count += __builtin_popcountll(set[w]);
    return count;
}

/* A loop over a word's set bits would end at a branch that is hard to predict. So a word with few
 * bits always writes SPARSE_WORD entries, and any other is taken a byte at a time. */
static int32_t list_rows(const tac_bits *set, int32_t words, int32_t first, int32_t *rows)
{
    int32_t *out = rows;
    for (int32_t w = 0; w < words; w++, first += 64) {
        tac_bits word = set[w];
        int count = __builtin_popcountll(word);
        if (count <= SPARSE_WORD) {
            for (int i = 0; i < SPARSE_WORD; i++, word &= word - 1)
                out[i] = first + __builtin_ctzll(word | (tac_bits)1 << 63);
            out += count;
            continue;
        }
#pragma GCC unroll 8
        for (int i = 0; i < 64; i += TAC_LANES) {
            unsigned bits = word >> i & 0xff;
            wide_store(out, wide_add(wide_of(first + i), wide_places_of_bits(bits)));
            out += __builtin_popcount(bits);
        }
    }
    return (int32_t)(out - rows);
}

const tac_bitset_kernels tac_bitset_wide = {select_rows, flag_rows, count_rows, list_rows};
