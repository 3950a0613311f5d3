/* Where a unit of some radius can stand and walk, in the world's own coordinates.
 *
 * To walls a unit is a square. It is tested on the grid for its size (nav_grid.h), as a square that
 * is smaller than one cell, with a half-width of `half`, and moved up and left by `shift`. That
 * small square is clear on that grid exactly when the unit is clear on the map.
 *
 * A function here "needs a grid" if it must not be called with no map. */
#ifndef TAC_NAV_CLEARANCE_H
#define TAC_NAV_CLEARANCE_H

#include "nav/nav_grid.h"
#include "nav/vector.h"

typedef struct tac_clearance {
    const tac_nav_grid *grid; /* NULL with no map, where everything is open */
    int32_t size;             /* the unit's width in cells, rounded up */
    tac_fixed cell_size, shift, half;
    int32_t cell_bits; /* log2 of the cell size if that is a power of two, and otherwise -1 */
} tac_clearance;

/* Returns the clearance for a radius, with no grid. */
tac_clearance tac_clearance_measure(tac_fixed radius, tac_fixed cell_size);

/* These convert between a unit's position and its cell, and need a grid. A position that is off the
 * map gives the nearest cell that is on it. */
tac_cell tac_clearance_cell(const tac_clearance *clearance, tac_xy at);
tac_xy tac_clearance_centre(const tac_clearance *clearance, tac_cell cell);

/* Returns the column or row that holds a shifted coordinate, which is from 0 to 2^32. */
static inline uint32_t tac_clearance_to_cells(const tac_clearance *clearance, int64_t coordinate)
{
    return clearance->cell_bits >= 0 ? (uint32_t)coordinate >> clearance->cell_bits
                                     : (uint32_t)coordinate / (uint32_t)clearance->cell_size;
}

/* Whether the unit can stand at every point of a rectangle. It needs a grid, and `high` must fit in
 * a tac_xy. */
static inline bool tac_clearance_fits_within(const tac_clearance *clearance, tac_vector low,
                                             tac_vector high)
{
    const tac_bitmap *open = clearance->grid->open;
    int64_t before = (int64_t)clearance->shift + clearance->half;
    int64_t after = (int64_t)clearance->half - clearance->shift;
    if (((low.x - before) | (low.y - before)) < 0) return false;
    uint32_t right = tac_clearance_to_cells(clearance, high.x + after);
    uint32_t bottom = tac_clearance_to_cells(clearance, high.y + after);
    if (right >= (uint32_t)open->width || bottom >= (uint32_t)open->height) return false;
    return tac_bitmap_all_in_box(
        open,
        (tac_cell){(int32_t)tac_clearance_to_cells(clearance, low.x - before),
                   (int32_t)tac_clearance_to_cells(clearance, low.y - before)},
        (tac_cell){(int32_t)right, (int32_t)bottom});
}

/* Whether the unit can stand at every point of the rectangle that has these two as corners. */
static inline bool tac_clearance_fits_box(const tac_clearance *clearance, tac_xy a, tac_xy b)
{
    return !clearance->grid ||
           tac_clearance_fits_within(clearance, (tac_vector){tac_min(a.x, b.x), tac_min(a.y, b.y)},
                                     (tac_vector){tac_max(a.x, b.x), tac_max(a.y, b.y)});
}
static inline bool tac_clearance_fits(const tac_clearance *clearance, tac_xy at)
{
    return tac_clearance_fits_box(clearance, at, at);
}
/* Whether the unit can walk the straight line without touching a wall. */
bool tac_clearance_can_walk(const tac_clearance *clearance, tac_xy from, tac_xy to);
/* Returns as much of a step as the walls allow, sliding along them. The unit must fit where it
 * is. */
tac_xy tac_clearance_slide(const tac_clearance *clearance, tac_xy at, tac_xy step);
/* Finds how far the unit can go each way along each axis, up to `speed`. It needs a grid, and the
 * unit must fit where it is. */
void tac_clearance_limits(const tac_clearance *clearance, tac_xy at, tac_fixed speed, tac_xy *low,
                          tac_xy *high);

/* Whether a walk from `from`, where the unit fits, can bring some part of it over `goal`'s cell. */
bool tac_clearance_reaches(const tac_clearance *clearance, tac_xy from, tac_xy goal);
/* The same, from anywhere in a region. It needs a grid. */
bool tac_clearance_region_reaches(const tac_clearance *clearance, int32_t region, tac_xy goal);
/* Finds a place in a region where the unit can stand at most `range` from `goal`, or returns false.
 * It looks only at the rows that are in range, and needs a grid. */
bool tac_clearance_approach(const tac_clearance *clearance, int32_t region, tac_xy goal,
                            tac_fixed range, tac_xy *place);
/* Returns the position nearest `goal` at which the unit's small square lies wholly in the given
 * cell. */
tac_xy tac_clearance_inside(const tac_clearance *clearance, tac_cell cell, tac_xy goal);
/* Returns the position nearest `goal` that the unit can walk to from `from` or, if `from` is in a
 * wall, that it can stand on. If there is none, it returns `from`. */
tac_xy tac_clearance_nearest(const tac_clearance *clearance, tac_xy from, tac_xy goal);

#endif
