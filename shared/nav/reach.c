/* Answering a game's reachable() from the regions of a map cache. The cache is kept up to date with
 * the map as a rule would read it: as it was when the running component began. */
#include "nav/reach.h"

#include "logic/rules.h"
#include "logic/walk.h"
#include "nav/body.h"
#include "nav/escape.h"

typedef struct reach_memory {
    tac_map_cache map_cache;
    TAC_ARRAY(tac_obstacle) obstacles;
} reach_memory;

static void destroy(void *memory)
{
    reach_memory *m = memory;
    tac_map_cache_free(&m->map_cache);
    free(m->obstacles.items);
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

static void list_obstacles(const tac_run *run, int32_t type, reach_memory *m)
{
    int32_t rows = run->world->tables[type].rows;
    if (!rows) return;
    tac_mask enabled = tac_frozen_mask(&run->frozen, type, run->rules->reach.obstacle);
    tac_accessor accessors[4];
    for (int i = 0; i < 4; i++)
        accessors[i] = accessor_of(run, type, (tac_reach_field)(TAC_REACH_X + i));
    TAC_RESERVE(m->obstacles, m->obstacles.count + rows);
    for (int32_t row = 0; row < rows; row++) {
        if (!tac_mask_test(enabled, row)) continue;
        int32_t values[4];
        for (int i = 0; i < 4; i++)
            values[i] = tac_accessor_read(&accessors[i], TAC_NODE_FIELD, row, 0);
        m->obstacles.items[m->obstacles.count++] =
            (tac_obstacle){{values[0], values[1]}, {values[2], values[3]}};
    }
}

static void read_map(const tac_run *run, reach_memory *m)
{
    int32_t obstacle = run->rules->reach.obstacle;
    const tac_component *component =
        obstacle >= 0 ? &run->world->schema->components.items[obstacle] : NULL;
    m->obstacles.count = 0;
    for (int32_t i = 0; component && i < component->type_count; i++)
        list_obstacles(run, component->types[i], m);
    tac_values blocked = tac_frozen_values(&run->frozen, TAC_WORLD_TYPE,
                                           run->rules->reach.fields[TAC_REACH_BLOCKED]);
    tac_map_cache_set(&m->map_cache,
                      &(tac_nav_map){value_at(run, TAC_WORLD_TYPE, 0, TAC_REACH_WIDTH),
                                     value_at(run, TAC_WORLD_TYPE, 0, TAC_REACH_HEIGHT),
                                     value_at(run, TAC_WORLD_TYPE, 0, TAC_REACH_CELL_SIZE),
                                     blocked.values, blocked.lengths ? *blocked.lengths : 0,
                                     m->obstacles.items, m->obstacles.count});
}

static tac_map_cache *map_cache_of(const tac_run *run)
{
    tac_reach_cache *cache = run->indexes.reach;
    if (cache->generation != run->indexes.generation || cache->epoch != run->indexes.epoch) {
        if (!cache->memory) cache->memory = TAC_NEW(reach_memory);
        read_map(run, cache->memory);
        cache->generation = run->indexes.generation;
        cache->epoch = run->indexes.epoch;
    }
    return &((reach_memory *)cache->memory)->map_cache;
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

static void prepare(const tac_run *run)
{
    tac_map_cache *map_cache = map_cache_of(run);
    if (!map_cache->cell_size) return;
    tac_map_cache_terrain(map_cache);
    clearance_of(map_cache, 0);
    for (int32_t type = 0; type < run->world->schema->types.count; type++)
        if (run->world->tables[type].rows)
            clearance_of(map_cache, value_at(run, type, 0, TAC_REACH_RADIUS));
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

static int32_t answer(const tac_run *run, tac_node node, const int32_t operands[TAC_OPERANDS])
{
    tac_map_cache *map_cache = map_cache_of(run);
    if (!map_cache->cell_size) return true;
    tac_xy point = {operands[0], operands[1]};
    tac_clearance clearance = clearance_of(map_cache, operands[2]);
    if (node == TAC_NODE_REGION) {
        int32_t region = tac_nav_grid_region(clearance.grid, tac_clearance_cell(&clearance, point));
        return region >= 0
                   ? region
                   : tac_escape_find(map_cache, &clearance, point, origin_of(run, operands[3]))
                         .region;
    }
    tac_xy place;
    return operands[4] > 0
               ? tac_clearance_approach(&clearance, operands[3], point, operands[4], &place)
               : tac_clearance_region_reaches(&clearance, operands[3], point);
}

const tac_reach_class tac_nav_reach = {answer, prepare, destroy};
