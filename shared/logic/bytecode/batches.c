/* Splits the rows that a program is to run for into batches. */
#include <stdalign.h>

#include "logic/program.h"
#include "logic/walk.h"
#include "world/rows.h"

/* A block with fewer active rows than this is cheaper to gather with others than to run in
 * place. */
enum { FEW_ROWS = 40 };

/* Gives the same result as the bytecode, with the tree walker. */
static void walk_rows(tac_run *run, const tac_program *program, int32_t type_number, tac_mask mask)
{
    const tac_type *type = &run->schema->types.items[type_number];
    const tac_table *table = &run->world->tables[type_number];
    tac_scope scope;
    for (int32_t row = 0; row < table->rows; row++) {
        if (!tac_mask_test(mask, row)) continue;
        tac_scope_enter_row(&scope, run, type_number, row);
        scope.sequence = tac_int_add(run->vm.next_sequence, row);
        tac_perform(&scope, program->effects);
        if (!program->rule) continue;
        const tac_part *part = tac_type_part(type, program->component);
        tac_column *switches = &table->columns[tac_part_switch_column(type, part)];
        int32_t on = tac_evaluate(&scope, program->rule);
        tac_column_store(switches, (size_t)row,
                         tac_op_apply(TAC_OP_SET_BITS, switches->values[row],
                                      tac_part_switch_bit(type, part), on));
    }
}

static void run_batch(tac_batch *batch, const int32_t *flags)
{
    if (batch->count) tac_batch_run(batch, flags);
    batch->count = 0;
}

typedef struct pass {
    const tac_program *program;
    int32_t type;
    tac_mask mask;
} pass;

/* Runs dense blocks in place, and gathers the rows of sparse ones. Rows run in their order either
 * way, which keeps their events in order too. */
static void run_blocks(tac_run *run, const void *context, tac_range span)
{
    const tac_program *program = ((const pass *)context)->program;
    const int32_t type = ((const pass *)context)->type;
    const tac_mask mask = ((const pass *)context)->mask;
    const tac_table *table = &run->world->tables[type];
    const tac_stack_mark mark = run->vm.stack.top;
    int32_t rows[TAC_BLOCK + TAC_LANES];
    alignas(64) int32_t flags[TAC_LONG_BATCH];
    tac_batch placed = {0};
    tac_batch gathered = {0};
    /* If the mask is the ids of a table that is mostly full, it can serve as the flags itself. */
    bool everyone = mask.bit == -1 && table->alive > table->rows / 2;
    for (int32_t first = span.first; first < span.end; first += TAC_BLOCK) {
        int32_t count = tac_min(table->rows - first, TAC_BLOCK);
        int32_t active = everyone ? count
                                  : tac_rows_flag(run->simd, mask, first, tac_whole_strides(count),
                                                  flags + placed.count);
        if (active && !placed.program) {
            tac_batch_bind(&placed, run, program, type);
            placed.first_sequence = run->vm.next_sequence;
            gathered = placed;
            gathered.rows = rows;
        }
        bool in_place = everyone || active >= FEW_ROWS;
        if (in_place || gathered.count + active > TAC_BLOCK) run_batch(&gathered, NULL);
        if (in_place) {
            if (!placed.count) placed.first = first;
            placed.count += count;
        } else if (active) {
            gathered.count +=
                tac_rows_list(run->simd, mask, first, first + count, rows + gathered.count);
        }
        if (!in_place || placed.count == program->max_rows || first + TAC_BLOCK >= span.end)
            run_batch(&placed, everyone ? mask.words + placed.first : flags);
    }
    run_batch(&gathered, NULL);
    run->vm.stack.top = mark;
}

/* A table of one block always runs in place, which saves a small world the work of choosing. */
static void run_block(tac_run *run, const tac_program *program, int32_t type, tac_mask mask)
{
    alignas(64) int32_t flags[TAC_BLOCK];
    int32_t rows = run->world->tables[type].rows;
    if (mask.bit != -1 && !tac_rows_flag(run->simd, mask, 0, tac_whole_strides(rows), flags))
        return;
    const tac_stack_mark mark = run->vm.stack.top;
    tac_batch batch;
    tac_batch_bind(&batch, run, program, type);
    batch.count = rows;
    batch.first_sequence = run->vm.next_sequence;
    tac_batch_run(&batch, mask.bit == -1 ? mask.words : flags);
    run->vm.stack.top = mark;
}

void tac_program_run(tac_run *run, const tac_program *program, int32_t type, tac_mask mask)
{
    int32_t rows = run->world->tables[type].rows;
    if (!rows) return;
    if (run->vm.walks_trees)
        walk_rows(run, program, type, mask);
    else if (rows <= TAC_BLOCK)
        run_block(run, program, type, mask);
    else
        tac_run_parallel(run, rows, (int64_t)rows * program->weight, run_blocks,
                         &(pass){program, type, mask});
    run->vm.next_sequence = tac_int_add(run->vm.next_sequence, rows);
}

static void load_locals(const tac_batch *batch, const tac_delivery_list *list,
                        const tac_delivery *deliveries)
{
    for (int32_t n = 0; n < batch->program->input_count; n++) {
        int32_t *restrict values = tac_batch_input(batch, n);
        const int32_t *from = list->locals + tac_program_input(batch->program, n);
        for (int32_t lane = 0, count = batch->count, stride = list->stride; lane < count; lane++)
            values[lane] = from[tac_offset(deliveries[lane].event, stride)];
    }
}

/* A batch ends before a row that it already holds, since that row's second event must see what its
 * first did. */
void tac_program_run_deliveries(tac_run *run, const tac_program *program,
                                const tac_delivery_list *list)
{
    TAC_ASSERT(list->count > 0);
    int32_t type = list->deliveries[0].type;
    int32_t rows[TAC_BLOCK];
    int32_t sequences[TAC_BLOCK];
    const tac_stack_mark mark = run->vm.stack.top;
    tac_batch batch;
    tac_batch_bind(&batch, run, program, type);
    batch.rows = rows;
    batch.sequences = sequences;
    TAC_RESERVE(run->vm.stamps, run->world->tables[type].rows);
    for (int32_t done = 0; done < list->count;) {
        const tac_delivery *deliveries = list->deliveries + done;
        int32_t *restrict stamps = run->vm.stamps.items;
        int32_t stamp = run->vm.stamp = tac_int_add(run->vm.stamp, 1);
        int32_t most = tac_min(list->count - done, TAC_BLOCK);
        int32_t count = 0;
        do {
            rows[count] = deliveries[count].row;
            stamps[rows[count++]] = stamp;
        } while (count < most && stamps[deliveries[count].row] != stamp);

        batch.count = count;
        for (int32_t lane = 0, first = tac_int_add(run->vm.next_sequence, done); lane < count;
             lane++)
            sequences[lane] = tac_int_add(first, lane);
        load_locals(&batch, list, deliveries);
        tac_batch_run(&batch, NULL);
        done += count;
    }
    run->vm.stack.top = mark;
}
