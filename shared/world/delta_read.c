/* Applying deltas and snapshots. The bytes are untrusted: whatever they are, a world that is
 * accepted is safe to read and to simulate. */
#include <string.h>

#include "world/block.h"
#include "world/delta.h"

static bool lengths_fit(const int32_t *lengths, int32_t count, int32_t max)
{
    for (int32_t i = 0; i < count; i++)
        if (lengths[i] < 0 || lengths[i] > max) return false;
    return true;
}

/* Removes from the directory the ids that a block has lost. New ids are entered only when every
 * table has been read, since one may need the slot of an id that a later table loses. */
static void retire_ids(tac_world *world, int32_t type, int32_t first, const int32_t *before,
                       int32_t count)
{
    const int32_t *now = world->tables[type].columns[TAC_COLUMN_ID].values + first;
    for (int32_t i = 0; i < count; i++) {
        if (!before[i] || before[i] == now[i]) continue;
        tac_directory_leave(world, (tac_place){before[i], type, first + i});
        if (!now[i]) tac_table_clear_row(world, type, first + i);
    }
}

static void read_blocks(tac_world *world, int32_t type_number, int32_t column, tac_cursor *in)
{
    const tac_type *type = &world->schema->types.items[type_number];
    const tac_layout *layout = &type->columns[column];
    tac_column *columns = world->tables[type_number].columns;
    uint64_t size = tac_offset(world->tables[type_number].rows, layout->stride);
    bool holds_lengths = column + 1 < type->column_count && layout[1].is_items;

    for (uint64_t next_block = 0, gap = 0; !in->failed && (gap = tac_cursor_varint(in));) {
        next_block += gap;
        uint64_t first = (next_block - 1) * TAC_BLOCK;
        in->failed = first >= size;
        if (in->failed) return;
        int32_t count = size - first < TAC_BLOCK ? (int32_t)(size - first) : TAC_BLOCK;
        int32_t *values = columns[column].values + first;
        int32_t before[TAC_BLOCK];
        if (column == TAC_COLUMN_ID) memcpy(before, values, (size_t)count * sizeof *values);

        tac_block_decode(values, layout->rate >= 0 ? columns[layout->rate].values + first : NULL,
                         count, in);
        columns[column].dirty[next_block - 1] = 1;
        if (column == TAC_COLUMN_ID) retire_ids(world, type_number, (int32_t)first, before, count);
        if (holds_lengths) in->failed |= !lengths_fit(values, count, layout[1].stride);
    }
}

/* The limit on the world's size is checked when all tables have been read. Until then twice as much
 * is allowed, since one table may grow before another has shrunk. */
static void read_table(tac_world *world, int32_t type_number, tac_cursor *in,
                       const tac_delta_meter *meter)
{
    const tac_type *type = &world->schema->types.items[type_number];
    tac_table *table = &world->tables[type_number];
    uint32_t rows = tac_cursor_varint(in);
    in->failed |= rows > TAC_MAX_ENTITIES ||
                  world->value_count + ((int64_t)rows - table->rows) * type->row_values >
                      2 * world->max_values;
    if (in->failed) return;
    for (int32_t row = (int32_t)rows; row < table->rows; row++)
        tac_directory_leave(
            world, (tac_place){table->columns[TAC_COLUMN_ID].values[row], type_number, row});
    tac_table_resize(world, type_number, (int32_t)rows);

    for (uint32_t column = 0; !in->failed && (column = tac_cursor_varint(in));) {
        in->failed = column > (uint32_t)type->column_count;
        if (in->failed) return;
        size_t left = in->left;
        read_blocks(world, type_number, (int32_t)column - 1, in);
        if (meter) meter->count(meter->context, type_number, (int32_t)column - 1, left - in->left);
    }
}

static bool enter_new_ids(tac_world *world, int32_t type)
{
    const tac_table *table = &world->tables[type];
    for (int32_t first = 0; first < table->rows; first += TAC_BLOCK) {
        const tac_column *ids = &table->columns[TAC_COLUMN_ID];
        for (int32_t row = first;
             ids->dirty[first / TAC_BLOCK] && row < tac_min(first + TAC_BLOCK, table->rows); row++)
            if (ids->values[row] &&
                !tac_directory_enter(world, (tac_place){ids->values[row], type, row}))
                return false;
    }
    return true;
}

static bool read_tables(tac_world *world, tac_cursor *in, const tac_delta_meter *meter)
{
    for (uint32_t last = 0, type = 0; !in->failed && (type = tac_cursor_varint(in)); last = type) {
        if (type <= last || type > (uint32_t)world->schema->types.count) return false;
        read_table(world, (int32_t)type - 1, in, meter);
    }
    const tac_table *own = &world->tables[TAC_WORLD_TYPE];
    if (in->failed || in->left || world->value_count > world->max_values) return false;
    if (own->rows != 1 || own->columns[TAC_COLUMN_ID].values[0] != TAC_WORLD_ID ||
        !tac_directory_fit(world))
        return false;
    for (int32_t type = TAC_WORLD_TYPE + 1; type < world->schema->types.count; type++)
        if (!enter_new_ids(world, type)) return false;
    return true;
}

bool tac_snapshot_restore(tac_world *world, tac_bytes snapshot, tac_error *error)
{
    tac_cursor in = tac_cursor_of(snapshot);
    uint32_t tick = tac_cursor_varint(&in);
    tac_world_clear(world);
    if (tick <= TAC_MAX_TICK && read_tables(world, &in, NULL)) {
        world->tick = (int32_t)tick;
        return true;
    }
    tac_world_clear(world);
    return TAC_FAIL(error, TAC_ERROR_MALFORMED,
                    "the snapshot is malformed, or does not fit the game");
}

bool tac_delta_apply(tac_world *world, tac_bytes delta, tac_error *error)
{
    return tac_delta_apply_metered(world, delta, NULL, error);
}

bool tac_delta_apply_metered(tac_world *world, tac_bytes delta, const tac_delta_meter *meter,
                             tac_error *error)
{
    tac_cursor in = tac_cursor_of(delta);
    int32_t tick = world->tick + 1;
    tac_world_clear_dirty(world);
    if (tick <= TAC_MAX_TICK && read_tables(world, &in, meter)) {
        world->tick = tick;
        return true;
    }
    tac_world_clear(world);
    return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the delta for tick %d is malformed", tick);
}
