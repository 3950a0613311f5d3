/* Writing deltas and snapshots. The encoder updates its baseline in the same order as a receiver
 * updates its world, so both ends make the same predictions. */
#include <string.h>

#include "world/block.h"
#include "world/delta.h"
#include "world/fog.h"

enum { BLOCKS_AHEAD = 2, VALUES_AHEAD = BLOCKS_AHEAD * TAC_BLOCK };

struct tac_delta_writer {
    tac_world *baseline; /* only its columns are maintained, and not its directory */
    tac_view_filter filter;
    tac_filtered filtered;
    const tac_world *shown; /* the last world that it was given, filtered */
};

typedef struct encoder {
    const tac_world *world;
    tac_world *baseline; /* NULL for a snapshot */
    tac_view_filter filter;
    tac_buffer *out;
    bool simd;
} encoder;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Returns whether any row of these values may have a new owner. That changes which of the row's
 * values are shown, even if none of them was written. */
static bool owners_changed(const tac_table *table, size_t first, size_t count, size_t stride)
{
    for (size_t block = first / stride / TAC_BLOCK;
         block <= (first + count - 1) / stride / TAC_BLOCK; block++)
        if (table->columns[TAC_COLUMN_OWNER].dirty[block]) return true;
    return false;
}

/* Appends the blocks that differ, and returns whether there were any. */
static bool write_blocks(const encoder *e, int32_t type, int32_t column)
{
    static const int32_t zeros[TAC_BLOCK] = {0};
    const tac_layout *layout = &e->world->schema->types.items[type].columns[column];
    const tac_table *table = &e->world->tables[type];
    tac_column *held = e->baseline ? e->baseline->tables[type].columns : NULL;
    bool filtered = tac_view_filter_is_partial(e->filter, layout);
    /* A change of teams shows or hides values in rows that have not changed at all. */
    bool trusts_flags = held && !(filtered && layout->send == TAC_SEND_TEAM);
    size_t size = tac_offset(table->rows, layout->stride);
    size_t next_block = 0;

    for (size_t first = 0, block = 0; first < size; first += TAC_BLOCK, block++) {
        size_t count = smaller(size - first, TAC_BLOCK);
        if (trusts_flags && !table->columns[column].dirty[block] &&
            !(filtered && owners_changed(table, first, count, (size_t)layout->stride)))
            continue;
        if (held && size - first >= VALUES_AHEAD + TAC_BLOCK &&
            table->columns[column].dirty[block + BLOCKS_AHEAD]) {
            size_t later = first + VALUES_AHEAD;
            tac_fetch_ahead(table->columns[column].values + later, sizeof zeros);
            tac_fetch_ahead(held[column].values + later, sizeof zeros);
        }
        int32_t scratch[TAC_BLOCK];
        const int32_t *now =
            tac_view_filter_values(e->filter, e->world, type, column, first, count, scratch);
        const int32_t *before = held ? held[column].values + first : zeros;
        if (!memcmp(before, now, count * sizeof *now)) continue;

        tac_buffer_varint(e->out, (uint32_t)(block + 1 - next_block));
        next_block = block + 1;
        const int32_t *rate = held && layout->rate >= 0 ? held[layout->rate].values + first : NULL;
        uint8_t *start = tac_buffer_reserve(e->out, TAC_BLOCK_MAX_BYTES);
        e->out->size += (size_t)(tac_block_encode(&(tac_block){before, now, rate, (int32_t)count},
                                                  e->simd, start) -
                                 start);
        if (!held) continue;
        for (size_t i = 0; column == TAC_COLUMN_ID && i < count; i++)
            if (before[i] && !now[i]) tac_table_clear_row(e->baseline, type, (int32_t)(first + i));
        memcpy(held[column].values + first, now, count * sizeof *now);
    }
    return next_block > 0;
}

/* Returns whether it wrote anything. Columns that are predicted from a rate come last, so that the
 * decoder has this tick's rates by then. */
static bool write_columns(const encoder *e, int32_t type_number)
{
    const tac_type *type = &e->world->schema->types.items[type_number];
    size_t start = e->out->size;
    for (int follows_rate = 0; follows_rate < 2; follows_rate++) {
        for (int32_t c = 0; c < type->column_count; c++) {
            if ((type->columns[c].rate >= 0) != follows_rate ||
                !tac_view_filter_has_column(e->filter, &type->columns[c]))
                continue;
            size_t column_start = e->out->size;
            tac_buffer_varint(e->out, (uint32_t)c + 1);
            if (write_blocks(e, type_number, c))
                tac_buffer_byte(e->out, 0);
            else
                e->out->size = column_start;
        }
    }
    return e->out->size > start;
}

static void write_tables(const encoder *e)
{
    for (int32_t t = 0; t < e->world->schema->types.count; t++) {
        int32_t rows = e->world->tables[t].rows;
        int32_t rows_before = e->baseline ? e->baseline->tables[t].rows : 0;
        if (!rows && !rows_before) continue;
        size_t start = e->out->size;
        tac_buffer_varint(e->out, (uint32_t)t + 1);
        tac_buffer_varint(e->out, (uint32_t)rows);
        if (e->baseline) tac_table_resize(e->baseline, t, rows);
        if (write_columns(e, t) || rows != rows_before)
            tac_buffer_byte(e->out, 0);
        else
            e->out->size = start;
    }
    tac_buffer_byte(e->out, 0);
}

void tac_snapshot_write(const tac_world *world, tac_view_filter filter, tac_buffer *out)
{
    tac_buffer_varint(out, (uint32_t)world->tick);
    tac_filtered filtered = {0};
    tac_work_begin(world, "encoding", "snapshots");
    write_tables(
        &(encoder){tac_world_filter(&filtered, world, filter), NULL, filter, out, world->simd});
    tac_work_end(world);
    tac_filtered_free(&filtered);
}

void tac_delta_writer_advance(tac_delta_writer *writer, const tac_world *world, tac_buffer *out)
{
    TAC_ASSERT(world->tick == writer->baseline->tick + 1);
    writer->baseline->tick++;
    tac_work_begin(world, "encoding",
                   writer->filter.everything ? "replay deltas" : "mirror deltas");
    writer->shown = tac_world_filter(&writer->filtered, world, writer->filter);
    write_tables(&(encoder){writer->shown, writer->baseline, writer->filter, out, world->simd});
    tac_work_end(world);
}

void tac_delta_writer_restart(tac_delta_writer *writer, const tac_world *world)
{
    TAC_ASSERT(world->schema->types.count == writer->baseline->schema->types.count);
    world = writer->shown = tac_world_filter(&writer->filtered, world, writer->filter);
    writer->baseline->tick = world->tick;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        int32_t rows = world->tables[t].rows;
        tac_table_resize(writer->baseline, t, rows);
        for (int32_t c = 0; rows && c < type->column_count; c++) {
            if (!tac_view_filter_has_column(writer->filter, &type->columns[c])) continue;
            size_t size = tac_offset(rows, type->columns[c].stride);
            int32_t *held = writer->baseline->tables[t].columns[c].values;
            memmove(held, tac_view_filter_values(writer->filter, world, t, c, 0, size, held),
                    size * sizeof *held);
        }
    }
}

uint64_t tac_delta_writer_hash(const tac_delta_writer *writer, const tac_world *world,
                               tac_hasher *hasher)
{
    TAC_ASSERT(world->tick == writer->baseline->tick);
    return tac_world_hash_filtered(world, writer->shown, writer->filter, hasher);
}

tac_delta_writer *tac_delta_writer_create(const tac_world *world, tac_view_filter filter)
{
    tac_delta_writer *writer = TAC_NEW(tac_delta_writer);
    *writer = (tac_delta_writer){tac_world_create(world->schema), filter};
    tac_delta_writer_restart(writer, world);
    return writer;
}

void tac_delta_writer_destroy(tac_delta_writer *writer)
{
    if (!writer) return;
    tac_world_destroy(writer->baseline);
    tac_filtered_free(&writer->filtered);
    free(writer);
}
