/* Random games: a seed and a set of features give the XML of a valid game. */
#ifndef TESTS_COMPILED_GENERATE_H
#define TESTS_COMPILED_GENERATE_H

#include "base/bytes.h"

/* Every game has rules with searches, references and lists. These add to that. */
enum feature {
    WITH_EACH = 1 << 0,
    WITH_CHURN = 1 << 1, /* spawns, removals and <become> in any effect */
    WITH_COMMANDS = 1 << 2,
    WITH_EVENTS = 1 << 3, /* events and triggers */
    WITH_MACHINES = 1 << 4,
    WITH_TREES = 1 << 5,
    WITH_ORDERS = 1 << 6,
    WITH_PLANNERS = 1 << 7,
    WITH_LAYERS = 1 << 8,
    WITH_SENSORS = 1 << 9,
    WITH_FOG = 1 << 10,
    WITH_EVERYTHING = (1 << 11) - 1,
    /* More of what has changed in the rules since release 1.0. That release's digests are of games
     * without this feature. */
    WITH_NEWER_RULES = 1 << 11,
    WITH_COLLIDERS = 1 << 12, /* and rays; release 1.0 had neither */
    /* Loops over lists and ranges, vectors, procedures, continuations, steps and new owners. */
    WITH_LOOPS = 1 << 13,
};

/* The commands of a game are its first declared kinds. Each takes an int from 0 to 5, a fixed and
 * an optional entity. All but the last are given to units. */
enum { SEATS = 3, COMMAND_KINDS = 4 };

/* Appends the game to `xml`, and returns how many ticks it should run for. */
int32_t generate_game(uint64_t seed, uint32_t features, tac_buffer *xml);

#endif
