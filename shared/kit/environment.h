/* What several built-in components need to know about the world: the map with its obstacles, and
 * the teams. A game may have none of these. */
#ifndef TAC_KIT_ENVIRONMENT_H
#define TAC_KIT_ENVIRONMENT_H

#include "kit/components.h"
#include <tactus/nav.h>

/* The places of the uses in KIT_ENVIRONMENT_USES. A component that reads the environment starts its
 * list of uses with those, and numbers its own from KIT_OWN_USES. */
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

/* It is part of a component's cache, and is empty when zeroed. */
typedef struct tac_environment {
    tac_nav *nav;
    tac_obstacle *obstacles;
    int32_t obstacle_capacity;
    int32_t teams[KIT_OWNERS]; /* for each owner, the lowest seat that is on its team */
    bool has_allies;
} tac_environment;

/* Returns the world's Terrain, with no obstacles. It borrows the cells from the world. */
tac_nav_map tac_environment_terrain(tac_step *step);
/* Lists the obstacles in `env`, and returns the map with them. With `for_sight`, those that are not
 * opaque are left out. It makes `nav` if there is none, but does not give it the map. */
tac_nav_map tac_environment_list_map(tac_environment *env, tac_step *step, bool for_sight);
/* Brings `nav` up to date for lines of sight. */
void tac_environment_read_opaque_map(tac_environment *env, tac_step *step);
void tac_environment_read_teams(tac_environment *env, tac_step *step);
void tac_environment_free(tac_environment *env);

/* Whether the rows of a table that has Obstacle can block anything. */
static inline bool tac_table_has_areas(const tac_rows *table)
{
    const tac_values *f = table->fields;
    return f[KIT_OTHER_X].values && f[KIT_AREA_WIDTH].values && f[KIT_AREA_HEIGHT].values;
}

static inline int32_t tac_team_of(const tac_environment *env, int32_t owner)
{
    return owner > 0 && owner < KIT_OWNERS ? env->teams[owner] : owner;
}

#endif
