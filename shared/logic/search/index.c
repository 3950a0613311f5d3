/* Gathers a search's candidates into the columns of its index. */
#include "logic/search/index.h"

#include <string.h>

#include "logic/rules.h"
#include "world/rows.h"

static void append_batch(tac_index *index, const tac_batch *batch, int32_t *lanes)
{
    tac_mask passes = {tac_batch_result(batch, 0).values, -1};
    int32_t count = tac_rows_list(batch->run->simd, passes, 0, batch->count, lanes);
    for (int32_t c = 0; c < index->search->column_count; c++) {
        int32_t *restrict to = tac_index_column(index, c) + index->count;
        tac_operand from = tac_batch_result(batch, c + 1);
        if (!from.step)
            for (int32_t i = 0; i < count; i++) to[i] = *from.values;
        else if (count == batch->count)
            memcpy(to, from.values, (size_t)count * sizeof *to);
        else
            for (int32_t i = 0; i < count; i++) to[i] = from.values[lanes[i]];
    }
    index->count += count;
}

static void gather_table(tac_index *index, tac_run *run, int32_t type)
{
    const tac_table *table = &run->world->tables[type];
    if (type == TAC_WORLD_TYPE || !table->rows) return;
    if (index->search->needs_position &&
        !tac_world_values(run->world, type, run->rules->position[0]).values)
        return;
    tac_stack_mark mark = run->vm.stack.top;
    int32_t *lanes = TAC_STACK_NEW(&run->vm.stack, int32_t, TAC_VALUES_BATCH + TAC_LANES);
    tac_batch batch;
    tac_batch_bind(&batch, run, index->search->gather, type);
    for (batch.first = 0; batch.first < table->rows; batch.first += TAC_VALUES_BATCH) {
        batch.count = tac_min(table->rows - batch.first, TAC_VALUES_BATCH);
        tac_batch_run(&batch, table->columns[TAC_COLUMN_ID].values + batch.first);
        append_batch(index, &batch, lanes);
    }
    run->vm.stack.top = mark;
}

void tac_index_gather(tac_index *index, tac_run *run, const tac_search *search)
{
    const tac_schema *schema = run->schema;
    const int32_t type_count = tac_set_type_count(schema, search->set);
    int32_t alive = 0;
    for (int32_t i = 0; i < type_count; i++)
        alive += run->world->tables[tac_set_type(schema, search->set, i)].alive;
    index->search = search;
    index->count = 0;
    index->pitch = (alive + 3 * TAC_LANES) / (2 * TAC_LANES) * (2 * TAC_LANES);
    index->is_strict =
        search->needs_position && tac_set_rows(run->world, search->set) > TAC_FEW_CANDIDATES;
    TAC_RESERVE_DENSE(NULL, index->values, index->pitch * search->column_count);
    for (int32_t i = 0; i < type_count; i++)
        gather_table(index, run, tac_set_type(schema, search->set, i));

    index->seekers = 0;
    index->order = TAC_AS_GATHERED;
    index->grouping = TAC_UNGROUPED;
    index->broad_phase = (tac_broad_phase){
        .bits = {index->broad_phase.bits.items, 0, index->broad_phase.bits.capacity}};
    index->group_count = 1;
    TAC_RESERVE(index->group_starts, TAC_MAX_CLASSES + 2);
    index->group_starts.items[0] = 0;
    index->group_starts.items[1] = index->count;
    if (!search->has_centre) return;
    for (int axis = 0; axis < 2; axis++) {
        tac_range range =
            tac_range_of(tac_index_column(index, TAC_CANDIDATE_X + axis), index->count);
        index->axes[axis] =
            (tac_cell_axis){tac_unsigned_of(range.first), tac_unsigned_of(range.end)};
    }
    index->bvh.simd = run->simd;
    index->bvh.x = tac_index_column(index, TAC_CANDIDATE_X);
    index->bvh.y = tac_index_column(index, TAC_CANDIDATE_Y);
    index->bvh.ids = tac_index_column(index, TAC_CANDIDATE_ID);
}

void tac_index_free(tac_index *index)
{
    TAC_FREE(index->broad_phase.bits.items, index->values.items, index->group_starts.items,
             index->slots.items, index->grids.items, index->cell_starts.items,
             index->bvh.nodes.items, index->trees.items, index->ranges.items);
}
