/* A Tiled map: its heading, its layers and groups, and the ground that its tiles block. */
#include "content/maps/tiled.h"

typedef TAC_ARRAY(tac_tiled_layer) layer_list;

/* A rectangle of cells, in Tiled's coordinates. The right and the bottom are included. */
typedef struct extent {
    int32_t left, top, right, bottom;
} extent;

/* A layer's cells, or one chunk of them. */
typedef struct patch {
    const tac_xml *holder;
    int32_t x, y, width, height;
    int marks;
    bool is_shown; /* the reader wants its tiles for drawing */
    uint32_t *gids;
} patch;

static bool read_heading(tac_tiled *tiled, const tac_xml *root)
{
    int32_t mistakes = tiled->reader->report->error_count;
    tac_text orientation = tac_xml_get(root, "orientation");
    if (orientation.text && strcmp(orientation.text, "orthogonal") != 0) {
        TAC_TILED_MISTAKE(tiled, orientation.spot,
                          "%s%s maps are not supported; the orientation must be orthogonal",
                          orientation.text,
                          strcmp(orientation.text, "staggered") ? "" : " isometric");
        return false;
    }
    tac_map *map = tiled->map;
    map->infinite = tac_tiled_int(tiled, root, "infinite", 0, 1, 0);
    map->stated_width = tac_tiled_int(tiled, root, "width", !map->infinite, INT32_MAX, 0);
    map->stated_height = tac_tiled_int(tiled, root, "height", !map->infinite, INT32_MAX, 0);
    tiled->tile_width = tac_tiled_int(tiled, root, "tilewidth", 1, INT16_MAX, 0);
    tiled->tile_height = tac_tiled_int(tiled, root, "tileheight", 1, INT16_MAX, 0);
    return tiled->reader->report->error_count == mistakes;
}

/* The layer's offset is left as its group's. */
static void list_image_layer(tac_tiled *tiled, const tac_tiled_layer *group, const tac_xml *node,
                             layer_list *layers)
{
    tac_tiled_layer layer = {node, group->offset, .tint = tac_tiled_tint(node, group->tint)};
    if (layer.tint & 0xff && tac_tiled_picture(node).text) {
        TAC_APPEND(tiled->pictures, tac_tiled_picture(node));
        TAC_APPEND(*layers, layer);
    }
    if (!tac_tiled_reads_as(tiled, TAC_RULES_1_0) &&
        tac_tiled_marks_of(tiled, node, "layer") & TAC_MARKS_ALL)
        TAC_TILED_WARNING(tiled, node->spot,
                          "an image layer covers no ground; use tiles, rectangles or polygons");
}

/* Hidden layers count too: a layer of walls is often hidden. */
static void list_layers(tac_tiled *tiled, const tac_tiled_layer *group, layer_list *layers)
{
    TAC_EACH_CHILD(node, group->node) {
        bool is_group = tac_tiled_is(node, "group");
        if (tac_tiled_is(node, "imagelayer")) list_image_layer(tiled, group, node, layers);
        if (!is_group && !tac_tiled_is(node, "layer") && !tac_tiled_is(node, "objectgroup"))
            continue;
        tac_tiled_layer layer = {
            node, group->offset,
            tac_marks_over(group->marks, tac_tiled_marks_of(tiled, node, "layer")),
            tac_tiled_tint(node, group->tint)};
        layer.offset.x += tac_tiled_pixels(tiled, node, "offsetx", 0);
        layer.offset.y += tac_tiled_pixels(tiled, node, "offsety", 0);
        if (is_group)
            list_layers(tiled, &layer, layers);
        else
            TAC_APPEND(*layers, layer);
    }
}

static void widen(extent *bounds, const patch *p)
{
    for (int32_t y = 0; y < p->height; y++)
        for (int32_t x = 0; x < p->width; x++)
            if (p->gids[y * p->width + x] & TAC_TILED_GID_MASK)
                *bounds =
                    (extent){tac_min(bounds->left, p->x + x), tac_min(bounds->top, p->y + y),
                             tac_max(bounds->right, p->x + x), tac_max(bounds->bottom, p->y + y)};
}

/* What a tile does to the ground. */
typedef struct footprint {
    tac_marked_cell whole; /* the cell that the tile counts as standing in, relative to its own */
    const tac_marked_cell *others; /* the cells under its collision shapes */
    int32_t other_count;
} footprint;

static footprint footprint_of(tac_tiled *tiled, const tac_tileset *tileset,
                              const tac_tiled_tile *tile, uint32_t gid, tac_source_span spot)
{
    int marks = tac_tile_marks(tileset, tile, 0);
    if (!(tile && tile->shape_count) && !tileset->offset.x && !tileset->offset.y)
        return (footprint){{.marks = marks}};
    if (tac_names_add(&tiled->footprint_places, (int32_t)gid, "", tiled->footprints.count))
        TAC_APPEND(tiled->footprints, tac_tiled_footprint(tiled, tileset, tile, gid, spot));
    tac_marked_cells cells =
        tiled->footprints.items[tac_names_find(&tiled->footprint_places, (int32_t)gid, "")];
    return (footprint){cells.items[0], cells.items + 1, cells.count - 1};
}

/* Finds the footprint of the tile at an index in the patch. Returns false after a mistake. */
static bool look_up(tac_tiled *tiled, const patch *p, int32_t place, bool *warned, footprint *found)
{
    int32_t gid = (int32_t)(p->gids[place] & TAC_TILED_GID_MASK);
    int32_t x = p->x + place % p->width;
    int32_t y = p->y + place / p->width;
    const tac_tile_range *range = tac_tileset_list_find(tiled->tilesets, gid);
    if (!range) {
        TAC_TILED_MISTAKE(tiled, p->holder->spot,
                          "cell %d,%d has tile %d, but the map has no tileset for it", x, y, gid);
        return false;
    }
    const tac_tileset *tileset = range->tileset;
    if (!tileset) return false;
    int32_t id = gid - range->first_gid;
    const tac_tiled_tile *tile = tac_tileset_tile(tileset, id);
    /* Tiled opens such a map too: the tileset's image may have grown since it was saved. */
    if (!tile && tileset->tile_count && id >= tileset->tile_count && !*warned) {
        tac_mistakes_warning(tiled->reader->report, p->holder->spot,
                             "cell %d,%d has tile %d, which is past the end of its tileset", x, y,
                             gid);
        *warned = true;
    }
    *found = footprint_of(tiled, tileset, tile, p->gids[place], p->holder->spot);
    return true;
}

static void lay(tac_tiled *tiled, const patch *p)
{
    tac_map *map = tiled->map;
    uint32_t last_gid = 0;
    footprint tile = {0};
    bool warned = false;
    for (int32_t row = 0, place = 0; row < p->height; row++) {
        int32_t y = p->y + row - map->top;
        for (int32_t x = p->x - map->left; x < p->x - map->left + p->width; x++, place++) {
            if (!(p->gids[place] & TAC_TILED_GID_MASK)) continue;
            if (p->gids[place] != last_gid && !look_up(tiled, p, place, &warned, &tile)) return;
            last_gid = p->gids[place];
            map->tile_count++;
            tac_tiled_mark(map, x + tile.whole.x, y + tile.whole.y, tile.whole.marks | p->marks);
            if (!tile.other_count) continue;
            if (!tac_map_charge(tiled->reader, tile.other_count, p->holder->spot)) return;
            for (int32_t i = 0; i < tile.other_count; i++)
                tac_tiled_mark(map, x + tile.others[i].x, y + tile.others[i].y,
                               tile.others[i].marks);
        }
    }
}

/* If `bounds` is given, this only widens it to hold the tiles, and marks no ground. */
static bool read_patch(tac_tiled *tiled, const tac_xml *data, const tac_xml *sized, patch p,
                       extent *bounds)
{
    int32_t mistakes = tiled->reader->report->error_count;
    p.width = tac_tiled_int(tiled, sized, "width", 1, TAC_MAX_MAP_SIDE, p.width);
    p.height = tac_tiled_int(tiled, sized, "height", 1, TAC_MAX_MAP_SIDE, p.height);
    if (tiled->reader->report->error_count != mistakes ||
        !tac_map_charge(tiled->reader, (int64_t)p.width * p.height, sized->spot))
        return false;
    p.gids = tac_allocate(tac_offset(p.height, p.width), sizeof *p.gids);
    bool decoded = tac_tiled_decode(tiled, data, p.holder, p.width, p.height, p.gids);
    if (decoded && bounds) widen(bounds, &p);
    if (decoded && !bounds) lay(tiled, &p);
    if (decoded && !bounds && p.is_shown)
        tac_art_add_cells(tiled, p.gids, p.x, p.y, p.width, p.height);
    free(p.gids);
    return decoded;
}

static int32_t nearest_cells(int64_t pixels, int32_t tile)
{
    int64_t size = (int64_t)tile * TAC_ONE;
    return (int32_t)((pixels + (pixels < 0 ? -size : size) / 2) / size);
}

static void read_tiles(tac_tiled *tiled, const tac_tiled_layer *layer, extent *bounds)
{
    const tac_xml *data = tac_tiled_child(layer->node, "data");
    if (!data) {
        TAC_TILED_MISTAKE(tiled, layer->node->spot, "this layer has no data");
        return;
    }
    patch whole = {data, nearest_cells(layer->offset.x, tiled->tile_width),
                   nearest_cells(layer->offset.y, tiled->tile_height), .marks = layer->marks,
                   .is_shown = tac_art_wants(tiled, layer)};
    if (!tac_tiled_child(data, "chunk")) {
        if (tiled->map->infinite && !data->first_child && !data->content.text) return;
        whole.width = tiled->map->infinite ? 0 : tiled->map->width;
        whole.height = tiled->map->infinite ? 0 : tiled->map->height;
        read_patch(tiled, data, layer->node, whole, bounds);
        return;
    }
    TAC_EACH_CHILD(node, data) {
        if (!tac_tiled_is(node, "chunk")) continue;
        patch chunk = whole;
        chunk.holder = node;
        chunk.x += tac_tiled_int(tiled, node, "x", -TAC_TILED_REACH, TAC_TILED_REACH, INT32_MIN);
        chunk.y += tac_tiled_int(tiled, node, "y", -TAC_TILED_REACH, TAC_TILED_REACH, INT32_MIN);
        if (!read_patch(tiled, data, node, chunk, bounds)) return;
    }
}

/* An infinite map is as large as its tiles reach, so its layers are read an extra time to measure
 * it. */
static bool find_size(tac_tiled *tiled, const tac_xml *root, const layer_list *layers)
{
    tac_map *map = tiled->map;
    int32_t mistakes = tiled->reader->report->error_count;
    extent bounds = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int32_t i = 0; map->infinite && i < layers->count; i++)
        if (tac_tiled_is(layers->items[i].node, "layer"))
            read_tiles(tiled, &layers->items[i], &bounds);
    if (tiled->reader->report->error_count != mistakes) return false;
    if (bounds.left > bounds.right)
        bounds =
            (extent){0, 0, tac_max(map->stated_width - 1, 0), tac_max(map->stated_height - 1, 0)};
    map->left = bounds.left;
    map->top = bounds.top;
    const char *cause = map->infinite                          ? "infinite"
                        : map->stated_width > TAC_MAX_MAP_SIDE ? "width"
                                                               : "height";
    return tac_map_set_size(tiled->reader, map, (int64_t)bounds.right - bounds.left + 1,
                            (int64_t)bounds.bottom - bounds.top + 1, tac_xml_get(root, cause).spot);
}

static int64_t part_of_cell(int64_t pixels, int32_t tile)
{
    return pixels - (int64_t)nearest_cells(pixels, tile) * tile * TAC_ONE;
}

static void read_layer(tac_tiled *tiled, const tac_tiled_layer *layer)
{
    if (tac_tiled_is(layer->node, "layer"))
        read_tiles(tiled, layer, NULL);
    else if (tac_tiled_is(layer->node, "objectgroup"))
        tac_tiled_read_objects(tiled, layer);
    else if (tac_art_wants(tiled, layer))
        tac_art_add_image(tiled, layer);
    if (tac_art_wants(tiled, layer))
        tac_art_end_layer(tiled, layer,
                          (tac_pixels){part_of_cell(layer->offset.x, tiled->tile_width),
                                       part_of_cell(layer->offset.y, tiled->tile_height)});
}

static void begin_art(const tac_tiled *tiled, const tac_xml *root)
{
    const char *order = tac_xml_get(root, "renderorder").text;
    tiled->reader->art->map = (tac_tile_map){.cell_width = tiled->tile_width,
                                             .cell_height = tiled->tile_height,
                                             .draws_leftward = order && strstr(order, "left"),
                                             .draws_upward = order && strstr(order, "up")};
}

void tac_read_tiled(tac_map_reader *reader, tac_map_file *file, tac_map *map)
{
    tac_tiled tiled = {reader, map};
    const tac_xml *root =
        tac_tiled_root(&tiled, file, "map", (tac_source_span){file->source, 0, 1});
    if (!root || !read_heading(&tiled, root)) return;
    tac_tiled_find_project(&tiled, root);
    tiled.tilesets = tac_tiled_read_tilesets(&tiled, root);
    layer_list layers = {0};
    list_layers(&tiled, &(tac_tiled_layer){root, .tint = UINT32_MAX}, &layers);
    if (find_size(&tiled, root, &layers)) {
        if (reader->art) begin_art(&tiled, root);
        for (int32_t i = 0; i < layers.count; i++) read_layer(&tiled, &layers.items[i]);
        map->pictures = TAC_ARENA_KEEP(reader->arena, tiled.pictures);
        map->picture_count = tiled.pictures.count;
        map->objects = TAC_ARENA_KEEP(reader->arena, tiled.objects);
        map->object_count = tiled.objects.count;
        tac_tiled_find_starts(&tiled);
    }
    for (int32_t i = 0; i < tiled.footprints.count; i++) free(tiled.footprints.items[i].items);
    free(tiled.footprints.items);
    tac_names_free(&tiled.footprint_places);
    free(tiled.objects.items);
    free(tiled.pictures.items);
    free(layers.items);
}
