/* One block of a column as bytes: which values missed their prediction, and by how much. */
#ifndef TAC_WORLD_BLOCK_H
#define TAC_WORLD_BLOCK_H

#include "base/simd.h"
#include "world/world.h"

enum { TAC_BLOCK_MAX_BYTES = 1 + TAC_BLOCK / 8 + TAC_BLOCK * TAC_VARINT_MAX_BYTES + 8 };

/* Each array can be read up to a multiple of TAC_LANES. */
typedef struct tac_block {
    const int32_t *before, *now; /* which must differ */
    const int32_t *rate;         /* what is expected to have been added to each value, or NULL */
    int32_t count;
} tac_block;

/* Returns the end of what it wrote. */
uint8_t *tac_block_encode(const tac_block *block, bool simd, uint8_t *out);

/* Turns `values` from before to now. Sets `in->failed` for bytes that make no sense. */
void tac_block_decode(int32_t *values, const int32_t *rate, int32_t count, tac_cursor *in);

/* --- The encoder's two long loops, which have a vector form. */

typedef struct tac_misses {
    bool used_rate;      /* since it predicts more of the values than their standing still does */
    bool had_old_values; /* any of the misses was other than zero before */
    int32_t count;
    uint8_t bitmap[TAC_BLOCK / 8];
    int32_t residuals[TAC_BLOCK + TAC_LANES], values[TAC_BLOCK + TAC_LANES]; /* of each miss */
} tac_misses;

typedef void tac_miss_finder(const tac_block *block, tac_misses *misses);
tac_miss_finder tac_misses_find_portable, tac_misses_find_wide;

/* Writes the residuals from `first` up to `end`. One is never zero, so that code is free to mean
 * "the value is zero". */
typedef uint8_t *tac_miss_writer(const tac_misses *misses, int32_t first, int32_t end,
                                 uint8_t *out);
tac_miss_writer tac_misses_write_portable, tac_misses_write_wide;

#endif
