/* Finding a detour with A*, from a path's first cell to one some way along it, within a window
 * round the two. A queue at a door is about as wide as it is deep, so a path through it meets only
 * a few of the units that it must wait for. Each of them therefore costs as much as several
 * cells. */
#include "nav/detour.h"

#include <string.h>

#include "base/fixed.h"

enum {
    WINDOW_SIDE = 128,
    AHEAD_CELLS = 64, /* how far along the path a detour joins it again */
    WAITER_COST = 5 * TAC_STRAIGHT,
    LEAST_WAITERS = 4, /* a path with fewer waiting units is not worth a search */
    /* The least saving, so that a unit does not waver between doors. */
    LEAST_GAIN = 6 * TAC_STRAIGHT,
    /* How far along the path to look as well, so that a cell is not hidden only by the corner of
     * the path's own door. */
    CORNER_CELLS = 4,
    MOST_NODES = 2000,
    CLOSED = 8, /* a flag in `steps`, above the direction of the step into the cell */
};

static const tac_cell directions[8] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                       {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

typedef struct detour_search {
    tac_detour *detour;
    const tac_bitmap *open;
    int32_t offset;
    tac_cell corner; /* the window's top left */
    tac_cell goal;
    uint32_t limit; /* a detour must cost less than this */
} detour_search;

void tac_detour_clear(tac_detour *detour, int32_t width, int32_t height)
{
    for (int32_t i = 0; i < detour->occupied.count; i++)
        detour->waiting.items[detour->occupied.items[i]] = 0;
    detour->occupied.count = 0;
    detour->width = width;
    if (detour->waiting.capacity < width * height) {
        free(detour->waiting.items);
        detour->waiting.capacity = width * height;
        detour->waiting.items = tac_allocate(tac_offset(width, height), 1);
    }
    if (detour->costs) return;
    detour->costs = tac_allocate(tac_offset(WINDOW_SIDE, WINDOW_SIDE), sizeof *detour->costs);
    detour->steps = tac_allocate(tac_offset(WINDOW_SIDE, WINDOW_SIDE), sizeof *detour->steps);
    TAC_RESERVE(detour->frontier, 8 * MOST_NODES + 1);
    TAC_RESERVE(detour->cells, MOST_NODES);
}

void tac_detour_add_waiters(tac_detour *detour, tac_cell cell, int32_t count)
{
    int32_t place = cell.y * detour->width + cell.x;
    uint8_t *waiting = &detour->waiting.items[place];
    if (!*waiting) TAC_APPEND(detour->occupied, place);
    *waiting = (uint8_t)tac_min(*waiting + count, UINT8_MAX);
}

void tac_detour_free(tac_detour *detour)
{
    free(detour->waiting.items);
    free(detour->occupied.items);
    free(detour->costs);
    free(detour->steps);
    free(detour->frontier.items);
    free(detour->cells.items);
}

static uint32_t waiters_in(const detour_search *s, tac_cell cell)
{
    return s->detour->waiting.items[(cell.y + s->offset) * s->detour->width + cell.x + s->offset];
}

static uint32_t octile(tac_cell a, tac_cell b)
{
    int32_t dx = abs(a.x - b.x);
    int32_t dy = abs(a.y - b.y);
    return (uint32_t)(TAC_STRAIGHT * tac_max(dx, dy) +
                      (TAC_DIAGONAL - TAC_STRAIGHT) * tac_min(dx, dy));
}

/* Returns a cell's index in the window, or -1 if it is outside. */
static int32_t number_of(const detour_search *s, tac_cell cell)
{
    int32_t x = cell.x - s->corner.x;
    int32_t y = cell.y - s->corner.y;
    return x >= 0 && x < WINDOW_SIDE && y >= 0 && y < WINDOW_SIDE ? y * WINDOW_SIDE + x : -1;
}

static void reach(const detour_search *s, tac_cell cell, uint32_t cost, int direction)
{
    tac_detour *d = s->detour;
    int32_t number = number_of(s, cell);
    uint32_t promise = cost + octile(cell, s->goal);
    if (number < 0 || promise >= s->limit || cost >= d->costs[number]) return;
    d->costs[number] = cost;
    d->steps[number] = (uint8_t)direction;
    tac_heap_push(&d->frontier, (uint64_t)promise << 32 | (uint32_t)number);
}

static bool run_search(const detour_search *s, tac_cell start)
{
    tac_detour *d = s->detour;
    memset(d->costs, 0xFF, tac_offset(WINDOW_SIDE, WINDOW_SIDE) * sizeof *d->costs);
    d->frontier.count = 0;
    reach(s, start, 0, 0);
    while (d->frontier.count && d->nodes < MOST_NODES) {
        int32_t number = (int32_t)(tac_heap_pop(&d->frontier) & INT32_MAX);
        if (d->steps[number] & CLOSED) continue;
        d->steps[number] |= CLOSED;
        d->nodes++;
        tac_cell at = {s->corner.x + number % WINDOW_SIDE, s->corner.y + number / WINDOW_SIDE};
        if (at.x == s->goal.x && at.y == s->goal.y) return true;
        bool is_open[8];
        for (int i = 0; i < 8; i++) {
            tac_cell next = {at.x + directions[i].x, at.y + directions[i].y};
            is_open[i] = (i < 4 || (is_open[i - 4] && is_open[(i - 3) % 4])) &&
                         tac_bitmap_at(s->open, tac_bitmap_place(s->open, next));
            if (is_open[i])
                reach(s, next,
                      d->costs[number] + (i < 4 ? TAC_STRAIGHT : TAC_DIAGONAL) +
                          WAITER_COST * waiters_in(s, next),
                      i);
        }
    }
    return false;
}

/* Lists the cells of the detour that was found, from its end, and without its start. */
static void trace(const detour_search *s, tac_cell start)
{
    tac_cells *way = &s->detour->cells;
    way->count = 0;
    for (tac_cell at = s->goal; at.x != start.x || at.y != start.y;) {
        TAC_APPEND(*way, at);
        tac_cell step = directions[s->detour->steps[number_of(s, at)] % CLOSED];
        at = (tac_cell){at.x - step.x, at.y - step.y};
    }
}

static bool is_wall_between(const tac_bitmap *open, tac_cell a, tac_cell b)
{
    int32_t steps = tac_max(abs(b.x - a.x), abs(b.y - a.y));
    for (int32_t i = 1; i < steps; i++)
        if (!tac_bitmap_test(
                open, (tac_cell){a.x + (b.x - a.x) * i / steps, a.y + (b.y - a.y) * i / steps}))
            return true;
    return false;
}

/* Walks back along the detour and the path side by side. If no wall ever comes between them, the
 * detour leads to the same door and would only jump its queue. */
static bool is_another_way(const detour_search *s, const tac_cell *path, int32_t joint)
{
    const tac_cells *way = &s->detour->cells;
    for (int32_t i = 0, nearest = joint; i < way->count; i++) {
        tac_cell cell = way->items[i];
        while (nearest && octile(path[nearest - 1], cell) <= octile(path[nearest], cell)) nearest--;
        if (is_wall_between(s->open, cell, path[nearest]) &&
            is_wall_between(s->open, cell, path[tac_max(nearest - CORNER_CELLS, 0)]) &&
            is_wall_between(s->open, cell, path[tac_min(nearest + CORNER_CELLS, joint)]))
            return true;
    }
    return false;
}

/* Puts the detour in place of the path's cells from 1 to `joint`. */
static void splice(const tac_cells *way, tac_cells *path, int32_t joint)
{
    int32_t rest = path->count - joint - 1;
    TAC_RESERVE(*path, 1 + way->count + rest);
    memmove(path->items + 1 + way->count, path->items + joint + 1,
            (size_t)rest * sizeof *path->items);
    for (int32_t i = 0; i < way->count; i++) path->items[way->count - i] = way->items[i];
    path->count = 1 + way->count + rest;
}

bool tac_detour_take(tac_detour *detour, const tac_nav_grid *grid, int32_t offset, tac_cells *path)
{
    TAC_ASSERT(path->count > 0 && detour->width == grid->open->width);
    int32_t joint = tac_min(path->count - 1, AHEAD_CELLS);
    tac_cell start = path->items[0];
    detour_search s = {detour, grid->open, offset, .goal = path->items[joint]};
    s.corner =
        (tac_cell){(start.x + s.goal.x - WINDOW_SIDE) / 2, (start.y + s.goal.y - WINDOW_SIDE) / 2};
    detour->nodes = 0;
    uint32_t waiters = 0;
    for (int32_t i = 1; i <= joint; i++) {
        waiters += waiters_in(&s, path->items[i]);
        s.limit += octile(path->items[i - 1], path->items[i]);
    }
    if (waiters < LEAST_WAITERS) return false;
    s.limit += WAITER_COST * waiters - LEAST_GAIN;
    if (!run_search(&s, start)) return false;
    trace(&s, start);
    if (!is_another_way(&s, path->items, joint)) return false;
    splice(&detour->cells, path, joint);
    return true;
}
