/* The map with its obstacles, and all that is derived from it on demand: a ground for each size of
 * unit, and the flow fields that were used last. */
#ifndef TAC_NAV_MAP_CACHE_H
#define TAC_NAV_MAP_CACHE_H

#include "nav/clearance.h"
#include "nav/flow.h"

enum { TAC_MOST_FIELDS = 128 };

/* Zero is no map. */
typedef struct tac_map_cache {
    tac_fixed cell_size; /* 0 with no map */
    tac_ints blocked;    /* these two as they were given */
    TAC_ARRAY(tac_obstacle) obstacles;
    tac_bitmap terrain_open, open; /* without the obstacles, and with them */
    tac_bitmap eroded;
    int32_t digest; /* of `open` */

    tac_nav_grid grids[TAC_NAV_MAX_UNIT_CELLS]; /* from size 1 */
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

/* The cells that an obstacle blocks, corners included. False if none is on the map. */
bool tac_map_cache_cells_under(const tac_map_cache *cache, tac_obstacle obstacle, tac_cell *low,
                               tac_cell *high);
/* How a point finds the map without its obstacles. Its ground has only regions. There is a map. */
tac_clearance tac_map_cache_terrain(tac_map_cache *cache);

/* Makes `last_clearance` the one for this radius. There is a map. */
void tac_map_cache_prepare(tac_map_cache *cache, tac_fixed radius);

/* Good until the map is next set. */
static inline tac_clearance tac_map_cache_clearance(tac_map_cache *cache, tac_fixed radius)
{
    if (cache->cell_size && (!cache->last_clearance.grid || cache->last_radius != radius))
        tac_map_cache_prepare(cache, radius);
    return cache->last_clearance;
}

/* Lent until the next call. The ground is one of the atlas's. */
tac_flow *tac_map_cache_field(tac_map_cache *cache, const tac_nav_grid *grid, tac_cell goal,
                              int32_t tick);

#endif
