/* Allocating a table's bitmap of occupied rows, and searching its levels for a free row. */
#include "world/occupancy.h"

#include <string.h>

#include "base/error.h"

/* Returns the number of words that hold `bits` bits and one more. */
static int32_t words_for(int32_t bits) { return bits / 64 + 1; }

static size_t words_in_all(int32_t word_count)
{
    size_t total = 0;
    for (int level = 0; level < TAC_OCCUPANCY_LEVELS; level++, word_count = words_for(word_count))
        total += (size_t)word_count;
    return total;
}

void tac_occupancy_grow(tac_occupancy *occupancy, int32_t capacity)
{
    TAC_ASSERT(capacity >= 0 && words_for(capacity) >= occupancy->word_count);
    tac_occupancy old = *occupancy;
    int32_t word_count = occupancy->word_count = words_for(capacity);
    uint64_t *next = tac_allocate(words_in_all(word_count), sizeof *next);
    for (int level = 0; level < TAC_OCCUPANCY_LEVELS; level++, word_count = words_for(word_count)) {
        occupancy->levels[level] = next;
        next += word_count;
    }
    if (old.word_count)
        memcpy(occupancy->levels[0], old.levels[0], (size_t)old.word_count * sizeof *next);
    tac_occupancy_free(&old);
}

void tac_occupancy_clear(tac_occupancy *occupancy)
{
    if (occupancy->word_count)
        memset(occupancy->levels[0], 0, words_in_all(occupancy->word_count) * sizeof(uint64_t));
    occupancy->first_word = 0;
}

void tac_occupancy_copy(tac_occupancy *to, const tac_occupancy *from, int32_t rows)
{
    tac_occupancy_clear(to);
    if (rows) memcpy(to->levels[0], from->levels[0], (size_t)words_for(rows) * sizeof(uint64_t));
}

void tac_occupancy_free(tac_occupancy *occupancy)
{
    free(occupancy->levels[0]);
    *occupancy = (tac_occupancy){0};
}

/* From a full word the search goes up a level, and records there that the word is full. From any
 * other word it goes down, by the lowest clear bit. Only the top level is scanned, and each of its
 * words covers 262,144 rows. */
void tac_occupancy_search(tac_occupancy *occupancy)
{
    const int top = TAC_OCCUPANCY_LEVELS - 1;
    int level = 0;
    uint32_t word = (uint32_t)occupancy->first_word;
    for (;;) {
        uint64_t clear_bits = ~occupancy->levels[level][word];
        if (clear_bits && !level) break;
        if (clear_bits) {
            word = word * 64 + (uint32_t)__builtin_ctzll(clear_bits);
            level--;
        } else if (level == top) {
            word++;
        } else {
            occupancy->levels[++level][word / 64] |= UINT64_C(1) << word % 64;
            word /= 64;
        }
    }
    occupancy->first_word = (int32_t)word;
}
