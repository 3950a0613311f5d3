/* The reference for collisions. */
#include "reference.h"

#include <math.h>

double reference_gap(const tac_collision_shape *a, double dx, double dy,
                     const tac_collision_shape *b)
{
    double x = fabs(a->x + dx - b->x) - a->half_width - b->half_width;
    double y = fabs(a->y + dy - b->y) - a->half_height - b->half_height;
    return (x > 0 && y > 0 ? sqrt(x * x + y * y) : fmax(x, y)) - a->radius - b->radius;
}

/* The gap is a convex function of time, so a ternary search finds where it is least. */
double reference_time(const tac_collision_shape *a, double dx, double dy,
                      const tac_collision_shape *b, double gap)
{
    if (reference_gap(a, 0, 0, b) < gap) return 0;
    double low = 0;
    double high = 1;
    for (int i = 0; i < 70; i++) {
        double early = (2 * low + high) / 3;
        double late = (low + 2 * high) / 3;
        if (reference_gap(a, dx * early, dy * early, b) < reference_gap(a, dx * late, dy * late, b))
            high = late;
        else
            low = early;
    }
    if (reference_gap(a, dx * high, dy * high, b) >= gap) return INFINITY;
    low = 0;
    for (int i = 0; i < 45; i++) {
        double middle = (low + high) / 2;
        *(reference_gap(a, dx * middle, dy * middle, b) < gap ? &high : &low) = middle;
    }
    return high;
}

int32_t any_size(tac_rng *rng, int32_t bits)
{
    int32_t most = (int32_t)((UINT32_C(1) << tac_rng_between(rng, 1, bits)) - 1);
    return tac_rng_between(rng, most / 2, most);
}

int32_t any_offset(tac_rng *rng, int32_t bits)
{
    int32_t size = any_size(rng, bits);
    return tac_rng_between(rng, 0, 1) ? size : -size;
}
