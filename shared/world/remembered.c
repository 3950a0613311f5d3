/* Remembered entities: reading the values that LastSeen stores, and adding them to a projection. */
#include "world/fog.h"

#include <string.h>

void tac_world_visible_values(const tac_world *world, tac_entity entity, int32_t *values,
                              int32_t room)
{
    const tac_place *place = tac_world_locate(world, entity);
    int32_t count = 0;
    if (place) {
        const tac_type *type = &world->schema->types.items[place->type];
        const tac_column *columns = world->tables[place->type].columns;
        const int32_t row = place->row;
        for (const int32_t end = tac_min(room, type->remembered_count); count < end; count++)
            values[count] = columns[type->remembered[count]].values[row];
    }
    while (count < room) values[count++] = 0;
}

/* Makes a free slot in the directory for a remembered entity, which may be dead and share its slot
 * with a living one. The directory doubles at most eight times for each. */
static bool make_room(tac_world *world, tac_entity id)
{
    for (int tries = 0; tries < 8; tries++) {
        int32_t span = world->directory_mask + 1;
        if (world->entity_count < span / 2 && !world->directory[id & world->directory_mask].id)
            return true;
        tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, 2 * span);
        if (!tac_directory_fit(world)) break;
    }
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, world->directory_mask + 1);
    return false;
}

static bool add_remembered(tac_world *world, const int32_t *record)
{
    int32_t number = record[TAC_SEEN_TYPE];
    if (record[TAC_SEEN_ID] <= 0 || record[TAC_SEEN_IN_SIGHT] || number <= TAC_WORLD_TYPE ||
        number >= world->schema->types.count || tac_world_locate(world, record[TAC_SEEN_ID]))
        return false;
    const tac_type *type = &world->schema->types.items[number];
    if (world->value_count + type->row_values > world->max_values ||
        !make_room(world, record[TAC_SEEN_ID]))
        return false;
    tac_table *table = &world->tables[number];
    int32_t row = table->rows;
    tac_table_resize(world, number, row + 1);
    tac_column_store(&table->columns[TAC_COLUMN_ID], (size_t)row, record[TAC_SEEN_ID]);
    tac_directory_enter(world, (tac_place){record[TAC_SEEN_ID], number, row});
    for (int32_t i = 0; i < tac_min(type->remembered_count, TAC_SEEN_SIZE - TAC_SEEN_VALUES); i++)
        tac_column_store(&table->columns[type->remembered[i]], (size_t)row,
                         record[TAC_SEEN_VALUES + i]);
    return true;
}

void tac_world_add_remembered(tac_world *projection, int32_t seat, tac_ints *remembered)
{
    int32_t field = tac_world_field(projection, TAC_SEEN_FIELD);
    tac_entity holder = tac_world_seat(projection, seat);
    if (remembered) remembered->count = 0;
    if (field < 0 || !projection->schema->fields.items[field].max) return;
    const tac_place *place = tac_world_locate(projection, holder);
    if (!place) return;
    const tac_place home = *place;
    int32_t length = tac_world_get(projection, holder, field);
    for (int32_t at = 0; at + TAC_SEEN_SIZE <= length; at += TAC_SEEN_SIZE) {
        /* Adding an entity may move the list, so it is looked up again for each record. */
        tac_values list = tac_world_values(projection, home.type, field);
        int32_t record[TAC_SEEN_SIZE];
        memcpy(record, list.values + tac_offset(home.row, list.stride) + at, sizeof record);
        if (add_remembered(projection, record) && remembered)
            TAC_APPEND(*remembered, record[TAC_SEEN_ID]);
    }
}
