/* Sets of a table's rows, held as bits: row n is bit n % 64 of word n / 64. */
#ifndef TAC_WORLD_BITSET_H
#define TAC_WORLD_BITSET_H

#include "base/simd.h"

typedef uint64_t tac_bits;

static inline int32_t tac_bitset_words(int32_t rows) { return (rows + 63) / 64; }

/* A test of a value: whether `value & mask`, as an unsigned number, is from `low` to `high`. */
typedef struct tac_value_range {
    uint32_t mask, low, high;
} tac_value_range;

typedef struct tac_bitset_kernels {
    /* Makes the set of rows whose value is in the range. `values` must be readable up to a multiple
     * of 32 rows. */
    void (*select)(const int32_t *values, int32_t rows, tac_value_range range, tac_bits *set);
    /* Writes a flag for each row, up to a multiple of 32, which is nonzero if the row is in the
     * set. */
    void (*flag)(const tac_bits *set, int32_t rows, int32_t *flags);
    int32_t (*count)(const tac_bits *set, int32_t words);
    /* Lists the set's rows, each with `first` added, and returns their number. `rows` must have
     * room for TAC_LANES more. */
    int32_t (*list)(const tac_bits *set, int32_t words, int32_t first, int32_t *rows);
} tac_bitset_kernels;

extern const tac_bitset_kernels tac_bitset_portable, tac_bitset_wide;

#endif
