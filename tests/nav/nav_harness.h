/* A harness that runs crowds through the navigator alone, with no simulation, so that hundreds of
 * them take little time. */
#ifndef TESTS_NAV_NAV_HARNESS_H
#define TESTS_NAV_NAV_HARNESS_H

#include "base/memory.h"
#include "nav/travel.h"

/* A map and its units. Cells are one unit wide. */
typedef struct harness {
    int32_t width, height;
    int32_t *blocked;
    TAC_ARRAY(tac_traveller) units;
    TAC_ARRAY(tac_obstacle) obstacles;
    tac_nav *nav;
    tac_routing routing;
    int32_t tick;
    bool drops_cache; /* it makes a new navigator for every tick */
    bool portable;
    int32_t wall_entries; /* steps on which a unit's centre came into terrain, or cut its corner */
} harness;

harness harness_create(int32_t width, int32_t height);
void harness_destroy(harness *t);
void harness_set_wall(harness *t, int32_t x, int32_t y, bool blocked);
bool harness_is_wall(const harness *t, int32_t x, int32_t y);

/* Adds a unit in the middle of a cell, with Travel's defaults. The pointer is valid until the next
 * is added. */
tac_traveller *harness_add(harness *t, int32_t owner, int32_t x, int32_t y);
void harness_send(tac_traveller *unit, int32_t x, int32_t y);
/* Puts a unit on each of the `count` cells that are the fewest steps from an open one, or on as
 * many as are joined to it. Returns the number of the first. */
int32_t harness_add_army(harness *t, int32_t owner, int32_t x, int32_t y, int32_t count);
/* Whether open cells connect the two, by a plain flood fill. */
bool harness_connects(const harness *t, int32_t x0, int32_t y0, int32_t x1, int32_t y1);

/* Returns whether any unit is still going. */
bool harness_step(harness *t);
/* Steps until no unit is going, or to that tick. Returns how many have arrived. */
int32_t harness_run(harness *t, int32_t last_tick);

/* Makes a small map of walls, rooms or passages, with up to four groups that can each reach their
 * goal. */
harness harness_random(uint64_t seed);

#endif
