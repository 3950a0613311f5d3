/* Playing a range of seeds in several processes. */
#ifndef TESTS_SOAK_WORKERS_H
#define TESTS_SOAK_WORKERS_H

#include "soak.h"

typedef struct seed_range {
    uint64_t first;
    int32_t count;
    int32_t jobs; /* how many processes play at once */
    bool goes_on; /* after a seed has failed */
    /* Plays one seed and adds to the counters. If the seed fails, it says why and returns false. */
    bool (*play)(void *context, uint64_t seed, counters *totals);
    void *context;
} seed_range;

typedef struct tally {
    counters totals;
    int32_t passed, failed;
} tally;

/* A seed that crashes or hangs is named and counted as failed, and its process is replaced. */
tally play_in_workers(const seed_range *range);

#endif
