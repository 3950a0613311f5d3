/* A harness that runs units in a whole simulation, checks the rules that must hold on every tick,
 * and can draw their tracks. */
#ifndef TESTS_NAV_SIM_HARNESS_H
#define TESTS_NAV_SIM_HARNESS_H

#include "support/game.h"
#include <tactus/fixed.h>

#define SCENARIO(contents) "<scenario name='s'>" contents "</scenario>"
#define AT(x, y) "<component class='Position'><x value='" x "'/><y value='" y "'/></component>"
#define SPAWN(type, x, y) "<spawn type='" type "'>" AT(x, y) "</spawn>"

/* Starts a scenario of replays/drill/. */
tac_sim *start_drill(const char *scenario, const char *params, int32_t seats);

/* Starts a game of `xml`, which stands in <game> after the types `walker` (which has Travel) and
 * `block` (an Obstacle). Its scenario may name "map.map", which is `rows`: lines of '.' and '@', or
 * NULL. */
tac_sim *start_game(const char *rows, const char *xml, int32_t seats);

/* Does what a game does to send a unit somewhere. */
void send_to(tac_sim *sim, tac_entity unit, double x, double y);
void put_value(tac_sim *sim, tac_entity entity, const char *field, int32_t value);
/* Reads a fixed-point field as a double. */
double real_of(const tac_sim *sim, tac_entity entity, const char *field);
double distance_to(const tac_sim *sim, tac_entity unit, double x, double y);

typedef struct outcome {
    int32_t ticks; /* until the last came to rest */
    int32_t units, arrived;
    /* The deepest overlap of two units, as a fraction of the sum of their radii. */
    double overlap_moving, overlap_resting;
    double longest_walk;
} outcome;

/* Runs until all have lain still for a while, which must be within `most_ticks`. No unit may ever
 * pass its speed or walk into a wall, or end in one. If TACTUS_TRACKS names a folder, it draws
 * NAME.svg there. */
outcome run_until_still(tac_sim *sim, int32_t most_ticks, const char *name);

#endif
