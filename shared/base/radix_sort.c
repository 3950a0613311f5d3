/* Sorting by an integer key: a radix sort from the lowest digit, over only the bits in which the
 * keys differ. Input that is short, sorted or in reverse order is handled without it. */
#include "base/memory.h"
#include "base/simd.h"
#include "base/sort.h"

enum { SHORT_INPUT = 24, MAX_DIGIT_BITS = 11 };

/* A record is `width` words: a rank, whose unsigned order is the order wanted, and perhaps the
 * index of its item. */
enum { RANK_ONLY = 1, RANK_AND_INDEX = 2 };

static const uint32_t sign_bit = UINT32_C(1) << 31;

static int bit_length(uint32_t value) { return value ? 32 - __builtin_clz(value) : 0; }

TAC_INLINE void insertion_sort(uint32_t *records, size_t count, size_t width)
{
    const size_t size = width * sizeof *records;
    for (size_t i = 1; i < count; i++) {
        uint32_t moved[RANK_AND_INDEX];
        memcpy(moved, records + i * width, size);
        uint32_t *hole = records + i * width;
        for (; hole > records && *(hole - width) > moved[0]; hole -= width)
            memcpy(hole, hole - width, size);
        memcpy(hole, moved, size);
    }
}

typedef struct digit {
    uint32_t lowest_rank, mask;
    int shift;
} digit;

static inline uint32_t digit_of(uint32_t rank, digit d)
{
    return (rank - d.lowest_rank) >> d.shift & d.mask;
}

TAC_INLINE void sort_by_digit(const uint32_t *from, uint32_t *to, size_t count, size_t width,
                              digit d)
{
    uint32_t starts[1 << MAX_DIGIT_BITS];
    memset(starts, 0, (d.mask + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[digit_of(from[i * width], d)]++;
    for (uint32_t value = 0, start = 0; value <= d.mask; value++) {
        uint32_t size = starts[value];
        starts[value] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(to + starts[digit_of(from[i * width], d)]++ * width, from + i * width,
               width * sizeof *from);
}

/* Returns whichever of `records` and `spare` holds the result. */
TAC_INLINE uint32_t *sort_records(uint32_t *records, uint32_t *spare, size_t count, size_t width)
{
    if (count <= SHORT_INPUT) {
        insertion_sort(records, count, width);
        return records;
    }
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = records[i * width] < lowest ? records[i * width] : lowest;
        highest = records[i * width] > highest ? records[i * width] : highest;
    }
    /* A digit is kept narrow enough that its values do not far outnumber the records, since each
     * value needs a counter. */
    int bits = tac_max(bit_length(highest - lowest), 1);
    int widest = tac_min(bit_length((uint32_t)count) + 1, MAX_DIGIT_BITS);
    int passes = (bits + widest - 1) / widest;
    int digit_bits = (bits + passes - 1) / passes;
    for (int shift = 0; shift < bits; shift += digit_bits) {
        sort_by_digit(records, spare, count, width, (digit){lowest, (1U << digit_bits) - 1, shift});
        uint32_t *sorted = spare;
        spare = records;
        records = sorted;
    }
    return records;
}

/* Returns `size` bytes at the start of the buffer, which is aligned for any type. */
static void *reserve_scratch(tac_buffer *scratch, size_t size)
{
    scratch->size = 0;
    return tac_buffer_reserve(scratch, size);
}

void tac_sort_ints(int32_t *values, int32_t count, tac_buffer *scratch)
{
    int32_t in_order = 1;
    while (in_order < count && values[in_order - 1] <= values[in_order]) in_order++;
    if (in_order >= count) return;

    uint32_t *ranks = (uint32_t *)values;
    uint32_t *spare = reserve_scratch(scratch, (size_t)count * sizeof *spare);
    for (int32_t i = 0; i < count; i++) ranks[i] ^= sign_bit;
    const uint32_t *sorted = sort_records(ranks, spare, (size_t)count, RANK_ONLY);
    for (int32_t i = 0; i < count; i++) ranks[i] = sorted[i] ^ sign_bit;
}

typedef struct key_reader {
    const uint8_t *first;
    size_t size;
    uint32_t flipped_bits; /* the bits to invert to turn a key into a rank */
} key_reader;

static inline uint32_t rank_at(key_reader keys, size_t index)
{
    uint32_t key = 0;
    memcpy(&key, keys.first + index * keys.size, sizeof key);
    return key ^ keys.flipped_bits;
}

static bool ranks_never_fall(key_reader keys, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (rank_at(keys, i) < rank_at(keys, i - 1)) return false;
    return true;
}

/* Lists the items from last to first, with each run of equal ranks still in its own order. False if
 * that would not sort them. */
static bool list_in_reverse(key_reader keys, size_t count, uint32_t *indexes)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t rank = rank_at(keys, first);
        for (end = first + 1; end < count && rank_at(keys, end) == rank;) end++;
        if (end < count && rank_at(keys, end) > rank) return false;
        indexes[count - end] = (uint32_t)first;
        for (size_t i = first + 1; i < end; i++) indexes[count - end + i - first] = (uint32_t)i;
    }
    return true;
}

/* It leaves the indexes at the start of the scratch buffer, which tac_sort_by_key relies on. */
const uint32_t *tac_sort_indexes(const void *items, int32_t count, size_t size, tac_sort_key key,
                                 tac_buffer *scratch)
{
    if (count < 2) return NULL;
    TAC_ASSERT(scratch && key.offset + sizeof(int32_t) <= size);
    const size_t n = (size_t)count;
    key_reader keys = {(const uint8_t *)items + key.offset, size,
                       key.descending ? ~sign_bit : sign_bit};
    if (ranks_never_fall(keys, n)) return NULL;

    uint32_t *words = reserve_scratch(scratch, 2 * n * RANK_AND_INDEX * sizeof *words);
    if (list_in_reverse(keys, n, words)) return words;
    for (size_t i = 0; i < n; i++) {
        words[i * RANK_AND_INDEX] = rank_at(keys, i);
        words[i * RANK_AND_INDEX + 1] = (uint32_t)i;
    }
    const uint32_t *sorted = sort_records(words, words + n * RANK_AND_INDEX, n, RANK_AND_INDEX);
    for (size_t i = 0; i < n; i++) words[i] = sorted[i * RANK_AND_INDEX + 1];
    return words;
}

/* The compiler inlines a copy of constant size, so a small item is moved as three overlapping
 * copies of eight bytes. */
static inline void copy_item(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size < 8 || size > 24) {
        memcpy(to, from, size);
        return;
    }
    memcpy(to, from, 8);
    memcpy(to + size / 2 - 4, from + size / 2 - 4, 8);
    memcpy(to + size - 8, from + size - 8, 8);
}

void tac_sort_by_key(void *items, int32_t count, size_t size, tac_sort_key key, tac_buffer *scratch)
{
    if (!tac_sort_indexes(items, count, size, key, scratch)) return;
    const size_t n = (size_t)count;
    scratch->size = n * sizeof(uint32_t); /* so that the indexes are kept if the buffer grows */
    uint8_t *sorted = tac_buffer_reserve(scratch, n * size);
    const uint32_t *indexes = (const void *)scratch->data;
    for (size_t i = 0; i < n; i++)
        copy_item(sorted + i * size, (const uint8_t *)items + indexes[i] * size, size);
    memcpy(items, sorted, n * size);
    scratch->size = 0;
}
