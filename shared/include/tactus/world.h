/* Reading the state of a match: a table per type, and a dense array per field. */
#ifndef TACTUS_WORLD_H
#define TACTUS_WORLD_H

#include <tactus/base.h>

/* Ids count up from 1 and are never used twice in a match. Zero is no entity. */
typedef int32_t tac_entity;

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

/* Which mirror clients are sent a field. */
typedef enum tac_send { TAC_SEND_ALL, TAC_SEND_OWNER, TAC_SEND_NONE } tac_send;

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

static inline bool tac_mask_test(tac_mask mask, int32_t row)
{
    return (mask.words[row] & mask.bit) != 0;
}

TAC_API int32_t tac_world_tick(const tac_world *world);
/* How many ticks make a second of the game, for a loop that keeps its pace. */
TAC_API int32_t tac_world_tick_rate(const tac_world *world);
TAC_API int32_t tac_world_entity_count(const tac_world *world);
TAC_API bool tac_world_ended(const tac_world *world);
/* The seat that won, or 0. */
TAC_API int32_t tac_world_winner(const tac_world *world);

/* Types are numbered from 1 in the order of their names. Number 0 is the world's own one row. */
TAC_API int32_t tac_world_type_count(const tac_world *world);
TAC_API const char *tac_world_type_name(const tac_world *world, int32_t type);
/* The number of the type with this name, or -1. */
TAC_API int32_t tac_world_type(const tac_world *world, const char *name);

/* The number of "Component.field", or -1. It holds for every world of the same content. */
TAC_API int32_t tac_world_field(const tac_world *world, const char *name);
TAC_API const char *tac_world_text(const tac_world *world, int32_t text);

/* The arrays below are lent, for reading only, until the world next changes. */

/* The id in each row of a type's table. A row whose id is 0 is empty. */
TAC_API const tac_entity *tac_world_ids(const tac_world *world, int32_t type, int32_t *row_count);
/* `values` is NULL if the type lacks the field or has never had a row. */
TAC_API tac_values tac_world_values(const tac_world *world, int32_t type, int32_t field);

/* One value, or a list's length. A dead entity, or one that lacks the field, reads as zero. */
TAC_API int32_t tac_world_get(const tac_world *world, tac_entity entity, int32_t field);
/* Likewise. Owner 0 is nobody. */
TAC_API int32_t tac_world_owner(const tac_world *world, tac_entity entity);
TAC_API int32_t tac_world_type_of(const tac_world *world, tac_entity entity);
/* The entity that the scenario gave this name, or 0. */
TAC_API tac_entity tac_world_named(const tac_world *world, const char *name);
/* The seat's entity, or 0. */
TAC_API tac_entity tac_world_seat(const tac_world *world, int32_t seat);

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

#endif
