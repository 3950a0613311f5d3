/* Spawning, removing and finding entities.
 *
 * Ids count upward and are never reused, so a stale one finds nothing. To keep a look-up to one
 * load, a new id skips any number that equals a living id modulo Match.id_span. The span is a power
 * of two, at least twice the most entities that have been alive at once; doubling it keeps living
 * ids apart. The span and the last id are state. The directory is a cache of the id columns. */
#include "world/world.h"

enum { FIRST_SPAN = 64, LAST_SPAN = 1 << 22 };
_Static_assert(LAST_SPAN >= 2 * TAC_MAX_ENTITIES, "every entity needs a free slot beside it");

bool tac_directory_fit(tac_world *world)
{
    int32_t span = tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN);
    if (span < FIRST_SPAN || span > LAST_SPAN || (span & (span - 1))) return false;
    if (span == world->directory_mask + 1) return true;

    tac_place *directory = tac_allocate_dense(world->host, (size_t)span, sizeof *directory);
    for (int32_t i = 0; i <= world->directory_mask; i++) {
        tac_place place = world->directory[i];
        if (!place.id) continue;
        if (directory[place.id & (span - 1)].id) {
            tac_free_aligned(directory);
            return false;
        }
        directory[place.id & (span - 1)] = place;
    }
    tac_free_aligned(world->directory);
    world->directory = directory;
    world->directory_mask = span - 1;
    return true;
}

bool tac_directory_enter(tac_world *world, tac_place place)
{
    tac_place *slot = &world->directory[place.id & world->directory_mask];
    if (slot->id) return slot->id == place.id && slot->type == place.type && slot->row == place.row;
    if (place.id <= 0 || world->entity_count >= (world->directory_mask + 1) / 2) return false;
    *slot = place;
    world->entity_count++;
    world->tables[place.type].alive++;
    return true;
}

void tac_directory_leave(tac_world *world, tac_place place)
{
    tac_place *slot = &world->directory[place.id & world->directory_mask];
    if (place.id <= 0 || slot->id != place.id || slot->type != place.type || slot->row != place.row)
        return;
    tac_table *table = &world->tables[place.type];
    *slot = (tac_place){0};
    world->entity_count--;
    table->alive--;
    table->first_free = tac_min(table->first_free, place.row);
}

static void fill_row(tac_world *world, tac_place place, int32_t owner)
{
    const tac_schema *schema = world->schema;
    const tac_type *type = &schema->types.items[place.type];
    tac_column *columns = world->tables[place.type].columns;
    size_t row = (size_t)place.row;
    tac_column_store(&columns[TAC_COLUMN_ID], row, place.id);
    tac_column_store(&columns[TAC_COLUMN_OWNER], row, owner);

    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        tac_column *switches = &columns[tac_part_switch_column(type, part)];
        if (part->starts_enabled)
            tac_column_store(switches, row,
                             switches->values[row] | tac_part_switch_bit(type, part));
        const tac_component *component = &schema->components.items[part->component];
        for (int32_t f = 0; f < component->field_count; f++) {
            const tac_field *field = &schema->fields.items[component->first_field + f];
            if (field->shared) continue;
            tac_column *column = &columns[part->first_column + field->column];
            tac_column_store(column, row, part->constants[f].value);
            for (int32_t i = 0; field->max && i < part->constants[f].value; i++)
                tac_column_store(column + 1, row * (size_t)field->max + (size_t)i,
                                 part->constants[f].items[i]);
        }
    }
}

void tac_world_begin(tac_world *world, int32_t seats)
{
    tac_table_resize(world, TAC_WORLD_TYPE, 1);
    fill_row(world, *tac_world_locate(world, TAC_WORLD_ID), 0);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_SEATS, seats);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, FIRST_SPAN);
    for (int32_t i = 0; i < seats; i++) tac_list_push(world, TAC_WORLD_ID, TAC_MATCH_PRESENT, true);
    TAC_ASSERT(tac_directory_fit(world));
}

static int32_t lowest_free_row(tac_table *table)
{
    if (table->alive == table->rows) return table->rows;
    while (table->first_free < table->rows &&
           table->columns[TAC_COLUMN_ID].values[table->first_free])
        table->first_free++;
    return table->first_free;
}

/* -1 past a limit. */
static int32_t claim_row(tac_world *world, int32_t type)
{
    tac_table *table = &world->tables[type];
    int32_t row = lowest_free_row(table);
    if (row < table->rows) return row;
    int64_t value_count = world->value_count + world->schema->types.items[type].row_values;
    if (value_count > TAC_MAX_STATE_VALUES || row == TAC_MAX_ENTITIES) return -1;
    tac_table_resize(world, type, row + 1);
    return row;
}

static void settle_in(tac_world *world, tac_place place, int32_t owner)
{
    TAC_ASSERT(tac_directory_enter(world, place));
    fill_row(world, place, owner);
}

static bool make_room_for_an_id(tac_world *world)
{
    int32_t span = world->directory_mask + 1;
    if (world->entity_count >= TAC_MAX_ENTITIES) return false;
    if (world->entity_count < span / 2) return true;
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, 2 * span);
    return tac_directory_fit(world);
}

tac_entity tac_world_spawn(tac_world *world, int32_t type, int32_t owner)
{
    tac_entity id = tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    int32_t row = id >= 0 && id < INT32_MAX - LAST_SPAN && make_room_for_an_id(world)
                      ? claim_row(world, type)
                      : -1;
    if (row < 0) return 0;
    do {
        id++;
    } while (world->directory[id & world->directory_mask].id);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, id);
    settle_in(world, (tac_place){id, type, row}, owner);
    return id;
}

bool tac_world_revive(tac_world *world, tac_entity entity, int32_t type, int32_t owner)
{
    bool issued = entity > 0 && entity <= tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    bool is_free = issued && !world->directory[entity & world->directory_mask].id;
    int32_t row = is_free && make_room_for_an_id(world) ? claim_row(world, type) : -1;
    if (row >= 0) settle_in(world, (tac_place){entity, type, row}, owner);
    return row >= 0;
}

static void vacate(tac_world *world, tac_place place)
{
    tac_table *table = &world->tables[place.type];
    tac_column_store(&table->columns[TAC_COLUMN_ID], (size_t)place.row, 0);
    tac_table_clear_row(world, place.type, place.row);
    int32_t rows = table->rows;
    while (rows && !table->columns[TAC_COLUMN_ID].values[rows - 1]) rows--;
    tac_table_resize(world, place.type, rows);
}

void tac_world_remove(tac_world *world, tac_entity entity)
{
    if (entity <= 0 || !tac_world_locate(world, entity)) return;
    tac_place place = *tac_world_locate(world, entity);
    tac_directory_leave(world, place);
    vacate(world, place);
}

static void carry_over(tac_world *world, tac_place from, tac_place to)
{
    const tac_type *type = &world->schema->types.items[to.type];
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        const tac_part *old =
            tac_type_part(&world->schema->types.items[from.type], part->component);
        for (int32_t c = 0;
             old && c < world->schema->components.items[part->component].column_count; c++) {
            int32_t stride = type->columns[part->first_column + c].stride;
            const int32_t *values = world->tables[from.type].columns[old->first_column + c].values +
                                    tac_offset(from.row, stride);
            for (int32_t i = 0; i < stride; i++)
                tac_column_store(&world->tables[to.type].columns[part->first_column + c],
                                 tac_offset(to.row, stride) + (size_t)i, values[i]);
        }
    }
}

bool tac_world_become(tac_world *world, tac_entity entity, int32_t type)
{
    int32_t old_type = tac_world_type_of(world, entity);
    if (!old_type || old_type == type) return true;
    tac_place from = *tac_world_locate(world, entity);
    tac_place to = {entity, type, claim_row(world, type)};
    if (to.row < 0) return false;
    int32_t owner = tac_world_owner(world, entity);
    tac_directory_leave(world, from);
    settle_in(world, to, owner);
    carry_over(world, from, to);
    vacate(world, from);
    return true;
}
