/* The logic benchmark's workloads by hand. */
#include "plain_logic.h"

enum { MOST_STEPS = 8 };

typedef struct agent {
    tac_facts facts;
    tac_fixed mood;
    int32_t goal, due, step, length;
    int32_t plan[MOST_STEPS];
} agent;

struct plain_agents {
    const tac_goap *domain;
    tac_planner *planner;
    agent *agents;
    int32_t count, tick;
    int64_t work;
    tac_rng rng;
};

plain_agents *plain_agents_create(const tac_goap *domain, int32_t count)
{
    plain_agents *crowd = TAC_NEW(plain_agents);
    *crowd = (plain_agents){domain, tac_planner_create(),
                            tac_allocate((size_t)count, sizeof(agent)), count};
    for (int32_t i = 0; i < count; i++)
        crowd->agents[i].mood = tac_rng_between(&crowd->rng, 0, MOOD_RANGE * TAC_ONE);
    return crowd;
}

void plain_agents_destroy(plain_agents *crowd)
{
    tac_planner_destroy(crowd->planner);
    free(crowd->agents);
    free(crowd);
}

static int32_t choose_goal(const tac_goap *domain, const agent *a)
{
    int32_t chosen = -1;
    int64_t best = 0;
    for (int32_t g = 0; g < domain->goal_count; g++) {
        int64_t priority = llabs((int64_t)tac_int_multiply(a->mood, goal_factor(g)));
        if (priority <= best ||
            tac_condition_holds(&domain->goals[g].want, a->facts.words, domain->words))
            continue;
        best = priority;
        chosen = g;
    }
    return chosen;
}

static void think(plain_agents *crowd, agent *a)
{
    const tac_goap *domain = crowd->domain;
    uint32_t before = a->facts.words[0];
    if (tac_rng_next(&crowd->rng) % MOOD_ODDS == 0)
        a->mood = tac_rng_between(&crowd->rng, 0, MOOD_RANGE * TAC_ONE);
    a->facts.words[0] &= ~0U << GATES;
    for (int32_t gate = 0; gate < GATES; gate++)
        a->facts.words[0] |= (uint32_t)(a->mood > gate_level(gate) * TAC_ONE) << gate;
    uint32_t changed = before ^ a->facts.words[0];
    if (a->step < a->length && crowd->tick >= a->due) {
        tac_condition_apply(&domain->actions[a->plan[a->step++]].effect, a->facts.words,
                            domain->words);
        a->due = crowd->tick + STEP_TICKS;
        crowd->work++;
    }
    int32_t goal = choose_goal(domain, a);
    if (goal < 0 || (goal == a->goal && a->step < a->length &&
                     !(changed & domain->goals[goal].relevant_facts.words[0])))
        return;
    tac_plan plan =
        tac_planner_search(crowd->planner, &(tac_question){domain->actions, domain->action_count,
                                                           a->facts, domain->goals[goal].want});
    if (a->step == a->length || !plan.length || plan.actions[0] != a->plan[a->step])
        a->due = crowd->tick + STEP_TICKS;
    a->goal = goal;
    a->step = 0;
    a->length = tac_min(plan.length, MOST_STEPS);
    for (int32_t i = 0; i < a->length; i++) a->plan[i] = plan.actions[i];
}

void plain_agents_tick(void *subject)
{
    plain_agents *crowd = subject;
    crowd->tick++;
    for (int32_t i = 0; i < crowd->count; i++) think(crowd, &crowd->agents[i]);
}

int64_t plain_agents_work(const plain_agents *crowd) { return crowd->work; }

typedef struct hit {
    int32_t sender, target, damage;
} hit;

struct plain_events {
    int32_t count;
    int32_t *targets, *damages, *hp;
    hit *queue;
    void (*handler)(plain_events *events, const hit *event);
};

static void take_hit(plain_events *events, const hit *event)
{
    events->hp[event->target] = tac_int_subtract(events->hp[event->target], event->damage);
}

plain_events *plain_events_create(int32_t count)
{
    plain_events *events = TAC_NEW(plain_events);
    size_t n = (size_t)count;
    tac_rng rng = {1};
    *events = (plain_events){count,
                             tac_allocate(n, sizeof(int32_t)),
                             tac_allocate(n, sizeof(int32_t)),
                             tac_allocate(n, sizeof(int32_t)),
                             tac_allocate(n, sizeof(hit)),
                             take_hit};
    for (int32_t i = 0; i < count; i++) {
        events->targets[i] = tac_rng_between(&rng, 0, count - 1);
        events->damages[i] = tac_rng_between(&rng, 1, 9);
    }
    return events;
}

void plain_events_destroy(plain_events *events)
{
    void *arrays[] = {events->targets, events->damages, events->hp, events->queue, events};
    for (int32_t i = 0; i < TAC_COUNT(arrays); i++) free(arrays[i]);
}

void plain_events_tick(void *subject)
{
    plain_events *events = subject;
    for (int32_t i = 0; i < events->count; i++)
        events->queue[i] = (hit){i, events->targets[i], events->damages[i]};
    for (int32_t i = 0; i < events->count; i++) events->handler(events, &events->queue[i]);
}
