/* A map as its file gives it: Tiled's .tmx or .tmj, or Moving AI's .map. It knows nothing of any
 * game. */
#ifndef TAC_CONTENT_MAPS_MAP_H
#define TAC_CONTENT_MAPS_MAP_H

#include "content/xml/xml.h"
#include "logic/terrain.h"
#include <tactus/map.h>

/* A point in cells from the map's top left corner, with 32 bits of fraction. With that many, a
 * whole pixel comes out as a whole number of world units where a cell is as large as a tile. */
typedef struct tac_map_point {
    int64_t x, y;
} tac_map_point;

#define TAC_MAP_CELL (INT64_C(1) << 32)

/* A custom property. Each member of a property that is a class is a property of its own, named
 * "property.member". */
typedef struct tac_map_property {
    tac_text name, value;
    const char *outer; /* for such a member, the name of the outermost property; otherwise NULL */
    /* For an enum that is saved as a number, the labels that the number stands for. */
    const char *labels;
    /* The items of a list. The list's own value is theirs, with commas between. */
    const struct tac_map_property *items;
    int32_t item_count;
    /* An object's own properties rank highest, then those of its template, its tile and its
     * class. */
    int32_t precedence;
    bool is_object; /* the value is another object's id, or 0 */
    bool is_list;
    bool is_nested;  /* it is an item that is itself a list or a class */
    bool is_default; /* it comes from a class in the project */
} tac_map_property;

typedef struct tac_map_object {
    int32_t id;
    tac_text type, name; /* either may be absent */
    bool has_template_name;
    tac_map_point centre, size;
    bool is_box; /* it is an upright rectangle, so `size` describes its shape in full */
    const tac_map_property *properties; /* including those of its template, tile and class */
    int32_t property_count;
    tac_source_span spot;
} tac_map_object;

struct tac_map {
    int32_t width, height; /* in cells */
    uint32_t *blocked;     /* bit rows, as tac_terrain_words describes them */
    int64_t tile_count;    /* the tiles that are not empty, over all layers */
    tac_map_point *starts; /* seat n's is at n - 1 */
    int32_t start_count;
    tac_map_object *objects; /* all of them, the starts too */
    int32_t object_count;
    int64_t object_weight; /* what the objects count for against TAC_MAX_MAP_OBJECT_BYTES */
    /* The paths of its image layers' pictures, and of those of each tileset that it was the first
     * to name. */
    const tac_text *pictures;
    int32_t picture_count;

    /* An infinite Tiled map is as large as its tiles reach, whatever size it states. */
    bool infinite;
    int32_t left, top; /* Tiled's coordinates for this map's first cell */
    int32_t stated_width, stated_height;
    tac_arena arena; /* used only by a map from tac_map_load */
};

/* Every cell outside the map is blocked. */
static inline bool tac_map_blocked(const tac_map *map, int32_t x, int32_t y)
{
    return x < 0 || y < 0 || x >= map->width || y >= map->height ||
           map->blocked[y * tac_terrain_words(map->width) + x / 32] >> x % 32 & 1;
}

/* What reading a map's tiles needs from the game. */
typedef struct tac_tiles_desc {
    tac_files files;
    const char *name; /* of the map's file */
    int32_t rules_revision;
    void *context;
    bool (*has_type)(void *context, const char *name);
    /* Returns the index of the picture that a path names, and sets its width and height. Returns -1
     * if it cannot be shown. */
    int32_t (*find_picture)(void *context, tac_text path, int32_t size[2]);
    tac_arena *arena; /* for the result */
} tac_tiles_desc;

/* Reads a map again, for what it shows. Returns NULL if it has a mistake or shows no picture. Past
 * a limit, it also sets the error. */
const tac_tile_map *tac_tiles_read(const tac_tiles_desc *desc, tac_error *error);
/* Writes a Tiled map that has these tiles and this ground, and nothing else (tiled_writer.c). It
 * names picture N as `prefix`, then N, and then ".png". */
void tac_tiles_write(const tac_tile_map *tiles, const char *prefix, tac_buffer *out);

int32_t tac_map_count_blocked(const tac_map *map);
bool tac_map_holds(const tac_map *map, tac_map_point point);
bool tac_map_is_start(const tac_map_object *object);
/* Converts a coordinate or a length, which must not be negative, to world units. The result
 * saturates. */
tac_fixed tac_map_to_world(int64_t cells, tac_fixed cell_size);

#endif
