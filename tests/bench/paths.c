/* bench-paths: every row of Moving AI scenarios, by the engine's search and by plain A*. */
#include <math.h>
#include <stdio.h>

#include "base/limits.h"
#include "cli/options.h"
#include "cli/output.h"
#include "content/content.h"
#include "nav/flow.h"
#include "nav/path_search.h"
#include "plain_paths.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "timing.h"

enum { TURN_ROWS = 20 };

typedef struct outcome {
    double prepare_us, field_us;
    double ours_us, plain_us; /* for each row */
    double worst_error;       /* of either, from the published length */
} outcome;

static double microseconds_since(int64_t start) { return (double)(tac_clock_ns() - start) / 1e3; }

static void note_length(outcome *o, double length, tac_map_trip trip)
{
    o->worst_error = fmax(o->worst_error, fabs(length - (double)trip.length_millionths / 1e6));
}

static double length_of(const tac_cells *turns)
{
    double length = 0;
    for (int32_t i = 1; i < turns->count; i++) {
        int32_t dx = abs(turns->items[i].x - turns->items[i - 1].x);
        int32_t dy = abs(turns->items[i].y - turns->items[i - 1].y);
        length += abs(dx - dy) + sqrt(2) * tac_min(dx, dy);
    }
    return length;
}

/* Out to every cell that can be reached from the first row's goal. */
static double time_field(const tac_nav_grid *grid, tac_map_trip trip)
{
    tac_flow flow = {.cost_grid.simd = tac_simd_available()};
    int64_t start = tac_clock_ns();
    tac_flow_start(&flow, grid, (tac_cell){trip.goal_x, trip.goal_y});
    for (int32_t y = 0; y < grid->open->height; y += 8)
        for (int32_t x = 0; x < grid->open->width; x += 8)
            tac_flow_cost(&flow, (tac_cell){x, y}, TAC_FLOW_UNREACHED);
    double time = microseconds_since(start);
    tac_flow_free(&flow);
    return time;
}

static outcome measure(const tac_map *map, const tac_map_trip *trips, int32_t count)
{
    outcome o = {0};
    tac_bitmap open = {0};
    tac_nav_grid grid = {0};
    tac_path_search search = {0};
    int64_t start = tac_clock_ns();
    tac_bitmap_load_open(&open, map->width, map->height, (const int32_t *)map->blocked);
    tac_nav_grid_build(&grid, &open);
    o.prepare_us = microseconds_since(start);
    o.field_us = time_field(&grid, trips[0]);

    plain_paths *plain = plain_paths_create(map);
    for (int32_t first = 0; first < count; first += TURN_ROWS) {
        const tac_map_trip *end = trips + tac_min(first + TURN_ROWS, count);
        start = tac_clock_ns();
        for (const tac_map_trip *t = trips + first; t < end; t++) {
            tac_path_search_run(&search, &grid, (tac_cell){t->start_x, t->start_y},
                                (tac_cell){t->goal_x, t->goal_y});
            note_length(&o, length_of(&search.turns), *t);
        }
        o.ours_us += microseconds_since(start) / count;
        start = tac_clock_ns();
        for (const tac_map_trip *t = trips + first; t < end; t++)
            note_length(&o, plain_paths_find(plain, *t), *t);
        o.plain_us += microseconds_since(start) / count;
    }
    plain_paths_destroy(plain);
    tac_path_search_free(&search);
    tac_nav_grid_free(&grid);
    free(open.words);
    return o;
}

static void run_map(const char *path, bool json)
{
    tac_error error;
    tac_buffer name = {0};
    tac_buffer text = {0};
    tac_map *map = NULL;
    if (tac_file_read(path, TAC_MAX_CONTENT_BYTES, &text, &error)) {
        tac_bundle bundle = {.files = {&(tac_file){"map", tac_buffer_bytes(&text)}, 1}};
        map = tac_map_load(&(tac_content_desc){tac_bundle_files(&bundle), "map"}, &error);
    }
    tac_buffer_print(&name, "%s.scen", path);
    int32_t count = 0;
    const tac_map_trip *trips = NULL;
    if (map && tac_file_read(tac_buffer_text(&name), TAC_MAX_CONTENT_BYTES, &text, &error))
        trips = tac_map_read_trips(map, tac_buffer_text(&name), tac_buffer_bytes(&text), NULL,
                                   &count, &error);
    if (!trips) exit(tac_print_failure(json, &error));
    outcome o = count ? measure(map, trips, count) : (outcome){0};
    begin_row(json, path);
    printf(json ? ", \"rows\": %d, \"prepare_us\": %.0f, \"field_us\": %.0f, \"tactus_us\": %.2f, "
                  "\"plain_us\": %.2f, \"ratio\": %.1f, \"worst_error\": %.4f}\n"
                : " %5d %8.0f %7.0f %8.2f %8.1f %6.1f %7.4f\n",
           count, o.prepare_us, o.field_us, o.ours_us, o.plain_us,
           count ? o.plain_us / o.ours_us : 0, o.worst_error);
    tac_buffer_free(&text);
    tac_buffer_free(&name);
    tac_map_destroy(map);
}

int main(int argc, char **argv)
{
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        "scripts/bench paths", "MAP...", 1, 1000,
        "Times every row of each Moving AI map's MAP.scen, by jump point search "
        "and by plain A*, in turns."};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    if (!arguments.json)
        printf(
            "                                  microseconds      mean, each row           worst\n"
            "map                       rows  prepare   field   Tactus    plain  ratio   error\n");
    for (int32_t i = 0; i < arguments.count; i++) run_map(arguments.words[i], arguments.json);
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
