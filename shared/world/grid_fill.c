/* Sorting points into a grid's cells with a counting sort. Threads first divide the rows among
 * them, to find each row's cell. Then each takes a band of strips, so that no two write to one
 * cell. */
#include <string.h>

#include "world/grid.h"
#include "world/rows.h"

enum {
    CHUNK = 256,
    /* A row's key holds its cell in the low bits, and above them one bit for its band. An absent
     * row has no band. */
    CELL_BITS = 23,
    CELL_MASK = (1 << CELL_BITS) - 1,
    MOST_BANDS = 8,
    ROW_WEIGHT = 2,
    FETCH_AHEAD = 1 << 15, /* a grid of this many points is seldom in the cache, so prefetch it */
};

typedef struct filling {
    tac_grid *grid;
    const tac_points *sets;
    int32_t set_count, row_count, bands;
    bool simd;
    int32_t *keys;       /* for the rows of all sets, end to end */
    int32_t *strip_keys; /* the key of each strip's first cell, and then 0 for absent rows */
    int32_t totals[MOST_BANDS], fullest[MOST_BANDS];
} filling;

void tac_axes_bins_portable(const tac_axes *axes, const tac_points *set, tac_range rows,
                            int32_t *x_bins, int32_t *y_bins)
{
    for (int32_t row = rows.first; row < rows.end; row++) {
        *x_bins++ = tac_axis_bin(&axes->x, set->x[row]);
        *y_bins++ = tac_mask_test(set->present, row) ? tac_axis_bin(&axes->y, set->y[row])
                                                     : axes->y.bin_count;
    }
}

int32_t tac_counts_add_up_portable(int32_t *counts, int32_t length, int32_t total)
{
    int32_t fullest = 0;
    for (int32_t i = 0; i < length; i++) {
        int32_t count = counts[i];
        fullest = tac_max(fullest, count);
        counts[i] = total;
        total += count;
    }
    return fullest;
}

void tac_points_scatter_portable(const tac_points *set, tac_range rows, const int32_t *places,
                                 tac_point *points)
{
    for (int32_t row = rows.first; row < rows.end; row++)
        points[places[row]] =
            (tac_point){set->x[row], set->y[row], set->ids[row], set->groups[row]};
}

static tac_range strips_of(const filling *f, int32_t band)
{
    return tac_share_of(f->grid->axes->y.cell_count, 1, band, f->bands);
}

static void find_strip_keys(const filling *f)
{
    const tac_axes *axes = f->grid->axes;
    for (int32_t band = 0, strip = 0; band < f->bands; band++)
        for (int32_t end = strips_of(f, band).end; strip < end; strip++)
            f->strip_keys[strip] = strip * axes->x.cell_count | 1 << (CELL_BITS + band);
    f->strip_keys[axes->y.cell_count] = 0;
}

static void find_row_keys(void *data, int32_t piece)
{
    const filling *f = data;
    const uint16_t *columns = f->grid->axes->x.cell_of_bin.items;
    const uint16_t *strips = f->grid->axes->y.cell_of_bin.items;
    const int32_t *strip_keys = f->strip_keys;
    int32_t *keys = f->keys;
    for (const tac_points *set = f->sets; set < f->sets + f->set_count; keys += set++->count) {
        tac_range rows = tac_share_of(set->count, CHUNK, piece, f->bands);
        for (int32_t first = rows.first; first < rows.end; first += CHUNK) {
            int32_t x_bins[CHUNK];
            int32_t y_bins[CHUNK];
            int32_t count = tac_min(rows.end - first, CHUNK);
            TAC_SIMD_CHOOSE(f->simd, tac_axes_bins_wide, tac_axes_bins_portable)
            (f->grid->axes, set, (tac_range){first, first + count}, x_bins, y_bins);
#pragma GCC unroll 4
            for (int32_t i = 0; i < count; i++)
                keys[first + i] = strip_keys[strips[y_bins[i]]] + columns[x_bins[i]];
        }
    }
}

/* Lists those of a chunk's rows that are in the band, and their cells. */
static int32_t list_band(const filling *f, int32_t band, const int32_t *keys, tac_range chunk,
                         int32_t *restrict rows, int32_t *restrict cells)
{
    int32_t count = tac_rows_list(f->simd, (tac_mask){keys, 1 << (CELL_BITS + band)}, chunk.first,
                                  chunk.end, rows);
    if (count == chunk.end - chunk.first)
        for (int32_t i = 0; i < count; i++) cells[i] = keys[chunk.first + i] & CELL_MASK;
    else
        for (int32_t i = 0; i < count; i++) cells[i] = keys[rows[i]] & CELL_MASK;
    return count;
}

/* Returns the entries of `starts` that count the band's cells. Cell c is counted in entry c + 1. */
static tac_range counters_of(const filling *f, int32_t band)
{
    tac_range strips = strips_of(f, band);
    int32_t columns = f->grid->axes->x.cell_count;
    return (tac_range){strips.first * columns + 1, strips.end * columns + 1};
}

static void count_band(void *data, int32_t band)
{
    filling *f = data;
    int32_t *starts = f->grid->starts.items;
    tac_range own = counters_of(f, band);
    memset(starts + own.first, 0, (size_t)(own.end - own.first) * sizeof *starts);
    int32_t total = 0;
    for (int32_t first = 0; first < f->row_count; first += CHUNK) {
        int32_t rows[CHUNK + TAC_LANES];
        int32_t cells[CHUNK];
        tac_range chunk = {first, tac_min(first + CHUNK, f->row_count)};
        int32_t count = list_band(f, band, f->keys, chunk, rows, cells);
#pragma GCC unroll 4
        for (int32_t i = 0; i < count; i++) starts[cells[i] + 1]++;
        total += count;
    }
    f->totals[band] = total;
}

static void place_chunk(const filling *f, int32_t band, const tac_points *shared_set,
                        int32_t offset, tac_range chunk)
{
    const tac_points set = *shared_set; /* a copy, which no store can alias */
    int32_t *restrict next = f->grid->starts.items + 1;
    int32_t *restrict places = f->grid->places.items + offset;
    tac_point *restrict points = f->grid->points.items;
    int32_t rows[CHUNK + TAC_LANES];
    int32_t cells[CHUNK];
    int32_t count = list_band(f, band, f->keys + offset, chunk, rows, cells);
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++) cells[i] = next[cells[i]]++;
    for (int32_t i = 0; f->row_count >= FETCH_AHEAD && i < count; i++)
        __builtin_prefetch(points + cells[i], 1);
    for (int32_t i = 0; i < count; i++) {
        int32_t row = rows[i];
        places[row] = cells[i];
        points[cells[i]] = (tac_point){set.x[row], set.y[row], set.ids[row], set.groups[row]};
    }
}

/* Copies a band's points to their places. Entry c + 1 of `starts` first becomes the start of cell
 * c, and placing the cell's points then advances it to the start of cell c + 1. Each band begins at
 * different rows, so that the threads do not all write to the same part of `places` at once. */
static void place_band(void *data, int32_t band)
{
    filling *f = data;
    tac_range own = counters_of(f, band);
    int32_t before = 0;
    for (int32_t b = 0; b < band; b++) before += f->totals[b];
    f->fullest[band] = TAC_SIMD_CHOOSE(f->simd, tac_counts_add_up_wide, tac_counts_add_up_portable)(
        f->grid->starts.items + own.first, own.end - own.first, before);
    for (int32_t s = 0, offset = 0; s < f->set_count; offset += f->sets[s++].count) {
        for (int32_t turn = 0; turn < f->bands; turn++) {
            tac_range rows =
                tac_share_of(f->sets[s].count, CHUNK, (band + turn) % f->bands, f->bands);
            for (int32_t first = rows.first; first < rows.end; first += CHUNK)
                place_chunk(f, band, &f->sets[s], offset,
                            (tac_range){first, tac_min(first + CHUNK, rows.end)});
        }
    }
}

/* The quicker fill for one thread when most rows are present. It does not list those rows first,
 * but sorts the absent rows too, into an extra strip after the last. */
static void fill_with_absent_rows(filling *f)
{
    const tac_axes *axes = f->grid->axes;
    const uint16_t *columns = axes->x.cell_of_bin.items;
    const uint16_t *strips = axes->y.cell_of_bin.items;
    const int32_t pitch = axes->x.cell_count;
    const int32_t cell_count = pitch * axes->y.cell_count;
    int32_t *restrict counts = f->grid->starts.items + 1;
    int32_t *restrict places = f->grid->places.items; /* at first, each row's cell */
    memset(counts, 0, (size_t)(cell_count + pitch) * sizeof *counts);
    for (const tac_points *set = f->sets; set < f->sets + f->set_count; places += set++->count) {
        for (int32_t first = 0; first < set->count; first += CHUNK) {
            int32_t x_bins[CHUNK];
            int32_t y_bins[CHUNK];
            int32_t count = tac_min(set->count - first, CHUNK);
            TAC_SIMD_CHOOSE(f->simd, tac_axes_bins_wide, tac_axes_bins_portable)
            (axes, set, (tac_range){first, first + count}, x_bins, y_bins);
            int32_t *cells = places + first;
#pragma GCC unroll 8
            for (ptrdiff_t i = 0; i < count; i++) {
                size_t cell = (size_t)strips[y_bins[i]] * (size_t)pitch + columns[x_bins[i]];
                cells[i] = (int32_t)cell;
                counts[cell]++;
            }
        }
    }
    tac_count_adder *add_up =
        TAC_SIMD_CHOOSE(f->simd, tac_counts_add_up_wide, tac_counts_add_up_portable);
    int32_t absent = 0;
    for (int32_t i = 0; i < pitch; i++) absent += counts[cell_count + i];
    f->totals[0] = f->row_count - absent;
    f->fullest[0] = add_up(counts, cell_count, 0);
    add_up(counts + cell_count, pitch, f->totals[0]);

    places = f->grid->places.items;
    for (const tac_points *set = f->sets; set < f->sets + f->set_count; places += set++->count) {
        for (int32_t first = 0; first < set->count; first += CHUNK) {
            tac_range rows = {first, tac_min(first + CHUNK, set->count)};
#pragma GCC unroll 8
            for (ptrdiff_t row = first; row < rows.end; row++) places[row] = counts[places[row]]++;
            for (int32_t row = first; f->row_count >= FETCH_AHEAD && row < rows.end; row++)
                __builtin_prefetch(f->grid->points.items + places[row], 1);
            TAC_SIMD_CHOOSE(f->simd, tac_points_scatter_wide, tac_points_scatter_portable)
            (set, rows, places, f->grid->points.items);
        }
    }
}

/* With one cell there is nothing to sort. An absent row is overwritten by the next row. */
static void fill_one_cell(filling *f)
{
    int32_t *restrict places = f->grid->places.items;
    tac_point *restrict points = f->grid->points.items;
    int32_t count = 0;
    for (int32_t s = 0; s < f->set_count; s++) {
        const tac_points set = f->sets[s]; /* a copy, which no store can alias */
        for (int32_t row = 0; row < set.count; row++) {
            *places++ = count;
            points[count] = (tac_point){set.x[row], set.y[row], set.ids[row], set.groups[row]};
            count += tac_mask_test(set.present, row);
        }
    }
    f->totals[0] = f->fullest[0] = f->grid->starts.items[1] = count;
}

void tac_grid_fill(tac_grid *grid, const tac_axes *axes, const tac_points *sets, int32_t set_count,
                   tac_grid_workspace *workspace)
{
    int32_t cell_count = axes->x.cell_count * axes->y.cell_count;
    TAC_ASSERT(cell_count <= CELL_MASK);
    filling f = {grid, sets, set_count, .simd = workspace->simd};
    for (int32_t s = 0; s < set_count; s++) f.row_count += sets[s].count;
    f.bands =
        tac_min(tac_share_count(workspace->host, (int64_t)f.row_count * ROW_WEIGHT), MOST_BANDS);
    TAC_RESERVE_DENSE(workspace->host, workspace->scratch, f.row_count + TAC_LANES);
    TAC_RESERVE_DENSE(workspace->host, grid->points, f.row_count + TAC_GRID_PADDING);
    TAC_RESERVE_DENSE(workspace->host, grid->places, f.row_count + TAC_LANES);
    /* This leaves room to spare, so that placing the lines afresh seldom needs an allocation. */
    TAC_RESERVE_DENSE(workspace->host, grid->starts,
                      tac_max(cell_count + axes->x.cell_count + 1, 2 * f.row_count + 64));
    TAC_RESERVE(workspace->strip_keys, axes->y.cell_of_bin.capacity + 1);
    f.keys = workspace->scratch.items;
    f.strip_keys = workspace->strip_keys.items;
    grid->axes = axes;
    bool was_mostly_present = grid->count > f.row_count / 2;
    grid->count = grid->fullest = grid->starts.items[0] = 0;

    if (cell_count == 1) {
        fill_one_cell(&f);
    } else if (f.bands == 1 && set_count && was_mostly_present) {
        fill_with_absent_rows(&f);
    } else {
        find_strip_keys(&f);
        if (set_count) tac_share_run(workspace->host, find_row_keys, &f, f.bands);
        tac_share_run(workspace->host, count_band, &f, f.bands);
        tac_share_run(workspace->host, place_band, &f, f.bands);
    }
    for (int32_t band = 0; band < f.bands; band++) {
        grid->count += f.totals[band];
        grid->fullest = tac_max(grid->fullest, f.fullest[band]);
    }
    tac_grid_pad(grid);
}
