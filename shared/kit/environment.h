/* What several components need to know of the world: the map with its obstacles, and the teams. A
 * game may have none of these. */
#ifndef TAC_KIT_ENVIRONMENT_H
#define TAC_KIT_ENVIRONMENT_H

#include "kit/components.h"
#include <tactus/nav.h>

/* A component that uses this file starts its list of uses with these. */
enum {
    KIT_WIDTH,
    KIT_HEIGHT,
    KIT_CELL_SIZE,
    KIT_BLOCKED,
    KIT_OPAQUE,
    KIT_OTHER_X,
    KIT_OTHER_Y,
    KIT_AREA_WIDTH,
    KIT_AREA_HEIGHT,
    KIT_SEAT_ENTITIES,
    KIT_TEAM,
    KIT_OWN_USES,
};

#define KIT_ENVIRONMENT_USES                                                                       \
    [KIT_WIDTH] = {"Terrain.width", TAC_READ_WORLD, .optional = true},                             \
    [KIT_HEIGHT] = {"Terrain.height", TAC_READ_WORLD, .optional = true},                           \
    [KIT_CELL_SIZE] = {"Terrain.cell_size", TAC_READ_WORLD, .optional = true},                     \
    [KIT_BLOCKED] = {"Terrain.blocked", TAC_READ_WORLD, .optional = true},                         \
    [KIT_OPAQUE] = {"Obstacle.opaque", TAC_READ_OTHERS, .optional = true},                         \
    [KIT_OTHER_X] = {"Position.x", TAC_READ_OTHERS},                                               \
    [KIT_OTHER_Y] = {"Position.y", TAC_READ_OTHERS},                                               \
    [KIT_AREA_WIDTH] = {"Area.width", TAC_READ_OTHERS, .optional = true},                          \
    [KIT_AREA_HEIGHT] = {"Area.height", TAC_READ_OTHERS, .optional = true},                        \
    [KIT_SEAT_ENTITIES] = {"Match.entities", TAC_READ_WORLD},                                      \
    [KIT_TEAM] = {"Team.number", TAC_READ_OTHERS, .optional = true}

/* Part of a cache. Zero is empty. */
typedef struct tac_environment {
    tac_nav *nav;
    tac_obstacle *obstacles;
    int32_t obstacle_capacity;
    int32_t teams[KIT_OWNERS]; /* by owner: the lowest seat that is on its team */
    bool has_allies;
} tac_environment;

/* Brings `nav` up to date. For sight, obstacles that are not opaque are left out. */
void tac_environment_read_map(tac_environment *env, tac_step *step, bool for_sight);
void tac_environment_read_teams(tac_environment *env, tac_step *step);
void tac_environment_free(tac_environment *env);

static inline int32_t tac_team_of(const tac_environment *env, int32_t owner)
{
    return owner > 0 && owner < KIT_OWNERS ? env->teams[owner] : owner;
}

/* Zeroed. */
void *tac_kit_allocate(size_t size);
void *tac_kit_grow(void *items, int32_t *capacity, int32_t wanted, size_t size);

/* An array with room for `wanted`, which keeps what it held. */
static inline void *tac_kit_reserve(void *items, int32_t *capacity, int32_t wanted, size_t size)
{
    return items && wanted <= *capacity ? items : tac_kit_grow(items, capacity, wanted, size);
}

#endif
