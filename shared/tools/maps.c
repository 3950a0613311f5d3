/* Describing a map file, and showing the map that the generator makes from a seed. */
#include <inttypes.h>

#include "content/maps/map.h"
#include "logic/generator.h"
#include "match/report.h"
#include <tactus/tools.h>

static void write_summary(const tac_map *map, tac_json *line)
{
    tac_json_int(line, "width", map->width);
    tac_json_int(line, "height", map->height);
    tac_json_int(line, "blocked", tac_map_count_blocked(map));
    tac_json_int(line, "tiles", map->tile_count);
    tac_json_int(line, "objects", map->object_count);
    tac_json_int(line, "starts", map->start_count);
    tac_json_bool(line, "infinite", map->infinite);
    if (map->infinite) {
        tac_json_int(line, "left", map->left);
        tac_json_int(line, "top", map->top);
        tac_json_int(line, "stated_width", map->stated_width);
        tac_json_int(line, "stated_height", map->stated_height);
    }
}

static void print_summary(const tac_map *map, tac_buffer *out)
{
    int32_t blocked = tac_map_count_blocked(map);
    tac_buffer_print(out, "size     %d by %d cells\n", map->width, map->height);
    if (map->infinite)
        tac_buffer_print(out, "origin   cell %d,%d of an infinite map, whose tiles give the size\n",
                         map->left, map->top);
    tac_buffer_print(out, "blocked  %d (%.1f%%)\n", blocked,
                     100.0 * blocked / map->width / map->height);
    tac_buffer_print(out, "tiles    %" PRId64 "\n", map->tile_count);
    tac_buffer_print(out, "objects  %d\n", map->object_count);
    tac_buffer_print(out, "starts   %d\n", map->start_count);
}

tac_report *tac_map_describe(const tac_map *map)
{
    tac_report *report = tac_report_begin();
    write_summary(map, &report->json);
    print_summary(map, &report->text);
    return tac_report_end(report, true);
}

/* Returns one row in Moving AI's letters. A start is 'S', which that format reads as open
 * ground. */
static const char *draw_row(const tac_terrain *terrain, int32_t y, tac_buffer *row)
{
    const uint32_t *words = terrain->blocked + tac_offset(y, tac_terrain_words(terrain->width));
    row->size = 0;
    uint8_t *letters = tac_buffer_reserve(row, (size_t)terrain->width);
    row->size = (size_t)terrain->width;
    for (int32_t x = 0; x < terrain->width; x++)
        letters[x] = words[x / 32] >> x % 32 & 1 ? '@' : '.';
    for (int32_t i = 0; i < terrain->start_count; i++)
        if (tac_fixed_floor(terrain->starts[i].y) == y)
            letters[tac_fixed_floor(terrain->starts[i].x)] = 'S';
    return tac_buffer_text(row);
}

static void write_terrain(const tac_terrain *terrain, tac_buffer *row, tac_json *line)
{
    tac_json_int(line, "width", terrain->width);
    tac_json_int(line, "height", terrain->height);
    tac_json_begin_array(line, "starts");
    for (int32_t i = 0; i < terrain->start_count; i++) {
        tac_json_begin_object(line, NULL);
        tac_json_fixed(line, "x", terrain->starts[i].x);
        tac_json_fixed(line, "y", terrain->starts[i].y);
        tac_json_end_object(line);
    }
    tac_json_end_array(line);
    tac_json_begin_array(line, "rows");
    for (int32_t y = 0; y < terrain->height; y++)
        tac_json_text(line, NULL, draw_row(terrain, y, row));
    tac_json_end_array(line);
}

static bool check_range(const char *name, int32_t value, int32_t low, int32_t high,
                        tac_error *error)
{
    return (value >= low && value <= high) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "the %s must be from %d to %d, not %d", name, low, high,
                    value);
}

tac_report *tac_map_generate(uint64_t seed, int32_t seats, int32_t size, int32_t cover,
                             tac_error *error)
{
    tac_recipe recipe = TAC_DEFAULT_RECIPE;
    if (size != TAC_NONE) recipe.size = size;
    if (cover != TAC_NONE) recipe.cover = cover;
    if (!check_range("seats", seats, TAC_RECIPE_MIN_SEATS, TAC_RECIPE_MAX_SEATS, error) ||
        !check_range("size", recipe.size, TAC_RECIPE_MIN_SIZE, TAC_MAX_MAP_SIDE, error) ||
        !check_range("cover", recipe.cover, 0, TAC_RECIPE_MAX_COVER, error))
        return NULL;
    tac_arena memory = {0};
    tac_buffer row = {0};
    tac_terrain terrain = {.cell_size = TAC_ONE};
    recipe.clearing = tac_min(recipe.clearing, tac_recipe_widest(&recipe));
    tac_generate(&recipe, seed, seats, &memory, &terrain);

    tac_report *report = tac_report_begin();
    write_terrain(&terrain, &row, &report->json);
    tac_buffer_print(&report->text, "type octile\nheight %d\nwidth %d\nmap\n", terrain.height,
                     terrain.width);
    for (int32_t y = 0; y < terrain.height; y++)
        tac_buffer_print(&report->text, "%s\n", draw_row(&terrain, y, &row));
    tac_buffer_free(&row);
    tac_arena_free(&memory);
    return tac_report_end(report, true);
}
