/* Making a map from a seed: the same for every seat, and all in one piece. Replays rest on its
 * results, so any change to them raises the revision of Terrain. */
#ifndef TAC_LOGIC_GENERATOR_H
#define TAC_LOGIC_GENERATOR_H

#include "base/source.h"
#include "logic/terrain.h"

enum {
    TAC_RECIPE_MIN_SEATS = 2,
    TAC_RECIPE_MAX_SEATS = 12,
    TAC_RECIPE_MIN_SIZE = 48,
    TAC_RECIPE_MAX_COVER = 60,
    TAC_RECIPE_MAX_SITES = 256, /* for each seat */
};

/* A place to keep clear for each seat, from `near` to `far` from its start. All are in cells. */
typedef struct tac_site {
    int32_t near, far;
    int32_t room; /* the radius that it has to itself */
    tac_spot spot;
} tac_site;

typedef struct tac_recipe {
    int32_t size;     /* of the square, in cells */
    int32_t cover;    /* percent of the ground under rock, before the roads are cut */
    int32_t clearing; /* the open radius round a start, in cells */
    const tac_site *sites;
    int32_t site_count;
    int32_t grows; /* cells more for each seat past the second */
} tac_recipe;

static inline int32_t tac_recipe_size(const tac_recipe *recipe, int32_t seats)
{
    return recipe->size + recipe->grows * (seats - TAC_RECIPE_MIN_SEATS);
}

#define TAC_DEFAULT_RECIPE ((tac_recipe){128, 25, 8})

/* The most that a clearing or a site may take, as a radius. */
static inline int32_t tac_recipe_widest(const tac_recipe *recipe) { return recipe->size / 8; }

/* Fills in all of `terrain` but its cell size, which it reads, from `memory`. Gives the place in
 * the recipe of a site for which there is no room, or -1. */
int32_t tac_generate(const tac_recipe *recipe, uint64_t seed, int32_t seats, tac_arena *memory,
                     tac_terrain *terrain);

#endif
