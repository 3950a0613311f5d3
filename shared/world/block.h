/* The delta of one block of a column. Each value is predicted from its old one. A miss is a value
 * that differs from its prediction, and its residual is the difference. Only misses are written. */
#ifndef TAC_WORLD_BLOCK_H
#define TAC_WORLD_BLOCK_H

#include "base/simd.h"
#include "world/world.h"

enum { TAC_BLOCK_MAX_BYTES = 1 + TAC_BLOCK / 8 + TAC_BLOCK * TAC_VARINT_MAX_BYTES + 8 };

/* The encoder's input. Each array must be readable up to a multiple of TAC_LANES. */
typedef struct tac_block {
    const int32_t *before, *now; /* the old and new values, which must differ somewhere */
    const int32_t *rate;         /* what is expected to have been added to each value, or NULL */
    int32_t count;
} tac_block;

/* Writes at most TAC_BLOCK_MAX_BYTES to `out`, and returns the end of what it wrote. */
uint8_t *tac_block_encode(const tac_block *block, bool simd, uint8_t *out);

/* Replaces the old values with the new ones. Sets `in->failed` if the bytes are malformed. */
void tac_block_decode(int32_t *values, const int32_t *rate, int32_t count, tac_cursor *in);

/* --- The encoder's two long loops, each in a portable form and a vector form. */

typedef struct tac_misses {
    bool used_rate;      /* adding the rate predicts more values than keeping the old one does */
    bool had_old_values; /* some miss had an old value other than zero */
    int32_t count;
    uint8_t bitmap[TAC_BLOCK / 8];
    int32_t residuals[TAC_BLOCK + TAC_LANES], values[TAC_BLOCK + TAC_LANES]; /* of each miss */
} tac_misses;

typedef void tac_miss_finder(const tac_block *block, tac_misses *misses);
tac_miss_finder tac_misses_find_portable, tac_misses_find_wide;

/* Writes the residuals from `first` up to `end`. A residual is never zero, so a code of zero is
 * used to mean that the new value is zero. */
typedef uint8_t *tac_miss_writer(const tac_misses *misses, int32_t first, int32_t end,
                                 uint8_t *out);
tac_miss_writer tac_misses_write_portable, tac_misses_write_wide;

#endif
