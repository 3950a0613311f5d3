/* Obstacle, Gate and Team, which hold data only, and reading the map and the teams for the
 * components that need them. */
#include "kit/environment.h"

#include <stdlib.h>

static const tac_field_desc obstacle_fields[] = {{"opaque", TAC_BOOL, true, .shared = true}};

const tac_component_desc tac_kit_obstacle = {
    .name = "Obstacle",
    .revision = 1,
    .phase = TAC_PHASE_SENSING,
    .requires_components = "Area",
    .fields = obstacle_fields,
    .field_count = KIT_COUNT(obstacle_fields),
};

static const tac_field_desc gate_fields[] = {{"admits_team", TAC_BOOL, true}};

const tac_component_desc tac_kit_gate = {
    .name = "Gate",
    .revision = 1,
    .phase = TAC_PHASE_SENSING,
    .requires_components = "Obstacle",
    .fields = gate_fields,
    .field_count = KIT_COUNT(gate_fields),
};

static const tac_field_desc team_fields[] = {{"number", TAC_INT}};

const tac_component_desc tac_kit_team = {
    .name = "Team",
    .revision = 1,
    .phase = TAC_PHASE_SENSING,
    .fields = team_fields,
    .field_count = KIT_COUNT(team_fields),
};

static int32_t world_value(tac_step *step, int32_t use)
{
    const int32_t *value = tac_step_world(step, use).values;
    return value ? *value : 0;
}

static int32_t list_obstacles(tac_environment *env, tac_step *step, bool for_sight)
{
    int32_t count = 0;
    int32_t table_count = 0;
    const tac_rows *tables = tac_step_tables(step, KIT_OPAQUE, &table_count);
    for (int32_t t = 0; t < table_count; t++) {
        const tac_values *f = tables[t].fields;
        if (!tac_table_has_areas(&tables[t]) || (for_sight && !*f[KIT_OPAQUE].values)) continue;
        env->obstacles = tac_kit_reserve(env->obstacles, &env->obstacle_capacity,
                                         count + tables[t].count, sizeof *env->obstacles);
        for (int32_t row = 0; row < tables[t].count; row++)
            if (tac_mask_test(tables[t].active, row))
                env->obstacles[count++] =
                    (tac_obstacle){{f[KIT_OTHER_X].values[row], f[KIT_OTHER_Y].values[row]},
                                   {f[KIT_AREA_WIDTH].values[row], f[KIT_AREA_HEIGHT].values[row]}};
    }
    return count;
}

tac_nav_map tac_environment_terrain(tac_step *step)
{
    tac_values blocked = tac_step_world(step, KIT_BLOCKED);
    return (tac_nav_map){world_value(step, KIT_WIDTH), world_value(step, KIT_HEIGHT),
                         world_value(step, KIT_CELL_SIZE), blocked.values,
                         blocked.lengths ? *blocked.lengths : 0};
}

tac_nav_map tac_environment_list_map(tac_environment *env, tac_step *step, bool for_sight)
{
    if (!env->nav) env->nav = tac_nav_create();
    tac_nav_map map = tac_environment_terrain(step);
    map.obstacle_count = list_obstacles(env, step, for_sight);
    map.obstacles = env->obstacles;
    return map;
}

void tac_environment_read_opaque_map(tac_environment *env, tac_step *step)
{
    const tac_nav_map map = tac_environment_list_map(env, step, true);
    tac_nav_set_map(env->nav, &map);
}

void tac_environment_read_teams(tac_environment *env, tac_step *step)
{
    tac_values seats = tac_step_world(step, KIT_SEAT_ENTITIES);
    int32_t numbers[KIT_OWNERS];
    env->has_allies = false;
    for (int32_t seat = 0; seat < KIT_OWNERS; seat++) env->teams[seat] = seat;
    for (int32_t seat = 1; seat <= *seats.lengths && seat < KIT_OWNERS; seat++) {
        numbers[seat] = tac_step_read(step, seats.values[seat - 1], KIT_TEAM);
        env->teams[seat] = numbers[seat] ? 1 : seat;
        while (numbers[env->teams[seat]] != numbers[seat]) env->teams[seat]++;
        env->has_allies |= env->teams[seat] != seat;
    }
}

void tac_environment_free(tac_environment *env)
{
    tac_nav_destroy(env->nav);
    free(env->obstacles);
}
