/* The state hash: XXH3 over the digests of blocks of little-endian values. */
#include "world/hash.h"

#include <string.h>

#include "base/hash.h"
#include "base/simd.h"
#include "world/fog.h"

enum { HASH_BLOCK = 1024, SHORT_LIST = 8, VALUES_PER_WEIGHT = 8 };

typedef struct tac_hash_chore {
    const int32_t *values;
    int32_t count;
    size_t first_word; /* in bytes */
} chore;

static void add_word(tac_hasher *hasher, uint64_t word)
{
    tac_little_endian_put(tac_buffer_reserve(&hasher->words, 8), word, 8);
    hasher->words.size += 8;
}

static uint64_t digest_of(const tac_hasher *hasher, const int32_t *values, size_t count)
{
    const void *bytes = values;
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    uint8_t swapped[4 * HASH_BLOCK];
    for (size_t i = 0; i < count; i++)
        tac_little_endian_put(swapped + 4 * i, (uint32_t)values[i], 4);
    bytes = swapped;
#endif
    return TAC_SIMD_CHOOSE(hasher->simd, tac_hash_bytes_wide, tac_hash_bytes)(bytes, 4 * count);
}

static void add_digest(tac_hasher *hasher, const int32_t *values, size_t count)
{
    add_word(hasher, digest_of(hasher, values, count));
}

typedef struct sharing {
    const tac_hasher *hasher;
    int32_t pieces;
} sharing;

/* A thread takes the same rows of each column, as it did in the tick. */
static void do_chores(void *data, int32_t piece)
{
    const tac_hasher *hasher = ((const sharing *)data)->hasher;
    for (int32_t i = 0; i < hasher->chores.count; i++) {
        chore c = hasher->chores.items[i];
        tac_stretch own = tac_share_of(c.count, HASH_BLOCK, piece, ((const sharing *)data)->pieces);
        for (int32_t first = own.first; first < own.end; first += HASH_BLOCK)
            tac_little_endian_put(
                hasher->words.data + c.first_word + tac_offset(first / HASH_BLOCK, 8),
                digest_of(hasher, c.values + first, (size_t)tac_min(own.end - first, HASH_BLOCK)),
                8);
    }
}

static void add_chore(tac_hasher *hasher, const int32_t *values, int32_t count)
{
    size_t size = tac_offset((count + HASH_BLOCK - 1) / HASH_BLOCK, 8);
    TAC_APPEND(hasher->chores, (chore){values, count, hasher->words.size});
    tac_buffer_reserve(&hasher->words, size);
    hasher->words.size += size;
}

/* The items of some rows' lists, end to end, so that a list's capacity makes no difference. */
static void add_items(tac_hasher *hasher, const int32_t *items, size_t stride,
                      const int32_t *lengths, size_t rows)
{
    int32_t block[HASH_BLOCK];
    size_t filled = 0;
    int32_t any = 0;
    for (size_t row = 0; row < rows; row++) any |= lengths[row];
    if (!any) return;
    for (size_t row = 0; row < rows; row++) {
        if (!lengths[row]) continue;
        const int32_t *next = items + row * stride;
        /* Most lists are short, and a copy of fixed size is much the quickest. Columns have room
         * past their end for it. */
        if (lengths[row] <= SHORT_LIST && filled + SHORT_LIST < HASH_BLOCK) {
            memcpy(block + filled, next, SHORT_LIST * sizeof *block);
            filled += (size_t)lengths[row];
            continue;
        }
        for (size_t left = (size_t)lengths[row]; left;) {
            size_t taken = left < HASH_BLOCK - filled ? left : HASH_BLOCK - filled;
            memcpy(block + filled, next, taken * sizeof *block);
            next += taken;
            left -= taken;
            filled = (filled + taken) % HASH_BLOCK;
            if (!filled) add_digest(hasher, block, HASH_BLOCK);
        }
    }
    if (filled) add_digest(hasher, block, filled);
}

static void add_column(tac_hasher *hasher, const tac_world *world, tac_sight sight, int32_t type,
                       int32_t column)
{
    const tac_layout *layout = &world->schema->types.items[type].columns[column];
    const tac_table *table = &world->tables[type];
    if (!layout->is_items && !tac_sight_filters(sight, layout)) {
        if (table->rows <= HASH_BLOCK)
            add_digest(hasher, table->columns[column].values, (size_t)table->rows);
        else
            add_chore(hasher, table->columns[column].values, table->rows);
        return;
    }
    size_t rows = (size_t)table->rows;
    size_t stride = (size_t)layout->stride;
    int32_t scratch[HASH_BLOCK];
    for (size_t first = 0; first < rows; first += HASH_BLOCK) {
        size_t count = rows - first < HASH_BLOCK ? rows - first : HASH_BLOCK;
        const int32_t *shown =
            tac_sight_values(sight, world, type, column - layout->is_items, first, count, scratch);
        if (layout->is_items)
            add_items(hasher, table->columns[column].values + first * stride, stride, shown, count);
        else
            add_digest(hasher, shown, count);
    }
}

static uint64_t hash_tables(const tac_world *world, tac_sight sight, tac_hasher *hasher,
                            const tac_host *host)
{
    hasher->words.size = 0;
    hasher->chores.count = 0;
    add_word(hasher, (uint64_t)world->tick);
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        if (!world->tables[t].rows) continue;
        add_word(hasher, (uint64_t)t << 32 | (uint64_t)world->tables[t].rows);
        for (int32_t c = 0; c < type->column_count; c++)
            if (tac_sight_has_column(sight, &type->columns[c]))
                add_column(hasher, world, sight, t, c);
    }
    int64_t values = 0;
    for (int32_t i = 0; i < hasher->chores.count; i++) values += hasher->chores.items[i].count;
    sharing shared = {hasher, tac_share_count(host, values / VALUES_PER_WEIGHT)};
    tac_share_run(host, do_chores, &shared, shared.pieces);
    return tac_hash_bytes(hasher->words.data, hasher->words.size);
}

uint64_t tac_world_hash(const tac_world *world, tac_sight sight, tac_hasher *hasher)
{
    tac_work_begin(world, "hashes", sight.everything ? "whole state" : "views");
    uint64_t hash =
        hash_tables(tac_world_through(&hasher->lens, world, sight), sight, hasher, world->host);
    tac_work_end(world);
    return hash;
}

void tac_hasher_free(tac_hasher *hasher)
{
    tac_buffer_free(&hasher->words);
    tac_world_destroy(hasher->lens);
    free(hasher->chores.items);
    *hasher = (tac_hasher){.simd = hasher->simd};
}
