/* The parts of a projection, which fog.c puts together. Only world/ includes this. */
#ifndef TAC_WORLD_PROJECTION_H
#define TAC_WORLD_PROJECTION_H

#include "world/fog.h"

/* One call's work of copying what a filter shows of `world` into `into`. */
typedef struct tac_projection {
    tac_world *into;
    const tac_world *world;
    tac_view_filter filter;
    uint64_t viewers;   /* the seats, as bits, that must all be allowed to know what is shown */
    uint64_t fog_seats; /* the same if there is fog to apply, and otherwise 0 */
} tac_projection;

static inline uint64_t tac_join_bits(int32_t low, int32_t high)
{
    return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

static inline void tac_column_update(tac_column *column, size_t index, int32_t value)
{
    if (column->values[index] != value) tac_column_store(column, index, value);
}

/* Returns the entity, or 0 if it is hidden. A dead entity becomes 0 too, or else a seat could tell
 * when a hidden one has died. */
static inline tac_entity tac_projected_reference(const tac_projection *p, tac_entity entity)
{
    return p->fog_seats && tac_world_hidden_from(p->world, entity) & p->fog_seats ? 0 : entity;
}

/* --- fog_rows.c lays out the tables of types that fog can hide. */

/* Where the visible entities of one table go. The arrays are lent until the next layout. */
typedef struct tac_row_layout {
    int32_t rows;           /* of the projection's table */
    const int32_t *sources; /* for each of those rows, its row in the world, or -1 if it is empty */
    int32_t count;       /* of the visible entities, each of which has an item in the next three */
    const int32_t *to;   /* its row in the projection, in rising order */
    const int32_t *from; /* its row in the world */
    const int32_t *own;  /* the same if the viewer owns it, and otherwise a row of zeros */
} tac_row_layout;

/* Returns whether the projection must have no empty rows, to stay within the limits of a world. */
bool tac_projection_is_crowded(const tac_projection *p);
tac_row_layout tac_projection_lay_out(const tac_projection *p, int32_t type, bool crowded);
/* Returns the least Match.id_span that serves for the ids in the projection's tables. */
int32_t tac_projection_id_span(const tac_projection *p);

/* --- seat_lists.c filters the world's lists of which each seat is shown different items. */

/* Returns whether this column of the world's own table holds the length of such a list. */
bool tac_is_seat_list(const tac_schema *schema, int32_t column);
void tac_project_seat_list(const tac_projection *p, int32_t column);

#endif
