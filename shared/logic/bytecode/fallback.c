/* Computes in 64 bits the rows of a batch for which a formula's 32-bit kernels may have overflowed;
 * see long_values.c. */
#include "logic/bytecode/instructions.h"

enum { CHUNK = 64 }; /* rows at a time */

static void load(const tac_batch *batch, const tac_instruction *instruction,
                 const tac_long_step *step, tac_lanes lanes, tac_long *out)
{
    const tac_operand low = batch->operands[instruction->arguments[step->in[0]]];
    for (int32_t i = 0; i < lanes.count; i++) out[i] = tac_operand_at(low, lanes.items[i]);
    if (step->in[1] < 0) return;
    const tac_operand carry = batch->operands[instruction->arguments[step->in[1]]];
    for (int32_t i = 0; i < lanes.count; i++)
        out[i] = tac_long_join((int32_t)out[i], tac_operand_at(carry, lanes.items[i]));
}

/* Computes every step. `values` has room for a chunk for each. Returns the last step's chunk. */
static const tac_long *compute(const tac_batch *batch, const tac_instruction *instruction,
                               tac_lanes lanes, tac_long *values)
{
    for (int32_t s = 0; s < instruction->step_count; s++) {
        const tac_long_step *step = &instruction->steps[s];
        tac_long *out = values + tac_offset(s, CHUNK);
        if (step->op == TAC_OP_COUNT) {
            load(batch, instruction, step, lanes, out);
            continue;
        }
        const tac_long *in[3];
        for (int i = 0; i < 3; i++) in[i] = values + tac_offset(step->in[i], CHUNK);
        tac_long_apply_all(step->op, in, out, lanes.count);
    }
    return values + tac_offset(instruction->step_count - 1, CHUNK);
}

static void report(const tac_batch *batch, tac_source_span place, tac_lanes lanes,
                   const tac_long *results)
{
    const tac_entity *ids = batch->type < 0 ? NULL : tac_batch_column(batch, TAC_COLUMN_ID);
    int64_t lowest = INT64_MAX;
    for (int32_t i = 0; i < lanes.count; i++) {
        tac_entity id = ids ? ids[tac_batch_row(batch, lanes.items[i])] : 0;
        if (!tac_long_fits(results[i]) && id < lowest) lowest = id;
    }
    if (lowest < INT64_MAX)
        tac_overflows_note(&batch->run->changes.overflows, place, batch->run->world->tick,
                           (tac_entity)lowest);
}

void tac_exec_fallback(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    tac_long *values =
        TAC_STACK_NEW(&batch->run->vm.stack, tac_long, tac_offset(instruction->step_count, CHUNK));
    int32_t *out = batch->operands[instruction->slots.out].values;
    int32_t *carries =
        instruction->result_count ? tac_batch_open_carry(batch, *instruction->results) : NULL;
    for (int32_t done = 0; done < lanes.count; done += CHUNK) {
        const tac_lanes some = {lanes.items + done, tac_min(lanes.count - done, CHUNK)};
        const tac_long *results = compute(batch, instruction, some, values);
        for (int32_t i = 0; i < some.count; i++)
            out[some.items[i]] = carries ? tac_int_wrap(results[i]) : tac_int_saturate(results[i]);
        for (int32_t i = 0; carries && i < some.count; i++)
            carries[some.items[i]] = tac_long_carry(results[i]);
        if (instruction->place) report(batch, *instruction->place, some, results);
    }
}
