/* Writing what a map shows, and its ground, as a Tiled map. Each tile is a tileset of its own,
 * whose tiles are its frames. The ground is a hidden layer. */
#include <math.h>
#include <sodium.h>
#include <zlib.h>

#include "content/maps/map.h"

/* Writes an attribute with five decimals, whatever the locale. */
static void write_number(tac_buffer *out, const char *name, float value)
{
    long long parts = llround(fabs((double)value) * 100000);
    tac_buffer_print(out, " %s=\"%s%lld.%05lld\"", name, value < 0 ? "-" : "", parts / 100000,
                     parts % 100000);
}

static void write_animation(const tac_tile *tile, tac_buffer *out)
{
    tac_buffer_print(out, "<animation>");
    for (int32_t i = 0; i < tile->frame_count; i++)
        tac_buffer_print(out, "<frame tileid=\"%d\" duration=\"%d\"/>", i,
                         tile->frames[i].milliseconds);
    tac_buffer_print(out, "</animation>");
}

static void write_tile(const tac_tile *tile, uint32_t gid, const char *prefix, tac_buffer *out)
{
    tac_buffer_print(out, "<tileset firstgid=\"%u\" objectalignment=\"center\"%s%s><tileoffset",
                     gid, tile->fits_cell ? " tilerendersize=\"grid\"" : "",
                     tile->keeps_aspect ? " fillmode=\"preserve-aspect-fit\"" : "");
    write_number(out, "x", tile->offset_x);
    write_number(out, "y", tile->offset_y);
    tac_buffer_print(out, "/>");
    for (int32_t i = 0; i < tile->frame_count; i++) {
        const tac_tile_frame *f = &tile->frames[i];
        tac_buffer_print(out,
                         "<tile id=\"%d\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">"
                         "<image source=\"%s%d.png\"",
                         i, f->x, f->y, f->width, f->height, prefix, f->picture);
        if (f->transparent) tac_buffer_print(out, " trans=\"%06x\"", f->transparent >> 8);
        tac_buffer_print(out, "/>");
        if (!i && tile->frame_count > 1) write_animation(tile, out);
        tac_buffer_print(out, "</tile>");
    }
    tac_buffer_print(out, "</tileset>\n");
}

/* Writes a layer's gids, which are little-endian, and ends its element. */
static void write_data(const uint8_t *gids, size_t size, tac_buffer *out)
{
    uLongf packed_size = compressBound((uLong)size);
    uint8_t *packed = tac_allocate(packed_size, 1);
    TAC_ASSERT(compress2(packed, &packed_size, gids, (uLong)size, Z_BEST_SPEED) == Z_OK);
    tac_buffer_print(out, "<data encoding=\"base64\" compression=\"zlib\">");
    size_t room = sodium_base64_encoded_len(packed_size, sodium_base64_VARIANT_ORIGINAL);
    sodium_bin2base64((char *)tac_buffer_reserve(out, room), room, packed, packed_size,
                      sodium_base64_VARIANT_ORIGINAL);
    out->size += room - 1;
    tac_buffer_print(out, "</data></layer>\n");
    free(packed);
}

/* `first_gids` has an item for each number that a cell may hold. */
static uint32_t gid_of(const uint32_t *first_gids, uint32_t cell)
{
    return first_gids[cell & TAC_TILE_NUMBER_MASK] | (cell & ~TAC_TILE_NUMBER_MASK);
}

static void write_objects(const tac_tile_layer *layer, const uint32_t *first_gids, tac_buffer *out)
{
    for (int32_t i = 0; i < layer->object_count; i++) {
        const tac_tile_object *object = &layer->objects[i];
        tac_buffer_print(out, "<object gid=\"%u\"", gid_of(first_gids, object->cell));
        write_number(out, "x", object->x);
        write_number(out, "y", object->y);
        write_number(out, "width", object->width);
        write_number(out, "height", object->height);
        write_number(out, "rotation", object->degrees);
        tac_buffer_print(out, "/>\n");
    }
    tac_buffer_print(out, "</objectgroup>\n");
}

void tac_tiles_write(const tac_tile_map *tiles, const char *prefix, tac_buffer *out)
{
    TAC_ASSERT(tiles && !strpbrk(prefix, "<>&\""));
    const tac_nav_map *grid = &tiles->grid;
    size_t area = tac_offset(grid->height, grid->width);
    uint8_t *gids = tac_allocate(area, 4);
    uint32_t *first_gids = tac_allocate((size_t)tiles->tile_count + 1, sizeof *first_gids);
    tac_buffer_print(
        out,
        "<map orientation=\"orthogonal\" renderorder=\"%s-%s\" width=\"%d\" "
        "height=\"%d\" tilewidth=\"%d\" tileheight=\"%d\">\n<tileset firstgid=\"1\"/>\n",
        tiles->draws_leftward ? "left" : "right", tiles->draws_upward ? "up" : "down", grid->width,
        grid->height, tiles->cell_width, tiles->cell_height);
    uint32_t gid = 2;
    for (int32_t i = 0; i < tiles->tile_count; i++) {
        first_gids[i + 1] = gid;
        write_tile(&tiles->tiles[i], gid, prefix, out);
        gid += (uint32_t)tiles->tiles[i].frame_count;
    }

    tac_buffer_print(out, "<layer visible=\"0\"><properties><property name=\"blocked\" "
                          "type=\"bool\" value=\"true\"/></properties>");
    for (int32_t y = 0; y < grid->height; y++) {
        const int32_t *row = grid->blocked + tac_offset(y, tac_terrain_words(grid->width));
        for (int32_t x = 0; x < grid->width; x++)
            gids[4 * (tac_offset(y, grid->width) + (size_t)x)] =
                (uint32_t)row[x / 32] >> x % 32 & 1;
    }
    write_data(gids, 4 * area, out);

    for (int32_t n = 0; n < tiles->layer_count; n++) {
        const tac_tile_layer *layer = &tiles->layers[n];
        tac_buffer_print(out, "<%s tintcolor=\"#%02x%06x\"",
                         layer->cells ? "layer" : "objectgroup draworder=\"index\"",
                         layer->tint & 0xff, layer->tint >> 8);
        write_number(out, "offsetx", layer->offset_x);
        write_number(out, "offsety", layer->offset_y);
        tac_buffer_print(out, ">");
        for (size_t i = 0; layer->cells && i < area; i++)
            tac_little_endian_put(gids + 4 * i, gid_of(first_gids, layer->cells[i]), 4);
        if (layer->cells)
            write_data(gids, 4 * area, out);
        else
            write_objects(layer, first_gids, out);
    }
    tac_buffer_print(out, "</map>\n");
    free(first_gids);
    free(gids);
}
