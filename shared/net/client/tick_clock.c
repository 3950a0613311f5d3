/* Steering the tick clock by the server's answers, and choosing the input delay. */
#include "net/client/tick_clock.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/sort.h"
#include "net/protocol/batches.h"

enum {
    MARGIN_MS = 10,
    MOST_JITTER_MS = 100, /* that the margin allows for, so that one outage does not inflate it */
    SLEW_PERCENT = 5,
    JUMP_MS = 250,        /* a larger error would take over five seconds to slew away */
    SETTLING_SAMPLES = 3, /* these first ones may also make a clock that is late jump forward */
    PROBE_MS = 45,        /* the least time between two probes */
    STALL_MS = 500,       /* beyond the limit of prediction, after which the clock stops */
    REVIEW_MS = 1000,
    SPARE_TICKS = 2, /* of the limit, which are kept for late frames */
};

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int32_t tick_now(const tac_tick_clock *clock)
{
    int64_t ticks = (clock->now_ns - clock->origin_ns) / clock->period_ns;
    return (int32_t)clamp(clock->first_tick + ticks, clock->first_tick, TAC_MAX_TICK);
}

/* On a lossy link, the margin leaves time for a command's second copy. */
static int64_t margin_ns(const tac_tick_clock *clock, bool lossy)
{
    int64_t interval_ns = clamp(clock->period_ns, 0, TAC_MILLISECONDS(TAC_BATCH_REPEAT_MS));
    return TAC_MILLISECONDS(MARGIN_MS) + (lossy ? interval_ns : 0);
}

/* Returns the input delay that this lead needs, which is negative if there are ticks to spare. */
static int32_t needed_delay(const tac_tick_clock *clock, int32_t lead_ticks)
{
    return lead_ticks + tac_min(SPARE_TICKS, clock->max_ticks / 4) - clock->max_ticks;
}

static void begin_review(tac_tick_clock *clock)
{
    clock->least_lead_ticks = TAC_MAX_TICK;
    clock->review_ns = clock->now_ns + TAC_MILLISECONDS(REVIEW_MS);
}

void tac_tick_clock_start(tac_tick_clock *clock, const tac_tick_clock_desc *desc)
{
    TAC_ASSERT(desc->period_ns > 0);
    *clock =
        (tac_tick_clock){true, desc->period_ns, desc->max_ticks, desc->now_ns, desc->verified_tick};
    clock->origin_ns = clock->target_ns =
        desc->now_ns - TAC_MILLISECONDS(desc->round_trip_ms) - margin_ns(clock, true);
    clock->tick = tick_now(clock);
    clock->delay_ticks = tac_max(needed_delay(clock, clock->tick + 1 - clock->first_tick), 0);
    begin_review(clock);
}

/* The least lead is that of frames that are on time. Each change of the delay shows as a hitch, so
 * it falls only when it has more than a tick to spare. */
static void review_delay(tac_tick_clock *clock, int32_t lead_ticks)
{
    clock->least_lead_ticks = tac_min(clock->least_lead_ticks, lead_ticks);
    if (clock->now_ns < clock->review_ns) return;
    int32_t needed = needed_delay(clock, clock->least_lead_ticks);
    if (needed > clock->delay_ticks)
        clock->delay_ticks = needed;
    else if (clock->delay_ticks && needed + 1 < clock->delay_ticks)
        clock->delay_ticks = tac_max(needed + 1, 0);
    begin_review(clock);
}

bool tac_tick_clock_advance(tac_tick_clock *clock, int64_t now_ns, int32_t verified_tick)
{
    TAC_ASSERT(clock->is_running && now_ns >= clock->now_ns);
    int64_t slew_ns = (now_ns - clock->now_ns) * SLEW_PERCENT / 100;
    clock->origin_ns += clamp(clock->target_ns - clock->origin_ns, -slew_ns, slew_ns);
    clock->now_ns = now_ns;
    int32_t tick = tac_max(tick_now(clock), clock->tick);
    int32_t lead_ticks = tick - verified_tick;
    int64_t excess_ticks = (int64_t)lead_ticks - clock->delay_ticks - clock->max_ticks;
    clock->is_running =
        lead_ticks >= 0 && excess_ticks <= TAC_MILLISECONDS(STALL_MS) / clock->period_ns;
    if (!clock->is_running || tick == clock->tick) return false;
    clock->tick = tick;
    review_delay(clock, lead_ticks);
    return true;
}

bool tac_tick_clock_take_probe(tac_tick_clock *clock)
{
    if (clock->now_ns < clock->next_probe_ns) return false;
    clock->next_probe_ns = clock->now_ns + TAC_MILLISECONDS(PROBE_MS);
    clock->probes[clock->probe_count++ % TAC_CLOCK_PROBES] =
        (tac_clock_probe){clock->tick, clock->origin_ns};
    return true;
}

static bool time_precedes(const void *a, const void *b)
{
    return *(const int64_t *)a < *(const int64_t *)b;
}

/* The jitter is taken to be the gap between the median sample and the slowest tenth. */
static void steer(tac_tick_clock *clock, bool lossy)
{
    int64_t sorted[TAC_CLOCK_SAMPLES];
    int32_t count = (int32_t)clamp(clock->sample_count, 1, TAC_CLOCK_SAMPLES);
    memcpy(sorted, clock->samples, sizeof sorted);
    tac_sort(sorted, count, sizeof *sorted, time_precedes, NULL);
    int64_t median_ns = sorted[count / 2];
    int64_t jitter_ns = clamp(median_ns - sorted[count / 10], 0, TAC_MILLISECONDS(MOST_JITTER_MS));
    clock->target_ns = median_ns - jitter_ns - margin_ns(clock, lossy);

    int64_t late_ns = clock->origin_ns - clock->target_ns;
    bool settles = count <= SETTLING_SAMPLES && late_ns > TAC_MILLISECONDS(MARGIN_MS);
    if (!settles && llabs(late_ns) <= TAC_MILLISECONDS(JUMP_MS)) return;
    clock->origin_ns = clock->target_ns;
    begin_review(clock);
    if (late_ns > 0) return;
    /* Ticks that have been probed will now begin a second time. */
    clock->tick = tick_now(clock);
    memset(clock->probes, 0, sizeof clock->probes);
}

void tac_tick_clock_note_answer(tac_tick_clock *clock, int32_t tick, int32_t early_us, bool lossy)
{
    for (int32_t i = 0; clock->is_running && tick && i < TAC_CLOCK_PROBES; i++) {
        tac_clock_probe *probe = &clock->probes[i];
        if (probe->tick != tick) continue;
        probe->tick = 0;
        clock->samples[clock->sample_count++ % TAC_CLOCK_SAMPLES] =
            probe->origin_ns + (int64_t)early_us * 1000;
        steer(clock, lossy);
    }
}

int64_t tac_tick_clock_time_to_tick(const tac_tick_clock *clock)
{
    int64_t next_ns = clock->origin_ns + (clock->tick + 1 - clock->first_tick) * clock->period_ns;
    return clamp(next_ns - clock->now_ns, 0, clock->period_ns);
}
