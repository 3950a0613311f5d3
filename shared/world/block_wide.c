/* The block encoder's long loops, eight values at a time. */
#include "base/wide.h"
#include "world/block.h"

static inline tac_wide lanes_before(int32_t end, int32_t first)
{
    return wide_less(wide_lane_numbers(), wide_of(end - first));
}

static bool rate_predicts_better(const tac_block *b)
{
    tac_wide advantage = wide_of(0);
    for (int32_t i = 0; i < b->count; i += TAC_LANES) {
        tac_wide step = wide_subtract(wide_load(b->now + i), wide_load(b->before + i));
        tac_wide gain = wide_subtract(wide_is_zero(step), wide_equal(step, wide_load(b->rate + i)));
        advantage = wide_add(advantage, wide_and(gain, lanes_before(b->count, i)));
    }
    return wide_sum(advantage) > 0;
}

void tac_misses_find_wide(const tac_block *block, tac_misses *misses)
{
    const tac_block b = *block; /* a copy, which no store can alias */
    const bool used_rate = b.rate && rate_predicts_better(&b);
    tac_wide old_bits = wide_of(0);
    int32_t count = 0;
    for (int32_t i = 0; i < b.count; i += TAC_LANES) {
        tac_wide now = wide_load(b.now + i);
        tac_wide before = wide_load(b.before + i);
        tac_wide residual = wide_subtract(now, before);
        if (used_rate) residual = wide_subtract(residual, wide_load(b.rate + i));
        tac_wide missed = wide_unless(wide_is_zero(residual), lanes_before(b.count, i));
        unsigned bits = wide_bits(missed);
        tac_wide places = wide_places_of_bits(bits);
        wide_store(misses->residuals + count, wide_pick(residual, places));
        wide_store(misses->values + count, wide_pick(now, places));
        misses->bitmap[i / 8] = (uint8_t)bits;
        old_bits = wide_or(old_bits, wide_and(before, missed));
        count += __builtin_popcount(bits);
    }
    misses->used_rate = used_rate;
    misses->had_old_values = wide_bits(wide_is_zero(old_bits)) != 0xff;
    misses->count = count;
}

/* A code of under 2^28 makes a varint that fits in its lane. */
uint8_t *tac_misses_write_wide(const tac_misses *misses, int32_t first, int32_t end, uint8_t *out)
{
    int32_t varints[TAC_BLOCK];
    int32_t sizes[TAC_BLOCK];
    int32_t whole = first + ((end - first) & -TAC_LANES);
    unsigned long_groups = 0;
    for (int32_t m = first; m < whole; m += TAC_LANES) {
        tac_wide residual = wide_load(misses->residuals + m);
        tac_wide code =
            wide_xor(wide_shift_left(residual, 1), wide_shift_right_signed(residual, 31));
        code = wide_unless(wide_is_zero(wide_load(misses->values + m)), code);
        long_groups |= (unsigned)(wide_bits(wide_is_zero(wide_shift_right(code, 28))) != 0xff)
                       << (m - first) / TAC_LANES;
        tac_wide varint = wide_and(code, wide_of(0x7f));
        tac_wide size = wide_of(1);
#pragma GCC unroll 3
        for (int byte = 1; byte < 4; byte++) {
            tac_wide goes_on = wide_less(wide_of((1 << 7 * byte) - 1), code);
            varint =
                wide_or(varint, wide_and(wide_shift_left(code, byte), wide_of(0x7f << 8 * byte)));
            varint = wide_or(varint, wide_and(goes_on, wide_of(0x80 << 8 * (byte - 1))));
            size = wide_subtract(size, goes_on);
        }
        wide_store(varints + m, varint);
        wide_store(sizes + m, size);
    }
    for (int32_t m = first; m < whole; m += TAC_LANES, long_groups >>= 1) {
        if (long_groups & 1) {
            out = tac_misses_write_portable(misses, m, m + TAC_LANES, out);
            continue;
        }
#pragma GCC unroll 8
        for (int lane = 0; lane < TAC_LANES; lane++) {
            tac_little_endian_put(out, (uint32_t)varints[m + lane], 4);
            out += (uint32_t)sizes[m + lane];
        }
    }
    return tac_misses_write_portable(misses, whole, end, out);
}
