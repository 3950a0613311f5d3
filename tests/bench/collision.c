/* bench-collision: bouncing balls against a plain grid in C, and a tick of a small shooter. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/random.h"
#include "cli/options.h"
#include "cli/output.h"
#include "content/content.h"
#include "plain_collision.h"
#include "timing.h"
#include <tactus/kit.h>

enum { TURNS = 7, WARM_UP_TICKS = 20, GIANT_ODDS = 1000, MAP_SIDE = 64 };

typedef struct layout {
    const char *name;
    double spacing;  /* between neighbours, whose radius is 0.375 */
    bool has_giants; /* one ball in GIANT_ODDS is 20 times as wide */
    bool is_split;   /* half of the balls are at each end of the world */
} layout;

static const char balls_game[] =
    "<game><types><type name='wall'><component class='Area'/><component class='Collider'>"
    "<shape value='box'/></component></type><type name='ball'><component class='Motion'/>"
    "<component class='Collider'><response value='bounce'/></component></type></types>"
    "<scenario name='s'><spawn type='ball' count='%d'/><spawn type='wall' count='8'/></scenario>"
    "</game>";

/* Eight players run about, and each fires every other tick. A bullet lasts until it hits. */
static const char shooter_game[] =
    "<game><components><component name='Run'>"
    "<field name='angle' type='fixed'/><set field='angle' to='random(6.28)' when='chance(0.05)'/>"
    "<set field='Motion.vx' to='cos(Run.angle) / 8'/><set field='Motion.vy' to='sin(Run.angle) / "
    "8'/>"
    "<spawn type='bullet' when='tick % 2 = 0'><component class='Position'><x value='Position.x'/>"
    "<y value='Position.y'/></component><component class='Motion'><vx value='Motion.vy * 4'/>"
    "<vy value='Motion.vx * -4'/></component><component class='Collider'><except value='self'/>"
    "</component></spawn></component>"
    "<component name='Spent'><on event='contact'><remove/></on></component></components><types>"
    "<type name='hero'><component class='Run'/><component class='Motion'/>"
    "<component class='Collider'/></type><type name='bullet'><component class='Spent'/>"
    "<component class='Motion'/><component class='Collider'><radius value='0.1'/><layers "
    "value='2'/>"
    "<response value='stop'/></component></type></types><scenario name='s'><map file='map.map'/>"
    "<spawn type='hero' count='8'><component class='Position'><x value='4 + 8 * index'/>"
    "<y value='32'/></component></spawn></scenario></game>";

static tac_sim *start(const char *xml, tac_bytes map)
{
    tac_file files[] = {{"game.xml", {(const uint8_t *)xml, strlen(xml)}}, {"map.map", map}};
    tac_bundle bundle = {.files = {files, map.size ? 2 : 1}};
    tac_error error;
    tac_content *content = tac_content_load(
        &(tac_content_desc){.files = tac_bundle_files(&bundle), .natives = tac_kit()}, &error);
    if (!content) exit(tac_print_failure(false, &error));
    return must_start(&(tac_sim_desc){.content = content, .seed = 1, .seats = 1});
}

static void finish(tac_sim *sim)
{
    tac_content *content = (tac_content *)tac_sim_content(sim);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
}

static void step_sim(void *sim) { tac_sim_step(sim, NULL, 0); }

/* Times the rivals in turns, by the processor time of this thread, and gives each its best turn. */
static void race_by_cpu(rival *rivals, int32_t count, int32_t ticks)
{
    for (int32_t turn = 0; turn <= TURNS; turn++) {
        for (rival *r = rivals; r < rivals + count; r++) {
            struct timespec times[2];
            clock_gettime(CLOCK_THREAD_CPUTIME_ID, &times[0]);
            for (int32_t t = 0; t < (turn ? ticks : WARM_UP_TICKS); t++) r->tick(r->subject);
            clock_gettime(CLOCK_THREAD_CPUTIME_ID, &times[1]);
            const double ns = ((double)(times[1].tv_sec - times[0].tv_sec) * 1e9 +
                               (double)(times[1].tv_nsec - times[0].tv_nsec)) /
                              ticks;
            if (turn <= 1 || ns < r->mean_ns) r->mean_ns = ns;
        }
    }
}

static void put(tac_world *world, tac_entity id, const char *field, double value)
{
    tac_world_set(world, id, tac_world_field(world, field), (tac_fixed)(value * TAC_ONE));
}

/* Puts four walls around the square whose top left is at (left, 0). */
static void enclose(tac_world *world, tac_entity first, double left, double side)
{
    for (int32_t i = 0; i < 4; i++) {
        const double edge = i % 2 ? side + 8 : -8;
        put(world, first + i, "Position.x", left + (i < 2 ? edge : side / 2));
        put(world, first + i, "Position.y", i < 2 ? side / 2 : edge);
        put(world, first + i, "Area.width", i < 2 ? 16 : side + 32);
        put(world, first + i, "Area.height", i < 2 ? side + 32 : 16);
    }
}

/* The balls start on a lattice, but in a shuffled order, as they would be after a while. */
static void place_balls(tac_world *world, const layout *l, plain_balls *plain, int32_t columns)
{
    const tac_entity first =
        tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID) - 7 - plain->count;
    const double lefts[2] = {l->is_split ? -30000 : 0, 30000};
    tac_rng rng = {1};
    for (int32_t i = 0; i < plain->count; i++) {
        const int32_t place = (int32_t)((int64_t)i * 7919 % plain->count);
        const int32_t spot = l->is_split ? place / 2 : place;
        const int32_t row = spot / columns;
        const double angle = tac_rng_between(&rng, 0, 6283) / 1000.0;
        const plain_ball ball = plain->balls[i] = (plain_ball){
            (float)((spot % columns + 0.5) * l->spacing), (float)((row + 0.5) * l->spacing),
            (float)(cos(angle) / 10), (float)(sin(angle) / 10)};
        put(world, first + i, "Position.x", lefts[l->is_split && place % 2] + ball.x);
        put(world, first + i, "Position.y", ball.y);
        put(world, first + i, "Motion.vx", ball.vx);
        put(world, first + i, "Motion.vy", ball.vy);
        if (l->has_giants && (!i || !tac_rng_between(&rng, 0, GIANT_ODDS - 1)))
            put(world, first + i, "Collider.radius", 7.5);
    }
    for (int32_t i = 0; i < 2; i++)
        enclose(world, first + plain->count + 4 * i, lefts[i], plain->side);
}

static void race_balls(const layout *l, int32_t count, bool json)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, balls_game, count);
    tac_sim *sim = start(tac_buffer_text(&xml), (tac_bytes){0});
    tac_buffer_free(&xml);
    const int32_t columns = (int32_t)ceil(sqrt(l->is_split ? count / 2.0 : count));
    plain_balls plain = plain_balls_create(count, 0.375F, (float)(columns * l->spacing));
    place_balls(tac_sim_tamper(sim), l, &plain, columns);

    const bool has_rival = !l->has_giants && !l->is_split;
    rival rivals[] = {{step_sim, sim}, {plain_balls_tick, &plain}};
    race_by_cpu(rivals, 1 + has_rival, tac_max(200000 / count, 2));
    const double ours = rivals[0].mean_ns / count;
    const double theirs = rivals[1].mean_ns / count;
    printf(json ? "{\"scene\":\"%s\",\"bodies\":%d,\"ns\":%.0f" : "%-10s %7d %8.0f", l->name, count,
           ours);
    if (has_rival)
        printf(json ? ",\"plain_ns\":%.0f,\"ratio\":%.1f" : " %8.0f %6.1f", theirs, ours / theirs);
    puts(json ? "}" : "");
    fflush(stdout);
    plain_balls_free(&plain);
    finish(sim);
}

static void roll_back(void *subject)
{
    tac_sim **sims = subject;
    tac_sim_copy(sims[1], sims[0]);
    for (int32_t t = 0; t < 8; t++) step_sim(sims[1]);
}

static void time_shooter(bool json)
{
    tac_buffer map = {0};
    tac_buffer_print(&map, "type octile\nheight %d\nwidth %d\nmap\n", MAP_SIDE, MAP_SIDE);
    for (int32_t y = 0; y < MAP_SIDE; y++)
        for (int32_t x = 0; x < MAP_SIDE; x++)
            tac_buffer_print(&map, "%c%s", x % 12 < 3 && y % 12 < 3 ? '@' : '.',
                             x == MAP_SIDE - 1 ? "\n" : "");
    tac_sim *sims[2] = {start(shooter_game, tac_buffer_bytes(&map))};
    tac_buffer_free(&map);
    sims[1] = must_start(&(tac_sim_desc){.content = tac_sim_content(sims[0]), .seats = 1});
    const tac_world *world = tac_sim_world(sims[0]);
    while (tac_world_tick(world) < 200 || abs(tac_world_entity_count(world) - 108) > 1)
        step_sim(sims[0]);

    rival rollback = {roll_back, sims};
    race_by_cpu(&rollback, 1, 500);
    printf(json ? "{\"scene\":\"shooter\",\"bodies\":%d,\"rollback_us\":%.1f}\n"
                : "\nA shooter with %d bodies on a map: a copy and 8 steps take %.1f us.\n",
           tac_world_entity_count(world), rollback.mean_ns / 1000);
    tac_sim_destroy(sims[1]);
    finish(sims[0]);
}

int main(int argc, char **argv)
{
    static const layout layouts[] = {
        {"sparse", 3}, {"crowded", 0.85}, {"giants", 3, true}, {"split", 3, false, true}};
    int32_t most = 100000;
    const tac_option options[] = {{"--most", "N", "The most balls (default: 100000).",
                                   .number = &most, .low = 0, .high = 100000},
                                  {0}};
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        "scripts/bench collision",
        "",
        0,
        0,
        "Times steps of bouncing balls, on one thread and without the hash, against a uniform grid "
        "in plain C. Then it times the rollback of a small shooter.",
        NULL,
        options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    if (!arguments.json)
        printf(
            "                   ns for each ball\nscene        balls   Tactus    plain  ratio\n");
    for (int32_t i = 0; i < TAC_COUNT(layouts); i++)
        for (int32_t count = 1000; count <= most; count *= 10)
            race_balls(&layouts[i], count, arguments.json);
    time_shooter(arguments.json);
    return 0;
}
