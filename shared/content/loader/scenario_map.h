/* A scenario's <map>: the loader's passes for it, and the state that they share. */
#ifndef TAC_CONTENT_LOADER_SCENARIO_MAP_H
#define TAC_CONTENT_LOADER_SCENARIO_MAP_H

#include "content/loader/effects.h"
#include "content/maps/map.h"
#include "logic/generator.h"

typedef struct tac_scenario_map {
    const tac_xml *scenario;
    const tac_xml *node; /* NULL if the scenario has no map */
    const tac_map *map;  /* NULL for a generated map, and after a mistake */
    tac_text *names;     /* for each object, the name of its entity; most are absent */
    tac_names ids;       /* maps an object's id to its index */
    tac_map_rule rule;
    bool is_bare; /* its objects and scatters spawn nothing */
} tac_scenario_map;

/* Reads every scenario's map, before components are declared. */
void tac_read_maps(tac_loader *loader);
/* Gives the world a Terrain that is sized for the chosen map, before types are composed. */
void tac_add_terrain(tac_loader *loader);
/* Returns a scenario's map as a rule, or NULL if it has none. It narrows the range of seats to what
 * the map has starts for. */
const tac_map_rule *tac_finish_map(tac_loader *loader, int32_t scenario, int32_t *min_seats,
                                   int32_t *max_seats);
void tac_release_maps(tac_loader *loader);

/* --- Objects (map_objects.c). */

/* Declares the type "area", which has only the component Area, unless the game has a type of that
 * name. */
void tac_declare_area(tac_resolver *resolver, tac_source_span spot);
/* Decides the objects' names, and declares the type "area" if they need it. */
void tac_prepare_objects(tac_resolver *resolver, tac_scenario_map *map);
/* Fills in the placement for the object at this index, except its name. Returns false if the object
 * spawns nothing. */
bool tac_place_object(tac_environment *env, const tac_scenario_map *map, int32_t place,
                      tac_placement *placement);
/* Returns the field's number if it holds one fixed for each entity of the type, or else -1. */
int32_t tac_fixed_field_of(const tac_model *model, int32_t type, int32_t component,
                           const char *name);

/* --- Generated maps (map_recipe.c). */

void tac_read_recipe(tac_environment *env, tac_scenario_map *map);
/* Completes the placement of a <scatter>, which has been read as a <spawn>. */
void tac_place_scatter(tac_resolver *resolver, tac_scenario_map *map, const tac_xml *node,
                       tac_placement *placement);

#endif
