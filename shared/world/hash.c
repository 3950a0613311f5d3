/* Computing the state hash: XXH3 over the digests of blocks of little-endian values. Threads first
 * make the digests of large tables, each for some rows of every column. The calling thread then
 * puts all the digests in order. */
#include "world/hash.h"

#include <string.h>

#include "base/hash.h"

enum { VALUES_PER_WEIGHT = 8 };

typedef struct tac_hash_share {
    tac_digester digester;
    tac_ints ends;        /* where each column's words end */
    int32_t columns_read; /* how many columns have been merged into the final order */
} share;

typedef struct hashing {
    const tac_world *world;
    tac_view_filter filter;
    tac_hasher *hasher;
    int32_t share_count;
} hashing;

static int32_t blocks_in(tac_range rows)
{
    return (rows.end - rows.first + TAC_HASH_BLOCK - 1) / TAC_HASH_BLOCK;
}

static inline void add_values(tac_digester *digester, const int32_t *values, int32_t count)
{
    TAC_RESERVE(digester->memos, digester->memos.count + 1);
    tac_digest_memo *memo = &digester->memos.items[digester->memos.count++];
    tac_digester_add_word(digester, tac_digest_block(digester->simd, values, count, memo));
}

/* Adds the digests of some rows of a column. For a column of items, the same rows of its lengths
 * must have been added just before, since their memos are used. */
static void add_column(const hashing *h, tac_digester *digester, int32_t type, int32_t column,
                       tac_range rows)
{
    const tac_layout *layout = &h->world->schema->types.items[type].columns[column];
    const int32_t *values = h->world->tables[type].columns[column].values;
    if (!layout->is_items && !tac_view_filter_is_partial(h->filter, layout)) {
        tac_digester_add_blocks(digester, values + rows.first, rows.end - rows.first);
        return;
    }
    int32_t next_memo = digester->memos.count - blocks_in(rows);
    int32_t scratch[TAC_HASH_BLOCK + TAC_LANES];
    for (int32_t first = rows.first; first < rows.end; first += TAC_HASH_BLOCK) {
        int32_t count = tac_min(rows.end - first, TAC_HASH_BLOCK);
        const int32_t *shown =
            tac_view_filter_values(h->filter, h->world, type, column - layout->is_items,
                                   (size_t)first, (size_t)count, scratch);
        if (!layout->is_items) {
            add_values(digester, shown, count);
            continue;
        }
        tac_lists lists = {shown, values + tac_offset(first, layout->stride), count,
                           layout->stride};
        tac_digester_add_lists(digester, &lists, &digester->memos.items[next_memo++]);
    }
}

/* A fast path for a table of one row, such as the world's own, which often has the most columns.
 * Each value's digest is usually in its memo, and each list is usually empty. */
static void add_single_row(tac_digester *digester, const tac_type *type, const tac_column *columns)
{
    TAC_RESERVE(digester->memos, digester->memos.count + type->column_count);
    tac_digest_memo *memo = digester->memos.items + digester->memos.count;
    const tac_layout *layouts = type->columns;
    for (int32_t c = 0, count = type->column_count; c < count; c++) {
        const int32_t *values = columns[c].values;
        if (!layouts[c].is_items) {
            bool known = memo->values.count == 1 && memo->values.first == (uint32_t)values[0];
            tac_digester_add_word(
                digester, known ? memo->digest : tac_digest_block(digester->simd, values, 1, memo));
            memo++;
        } else if (columns[c - 1].values[0]) {
            tac_lists lists = {columns[c - 1].values, values, 1, layouts[c].stride};
            tac_digester_add_lists(digester, &lists, memo - 1);
        }
    }
    digester->memos.count = (int32_t)(memo - digester->memos.items);
}

/* A fast path for a table that fits in one block and is shown whole. It gives the same digests as
 * add_column. */
static void add_small_table(tac_digester *digester, const tac_type *type, const tac_table *table)
{
    const tac_column *columns = table->columns;
    for (int32_t c = 0; c < type->column_count; c++) {
        if (!type->columns[c].is_items) {
            add_values(digester, columns[c].values, table->rows);
            continue;
        }
        tac_lists lists = {columns[c - 1].values, columns[c].values, table->rows,
                           type->columns[c].stride};
        tac_digester_add_lists(digester, &lists, &digester->memos.items[digester->memos.count - 1]);
    }
}

static bool is_large(const tac_table *table) { return table->rows > TAC_HASH_BLOCK; }

/* Makes one thread's digests. The thread takes the same rows of each column, as it did during the
 * tick. It works on a copy of its share, so that no two threads keep writing to one cache line. */
static void make_share(void *data, int32_t piece)
{
    const hashing *h = data;
    share own = h->hasher->shares.items[piece];
    tac_digester_restart(&own.digester, h->hasher->simd);
    own.ends.count = own.columns_read = 0;
    for (int32_t t = 0; t < h->world->schema->types.count; t++) {
        const tac_type *type = &h->world->schema->types.items[t];
        const tac_table *table = &h->world->tables[t];
        if (!is_large(table)) continue;
        tac_range rows = tac_share_of(table->rows, TAC_HASH_BLOCK, piece, h->share_count);
        for (int32_t c = 0; c < type->column_count; c++) {
            if (!tac_view_filter_has_column(h->filter, &type->columns[c])) continue;
            add_column(h, &own.digester, t, c, rows);
            TAC_APPEND(own.ends, own.digester.words.count);
        }
    }
    h->hasher->shares.items[piece] = own;
}

static int32_t count_shares(const tac_world *world, const tac_host *host)
{
    int64_t values = 0;
    for (int32_t t = 0; host && host->threads > 1 && t < world->schema->types.count; t++)
        if (is_large(&world->tables[t]))
            values += (int64_t)world->tables[t].rows * world->schema->types.items[t].column_count;
    return tac_share_count(host, values / VALUES_PER_WEIGHT);
}

static void take_shared_column(const hashing *h, tac_digester *digester)
{
    for (int32_t piece = 0; piece < h->share_count; piece++) {
        share *from = &h->hasher->shares.items[piece];
        int32_t first = from->columns_read ? from->ends.items[from->columns_read - 1] : 0;
        int32_t end = from->ends.items[from->columns_read++];
        for (int32_t i = first; i < end; i++)
            TAC_APPEND(digester->words, from->digester.words.items[i]);
    }
}

static void add_table(const hashing *h, tac_digester *digester, int32_t number)
{
    const tac_type *type = &h->world->schema->types.items[number];
    const tac_table *table = &h->world->tables[number];
    tac_digester_add_word(digester, (uint64_t)number << 32 | (uint64_t)table->rows);
    if (h->filter.everything && !is_large(table)) {
        if (table->rows == 1)
            add_single_row(digester, type, table->columns);
        else
            add_small_table(digester, type, table);
        return;
    }
    for (int32_t c = 0; c < type->column_count; c++) {
        if (!tac_view_filter_has_column(h->filter, &type->columns[c])) continue;
        if (h->share_count > 1 && is_large(table))
            take_shared_column(h, digester);
        else
            add_column(h, digester, number, c, (tac_range){0, table->rows});
    }
}

static uint64_t hash_tables(const tac_world *world, tac_view_filter filter, tac_hasher *hasher,
                            const tac_host *host)
{
    hashing h = {world, filter, hasher, count_shares(world, host)};
    if (h.share_count > 1) {
        TAC_RESERVE(hasher->shares, h.share_count);
        tac_share_run(host, make_share, &h, h.share_count);
    }
    tac_digester *digester = &hasher->digester;
    tac_digester_restart(digester, hasher->simd);
    tac_digester_add_word(digester, (uint64_t)world->tick);
    for (int32_t t = 0; t < world->schema->types.count; t++)
        if (world->tables[t].rows) add_table(&h, digester, t);
    return TAC_SIMD_CHOOSE(hasher->simd, tac_hash_bytes_wide, tac_hash_bytes)(
        digester->words.items, tac_offset(digester->words.count, 8));
}

uint64_t tac_world_hash_filtered(const tac_world *world, const tac_world *filtered,
                                 tac_view_filter filter, tac_hasher *hasher)
{
    TAC_ASSERT(!hasher->simd || tac_simd_available());
    tac_work_begin(world, "hashes", filter.everything ? "whole state" : "views");
    uint64_t hash = hash_tables(filtered, filter, hasher, world->host);
    tac_work_end(world);
    return hash;
}

uint64_t tac_world_hash(const tac_world *world, tac_view_filter filter, tac_hasher *hasher)
{
    return tac_world_hash_filtered(world, tac_world_filter(&hasher->filtered, world, filter),
                                   filter, hasher);
}

void tac_hasher_free(tac_hasher *hasher)
{
    tac_digester_free(&hasher->digester);
    for (int32_t i = 0; i < hasher->shares.capacity; i++) {
        tac_digester_free(&hasher->shares.items[i].digester);
        free(hasher->shares.items[i].ends.items);
    }
    free(hasher->shares.items);
    tac_filtered_free(&hasher->filtered);
    *hasher = (tac_hasher){.simd = hasher->simd};
}
