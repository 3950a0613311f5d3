/* Generates a map from a seed. The map is the same for every seat, and all its open ground is
 * connected. Replays depend on the results, so any change to them must raise the revision of
 * Terrain. */
#ifndef TAC_LOGIC_GENERATOR_H
#define TAC_LOGIC_GENERATOR_H

#include "base/source.h"
#include "logic/terrain.h"

enum {
    TAC_RECIPE_MAX_SITES = 256, /* for each seat */
};

/* A place that is kept clear for each seat, between `near` and `far` from its start. All lengths
 * are in cells. */
typedef struct tac_site {
    int32_t near, far;
    int32_t room; /* the radius that no other site may overlap */
    tac_source_span spot;
} tac_site;

/* The parameters of a generated map. */
typedef struct tac_recipe {
    int32_t size;     /* the side of the square map, in cells */
    int32_t cover;    /* percent of the ground under rock, before the roads are cut */
    int32_t clearing; /* the open radius round a start, in cells */
    const tac_site *sites;
    int32_t site_count;
    int32_t grows; /* cells that are added to `size` for each seat past the second */
} tac_recipe;

static inline int32_t tac_recipe_size(const tac_recipe *recipe, int32_t seats)
{
    return recipe->size + recipe->grows * (seats - TAC_RECIPE_MIN_SEATS);
}

#define TAC_DEFAULT_RECIPE ((tac_recipe){128, 25, 8})

/* The largest radius that a clearing or a site may have. */
static inline int32_t tac_recipe_widest(const tac_recipe *recipe) { return recipe->size / 8; }

/* Fills in `terrain`, whose cell size the caller has set. Its arrays are allocated from `memory`.
 * Returns -1, or else the index of a site for which there is no room. */
int32_t tac_generate(const tac_recipe *recipe, uint64_t seed, int32_t seats, tac_arena *memory,
                     tac_terrain *terrain);

#endif
