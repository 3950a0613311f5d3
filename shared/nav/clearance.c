/* Testing a unit's square against the walls, where it stands and along a line, and finding places
 * where it fits. */
#include "nav/clearance.h"

tac_clearance tac_clearance_measure(tac_fixed radius, tac_fixed cell_size)
{
    int64_t size =
        tac_clamp((2 * (int64_t)radius + cell_size - 1) / cell_size, 1, TAC_NAV_MAX_UNIT_CELLS);
    int64_t shift = (size - 1) * cell_size / 2;
    /* A sixteenth of a cell is spared on each side, so that a unit need not be exactly in line to
     * enter a gap of its own width. */
    int64_t half = tac_clamp(radius - shift, 0, (int64_t)cell_size * 7 / 16);
    int32_t bits = cell_size & (cell_size - 1) ? -1 : __builtin_ctz((uint32_t)cell_size);
    return (tac_clearance){NULL, (int32_t)size, cell_size, (tac_fixed)shift, (tac_fixed)half, bits};
}

static tac_vector shifted(const tac_clearance *c, tac_xy at)
{
    return (tac_vector){(int64_t)at.x - c->shift, (int64_t)at.y - c->shift};
}

/* Returns the cell that holds a shifted coordinate, which is under 2^32. Anything before the map is
 * in cell -1. */
static int32_t cell_of(const tac_clearance *c, int64_t coordinate)
{
    uint32_t cell = tac_clearance_to_cells(c, coordinate);
    return coordinate < 0 ? -1 : cell < INT16_MAX ? (int32_t)cell : INT16_MAX;
}

tac_cell tac_clearance_cell(const tac_clearance *clearance, tac_xy at)
{
    const tac_bitmap *open = clearance->grid->open;
    tac_vector v = shifted(clearance, at);
    return (tac_cell){(int32_t)tac_clamp(cell_of(clearance, v.x), 0, open->width - 1),
                      (int32_t)tac_clamp(cell_of(clearance, v.y), 0, open->height - 1)};
}

tac_xy tac_clearance_centre(const tac_clearance *clearance, tac_cell cell)
{
    int64_t size = clearance->cell_size;
    int64_t offset = size / 2 + clearance->shift;
    return tac_xy_of((tac_vector){cell.x * size + offset, cell.y * size + offset});
}

/* Whether a row is open under every square whose centre is between `a` and `b`. */
static inline bool row_is_open(const tac_clearance *c, const tac_bitmap *open, int32_t row,
                               int64_t a, int64_t b)
{
    int32_t first = cell_of(c, (a < b ? a : b) - c->half);
    int32_t last = cell_of(c, (a < b ? b : a) + c->half);
    return row >= 0 && row < open->height && first >= 0 && last < open->width &&
           tac_bitmap_all(open, row, first, last);
}

/* It goes through the rows that the line crosses, or the columns if they are fewer. In each, it
 * tests the cells that the square touches while it touches that row. */
bool tac_clearance_can_walk(const tac_clearance *clearance, tac_xy from, tac_xy to)
{
    if (!clearance->grid) return true;
    tac_vector a = shifted(clearance, from);
    tac_vector b = shifted(clearance, to);
    if (a.x < 0 || a.y < 0 || b.x < 0 || b.y < 0) return false;
    bool steep = tac_magnitude(b.y - a.y) > tac_magnitude(b.x - a.x);
    if (steep) {
        a = (tac_vector){a.y, a.x};
        b = (tac_vector){b.y, b.x};
    }
    int32_t step = b.y < a.y ? -1 : 1;
    int64_t rise = (b.y - a.y) * step;
    int64_t half = clearance->half;
    int32_t last = cell_of(clearance, b.y + step * half);
    for (int32_t row = cell_of(clearance, a.y - step * half); row != last + step; row += step) {
        int64_t edge = ((int64_t)(row + (step < 0)) * clearance->cell_size - a.y) * step;
        int64_t enters = tac_clamp(edge - half, 0, rise);
        int64_t leaves = tac_clamp(edge + clearance->cell_size + half, 0, rise);
        if (!row_is_open(clearance, &clearance->grid->open[steep], row,
                         rise ? a.x + (b.x - a.x) * enters / rise : a.x,
                         rise ? a.x + (b.x - a.x) * leaves / rise : b.x))
            return false;
    }
    return true;
}

/* Returns how much of a move along one axis can be made before a wall. */
static inline tac_fixed slide_along(const tac_clearance *c, tac_xy at, int axis, tac_fixed move)
{
    tac_vector v = shifted(c, at);
    int32_t step = move < 0 ? -1 : 1;
    int64_t front = (axis ? v.y : v.x) + (int64_t)step * c->half;
    int64_t across = axis ? v.x : v.y;
    int32_t last = cell_of(c, tac_clamp(front + move, -1, UINT32_MAX));
    for (int32_t line = cell_of(c, front); line != last; line += step)
        if (!row_is_open(c, &c->grid->open[!axis], line + step, across, across))
            return (tac_fixed)((int64_t)(line + (step > 0)) * c->cell_size - (step > 0) - front);
    return move;
}

tac_xy tac_clearance_slide(const tac_clearance *clearance, tac_xy at, tac_xy step)
{
    tac_xy to = tac_xy_moved(at, tac_vector_of(step));
    step = tac_xy_of(tac_vector_between(at, to));
    if (tac_clearance_fits_box(clearance, at, to) ||
        (tac_clearance_fits(clearance, to) && tac_clearance_can_walk(clearance, at, to)))
        return step;
    if (tac_magnitude(step.x) >= tac_magnitude(step.y)) {
        step.x = slide_along(clearance, at, 0, step.x);
        step.y = slide_along(clearance, (tac_xy){at.x + step.x, at.y}, 1, step.y);
    } else {
        step.y = slide_along(clearance, at, 1, step.y);
        step.x = slide_along(clearance, (tac_xy){at.x, at.y + step.y}, 0, step.x);
    }
    return step;
}

void tac_clearance_limits(const tac_clearance *clearance, tac_xy at, tac_fixed speed, tac_xy *low,
                          tac_xy *high)
{
    tac_xy most = tac_xy_of(tac_vector_between(at, tac_xy_moved(at, (tac_vector){speed, speed})));
    *low = (tac_xy){slide_along(clearance, at, 0, -speed), slide_along(clearance, at, 1, -speed)};
    *high = (tac_xy){slide_along(clearance, at, 0, most.x), slide_along(clearance, at, 1, most.y)};
}

bool tac_clearance_reaches(const tac_clearance *clearance, tac_xy from, tac_xy goal)
{
    return !clearance->grid ||
           tac_clearance_region_reaches(
               clearance, tac_nav_grid_region(clearance->grid, tac_clearance_cell(clearance, from)),
               goal);
}

bool tac_clearance_region_reaches(const tac_clearance *clearance, int32_t region, tac_xy goal)
{
    tac_cell under = {cell_of(clearance, goal.x), cell_of(clearance, goal.y)};
    for (int32_t y = under.y; region >= 0 && y > under.y - clearance->size; y--)
        for (int32_t x = under.x; x > under.x - clearance->size; x--)
            if (tac_nav_grid_region(clearance->grid, (tac_cell){x, y}) == region) return true;
    return false;
}

tac_xy tac_clearance_inside(const tac_clearance *clearance, tac_cell cell, tac_xy goal)
{
    tac_xy centre = tac_clearance_centre(clearance, cell);
    int64_t play = tac_max((clearance->cell_size - 1) / 2 - clearance->half, 0);
    tac_vector off = tac_vector_between(centre, goal);
    return tac_xy_moved(centre,
                        (tac_vector){tac_clamp(off.x, -play, play), tac_clamp(off.y, -play, play)});
}

/* Looks for a place in the region and in range, among one row's strips. It starts at the goal's
 * column, and goes in the direction of `step` until the strips are out of range. */
static bool approach_along(const tac_clearance *c, int32_t region, tac_cell from, int32_t step,
                           tac_xy goal, tac_fixed range, tac_xy *place)
{
    const int32_t *starts = c->grid->row_starts.items + from.y;
    for (int32_t i = tac_nav_grid_strip_from(c->grid, from) - (step < 0);
         i >= starts[0] && i < starts[1]; i += step) {
        tac_strip strip = c->grid->strips.items[i];
        tac_xy left = tac_clearance_inside(c, (tac_cell){strip.first, from.y}, goal);
        tac_xy right = tac_clearance_inside(c, (tac_cell){strip.last, from.y}, goal);
        *place = (tac_xy){tac_min(tac_max(goal.x, left.x), right.x), left.y};
        if (!tac_xy_is_within(*place, goal, range)) return false;
        if (strip.region == region) return true;
    }
    return false;
}

bool tac_clearance_approach(const tac_clearance *clearance, int32_t region, tac_xy goal,
                            tac_fixed range, tac_xy *place)
{
    tac_cell middle = tac_clearance_cell(clearance, goal);
    *place = goal;
    if (region < 0) return false;
    if (tac_nav_grid_region(clearance->grid, middle) == region &&
        tac_clearance_fits(clearance, goal))
        return true;
    int32_t height = clearance->grid->open->height;
    int32_t rows = tac_min(range / clearance->cell_size, height) + 1;
    for (int32_t away = 0; away <= rows; away++)
        for (int32_t y = middle.y - away; y <= middle.y + away; y += tac_max(2 * away, 1))
            for (int32_t step = -1; step <= 1 && y >= 0 && y < height; step += 2)
                if (approach_along(clearance, region, (tac_cell){middle.x, y}, step, goal, range,
                                   place))
                    return true;
    return false;
}

tac_xy tac_clearance_nearest(const tac_clearance *clearance, tac_xy from, tac_xy goal)
{
    if (!clearance->grid) return goal;
    tac_cell start = tac_clearance_cell(clearance, from);
    tac_cell wanted = tac_clearance_cell(clearance, goal);
    tac_cell cell = wanted;
    int32_t region = tac_nav_grid_region(clearance->grid, start);
    if ((region < 0 || region != tac_nav_grid_region(clearance->grid, wanted)) &&
        !tac_nav_grid_nearest(clearance->grid, region, wanted, start, &cell))
        return from;

    /* Move the goal no more than is needed to be clear of the walls round that cell. */
    tac_xy inside = tac_clearance_inside(clearance, cell, goal);
    const tac_xy tries[] = {goal, {inside.x, goal.y}, {goal.x, inside.y}};
    for (int i = 0; cell.x == wanted.x && cell.y == wanted.y && i < TAC_COUNT(tries); i++)
        if (tac_clearance_fits(clearance, tries[i])) return tries[i];
    return inside;
}
