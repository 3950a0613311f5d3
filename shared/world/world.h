/* The state of a match: a table per type, each a set of columns.
 *
 * Rows do not move, and a dead row is all zeros, as is everything past a table's last row and past
 * a list's length. Whoever writes to a column marks the block dirty. */
#ifndef TAC_WORLD_WORLD_H
#define TAC_WORLD_WORLD_H

#include "base/share.h"
#include "world/occupancy.h"
#include "world/schema.h"

enum { TAC_BLOCK = 256 };                                    /* values that share a dirty flag */
enum { TAC_FIRST_ID_SPAN = 64, TAC_LAST_ID_SPAN = 1 << 22 }; /* the range of Match.id_span */

typedef struct tac_column {
    int32_t *values; /* with TAC_OVERHANG_BYTES of zeros past the table's capacity */
    uint8_t *dirty;  /* a flag for each block that may have changed on this tick */
} tac_column;

typedef struct tac_table {
    int32_t rows; /* one past the last living row */
    int32_t capacity;
    int32_t alive;
    tac_column *columns; /* NULL until the table first has a row */
    /* What each column of a new row holds; for a list's items, `value` counts them. It is NULL
     * until the table first has a row. */
    tac_constant *starting_row;
    size_t dirty_size; /* bytes of the one allocation that holds every column's flags */
    tac_occupancy occupancy;
} tac_table;

/* Where an entity is. */
typedef struct tac_place {
    tac_entity id;
    int32_t type, row;
} tac_place;

struct tac_world {
    const tac_schema *schema; /* borrowed */
    const tac_host *host;     /* borrowed, or NULL */
    bool simd;                /* its deltas may be written with the vector unit */
    int32_t tick;
    tac_table *tables;
    uint64_t layout;    /* increases whenever a table's memory moves */
    int64_t max_values; /* the most that a decoder accepts; it may be lowered */

    /* Caches, which a decoder rebuilds. */
    tac_place *directory; /* indexed by id & directory_mask */
    int32_t directory_mask;
    int32_t entity_count;
    int64_t value_count; /* rows times their size, over all tables */
    tac_ints scratch;    /* working memory for projecting another world into this one */
};

/* Makes a world with no rows, not even its own, ready for a snapshot or for tac_world_begin. The
 * schema must outlive it. */
tac_world *tac_world_create(const tac_schema *schema);
void tac_world_destroy(tac_world *world);
/* Removes every row, and keeps the memory. */
void tac_world_clear(tac_world *world);
void tac_world_clear_dirty(tac_world *world);
/* Whether the world's tables that have rows are laid out as those of another schema are. */
bool tac_world_fits(const tac_world *world, const tac_schema *schema);
/* Makes `to` equal to `from`, which must fit its schema. It leaves no block dirty. */
void tac_world_copy(tac_world *to, const tac_world *from);

/* Sets a table's number of rows, and zeroes those that it drops. The caller updates the directory
 * and checks the limits. */
void tac_table_resize(tac_world *world, int32_t type, int32_t rows);
/* Zeroes every column of a row but its id. */
void tac_table_clear_row(tac_world *world, int32_t type, int32_t row);

/* These two mark the start and the end of some work on a world, for its host's profiler. */
static inline void tac_work_begin(const tac_world *world, const char *phase, const char *name)
{
    const tac_host *host = world->host;
    if (host && host->mark) host->mark(host->context, world->tick, phase, name);
}
static inline void tac_work_end(const tac_world *world) { tac_work_begin(world, NULL, NULL); }

static inline void tac_column_mark(tac_column *column, size_t first, size_t count)
{
    if (!count) return;
    uint8_t *dirty = column->dirty + first / TAC_BLOCK;
    *dirty = 1;
    for (size_t at = 1; at * TAC_BLOCK < first % TAC_BLOCK + count; at++) dirty[at] = 1;
}

static inline void tac_column_store(tac_column *column, size_t index, int32_t value)
{
    column->values[index] = value;
    column->dirty[index / TAC_BLOCK] = 1;
}

/* Returns where an entity is, or NULL if it is not alive. The result is lent until the next spawn
 * or removal. */
static inline const tac_place *tac_world_locate(const tac_world *world, tac_entity id)
{
    static const tac_place own_row = {TAC_WORLD_ID, TAC_WORLD_TYPE, 0};
    const tac_place *place = &world->directory[id & world->directory_mask];
    return id > 0 && place->id == id ? place : id == TAC_WORLD_ID ? &own_row : NULL;
}

/* --- One value at a time (values.c). A dead or missing entity reads as zero, and ignores writes.
 */

tac_mask tac_world_mask(const tac_world *world, int32_t type, int32_t component);

/* Returns the column that holds a field, or a list's length. Returns NULL if the field is shared or
 * missing. */
tac_column *tac_world_column(const tac_world *world, int32_t type, int32_t field);
void tac_world_set(tac_world *world, tac_entity entity, int32_t field, int32_t value);

/* A write to an index outside the list is ignored. */
void tac_list_set(tac_world *world, tac_entity entity, int32_t field, int32_t index, int32_t value);
void tac_list_erase(tac_world *world, tac_entity entity, int32_t field, int32_t index);
/* Appends an item. Returns false if the list is full. */
bool tac_list_push(tac_world *world, tac_entity entity, int32_t field, int32_t value);
/* Sets a list's length, which is clamped to its capacity. New items are zero. */
void tac_list_resize(tac_world *world, tac_entity entity, int32_t field, int32_t length);

/* --- Entities (entities.c). */

/* Gives an empty world its own row, at tick 0, with every seat present. */
void tac_world_begin(tac_world *world, int32_t seats);
/* Spawns an entity at once, in the lowest free row, with the type's starting values. Returns its
 * id, or 0 if that would pass a limit. */
tac_entity tac_world_spawn(tac_world *world, int32_t type, int32_t owner);
void tac_world_remove(tac_world *world, tac_entity entity);
/* Moves a living entity to another type's table. It keeps its id, its owner and the components that
 * both types have. Returns false if that would pass a limit. */
bool tac_world_become(tac_world *world, tac_entity entity, int32_t type);
/* Spawns an entity with the id of one that was removed, to undo the removal. Returns false if the
 * id is not free. */
bool tac_world_revive(tac_world *world, tac_entity entity, int32_t type, int32_t owner);
/* Spawns an entity with an id that the caller has chosen, and widens the span of ids to make room
 * for it. Returns that id, or 0 if it is taken or would pass a limit. */
tac_entity tac_world_spawn_as(tac_world *world, tac_entity entity, int32_t type, int32_t owner);

/* The functions below spawn, remove or change up to TAC_ENTITY_BATCH entities, with the same
 * results as taking them one at a time in the order given. */

enum { TAC_ENTITY_BATCH = 256 };

/* An entity that is to be spawned or to change type. */
typedef struct tac_insertion {
    tac_place place; /* the caller gives the type, and for a change of type the id */
    int32_t owner;   /* of a spawn */
} tac_insertion;

/* Writes each new entity's place to its insertion. An id is 0 past a limit. */
void tac_world_spawn_batch(tac_world *world, tac_insertion *insertions, int32_t count);
void tac_world_remove_batch(tac_world *world, const tac_entity *entities, int32_t count);
/* Returns how many insertions it dealt with: the first, and those after it that go between the same
 * two types. It completes their places. An id becomes 0 past a limit, and a type becomes 0 if the
 * entity is not alive. */
int32_t tac_world_become_batch(tac_world *world, tac_insertion *insertions, int32_t count);

/* These two add an entity to the directory and remove one, for decoders, which fill the id columns
 * themselves. The first returns false if the id is invalid or its slot is taken. */
bool tac_directory_enter(tac_world *world, tac_place place);
void tac_directory_leave(tac_world *world, tac_place place);
/* Resizes the directory to Match.id_span. Returns false if that is not a possible span for these
 * ids. */
bool tac_directory_fit(tac_world *world);

#endif
