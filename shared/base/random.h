/* Counter-based random numbers: a draw is a pure function of the seed, the call site, the tick and
 * the entity, so it does not depend on batching, threads or any other draw. */
#ifndef TAC_BASE_RANDOM_H
#define TAC_BASE_RANDOM_H

#include "base/hash.h"
#include <tactus/fixed.h>

/* The finalizer of SplitMix64. */
static inline uint64_t tac_mix64(uint64_t h)
{
    h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9U;
    h = (h ^ h >> 27) * 0x94d049bb133111ebU;
    return h ^ h >> 31;
}

/* The finalizer of MurmurHash3. */
#define TAC_MIX32_FIRST 0x85ebca6bU
#define TAC_MIX32_SECOND 0xc2b2ae35U
static inline uint32_t tac_mix32(uint32_t h)
{
    h = (h ^ h >> 16) * TAC_MIX32_FIRST;
    h = (h ^ h >> 13) * TAC_MIX32_SECOND;
    return h ^ h >> 16;
}

/* Identifies a call site, by the name of the component or decider that holds it and its ordinal
 * there. */
static inline uint64_t tac_random_site(const char *name, uint32_t ordinal)
{
    return tac_hash_text(name, ordinal);
}

/* Returns the key that all of one site's draws share on one tick. `repeat` tells apart several runs
 * of the site for one entity, such as the copies of a spawn or the commands of a tick. */
static inline uint64_t tac_random_key(uint64_t seed, uint64_t site, int32_t tick, uint32_t repeat)
{
    return tac_mix64(tac_mix64(tac_mix64(seed) ^ site) + ((uint64_t)repeat << 32 | (uint32_t)tick));
}

static inline uint32_t tac_random_draw(uint64_t key, int32_t entity)
{
    return tac_mix32(tac_mix32((uint32_t)entity ^ (uint32_t)key) + (uint32_t)(key >> 32));
}

/* Maps a draw to a number that is at least `low` and less than `high`, or to `low` if there is
 * none. */
static inline int32_t tac_random_between(uint32_t draw, int32_t low, int32_t high)
{
    if (high <= low) return low;
    return (int32_t)(low + (int64_t)((uint64_t)draw * (uint64_t)((int64_t)high - low) >> 32));
}

/* An ordinary sequential generator (SplitMix64), for code outside a simulation, such as bots and
 * tests. */
typedef struct tac_rng {
    uint64_t state;
} tac_rng;

static inline uint64_t tac_rng_next(tac_rng *rng)
{
    rng->state += 0x9e3779b97f4a7c15U;
    return tac_mix64(rng->state);
}

/* Returns a number from `low` to `high`, both included. */
static inline int32_t tac_rng_between(tac_rng *rng, int32_t low, int32_t high)
{
    return (int32_t)(low + (int64_t)(tac_rng_next(rng) % (uint64_t)((int64_t)high - low + 1)));
}

#endif
