/* A bitmap of the rows of a table that hold an entity, which finds the lowest free row in a few
 * steps at any size. It is a cache, which entities.c updates along with the directory of ids.
 *
 * Level 0 has a bit for each row. A bit of a higher level stands for a word of the level below, and
 * is set only if that word is full. Those bits are set by the search that finds the word full. */
#ifndef TAC_WORLD_OCCUPANCY_H
#define TAC_WORLD_OCCUPANCY_H

#include "base/memory.h"

enum { TAC_OCCUPANCY_LEVELS = 3 };

/* When zeroed, it has room for no rows. */
typedef struct tac_occupancy {
    uint64_t *levels[TAC_OCCUPANCY_LEVELS]; /* in one allocation */
    int32_t word_count;                     /* in level 0, whose last bit is always clear */
    int32_t first_word;                     /* every word of level 0 before this one is full */
} tac_occupancy;

/* Makes room for `capacity` rows, which must be no fewer than before. */
void tac_occupancy_grow(tac_occupancy *occupancy, int32_t capacity);
/* Makes `to` hold what `from` does. No row from `rows` on is taken, and both have room up to it. */
void tac_occupancy_copy(tac_occupancy *to, const tac_occupancy *from, int32_t rows);
/* Makes every row free. */
void tac_occupancy_clear(tac_occupancy *occupancy);
void tac_occupancy_free(tac_occupancy *occupancy);

static inline void tac_occupancy_take(tac_occupancy *occupancy, int32_t row)
{
    occupancy->levels[0][(uint32_t)row / 64] |= UINT64_C(1) << (uint32_t)row % 64;
}

static inline void tac_occupancy_release(tac_occupancy *occupancy, int32_t row)
{
    uint32_t bit = (uint32_t)row;
    occupancy->first_word = tac_min(occupancy->first_word, (int32_t)(bit / 64));
    for (int level = 0; level < TAC_OCCUPANCY_LEVELS; level++, bit /= 64)
        occupancy->levels[level][bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

/* Moves `first_word` on from a full word to the first that is not full. */
void tac_occupancy_search(tac_occupancy *occupancy);

/* Returns the lowest free row, which is the capacity if every row is taken. The bitmap must have
 * been grown at least once. */
static inline int32_t tac_occupancy_lowest_free(tac_occupancy *occupancy)
{
    if (occupancy->levels[0][occupancy->first_word] == UINT64_MAX) tac_occupancy_search(occupancy);
    return occupancy->first_word * 64 +
           __builtin_ctzll(~occupancy->levels[0][occupancy->first_word]);
}

#endif
