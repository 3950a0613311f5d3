/* The logic benchmark's workloads as one would write them by hand, with no hash. */
#ifndef TESTS_BENCH_PLAIN_LOGIC_H
#define TESTS_BENCH_PLAIN_LOGIC_H

#include "logic/deciders/goap.h"

/* What the game and its plain twin both do: a mood changes on one tick in fifty, and decides which
 * short cuts are open and how much each goal matters. */
enum { GATES = 8, MOOD_ODDS = 50, STEP_TICKS = 5, MOOD_RANGE = 1000 };
static inline int32_t goal_factor(int32_t goal) { return 977 + 131 * goal; }
static inline int32_t gate_level(int32_t gate) { return MOOD_RANGE * (gate + 1) / (GATES + 1); }

/* Each agent is a struct. It picks its goal on every tick, and searches whenever it needs a plan.
 * The domain's first facts are the gates. */
typedef struct plain_agents plain_agents;
plain_agents *plain_agents_create(const tac_goap *domain, int32_t count);
void plain_agents_destroy(plain_agents *crowd);
void plain_agents_tick(void *subject);
/* Actions finished so far. */
int64_t plain_agents_work(const plain_agents *crowd);

/* Each entity puts an event in an array, and each event is then passed to a handler. */
typedef struct plain_events plain_events;
plain_events *plain_events_create(int32_t count);
void plain_events_destroy(plain_events *events);
void plain_events_tick(void *subject);

#endif
