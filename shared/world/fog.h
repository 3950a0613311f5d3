/* Taking out of a world what a seat may not know. The built-in component Seen says which seats each
 * entity is hidden from. Everything that is sent to a seat is made from a projection that lacks
 * those entities, other seats' events and other seats' starts. docs/fog.md has the rules. */
#ifndef TAC_WORLD_FOG_H
#define TAC_WORLD_FOG_H

#include "world/view_filter.h"

/* Under fog, each presentation event's component ends with two lists, of which this is the first:
 * the seats, as bits, that each event is hidden from. */
#define TAC_HIDDEN_EVENTS "hidden-from"

/* Returns a seat's bit in a set of seats. Seat 0, which is nobody, has no bit. */
static inline uint64_t tac_seat_bit(int32_t seat)
{
    return seat >= 1 && seat <= TAC_MAX_SEATS ? UINT64_C(1) << (seat - 1) : 0;
}

/* Returns the set of seats that an entity is hidden from. An entity is never hidden from its owner,
 * and a dead one is hidden from every seat. */
uint64_t tac_world_hidden_from(const tac_world *world, tac_entity entity);

/* Returns whether the entity is alive, and not hidden from the seat. */
static inline bool tac_world_shows(const tac_world *world, tac_entity entity, int32_t seat)
{
    return entity > 0 && !(tac_world_hidden_from(world, entity) & tac_seat_bit(seat));
}

/* Makes `into`, which has an equal schema, hold just what the filter shows of `world`. It marks the
 * blocks that this changes. Columns that the filter lacks are left as they are. Under fog, an
 * entity's row in `into` is not its row in `world`. */
void tac_world_project(tac_world *into, const tac_world *world, tac_view_filter filter);
/* Projects as tac_world_project does, but does not change the tables of types for which `kept` is
 * true, or the size of the directory. An entity whose slot in the directory is taken is left
 * out. */
void tac_world_project_except(tac_world *into, const tac_world *world, tac_view_filter filter,
                              const bool *kept);

/* The memory of tac_world_filter. It starts as zero, and serves worlds of one schema. */
typedef struct tac_filtered {
    tac_world *projection;
    tac_world overlay; /* it borrows from `projection`, and from the world that was filtered */
    TAC_ARRAY(tac_table) tables;
    TAC_ARRAY(tac_column) columns;
} tac_filtered;

/* Returns a world that lacks the entities and list items that the filter hides, which may be
 * `world` itself. Its reader must still leave out private fields, as view_filter.h says. The result
 * is lent until the next call, or until `world` changes. */
const tac_world *tac_world_filter(tac_filtered *cache, const tac_world *world,
                                  tac_view_filter filter);
void tac_filtered_free(tac_filtered *cache);

/* Marks, in a spectator's copy of a world with fog, the entities that are hidden from a seat. The
 * copy can then be projected for that seat, and for no other (fog_estimate.c). */
void tac_world_estimate_fog(tac_world *world, int32_t seat);

/* The layout of a record in LastSeen's list, which must match kit/last_seen.c. The values are those
 * of the type's `remembered` columns. A free record is zeros. */
enum { TAC_SEEN_ID, TAC_SEEN_TYPE, TAC_SEEN_IN_SIGHT, TAC_SEEN_VALUES = 7, TAC_SEEN_SIZE = 24 };
#define TAC_SEEN_FIELD "LastSeen.records"

/* Adds to a projection the entities that the seat remembers but does not see, as it last saw them.
 * If `remembered` is not NULL, it gets their ids. The next projection removes them again. */
void tac_world_add_remembered(tac_world *projection, int32_t seat, tac_ints *remembered);

/* Writes the values that a seat remembers of an entity: those that are not lists, and that any seat
 * may be sent. It fills all `room` items, with zeros at the end. */
void tac_world_visible_values(const tac_world *world, tac_entity entity, int32_t *values,
                              int32_t room);

#endif
