/* Tests the state hash against a plain implementation of docs/state-format.md. */
#include <criterion/criterion.h>
#include <xxhash.h>

#include "base/random.h"
#include "support/game.h"
#include "world/hash.h"

static const char xml[] =
    "<game><components><component name='Bag'><field name='n' type='int'/>"
    "<field name='secret' type='int' max='2' send='none'/>"
    "<field name='own' type='int' max='3' send='owner'/>"
    "<field name='own_long' type='int' max='20' send='owner'/>"
    "<field name='a' type='int' max='1'/><field name='b' type='int' max='2'/>"
    "<field name='c' type='int' max='3'/><field name='d' type='int' max='4'/>"
    "<field name='e' type='int' max='5'/><field name='f' type='int' max='8'/>"
    "<field name='g' type='int' max='9'/><field name='h' type='int' max='40'/></component>"
    "<component name='Log'><field name='lines' type='int' max='2500'/></component></components>"
    "<types><type name='bin'><component class='Bag'/></type>"
    "<type name='book'><component class='Log'/></type><type name='crate' extends='bin'/></types>"
    "<scenario name='s'/></game>";

enum { BOOK = 2, BLOCK = 1024 };

static void put(tac_buffer *bytes, uint64_t value, int size)
{
    for (int i = 0; i < size; i++) tac_buffer_byte(bytes, (uint8_t)(value >> 8 * i));
}

static void put_digests(tac_buffer *words, tac_buffer *run)
{
    const size_t block_size = BLOCK * sizeof(int32_t);
    for (size_t at = 0; at < run->size; at += block_size)
        put(words,
            XXH3_64bits(run->data + at, run->size - at < block_size ? run->size - at : block_size),
            8);
    run->size = 0;
}

static void put_column(tac_buffer *words, const tac_table *table, const tac_layout *layout,
                       int32_t c, tac_view_filter filter)
{
    tac_buffer run = {0};
    for (int32_t row = 0; row < table->rows; row++) {
        bool shown = filter.everything || layout->send == TAC_SEND_ALL ||
                     table->columns[TAC_COLUMN_OWNER].values[row] == filter.seat;
        const int32_t *values = table->columns[c].values + tac_offset(row, layout->stride);
        if (!layout->is_items) put(&run, shown ? (uint32_t)values[0] : 0, 4);
        for (int32_t i = 0; layout->is_items && shown && i < table->columns[c - 1].values[row]; i++)
            put(&run, (uint32_t)values[i], 4);
        if ((row + 1) % BLOCK == 0) put_digests(words, &run);
    }
    put_digests(words, &run);
    tac_buffer_free(&run);
}

static uint64_t hash_plainly(const tac_world *world, tac_view_filter filter)
{
    tac_buffer words = {0};
    put(&words, (uint64_t)world->tick, 8);
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        if (!world->tables[t].rows) continue;
        put(&words, (uint64_t)t << 32 | (uint64_t)world->tables[t].rows, 8);
        for (int32_t c = 0; c < type->column_count; c++)
            if (filter.everything || type->columns[c].send != TAC_SEND_NONE)
                put_column(&words, &world->tables[t], &type->columns[c], c, filter);
    }
    uint64_t hash = XXH3_64bits(words.data, words.size);
    tac_buffer_free(&words);
    return hash;
}

typedef enum pattern { ZEROS, HIGHEST, EQUAL, RISING, SPARSE, RANDOM } pattern;

/* Fills in values from 0 to `high` in a pattern, which one of them may break. No dirty flag is
 * set. */
static void fill_values(tac_rng *rng, int32_t *values, int32_t count, int32_t high)
{
    pattern kind = (pattern)tac_rng_between(rng, ZEROS, RANDOM);
    int32_t some = tac_rng_between(rng, 0, high);
    for (int32_t i = 0; i < count; i++) {
        int32_t any = tac_rng_between(rng, 0, high);
        const int32_t choices[] = {0, high, some, (some + i) % (high + 1), i % 23 ? 0 : any, any};
        values[i] = choices[kind];
    }
    if (count && tac_rng_between(rng, 0, 2) == 0) {
        int32_t odd = tac_rng_between(rng, 0, count - 1);
        values[odd] = tac_rng_between(rng, 0, high);
    }
}

static void fill_table(tac_rng *rng, tac_world *world, int32_t t)
{
    static const int32_t sizes[] = {0, 1, 2, 3, 4, 9, 70, 1023, 1024, 1025, 2048, 3100};
    const tac_type *type = &world->schema->types.items[t];
    int32_t rows = sizes[tac_rng_between(rng, 0, t == BOOK ? 6 : TAC_COUNT(sizes) - 1)];
    tac_table_resize(world, t, 0);
    tac_table_resize(world, t, rows);
    tac_column *columns = world->tables[t].columns;
    for (int32_t c = 0; rows && c < type->column_count; c++) {
        const tac_layout *layout = &type->columns[c];
        bool is_length = c + 1 < type->column_count && layout[1].is_items;
        int32_t high = c == TAC_COLUMN_OWNER ? 2 : 1 << 20;
        if (!layout->is_items)
            fill_values(rng, columns[c].values, rows, is_length ? layout[1].stride : high);
        for (int32_t row = 0; layout->is_items && row < rows; row++)
            for (int32_t i = 0; i < columns[c - 1].values[row]; i++)
                columns[c].values[row * layout->stride + i] = tac_rng_between(rng, -high, high);
    }
}

/* Changes one value in each table without marking it dirty, so that the hashers' memos are nearly
 * right. */
static void change_a_little(tac_rng *rng, tac_world *world)
{
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_WINNER, tac_rng_between(rng, 0, 2));
    for (int32_t t = 1; t < world->schema->types.count; t++) {
        tac_table *table = &world->tables[t];
        if (!table->rows) continue;
        tac_column *column = &table->columns[tac_rng_between(rng, 0, TAC_COLUMN_SWITCHES)];
        column->values[tac_rng_between(rng, 0, table->rows - 1)] ^= 1;
    }
    tac_world_clear_dirty(world);
}

static void run_backward(void *context, tac_job *job, void *data, int32_t pieces)
{
    (void)context;
    while (pieces--) job(data, pieces);
}

Test(hash, follows_the_format_for_any_values_sight_vector_setting_and_thread_count)
{
    tac_sim *sim = start_sim(load_xml(xml), 1, 1);
    tac_world *world = tac_sim_tamper(sim);
    tac_hasher hashers[] = {{.simd = false}, {.simd = tac_simd_available()}};
    tac_host host = {.grain = 1, .run = run_backward};
    world->host = &host;
    for (int seed = 0; seed < 80; seed++) {
        tac_rng rng = {(uint64_t)seed};
        tac_view_filter filter = seed % 4 ? TAC_FILTER_ALL : (tac_view_filter){.seat = 1};
        host.threads = seed % 3 ? tac_rng_between(&rng, 1, 5) : 1;
        for (int32_t t = 1; t < world->schema->types.count; t++) fill_table(&rng, world, t);
        for (int round = 0; round < 3; round++) {
            uint64_t expected = hash_plainly(world, filter);
            for (int h = 0; h < TAC_COUNT(hashers); h++)
                cr_assert_eq(tac_world_hash(world, filter, &hashers[h]), expected,
                             "seed %d, round %d, hasher %d", seed, round, h);
            change_a_little(&rng, world);
        }
    }
    for (int h = 0; h < TAC_COUNT(hashers); h++) tac_hasher_free(&hashers[h]);
    end_sim(sim);
}
