/* Encoding and decoding the command track. */
#include "replay/frames.h"

#include <string.h>

#include <tactus/fixed.h>

enum { HASH_BYTES = 8, RECORD_OVERHEAD_BYTES = 128, MAX_RECORD_OBJECTS = 1024, MAX_REFUSAL = 127 };

static bool readable(const tac_schema *schema, const tac_command *command)
{
    return command->kind >= 0 && command->kind < schema->commands.count && command->seat >= 0 &&
           command->seat <= TAC_MAX_SEATS && command->unit_count >= 0 &&
           command->unit_count <= TAC_MAX_UNITS &&
           command->argument_count == schema->commands.items[command->kind].argument_count;
}

static void write_command(tac_frames_writer *writer, const tac_command *command)
{
    tac_buffer *heads = &writer->columns[TAC_FRAMES_HEADS];
    tac_buffer_varint(heads, (uint32_t)command->seat);
    tac_buffer_varint(heads, tac_zigzag(command->sequence - writer->sequences[command->seat]));
    tac_buffer_varint(heads, (uint32_t)command->kind);
    tac_buffer_varint(heads, (uint32_t)command->unit_count);
    writer->sequences[command->seat] = command->sequence;
    for (int32_t a = 0; a < command->argument_count; a++)
        tac_buffer_varint(&writer->columns[TAC_FRAMES_ARGUMENTS],
                          tac_zigzag((uint32_t)command->arguments[a]));
    for (int32_t u = 0; u < command->unit_count; u++)
        tac_buffer_varint(
            &writer->columns[TAC_FRAMES_UNITS],
            tac_zigzag((uint32_t)command->units[u] - (u ? (uint32_t)command->units[u - 1] : 0)));
}

void tac_frames_begin_tick(tac_frames_writer *writer, const tac_schema *schema,
                           const tac_command *commands, int32_t count)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!readable(schema, &commands[i])) continue;
        write_command(writer, &commands[i]);
        kept++;
    }
    tac_buffer_varint(&writer->columns[TAC_FRAMES_COUNTS], (uint32_t)kept);
    writer->command_count += kept;
}

void tac_frames_end_tick(tac_frames_writer *writer, const tac_schema *schema,
                         const tac_frame *frame)
{
    for (int32_t i = 0; i < frame->command_count; i++) {
        if (!readable(schema, &frame->commands[i])) continue;
        tac_buffer_varint(&writer->columns[TAC_FRAMES_REFUSALS], frame->refusals[i]);
        if (frame->commands[i].kind < TAC_COMMAND_FIRST_DECLARED) continue;
        writer->totals.commands++;
        writer->totals.refused += frame->refusals[i] != TAC_ACCEPTED;
    }
    tac_buffer_varint(&writer->columns[TAC_FRAMES_OUTCOMES],
                      frame->ended ? (uint32_t)frame->winner + 1 : 0);
    tac_buffer *hashes = &writer->columns[TAC_FRAMES_HASHES];
    tac_little_endian_put(tac_buffer_reserve(hashes, HASH_BYTES), frame->hash, HASH_BYTES);
    hashes->size += HASH_BYTES;
}

size_t tac_frames_size(const tac_frames_writer *writer)
{
    size_t size = RECORD_OVERHEAD_BYTES;
    for (int c = 0; c < TAC_FRAMES_COLUMN_COUNT; c++) size += writer->columns[c].size;
    return size;
}

void tac_frames_pack(tac_frames_writer *writer, tac_buffer *out)
{
    tac_pack_array(out, 2 + TAC_FRAMES_COLUMN_COUNT);
    tac_pack_unsigned(out, writer->totals.commands);
    tac_pack_unsigned(out, writer->totals.refused);
    for (int c = 0; c < TAC_FRAMES_COLUMN_COUNT; c++) {
        tac_pack_bytes(out, tac_buffer_bytes(&writer->columns[c]));
        writer->columns[c].size = 0;
    }
    memset(writer->sequences, 0, sizeof writer->sequences);
    writer->command_count = 0;
}

void tac_frames_writer_free(tac_frames_writer *writer)
{
    for (int c = 0; c < TAC_FRAMES_COLUMN_COUNT; c++) tac_buffer_free(&writer->columns[c]);
}

typedef struct decoder {
    tac_frames *frames;
    const tac_schema *schema;
    tac_cursor columns[TAC_FRAMES_COLUMN_COUNT];
    uint32_t sequences[TAC_MAX_SEATS + 1];
} decoder;

/* Reads a number. If it is above `max`, the column is marked as failed and the result is 0. */
static int32_t read_number(tac_cursor *column, int32_t max)
{
    uint32_t value = tac_cursor_varint(column);
    column->failed |= value > (uint32_t)max;
    return column->failed ? 0 : (int32_t)value;
}

static uint32_t read_signed(tac_cursor *column) { return tac_unzigzag(tac_cursor_varint(column)); }

static bool columns_ok(const decoder *d)
{
    for (int c = 0; c < TAC_FRAMES_COLUMN_COUNT; c++)
        if (d->columns[c].failed) return false;
    return true;
}

static void read_command(decoder *d, bool finished)
{
    tac_cursor *heads = &d->columns[TAC_FRAMES_HEADS];
    tac_command command = {.seat = read_number(heads, TAC_MAX_SEATS)};
    command.sequence = d->sequences[command.seat] += read_signed(heads);
    command.kind = read_number(heads, d->schema->commands.count - 1);
    command.unit_count = read_number(heads, TAC_MAX_UNITS);
    command.argument_count = d->schema->commands.items[command.kind].argument_count;
    for (int32_t a = 0; a < command.argument_count; a++)
        command.arguments[a] = tac_int_wrap(read_signed(&d->columns[TAC_FRAMES_ARGUMENTS]));

    TAC_RESERVE(d->frames->units, command.unit_count);
    uint32_t unit = 0;
    for (int32_t u = 0; u < command.unit_count; u++) {
        unit += read_signed(&d->columns[TAC_FRAMES_UNITS]);
        d->frames->units.items[u] = tac_int_wrap(unit);
    }
    command.units = d->frames->units.items;
    tac_commands_add(&d->frames->commands, &command);
    int32_t refusal = finished ? read_number(&d->columns[TAC_FRAMES_REFUSALS], MAX_REFUSAL) : 0;
    TAC_APPEND(d->frames->refusals, (tac_refusal)refusal);
}

static void read_tick(decoder *d, int32_t tick, bool finished)
{
    int32_t room = TAC_MAX_TICK_COMMANDS + TAC_FULL_SPAN_COMMANDS - d->frames->commands.count;
    tac_frame frame = {.tick = tick,
                       .command_count = read_number(&d->columns[TAC_FRAMES_COUNTS], room)};
    for (int32_t i = 0; i < frame.command_count && columns_ok(d); i++) read_command(d, finished);
    if (finished) {
        uint32_t outcome = tac_cursor_varint(&d->columns[TAC_FRAMES_OUTCOMES]);
        const uint8_t *hash = tac_cursor_take(&d->columns[TAC_FRAMES_HASHES], HASH_BYTES);
        frame.ended = outcome != 0;
        frame.winner = outcome ? tac_int_wrap(outcome - 1) : 0;
        frame.hash = hash ? tac_little_endian_get(hash, HASH_BYTES) : 0;
    }
    TAC_APPEND(d->frames->ticks, frame);
}

bool tac_frames_unpack(tac_frames *frames, const tac_schema *schema, tac_bytes bytes,
                       int32_t first_tick, int32_t tick_count)
{
    decoder d = {frames, schema};
    tac_items record = tac_unpack(&frames->unpacker, bytes, MAX_RECORD_OBJECTS);
    frames->totals.commands = tac_items_unsigned(&record);
    frames->totals.refused = tac_items_unsigned(&record);
    for (int c = 0; c < TAC_FRAMES_COLUMN_COUNT; c++)
        d.columns[c] = tac_cursor_of(tac_items_bytes(&record));

    frames->ticks.count = frames->refusals.count = 0;
    tac_commands_clear(&frames->commands);
    TAC_RESERVE(frames->commands, 1);
    TAC_RESERVE(frames->refusals, 1);
    for (int32_t i = 0; i < tick_count; i++) read_tick(&d, first_tick + i, true);
    frames->has_unfinished = d.columns[TAC_FRAMES_COUNTS].left > 0;
    if (frames->has_unfinished) read_tick(&d, first_tick + tick_count, false);
    if (frames->unpacker.failed || !columns_ok(&d)) return false;

    for (int32_t i = 0, first = 0; i < frames->ticks.count; i++) {
        frames->ticks.items[i].commands = frames->commands.items + first;
        frames->ticks.items[i].refusals = frames->refusals.items + first;
        first += frames->ticks.items[i].command_count;
    }
    return true;
}

void tac_frames_free(tac_frames *frames)
{
    free(frames->ticks.items);
    free(frames->refusals.items);
    free(frames->units.items);
    tac_commands_free(&frames->commands);
    tac_unpacker_free(&frames->unpacker);
}
