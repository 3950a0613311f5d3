/* The sync test, as an observer of a match. After each tick, a second simulation goes back some
 * ticks and computes them again. It keeps its caches, as a predictor's does, so it finds those that
 * do not survive a rollback. */
#include <stdio.h>

#include "base/arrays.h"
#include "match/twin.h"
#include "world/diff.h"

/* One tick of the match: its commands, and the state after them. */
typedef struct saved_tick {
    tac_commands commands;
    tac_sim *state;
} saved_tick;

typedef struct checker {
    tac_sim *again;
    saved_tick *ticks; /* a ring, by tick */
    int32_t depth;     /* how many ticks it goes back; the ring has one more */
    int32_t first_tick, last_tick;
    uint64_t jumps;
    bool has_reported;
} checker;

static saved_tick *saved(const checker *c, int32_t tick)
{
    return &c->ticks[(uint32_t)tick % (uint32_t)(c->depth + 1)];
}

static void save(checker *c, const tac_match *match)
{
    c->last_tick = tac_match_world(match)->tick;
    saved_tick *tick = saved(c, c->last_tick);
    tac_sim_copy(tick->state, match->sim);
    tac_commands_clear(&tick->commands);
    for (int32_t i = 0; i < match->current.count; i++)
        tac_commands_add(&tick->commands, &match->current.items[i]);
}

static void step_again(const checker *c, int32_t tick)
{
    const tac_commands *commands = &saved(c, tick)->commands;
    tac_sim_step(c->again, commands->items, commands->count);
}

/* The first field that differs after a tick may only follow from the fault. So this repeats the
 * rollback, and compares each stage of that tick with a simulation that has no caches. If the fault
 * does not show again, it leaves `fault` as it is. */
static void find_stage(const checker *c, int32_t from, int32_t tick, tac_twin_fault *fault)
{
    const tac_content *content = tac_sim_content(c->again);
    for (int32_t later = tick + 1; later <= c->last_tick; later++) step_again(c, later);
    tac_sim_copy(c->again, saved(c, from)->state);
    for (int32_t earlier = from + 1; earlier < tick; earlier++) step_again(c, earlier);

    tac_sim *fresh = tac_sim_create_empty(content, !tac_sim_simd(c->again));
    tac_sim_copy(fresh, c->again);
    const tac_commands *commands = &saved(c, tick)->commands;
    for (int32_t stage = 0; stage < tac_sim_stage_count(fresh); stage++) {
        tac_sim_run_stage(fresh, stage, commands->items, commands->count);
        tac_sim_run_stage(c->again, stage, commands->items, commands->count);
        tac_difference difference;
        if (!tac_world_diff(tac_sim_world(fresh), tac_sim_world(c->again), &difference)) continue;
        snprintf(fault->component, sizeof fault->component, "%s",
                 tac_content_stage_name(content, stage));
        fault->difference = difference;
        break;
    }
    tac_sim_destroy(fresh);
}

/* There is nothing to go back to before the first step, or after the state has been replaced. */
static void before_step(void *context, tac_match *match)
{
    checker *c = context;
    if (c->last_tick == tac_match_world(match)->tick && c->jumps == tac_sim_jumps(match->sim))
        return;
    c->jumps = tac_sim_jumps(match->sim);
    save(c, match);
    c->first_tick = c->last_tick;
}

static void after_step(void *context, tac_match *match)
{
    checker *c = context;
    if (c->has_reported || tac_match_world(match)->tick == INT32_MAX) return;
    save(c, match);
    const int32_t from = tac_max(c->first_tick, c->last_tick - c->depth);
    tac_sim_copy(c->again, saved(c, from)->state);
    for (int32_t tick = from + 1; tick <= c->last_tick; tick++) {
        step_again(c, tick);
        tac_twin_fault fault = {TAC_TWIN_FAULT_ROLLBACK};
        if (!tac_world_diff(tac_sim_world(saved(c, tick)->state), tac_sim_world(c->again),
                            &fault.difference))
            continue;
        snprintf(fault.component, sizeof fault.component, "%s", fault.difference.component);
        find_stage(c, from, tick, &fault);
        tac_twin_fault_report(&fault, match);
        c->has_reported = true;
        return;
    }
}

static void destroy(void *context, tac_match *match)
{
    (void)match;
    checker *c = context;
    for (int32_t i = 0; i <= c->depth; i++) {
        tac_commands_free(&c->ticks[i].commands);
        tac_sim_destroy(c->ticks[i].state);
    }
    tac_sim_destroy(c->again);
    TAC_FREE(c->ticks, c);
}

void tac_match_add_sync_test(tac_match *match, int32_t ticks)
{
    TAC_ASSERT(ticks >= 1 && ticks <= TAC_MAX_PREDICTED_TICKS);
    const tac_content *content = tac_sim_content(match->sim);
    const bool portable = !tac_sim_simd(match->sim);
    checker *c = TAC_NEW(checker);
    *c = (checker){tac_sim_create_empty(content, portable),
                   tac_allocate((size_t)ticks + 1, sizeof(saved_tick)), ticks, .last_tick = -1};
    for (int32_t i = 0; i <= ticks; i++)
        c->ticks[i].state = tac_sim_create_empty(content, portable);
    tac_match_add_observer(match, &(tac_observer){c, before_step, NULL, after_step, destroy});
}
