/* A scenario's <map>: the loader's passes for it, and what they leave for one another. */
#ifndef TAC_CONTENT_MAPS_SCENARIO_MAP_H
#define TAC_CONTENT_MAPS_SCENARIO_MAP_H

#include "content/loader.h"
#include "content/maps/map.h"

typedef struct tac_scenario_map {
    const tac_xml *node; /* NULL if the scenario has no map */
    const tac_map *map;  /* NULL after a mistake */
    tac_map_rule rule;
} tac_scenario_map;

/* Reads every scenario's map, before components are declared. */
void tac_read_maps(tac_loader *loader);
/* Gives the world Terrain, fitted to the chosen map, before types are composed. */
void tac_add_terrain(tac_loader *loader);
/* The nth scenario's map as a rule, or NULL. It narrows `seats` to those that have a start. */
const tac_map_rule *tac_finish_map(tac_loader *loader, int32_t scenario, tac_seat_range *seats);

#endif
