/* A bitmap with a bit for each cell of a map. It has a border of zeros, so that no scan needs a
 * bounds check. */
#ifndef TAC_NAV_BITMAP_H
#define TAC_NAV_BITMAP_H

#include "base/error.h"
#include "base/memory.h"

typedef struct tac_cell {
    int32_t x, y;
} tac_cell;

typedef TAC_ARRAY(tac_cell) tac_cells;

/* Cell (x, y) is bit x + 1 of row y + 1. The width and the height are each padded to a multiple of
 * 64. A zeroed bitmap is empty. */
typedef struct tac_bitmap {
    int32_t width, height;
    int32_t row_words, word_count;
    uint64_t *words;
} tac_bitmap;

/* Gives the bitmap this size, with every bit clear. It keeps its memory if the size is the same. */
void tac_bitmap_reset(tac_bitmap *bitmap, int32_t width, int32_t height);
/* Sets the bit of each cell that is not blocked. `blocked` is laid out as Terrain.blocked is. */
void tac_bitmap_load_open(tac_bitmap *bitmap, int32_t width, int32_t height,
                          const int32_t *blocked);
void tac_bitmap_copy(tac_bitmap *to, const tac_bitmap *from);
void tac_bitmap_transpose(tac_bitmap *to, const tac_bitmap *from);
/* Leaves a bit set only if it is the top left of a square of set bits that is `size` cells wide. */
void tac_bitmap_erode(tac_bitmap *bitmap, int32_t size);
/* Clears a rectangle. Both corners are included, and must be on the map. */
void tac_bitmap_clear_box(tac_bitmap *bitmap, tac_cell low, tac_cell high);

/* Returns the words of row `y`, which may be in the border. */
static inline uint64_t *tac_bitmap_row(const tac_bitmap *bitmap, int32_t y)
{
    return bitmap->words + tac_offset(y + 1, bitmap->row_words);
}

/* A cell's place is its index among all the bits. The places of its neighbours differ from it by 1
 * or by the stride. */
static inline int32_t tac_bitmap_stride(const tac_bitmap *bitmap) { return 64 * bitmap->row_words; }
static inline int32_t tac_bitmap_place(const tac_bitmap *bitmap, tac_cell cell)
{
    return (cell.y + 1) * tac_bitmap_stride(bitmap) + cell.x + 1;
}
static inline bool tac_bitmap_at(const tac_bitmap *bitmap, int32_t place)
{
    return bitmap->words[(uint32_t)place / 64] >> (uint32_t)place % 64 & 1;
}

static inline bool tac_bitmap_contains(const tac_bitmap *bitmap, tac_cell cell)
{
    return cell.x >= 0 && cell.x < bitmap->width && cell.y >= 0 && cell.y < bitmap->height;
}

/* Returns a cell's bit, or false for a cell that is off the map. */
static inline bool tac_bitmap_test(const tac_bitmap *bitmap, tac_cell cell)
{
    return tac_bitmap_contains(bitmap, cell) &&
           tac_bitmap_at(bitmap, tac_bitmap_place(bitmap, cell));
}

/* Whether every bit of row `y` from `first` to `last` is set. Both are included, and must be on the
 * map. */
static inline bool tac_bitmap_all(const tac_bitmap *bitmap, int32_t y, int32_t first, int32_t last)
{
    const uint64_t *row = tac_bitmap_row(bitmap, y);
    uint32_t low = (uint32_t)first + 1;
    uint32_t high = (uint32_t)last + 1;
    uint64_t wanted = UINT64_MAX << low % 64;
    for (uint32_t word = low / 64; word < high / 64; word++, wanted = UINT64_MAX)
        if (wanted & ~row[word]) return false;
    return !(wanted & UINT64_MAX >> (63 - high % 64) & ~row[high / 64]);
}

/* Whether every bit of a rectangle is set. Both corners are included, and must be on the map. */
static inline bool tac_bitmap_all_in_box(const tac_bitmap *bitmap, tac_cell low, tac_cell high)
{
    uint32_t first = (uint32_t)low.x + 1;
    uint32_t last = (uint32_t)high.x + 1;
    /* Most boxes lie within one word and three rows. Reading three rows always is quicker than a
     * loop whose length is unpredictable. */
    if (first / 64 == last / 64 && high.y - low.y < 3) {
        uint64_t ones = tac_bitmap_row(bitmap, low.y)[first / 64] &
                        tac_bitmap_row(bitmap, (low.y + high.y) >> 1)[first / 64] &
                        tac_bitmap_row(bitmap, high.y)[first / 64];
        return !(~ones >> first % 64 << (63 - (last - first)));
    }
    for (int32_t y = low.y; y <= high.y; y++)
        if (!tac_bitmap_all(bitmap, y, low.x, high.x)) return false;
    return true;
}

#endif
