/* A map file by itself, outside any game: Tiled's .tmx or .tmj, or Moving AI's .map. docs/maps.md
 * describes them. */
#ifndef TACTUS_MAP_H
#define TACTUS_MAP_H

#include <tactus/content.h>
#include <tactus/nav.h>

typedef struct tac_map tac_map;

/* Loads the map that the descriptor's `entry` names from its `files`, and passes mistakes to its
 * `report`. It uses no other member. If it fails with TAC_ERROR_CONTENT, the message is the first
 * mistake. */
TAC_API tac_map *tac_map_load(const tac_content_desc *desc, tac_error *error);
/* Frees the map. */
TAC_API void tac_map_destroy(tac_map *map);
/* Returns the map's blocked cells, each one unit wide, for tac_nav_set_map. The result borrows from
 * the map. */
TAC_API tac_nav_map tac_map_grid(const tac_map *map);

/* One row of a Moving AI .scen file. Both ends are on the map, but may be blocked. */
typedef struct tac_map_trip {
    int32_t bucket;
    int32_t start_x, start_y, goal_x, goal_y;
    int64_t length_millionths; /* as published, in cells */
    int32_t line;
} tac_map_trip;

/* Parses a .scen file for the map, returns its rows and sets `*count`. `name` is for messages, and
 * `converter` may be NULL. The rows are lent for the life of the map. */
TAC_API const tac_map_trip *tac_map_read_trips(tac_map *map, const char *name, tac_bytes bytes,
                                               const tac_converter *converter, int32_t *count,
                                               tac_error *error);

#endif
