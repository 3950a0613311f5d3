/* Writing and reading records, as their tables describe them. */
#include "net/protocol/record.h"

enum { MAX_TEXT_BYTES = 1024, MAX_RECORD_OBJECTS = 1 << 16 };

void tac_record_reader_free(tac_record_reader *reader)
{
    tac_unpacker_free(&reader->unpacker);
    free(reader->units.items);
    tac_commands_free(&reader->commands);
}

int32_t tac_fields_count(const tac_wire_field *fields)
{
    int32_t count = 0;
    while (fields[count].name) count++;
    return count;
}

static void write_commands(const tac_commands *commands, tac_buffer *out)
{
    tac_pack_array(out, 2 * commands->count);
    for (int32_t i = 0; i < commands->count; i++) {
        tac_pack_int(out, commands->items[i].seat);
        tac_command_pack(&commands->items[i], out);
    }
}

static void write_list(const tac_wire_field *field, const char *record, tac_buffer *out)
{
    int32_t count = *(const int32_t *)(const void *)(record + field->count_offset);
    tac_pack_array(out, count);
    for (size_t i = 0; i < (size_t)count; i++)
        tac_record_write(field->form, record + field->offset + i * field->form->size, out);
}

void tac_field_write(const tac_wire_field *field, const void *record, tac_buffer *out)
{
    const void *member = (const char *)record + field->offset;
    switch (field->kind) {
    case TAC_WIRE_INT: tac_pack_int(out, *(const int32_t *)member); break;
    case TAC_WIRE_UNSIGNED: tac_pack_unsigned(out, *(const uint64_t *)member); break;
    case TAC_WIRE_BOOL: tac_pack_bool(out, *(const bool *)member); break;
    case TAC_WIRE_TEXT: tac_pack_string(out, *(const tac_bytes *)member); break;
    case TAC_WIRE_LABEL: tac_pack_text(out, member); break;
    case TAC_WIRE_BYTES: tac_pack_bytes(out, *(const tac_bytes *)member); break;
    case TAC_WIRE_COMMAND: tac_command_pack(member, out); break;
    case TAC_WIRE_COMMANDS: write_commands(*(const tac_commands *const *)member, out); break;
    case TAC_WIRE_RECORD: tac_record_write(field->form, member, out); break;
    case TAC_WIRE_LIST: write_list(field, record, out); break;
    }
}

void tac_record_write(const tac_record_form *form, const void *record, tac_buffer *out)
{
    tac_pack_array(out, tac_fields_count(form->fields));
    for (const tac_wire_field *field = form->fields; field->name; field++)
        tac_field_write(field, record, out);
}

static const tac_commands *read_commands(tac_record_reader *reader, tac_items *items)
{
    tac_commands_clear(&reader->commands);
    tac_items list = tac_items_array(items, 2 * TAC_MAX_STEP_COMMANDS);
    while (list.left && !reader->unpacker.failed) {
        int32_t seat = tac_items_int(&list, 1, TAC_MAX_SEATS);
        tac_command command = tac_command_unpack(&list, &reader->units);
        command.seat = seat;
        tac_commands_add(&reader->commands, &command);
    }
    return &reader->commands;
}

static void read_fields(const tac_record_form *form, tac_record_reader *reader, tac_items items,
                        void *record)
{
    for (const tac_wire_field *field = form->fields; field->name; field++)
        if (items.left || !field->is_optional) tac_field_read(field, reader, &items, record);
}

static void read_list(const tac_wire_field *field, tac_record_reader *reader, tac_items *items,
                      char *record)
{
    size_t count = 0;
    for (tac_items list = tac_items_array(items, field->high); list.left; count++)
        read_fields(field->form, reader, tac_items_array(&list, INT32_MAX),
                    record + field->offset + count * field->form->size);
    *(int32_t *)(void *)(record + field->count_offset) = (int32_t)count;
}

void tac_field_read(const tac_wire_field *field, tac_record_reader *reader, tac_items *items,
                    void *record)
{
    void *member = (char *)record + field->offset;
    switch (field->kind) {
    case TAC_WIRE_INT: *(int32_t *)member = tac_items_int(items, field->low, field->high); break;
    case TAC_WIRE_UNSIGNED: *(uint64_t *)member = tac_items_unsigned(items); break;
    case TAC_WIRE_BOOL: *(bool *)member = tac_items_bool(items); break;
    case TAC_WIRE_TEXT: *(tac_bytes *)member = tac_items_string(items, MAX_TEXT_BYTES); break;
    case TAC_WIRE_LABEL:
        tac_label_copy(member, (size_t)field->high,
                       tac_items_string(items, (size_t)field->high - 1));
        break;
    case TAC_WIRE_BYTES: *(tac_bytes *)member = tac_items_bytes(items); break;
    case TAC_WIRE_COMMAND:
        *(tac_command *)member = tac_command_unpack(items, &reader->units);
        break;
    case TAC_WIRE_COMMANDS: *(const tac_commands **)member = read_commands(reader, items); break;
    case TAC_WIRE_RECORD:
        read_fields(field->form, reader, tac_items_array(items, INT32_MAX), member);
        break;
    case TAC_WIRE_LIST: read_list(field, reader, items, record); break;
    }
}

bool tac_record_read(const tac_record_form *form, tac_bytes bytes, void *record)
{
    tac_record_reader reader = {0};
    memset(record, 0, form->size);
    read_fields(form, &reader, tac_unpack(&reader.unpacker, bytes, MAX_RECORD_OBJECTS), record);
    bool read = !reader.unpacker.failed;
    tac_record_reader_free(&reader);
    return read;
}
