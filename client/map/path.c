/* tactus map path: shortest paths, by the search that units use. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/fixed.h"
#include "base/limits.h"
#include "platform/converter.h"
#include "platform/files.h"
#include "tool.h"
#include <tactus/nav.h>

/* Published lengths are rounded. */
static const double TOLERANCE = 0.01;

typedef struct request {
    const char *scen, *from, *to;
    int32_t size;
    bool json;
} request;

typedef struct map_cell {
    int32_t x, y;
} map_cell;

/* The answer for one start and goal. */
typedef struct cell_path {
    map_cell from, to;
    tac_nav_path_status status;
    TAC_ARRAY(map_cell) cells; /* both ends included; empty if there is no path */
    double length;             /* in cells */
    int32_t nodes;
} cell_path;

static int32_t sign(int32_t value) { return (value > 0) - (value < 0); }

/* Cells are one unit wide here, so the unit's centre is one radius right of and below its top left
 * cell. The length is summed again because a tac_fixed has fewer places than are printed. */
static void find_path(tac_nav *nav, int32_t size, cell_path *path)
{
    const tac_fixed radius = size * TAC_ONE / 2;
    path->status = tac_nav_find_path(
        nav, (tac_xy){path->from.x * TAC_ONE + radius, path->from.y * TAC_ONE + radius},
        (tac_xy){path->to.x * TAC_ONE + radius, path->to.y * TAC_ONE + radius}, radius);
    path->nodes = tac_nav_path_nodes(nav);
    int32_t count = 0;
    const tac_xy *corners = tac_nav_path_corners(nav, &count);
    map_cell at = path->from;
    int32_t steps[2] = {0, 0}; /* straight, and diagonal */
    path->cells.count = 0;
    if (count) TAC_APPEND(path->cells, at);
    for (int32_t i = 1; i < count; i++) {
        map_cell to = {(corners[i].x - radius) / TAC_ONE, (corners[i].y - radius) / TAC_ONE};
        while (at.x != to.x || at.y != to.y) {
            steps[at.x != to.x && at.y != to.y]++;
            at = (map_cell){at.x + sign(to.x - at.x), at.y + sign(to.y - at.y)};
            TAC_APPEND(path->cells, at);
        }
    }
    path->length = steps[0] + sqrt(2) * steps[1];
}

static bool read_cell(const tac_nav_map *map, const char *option, const char *text, map_cell *cell,
                      tac_error *error)
{
    const char *comma = strchr(text, ',');
    if (!comma || !tac_int_parse(text, (size_t)(comma - text), &cell->x) ||
        !tac_int_parse(comma + 1, strlen(comma + 1), &cell->y))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "%s takes a cell such as 12,40, not '%s'", option,
                        text);
    return (cell->x >= 0 && cell->y >= 0 && cell->x < map->width && cell->y < map->height) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "%s %s is off the map, which is %d by %d cells", option,
                    text, map->width, map->height);
}

static void put_cell(tac_json *line, const char *key, map_cell cell)
{
    tac_json_begin_array(line, key);
    tac_json_int(line, NULL, cell.x);
    tac_json_int(line, NULL, cell.y);
    tac_json_end_array(line);
}

static void put_length(tac_json *line, const char *key, double length)
{
    char text[32];
    snprintf(text, sizeof text, "%.6f", length);
    tac_json_raw(line, key, text);
}

/* Begins a line of JSON about the path. */
static tac_json describe(const cell_path *path)
{
    tac_json line = tac_line_begin();
    put_cell(&line, "from", path->from);
    put_cell(&line, "to", path->to);
    if (path->cells.count)
        put_length(&line, "length", path->length);
    else
        tac_json_null(&line, "length");
    tac_json_int(&line, "nodes", path->nodes);
    return line;
}

static int find_one(const request *r, tac_map *map, tac_nav *nav, cell_path *path)
{
    tac_nav_map grid = tac_map_grid(map);
    static const char *const reasons[] = {[TAC_NAV_PATH_START_BLOCKED] = "the start is blocked",
                                          [TAC_NAV_PATH_GOAL_BLOCKED] = "the goal is blocked",
                                          [TAC_NAV_PATH_UNREACHABLE] = "walls lie between the two"};
    tac_error error;
    if (!read_cell(&grid, "--from", r->from, &path->from, &error) ||
        !read_cell(&grid, "--to", r->to, &path->to, &error))
        return tac_print_failure(r->json, &error);
    find_path(nav, r->size, path);
    const map_cell *cells = path->cells.items;
    if (r->json) {
        tac_json line = describe(path);
        tac_json_begin_array(&line, "cells");
        for (int32_t i = 0; i < path->cells.count; i++) put_cell(&line, NULL, cells[i]);
        tac_json_end_array(&line);
        tac_line_print(&line);
    } else if (path->cells.count) {
        printf("length %.3f:", path->length);
        for (int32_t i = 0; i < path->cells.count; i++) printf(" %d,%d", cells[i].x, cells[i].y);
        printf("\n");
    } else {
        printf("no path: %s\n", reasons[path->status]);
    }
    return path->cells.count ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
}

/* Returns whether the length is the stated one. */
static bool report_trip(const request *r, const cell_path *path, double stated)
{
    bool agrees = path->cells.count && fabs(path->length - stated) <= TOLERANCE;
    if (r->json) {
        tac_json line = describe(path);
        put_length(&line, "stated", stated);
        tac_line_print(&line);
        return agrees;
    }
    printf("%d,%d to %d,%d: ", path->from.x, path->from.y, path->to.x, path->to.y);
    printf(path->cells.count ? "%.3f" : "no path", path->length);
    printf(agrees ? "\n" : " (the file says %.3f)\n", stated);
    return agrees;
}

static int find_all(const request *r, tac_map *map, tac_nav *nav, cell_path *path)
{
    tac_error error;
    tac_buffer text = {0};
    int32_t count = 0;
    const tac_map_trip *trips = NULL;
    if (tac_file_read(r->scen, TAC_MAX_CONTENT_BYTES, &text, &error))
        trips = tac_map_read_trips(map, r->scen, tac_buffer_bytes(&text), tac_system_converter(),
                                   &count, &error);
    bool ok = trips != NULL;
    int32_t found = 0;
    int32_t agreeing = 0;
    for (int32_t i = 0; ok && i < count; i++) {
        tac_map_trip trip = trips[i];
        path->from = (map_cell){trip.start_x, trip.start_y};
        path->to = (map_cell){trip.goal_x, trip.goal_y};
        find_path(nav, r->size, path);
        found += path->status == TAC_NAV_PATH_FOUND;
        agreeing += report_trip(r, path, (double)trip.length_millionths / 1e6);
    }
    if (ok && !r->json)
        printf("%d rows: %d with a path, %d of the stated length\n", count, found, agreeing);
    tac_buffer_free(&text);
    return !ok             ? tac_print_failure(r->json, &error)
           : found < count ? TAC_EXIT_NO
                           : TAC_EXIT_SUCCESS;
}

static int answer(const request *r, tac_map *map)
{
    tac_nav *nav = tac_nav_create();
    cell_path path = {0};
    tac_nav_map grid = tac_map_grid(map);
    tac_nav_set_map(nav, &grid);
    int status = (r->scen ? find_all : find_one)(r, map, nav, &path);
    free(path.cells.items);
    tac_nav_destroy(nav);
    return status;
}

int map_path(tac_arguments *arguments)
{
    request r = {.size = 1};
    const tac_option options[] = {
        {"--from", "X,Y", "The cell to start from. The top left is 0,0.", .text = &r.from},
        {"--to", "X,Y", "The cell to go to.", .text = &r.to},
        {"--scen", "FILE", "Find a path for each row of a Moving AI .scen file.", .text = &r.scen},
        {"--size", "N",
         "For a unit N cells wide, whose top left is on the cells given (default: 1).",
         .number = &r.size, .low = 1, .high = TAC_NAV_MAX_UNIT_CELLS},
        {0},
    };
    const tac_usage usage = {
        "tactus map path",
        "FILE",
        1,
        1,
        "Finds shortest paths, with eight neighbours and no cutting of corners. "
        "Lengths are in cells. Exits 1 if any has no path.",
        "  tactus map path town.tmx --from 3,4 --to 40,31\n"
        "  tactus map path arena.map --scen arena.map.scen --json\n",
        options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    r.json = arguments->json;
    if (r.scen ? r.from || r.to : !r.from || !r.to) {
        tac_error error;
        tac_error_set(&error, TAC_ERROR_USAGE, "give either --from and --to, or --scen");
        return tac_print_failure(r.json, &error);
    }
    tac_map *map = map_open(arguments);
    if (!map) return arguments->status;
    int status = answer(&r, map);
    tac_map_destroy(map);
    return status;
}
