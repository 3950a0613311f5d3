/* Fog of war, as the world's readers meet it. The built-in component Seen says which seats each
 * entity is hidden from, and everything that is sent to a seat is made from a projection that lacks
 * those entities. docs/fog.md has the rules. */
#ifndef TAC_WORLD_FOG_H
#define TAC_WORLD_FOG_H

#include "world/view_filter.h"

/* Under fog, each presentation event's component ends with two lists, of which this is the first:
 * the seats, as bits, that each event is hidden from. */
#define TAC_HIDDEN_EVENTS "hidden-from"

/* In a set of seats. Nobody has no bit. */
static inline uint64_t tac_seat_bit(int32_t seat)
{
    return seat >= 1 && seat <= TAC_MAX_SEATS ? UINT64_C(1) << (seat - 1) : 0;
}

/* An entity is never hidden from its owner, and a dead one is from all. */
uint64_t tac_world_hidden_from(const tac_world *world, tac_entity entity);

/* Whether the entity is alive, and not hidden from the seat. */
static inline bool tac_world_shows(const tac_world *world, tac_entity entity, int32_t seat)
{
    return entity > 0 && !(tac_world_hidden_from(world, entity) & tac_seat_bit(seat));
}

/* Makes `into`, which has an equal schema, hold just what the filter shows of `world`. It marks the
 * blocks that this changes, and no others. Columns that the filter lacks are left as they are. */
void tac_world_project(tac_world *into, const tac_world *world, tac_view_filter filter);
/* The same, leaving alone the tables of types for which `kept` is true, and the size of the
 * directory. An entity whose place in that is taken is left out. */
void tac_world_project_around(tac_world *into, const tac_world *world, tac_view_filter filter,
                              const bool *kept);

/* What to read in place of `world`: itself, unless there is fog to apply. `*fogged` starts as NULL,
 * holds the projection, and is the caller's to destroy. */
const tac_world *tac_world_under_fog(tac_world **fogged, const tac_world *world,
                                     tac_view_filter filter);

/* Adds to a projection the entities that the seat remembers but does not see, as it last saw them.
 * If `recalled` is not NULL, it gets their ids. The next projection takes them out again. */
void tac_world_recall(tac_world *projection, int32_t seat, tac_ints *recalled);

/* The plain values of an entity that any seat may be sent, as far as there is room: what a memory
 * of it holds. */
void tac_world_visible_values(const tac_world *world, tac_entity entity, int32_t *values,
                              int32_t room);

#endif
