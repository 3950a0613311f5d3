/* A scenario's map, in the form that is copied into the world's Terrain when a match begins. */
#ifndef TAC_LOGIC_TERRAIN_H
#define TAC_LOGIC_TERRAIN_H

#include "world/world.h"
#include <tactus/fixed.h>

/* The words in a row of cells. Cell x is bit x % 32 of word x / 32; a 1 is blocked, and the bits
 * past the width are 0. */
static inline int32_t tac_terrain_words(int32_t width) { return (width + 31) / 32; }

/* Terrain's fields, in the order of kit/terrain.c. */
typedef enum tac_terrain_field {
    TAC_TERRAIN_WIDTH,
    TAC_TERRAIN_HEIGHT,
    TAC_TERRAIN_CELL_SIZE,
    TAC_TERRAIN_BLOCKED,
    TAC_TERRAIN_START_X,
    TAC_TERRAIN_START_Y,
} tac_terrain_field;

/* A point, in world units. */
typedef struct tac_location {
    tac_fixed x, y;
} tac_location;

typedef struct tac_terrain {
    int32_t width, height; /* in cells */
    tac_fixed cell_size;
    const uint32_t *blocked;
    const tac_location *starts;
    int32_t start_count;
    const tac_location *sites; /* of a generated map: all of seat 1's, then seat 2's, and so on */
    int32_t site_count;        /* for each seat */
} tac_terrain;

typedef struct tac_map_rule {
    int32_t first_field; /* of Terrain */
    tac_terrain terrain;
    const struct tac_recipe *recipe; /* if not NULL, the terrain is generated for each match */
    uint64_t seed;                   /* that it is generated from, or 0 for the match's */
    bool has_public_starts;          /* their places are no secret, though whose each is may be */
} tac_map_rule;

/* How a placement puts each seat's entities on that seat's sites. */
typedef struct tac_scatter {
    int32_t first_site;
    int32_t x_field, y_field;
} tac_scatter;

#endif
