/* Running units in a simulation and checking them on every tick. The checks use floating point, and
 * none of the engine's geometry. */
#include "sim_harness.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "content/content.h"
#include "world/delta.h"
#include <tactus/kit.h>

enum { STILL_TICKS = 60 };

tac_sim *start_drill(const char *scenario, const char *params, int32_t seats)
{
    const char *source = getenv("TACTUS_SOURCE");
    char path[4096];
    snprintf(path, sizeof path, "%s/replays/drill", source ? source : ".");
    return start_sim(load_shipped(path, scenario, params), 1, seats);
}

tac_sim *start_game(const char *rows, const char *xml, int32_t seats)
{
    tac_buffer game = {0};
    tac_buffer map = {0};
    tac_buffer_print(&game,
                     "<game seat-type='player'><types><type name='player'><component class='Team'/>"
                     "</type><type name='walker'><component class='Travel'/></type><type "
                     "name='block'><component class='Obstacle'/></type></types>%s</game>",
                     xml);
    size_t width = rows ? strcspn(rows, "\n") : 0;
    if (rows)
        tac_buffer_print(&map, "type octile\nheight %zu\nwidth %zu\nmap\n%s",
                         strlen(rows) / (width + 1), width, rows);
    tac_file files[] = {{"game.xml", tac_buffer_bytes(&game)}, {"map.map", tac_buffer_bytes(&map)}};
    tac_bundle bundle = {.files = {files, rows ? 2 : 1}};
    tac_error error;
    tac_content *content = tac_content_load(
        &(tac_content_desc){.files = tac_bundle_files(&bundle), .natives = tac_kit()}, &error);
    cr_assert(content, "%s", error.message);
    tac_buffer_free(&game);
    tac_buffer_free(&map);
    return start_sim(content, 1, seats);
}

void put_value(tac_sim *sim, tac_entity entity, const char *field, int32_t value)
{
    int32_t number = tac_world_field(tac_sim_world(sim), field);
    cr_assert_geq(number, 0, "there is no field %s", field);
    tac_world_set(tac_sim_tamper(sim), entity, number, value);
}

void send_to(tac_sim *sim, tac_entity unit, double x, double y)
{
    put_value(sim, unit, "Travel.x", (int32_t)(x * TAC_ONE));
    put_value(sim, unit, "Travel.y", (int32_t)(y * TAC_ONE));
    put_value(sim, unit, "Travel.going", true);
}

double real_of(const tac_sim *sim, tac_entity entity, const char *field)
{
    const tac_world *world = tac_sim_world(sim);
    return (double)tac_world_get(world, entity, tac_world_field(world, field)) / TAC_ONE;
}

double distance_to(const tac_sim *sim, tac_entity unit, double x, double y)
{
    return hypot(real_of(sim, unit, "Position.x") - x, real_of(sim, unit, "Position.y") - y);
}

typedef struct unit {
    tac_entity id;
    double x, y, radius, speed, walked;
    bool in_wall;
    tac_buffer track;
} unit;

typedef struct scene {
    tac_sim *sim;
    TAC_ARRAY(unit) units;
    tac_ints obstacles;
    int32_t width, height;
    double cell_size;
    bool *blocked;
    bool draws;
} scene;

/* Returns whether anything has changed. */
static bool read_walls(scene *s)
{
    const tac_world *world = tac_sim_world(s->sim);
    int32_t field = tac_world_field(world, "Terrain.blocked");
    size_t size = tac_offset(s->width, s->height);
    bool *blocked = tac_allocate(size + 1, sizeof(bool));
    for (int32_t y = 0; y < s->height; y++) {
        for (int32_t x = 0; x < s->width; x++) {
            int32_t word =
                tac_world_get_item(world, TAC_WORLD_ID, field, y * ((s->width + 31) / 32) + x / 32);
            blocked[y * s->width + x] = (uint32_t)word >> x % 32 & 1;
        }
    }
    for (int32_t i = 0; i < s->obstacles.count; i++) {
        tac_entity id = s->obstacles.items[i];
        if (!tac_world_enabled(world, id, tac_schema_component(world->schema, "Obstacle")))
            continue;
        double x = real_of(s->sim, id, "Position.x") / s->cell_size - 0.5;
        double y = real_of(s->sim, id, "Position.y") / s->cell_size - 0.5;
        double across = real_of(s->sim, id, "Area.width") / s->cell_size / 2 + 0.5;
        double down = real_of(s->sim, id, "Area.height") / s->cell_size / 2 + 0.5;
        for (int32_t row = 0; row < s->height; row++)
            for (int32_t column = 0; column < s->width; column++)
                blocked[row * s->width + column] |=
                    fabs(column - x) < across && fabs(row - y) < down;
    }
    bool changed = !s->blocked || memcmp(blocked, s->blocked, size) != 0;
    free(s->blocked);
    s->blocked = blocked;
    return changed;
}

/* The manual lets a unit that is within an eighth of a whole number of cells wide graze a wall. */
static bool touches_wall(const scene *s, const unit *u)
{
    if (!s->width) return false;
    double radius = u->radius / s->cell_size;
    radius = fmin(radius, ceil(2 * radius) / 2 - 1.0 / 16) - 1e-4;
    double x = u->x / s->cell_size;
    double y = u->y / s->cell_size;
    for (int32_t row = (int32_t)floor(y - radius); row <= (int32_t)floor(y + radius); row++)
        for (int32_t column = (int32_t)floor(x - radius); column <= (int32_t)floor(x + radius);
             column++)
            if (row < 0 || column < 0 || row >= s->height || column >= s->width ||
                s->blocked[row * s->width + column])
                return true;
    return false;
}

static double deepest_overlap(const scene *s)
{
    double deepest = 0;
    for (const unit *a = s->units.items; a < s->units.items + s->units.count; a++) {
        for (const unit *b = s->units.items; b < a; b++) {
            double radii = a->radius + b->radius;
            if (fabs(a->x - b->x) < radii && fabs(a->y - b->y) < radii && !a->in_wall &&
                !b->in_wall)
                deepest = fmax(deepest, 1 - hypot(a->x - b->x, a->y - b->y) / radii);
        }
    }
    return deepest;
}

/* Returns whether any unit moved, or is still going. */
static bool follow_units(scene *s, bool first)
{
    bool walls_changed = read_walls(s);
    int32_t tick = tac_sim_world(s->sim)->tick;
    bool stirs = false;
    for (unit *u = s->units.items; u < s->units.items + s->units.count; u++) {
        double step = first ? 0 : distance_to(s->sim, u->id, u->x, u->y);
        cr_assert_leq(step, u->speed * 1.003, "tick %d: %d leaps %f", tick, u->id, step);
        u->walked += step;
        u->x = real_of(s->sim, u->id, "Position.x");
        u->y = real_of(s->sim, u->id, "Position.y");
        bool in_wall = touches_wall(s, u);
        cr_assert(!in_wall || u->in_wall || walls_changed,
                  "tick %d: %d walks into a wall at %f, %f", tick, u->id, u->x, u->y);
        u->in_wall = in_wall;
        stirs |= step > 0 || value_of(s->sim, u->id, "Travel.going");
        if (s->draws && (first || step > 0)) tac_buffer_print(&u->track, "%.2f,%.2f ", u->x, u->y);
    }
    return stirs;
}

static void draw(const scene *s, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.svg", getenv("TACTUS_TRACKS"), name);
    FILE *file = fopen(path, "w");
    cr_assert(file, "cannot write %s", path);
    double cell = s->width ? s->cell_size : 1;
    fprintf(file, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %g %g'>\n",
            cell * (s->width ? s->width : 64), cell * (s->width ? s->height : 40));
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            if (s->blocked[y * s->width + x])
                fprintf(file, "<rect x='%g' y='%g' width='%g' height='%g'/>\n", x * cell, y * cell,
                        cell, cell);
    for (unit *u = s->units.items; u < s->units.items + s->units.count; u++) {
        const char *colour = tac_world_owner(tac_sim_world(s->sim), u->id) % 2 ? "red" : "blue";
        fprintf(file,
                "<g stroke='%s' stroke-width='%g' fill='none'><polyline opacity='0.3' points='%s'/>"
                "<circle cx='%g' cy='%g' r='%g' fill='%s'/></g>\n",
                colour, cell / 16, tac_buffer_text(&u->track), u->x, u->y, u->radius,
                value_of(s->sim, u->id, "Travel.arrived") ? "gold" : "silver");
    }
    fprintf(file, "</svg>\n");
    fclose(file);
}

static scene open_scene(tac_sim *sim)
{
    const tac_world *world = tac_sim_world(sim);
    scene s = {sim, .draws = getenv("TACTUS_TRACKS") != NULL};
    s.width = tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.width"));
    s.height = tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.height"));
    s.cell_size = real_of(sim, TAC_WORLD_ID, "Terrain.cell_size");
    for (tac_entity id = 1; id <= tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID); id++) {
        if (tac_world_has(world, id, tac_schema_component(world->schema, "Obstacle")))
            TAC_APPEND(s.obstacles, id);
        if (tac_world_has(world, id, tac_schema_component(world->schema, "Travel")))
            TAC_APPEND(s.units, (unit){id, .radius = real_of(sim, id, "Travel.radius"),
                                       .speed = real_of(sim, id, "Travel.speed") *
                                                real_of(sim, id, "Travel.pace")});
    }
    return s;
}

/* A world at rest changes in nothing but its tick, so its delta is only the byte that ends it. */
static void check_silence(tac_sim *sim)
{
    tac_delta_writer *view = tac_delta_writer_create(tac_sim_world(sim), TAC_FILTER_ALL);
    tac_buffer deltas = {0};
    for (int32_t tick = 0; tick < 20; tick++) {
        run_ticks(sim, 1);
        tac_delta_writer_advance(view, tac_sim_world(sim), &deltas);
    }
    cr_assert_eq(deltas.size, 20, "units at rest cost %zu bytes in 20 ticks", deltas.size);
    tac_buffer_free(&deltas);
    tac_delta_writer_destroy(view);
}

outcome run_until_still(tac_sim *sim, int32_t most_ticks, const char *name)
{
    scene s = open_scene(sim);
    outcome o = {.units = s.units.count};
    follow_units(&s, true);
    for (int32_t tick = 1; tick <= o.ticks + STILL_TICKS && o.ticks <= most_ticks; tick++) {
        run_ticks(sim, 1);
        if (follow_units(&s, false)) o.ticks = tick;
        o.overlap_resting = deepest_overlap(&s);
        o.overlap_moving = fmax(o.overlap_moving, o.overlap_resting);
    }
    if (s.draws) draw(&s, name);
    for (unit *u = s.units.items; u < s.units.items + s.units.count; u++) {
        cr_assert(!u->in_wall, "%s: %d ends in a wall", name, u->id);
        o.arrived += value_of(sim, u->id, "Travel.arrived");
        o.longest_walk = fmax(o.longest_walk, u->walked);
        tac_buffer_free(&u->track);
    }
    if (s.draws)
        fprintf(stderr, "%s: %d of %d arrived in %d ticks; overlap %.2f, at rest %.2f; walk %.1f\n",
                name, o.arrived, o.units, o.ticks, o.overlap_moving, o.overlap_resting,
                o.longest_walk);
    cr_assert_leq(o.ticks, most_ticks, "%s: they have not come to rest", name);
    check_silence(sim);
    free(s.units.items);
    free(s.obstacles.items);
    free(s.blocked);
    return o;
}
