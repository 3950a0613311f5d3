/* The clock of idle ticks. Those are the ticks that would have run if the match were not waiting
 * for a command. They pass only for computer players, at either end, so that one which takes its
 * time still moves. */
#ifndef TAC_NET_PROTOCOL_IDLE_CLOCK_H
#define TAC_NET_PROTOCOL_IDLE_CLOCK_H

#include <stdbool.h>

#include "base/duration.h"

enum {
    TAC_FAST_IDLE_SECONDS = 60, /* of game time in each wait, for which the match's speed applies */
    TAC_IDLE_CATCH_UP_MS = 20,  /* the most lost time that is made up */
};

typedef struct tac_idle_clock {
    int64_t period_ns; /* 0 if idle ticks pass as fast as they can */
    int32_t tick_rate; /* the game's */
    int64_t next_ns;
    int64_t ticks; /* that have passed in this wait */
} tac_idle_clock;

/* Returns the clock for a wait that begins now. */
static inline tac_idle_clock tac_idle_clock_start(int64_t now_ns, int64_t period_ns,
                                                  int32_t tick_rate)
{
    return (tac_idle_clock){period_ns, tick_rate, now_ns + period_ns, 0};
}

/* Makes the clock follow a change of the match's speed, from its next tick on. */
static inline void tac_idle_clock_set_period(tac_idle_clock *clock, int64_t period_ns)
{
    clock->period_ns = period_ns;
}

/* Returns whether an idle tick is due, and if so counts it. A fast match slows to the game's own
 * rate in a long wait, or it would keep a processor busy while a person thinks. */
static inline bool tac_idle_clock_take(tac_idle_clock *clock, int64_t now_ns)
{
    if (now_ns < clock->next_ns) return false;
    int64_t usual_ns = TAC_SECONDS(1) / clock->tick_rate;
    if (++clock->ticks >= (int64_t)TAC_FAST_IDLE_SECONDS * clock->tick_rate &&
        clock->period_ns < usual_ns)
        clock->period_ns = usual_ns;
    int64_t earliest_ns = now_ns - TAC_MILLISECONDS(TAC_IDLE_CATCH_UP_MS);
    if (clock->next_ns < earliest_ns) clock->next_ns = earliest_ns;
    clock->next_ns += clock->period_ns;
    return true;
}

#endif
