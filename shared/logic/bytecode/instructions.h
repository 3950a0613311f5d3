/* The instructions that list the rows of their mask, and work on those alone. */
#ifndef TAC_LOGIC_BYTECODE_INSTRUCTIONS_H
#define TAC_LOGIC_BYTECODE_INSTRUCTIONS_H

#include "logic/program.h"

/* Places in a batch, in order. */
typedef struct tac_lanes {
    const int32_t *items;
    int32_t count;
} tac_lanes;

/* One that leaves values is called even with no lanes. */
typedef void tac_exec_function(tac_batch *batch, const tac_instruction *instruction,
                               tac_lanes lanes);

/* references.c */
tac_exec_function tac_exec_calculate, tac_exec_locate, tac_exec_fetch, tac_exec_read_list;
/* actions.c */
tac_exec_function tac_exec_queue, tac_exec_apply, tac_exec_emit, tac_exec_issue, tac_exec_remove,
    tac_exec_create, tac_exec_walk;
/* fallback.c */
tac_exec_function tac_exec_fallback;
/* loops.c */
tac_exec_function tac_exec_search, tac_exec_spawn_many, tac_exec_each;

/* Round a step that reads or writes the batch's own rows in the world: a gathered batch is put back
 * for it, and gathered again afterwards. */
void tac_batch_store(const tac_batch *batch);
void tac_batch_load(const tac_batch *batch);

static inline int32_t tac_batch_row(const tac_batch *batch, int32_t lane)
{
    return batch->rows ? batch->rows[lane] : batch->first + lane;
}

static inline int32_t tac_batch_sequence(const tac_batch *batch, int32_t lane)
{
    return batch->sequences ? batch->sequences[lane]
                            : tac_int_add(batch->first_sequence, tac_batch_row(batch, lane));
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
