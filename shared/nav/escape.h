/* The way out for a unit that is inside a wall, where it was spawned or built over. */
#ifndef TAC_NAV_ESCAPE_H
#define TAC_NAV_ESCAPE_H

#include "nav/map_cache.h"
#include "nav/travel.h"

/* Where a unit came from. */
typedef struct tac_origin {
    tac_xy at; /* zero if it is not known */
    /* `at` is where its spawner stood. Otherwise it is any place that terrain did not part it from.
     */
    bool is_spawner;
} tac_origin;

/* As the journey remembers it (journey.c). */
tac_origin tac_journey_origin(const tac_journey *j);

typedef struct tac_escape {
    tac_xy waypoint; /* to make for now */
    int32_t region;  /* in which it will come out, or -1 if there is no way out */
} tac_escape;

/* The clearance is the atlas's, and has a ground. Once tac_map_cache_terrain has been called for
 * this map, it changes nothing, and so threads may share the atlas. */
tac_escape tac_escape_find(tac_map_cache *map_cache, const tac_clearance *clearance, tac_xy at,
                           tac_origin origin);

#endif
