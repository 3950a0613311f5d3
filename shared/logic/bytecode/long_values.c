/* Compiles expressions that pass through long values. Such an expression, down to its 32-bit
 * operands, is called a formula here.
 *
 * The operands are computed first. The operations on them then run as 32-bit kernels, each of which
 * stops at the first row that may have overflowed. A last instruction, the fallback, computes the
 * rows from there on in 64 bits. Usually there are none. */
#include "logic/bytecode/compiler.h"

enum { STEPS_BEHIND = 64 }; /* how many earlier steps are searched for an equal one */

typedef struct planned_step {
    const tac_expr *expr;
    int32_t mask;
    int32_t slot; /* of its value in 32 bits */
} planned_step;

typedef struct formula {
    tac_compiler *c;
    int32_t mask;
    TAC_ARRAY(tac_long_step) steps;
    TAC_ARRAY(planned_step) planned; /* for each step */
    tac_ints arguments;
    bool has_scalar; /* some operation has no kernel, so every row needs the fallback */
} formula;

static int32_t add_step(formula *f, tac_long_step step, planned_step planned)
{
    TAC_APPEND(f->steps, step);
    TAC_APPEND(f->planned, planned);
    return f->steps.count - 1;
}

static int32_t add_operand(formula *f, const tac_expr *expr, tac_halves halves, int32_t mask)
{
    tac_long_step step = {TAC_OP_COUNT,
                          {f->arguments.count, halves.carry ? f->arguments.count + 1 : -1}};
    TAC_APPEND(f->arguments, halves.low);
    if (halves.carry) TAC_APPEND(f->arguments, halves.carry);
    return add_step(f, step, (planned_step){expr, mask, halves.low});
}

/* Whether a long value's halves are computed outside any formula. The loader wraps a value in a
 * copy so that several formulas share it. */
static bool is_given(const tac_expr *expr)
{
    return expr->node != TAC_NODE_OP || expr->op == TAC_OP_JOIN || expr->op == TAC_OP_COPY ||
           tac_expr_is_uniform(expr);
}

static int32_t add_value(formula *f, const tac_expr *expr, int32_t mask);

static int32_t add_operation(formula *f, const tac_expr *expr, int32_t mask)
{
    tac_long_step step = {expr->op};
    if (expr->op == TAC_OP_SELECT) {
        int32_t masks[2];
        step.in[0] =
            add_operand(f, NULL, (tac_halves){tac_emit_choice(f->c, expr, mask, masks)}, mask);
        for (int i = 1; i < 3; i++) step.in[i] = add_value(f, expr->operands[i], masks[i - 1]);
    } else {
        for (int i = 0; i < 3; i++)
            step.in[i] = expr->operands[i] ? add_value(f, expr->operands[i], mask) : step.in[0];
    }
    f->has_scalar |= tac_op_is_scalar(expr->op);
    return add_step(f, step, (planned_step){expr, mask});
}

static int32_t add_value(formula *f, const tac_expr *expr, int32_t mask)
{
    for (int32_t i = tac_max(f->planned.count - STEPS_BEHIND, 0);
         f->planned.items && i < f->planned.count; i++) {
        const planned_step *known = &f->planned.items[i];
        if ((known->mask == mask || known->mask == f->mask) && tac_expr_equal(known->expr, expr))
            return i;
    }
    if (!expr->is_long)
        return add_operand(f, expr, (tac_halves){tac_emit_value(f->c, expr, mask)}, mask);
    return is_given(expr) ? add_operand(f, expr, tac_emit_halves(f->c, expr, mask), mask)
                          : add_operation(f, expr, mask);
}

static void emit_carry_test(tac_compiler *c, int32_t carry, int32_t mask)
{
    tac_emit(c, (tac_instruction){TAC_CODE_TEST_CARRY, .slots = {0, {carry}, mask}});
}

/* Emits the kernel of one step. If `out` is not 0, it is the column that the last step stores to,
 * and the kernel must not touch the rows that are left for the fallback. */
static void emit_kernel(formula *f, int32_t number, int32_t out)
{
    const tac_long_step *step = &f->steps.items[number];
    planned_step *planned = &f->planned.items[number];
    int32_t in[3];
    for (int i = 0; i < 3; i++) in[i] = f->planned.items[step->in[i]].slot;
    planned->slot = planned->expr ? tac_emit_op(f->c, planned->expr, in)
                                  : tac_emit_kernel(f->c, step->op, in[0], 0, 0);
    tac_instruction *kernel = &f->c->code.items[f->c->code.count - 1];
    bool checks = planned->expr && planned->expr->is_long && tac_op_may_overflow(kernel->op);
    if (!checks && !out) return;
    kernel->code = checks ? TAC_CODE_CHECKED : TAC_CODE_MASKED;
    kernel->slots.mask = planned->mask;
    kernel->slots.otherwise = out;
    if (out) planned->slot = kernel->slots.out = out;
}

static int32_t emit_kernels(formula *f, int32_t out)
{
    tac_compiler *c = f->c;
    if (f->has_scalar) {
        emit_carry_test(c, tac_slot_of_int(c, 1), f->mask);
        return out ? out : tac_new_register(c);
    }
    for (int32_t i = 0; i < f->steps.count; i++) {
        const tac_long_step *step = &f->steps.items[i];
        if (step->op != TAC_OP_COUNT)
            emit_kernel(f, i, i == f->steps.count - 1 ? out : 0);
        else if (step->in[1] >= 0)
            emit_carry_test(c, f->arguments.items[step->in[1]], f->planned.items[i].mask);
    }
    return f->planned.items[f->planned.count - 1].slot;
}

/* Emits a formula. `fallback` holds the mask, and says what becomes of the value. Returns the slot
 * that gets the value. */
static int32_t emit_formula(tac_compiler *c, const tac_expr *expr, tac_instruction fallback)
{
    formula f = {c, fallback.slots.mask};
    if (expr->is_long && is_given(expr)) {
        int32_t given = add_value(&f, expr, f.mask);
        add_step(&f, (tac_long_step){TAC_OP_COPY, {given, given, given}},
                 (planned_step){NULL, f.mask});
    } else {
        add_operation(&f, expr, f.mask);
    }
    fallback.code = TAC_CODE_FALLBACK;
    fallback.slots.out = emit_kernels(&f, fallback.slots.out);
    /* Keeps the rows that were exact. */
    if (!f.has_scalar) fallback.slots.otherwise = fallback.slots.out;
    fallback.steps = TAC_ARENA_KEEP(c->shared->arena, f.steps);
    fallback.step_count = f.steps.count;
    fallback.arguments = TAC_ARENA_KEEP(c->shared->arena, f.arguments);
    fallback.argument_count = f.arguments.count;
    tac_emit(c, fallback);
    TAC_FREE(f.steps.items, f.planned.items, f.arguments.items);
    return fallback.slots.out;
}

tac_halves tac_emit_halves(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    tac_arena *arena = c->shared->arena;
    if (!expr->is_long) return (tac_halves){tac_emit_value(c, expr, mask), tac_slot_of_int(c, 0)};
    if (tac_expr_is_op(expr, TAC_OP_JOIN) || tac_expr_is_uniform(expr)) {
        int32_t low = tac_emit_value(c, tac_expr_half(arena, expr, TAC_OP_LOW_HALF), mask);
        return (tac_halves){low, tac_emit_value(c, tac_expr_half(arena, expr, TAC_OP_CARRY), mask)};
    }
    if (tac_expr_is_op(expr, TAC_OP_COPY)) return tac_emit_halves(c, *expr->operands, mask);
    const tac_known_value *known = tac_find_known(c, expr, true, mask);
    if (known) return (tac_halves){known->slot, known->second};

    tac_halves halves;
    if (tac_expr_is_search(expr)) {
        halves = tac_emit_search(c, expr, mask);
    } else if (tac_expr_is_loop(expr)) {
        halves = tac_emit_loop(c, expr, mask);
    } else {
        int32_t *carry = tac_new_slot_list(c, 1);
        halves.carry = *carry = tac_new_carry(c);
        halves.low = emit_formula(
            c, expr, (tac_instruction){.slots.mask = mask, .results = carry, .result_count = 1});
    }
    TAC_APPEND(c->known, (tac_known_value){expr, halves.low, halves.carry, mask});
    return halves;
}

int32_t tac_emit_narrowed(tac_compiler *c, const tac_expr *expr, int32_t mask)
{
    bool reports = tac_expr_is_op(expr, TAC_OP_FIT);
    return emit_formula(
        c, reports ? expr->operands[0] : expr,
        (tac_instruction){.slots.mask = mask, .place = reports ? &expr->spot : NULL});
}

int32_t tac_emit_stored(tac_compiler *c, const tac_expr *expr, int32_t mask,
                        const tac_effect *effect, int32_t column)
{
    if (!expr->is_long) return tac_emit_value(c, expr, mask);
    return emit_formula(c, expr,
                        (tac_instruction){.slots = {column, .mask = mask}, .place = &effect->spot});
}
