/* The map with its obstacles, and all that is derived from it on demand: a ground for each size of
 * unit, and the flow fields that were used last. */
#ifndef TAC_NAV_ATLAS_H
#define TAC_NAV_ATLAS_H

#include "nav/clearance.h"
#include "nav/flow.h"

enum { TAC_MOST_FIELDS = 128 };

/* Zero is no map. */
typedef struct tac_atlas {
    tac_fixed cell_size; /* 0 with no map */
    tac_ints blocked;    /* these two as they were given */
    TAC_ARRAY(tac_obstacle) obstacles;
    tac_bitmap bare, open; /* without the obstacles, and with them */
    tac_bitmap eroded;
    int32_t digest; /* of `open` */

    tac_ground grounds[TAC_NAV_MAX_UNIT_CELLS]; /* from size 1 */
    bool is_current[TAC_NAV_MAX_UNIT_CELLS];
    tac_ground terrain; /* the regions of `bare` */
    bool terrain_is_current;
    tac_clearance last_clearance;
    tac_fixed last_radius;

    tac_flow fields[TAC_MOST_FIELDS];
    int32_t field_ticks[TAC_MOST_FIELDS]; /* when each was last used */
    int32_t field_count;
} tac_atlas;

void tac_atlas_set(tac_atlas *atlas, const tac_nav_map *map);
void tac_atlas_free(tac_atlas *atlas);
bool tac_atlas_sees(const tac_atlas *atlas, tac_xy a, tac_xy b);

/* The cells that an obstacle blocks, corners included. False if none is on the map. */
bool tac_atlas_cells_under(const tac_atlas *atlas, tac_obstacle obstacle, tac_cell *low,
                           tac_cell *high);
/* How a point finds the map without its obstacles. Its ground has only regions. There is a map. */
tac_clearance tac_atlas_terrain(tac_atlas *atlas);

/* Makes `last_clearance` the one for this radius. There is a map. */
void tac_atlas_measure(tac_atlas *atlas, tac_fixed radius);

/* Good until the map is next set. */
static inline tac_clearance tac_atlas_clearance(tac_atlas *atlas, tac_fixed radius)
{
    if (atlas->cell_size && (!atlas->last_clearance.ground || atlas->last_radius != radius))
        tac_atlas_measure(atlas, radius);
    return atlas->last_clearance;
}

/* Lent until the next call. The ground is one of the atlas's. */
tac_flow *tac_atlas_field(tac_atlas *atlas, const tac_ground *ground, tac_cell goal, int32_t tick);

#endif
