/* One block of a column as bytes: which values missed their prediction, and by how much. */
#ifndef TAC_WORLD_BLOCK_H
#define TAC_WORLD_BLOCK_H

#include "world/world.h"

enum { TAC_BLOCK_MAX_BYTES = 1 + TAC_BLOCK / 8 + TAC_BLOCK * TAC_VARINT_MAX_BYTES + 8 };

/* `before` and `now` must differ. `rate` is what is expected to have been added to each value, or
 * NULL. Returns the end of what it wrote. */
uint8_t *tac_block_encode(const int32_t *before, const int32_t *now, const int32_t *rate,
                          int32_t count, uint8_t *out);

/* Turns `values` from before to now. Sets `in->failed` for bytes that make no sense. */
void tac_block_decode(int32_t *values, const int32_t *rate, int32_t count, tac_cursor *in);

#endif
