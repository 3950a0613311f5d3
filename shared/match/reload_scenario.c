/* Some of a match's state is only a copy of what its files said when it began: the terrain, the
 * seats' entities, and fields that nothing writes. This brings those up to date after a reload.
 * What has changed in the files is found by starting the scenario under both versions. */
#include <string.h>

#include "base/arrays.h"
#include "logic/terrain.h"
#include "logic/writers.h"
#include "match/reload.h"
#include "replay/translate.h"
#include "world/diff.h"

/* One version's rules, and its world at tick 0. */
typedef struct start {
    const tac_rules *rules;
    const tac_world *world; /* NULL if the scenario cannot start */
} start;

/* --- Terrain. */

static tac_item_span terrain_field(start s, int32_t field)
{
    return tac_values_span(
        tac_world_values(s.world, TAC_WORLD_TYPE, s.rules->map->first_field + field), 0);
}

static bool is_same(start a, start b, int32_t field)
{
    const tac_item_span first = terrain_field(a, field);
    const tac_item_span second = terrain_field(b, field);
    return first.count == second.count &&
           !memcmp(first.items, second.items, (size_t)first.count * sizeof *first.items);
}

static void copy_terrain_field(tac_world *world, start now, int32_t field)
{
    const int32_t number = now.rules->map->first_field + field;
    const tac_item_span given = terrain_field(now, field);
    if (!world->schema->fields.items[number].max) {
        tac_world_set(world, TAC_WORLD_ID, number, *given.items);
        return;
    }
    tac_list_resize(world, TAC_WORLD_ID, number, given.count);
    for (int32_t i = 0; i < given.count; i++)
        tac_list_set(world, TAC_WORLD_ID, number, i, given.items[i]);
}

/* Only the cells that the map has changed are replaced, so what the match has built or painted
 * stays. A map of another size replaces them all. */
static void update_terrain(tac_world *world, start old, start now)
{
    const bool merges = old.world && old.rules->map && is_same(old, now, TAC_TERRAIN_WIDTH) &&
                        is_same(old, now, TAC_TERRAIN_HEIGHT) &&
                        terrain_field(old, TAC_TERRAIN_BLOCKED).count ==
                            terrain_field(now, TAC_TERRAIN_BLOCKED).count;
    for (int32_t field = TAC_TERRAIN_WIDTH; field <= TAC_TERRAIN_START_Y; field++)
        if (!merges || (field != TAC_TERRAIN_BLOCKED && !is_same(old, now, field)))
            copy_terrain_field(world, now, field);
    if (!merges) return;
    const int32_t number = now.rules->map->first_field + TAC_TERRAIN_BLOCKED;
    const tac_item_span before = terrain_field(old, TAC_TERRAIN_BLOCKED);
    const tac_item_span after = terrain_field(now, TAC_TERRAIN_BLOCKED);
    for (int32_t i = 0; i < after.count; i++) {
        const int32_t changed = before.items[i] ^ after.items[i];
        const int32_t word = tac_world_get_item(world, TAC_WORLD_ID, number, i);
        tac_list_set(world, TAC_WORLD_ID, number, i,
                     (word & ~changed) | (after.items[i] & changed));
    }
}

/* --- Seats. */

static const char *seat_type_name(const tac_rules *rules)
{
    return rules->seat_type ? rules->schema->types.items[rules->seat_type].name : "";
}

static void update_seats(tac_world *world, const tac_rules *old, const tac_rules *now)
{
    if (!strcmp(seat_type_name(old), seat_type_name(now))) return;
    const int32_t seats = now->seat_type ? tac_world_seat_count(world) : 0;
    tac_list_resize(world, TAC_WORLD_ID, TAC_MATCH_ENTITIES, seats);
    for (int32_t seat = 1; seat <= seats; seat++) {
        tac_entity entity = tac_world_seat(world, seat);
        if (entity > 0 && tac_world_alive(world, entity)) {
            tac_world_become(world, entity, now->seat_type);
            continue;
        }
        entity = tac_world_spawn(world, now->seat_type, seat);
        tac_list_set(world, TAC_WORLD_ID, TAC_MATCH_ENTITIES, seat - 1, entity);
        if (now->team_field >= 0 && seat <= now->team_count)
            tac_world_set(world, entity, now->team_field, now->teams[seat - 1]);
        for (int32_t i = 0; i < now->seat_params.count; i++)
            tac_world_set(world, entity, now->seat_params.items[i].field,
                          now->seat_params.items[i].values[seat - 1]);
    }
}

/* --- Starting values. */

static bool is_never_written(const tac_rules *rules, int32_t field)
{
    tac_writers writers = {0};
    tac_field_writers(rules, field, &writers);
    free(writers.items);
    return !writers.count;
}

/* A field that no rule writes is a setting, though it is not declared as shared. So each entity
 * that has its type's old value takes the new one. */
static void update_setting(tac_world *world, const tac_rules *old, const tac_rules *now,
                           int32_t type, int32_t number)
{
    const tac_field *field = &now->schema->fields.items[number];
    const int32_t old_number = tac_field_by_name(old->schema, now->schema, number);
    const int32_t old_type = type == TAC_WORLD_TYPE
                                 ? type
                                 : tac_schema_type(old->schema, tac_world_type_name(world, type));
    if (old_number < 0) return;
    const tac_field *was = &old->schema->fields.items[old_number];
    if (was->max || was->kind != field->kind ||
        !tac_type_has(old->schema->empty_world, old_type, was->component))
        return;
    int32_t before = tac_field_default(old->schema->empty_world, old_type, old_number);
    const int32_t after = tac_field_default(world, type, number);
    if (!tac_value_translate(&before, (tac_value_type){old->schema, was->kind, was->labels},
                             (tac_value_type){now->schema, field->kind, field->labels}) ||
        before == after || !is_never_written(now, number))
        return;
    tac_column *column = tac_world_column(world, type, number);
    const tac_table *table = &world->tables[type];
    for (int32_t row = 0; row < table->rows; row++)
        if (table->columns[TAC_COLUMN_ID].values[row] && column->values[row] == before)
            tac_column_store(column, (size_t)row, after);
}

static void update_settings(tac_world *world, const tac_rules *old, const tac_rules *now)
{
    for (int32_t t = 0; t < now->schema->types.count; t++) {
        const tac_type *type = &now->schema->types.items[t];
        for (int32_t c = 0; world->tables[t].rows && c < type->column_count; c++) {
            const int32_t field = type->columns[c].field;
            if (field >= 0 && !now->schema->fields.items[field].max)
                update_setting(world, old, now, t, field);
        }
    }
}

/* --- Placements. */

static bool is_placed_alike(start old, tac_entity was, start now, tac_entity entity)
{
    bool alike = !strcmp(tac_world_type_name(old.world, tac_world_type_of(old.world, was)),
                         tac_world_type_name(now.world, tac_world_type_of(now.world, entity))) &&
                 tac_world_owner(old.world, was) == tac_world_owner(now.world, entity);
    for (int axis = 0; axis < 2; axis++)
        alike &= tac_world_get(old.world, was, old.rules->position[axis]) ==
                 tac_world_get(now.world, entity, now.rules->position[axis]);
    return alike;
}

/* Lists the entities that are not seats, and whose types the other version has too. Those of a type
 * that is gone are removed by the reload itself. */
static tac_ints list_placed(start s, const tac_schema *other)
{
    tac_ints ids = {0};
    TAC_RESERVE(ids, s.world->entity_count);
    tac_world_entities(s.world, ids.items);
    for (int32_t i = 0; i < s.world->entity_count; i++) {
        const int32_t type = tac_world_type_of(s.world, ids.items[i]);
        if (type != s.rules->seat_type &&
            tac_schema_type(other, tac_world_type_name(s.world, type)) >= 0)
            ids.items[ids.count++] = ids.items[i];
    }
    return ids;
}

static bool places_alike(start old, start now)
{
    tac_ints before = list_placed(old, now.rules->schema);
    tac_ints after = list_placed(now, now.rules->schema);
    bool alike = before.count == after.count;
    for (int32_t i = 0; alike && i < after.count; i++)
        alike = is_placed_alike(old, before.items[i], now, after.items[i]);
    TAC_FREE(before.items, after.items);
    return alike;
}

bool tac_reload_scenario(tac_sim *sim, const tac_content *old_content, tac_reload_news *news,
                         tac_error *error)
{
    tac_sim_desc desc = {tac_sim_content(sim), tac_sim_seed(sim),
                         tac_world_seat_count(tac_sim_world(sim)), !tac_sim_simd(sim)};
    tac_sim *after = tac_sim_create(&desc, error);
    if (!after) return false;
    desc.content = old_content;
    tac_sim *before = tac_sim_create(&desc, NULL);
    const start old = {tac_content_rules(old_content), before ? tac_sim_world(before) : NULL};
    const start now = {tac_content_rules(tac_sim_content(sim)), tac_sim_world(after)};

    tac_world *world = tac_sim_tamper(sim);
    update_seats(world, old.rules, now.rules);
    update_settings(world, old.rules, now.rules);
    if (now.rules->map) update_terrain(world, old, now);
    news->starts_differently = old.world && !places_alike(old, now);
    tac_sim_destroy(before);
    tac_sim_destroy(after);
    return true;
}
