/* The way out for a unit that is inside a wall, because it was spawned there or was built over. */
#ifndef TAC_NAV_ESCAPE_H
#define TAC_NAV_ESCAPE_H

#include "nav/map_cache.h"
#include "nav/travel.h"

/* Where a unit came from. */
typedef struct tac_origin {
    tac_xy at; /* zero if it is not known */
    /* Whether `at` is where its spawner stood. Otherwise it is any position that terrain did not
     * separate the unit from. */
    bool is_spawner;
} tac_origin;

/* Returns the origin that a journey remembers. It is defined in travel.c. */
tac_origin tac_journey_origin(const tac_journey *j);

typedef struct tac_escape {
    tac_xy waypoint; /* where to head on this tick */
    int32_t region;  /* the region in which it will come out, or -1 if there is no way out */
} tac_escape;

/* The clearance must come from this cache, and have a grid. Once tac_map_cache_terrain has been
 * called for this map, this function changes nothing, so threads may share the cache. */
tac_escape tac_escape_find(tac_map_cache *map_cache, const tac_clearance *clearance, tac_xy at,
                           tac_origin origin);

#endif
