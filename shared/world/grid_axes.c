/* Placing the lines between a grid's cells, from a histogram of the points along each axis. */
#include <string.h>

#include "base/fixed.h"
#include "world/grid.h"

enum { MOST_BINS = 8192, BINS_PER_POINT = 8, BINS_PER_CELL = 2 };

static const tac_fixed *coordinates(const tac_points *set, bool is_y)
{
    return is_y ? set->y : set->x;
}

static int32_t choose_bins(tac_axis *axis, const tac_points *sets, int32_t set_count, bool is_y)
{
    int32_t count = 0;
    int32_t low = INT32_MAX;
    int32_t high = INT32_MIN;
    for (const tac_points *set = sets; set && set < sets + set_count; set++) {
        for (int32_t row = 0; row < set->count; row++) {
            if (!tac_mask_test(set->present, row)) continue;
            low = tac_min(low, coordinates(set, is_y)[row]);
            high = tac_max(high, coordinates(set, is_y)[row]);
            count++;
        }
    }
    int64_t extent = count ? (int64_t)high - low : 0;
    int32_t most = tac_min(MOST_BINS, BINS_PER_POINT * (count + 1));
    axis->origin = low;
    axis->halves = count ? (tac_range){low / 2, high / 2} : (tac_range){0};
    axis->shift = 0;
    while (extent >> axis->shift >= most) axis->shift++;
    axis->bin_count = (int32_t)(extent >> axis->shift) + 1;
    return count;
}

/* Sets `ranks` to the number of points before each bin, and returns the width that the middle half
 * of the points spans. */
static int64_t rank_bins(const tac_axis *axis, const tac_points *sets, int32_t set_count, bool is_y,
                         int32_t count, int32_t *ranks)
{
    memset(ranks, 0, (size_t)axis->bin_count * sizeof *ranks);
    for (const tac_points *set = sets; set && set < sets + set_count; set++)
        for (int32_t row = 0; row < set->count; row++)
            if (tac_mask_test(set->present, row))
                ranks[((int64_t)coordinates(set, is_y)[row] - axis->origin) >> axis->shift]++;
    int64_t middle_bins = 1;
    for (int32_t bin = 0, before = 0; bin < axis->bin_count; bin++) {
        int32_t here = ranks[bin];
        ranks[bin] = before;
        middle_bins += before > count / 4 && before <= count - count / 4;
        before += here;
    }
    return middle_bins << axis->shift;
}

/* Divides the bins into cells with about equal numbers of points. Returns the fewest bins in any
 * cell but the last. */
static int32_t draw_lines(tac_axis *axis, const int32_t *ranks, int32_t count, int64_t wanted_cells)
{
    axis->half_edges.items[0] = INT32_MIN;
    axis->cell_count = 1;
    int32_t narrowest = axis->bin_count;
    int64_t next_share = count; /* points before the next line, times `wanted_cells` */
    for (int32_t bin = 0, last_line = 0; bin < axis->bin_count; bin++) {
        int64_t share = ranks[bin] * wanted_cells;
        if (count && share >= next_share) {
            int64_t edge = axis->origin + ((int64_t)bin << axis->shift);
            axis->half_edges.items[axis->cell_count++] = (int32_t)(edge / 2);
            while (next_share <= share) next_share += count;
            narrowest = tac_min(narrowest, bin - last_line);
            last_line = bin;
        }
        axis->cell_of_bin.items[bin] = (uint16_t)(axis->cell_count - 1);
    }
    axis->half_edges.items[axis->cell_count] = INT32_MAX;
    axis->cell_of_bin.items[axis->bin_count] = (uint16_t)axis->cell_count;
    return narrowest;
}

/* Draws the lines, and then widens the bins as far as the cells allow, so that the table of bins
 * takes less of the cache. */
static void cut(tac_axis *axis, int32_t *ranks, int32_t count, int64_t wanted_cells)
{
    TAC_RESERVE(axis->cell_of_bin, tac_min(MOST_BINS, BINS_PER_POINT * (count + 1)) + 1);
    TAC_RESERVE(axis->half_edges, axis->cell_of_bin.capacity + 1);
    int32_t narrowest = draw_lines(axis, ranks, count, wanted_cells);
    int32_t wider = 0;
    while (narrowest >> wider >= 2 * BINS_PER_CELL) wider++;
    if (!wider) return;
    axis->shift += wider;
    axis->bin_count = ((axis->bin_count - 1) >> wider) + 1;
    for (int32_t bin = 0; bin < axis->bin_count; bin++) ranks[bin] = ranks[bin << wider];
    draw_lines(axis, ranks, count, wanted_cells);
}

static void leave_uncut(tac_axis *axis, int32_t count)
{
    int32_t rank = 0;
    axis->bin_count = 1;
    cut(axis, &rank, count, 1);
}

int32_t tac_axes_fit(tac_axes *axes, const tac_points *sets, int32_t set_count, int32_t few,
                     tac_ints *scratch)
{
    int32_t count = choose_bins(&axes->x, sets, set_count, false);
    choose_bins(&axes->y, sets, set_count, true);
    TAC_RESERVE(*scratch, 2 * MOST_BINS);
    if (count <= few) {
        leave_uncut(&axes->x, count);
        leave_uncut(&axes->y, count);
        return count;
    }
    int64_t width = rank_bins(&axes->x, sets, set_count, false, count, scratch->items);
    int64_t height = rank_bins(&axes->y, sets, set_count, true, count, scratch->items + MOST_BINS);

    int64_t cells = count;
    int64_t strips = tac_square_root((uint64_t)(cells * height / (width * TAC_COLUMNS_PER_STRIP)));
    strips = strips < 1 || !count ? 1 : strips > count ? count : strips;
    cut(&axes->y, scratch->items + MOST_BINS, count, strips);
    cut(&axes->x, scratch->items, count, cells / strips);
    return count;
}

void tac_axes_free(tac_axes *axes)
{
    free(axes->x.cell_of_bin.items);
    free(axes->x.half_edges.items);
    free(axes->y.cell_of_bin.items);
    free(axes->y.half_edges.items);
}
