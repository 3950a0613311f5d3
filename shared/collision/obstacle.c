/* Measuring and sweeping one shape against another. */
#include "collision/obstacle.h"

#include "base/fixed.h"
#include "base/memory.h"

enum { UNIT = TAC_COLLISION_UNIT };

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t dot(const int64_t a[2], const int64_t b[2]) { return a[0] * b[0] + a[1] * b[1]; }

/* Scales a vector that is not zero to the length UNIT. */
static void normalise(const int64_t vector[2], int64_t unit[2])
{
    const uint64_t bits = (uint64_t)(tac_magnitude(vector[0]) | tac_magnitude(vector[1]));
    const int excess = 64 - __builtin_clzll(bits) - 30;
    int64_t scaled[2];
    for (int axis = 0; axis < 2; axis++)
        scaled[axis] = excess > 0 ? vector[axis] / (1 << excess) : vector[axis] * (1 << -excess);
    const int64_t length = tac_square_root((uint64_t)dot(scaled, scaled));
    for (int axis = 0; axis < 2; axis++) unit[axis] = scaled[axis] * UNIT / length;
}

/* Returns the length, rounded down, of a vector with no negative part. Past 2^31, which is longer
 * than any radius, it may be up to 8 steps out. */
static int64_t length_of(int64_t x, int64_t y)
{
    const int shift = greatest(x, y) > INT64_C(1) << 31 ? 3 : 0;
    const uint64_t across = (uint64_t)x >> shift;
    const uint64_t down = (uint64_t)y >> shift;
    return (int64_t)tac_square_root(across * across + down * down) << shift;
}

/* How far the point is outside the obstacle's box along one axis. It is negative inside. */
static int64_t outside(const tac_obstacle_box *obstacle, const int64_t point[2], int axis)
{
    return greatest(obstacle->low[axis] - point[axis], point[axis] - obstacle->high[axis]);
}

bool tac_obstacle_contains(const tac_obstacle_box *obstacle, const int64_t point[2])
{
    const int64_t x = outside(obstacle, point, 0);
    const int64_t y = outside(obstacle, point, 1);
    if (x >= obstacle->radius || y >= obstacle->radius) return false;
    return x <= 0 || y <= 0 || x * x + y * y < obstacle->radius * obstacle->radius;
}

/* Sets the hit's point, from its normal. On a side, that is the middle of the part that the shapes
 * share. */
static void place_point(const tac_obstacle_box *obstacle, const tac_collision_shape *mover,
                        const int64_t at[2], tac_collision_hit *hit)
{
    const int64_t halves[2] = {mover->half_width, mover->half_height};
    const int64_t normal[2] = {hit->normal_x, hit->normal_y};
    int64_t offset[2];
    for (int axis = 0; axis < 2; axis++) {
        const int64_t half = halves[axis];
        if (normal[axis])
            offset[axis] = (normal[axis] > 0 ? -half : half) - normal[axis] * mover->radius / UNIT;
        else
            offset[axis] = (greatest(obstacle->low[axis] + half - at[axis], -half) +
                            least(obstacle->high[axis] - half - at[axis], half)) /
                           2;
    }
    hit->point_x = tac_int_saturate(at[0] + offset[0]);
    hit->point_y = tac_int_saturate(at[1] + offset[1]);
}

tac_collision_hit tac_obstacle_measure(const tac_obstacle_box *obstacle,
                                       const tac_collision_shape *mover, const int64_t at[2])
{
    int64_t away[2];
    int64_t sign[2];
    for (int axis = 0; axis < 2; axis++) {
        away[axis] = outside(obstacle, at, axis);
        sign[axis] = obstacle->low[axis] - at[axis] == away[axis] ? -1 : 1;
    }
    tac_collision_hit hit = {.x = tac_int_saturate(at[0]), .y = tac_int_saturate(at[1])};
    int64_t normal[2] = {0};
    if (away[0] > 0 && away[1] > 0) {
        hit.gap = length_of(away[0], away[1]) - obstacle->radius;
        normalise((int64_t[]){sign[0] * away[0], sign[1] * away[1]}, normal);
    } else {
        const int axis = away[1] >= away[0];
        hit.gap = away[axis] - obstacle->radius;
        normal[axis] = sign[axis] * UNIT;
    }
    hit.normal_x = (int32_t)normal[0];
    hit.normal_y = (int32_t)normal[1];
    place_point(obstacle, mover, at, &hit);
    return hit;
}

/* Returns when a point at `from`, which is outside a circle around the origin, moves into it, or
 * -1. It measures along the move and across it, so that no square of a distance to the circle is
 * needed. A near miss within the error of that counts as a hit. */
static int32_t meet_circle(const int64_t from[2], const int64_t move[2], int64_t radius)
{
    int64_t heading[2];
    normalise(move, heading);
    const int64_t ahead = -dot(from, heading) / UNIT;
    const int64_t across = tac_magnitude(from[0] * heading[1] - from[1] * heading[0]) / UNIT;
    const int64_t error = (tac_magnitude(from[0]) + tac_magnitude(from[1])) / (UNIT / 4);
    if (across > radius + error) return -1;
    const int64_t half_chord =
        across < radius ? tac_square_root((uint64_t)(radius * radius - across * across)) : 0;
    const int64_t distance = ahead - half_chord;
    const int64_t length = dot(move, heading) / UNIT;
    if (distance <= 0) return 0;
    return distance > length ? -1 : (int32_t)((distance * UNIT + length - 1) / length);
}

/* Finishes the sweep of a point that enters the obstacle's bounding box at `entry`, in the square
 * of a rounded corner. From there it can only meet that corner or leave the box. */
static bool meet_corner(const tac_obstacle_box *obstacle, const int64_t from[2],
                        const int64_t move[2], const int64_t entry[2], tac_impact *impact)
{
    int64_t offset[2];
    int64_t normal[2];
    for (int axis = 0; axis < 2; axis++) {
        const int64_t corner =
            entry[axis] < obstacle->low[axis] ? obstacle->low[axis] : obstacle->high[axis];
        offset[axis] = from[axis] - corner;
        normal[axis] = entry[axis] - corner;
    }
    /* This is the very normal that a hit at `entry` has, so a move that has been turned to slide
     * along it does not hit again. */
    normalise(normal, normal);
    int32_t time = dot(move, normal) < 0 ? meet_circle(offset, move, obstacle->radius) : -1;
    if (time < 0 &&
        tac_obstacle_contains(obstacle, (int64_t[]){from[0] + move[0], from[1] + move[1]}))
        time = UNIT;
    *impact = (tac_impact){tac_max(time, impact->time), -1, true};
    return time >= 0;
}

bool tac_obstacle_sweep(const tac_obstacle_box *obstacle, const int64_t from[2],
                        const int64_t move[2], bool is_ray, tac_impact *impact)
{
    const int64_t radius = obstacle->radius;
    const bool grazes = is_ray && !radius;
    int64_t low[2];
    int64_t high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = obstacle->low[axis] - radius - from[axis];
        high[axis] = obstacle->high[axis] + radius - from[axis];
        if (low[axis] > greatest(move[axis], 0) || high[axis] < least(move[axis], 0)) return false;
        /* It starts on the edge of the bounding box, and moves out or along. */
        if (((!low[axis] && move[axis] <= 0) || (!high[axis] && move[axis] >= 0)) &&
            (move[axis] || !grazes))
            return false;
    }
    if (tac_obstacle_contains(obstacle, from)) {
        const tac_collision_shape point = {0};
        *impact = (tac_impact){0, -1, false, tac_obstacle_measure(obstacle, &point, from).gap};
        return true;
    }
    if (!move[0] && !move[1]) return false;

    const tac_time_span x = tac_span_between(low[0], high[0], move[0]);
    const tac_time_span y = tac_span_between(low[1], high[1], move[1]);
    const int32_t enter = tac_max(x.enter, y.enter);
    if (enter >= tac_min(x.leave, y.leave) + grazes) return false;
    *impact =
        (tac_impact){tac_max(enter, 0), enter < 0 ? -1 : y.enter >= x.enter, x.enter == y.enter};
    const int64_t entry[2] = {from[0] + tac_moved_at(move[0], impact->time),
                              from[1] + tac_moved_at(move[1], impact->time)};
    if (radius && outside(obstacle, entry, 0) > 0 && outside(obstacle, entry, 1) > 0)
        return meet_corner(obstacle, from, move, entry, impact);
    return true;
}

tac_collision_hit tac_impact_hit(const tac_obstacle_box *obstacle, const tac_collision_shape *mover,
                                 const int64_t move[2], tac_impact impact)
{
    const int64_t at[2] = {mover->x + tac_moved_at(move[0], impact.time),
                           mover->y + tac_moved_at(move[1], impact.time)};
    tac_collision_hit hit = {.x = tac_int_saturate(at[0]), .y = tac_int_saturate(at[1])};
    if (impact.axis < 0) {
        hit = tac_obstacle_measure(obstacle, mover, at);
    } else {
        *(impact.axis ? &hit.normal_y : &hit.normal_x) = move[impact.axis] > 0 ? -UNIT : UNIT;
        place_point(obstacle, mover, at, &hit);
    }
    hit.time = impact.time;
    hit.gap = impact.gap;
    return hit;
}

tac_collision_hit tac_collision_measure(const tac_collision_shape *a, const tac_collision_shape *b)
{
    const tac_obstacle_box obstacle = tac_obstacle_of(a, b);
    return tac_obstacle_measure(&obstacle, a, (int64_t[]){a->x, a->y});
}

bool tac_collision_sweep(const tac_collision_shape *a, int64_t dx, int64_t dy,
                         const tac_collision_shape *b, tac_collision_hit *hit)
{
    const tac_obstacle_box obstacle = tac_obstacle_of(a, b);
    const int64_t move[2] = {dx, dy};
    tac_impact impact;
    if (!tac_obstacle_sweep(&obstacle, (int64_t[]){a->x, a->y}, move, tac_is_point(a), &impact))
        return false;
    *hit = tac_impact_hit(&obstacle, a, move, impact);
    return true;
}
