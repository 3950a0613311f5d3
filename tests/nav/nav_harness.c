/* Building maps and units for the navigator, and stepping them with no simulation. */
#include "nav_harness.h"

#include "base/random.h"

harness harness_create(int32_t width, int32_t height)
{
    return (harness){width, height,
                     tac_allocate(tac_offset((width + 31) / 32, height), sizeof(int32_t)),
                     .routing = {20000}};
}

void harness_destroy(harness *t)
{
    tac_nav_destroy(t->nav);
    free(t->blocked);
    free(t->units.items);
    free(t->obstacles.items);
}

static uint32_t *word_of(const harness *t, int32_t x, int32_t y)
{
    return (uint32_t *)&t->blocked[y * ((t->width + 31) / 32) + x / 32];
}

void harness_set_wall(harness *t, int32_t x, int32_t y, bool blocked)
{
    if (x < 0 || y < 0 || x >= t->width || y >= t->height) return;
    *word_of(t, x, y) = (*word_of(t, x, y) & ~(1U << x % 32)) | (uint32_t)blocked << x % 32;
}

bool harness_is_wall(const harness *t, int32_t x, int32_t y)
{
    return x < 0 || y < 0 || x >= t->width || y >= t->height || *word_of(t, x, y) >> x % 32 & 1;
}

static tac_xy middle_of(int32_t x, int32_t y)
{
    return (tac_xy){x * TAC_ONE + TAC_ONE / 2, y * TAC_ONE + TAC_ONE / 2};
}

tac_traveller *harness_add(harness *t, int32_t owner, int32_t x, int32_t y)
{
    tac_traveller unit = {t->units.count + 1,
                          owner,
                          owner,
                          true,
                          .at = middle_of(x, y),
                          .speed = TAC_ONE / 4,
                          .pace = TAC_ONE,
                          .radius = TAC_ONE * 3 / 8};
    TAC_APPEND(t->units, unit);
    return &t->units.items[t->units.count - 1];
}

void harness_send(tac_traveller *unit, int32_t x, int32_t y)
{
    unit->goal = middle_of(x, y);
    unit->going = true;
}

/* Returns the cells that are connected to one, as y * width + x, with the nearest first. */
static tac_ints flood(const harness *t, int32_t x, int32_t y)
{
    tac_ints cells = {0};
    bool *seen = tac_allocate(tac_offset(t->width, t->height), sizeof *seen);
    if (!harness_is_wall(t, x, y)) TAC_APPEND(cells, y * t->width + x);
    seen[y * t->width + x] = true;
    for (int32_t i = 0; i < cells.count; i++) {
        for (int32_t way = 0; way < 4; way++) {
            x = cells.items[i] % t->width + (way == 0) - (way == 1);
            y = cells.items[i] / t->width + (way == 2) - (way == 3);
            if (harness_is_wall(t, x, y) || seen[y * t->width + x]) continue;
            seen[y * t->width + x] = true;
            TAC_APPEND(cells, y * t->width + x);
        }
    }
    free(seen);
    return cells;
}

int32_t harness_add_army(harness *t, int32_t owner, int32_t x, int32_t y, int32_t count)
{
    int32_t first = t->units.count;
    tac_ints cells = flood(t, x, y);
    for (int32_t i = 0; i < count && i < cells.count; i++)
        harness_add(t, owner, cells.items[i] % t->width, cells.items[i] / t->width);
    free(cells.items);
    return first;
}

bool harness_connects(const harness *t, int32_t x0, int32_t y0, int32_t x1, int32_t y1)
{
    tac_ints cells = flood(t, x0, y0);
    bool found = false;
    for (int32_t i = 0; i < cells.count; i++) found |= cells.items[i] == y1 * t->width + x1;
    free(cells.items);
    return found;
}

static bool wall_entries(const harness *t, tac_xy from, tac_xy to)
{
    int32_t x[] = {from.x / TAC_ONE, to.x / TAC_ONE};
    int32_t y[] = {from.y / TAC_ONE, to.y / TAC_ONE};
    return !harness_is_wall(t, x[0], y[0]) &&
           (harness_is_wall(t, x[1], y[1]) ||
            (harness_is_wall(t, x[0], y[1]) && harness_is_wall(t, x[1], y[0])));
}

bool harness_step(harness *t)
{
    if (!t->nav || t->drops_cache) {
        tac_nav_destroy(t->nav);
        t->nav = tac_nav_create();
        tac_nav_set_simd(t->nav, !t->portable);
    }
    tac_nav_set_map(t->nav, &(tac_nav_map){t->width, t->height, TAC_ONE, t->blocked,
                                           (t->width + 31) / 32 * t->height, t->obstacles.items,
                                           t->obstacles.count});
    tac_nav_travel(t->nav, t->units.items, t->units.count, &t->routing, ++t->tick);
    bool any_goes = false;
    for (int32_t i = 0; i < t->units.count; i++) {
        tac_traveller *unit = &t->units.items[i];
        tac_xy to = {unit->at.x + unit->velocity.x, unit->at.y + unit->velocity.y};
        t->wall_entries += wall_entries(t, unit->at, to);
        unit->at = to;
        any_goes |= unit->going;
    }
    return any_goes;
}

int32_t harness_run(harness *t, int32_t last_tick)
{
    while (t->tick < last_tick && harness_step(t)) continue;
    int32_t arrived = 0;
    for (int32_t i = 0; i < t->units.count; i++) arrived += t->units.items[i].arrived;
    return arrived;
}

/* A random map has a yard at each end, and its walls between them. */
enum { WIDTH = 48, HEIGHT = 24, YARD = 12 };

static void scatter_walls(harness *t, tac_rng *rng)
{
    for (int32_t walls = tac_rng_between(rng, 10, 40); walls; walls--) {
        int32_t x = tac_rng_between(rng, YARD, WIDTH - YARD - 1);
        int32_t y = tac_rng_between(rng, 0, HEIGHT - 1);
        for (int32_t left = tac_rng_between(rng, 1, 8); left && x < WIDTH - YARD;
             left--, *(walls % 2 ? &x : &y) += 1)
            harness_set_wall(t, x, y, true);
    }
}

static void build_rooms(harness *t, tac_rng *rng)
{
    int32_t side = tac_rng_between(rng, 4, 8);
    for (int32_t x = YARD; x < WIDTH - YARD; x++)
        for (int32_t y = 0; y < HEIGHT; y++)
            harness_set_wall(t, x, y, (x - YARD) % side == 0 || y % side == 0);
    for (int32_t x = YARD; x < WIDTH - YARD; x += side) {
        for (int32_t y = 0; y < HEIGHT; y += side) {
            harness_set_wall(t, x, y + tac_rng_between(rng, 1, side - 1), false);
            harness_set_wall(t, x + tac_rng_between(rng, 1, side - 1), y, false);
        }
    }
}

/* The passages wander, so they have bends and junctions. */
static void dig_passages(harness *t, tac_rng *rng)
{
    for (int32_t x = YARD; x < WIDTH - YARD; x++)
        for (int32_t y = 0; y < HEIGHT; y++) harness_set_wall(t, x, y, true);
    for (int32_t passages = tac_rng_between(rng, 1, 3); passages; passages--) {
        int32_t y = tac_rng_between(rng, 0, HEIGHT - 2);
        int32_t extra = tac_rng_between(rng, 0, 3) / 3;
        for (int32_t x = YARD; x < WIDTH - YARD; x++) {
            int32_t to = tac_rng_between(rng, 0, 7) ? y : tac_rng_between(rng, 0, HEIGHT - 2);
            for (int32_t row = tac_min(y, to); row <= tac_max(y, to) + extra; row++)
                harness_set_wall(t, x, row, false);
            y = to;
        }
    }
}

/* Rivals who have arrived may rightly bar a way, so they are sent only to the yards. Friends give
 * way, and are sent anywhere. */
harness harness_random(uint64_t seed)
{
    static void (*const builders[])(harness *, tac_rng *) = {scatter_walls, build_rooms,
                                                             dig_passages};
    tac_rng rng = {seed};
    harness t = harness_create(WIDTH, HEIGHT);
    builders[seed % 3](&t, &rng);
    bool rivals = seed / 3 % 2;
    for (int32_t group = 0, groups = tac_rng_between(&rng, 2, 4); group < groups; group++) {
        int32_t x = tac_rng_between(&rng, 0, rivals ? YARD : WIDTH / 2);
        int32_t y = tac_rng_between(&rng, 0, HEIGHT - 1);
        int32_t goal_x = rivals ? WIDTH - 5 : tac_rng_between(&rng, WIDTH / 2, WIDTH - 1);
        int32_t goal_y = rivals ? 5 + 13 * (group / 2) : tac_rng_between(&rng, 0, HEIGHT - 1);
        if (group % 2) {
            x = WIDTH - 1 - x;
            goal_x = WIDTH - 1 - goal_x;
        }
        int32_t count = tac_rng_between(&rng, 3, 40);
        tac_fixed radius = TAC_ONE * tac_rng_between(&rng, 8, 15) / 32;
        tac_fixed speed = TAC_ONE * tac_rng_between(&rng, 2, 6) / 16;
        if (!harness_connects(&t, x, y, goal_x, goal_y)) continue;
        for (int32_t i = harness_add_army(&t, rivals ? group + 1 : 1, x, y, count);
             i < t.units.count; i++) {
            t.units.items[i].radius = radius;
            t.units.items[i].speed = speed;
            harness_send(&t.units.items[i], goal_x, goal_y);
        }
    }
    return t;
}
