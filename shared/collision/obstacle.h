/* The geometry of one shape against another. Both are reduced to a point against an obstacle, which
 * is their Minkowski sum: the places where the first shape's centre would make them overlap.
 *
 * Coordinates and moves are under 2^33 and unit vectors are 2^29 long, so every product fits in 64
 * bits. Every quotient rounds toward zero or works on magnitudes, so mirrored inputs give mirrored
 * results. Arrays of two hold x and then y. */
#ifndef TAC_COLLISION_OBSTACLE_H
#define TAC_COLLISION_OBSTACLE_H

#include <tactus/collision.h>

/* A box, grown by `radius` in every direction. */
typedef struct tac_obstacle_box {
    int64_t low[2], high[2];
    int64_t radius;
} tac_obstacle_box;

/* When a moving point is inside a box. `enter` is -1 if it is inside at the start, and `leave` is
 * past TAC_COLLISION_UNIT if it is inside at the end. Both round up. */
typedef struct tac_time_span {
    int32_t enter, leave;
} tac_time_span;

/* Where a moving point meets an obstacle. */
typedef struct tac_impact {
    int32_t time;
    int32_t axis;   /* of the normal, if it meets a side; otherwise -1 */
    bool is_corner; /* it meets the end of a side, or a rounded corner */
    int64_t gap;    /* negative if it starts inside, and otherwise 0 */
} tac_impact;

static inline int64_t tac_magnitude(int64_t value) { return value < 0 ? -value : value; }

/* Returns the part of a move that is done at a time. */
static inline int64_t tac_moved_at(int64_t move, int32_t time)
{
    return move * time / TAC_COLLISION_UNIT;
}

static inline bool tac_is_point(const tac_collision_shape *shape)
{
    return !(shape->half_width | shape->half_height | shape->radius);
}

static inline tac_obstacle_box tac_obstacle_of(const tac_collision_shape *mover,
                                               const tac_collision_shape *other)
{
    int64_t across = (int64_t)mover->half_width + other->half_width;
    int64_t down = (int64_t)mover->half_height + other->half_height;
    return (tac_obstacle_box){{other->x - across, other->y - down},
                              {other->x + across, other->y + down},
                              (int64_t)mover->radius + other->radius};
}

/* Returns when a point that starts at 0 and moves along one axis is between `low` and `high`, ends
 * included. If it never is, `enter` is greater than `leave`. */
static inline tac_time_span tac_span_between(int64_t low, int64_t high, int64_t move)
{
    const int64_t near = move < 0 ? -high : low;
    const int64_t far = move < 0 ? -low : high;
    const int64_t length = tac_magnitude(move);
    if (far < 0 || near > length) return (tac_time_span){TAC_COLLISION_UNIT + 1, -1};
    if (!length) return (tac_time_span){-1, TAC_COLLISION_UNIT + 1};
    return (tac_time_span){
        near < 0 ? -1 : (int32_t)((near * TAC_COLLISION_UNIT + length - 1) / length),
        far > length ? TAC_COLLISION_UNIT + 1
                     : (int32_t)((far * TAC_COLLISION_UNIT + length - 1) / length)};
}

/* Whether the point is strictly inside the obstacle. This is exact. */
bool tac_obstacle_contains(const tac_obstacle_box *obstacle, const int64_t point[2]);

/* Returns whether the point starts inside the obstacle or moves into it. With `is_ray`, to graze a
 * box is to meet it, so that nothing passes between two boxes that touch. */
bool tac_obstacle_sweep(const tac_obstacle_box *obstacle, const int64_t from[2],
                        const int64_t move[2], bool is_ray, tac_impact *impact);

/* Returns the gap, the normal and the point for a shape whose centre is at `at`. */
tac_collision_hit tac_obstacle_measure(const tac_obstacle_box *obstacle,
                                       const tac_collision_shape *mover, const int64_t at[2]);

/* Returns the hit for an impact of a shape that moves by `move`. */
tac_collision_hit tac_impact_hit(const tac_obstacle_box *obstacle, const tac_collision_shape *mover,
                                 const int64_t move[2], tac_impact impact);

#endif
