/* Operations on a whole bitmap of cells, a word at a time. */
#include "nav/bitmap.h"

#include <string.h>

#include "base/limits.h"

static int32_t words_for(int32_t cells) { return (cells + 2 + 63) / 64; }

void tac_bitmap_reset(tac_bitmap *bitmap, int32_t width, int32_t height)
{
    TAC_ASSERT(width > 0 && width <= TAC_MAX_MAP_SIDE && height > 0 && height <= TAC_MAX_MAP_SIDE);
    int32_t count = words_for(width) * words_for(height) * 64;
    if (count != bitmap->word_count)
        bitmap->words = tac_reallocate(bitmap->words, (size_t)count, sizeof *bitmap->words);
    memset(bitmap->words, 0, (size_t)count * sizeof *bitmap->words);
    *bitmap = (tac_bitmap){width, height, words_for(width), count, bitmap->words};
}

void tac_bitmap_load_open(tac_bitmap *bitmap, int32_t width, int32_t height, const int32_t *blocked)
{
    tac_bitmap_reset(bitmap, width, height);
    for (int32_t y = 0; y < height; y++) {
        uint64_t *row = tac_bitmap_row(bitmap, y);
        for (int32_t x = 0; x < width; x += 32) {
            uint64_t open = ~(uint32_t)*blocked++ & UINT32_MAX >> tac_max(x + 32 - width, 0);
            row[x / 64] |= open << (x % 64 + 1);
            if (x % 64 && open >> 31) row[x / 64 + 1] |= 1;
        }
    }
}

void tac_bitmap_copy(tac_bitmap *to, const tac_bitmap *from)
{
    tac_bitmap_reset(to, from->width, from->height);
    memcpy(to->words, from->words, (size_t)from->word_count * sizeof *from->words);
}

/* Transposes 64 by 64 bits. It swaps the two off-diagonal quarters of the square, then those of
 * each quarter, and so on. */
static void transpose_square(uint64_t rows[64])
{
    uint64_t mask = UINT32_MAX;
    for (int half = 32; half; half /= 2, mask ^= mask << half) {
        for (int row = 0; row < 64; row = (row + half + 1) & ~half) {
            uint64_t differing = (rows[row] >> half ^ rows[row + half]) & mask;
            rows[row] ^= differing << half;
            rows[row + half] ^= differing;
        }
    }
}

void tac_bitmap_transpose(tac_bitmap *to, const tac_bitmap *from)
{
    TAC_ASSERT(to != from);
    tac_bitmap_reset(to, from->height, from->width);
    for (int32_t down = 0; down < to->row_words; down++) {
        for (int32_t across = 0; across < from->row_words; across++) {
            uint64_t square[64];
            for (int32_t i = 0; i < 64; i++)
                square[i] = tac_bitmap_row(from, 64 * down + i - 1)[across];
            transpose_square(square);
            for (int32_t i = 0; i < 64; i++)
                tac_bitmap_row(to, 64 * across + i - 1)[down] = square[i];
        }
    }
}

/* Each pass clears every cell whose right or lower neighbour is clear. The border of zeros stops
 * one row from affecting the next. */
void tac_bitmap_erode(tac_bitmap *bitmap, int32_t size)
{
    uint64_t *words = bitmap->words;
    int32_t count = (bitmap->height + 1) * bitmap->row_words;
    for (int32_t pass = 1; pass < size; pass++) {
        for (int32_t i = 0; i < count; i++) words[i] &= words[i] >> 1 | words[i + 1] << 63;
        for (int32_t i = 0; i < count; i++) words[i] &= words[i + bitmap->row_words];
    }
}

void tac_bitmap_clear_box(tac_bitmap *bitmap, tac_cell low, tac_cell high)
{
    int32_t first = low.x + 1;
    int32_t last = high.x + 1;
    for (int32_t word = first / 64; word <= last / 64; word++) {
        uint64_t inside = UINT64_MAX << tac_max(first - 64 * word, 0) &
                          UINT64_MAX >> tac_max(64 * word + 63 - last, 0);
        for (int32_t y = low.y; y <= high.y; y++) tac_bitmap_row(bitmap, y)[word] &= ~inside;
    }
}
