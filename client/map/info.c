/* tactus map info: what a map holds. */
#include <inttypes.h>
#include <stdio.h>

#include "tool.h"

static void print_json(const tac_map *map)
{
    tac_json line = tac_line_begin();
    tac_json_int(&line, "width", map->width);
    tac_json_int(&line, "height", map->height);
    tac_json_int(&line, "blocked", tac_map_count_blocked(map));
    tac_json_int(&line, "tiles", map->tile_count);
    tac_json_int(&line, "objects", map->object_count);
    tac_json_int(&line, "starts", map->start_count);
    tac_json_bool(&line, "infinite", map->infinite);
    if (map->infinite) {
        tac_json_int(&line, "left", map->left);
        tac_json_int(&line, "top", map->top);
        tac_json_int(&line, "stated_width", map->stated_width);
        tac_json_int(&line, "stated_height", map->stated_height);
    }
    tac_line_print(&line);
}

static void print_summary(const tac_map *map)
{
    int32_t blocked = tac_map_count_blocked(map);
    printf("size     %d by %d cells\n", map->width, map->height);
    if (map->infinite)
        printf("origin   cell %d,%d of an infinite map, whose tiles give the size\n", map->left,
               map->top);
    printf("blocked  %d (%.1f%%)\n", blocked, 100.0 * blocked / map->width / map->height);
    printf("tiles    %" PRId64 "\n", map->tile_count);
    printf("objects  %d\n", map->object_count);
    printf("starts   %d\n", map->start_count);
}

int map_info(tac_arguments *arguments)
{
    const tac_usage usage = {
        "tactus map info",
        "FILE",
        1,
        1,
        "Reads a Tiled .tmx or .tmj, or a Moving AI .map, and counts its cells, tiles and objects. "
        "Every mistake is reported with its place.",
        "  tactus map info arena.tmx\n"};
    tac_map *map = tac_options_parse(&usage, arguments) ? map_open(arguments) : NULL;
    if (!map) return arguments->status;
    if (arguments->json)
        print_json(map);
    else
        print_summary(map);
    tac_map_destroy(map);
    return TAC_EXIT_SUCCESS;
}
