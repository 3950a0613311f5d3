/* tactus map path: shortest paths, by the search that units use. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/fixed.h"
#include "base/limits.h"
#include "nav/clearance.h"
#include "nav/search.h"
#include "platform/converter.h"
#include "platform/files.h"
#include "tool.h"

/* Published lengths are rounded. */
static const double TOLERANCE = 0.01;

typedef struct request {
    const char *scen, *from, *to;
    int32_t size;
    bool json;
} request;

static bool read_cell(const tac_map *map, const char *option, const char *text, tac_cell *cell,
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

static void put_cell(tac_json *line, const char *key, tac_cell cell)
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

/* Begins the line for the last search. */
static tac_json describe(const tac_search *search, tac_cell from, tac_cell to)
{
    tac_json line = tac_line_begin();
    put_cell(&line, "from", from);
    put_cell(&line, "to", to);
    if (search->turns.count)
        put_length(&line, "length", tac_search_length(search));
    else
        tac_json_null(&line, "length");
    tac_json_int(&line, "nodes", search->nodes);
    return line;
}

static int find_one(const request *r, const tac_map *map, const tac_ground *ground,
                    tac_search *search)
{
    tac_error error;
    tac_cell from;
    tac_cell to;
    if (!read_cell(map, "--from", r->from, &from, &error) ||
        !read_cell(map, "--to", r->to, &to, &error))
        return tac_report_failure(r->json, &error);
    bool found = tac_search_run(search, ground, from, to);
    tac_cells cells = {0};
    if (found) TAC_APPEND(cells, from);
    tac_search_trace(search, &cells);
    if (r->json) {
        tac_json line = describe(search, from, to);
        tac_json_begin_array(&line, "cells");
        for (int32_t i = 0; i < cells.count; i++) put_cell(&line, NULL, cells.items[i]);
        tac_json_end_array(&line);
        tac_line_print(&line);
    } else if (found) {
        printf("length %.3f:", tac_search_length(search));
        for (int32_t i = 0; i < cells.count; i++)
            printf(" %d,%d", cells.items[i].x, cells.items[i].y);
        printf("\n");
    } else {
        printf("no path: %s\n", !tac_bitmap_test(ground->open, from) ? "the start is blocked"
                                : !tac_bitmap_test(ground->open, to) ? "the goal is blocked"
                                                                     : "walls lie between the two");
    }
    free(cells.items);
    return found ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
}

/* Returns whether the length is the stated one. */
static bool report_trip(const request *r, const tac_search *search, tac_map_trip trip)
{
    double stated = (double)trip.length_millionths / 1e6;
    double length = tac_search_length(search);
    bool agrees =
        search->turns.count && length - stated <= TOLERANCE && stated - length <= TOLERANCE;
    if (r->json) {
        tac_json line = describe(search, (tac_cell){trip.start_x, trip.start_y},
                                 (tac_cell){trip.goal_x, trip.goal_y});
        put_length(&line, "stated", stated);
        tac_line_print(&line);
        return agrees;
    }
    printf("%d,%d to %d,%d: ", trip.start_x, trip.start_y, trip.goal_x, trip.goal_y);
    printf(search->turns.count ? "%.3f" : "no path", length);
    printf(agrees ? "\n" : " (the file says %.3f)\n", stated);
    return agrees;
}

static int find_all(const request *r, const tac_map *map, const tac_ground *ground,
                    tac_search *search)
{
    tac_error error;
    tac_buffer text = {0};
    tac_map_trips trips = {0};
    bool ok = tac_file_read(r->scen, TAC_MAX_CONTENT_BYTES, &text, &error) &&
              tac_map_read_trips(map, r->scen, tac_buffer_bytes(&text), tac_system_converter(),
                                 &trips, &error);
    int32_t found = 0;
    int32_t agreeing = 0;
    for (int32_t i = 0; ok && i < trips.count; i++) {
        tac_map_trip trip = trips.items[i];
        found += tac_search_run(search, ground, (tac_cell){trip.start_x, trip.start_y},
                                (tac_cell){trip.goal_x, trip.goal_y});
        agreeing += report_trip(r, search, trip);
    }
    if (ok && !r->json)
        printf("%d rows: %d with a path, %d of the stated length\n", trips.count, found, agreeing);
    tac_buffer_free(&text);
    free(trips.items);
    return !ok                   ? tac_report_failure(r->json, &error)
           : found < trips.count ? TAC_EXIT_NO
                                 : TAC_EXIT_SUCCESS;
}

static int answer(const request *r, const tac_map *map)
{
    tac_bitmap open = {0};
    tac_ground ground = {0};
    tac_search search = {0};
    tac_bitmap_load_open(&open, map->width, map->height, (const int32_t *)map->blocked);
    tac_bitmap_erode(&open, r->size);
    tac_ground_build(&ground, &open);
    int status = (r->scen ? find_all : find_one)(r, map, &ground, &search);
    tac_search_free(&search);
    tac_ground_free(&ground);
    free(open.words);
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
         .number = &r.size, .low = 1, .high = TAC_MAX_FOOTPRINT},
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
        return tac_report_failure(r.json, &error);
    }
    tac_map *map = map_open(arguments);
    if (!map) return arguments->status;
    int status = answer(&r, map);
    tac_map_destroy(map);
    return status;
}
