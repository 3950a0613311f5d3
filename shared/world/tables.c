/* The memory of a world: tables, their columns and their dirty flags. */
#include <string.h>

#include "world/world.h"

static size_t block_count(size_t values) { return (values + TAC_BLOCK - 1) / TAC_BLOCK; }

tac_world *tac_world_create(const tac_schema *schema)
{
    tac_world *world = TAC_NEW(tac_world);
    world->schema = schema;
    world->max_values = TAC_MAX_STATE_VALUES;
    world->tables = tac_allocate((size_t)schema->types.count, sizeof(tac_table));
    world->directory = TAC_NEW(tac_place);
    return world;
}

static void free_column(tac_column column)
{
    tac_free_aligned(column.values);
    free(column.dirty);
}

void tac_world_destroy(tac_world *world)
{
    if (!world) return;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        tac_column *columns = world->tables[t].columns;
        for (int32_t c = 0; columns && c < world->schema->types.items[t].column_count; c++)
            free_column(columns[c]);
        free(columns);
    }
    free(world->tables);
    free(world->directory);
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
        for (int32_t c = 0; table->rows && c < type->column_count; c++)
            memset(table->columns[c].dirty, 0,
                   block_count(tac_offset(table->rows, type->columns[c].stride)));
    }
}

static void grow(tac_table *table, const tac_type *type, int32_t rows)
{
    if (!table->columns)
        table->columns = tac_allocate((size_t)type->column_count, sizeof(tac_column));
    table->capacity = tac_max(rows, table->capacity + table->capacity / 2);
    for (int32_t c = 0; c < type->column_count; c++) {
        size_t used = tac_offset(table->rows, type->columns[c].stride);
        size_t size = tac_offset(table->capacity, type->columns[c].stride);
        tac_column grown = {tac_allocate_aligned(size, sizeof(int32_t)),
                            tac_allocate(block_count(size), 1)};
        if (table->columns[c].values) {
            memcpy(grown.values, table->columns[c].values, used * sizeof(int32_t));
            memcpy(grown.dirty, table->columns[c].dirty, block_count(used));
        }
        free_column(table->columns[c]);
        table->columns[c] = grown;
    }
}

void tac_table_resize(tac_world *world, int32_t type_number, int32_t rows)
{
    const tac_type *type = &world->schema->types.items[type_number];
    tac_table *table = &world->tables[type_number];
    world->value_count += (rows - table->rows) * type->row_values;
    if (rows > table->capacity) grow(table, type, rows);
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
