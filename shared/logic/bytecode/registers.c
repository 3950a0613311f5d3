/* Allocates registers. A value needs its register from the instruction that produces it to the last
 * one that reads it. The only jump backward ends a loop, and it reads every register that has to
 * last through the loop. */
#include "logic/bytecode/compiler.h"

typedef struct allocation {
    const tac_slot *old_slots;
    TAC_ARRAY(tac_slot) slots;
    int32_t *numbers;    /* by old slot: the new one, or 0 if it has none yet */
    int32_t *last_reads; /* by old slot: an instruction, or -1 once its register is given up */
    tac_ints spare;
    int32_t at; /* the current instruction */
} allocation;

typedef void slot_step(allocation *a, int32_t *slot);

static void each_read(allocation *a, tac_instruction *instruction, slot_step *step)
{
    for (int i = 0; i < 3; i++) step(a, &instruction->slots.in[i]);
    step(a, &instruction->slots.mask);
    step(a, &instruction->slots.otherwise);
    for (int32_t i = 0; i < instruction->argument_count; i++) step(a, &instruction->arguments[i]);
}

static void each_write(allocation *a, tac_instruction *instruction, slot_step *step)
{
    step(a, &instruction->slots.out);
    for (int32_t i = 0; i < instruction->result_count; i++) step(a, &instruction->results[i]);
}

/* NOLINTBEGIN(readability-non-const-parameter): each is a slot_step */
static void note_use(allocation *a, int32_t *slot) { a->last_reads[*slot] = a->at; }

static void assign(allocation *a, int32_t *slot)
{
    if (*slot == TAC_SLOT_OF_ROWS || a->numbers[*slot]) return;
    if (a->old_slots[*slot].kind == TAC_SLOT_REGISTER && a->spare.count) {
        a->numbers[*slot] = a->spare.items[--a->spare.count];
        return;
    }
    a->numbers[*slot] = a->slots.count;
    TAC_APPEND(a->slots, a->old_slots[*slot]);
}

static void release(allocation *a, int32_t *slot)
{
    if (*slot == TAC_SLOT_OF_ROWS || a->old_slots[*slot].kind != TAC_SLOT_REGISTER ||
        a->last_reads[*slot] != a->at)
        return;
    a->last_reads[*slot] = -1;
    TAC_APPEND(a->spare, a->numbers[*slot]);
}
/* NOLINTEND(readability-non-const-parameter) */

static void renumber(allocation *a, int32_t *slot) { *slot = a->numbers[*slot]; }

/* A kernel may write to a register that it reads. The other instructions may not. */
static void allocate(allocation *a, tac_instruction *instruction)
{
    each_read(a, instruction, assign);
    if (instruction->code <= TAC_CODE_CHECKED) each_read(a, instruction, release);
    each_write(a, instruction, assign);
    each_read(a, instruction, release);
    each_write(a, instruction, release);
    each_read(a, instruction, renumber);
    each_write(a, instruction, renumber);
}

void tac_allocate_registers(tac_compiler *c, int32_t *results, int32_t result_count)
{
    allocation a = {c->slots.items,
                    .numbers = tac_allocate((size_t)c->slots.count, sizeof(int32_t)),
                    .last_reads = tac_allocate((size_t)c->slots.count, sizeof(int32_t))};
    for (a.at = 0; a.at < c->code.count; a.at++) {
        each_read(&a, &c->code.items[a.at], note_use);
        each_write(&a, &c->code.items[a.at], note_use);
    }
    for (int32_t i = 0; i < result_count; i++) note_use(&a, &results[i]);

    TAC_APPEND(a.slots, c->slots.items[TAC_SLOT_OF_ROWS]);
    for (a.at = 0; a.at < c->code.count; a.at++) allocate(&a, &c->code.items[a.at]);
    for (int32_t i = 0; i < result_count; i++) {
        assign(&a, &results[i]);
        renumber(&a, &results[i]);
    }
    free(c->slots.items);
    c->slots.items = a.slots.items;
    c->slots.count = a.slots.count;
    c->slots.capacity = a.slots.capacity;
    TAC_FREE(a.numbers, a.last_reads, a.spare.items);
}
