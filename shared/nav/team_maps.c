/* Keeping a map cache for each team that has a gate. */
#include "nav/team_maps.h"

#include "base/error.h"
#include "base/random.h"

static void drop_map(tac_team_maps *maps, int32_t team)
{
    if (!maps->of_team[team]) return;
    tac_map_cache_free(maps->of_team[team]);
    free(maps->of_team[team]);
    maps->of_team[team] = NULL;
}

void tac_team_maps_free(tac_team_maps *maps)
{
    for (int32_t team = 0; team < TAC_NAV_OWNERS; team++) drop_map(maps, team);
    free(maps->obstacles.items);
    *maps = (tac_team_maps){0};
}

static void set_map(tac_team_maps *maps, int32_t team, tac_nav_map map, tac_nav_gates gates)
{
    TAC_RESERVE(maps->obstacles, map.obstacle_count);
    int32_t kept = 0;
    for (int32_t i = 0, next_gate = 0; i < map.obstacle_count; i++) {
        const bool is_gate = next_gate < gates.count && gates.items[next_gate].obstacle == i;
        if (!is_gate || gates.teams[gates.items[next_gate].owner] != team)
            maps->obstacles.items[kept++] = map.obstacles[i];
        next_gate += is_gate;
    }
    map.obstacles = maps->obstacles.items;
    map.obstacle_count = kept;
    if (!maps->of_team[team]) maps->of_team[team] = TAC_NEW(tac_map_cache);
    tac_map_cache_set(maps->of_team[team], &map);
}

void tac_team_maps_set(tac_team_maps *maps, const tac_nav_map *map, tac_nav_gates gates)
{
    if (!gates.count) {
        if (maps->has_gates) tac_team_maps_free(maps);
        return;
    }
    TAC_ASSERT(gates.count <= map->obstacle_count && gates.teams);
    bool has_gate[TAC_NAV_OWNERS] = {0};
    for (int32_t i = 0; i < gates.count; i++) has_gate[gates.teams[gates.items[i].owner]] = true;
    for (int32_t team = 0; team < TAC_NAV_OWNERS; team++) {
        if (has_gate[team])
            set_map(maps, team, *map, gates);
        else
            drop_map(maps, team);
    }
    uint64_t digest = 0;
    for (int32_t owner = 0; owner < TAC_NAV_OWNERS; owner++) {
        const tac_map_cache *own = maps->of_owner[owner] = maps->of_team[gates.teams[owner]];
        if (own) digest = tac_mix64(digest + ((uint64_t)owner << 32) + (uint32_t)own->digest);
    }
    maps->digest = tac_int_wrap((int64_t)(digest & UINT32_MAX));
    maps->has_gates = true;
}
