/* The vector loops that list or flag the rows of a mask, eight at a time. */
#include "base/wide.h"
#include "world/rows.h"

static inline int32_t *list_vector(unsigned bits, int32_t row, int32_t *out)
{
    wide_store(out, wide_add(wide_of(row), wide_places_of_bits(bits)));
    return out + __builtin_popcount(bits);
}

static inline unsigned bits_at(tac_mask mask, int32_t row)
{
    return wide_bits(wide_is_zero(wide_and(wide_load(mask.words + row), wide_of(mask.bit)))) ^ 0xff;
}

int32_t tac_rows_list_wide(tac_mask mask, int32_t first, int32_t end, int32_t *rows)
{
    int32_t *out = rows;
    int32_t row = first;
    for (; row + TAC_LANES <= end; row += TAC_LANES)
        out = list_vector(bits_at(mask, row), row, out);
    if (row < end) out = list_vector(bits_at(mask, row) & ((1U << (end - row)) - 1), row, out);
    return (int32_t)(out - rows);
}

int32_t tac_rows_flag_wide(tac_mask mask, int32_t first, int32_t count, int32_t *flags)
{
    tac_wide found = wide_of(0);
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i += TAC_LANES) {
        tac_wide flagged = wide_and(wide_load(mask.words + first + i), wide_of(mask.bit));
        wide_store(flags + i, flagged);
        found = wide_add(found, wide_min_unsigned(flagged, wide_of(1)));
    }
    return wide_sum(found);
}
