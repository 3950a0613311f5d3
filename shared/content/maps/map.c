/* Opening a map's files, recognising its format, and holding it to the limits. */
#include <inttypes.h>
#include <string.h>

#include "base/arrays.h"
#include "base/text.h"
#include "content/maps/reader.h"
#include "logic/revision.h"

void tac_map_reader_free(tac_map_reader *reader)
{
    tac_names_free(&reader->names);
    free(reader->files.items);
    free(reader->folders.items);
}

static tac_map_file *open_named(tac_map_reader *reader, const char *name, tac_error *error)
{
    int32_t place = tac_names_find(&reader->names, TAC_MAP_SCOPE_FILES, name);
    if (place >= 0 && place < reader->files.count) return reader->files.items[place];
    const tac_source *source = reader->open(reader->context, name, error);
    if (!source) return NULL;
    tac_map_file *file = TAC_ARENA_NEW(reader->arena, tac_map_file, 1);
    file->source = source;
    tac_names_add(&reader->names, TAC_MAP_SCOPE_FILES, source->name, reader->files.count);
    TAC_APPEND(reader->files, file);
    return file;
}

tac_map_file *tac_map_open(tac_map_reader *reader, tac_text path, const char *what)
{
    TAC_ASSERT(path.text && path.spot.source);
    const char *name = tac_join_names(reader->arena, path.spot.source->name, path.text);
    if (!tac_is_relative_name(path.text)) {
        tac_mistakes_error(reader->report, path.spot,
                           "the %s '%s' must be named by its path from this file's folder", what,
                           path.text);
        return NULL;
    }
    return tac_map_open_named(reader, name, path.spot, what);
}

tac_map_file *tac_map_open_named(tac_map_reader *reader, const char *name, tac_source_span spot,
                                 const char *what)
{
    tac_error error;
    tac_map_file *file = open_named(reader, name, &error);
    if (!file)
        tac_mistakes_error(reader->report, spot, "the %s cannot be read: %s", what, error.message);
    return file;
}

const tac_map *tac_map_read(tac_map_reader *reader, tac_map_file *file)
{
    TAC_ASSERT(file && file->source);
    if (file->read) return file->map;
    file->read = true;
    int32_t mistakes = reader->report->error_count;
    const tac_source *source = file->source;
    tac_source_span start = {source, (int32_t)strspn(source->text, " \t\n"), 1};
    tac_map *map = TAC_ARENA_NEW(reader->arena, tac_map, 1);
    if (!tac_mistakes_decoding(reader->report, source)) return NULL;
    if (start.offset == source->size)
        tac_mistakes_error(reader->report, start, "the file is empty");
    else if (strchr("<{[", source->text[start.offset]))
        tac_read_tiled(reader, file, map);
    else
        tac_read_moving_ai(reader, source, map);
    if (reader->report->error_count == mistakes && map->blocked) file->map = map;
    return file->map;
}

bool tac_map_charge(tac_map_reader *reader, int64_t cells, tac_source_span spot)
{
    if (reader->cells > TAC_MAX_MAP_LAYER_CELLS) return false;
    reader->cells += cells;
    if (reader->cells <= TAC_MAX_MAP_LAYER_CELLS) return true;
    tac_mistakes_error(reader->report, spot,
                       "the maps and their layers come to more than the limit of %d cells in all",
                       TAC_MAX_MAP_LAYER_CELLS);
    return false;
}

bool tac_map_charge_objects(tac_map_reader *reader, int64_t weight, tac_source_span spot)
{
    if (reader->object_bytes > TAC_MAX_MAP_OBJECT_BYTES) return false;
    reader->object_bytes += weight;
    if (reader->object_bytes <= TAC_MAX_MAP_OBJECT_BYTES) return true;
    tac_mistakes_error(
        reader->report, spot,
        "the maps' objects and their properties come to more than the limit of %d MiB",
        TAC_MAX_MAP_OBJECT_BYTES >> 20);
    return false;
}

bool tac_map_set_size(tac_map_reader *reader, tac_map *map, int64_t width, int64_t height,
                      tac_source_span spot)
{
    TAC_ASSERT(!map->blocked);
    if (width > TAC_MAX_MAP_SIDE || height > TAC_MAX_MAP_SIDE) {
        tac_mistakes_error(reader->report, spot,
                           "the map is %" PRId64 " by %" PRId64
                           " cells, over the limit of %d by %d",
                           width, height, TAC_MAX_MAP_SIDE, TAC_MAX_MAP_SIDE);
        return false;
    }
    if (!tac_map_charge(reader, width * height, spot)) return false;
    map->width = (int32_t)width;
    map->height = (int32_t)height;
    map->blocked = TAC_ARENA_NEW(reader->arena, uint32_t, height * tac_terrain_words(map->width));
    return true;
}

int32_t tac_map_count_blocked(const tac_map *map)
{
    int32_t count = 0;
    for (int32_t i = 0; i < map->height * tac_terrain_words(map->width); i++)
        count += __builtin_popcount(map->blocked[i]);
    return count;
}

bool tac_map_holds(const tac_map *map, tac_map_point point)
{
    return point.x >= 0 && point.y >= 0 && point.x <= map->width * TAC_MAP_CELL &&
           point.y <= map->height * TAC_MAP_CELL;
}

bool tac_map_is_start(const tac_map_object *object)
{
    return object->type.text && !strcmp(object->type.text, "start");
}

tac_fixed tac_map_to_world(int64_t cells, tac_fixed cell_size)
{
    int64_t part = (cells % TAC_MAP_CELL * cell_size + TAC_MAP_CELL / 2) / TAC_MAP_CELL;
    return tac_int_saturate(cells / TAC_MAP_CELL * cell_size + part);
}

/* --- Loading a map by itself. */

typedef struct lone_map {
    tac_files files;
    tac_arena arena;
    int32_t file_count;
    size_t bytes;
    const tac_tiles_desc *tiles; /* if its tiles are being read */
} lone_map;

static const tac_source *open_alone(void *context, const char *name, tac_error *error)
{
    lone_map *lone = context;
    tac_bytes bytes;
    if (!lone->files.read(lone->files.context, name, &bytes, error)) return NULL;
    if (bytes.size > TAC_MAX_CONTENT_BYTES - lone->bytes) {
        tac_error_set(error, TAC_ERROR_LIMIT,
                      "the map's files come to more than the limit of %d MiB",
                      TAC_MAX_CONTENT_BYTES >> 20);
        return NULL;
    }
    lone->bytes += bytes.size;
    tac_source *source = tac_source_decode(&lone->arena, name, bytes, lone->files.converter);
    source->number = lone->file_count++;
    return source;
}

tac_map *tac_map_load(const tac_content_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc->files.read && desc->entry);
    tac_files files = desc->files;
    lone_map lone = {files};
    tac_mistakes report = {0};
    tac_map_reader reader = {&lone.arena, &report, open_alone,
                             &lone,       &files,  .rules_revision = TAC_RULES_NEWEST};
    tac_map_file *file = open_named(&reader, desc->entry, error);
    const tac_map *read = file ? tac_map_read(&reader, file) : NULL;
    tac_mistakes_deliver(&report, desc, error);
    tac_mistakes_free(&report);
    tac_map_reader_free(&reader);
    if (!read) {
        tac_arena_free(&lone.arena);
        return NULL;
    }
    tac_map *map = TAC_NEW(tac_map);
    *map = *read;
    map->arena = lone.arena;
    return map;
}

void tac_map_destroy(tac_map *map)
{
    if (map) tac_arena_free(&map->arena);
    free(map);
}

static bool has_type(void *context, const char *name)
{
    const tac_tiles_desc *desc = ((const lone_map *)context)->tiles;
    return desc->has_type(desc->context, name);
}

const tac_tile_map *tac_tiles_read(const tac_tiles_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc->files.read && desc->name);
    lone_map lone = {desc->files, .tiles = desc};
    tac_mistakes report = {0};
    tac_map_art art = {desc};
    tac_map_reader reader = {&lone.arena,  &report,  open_alone,           &lone,
                             &desc->files, has_type, desc->rules_revision, &art};
    tac_map_file *file = open_named(&reader, desc->name, NULL);
    const tac_map *map = file ? tac_map_read(&reader, file) : NULL;
    const tac_tile_map *tiles = NULL;
    if (art.error.status) tac_error_set(error, art.error.status, "%s", art.error.message);
    if (map && art.has_picture && !art.error.status) {
        tac_nav_map *grid = &art.map.grid;
        *grid = tac_map_grid(map);
        grid->blocked = tac_arena_copy(desc->arena, grid->blocked,
                                       tac_offset(map->height, tac_terrain_words(map->width)),
                                       sizeof *grid->blocked);
        art.map.tiles = TAC_ARENA_KEEP(desc->arena, art.tiles);
        art.map.tile_count = art.tiles.count;
        art.map.layers = TAC_ARENA_KEEP(desc->arena, art.layers);
        art.map.layer_count = art.layers.count;
        tiles = tac_arena_copy(desc->arena, &art.map, 1, sizeof art.map);
    }
    TAC_FREE(art.tiles.items, art.layers.items, art.objects.items);
    tac_names_free(&art.numbers);
    tac_mistakes_free(&report);
    tac_map_reader_free(&reader);
    tac_arena_free(&lone.arena);
    return tiles;
}

tac_nav_map tac_map_grid(const tac_map *map)
{
    return (tac_nav_map){map->width, map->height, TAC_ONE, (const int32_t *)map->blocked,
                         tac_terrain_words(map->width) * map->height};
}
