/* The functions that execute the instructions that are not kernels, and their helpers. Each is
 * given a list of the rows in its mask, and works on those alone. */
#ifndef TAC_LOGIC_BYTECODE_INSTRUCTIONS_H
#define TAC_LOGIC_BYTECODE_INSTRUCTIONS_H

#include "logic/program.h"

/* Lanes are indexes of rows within a batch. These are in rising order. */
typedef struct tac_lanes {
    const int32_t *items;
    int32_t count;
} tac_lanes;

/* Executes one instruction. One that produces values is called even if there are no lanes. */
typedef void tac_exec_function(tac_batch *batch, const tac_instruction *instruction,
                               tac_lanes lanes);

/* references.c */
tac_exec_function tac_exec_calculate, tac_exec_locate, tac_exec_fetch, tac_exec_read_list;
/* actions.c */
tac_exec_function tac_exec_queue, tac_exec_apply, tac_exec_emit, tac_exec_issue, tac_exec_remove,
    tac_exec_create, tac_exec_walk;
/* fallback.c */
tac_exec_function tac_exec_fallback;
/* lists.c */
tac_exec_function tac_exec_reserve, tac_exec_store, tac_exec_load, tac_exec_release,
    tac_exec_shuffle, tac_exec_sort;
/* loops.c */
tac_exec_function tac_exec_search, tac_exec_spawn_many, tac_exec_each;

/* Call these before and after anything that reads or writes the batch's own rows in the world. The
 * first scatters a gathered batch's written columns, and the second gathers its columns again. */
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

/* Sets a register to zero in every row, and returns it for the caller to fill. */
static inline int32_t *tac_batch_clear(const tac_batch *batch, int32_t slot)
{
    int32_t *values = batch->operands[slot].values;
    for (int32_t *next = values; next < values + batch->count; next += TAC_STRIDE)
        for (int i = 0; i < TAC_STRIDE; i++) next[i] = 0;
    return values;
}

/* Both set a carry to zero in every row. The first makes it uniform, and the second returns its
 * register for the caller to fill. */
void tac_batch_drop_carry(const tac_batch *batch, int32_t slot);
static inline int32_t *tac_batch_open_carry(const tac_batch *batch, int32_t slot)
{
    batch->operands[slot] =
        (tac_operand){batch->registers + batch->program->slots[slot].offset, TAC_STRIDE};
    return tac_batch_clear(batch, slot);
}

#endif
