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

/* --- What a Tiled map shows, which tac_look_tiles gives. Lengths are in the map's pixels, from its
 * top left corner. */

/* A rectangle of a picture. */
typedef struct tac_tile_frame {
    int32_t picture; /* its index among the look's pictures, or -1 if it cannot be shown */
    int32_t x, y, width, height;
    int32_t milliseconds; /* for which it is shown; at least 1 */
    uint32_t transparent; /* pixels of this colour, 0xRRGGBBFF, are not drawn; or 0 */
} tac_tile_frame;

/* On a layer, a tile has its first frame's size, and stands on the bottom left corner of its cell.
 */
typedef struct tac_tile {
    const tac_tile_frame *frames;
    int32_t frame_count;      /* at least 1 */
    float offset_x, offset_y; /* these move it, and are scaled as it is */
    bool fits_cell;           /* on a layer, it is scaled to the size of a cell */
    bool keeps_aspect;        /* scaling keeps its proportions, and centres it */
} tac_tile;

/* A cell is 0 if it is empty. Otherwise it is 1 + the index of a tile, with any of these flips. The
 * diagonal one swaps x and y, and is applied first. */
#define TAC_TILE_FLIP_X 0x80000000U
#define TAC_TILE_FLIP_Y 0x40000000U
#define TAC_TILE_FLIP_DIAGONAL 0x20000000U
#define TAC_TILE_NUMBER_MASK 0x0fffffffU

/* A tile that is placed freely, or the picture of an image layer. */
typedef struct tac_tile_object {
    uint32_t cell;
    float x, y; /* of its centre */
    float width, height;
    float degrees; /* clockwise about its centre */
} tac_tile_object;

/* A visible layer has either cells or objects. */
typedef struct tac_tile_layer {
    const uint32_t *cells;    /* the whole map's, by rows; or NULL */
    float offset_x, offset_y; /* of the cells, by at most half a cell */
    const tac_tile_object *objects;
    int32_t object_count;
    uint32_t tint; /* 0xRRGGBBAA, which multiplies its pixels and includes its opacity */
} tac_tile_layer;

typedef struct tac_tile_map {
    tac_nav_map grid; /* the size in cells, and the cells that the file blocks */
    int32_t cell_width, cell_height;
    bool draws_leftward, draws_upward; /* the order of cells, which matters where tiles overlap */
    const tac_tile *tiles;             /* only those that are shown */
    const tac_tile_layer *layers;      /* from the bottom up */
    int32_t tile_count, layer_count;
} tac_tile_map;

/* --- Moving AI's trips. */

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
