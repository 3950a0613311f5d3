/* Lighting the ground. Viewers are first marked as single bits. Each word that holds any is then
 * spread into discs all at once, so a dense army costs little more than its outline. */
#include "kit/lit_ground.h"

#include <stdlib.h>
#include <string.h>

/* Past either of these the cells are made larger. */
enum { MOST_CELLS = 1024, MOST_RADIUS = 63 };

void tac_lit_ground_read_teams(tac_lit_ground *g, tac_step *step)
{
    int32_t seats = *tac_step_world(step, KIT_SEAT_COUNT).values;
    tac_surroundings_read_teams(&g->surroundings, step);
    g->team_count = 0;
    for (int32_t seat = 0; seat < TAC_NAV_OWNERS; seat++) {
        g->team_of[seat] = -1;
        if (!seat || seat > seats) continue;
        int32_t first = g->surroundings.teams[seat];
        if (first == seat) g->members[g->team_count++] = 0;
        g->team_of[seat] = first == seat ? g->team_count - 1 : g->team_of[first];
        g->members[g->team_of[seat]] |= UINT64_C(1) << (seat - 1);
    }
}

static int32_t viewing_team(const tac_lit_ground *g, const tac_rows *table, int32_t row)
{
    uint32_t owner = (uint32_t)table->owners[row];
    return tac_mask_test(table->active, row) && owner < TAC_NAV_OWNERS ? g->team_of[owner] : -1;
}

static tac_fixed range_of(const tac_rows *table)
{
    return table->fields[KIT_OTHER_X].values ? *table->fields[KIT_VISION_RANGE].values : 0;
}

static int64_t floor_divide(int64_t a, int64_t b) { return (a < 0 ? a - b + 1 : a) / b; }

/* With no branch, so that the compiler makes vector code of it. */
static void widen(const tac_rows *table, int axis, tac_fixed *low, tac_fixed *high)
{
    const tac_fixed *at = table->fields[KIT_OTHER_X + axis].values;
    const tac_mask active = table->active;
    tac_fixed least = *low;
    tac_fixed most = *high;
    for (int32_t row = 0, count = table->count; row < count; row++) {
        int32_t on = -(int32_t)tac_mask_test(active, row);
        tac_fixed for_least = (at[row] & on) | (INT32_MAX & ~on);
        tac_fixed for_most = (at[row] & on) | (INT32_MIN & ~on);
        least = for_least < least ? for_least : least;
        most = for_most > most ? for_most : most;
    }
    *low = least;
    *high = most;
}

/* Covers every viewer with cells, leaving a margin that holds the widest disc. */
static void lay_out(tac_lit_ground *g, const tac_rows *tables, int32_t count, tac_fixed cell)
{
    tac_fixed low[2] = {INT32_MAX, INT32_MAX};
    tac_fixed high[2] = {INT32_MIN, INT32_MIN};
    tac_fixed widest = 0;
    for (const tac_rows *table = tables; table < tables + count; table++) {
        if (range_of(table) <= 0) continue;
        if (range_of(table) > widest) widest = range_of(table);
        for (int axis = 0; axis < 2; axis++) widen(table, axis, &low[axis], &high[axis]);
    }
    g->words = g->rows = 0;
    g->cell = cell > 0 ? cell : TAC_ONE;
    if (low[0] > high[0]) return;
    while ((int64_t)high[0] - low[0] > g->cell * MOST_CELLS ||
           (int64_t)high[1] - low[1] > g->cell * MOST_CELLS || widest / g->cell > MOST_RADIUS)
        g->cell *= 2;
    g->left = (floor_divide(low[0], g->cell) - 64) * g->cell;
    g->top = (floor_divide(low[1], g->cell) - widest / g->cell) * g->cell;
    g->words = (int32_t)((high[0] - g->left) / g->cell / 64 + 2);
    g->rows = (int32_t)((high[1] - g->top) / g->cell + widest / g->cell + 1);
}

/* The offset is not negative. Cells are nearly always one unit, which needs no division. */
static int32_t cell_at(const tac_lit_ground *g, int64_t offset)
{
    return (int32_t)(g->cell == TAC_ONE ? offset >> 16 : offset / g->cell);
}

static int32_t sow(tac_lit_ground *g, const tac_rows *table)
{
    int32_t count = 0;
    g->touched = tac_kit_reserve(g->touched, &g->touched_capacity, table->count, sizeof(int32_t));
    for (int32_t row = 0; row < table->count; row++) {
        int32_t team = viewing_team(g, table, row);
        if (team < 0) continue;
        int32_t x = cell_at(g, table->fields[KIT_OTHER_X].values[row] - g->left);
        int32_t y = cell_at(g, table->fields[KIT_OTHER_Y].values[row] - g->top);
        int32_t word = (team * g->rows + y) * g->words + x / 64;
        if (!g->seeds[word]) g->touched[count++] = word;
        g->seeds[word] |= UINT64_C(1) << x % 64;
    }
    return count;
}

/* From the disc's top and bottom rows to its middle, the run of bits only ever widens. */
static void spread(tac_lit_ground *g, int32_t word, const int32_t *widths, int32_t radius)
{
    uint64_t run[3] = {0, g->seeds[word], 0};
    g->seeds[word] = 0;
    for (int32_t dy = radius, width = 0; dy >= 0; dy--) {
        for (; width < widths[dy]; width++) {
            run[0] |= run[0] >> 1 | run[1] << 63;
            run[2] |= run[2] << 1 | run[1] >> 63;
            run[1] |= run[1] << 1 | run[1] >> 1;
        }
        for (int32_t i = 0; i < 3; i++) {
            g->bits[word - dy * g->words + i - 1] |= run[i];
            g->bits[word + dy * g->words + i - 1] |= run[i];
        }
    }
}

void tac_lit_ground_light(tac_lit_ground *g, tac_step *step)
{
    int32_t count = 0;
    const tac_rows *tables = tac_step_tables(step, KIT_VISION_RANGE, &count);
    const int32_t *cell = tac_step_world(step, KIT_CELL_SIZE).values;
    lay_out(g, tables, count, cell ? *cell : 0);
    int32_t size = g->team_count * g->rows * g->words;
    g->bits = tac_kit_reserve(g->bits, &g->bit_capacity, size, sizeof *g->bits);
    g->seeds = tac_kit_reserve(g->seeds, &g->seed_capacity, size, sizeof *g->seeds);
    memset(g->bits, 0, (size_t)size * sizeof *g->bits);
    memset(g->seeds, 0, (size_t)size * sizeof *g->seeds);

    for (int32_t t = 0; size && t < count; t++) {
        if (range_of(&tables[t]) <= 0) continue;
        int32_t radius = (int32_t)(range_of(&tables[t]) / g->cell);
        int32_t widths[MOST_RADIUS + 1];
        for (int32_t dy = radius, width = 0; dy >= 0; dy--) {
            while ((width + 1) * (width + 1) + dy * dy <= radius * (radius + 1)) width++;
            widths[dy] = width;
        }
        for (int32_t i = 0, touched = sow(g, &tables[t]); i < touched; i++)
            spread(g, g->touched[i], widths, radius);
    }
}

static bool is_lit(const tac_lit_ground *g, int32_t team, const int32_t from[2],
                   const int32_t to[2])
{
    if (from[0] == to[0] && from[1] == to[1])
        return g->bits[(team * g->rows + from[1]) * g->words + from[0] / 64] >> from[0] % 64 & 1;
    for (int32_t y = from[1]; y <= to[1]; y++) {
        const uint64_t *row = g->bits + (ptrdiff_t)(team * g->rows + y) * g->words;
        for (int32_t word = from[0] / 64; word <= to[0] / 64; word++)
            if (row[word] & UINT64_MAX << (word == from[0] / 64 ? from[0] % 64 : 0) &
                UINT64_MAX >> (word == to[0] / 64 ? 63 - to[0] % 64 : 0))
                return true;
    }
    return false;
}

uint64_t tac_lit_ground_seats(const tac_lit_ground *g, tac_obstacle place, uint64_t among)
{
    const int64_t centre[2] = {place.centre.x - g->left, place.centre.y - g->top};
    const tac_fixed size[2] = {place.size.x, place.size.y};
    const int64_t end[2] = {g->cell * 64 * g->words, g->cell * g->rows};
    int32_t from[2];
    int32_t to[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t low = centre[axis] - (size[axis] > 1 ? size[axis] / 2 : 0);
        int64_t high = centre[axis] + (size[axis] > 1 ? size[axis] / 2 - 1 : 0);
        if (high < 0 || low >= end[axis] || !end[axis]) return 0;
        from[axis] = cell_at(g, low < 0 ? 0 : low);
        to[axis] = cell_at(g, high < end[axis] ? high : end[axis] - 1);
    }
    uint64_t seats = 0;
    for (int32_t team = 0; team < g->team_count; team++)
        if (g->members[team] & among)
            seats |= g->members[team] & -(uint64_t)is_lit(g, team, from, to);
    return seats & among;
}

void tac_lit_ground_free(tac_lit_ground *g)
{
    tac_surroundings_free(&g->surroundings);
    free(g->bits);
    free(g->seeds);
    free(g->touched);
}
