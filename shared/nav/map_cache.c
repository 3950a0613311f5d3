/* Keeping the grids and flow fields up to date with the map, and testing lines of sight on it. */
#include "nav/map_cache.h"

#include <string.h>

#include "base/limits.h"

enum {
    FIELD_BYTES = 256 << 20, /* for all flow fields, though two are always allowed */
    FIELD_REST_TICKS = 600,  /* a field that is unused for this long may be replaced */
};

void tac_map_cache_free(tac_map_cache *cache)
{
    free(cache->blocked.items);
    free(cache->obstacles.items);
    free(cache->terrain_open.words);
    free(cache->open.words);
    free(cache->eroded.words);
    for (int i = 0; i < TAC_NAV_MAX_UNIT_CELLS; i++) tac_nav_grid_free(&cache->grids[i]);
    tac_nav_grid_free(&cache->terrain);
    for (int32_t i = 0; i < cache->field_count; i++) tac_flow_free(&cache->fields[i]);
    memset(cache, 0, sizeof *cache);
}

/* Finds the cells along one axis that a span overlaps. Returns false if none is on the map. */
static bool cover(tac_fixed centre, tac_fixed size, tac_fixed cell_size, int32_t cells,
                  int32_t *first, int32_t *last)
{
    int64_t low = (int64_t)centre - size / 2;
    int64_t high = low + size - 1;
    *first = (int32_t)tac_clamp(low / cell_size, 0, cells);
    *last = (int32_t)tac_clamp(high / cell_size, 0, cells - 1);
    return size > 0 && high >= 0 && *first <= *last;
}

bool tac_map_cache_cells_under(const tac_map_cache *cache, tac_obstacle obstacle, tac_cell *low,
                               tac_cell *high)
{
    return cover(obstacle.centre.x, obstacle.size.x, cache->cell_size, cache->terrain_open.width,
                 &low->x, &high->x) &&
           cover(obstacle.centre.y, obstacle.size.y, cache->cell_size, cache->terrain_open.height,
                 &low->y, &high->y);
}

static void lay_obstacles(tac_map_cache *cache)
{
    tac_bitmap_copy(&cache->open, &cache->terrain_open);
    for (int32_t i = 0; i < cache->obstacles.count; i++) {
        tac_cell low;
        tac_cell high;
        if (tac_map_cache_cells_under(cache, cache->obstacles.items[i], &low, &high))
            tac_bitmap_clear_box(&cache->open, low, high);
    }
    uint64_t digest = 0;
    for (int32_t i = 0; i < cache->open.word_count; i++) {
        digest = (digest ^ cache->open.words[i]) * UINT64_C(0x9E3779B97F4A7C15);
        digest ^= digest >> 32;
    }
    cache->digest = tac_int_wrap((int64_t)(digest & UINT32_MAX));
    memset(cache->is_current, 0, sizeof cache->is_current);
    cache->last_clearance.grid = NULL;
}

/* Updates a copy, and returns whether it changed. */
static bool refresh(void *copy, const void *given, size_t size)
{
    if (!size || !memcmp(copy, given, size)) return false;
    memcpy(copy, given, size);
    return true;
}

void tac_map_cache_set(tac_map_cache *cache, const tac_nav_map *map)
{
    TAC_ASSERT(map->obstacle_count >= 0 && (map->obstacles || !map->obstacle_count));
    bool exists = map->blocked && map->cell_size > 0 && map->width > 0 && map->height > 0 &&
                  map->width <= TAC_MAX_MAP_SIDE && map->height <= TAC_MAX_MAP_SIDE &&
                  map->word_count >= (map->width + 31) / 32 * map->height;
    bool is_new = !exists || map->width != cache->terrain_open.width ||
                  map->height != cache->terrain_open.height || map->cell_size != cache->cell_size;
    if (is_new && cache->cell_size) tac_map_cache_free(cache);
    if (!exists) return;
    if (is_new) {
        cache->cell_size = map->cell_size;
        cache->blocked.count = (map->width + 31) / 32 * map->height;
        cache->blocked.items = tac_allocate((size_t)cache->blocked.count, sizeof(int32_t));
    }
    bool changed = is_new | refresh(cache->blocked.items, map->blocked,
                                    (size_t)cache->blocked.count * sizeof(int32_t));
    if (changed) {
        tac_bitmap_load_open(&cache->terrain_open, map->width, map->height, map->blocked);
        cache->terrain_is_current = false;
    }

    size_t size = (size_t)map->obstacle_count * sizeof *map->obstacles;
    if (map->obstacle_count != cache->obstacles.count) {
        TAC_RESERVE(cache->obstacles, map->obstacle_count);
        cache->obstacles.count = map->obstacle_count;
        if (size) memcpy(cache->obstacles.items, map->obstacles, size);
        changed = true;
    }
    if (refresh(cache->obstacles.items, map->obstacles, size) || changed) lay_obstacles(cache);
}

static bool within(tac_cell cell, tac_cell low, tac_cell high)
{
    return cell.x >= low.x && cell.x <= high.x && cell.y >= low.y && cell.y <= high.y;
}

/* Whether a blocked cell is so only because of an obstacle that one of the two ends is inside. */
static bool is_excused(const tac_map_cache *cache, tac_cell cell, const tac_cell ends[2])
{
    if (!tac_bitmap_test(&cache->terrain_open, cell) ||
        (tac_bitmap_test(&cache->open, ends[0]) && tac_bitmap_test(&cache->open, ends[1])))
        return false;
    for (int32_t i = 0; i < cache->obstacles.count; i++) {
        tac_cell low;
        tac_cell high;
        if (tac_map_cache_cells_under(cache, cache->obstacles.items[i], &low, &high) &&
            within(cell, low, high) && (within(ends[0], low, high) || within(ends[1], low, high)))
            return true;
    }
    return false;
}

bool tac_map_cache_sees(const tac_map_cache *cache, tac_xy a, tac_xy b)
{
    int64_t size = cache->cell_size;
    if (!size) return true;
    if (a.x < 0 || a.y < 0 || b.x < 0 || b.y < 0) return false;
    /* Tracing always downward, and along a row always rightward, makes the answer the same in both
     * directions. */
    bool flips = a.y != b.y ? a.y > b.y : a.x > b.x;
    tac_xy top = flips ? b : a;
    tac_vector line = tac_vector_between(top, flips ? a : b);
    const tac_cell ends[2] = {
        {(int32_t)(top.x / size), (int32_t)(top.y / size)},
        {(int32_t)((top.x + line.x) / size), (int32_t)((top.y + line.y) / size)}};
    if (tac_max(ends[0].x, ends[1].x) >= cache->open.width || ends[1].y >= cache->open.height)
        return false;
    int64_t rise = line.y > 0 ? line.y : 1;
    for (int32_t y = ends[0].y, enters = ends[0].x, leaves = 0; y <= ends[1].y;
         y++, enters = leaves) {
        leaves = y == ends[1].y
                     ? ends[1].x
                     : (int32_t)((top.x + line.x * ((y + 1) * size - top.y) / rise) / size);
        int32_t last = tac_max(enters, leaves);
        if (tac_bitmap_all(&cache->open, y, tac_min(enters, leaves), last)) continue;
        for (tac_cell cell = {tac_min(enters, leaves), y}; cell.x <= last; cell.x++)
            if (!tac_bitmap_test(&cache->open, cell) && !is_excused(cache, cell, ends))
                return false;
    }
    return true;
}

/* Tells each flow field on the grid which cells are about to change. */
static void warn_fields(tac_map_cache *cache, const tac_nav_grid *grid, const tac_bitmap *next)
{
    for (int32_t word = 0; word < grid->open->word_count; word++) {
        uint64_t differing = grid->open->words[word] ^ next->words[word];
        for (int32_t i = 0; differing && i < cache->field_count; i++)
            for (uint64_t bits = differing; bits && cache->fields[i].grid == grid; bits &= bits - 1)
                tac_flow_notice(&cache->fields[i], 64 * word + __builtin_ctzll(bits));
    }
}

tac_clearance tac_map_cache_terrain(tac_map_cache *cache)
{
    if (!cache->terrain_is_current) {
        tac_nav_grid_build_regions(&cache->terrain, &cache->terrain_open);
        cache->terrain_is_current = true;
    }
    tac_clearance clearance = tac_clearance_measure(0, cache->cell_size);
    clearance.grid = &cache->terrain;
    return clearance;
}

void tac_map_cache_prepare(tac_map_cache *cache, tac_fixed radius)
{
    TAC_ASSERT(cache->cell_size > 0);
    tac_clearance clearance = tac_clearance_measure(radius, cache->cell_size);
    tac_nav_grid *grid = &cache->grids[clearance.size - 1];
    if (!cache->is_current[clearance.size - 1]) {
        tac_bitmap_copy(&cache->eroded, &cache->open);
        tac_bitmap_erode(&cache->eroded, clearance.size);
        warn_fields(cache, grid, &cache->eroded);
        tac_nav_grid_build(grid, &cache->eroded);
        cache->is_current[clearance.size - 1] = true;
    }
    clearance.grid = grid;
    cache->last_radius = radius;
    cache->last_clearance = clearance;
}

tac_flow *tac_map_cache_field(tac_map_cache *cache, const tac_nav_grid *grid, tac_cell goal,
                              int32_t tick)
{
    TAC_ASSERT(grid >= cache->grids && grid < cache->grids + TAC_COUNT(cache->grids));
    int32_t chosen = 0;
    for (int32_t i = 0; i < cache->field_count; i++) {
        tac_flow *field = &cache->fields[i];
        if (field->grid == grid && field->goal.x == goal.x && field->goal.y == goal.y) {
            cache->field_ticks[i] = tick;
            return field;
        }
        if (cache->field_ticks[i] < cache->field_ticks[chosen]) chosen = i;
    }
    int64_t most = tac_clamp(FIELD_BYTES / tac_cost_grid_bytes(grid->open), 2, TAC_MOST_FIELDS);
    if (!cache->field_count || (cache->field_count < most &&
                                cache->field_ticks[chosen] > (int64_t)tick - FIELD_REST_TICKS))
        chosen = cache->field_count++;
    cache->field_ticks[chosen] = tick;
    tac_flow_start(&cache->fields[chosen], grid, goal);
    return &cache->fields[chosen];
}
