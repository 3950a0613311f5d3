/* Taking turns at field.py's word. */
#include "contestant.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void contend(contestant who)
{
    char line[32];
    while (fgets(line, sizeof line, stdin)) {
        printf("{\"ns\": [");
        for (long left = strtol(line, NULL, 10); left > 0; left--) {
            int64_t start = now_ns();
            start += who.tick(who.subject);
            printf("%" PRId64 "%s", now_ns() - start, left > 1 ? ", " : "");
        }
        census c = who.count(who.subject);
        printf("], \"Wander\": %" PRId64 ", \"Pursue\": %" PRId64 ", \"Shoot\": %" PRId64
               ", \"Evade\": %" PRId64 ", \"health\": %" PRId64 ", \"mirror_bytes\": %" PRId64
               ", \"hash\": %" PRIu64 "}\n",
               c.active[WANDER], c.active[PURSUE], c.active[SHOOT], c.active[EVADE], c.health,
               c.mirror_bytes, c.hash);
        fflush(stdout);
    }
}
