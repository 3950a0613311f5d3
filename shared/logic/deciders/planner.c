/* The planner's search: A* over sets of facts. */
#include "logic/deciders/planner.h"

#include "base/arrays.h"
#include "base/error.h"
#include "base/heap.h"
#include "base/random.h"

enum { USUAL_MAX_NODES = 1000000, NODES_PER_EXPANSION = 16, MAX_NODES = 1 << 25, FIRST_SLOTS = 64 };

typedef struct node {
    int64_t cost;
    int32_t parent, action;
} node;

/* A node in the open list. `total` is its cost so far plus the estimate of the rest. */
typedef struct entry {
    int64_t total, cost;
    int32_t node;
} entry;

typedef TAC_ARRAY(entry) entry_heap;

struct tac_planner {
    tac_ints relevant, plan;
    TAC_ARRAY(node) nodes;
    TAC_ARRAY(uint32_t) states; /* `words` for each node */
    tac_ints slots;             /* a hash table of node numbers plus 1 */
    entry_heap heap;

    int32_t words;
    tac_facts kept;                /* the facts that can matter */
    int64_t shares[TAC_MAX_FACTS]; /* see share_costs */
};

tac_planner *tac_planner_create(void) { return TAC_NEW(tac_planner); }

void tac_planner_destroy(tac_planner *planner)
{
    if (!planner) return;
    TAC_FREE(planner->relevant.items, planner->plan.items, planner->nodes.items,
             planner->states.items, planner->slots.items, planner->heap.items, planner);
}

/* Facts that may be true, and facts that may be false. */
typedef struct literals {
    tac_facts yes, no;
} literals;

static void add_literals(literals *set, const tac_condition *condition)
{
    for (int w = 0; w < TAC_FACT_WORDS; w++) {
        set->yes.words[w] |= condition->values.words[w];
        set->no.words[w] |= condition->mask.words[w] & ~condition->values.words[w];
    }
}

/* Whether the set has any of the condition's literals, or with `all`, every one. */
static bool has_literals(const literals *set, const tac_condition *condition, bool all)
{
    uint32_t present = 0;
    uint32_t missing = 0;
    for (int w = 0; w < TAC_FACT_WORDS; w++) {
        uint32_t have = (set->yes.words[w] & condition->values.words[w]) |
                        (set->no.words[w] & ~condition->values.words[w]);
        present |= have & condition->mask.words[w];
        missing |= ~have & condition->mask.words[w];
    }
    return all ? !missing : present;
}

tac_facts tac_find_relevant(const tac_action *actions, int32_t count, const tac_condition *goal,
                            tac_ints *relevant)
{
    TAC_ASSERT(count >= 0 && count <= TAC_MAX_ACTIONS);
    bool matters[TAC_MAX_ACTIONS] = {0};
    literals needed = {0};
    add_literals(&needed, goal);
    for (bool grew = true; grew;) {
        grew = false;
        for (int32_t a = count - 1; a >= 0; a--) {
            if (matters[a] || actions[a].cost < 0 ||
                !has_literals(&needed, &actions[a].effect, false))
                continue;
            add_literals(&needed, &actions[a].needs);
            matters[a] = grew = true;
        }
    }
    relevant->count = 0;
    for (int32_t a = 0; a < count; a++)
        if (matters[a]) TAC_APPEND(*relevant, a);
    for (int w = 0; w < TAC_FACT_WORDS; w++) needed.yes.words[w] |= needed.no.words[w];
    return needed.yes;
}

/* Whether the goal could be reached if no action ever undid anything. */
static bool might_reach(const tac_planner *p, const tac_question *q)
{
    bool taken[TAC_MAX_ACTIONS] = {0};
    literals possible = {q->start};
    for (int w = 0; w < TAC_FACT_WORDS; w++) possible.no.words[w] = ~q->start.words[w];
    for (bool grew = true; grew && !has_literals(&possible, &q->goal, true);) {
        grew = false;
        for (int32_t i = 0; i < p->relevant.count; i++) {
            const tac_action *action = &q->actions[p->relevant.items[i]];
            if (taken[i] || !has_literals(&possible, &action->needs, true)) continue;
            add_literals(&possible, &action->effect);
            taken[i] = grew = true;
        }
    }
    return has_literals(&possible, &q->goal, true);
}

/* Prepares the heuristic. It splits each action's cost among the goal's facts that the action
 * gives, and keeps the least share for each fact. The estimate is the sum of the shares of the
 * facts that are still wrong. No action lowers that by more than it costs, so A* still finds the
 * cheapest plan. */
static void share_costs(tac_planner *p, const tac_question *q)
{
    for (int32_t w = 0; w < p->words; w++)
        for (uint32_t bits = q->goal.mask.words[w]; bits; bits &= bits - 1)
            p->shares[32 * w + __builtin_ctz(bits)] = INT64_C(1) << 48;
    for (int32_t i = 0; i < p->relevant.count; i++) {
        const tac_action *action = &q->actions[p->relevant.items[i]];
        tac_facts given;
        int32_t count = 0;
        for (int32_t w = 0; w < p->words; w++) {
            given.words[w] = action->effect.mask.words[w] & q->goal.mask.words[w] &
                             ~(action->effect.values.words[w] ^ q->goal.values.words[w]);
            count += __builtin_popcount(given.words[w]);
        }
        for (int32_t w = 0; count && w < p->words; w++) {
            for (uint32_t bits = given.words[w]; bits; bits &= bits - 1) {
                int64_t *share = &p->shares[32 * w + __builtin_ctz(bits)];
                if (action->cost / count < *share) *share = action->cost / count;
            }
        }
    }
}

static int64_t estimate(const tac_planner *p, const tac_condition *goal, const uint32_t *state)
{
    int64_t sum = 0;
    for (int32_t w = 0; w < p->words; w++)
        for (uint32_t wrong = (state[w] ^ goal->values.words[w]) & goal->mask.words[w]; wrong;
             wrong &= wrong - 1)
            sum += p->shares[32 * w + __builtin_ctz(wrong)];
    return sum;
}

static bool precedes(entry a, entry b)
{
    if (a.total != b.total) return a.total < b.total;
    return a.cost != b.cost ? a.cost > b.cost : a.node < b.node;
}

TAC_DEFINE_HEAP(heap, entry_heap, entry, precedes)

static uint32_t *state_of(const tac_planner *p, int32_t number)
{
    return p->states.items + tac_offset(number, p->words);
}

static int32_t *slot_for(const tac_planner *p, const uint32_t *state)
{
    uint64_t hash = 0;
    for (int32_t w = 0; w < p->words; w++) hash = tac_mix64(hash + state[w]);
    for (;; hash++) {
        int32_t *slot = &p->slots.items[hash & (uint64_t)(p->slots.count - 1)];
        if (!*slot || !memcmp(state_of(p, *slot - 1), state, (size_t)p->words * sizeof *state))
            return slot;
    }
}

static void resize_slots(tac_planner *p, int32_t count)
{
    TAC_RESERVE(p->slots, count);
    p->slots.count = count;
    memset(p->slots.items, 0, (size_t)count * sizeof *p->slots.items);
    for (int32_t n = 0; n < p->nodes.count; n++) *slot_for(p, state_of(p, n)) = n + 1;
}

static void reach(tac_planner *p, const tac_condition *goal, uint32_t *state, node way)
{
    for (int32_t w = 0; w < p->words; w++) state[w] &= p->kept.words[w];
    if (p->nodes.count >= p->slots.count / 2) resize_slots(p, 2 * p->slots.count);
    int32_t *slot = slot_for(p, state);
    if (*slot && p->nodes.items[*slot - 1].cost <= way.cost) return;
    if (!*slot) {
        TAC_APPEND(p->nodes, way);
        for (int32_t w = 0; w < p->words; w++) TAC_APPEND(p->states, state[w]);
        *slot = p->nodes.count;
    }
    p->nodes.items[*slot - 1] = way;
    heap_push(&p->heap, (entry){way.cost + estimate(p, goal, state), way.cost, *slot - 1});
}

static void expand(tac_planner *p, const tac_question *q, entry from)
{
    for (int32_t i = 0; i < p->relevant.count; i++) {
        const tac_action *action = &q->actions[p->relevant.items[i]];
        if (!tac_condition_holds(&action->needs, state_of(p, from.node), p->words)) continue;
        tac_facts next = {0};
        memcpy(next.words, state_of(p, from.node), (size_t)p->words * sizeof *next.words);
        tac_condition_apply(&action->effect, next.words, p->words);
        reach(p, &q->goal, next.words,
              (node){from.cost + action->cost, from.node, p->relevant.items[i]});
    }
}

static tac_plan trace_back(tac_planner *p, entry end, int32_t expanded)
{
    int32_t length = 0;
    for (int32_t n = end.node; n; n = p->nodes.items[n].parent) length++;
    TAC_RESERVE(p->plan, length);
    for (int32_t n = end.node, at = length; n; n = p->nodes.items[n].parent)
        p->plan.items[--at] = p->nodes.items[n].action;
    return (tac_plan){TAC_PLAN_FOUND, end.cost, expanded, p->plan.items, length};
}

tac_plan tac_planner_search(tac_planner *p, const tac_question *q)
{
    TAC_ASSERT(q->action_count <= TAC_MAX_ACTIONS);
    p->kept = tac_find_relevant(q->actions, q->action_count, &q->goal, &p->relevant);
    if (!might_reach(p, q)) return (tac_plan){TAC_PLAN_IMPOSSIBLE};
    for (p->words = TAC_FACT_WORDS; p->words > 1 && !p->kept.words[p->words - 1];) p->words--;
    p->nodes.count = p->states.count = p->heap.count = 0;
    resize_slots(p, FIRST_SLOTS);
    share_costs(p, q);
    tac_facts start = q->start;
    reach(p, &q->goal, start.words, (node){0});

    int32_t max_expanded = q->max_nodes > 0 ? q->max_nodes : USUAL_MAX_NODES;
    int32_t max_stored = (int32_t)(max_expanded < MAX_NODES / NODES_PER_EXPANSION
                                       ? NODES_PER_EXPANSION * max_expanded + TAC_MAX_ACTIONS
                                       : MAX_NODES);
    int32_t expanded = 0;
    while (p->heap.count) {
        entry best = heap_pop(&p->heap);
        if (best.cost > p->nodes.items[best.node].cost) continue;
        if (tac_condition_holds(&q->goal, state_of(p, best.node), p->words))
            return trace_back(p, best, expanded);
        if (expanded == max_expanded || tac_max(p->nodes.count, p->heap.count) > max_stored ||
            best.cost > INT64_MAX / 4)
            return (tac_plan){TAC_PLAN_GAVE_UP, .expanded = expanded};
        expanded++;
        expand(p, q, best);
    }
    return (tac_plan){TAC_PLAN_IMPOSSIBLE, .expanded = expanded};
}
