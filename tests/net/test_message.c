/* Tests of how messages are encoded, and that docs/protocol.md agrees with the tables. */
#include <criterion/criterion.h>

#include "net/protocol/message.h"
#include "platform/advert.h"
#include "platform/files.h"
#include <tactus/udp.h>

Test(message, a_step_has_the_bytes_that_messagepack_gives_it)
{
    const tac_entity units[] = {7, 300};
    tac_commands commands = {0};
    tac_commands_add(&commands, &(tac_command){2, 3, 0, 1, {-1}, 2, units});
    tac_buffer out = {0};
    tac_message_write(
        &(tac_message){TAC_MESSAGE_STEP, .tick = 200, .hash = UINT64_MAX, .commands = &commands},
        &out);
    const uint8_t expected[] = {0x94, 9,    0xcc, 200,  0xcf, 255,  255,  255,  255, 255,  255, 255,
                                255,  0x92, 3,    0x93, 2,    0x91, 0xff, 0x92, 7,   0xcd, 1,   44};
    cr_assert_eq(out.size, sizeof expected);
    cr_assert_arr_eq(out.data, expected, sizeof expected);

    tac_record_reader reader = {0};
    tac_message read;
    for (size_t size = 0; size <= sizeof expected; size++)
        cr_assert_eq(tac_message_read(&reader, (tac_bytes){expected, size}, TAC_FROM_ROOM,
                                      TAC_CHANNEL_STREAM, &read),
                     size == sizeof expected);
    const tac_command *command = &read.commands->items[0];
    cr_assert(read.tick == 200 && read.hash == UINT64_MAX && read.commands->count == 1);
    cr_assert(command->seat == 3 && command->arguments[0] == -1 && command->units[1] == 300);
    tac_record_reader_free(&reader);
    tac_commands_free(&commands);
    tac_buffer_free(&out);
}

Test(message, fields_that_a_later_version_adds_are_ignored)
{
    const uint8_t turn[] = {0x93, TAC_MESSAGE_TURN, 5, 0xa1, 'x'};
    tac_record_reader reader = {0};
    tac_message read;
    cr_assert(tac_message_read(&reader, (tac_bytes){turn, sizeof turn}, TAC_FROM_SEAT,
                               TAC_CHANNEL_CONTROL, &read));
    cr_assert_eq(read.tick, 5);
    tac_record_reader_free(&reader);
}

static void print_fields(const tac_wire_field *fields, tac_buffer *row)
{
    static const char *const kinds[] = {"int", "uint64",  "bool",  "str", "str",
                                        "bin", "command", "array", "",    ""};
    for (const tac_wire_field *field = fields; field->name; field++)
        tac_buffer_print(row, "%s `%s` %s%s", field == fields ? "" : ",", field->name,
                         field->kind == TAC_WIRE_LIST ? "list of " : "",
                         field->form ? field->form->name : kinds[field->kind]);
    tac_buffer_print(row, " |\n");
}

static void expect_record(const char *page, const tac_record_form *form)
{
    tac_buffer row = {0};
    tac_buffer_print(&row, "| %s |", form->name);
    print_fields(form->fields, &row);
    cr_expect(strstr(page, tac_buffer_text(&row)), "it lacks: %s", tac_buffer_text(&row));
    tac_buffer_free(&row);
    for (const tac_wire_field *field = form->fields; field->name; field++)
        if (field->form) expect_record(page, field->form);
}

Test(message, the_protocol_document_lists_each_as_the_table_has_it)
{
    static const char *const senders[] = {"", "client", "server", "both"};
    tac_buffer text = {0};
    tac_buffer file = {0};
    tac_error error;
    const char *source = getenv("TACTUS_SOURCE");
    tac_buffer_print(&text, "%s/docs/protocol.md", source ? source : ".");
    cr_assert(tac_file_read(tac_buffer_text(&text), 1 << 20, &file, &error), "%s", error.message);
    const char *page = tac_buffer_text(&file);
    for (int32_t type = 0; type < TAC_MESSAGE_UNKNOWN; type++) {
        const tac_message_form *form = &tac_message_forms[type];
        text.size = 0;
        tac_buffer_print(&text, "| %d | `%s` | %s | %d |", type, form->name, senders[form->sender],
                         form->channel);
        print_fields(form->fields, &text);
        cr_expect(strstr(page, tac_buffer_text(&text)), "it lacks: %s", tac_buffer_text(&text));
    }
    const tac_record_form *records[] = {&tac_lobby_form,       &tac_health_form,
                                        &tac_roster_form,      &tac_advert_form,
                                        &tac_certificate_form, &tac_lobby_map_form};
    for (int32_t i = 0; i < TAC_COUNT(records); i++) expect_record(page, records[i]);
    tac_buffer_free(&text);
    tac_buffer_free(&file);
}
