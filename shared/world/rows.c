/* The portable loops that list or flag the rows of a mask. */
#include "world/rows.h"

int32_t tac_rows_list_portable(tac_mask mask, int32_t first, int32_t end, int32_t *rows)
{
    int32_t count = 0;
    for (int32_t row = first; row < end; row++) {
        rows[count] = row;
        count += tac_mask_test(mask, row);
    }
    return count;
}

int32_t tac_rows_flag_portable(tac_mask mask, int32_t first, int32_t count, int32_t *restrict flags)
{
    int32_t found = 0;
    const int32_t *words = mask.words + first;
    for (int32_t i = 0; i < count; i++) {
        flags[i] = words[i] & mask.bit;
        found += flags[i] != 0;
    }
    return found;
}
