/* One side of the `field` benchmark. Each is a process of its own, so that it has its own peak of
 * memory, and field.py gives them turns. */
#ifndef TESTS_BENCH_CONTESTANT_H
#define TESTS_BENCH_CONTESTANT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WANDER, PURSUE, SHOOT, EVADE, BEHAVIOUR_COUNT };

/* Of the last tick. */
typedef struct census {
    int64_t active[BEHAVIOUR_COUNT];
    int64_t health;       /* of all together */
    int64_t mirror_bytes; /* since the start, if it serves one */
    uint64_t hash;        /* if it has one */
} census;

typedef struct contestant {
    void *subject;
    /* Returns how many of the nanoseconds that it took were a client's, and so do not count. */
    int64_t (*tick)(void *subject);
    census (*count)(void *subject);
} contestant;

/* For each number on standard input, runs so many ticks, and prints a line of JSON with the time of
 * each and a census. */
void contend(contestant who);

#ifdef __cplusplus
}
#endif

#endif
