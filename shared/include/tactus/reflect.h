/* Reflection: what a game declares, and its values as text.
 *
 * These functions read only a world's declarations, so any world of the game will do: a
 * simulation's, a mirror's, or the empty one that content or a replay lends. Types, components,
 * fields and kinds of command are numbered from 0. Names are lent for the life of the world. For a
 * number that is out of range, a name is NULL, a component is -1, and anything else is 0. */
#ifndef TACTUS_REFLECT_H
#define TACTUS_REFLECT_H

#include <tactus/world.h>

/* Returns the name of the game. */
TAC_API const char *tac_world_game(const tac_world *world);
/* Returns the word that XML uses for a kind, such as "fixed". `kind` must be a tac_kind. */
TAC_API const char *tac_kind_name(tac_kind kind);

/* --- Components. */

/* Returns the number of components. */
TAC_API int32_t tac_component_count(const tac_world *world);
/* Returns a component's name. */
TAC_API const char *tac_component_name(const tac_world *world, int32_t component);
/* Returns the component at `index` among those that a type has, in rising order, or -1 past the
 * last. */
TAC_API int32_t tac_type_component(const tac_world *world, int32_t type, int32_t index);
/* Returns whether entities of a type have a component. */
TAC_API bool tac_type_has(const tac_world *world, int32_t type, int32_t component);
/* Returns the first of a component's fields, which are consecutive, and sets `*count`. */
TAC_API int32_t tac_component_fields(const tac_world *world, int32_t component, int32_t *count);
/* Returns the name of the event that a component stands for, or NULL if it stands for none. Each
 * kind of event is a component of the world's own row. */
TAC_API const char *tac_component_event(const tac_world *world, int32_t component);

/* --- Fields. tac_world_field finds one by name. */

/* Returns the number of fields, over all components. */
TAC_API int32_t tac_field_count(const tac_world *world);
/* Returns a field's name, without its component's. */
TAC_API const char *tac_field_name(const tac_world *world, int32_t field);
/* Returns the component that a field belongs to. */
TAC_API int32_t tac_field_component(const tac_world *world, int32_t field);
/* Returns the kind of a field's value, or of a list's items. */
TAC_API tac_kind tac_field_kind(const tac_world *world, int32_t field);
/* Returns the label that a value of an enumeration stands for, or NULL past the last label. */
TAC_API const char *tac_field_label(const tac_world *world, int32_t field, int32_t value);
/* Returns the most items that a list holds, or 0 if the field is not a list. */
TAC_API int32_t tac_field_capacity(const tac_world *world, int32_t field);
/* Returns whether the field is stored once for each type, and so never changes. */
TAC_API bool tac_field_shared(const tac_world *world, int32_t field);
/* Returns which mirror clients are sent the field. */
TAC_API tac_send tac_field_send(const tac_world *world, int32_t field);
/* Returns the value, or the list's length, that a new entity of the type starts with. */
TAC_API int32_t tac_field_default(const tac_world *world, int32_t type, int32_t field);

/* --- Commands. tac_command_kind finds one by name. */

/* An argument of a command or of an event. It is lent for the life of the world. */
typedef struct tac_argument tac_argument;

/* Returns the number of kinds of command, including "join" and "leave". */
TAC_API int32_t tac_command_count(const tac_world *world);
/* Returns the name of a kind of command. */
TAC_API const char *tac_command_name(const tac_world *world, int32_t kind);
/* Returns the most units that one command may be given to, or 0 if it is not given to units. */
TAC_API int32_t tac_command_max_units(const tac_world *world, int32_t kind);
/* Returns the component that each of the command's units must have, or -1. */
TAC_API int32_t tac_command_unit_component(const tac_world *world, int32_t kind);
/* Returns the command's argument at `index`, in the order of their declaration, or NULL past the
 * last. */
TAC_API const tac_argument *tac_command_argument(const tac_world *world, int32_t kind,
                                                 int32_t index);

/* These two return an argument's name and the kind of its value. */
TAC_API const char *tac_argument_name(const tac_argument *argument);
TAC_API tac_kind tac_argument_kind(const tac_argument *argument);
/* Returns the label that a value of an enumeration stands for, or NULL past the last label. */
TAC_API const char *tac_argument_label(const tac_argument *argument, int32_t value);
/* These two return the least and the greatest 32-bit value that a command may give the argument. */
TAC_API int32_t tac_argument_min(const tac_argument *argument);
TAC_API int32_t tac_argument_max(const tac_argument *argument);
/* Returns the component that an entity or type argument must have, or -1. */
TAC_API int32_t tac_argument_component(const tac_argument *argument);
/* Returns whether an entity or type argument may be none, and so may be left out. */
TAC_API bool tac_argument_optional(const tac_argument *argument);
/* Returns whether the argument has a default, and so may be left out. Unless `value` is NULL, it
 * gets the default's 32-bit value, or 0 if there is none. */
TAC_API bool tac_argument_default(const tac_argument *argument, int32_t *value);
/* Returns whether an entity argument must belong to the seat that gives the command. */
TAC_API bool tac_argument_own(const tac_argument *argument);

/* --- Inputs. Each is a kind of command, which sets fields of the seat's component Input. */

/* These numbers are part of the schema. */
typedef enum tac_input_kind {
    TAC_INPUT_NONE,    /* an ordinary command */
    TAC_INPUT_BUTTON,  /* its argument is the bool `down` */
    TAC_INPUT_AXIS,    /* its argument is the fixed `value`, from -1 to 1 */
    TAC_INPUT_POINTER, /* its arguments are the fixed `x` and `y` */
} tac_input_kind;

/* Returns which kind of input a kind of command sets. */
TAC_API tac_input_kind tac_command_input(const tac_world *world, int32_t kind);
/* Returns the field that holds the last value of an input's argument at `index`, or -1 if the
 * command is not an input's or has no such argument. */
TAC_API int32_t tac_command_input_field(const tac_world *world, int32_t kind, int32_t index);
/* Returns the kind of command of the input that a field belongs to, or -1. */
TAC_API int32_t tac_field_input(const tac_world *world, int32_t field);
/* Returns the word that XML uses for a kind of input, or NULL for TAC_INPUT_NONE. `kind` must be a
 * tac_input_kind. */
TAC_API const char *tac_input_kind_name(tac_input_kind kind);

/* --- Values as text. */

typedef enum tac_format {
    TAC_FORMAT_EXACT, /* as scripts and XML write it: 0.100006103515625, true, none, zombie */
    TAC_FORMAT_SHORT, /* the same, with the fewest digits that read back as the same bits: 0.1 */
    TAC_FORMAT_JSON,  /* exact, with names in quotes and null for none */
    /* For people, and not to be read back: two decimal places, or two digits of a small number. */
    TAC_FORMAT_ROUNDED,
} tac_format;

/* These two write one value of a field or an argument to `out`, as snprintf does: they write at
 * most `size` bytes with the terminator, and return the length of the whole text. */
TAC_API size_t tac_field_format(const tac_world *world, int32_t field, int32_t value,
                                tac_format format, char *out, size_t size);
TAC_API size_t tac_argument_format(const tac_world *world, const tac_argument *argument,
                                   int32_t value, tac_format format, char *out, size_t size);
/* Parses one value of a field from exact or short text. "@name" is an entity that is named in
 * `world`. On failure, the error says what the field takes. */
TAC_API bool tac_field_parse(const tac_world *world, int32_t field, const char *text,
                             int32_t *value, tac_error *error);

#endif
