/* Sorts an index's candidates by group, by cell or along a curve. Each sort moves all of its
 * columns. */
#include "logic/search/pairs.h"

#include <string.h>

#include "world/grid.h"

enum {
    /* How many seekers make a sort cheaper than going through every candidate for each. */
    SEEKERS_FOR_GROUPS = 3,
    SEEKERS_FOR_CELLS = 20,
    SEEKERS_FOR_CURVE = 48,
    FEW_CANDIDATES = 16,
    /* A seeker visits every group of a class, and with a radius each visit has a fixed cost. */
    MAX_CLASSES_WITH_CELLS = 3,
    /* If a window would hold more candidates than this, a hierarchy finds the nearest sooner. */
    CROWDED_WINDOW = 48,
    FEW_GROUPS = 4,
    CELLS_PER_ENTITY = 2,
    MIN_RADIUS = 1 << 10,
};

/* Returns each candidate's group, or NULL if all are in one. */
static const int32_t *choose_groups(tac_index *index, tac_index_scratch *scratch,
                                    int32_t most_classes)
{
    const tac_search *search = index->search;
    TAC_RESERVE_DENSE(NULL, scratch->groups, index->count);
    int32_t *groups = scratch->groups.items;
    index->grouping = TAC_UNGROUPED;
    if (search->has_classes &&
        tac_index_find_groups(index, search->group_column_count, most_classes, groups))
        index->grouping = TAC_GROUPED_BY_ALL;
    else if (search->small_test &&
             tac_index_find_groups(index, search->small_column_count, most_classes, groups))
        index->grouping = TAC_GROUPED_BY_SMALL_CLASSES;
    else if (search->key_count &&
             tac_index_find_groups(index, search->key_count, INT32_MAX, groups))
        index->grouping = search->has_classes ? TAC_GROUPED_BY_KEYS : TAC_GROUPED_BY_ALL;
    else
        index->group_count = 1;
    return index->group_count > 1 ? groups : NULL;
}

static void move_candidates(tac_index *index, tac_index_scratch *scratch, const int32_t *places)
{
    TAC_RESERVE_DENSE(NULL, scratch->spare, index->count);
    int32_t *restrict spare = scratch->spare.items;
    for (int32_t c = 0, count = index->count; c < index->search->column_count; c++) {
        int32_t *column = tac_index_column(index, c);
#pragma GCC unroll 4
        for (int32_t i = 0; i < count; i++) spare[places[i]] = column[i];
        memcpy(column, spare, (size_t)count * sizeof *column);
    }
}

/* Counts the groups. It leaves each group's start one item late in `group_starts`, so that placing
 * the candidates advances it to the start of the next group. */
static void count_groups(tac_index *index, const int32_t *groups)
{
    int32_t *starts = index->group_starts.items;
    memset(starts, 0, ((size_t)index->group_count + 2) * sizeof *starts);
    for (int32_t i = 0; groups && i < index->count; i++) starts[groups[i] + 2]++;
    if (!groups) starts[2] = index->count;
    for (int32_t group = 2; group < index->group_count + 2; group++)
        starts[group] += starts[group - 1];
}

/* Sorts by group. Within a group, candidates follow `order`, or keep their order if that is
 * NULL. */
static void sort_by_group(tac_index *index, tac_index_scratch *scratch, const int32_t *groups,
                          const uint32_t *order)
{
    int32_t *next = index->group_starts.items + 1;
    int32_t *places = scratch->places.items;
    count_groups(index, groups);
    for (int32_t i = 0; i < index->count; i++) {
        size_t candidate = order ? order[i] : (size_t)i;
        places[candidate] = groups ? next[groups[candidate]]++ : i;
    }
    if (!groups) *next = index->count;
    if (groups || order) move_candidates(index, scratch, places);
}

void tac_index_sort_by_curve(tac_index *index, tac_index_scratch *scratch, bool simd)
{
    TAC_ASSERT(index->search->has_centre && index->count > 0);
    TAC_RESERVE_DENSE(NULL, scratch->places, index->count);
    const int32_t *groups = choose_groups(index, scratch, TAC_MAX_CLASSES);
    sort_by_group(index, scratch, groups,
                  tac_bvh_order(simd, index->bvh.x, index->bvh.y, index->count,
                                scratch->places.items, &scratch->sort));
    index->order = TAC_BY_CURVE;
    index->axes[0].scale = index->axes[1].scale = 0;
    index->bvh.nodes.count = 0;
    TAC_RESERVE(index->trees, index->group_count);
    for (int32_t group = 0; group < index->group_count; group++)
        index->trees.items[group] = tac_bvh_add(&index->bvh, tac_index_group(index, group));
}

static double extent_of(tac_cell_axis axis) { return (double)(axis.high - axis.low) + 1; }

static double mean_radius(const tac_index *index, tac_seekers seekers)
{
    double widest = extent_of(index->axes[0]) + extent_of(index->axes[1]);
    double sum = 0;
    for (int32_t i = 0; i < seekers.count; i++) {
        double radius = tac_max(tac_operand_at(seekers.inputs[TAC_SEEKER_RADIUS], i), MIN_RADIUS);
        sum += radius < widest ? radius : widest + MIN_RADIUS;
    }
    return sum / seekers.count;
}

/* Chooses the size of the cells, and returns how many a window covers. A window covers two strips
 * where candidates are sparse, and three elsewhere. A column of it holds about half a candidate.
 * The sizes are a little off any round number, or the points of a lattice would wrap onto the same
 * few cells. */
static double size_cells(tac_index *index, double radius)
{
    double in_square = index->count * radius * radius / index->group_count /
                       (extent_of(index->axes[0]) * extent_of(index->axes[1]));
    double height = in_square < 1.5 ? 2 : 1;
    double width = 0.5 / (in_square * height);
    width = width < 0.25 ? 0.25 : width > 2 ? 2 : width;
    index->axes[0].scale = (uint32_t)(0x1p32 / (1.0137 * width * radius));
    index->axes[1].scale = (uint32_t)(0x1p32 / (1.0137 * height * radius));
    return (2 / width + 1) * (2 / height + 1);
}

/* Finds each group's bounding box. If the groups are few, each gets the whole box, which saves a
 * pass over the candidates. */
static void bound_groups(tac_index *index, const int32_t *groups)
{
    const tac_group_grid whole = {0, tac_cell_of(index->axes[0], index->axes[0].high), 0,
                                  tac_cell_of(index->axes[1], index->axes[1].high)};
    bool are_few = index->group_count <= FEW_GROUPS;
    TAC_RESERVE(index->grids, index->group_count);
    tac_group_grid *grids = index->grids.items;
    for (int32_t group = 0; group < index->group_count; group++)
        grids[group] = are_few ? whole : (tac_group_grid){INT32_MAX, 0, INT32_MAX, 0};
    for (int32_t i = 0; !are_few && i < index->count; i++) {
        tac_group_grid *grid = &grids[groups[i]];
        int32_t column = tac_cell_of(index->axes[0], tac_unsigned_of(index->bvh.x[i]));
        int32_t strip = tac_cell_of(index->axes[1], tac_unsigned_of(index->bvh.y[i]));
        grid->left = tac_min(grid->left, column);
        grid->right = tac_max(grid->right, column);
        grid->top = tac_min(grid->top, strip);
        grid->bottom = tac_max(grid->bottom, strip);
    }
}

static void fit_cells(tac_group_grid *grid, int64_t most_cells)
{
    grid->columns = grid->right - grid->left + 1;
    grid->strips = grid->bottom - grid->top + 1;
    grid->column_mask = grid->strip_mask = -1;
    while ((int64_t)grid->columns * grid->strips > most_cells) {
        bool is_wide = grid->columns >= grid->strips;
        int32_t *side = is_wide ? &grid->columns : &grid->strips;
        *side = 1 << (31 - __builtin_clz((unsigned)*side - 1));
        *(is_wide ? &grid->column_mask : &grid->strip_mask) = *side - 1;
    }
}

static void find_cells(const tac_index *index, const tac_pair_kernels *kernels,
                       const int32_t *groups, int32_t *restrict cells)
{
    const tac_group_grid *grids = index->grids.items;
    if (index->group_count <= FEW_GROUPS) {
        kernels->find_cells(index, groups, cells);
        return;
    }
    for (int32_t i = 0; i < index->count; i++)
        cells[i] = tac_cell_in(&grids[groups[i]], index->axes, index->bvh.x[i], index->bvh.y[i]);
}

/* Returns false, with no candidate moved, if a window would hold more than `most_in_window`. */
static bool sort_by_cell(tac_index *index, tac_index_scratch *scratch, bool simd,
                         tac_seekers seekers, double most_in_window)
{
    const int32_t *groups = choose_groups(index, scratch, MAX_CLASSES_WITH_CELLS);
    double window_cells = size_cells(index, mean_radius(index, seekers));
    bool are_few = index->group_count <= FEW_GROUPS;
    if (!are_few) count_groups(index, groups);
    bound_groups(index, groups);
    const int32_t *group_ends = index->group_starts.items + 2;
    int32_t cell_count = 0;
    int64_t entities = (int64_t)index->count + tac_max(seekers.expected, seekers.count);
    for (int32_t group = 0; group < index->group_count; group++) {
        tac_group_grid *grid = &index->grids.items[group];
        int32_t size =
            are_few ? index->count / index->group_count : group_ends[group] - group_ends[group - 1];
        fit_cells(grid, CELLS_PER_ENTITY * entities * size / index->count);
        grid->first_cell = cell_count;
        cell_count += grid->columns * grid->strips;
    }

    /* This reserves more than it needs, so that a grid of another shape seldom allocates. */
    TAC_RESERVE_DENSE(NULL, index->cell_starts,
                      (int32_t)(CELLS_PER_ENTITY * entities) + 2 * TAC_LANES);
    int32_t *restrict counts = index->cell_starts.items + 1;
    int32_t *restrict places = scratch->places.items; /* at first, each candidate's cell */
    memset(counts - 1, 0, ((size_t)cell_count + 1) * sizeof *counts);
    find_cells(index, tac_pair_kernels_for(simd), groups, places);
    int64_t sharing_pairs = 0; /* pairs that share a cell */
    for (int32_t i = 0; i < index->count; i++) sharing_pairs += counts[places[i]]++;
    if (2 * (double)sharing_pairs / index->count * window_cells > most_in_window) return false;

    TAC_SIMD_CHOOSE(simd, tac_counts_add_up_wide, tac_counts_add_up_portable)
    (counts, cell_count, 0);
    for (int32_t i = 0; i < index->count; i++) places[i] = counts[places[i]]++;
    move_candidates(index, scratch, places);
    for (int32_t group = 0; group < index->group_count; group++)
        index->group_starts.items[group] =
            index->cell_starts.items[index->grids.items[group].first_cell];
    index->group_starts.items[index->group_count] = index->count;
    index->order = TAC_BY_CELL;
    return true;
}

void tac_index_arrange(tac_index *index, tac_index_scratch *scratch, bool simd, tac_seekers seekers)
{
    const tac_search *search = index->search;
    int64_t expected = index->seekers + tac_max(seekers.expected, seekers.count);
    index->seekers += seekers.count;
    if (index->order > TAC_BY_GROUP || !index->count) return;
    TAC_RESERVE_DENSE(NULL, scratch->places, index->count);
    bool is_nearest = search->kind == TAC_SEARCH_NEAREST;
    if (search->has_centre && index->count > FEW_CANDIDATES &&
        expected >= (is_nearest ? SEEKERS_FOR_CURVE : SEEKERS_FOR_CELLS)) {
        if (!search->has_radius ||
            !sort_by_cell(index, scratch, simd, seekers, is_nearest ? CROWDED_WINDOW : HUGE_VAL))
            tac_index_sort_by_curve(index, scratch, simd);
    } else if (search->group_test && index->order == TAC_AS_GATHERED &&
               expected >= SEEKERS_FOR_GROUPS) {
        sort_by_group(index, scratch, choose_groups(index, scratch, TAC_MAX_CLASSES), NULL);
        index->order = TAC_BY_GROUP;
    }
}
