/* Executes the instructions that keep a table for each row, and those that shuffle and sort lists.
 */
#include "logic/lists.h"

#include "logic/bytecode/instructions.h"

void tac_exec_reserve(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    tac_ints *tables = &batch->run->vm.found;
    const tac_operand lengths = tac_batch_in(batch, instruction, 0);
    int32_t *starts = batch->operands[instruction->slots.out].values;
    int32_t end = tables->count;
    for (int32_t i = 0; i < lanes.count; i++) {
        starts[lanes.items[i]] = end;
        end += tac_operand_at(lengths, lanes.items[i]) * instruction->effect->argument_count;
    }
    TAC_RESERVE(*tables, end);
    tables->count = end;
}

void tac_exec_store(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const int32_t *starts = tac_batch_in(batch, instruction, 0).values;
    const int32_t *indexes = tac_batch_in(batch, instruction, 1).values;
    const int32_t width = instruction->argument_count;
    for (int32_t a = 0; a < width; a++) {
        const tac_operand values = batch->operands[instruction->arguments[a]];
        int32_t *tables = batch->run->vm.found.items;
        for (int32_t i = 0; i < lanes.count; i++) {
            const int32_t lane = lanes.items[i];
            tables[starts[lane] + indexes[lane] * width + a] = tac_operand_at(values, lane);
        }
    }
}

void tac_exec_load(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const int32_t *starts = tac_batch_in(batch, instruction, 0).values;
    const int32_t *indexes = tac_batch_in(batch, instruction, 1).values;
    const int32_t width = instruction->result_count;
    for (int32_t a = 0; a < width; a++) {
        int32_t *out = batch->operands[instruction->results[a]].values;
        const int32_t *tables = batch->run->vm.found.items;
        for (int32_t i = 0; i < lanes.count; i++) {
            const int32_t lane = lanes.items[i];
            out[lane] = tables[starts[lane] + indexes[lane] * width + a];
        }
    }
}

void tac_exec_release(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    batch->run->vm.found.count = tac_batch_in(batch, instruction, 0).values[*lanes.items];
}

static tac_place place_of(const tac_batch *batch, int32_t lane)
{
    return (tac_place){.type = batch->type, .row = tac_batch_row(batch, lane)};
}

void tac_exec_shuffle(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    for (int32_t i = 0; i < lanes.count; i++) {
        const int32_t lane = lanes.items[i];
        const int32_t draws[] = {tac_operand_at(batch->operands[instruction->arguments[0]], lane),
                                 tac_operand_at(batch->operands[instruction->arguments[1]], lane)};
        tac_lists_shuffle(batch->run, instruction->effect, place_of(batch, lane),
                          tac_operand_at(tac_batch_in(batch, instruction, 0), lane), draws);
    }
}

void tac_exec_sort(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const int32_t *starts = tac_batch_in(batch, instruction, 1).values;
    for (int32_t i = 0; i < lanes.count; i++) {
        const int32_t lane = lanes.items[i];
        const int32_t *keys =
            instruction->effect->argument_count ? batch->run->vm.found.items + starts[lane] : NULL;
        tac_lists_sort(batch->run, instruction->effect, place_of(batch, lane),
                       tac_operand_at(tac_batch_in(batch, instruction, 0), lane), keys);
    }
}
