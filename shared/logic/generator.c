/* Draws a generated map. Everything is drawn with discs, and each disc is drawn once for each seat,
 * rotated about the centre. Half and quarter turns are exact on the grid, and other turns are right
 * to the nearest cell. Points are measured in cells from the centre. */
#include "logic/generator.h"

#include "base/random.h"

enum {
    /* Along a road, each cell that the middle line touches has its eight neighbours open: they are
     * at most 1.42 + 0.71 + half a step from the centre of some disc. */
    ROAD_RADIUS = 5 * TAC_ONE / 2,
    ROAD_STEP = TAC_ONE / 2,
    MARGIN = 4 * TAC_ONE, /* between the rim and the middle of a road */
    SITE_TRIES = 1000,
    LAYOUT_TRIES = 8,
    FILL_ROUNDS = 8,
};

/* The flags of a cell. Rock is never drawn over ground that has been cleared. */
typedef enum cell { ROCK = 1, CLEARED = 2, REACHED = 4 } cell;

typedef struct canvas {
    int32_t size, seats;
    tac_fixed half;
    bool square;   /* the corners are alike for all seats, so the map needs no round rim */
    int32_t exact; /* how many of the turns are exact: 1, 2 or 4 */
    tac_location turns[TAC_RECIPE_MAX_SEATS]; /* cosines and sines */
    uint8_t *cells;
    int32_t rock;
    tac_rng rng;
} canvas;

static tac_location polar(tac_location from, tac_fixed angle, tac_fixed length)
{
    return (tac_location){from.x + tac_fixed_multiply(length, tac_fixed_cos(angle)),
                          from.y + tac_fixed_multiply(length, tac_fixed_sin(angle))};
}

static tac_fixed distance(tac_location a, tac_location b)
{
    return tac_fixed_distance(a.x, a.y, b.x, b.y);
}
static int32_t cell_at(const canvas *c, tac_fixed place)
{
    return tac_fixed_floor(place + c->half);
}
static tac_fixed middle_of(const canvas *c, int32_t cell_number)
{
    return cell_number * TAC_ONE + TAC_ONE / 2 - c->half;
}

/* Rotates a point of seat 0 to its counterpart for another seat. With `snap`, the result is in the
 * middle of its cell. */
static tac_location copy_for(const canvas *c, int32_t seat, tac_location p, bool snap)
{
    int32_t inexact = c->seats / c->exact;
    tac_location turn = c->turns[seat % inexact];
    p = (tac_location){tac_fixed_multiply(p.x, turn.x) - tac_fixed_multiply(p.y, turn.y),
                       tac_fixed_multiply(p.x, turn.y) + tac_fixed_multiply(p.y, turn.x)};
    if (snap) p = (tac_location){middle_of(c, cell_at(c, p.x)), middle_of(c, cell_at(c, p.y))};
    for (int32_t quarters = seat / inexact * 4 / c->exact; quarters; quarters--)
        p = (tac_location){-p.y, p.x};
    return p;
}

static bool within(int64_t x, int64_t y, int64_t radius)
{
    return x * x + y * y <= radius * radius;
}

static bool inside_rim(const canvas *c, tac_location p, tac_fixed margin)
{
    tac_fixed reach = c->half - margin;
    return c->square ? abs(p.x) <= reach && abs(p.y) <= reach
                     : reach >= 0 && within(p.x, p.y, reach);
}

static void draw_disc(canvas *c, tac_location centre, tac_fixed radius, cell kind)
{
    for (int32_t seat = 0; seat < c->seats; seat++) {
        tac_location p = copy_for(c, seat, centre, false);
        int32_t right = tac_min(cell_at(c, p.x + radius), c->size - 1);
        int32_t bottom = tac_min(cell_at(c, p.y + radius), c->size - 1);
        for (int32_t y = tac_max(cell_at(c, p.y - radius), 0); y <= bottom; y++) {
            for (int32_t x = tac_max(cell_at(c, p.x - radius), 0); x <= right; x++) {
                if (!within(middle_of(c, x) - p.x, middle_of(c, y) - p.y, radius)) continue;
                uint8_t *flags = &c->cells[y * c->size + x];
                if (*flags & CLEARED) continue;
                c->rock += (kind == ROCK) - (*flags & ROCK);
                *flags = (uint8_t)kind;
            }
        }
    }
}

static void draw_rim(canvas *c)
{
    for (int32_t y = 0; y < c->size; y++) {
        for (int32_t x = 0; x < c->size; x++) {
            if (inside_rim(c, (tac_location){middle_of(c, x), middle_of(c, y)}, 0)) continue;
            c->rock += c->cells[y * c->size + x] != ROCK;
            c->cells[y * c->size + x] = ROCK;
        }
    }
}

static tac_fixed roll(canvas *c, tac_fixed low, tac_fixed high)
{
    return tac_rng_between(&c->rng, low, high);
}

/* Draws ridges of rock until they cover that percentage. Each takes a random walk, with a varying
 * width. A larger map has wider ridges. */
static void draw_ridges(canvas *c, int32_t cover)
{
    int64_t ground = (int64_t)c->size * c->size - c->rock;
    int64_t wanted = c->rock + ground * cover / 100;
    tac_fixed thin = TAC_ONE + c->half / 96;
    while (c->rock < wanted) {
        tac_location p = {roll(c, -c->half, c->half)};
        p.y = roll(c, -c->half, c->half);
        tac_fixed heading = roll(c, -TAC_PI, TAC_PI);
        tac_fixed radius = roll(c, thin, 2 * thin);
        for (int32_t steps = roll(c, 4, 16); steps && c->rock < wanted; steps--) {
            draw_disc(c, p, radius, ROCK);
            heading += roll(c, -TAC_ONE / 2, TAC_ONE / 2);
            radius = tac_min(tac_max(radius + roll(c, -thin / 3, thin / 3), thin), 5 * thin / 2);
            p = polar(p, heading, 2 * radius / 3);
        }
    }
}

static void draw_lane(canvas *c, tac_location from, tac_location to)
{
    int64_t steps = distance(from, to) / ROAD_STEP + 1;
    for (int64_t i = 0; i <= steps; i++)
        draw_disc(c,
                  (tac_location){from.x + (tac_fixed)((to.x - from.x) * i / steps),
                                 from.y + (tac_fixed)((to.y - from.y) * i / steps)},
                  ROAD_RADIUS, CLEARED);
}

/* Draws a winding road, by moving its midpoint aside and doing the same for each half. */
static void draw_road(canvas *c, tac_location from, tac_location to, int bends)
{
    if (!bends) {
        draw_lane(c, from, to);
        return;
    }
    tac_location middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    tac_fixed aside = roll(c, -TAC_ONE / 4, TAC_ONE / 4);
    tac_location bend = {middle.x + tac_fixed_multiply(to.y - from.y, aside),
                         middle.y - tac_fixed_multiply(to.x - from.x, aside)};
    if (inside_rim(c, bend, MARGIN)) middle = bend;
    draw_road(c, from, middle, bends - 1);
    draw_road(c, middle, to, bends - 1);
}

/* On a square, the starts lie towards the corners. */
static tac_location choose_start(canvas *c)
{
    tac_fixed angle = c->square ? TAC_PI / 4 + roll(c, -TAC_PI / 16, TAC_PI / 16) : 0;
    angle += c->square ? roll(c, 0, 3) * (TAC_PI / 2) : roll(c, -TAC_PI, TAC_PI);
    return copy_for(c, 0, polar((tac_location){0}, angle, c->half / 100 * (c->square ? 90 : 72)),
                    true);
}

/* Whether the site at index `count` is nearest to its own start, and clear of the earlier sites and
 * of every seat's copies. */
static bool site_fits(const canvas *c, const tac_recipe *recipe, tac_location start,
                      const tac_location *sites, int32_t count)
{
    tac_location p = sites[count];
    const tac_site *site = &recipe->sites[count];
    tac_fixed from_start = distance(p, start);
    if (from_start < site->near * TAC_ONE || from_start > site->far * TAC_ONE ||
        !inside_rim(c, p, site->room * TAC_ONE + MARGIN))
        return false;
    for (int32_t seat = 0; seat < c->seats; seat++) {
        if (seat && distance(p, copy_for(c, seat, start, false)) < from_start + 3 * TAC_ONE)
            return false;
        /* Rounding to cells may bring two copies closer than their originals. */
        tac_fixed slack = c->square ? 0 : 3 * TAC_ONE / 2;
        for (int32_t i = 0; i < count + (seat > 0); i++) {
            tac_location other = copy_for(c, seat, sites[i], false);
            if (within(p.x - other.x, p.y - other.y,
                       (site->room + recipe->sites[i].room) * TAC_ONE + slack - 1))
                return false;
        }
    }
    return true;
}

static bool choose_site(canvas *c, const tac_recipe *recipe, tac_location start,
                        tac_location *sites, int32_t count)
{
    const tac_site *site = &recipe->sites[count];
    for (int tries = 0; tries < SITE_TRIES; tries++) {
        tac_fixed angle = roll(c, -TAC_PI, TAC_PI);
        tac_fixed length = roll(c, site->near * TAC_ONE, site->far * TAC_ONE);
        sites[count] = copy_for(c, 0, polar(start, angle, length), true);
        if (site_fits(c, recipe, start, sites, count)) return true;
    }
    return false;
}

/* Early sites may leave no room for later ones, so a layout that fails is begun again. Returns -1,
 * or the site at which the last attempt failed. */
static int32_t choose_sites(canvas *c, const tac_recipe *recipe, tac_location start,
                            tac_location *sites)
{
    int32_t count = 0;
    for (int tries = 0; tries < LAYOUT_TRIES && count < recipe->site_count; tries++) {
        count = 0;
        while (count < recipe->site_count && choose_site(c, recipe, start, sites, count)) count++;
    }
    return count < recipe->site_count ? count : -1;
}

/* Whether a cell or any of its eight neighbours is of a kind. Off the map is rock. */
static bool near_has(const canvas *c, int32_t x, int32_t y, cell kind)
{
    for (int32_t j = y - 1; j <= y + 1; j++) {
        for (int32_t i = x - 1; i <= x + 1; i++) {
            bool off = i < 0 || j < 0 || i >= c->size || j >= c->size;
            if ((off ? ROCK : c->cells[j * c->size + i]) & kind) return true;
        }
    }
    return false;
}

/* Whether a unit three cells wide fits at the cell, and the flood has not reached it yet. */
static bool is_unvisited(const canvas *c, int32_t place)
{
    return !(c->cells[place] & (ROCK | REACHED)) &&
           !near_has(c, place % c->size, place / c->size, ROCK);
}

/* Marks where such a unit can go from the centre. It never reaches the outermost cells. */
static void flood(canvas *c)
{
    for (int32_t i = 0; i < c->size * c->size; i++) c->cells[i] &= ROCK | CLEARED;
    tac_ints open = {0};
    TAC_APPEND(open, c->size / 2 * c->size + c->size / 2);
    while (open.count) {
        int32_t here = open.items[--open.count];
        const int32_t neighbours[] = {here - 1, here + 1, here - c->size, here + c->size};
        for (int32_t i = 0; i < TAC_COUNT(neighbours); i++) {
            if (!is_unvisited(c, neighbours[i])) continue;
            c->cells[neighbours[i]] |= REACHED;
            TAC_APPEND(open, neighbours[i]);
        }
    }
    free(open.items);
}

/* Rounding may leave a pocket of ground connected for one seat and cut off for another. So a pocket
 * that is cut off anywhere is filled for every seat. Returns false if there was none. */
static bool fill_pockets(canvas *c)
{
    tac_ints pockets = {0};
    for (int32_t i = 0; i < c->size * c->size; i++)
        if (!c->cells[i] && is_unvisited(c, i)) TAC_APPEND(pockets, i);
    for (int32_t i = 0; i < pockets.count; i++)
        draw_disc(c,
                  (tac_location){middle_of(c, pockets.items[i] % c->size),
                                 middle_of(c, pockets.items[i] / c->size)},
                  TAC_ONE, ROCK);
    free(pockets.items);
    return pockets.count;
}

/* Returns the blocked cells. Only ground that such a unit can touch stays open, which leaves no
 * pockets and no cracks. */
static const uint32_t *keep_reachable(canvas *c, tac_arena *memory)
{
    flood(c);
    for (int round = 0; !c->square && round < FILL_ROUNDS && fill_pockets(c); round++) flood(c);
    int32_t words = tac_terrain_words(c->size);
    uint32_t *blocked = TAC_ARENA_NEW(memory, uint32_t, c->size * words);
    for (int32_t y = 0; y < c->size; y++)
        for (int32_t x = 0; x < c->size; x++)
            blocked[y * words + x / 32] |= (uint32_t)!near_has(c, x, y, REACHED) << x % 32;
    return blocked;
}

/* Returns each seat's copies of the points, seat by seat, in world units. */
static const tac_location *copy_for_seats(const canvas *c, const tac_location *points,
                                          int32_t count, tac_fixed cell_size, tac_arena *memory)
{
    tac_location *copies = TAC_ARENA_NEW(memory, tac_location, c->seats * count);
    for (int32_t i = 0; i < c->seats * count; i++) {
        tac_location p = copy_for(c, i / count, points[i % count], true);
        copies[i] = (tac_location){tac_fixed_multiply(p.x + c->half, cell_size),
                                   tac_fixed_multiply(p.y + c->half, cell_size)};
    }
    return copies;
}

int32_t tac_generate(const tac_recipe *recipe, uint64_t seed, int32_t seats, tac_arena *memory,
                     tac_terrain *terrain)
{
    TAC_ASSERT(seats >= TAC_RECIPE_MIN_SEATS && seats <= TAC_RECIPE_MAX_SEATS);
    int32_t size = tac_recipe_size(recipe, seats);
    canvas c = {size,
                seats,
                size * (TAC_ONE / 2),
                .square = 4 % seats == 0,
                .exact = seats % 2   ? 1
                         : seats % 4 ? 2
                                     : 4,
                .rng = {tac_random_key(seed, tac_random_site("map", 0), 0, (uint32_t)seats)}};
    for (int32_t seat = 0; seat < seats; seat++)
        c.turns[seat] = seat ? polar((tac_location){0}, 2 * TAC_PI * seat / seats, TAC_ONE)
                             : (tac_location){TAC_ONE, 0};
    tac_location start = choose_start(&c);
    tac_location *sites = TAC_ARENA_NEW(memory, tac_location, recipe->site_count);
    int32_t crowded = choose_sites(&c, recipe, start, sites);
    if (crowded >= 0) return crowded;

    c.cells = tac_allocate(tac_offset(c.size, c.size), 1);
    draw_rim(&c);
    draw_ridges(&c, recipe->cover);
    draw_disc(&c, (tac_location){0}, c.half / 8 + ROAD_RADIUS, CLEARED);
    draw_disc(&c, start, (recipe->clearing + 1) * TAC_ONE, CLEARED);
    draw_road(&c, start, (tac_location){0}, 2);
    draw_road(&c, start, copy_for(&c, 1, start, false), 3);
    for (int32_t i = 0; i < recipe->site_count; i++) {
        draw_disc(&c, sites[i], (recipe->sites[i].room + 2) * TAC_ONE, CLEARED);
        draw_road(&c, start, sites[i], 1);
    }
    draw_rim(&c);

    terrain->width = terrain->height = c.size;
    terrain->blocked = keep_reachable(&c, memory);
    terrain->starts = copy_for_seats(&c, &start, 1, terrain->cell_size, memory);
    terrain->start_count = seats;
    terrain->sites = copy_for_seats(&c, sites, recipe->site_count, terrain->cell_size, memory);
    terrain->site_count = recipe->site_count;
    free(c.cells);
    return -1;
}
