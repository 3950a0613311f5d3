/* A filter says which of a world's values a client is shown. Hashes, snapshots and deltas all apply
 * it, so they agree. A value that is not shown reads as zero. fog.h hides whole entities. */
#ifndef TAC_WORLD_VIEW_FILTER_H
#define TAC_WORLD_VIEW_FILTER_H

#include "world/world.h"

typedef struct tac_view_filter {
    bool everything; /* the full state, as a replay or a lockstep client holds it */
    bool spectator;  /* whatever any seat is shown: every owner field, and no fog */
    int32_t seat;    /* otherwise, the seat whose view it is, or 0 */
    /* With seat 0, the view holds only what each of these seats may know. They are bits, as in
     * tac_seat_bit, and 0 means every seat. */
    uint64_t team;
} tac_view_filter;

#define TAC_FILTER_ALL ((tac_view_filter){.everything = true})
#define TAC_FILTER_SPECTATOR ((tac_view_filter){.spectator = true})

/* Returns the filter of a mirror client in that seat. Seats that would be shown the same values get
 * equal filters, and so can share a view. */
static inline tac_view_filter tac_view_filter_of_seat(const tac_schema *schema, int32_t seat)
{
    bool differ = schema->has_owner_fields || schema->has_fog || tac_schema_has_seat_lists(schema);
    return (tac_view_filter){.seat = differ ? seat : 0};
}

static inline bool tac_view_filter_equal(tac_view_filter a, tac_view_filter b)
{
    return a.everything == b.everything && a.seat == b.seat && a.spectator == b.spectator &&
           a.team == b.team;
}

static inline bool tac_view_filter_has_column(tac_view_filter filter, const tac_layout *column)
{
    return filter.everything || column->send != TAC_SEND_NONE;
}

/* Returns whether the column is shown for some rows only. */
static inline bool tac_view_filter_is_partial(tac_view_filter filter, const tac_layout *column)
{
    return !filter.everything && !filter.spectator &&
           (column->send == TAC_SEND_OWNER || column->send == TAC_SEND_TEAM);
}

static inline bool tac_view_filter_owns(tac_view_filter filter, const tac_table *table, size_t row)
{
    return filter.seat && table->columns[TAC_COLUMN_OWNER].values[row] == filter.seat;
}

/* Returns the seats, as bits, whose fields with TAC_SEND_TEAM are shown (team_fields.c). */
uint64_t tac_view_filter_allies(tac_view_filter filter, const tac_world *world);
/* Writes values of such a column as they are shown. */
void tac_view_filter_team_values(tac_view_filter filter, const tac_world *world, int32_t type,
                                 int32_t column, size_t first, size_t count, int32_t *out);

/* Returns `count` of a column's values as they are shown. The result points into the column, or
 * into `scratch` if some values must be zeroed. */
static inline const int32_t *tac_view_filter_values(tac_view_filter filter, const tac_world *world,
                                                    int32_t type, int32_t column, size_t first,
                                                    size_t count, int32_t *scratch)
{
    const tac_layout *layout = &world->schema->types.items[type].columns[column];
    const tac_table *table = &world->tables[type];
    const int32_t *values = table->columns[column].values + first;
    if (!tac_view_filter_is_partial(filter, layout)) return values;
    if (layout->send == TAC_SEND_TEAM) {
        tac_view_filter_team_values(filter, world, type, column, first, count, scratch);
        return scratch;
    }
    size_t stride = (size_t)layout->stride;
    for (size_t i = 0; stride == 1 && i < count; i++)
        scratch[i] = tac_view_filter_owns(filter, table, first + i) ? values[i] : 0;
    for (size_t i = 0, row = first / stride; stride != 1 && i < count; row++) {
        size_t end = (row + 1) * stride - first < count ? (row + 1) * stride - first : count;
        for (int32_t mask = -(int32_t)tac_view_filter_owns(filter, table, row); i < end; i++)
            scratch[i] = values[i] & mask;
    }
    return scratch;
}

#endif
