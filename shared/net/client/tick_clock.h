/* A predicting client's clock of ticks. It runs ahead of the server's, so that the commands that
 * are sent when a tick begins here arrive just before the server runs that tick.
 *
 * The server answers each probe with how early it came. From that the client learns when the tick
 * could have begun at the latest. That time does not depend on how the clock has been adjusted
 * since, so the adjustment cannot oscillate. All times here stand still while the match is paused.
 */
#ifndef TAC_NET_CLIENT_TICK_CLOCK_H
#define TAC_NET_CLIENT_TICK_CLOCK_H

#include <tactus/fixed.h>

enum { TAC_CLOCK_SAMPLES = 32, TAC_CLOCK_PROBES = 64 };

/* A probe that has been sent, and the clock's origin at that time. */
typedef struct tac_clock_probe {
    int32_t tick;
    int64_t origin_ns;
} tac_clock_probe;

/* A zeroed clock is stopped. */
typedef struct tac_tick_clock {
    bool is_running;
    int64_t period_ns;
    int32_t max_ticks; /* how far the shown tick may be past the verified one */
    int64_t now_ns;
    int32_t first_tick;
    int64_t origin_ns;   /* when `first_tick` began. The clock is adjusted by moving this. */
    int64_t target_ns;   /* where the origin should be */
    int32_t tick;        /* the latest that has begun */
    int32_t delay_ticks; /* the input delay: how far the shown tick is behind that one */

    tac_clock_probe probes[TAC_CLOCK_PROBES]; /* a ring */
    uint32_t probe_count;
    int64_t next_probe_ns;
    /* A ring. Each is the origin at which a probe would have come just in time. */
    int64_t samples[TAC_CLOCK_SAMPLES];
    uint32_t sample_count;
    int32_t least_lead_ticks; /* of `tick` over the verified tick, since the last review */
    int64_t review_ns;        /* when the input delay is next reviewed */
} tac_tick_clock;

typedef struct tac_tick_clock_desc {
    int64_t now_ns, period_ns;
    int32_t max_ticks;
    int32_t verified_tick; /* whose frame has just come */
    int32_t round_trip_ms;
} tac_tick_clock_desc;

/* Starts the clock afresh, from a guess that the first answers correct. */
void tac_tick_clock_start(tac_tick_clock *clock, const tac_tick_clock_desc *desc);
/* Moves a running clock on, and returns whether a new tick has begun. The clock stops if frames
 * have overtaken it, or have stayed far behind it. */
bool tac_tick_clock_advance(tac_tick_clock *clock, int64_t now_ns, int32_t verified_tick);
/* Call it when a tick has begun. Returns whether to send a probe with that tick. */
bool tac_tick_clock_take_probe(tac_tick_clock *clock);
/* Takes the server's answer to a probe. `early_us` is negative if the probe was late. */
void tac_tick_clock_note_answer(tac_tick_clock *clock, int32_t tick, int32_t early_us, bool lossy);
/* Returns how long it is until the next tick begins, from 0 to one period. */
int64_t tac_tick_clock_time_to_tick(const tac_tick_clock *clock);

#endif
