/* A slow reference for collisions, in floating point, which shares no method with the engine. It
 * knows only the distance between two shapes, and finds the rest by searching. Lengths are in the
 * steps of a tac_fixed. */
#ifndef TESTS_COLLISION_REFERENCE_H
#define TESTS_COLLISION_REFERENCE_H

#include "base/random.h"
#include <tactus/collision.h>

/* Returns the gap between the shapes when `a` has moved by (dx, dy). It is negative if they
 * overlap. */
double reference_gap(const tac_collision_shape *a, double dx, double dy,
                     const tac_collision_shape *b);

/* Returns the part of its move, from 0 to 1, after which `a` is first less than `gap` from `b`, or
 * INFINITY if it never is. */
double reference_time(const tac_collision_shape *a, double dx, double dy,
                      const tac_collision_shape *b, double gap);

/* Returns a number under 2^bits whose count of bits is uniform, so that all scales are tried. */
int32_t any_size(tac_rng *rng, int32_t bits);
/* The same, with either sign. */
int32_t any_offset(tac_rng *rng, int32_t bits);

#endif
