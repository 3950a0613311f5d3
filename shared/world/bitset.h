/* Sets of rows as bits: row n is bit n % 64 of word n / 64. */
#ifndef TAC_WORLD_BITSET_H
#define TAC_WORLD_BITSET_H

#include "base/simd.h"

typedef uint64_t tac_bits;

static inline int32_t tac_bitset_words(int32_t rows) { return (rows + 63) / 64; }

/* The values whose bits under `mask` make a number from `low` to `high`, as unsigned numbers. */
typedef struct tac_value_range {
    uint32_t mask, low, high;
} tac_value_range;

typedef struct tac_bitset_kernels {
    /* The rows whose value is in the range. Values can be read to a multiple of 32 rows. */
    void (*select)(const int32_t *values, int32_t rows, tac_value_range range, tac_bits *set);
    /* Sets a flag to other than zero for each row of the set, up to a multiple of 32 rows. */
    void (*flag)(const tac_bits *set, int32_t rows, int32_t *flags);
    int32_t (*count)(const tac_bits *set, int32_t words);
    /* Lists `first` plus each row, and returns how many they are. It has room for TAC_LANES more.
     */
    int32_t (*list)(const tac_bits *set, int32_t words, int32_t first, int32_t *rows);
} tac_bitset_kernels;

extern const tac_bitset_kernels tac_bitset_portable, tac_bitset_wide;

#endif
