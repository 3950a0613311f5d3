/* Computing the digests of blocks of values and of lists, for the state hash. */
#include "world/digest.h"

#include <string.h>

#include "base/hash.h"
#include "world/rows.h"

enum { TEST_STRETCH = 64 }; /* values that are compared between one branch and the next */

void tac_digester_restart(tac_digester *digester, bool simd)
{
    digester->simd = simd;
    digester->words.count = digester->memos.count = 0;
}

void tac_digester_free(tac_digester *digester)
{
    free(digester->words.items);
    free(digester->memos.items);
    *digester = (tac_digester){0};
}

static inline uint64_t digest_of(bool simd, const int32_t *values, int32_t count)
{
    const void *bytes = values;
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    uint8_t swapped[4 * TAC_HASH_BLOCK];
    for (int32_t i = 0; i < count; i++)
        tac_little_endian_put(swapped + tac_offset(i, 4), (uint32_t)values[i], 4);
    bytes = swapped;
#endif
    return TAC_SIMD_CHOOSE(simd, tac_hash_bytes_wide, tac_hash_bytes)(bytes, tac_offset(count, 4));
}

bool tac_is_progression_portable(const int32_t *values, tac_progression progression)
{
    uint32_t expected = progression.first;
    uint32_t differences = 0;
    for (int32_t first = 0; first < progression.count && !differences; first += TEST_STRETCH) {
        for (int32_t i = first; i < tac_min(first + TEST_STRETCH, progression.count); i++) {
            differences |= (uint32_t)values[i] ^ expected;
            expected += progression.step;
        }
    }
    return !differences;
}

TAC_INLINE uint64_t digest_block(bool simd, const int32_t *values, int32_t count,
                                 tac_digest_memo *memo)
{
    uint32_t first = (uint32_t)values[0];
    tac_progression p = {first, (uint32_t)values[count > 1] - first, count};
    /* The third value is enough to show that most blocks are not progressions. */
    if ((count > 2 && (uint32_t)values[2] != first + 2 * p.step) ||
        (count > 3 &&
         !TAC_SIMD_CHOOSE(simd, tac_is_progression_wide, tac_is_progression_portable)(values, p))) {
        memo->values.count = 0;
        return digest_of(simd, values, count);
    }
    if (memo->values.first != first || memo->values.step != p.step || memo->values.count != count)
        *memo = (tac_digest_memo){p, digest_of(simd, values, count)};
    return memo->digest;
}

uint64_t tac_digest_block(bool simd, const int32_t *values, int32_t count, tac_digest_memo *memo)
{
    return digest_block(simd, values, count, memo);
}

void tac_digester_add_blocks(tac_digester *digester, const int32_t *values, int32_t count)
{
    const bool simd = digester->simd;
    const int32_t blocks = (count + TAC_HASH_BLOCK - 1) / TAC_HASH_BLOCK;
    TAC_RESERVE(digester->words, digester->words.count + blocks);
    TAC_RESERVE(digester->memos, digester->memos.count + blocks);
    uint64_t *word = digester->words.items + digester->words.count;
    tac_digest_memo *memo = digester->memos.items + digester->memos.count;
    digester->words.count += blocks;
    digester->memos.count += blocks;
    for (int32_t first = 0; first < count; first += TAC_HASH_BLOCK) {
        int32_t size = tac_min(count - first, TAC_HASH_BLOCK);
        tac_little_endian_put((uint8_t *)word++, digest_block(simd, values + first, size, memo++),
                              8);
    }
}

static void add_digest(tac_digester *digester, const int32_t *values, int32_t count)
{
    tac_digester_add_word(digester, digest_of(digester->simd, values, count));
}

/* Adds the digests of items that are contiguous already. */
static void add_in_place(tac_digester *digester, const int32_t *items, int32_t count)
{
    for (int32_t first = 0; first < count; first += TAC_HASH_BLOCK)
        add_digest(digester, items + first, tac_min(count - first, TAC_HASH_BLOCK));
}

/* It copies TAC_LANES values whatever a list's length, since a copy of constant size is much the
 * quickest. The next list overwrites the excess. */
int32_t tac_lists_pack_portable(const tac_lists *lists, int32_t *row, int32_t *block,
                                int32_t filled)
{
    const tac_lists l = *lists; /* a copy, which no store can alias */
    int32_t at = *row;
    for (; at < l.count && filled < TAC_HASH_BLOCK; at++) {
        memcpy(block + filled, l.items + tac_offset(at, l.stride), TAC_LANES * sizeof *block);
        filled += l.lengths[at];
    }
    *row = at;
    return filled;
}

static void add_short_lists(tac_digester *digester, const tac_lists *lists)
{
    tac_list_packer *pack =
        TAC_SIMD_CHOOSE(digester->simd, tac_lists_pack_wide, tac_lists_pack_portable);
    _Alignas(64) int32_t block[TAC_HASH_BLOCK + TAC_PACKING_SLACK];
    int32_t filled = 0;
    for (int32_t row = 0; row < lists->count;) {
        filled = pack(lists, &row, block, filled);
        if (filled < TAC_HASH_BLOCK) continue;
        add_digest(digester, block, TAC_HASH_BLOCK);
        memcpy(block, block + TAC_HASH_BLOCK, TAC_PACKING_SLACK * sizeof *block);
        filled -= TAC_HASH_BLOCK;
    }
    if (filled) add_digest(digester, block, filled);
}

/* Appends one list to a block that holds `filled` values, with a digest each time that the block is
 * full. Returns how many values it then holds. */
static int32_t append_list(tac_digester *digester, int32_t *block, int32_t filled,
                           const int32_t *items, int32_t length)
{
    while (length) {
        int32_t taken = tac_min(length, TAC_HASH_BLOCK - filled);
        if (taken < TAC_HASH_BLOCK) memcpy(block + filled, items, (size_t)taken * sizeof *block);
        filled = (filled + taken) % TAC_HASH_BLOCK;
        if (!filled) add_digest(digester, taken < TAC_HASH_BLOCK ? block : items, TAC_HASH_BLOCK);
        items += taken;
        length -= taken;
    }
    return filled;
}

/* It lists the rows whose lists have items first, so that the memory of an empty list is not
 * touched. */
static void add_long_lists(tac_digester *digester, const tac_lists *lists)
{
    _Alignas(64) int32_t block[TAC_HASH_BLOCK];
    int32_t rows[TAC_HASH_BLOCK + TAC_LANES];
    int32_t count =
        tac_rows_list(digester->simd, (tac_mask){lists->lengths, -1}, 0, lists->count, rows);
    int32_t filled = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t *items = lists->items + tac_offset(rows[i], lists->stride);
        int32_t length = lists->lengths[rows[i]];
        if (length <= 2 * TAC_LANES && filled + 2 * TAC_LANES < TAC_HASH_BLOCK) {
            memcpy(block + filled, items, sizeof *block * 2 * TAC_LANES);
            filled += length;
        } else {
            filled = append_list(digester, block, filled, items, length);
        }
    }
    if (filled) add_digest(digester, block, filled);
}

void tac_digester_add_lists(tac_digester *digester, const tac_lists *lists,
                            const tac_digest_memo *lengths)
{
    bool all_equal = lengths->values.count && !lengths->values.step;
    int32_t length = lists->lengths[0];
    if (all_equal && (!length || length == lists->stride || lists->count == 1))
        add_in_place(digester, lists->items, lists->count * length);
    else if (lists->stride <= TAC_LANES)
        add_short_lists(digester, lists);
    else
        add_long_lists(digester, lists);
}
