/* Allocating and resizing a world's tables, their columns and their dirty flags. */
#include <string.h>

#include "world/world.h"

enum {
    /* Lists this short touch every page of their column, if they are used at all. */
    DENSE_LIST = 16,
    FEW_FLAGS = 128, /* clearing this many flags costs about as much as one call to memset */
};

static size_t block_count(size_t values) { return (values + TAC_BLOCK - 1) / TAC_BLOCK; }

tac_world *tac_world_create(const tac_schema *schema)
{
    TAC_ASSERT(schema->types.count > TAC_WORLD_TYPE);
    tac_world *world = TAC_NEW(tac_world);
    world->schema = schema;
    world->max_values = TAC_MAX_STATE_VALUES;
    world->tables = tac_allocate((size_t)schema->types.count, sizeof(tac_table));
    world->directory = tac_allocate_aligned(1, sizeof(tac_place));
    return world;
}

static void free_columns(tac_column *columns, const tac_type *type)
{
    if (!columns) return;
    for (int32_t c = 0; c < type->column_count; c++)
        if (c == TAC_COLUMN_ID || type->columns[c].is_items) tac_free_aligned(columns[c].values);
    free(columns[TAC_COLUMN_ID].dirty);
}

void tac_world_destroy(tac_world *world)
{
    if (!world) return;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        free_columns(world->tables[t].columns, &world->schema->types.items[t]);
        free(world->tables[t].columns);
        free(world->tables[t].starting_row);
        tac_occupancy_free(&world->tables[t].occupancy);
    }
    free(world->tables);
    free(world->scratch.items);
    tac_free_aligned(world->directory);
    free(world);
}

void tac_world_clear(tac_world *world)
{
    tac_world_clear_dirty(world);
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        tac_table_resize(world, t, 0);
        world->tables[t].alive = 0;
        tac_occupancy_clear(&world->tables[t].occupancy);
    }
    memset(world->directory, 0, ((size_t)world->directory_mask + 1) * sizeof(tac_place));
    world->entity_count = 0;
    world->tick = 0;
}

static void clear_flags(const tac_table *table, const tac_type *type)
{
    if (table->dirty_size <= tac_offset(type->column_count, FEW_FLAGS)) {
        memset(table->columns[TAC_COLUMN_ID].dirty, 0, table->dirty_size);
        return;
    }
    for (int32_t c = 0; c < type->column_count; c++)
        memset(table->columns[c].dirty, 0,
               block_count(tac_offset(table->rows, type->columns[c].stride)));
}

void tac_world_clear_dirty(tac_world *world)
{
    const tac_table *tables = world->tables;
    for (int32_t t = 0, count = world->schema->types.count; t < count; t++)
        if (tables[t].rows) clear_flags(&tables[t], &world->schema->types.items[t]);
}

/* Returns the number of values from one column's start to the next's. It is an odd number of cache
 * lines, so that one row's values do not all fall in the same few sets of the cache. */
static size_t column_pitch(int32_t capacity)
{
    const size_t line = 64 / sizeof(int32_t);
    return (((size_t)capacity + TAC_OVERHANG_BYTES / sizeof(int32_t) + line - 1) / line | 1) * line;
}

/* The columns that are not lists share one allocation, which starts with the ids. Each list has its
 * own, since most of a long one may never be touched. */
static void allocate_columns(const tac_host *host, tac_table *table, const tac_type *type)
{
    size_t plain_count = 0;
    table->dirty_size = 0;
    for (int32_t c = 0; c < type->column_count; c++) {
        plain_count += !type->columns[c].is_items;
        table->dirty_size += block_count(tac_offset(table->capacity, type->columns[c].stride));
    }
    size_t pitch = column_pitch(table->capacity);
    int32_t *next = tac_allocate_dense(host, plain_count * pitch, sizeof *next);
    uint8_t *next_flags = tac_allocate(table->dirty_size, 1);
    tac_column *columns = table->columns;
    for (int32_t c = 0; c < type->column_count; c++) {
        size_t size = tac_offset(table->capacity, type->columns[c].stride);
        columns[c] = (tac_column){next, next_flags};
        next_flags += block_count(size);
        if (type->columns[c].is_items)
            columns[c].values = tac_allocate_dense(
                type->columns[c].stride <= DENSE_LIST ? host : NULL, size, sizeof *next);
        else
            next += pitch;
    }
}

static tac_constant *make_starting_row(const tac_schema *schema, const tac_type *type)
{
    tac_constant *row = tac_allocate((size_t)type->column_count, sizeof *row);
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        if (part->starts_enabled)
            row[tac_part_switch_column(type, part)].value |= tac_part_switch_bit(type, part);
        const tac_component *component = &schema->components.items[part->component];
        for (int32_t f = 0; f < component->field_count; f++) {
            const tac_field *field = &schema->fields.items[component->first_field + f];
            if (field->shared) continue;
            row[part->first_column + field->column] = part->constants[f];
            if (field->max) row[part->first_column + field->column + 1] = part->constants[f];
        }
    }
    return row;
}

static void grow(tac_world *world, tac_table *table, const tac_type *type, int32_t rows)
{
    size_t bytes = (size_t)type->column_count * sizeof(tac_column);
    tac_column *old = table->columns ? memcpy(tac_allocate(bytes, 1), table->columns, bytes) : NULL;
    if (!old) {
        table->columns = tac_allocate(bytes, 1);
        table->starting_row = make_starting_row(world->schema, type);
    }
    world->layout++;
    table->capacity = tac_max(rows, table->capacity + table->capacity / 2);
    allocate_columns(world->host, table, type);
    tac_occupancy_grow(&table->occupancy, table->capacity);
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
    TAC_ASSERT(type_number >= 0 && type_number < world->schema->types.count && rows >= 0);
    const tac_type *type = &world->schema->types.items[type_number];
    tac_table *table = &world->tables[type_number];
    world->value_count += (rows - table->rows) * type->row_values;
    if (rows > table->capacity) grow(world, table, type, rows);
    for (int32_t c = 0; rows < table->rows && c < type->column_count; c++) {
        int32_t stride = type->columns[c].stride;
        memset(table->columns[c].values + tac_offset(rows, stride), 0,
               tac_offset(table->rows - rows, stride) * sizeof(int32_t));
    }
    table->rows = rows;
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
