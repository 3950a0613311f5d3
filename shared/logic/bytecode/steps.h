/* The instructions that list the rows of their mask, and work on those alone. */
#ifndef TAC_LOGIC_BYTECODE_STEPS_H
#define TAC_LOGIC_BYTECODE_STEPS_H

#include "logic/program.h"

/* Places in a batch, in order. */
typedef struct tac_lanes {
    const int32_t *items;
    int32_t count;
} tac_lanes;

/* One that leaves values is called even with no lanes. */
typedef void tac_step_function(tac_batch *batch, const tac_instruction *instruction,
                               tac_lanes lanes);

/* references.c */
tac_step_function tac_step_calculate, tac_step_locate, tac_step_fetch, tac_step_read_list;
/* actions.c */
tac_step_function tac_step_queue, tac_step_apply, tac_step_emit, tac_step_issue, tac_step_removal,
    tac_step_create, tac_step_walk;
/* redo.c */
tac_step_function tac_step_redo;
/* loops.c */
tac_step_function tac_step_search, tac_step_spawn_many, tac_step_each;

/* Round a step that reads or writes the batch's own rows in the world: a gathered batch is put back
 * for it, and gathered again afterwards. */
void tac_batch_store(const tac_batch *batch);
void tac_batch_load(const tac_batch *batch);

static inline int32_t tac_batch_row(const tac_batch *batch, int32_t lane)
{
    return batch->rows ? batch->rows[lane] : batch->first + lane;
}

static inline int32_t tac_batch_visit(const tac_batch *batch, int32_t lane)
{
    return batch->visits ? batch->visits[lane]
                         : tac_int_add(batch->first_visit, tac_batch_row(batch, lane));
}

static inline const int32_t *tac_batch_column(const tac_batch *batch, int32_t column)
{
    return batch->run->world->tables[batch->type].columns[column].values;
}

static inline tac_operand tac_batch_in(const tac_batch *batch, const tac_instruction *instruction,
                                       int which)
{
    return batch->operands[instruction->slots.in[which]];
}

/* A register that is about to be filled, with zero in every row. */
static inline int32_t *tac_batch_clear(const tac_batch *batch, int32_t slot)
{
    int32_t *values = batch->operands[slot].values;
    for (int32_t *next = values; next < values + batch->count; next += TAC_STRIDE)
        for (int i = 0; i < TAC_STRIDE; i++) next[i] = 0;
    return values;
}

/* These two each set a carry to zero in every row. The second returns its room, to be filled. */
void tac_batch_drop_carry(const tac_batch *batch, int32_t slot);
static inline int32_t *tac_batch_open_carry(const tac_batch *batch, int32_t slot)
{
    batch->operands[slot] =
        (tac_operand){batch->registers + batch->program->slots[slot].offset, TAC_STRIDE};
    return tac_batch_clear(batch, slot);
}

#endif
