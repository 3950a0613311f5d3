/* bench-march: an army is given one order to cross a map, and timed until it has come to rest. */
#include <stdio.h>

#include "base/limits.h"
#include "base/random.h"
#include "base/sort.h"
#include "cli/options.h"
#include "cli/output.h"
#include "content/content.h"
#include "nav/clearance.h"
#include "nav/flow.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "timing.h"
#include "world/delta.h"
#include <tactus/kit.h>

enum { FIRST_UNIT = 2, SETTING_OFF_TICKS = 100, STEADY_TICKS = 800 };
enum { LARGE_SIDE = 2048, LARGE_TICKS = 200 };

static const char game[] =
    "<game seat-type='player'>"
    "<types><type name='player'/><type name='unit'><component class='Travel'/></type></types>"
    "<commands><command name='move'><units has='Travel' max='16384'/>"
    "<arg name='x' type='fixed'/><arg name='y' type='fixed'/><set field='Travel.x' to='x'/>"
    "<set field='Travel.y' to='y'/><set field='Travel.going' to='true'/></command></commands>"
    "<scenario name='march'><map file='map.map' cell-size='1'/><spawn type='unit' owner='1' "
    "count='%d'/>"
    "</scenario></game>";

typedef struct outcome {
    int32_t ticks, arrived, in_walls;
    double mean_ms, p999_ms, worst_ms;
    double bytes, steady_bytes; /* to a mirror, for each unit and tick */
} outcome;

static tac_sim *start(tac_bytes map, int32_t count)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, count);
    tac_file files[] = {{"game.xml", tac_buffer_bytes(&xml)}, {"map.map", map}};
    tac_bundle bundle = {.files = {files, 2}};
    tac_error error;
    tac_content *content = tac_content_load(
        &(tac_content_desc){.files = tac_bundle_files(&bundle), .natives = tac_kit()}, &error);
    if (!content) exit(tac_print_failure(false, &error));
    tac_buffer_free(&xml);
    return must_start(&(tac_sim_desc){.content = content, .seed = 1, .seats = 1});
}

static int32_t get(const tac_world *world, tac_entity unit, const char *field)
{
    return tac_world_get(world, unit, tac_world_field(world, field));
}

static bool is_less(const void *a, const void *b)
{
    return *(const int64_t *)a < *(const int64_t *)b;
}

/* Stands a unit in each of the cells that are the shortest walk from a point a tenth of the way
 * along the map's diagonal, a little off centre. Returns the goal, which is nine tenths along. */
static tac_xy muster(tac_sim *sim, const tac_clearance *clearance, int32_t count)
{
    const tac_nav_grid *grid = clearance->grid;
    int32_t width = grid->open->width;
    int32_t height = grid->open->height;
    tac_cell middle = {width / 2, height / 2};
    tac_cell ends[2] = {{width / 10, height / 10}, {width * 9 / 10, height * 9 / 10}};
    tac_nav_grid_nearest(grid, -1, middle, middle, &middle);
    for (int i = 0; i < 2; i++)
        tac_nav_grid_nearest(grid, tac_nav_grid_region(grid, middle), ends[i], middle, &ends[i]);

    tac_flow flow = {.cost_grid.simd = tac_simd_available()};
    tac_flow_start(&flow, grid, ends[0]);
    int64_t *cells = tac_allocate(tac_offset(width, height), sizeof *cells);
    int32_t found = 0;
    for (uint32_t limit = 128 * TAC_STRAIGHT; found < count && limit < INT32_MAX; limit *= 2) {
        found = 0;
        for (int32_t i = 0; i < width * height; i++) {
            uint32_t cost = tac_flow_cost(&flow, (tac_cell){i % width, i / width}, limit);
            if (cost != TAC_FLOW_UNREACHED) cells[found++] = (int64_t)cost << 24 | i;
        }
    }
    tac_sort(cells, found, sizeof *cells, is_less, NULL);
    tac_world *world = tac_sim_tamper(sim);
    for (int32_t i = 0; i < count; i++) {
        int32_t cell = (int32_t)(cells[i % tac_max(found, 1)] & 0xFFFFFF);
        tac_xy at = tac_clearance_centre(clearance, (tac_cell){cell % width, cell / width});
        uint32_t lot = (uint32_t)i * 0x9E3779B1U;
        tac_world_set(world, FIRST_UNIT + i, tac_world_field(world, "Position.x"),
                      at.x + (int32_t)(lot >> 18) - 8192);
        tac_world_set(world, FIRST_UNIT + i, tac_world_field(world, "Position.y"),
                      at.y + (int32_t)(lot * lot >> 18) - 8192);
    }
    free(cells);
    tac_flow_free(&flow);
    return tac_clearance_centre(clearance, ends[1]);
}

static bool any_stirs(const tac_world *world, int32_t count)
{
    const int32_t fields[] = {tac_world_field(world, "Travel.going"),
                              tac_world_field(world, "Motion.vx"),
                              tac_world_field(world, "Motion.vy")};
    for (int32_t i = 0; i < 3 * count; i++)
        if (tac_world_get(world, FIRST_UNIT + i / 3, fields[i % 3])) return true;
    return false;
}

/* The time of a tick is its command, its step and its hash. The first tick, which prepares the map,
 * is timed too, and the order comes on the second. */
static outcome march(tac_sim *sim, int32_t count, tac_xy goal, int32_t most_ticks)
{
    const tac_world *world = tac_sim_world(sim);
    tac_entity *units = tac_allocate((size_t)count, sizeof *units);
    for (int32_t i = 0; i < count; i++) units[i] = FIRST_UNIT + i;
    tac_command order = {tac_command_kind(world, "move"), 1, 0, 2, {goal.x, goal.y}, count, units};
    tac_delta_writer *view =
        tac_delta_writer_create(world, tac_view_filter_of_seat(world->schema, 1));
    int64_t *times = tac_allocate((size_t)most_ticks, sizeof *times);
    tac_buffer delta = {0};
    outcome o = {0};
    for (; o.ticks < most_ticks && (o.ticks < 2 || any_stirs(world, count)); o.ticks++) {
        int64_t before = tac_clock_ns();
        tac_sim_step(sim, &order, o.ticks == 1);
        tac_sim_hash(sim);
        times[o.ticks] = tac_clock_ns() - before;
        o.mean_ms += (double)times[o.ticks] / 1e6;
        delta.size = 0;
        tac_delta_writer_advance(view, world, &delta);
        o.bytes += (double)delta.size / count;
        if (o.ticks >= SETTING_OFF_TICKS && o.ticks < SETTING_OFF_TICKS + STEADY_TICKS)
            o.steady_bytes += (double)delta.size / count / STEADY_TICKS;
    }
    tac_sort(times, o.ticks, sizeof *times, is_less, NULL);
    int32_t near_worst = o.ticks - 1 - o.ticks / 1000;
    o.mean_ms /= o.ticks;
    o.bytes /= o.ticks;
    o.p999_ms = (double)times[near_worst] / 1e6;
    o.worst_ms = (double)times[o.ticks - 1] / 1e6;
    tac_buffer_free(&delta);
    tac_delta_writer_destroy(view);
    free(times);
    free(units);
    return o;
}

static void run_map(const char *label, tac_bytes bytes, int32_t count, int32_t most_ticks,
                    bool json)
{
    tac_sim *sim = start(bytes, count);
    const tac_world *world = tac_sim_world(sim);
    tac_bitmap open = {0};
    tac_nav_grid grid = {0};
    tac_bitmap_load_open(
        &open, get(world, TAC_WORLD_ID, "Terrain.width"),
        get(world, TAC_WORLD_ID, "Terrain.height"),
        tac_world_values(world, 0, tac_world_field(world, "Terrain.blocked")).values);
    tac_nav_grid_build(&grid, &open);
    tac_clearance clearance =
        tac_clearance_measure(get(world, FIRST_UNIT, "Travel.radius"), TAC_ONE);
    clearance.grid = &grid;

    outcome o = march(sim, count, muster(sim, &clearance, count), most_ticks);
    for (tac_entity unit = FIRST_UNIT; unit < FIRST_UNIT + count; unit++) {
        o.arrived += get(world, unit, "Travel.arrived");
        o.in_walls += !tac_clearance_fits(
            &clearance, (tac_xy){get(world, unit, "Position.x"), get(world, unit, "Position.y")});
    }
    begin_row(json, label);
    printf(json ? ", \"ticks\": %d, \"arrived\": %d, \"in_walls\": %d, \"mean_ms\": %.2f, "
                  "\"p999_ms\": %.2f, \"worst_ms\": %.2f, \"mirror_bytes\": %.3f, "
                  "\"steady_bytes\": %.3f}\n"
                : " %6d %7d %8d %6.2f %6.2f %6.2f %7.3f %7.3f\n",
           o.ticks, o.arrived, o.in_walls, o.mean_ms, o.p999_ms, o.worst_ms, o.bytes,
           o.steady_bytes);
    fflush(stdout);
    tac_nav_grid_free(&grid);
    free(open.words);
    tac_content *content = (tac_content *)tac_sim_content(sim);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
}

typedef bool wall_rule(int32_t x, int32_t y);

static bool no_walls(int32_t x, int32_t y) { return x < 0 || y < 0; }

/* Squares of 8 cells, of which a fifth are blocked. */
static bool rocks(int32_t x, int32_t y)
{
    return tac_mix64((uint64_t)(y / 8) << 32 | (uint32_t)(x / 8)) % 5 == 0;
}

/* Rooms of 64 cells, with a door of 8 somewhere in each wall. */
static bool rooms(int32_t x, int32_t y)
{
    uint64_t doors = tac_mix64((uint64_t)(y / 64) << 32 | (uint32_t)(x / 64));
    return (x % 64 == 0 && y % 64 / 8 != (int32_t)(doors % 8)) ||
           (y % 64 == 0 && x % 64 / 8 != (int32_t)(doors / 8 % 8));
}

/* Walls across the map, open at each end in turn, so that a path passes through most of it. */
static bool bends(int32_t x, int32_t y)
{
    return y % 256 == 255 && (y / 256 % 2 ? x >= 64 : x < LARGE_SIDE - 64);
}

static void run_drawn_map(const char *label, wall_rule *is_wall, int32_t side, int32_t count,
                          int32_t most_ticks, bool json)
{
    tac_buffer text = {0};
    tac_buffer_print(&text, "type octile\nheight %d\nwidth %d\nmap\n", side, side);
    for (int32_t y = 0; y < side; y++) {
        for (int32_t x = 0; x < side; x++) tac_buffer_byte(&text, is_wall(x, y) ? '@' : '.');
        tac_buffer_byte(&text, '\n');
    }
    run_map(label, tac_buffer_bytes(&text), count, most_ticks, json);
    tac_buffer_free(&text);
}

int main(int argc, char **argv)
{
    int32_t count = 10000;
    int32_t ticks = 100000;
    const tac_option options[] = {
        {"--count", "N", "How many units (default: 10000).", .number = &count, .low = 1,
         .high = TAC_MAX_UNITS},
        {"--ticks", "N", "Stop after this many ticks (default: 100000).", .number = &ticks,
         .low = 1, .high = 1000000},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        "scripts/bench march",
        "[MAP...]",
        0,
        1000,
        "Orders an army from one corner of each Moving AI map to the other, and "
        "times each tick, on one thread and with its hash, until all lie still. "
        "With no map, it crosses open ground of 512 by 512, and then times the first 200 ticks "
        "on four maps of 2,048 by 2,048.",
        NULL,
        options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    if (!arguments.json)
        printf(
            "                                                      ms, each tick    mirror bytes\n"
            "map                       ticks arrived in walls   mean  99.9%%  worst     all  "
            "steady\n");
    tac_buffer text = {0};
    tac_error error;
    for (int32_t i = 0; i < arguments.count; i++) {
        if (!tac_file_read(arguments.words[i], TAC_MAX_CONTENT_BYTES, &text, &error))
            return tac_print_failure(arguments.json, &error);
        run_map(arguments.words[i], tac_buffer_bytes(&text), count, ticks, arguments.json);
    }
    if (!arguments.count) {
        run_drawn_map("open", no_walls, 512, count, ticks, arguments.json);
        ticks = tac_min(ticks, LARGE_TICKS);
        run_drawn_map("open 2048", no_walls, LARGE_SIDE, count, ticks, arguments.json);
        run_drawn_map("rocks 2048", rocks, LARGE_SIDE, count, ticks, arguments.json);
        run_drawn_map("rooms 2048", rooms, LARGE_SIDE, count, ticks, arguments.json);
        run_drawn_map("bends 2048", bends, LARGE_SIDE, count, ticks, arguments.json);
    }
    tac_buffer_free(&text);
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
