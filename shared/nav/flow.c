/* Flow fields: Dijkstra's search with buckets for a heap, and its repair. */
#include "nav/flow.h"

#include <string.h>

enum { BAND_SHIFT = 7, MOST_CHANGES = 4096, DIRECTIONS = 8 };

/* Straight steps first. Diagonal 4 + i lies between straight steps i and i + 1. */
static const tac_cell steps[DIRECTIONS] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                           {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static uint32_t step_cost(int direction) { return direction < 4 ? TAC_STRAIGHT : TAC_DIAGONAL; }
static uint32_t cost_at(const tac_flow *flow, int32_t place) { return ~flow->marks[place]; }
static bool is_final(const tac_flow *flow, uint32_t cost)
{
    return cost >> BAND_SHIFT < flow->band;
}

static int32_t neighbour(const tac_flow *flow, int32_t place, int direction)
{
    return place + steps[direction].x + steps[direction].y * tac_bitmap_stride(flow->ground->open);
}

/* A bit for each direction in which a step may be taken. */
static inline uint32_t exits_of(const tac_flow *flow, int32_t place)
{
    uint32_t open = 0;
    for (int d = 0; d < DIRECTIONS; d++)
        open |= (uint32_t)tac_bitmap_at(flow->ground->open, neighbour(flow, place, d)) << d;
    uint32_t sides = open & 15;
    return open & (15 | (sides & (sides >> 1 | sides << 3)) << 4);
}

static inline void lower(tac_flow *flow, int32_t place, uint32_t cost)
{
    uint32_t before = cost_at(flow, place);
    if (cost >= before) return;
    flow->marks[place] = ~cost;
    flow->first_marked = tac_min(flow->first_marked, place);
    flow->last_marked = tac_max(flow->last_marked, place);
    if (is_final(flow, cost))
        tac_heap_push(&flow->heap, (uint64_t)cost << 32 | (uint32_t)place);
    else if (cost >> BAND_SHIFT != before >> BAND_SHIFT)
        TAC_APPEND(flow->ring[(cost >> BAND_SHIFT) % 4], place);
}

static void visit(tac_flow *flow, int32_t place)
{
    uint32_t cost = cost_at(flow, place);
    uint32_t cheaper = 0;
    for (int d = 0; d < DIRECTIONS; d++)
        cheaper |= (uint32_t)(cost + step_cost(d) < cost_at(flow, neighbour(flow, place, d))) << d;
    for (cheaper &= exits_of(flow, place); cheaper; cheaper &= cheaper - 1) {
        int d = __builtin_ctz(cheaper);
        lower(flow, neighbour(flow, place, d), cost + step_cost(d));
    }
    flow->visits++;
}

/* Makes one more band final. No step stays within a band, so their order does not matter. */
static bool spread(tac_flow *flow)
{
    if (!(flow->ring[0].count | flow->ring[1].count | flow->ring[2].count | flow->ring[3].count))
        return false;
    tac_ints *waiting = &flow->ring[flow->band % 4];
    for (int32_t i = 0; i < waiting->count; i++)
        if (cost_at(flow, waiting->items[i]) >> BAND_SHIFT == flow->band)
            visit(flow, waiting->items[i]);
    waiting->count = 0;
    flow->band++;
    return true;
}

void tac_flow_start(tac_flow *flow, const tac_ground *ground, tac_cell goal)
{
    int32_t count = 64 * ground->open->word_count;
    if (count != flow->mark_count) {
        free(flow->marks);
        flow->marks = tac_allocate((size_t)count, sizeof *flow->marks);
    } else if (flow->first_marked <= flow->last_marked) {
        memset(flow->marks + flow->first_marked, 0,
               (size_t)(flow->last_marked - flow->first_marked + 1) * sizeof *flow->marks);
    }
    flow->ground = ground;
    flow->goal = goal;
    flow->first_marked = flow->mark_count = count;
    flow->last_marked = flow->changed.count = 0;
    flow->band = 0;
    flow->must_restart = false;
    for (int i = 0; i < 4; i++) flow->ring[i].count = 0;
    if (tac_bitmap_test(ground->open, goal)) lower(flow, tac_bitmap_place(ground->open, goal), 0);
}

void tac_flow_free(tac_flow *flow)
{
    free(flow->marks);
    for (int i = 0; i < 4; i++) free(flow->ring[i].items);
    free(flow->changed.items);
    free(flow->suspects.items);
    free(flow->heap.items);
}

void tac_flow_notice(tac_flow *flow, int32_t place)
{
    flow->must_restart |= flow->changed.count == MOST_CHANGES ||
                          place == tac_bitmap_place(flow->ground->open, flow->goal);
    if (!flow->must_restart) TAC_APPEND(flow->changed, place);
}

/* The least that a cell can cost by way of a neighbour whose cost is final. */
static uint32_t best_offer(const tac_flow *flow, int32_t place)
{
    uint32_t best = TAC_FLOW_UNREACHED;
    if (!tac_bitmap_at(flow->ground->open, place)) return best;
    for (uint32_t exits = exits_of(flow, place); exits; exits &= exits - 1) {
        int d = __builtin_ctz(exits);
        uint32_t cost = cost_at(flow, neighbour(flow, place, d));
        if (is_final(flow, cost) && cost + step_cost(d) < best) best = cost + step_cost(d);
    }
    return best;
}

/* Forgets each cost that no neighbour bears out any longer, and then those that rested on it. False
 * if they are so many that starting again is quicker. */
static bool forget_unfounded(tac_flow *flow)
{
    int32_t most = flow->suspects.count + (flow->last_marked - flow->first_marked) / 4 + 256;
    for (int32_t i = 0; i < flow->suspects.count; i++) {
        int32_t place = flow->suspects.items[i];
        uint32_t cost = cost_at(flow, place);
        flow->visits++;
        if (!cost || cost == TAC_FLOW_UNREACHED || best_offer(flow, place) <= cost) continue;
        if (flow->suspects.count > most) return false;
        flow->marks[place] = 0;
        for (int d = 0; d < DIRECTIONS; d++)
            if (cost_at(flow, neighbour(flow, place, d)) >= cost + step_cost(d) &&
                flow->marks[neighbour(flow, place, d)])
                TAC_APPEND(flow->suspects, neighbour(flow, place, d));
    }
    return true;
}

/* A changed cell alters only the steps between itself and its neighbours. */
static void repair(tac_flow *flow)
{
    flow->suspects.count = 0;
    for (int32_t i = 0; i < flow->changed.count; i++) {
        TAC_APPEND(flow->suspects, flow->changed.items[i]);
        for (int d = 0; d < DIRECTIONS; d++)
            TAC_APPEND(flow->suspects, neighbour(flow, flow->changed.items[i], d));
    }
    flow->changed.count = 0;
    if (flow->must_restart || !forget_unfounded(flow)) {
        tac_flow_start(flow, flow->ground, flow->goal);
        return;
    }
    for (int32_t i = 0; i < flow->suspects.count; i++)
        lower(flow, flow->suspects.items[i], best_offer(flow, flow->suspects.items[i]));
    while (flow->heap.count) {
        uint64_t key = tac_heap_pop(&flow->heap);
        int32_t place = (int32_t)(key & INT32_MAX);
        if (cost_at(flow, place) == key >> 32) visit(flow, place);
    }
}

uint32_t tac_flow_cost(tac_flow *flow, tac_cell cell, uint32_t limit)
{
    if (!tac_bitmap_test(flow->ground->open, cell)) return TAC_FLOW_UNREACHED;
    if (flow->changed.count || flow->must_restart) repair(flow);
    int32_t place = tac_bitmap_place(flow->ground->open, cell);
    while (!is_final(flow, cost_at(flow, place)) && !is_final(flow, limit))
        if (!spread(flow)) break;
    return cost_at(flow, place) <= limit ? cost_at(flow, place) : TAC_FLOW_UNREACHED;
}

static bool leads_down(const tac_flow *flow, int32_t place, int d)
{
    const tac_bitmap *open = flow->ground->open;
    uint32_t cost = cost_at(flow, place);
    return cost >= step_cost(d) &&
           cost_at(flow, neighbour(flow, place, d)) == cost - step_cost(d) &&
           (d < 4 || (tac_bitmap_at(open, neighbour(flow, place, d - 4)) &&
                      tac_bitmap_at(open, neighbour(flow, place, (d - 3) % 4))));
}

/* It tries the step before last first. That mixes straight and diagonal steps where either would
 * do, and so keeps nearer the straight line than all of one and then all of the other. */
bool tac_flow_descend(tac_flow *flow, tac_cell from, uint32_t until, int32_t most, tac_cells *cells)
{
    if (tac_flow_cost(flow, from, TAC_FLOW_UNREACHED) == TAC_FLOW_UNREACHED) return false;
    int32_t place = tac_bitmap_place(flow->ground->open, from);
    for (int last = 0, other = 4; cost_at(flow, place) > until; most--) {
        if (!most) return false;
        int d = leads_down(flow, place, other) ? other : last;
        for (int next = 0; !leads_down(flow, place, d); next++) d = next;
        if (d != last) other = last;
        last = d;
        place = neighbour(flow, place, d);
        from = (tac_cell){from.x + steps[d].x, from.y + steps[d].y};
        TAC_APPEND(*cells, from);
    }
    return true;
}
