/* Building a navigation grid's tables, which say where jumps stop and which cells are connected,
 * and looking cells up in them. */
#include "nav/nav_grid.h"

/* Returns the open cells of a word whose neighbour, one step back, is blocked. */
static uint64_t corners(const uint64_t *word, int forward)
{
    return *word & ~(forward ? *word << 1 | word[-1] >> 63 : *word >> 1 | word[1] << 63);
}

static void find_stops(tac_bitmap *stops, const tac_bitmap *open, int forward)
{
    tac_bitmap_reset(stops, open->width, open->height);
    int32_t row = open->row_words;
    int32_t end = (open->height + 1) * row;
    for (int32_t i = row; i < end; i++) {
        /* The rows beside the first and the last are border, and have no corners. */
        uint64_t above = i >= 2 * row ? corners(open->words + i - row, forward) : 0;
        uint64_t below = i < end - row ? corners(open->words + i + row, forward) : 0;
        stops->words[i] = ~open->words[i] | above | below;
    }
}

static void list_strips(tac_nav_grid *grid, int32_t y)
{
    const uint64_t *row = tac_bitmap_row(&grid->open[0], y);
    int32_t first = 0;
    uint64_t carry = 0;
    for (int32_t w = 0; w < grid->open[0].row_words; carry = row[w++] >> 63) {
        for (uint64_t edges = row[w] ^ (row[w] << 1 | carry); edges; edges &= edges - 1) {
            int bit = __builtin_ctzll(edges);
            int32_t x = 64 * w + bit - 1;
            if (row[w] >> bit & 1) {
                first = x;
                continue;
            }
            tac_strip strip = {(int16_t)first, (int16_t)(x - 1), grid->strips.count};
            TAC_APPEND(grid->strips, strip);
            grid->open_count += x - first;
        }
    }
}

/* Union-find. While regions are being joined, a strip's `region` is an earlier strip of the same
 * region, or the strip itself. */
static int32_t root_of(tac_strip *strips, int32_t at)
{
    while (strips[at].region != at) at = strips[at].region = strips[strips[at].region].region;
    return at;
}

/* No corner may be cut, so cells are connected only through their sides. */
static void find_regions(tac_nav_grid *grid)
{
    int32_t height = grid->open[0].height;
    TAC_RESERVE(grid->row_starts, height + 1);
    int32_t *starts = grid->row_starts.items;
    starts[0] = grid->strips.count = grid->open_count = 0;
    for (int32_t y = 0; y < height; y++) {
        list_strips(grid, y);
        starts[y + 1] = grid->strips.count;
        tac_strip *strips = grid->strips.items;
        for (int32_t above = y ? starts[y - 1] : 0, here = starts[y];
             above < starts[y] && here < starts[y + 1];) {
            if (strips[above].first <= strips[here].last &&
                strips[here].first <= strips[above].last) {
                int32_t a = root_of(strips, above);
                int32_t b = root_of(strips, here);
                strips[tac_max(a, b)].region = tac_min(a, b);
            }
            if (strips[above].last < strips[here].last)
                above++;
            else
                here++;
        }
    }
}

/* Gives each strip its region's number. A region's first strip comes before all its others. */
static void measure_regions(tac_nav_grid *grid)
{
    tac_strip *strips = grid->strips.items;
    TAC_RESERVE(grid->regions, grid->strips.capacity);
    grid->largest_region = 0;
    for (int32_t y = 0, i = 0; y < grid->open[0].height; y++) {
        for (; i < grid->row_starts.items[y + 1]; i++) {
            strips[i].region = root_of(strips, i);
            tac_region *region = &grid->regions.items[strips[i].region];
            if (strips[i].region == i) *region = (tac_region){0, i, y};
            const tac_strip *longest = &strips[region->longest];
            if (strips[i].last - strips[i].first > longest->last - longest->first)
                *region = (tac_region){region->cells, i, y};
            region->cells += strips[i].last - strips[i].first + 1;
            grid->largest_region = tac_max(grid->largest_region, region->cells);
        }
    }
}

void tac_nav_grid_build_regions(tac_nav_grid *grid, const tac_bitmap *open)
{
    tac_bitmap_copy(&grid->open[0], open);
    find_regions(grid);
    measure_regions(grid);
}

void tac_nav_grid_build(tac_nav_grid *grid, const tac_bitmap *open)
{
    tac_nav_grid_build_regions(grid, open);
    tac_bitmap_transpose(&grid->open[1], open);
    for (int i = 0; i < 4; i++) find_stops(&grid->stops[i / 2][i % 2], &grid->open[i / 2], i % 2);
}

void tac_nav_grid_free(tac_nav_grid *grid)
{
    for (int i = 0; i < 2; i++) free(grid->open[i].words);
    for (int i = 0; i < 4; i++) free(grid->stops[i / 2][i % 2].words);
    free(grid->strips.items);
    free(grid->row_starts.items);
    free(grid->regions.items);
}

int32_t tac_nav_grid_strip_from(const tac_nav_grid *grid, tac_cell cell)
{
    int32_t low = grid->row_starts.items[cell.y];
    for (int32_t high = grid->row_starts.items[cell.y + 1]; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (grid->strips.items[middle].last < cell.x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int32_t tac_nav_grid_region(const tac_nav_grid *grid, tac_cell cell)
{
    return tac_bitmap_test(&grid->open[0], cell)
               ? grid->strips.items[tac_nav_grid_strip_from(grid, cell)].region
               : -1;
}

tac_cell tac_nav_grid_landmark(const tac_nav_grid *grid, int32_t region)
{
    const tac_region *found = &grid->regions.items[region];
    const tac_strip *strip = &grid->strips.items[found->longest];
    return (tac_cell){(strip->first + strip->last) / 2, found->row};
}

typedef struct nearest_search {
    int32_t region;
    tac_cell goal, from, best;
    /* The best cell's squared distance to `goal` in the high half, and to `from` in the low
     * half. */
    int64_t least;
} nearest_search;

static int64_t square_between(tac_cell a, tac_cell b)
{
    return (int64_t)(a.x - b.x) * (a.x - b.x) + (int64_t)(a.y - b.y) * (a.y - b.y);
}

/* Searches one row from the goal's column in the direction of `step`, for as long as a cell could
 * be nearer than the best. */
static void look_along(const tac_nav_grid *grid, nearest_search *s, int32_t y, int32_t step)
{
    const int32_t *starts = grid->row_starts.items + y;
    for (int32_t i = tac_nav_grid_strip_from(grid, (tac_cell){s->goal.x, y}) - (step < 0);
         i >= starts[0] && i < starts[1]; i += step) {
        tac_strip strip = grid->strips.items[i];
        tac_cell cell = {tac_min(tac_max(s->goal.x, strip.first), strip.last), y};
        int64_t rank = square_between(cell, s->goal) << 32;
        if (rank > s->least) return;
        rank += square_between(cell, s->from);
        if (rank >= s->least || (s->region >= 0 && strip.region != s->region)) continue;
        s->least = rank;
        s->best = cell;
    }
}

bool tac_nav_grid_nearest(const tac_nav_grid *grid, int32_t region, tac_cell goal, tac_cell from,
                          tac_cell *nearest)
{
    TAC_ASSERT(tac_bitmap_contains(grid->open, goal) && tac_bitmap_contains(grid->open, from));
    nearest_search s = {region, goal, from, goal, INT64_MAX};
    int32_t height = grid->open[0].height;
    for (int32_t away = 0; away < height && (int64_t)away * away << 32 <= s.least; away++) {
        for (int32_t y = goal.y - away; y <= goal.y + away; y += tac_max(2 * away, 1)) {
            if (y < 0 || y >= height) continue;
            look_along(grid, &s, y, -1);
            look_along(grid, &s, y, 1);
        }
    }
    *nearest = s.best;
    return s.least < INT64_MAX;
}
