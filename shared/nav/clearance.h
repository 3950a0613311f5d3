/* Where a unit of some radius can stand and walk, in the world's own coordinates.
 *
 * To walls a unit is a square. On the ground for its size it is a smaller square, of less than one
 * cell, that is `shift` up and to the left; the one is clear exactly when the other is. */
#ifndef TAC_NAV_CLEARANCE_H
#define TAC_NAV_CLEARANCE_H

#include "nav/nav_grid.h"
#include "nav/vector.h"

typedef struct tac_clearance {
    const tac_nav_grid *grid; /* NULL with no map, where everything is open */
    int32_t size;             /* in cells */
    tac_fixed cell_size, shift, half;
    int32_t cell_bits; /* if the cell size is a power of two, which; otherwise -1 */
} tac_clearance;

/* All but the ground. */
tac_clearance tac_clearance_measure(tac_fixed radius, tac_fixed cell_size);

/* These two need a ground. The cell is the nearest that is on the map. */
tac_cell tac_clearance_cell(const tac_clearance *clearance, tac_xy at);
tac_xy tac_clearance_centre(const tac_clearance *clearance, tac_cell cell);

/* The cell that holds a shifted coordinate, which is from 0 to 2^32. */
static inline uint32_t tac_clearance_to_cells(const tac_clearance *clearance, int64_t coordinate)
{
    return clearance->cell_bits >= 0 ? (uint32_t)coordinate >> clearance->cell_bits
                                     : (uint32_t)coordinate / (uint32_t)clearance->cell_size;
}

/* Whether it can stand anywhere in a rectangle. There is a ground, and `high` is a position. */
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

/* Whether it can stand anywhere in the rectangle that has these two as corners. */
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
/* Whether it can walk the straight line. */
bool tac_clearance_can_walk(const tac_clearance *clearance, tac_xy from, tac_xy to);
/* As much of a step as the walls allow, sliding along them. It must fit where it is. */
tac_xy tac_clearance_slide(const tac_clearance *clearance, tac_xy at, tac_xy step);
/* How far it can go each way along each axis, up to `speed`. There is a ground, and it fits where
 * it is. */
void tac_clearance_limits(const tac_clearance *clearance, tac_xy at, tac_fixed speed, tac_xy *low,
                          tac_xy *high);

/* Whether a walk from `from`, where it fits, can bring some part of it over `goal`'s cell. */
bool tac_clearance_reaches(const tac_clearance *clearance, tac_xy from, tac_xy goal);
/* The same from anywhere in a region. There is a ground. */
bool tac_clearance_region_reaches(const tac_clearance *clearance, int32_t region, tac_xy goal);
/* Finds a place in a region where it can stand at most `range` from `goal`, or returns false. It
 * looks only at the rows that are in range. There is a ground. */
bool tac_clearance_approach(const tac_clearance *clearance, int32_t region, tac_xy goal,
                            tac_fixed range, tac_xy *place);
/* The place nearest `goal` at which it lies wholly in one cell of the ground. */
tac_xy tac_clearance_inside(const tac_clearance *clearance, tac_cell cell, tac_xy goal);
/* The place nearest `goal` that it can walk to from `from`; or, if `from` is in a wall, that it can
 * stand on. With no such place, `from`. */
tac_xy tac_clearance_nearest(const tac_clearance *clearance, tac_xy from, tac_xy goal);

#endif
