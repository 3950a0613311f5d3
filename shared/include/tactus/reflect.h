/* Reflection: what a game declares, and its values as text.
 *
 * Every function takes a world and reads only its declarations, so any world of the game will do: a
 * simulation's, a mirror's, or the empty one that content or a replay lends. Things are numbered
 * from 0. Names are lent for the life of the world. For a number that is out of range, a name is
 * NULL, a component is -1, and anything else is 0. */
#ifndef TACTUS_REFLECT_H
#define TACTUS_REFLECT_H

#include <tactus/world.h>

/* The name of the game. */
TAC_API const char *tac_world_game(const tac_world *world);
/* The word that XML uses for a kind, such as "fixed". */
TAC_API const char *tac_kind_name(tac_kind kind);

/* --- Components. */

TAC_API int32_t tac_component_count(const tac_world *world);
TAC_API const char *tac_component_name(const tac_world *world, int32_t component);
/* The component at `index` among those that a type has, in rising order. -1 past the last. */
TAC_API int32_t tac_type_component(const tac_world *world, int32_t type, int32_t index);
/* Whether entities of a type have a component. */
TAC_API bool tac_type_has(const tac_world *world, int32_t type, int32_t component);
/* A component's fields are consecutive. Returns the first, and sets `*count`. */
TAC_API int32_t tac_component_fields(const tac_world *world, int32_t component, int32_t *count);
/* Each kind of event is also a component, of the world's own row. Returns the event's name, or NULL
 * if the component is not an event. */
TAC_API const char *tac_component_event(const tac_world *world, int32_t component);

/* --- Fields. tac_world_field finds one by name. */

TAC_API int32_t tac_field_count(const tac_world *world);
/* The name without its component. */
TAC_API const char *tac_field_name(const tac_world *world, int32_t field);
TAC_API int32_t tac_field_component(const tac_world *world, int32_t field);
TAC_API tac_kind tac_field_kind(const tac_world *world, int32_t field);
/* The label that a value of an enumeration stands for. NULL past the last label. */
TAC_API const char *tac_field_label(const tac_world *world, int32_t field, int32_t value);
/* The most items that a list holds. 0 if the field is not a list. */
TAC_API int32_t tac_field_capacity(const tac_world *world, int32_t field);
/* Whether the field is stored once for each type, and so never changes. */
TAC_API bool tac_field_shared(const tac_world *world, int32_t field);
TAC_API tac_send tac_field_send(const tac_world *world, int32_t field);
/* The value, or the list's length, that a new entity of the type starts with. */
TAC_API int32_t tac_field_default(const tac_world *world, int32_t type, int32_t field);

/* --- Commands. tac_command_kind finds one by name. */

/* An argument of a command or of an event. It is lent for the life of the world. */
typedef struct tac_argument tac_argument;

/* The number of kinds, which includes "join" and "leave". */
TAC_API int32_t tac_command_count(const tac_world *world);
TAC_API const char *tac_command_name(const tac_world *world, int32_t kind);
/* The most units that one command may be given to. 0 if it is not given to units. */
TAC_API int32_t tac_command_max_units(const tac_world *world, int32_t kind);
/* The component that each of those units must have, or -1. */
TAC_API int32_t tac_command_unit_component(const tac_world *world, int32_t kind);
/* The argument at `index`, in the order of their declaration. NULL past the last. */
TAC_API const tac_argument *tac_command_argument(const tac_world *world, int32_t kind,
                                                 int32_t index);

TAC_API const char *tac_argument_name(const tac_argument *argument);
TAC_API tac_kind tac_argument_kind(const tac_argument *argument);
/* As tac_field_label. */
TAC_API const char *tac_argument_label(const tac_argument *argument, int32_t value);
/* The least and the greatest 32-bit value that a command may give it. */
TAC_API int32_t tac_argument_min(const tac_argument *argument);
TAC_API int32_t tac_argument_max(const tac_argument *argument);
/* For an entity or a type: the component that it must have, or -1. */
TAC_API int32_t tac_argument_component(const tac_argument *argument);
/* For an entity or a type: whether it may be none, and so may be left out. */
TAC_API bool tac_argument_optional(const tac_argument *argument);
/* For an entity: whether it must belong to the seat that gives the command. */
TAC_API bool tac_argument_own(const tac_argument *argument);

/* --- Values as text. */

typedef enum tac_format {
    TAC_FORMAT_EXACT, /* as scripts and XML write it: 0.100006103515625, true, none, zombie */
    TAC_FORMAT_SHORT, /* the same, with the fewest digits that read back as the same bits: 0.1 */
    TAC_FORMAT_JSON,  /* exact, with names in quotes and null for none */
} tac_format;

/* These two write one value of a field or an argument to `out`, as snprintf does: they write at
 * most `size` bytes with the terminator, and return the length of the whole text. */
TAC_API size_t tac_field_format(const tac_world *world, int32_t field, int32_t value,
                                tac_format format, char *out, size_t size);
TAC_API size_t tac_argument_format(const tac_world *world, const tac_argument *argument,
                                   int32_t value, tac_format format, char *out, size_t size);
/* Reads one value of a field from exact or short text. On failure, the error says what the field
 * takes. */
TAC_API bool tac_field_parse(const tac_world *world, int32_t field, const char *text,
                             int32_t *value, tac_error *error);

#endif
