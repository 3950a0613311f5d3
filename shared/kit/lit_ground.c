/* What teams see. A viewer sees a disc of cells. A place outside the box round a team's discs is
 * ruled out at once, and one inside is tested against each disc. Once a team has been asked about
 * often enough to repay it, its discs are painted into rows of bits. */
#include "kit/lit_ground.h"

#include <stdlib.h>
#include <string.h>

enum {
    DISC_LANES = 8, /* a team's last disc is repeated, to make a multiple of this */
    /* A team is painted after so many questions, and so many tests of a disc. */
    FREE_SCANS = 4,
    FREE_TESTS = 8192,
};

void tac_lit_ground_read_teams(tac_lit_ground *g, tac_step *step)
{
    int32_t seats = *tac_step_world(step, KIT_SEAT_COUNT).values;
    tac_surroundings_read_teams(&g->surroundings, step);
    g->team_count = 0;
    memset(g->team_of, -1, sizeof g->team_of);
    for (int32_t seat = 1; seat <= seats && seat < KIT_OWNERS; seat++) {
        int32_t first = g->surroundings.teams[seat];
        if (first == seat) g->teams[g->team_count++] = (tac_team_sight){0};
        g->team_of[seat] = first == seat ? g->team_count - 1 : g->team_of[first];
        g->teams[g->team_of[seat]].members |= UINT64_C(1) << (seat - 1);
    }
}

static tac_fixed range_of(const tac_rows *table)
{
    return table->fields[KIT_OTHER_X].values ? *table->fields[KIT_VISION_RANGE].values : 0;
}

static int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }
static int64_t floor_divide(int64_t a, int64_t b) { return (a < 0 ? a - b + 1 : a) / b; }

/* Of all viewers, even those that are on no team. */
typedef struct extent {
    tac_xy low, high;
    tac_fixed widest;
} extent;

/* Lists the viewers that are on a team, and leaves their numbers in each team's `end`. */
static extent list_viewers(tac_lit_ground *g, const tac_rows *tables, int32_t table_count)
{
    extent e = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    int32_t count = 0;
    g->table_ends =
        tac_kit_reserve(g->table_ends, &g->table_capacity, table_count, sizeof(int32_t));
    for (int32_t t = 0; t < table_count; t++) {
        const tac_rows table = tables[t];
        int32_t rows = range_of(&table) > 0 ? table.count : 0;
        const tac_fixed *xs = table.fields[KIT_OTHER_X].values;
        const tac_fixed *ys = table.fields[KIT_OTHER_Y].values;
        e.widest = greater(e.widest, range_of(&table));
        g->viewers =
            tac_kit_reserve(g->viewers, &g->viewer_capacity, count + rows, sizeof *g->viewers);
        for (int32_t row = 0; row < rows; row++) {
            if (!tac_mask_test(table.active, row)) continue;
            const tac_xy at = {xs[row], ys[row]};
            e.low = (tac_xy){lesser(e.low.x, at.x), lesser(e.low.y, at.y)};
            e.high = (tac_xy){greater(e.high.x, at.x), greater(e.high.y, at.y)};
            uint32_t owner = (uint32_t)table.owners[row];
            int32_t team = owner < KIT_OWNERS ? g->team_of[owner] : -1;
            if (team < 0) continue;
            g->viewers[count++] = (tac_viewer){at, team};
            g->teams[team].end++;
        }
        g->table_ends[t] = count;
    }
    return e;
}

/* Covers every viewer with cells, leaving a margin that holds the widest disc. */
static void lay_out(tac_lit_ground *g, extent e, tac_fixed cell)
{
    g->words = g->rows = 0;
    g->cell = cell > 0 ? cell : TAC_ONE;
    if (e.low.x > e.high.x) return;
    while ((int64_t)e.high.x - e.low.x > g->cell * KIT_MOST_CELLS ||
           (int64_t)e.high.y - e.low.y > g->cell * KIT_MOST_CELLS ||
           e.widest / g->cell > KIT_MOST_RADIUS)
        g->cell *= 2;
    g->left = (floor_divide(e.low.x, g->cell) - 64) * g->cell;
    g->top = (floor_divide(e.low.y, g->cell) - e.widest / g->cell) * g->cell;
    g->words = (int32_t)((e.high.x - g->left) / g->cell / 64 + 2);
    g->rows = (int32_t)((e.high.y - g->top) / g->cell + e.widest / g->cell + 1);
}

/* Leaves each team's discs empty, with room for them all. */
static void make_room(tac_lit_ground *g)
{
    int32_t total = 0;
    for (tac_team_sight *team = g->teams; team < g->teams + g->team_count; team++) {
        int32_t count = (team->end + DISC_LANES - 1) / DISC_LANES * DISC_LANES;
        team->first = team->end = total;
        total += count;
    }
    g->xs = tac_kit_reserve(g->xs, &g->disc_capacity, total, 3 * sizeof *g->xs);
    g->ys = g->xs + g->disc_capacity;
    g->radii = g->ys + g->disc_capacity;
    g->touched = tac_kit_reserve(g->touched, &g->touched_capacity, total, sizeof *g->touched);

    int32_t size = g->rows * g->words;
    int32_t zeros = g->seed_capacity;
    g->bits = tac_kit_reserve(g->bits, &g->bit_capacity, g->team_count * size, sizeof *g->bits);
    g->seeds = tac_kit_reserve(g->seeds, &g->seed_capacity, size, sizeof *g->seeds);
    if (g->seed_capacity > zeros)
        memset(g->seeds + zeros, 0, (size_t)(g->seed_capacity - zeros) * sizeof *g->seeds);
}

/* These keep to 16 bits, so that the compiler makes vector code of the loops that use them. */
static int16_t least(int16_t a, int16_t b) { return (int16_t)(a < b ? a : b); }
static int16_t most(int16_t a, int16_t b) { return (int16_t)(a > b ? a : b); }

static void finish_team(tac_lit_ground *g, tac_team_sight *team)
{
    if (team->first == team->end) {
        team->low.x = INT64_MAX / 2; /* so that nothing is in its box */
        return;
    }
    for (; team->end % DISC_LANES; team->end++) {
        g->xs[team->end] = g->xs[team->end - 1];
        g->ys[team->end] = g->ys[team->end - 1];
        g->radii[team->end] = g->radii[team->end - 1];
    }
    int16_t left = INT16_MAX;
    int16_t top = INT16_MAX;
    int16_t right = -1;
    int16_t bottom = -1;
    for (int32_t i = team->first; i < team->end; i++) {
        left = least(left, (int16_t)(g->xs[i] - g->radii[i]));
        top = least(top, (int16_t)(g->ys[i] - g->radii[i]));
        right = most(right, (int16_t)(g->xs[i] + g->radii[i]));
        bottom = most(bottom, (int16_t)(g->ys[i] + g->radii[i]));
    }
    team->low = (tac_corner){g->left + left * g->cell, g->top + top * g->cell};
    team->high =
        (tac_corner){g->left + (right + 1) * g->cell - 1, g->top + (bottom + 1) * g->cell - 1};
    team->scans_left = FREE_SCANS + FREE_TESTS / (team->end - team->first);
}

void tac_lit_ground_light(tac_lit_ground *g, tac_step *step)
{
    int32_t table_count = 0;
    const tac_rows *tables = tac_step_tables(step, KIT_VISION_RANGE, &table_count);
    const int32_t *cell = tac_step_world(step, KIT_CELL_SIZE).values;
    lay_out(g, list_viewers(g, tables, table_count), cell ? *cell : 0);
    make_room(g);
    for (int32_t t = 0, i = 0; t < table_count; t++) {
        int16_t radius = tac_lit_ground_cell(g, greater(range_of(&tables[t]), 0));
        for (const int32_t end = g->table_ends[t]; i < end; i++) {
            const tac_viewer viewer = g->viewers[i];
            int32_t disc = g->teams[viewer.team].end++;
            g->xs[disc] = tac_lit_ground_cell(g, viewer.at.x - g->left);
            g->ys[disc] = tac_lit_ground_cell(g, viewer.at.y - g->top);
            g->radii[disc] = radius;
        }
    }
    for (int32_t team = 0; team < g->team_count; team++) finish_team(g, &g->teams[team]);
}

/* All four sides are included. */
typedef struct cell_box {
    int16_t left, top, right, bottom;
} cell_box;

/* From a cell to the nearest of a span, but no more than is sure to be outside any disc. */
static int16_t gap_between(int16_t cell, int16_t first, int16_t last)
{
    return least(most(most((int16_t)(first - cell), (int16_t)(cell - last)), 0),
                 KIT_MOST_RADIUS + 1);
}

static bool any_disc_meets(const tac_lit_ground *g, const tac_team_sight *team, cell_box cells)
{
    int16_t best = -1;
    for (int32_t i = team->first; i < team->end; i++) {
        int16_t x = gap_between(g->xs[i], cells.left, cells.right);
        int16_t y = gap_between(g->ys[i], cells.top, cells.bottom);
        best = most(best, (int16_t)(g->radii[i] * (g->radii[i] + 1) - x * x - y * y));
    }
    return best >= 0;
}

static bool any_bit_is_set(const tac_lit_ground *g, int32_t team, cell_box cells)
{
    for (int32_t y = cells.top; y <= cells.bottom; y++) {
        const uint64_t *row = tac_lit_ground_row(g, team, y);
        for (int32_t word = cells.left / 64; word <= cells.right / 64; word++)
            if (row[word] & UINT64_MAX << (word == cells.left / 64 ? cells.left % 64 : 0) &
                UINT64_MAX >> (word == cells.right / 64 ? 63 - cells.right % 64 : 0))
                return true;
    }
    return false;
}

bool tac_lit_ground_sees(tac_lit_ground *g, int32_t team, tac_corner low, tac_corner high)
{
    tac_team_sight *sight = &g->teams[team];
    const cell_box cells = {
        tac_lit_ground_cell(g, (low.x > sight->low.x ? low.x : sight->low.x) - g->left),
        tac_lit_ground_cell(g, (low.y > sight->low.y ? low.y : sight->low.y) - g->top),
        tac_lit_ground_cell(g, (high.x < sight->high.x ? high.x : sight->high.x) - g->left),
        tac_lit_ground_cell(g, (high.y < sight->high.y ? high.y : sight->high.y) - g->top)};
    if (!sight->is_painted && !sight->scans_left--) tac_lit_ground_paint(g, team);
    return sight->is_painted ? any_bit_is_set(g, team, cells) : any_disc_meets(g, sight, cells);
}

void tac_lit_ground_free(tac_lit_ground *g)
{
    tac_surroundings_free(&g->surroundings);
    free(g->viewers);
    free(g->table_ends);
    free(g->xs);
    free(g->bits);
    free(g->seeds);
    free(g->touched);
}
