/* Encoding and decoding one block of a column's delta. docs/state-format.md specifies the bytes. */
#include "world/block.h"

#include <string.h>

#include <tactus/fixed.h>

/* A block's first byte combines one WHERE, which says how the positions of the misses are written,
 * one WHAT, which says how their values are, and perhaps PREDICT_WITH_RATE. */
enum {
    WHERE_NONE = 0,
    WHERE_ALL = 1,
    WHERE_LISTED = 2,
    WHERE_BITMAP = 3,
    WHERE_MASK = 3,
    WHAT_RESIDUALS = 0,
    WHAT_ONE_RESIDUAL = 4,
    WHAT_ONE_VALUE = 8,
    WHAT_STEPS = 12,
    WHAT_MASK = 12,
    PREDICT_WITH_RATE = 16,
    MODE_LIMIT = 32,
};

static bool rate_predicts_better(const tac_block *b)
{
    int32_t advantage = 0;
    for (int32_t i = 0; i < b->count; i++) {
        int32_t step = tac_int_subtract(b->now[i], b->before[i]);
        advantage += (step == b->rate[i]) - (step == 0);
    }
    return advantage > 0;
}

void tac_misses_find_portable(const tac_block *block, tac_misses *restrict misses)
{
    const tac_block b = *block;
    const bool used_rate = b.rate && rate_predicts_better(&b);
    int32_t count = 0;
    int32_t old_bits = 0;
    for (int32_t first = 0; first < b.count; first += 8) {
        unsigned bits = 0;
        for (int32_t i = first; i < tac_min(first + 8, b.count); i++) {
            int32_t residual = tac_int_subtract(tac_int_subtract(b.now[i], b.before[i]),
                                                used_rate ? b.rate[i] : 0);
            misses->residuals[count] = residual;
            misses->values[count] = b.now[i];
            count += residual != 0;
            old_bits |= b.before[i] & -(residual != 0);
            bits |= (unsigned)(residual != 0) << (i - first);
        }
        misses->bitmap[first / 8] = (uint8_t)bits;
    }
    misses->used_rate = used_rate;
    misses->had_old_values = old_bits;
    misses->count = count;
}

/* Lists the set bits among the first `count` in `places`, and returns their number. */
static int32_t list_bits(const uint8_t *bitmap, int32_t count, uint8_t *places)
{
    int32_t listed = 0;
    for (int32_t first = 0; first < count; first += 64) {
        int32_t left = count - first;
        uint64_t bits = left >= 64 ? tac_little_endian_get(bitmap + first / 8, 8)
                                   : tac_little_endian_get(bitmap + first / 8, (left + 7) / 8) &
                                         ((UINT64_C(1) << left) - 1);
        for (; bits; bits &= bits - 1) places[listed++] = (uint8_t)(first + __builtin_ctzll(bits));
    }
    return listed;
}

static uint8_t *put_positions(const tac_misses *misses, int32_t count, uint8_t *mode, uint8_t *out)
{
    size_t bitmap_size = ((size_t)count + 7) / 8;
    if (misses->count == 0 || misses->count == count) {
        *mode |= misses->count ? WHERE_ALL : WHERE_NONE;
        return out;
    }
    if ((size_t)misses->count + 1 >= bitmap_size) {
        *mode |= WHERE_BITMAP;
        return (uint8_t *)memcpy(out, misses->bitmap, bitmap_size) + bitmap_size;
    }
    *mode |= WHERE_LISTED;
    *out++ = (uint8_t)misses->count;
    return out + list_bits(misses->bitmap, count, out);
}

/* As tac_varint_put, but with no branch, since the sizes of residuals are unpredictable. It may
 * overwrite 8 bytes. */
static uint8_t *put_varint_quickly(uint8_t *out, uint32_t value)
{
    uint64_t v = value;
    uint64_t spread = (v & 0x7f) | (v << 1 & 0x7f00) | (v << 2 & 0x7f0000) | (v << 3 & 0x7f000000) |
                      (v >> 28 << 32);
    int extra_bytes = (63 - __builtin_clzll(spread | 1)) / 8;
    tac_little_endian_put(out, spread | (UINT64_C(0x80808080) >> (32 - 8 * extra_bytes)), 8);
    return out + extra_bytes + 1;
}

static int varint_bytes(uint32_t value) { return (31 - __builtin_clz(value | 1)) / 7 + 1; }

uint8_t *tac_misses_write_portable(const tac_misses *misses, int32_t first, int32_t end,
                                   uint8_t *out)
{
    for (int32_t m = first; m < end; m++)
        out = put_varint_quickly(out, misses->values[m] ? tac_zigzag((uint32_t)misses->residuals[m])
                                                        : 0);
    return out;
}

/* Whether to write each value as a step from the one before. A new row has no old value to predict
 * from, but its value is often near that of the row before it, as ids are. */
static bool steps_are_shorter(const tac_misses *misses)
{
    int32_t saved_bytes = 0;
    uint32_t last = 0;
    for (int32_t m = 0; m < misses->count; m++) {
        uint32_t value = (uint32_t)misses->values[m];
        saved_bytes += varint_bytes(tac_zigzag(value)) - varint_bytes(tac_zigzag(value - last));
        last = value;
    }
    return saved_bytes > 0;
}

static uint8_t *put_steps(const tac_misses *misses, uint8_t *out)
{
    uint32_t last = 0;
    for (int32_t m = 0; m < misses->count; m++) {
        out = put_varint_quickly(out, tac_zigzag((uint32_t)misses->values[m] - last));
        last = (uint32_t)misses->values[m];
    }
    return out;
}

static bool are_all_equal(const int32_t *values, int32_t count)
{
    return values[0] == values[count - 1] &&
           !memcmp(values, values + 1, (size_t)(count - 1) * sizeof *values);
}

uint8_t *tac_block_encode(const tac_block *block, bool simd, uint8_t *out)
{
    tac_misses misses;
    TAC_SIMD_CHOOSE(simd, tac_misses_find_wide, tac_misses_find_portable)(block, &misses);
    uint8_t *mode = out++;
    *mode = misses.used_rate ? PREDICT_WITH_RATE : 0;
    out = put_positions(&misses, block->count, mode, out);
    if (!misses.count) return out;

    if (are_all_equal(misses.residuals, misses.count)) {
        *mode |= WHAT_ONE_RESIDUAL;
        return tac_varint_put(out, tac_zigzag((uint32_t)misses.residuals[0]));
    }
    if (are_all_equal(misses.values, misses.count)) {
        *mode |= WHAT_ONE_VALUE;
        return tac_varint_put(out, tac_zigzag((uint32_t)misses.values[0]));
    }
    if (!misses.used_rate && !misses.had_old_values && steps_are_shorter(&misses)) {
        *mode |= WHAT_STEPS;
        return put_steps(&misses, out);
    }
    return TAC_SIMD_CHOOSE(simd, tac_misses_write_wide,
                           tac_misses_write_portable)(&misses, 0, misses.count, out);
}

static int32_t read_positions(int where, int32_t count, tac_cursor *in, uint8_t *missed)
{
    int32_t miss_count = 0;
    if (where == WHERE_ALL) {
        for (; miss_count < count; miss_count++) missed[miss_count] = (uint8_t)miss_count;
    } else if (where == WHERE_LISTED) {
        for (int32_t listed = tac_cursor_byte(in); miss_count < listed; miss_count++) {
            missed[miss_count] = tac_cursor_byte(in);
            in->failed |= missed[miss_count] >= count;
        }
    } else if (where == WHERE_BITMAP) {
        const uint8_t *bitmap = tac_cursor_take(in, ((size_t)count + 7) / 8);
        if (bitmap) miss_count = list_bits(bitmap, count, missed);
    }
    return in->failed ? 0 : miss_count;
}

/* As tac_cursor_varint, with no branch on the size. */
static inline uint32_t take_varint_quickly(tac_cursor *in)
{
    uint64_t v = in->left >= 8 ? tac_little_endian_get(in->at, 8) : UINT64_MAX;
    uint64_t ends = ~v & UINT64_C(0x8080808080);
    if (!ends) return tac_cursor_varint(in);
    size_t size = (size_t)__builtin_ctzll(ends) / 8 + 1;
    in->at += size;
    in->left -= size;
    v &= ends ^ (ends - 1);
    return (uint32_t)((v & 0x7f) | (v >> 1 & 0x3f80) | (v >> 2 & 0x1fc000) | (v >> 3 & 0xfe00000) |
                      v >> 32 << 28);
}

static void read_steps(int32_t *values, const uint8_t *missed, int32_t miss_count, tac_cursor *in)
{
    uint32_t value = 0;
    for (int32_t m = 0; m < miss_count; m++) {
        value += tac_unzigzag(take_varint_quickly(in));
        values[missed[m]] = tac_int_wrap(value);
    }
}

void tac_block_decode(int32_t *values, const int32_t *rate, int32_t count, tac_cursor *in)
{
    uint8_t mode = tac_cursor_byte(in);
    int what = mode & WHAT_MASK;
    in->failed |= mode >= MODE_LIMIT || (mode & PREDICT_WITH_RATE && !rate);
    for (int32_t i = 0; rate && mode & PREDICT_WITH_RATE && i < count; i++)
        values[i] = tac_int_add(values[i], rate[i]);

    uint8_t missed[TAC_BLOCK + 1] = {0};
    int32_t miss_count = read_positions(mode & WHERE_MASK, count, in, missed);
    if (what == WHAT_STEPS) {
        read_steps(values, missed, miss_count, in);
        return;
    }
    tac_cursor codes = *in; /* a copy that the compiler can keep in registers */
    uint32_t code = 0;
    for (int32_t m = 0; m < miss_count; m++) {
        if (m == 0 || what == WHAT_RESIDUALS) code = take_varint_quickly(&codes);
        uint32_t start =
            (uint32_t)values[missed[m]] & -(uint32_t)((what != WHAT_ONE_VALUE) & (code != 0));
        values[missed[m]] = tac_int_wrap(start + tac_unzigzag(code));
    }
    *in = codes;
}
