/* The portable kernels for sets of rows. */
#include "world/bitset.h"

#include "base/memory.h"

static void select_rows(const int32_t *values, int32_t rows, tac_value_range range, tac_bits *set)
{
    for (int32_t first = 0; first < rows; first += 64) {
        tac_bits word = 0;
        for (int32_t i = tac_min(rows - first, 64) - 1; i >= 0; i--)
            word = word << 1 | (((uint32_t)values[first + i] & range.mask) - range.low <=
                                range.high - range.low);
        *set++ = word;
    }
}

static void flag_rows(const tac_bits *set, int32_t rows, int32_t *flags)
{
    for (int32_t row = 0; row < (rows + 31) / 32 * 32; row++)
        flags[row] = (int32_t)(set[row / 64] >> row % 64 & 1);
}

static int32_t count_rows(const tac_bits *set, int32_t words)
{
    int32_t count = 0;
    for (int32_t w = 0; w < words; w++) count += __builtin_popcountll(set[w]);
    return count;
}

static int32_t list_rows(const tac_bits *set, int32_t words, int32_t first, int32_t *rows)
{
    int32_t count = 0;
    for (int32_t w = 0; w < words; w++)
        for (tac_bits word = set[w]; word; word &= word - 1)
            rows[count++] = first + 64 * w + __builtin_ctzll(word);
    return count;
}

const tac_bitset_kernels tac_bitset_portable = {select_rows, flag_rows, count_rows, list_rows};
