/* Records: structs that travel as MessagePack arrays. A table of fields drives both the writer and
 * the reader, and a test holds docs/protocol.md to those tables. */
#ifndef TAC_NET_RECORD_H
#define TAC_NET_RECORD_H

#include <string.h>

#include "logic/command.h"

enum {
    TAC_MAX_SEAT_COMMANDS = 64,             /* from one seat for one tick */
    TAC_MAX_SEAT_UNITS = 2 * TAC_MAX_UNITS, /* in those commands */
    TAC_MAX_STEP_COMMANDS = TAC_MAX_SEATS * TAC_MAX_SEAT_COMMANDS,
};

/* Each comment gives the member's type. */
typedef enum tac_wire_kind {
    TAC_WIRE_INT,      /* int32_t */
    TAC_WIRE_UNSIGNED, /* uint64_t */
    TAC_WIRE_BOOL,     /* bool */
    TAC_WIRE_TEXT,     /* tac_bytes, borrowed */
    TAC_WIRE_LABEL,    /* an array of `high` chars, made safe to print as it is read */
    TAC_WIRE_BYTES,    /* tac_bytes, borrowed */
    TAC_WIRE_COMMAND,  /* tac_command */
    TAC_WIRE_COMMANDS, /* const tac_commands * */
    TAC_WIRE_RECORD,   /* a struct */
    TAC_WIRE_LIST,     /* an array of `high` structs, with an int32_t that counts them */
} tac_wire_kind;

typedef struct tac_wire_field {
    const char *name; /* NULL ends a table */
    size_t offset;
    tac_wire_kind kind;
    int32_t low, high;
    const struct tac_record_form *form; /* of a record, or of a list's items */
    size_t count_offset;
    bool is_optional; /* it was added at a record's end, and is zero where an older one lacks it */
} tac_wire_field;

typedef struct tac_record_form {
    const char *name;
    size_t size;
    const tac_wire_field *fields;
} tac_record_form;

/* For tables. Each describes a member of the struct TAC_RECORD, which the table's file defines. */
#define TAC_MEMBER(member) #member, offsetof(TAC_RECORD, member)
#define TAC_MEMBER_COUNT(member) TAC_COUNT(((TAC_RECORD *)0)->member)
// clang-format off
#define TAC_PLAIN(member, kind) {TAC_MEMBER(member), TAC_WIRE_##kind}
#define TAC_RANGED(member, low, high) {TAC_MEMBER(member), TAC_WIRE_INT, low, high}
#define TAC_NATURAL(member) TAC_RANGED(member, 0, INT32_MAX)
#define TAC_ADDED_NATURAL(member) \
    {TAC_MEMBER(member), TAC_WIRE_INT, 0, INT32_MAX, .is_optional = true}
#define TAC_LABEL(member) {TAC_MEMBER(member), TAC_WIRE_LABEL, 0, TAC_MEMBER_COUNT(member)}
#define TAC_NESTED(member, form) {TAC_MEMBER(member), TAC_WIRE_RECORD, 0, 0, &(form)}
#define TAC_LISTED(member, count, form) \
    {TAC_MEMBER(member), TAC_WIRE_LIST, 0, TAC_MEMBER_COUNT(member), &(form), offsetof(TAC_RECORD, count)}
#define TAC_FORM(name, ...) {name, sizeof(TAC_RECORD), (const tac_wire_field[]){__VA_ARGS__, {0}}}
// clang-format on

/* Working memory. Zero is ready for use. */
typedef struct tac_record_reader {
    tac_unpacker unpacker;
    tac_ints units;
    tac_commands commands;
} tac_record_reader;

void tac_record_reader_free(tac_record_reader *reader);

int32_t tac_fields_count(const tac_wire_field *fields);
/* One item of an array that is open. */
void tac_field_write(const tac_wire_field *field, const void *record, tac_buffer *out);
void tac_field_read(const tac_wire_field *field, tac_record_reader *reader, tac_items *items,
                    void *record);

/* Appends one array. */
void tac_record_write(const tac_record_form *form, const void *record, tac_buffer *out);
/* For a record that borrows nothing. After false it holds nothing of use, but is within bounds. */
bool tac_record_read(const tac_record_form *form, tac_bytes bytes, void *record);

static inline tac_bytes tac_bytes_of_text(const char *text)
{
    return (tac_bytes){(const uint8_t *)(text ? text : ""), text ? strlen(text) : 0};
}

/* Copies as much as fits, made safe to print. False unless that changed nothing. */
bool tac_label_copy(char *out, size_t size, tac_bytes text);
/* The same, from a string that may be NULL, into an array. */
#define TAC_LABEL_SET(array, text) tac_label_copy(array, sizeof(array), tac_bytes_of_text(text))

#endif
