/* Commands as data: lists of them, their bytes, and the checks that need only the schema. */
#ifndef TAC_LOGIC_COMMAND_H
#define TAC_LOGIC_COMMAND_H

#include "base/pack.h"
#include "world/world.h"
#include <tactus/command.h>

/* A list that owns its commands' units. Zero is empty. */
typedef struct tac_commands {
    tac_command *items;
    int32_t count, capacity;
    tac_ints units;
    tac_buffer scratch;
} tac_commands;

/* What would undo some edits. Each edit's commands are together, and have its seat and sequence
 * number. */
typedef struct tac_inverses {
    tac_commands commands;
    tac_ints starts; /* of each edit's */
} tac_inverses;

/* Copies the command, whose units must not be in this list. */
void tac_commands_add(tac_commands *list, const tac_command *command);
/* By seat, which is how a room orders a tick. Each seat's own keep their order. */
void tac_commands_sort(tac_commands *list);
/* Keeps its memory. */
void tac_commands_clear(tac_commands *list);
void tac_commands_free(tac_commands *list);

/* One array: [kind, [arguments], [units]]. The seat and sequence number are the carrier's business.
 */
void tac_command_pack(const tac_command *command, tac_buffer *out);
/* Reads that array as the next of `items`. The units are kept in `units`, in place of what it held.
 */
tac_command tac_command_unpack(tac_items *items, tac_ints *units);

/* Each returns false after filling in a refusal. The first needs no state. */
bool tac_command_check_form(const tac_schema *schema, const tac_command *command,
                            tac_verdict *verdict);
/* For a command of good form: the seat's right to its units, and its arguments' entities. */
bool tac_command_check_rights(const tac_world *world, const tac_command *command,
                              tac_verdict *verdict);
/* The last of those alone. */
bool tac_command_check_arguments(const tac_world *world, const tac_command *command,
                                 tac_verdict *verdict);

/* Always returns false. */
TAC_PRINTF(3) bool tac_refuse(tac_verdict *verdict, tac_refusal refusal, const char *format, ...);

#endif
