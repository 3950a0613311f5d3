/* Spawning entities, removing them and changing their types, and the directory that finds an
 * entity's row from its id.
 *
 * Ids count upward and are never reused, so a stale one finds nothing. To keep a look-up to one
 * load, a new id skips any number that equals a living id modulo Match.id_span. The span is a power
 * of two, at least twice the most entities that have been alive at once; doubling it keeps living
 * ids apart. The span and the last id are state. The directory is a cache of the id columns. */
#include "world/row_batch.h"

_Static_assert(TAC_LAST_ID_SPAN >= 2 * TAC_MAX_ENTITIES,
               "every entity needs a free slot beside it");

bool tac_directory_fit(tac_world *world)
{
    int32_t span = tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN);
    if (span < TAC_FIRST_ID_SPAN || span > TAC_LAST_ID_SPAN || (span & (span - 1))) return false;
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

/* An entity that changes type keeps its slot in the directory, but leaves one table for another. */
static inline void occupy_row(tac_world *world, tac_place place)
{
    world->directory[place.id & world->directory_mask] = place;
    world->tables[place.type].alive++;
    tac_occupancy_take(&world->tables[place.type].occupancy, place.row);
}

static inline void release_row(tac_world *world, tac_place place)
{
    world->tables[place.type].alive--;
    tac_occupancy_release(&world->tables[place.type].occupancy, place.row);
}

static inline void leave(tac_world *world, tac_place place)
{
    world->directory[place.id & world->directory_mask] = (tac_place){0};
    world->entity_count--;
    release_row(world, place);
}

bool tac_directory_enter(tac_world *world, tac_place place)
{
    const tac_place *slot = &world->directory[place.id & world->directory_mask];
    if (slot->id) return slot->id == place.id && slot->type == place.type && slot->row == place.row;
    if (place.id <= 0 || world->entity_count >= (world->directory_mask + 1) / 2) return false;
    world->entity_count++;
    occupy_row(world, place);
    return true;
}

void tac_directory_leave(tac_world *world, tac_place place)
{
    const tac_place *slot = &world->directory[place.id & world->directory_mask];
    if (place.id > 0 && slot->id == place.id && slot->type == place.type && slot->row == place.row)
        leave(world, place);
}

/* Returns the lowest free row, which is added to the table if need be, or -1 if that would pass a
 * limit. */
static inline int32_t claim_row(tac_world *world, int32_t type)
{
    tac_table *table = &world->tables[type];
    if (table->alive < table->rows) return tac_occupancy_lowest_free(&table->occupancy);
    int64_t value_count = world->value_count + world->schema->types.items[type].row_values;
    if (value_count > TAC_MAX_STATE_VALUES || table->rows == TAC_MAX_ENTITIES) return -1;
    if (table->rows == table->capacity) {
        tac_table_resize(world, type, table->rows + 1);
    } else {
        world->value_count = value_count;
        table->rows++;
    }
    return table->rows - 1;
}

static void drop_last_dead_rows(tac_world *world, int32_t type)
{
    const tac_table *table = &world->tables[type];
    int32_t rows = table->rows;
    while (rows && !table->columns[TAC_COLUMN_ID].values[rows - 1]) rows--;
    if (rows < table->rows) tac_table_resize(world, type, rows);
}

/* Rows of any types, which wait to be filled or cleared. */
typedef struct mixed_rows {
    int32_t count;
    int32_t types[TAC_ENTITY_BATCH], rows[TAC_ENTITY_BATCH];
} mixed_rows;

static inline void add_row(mixed_rows *mixed, tac_place place)
{
    mixed->types[mixed->count] = place.type;
    mixed->rows[mixed->count++] = place.row;
}

/* Removes the rows that have the same type as the first, and returns them as a batch. The batch
 * points into `rows` or into `mixed`. */
static tac_row_batch take_one_type(mixed_rows *mixed, int32_t *rows)
{
    const int32_t type = mixed->types[0];
    const int32_t count = mixed->count;
    int32_t differences = 0;
    for (int32_t i = 0; i < count; i++) differences |= mixed->types[i] ^ type;
    mixed->count = 0;
    if (!differences) return (tac_row_batch){type, count, mixed->rows};

    int32_t left = 0;
    for (int32_t i = 0; i < count; i++) {
        bool stays = mixed->types[i] != type;
        rows[i - left] = mixed->rows[left] = mixed->rows[i];
        mixed->types[left] = mixed->types[i];
        left += stays;
    }
    mixed->count = left;
    return (tac_row_batch){type, count - left, rows};
}

/* --- Spawning. */

static inline void store_identity(tac_world *world, tac_place place, int32_t owner)
{
    tac_column *columns = world->tables[place.type].columns;
    tac_column_store(&columns[TAC_COLUMN_ID], (size_t)place.row, place.id);
    tac_column_store(&columns[TAC_COLUMN_OWNER], (size_t)place.row, owner);
}

static void fill_row(tac_world *world, tac_place place, int32_t owner)
{
    store_identity(world, place, owner);
    tac_row_batch_fill(world, (tac_row_batch){place.type, 1, &place.row});
}

void tac_world_begin(tac_world *world, int32_t seats)
{
    TAC_ASSERT(!world->tables[TAC_WORLD_TYPE].rows);
    tac_table_resize(world, TAC_WORLD_TYPE, 1);
    fill_row(world, *tac_world_locate(world, TAC_WORLD_ID), 0);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_SEATS, seats);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, TAC_FIRST_ID_SPAN);
    for (int32_t i = 0; i < seats; i++) tac_list_push(world, TAC_WORLD_ID, TAC_MATCH_PRESENT, true);
    TAC_ASSERT(tac_directory_fit(world));
}

static inline bool make_room_for_an_id(tac_world *world)
{
    int32_t span = world->directory_mask + 1;
    if (world->entity_count >= TAC_MAX_ENTITIES) return false;
    if (world->entity_count < span / 2) return true;
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, 2 * span);
    return tac_directory_fit(world);
}

/* At least half of the slots are free, so this averages at most two steps for each id. */
static inline tac_entity next_free_id(const tac_world *world, tac_entity id)
{
    do {
        id++;
    } while (world->directory[id & world->directory_mask].id);
    return id;
}

void tac_world_spawn_batch(tac_world *world, tac_insertion *insertions, int32_t count)
{
    TAC_ASSERT(count <= TAC_ENTITY_BATCH);
    mixed_rows unfilled;
    unfilled.count = 0;
    tac_entity id = tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    for (tac_insertion *insertion = insertions; insertion < insertions + count; insertion++) {
        tac_place place = {0, insertion->place.type, -1};
        if (id >= 0 && id < INT32_MAX - TAC_LAST_ID_SPAN && make_room_for_an_id(world))
            place.row = claim_row(world, place.type);
        if (place.row >= 0) {
            place.id = id = next_free_id(world, id);
            world->entity_count++;
            occupy_row(world, place);
            store_identity(world, place, insertion->owner);
            add_row(&unfilled, place);
        }
        insertion->place = place;
    }
    if (unfilled.count) tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, id);
    int32_t rows[TAC_ENTITY_BATCH];
    while (unfilled.count) tac_row_batch_fill(world, take_one_type(&unfilled, rows));
}

tac_entity tac_world_spawn(tac_world *world, int32_t type, int32_t owner)
{
    tac_insertion insertion = {{.type = type}, owner};
    tac_world_spawn_batch(world, &insertion, 1);
    return insertion.place.id;
}

bool tac_world_revive(tac_world *world, tac_entity entity, int32_t type, int32_t owner)
{
    bool issued = entity > 0 && entity <= tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    bool is_free = issued && !world->directory[entity & world->directory_mask].id;
    if (!is_free || !make_room_for_an_id(world)) return false;
    tac_place place = {entity, type, claim_row(world, type)};
    if (place.row < 0) return false;
    TAC_ASSERT(tac_directory_enter(world, place));
    fill_row(world, place, owner);
    return true;
}

tac_entity tac_world_spawn_as(tac_world *world, tac_entity entity, int32_t type, int32_t owner)
{
    TAC_ASSERT(entity > 0);
    if (tac_world_locate(world, entity)) return 0;
    while (world->directory[entity & world->directory_mask].id) {
        if (world->directory_mask + 1 == TAC_LAST_ID_SPAN) return 0;
        tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, 2 * (world->directory_mask + 1));
        TAC_ASSERT(tac_directory_fit(world));
    }
    if (entity > tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID))
        tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, entity);
    return tac_world_revive(world, entity, type, owner) ? entity : 0;
}

/* --- Removing. */

static inline const tac_place *find_living(const tac_world *world, tac_entity entity)
{
    return entity > 0 ? tac_world_locate(world, entity) : NULL;
}

void tac_world_remove_batch(tac_world *world, const tac_entity *entities, int32_t count)
{
    TAC_ASSERT(count <= TAC_ENTITY_BATCH);
    mixed_rows uncleared;
    uncleared.count = 0;
    for (int32_t i = 0; i < count; i++)
        __builtin_prefetch(&world->directory[entities[i] & world->directory_mask]);
    for (int32_t i = 0; i < count; i++) {
        const tac_place *place = find_living(world, entities[i]);
        if (!place) continue;
        add_row(&uncleared, *place);
        leave(world, *place);
    }
    int32_t rows[TAC_ENTITY_BATCH];
    while (uncleared.count) {
        tac_row_batch batch = take_one_type(&uncleared, rows);
        tac_row_batch_clear(world, batch);
        drop_last_dead_rows(world, batch.type);
    }
}

void tac_world_remove(tac_world *world, tac_entity entity)
{
    tac_world_remove_batch(world, &entity, 1);
}

/* --- Changing type. */

/* It moves a run of entities that all go between the same two types. One table then only gains rows
 * and the other only loses them, so no move depends on the values of another. A move that meets a
 * limit ends the run, because dropping the rows that the run has vacated may make room for it. */
int32_t tac_world_become_batch(tac_world *world, tac_insertion *insertions, int32_t count)
{
    TAC_ASSERT(count > 0 && count <= TAC_ENTITY_BATCH);
    const int32_t type = insertions[0].place.type;
    const tac_place *first = find_living(world, insertions[0].place.id);
    if (!first || first->type == type) {
        insertions[0].place = first ? *first : (tac_place){insertions[0].place.id};
        return 1;
    }
    const int32_t old_type = first->type;
    int32_t old_rows[TAC_ENTITY_BATCH];
    int32_t rows[TAC_ENTITY_BATCH];
    int32_t moved = 0;
    for (; moved < count && insertions[moved].place.type == type; moved++) {
        const tac_place *from = find_living(world, insertions[moved].place.id);
        if (!from || from->type != old_type) break;
        tac_place to = {from->id, type, claim_row(world, type)};
        if (to.row < 0) break;
        old_rows[moved] = from->row;
        rows[moved] = to.row;
        release_row(world, *from);
        occupy_row(world, to);
        insertions[moved].place = to;
    }
    if (!moved) {
        insertions[0].place.id = 0;
        return 1;
    }
    tac_row_batch_move(world, (tac_row_batch){old_type, moved, old_rows},
                       (tac_row_batch){type, moved, rows});
    drop_last_dead_rows(world, old_type);
    return moved;
}

bool tac_world_become(tac_world *world, tac_entity entity, int32_t type)
{
    tac_insertion insertion = {{entity, type}};
    tac_world_become_batch(world, &insertion, 1);
    return insertion.place.id == entity;
}
