/* Commands: the only way in which anything outside a simulation can change it. */
#ifndef TACTUS_COMMAND_H
#define TACTUS_COMMAND_H

#include <tactus/world.h>

/* Kinds of command are numbered in the order of the game's declarations, after "join" and "leave".
 * Only a server gives those two, on a seat's behalf. The commands of inputs follow the rest. */
enum { TAC_COMMAND_JOIN, TAC_COMMAND_LEAVE, TAC_COMMAND_FIRST_DECLARED };

typedef struct tac_command {
    int32_t kind;
    int32_t seat;
    uint32_t sequence; /* counts a seat's commands, and changes no result */
    int32_t argument_count;
    int32_t arguments[16]; /* in the order of their declaration */
    int32_t unit_count;
    const tac_entity *units;
} tac_command;

/* These numbers are part of the protocol. */
typedef enum tac_refusal {
    TAC_ACCEPTED,
    TAC_REFUSED_MALFORMED, /* no such command or seat, or the wrong number of arguments or units */
    TAC_REFUSED_ARGUMENT,  /* out of range, dead, or of the wrong type */
    TAC_REFUSED_NOT_YOURS, /* another seat's unit, or a command that only a server gives */
    TAC_REFUSED_CONDITION, /* one of the game's own requirements */
    TAC_REFUSED_TIMING,    /* before the match or after it */
    TAC_REFUSED_TOO_MANY,  /* more than a server takes from one seat */
} tac_refusal;

/* The result of a command. A refused command has changed nothing. */
typedef struct tac_verdict {
    tac_refusal refusal;
    char reason[156];
} tac_verdict;

/* Returns the kind of the command with this name, or -1. tactus/reflect.h lists the kinds and their
 * arguments. */
TAC_API int32_t tac_command_kind(const tac_world *world, const char *name);

/* A list of commands, which owns their units. */
typedef struct tac_commands tac_commands;

/* Makes an empty list. */
TAC_API tac_commands *tac_commands_create(void);
/* Frees the list and its commands. */
TAC_API void tac_commands_destroy(tac_commands *commands);
/* Empties the list, which keeps its memory. */
TAC_API void tac_commands_clear(tac_commands *commands);
/* Returns the number of commands in the list. */
TAC_API int32_t tac_commands_count(const tac_commands *commands);
/* Returns the command at `index`, or NULL if there is none. The commands are consecutive in memory,
 * so index 0 gives the whole array. They are lent until the list changes. */
TAC_API const tac_command *tac_commands_at(const tac_commands *commands, int32_t index);

/* Appends a copy of a command and of its units. The command must not be in the same list. */
TAC_API void tac_commands_add(tac_commands *commands, const tac_command *command);
/* Appends the command that has this name, from `seat`, with a copy of the units. `units` may be
 * NULL if there are none. Each argument has its default, or else 0, until you set it. Fails if the
 * game of `world` has no such command. */
TAC_API bool tac_commands_add_named(tac_commands *commands, const tac_world *world, int32_t seat,
                                    const char *name, const tac_entity *units, int32_t unit_count,
                                    tac_error *error);
/* Sets the named argument of the list's last command to a 32-bit value. Fails if the list is empty,
 * or the command has no such argument. */
TAC_API bool tac_commands_set(tac_commands *commands, const tac_world *world, const char *argument,
                              int32_t value, tac_error *error);

#endif
