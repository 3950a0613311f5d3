/* Copying one world into another, in the memory that the other has already. */
#include <string.h>

#include "world/world.h"

/* Only the items that either list holds are touched, since most of a long list is never used. */
static void copy_lists(tac_column *to, const tac_column *from, int32_t rows, int32_t stride)
{
    for (int32_t row = 0; row < rows; row++) {
        size_t first = tac_offset(row, stride);
        size_t count = (size_t)tac_max(to[0].values[row], from[0].values[row]);
        memcpy(to[1].values + first, from[1].values + first, count * sizeof(int32_t));
    }
}

static void copy_table(tac_world *world, int32_t number, const tac_table *from)
{
    const tac_type *type = &world->schema->types.items[number];
    tac_table *to = &world->tables[number];
    if (!to->rows && !from->rows) return;
    tac_table_resize(world, number, from->rows);
    to->alive = from->alive;
    tac_occupancy_copy(&to->occupancy, &from->occupancy, from->rows);
    for (int32_t c = 0; from->rows && c < type->column_count; c++) {
        const tac_layout *layout = &type->columns[c];
        if (layout->is_items) continue;
        if (c + 1 < type->column_count && layout[1].is_items)
            copy_lists(&to->columns[c], &from->columns[c], from->rows, layout[1].stride);
        memcpy(to->columns[c].values, from->columns[c].values,
               (size_t)from->rows * sizeof(int32_t));
    }
}

bool tac_world_fits(const tac_world *world, const tac_schema *schema)
{
    if (world->schema == schema) return true;
    if (world->schema->types.count != schema->types.count) return false;
    for (int32_t t = 0; t < schema->types.count; t++) {
        const tac_type *a = &world->schema->types.items[t];
        const tac_type *b = &schema->types.items[t];
        if (a->column_count != b->column_count) return false;
        int32_t differs = 0;
        for (int32_t c = 0; world->tables[t].rows && c < a->column_count; c++)
            differs |= (a->columns[c].stride ^ b->columns[c].stride) |
                       (a->columns[c].field ^ b->columns[c].field) |
                       (a->columns[c].is_items ^ b->columns[c].is_items);
        if (differs) return false;
    }
    return true;
}

void tac_world_copy(tac_world *to, const tac_world *from)
{
    TAC_ASSERT(to != from && to->schema->types.count == from->schema->types.count);
    tac_world_clear_dirty(to);
    for (int32_t type = 0; type < from->schema->types.count; type++)
        copy_table(to, type, &from->tables[type]);

    size_t span = (size_t)from->directory_mask + 1;
    if (to->directory_mask != from->directory_mask) {
        tac_free_aligned(to->directory);
        to->directory = tac_allocate_dense(to->host, span, sizeof *to->directory);
        to->directory_mask = from->directory_mask;
    }
    memcpy(to->directory, from->directory, span * sizeof *to->directory);
    to->entity_count = from->entity_count;
    to->tick = from->tick;
}
