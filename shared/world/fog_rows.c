/* Choosing the rows and the id span of a fogged view.
 *
 * An entity's true row, and the true span, would tell a seat how many entities are hidden from it.
 * So both are worked out from the visible ids alone. Each table is laid out as an ordered hash
 * table (Amble and Knuth, 1974), which is the same in whatever order it is filled. Unlike a sorted
 * table, it moves few rows when an entity comes or goes, so deltas stay small. */
#include <string.h>

#include "world/projection.h"

/* A table has fewer than this many rows for each visible entity. */
enum { MOST_ROWS_EACH = 3 };

/* Writes the rows of the table's visible entities to `visible`, and returns how many there are. */
static int32_t list_visible(const tac_projection *p, int32_t type, int32_t *visible)
{
    const tac_table *table = &p->world->tables[type];
    if (!table->rows) return 0;
    const tac_column *fog = tac_world_column(p->world, type, p->world->schema->fog_field);
    const int32_t *ids = table->columns[TAC_COLUMN_ID].values;
    const int32_t *owners = table->columns[TAC_COLUMN_OWNER].values;
    int32_t count = 0;
    for (int32_t row = 0, rows = table->rows; row < rows; row++) {
        uint64_t hidden = fog ? tac_join_bits(fog[0].values[row], fog[1].values[row]) : 0;
        visible[count] = row;
        count += ids[row] && !(hidden & ~tac_seat_bit(owners[row]) & p->fog_seats);
    }
    return count;
}

bool tac_projection_is_crowded(const tac_projection *p)
{
    const tac_world *world = p->world;
    /* The answer depends only on what is visible. This test just saves counting it. */
    if (MOST_ROWS_EACH * world->value_count <= TAC_MAX_STATE_VALUES) return false;
    int64_t values = 0;
    for (int32_t type = 0; type < world->schema->types.count; type++) {
        TAC_RESERVE(p->into->scratch, world->tables[type].rows);
        values += list_visible(p, type, p->into->scratch.items) *
                  world->schema->types.items[type].row_values;
    }
    return MOST_ROWS_EACH * values > TAC_MAX_STATE_VALUES;
}

/* Of two entities that want one slot, that with the lower rank gets it. The viewer's own come
 * first, so that others do not move them by coming into sight. */
static uint32_t rank_of(const tac_projection *p, const tac_table *table, int32_t row)
{
    uint32_t is_foreign = !tac_view_filter_owns(p->filter, table, (size_t)row);
    return is_foreign << 31 | (uint32_t)table->columns[TAC_COLUMN_ID].values[row];
}

static void insert(const tac_projection *p, const tac_table *table, int32_t row, int32_t *slots,
                   uint32_t mask)
{
    uint32_t hash = (uint32_t)table->columns[TAC_COLUMN_ID].values[row] * 0x9E3779B1U;
    uint32_t at = (hash ^ hash >> 16) & mask;
    for (; slots[at] >= 0; at = (at + 1) & mask) {
        if (rank_of(p, table, slots[at]) < rank_of(p, table, row)) continue;
        int32_t displaced = slots[at];
        slots[at] = row;
        row = displaced;
    }
    slots[at] = row;
}

tac_row_layout tac_projection_lay_out(const tac_projection *p, int32_t type, bool crowded)
{
    const tac_table *table = &p->world->tables[type];
    TAC_RESERVE(p->into->scratch, (3 + MOST_ROWS_EACH) * table->rows + 1);
    int32_t *from = p->into->scratch.items;
    int32_t count = list_visible(p, type, from);
    int32_t *to = from + count;
    int32_t *own = to + count;
    int32_t *slots = own + count;

    int32_t slot_count = 1;
    while (3 * slot_count < 4 * count) slot_count *= 2;
    memset(slots, -1, (size_t)slot_count * sizeof *slots);
    for (int32_t i = 0; i < count; i++) insert(p, table, from[i], slots, (uint32_t)slot_count - 1);

    bool closes_up = crowded || slot_count > TAC_MAX_ENTITIES;
    for (int32_t slot = 0, i = 0; i < count; slot++) {
        to[i] = closes_up ? i : slot;
        from[i] = slots[slot];
        i += slots[slot] >= 0;
    }
    for (int32_t i = 0; i < count; i++)
        own[i] = tac_view_filter_owns(p->filter, table, (size_t)from[i]) ? from[i] : table->rows;
    return (tac_row_layout){
        count ? to[count - 1] + 1 : 0, closes_up ? from : slots, count, to, from, own};
}

static bool are_ids_distinct(tac_world *world, int32_t span)
{
    TAC_RESERVE(world->scratch, span / 32);
    uint32_t *taken = memset(world->scratch.items, 0, (size_t)span / 8);
    for (int32_t type = TAC_WORLD_TYPE + 1; type < world->schema->types.count; type++) {
        const tac_table *table = &world->tables[type];
        uint32_t clashes = 0;
        for (int32_t row = 0; row < table->rows; row++) {
            uint32_t id = (uint32_t)table->columns[TAC_COLUMN_ID].values[row];
            uint32_t *word = &taken[(id & ((uint32_t)span - 1)) / 32];
            uint32_t bit = (uint32_t)(id != 0) << id % 32;
            clashes |= *word & bit;
            *word |= bit;
        }
        if (clashes) return false;
    }
    return true;
}

/* The true span always serves, so the search stops there. */
int32_t tac_projection_id_span(const tac_projection *p)
{
    int32_t count = 0;
    for (int32_t type = TAC_WORLD_TYPE + 1; type < p->into->schema->types.count; type++) {
        const tac_table *table = &p->into->tables[type];
        for (int32_t row = 0; row < table->rows; row++)
            count += table->columns[TAC_COLUMN_ID].values[row] != 0;
    }
    int32_t span = TAC_FIRST_ID_SPAN;
    while (span <= p->world->directory_mask &&
           (span < 2 * count || !are_ids_distinct(p->into, span)))
        span *= 2;
    return span;
}
