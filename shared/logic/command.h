/* Commands as data: lists of them, their encoding, and the checks that need no rules. */
#ifndef TAC_LOGIC_COMMAND_H
#define TAC_LOGIC_COMMAND_H

#include "base/pack.h"
#include "world/world.h"
#include <tactus/command.h>

/* A list of commands, which owns their units. Zero is empty. */
struct tac_commands {
    tac_command *items;
    int32_t count, capacity;
    tac_ints units;
    tac_buffer scratch;
};

/* The commands that would undo some sandbox edits. Those of one edit are together, and have that
 * edit's seat and sequence number. */
typedef struct tac_inverses {
    tac_commands commands;
    tac_ints starts; /* for each edit, the index of its first command */
} tac_inverses;

/* Sorts by seat, which is the order of a tick. Each seat's commands keep their order. */
void tac_commands_sort(tac_commands *list);
void tac_commands_free(tac_commands *list);

/* Appends the command as one array: [kind, [arguments], [units]]. The message or record that
 * carries it holds the seat and the sequence number. */
void tac_command_pack(const tac_command *command, tac_buffer *out);
/* Reads that array as the next of `items`. The command's units point into `units`, whose former
 * contents are replaced. */
tac_command tac_command_unpack(tac_items *items, tac_ints *units);

/* Each check returns false after filling in a refusal. This one checks the kind, the counts and the
 * ranges of the arguments. */
bool tac_command_check_form(const tac_schema *schema, const tac_command *command,
                            tac_verdict *verdict);
/* Checks that the seat exists and owns the units, and then the arguments. The command must have
 * passed tac_command_check_form. */
bool tac_command_check_rights(const tac_world *world, const tac_command *command,
                              tac_verdict *verdict);
/* Checks only the arguments that name an entity or a type. The form must be good here too. */
bool tac_command_check_arguments(const tac_world *world, const tac_command *command,
                                 tac_verdict *verdict);

/* Fills in a refusal, with a reason that is formatted as by printf. Always returns false. */
TAC_PRINTF(3) bool tac_refuse(tac_verdict *verdict, tac_refusal refusal, const char *format, ...);

#endif
