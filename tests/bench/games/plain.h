/* The games of bench-games in plain C, and what they share: random numbers and a grid. Each has the
 * rules of the XML file of its name, but floats and its own random numbers. */
#ifndef TESTS_BENCH_GAMES_PLAIN_H
#define TESTS_BENCH_GAMES_PLAIN_H

#include <math.h>

#include "base/memory.h"

typedef struct plain_game {
    const char *name;
    const char *figure; /* the field whose total over all entities the two sides must agree on */
    double tolerance;   /* as a fraction of that total */
    int32_t seats;
    void *(*create)(int32_t count);
    void (*tick)(void *game);
    double (*total)(const void *game);
    void (*destroy)(void *game);
} plain_game;

extern const plain_game plain_epidemic, plain_armies, plain_miners, plain_medics, plain_meadow,
    plain_market, plain_foragers, plain_mages, plain_patience;

/* A linear congruential generator, with Knuth's constants. From 0 to just under 1. */
static inline float random_unit(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(int32_t)(*state >> 40) * 0x1p-24F;
}

static inline float random_float(uint64_t *state, float low, float high)
{
    return low + (high - low) * random_unit(state);
}

/* From `low` to just under `high`. */
static inline int32_t random_int(uint64_t *state, int32_t low, int32_t high)
{
    return low + (int32_t)((double)random_unit(state) * (high - low));
}

static inline float clamp(float x, float low, float high)
{
    x = x < low ? low : x;
    return x > high ? high : x;
}

static inline float squared(float dx, float dy) { return dx * dx + dy * dy; }

/* Of the square that gives each of `count` entities that much area. */
static inline float side_for(int32_t count, float area) { return sqrtf((float)count * area); }

typedef struct point {
    float x, y;
    int32_t item; /* whatever the game needs to know of it */
} point;

/* Points in a square, counting-sorted by cell. */
typedef struct grid {
    float per_unit; /* cells */
    int32_t width, count;
    int32_t *starts; /* of each cell in `points`, row by row, and then the end */
    point *added, *points;
} grid;

grid grid_create(float side, float cell_size, int32_t capacity);
void grid_destroy(grid *g);
/* Replaces the grid's points with those that were added since the last call. */
void grid_sort(grid *g);

static inline void grid_add(grid *g, point p) { g->added[g->count++] = p; }

static inline int32_t grid_cell(const grid *g, float coordinate)
{
    return tac_min(tac_max((int32_t)(coordinate * g->per_unit), 0), g->width - 1);
}

/* The cells that a circle touches, edges included. */
typedef struct cells {
    int32_t left, right, top, bottom;
} cells;

static inline cells grid_cells(const grid *g, float x, float y, float radius)
{
    return (cells){grid_cell(g, x - radius), grid_cell(g, x + radius), grid_cell(g, y - radius),
                   grid_cell(g, y + radius)};
}

typedef struct strip {
    const point *begin, *end;
} strip;

/* The points in one row of those cells. */
static inline strip grid_strip(const grid *g, cells c, int32_t row)
{
    const int32_t *starts = g->starts + tac_offset(row, g->width);
    return (strip){g->points + starts[c.left], g->points + starts[c.right + 1]};
}

#endif
