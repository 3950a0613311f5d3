/* The long loops of the digests, eight values at a time. */
#include "base/wide.h"
#include "world/digest.h"

enum {
    TEST_STRETCH = 8 * TAC_LANES, /* values that are compared between one branch and the next */
    FETCH_AHEAD_BYTES = 8192,     /* the same distance as base/hash_wide.c uses */
};

/* It computes the address as an integer, since that may be past the end of the column. */
TAC_INLINE void fetch_ahead(const int32_t *values, int32_t count)
{
    uintptr_t first = (uintptr_t)values + FETCH_AHEAD_BYTES;
    for (size_t at = 0; at < (size_t)count * sizeof *values; at += 64)
        __builtin_prefetch((const void *)(first + at)); /* NOLINT(performance-no-int-to-ptr) */
}

static inline bool all_zero(tac_wide a) { return wide_bits(wide_is_zero(a)) == 0xff; }

bool tac_is_progression_wide(const int32_t *values, tac_progression progression)
{
    tac_wide step = wide_of((int32_t)progression.step);
    tac_wide expected =
        wide_add(wide_of((int32_t)progression.first), wide_multiply(wide_lane_numbers(), step));
    step = wide_shift_left(step, 3);
    tac_wide differences = wide_of(0);
    int32_t left = progression.count;
    for (; left >= TEST_STRETCH; left -= TEST_STRETCH) {
        fetch_ahead(values, TEST_STRETCH);
#pragma GCC unroll 8
        for (int32_t i = 0; i < TEST_STRETCH; i += TAC_LANES, values += TAC_LANES) {
            differences = wide_or(differences, wide_xor(wide_load(values), expected));
            expected = wide_add(expected, step);
        }
        if (!all_zero(differences)) return false;
    }
    for (; left > 0; left -= TAC_LANES, values += TAC_LANES) {
        tac_wide inside = wide_less(wide_lane_numbers(), wide_of(left));
        differences = wide_or(differences, wide_and(inside, wide_xor(wide_load(values), expected)));
        expected = wide_add(expected, step);
    }
    return all_zero(differences);
}

/* Packs eight rows whose stride is 4 or less. A vector holds the lists of as many whole rows as fit
 * and divide eight; the lanes that are within their row's length are moved to its front. */
TAC_INLINE int32_t *pack_by_lanes(const int32_t *lengths, const int32_t *items, int32_t stride,
                                  int32_t *out)
{
    const int32_t rows = stride == 3 ? 2 : TAC_LANES / stride;
    int32_t row_of_lane[TAC_LANES];
    int32_t place_of_lane[TAC_LANES];
    for (int32_t lane = 0; lane < TAC_LANES; lane++) {
        row_of_lane[lane] = lane / stride % rows;
        place_of_lane[lane] = lane < rows * stride ? lane % stride : stride;
    }
    const tac_wide all_lengths = wide_load(lengths);
    fetch_ahead(items, TAC_LANES * stride);
#pragma GCC unroll 4
    for (int32_t row = 0; row < TAC_LANES; row += rows) {
        tac_wide length = wide_pick(all_lengths, wide_add(wide_load(row_of_lane), wide_of(row)));
        unsigned used = wide_bits(wide_less(wide_load(place_of_lane), length));
        wide_store(
            out, wide_pick(wide_load(items + tac_offset(row, stride)), wide_places_of_bits(used)));
        out += __builtin_popcount(used);
    }
    return out;
}

/* Packs eight rows, with one vector for each. Each list overwrites the excess of the one before. */
TAC_INLINE int32_t *pack_by_rows(const int32_t *lengths, const int32_t *items, int32_t stride,
                                 int32_t *out)
{
    if (all_zero(wide_load(lengths))) return out;
    fetch_ahead(items, TAC_LANES * stride);
    tac_wide rows[TAC_LANES];
    uint32_t sizes[TAC_LANES];
#pragma GCC unroll 8
    for (int32_t row = 0; row < TAC_LANES; row++) {
        rows[row] = wide_load(items + tac_offset(row, stride));
        sizes[row] = (uint32_t)lengths[row];
    }
#pragma GCC unroll 8
    for (int32_t row = 0; row < TAC_LANES; row++) {
        wide_store(out, rows[row]);
        out += sizes[row];
    }
    return out;
}

TAC_INLINE int32_t pack(const tac_lists *lists, int32_t *row, int32_t *block, int32_t filled,
                        int32_t stride, bool by_lanes)
{
    const tac_lists l = *lists; /* a copy, which no store can alias */
    int32_t at = *row;
    int32_t *out = block + filled;
    for (; at + TAC_LANES <= l.count && out < block + TAC_HASH_BLOCK; at += TAC_LANES) {
        const int32_t *items = l.items + tac_offset(at, stride);
        out = by_lanes ? pack_by_lanes(l.lengths + at, items, stride, out)
                       : pack_by_rows(l.lengths + at, items, stride, out);
    }
    *row = at;
    return tac_lists_pack_portable(lists, row, block, (int32_t)(out - block));
}

int32_t tac_lists_pack_wide(const tac_lists *lists, int32_t *row, int32_t *block, int32_t filled)
{
    switch (lists->stride) {
    case 1: return pack(lists, row, block, filled, 1, true);
    case 2: return pack(lists, row, block, filled, 2, true);
    case 3: return pack(lists, row, block, filled, 3, true);
    case 4: return pack(lists, row, block, filled, 4, true);
    default: return pack(lists, row, block, filled, lists->stride, false);
    }
}
