/* Reading the state of a match: a table per type, and a dense array per field. */
#ifndef TACTUS_WORLD_H
#define TACTUS_WORLD_H

#include <tactus/base.h>

/* Ids count up from 1 and are never used twice in a match. Zero is no entity. */
typedef int32_t tac_entity;

/* The world has a row of its own, for singletons, queues and grids. These are its type and its id.
 */
enum { TAC_WORLD_TYPE = 0, TAC_WORLD_ID = -1 };

enum { TAC_NONE = -1 }; /* for a number in which 0 means the default */

/* Every value is 32 bits; its kind says what they mean. */
typedef enum tac_kind {
    TAC_INT,
    TAC_FIXED,
    TAC_BOOL, /* 0 or 1 */
    TAC_ENTITY,
    TAC_TYPE, /* a type's number; 0 is none */
    TAC_ENUM, /* the place of a label, from 0 */
    TAC_TEXT, /* a number for tac_world_text; shared fields only */
} tac_kind;

/* Which mirror clients are sent a field. The last is the entity's owner and that seat's allies. */
typedef enum tac_send { TAC_SEND_ALL, TAC_SEND_OWNER, TAC_SEND_NONE, TAC_SEND_TEAM } tac_send;

typedef struct tac_world tac_world;

/* One field, over some rows of one table. */
typedef struct tac_values {
    /* Row r's value is `values[r * stride]`, and a list's items follow it. */
    int32_t *values;
    /* For a list, row r's length is `lengths[stride ? r : 0]`. Otherwise NULL. */
    int32_t *lengths;
    /* 1 for a plain field, `max` for a list, and 0 if the type shares one value. */
    int32_t stride;
} tac_values;

/* Which rows a component is active on: those where `words[row] & bit`. */
typedef struct tac_mask {
    const int32_t *words;
    int32_t bit;
} tac_mask;

/* Returns whether the component is active on a row. */
static inline bool tac_mask_test(tac_mask mask, int32_t row)
{
    return (mask.words[row] & mask.bit) != 0;
}

/* Returns the world's tick. The scenario makes tick 0. */
TAC_API int32_t tac_world_tick(const tac_world *world);
/* Returns how many ticks make a second of the game. */
TAC_API int32_t tac_world_tick_rate(const tac_world *world);
/* These two return the number of living entities, and the number of seats. */
TAC_API int32_t tac_world_entity_count(const tac_world *world);
TAC_API int32_t tac_world_seat_count(const tac_world *world);
/* Returns whether the game's rules have ended the match. */
TAC_API bool tac_world_ended(const tac_world *world);
/* Returns the seat that has won, or 0. */
TAC_API int32_t tac_world_winner(const tac_world *world);
/* Returns whether two seats are the same seat, or are in the same team. */
TAC_API bool tac_seats_are_friends(const tac_world *world, int32_t a, int32_t b);
/* Returns whether the game has fog of war. */
TAC_API bool tac_world_has_fog(const tac_world *world);
/* Returns how many blocks of values the last tick may have changed, which a delta has to examine.
 * It sets `*total` to the number of all blocks. */
TAC_API int32_t tac_world_dirty_blocks(const tac_world *world, int32_t *total);

/* --- Numbers for names. They hold for every world of the same content, and names are lent for the
 * life of the world. tactus/reflect.h lists the rest of what a game declares. */

/* Returns the number of types, including TAC_WORLD_TYPE. The game's own are numbered from 1, in the
 * order of their names. */
TAC_API int32_t tac_world_type_count(const tac_world *world);
/* Returns a type's name, or NULL for a number that is out of range. */
TAC_API const char *tac_world_type_name(const tac_world *world, int32_t type);
/* These three return the number of a type, a component or a field, or -1 for an unknown name. A
 * field's name is "Component.field". */
TAC_API int32_t tac_world_type(const tac_world *world, const char *name);
TAC_API int32_t tac_world_component(const tac_world *world, const char *name);
TAC_API int32_t tac_world_field(const tac_world *world, const char *name);
/* Returns the text that a value of kind TAC_TEXT stands for. */
TAC_API const char *tac_world_text(const tac_world *world, int32_t text);

/* --- Whole columns. The arrays are lent, for reading only, until the world next changes. */

/* Returns the id in each row of a type's table, and sets `*row_count`. A row whose id is 0 is
 * empty. The result is NULL if there are no rows. */
TAC_API const tac_entity *tac_world_ids(const tac_world *world, int32_t type, int32_t *row_count);
/* Returns the seat that owns each row of a type's table, or 0. The result is NULL if there are no
 * rows. */
TAC_API const int32_t *tac_world_owners(const tac_world *world, int32_t type);
/* Returns a field in each row of a type's table. `values` is NULL if the type lacks the field or
 * has never had a row. */
TAC_API tac_values tac_world_values(const tac_world *world, int32_t type, int32_t field);

/* --- One entity, which may be TAC_WORLD_ID. An entity that is dead, or lacks the field, reads as
 * zero. */

/* Returns whether the entity is alive. */
TAC_API bool tac_world_alive(const tac_world *world, tac_entity entity);
/* Returns a field's value, or a list's length. */
TAC_API int32_t tac_world_get(const tac_world *world, tac_entity entity, int32_t field);
/* Returns a list's item, or 0 for an index outside the list. */
TAC_API int32_t tac_world_get_item(const tac_world *world, tac_entity entity, int32_t field,
                                   int32_t index);
/* These two return whether the entity has a component, and whether that is switched on. */
TAC_API bool tac_world_has(const tac_world *world, tac_entity entity, int32_t component);
TAC_API bool tac_world_enabled(const tac_world *world, tac_entity entity, int32_t component);
/* Returns the seat that owns the entity, or 0 for nobody. */
TAC_API int32_t tac_world_owner(const tac_world *world, tac_entity entity);
/* Returns the entity's type. */
TAC_API int32_t tac_world_type_of(const tac_world *world, tac_entity entity);
/* Returns the name that the scenario gave the entity, or NULL. */
TAC_API const char *tac_world_name_of(const tac_world *world, tac_entity entity);

/* --- Finding entities. */

/* Returns the entity that the scenario gave this name, or 0. */
TAC_API tac_entity tac_world_named(const tac_world *world, const char *name);
/* Returns the scenario's entity name at `index`, from 0, whether or not that entity is alive.
 * Returns NULL past the last. */
TAC_API const char *tac_world_entity_name(const tac_world *world, int32_t index);
/* Returns the entity that stands for a seat, or 0. Seats count from 1. */
TAC_API tac_entity tac_world_seat(const tac_world *world, int32_t seat);
/* Writes every living entity's id to `ids`, in rising order. It must have room for
 * tac_world_entity_count of them. */
TAC_API void tac_world_entities(const tac_world *world, tac_entity *ids);

/* Where two worlds first differ. It borrows nothing, so it outlives both. */
typedef struct tac_difference {
    int32_t tick;
    tac_entity entity; /* 0 for the world's own state */
    char type[TAC_NAME_SIZE];
    /* "Entity" for what every entity has, whose fields are alive, type, owner and row. */
    char component[TAC_NAME_SIZE];
    char field[TAC_NAME_SIZE];
    int32_t index; /* within a list, or -1 */
    /* As JSON. An item past the end of a list is null. */
    char expected[TAC_NAME_SIZE + 2], actual[TAC_NAME_SIZE + 2];
} tac_difference;

/* Writes a difference as a JSON object, as snprintf does, and returns its length. */
TAC_API size_t tac_difference_format(const tac_difference *difference, char *out, size_t size);

#endif
