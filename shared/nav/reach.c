/* Answering a game's reachable() from the regions of a map cache. The cache is kept up to date with
 * the map as a rule would read it: as it was when the running component began. */
#include "nav/reach.h"

#include "logic/rules.h"
#include "logic/walk.h"
#include "nav/body.h"
#include "nav/escape.h"
#include "nav/team_maps.h"

typedef struct reach_memory {
    tac_map_cache map_cache;
    tac_team_maps team_maps;
    TAC_ARRAY(tac_obstacle) obstacles;
    TAC_ARRAY(tac_nav_gate) gates;
} reach_memory;

static void destroy(void *memory)
{
    reach_memory *m = memory;
    tac_map_cache_free(&m->map_cache);
    tac_team_maps_free(&m->team_maps);
    free(m->obstacles.items);
    free(m->gates.items);
    free(m);
}

/* The accessor has no values if the type lacks the field. */
static tac_accessor accessor_of(const tac_run *run, int32_t type, tac_reach_field which)
{
    int32_t field = run->rules->reach.fields[which];
    return field >= 0 ? (tac_accessor){tac_frozen_values(&run->frozen, type, field)}
                      : (tac_accessor){0};
}

static int32_t value_at(const tac_run *run, int32_t type, int32_t row, tac_reach_field which)
{
    tac_accessor accessor = accessor_of(run, type, which);
    return tac_accessor_read(&accessor, TAC_NODE_FIELD, row, 0);
}

static int32_t owner_of(const tac_run *run, tac_entity entity)
{
    return (int32_t)tac_clamp(tac_world_owner(run->world, entity), 0, TAC_NAV_OWNERS - 1);
}

static void list_obstacles(const tac_run *run, int32_t type, reach_memory *m)
{
    int32_t rows = run->world->tables[type].rows;
    if (!rows) return;
    tac_mask enabled = tac_frozen_mask(&run->frozen, type, run->rules->reach.obstacle);
    tac_accessor accessors[4];
    for (int i = 0; i < 4; i++)
        accessors[i] = accessor_of(run, type, (tac_reach_field)(TAC_REACH_X + i));
    const tac_accessor admits_team = accessor_of(run, type, TAC_REACH_ADMITS_TEAM);
    const tac_entity *ids = run->world->tables[type].columns[TAC_COLUMN_ID].values;
    TAC_RESERVE(m->obstacles, m->obstacles.count + rows);
    for (int32_t row = 0; row < rows; row++) {
        if (!tac_mask_test(enabled, row)) continue;
        if (tac_accessor_read(&admits_team, TAC_NODE_FIELD, row, 0))
            TAC_APPEND(m->gates, (tac_nav_gate){m->obstacles.count, owner_of(run, ids[row])});
        int32_t values[4];
        for (int i = 0; i < 4; i++)
            values[i] = tac_accessor_read(&accessors[i], TAC_NODE_FIELD, row, 0);
        m->obstacles.items[m->obstacles.count++] =
            (tac_obstacle){{values[0], values[1]}, {values[2], values[3]}};
    }
}

/* Finds, for each owner, the lowest owner that is on its team. */
static void read_teams(const tac_run *run, int32_t teams[TAC_NAV_OWNERS])
{
    int32_t numbers[TAC_NAV_OWNERS] = {0};
    for (int32_t owner = 0; owner < TAC_NAV_OWNERS; owner++) {
        const tac_place *seat = tac_world_locate(run->world, tac_world_seat(run->world, owner));
        if (seat && owner) numbers[owner] = value_at(run, seat->type, seat->row, TAC_REACH_TEAM);
        teams[owner] = numbers[owner] ? 1 : owner;
        while (numbers[teams[owner]] != numbers[owner]) teams[owner]++;
    }
}

static void read_map(const tac_run *run, reach_memory *m)
{
    int32_t obstacle = run->rules->reach.obstacle;
    const tac_component *component =
        obstacle >= 0 ? &run->world->schema->components.items[obstacle] : NULL;
    m->obstacles.count = m->gates.count = 0;
    for (int32_t i = 0; component && i < component->type_count; i++)
        list_obstacles(run, component->types[i], m);
    tac_values blocked = tac_frozen_values(&run->frozen, TAC_WORLD_TYPE,
                                           run->rules->reach.fields[TAC_REACH_BLOCKED]);
    const tac_nav_map map = {value_at(run, TAC_WORLD_TYPE, 0, TAC_REACH_WIDTH),
                             value_at(run, TAC_WORLD_TYPE, 0, TAC_REACH_HEIGHT),
                             value_at(run, TAC_WORLD_TYPE, 0, TAC_REACH_CELL_SIZE),
                             blocked.values,
                             blocked.lengths ? *blocked.lengths : 0,
                             m->obstacles.items,
                             m->obstacles.count};
    int32_t teams[TAC_NAV_OWNERS];
    if (m->gates.count) read_teams(run, teams);
    tac_map_cache_set(&m->map_cache, &map);
    tac_team_maps_set(&m->team_maps, &map, (tac_nav_gates){m->gates.items, m->gates.count, teams});
}

static reach_memory *memory_of(const tac_run *run)
{
    tac_reach_cache *cache = run->indexes.reach;
    if (cache->generation != run->indexes.generation || cache->epoch != run->indexes.epoch) {
        if (!cache->memory) cache->memory = TAC_NEW(reach_memory);
        read_map(run, cache->memory);
        cache->generation = run->indexes.generation;
        cache->epoch = run->indexes.epoch;
    }
    return cache->memory;
}

/* Unlike tac_map_cache_clearance, this writes nothing once the grid of that size is built, so
 * threads may call it together. */
static tac_clearance clearance_of(tac_map_cache *map_cache, tac_fixed radius)
{
    radius = (tac_fixed)tac_clamp(radius, 0, TAC_MAX_BODY_LENGTH);
    tac_clearance clearance = tac_clearance_measure(radius, map_cache->cell_size);
    if (!map_cache->is_current[clearance.size - 1]) tac_map_cache_prepare(map_cache, radius);
    clearance.grid = &map_cache->grids[clearance.size - 1];
    return clearance;
}

static void prepare_map(const tac_run *run, tac_map_cache *map_cache)
{
    if (!map_cache->cell_size) return;
    tac_map_cache_terrain(map_cache);
    clearance_of(map_cache, 0);
    for (int32_t type = 0; type < run->world->schema->types.count; type++)
        if (run->world->tables[type].rows)
            clearance_of(map_cache, value_at(run, type, 0, TAC_REACH_RADIUS));
}

static void prepare(const tac_run *run)
{
    reach_memory *m = memory_of(run);
    prepare_map(run, &m->map_cache);
    for (int32_t team = 0; m->team_maps.has_gates && team < TAC_NAV_OWNERS; team++)
        if (m->team_maps.of_team[team]) prepare_map(run, m->team_maps.of_team[team]);
}

static tac_origin origin_of(const tac_run *run, tac_entity entity)
{
    const tac_place *place = tac_world_locate(run->world, entity);
    if (!place) return (tac_origin){0};
    int32_t type = place->type;
    int32_t row = place->row;
    return tac_journey_origin(&(tac_journey){.stage = value_at(run, type, row, TAC_REACH_STAGE),
                                             .marks = value_at(run, type, row, TAC_REACH_MARKS),
                                             .place = {value_at(run, type, row, TAC_REACH_PLACE_X),
                                                       value_at(run, type, row, TAC_REACH_PLACE_Y)},
                                             .post = {value_at(run, type, row, TAC_REACH_POST_X),
                                                      value_at(run, type, row, TAC_REACH_POST_Y)}});
}

/* A region is of the map of the walker's owner, so the value holds both numbers. A region is from
 * -1 to under 2^23, so they fit. */
static int32_t find_region(const tac_run *run, reach_memory *m, tac_xy point, tac_fixed radius,
                           tac_entity walker)
{
    const int32_t owner = m->team_maps.has_gates ? owner_of(run, walker) : 0;
    tac_map_cache *map_cache = tac_team_map(&m->team_maps, owner, &m->map_cache);
    tac_clearance clearance = clearance_of(map_cache, radius);
    int32_t region = tac_nav_grid_region(clearance.grid, tac_clearance_cell(&clearance, point));
    if (region < 0)
        region = tac_escape_find(map_cache, &clearance, point, origin_of(run, walker)).region;
    return (region + 1) * TAC_NAV_OWNERS + owner;
}

static int32_t answer(const tac_run *run, tac_node node, const int32_t operands[TAC_OPERANDS])
{
    reach_memory *m = memory_of(run);
    if (!m->map_cache.cell_size) return true;
    tac_xy point = {operands[0], operands[1]};
    if (node == TAC_NODE_REGION) return find_region(run, m, point, operands[2], operands[3]);
    const uint32_t found = (uint32_t)operands[3];
    const int32_t region = (int32_t)(found / TAC_NAV_OWNERS) - 1;
    tac_clearance clearance = clearance_of(
        tac_team_map(&m->team_maps, (int32_t)(found % TAC_NAV_OWNERS), &m->map_cache), operands[2]);
    tac_xy place;
    return operands[4] > 0 ? tac_clearance_approach(&clearance, region, point, operands[4], &place)
                           : tac_clearance_region_reaches(&clearance, region, point);
}

const tac_reach_class tac_nav_reach = {answer, prepare, destroy};
