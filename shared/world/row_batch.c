/* Filling, moving and clearing rows. Each operation is compiled twice: for a batch of any size, and
 * for a batch of one row, in which the loops over rows vanish. Batches of one are common where
 * types are mixed. */
#include "world/row_batch.h"

#include <string.h>

#include "base/simd.h"

enum { SHORT_LIST = 32 }; /* a list with no more room than this is moved and cleared whole */

TAC_INLINE tac_row_batch first_row_of(tac_row_batch batch)
{
    return (tac_row_batch){batch.type, 1, batch.rows};
}

/* Returns how many items of a row's list may be other than zero. `items` is the list's column of
 * items, so the column before it holds the lengths. */
static inline size_t places_used(const tac_column *items, int32_t stride, int32_t row)
{
    return (size_t)(stride <= SHORT_LIST ? stride : items[-1].values[row]);
}

static inline void store_items(tac_column *column, size_t first, const int32_t *items, size_t count)
{
    memcpy(column->values + first, items, count * sizeof *items);
    tac_column_mark(column, first, count);
}

/* Stores one value in each row of the batch. The column is passed by value, since the store of a
 * dirty flag could alias a column in memory. Several row numbers are loaded before any store, so
 * that the loads need not wait for the stores. */
TAC_INLINE void store_all(tac_column column, tac_row_batch batch, int32_t value)
{
    int32_t i = 0;
    for (; i + 4 <= batch.count; i += 4) {
        const int32_t rows[] = {batch.rows[i], batch.rows[i + 1], batch.rows[i + 2],
                                batch.rows[i + 3]};
        for (int r = 0; r < 4; r++) tac_column_store(&column, (uint32_t)rows[r], value);
    }
    for (; i < batch.count; i++) tac_column_store(&column, (uint32_t)batch.rows[i], value);
}

TAC_INLINE void fill_columns(tac_world *world, tac_row_batch batch, int32_t first, int32_t end)
{
    const tac_layout *layouts = world->schema->types.items[batch.type].columns;
    const tac_constant *starts = world->tables[batch.type].starting_row;
    tac_column *columns = world->tables[batch.type].columns;
    for (int32_t c = first; c < end; c++) {
        if (!layouts[c].is_items) {
            store_all(columns[c], batch, starts[c].value);
            continue;
        }
        for (int32_t i = 0; starts[c].value > 0 && i < batch.count; i++)
            store_items(&columns[c], tac_offset(batch.rows[i], layouts[c].stride), starts[c].items,
                        (size_t)starts[c].value);
    }
}

void tac_row_batch_fill(tac_world *world, tac_row_batch batch)
{
    int32_t end = world->schema->types.items[batch.type].column_count;
    if (batch.count == 1)
        fill_columns(world, first_row_of(batch), TAC_COLUMN_SWITCHES, end);
    else
        fill_columns(world, batch, TAC_COLUMN_SWITCHES, end);
}

/* It goes from the last column to the first, so that a list's items are cleared before its length.
 */
TAC_INLINE void clear_rows(tac_world *world, tac_row_batch batch)
{
    const tac_type *type = &world->schema->types.items[batch.type];
    const tac_layout *layouts = type->columns;
    tac_column *columns = world->tables[batch.type].columns;
    for (int32_t c = type->column_count - 1; c >= 0; c--) {
        if (!layouts[c].is_items) {
            store_all(columns[c], batch, 0);
            continue;
        }
        for (int32_t i = 0; i < batch.count; i++) {
            size_t first = tac_offset(batch.rows[i], layouts[c].stride);
            size_t count = places_used(&columns[c], layouts[c].stride, batch.rows[i]);
            memset(columns[c].values + first, 0, count * sizeof(int32_t));
            tac_column_mark(&columns[c], first, count);
        }
    }
}

void tac_row_batch_clear(tac_world *world, tac_row_batch batch)
{
    if (batch.count == 1)
        clear_rows(world, first_row_of(batch));
    else
        clear_rows(world, batch);
}

TAC_INLINE void copy_values(const int32_t *source, tac_row_batch from, tac_column target,
                            tac_row_batch to)
{
    for (int32_t i = 0; i < to.count; i++)
        tac_column_store(&target, (uint32_t)to.rows[i], source[from.rows[i]]);
}

TAC_INLINE void copy_lists(const tac_column *source, tac_row_batch from, tac_column *target,
                           tac_row_batch to, int32_t stride)
{
    for (int32_t i = 0; i < to.count; i++)
        store_items(target, tac_offset(to.rows[i], stride),
                    source->values + tac_offset(from.rows[i], stride),
                    places_used(source, stride, from.rows[i]));
}

TAC_INLINE void move_rows(tac_world *world, tac_row_batch from, tac_row_batch to)
{
    const tac_schema *schema = world->schema;
    const tac_type *type = &schema->types.items[to.type];
    const tac_column *sources = world->tables[from.type].columns;
    tac_column *targets = world->tables[to.type].columns;
    for (int32_t c = 0; c < TAC_COLUMN_SWITCHES; c++)
        copy_values(sources[c].values, from, targets[c], to);
    fill_columns(world, to, TAC_COLUMN_SWITCHES,
                 type->part_count ? type->parts[0].first_column : TAC_COLUMN_SWITCHES);

    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        const tac_part *old = tac_type_part(&schema->types.items[from.type], part->component);
        int32_t first = part->first_column;
        int32_t end = first + schema->components.items[part->component].column_count;
        if (!old) {
            fill_columns(world, to, first, end);
            continue;
        }
        const tac_column *source = &sources[old->first_column];
        for (int32_t c = first; c < end; c++, source++) {
            if (type->columns[c].is_items)
                copy_lists(source, from, &targets[c], to, type->columns[c].stride);
            else
                copy_values(source->values, from, targets[c], to);
        }
    }
    clear_rows(world, from);
}

void tac_row_batch_move(tac_world *world, tac_row_batch from, tac_row_batch to)
{
    if (to.count == 1)
        move_rows(world, first_row_of(from), first_row_of(to));
    else
        move_rows(world, from, to);
}
