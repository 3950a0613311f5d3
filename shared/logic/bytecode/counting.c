/* Compiles loops over lists and ranges, and the effects that go through a whole list.
 *
 * The rows of a batch count in step. Each turn runs for a mask of the rows that have not reached
 * their ends, and the code jumps back until that mask is empty. So each row's effects come in the
 * tree walker's order. */
#include "base/sort.h"
#include "logic/bytecode/compiler.h"
#include "logic/bytecode/hazards.h"

/* A loop whose body is being compiled. */
typedef struct counting {
    int32_t local;
    int32_t counter, mask; /* slots; the mask has the rows that take this turn */
    int32_t top, skip;     /* instructions */
    int32_t first_slot;    /* the slots below this are from before the loop */
    int32_t outer_slot, outer_local_count;
    tac_source_span spot;
} counting;

/* Returns a register that a loop may change, with its first value. */
static int32_t emit_variable(tac_compiler *c, int32_t first_value)
{
    return tac_emit_kernel(c, TAC_OP_COPY, first_value, 0, 0);
}

static void emit_update(tac_compiler *c, int32_t variable, tac_op op, int32_t a, int32_t b,
                        int32_t mask)
{
    tac_emit(c, (tac_instruction){TAC_CODE_MASKED, op, {variable, {a, b}, mask, variable}});
}

/* `low` and `high` are slots. The high end is copied, since the body may change the list's length.
 */
static counting begin_counting(tac_compiler *c, int32_t local, int32_t low, int32_t high,
                               int32_t mask)
{
    counting loop = {local, emit_variable(c, low), .outer_slot = c->locals[local],
                     .outer_local_count = c->local_count, .spot = c->spot};
    if (c->slots.items[high].kind == TAC_SLOT_FIELD) high = emit_variable(c, high);
    loop.first_slot = c->slots.count;
    loop.top = c->code.count;
    loop.mask = tac_emit_kernel(c, TAC_OP_WHERE_LESS, loop.counter, high, mask);
    c->outer_masks.items[loop.mask] = mask;
    loop.skip = tac_begin_skip(c, loop.mask);
    c->locals[local] = loop.counter;
    c->local_count = tac_max(c->local_count, local + 1);
    tac_forget_values(c, UINT64_C(1) << local, 0);
    return loop;
}

static void note_lasting(const tac_compiler *c, const counting *loop, int32_t slot,
                         tac_ints *lasting)
{
    if (slot != TAC_SLOT_OF_ROWS && slot < loop->first_slot &&
        c->slots.items[slot].kind == TAC_SLOT_REGISTER)
        TAC_APPEND(*lasting, slot);
}

/* Lists the registers from before the loop that it reads, each once. */
static tac_ints list_lasting(const tac_compiler *c, const counting *loop)
{
    tac_ints lasting = {0};
    for (int32_t i = loop->top; i < c->code.count; i++) {
        const tac_instruction *instruction = &c->code.items[i];
        const tac_kernel_slots *slots = &instruction->slots;
        const int32_t read[] = {slots->in[0], slots->in[1], slots->in[2], slots->mask,
                                slots->otherwise};
        for (int32_t k = 0; k < TAC_COUNT(read); k++) note_lasting(c, loop, read[k], &lasting);
        for (int32_t a = 0; a < instruction->argument_count; a++)
            note_lasting(c, loop, instruction->arguments[a], &lasting);
    }
    tac_sort(lasting.items, lasting.count, sizeof(int32_t), tac_int_precedes, NULL);
    int32_t kept = 0;
    for (int32_t i = 0; i < lasting.count; i++)
        if (!kept || lasting.items[kept - 1] != lasting.items[i])
            lasting.items[kept++] = lasting.items[i];
    lasting.count = kept;
    return lasting;
}

static void end_counting(tac_compiler *c, const counting *loop)
{
    c->spot = loop->spot;
    emit_update(c, loop->counter, TAC_OP_ADD, loop->counter, tac_slot_of_int(c, 1), loop->mask);
    tac_ints lasting = list_lasting(c, loop);
    tac_emit(c, (tac_instruction){TAC_CODE_REPEAT, .target = loop->top,
                                  .arguments = TAC_ARENA_KEEP(c->shared->arena, lasting),
                                  .argument_count = lasting.count});
    free(lasting.items);
    tac_end_skip(c, loop->skip);
    c->locals[loop->local] = loop->outer_slot;
    c->local_count = loop->outer_local_count;
    tac_forget_values(c, UINT64_C(1) << loop->local, 0);
}

/* --- Sums and bests. */

static tac_halves emit_zero_total(tac_compiler *c, bool is_long)
{
    const int32_t zero = tac_slot_of_int(c, 0);
    const int32_t low = emit_variable(c, zero);
    return (tac_halves){low, is_long ? emit_variable(c, zero) : 0};
}

/* The low half wraps upward if it falls when the value is not negative, and downward if it does not
 * fall when the value is negative. */
static void emit_addition(tac_compiler *c, tac_halves total, const tac_expr *term, int32_t mask)
{
    const tac_halves value =
        term ? tac_emit_halves(c, term, mask) : (tac_halves){tac_slot_of_int(c, 1)};
    if (total.carry) {
        const int32_t sum = tac_emit_kernel(c, TAC_OP_ADD, total.low, value.low, 0);
        const int32_t falls = tac_emit_kernel(c, TAC_OP_LESS, sum, total.low, 0);
        const int32_t is_negative =
            tac_emit_kernel(c, TAC_OP_LESS, value.low, tac_slot_of_int(c, 0), 0);
        int32_t carry = tac_emit_kernel(c, TAC_OP_SUBTRACT, falls, is_negative, 0);
        if (term && term->is_long) carry = tac_emit_kernel(c, TAC_OP_ADD, carry, value.carry, 0);
        emit_update(c, total.carry, TAC_OP_ADD, total.carry, carry, mask);
    }
    emit_update(c, total.low, TAC_OP_ADD, total.low, value.low, mask);
}

static tac_halves emit_sum(tac_compiler *c, const tac_expr *sum, int32_t low, int32_t high,
                           int32_t mask)
{
    const tac_expr *other = tac_find_other_half(c, sum, mask);
    const tac_halves total = emit_zero_total(c, sum->is_long);
    const tac_halves other_total = other ? emit_zero_total(c, other->is_long) : total;
    const counting loop = begin_counting(c, sum->value, low, high, mask);
    const int32_t passed = tac_emit_test(c, sum->operands[TAC_SEARCH_FILTER], loop.mask);
    emit_addition(c, total, sum->operands[TAC_SEARCH_VALUE], passed);
    if (other) emit_addition(c, other_total, other->operands[TAC_SEARCH_VALUE], passed);
    end_counting(c, &loop);
    if (other)
        TAC_APPEND(c->known, (tac_known_value){other, other_total.low, other_total.carry, mask});
    return total;
}

static int32_t emit_best(tac_compiler *c, const tac_expr *search, int32_t low, int32_t high,
                         int32_t mask)
{
    const tac_expr *term = search->operands[TAC_SEARCH_VALUE];
    const int32_t best = emit_variable(c, tac_slot_of_int(c, -1));
    const int32_t has_best = emit_variable(c, tac_slot_of_int(c, 0));
    const tac_halves best_score = emit_zero_total(c, term->is_long);
    const counting loop = begin_counting(c, search->value, low, high, mask);
    const int32_t passed = tac_emit_test(c, search->operands[TAC_SEARCH_FILTER], loop.mask);
    const tac_halves score = tac_emit_halves(c, term, passed);
    int32_t is_better = tac_emit_kernel(c, TAC_OP_LESS, best_score.low, score.low, 0);
    if (term->is_long) {
        const int32_t ties = tac_emit_kernel(c, TAC_OP_EQUAL, best_score.carry, score.carry, 0);
        const int32_t rises = tac_emit_kernel(c, TAC_OP_LESS, best_score.carry, score.carry, 0);
        is_better = tac_emit_kernel(c, TAC_OP_SELECT, ties, is_better, rises);
    }
    const int32_t takes =
        tac_emit_kernel(c, TAC_OP_WHERE_LESS_OR_EQUAL, has_best, is_better, passed);
    emit_update(c, best, TAC_OP_COPY, loop.counter, 0, takes);
    emit_update(c, has_best, TAC_OP_COPY, tac_slot_of_int(c, 1), 0, takes);
    emit_update(c, best_score.low, TAC_OP_COPY, score.low, 0, takes);
    if (term->is_long) emit_update(c, best_score.carry, TAC_OP_COPY, score.carry, 0, takes);
    end_counting(c, &loop);
    return best;
}

tac_halves tac_emit_loop(tac_compiler *c, const tac_expr *loop, int32_t mask)
{
    TAC_ASSERT(tac_expr_is_loop(loop));
    const int32_t low = tac_emit_value(c, loop->operands[TAC_LOOP_LOW], mask);
    const int32_t high = tac_emit_value(c, loop->operands[TAC_LOOP_HIGH], mask);
    return loop->node == TAC_NODE_LOOP_SUM ? emit_sum(c, loop, low, high, mask)
                                           : (tac_halves){emit_best(c, loop, low, high, mask)};
}

/* --- Effects. */

static int32_t *emit_arguments(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    int32_t *slots = tac_new_slot_list(c, effect->argument_count);
    for (int32_t a = 0; a < effect->argument_count; a++)
        slots[a] = tac_emit_value(c, effect->arguments[a], mask);
    return slots;
}

/* Makes a table of the effect's arguments at each index below `length`, and returns its slot. */
static int32_t emit_table(tac_compiler *c, const tac_effect *effect, int32_t length, int32_t mask)
{
    const int32_t table = tac_new_register(c);
    tac_emit(
        c, (tac_instruction){TAC_CODE_RESERVE, .slots = {table, {length}, mask}, .effect = effect});
    const counting loop =
        begin_counting(c, effect->local_count, tac_slot_of_int(c, 0), length, mask);
    tac_emit(c, (tac_instruction){TAC_CODE_STORE, .slots = {0, {table, loop.counter}, loop.mask},
                                  .arguments = emit_arguments(c, effect, loop.mask),
                                  .argument_count = effect->argument_count});
    end_counting(c, &loop);
    return table;
}

static void emit_release(tac_compiler *c, int32_t table, int32_t mask)
{
    if (table) tac_emit(c, (tac_instruction){TAC_CODE_RELEASE, .slots = {0, {table}, mask}});
}

static int32_t *emit_load(tac_compiler *c, const counting *loop, int32_t table, int32_t width)
{
    int32_t *items = tac_new_slot_list(c, width);
    for (int32_t a = 0; a < width; a++) items[a] = tac_new_register(c);
    tac_emit(c, (tac_instruction){TAC_CODE_LOAD, .slots = {0, {table, loop->counter}, loop->mask},
                                  .results = items, .result_count = width});
    return items;
}

static void emit_each(tac_compiler *c, const tac_effect *effect, int32_t high, int32_t mask)
{
    const int32_t low = tac_emit_value(c, effect->index, mask);
    /* Only self's own list can change here, since a write to another entity is queued. */
    const uint64_t written = tac_own_writes(effect->body);
    bool copies = false;
    for (int32_t a = 0; effect->copies && a < effect->argument_count; a++)
        copies |= (effect->arguments[a]->own_fields & written) != 0;
    const int32_t table = copies ? emit_table(c, effect, high, mask) : 0;
    /* A value that one turn's writes change must not be reused by the next turn. */
    tac_forget_values(c, 0, written);
    const counting loop = begin_counting(c, effect->local_count, low, high, mask);
    const int32_t *items = copies ? emit_load(c, &loop, table, effect->argument_count)
                                  : emit_arguments(c, effect, loop.mask);
    for (int32_t a = 0; a < effect->argument_count; a++) {
        c->locals[effect->local_count + 1 + a] = items[a];
        tac_forget_values(c, UINT64_C(2) << (effect->local_count + a), 0);
    }
    tac_emit_effects(c, effect->body, loop.mask);
    end_counting(c, &loop);
    emit_release(c, table, mask);
}

void tac_emit_list_effect(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    TAC_ASSERT(!effect->entity);
    const int32_t count = tac_emit_value(c, effect->count, mask);
    if (effect->kind == TAC_EFFECT_LOOP) {
        emit_each(c, effect, count, mask);
    } else if (effect->kind == TAC_EFFECT_SHUFFLE) {
        tac_emit(c, (tac_instruction){TAC_CODE_SHUFFLE, .slots = {0, {count}, mask},
                                      .arguments = emit_arguments(c, effect, mask),
                                      .argument_count = effect->argument_count, .effect = effect});
    } else {
        const int32_t table = effect->argument_count ? emit_table(c, effect, count, mask) : 0;
        tac_emit(c, (tac_instruction){TAC_CODE_SORT, .slots = {0, {count, table}, mask},
                                      .effect = effect});
        emit_release(c, table, mask);
    }
}
