/* The maps of the teams that have gates. A gate is an obstacle that one team passes through, so
 * that team has a map cache of its own, which lacks its gates. Every other owner uses the common
 * cache, which has all the obstacles. */
#ifndef TAC_NAV_TEAM_MAPS_H
#define TAC_NAV_TEAM_MAPS_H

#include "nav/map_cache.h"
#include "nav/travel.h"

/* It is empty when zeroed. */
typedef struct tac_team_maps {
    tac_map_cache *of_owner[TAC_NAV_OWNERS]; /* NULL for an owner whose team has no gate */
    tac_map_cache *of_team[TAC_NAV_OWNERS];  /* owned, and kept for as long as the team has gates */
    bool has_gates;
    int32_t digest; /* a hash of every owner's open cells, or 0 with no gates */
    TAC_ARRAY(tac_obstacle) obstacles;
} tac_team_maps;

void tac_team_maps_set(tac_team_maps *maps, const tac_nav_map *map, tac_nav_gates gates);
void tac_team_maps_free(tac_team_maps *maps);

/* `owner` must be under TAC_NAV_OWNERS. */
static inline tac_map_cache *tac_team_map(const tac_team_maps *maps, int32_t owner,
                                          tac_map_cache *common)
{
    return maps->of_owner[owner] ? maps->of_owner[owner] : common;
}

#endif
