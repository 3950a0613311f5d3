/* Finding the way out of a wall, by a breadth-first search through the cells that a unit cannot
 * stand on to those that it can. The unit crosses as little as it must, and never enters terrain
 * from outside. No route is stored, since each step brings the chosen exit nearer, and so the next
 * tick's search chooses it again. */
#include "nav/escape.h"

#include <string.h>

enum {
    WINDOW_REACH = 32, /* a search stays within this many cells of the unit */
    WINDOW_SIDE = 2 * WINDOW_REACH + 1,
    BURIED_SLACK = 8, /* how many more steps through terrain a better exit is worth */
    MOST_EXITS = 16,
    MOST_OWN_OBSTACLES = 8,
};

/* What a search may cross, from the least to the most. The first two test the unit's whole square,
 * and the others only the cell that holds its centre. */
typedef enum crossing {
    OWN_OBSTACLES, /* the obstacles that it is inside already */
    ANY_OBSTACLE,
    NARROW_GAPS, /* where it is too wide, but its centre is clear of terrain */
    TERRAIN,
} crossing;

typedef struct box {
    tac_cell low, high;
} box;

/* The nearest exit into one region. An exit from terrain may instead lead into an obstacle or a
 * narrow gap, and then `region` is -1 minus the number of the terrain's region. */
typedef struct way_out {
    int32_t region, steps;
    tac_cell cell, first_step;
    /* 2 if the spawner is in the region, 1 if only obstacles separate the region from the unit's
     * origin, and otherwise 0. */
    int32_t preference;
    int32_t cells;
} way_out;

typedef struct escape_search {
    const tac_map_cache *map_cache;
    const tac_clearance *clearance;
    tac_clearance terrain;
    tac_xy at;
    /* The spawner's region on the unit's grid, and the origin's region of the terrain. Each may be
     * -1. */
    int32_t spawner_region, origin_region;

    crossing crosses;
    tac_cell start;
    box own_obstacles[MOST_OWN_OBSTACLES];
    int32_t own_obstacle_count;
    way_out exits[MOST_EXITS];
    int32_t exit_count;
} escape_search;

/* A cell that the search has reached, and the first step on the way to it. Both are relative to the
 * start. */
typedef struct visit {
    int8_t x, y, first_x, first_y;
} visit;

static void list_own_obstacles(escape_search *s)
{
    const tac_map_cache *map_cache = s->map_cache;
    int32_t size = s->clearance->size;
    for (int32_t i = 0;
         i < map_cache->obstacles.count && s->own_obstacle_count < MOST_OWN_OBSTACLES; i++) {
        tac_obstacle obstacle = map_cache->obstacles.items[i];
        box *b = &s->own_obstacles[s->own_obstacle_count];
        int64_t near = obstacle.size.x / 2 + (size + 1) * (int64_t)map_cache->cell_size;
        if (tac_magnitude((int64_t)obstacle.centre.x - s->at.x) <= near &&
            tac_map_cache_cells_under(map_cache, obstacle, &b->low, &b->high) &&
            b->low.x < s->start.x + size && b->high.x >= s->start.x &&
            b->low.y < s->start.y + size && b->high.y >= s->start.y)
            s->own_obstacle_count++;
    }
}

static bool is_in_own_obstacle(const escape_search *s, tac_cell cell)
{
    for (const box *b = s->own_obstacles; b < s->own_obstacles + s->own_obstacle_count; b++)
        if (cell.x >= b->low.x && cell.x <= b->high.x && cell.y >= b->low.y && cell.y <= b->high.y)
            return true;
    return false;
}

static bool may_cross(const escape_search *s, tac_cell cell)
{
    const tac_bitmap *terrain_open = &s->map_cache->terrain_open;
    int32_t size = s->crosses <= ANY_OBSTACLE ? s->clearance->size : 1;
    tac_cell last = {cell.x + size - 1, cell.y + size - 1};
    if (cell.x < 0 || cell.y < 0 || last.x >= terrain_open->width || last.y >= terrain_open->height)
        return false;
    if (s->crosses == TERRAIN) return !tac_bitmap_test(terrain_open, cell);
    if (!tac_bitmap_all_in_box(terrain_open, cell, last)) return false;
    for (tac_cell c = cell; s->crosses == OWN_OBSTACLES && c.y <= last.y; c.y++)
        for (c.x = cell.x; c.x <= last.x; c.x++)
            if (!tac_bitmap_test(&s->map_cache->open, c) && !is_in_own_obstacle(s, c)) return false;
    return true;
}

/* Converts a cell of the search to the matching cell of the unit's own grid. */
static tac_cell grid_cell(const escape_search *s, tac_cell cell)
{
    int32_t back = s->crosses <= ANY_OBSTACLE ? 0 : (s->clearance->size - 1) / 2;
    return (tac_cell){cell.x - back, cell.y - back};
}

/* Returns the position that the unit goes to in order to be in a cell of the search. */
static tac_xy place_in(const escape_search *s, tac_cell cell)
{
    tac_cell own = grid_cell(s, cell);
    return s->crosses <= ANY_OBSTACLE || tac_bitmap_test(s->clearance->grid->open, own)
               ? tac_clearance_inside(s->clearance, own, s->at)
               : tac_clearance_centre(&s->terrain, cell);
}

/* Returns whether the cell is an exit, and records it if it is the first into its region. */
static bool note_exit(escape_search *s, tac_cell cell, tac_cell first_step, int32_t steps)
{
    const tac_nav_grid *grid = s->clearance->grid;
    int32_t terrain_region = tac_nav_grid_region(s->terrain.grid, cell);
    way_out way = {tac_nav_grid_region(grid, grid_cell(s, cell)), steps, cell, first_step,
                   terrain_region == s->origin_region};
    if (terrain_region < 0 || (way.region < 0 && s->crosses != TERRAIN)) return false;
    if (way.region >= 0) {
        way.cells = grid->regions.items[way.region].cells;
        if (way.region == s->spawner_region) way.preference = 2;
    } else {
        /* From there the unit can still reach any region that lies within that region of the
         * terrain. */
        way.region = -1 - terrain_region;
        way.cells = s->terrain.grid->regions.items[terrain_region].cells;
        if (way.preference && s->spawner_region >= 0) way.preference = 2;
    }
    for (int32_t i = 0; i < s->exit_count; i++)
        if (s->exits[i].region == way.region) return true;
    if (s->exit_count < MOST_EXITS) s->exits[s->exit_count++] = way;
    return true;
}

/* Whether no exit that is yet to be found could be chosen over the last. */
static bool is_settled(const escape_search *s, int32_t steps)
{
    if (!s->exit_count) return false;
    const way_out *last = &s->exits[s->exit_count - 1];
    if (s->crosses == TERRAIN && steps > s->exits[0].steps + BURIED_SLACK) return true;
    if (s->spawner_region >= 0) return last->preference == 2;
    return (last->preference || s->origin_region < 0 || s->crosses != TERRAIN) &&
           2 * last->cells >= s->clearance->grid->largest_region;
}

/* Lists the four steps, starting with those toward which the unit is already off centre. Of two
 * ways that are equally long, the unit then keeps to the one that it has begun. */
static void order_steps(const escape_search *s, tac_cell steps[4])
{
    tac_xy centre =
        tac_clearance_centre(s->crosses <= ANY_OBSTACLE ? s->clearance : &s->terrain, s->start);
    tac_vector off = tac_vector_between(centre, s->at);
    bool upright = tac_magnitude(off.y) > tac_magnitude(off.x);
    steps[upright] = (tac_cell){off.x < 0 ? -1 : 1, 0};
    steps[!upright] = (tac_cell){0, off.y < 0 ? -1 : 1};
    for (int i = 0; i < 2; i++) steps[3 - i] = (tac_cell){-steps[i].x, -steps[i].y};
}

static void list_exits(escape_search *s)
{
    bool seen[WINDOW_SIDE][WINDOW_SIDE];
    visit queue[WINDOW_SIDE * WINDOW_SIDE];
    tac_cell steps[4];
    if (note_exit(s, s->start, s->start, 0)) return;
    memset(seen, 0, sizeof seen);
    order_steps(s, steps);
    seen[WINDOW_REACH][WINDOW_REACH] = true;
    queue[0] = (visit){0};
    for (int32_t at = 0, count = 1, ring_end = 1, depth = 1; at < count; at++) {
        if (at == ring_end) {
            ring_end = count;
            depth++;
        }
        for (int i = 0; i < 4; i++) {
            int32_t x = queue[at].x + steps[i].x;
            int32_t y = queue[at].y + steps[i].y;
            if (tac_max(abs(x), abs(y)) > WINDOW_REACH || seen[y + WINDOW_REACH][x + WINDOW_REACH])
                continue;
            seen[y + WINDOW_REACH][x + WINDOW_REACH] = true;
            tac_cell cell = {s->start.x + x, s->start.y + y};
            tac_cell first = at ? (tac_cell){queue[at].first_x, queue[at].first_y} : steps[i];
            if (is_settled(s, depth)) return;
            if (!note_exit(s, cell, (tac_cell){s->start.x + first.x, s->start.y + first.y},
                           depth) &&
                may_cross(s, cell))
                queue[count++] = (visit){(int8_t)x, (int8_t)y, (int8_t)first.x, (int8_t)first.y};
        }
    }
}

/* Among the exits with the highest preference, returns the nearest that does not lead into a
 * pocket, which is a region less than half the size of another. Returns NULL if there are no
 * exits. */
static const way_out *choose_exit(const escape_search *s)
{
    const way_out *largest = NULL;
    for (const way_out *e = s->exits; e < s->exits + s->exit_count; e++)
        if (!largest || e->preference > largest->preference ||
            (e->preference == largest->preference && e->cells > largest->cells))
            largest = e;
    for (const way_out *e = s->exits; largest && e < largest; e++)
        if (e->preference == largest->preference && 2 * e->cells >= largest->cells) return e;
    return largest;
}

static const way_out *search(escape_search *s, crossing crosses)
{
    s->crosses = crosses;
    s->start = tac_clearance_cell(crosses <= ANY_OBSTACLE ? s->clearance : &s->terrain, s->at);
    s->exit_count = 0;
    if (crosses == OWN_OBSTACLES) list_own_obstacles(s);
    if (may_cross(s, s->start)) list_exits(s);
    return choose_exit(s);
}

/* For a unit with no exit in the window: it goes straight to the nearest place that it can stand
 * on, unless that would take it into terrain. */
static tac_escape escape_far(const escape_search *s)
{
    tac_xy place = tac_clearance_nearest(s->clearance, s->at, s->at);
    tac_vector line = tac_vector_between(s->at, place);
    tac_cell cell = tac_clearance_cell(&s->terrain, s->at);
    int64_t parts = 2 * tac_vector_length(line) / s->map_cache->cell_size + 1;
    for (int64_t i = 1; i <= parts; i++) {
        tac_cell next =
            tac_clearance_cell(&s->terrain, tac_xy_moved(s->at, tac_vector_scale(line, i, parts)));
        if (!tac_bitmap_test(&s->map_cache->terrain_open, next) ||
            !tac_bitmap_test(&s->map_cache->terrain_open, (tac_cell){cell.x, next.y}))
            return (tac_escape){s->at, -1};
        cell = next;
    }
    return (tac_escape){
        place, tac_nav_grid_region(s->clearance->grid, tac_clearance_cell(s->clearance, place))};
}

/* Finds the way out for a unit whose centre is clear of terrain. */
static tac_escape escape_obstacles(escape_search *s)
{
    /* A unit that was spawned in a fence of obstacles may have to cross its spawner to get back. */
    const way_out *way = search(s, OWN_OBSTACLES);
    if (!way || (s->spawner_region >= 0 && way->preference < 2)) way = search(s, ANY_OBSTACLE);
    if (!way && !may_cross(s, s->start)) way = search(s, NARROW_GAPS);
    return way ? (tac_escape){place_in(s, way->first_step), way->region} : escape_far(s);
}

/* Finds the way out for a unit whose centre is in terrain. From deep inside it goes straight, to
 * its origin's side if that is not much farther. */
static tac_escape escape_terrain(escape_search *s)
{
    const tac_nav_grid *terrain = s->terrain.grid;
    tac_cell start = tac_clearance_cell(&s->terrain, s->at);
    tac_cell nearest;
    if (!tac_nav_grid_nearest(terrain, -1, start, start, &nearest)) return (tac_escape){s->at, -1};
    int32_t depth = abs(nearest.x - start.x) + abs(nearest.y - start.y);
    const way_out *way = depth <= BURIED_SLACK ? search(s, TERRAIN) : NULL;
    s->crosses = TERRAIN;
    tac_cell cell = way ? way->cell : nearest;
    if (!way && s->origin_region >= 0 &&
        tac_nav_grid_nearest(terrain, s->origin_region, start, start, &cell) &&
        abs(cell.x - start.x) + abs(cell.y - start.y) > depth + BURIED_SLACK)
        cell = nearest;
    tac_xy end = place_in(s, cell);
    tac_xy waypoint = way ? place_in(s, way->first_step) : end;
    s->at = end;
    int32_t region = tac_nav_grid_region(s->clearance->grid, grid_cell(s, cell));
    return (tac_escape){waypoint, region >= 0 ? region : escape_obstacles(s).region};
}

tac_escape tac_escape_find(tac_map_cache *map_cache, const tac_clearance *clearance, tac_xy at,
                           tac_origin origin)
{
    TAC_ASSERT(clearance->grid && clearance->cell_size == map_cache->cell_size);
    int32_t region = tac_nav_grid_region(clearance->grid, tac_clearance_cell(clearance, at));
    if (region >= 0) return (tac_escape){tac_clearance_nearest(clearance, at, at), region};

    escape_search s = {map_cache, clearance, tac_map_cache_terrain(map_cache), at, -1, -1};
    if (!tac_xy_is_zero(origin.at)) {
        s.origin_region =
            tac_nav_grid_region(s.terrain.grid, tac_clearance_cell(&s.terrain, origin.at));
        if (origin.is_spawner)
            s.spawner_region =
                tac_escape_find(map_cache, clearance, origin.at, (tac_origin){0}).region;
    }
    return tac_bitmap_test(&map_cache->terrain_open, tac_clearance_cell(&s.terrain, at))
               ? escape_obstacles(&s)
               : escape_terrain(&s);
}
