/* Computing a flow field by A* over tiles, from the goal toward the cell that is asked about, and
 * repairing it when the map changes. */
#include "nav/flow.h"

enum { PITCH = TAC_TILE_PITCH, MOST_CHANGES = 4096, DIRECTIONS = 8 };

/* Straight steps first. Diagonal 4 + i lies between straight steps i and i + 1. */
static const tac_cell steps[DIRECTIONS] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                           {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static uint32_t step_cost(int direction) { return direction < 4 ? TAC_STRAIGHT : TAC_DIAGONAL; }

static tac_cell neighbour(tac_cell cell, int direction)
{
    return (tac_cell){cell.x + steps[direction].x, cell.y + steps[direction].y};
}

static tac_tile_state *state_of(const tac_flow *flow, tac_cell tile)
{
    return &flow->cost_grid.states[tac_cost_grid_index(&flow->cost_grid, tile)];
}

static inline uint32_t cost_at(tac_flow *flow, tac_cell cell)
{
    return tac_cost_grid_at(&flow->cost_grid, cell);
}

/* Returns a seeded tile's key in the queue. The high half is a lower bound on the cost of a path
 * through the tile to the target, and the low half is the tile. */
static uint64_t queue_key(const tac_flow *flow, tac_cell tile)
{
    int32_t x = tac_max(abs(tile.x - flow->target.x) - 1, 0) * PITCH;
    int32_t y = tac_max(abs(tile.y - flow->target.y) - 1, 0) * PITCH;
    uint32_t rest =
        (uint32_t)(TAC_STRAIGHT * tac_max(x, y) + (TAC_DIAGONAL - TAC_STRAIGHT) * tac_min(x, y));
    return (uint64_t)(state_of(flow, tile)->least + rest) << 32 | (uint32_t)(tile.y << 16 | tile.x);
}

static tac_cell tile_of_key(uint64_t key)
{
    return (tac_cell){(int32_t)(key & 0xFFFF), (int32_t)(key >> 16 & 0xFFFF)};
}

/* A tile is queued again whenever its least cost falls, so its older keys must be skipped. */
static bool is_current(const tac_flow *flow, uint64_t key)
{
    return state_of(flow, tile_of_key(key))->seeded && queue_key(flow, tile_of_key(key)) == key;
}

static void seed(tac_flow *flow, tac_cell tile, uint32_t rows, uint32_t least)
{
    tac_tile_state *state = state_of(flow, tile);
    bool is_sooner = !state->seeded || least < state->least;
    state->seeded |= rows;
    if (!is_sooner) return;
    state->least = least;
    tac_heap_push(&flow->queue, queue_key(flow, tile));
}

/* Lists the tiles that have a copy of a cell of the map, and returns how many they are. */
static int list_holders(tac_cell cell, tac_cell tiles[4])
{
    tac_cell last = tac_tile_of(cell);
    int count = 0;
    for (int32_t y = last.y; y >= 0 && cell.y - y * PITCH <= PITCH; y--)
        for (int32_t x = last.x; x >= 0 && cell.x - x * PITCH <= PITCH; x--)
            tiles[count++] = (tac_cell){x, y};
    return count;
}

static void set_cost(tac_flow *flow, tac_cell cell, uint32_t cost)
{
    tac_cell tiles[4];
    for (int i = 0, count = list_holders(cell, tiles); i < count; i++) {
        tac_cell within = {cell.x - tiles[i].x * PITCH, cell.y - tiles[i].y * PITCH};
        tac_cost_grid_claim(&flow->cost_grid, tiles[i], false)->costs[within.y][within.x] = cost;
        if (cost < TAC_TILE_FAR) seed(flow, tiles[i], UINT32_C(1) << within.y, cost);
    }
}

/* Copies the costs along one edge, or at a corner, to the neighbouring tile that shares it,
 * wherever they are lower than that tile's. */
TAC_INLINE void share_edge(tac_flow *flow, tac_cell tile, const tac_cost_tile *own, tac_cell way)
{
    tac_cost_grid *grid = &flow->cost_grid;
    tac_cell next = {tile.x + way.x, tile.y + way.y};
    if (!tac_cost_grid_has(grid, next)) return;
    const tac_tile_state *state = state_of(flow, next);
    const tac_tile_edges *edges = &grid->edges[tac_cost_grid_index(grid, next)];
    const int count = way.x && way.y ? 1 : TAC_TILE_SIDE;
    const tac_cell along = {!way.x, !way.y};
    const tac_cell from = {PITCH * (way.x > 0), PITCH * (way.y > 0)};
    const tac_cell to = {PITCH * (way.x < 0), PITCH * (way.y < 0)};

    const tac_cost_tile *known = &grid->slots[state->slot];
    const uint32_t *kept = way.x ? edges->costs[0][way.x < 0] + to.y : edges->costs[1][way.y < 0];
    uint32_t least = UINT32_MAX;
    for (int i = 0; i < count; i++) {
        uint32_t cost = own->costs[from.y + i * along.y][from.x + i * along.x];
        uint32_t other =
            state->evicted ? kept[i] : known->costs[to.y + i * along.y][to.x + i * along.x];
        cost |= -(uint32_t)(cost >= other);
        least = cost < least ? cost : least;
    }
    if (least == UINT32_MAX) return;

    tac_cost_tile *target = tac_cost_grid_claim(grid, next, true);
    uint32_t rows = 0;
    for (int i = 0; i < count; i++) {
        uint32_t cost = own->costs[from.y + i * along.y][from.x + i * along.x];
        uint32_t *other = &target->costs[to.y + i * along.y][to.x + i * along.x];
        rows |= (uint32_t)(cost < *other) << (to.y + i * along.y);
        *other = cost < *other ? cost : *other;
    }
    seed(flow, next, rows, least);
}

/* Relaxes a tile and shares its edges. The tile stays seeded until the end, so that it is not
 * evicted meanwhile. */
static void visit(tac_flow *flow, tac_cell tile)
{
    tac_tile_state *state = state_of(flow, tile);
    tac_cost_grid_relax(&flow->cost_grid, tile, state->seeded);
#pragma GCC unroll 8
    for (int d = 0; d < DIRECTIONS; d++)
        share_edge(flow, tile, &flow->cost_grid.slots[state->slot], steps[d]);
    state->seeded = 0;
    flow->visits++;
}

static void set_target(tac_flow *flow, tac_cell target)
{
    if (target.x == flow->target.x && target.y == flow->target.y) return;
    uint64_t *keys = flow->queue.items;
    int32_t count = 0;
    for (int32_t i = 0; i < flow->queue.count; i++)
        if (is_current(flow, keys[i])) keys[count++] = keys[i];
    flow->queue.count = count;
    flow->target = target;
    for (int32_t i = 0; i < count; i++)
        tac_heap_rise(keys, i, queue_key(flow, tile_of_key(keys[i])));
}

/* Visits tiles until no path through a queued tile could cost as little as the cell does, or as
 * `limit`. */
static void spread(tac_flow *flow, tac_cell cell, uint32_t limit)
{
    set_target(flow, tac_tile_of(cell));
    uint32_t bound = UINT32_MAX;
    while (flow->queue.count) {
        uint32_t least = (uint32_t)(flow->queue.items[0] >> 32);
        if (least > limit || least > cost_at(flow, cell)) {
            bound = least;
            break;
        }
        uint64_t key = tac_heap_pop(&flow->queue);
        if (is_current(flow, key)) visit(flow, tile_of_key(key));
    }
    state_of(flow, tac_tile_of(cell))->final_below = bound;
}

void tac_flow_start(tac_flow *flow, const tac_nav_grid *grid, tac_cell goal)
{
    TAC_ASSERT(tac_bitmap_contains(grid->open, goal));
    tac_cost_grid_reset(&flow->cost_grid, grid->open, goal);
    TAC_RESERVE(flow->queue, 8 * (flow->cost_grid.across + flow->cost_grid.down));
    flow->grid = grid;
    flow->goal = goal;
    flow->queue.count = flow->changed.count = 0;
    flow->must_restart = false;
    if (tac_bitmap_test(grid->open, goal)) set_cost(flow, goal, 0);
}

void tac_flow_free(tac_flow *flow)
{
    tac_cost_grid_free(&flow->cost_grid);
    free(flow->queue.items);
    free(flow->changed.items);
    free(flow->suspects.items);
}

void tac_flow_notice(tac_flow *flow, int32_t place)
{
    int32_t stride = tac_bitmap_stride(flow->grid->open);
    flow->must_restart |= flow->changed.count == MOST_CHANGES ||
                          place == tac_bitmap_place(flow->grid->open, flow->goal);
    if (flow->must_restart) return;
    tac_cell cell = {place % stride - 1, place / stride - 1};
    TAC_APPEND(flow->changed, cell);
    tac_cell tiles[4];
    for (int i = 0, count = list_holders(cell, tiles); i < count; i++)
        if (state_of(flow, tiles[i])->evicted)
            tac_cost_grid_claim(&flow->cost_grid, tiles[i], false);
}

/* Whether a step from a cell of the map cuts a corner. */
static bool cuts_corner(const tac_flow *flow, tac_cell cell, int direction)
{
    const tac_bitmap *open = flow->grid->open;
    int32_t place = tac_bitmap_place(open, cell);
    return direction >= 4 &&
           !(tac_bitmap_at(open, place + steps[direction].x) &&
             tac_bitmap_at(open, place + steps[direction].y * tac_bitmap_stride(open)));
}

/* Returns the least that a cell can cost by way of a neighbour. */
static uint32_t best_offer(tac_flow *flow, tac_cell cell)
{
    uint32_t best = TAC_TILE_FAR;
    if (!tac_bitmap_test(flow->grid->open, cell)) return best;
    for (int d = 0; d < DIRECTIONS; d++) {
        uint32_t offer = cost_at(flow, neighbour(cell, d)) + step_cost(d);
        if (offer < best && tac_bitmap_test(flow->grid->open, neighbour(cell, d)) &&
            !cuts_corner(flow, cell, d))
            best = offer;
    }
    return best;
}

/* Clears each cost that no neighbour accounts for any longer, and then those that depended on it.
 * Returns false if there are so many that starting again is quicker. */
static bool clear_stale_costs(tac_flow *flow)
{
    int32_t most = flow->suspects.count + 64 * flow->cost_grid.touched_count + 256;
    for (int32_t i = 0; i < flow->suspects.count; i++) {
        tac_cell cell = flow->suspects.items[i];
        uint32_t cost = cost_at(flow, cell);
        if (!cost || cost == TAC_TILE_FAR || best_offer(flow, cell) <= cost) continue;
        if (flow->suspects.count > most) return false;
        set_cost(flow, cell, TAC_TILE_FAR);
        for (int d = 0; d < DIRECTIONS; d++) {
            uint32_t next = cost_at(flow, neighbour(cell, d));
            if (next >= cost + step_cost(d) && next != TAC_TILE_FAR)
                TAC_APPEND(flow->suspects, neighbour(cell, d));
        }
    }
    return true;
}

/* Updates the costs for the cells that have changed. A changed cell alters only the steps between
 * itself and its neighbours. */
static void repair(tac_flow *flow)
{
    flow->suspects.count = 0;
    for (int32_t i = 0; i < flow->changed.count; i++) {
        TAC_APPEND(flow->suspects, flow->changed.items[i]);
        for (int d = 0; d < DIRECTIONS; d++)
            TAC_APPEND(flow->suspects, neighbour(flow->changed.items[i], d));
    }
    flow->changed.count = 0;
    if (flow->must_restart || !clear_stale_costs(flow)) {
        tac_flow_start(flow, flow->grid, flow->goal);
        return;
    }
    for (int32_t i = 0; i < flow->suspects.count; i++) {
        tac_cell cell = flow->suspects.items[i];
        uint32_t offer = best_offer(flow, cell);
        if (offer < cost_at(flow, cell)) set_cost(flow, cell, offer);
    }
    for (int32_t i = 0; i < flow->cost_grid.across * flow->cost_grid.down; i++)
        flow->cost_grid.states[i].final_below = 0;
}

uint32_t tac_flow_cost(tac_flow *flow, tac_cell cell, uint32_t limit)
{
    if (!tac_bitmap_test(flow->grid->open, cell)) return TAC_FLOW_UNREACHED;
    if (flow->changed.count || flow->must_restart) repair(flow);
    uint32_t final_below = state_of(flow, tac_tile_of(cell))->final_below;
    if (limit >= final_below && cost_at(flow, cell) >= final_below) spread(flow, cell, limit);
    uint32_t cost = cost_at(flow, cell);
    return cost <= limit && cost != TAC_TILE_FAR ? cost : TAC_FLOW_UNREACHED;
}

/* Whether step `d` is on a shortest path. The neighbour's cost need not be final: if it is not, the
 * neighbour is on no shortest path, and too high a cost cannot make it seem to be. */
static inline bool leads_down(tac_flow *flow, tac_cell cell, uint32_t cost, int d)
{
    return cost_at(flow, neighbour(cell, d)) + step_cost(d) == cost && !cuts_corner(flow, cell, d);
}

/* It first tries the direction that it took before the last change of direction. That mixes
 * straight and diagonal steps where either would do, and so keeps nearer the straight line than all
 * of one kind and then all of the other. */
bool tac_flow_descend(tac_flow *flow, tac_cell from, uint32_t until, int32_t most, tac_cells *cells)
{
    uint32_t cost = tac_flow_cost(flow, from, TAC_FLOW_UNREACHED);
    if (cost == TAC_FLOW_UNREACHED) return false;
    for (int last = 0, other = 4; cost > until; most--) {
        if (!most) return false;
        int d = other;
        for (int next = -1; !leads_down(flow, from, cost, d); next++) d = next < 0 ? last : next;
        if (d != last) other = last;
        last = d;
        from = neighbour(from, d);
        cost -= step_cost(d);
        TAC_APPEND(*cells, from);
    }
    return true;
}
