/* Compiles expressions. A value that is already known is not computed again. A cheap operand is
 * computed for every row, and an expensive one only for the rows that will use it. */
#include "logic/bytecode/compiler.h"

enum {
    MAX_KNOWN = 256,      /* this bounds the time to compile, and the registers that stay in use */
    MAX_KNOWN_MASKS = 32, /* likewise */
    LARGE_OPERAND = 8,    /* nodes */
};

static bool lies_within(const tac_compiler *c, int32_t mask, int32_t outer)
{
    while (mask > outer) mask = c->outer_masks.items[mask];
    return mask == outer;
}

const tac_known_value *tac_find_known(const tac_compiler *c, const tac_expr *expr, bool is_pair,
                                      int32_t mask)
{
    for (int32_t i = c->known.count - 1; i >= tac_max(c->known.count - MAX_KNOWN, 0); i--) {
        const tac_known_value *known = &c->known.items[i];
        if (known->expr->hash == expr->hash && (known->second != 0) == is_pair &&
            lies_within(c, mask, known->mask) && tac_expr_equal(known->expr, expr))
            return known;
    }
    return NULL;
}

void tac_forget_values(tac_compiler *c, uint64_t locals, uint64_t own_fields)
{
    int32_t kept = 0;
    for (int32_t i = tac_max(c->known.count - MAX_KNOWN, 0); i < c->known.count; i++) {
        tac_known_value known = c->known.items[i];
        if (!(known.expr->locals & locals) && !(known.expr->own_fields & own_fields))
            c->known.items[kept++] = known;
    }
    c->known.count = kept;
    kept = 0;
    for (int32_t i = tac_max(c->known_masks.count - MAX_KNOWN_MASKS, 0); i < c->known_masks.count;
         i++) {
        tac_known_mask known = c->known_masks.items[i];
        if (!known.test ||
            (!(known.test->locals & locals) && !(known.test->own_fields & own_fields)))
            c->known_masks.items[kept++] = known;
    }
    c->known_masks.count = kept;
}

tac_instruction *tac_take_producer(tac_compiler *c, int32_t value, int32_t first)
{
    tac_instruction *last = c->code.count > first ? &c->code.items[c->code.count - 1] : NULL;
    if (!last || last->code != TAC_CODE_PLAIN || last->slots.out != value) return NULL;
    while (c->known.count && c->known.items[c->known.count - 1].slot == value) c->known.count--;
    return last;
}

static int32_t narrowed(tac_compiler *c, int32_t mask, int32_t outer)
{
    c->outer_masks.items[mask] = outer;
    return mask;
}

/* Returns the slot of a mask that has been made as `wanted` describes, or 0. */
static int32_t find_mask(const tac_compiler *c, tac_known_mask wanted)
{
    for (int32_t i = c->known_masks.count - 1;
         i >= tac_max(c->known_masks.count - MAX_KNOWN_MASKS, 0); i--) {
        const tac_known_mask *known = &c->known_masks.items[i];
        if (known->outer == wanted.outer && known->chosen == wanted.chosen &&
            tac_expr_equal(known->test, wanted.test) &&
            (known->guard == TAC_SLOT_OF_ROWS || tac_ints_contain(c->guards, known->guard)))
            return known->slot;
    }
    return 0;
}

static int32_t keep_mask(tac_compiler *c, tac_known_mask made, int32_t slot)
{
    made.slot = slot;
    made.guard = c->guards.count ? c->guards.items[c->guards.count - 1] : TAC_SLOT_OF_ROWS;
    TAC_APPEND(c->known_masks, made);
    return slot;
}

static tac_op narrowing_form(tac_op op)
{
    if (op == TAC_OP_TEST_BITS) return TAC_OP_WHERE_BITS;
    bool compares = op >= TAC_OP_EQUAL && op <= TAC_OP_LESS_OR_EQUAL;
    return compares ? (tac_op)(op + TAC_OP_WHERE_EQUAL - TAC_OP_EQUAL) : TAC_OP_COUNT;
}

static bool is_worth_skipping(const tac_expr *operand)
{
    return operand->is_expensive && operand->size >= LARGE_OPERAND;
}

/* Emits the value of a branch. An expensive one is skipped if no row of the batch takes it. */
static int32_t emit_branch(tac_compiler *c, const tac_expr *operand, int32_t mask)
{
    if (!is_worth_skipping(operand)) return tac_emit_value(c, operand, mask);
    int32_t skip = tac_begin_skip(c, mask);
    int32_t value = tac_emit_value(c, operand, mask);
    tac_end_skip(c, skip);
    return value;
}

/* Emits the second test of an `and`. If its code is skipped, the last kernel still makes the mask
 * empty. */
static int32_t emit_second_test(tac_compiler *c, const tac_expr *test, int32_t mask)
{
    if (!is_worth_skipping(test)) return tac_emit_test(c, test, mask);
    int32_t skip = tac_begin_skip(c, mask);
    int32_t passed = tac_emit_test(c, test, mask);
    tac_end_skip(c, skip);
    return narrowed(
        c, tac_emit_kernel(c, TAC_OP_WHERE_NOT_EQUAL, passed, tac_slot_of_int(c, 0), mask), passed);
}

/* The second half of an `and` is evaluated only for the rows that passed the first. A comparison is
 * fused with the narrowing of the mask. */
static int32_t emit_new_test(tac_compiler *c, const tac_expr *test, int32_t mask)
{
    if (tac_expr_is_op(test, TAC_OP_AND) && !tac_expr_is_uniform(test))
        return emit_second_test(c, test->operands[1], tac_emit_test(c, test->operands[0], mask));
    if (test->spot.source && (!c->spot.source || !c->ahead_effects)) c->spot = test->spot;
    int32_t first = c->code.count;
    int32_t value = tac_emit_value(c, test, mask);
    tac_instruction *producer = tac_take_producer(c, value, first);
    if (!producer || narrowing_form(producer->op) == TAC_OP_COUNT)
        return tac_emit_nonzero(c, value, mask);
    producer->op = narrowing_form(producer->op);
    producer->slots.in[2] = mask;
    return narrowed(c, value, mask);
}

int32_t tac_emit_test(tac_compiler *c, const tac_expr *test, int32_t mask)
{
    if (!test) return mask;
    const tac_known_mask wanted = {test, .outer = mask};
    const int32_t known = find_mask(c, wanted);
    return known ? known : keep_mask(c, wanted, emit_new_test(c, test, mask));
}

int32_t tac_emit_others(tac_compiler *c, int32_t chosen, int32_t mask)
{
    const tac_known_mask wanted = {NULL, chosen, mask};
    /* A column may have been written since, but a register keeps its value. */
    const int32_t known =
        c->slots.items[chosen].kind == TAC_SLOT_REGISTER ? find_mask(c, wanted) : 0;
    if (known) return known;
    const int32_t others =
        tac_emit_kernel(c, TAC_OP_WHERE_EQUAL, chosen, tac_slot_of_int(c, 0), mask);
    return keep_mask(c, wanted, narrowed(c, others, mask));
}

int32_t tac_emit_nonzero(tac_compiler *c, int32_t value, int32_t mask)
{
    return narrowed(
        c, tac_emit_kernel(c, TAC_OP_WHERE_NOT_EQUAL, value, tac_slot_of_int(c, 0), mask), mask);
}

int32_t tac_emit_choice(tac_compiler *c, const tac_expr *select, int32_t mask, int32_t masks[2])
{
    const tac_expr *const *operands = select->operands;
    bool narrows = operands[1]->is_expensive || tac_expr_is_op(operands[0], TAC_OP_AND);
    int32_t test = (narrows ? tac_emit_test : tac_emit_value)(c, operands[0], mask);
    masks[0] = operands[1]->is_expensive ? test : mask;
    masks[1] = operands[2]->is_expensive ? tac_emit_others(c, test, mask) : mask;
    return test;
}

static int32_t emit_select(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    int32_t masks[2];
    int32_t test = tac_emit_choice(c, expr, mask, masks);
    int32_t yes = emit_branch(c, expr->operands[1], masks[0]);
    int32_t no = emit_branch(c, expr->operands[2], masks[1]);
    return tac_emit_kernel(c, TAC_OP_SELECT, test, yes, no);
}

static int32_t emit_or(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    int32_t first = tac_emit_value(c, expr->operands[0], mask);
    if (expr->operands[1]->is_expensive) mask = tac_emit_others(c, first, mask);
    return tac_emit_kernel(c, TAC_OP_OR, first, emit_branch(c, expr->operands[1], mask), 0);
}

/* A length that is only compared needs no square root. */
static int32_t emit_within(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    tac_arena *arena = c->shared->arena;
    const tac_expr *radius = expr->operands[1];
    if (expr->op == TAC_OP_LESS) {
        radius = tac_expr_op(arena, TAC_OP_MAX, TAC_INT, radius, tac_expr_int(arena, 0), NULL);
        radius = tac_expr_op(arena, TAC_OP_SUBTRACT, TAC_INT, radius, tac_expr_int(arena, 1), NULL);
    }
    int32_t x = tac_emit_value(c, expr->operands[0]->operands[0], mask);
    int32_t y = tac_emit_value(c, expr->operands[0]->operands[1], mask);
    return tac_emit_kernel(c, TAC_OP_WITHIN, x, y, tac_emit_value(c, radius, mask));
}

/* If the expression divides by a power of two, returns the shift. Otherwise -1. */
static int32_t shift_of_division(const tac_expr *expr)
{
    const tac_expr *divisor = expr->operands[1];
    if ((expr->op != TAC_OP_DIVIDE && expr->op != TAC_OP_FIXED_DIVIDE) ||
        divisor->node != TAC_NODE_CONSTANT || divisor->value <= 0 ||
        divisor->value & (divisor->value - 1))
        return -1;
    int32_t shift = __builtin_ctz((unsigned)divisor->value) - (expr->op == TAC_OP_DIVIDE ? 0 : 16);
    return shift < 16 ? shift : -1;
}

int32_t tac_emit_op(tac_compiler *c, const tac_expr *expr, const int32_t in[3])
{
    int32_t shift = shift_of_division(expr);
    return shift >= 0
               ? tac_emit_kernel(c, TAC_OP_DIVIDE_BY_POWER, in[0], tac_slot_of_int(c, shift), 0)
               : tac_emit_kernel(c, expr->op, in[0], in[1], in[2]);
}

static int32_t emit_calculation(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    tac_instruction instruction = {TAC_CODE_CALCULATE, .slots.mask = mask, .expr = expr,
                                   .arguments = tac_new_slot_list(c, TAC_OPERANDS),
                                   .argument_count = TAC_OPERANDS};
    for (int i = 0; i < TAC_OPERANDS; i++)
        instruction.arguments[i] = tac_emit_value(c, expr->operands[i], mask);
    instruction.slots.out = tac_new_register(c);
    tac_emit(c, instruction);
    return instruction.slots.out;
}

static int32_t emit_operation(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    const tac_expr *first = expr->operands[0];
    if (expr->op == TAC_OP_COPY) return tac_emit_value(c, first, mask);
    if (expr->op == TAC_OP_SELECT) return emit_select(c, expr, mask);
    if (expr->op == TAC_OP_OR) return emit_or(c, expr, mask);
    if (tac_op_is_scalar(expr->op)) return emit_calculation(c, expr, mask);
    if (expr->op == TAC_OP_AND) {
        int32_t rows = tac_emit_test(c, expr, mask);
        return tac_emit_kernel(c, TAC_OP_NOT_EQUAL, rows, tac_slot_of_int(c, 0), 0);
    }
    if ((expr->op == TAC_OP_LESS || expr->op == TAC_OP_LESS_OR_EQUAL) &&
        tac_expr_is_op(first, TAC_OP_LENGTH) && !tac_expr_is_uniform(first) &&
        !tac_find_known(c, first, false, mask))
        return emit_within(c, expr, mask);
    int32_t in[3];
    for (int i = 0; i < 3; i++) in[i] = tac_emit_value(c, expr->operands[i], mask);
    return tac_emit_op(c, expr, in);
}

/* Looks an entity up, once for all that is read from it. Returns the slot of its type; the next
 * slot has its row. */
static int32_t emit_location(tac_compiler *c, const tac_expr *entity, int32_t mask)
{
    const tac_known_value *known = tac_find_known(c, entity, true, mask);
    if (known) return known->slot;
    int32_t id = tac_emit_value(c, entity, mask);
    int32_t given = tac_emit_nonzero(c, id, mask);
    int32_t *results = tac_new_slot_list(c, 2);
    for (int i = 0; i < 2; i++) results[i] = tac_new_register(c);
    tac_emit(c, (tac_instruction){TAC_CODE_LOCATE, .slots = {0, {id}, given}, .results = results,
                                  .result_count = 2});
    TAC_APPEND(c->known, (tac_known_value){entity, results[0], results[1], mask});
    return results[0];
}

/* Reading self through a reference usually needs no look-up. Returns -1 if it does need one. */
static int32_t emit_read_of_self(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    if (expr->node == TAC_NODE_FIELD && !c->shared->schema->fields.items[expr->value].shared)
        return tac_slot_of(c, TAC_SLOT_FROZEN, expr->value);
    if (expr->node != TAC_NODE_FIELD && expr->node < TAC_NODE_HAS) return -1;
    tac_expr own = *expr;
    own.operands[0] = NULL;
    return tac_emit_value(c, tac_compilation_node(c->shared, own), mask);
}

static int32_t emit_read(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    const tac_expr *entity = expr->operands[0];
    if (!entity && expr->node == TAC_NODE_FIELD) return tac_slot_of(c, TAC_SLOT_FIELD, expr->value);
    if (!entity && expr->node == TAC_NODE_OWNER)
        return tac_slot_of(c, TAC_SLOT_COLUMN, TAC_COLUMN_OWNER);
    if (!entity && expr->node == TAC_NODE_ENABLED) {
        int32_t word = tac_slot_of(c, TAC_SLOT_SWITCH_WORD, expr->value);
        int32_t bit = tac_slot_of(c, TAC_SLOT_SWITCH_BIT, expr->value);
        return tac_emit_kernel(c, TAC_OP_TEST_BITS, word, bit, 0);
    }
    int32_t own = entity && entity->node == TAC_NODE_SELF ? emit_read_of_self(c, expr, mask) : -1;
    if (own >= 0) return own;

    tac_instruction instruction = {TAC_CODE_READ_LIST, .slots.mask = mask, .expr = expr};
    int32_t *in = instruction.slots.in;
    if (!entity || tac_expr_is_uniform(entity)) {
        in[0] = tac_emit_value(c, entity, mask);
        in[1] = tac_emit_value(c, expr->operands[1], mask);
    } else {
        instruction.code = TAC_CODE_FETCH;
        in[0] = emit_location(c, entity, mask);
        if (expr->node == TAC_NODE_TYPE)
            return tac_emit_kernel(c, TAC_OP_MAX, in[0], tac_slot_of_int(c, 0), 0);
        in[1] = in[0] + 1;
        in[2] = tac_emit_value(c, expr->operands[1], mask);
    }
    instruction.slots.out = tac_new_register(c);
    tac_emit(c, instruction);
    return instruction.slots.out;
}

int32_t tac_emit_value(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    if (!expr) return 0;
    if (tac_expr_is_uniform(expr)) return tac_slot_of_uniform(c, expr);
    switch (expr->node) {
    case TAC_NODE_SELF: return tac_slot_of(c, TAC_SLOT_COLUMN, TAC_COLUMN_ID);
    case TAC_NODE_DT: return tac_slot_of(c, TAC_SLOT_DT, 0);
    case TAC_NODE_LOCAL: return tac_slot_of_local(c, expr->value);
    case TAC_NODE_INPUT: return tac_slot_of(c, TAC_SLOT_INPUT, expr->value);
    default: break;
    }
    if (tac_expr_is_op(expr, TAC_OP_LOW_HALF)) return tac_emit_halves(c, *expr->operands, mask).low;
    if (tac_expr_is_op(expr, TAC_OP_CARRY)) return tac_emit_halves(c, *expr->operands, mask).carry;
    const tac_known_value *known = tac_find_known(c, expr, false, mask);
    if (known) return known->slot;
    int32_t slot = expr->needs_64_bits           ? tac_emit_narrowed(c, expr, mask)
                   : expr->node == TAC_NODE_OP   ? emit_operation(c, expr, mask)
                   : tac_expr_is_search(expr)    ? tac_emit_search(c, expr, mask).low
                   : tac_expr_is_loop(expr)      ? tac_emit_loop(c, expr, mask).low
                   : tac_expr_reads_entity(expr) ? emit_read(c, expr, mask)
                                                 : emit_calculation(c, expr, mask);
    if (c->slots.items[slot].kind == TAC_SLOT_REGISTER)
        TAC_APPEND(c->known, (tac_known_value){expr, slot, 0, mask});
    return slot;
}
