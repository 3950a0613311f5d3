/* The rival of bench-collision: balls of one size in a square, written as a game in plain C would
 * be. It has a uniform grid and floats, tests only for overlaps at the end of a tick, and resolves
 * each in one pass. It has no sweeps, layers, contacts or hash. */
#ifndef TESTS_BENCH_PLAIN_COLLISION_H
#define TESTS_BENCH_PLAIN_COLLISION_H

#include <stdint.h>

typedef struct plain_ball {
    float x, y, vx, vy;
} plain_ball;

typedef struct plain_balls {
    plain_ball *balls;
    int32_t count;
    float radius, side;
    int32_t columns;
    int32_t *heads, *next; /* a list of balls for each cell */
} plain_balls;

/* The caller places the balls. */
plain_balls plain_balls_create(int32_t count, float radius, float side);
void plain_balls_free(plain_balls *world);
void plain_balls_tick(void *balls);

#endif
