/* Crowds on a map, run through the navigator alone, so that hundreds of them take little time. */
#ifndef TESTS_NAV_THRONG_H
#define TESTS_NAV_THRONG_H

#include "base/memory.h"
#include "nav/travel.h"

/* Cells are one unit wide. */
typedef struct throng {
    int32_t width, height;
    int32_t *blocked;
    TAC_ARRAY(tac_traveller) units;
    TAC_ARRAY(tac_obstacle) obstacles;
    tac_nav *nav;
    tac_routing routing;
    int32_t tick;
    bool forgets; /* it makes a new navigator for every tick */
    bool portable;
    int32_t trespasses; /* steps on which a unit's centre came into terrain, or cut its corner */
} throng;

throng throng_open(int32_t width, int32_t height);
void throng_close(throng *t);
void throng_set_wall(throng *t, int32_t x, int32_t y, bool blocked);
bool throng_is_wall(const throng *t, int32_t x, int32_t y);

/* It stands in the middle of a cell, with Travel's defaults. Good until the next is added. */
tac_traveller *throng_add(throng *t, int32_t owner, int32_t x, int32_t y);
void throng_send(tac_traveller *unit, int32_t x, int32_t y);
/* Puts a unit on each of the `count` cells that are the fewest steps from an open one, or on as
 * many as are joined to it. Returns the number of the first. */
int32_t throng_add_army(throng *t, int32_t owner, int32_t x, int32_t y, int32_t count);
/* Whether open cells join the two, by a plain flood. */
bool throng_joins(const throng *t, int32_t x0, int32_t y0, int32_t x1, int32_t y1);

/* Returns whether any unit is still going. */
bool throng_step(throng *t);
/* Until none is going, or to that tick. Returns how many have arrived. */
int32_t throng_run(throng *t, int32_t last_tick);

/* Up to four groups, on a small map of walls, rooms or passages, each of which can reach its goal.
 */
throng throng_random(uint64_t seed);

#endif
