/* Jump point search (Harabor and Grastien) over rows of bits. A straight jump is a count of zeros
 * in the grid's table of stops. A diagonal jump makes no nodes of its own: the points that its
 * straight jumps find go directly to the frontier. */
#include "nav/path_search.h"

static int32_t sign(int32_t value) { return (value > 0) - (value < 0); }

static uint32_t estimate(tac_cell a, tac_cell b)
{
    int32_t dx = abs(a.x - b.x);
    int32_t dy = abs(a.y - b.y);
    return (uint32_t)(TAC_STRAIGHT * tac_max(dx, dy) +
                      (TAC_DIAGONAL - TAC_STRAIGHT) * tac_min(dx, dy));
}

static void reach(tac_path_search *search, int32_t parent, tac_cell cell, int axis, int step)
{
    tac_jump_point point = {cell, 0, parent, (int8_t)axis, (int8_t)step};
    if (parent >= 0)
        point.cost =
            search->points.items[parent].cost + estimate(search->points.items[parent].cell, cell);
    int32_t *number = &search->point_of_cell.items[cell.y * search->grid->open[0].width + cell.x];
    tac_jump_point *known = *number < search->points.count ? &search->points.items[*number] : NULL;
    if (known && known->cell.x == cell.x && known->cell.y == cell.y) {
        if (known->cost <= point.cost) return;
        *known = point;
    } else {
        *number = search->points.count;
        TAC_APPEND(search->points, point);
    }
    /* Of two points with the same estimate, the newer comes first, since it is likely to be nearer
     * the goal. */
    tac_heap_push(&search->frontier,
                  (uint64_t)(point.cost + estimate(cell, search->goal)) << 32 | ~(uint32_t)*number);
}

/* Returns the first stop after `along` in a row. There always is one, since the border is a
 * stop. */
static inline int32_t next_stop(const uint64_t *row, int32_t along, int step)
{
    uint32_t bit = (uint32_t)(along + 1 + step);
    uint32_t word = bit / 64;
    uint64_t stops =
        row[word] & (step > 0 ? UINT64_MAX << bit % 64 : UINT64_MAX >> (63 - bit % 64));
    while (!stops) stops = row[word += (uint32_t)step];
    return (int32_t)(64 * word) +
           (step > 0 ? __builtin_ctzll(stops) : 63 - __builtin_clzll(stops)) - 1;
}

static inline void jump_straight(tac_path_search *search, int32_t parent, tac_cell from, int axis,
                                 int step)
{
    const tac_nav_grid *grid = search->grid;
    tac_cell at = axis ? (tac_cell){from.y, from.x} : from;
    tac_cell goal = axis ? (tac_cell){search->goal.y, search->goal.x} : search->goal;
    int32_t end = next_stop(tac_bitmap_row(&grid->stops[axis][step > 0], at.y), at.x, step);
    if (goal.y == at.y && (goal.x - at.x) * step > 0 && (end - goal.x) * step >= 0) end = goal.x;
    at.x = end;
    search->jumps++;
    if (tac_bitmap_at(&grid->open[axis], tac_bitmap_place(&grid->open[axis], at)))
        reach(search, parent, axis ? (tac_cell){at.y, at.x} : at, axis, step);
}

static void jump_diagonally(tac_path_search *search, int32_t parent, tac_cell at, int dx, int dy)
{
    const tac_bitmap *open = &search->grid->open[0];
    int32_t down = dy * tac_bitmap_stride(open);
    for (int32_t place = tac_bitmap_place(open, at);
         (int)tac_bitmap_at(open, place + dx) & (int)tac_bitmap_at(open, place + down) &
         (int)tac_bitmap_at(open, place + dx + down);
         place += dx + down) {
        at = (tac_cell){at.x + dx, at.y + dy};
        if (at.x == search->goal.x && at.y == search->goal.y) {
            reach(search, parent, at, 0, dx);
            return;
        }
        jump_straight(search, parent, at, 0, dx);
        jump_straight(search, parent, at, 1, dy);
    }
}

static void expand_start(tac_path_search *search, tac_cell start)
{
    for (int i = 0; i < 4; i++) {
        jump_straight(search, 0, start, i / 2, i % 2 ? 1 : -1);
        jump_diagonally(search, 0, start, i / 2 ? 1 : -1, i % 2 ? 1 : -1);
    }
}

/* From a jump point, a path goes straight on, or turns round a corner that it has just passed. */
static void expand(tac_path_search *search, int32_t number)
{
    tac_jump_point point = search->points.items[number];
    const tac_bitmap *open = &search->grid->open[0];
    int32_t place = tac_bitmap_place(open, point.cell);
    int32_t ahead = point.step * (point.axis ? tac_bitmap_stride(open) : 1);
    jump_straight(search, number, point.cell, point.axis, point.step);
    for (int side = -1; side <= 1; side += 2) {
        int32_t beside = place + side * (point.axis ? 1 : tac_bitmap_stride(open));
        if (!tac_bitmap_at(open, beside) || tac_bitmap_at(open, beside - ahead)) continue;
        jump_straight(search, number, point.cell, !point.axis, side);
        jump_diagonally(search, number, point.cell, point.axis ? side : point.step,
                        point.axis ? point.step : side);
    }
}

static void list_turns(tac_path_search *search, int32_t last)
{
    const tac_jump_point *points = search->points.items;
    for (int32_t at = last; at >= 0; at = points[at].parent) search->turns.count++;
    TAC_RESERVE(search->turns, search->turns.count);
    tac_cell *turn = search->turns.items + search->turns.count;
    for (int32_t at = last; at >= 0; at = points[at].parent) *--turn = points[at].cell;
}

bool tac_path_search_run(tac_path_search *search, const tac_nav_grid *grid, tac_cell start,
                         tac_cell goal)
{
    TAC_ASSERT(grid->stops[0][0].words);
    search->turns.count = search->points.count = search->frontier.count = 0;
    search->nodes = search->jumps = 0;
    int32_t region = tac_nav_grid_region(grid, start);
    if (region < 0 || region != tac_nav_grid_region(grid, goal)) return false;

    int32_t cells = grid->open[0].width * grid->open[0].height;
    if (search->point_of_cell.capacity < cells) {
        free(search->point_of_cell.items);
        search->point_of_cell = (tac_ints){tac_allocate((size_t)cells, sizeof(int32_t)), 0, cells};
    }
    search->grid = grid;
    search->goal = goal;
    reach(search, -1, start, 0, 0);
    while (search->frontier.count) {
        int32_t number = (int32_t) ~(uint32_t)tac_heap_pop(&search->frontier);
        tac_jump_point *point = &search->points.items[number];
        if (point->closed) continue;
        point->closed = true;
        search->nodes++;
        if (point->cell.x == goal.x && point->cell.y == goal.y) {
            list_turns(search, number);
            break;
        }
        if (number)
            expand(search, number);
        else
            expand_start(search, start);
    }
    search->nodes += search->jumps / 8;
    return search->turns.count > 0;
}

void tac_path_search_trace(const tac_path_search *search, tac_cells *cells)
{
    for (int32_t i = 1; i < search->turns.count; i++) {
        tac_cell to = search->turns.items[i];
        for (tac_cell at = search->turns.items[i - 1]; at.x != to.x || at.y != to.y;) {
            at = (tac_cell){at.x + sign(to.x - at.x), at.y + sign(to.y - at.y)};
            TAC_APPEND(*cells, at);
        }
    }
}

void tac_path_search_free(tac_path_search *search)
{
    free(search->turns.items);
    free(search->points.items);
    free(search->point_of_cell.items);
    free(search->frontier.items);
}
