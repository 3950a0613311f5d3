/* A record is a struct that travels as a MessagePack array. One table of its fields drives both the
 * writer and the reader, and a test checks that docs/protocol.md agrees with each table. */
#ifndef TAC_NET_PROTOCOL_RECORD_H
#define TAC_NET_PROTOCOL_RECORD_H

#include "base/text.h"
#include "logic/command.h"

enum {
    TAC_MAX_SEAT_COMMANDS = 64,             /* from one seat for one tick */
    TAC_MAX_SEAT_UNITS = 2 * TAC_MAX_UNITS, /* in those commands */
    TAC_MAX_STEP_COMMANDS = TAC_MAX_SEATS * TAC_MAX_SEAT_COMMANDS,
};

/* The kinds of field. Each comment gives the C type of the struct's member. */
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
    int32_t low, high; /* the range of an int; `high` is also the capacity of an array */
    const struct tac_record_form *form; /* the table of a nested record, or of a list's items */
    size_t count_offset;                /* where a list's count is in the struct */
    bool is_optional; /* older records end before this field, which then reads as zero */
} tac_wire_field;

/* The table of one kind of record. */
typedef struct tac_record_form {
    const char *name;
    size_t size;
    const tac_wire_field *fields;
} tac_record_form;

/* Macros for writing tables. Each describes a member of the struct TAC_RECORD, which the table's
 * file defines. A field has its member's name in docs/protocol.md, unless TAC_MEMBER_AS
 * gives one. */
#define TAC_MEMBER_AS(name, member) name, offsetof(TAC_RECORD, member)
#define TAC_MEMBER(member) TAC_MEMBER_AS(#member, member)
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

/* Working memory for reading records and messages. A zeroed reader is ready for use. */
typedef struct tac_record_reader {
    tac_unpacker unpacker;
    tac_ints units;
    tac_commands commands;
} tac_record_reader;

void tac_record_reader_free(tac_record_reader *reader);

int32_t tac_fields_count(const tac_wire_field *fields);
/* These two write and read one field, as the next item of an array that the caller has opened. */
void tac_field_write(const tac_wire_field *field, const void *record, tac_buffer *out);
void tac_field_read(const tac_wire_field *field, tac_record_reader *reader, tac_items *items,
                    void *record);

/* Appends the record as one array. */
void tac_record_write(const tac_record_form *form, const void *record, tac_buffer *out);
/* Reads a record that holds no commands. Its texts and bytes point into `bytes`. After a failure
 * its values are meaningless, but each is still within its range. */
bool tac_record_read(const tac_record_form *form, tac_bytes bytes, void *record);

#endif
