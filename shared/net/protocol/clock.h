/* The clock by which a room or a seat measures its timeouts and its ticks.
 *
 * It follows the time that the caller passes in, except that a long gap between two readings counts
 * as a short one. So a process that was suspended does not time out its peers when it wakes, and
 * does not run a burst of ticks to catch up. */
#ifndef TAC_NET_PROTOCOL_CLOCK_H
#define TAC_NET_PROTOCOL_CLOCK_H

#include <stdbool.h>

#include "base/duration.h"
#include <tactus/fixed.h>

enum { TAC_LONGEST_CLOCK_GAP_MS = 250 };

/* A zeroed clock starts at its first reading. */
typedef struct tac_net_clock {
    int64_t now_ns;    /* since the first reading, with long gaps shortened */
    int64_t caller_ns; /* the latest reading, as the caller gave it */
    bool started;
    bool was_suspended; /* the gap before the latest reading was shortened */
} tac_net_clock;

/* Takes a reading. If the caller's time has gone backward, the clock stands still. */
static inline void tac_net_clock_set(tac_net_clock *clock, int64_t caller_ns)
{
    int64_t gap_ns = clock->started ? caller_ns - clock->caller_ns : 0;
    bool suspended = gap_ns > TAC_MILLISECONDS(TAC_LONGEST_CLOCK_GAP_MS);
    if (suspended) gap_ns = TAC_MILLISECONDS(TAC_LONGEST_CLOCK_GAP_MS);
    *clock = (tac_net_clock){clock->now_ns + (gap_ns > 0 ? gap_ns : 0), caller_ns, true, suspended};
}

/* Returns the time between ticks at a speed that is above zero. */
static inline int64_t tac_tick_period_ns(int32_t tick_rate, tac_fixed speed)
{
    return TAC_SECONDS(TAC_ONE) / ((int64_t)tick_rate * speed);
}

#endif
