/* Counting the points in range of a query, eight at a time. An estimate of the squared distance
 * decides, unless it is too near the square of the range to be sure; then the exact length
 * decides. */
#include "base/wide.h"
#include "world/grid.h"

/* Returns the distance along one axis, capped at the range, since a point that far away is out of
 * range anyway. */
static inline tac_wide gap(tac_wide a, tac_wide b, tac_wide range)
{
    return wide_min_unsigned(wide_subtract(wide_max(a, b), wide_min(a, b)), range);
}

void tac_grid_count_wide(const tac_grid *grid, tac_window window, const tac_space_query *query,
                         int32_t counts[2])
{
    static const int32_t in_order[TAC_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    const tac_wide range = wide_of(query->range);
    const tac_wide edge = wide_square(range, wide_of(0));
    const tac_wide inside = wide_subtract(edge, wide_of(2 * TAC_SQUARE_DOUBT));
    const tac_wide outside = wide_add(edge, wide_of(2 * TAC_SQUARE_DOUBT));
    tac_wide all = wide_of(0);
    tac_wide own = wide_of(0);
    for (int32_t strip = window.top; strip <= window.bottom; strip++) {
        tac_range stretch = tac_window_strip(grid, window, strip);
        for (int32_t i = stretch.first; i < stretch.end; i += TAC_LANES) {
            tac_wide points[4];
            wide_load_records(&grid->points.items[i].x, in_order, points);
            tac_wide dx = gap(points[0], wide_of(query->x), range);
            tac_wide dy = gap(points[1], wide_of(query->y), range);
            tac_wide square = wide_square(dx, dy);
            tac_wide near = wide_less(square, inside);
            tac_wide wanted = wide_unless(wide_equal(points[2], wide_of(query->self)),
                                          wide_less(wide_lane_numbers(), wide_of(stretch.end - i)));
            wanted = wide_and(wanted, wide_less(wide_max(dx, dy), range));
            if (wide_any(wide_and(wanted, wide_unless(near, wide_less(square, outside)))))
                near = wide_less(wide_length(dx, dy), range);
            near = wide_and(near, wanted);
            all = wide_subtract(all, near);
            own = wide_subtract(own, wide_and(near, wide_equal(points[3], wide_of(query->group))));
        }
    }
    counts[0] += wide_sum(wide_subtract(all, own));
    counts[1] += wide_sum(own);
}
