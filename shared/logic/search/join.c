/* From seekers to probes, spans and pairs. */
#include "logic/search/join.h"

#include "world/rows.h"

enum { FEW_GROUPS = 4 }; /* are sooner tested for all seekers than looked up for each */

static const int32_t *every_value(tac_stack *stack, tac_operand input, int32_t count)
{
    if (input.step) return input.values;
    int32_t *values = TAC_STACK_NEW(stack, int32_t, count);
    for (int32_t i = 0, value = *input.values; i < count; i++) values[i] = value;
    return values;
}

static void open_circles(tac_join *join)
{
    tac_stack *stack = &join->run->stack;
    const tac_operand *inputs = join->seekers.inputs;
    int32_t count = join->seekers.count;
    tac_circles *circles = &join->circles;
    circles->index = join->index;
    circles->x = every_value(stack, inputs[TAC_SEEKER_X], count);
    circles->y = every_value(stack, inputs[TAC_SEEKER_Y], count);
    circles->radius = every_value(stack, inputs[TAC_SEEKER_RADIUS], count);
    if (!join->search->has_radius) return;
    int32_t **columns[] = {&circles->beyond, &circles->left, &circles->right, &circles->top,
                           &circles->bottom};
    for (int32_t i = 0; i < TAC_COUNT(columns); i++)
        *columns[i] = TAC_STACK_NEW(stack, int32_t, count);
    join->kernels->measure(circles, count);
}

tac_join *tac_join_open(tac_run *run, const tac_index *index, tac_seekers seekers)
{
    tac_join *join = TAC_STACK_NEW(&run->stack, tac_join, 1);
    join->run = run;
    join->search = index->search;
    join->index = index;
    join->kernels = TAC_SIMD_CHOOSE(run->simd, &tac_pair_kernels_wide, &tac_pair_kernels_portable);
    join->seekers = seekers;
    int32_t *numbers = join->numbers = TAC_STACK_NEW(&run->stack, int32_t, seekers.count);
    for (int32_t i = 0; i < seekers.count; i++) numbers[i] = i;
    join->span_count = join->pairs.count = join->pairs.chunk_count = 0;
    if (join->search->has_centre) open_circles(join);
    tac_batch_bind(&join->batch, run, join->search->pairs[!tac_index_groups_are_exact(index)], -1);
    return join;
}

static void collect_spans(tac_join *join)
{
    const tac_circles *circles = join->search->has_radius ? &join->circles : NULL;
    for (int32_t done = 0; done < join->span_count;) {
        done += join->kernels->collect(&join->pairs, circles, join->spans + done,
                                       join->span_count - done);
        if (tac_pairs_are_full(&join->pairs)) tac_join_reduce(join);
    }
    join->span_count = 0;
}

void tac_join_flush(tac_join *join)
{
    collect_spans(join);
    if (join->pairs.count) tac_join_reduce(join);
}

void tac_join_add(tac_join *join, tac_span span)
{
    join->spans[join->span_count] = span;
    join->span_count += span.first < span.end;
    if (join->span_count == TAC_MAX_SPANS) collect_spans(join);
}

/* A window of any size, which may wrap round in either direction. Its sides count from the grid's.
 */
static void add_window(tac_join *join, const tac_group_grid *grid, int32_t seeker,
                       tac_stretch across, tac_stretch down)
{
    bool is_whole = across.end - across.first >= grid->columns;
    int32_t left = is_whole ? 0 : across.first & grid->column_mask;
    int32_t end = left + (is_whole ? grid->columns : across.end - across.first);
    for (int32_t strip = down.first; strip < tac_min(down.end, down.first + grid->strips);
         strip++) {
        const int32_t *starts = join->index->cell_starts.items + grid->first_cell +
                                tac_offset(strip & grid->strip_mask, grid->columns);
        tac_join_add(join, (tac_span){seeker, starts[left], starts[tac_min(end, grid->columns)]});
        if (end > grid->columns)
            tac_join_add(join, (tac_span){seeker, starts[0], starts[end - grid->columns]});
    }
}

/* Most windows are a few strips that do not wrap sideways. Whether a span is empty is as good as
 * random, so that is not a branch. */
TAC_INLINE void scan_cells(tac_join *join, tac_probes probes, bool has_one_group)
{
    enum { USUAL_STRIPS = 4 };
    const tac_circles c = join->circles; /* copies, which no store can alias */
    const int32_t *cell_starts = join->index->cell_starts.items;
    const tac_group_grid *grids = join->index->grids.items;
    tac_group_grid grid = grids[probes.group];
    tac_span *next = join->spans + join->span_count;
    for (int32_t n = 0; n < probes.count; n++) {
        int32_t seeker = probes.seekers[n];
        if (!has_one_group) grid = grids[probes.groups[n]];
        int32_t left = tac_max(c.left[seeker] - grid.left, 0);
        int32_t width = tac_min(c.right[seeker], grid.right) - grid.left - left + 1;
        int32_t top = tac_max(c.top[seeker] - grid.top, 0);
        int32_t height = tac_min(c.bottom[seeker], grid.bottom) - grid.top - top + 1;
        if (width <= 0 || height <= 0) continue;
        int32_t column = left & grid.column_mask;
        if (__builtin_expect(column + width > grid.columns || height > USUAL_STRIPS ||
                                 height > grid.strips ||
                                 next >= join->spans + TAC_MAX_SPANS - USUAL_STRIPS,
                             false)) {
            join->span_count = (int32_t)(next - join->spans);
            add_window(join, &grids[tac_probe_group(probes, n)], seeker,
                       (tac_stretch){left, left + width}, (tac_stretch){top, top + height});
            if (join->span_count >= TAC_MAX_SPANS - USUAL_STRIPS) collect_spans(join);
            next = join->spans + join->span_count;
            continue;
        }
        const int32_t *starts = cell_starts + grid.first_cell + column;
        for (int32_t strip = top; strip < top + height; strip++) {
            const int32_t *cell = starts + tac_offset(strip & grid.strip_mask, grid.columns);
            *next = (tac_span){seeker, cell[0], cell[width]};
            next += cell[0] < cell[width];
        }
    }
    join->span_count = (int32_t)(next - join->spans);
}

void tac_join_scan(tac_join *join, tac_probes probes)
{
    if (join->index->order == TAC_BY_CELL) {
        if (probes.groups)
            scan_cells(join, probes, false);
        else
            scan_cells(join, probes, true);
        return;
    }
    for (int32_t n = 0; n < probes.count; n++) {
        int32_t seeker = probes.seekers[n];
        tac_stretch places = tac_index_group(join->index, tac_probe_group(probes, n));
        if (!join->search->has_radius || join->circles.right[seeker] >= 0)
            tac_join_add(join, (tac_span){seeker, places.first, places.end});
    }
}

static void probe_by_keys(tac_join *join, void (*take)(tac_join *join, tac_probes probes))
{
    int32_t *seekers = TAC_STACK_NEW(&join->run->stack, int32_t, join->seekers.count);
    int32_t *groups = TAC_STACK_NEW(&join->run->stack, int32_t, join->seekers.count);
    int32_t count = 0;
    for (int32_t seeker = 0; seeker < join->seekers.count; seeker++) {
        seekers[count] = seeker;
        groups[count] = tac_index_group_of(join->index, join->seekers.inputs, seeker);
        count += groups[count] >= 0;
    }
    take(join, (tac_probes){seekers, groups, 0, count});
}

/* The group test runs over all the seekers, with one candidate standing for its group. */
static void probe_by_test(tac_join *join, void (*take)(tac_join *join, tac_probes probes))
{
    const tac_index *index = join->index;
    const tac_program *test = join->search->group_test;
    int32_t *seekers = TAC_STACK_NEW(&join->run->stack, int32_t, join->seekers.count + TAC_LANES);
    tac_batch batch;
    tac_batch_bind(&batch, join->run, test, -1);
    batch.count = join->seekers.count;
    for (int32_t group = 0; group < index->group_count; group++) {
        for (int32_t n = 0; n < test->input_count; n++) {
            int32_t input = tac_program_input(test, n);
            if (!tac_input_is_column(input)) {
                batch.operands[test->inputs[n]] = join->seekers.inputs[input / 2];
                continue;
            }
            int32_t value = tac_index_column(index, input / 2)[index->group_starts.items[group]];
            int32_t *lanes = tac_batch_input(&batch, n);
            for (int32_t lane = 0; lane < TAC_STRIDE; lane++) lanes[lane] = value;
            batch.operands[test->inputs[n]].step = 0;
        }
        tac_batch_run(&batch, NULL);
        tac_mask passes = {tac_batch_result(&batch, 0).values, -1};
        take(join, (tac_probes){seekers, NULL, group,
                                tac_rows_list(join->run->simd, passes, 0, batch.count, seekers)});
    }
}

void tac_join_probe(tac_join *join, void (*take)(tac_join *join, tac_probes probes))
{
    const tac_index *index = join->index;
    bool by_classes = index->grouping == TAC_GROUPED_BY_ALL && join->search->has_classes;
    bool by_few_keys = index->grouping == TAC_GROUPED_BY_ALL && index->group_count <= FEW_GROUPS &&
                       join->search->kind != TAC_SEARCH_LIST && join->seekers.count >= TAC_STRIDE;
    if (index->grouping == TAC_UNGROUPED)
        take(join, (tac_probes){join->numbers, NULL, 0, join->seekers.count});
    else if (by_classes || by_few_keys)
        probe_by_test(join, take);
    else
        probe_by_keys(join, take);
}
