/* Makes selections, and runs bytecode for them: in place if they are dense, gathered if they are
 * sparse, and by the tree walker for a row or two. */
#include "logic/deciders/selection.h"

#include "logic/walk.h"
#include "world/rows.h"

enum {
    WALKED_ROWS = 2,
    FEW_VALUES = 12, /* so few are quicker to compare with every row than to look up */
};

static const tac_value_range not_zero = {UINT32_MAX, 1, UINT32_MAX};

static tac_bits *select_range(const tac_row_range *range, const int32_t *column,
                              tac_value_range values)
{
    tac_bits *rows = TAC_STACK_NEW(range->stack, tac_bits, range->words);
    range->kernels->select(column + range->first, range->count, values, rows);
    return rows;
}

tac_bits *tac_select_mask(const tac_row_range *range, tac_mask mask)
{
    return select_range(range, mask.words, (tac_value_range){(uint32_t)mask.bit, 1, UINT32_MAX});
}

tac_bits *tac_select_between(const tac_row_range *range, const tac_bits *rows,
                             const int32_t *column, int32_t low, int32_t high)
{
    tac_bits *found =
        select_range(range, column, (tac_value_range){UINT32_MAX, (uint32_t)low, (uint32_t)high});
    for (int32_t w = 0, words = range->words; w < words; w++) found[w] &= rows[w];
    return found;
}

tac_row_list tac_selection_list(const tac_row_range *range, const tac_bits *rows)
{
    int32_t *list =
        TAC_STACK_NEW(range->stack, int32_t, range->kernels->count(rows, range->words) + TAC_LANES);
    return (tac_row_list){list, range->kernels->list(rows, range->words, range->first, list)};
}

tac_bits **tac_select_by_value(const tac_row_range *range, const tac_bits *rows,
                               const int32_t *column, int32_t count)
{
    tac_bits **selections = TAC_STACK_NEW(range->stack, tac_bits *, count);
    bool compares = count <= FEW_VALUES && range->count > FEW_VALUES * TAC_LANES;
    for (int32_t value = 0; value < count; value++) {
        tac_bits *found = compares ? tac_select_between(range, rows, column, value, value) : NULL;
        selections[value] = found && tac_selection_any(range, found) ? found : NULL;
    }
    tac_row_list list = compares ? (tac_row_list){0} : tac_selection_list(range, rows);
    for (int32_t i = 0; i < list.count; i++) {
        int32_t value = column[list.rows[i]];
        if (value < 0 || value >= count) continue;
        if (!selections[value]) selections[value] = tac_select_none(range);
        tac_selection_put(range, selections[value], list.rows[i], true);
    }
    return selections;
}

/* Where a program's results go. Each may be NULL. */
typedef struct outputs {
    tac_bits *passed; /* it starts empty */
    int32_t *values;
} outputs;

static void walk(const tac_row_range *range, tac_row_list list, const tac_program *program,
                 outputs out)
{
    for (int32_t i = 0; i < list.count; i++) {
        int32_t row = list.rows[i];
        tac_scope scope;
        tac_scope_enter_row(&scope, range->run, range->type, row);
        scope.sequence = row;
        tac_perform(&scope, program->effects);
        if (out.passed)
            tac_selection_put(range, out.passed, row, tac_evaluate_test(&scope, program->test));
        if (out.values) out.values[row - range->first] = tac_evaluate(&scope, *program->values);
    }
}

static void run_in_place(const tac_row_range *range, const tac_bits *rows, tac_batch *batch,
                         outputs out)
{
    const int32_t most = batch->program->max_rows;
    int32_t *flags = TAC_STACK_NEW(range->stack, int32_t, most);
    for (int32_t done = 0; done < range->count; done += most) {
        batch->first = range->first + done;
        batch->count = tac_min(range->count - done, most);
        range->kernels->flag(rows + done / 64, batch->count, flags);
        tac_batch_run(batch, flags);
        if (out.passed)
            range->kernels->select(tac_batch_result(batch, 0).values, batch->count, not_zero,
                                   out.passed + done / 64);
        for (int32_t lane = 0; out.values && lane < batch->count; lane++)
            out.values[done + lane] = tac_operand_at(tac_batch_result(batch, 1), lane);
    }
}

static void run_gathered(const tac_row_range *range, tac_row_list list, tac_batch *batch,
                         outputs out)
{
    int32_t *lanes = TAC_STACK_NEW(range->stack, int32_t, TAC_BLOCK + TAC_LANES);
    for (int32_t done = 0; done < list.count; done += TAC_BLOCK) {
        const int32_t *rows = batch->rows = list.rows + done;
        batch->count = tac_min(list.count - done, TAC_BLOCK);
        tac_batch_run(batch, NULL);
        int32_t passed =
            !out.passed
                ? 0
                : tac_rows_list(range->run->simd, (tac_mask){tac_batch_result(batch, 0).values, -1},
                                0, batch->count, lanes);
        for (int32_t i = 0; i < passed; i++)
            tac_selection_put(range, out.passed, rows[lanes[i]], true);
        for (int32_t lane = 0; out.values && lane < batch->count; lane++)
            out.values[rows[lane] - range->first] =
                tac_operand_at(tac_batch_result(batch, 1), lane);
    }
}

static void run_program(const tac_row_range *range, const tac_bits *rows,
                        const tac_program *program, outputs out)
{
    int32_t count = program ? range->kernels->count(rows, range->words) : 0;
    if (!count) return;
    tac_stack_mark mark = range->stack->top;
    if (count <= WALKED_ROWS && !program->has_search) {
        walk(range, tac_selection_list(range, rows), program, out);
    } else {
        tac_batch batch;
        tac_batch_bind(&batch, range->run, program, range->type);
        batch.expected =
            (int32_t)((int64_t)count *
                      (range->run->world->tables[range->type].rows - range->first) / range->count);
        if (count * TAC_BLOCK >= program->dense_from * range->count)
            run_in_place(range, rows, &batch, out);
        else
            run_gathered(range, tac_selection_list(range, rows), &batch, out);
    }
    range->stack->top = mark;
}

tac_bits *tac_select_where(const tac_row_range *range, const tac_bits *rows,
                           const tac_program *test)
{
    tac_bits *passed = tac_select_none(range);
    run_program(range, rows, test, (outputs){passed});
    return passed;
}

void tac_selection_perform(const tac_row_range *range, const tac_bits *rows,
                           const tac_program *effects)
{
    run_program(range, rows, effects, (outputs){0});
}

const int32_t *tac_selection_values(const tac_row_range *range, const tac_bits *rows,
                                    const tac_program *program)
{
    int32_t *values = TAC_STACK_NEW(range->stack, int32_t, range->count);
    run_program(range, rows, program, (outputs){NULL, values});
    return values;
}
