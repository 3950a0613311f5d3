/* A copy of the map and its obstacles, and what is derived from them on demand: a grid for each
 * size of unit, and the flow fields that were used most recently. */
#ifndef TAC_NAV_MAP_CACHE_H
#define TAC_NAV_MAP_CACHE_H

#include "nav/clearance.h"
#include "nav/flow.h"

enum { TAC_MOST_FIELDS = 128 };

/* A zeroed cache has no map. */
typedef struct tac_map_cache {
    tac_fixed cell_size; /* 0 with no map */
    tac_ints blocked;    /* this and `obstacles` are as they were given */
    TAC_ARRAY(tac_obstacle) obstacles;
    tac_bitmap terrain_open, open; /* the open cells, without the obstacles and with them */
    tac_bitmap eroded;
    int32_t digest; /* a hash of `open` */

    tac_nav_grid grids[TAC_NAV_MAX_UNIT_CELLS]; /* grid n is for units n + 1 cells wide */
    bool is_current[TAC_NAV_MAX_UNIT_CELLS];
    tac_nav_grid terrain; /* the regions of `terrain_open` */
    bool terrain_is_current;
    tac_clearance last_clearance;
    tac_fixed last_radius;

    tac_flow fields[TAC_MOST_FIELDS];
    int32_t field_ticks[TAC_MOST_FIELDS]; /* when each was last used */
    int32_t field_count;
} tac_map_cache;

void tac_map_cache_set(tac_map_cache *cache, const tac_nav_map *map);
void tac_map_cache_free(tac_map_cache *cache);
bool tac_map_cache_sees(const tac_map_cache *cache, tac_xy a, tac_xy b);

/* Finds the rectangle of cells that an obstacle blocks, with both corners included. Returns false
 * if none is on the map. */
bool tac_map_cache_cells_under(const tac_map_cache *cache, tac_obstacle obstacle, tac_cell *low,
                               tac_cell *high);
/* Returns the clearance of a point on the map without its obstacles. Its grid has only regions.
 * There must be a map. */
tac_clearance tac_map_cache_terrain(tac_map_cache *cache);

/* Brings the grid for this radius up to date, and sets `last_clearance`. There must be a map. */
void tac_map_cache_prepare(tac_map_cache *cache, tac_fixed radius);

/* Returns the clearance for a radius, which is valid until the map is next set. */
static inline tac_clearance tac_map_cache_clearance(tac_map_cache *cache, tac_fixed radius)
{
    if (cache->cell_size && (!cache->last_clearance.grid || cache->last_radius != radius))
        tac_map_cache_prepare(cache, radius);
    return cache->last_clearance;
}

/* Returns the flow field to a goal on one of the cache's grids. It is lent until the next call. */
tac_flow *tac_map_cache_field(tac_map_cache *cache, const tac_nav_grid *grid, tac_cell goal,
                              int32_t tick);

#endif
