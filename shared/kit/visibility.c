/* Computing what each team sees. A viewer, which is an entity with Vision, sees a disc of cells. A
 * place outside the box round a team's discs is ruled out at once, and one inside is tested against
 * each disc. Once a team has had enough such queries to repay it, its discs are rasterized into a
 * bitmap. */
#include "kit/visibility.h"

#include <stdlib.h>
#include <string.h>

enum {
    DISC_LANES = 8, /* a team's last disc is repeated, to make a multiple of this */
    /* A team is rasterized after this many queries, and as many more as make this many tests of a
     * disc. */
    FREE_SCANS = 4,
    FREE_TESTS = 8192,
};

void tac_visibility_read_teams(tac_visibility *v, tac_step *step)
{
    int32_t seats = *tac_step_world(step, KIT_SEAT_COUNT).values;
    tac_environment_read_teams(&v->environment, step);
    v->team_count = 0;
    memset(v->team_of, -1, sizeof v->team_of);
    for (int32_t seat = 1; seat <= seats && seat < KIT_OWNERS; seat++) {
        int32_t first = v->environment.teams[seat];
        if (first == seat) v->teams[v->team_count++] = (tac_team_sight){0};
        v->team_of[seat] = first == seat ? v->team_count - 1 : v->team_of[first];
        v->teams[v->team_of[seat]].members |= UINT64_C(1) << (seat - 1);
    }
}

static tac_fixed range_of(const tac_rows *table)
{
    return table->fields[KIT_OTHER_X].values ? *table->fields[KIT_VISION_RANGE].values : 0;
}

static int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }
static int64_t floor_divide(int64_t a, int64_t b) { return (a < 0 ? a - b + 1 : a) / b; }

/* The bounding box and the greatest range of all viewers, even those that are on no team. */
typedef struct extent {
    tac_xy low, high;
    tac_fixed widest;
} extent;

/* Lists the viewers that are on a team, and counts them in each team's `end`. */
static extent list_viewers(tac_visibility *v, const tac_rows *tables, int32_t table_count)
{
    extent e = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    int32_t count = 0;
    v->table_ends =
        tac_kit_reserve(v->table_ends, &v->table_capacity, table_count, sizeof(int32_t));
    for (int32_t t = 0; t < table_count; t++) {
        const tac_rows table = tables[t];
        int32_t rows = range_of(&table) > 0 ? table.count : 0;
        const tac_fixed *xs = table.fields[KIT_OTHER_X].values;
        const tac_fixed *ys = table.fields[KIT_OTHER_Y].values;
        e.widest = greater(e.widest, range_of(&table));
        v->viewers =
            tac_kit_reserve(v->viewers, &v->viewer_capacity, count + rows, sizeof *v->viewers);
        for (int32_t row = 0; row < rows; row++) {
            if (!tac_mask_test(table.active, row)) continue;
            const tac_xy at = {xs[row], ys[row]};
            e.low = (tac_xy){lesser(e.low.x, at.x), lesser(e.low.y, at.y)};
            e.high = (tac_xy){greater(e.high.x, at.x), greater(e.high.y, at.y)};
            uint32_t owner = (uint32_t)table.owners[row];
            int32_t team = owner < KIT_OWNERS ? v->team_of[owner] : -1;
            if (team < 0) continue;
            v->viewers[count++] = (tac_viewer){at, team};
            v->teams[team].end++;
        }
        v->table_ends[t] = count;
    }
    return e;
}

/* Chooses a grid of cells that covers every viewer, with a margin that holds the widest disc. */
static void lay_out(tac_visibility *v, extent e, tac_fixed cell)
{
    v->words = v->rows = 0;
    v->cell = cell > 0 ? cell : TAC_ONE;
    if (e.low.x > e.high.x) return;
    while ((int64_t)e.high.x - e.low.x > v->cell * KIT_MOST_CELLS ||
           (int64_t)e.high.y - e.low.y > v->cell * KIT_MOST_CELLS ||
           e.widest / v->cell > KIT_MOST_RADIUS)
        v->cell *= 2;
    v->left = (floor_divide(e.low.x, v->cell) - 64) * v->cell;
    v->top = (floor_divide(e.low.y, v->cell) - e.widest / v->cell) * v->cell;
    v->words = (int32_t)((e.high.x - v->left) / v->cell / 64 + 2);
    v->rows = (int32_t)((e.high.y - v->top) / v->cell + e.widest / v->cell + 1);
}

/* Gives each team an empty range of discs with room for its viewers, and sizes the bitmaps. */
static void make_room(tac_visibility *v)
{
    int32_t total = 0;
    for (tac_team_sight *team = v->teams; team < v->teams + v->team_count; team++) {
        int32_t count = (team->end + DISC_LANES - 1) / DISC_LANES * DISC_LANES;
        team->first = team->end = total;
        total += count;
    }
    v->xs = tac_kit_reserve(v->xs, &v->disc_capacity, total, 3 * sizeof *v->xs);
    v->ys = v->xs + v->disc_capacity;
    v->radii = v->ys + v->disc_capacity;
    v->touched = tac_kit_reserve(v->touched, &v->touched_capacity, total, sizeof *v->touched);

    int32_t size = v->rows * v->words;
    int32_t zeros = v->seed_capacity;
    v->bits = tac_kit_reserve(v->bits, &v->bit_capacity, v->team_count * size, sizeof *v->bits);
    v->seeds = tac_kit_reserve(v->seeds, &v->seed_capacity, size, sizeof *v->seeds);
    if (v->seed_capacity > zeros)
        memset(v->seeds + zeros, 0, (size_t)(v->seed_capacity - zeros) * sizeof *v->seeds);
}

/* These two use 16 bits, so that the compiler vectorises the loops that call them. */
static int16_t least(int16_t a, int16_t b) { return (int16_t)(a < b ? a : b); }
static int16_t most(int16_t a, int16_t b) { return (int16_t)(a > b ? a : b); }

static void finish_team(tac_visibility *v, tac_team_sight *team)
{
    if (team->first == team->end) {
        team->low.x = INT64_MAX / 2; /* so that nothing is in its box */
        return;
    }
    for (; team->end % DISC_LANES; team->end++) {
        v->xs[team->end] = v->xs[team->end - 1];
        v->ys[team->end] = v->ys[team->end - 1];
        v->radii[team->end] = v->radii[team->end - 1];
    }
    int16_t left = INT16_MAX;
    int16_t top = INT16_MAX;
    int16_t right = -1;
    int16_t bottom = -1;
    for (int32_t i = team->first; i < team->end; i++) {
        left = least(left, (int16_t)(v->xs[i] - v->radii[i]));
        top = least(top, (int16_t)(v->ys[i] - v->radii[i]));
        right = most(right, (int16_t)(v->xs[i] + v->radii[i]));
        bottom = most(bottom, (int16_t)(v->ys[i] + v->radii[i]));
    }
    team->low = (tac_corner){v->left + left * v->cell, v->top + top * v->cell};
    team->high =
        (tac_corner){v->left + (right + 1) * v->cell - 1, v->top + (bottom + 1) * v->cell - 1};
    team->scans_left = FREE_SCANS + FREE_TESTS / (team->end - team->first);
}

void tac_visibility_update(tac_visibility *v, tac_step *step)
{
    int32_t table_count = 0;
    const tac_rows *tables = tac_step_tables(step, KIT_VISION_RANGE, &table_count);
    const int32_t *cell = tac_step_world(step, KIT_CELL_SIZE).values;
    lay_out(v, list_viewers(v, tables, table_count), cell ? *cell : 0);
    make_room(v);
    for (int32_t t = 0, i = 0; t < table_count; t++) {
        int16_t radius = tac_visibility_cell(v, greater(range_of(&tables[t]), 0));
        for (const int32_t end = v->table_ends[t]; i < end; i++) {
            const tac_viewer viewer = v->viewers[i];
            int32_t disc = v->teams[viewer.team].end++;
            v->xs[disc] = tac_visibility_cell(v, viewer.at.x - v->left);
            v->ys[disc] = tac_visibility_cell(v, viewer.at.y - v->top);
            v->radii[disc] = radius;
        }
    }
    for (int32_t team = 0; team < v->team_count; team++) finish_team(v, &v->teams[team]);
}

/* A rectangle of cells, with all four sides included. */
typedef struct cell_box {
    int16_t left, top, right, bottom;
} cell_box;

/* Returns the distance from a cell to the nearest cell of a span, capped at a distance that is
 * outside any disc. */
static int16_t gap_between(int16_t cell, int16_t first, int16_t last)
{
    return least(most(most((int16_t)(first - cell), (int16_t)(cell - last)), 0),
                 KIT_MOST_RADIUS + 1);
}

static bool any_disc_meets(const tac_visibility *v, const tac_team_sight *team, cell_box cells)
{
    int16_t best = -1;
    for (int32_t i = team->first; i < team->end; i++) {
        int16_t x = gap_between(v->xs[i], cells.left, cells.right);
        int16_t y = gap_between(v->ys[i], cells.top, cells.bottom);
        best = most(best, (int16_t)(v->radii[i] * (v->radii[i] + 1) - x * x - y * y));
    }
    return best >= 0;
}

static bool any_bit_is_set(const tac_visibility *v, int32_t team, cell_box cells)
{
    for (int32_t y = cells.top; y <= cells.bottom; y++) {
        const uint64_t *row = tac_visibility_row(v, team, y);
        for (int32_t word = cells.left / 64; word <= cells.right / 64; word++)
            if (row[word] & UINT64_MAX << (word == cells.left / 64 ? cells.left % 64 : 0) &
                UINT64_MAX >> (word == cells.right / 64 ? 63 - cells.right % 64 : 0))
                return true;
    }
    return false;
}

bool tac_visibility_sees(tac_visibility *v, int32_t team, tac_corner low, tac_corner high)
{
    tac_team_sight *sight = &v->teams[team];
    const cell_box cells = {
        tac_visibility_cell(v, (low.x > sight->low.x ? low.x : sight->low.x) - v->left),
        tac_visibility_cell(v, (low.y > sight->low.y ? low.y : sight->low.y) - v->top),
        tac_visibility_cell(v, (high.x < sight->high.x ? high.x : sight->high.x) - v->left),
        tac_visibility_cell(v, (high.y < sight->high.y ? high.y : sight->high.y) - v->top)};
    if (!sight->is_rasterized && !sight->scans_left--) tac_visibility_rasterize(v, team);
    return sight->is_rasterized ? any_bit_is_set(v, team, cells) : any_disc_meets(v, sight, cells);
}

void tac_visibility_free(tac_visibility *v)
{
    tac_environment_free(&v->environment);
    free(v->viewers);
    free(v->table_ends);
    free(v->xs);
    free(v->bits);
    free(v->seeds);
    free(v->touched);
}
