/* Gathering what a Tiled map shows: its visible layers, and the pictures of the tiles on them. An
 * attribute that cannot be understood keeps its default. */
#include "base/fixed.h"
#include "base/sort.h"
#include "content/maps/tiled.h"

#define FLIPS (TAC_TILE_FLIP_X | TAC_TILE_FLIP_Y | TAC_TILE_FLIP_DIAGONAL)

typedef struct tac_art_object {
    tac_tile_object object;
    int64_t anchor_y; /* by which Tiled orders a layer's objects */
} tac_art_object;

/* --- Attributes. */

static int64_t fixed_of(const tac_xml *node, const char *name, int64_t fallback)
{
    const char *text = tac_xml_get(node, name).text;
    int64_t value = 0;
    return text && tac_tiled_parse_pixels(text, strlen(text), &value) ? value : fallback;
}

/* The result is from 0 to TAC_TILED_REACH. */
static int32_t count_of(const tac_xml *node, const char *name, int32_t fallback)
{
    int64_t value = fixed_of(node, name, -1);
    return value < 0 ? fallback : (int32_t)(value / TAC_ONE);
}

static float to_float(int64_t fixed) { return (float)fixed / TAC_ONE; }

/* Reads RRGGBB or AARRGGBB, with or without '#', as 0xRRGGBBAA. */
static uint32_t colour_of(const tac_xml *node, const char *name, uint32_t fallback)
{
    const char *text = tac_xml_get(node, name).text;
    if (!text) return fallback;
    text += *text == '#';
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    if (text[length] || (length != 6 && length != 8)) return fallback;
    uint32_t bits = (uint32_t)strtoul(text, NULL, 16);
    return bits << 8 | (length == 6 ? 0xff : bits >> 24);
}

/* In JSON, an image's attributes are those of whatever has the image. */
const tac_xml *tac_tiled_image(const tac_xml *node)
{
    const tac_xml *image = tac_tiled_child(node, "image");
    return image ? image : node;
}

tac_text tac_tiled_picture(const tac_xml *node)
{
    const tac_xml *image = tac_tiled_image(node);
    tac_text path = tac_xml_get(image, image == node ? "image" : "source");
    return path.text && *path.text ? path : (tac_text){0};
}

uint32_t tac_tiled_tint(const tac_xml *layer, uint32_t inherited)
{
    int64_t opacity = count_of(layer, "visible", 1) ? fixed_of(layer, "opacity", TAC_ONE) : 0;
    uint32_t own = colour_of(layer, "tintcolor", UINT32_MAX);
    uint32_t tint = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        int64_t level = ((own >> shift & 0xff) * (inherited >> shift & 0xff) + 127) / 255;
        if (!shift && opacity < TAC_ONE)
            level = opacity < 0 ? 0 : (level * opacity + TAC_ONE / 2) / TAC_ONE;
        tint |= (uint32_t)level << shift;
    }
    return tint;
}

/* --- Tiles. */

/* Adds to a count, or returns false if that would pass its limit. */
static bool charge(tac_map_art *art, int32_t *count, int32_t more, int32_t limit, const char *what)
{
    if (more > limit - *count)
        return TAC_FAIL(&art->error, TAC_ERROR_LIMIT, "it shows more than the limit of %d %s",
                        limit, what);
    *count += more;
    return true;
}

/* Returns the whole of an image. If its picture cannot be shown, it has its stated size. */
static tac_tile_frame whole_image(tac_map_art *art, const tac_xml *image, tac_text path)
{
    bool is_xml = tac_tiled_is(image, "image");
    int32_t size[2] = {count_of(image, is_xml ? "width" : "imagewidth", 0),
                       count_of(image, is_xml ? "height" : "imageheight", 0)};
    int32_t picture = art->desc->find_picture(art->desc->context, path, size);
    uint32_t transparent = colour_of(image, is_xml ? "trans" : "transparentcolor", 0);
    return (tac_tile_frame){
        picture, 0, 0, size[0], size[1], 1, transparent ? transparent | 0xff : 0};
}

/* Narrows a whole image to a rectangle. One that is not within the image cannot be shown. */
static tac_tile_frame cropped(tac_tile_frame whole, int64_t x, int64_t y, int32_t width,
                              int32_t height)
{
    if (whole.picture < 0 || width <= 0 || height <= 0 || x + width > whole.width ||
        y + height > whole.height)
        return (tac_tile_frame){-1, 0, 0, tac_max(width, 1), tac_max(height, 1), 1};
    return (tac_tile_frame){whole.picture, (int32_t)x, (int32_t)y,       width,
                            height,        1,          whole.transparent};
}

/* Returns a frame with no width if the tile has no picture. */
static tac_tile_frame frame_of(tac_map_art *art, const tac_tileset *tileset, int32_t id)
{
    const tac_tiled_tile *tile = tac_tileset_tile(tileset, id);
    const tac_xml *node = tile ? tile->node : NULL;
    if (node && tac_tiled_picture(node).text) {
        tac_tile_frame whole = whole_image(art, tac_tiled_image(node), tac_tiled_picture(node));
        return cropped(whole, count_of(node, "x", 0), count_of(node, "y", 0),
                       count_of(node, "width", whole.width),
                       count_of(node, "height", whole.height));
    }
    if (!tileset->picture.text) return (tac_tile_frame){-1};
    tac_tile_frame whole = whole_image(art, tileset->image, tileset->picture);
    int32_t width = count_of(tileset->node, "tilewidth", 0);
    int32_t height = count_of(tileset->node, "tileheight", 0);
    int32_t margin = count_of(tileset->node, "margin", 0);
    int32_t spacing = count_of(tileset->node, "spacing", 0);
    int32_t columns = tac_max((whole.width - margin + spacing) / tac_max(width + spacing, 1), 1);
    return cropped(whole, margin + (int64_t)(id % columns) * (width + spacing),
                   margin + (int64_t)(id / columns) * (height + spacing), width, height);
}

/* Keeps a tile, with a copy of its frames. Returns its number in a cell, or 0 past a limit. */
static int32_t add_tile(tac_map_art *art, tac_tile tile)
{
    int32_t count = art->tiles.count;
    if (!charge(art, &count, 1, TAC_MAX_DRAWN_TILES, "different tiles") ||
        !charge(art, &art->frame_count, tile.frame_count, TAC_MAX_TILE_FRAMES, "frames of tiles"))
        return 0;
    for (int32_t i = 0; i < tile.frame_count; i++) art->has_picture |= tile.frames[i].picture >= 0;
    tile.frames = tac_arena_copy(art->desc->arena, tile.frames, (size_t)tile.frame_count,
                                 sizeof *tile.frames);
    TAC_APPEND(art->tiles, tile);
    return count;
}

static int32_t read_tile(tac_map_art *art, const tac_tileset *tileset, int32_t id)
{
    const tac_tiled_tile *tile = tac_tileset_tile(tileset, id);
    const tac_xml *animation = tile && tile->node ? tac_tiled_child(tile->node, "animation") : NULL;
    TAC_ARRAY(tac_tile_frame) frames = {0};
    for (const tac_xml *node = animation ? animation->first_child : NULL; node; node = node->next) {
        tac_tile_frame frame = frame_of(art, tileset, count_of(node, "tileid", id));
        frame.milliseconds = tac_max(count_of(node, "duration", 1), 1);
        if (frame.width) TAC_APPEND(frames, frame);
    }
    if (!frames.count) TAC_APPEND(frames, frame_of(art, tileset, id));
    int32_t number = 0;
    if (frames.items[0].width)
        number = add_tile(art, (tac_tile){frames.items, frames.count, to_float(tileset->offset.x),
                                          to_float(tileset->offset.y), tileset->fits_grid,
                                          tileset->keeps_aspect});
    free(frames.items);
    return number;
}

/* Returns the cell for a tile, with the flips of its gid, or 0 if it has no picture. */
static uint32_t cell_of(tac_map_art *art, const tac_tileset *tileset, int32_t id, uint32_t gid)
{
    int32_t number = tac_names_find(&art->numbers, id, tileset->key);
    if (number < 0) {
        number = art->error.status ? 0 : read_tile(art, tileset, id);
        if (number || art->numbers.count < TAC_MAX_DRAWN_TILES)
            tac_names_add(&art->numbers, id, tileset->key, number);
    }
    return number ? (uint32_t)number | (gid & FLIPS) : 0;
}

/* --- Layers. */

static uint32_t cell_of_gid(const tac_tiled *tiled, uint32_t gid)
{
    int32_t number = (int32_t)(gid & TAC_TILED_GID_MASK);
    const tac_tile_range *range = tac_tileset_list_find(tiled->tilesets, number);
    if (!range || !range->tileset) return 0;
    return cell_of(tiled->reader->art, range->tileset, number - range->first_gid, gid);
}

void tac_art_add_cells(tac_tiled *tiled, const uint32_t *gids, int32_t x, int32_t y, int32_t width,
                       int32_t height)
{
    tac_map_art *art = tiled->reader->art;
    const tac_map *map = tiled->map;
    uint32_t gid = 0;
    uint32_t cell = 0;
    for (int32_t i = 0; i < width * height; i++) {
        int32_t column = x - map->left + i % width;
        int32_t row = y - map->top + i / width;
        if (column < 0 || row < 0 || column >= map->width || row >= map->height) continue;
        if (gids[i] != gid) cell = cell_of_gid(tiled, gids[i]);
        gid = gids[i];
        if (!cell) continue;
        if (!art->cells) {
            if (!charge(art, &art->cell_count, map->width * map->height, TAC_MAX_DRAWN_CELLS,
                        "cells"))
                return;
            art->cells = TAC_ARENA_NEW(art->desc->arena, uint32_t, map->width * map->height);
        }
        art->cells[row * map->width + column] = cell;
    }
}

/* `centre` is in Tiled's coordinates. */
static bool add_object(const tac_tiled *tiled, uint32_t cell, tac_pixels centre, tac_pixels size,
                       int64_t degrees, int64_t anchor_y)
{
    tac_map_art *art = tiled->reader->art;
    const int64_t reach = (int64_t)TAC_TILED_REACH * TAC_ONE;
    centre.x -= (int64_t)tiled->map->left * tiled->tile_width * TAC_ONE;
    centre.y -= (int64_t)tiled->map->top * tiled->tile_height * TAC_ONE;
    if (!cell || size.x <= 0 || size.y <= 0 || llabs(centre.x) > reach || llabs(centre.y) > reach ||
        !charge(art, &art->object_count, 1, TAC_MAX_DRAWN_OBJECTS, "tile objects"))
        return false;
    TAC_APPEND(art->objects,
               (tac_art_object){{cell, to_float(centre.x), to_float(centre.y), to_float(size.x),
                                 to_float(size.y), to_float(degrees)},
                                anchor_y});
    return true;
}

void tac_art_add_object(tac_tiled *tiled, const tac_xml *node, const tac_template *shape,
                        tac_pixels anchor)
{
    if (!count_of(node, "visible", 1)) return;
    const tac_tileset *tileset = shape->tileset;
    tac_pixels way = tac_pixels_turned((tac_pixels){shape->size.x * (1 - tileset->anchor_x) / 2,
                                                    shape->size.y * (1 - tileset->anchor_y) / 2},
                                       shape->degrees);
    add_object(tiled, cell_of(tiled->reader->art, tileset, shape->tile_id, shape->gid),
               (tac_pixels){anchor.x + way.x, anchor.y + way.y}, shape->size, shape->degrees,
               anchor.y);
}

/* Where the copies of an image begin and end along one axis. */
typedef struct stretch {
    int64_t first, end;
} stretch;

static stretch copies_along(bool repeats, int64_t offset, int64_t size, int64_t map_start,
                            int64_t map_size)
{
    if (!repeats) return (stretch){offset, offset + 1};
    return (stretch){map_start - ((map_start - offset) % size + size) % size, map_start + map_size};
}

void tac_art_add_image(tac_tiled *tiled, const tac_tiled_layer *layer)
{
    tac_map_art *art = tiled->reader->art;
    const tac_map *map = tiled->map;
    const tac_xml *node = layer->node;
    tac_tile_frame frame = whole_image(art, tac_tiled_image(node), tac_tiled_picture(node));
    if (frame.picture < 0) return;
    uint32_t cell = (uint32_t)add_tile(art, (tac_tile){&frame, 1});
    tac_pixels size = {(int64_t)frame.width * TAC_ONE, (int64_t)frame.height * TAC_ONE};
    tac_pixels side = {(int64_t)tiled->tile_width * TAC_ONE, (int64_t)tiled->tile_height * TAC_ONE};
    stretch xs =
        copies_along(count_of(node, "repeatx", 0), layer->offset.x + fixed_of(node, "offsetx", 0),
                     size.x, map->left * side.x, map->width * side.x);
    stretch ys =
        copies_along(count_of(node, "repeaty", 0), layer->offset.y + fixed_of(node, "offsety", 0),
                     size.y, map->top * side.y, map->height * side.y);
    for (int64_t y = ys.first; y < ys.end; y += size.y)
        for (int64_t x = xs.first; x < xs.end; x += size.x)
            if (!add_object(tiled, cell, (tac_pixels){x + size.x / 2, y + size.y / 2}, size, 0, 0))
                return;
}

static bool object_precedes(const void *a, const void *b)
{
    return ((const tac_art_object *)a)->anchor_y < ((const tac_art_object *)b)->anchor_y;
}

void tac_art_end_layer(tac_tiled *tiled, const tac_tiled_layer *layer, tac_pixels offset)
{
    tac_map_art *art = tiled->reader->art;
    const char *order = tac_xml_get(layer->node, "draworder").text;
    int32_t count = art->objects.count;
    int32_t layers = art->layers.count;
    if ((!art->cells && !count) || !charge(art, &layers, 1, TAC_MAX_DRAWN_LAYERS, "layers")) return;
    if (!order || strcmp(order, "index") != 0)
        tac_sort(art->objects.items, count, sizeof *art->objects.items, object_precedes, NULL);
    tac_tile_object *objects = TAC_ARENA_NEW(art->desc->arena, tac_tile_object, count);
    for (int32_t i = 0; i < count; i++) objects[i] = art->objects.items[i].object;
    if (!art->cells) offset = (tac_pixels){0};
    TAC_APPEND(art->layers, (tac_tile_layer){art->cells, to_float(offset.x), to_float(offset.y),
                                             objects, count, layer->tint});
    art->cells = NULL;
    art->objects.count = 0;
}
