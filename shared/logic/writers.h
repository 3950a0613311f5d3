/* Lists what can write a field, for tools that explain a value. The answer comes from the game's
 * declarations, with nothing run. */
#ifndef TAC_LOGIC_WRITERS_H
#define TAC_LOGIC_WRITERS_H

#include "world/schema.h"

typedef struct tac_writer {
    bool is_command;
    const char *name; /* of the component or command */
    const char *file; /* as named in the bundle; NULL for a native component */
    int32_t line;
} tac_writer;

typedef TAC_ARRAY(tac_writer) tac_writers;

struct tac_rules;
/* Appends the commands and components that can write the field, in the order in which a tick runs
 * them. */
void tac_field_writers(const struct tac_rules *rules, int32_t field, tac_writers *out);
/* Does the same for entities of one type, and so leaves out the values that are given to new
 * entities of other types. With `at_start`, the scenario's own writes come first. */
void tac_value_writers(const struct tac_rules *rules, int32_t type, int32_t field, bool at_start,
                       tac_writers *out);
/* Appends what can switch a component on or off in one type: its layers, its rule and its
 * deciders. */
void tac_switch_writers(const struct tac_rules *rules, int32_t type, int32_t component,
                        tac_writers *out);

#endif
