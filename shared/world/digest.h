/* The digests that the state hash is made of. Each is the XXH3 of one block of a column's values,
 * or of its lists' items. docs/state-format.md specifies them. */
#ifndef TAC_WORLD_DIGEST_H
#define TAC_WORLD_DIGEST_H

#include "base/bytes.h"
#include "base/memory.h"
#include "base/simd.h"

enum {
    TAC_HASH_BLOCK = 1024, /* values in the block that one digest covers */
    /* Values that a packer may write past a full block. */
    TAC_PACKING_SLACK = TAC_LANES * TAC_LANES,
};

/* An arithmetic progression: first, first + step, first + 2 * step and so on, with sums that wrap.
 * Many blocks are one, such as zeros, a starting value, ids in the order of their rows, and any
 * block of one or two rows. */
typedef struct tac_progression {
    uint32_t first, step;
    int32_t count;
} tac_progression;

/* The remembered digest of a progression. It cannot become stale, because it is used for a block
 * only after all of the block's values have been read and found to be that progression. */
typedef struct tac_digest_memo {
    tac_progression values; /* a count of 0 means that the memo is empty */
    uint64_t digest;
} tac_digest_memo;

/* Collects one thread's part of the 64-bit words that are hashed to make the state hash. A zeroed
 * one is ready for use. */
typedef struct tac_digester {
    bool simd;
    TAC_ARRAY(uint64_t) words; /* little-endian */
    /* One memo for each block that has been added since the restart. The entries past `count` are
     * left from the previous hash, in which the same blocks mostly came in the same order. */
    TAC_ARRAY(tac_digest_memo) memos;
} tac_digester;

void tac_digester_restart(tac_digester *digester, bool simd);
void tac_digester_free(tac_digester *digester);

static inline void tac_digester_add_word(tac_digester *digester, uint64_t word)
{
    TAC_RESERVE(digester->words, digester->words.count + 1);
    tac_little_endian_put((uint8_t *)&digester->words.items[digester->words.count++], word, 8);
}

/* Adds a digest and a memo for each block of the values. */
void tac_digester_add_blocks(tac_digester *digester, const int32_t *values, int32_t count);

/* Up to TAC_HASH_BLOCK rows of a column of lists. The lengths must be readable TAC_LANES values
 * past their end, and the items twice as far. */
typedef struct tac_lists {
    const int32_t *lengths, *items;
    int32_t count, stride;
} tac_lists;

/* Adds the digests of the lists' items, joined end to end. `lengths` is the memo of the block that
 * holds their lengths. */
void tac_digester_add_lists(tac_digester *digester, const tac_lists *lists,
                            const tac_digest_memo *lengths);

/* Returns the block's digest, and updates the memo to describe the block. */
uint64_t tac_digest_block(bool simd, const int32_t *values, int32_t count, tac_digest_memo *memo);

/* --- The two long loops, each in a portable form and a vector form. */

/* Whether the values are the progression. They must be readable TAC_LANES values past their end. */
typedef bool tac_progression_test(const int32_t *values, tac_progression progression);
tac_progression_test tac_is_progression_portable, tac_is_progression_wide;

/* Appends the lists from `*row` on to a block that holds `filled` values, until they are all there
 * or the block is full. It returns how many values the block then holds, which may be more than
 * TAC_HASH_BLOCK. The stride is at most TAC_LANES. */
typedef int32_t tac_list_packer(const tac_lists *lists, int32_t *row, int32_t *block,
                                int32_t filled);
tac_list_packer tac_lists_pack_portable, tac_lists_pack_wide;

#endif
