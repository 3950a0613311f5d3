/* Filtering the fields that are sent to their owner's team. */
#include "world/fog.h"

/* A view must be able to work out its own allies, so teams that are not public do not count. */
static bool are_allies(const tac_world *world, int32_t a, int32_t b)
{
    const tac_schema *schema = world->schema;
    return a == b || (schema->team_field >= 0 &&
                      schema->fields.items[schema->team_field].send == TAC_SEND_ALL &&
                      tac_seats_are_friends(world, a, b));
}

uint64_t tac_view_filter_allies(tac_view_filter filter, const tac_world *world)
{
    const uint64_t viewers = filter.seat ? tac_seat_bit(filter.seat) : filter.team;
    if (!viewers) return 0;
    const int32_t first = __builtin_ctzll(viewers) + 1;
    uint64_t allies = tac_seat_bit(first);
    for (int32_t seat = tac_min(tac_world_seat_count(world), TAC_MAX_SEATS); seat >= 1; seat--)
        if (are_allies(world, first, seat)) allies |= tac_seat_bit(seat);
    return viewers & ~allies ? 0 : allies;
}

void tac_view_filter_team_values(tac_view_filter filter, const tac_world *world, int32_t type,
                                 int32_t column, size_t first, size_t count, int32_t *out)
{
    const tac_column *columns = world->tables[type].columns;
    const size_t stride = (size_t)world->schema->types.items[type].columns[column].stride;
    const uint64_t allies = tac_view_filter_allies(filter, world);
    for (size_t i = first; i < first + count; i++)
        out[i - first] = tac_seat_bit(columns[TAC_COLUMN_OWNER].values[i / stride]) & allies
                             ? columns[column].values[i]
                             : 0;
}
