/* The block codec. */
#include "world/block.h"

#include <string.h>

#include <tactus/fixed.h>

/* The first byte is one from each of these groups. */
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

static bool rate_predicts_better(const int32_t *before, const int32_t *now, const int32_t *rate,
                                 int32_t count)
{
    int32_t advantage = 0;
    for (int32_t i = 0; i < count; i++) {
        uint32_t step = (uint32_t)now[i] - (uint32_t)before[i];
        advantage += (step == (uint32_t)rate[i]) - (step == 0);
    }
    return advantage > 0;
}

static uint8_t *put_positions(const uint8_t *missed, int32_t miss_count, int32_t count,
                              uint8_t *mode, uint8_t *out)
{
    size_t bitmap_size = ((size_t)count + 7) / 8;
    if (miss_count == 0 || miss_count == count) {
        *mode |= miss_count ? WHERE_ALL : WHERE_NONE;
        return out;
    }
    if ((size_t)miss_count + 1 < bitmap_size) {
        *mode |= WHERE_LISTED;
        *out++ = (uint8_t)miss_count;
        return (uint8_t *)memcpy(out, missed, (size_t)miss_count) + miss_count;
    }
    *mode |= WHERE_BITMAP;
    memset(out, 0, bitmap_size);
    for (int32_t m = 0; m < miss_count; m++) out[missed[m] / 8] |= (uint8_t)(1U << missed[m] % 8);
    return out + bitmap_size;
}

/* As tac_varint_put with no branch, since residuals vary in size. It scribbles on 8 bytes. */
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

/* A new row has no past to be predicted from, but is often near the row before it, as ids are. */
static bool steps_are_shorter(const int32_t *before, const int32_t *now, const uint8_t *missed,
                              int32_t miss_count)
{
    int32_t saved_bytes = 0;
    uint32_t last = 0;
    for (int32_t m = 0; m < miss_count; m++) {
        if (before[missed[m]]) return false;
        uint32_t value = (uint32_t)now[missed[m]];
        saved_bytes += varint_bytes(tac_zigzag(value)) - varint_bytes(tac_zigzag(value - last));
        last = value;
    }
    return saved_bytes > 0;
}

static uint8_t *put_steps(const int32_t *now, const uint8_t *missed, int32_t miss_count,
                          uint8_t *out)
{
    uint32_t last = 0;
    for (int32_t m = 0; m < miss_count; m++) {
        out = put_varint_quickly(out, tac_zigzag((uint32_t)now[missed[m]] - last));
        last = (uint32_t)now[missed[m]];
    }
    return out;
}

uint8_t *tac_block_encode(const int32_t *before, const int32_t *now, const int32_t *rate,
                          int32_t count, uint8_t *out)
{
    uint32_t residuals[TAC_BLOCK];
    uint8_t *mode = out++;
    *mode = rate && rate_predicts_better(before, now, rate, count) ? PREDICT_WITH_RATE : 0;
    for (int32_t i = 0; i < count; i++) residuals[i] = (uint32_t)now[i] - (uint32_t)before[i];
    for (int32_t i = 0; rate && *mode && i < count; i++) residuals[i] -= (uint32_t)rate[i];

    uint8_t missed[TAC_BLOCK + 1];
    int32_t miss_count = 0;
    for (int32_t i = 0; i < count; i++) {
        missed[miss_count] = (uint8_t)i;
        miss_count += residuals[i] != 0;
    }
    out = put_positions(missed, miss_count, count, mode, out);
    if (!miss_count) return out;

    int32_t same_residual = 1;
    int32_t same_value = 1;
    while (same_residual < miss_count && residuals[missed[same_residual]] == residuals[missed[0]])
        same_residual++;
    while (same_value < miss_count && now[missed[same_value]] == now[missed[0]]) same_value++;
    if (same_residual == miss_count) {
        *mode |= WHAT_ONE_RESIDUAL;
        return tac_varint_put(out, tac_zigzag(residuals[missed[0]]));
    }
    if (same_value == miss_count) {
        *mode |= WHAT_ONE_VALUE;
        return tac_varint_put(out, tac_zigzag((uint32_t)now[missed[0]]));
    }
    if (!(*mode & PREDICT_WITH_RATE) && steps_are_shorter(before, now, missed, miss_count)) {
        *mode |= WHAT_STEPS;
        return put_steps(now, missed, miss_count, out);
    }
    /* A residual is never zero here, so that code is free to mean "the value is zero". */
    for (int32_t m = 0; m < miss_count; m++)
        out = put_varint_quickly(out, now[missed[m]] ? tac_zigzag(residuals[missed[m]]) : 0);
    return out;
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
        for (int32_t i = 0; bitmap && i < count; i++) {
            missed[miss_count] = (uint8_t)i;
            miss_count += bitmap[i / 8] >> i % 8 & 1;
        }
    }
    return in->failed ? 0 : miss_count;
}

static void read_steps(int32_t *values, const uint8_t *missed, int32_t miss_count, tac_cursor *in)
{
    uint32_t value = 0;
    for (int32_t m = 0; m < miss_count; m++) {
        value += tac_unzigzag(tac_cursor_varint(in));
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
        if (m == 0 || what == WHAT_RESIDUALS) code = tac_cursor_varint(&codes);
        uint32_t start = what == WHAT_ONE_VALUE || !code ? 0 : (uint32_t)values[missed[m]];
        values[missed[m]] = tac_int_wrap(start + tac_unzigzag(code));
    }
    *in = codes;
}
