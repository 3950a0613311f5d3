/* Where a unit of some radius can stand and walk, in the world's own coordinates.
 *
 * To walls a unit is a square. On the ground for its size it is a smaller square, of less than one
 * cell, that is `shift` up and to the left; the one is clear exactly when the other is. */
#ifndef TAC_NAV_FOOTING_H
#define TAC_NAV_FOOTING_H

#include "nav/ground.h"
#include "nav/vector.h"

enum { TAC_MAX_FOOTPRINT = 16 }; /* cells */

typedef struct tac_footing {
    const tac_ground *ground; /* NULL with no map, where everything is open */
    int32_t size;             /* in cells */
    tac_fixed cell_size, shift, half;
    int32_t cell_bits; /* if the cell size is a power of two, which; otherwise -1 */
} tac_footing;

/* All but the ground. */
tac_footing tac_footing_measure(tac_fixed radius, tac_fixed cell_size);

/* These two need a ground. The cell is the nearest that is on the map. */
tac_cell tac_footing_cell(const tac_footing *footing, tac_xy at);
tac_xy tac_footing_centre(const tac_footing *footing, tac_cell cell);

/* Whether it can stand anywhere in the rectangle that has these two as corners. */
bool tac_footing_fits_box(const tac_footing *footing, tac_xy a, tac_xy b);
static inline bool tac_footing_fits(const tac_footing *footing, tac_xy at)
{
    return tac_footing_fits_box(footing, at, at);
}
/* Whether it can walk the straight line. */
bool tac_footing_passes(const tac_footing *footing, tac_xy from, tac_xy to);
/* As much of a step as the walls allow, sliding along them. It must fit where it is. */
tac_xy tac_footing_slide(const tac_footing *footing, tac_xy at, tac_xy step);

/* Whether a walk from `from`, where it fits, can bring some part of it over `goal`'s cell. */
bool tac_footing_reaches(const tac_footing *footing, tac_xy from, tac_xy goal);
/* The place nearest `goal` that it can walk to from `from`; or, if `from` is in a wall, that it can
 * stand on. With no such place, `from`. */
tac_xy tac_footing_nearest(const tac_footing *footing, tac_xy from, tac_xy goal);

#endif
