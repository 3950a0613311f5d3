/* The memory of a world: tables, their columns and their dirty flags. */
#include <string.h>

#include "world/world.h"

enum { DENSE_LIST = 16 }; /* a list this short leaves no page untouched, once it is used at all */

static size_t block_count(size_t values) { return (values + TAC_BLOCK - 1) / TAC_BLOCK; }

tac_world *tac_world_create(const tac_schema *schema)
{
    tac_world *world = TAC_NEW(tac_world);
    world->schema = schema;
    world->max_values = TAC_MAX_STATE_VALUES;
    world->tables = tac_allocate((size_t)schema->types.count, sizeof(tac_table));
    world->directory = tac_allocate_aligned(1, sizeof(tac_place));
    return world;
}

static void free_columns(tac_column *columns, const tac_type *type)
{
    for (int32_t c = 0; columns && c < type->column_count; c++) {
        if (c == TAC_COLUMN_ID || type->columns[c].is_items) tac_free_aligned(columns[c].values);
        free(columns[c].dirty);
    }
}

void tac_world_destroy(tac_world *world)
{
    if (!world) return;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        free_columns(world->tables[t].columns, &world->schema->types.items[t]);
        free(world->tables[t].columns);
    }
    free(world->tables);
    tac_free_aligned(world->directory);
    free(world);
}

void tac_world_clear(tac_world *world)
{
    tac_world_clear_dirty(world);
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        tac_table_resize(world, t, 0);
        world->tables[t].alive = 0;
    }
    memset(world->directory, 0, ((size_t)world->directory_mask + 1) * sizeof(tac_place));
    world->entity_count = 0;
    world->tick = 0;
}

void tac_world_clear_dirty(tac_world *world)
{
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        const tac_table *table = &world->tables[t];
        for (int32_t c = 0; table->rows && c < type->column_count; c++) {
            size_t blocks = block_count(tac_offset(table->rows, type->columns[c].stride));
            if (blocks == 1)
                table->columns[c].dirty[0] = 0;
            else
                memset(table->columns[c].dirty, 0, blocks);
        }
    }
}

/* Values from one column's start to the next's. An odd number of cache lines, so that one row's
 * values do not all compete for the same few places in the cache. */
static size_t column_pitch(int32_t capacity)
{
    const size_t line = 64 / sizeof(int32_t);
    return (((size_t)capacity + TAC_OVERHANG_BYTES / sizeof(int32_t) + line - 1) / line | 1) * line;
}

/* The plain columns share one allocation, which the ids begin. Each list has its own, since most of
 * a long one may never be touched. */
static void allocate_columns(const tac_host *host, tac_column *columns, const tac_type *type,
                             int32_t capacity)
{
    size_t plain_count = 0;
    for (int32_t c = 0; c < type->column_count; c++) plain_count += !type->columns[c].is_items;
    size_t pitch = column_pitch(capacity);
    int32_t *next = tac_allocate_dense(host, plain_count * pitch, sizeof *next);
    for (int32_t c = 0; c < type->column_count; c++) {
        size_t size = tac_offset(capacity, type->columns[c].stride);
        columns[c] = (tac_column){next, tac_allocate(block_count(size), 1)};
        if (type->columns[c].is_items)
            columns[c].values = tac_allocate_dense(
                type->columns[c].stride <= DENSE_LIST ? host : NULL, size, sizeof *next);
        else
            next += pitch;
    }
}

static void grow(const tac_host *host, tac_table *table, const tac_type *type, int32_t rows)
{
    size_t bytes = (size_t)type->column_count * sizeof(tac_column);
    tac_column *old = table->columns ? memcpy(tac_allocate(bytes, 1), table->columns, bytes) : NULL;
    if (!old) table->columns = tac_allocate(bytes, 1);
    table->capacity = tac_max(rows, table->capacity + table->capacity / 2);
    allocate_columns(host, table->columns, type, table->capacity);
    for (int32_t c = 0; old && c < type->column_count; c++) {
        size_t used = tac_offset(table->rows, type->columns[c].stride);
        memcpy(table->columns[c].values, old[c].values, used * sizeof(int32_t));
        memcpy(table->columns[c].dirty, old[c].dirty, block_count(used));
    }
    free_columns(old, type);
    free(old);
}

void tac_table_resize(tac_world *world, int32_t type_number, int32_t rows)
{
    const tac_type *type = &world->schema->types.items[type_number];
    tac_table *table = &world->tables[type_number];
    world->value_count += (rows - table->rows) * type->row_values;
    if (rows > table->capacity) grow(world->host, table, type, rows);
    for (int32_t c = 0; rows < table->rows && c < type->column_count; c++) {
        int32_t stride = type->columns[c].stride;
        memset(table->columns[c].values + tac_offset(rows, stride), 0,
               tac_offset(table->rows - rows, stride) * sizeof(int32_t));
    }
    table->rows = rows;
    table->first_free = tac_min(table->first_free, rows);
}

void tac_table_clear_row(tac_world *world, int32_t type_number, int32_t row)
{
    const tac_type *type = &world->schema->types.items[type_number];
    for (int32_t c = TAC_COLUMN_ID + 1; c < type->column_count; c++) {
        tac_column *column = &world->tables[type_number].columns[c];
        size_t stride = (size_t)type->columns[c].stride;
        memset(column->values + (size_t)row * stride, 0, stride * sizeof(int32_t));
        tac_column_mark(column, (size_t)row * stride, stride);
    }
}
