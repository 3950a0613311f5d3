/* Terrain, which holds the scenario's map and has no update. The world has it whenever there is a
 * map. */
#include "kit/components.h"

/* The loader sizes the lists for the map. `blocked` has (width + 31) / 32 words a row, and cell x
 * is bit x % 32 of word x / 32. Seat n starts at item n - 1 of `start_x` and `start_y`. */
static const tac_field_desc terrain_fields[] = {
    {"width", TAC_INT},
    {"height", TAC_INT},
    {"cell_size", TAC_FIXED, TAC_ONE},
    {"blocked", TAC_INT, .max = 1},
    {"start_x", TAC_FIXED, .max = 1},
    {"start_y", TAC_FIXED, .max = 1},
};

const tac_component_desc tac_kit_terrain = {
    .name = "Terrain",
    .revision = 1,
    .phase = TAC_PHASE_SENSING,
    .fields = terrain_fields,
    .field_count = KIT_COUNT(terrain_fields),
};
