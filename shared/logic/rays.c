/* Casting the rays of expressions, and keeping their indexes up to date with the world. */
#include "logic/rays.h"

#include "base/fixed.h"
#include "logic/rules.h"

enum { X, Y, DX, DY, MASK }; /* a ray's operands */

/* The result has no values if the type lacks the field. */
static tac_values values_of(const tac_run *run, int32_t type, tac_ray_field which)
{
    int32_t field = run->rules->rays.fields[which];
    return field >= 0 ? tac_frozen_values(&run->frozen, type, field) : (tac_values){0};
}

static int32_t value_at(tac_values values, int32_t row)
{
    return values.values ? values.values[tac_offset(row, values.stride)] : 0;
}

static tac_collision_map map_of(const tac_run *run)
{
    tac_values blocked = values_of(run, TAC_WORLD_TYPE, TAC_RAY_BLOCKED);
    return (tac_collision_map){value_at(values_of(run, TAC_WORLD_TYPE, TAC_RAY_MAP_WIDTH), 0),
                               value_at(values_of(run, TAC_WORLD_TYPE, TAC_RAY_MAP_HEIGHT), 0),
                               value_at(values_of(run, TAC_WORLD_TYPE, TAC_RAY_CELL_SIZE), 0),
                               blocked.values, blocked.lengths ? *blocked.lengths : 0};
}

static void list_type(const tac_run *run, int32_t type, tac_ray_cache *cache)
{
    const tac_table *table = &run->world->tables[type];
    if (!table->rows || value_at(values_of(run, type, TAC_RAY_TRIGGER), 0)) return;
    tac_values f[TAC_RAY_FIELDS];
    for (int i = TAC_RAY_X; i < TAC_RAY_TRIGGER; i++) f[i] = values_of(run, type, (tac_ray_field)i);
    const tac_mask enabled = tac_frozen_mask(&run->frozen, type, run->rules->rays.collider);
    TAC_RESERVE(cache->items, cache->items.count + table->rows);
    for (int32_t row = 0; row < table->rows; row++) {
        if (!tac_mask_test(enabled, row)) continue;
        const tac_fixed width = value_at(f[TAC_RAY_WIDTH], row);
        const tac_fixed height = value_at(f[TAC_RAY_HEIGHT], row);
        cache->items.items[cache->items.count++] = (tac_collision_item){
            tac_collider_shape(value_at(f[TAC_RAY_X], row), value_at(f[TAC_RAY_Y], row),
                               value_at(f[TAC_RAY_SHAPE], row), value_at(f[TAC_RAY_RADIUS], row),
                               f[TAC_RAY_WIDTH].values ? &width : NULL,
                               f[TAC_RAY_HEIGHT].values ? &height : NULL),
            table->columns[TAC_COLUMN_ID].values[row], value_at(f[TAC_RAY_LAYERS], row)};
    }
}

/* Appends the solid colliders that have Motion, or those that lack it, to the cache's items. */
static void list_colliders(const tac_run *run, bool moving, tac_ray_cache *cache)
{
    const tac_ray_rule *rule = &run->rules->rays;
    if (rule->collider < 0) return;
    const tac_component *component = &run->schema->components.items[rule->collider];
    for (int32_t i = 0; i < component->type_count; i++) {
        const tac_type *type = &run->schema->types.items[component->types[i]];
        if (moving == (rule->motion >= 0 && tac_type_part(type, rule->motion)))
            list_type(run, component->types[i], cache);
    }
}

void tac_ray_cache_clear(tac_ray_cache *cache)
{
    for (int i = 0; i < 2; i++) tac_collision_index_destroy(cache->indexes[i]);
    free(cache->items.items);
    *cache = (tac_ray_cache){0};
}

void tac_rays_prepare(const tac_run *run)
{
    tac_ray_cache *cache = run->indexes.rays;
    if (cache->generation == run->indexes.generation && cache->epoch == run->indexes.epoch) return;
    const tac_collision_map map = map_of(run);
    for (int moving = 0; moving < 2; moving++) {
        if (!cache->indexes[moving]) cache->indexes[moving] = tac_collision_index_create(run->simd);
        cache->items.count = 0;
        list_colliders(run, moving, cache);
        tac_collision_index_set(cache->indexes[moving], cache->items.items, cache->items.count,
                                moving ? NULL : &map);
    }
    cache->generation = run->indexes.generation;
    cache->epoch = run->indexes.epoch;
}

/* The first thing that a ray has hit so far. */
typedef struct first_hit {
    bool any;
    int32_t time;
    tac_entity id;
} first_hit;

/* Ties go to the map, whose id is 0, and then to the lowest id. */
static void offer(first_hit *first, int32_t time, tac_entity id)
{
    if (!first->any || time < first->time || (time == first->time && id < first->id))
        *first = (first_hit){true, time, id};
}

static void cast_through(const tac_collision_index *index, const int32_t operands[TAC_OPERANDS],
                         first_hit *first)
{
    const tac_collision_query query = {
        {operands[X], operands[Y]}, operands[MASK], operands[DX], operands[DY]};
    tac_collision_hit hit;
    if (tac_collision_index_sweep(index, &query, &hit)) offer(first, hit.time, hit.id);
}

static int32_t result_of(const tac_expr *ray, const int32_t operands[TAC_OPERANDS], first_hit first)
{
    if (ray->value == TAC_RAY_HIT) return first.id;
    const int64_t dx = operands[DX];
    const int64_t dy = operands[DY];
    const int64_t length = tac_square_root((uint64_t)(dx * dx) + (uint64_t)(dy * dy));
    return tac_int_saturate(first.any ? length * first.time / TAC_COLLISION_UNIT : length);
}

int32_t tac_ray_cast(const tac_run *run, const tac_expr *ray, const int32_t operands[TAC_OPERANDS])
{
    first_hit first = {0};
    for (int i = 0; i < 2; i++) cast_through(run->indexes.rays->indexes[i], operands, &first);
    return result_of(ray, operands, first);
}

int32_t tac_ray_cast_plainly(const tac_run *run, const tac_expr *ray,
                             const int32_t operands[TAC_OPERANDS])
{
    const tac_collision_map map = map_of(run);
    tac_ray_cache own = {{tac_collision_index_create(false)}};
    first_hit first = {0};
    tac_collision_index_set(own.indexes[0], NULL, 0, &map);
    cast_through(own.indexes[0], operands, &first);

    for (int moving = 0; moving < 2; moving++) list_colliders(run, moving, &own);
    const tac_collision_shape origin = {operands[X], operands[Y]};
    for (int32_t i = 0; i < own.items.count; i++) {
        const tac_collision_item *item = &own.items.items[i];
        tac_collision_hit hit;
        if (item->layers & operands[MASK] &&
            tac_collision_sweep(&origin, operands[DX], operands[DY], &item->shape, &hit) &&
            !hit.gap)
            offer(&first, hit.time, item->id);
    }
    tac_ray_cache_clear(&own);
    return result_of(ray, operands, first);
}
