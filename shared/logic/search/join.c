/* Turns seekers into probes, probes into spans of candidates, and spans into pairs. */
#include "logic/search/join.h"

#include "world/rows.h"

enum { FEW_GROUPS = 4 }; /* so few are quicker to test for all seekers than to look up */

static const int32_t *every_value(tac_stack *stack, tac_operand input, int32_t count)
{
    if (input.step) return input.values;
    int32_t *values = TAC_STACK_NEW(stack, int32_t, count);
    for (int32_t i = 0, value = *input.values; i < count; i++) values[i] = value;
    return values;
}

static void open_circles(tac_join *join)
{
    const tac_operand *inputs = join->seekers.inputs;
    int32_t count = join->seekers.count;
    tac_circles *circles = &join->circles;
    circles->index = join->index;
    circles->x = every_value(join->stack, inputs[TAC_SEEKER_X], count);
    circles->y = every_value(join->stack, inputs[TAC_SEEKER_Y], count);
    circles->radius = every_value(join->stack, inputs[TAC_SEEKER_RADIUS], count);
    if (!join->search->has_radius) return;
    int32_t **columns[] = {&circles->beyond, &circles->left, &circles->right, &circles->top,
                           &circles->bottom};
    for (int32_t i = 0; i < TAC_COUNT(columns); i++)
        *columns[i] = TAC_STACK_NEW(join->stack, int32_t, count);
    join->kernels->measure(circles, count);
}

tac_join *tac_join_open(tac_run *run, const tac_index *index, tac_seekers seekers)
{
    TAC_ASSERT(index->count > 0 && seekers.count <= TAC_VALUES_BATCH);
    tac_join *join = TAC_STACK_NEW(&run->vm.stack, tac_join, 1);
    join->run = run;
    join->stack = &run->vm.stack;
    join->search = index->search;
    join->index = index;
    join->kernels = tac_pair_kernels_for(run->simd);
    join->seekers = seekers;
    join->is_far = NULL;
    int32_t *numbers = join->numbers = TAC_STACK_NEW(&run->vm.stack, int32_t, seekers.count);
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

/* Adds the spans of a seeker's window: the cells that its circle may reach. The window may have any
 * size, and may wrap in either direction. */
static void add_window(tac_join *join, const tac_group_grid *grid, int32_t seeker)
{
    const tac_circles *c = &join->circles;
    int32_t left = tac_max(c->left[seeker] - grid->left, 0);
    int32_t width = tac_min(c->right[seeker], grid->right) - grid->left - left + 1;
    int32_t top = tac_max(c->top[seeker] - grid->top, 0);
    int32_t height = tac_min(c->bottom[seeker], grid->bottom) - grid->top - top + 1;
    left = width >= grid->columns ? 0 : left & grid->column_mask;
    int32_t end = left + tac_min(width, grid->columns);
    for (int32_t strip = top; width > 0 && strip < top + tac_min(height, grid->strips); strip++) {
        const int32_t *starts = join->index->cell_starts.items + grid->first_cell +
                                tac_offset(strip & grid->strip_mask, grid->columns);
        tac_join_add(join, (tac_span){seeker, starts[left], starts[tac_min(end, grid->columns)]});
        if (end > grid->columns)
            tac_join_add(join, (tac_span){seeker, starts[0], starts[end - grid->columns]});
    }
}

/* Reads where each strip of each window begins and how many candidates it has, with no branch. A
 * strip past the window's last has none. */
TAC_INLINE void read_strips(const int32_t *cell_starts, tac_group_grid grid, tac_windows windows,
                            int32_t count, int32_t strips, int32_t *restrict firsts,
                            int32_t *restrict sizes)
{
    for (int32_t n = 0; n < count; n++) {
        const int32_t *column = cell_starts + grid.first_cell + windows.columns[n];
        int32_t width = windows.widths[n];
        for (int32_t k = 0; k < strips; k++) {
            int32_t is_in = -(int32_t)(k < windows.heights[n]);
            const int32_t *cell =
                column +
                tac_offset((windows.tops[n] + (k & is_in)) & grid.strip_mask, grid.columns);
            *firsts++ = *cell;
            *sizes++ = cell[width & is_in] - *cell;
        }
    }
}

/* Adds the spans of probes that all look in one group. Whether a strip is empty is unpredictable,
 * so the others are listed with vector code and no branch. */
static void scan_one_grid(tac_join *join, tac_probes probes)
{
    const tac_stack_mark mark = join->stack->top;
    const tac_group_grid *grid = &join->index->grids.items[probes.group];
    const int32_t count = probes.count;
    int32_t *memory[5];
    for (int i = 0; i < TAC_COUNT(memory); i++)
        memory[i] = TAC_STACK_NEW(join->stack, int32_t, count + TAC_LANES);
    const tac_windows windows = {memory[0], memory[1], memory[2], memory[3], memory[4]};
    join->kernels->frame(&join->circles, grid, count == join->seekers.count ? NULL : probes.seekers,
                         count, &windows);

    int32_t tallest = 0;
    for (int32_t n = 0; n < count; n++) tallest |= windows.heights[n] + 1;
    const int32_t strips = tallest > TAC_USUAL_STRIPS ? TAC_USUAL_STRIPS : 2;
    int32_t *firsts = TAC_STACK_NEW(join->stack, int32_t, strips * count);
    int32_t *sizes = TAC_STACK_NEW(join->stack, int32_t, strips * count + TAC_LANES);
    int32_t *listed = TAC_STACK_NEW(join->stack, int32_t, strips * count + TAC_LANES);
    if (strips == 2)
        read_strips(join->index->cell_starts.items, *grid, windows, count, 2, firsts, sizes);
    else
        read_strips(join->index->cell_starts.items, *grid, windows, count, TAC_USUAL_STRIPS, firsts,
                    sizes);
    int32_t span_count =
        tac_rows_list(join->run->simd, (tac_mask){sizes, -1}, 0, strips * count, listed);
    int32_t *unusual = windows.columns;
    int32_t unusual_count =
        tac_rows_list(join->run->simd, (tac_mask){windows.is_unusual, -1}, 0, count, unusual);

    /* The unusual windows are merged in among the others, to keep the seekers in order. */
    const uint32_t reciprocal = (1U << 16) / (uint32_t)strips + 1;
    for (int32_t i = 0, u = 0; u <= unusual_count; u++) {
        int32_t stop = u < unusual_count ? unusual[u] * strips : INT32_MAX;
        while (i < span_count && listed[i] < stop) {
            tac_span *next = join->spans + join->span_count;
            for (const tac_span *end = join->spans + TAC_MAX_SPANS;
                 next < end && i < span_count && listed[i] < stop; i++)
                *next++ = (tac_span){probes.seekers[(uint32_t)listed[i] * reciprocal >> 16],
                                     firsts[listed[i]], firsts[listed[i]] + sizes[listed[i]]};
            join->span_count = (int32_t)(next - join->spans);
            if (join->span_count == TAC_MAX_SPANS) collect_spans(join);
        }
        if (u < unusual_count) add_window(join, grid, probes.seekers[unusual[u]]);
    }
    join->stack->top = mark;
}

void tac_join_scan(tac_join *join, tac_probes probes)
{
    if (join->index->order == TAC_BY_CELL) {
        if (!probes.groups) scan_one_grid(join, probes);
        for (int32_t n = 0; probes.groups && n < probes.count; n++)
            add_window(join, &join->index->grids.items[probes.groups[n]], probes.seekers[n]);
        return;
    }
    for (int32_t n = 0; n < probes.count; n++) {
        int32_t seeker = probes.seekers[n];
        tac_range places = tac_index_group(join->index, tac_probe_group(probes, n));
        if (!join->search->has_radius || join->circles.right[seeker] >= 0)
            tac_join_add(join, (tac_span){seeker, places.first, places.end});
    }
}

static void probe_by_keys(tac_join *join, void (*take)(tac_join *join, tac_probes probes))
{
    int32_t *seekers = TAC_STACK_NEW(join->stack, int32_t, join->seekers.count);
    int32_t *groups = TAC_STACK_NEW(join->stack, int32_t, join->seekers.count);
    int32_t count = 0;
    for (int32_t seeker = 0; seeker < join->seekers.count; seeker++) {
        seekers[count] = seeker;
        groups[count] = tac_index_group_of(join->index, join->seekers.inputs, seeker);
        count += groups[count] >= 0;
    }
    take(join, (tac_probes){seekers, groups, 0, count});
}

/* Runs the group test for all the seekers, once for each group, with one candidate standing for the
 * group. */
static void probe_by_test(tac_join *join, void (*take)(tac_join *join, tac_probes probes))
{
    const tac_index *index = join->index;
    const tac_program *test =
        index->grouping == TAC_GROUPED_BY_ALL ? join->search->group_test : join->search->small_test;
    int32_t *seekers = TAC_STACK_NEW(join->stack, int32_t, join->seekers.count + TAC_LANES);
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
    bool by_classes = index->grouping > TAC_GROUPED_BY_KEYS && join->search->has_classes;
    bool by_few_keys = index->grouping == TAC_GROUPED_BY_ALL && index->group_count <= FEW_GROUPS &&
                       join->search->kind != TAC_SEARCH_LIST && join->seekers.count >= TAC_STRIDE;
    if (index->grouping == TAC_UNGROUPED)
        take(join, (tac_probes){join->numbers, NULL, 0, join->seekers.count});
    else if (by_classes || by_few_keys)
        probe_by_test(join, take);
    else
        probe_by_keys(join, take);
}
