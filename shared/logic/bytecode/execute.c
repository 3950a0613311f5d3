/* The bytecode interpreter: binds a program to a table, and runs it for one batch. */
#include <stdalign.h>

#include "logic/bytecode/instructions.h"
#include "logic/rules.h"
#include "logic/walk.h"
#include "world/rows.h"

/* Returns the column that a slot names, or NULL if the type has no such column. */
static tac_column *column_of(const tac_run *run, const tac_slot *slot, int32_t type_number)
{
    const tac_type *type = &run->schema->types.items[type_number];
    tac_column *columns = run->world->tables[type_number].columns;
    if (slot->kind == TAC_SLOT_COLUMN) return &columns[slot->value];
    if (slot->kind == TAC_SLOT_SWITCH_WORD)
        return &columns[tac_part_switch_column(type, tac_type_part(type, slot->value))];
    int32_t number =
        slot->kind == TAC_SLOT_DT ? run->rules->layerings[type_number].dt_field : slot->value;
    if (slot->kind == TAC_SLOT_DT && !number) return NULL;
    const tac_field *field = &run->schema->fields.items[number];
    const tac_part *part = tac_type_part(type, field->component);
    if (!part) return NULL;
    if (slot->kind == TAC_SLOT_FROZEN && run->frozen.has_field[number])
        columns = run->frozen.copy->tables[type_number].columns;
    return &columns[part->first_column + field->column];
}

static int32_t uniform_value(const tac_batch *batch, const tac_slot *slot)
{
    if (slot->kind == TAC_SLOT_SWITCH_BIT) {
        const tac_type *type = &batch->run->schema->types.items[batch->type];
        return tac_part_switch_bit(type, tac_type_part(type, slot->value));
    }
    return slot->expr ? tac_evaluate_uniform(batch->run, slot->expr, batch->type)
                      : slot->kind == TAC_SLOT_DT;
}

/* A program's slots in one table. Its uniform values, operands and columns follow it in memory. */
typedef struct binding {
    alignas(64) int32_t *registers; /* the operands point into these */
    const tac_freeze *freeze;       /* this decided which columns are read from the frozen copy */
} binding;

static void bind_slot(const tac_batch *batch, int32_t number, int32_t *uniforms)
{
    const tac_slot *slot = &batch->program->slots[number];
    tac_column *column = batch->columns[number] =
        slot->kind >= TAC_SLOT_SWITCH_WORD ? column_of(batch->run, slot, batch->type) : NULL;
    if (column || slot->kind <= TAC_SLOT_INPUT) {
        batch->operands[number] = (tac_operand){batch->registers + slot->offset, TAC_STRIDE};
    } else if (slot->lanes) {
        batch->operands[number] = (tac_operand){slot->lanes, 0};
    } else {
        int32_t *lanes = uniforms + slot->uniform_offset;
        int32_t value = uniform_value(batch, slot);
        for (int32_t lane = 0; lane < TAC_STRIDE; lane++) lanes[lane] = value;
        batch->operands[number] = (tac_operand){lanes, 0};
    }
}

/* A program over pairs may be in use twice at once, so its binding is not kept. */
void tac_batch_bind(tac_batch *batch, tac_run *run, const tac_program *program, int32_t type)
{
    size_t size = sizeof(binding) + (size_t)program->uniform_size * sizeof(int32_t) +
                  (size_t)program->slot_count * (sizeof(tac_operand) + sizeof(tac_column *));
    int32_t *registers = TAC_STACK_NEW(&run->vm.stack, int32_t, program->room);
    tac_binding_slot *slot = type < 0 ? NULL : tac_run_binding(run, program, type);
    binding *bound = slot ? slot->binding : NULL;
    bool is_current = bound && bound->registers == registers && bound->freeze == run->frozen.freeze;
    if (!bound)
        bound = slot
                    ? tac_bindings_add(&run->vm.bindings, slot, program, type, size, &run->vm.stack)
                    : tac_stack_take(&run->vm.stack, size);
    *bound = (binding){registers, run->frozen.freeze};
    int32_t *uniforms = (int32_t *)(bound + 1);
    tac_operand *operands = (tac_operand *)(uniforms + program->uniform_size);
    *batch = (tac_batch){run,       program,  type,
                         registers, operands, (tac_column **)(operands + program->slot_count)};
    for (int32_t i = 0; i < (is_current ? program->changing_count : program->slot_count); i++)
        bind_slot(batch, is_current ? program->changing[i] : i, uniforms);
}

void tac_batch_load(const tac_batch *batch)
{
    const tac_program *program = batch->program;
    const int32_t *restrict rows = batch->rows;
    for (int32_t i = 0, count = batch->count; i < program->column_count; i++) {
        int32_t s = program->columns[i];
        if (!batch->columns[s]) continue;
        int32_t *values = batch->columns[s]->values;
        int32_t *restrict copy = batch->operands[s].values =
            rows ? batch->registers + program->slots[s].offset : values + batch->first;
        if (!rows) continue;
#pragma GCC unroll 4
        for (int32_t lane = 0; lane < count; lane++) copy[lane] = values[rows[lane]];
    }
}

void tac_batch_store(const tac_batch *batch)
{
    const tac_program *program = batch->program;
    for (int32_t i = 0; batch->rows && i < program->column_count; i++) {
        int32_t s = program->columns[i];
        if (!program->slots[s].written) continue;
        tac_column column = *batch->columns[s];
        const int32_t *copy = batch->operands[s].values;
        const int32_t *rows = batch->rows;
        for (int32_t lane = 0, count = batch->count; lane < count; lane++)
            tac_column_store(&column, (size_t)rows[lane], copy[lane]);
    }
}

/* Whether any row is in the mask. The first stride is usually enough to tell. */
static bool any_lane(const int32_t *mask, int32_t count)
{
    int32_t seen = 0;
    for (int32_t i = 0; i < TAC_STRIDE; i++) seen |= mask[i];
    if (seen) return true;
    for (const int32_t *rest = mask + TAC_STRIDE; rest < mask + count; rest += TAC_STRIDE)
        for (int32_t i = 0; i < TAC_STRIDE; i++) seen |= rest[i];
    return seen;
}

static const int32_t *flag_all_rows(const tac_batch *batch)
{
    int32_t *flags = batch->registers + batch->program->slots[TAC_SLOT_OF_ROWS].offset;
    for (int32_t lane = 0, count = batch->count, end = tac_whole_strides(count); lane < end; lane++)
        flags[lane] = lane < count;
    return flags;
}

void tac_batch_drop_carry(const tac_batch *batch, int32_t slot)
{
    static const alignas(64) int32_t zeros[TAC_STRIDE] = {0};
    batch->operands[slot] = (tac_operand){(int32_t *)zeros, 0}; /* nothing writes to it */
}

static bool has_carry(const tac_batch *batch, const tac_kernel_slots *slots)
{
    const tac_operand carry = batch->operands[slots->in[0]];
    const int32_t *mask = batch->operands[slots->mask].values;
    int32_t seen = carry.step ? 0 : *carry.values;
    for (int32_t i = 0, end = carry.step ? batch->count : 0; i < end; i++)
        seen |= carry.values[i] & -(int32_t)(mask[i] != 0);
    return seen;
}

/* The lanes that were listed last. */
typedef struct lane_list {
    int32_t count;
    int32_t items[TAC_LONG_BATCH + TAC_LANES];
} lane_list;

/* Executes an instruction that is not a kernel, for the rows of its mask from `first` on. */
static void run_on_lanes(tac_batch *batch, const tac_instruction *instruction, int32_t first,
                         lane_list *listed)
{
    static tac_exec_function *const functions[TAC_CODE_COUNT] = {
        [TAC_CODE_CALCULATE] = tac_exec_calculate,
        [TAC_CODE_LOCATE] = tac_exec_locate,
        [TAC_CODE_FETCH] = tac_exec_fetch,
        [TAC_CODE_READ_LIST] = tac_exec_read_list,
        [TAC_CODE_EVALUATE] = tac_exec_walk,
        [TAC_CODE_SEARCH] = tac_exec_search,
        [TAC_CODE_QUEUE] = tac_exec_queue,
        [TAC_CODE_APPLY] = tac_exec_apply,
        [TAC_CODE_EMIT] = tac_exec_emit,
        [TAC_CODE_ISSUE] = tac_exec_issue,
        [TAC_CODE_REMOVE] = tac_exec_remove,
        [TAC_CODE_SPAWN] = tac_exec_create,
        [TAC_CODE_BECOME] = tac_exec_create,
        [TAC_CODE_SPAWN_MANY] = tac_exec_spawn_many,
        [TAC_CODE_EACH] = tac_exec_each,
        [TAC_CODE_PERFORM] = tac_exec_walk,
        [TAC_CODE_FALLBACK] = tac_exec_fallback,
        [TAC_CODE_RESERVE] = tac_exec_reserve,
        [TAC_CODE_LOAD] = tac_exec_load,
        [TAC_CODE_STORE] = tac_exec_store,
        [TAC_CODE_RELEASE] = tac_exec_release,
        [TAC_CODE_SHUFFLE] = tac_exec_shuffle,
        [TAC_CODE_SORT] = tac_exec_sort};
    tac_run *run = batch->run;
    tac_stack_mark mark = run->vm.stack.top;
    tac_mask mask = {batch->operands[instruction->slots.mask].values, -1};
    if (!instruction->keeps_lanes)
        listed->count = tac_rows_list(run->simd, mask, first, batch->count, listed->items);
    const tac_lanes lanes = {listed->items, listed->count};
    /* A kernel takes a bounded time, so only these instructions and loops can be where a tick
     * hangs. */
    if (batch->type >= 0) tac_line_marker_set(run->vm.marker, &instruction->spot);
    if (lanes.count || instruction->code <= TAC_CODE_SEARCH)
        functions[instruction->code](batch, instruction, lanes);
    run->vm.stack.top = mark;
}

void tac_batch_run(tac_batch *batch, const int32_t *flags)
{
    tac_run *run = batch->run;
    tac_operand *operands = batch->operands;
    const tac_instruction *code = batch->program->code;
    int32_t exact_rows = batch->count;
    const tac_stack_mark mark = run->vm.stack.top;
    lane_list *listed = TAC_STACK_NEW(&run->vm.stack, lane_list, 1);
    const bool profiles = run->vm.profiler && batch->type >= 0;
    tac_batch_load(batch);
    /* No instruction writes to the mask of rows, so dropping `const` is safe. */
    operands[TAC_SLOT_OF_ROWS].values = (int32_t *)(flags ? flags : flag_all_rows(batch));

    for (const tac_instruction *next = code, *end = code + batch->program->length; next < end;) {
        const tac_instruction *instruction = next++;
        const tac_kernel_slots *slots = &instruction->slots;
        if (profiles && (instruction == code || instruction[-1].code > TAC_CODE_FALLBACK ||
                         instruction[-1].spot.offset != instruction->spot.offset))
            tac_vm_at_line(&run->vm, &instruction->spot,
                           instruction->code == TAC_CODE_PERFORM ||
                               instruction->code == TAC_CODE_EVALUATE);
        switch (instruction->code) {
        case TAC_CODE_PLAIN:
            run->vm.kernels.plain[instruction->op](operands, slots, exact_rows);
            break;
        case TAC_CODE_MASKED:
            run->vm.kernels.masked[instruction->op](operands, slots, exact_rows);
            break;
        case TAC_CODE_CHECKED:
            exact_rows = run->vm.kernels.checked[instruction->op](operands, slots, exact_rows);
            break;
        case TAC_CODE_TEST_CARRY: exact_rows = has_carry(batch, slots) ? 0 : exact_rows; continue;
        case TAC_CODE_FALLBACK:
            if (instruction->result_count) tac_batch_drop_carry(batch, *instruction->results);
            if (exact_rows == batch->count) continue;
            run_on_lanes(batch, instruction, exact_rows, listed);
            exact_rows = batch->count;
            break;
        case TAC_CODE_REPEAT:
            if (batch->type >= 0) tac_line_marker_set(run->vm.marker, &instruction->spot);
            next = code + instruction->target;
            continue;
        case TAC_CODE_SKIP:
            if (!any_lane(operands[slots->mask].values, batch->count))
                next = code + instruction->target;
            continue;
        default: run_on_lanes(batch, instruction, 0, listed); continue;
        }
        tac_column *written = batch->columns[slots->out];
        for (int32_t row = 0; written && !batch->rows && row < batch->count; row += TAC_BLOCK)
            written->dirty[(batch->first + row) / TAC_BLOCK] = 1;
    }
    tac_batch_store(batch);
    run->vm.stack.top = mark;
}
