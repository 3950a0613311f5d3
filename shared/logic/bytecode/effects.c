/* Compiles effects. The body of an <each>, and that of a <spawn> with a count, is a program of its
 * own. Its batches hold a row once for each of that row's candidates or copies. */
#include "logic/bytecode/compiler.h"
#include "logic/bytecode/hazards.h"
#include "logic/search/plan.h"

static int32_t emit_or_constant(tac_compiler *c, const tac_expr *expr, int32_t absent, int32_t mask)
{
    return expr ? tac_emit_value(c, expr, mask) : tac_slot_of_int(c, absent);
}

static int32_t emit_stored_or_zero(tac_compiler *c, const tac_effect *effect, const tac_expr *expr,
                                   int32_t mask)
{
    return expr ? tac_emit_stored(c, expr, mask, effect, 0) : tac_slot_of_int(c, 0);
}

static int32_t emit_or_self(tac_compiler *c, const tac_expr *entity, int32_t mask)
{
    return entity ? tac_emit_value(c, entity, mask)
                  : tac_slot_of(c, TAC_SLOT_COLUMN, TAC_COLUMN_ID);
}

/* Whether the write is `x = if(test, value, x)`, which can be a store under a narrower mask. */
static bool keeps_otherwise(const tac_effect *write)
{
    const tac_expr *kept =
        tac_expr_is_op(write->value, TAC_OP_SELECT) ? write->value->operands[2] : NULL;
    return kept && kept->node == TAC_NODE_FIELD && kept->value == write->field &&
           !kept->operands[0];
}

static const tac_expr *sum_with_field(const tac_compiler *c, const tac_effect *add)
{
    const tac_expr *field = tac_compilation_node(
        c->shared, (tac_expr){TAC_NODE_FIELD, .kind = TAC_FIXED, .value = add->field});
    return tac_compilation_node(c->shared,
                                (tac_expr){TAC_NODE_OP, TAC_OP_ADD, TAC_FIXED,
                                           .operands = {field, add->value}, .is_long = true});
}

/* Emits a write to a column of self. The last operation of the value is fused with the store. */
static void emit_store(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    const tac_expr *value = effect->saturates ? sum_with_field(c, effect) : effect->value;
    if (effect->op == TAC_WRITE_SET && keeps_otherwise(effect)) {
        mask = tac_emit_test(c, value->operands[0], mask);
        value = value->operands[1];
    }
    int32_t column = tac_slot_of(c, TAC_SLOT_FIELD, effect->field);
    int32_t first = c->code.count;
    const bool is_result = effect->op == TAC_WRITE_SET || effect->saturates;
    int32_t slot = tac_emit_stored(c, value, mask, effect, is_result ? column : 0);
    c->slots.items[column].written = true;
    if (value->is_long && is_result) return;
    if (effect->op != TAC_WRITE_SET)
        tac_emit_kernel(c, tac_write_combiner(effect->op), column, slot, 0);
    else if (!tac_take_producer(c, slot, first))
        tac_emit_kernel(c, TAC_OP_COPY, slot, 0, 0);
    tac_instruction *store = &c->code.items[c->code.count - 1];
    store->code = TAC_CODE_MASKED;
    store->slots.out = store->slots.otherwise = column;
    store->slots.mask = mask;
}

static void emit_write(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    if (!effect->entity && !c->rows_repeat && !c->shared->schema->fields.items[effect->field].max) {
        emit_store(c, effect, mask);
        return;
    }
    int32_t entity = tac_emit_value(c, effect->entity, mask);
    if (effect->entity) mask = tac_emit_nonzero(c, entity, mask);
    int32_t index = emit_or_constant(c, effect->index, 0, mask);
    tac_halves value = effect->saturates
                           ? tac_emit_halves(c, effect->value, mask)
                           : (tac_halves){emit_stored_or_zero(c, effect, effect->value, mask)};
    int32_t *carry = tac_new_slot_list(c, 1);
    *carry = value.carry;
    tac_emit(c,
             (tac_instruction){effect->entity ? TAC_CODE_QUEUE : TAC_CODE_APPLY,
                               .slots = {0, {entity, index, value.low}, mask}, .arguments = carry,
                               .argument_count = effect->saturates, .effect = effect});
}

static void emit_let(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    tac_halves value = tac_emit_halves(c, effect->value, mask);
    tac_slot source = c->slots.items[value.low];
    if (source.kind == TAC_SLOT_FIELD && c->written_fields & tac_field_bit(source.value))
        value.low = tac_emit_kernel(c, TAC_OP_COPY, value.low, 0, 0);
    c->locals[effect->local_count] = value.low;
    if (effect->value->is_long) c->locals[effect->local_count + 1] = value.carry;
    tac_forget_values(c, UINT64_C(3) << effect->local_count, 0);
}

static void emit_message(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    tac_instruction instruction = {TAC_CODE_EMIT, .effect = effect,
                                   .arguments = tac_new_slot_list(c, effect->argument_count),
                                   .argument_count = effect->argument_count};
    int32_t *in = instruction.slots.in;
    if (effect->kind == TAC_EFFECT_EMIT) {
        in[0] = emit_or_constant(c, effect->entity, 0, mask);
        if (effect->entity) mask = tac_emit_nonzero(c, in[0], mask);
        in[1] = emit_or_constant(c, effect->count, 0, mask);
    } else {
        instruction.code = TAC_CODE_ISSUE;
        in[0] = emit_or_self(c, effect->entity, mask);
        in[1] = emit_or_constant(c, effect->value, 0, mask);
        in[2] = emit_or_constant(c, effect->count, 0, mask);
    }
    for (int32_t a = 0; a < effect->argument_count; a++)
        instruction.arguments[a] = tac_emit_stored(c, effect->arguments[a], mask, effect, 0);
    instruction.slots.mask = mask;
    tac_emit(c, instruction);
}

/* Which copy of a spawn a value is for. */
typedef struct copy {
    int32_t index_local;
    const tac_expr *index, *repeat;
} copy;

static const tac_expr *replace_for_copy(const tac_rewriter *rewriter, const tac_expr *expr)
{
    const copy *which = rewriter->context;
    if (expr->node == TAC_NODE_LOCAL && expr->value == which->index_local) return which->index;
    if (expr->node != TAC_NODE_KEY) return NULL;
    tac_expr key = *expr;
    key.operands[0] = which->repeat;
    return tac_expr_make(rewriter->arena, rewriter->schema, key);
}

/* Emits one copy of a spawn for each row, with the random numbers that the tree walker would draw
 * for it. For a <become>, `index` is NULL. */
static void emit_spawn(tac_compiler *c, const tac_effect *effect, const tac_expr *index,
                       int32_t mask)
{
    tac_arena *arena = c->shared->arena;
    copy which = {effect->local_count, index};
    if (index)
        which.repeat = tac_expr_op(arena, TAC_OP_ADD, TAC_INT, index,
                                   tac_expr_int(arena, tac_int_wrap(tac_spawn_repeat(0, 0))), NULL);
    const tac_rewriter rewriter = {arena, c->shared->schema, replace_for_copy, &which};
#define FOR_COPY(expr) (index ? tac_expr_rewrite(expr, &rewriter) : (expr))

    tac_instruction instruction = {index ? TAC_CODE_SPAWN : TAC_CODE_BECOME, .slots.mask = mask,
                                   .effect = effect};
    int32_t *in = instruction.slots.in;
    in[0] = emit_or_constant(c, FOR_COPY(effect->value), 0, mask);
    in[1] = !index          ? emit_or_self(c, effect->entity, mask)
            : effect->owner ? tac_emit_value(c, FOR_COPY(effect->owner), mask)
                            : tac_slot_of(c, TAC_SLOT_COLUMN, TAC_COLUMN_OWNER);
    in[2] = emit_or_constant(c, index ? index : effect->owner, 0, mask);
    const uint64_t captured = effect->continuation ? effect->continuation->locals : 0;
    instruction.argument_count = __builtin_popcountll(captured);
    for (const tac_effect *write = effect->body; write; write = write->next)
        instruction.argument_count++;
    int32_t *next = instruction.arguments = tac_new_slot_list(c, instruction.argument_count);
    for (const tac_effect *write = effect->body; write; write = write->next)
        *next++ = emit_stored_or_zero(c, write, FOR_COPY(write->value), mask);
    for (uint64_t left = captured; left; left &= left - 1)
        *next++ = tac_slot_of_local(c, __builtin_ctzll(left));
    tac_emit(c, instruction);
#undef FOR_COPY
}

/* Begins the program of a body. Its own local, which is the candidate or the index, is an input
 * like the outer locals. */
static tac_compiler open_body(const tac_compiler *outer, const tac_effect *effect)
{
    tac_compiler body = tac_compiler_open(outer->shared);
    body.rows_repeat = true;
    body.local_count = effect->local_count + 1;
    body.spot = effect->spot;
    body.ahead_mask = -1;
    body.ahead_effects = effect;
    return body;
}

/* Lists the slots of the outer program from which the body's inputs are filled. */
static void list_inputs(tac_compiler *c, const tac_instruction *instruction, int32_t *slots)
{
    for (int32_t i = 0; i < instruction->body->input_count; i++) {
        int32_t local = tac_program_input(instruction->body, i);
        slots[i] = local < instruction->effect->local_count ? tac_slot_of_local(c, local) : 0;
    }
}

static void emit_spawns(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    tac_arena *arena = c->shared->arena;
    if (!effect->count || (effect->count->node == TAC_NODE_CONSTANT && effect->count->value == 1)) {
        emit_spawn(c, effect, tac_expr_int(arena, 0), mask);
        return;
    }
    tac_compiler body = open_body(c, effect);
    emit_spawn(&body, effect,
               tac_expr_make(arena, NULL, (tac_expr){TAC_NODE_LOCAL, .value = effect->local_count}),
               TAC_SLOT_OF_ROWS);
    tac_instruction instruction = {
        TAC_CODE_SPAWN_MANY, .slots = {0, {tac_emit_value(c, effect->count, mask)}, mask},
        .effect = effect, .body = tac_compiler_close(&body, (tac_program){0})};
    instruction.argument_count = instruction.body->input_count;
    instruction.arguments = tac_new_slot_list(c, instruction.argument_count);
    list_inputs(c, &instruction, instruction.arguments);
    tac_emit(c, instruction);
}

static void note_locals(void *locals, const tac_expr *expr) { *(uint64_t *)locals |= expr->locals; }

static void emit_walk(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    uint64_t read = 0;
    tac_effect alone = *effect;
    alone.next = alone.otherwise = NULL;
    tac_effects_visit(&alone, &(tac_visitor){note_locals, NULL, &read});
    tac_emit_walk(c, (tac_instruction){TAC_CODE_PERFORM, .slots.mask = mask, .effect = effect},
                  read, effect->local_count);
}

static void emit_each(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    tac_each_form form = tac_each_form_of(effect, c->shared->position);
    if (form == TAC_EACH_ONE_BY_ONE) {
        emit_walk(c, effect, mask);
        return;
    }
    tac_search_call call = tac_plan_each(c->shared, effect, false);
    const tac_effect *effects = effect->body;
    if (call.late_filter) {
        tac_effect test = {TAC_EFFECT_IF, .local_count = effect->local_count + 1,
                           .when = call.late_filter, .body = effects, .spot = effect->spot};
        effects = tac_arena_copy(c->shared->arena, &test, 1, sizeof test);
    }
    tac_compiler body = open_body(c, effect);
    body.rows_repeat = form != TAC_EACH_IN_ROUNDS;
    body.written_fields = tac_own_writes(effects);
    tac_emit_effects(&body, effects, TAC_SLOT_OF_ROWS);
    tac_instruction instruction = {
        TAC_CODE_EACH, .slots.mask = tac_emit_test(c, call.guard, mask), .effect = effect,
        .search = call.search,
        .body = tac_compiler_close(&body, (tac_program){.form = form, .effects = effects})};
    instruction.argument_count = call.search->input_count + instruction.body->input_count;
    instruction.arguments = tac_new_slot_list(c, instruction.argument_count);
    for (int32_t i = 0; i < call.search->input_count; i++)
        instruction.arguments[i] = tac_emit_value(c, call.inputs[i], instruction.slots.mask);
    list_inputs(c, &instruction, instruction.arguments + call.search->input_count);
    tac_emit(c, instruction);
}

static void emit_action(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    switch (effect->kind) {
    case TAC_EFFECT_WRITE: emit_write(c, effect, mask); break;
    case TAC_EFFECT_LET: emit_let(c, effect, mask); break;
    case TAC_EFFECT_IF: tac_emit_effects(c, effect->body, mask); break;
    case TAC_EFFECT_EACH: emit_each(c, effect, mask); break;
    case TAC_EFFECT_LOOP:
    case TAC_EFFECT_SHUFFLE:
    case TAC_EFFECT_SORT: tac_emit_list_effect(c, effect, mask); break;
    case TAC_EFFECT_SPAWN: emit_spawns(c, effect, mask); break;
    case TAC_EFFECT_BECOME: emit_spawn(c, effect, NULL, mask); break;
    case TAC_EFFECT_EMIT:
    case TAC_EFFECT_ISSUE:
    case TAC_EFFECT_CANCEL: emit_message(c, effect, mask); break;
    case TAC_EFFECT_REMOVE:
        tac_emit(c, (tac_instruction){TAC_CODE_REMOVE,
                                      .slots = {0, {emit_or_self(c, effect->entity, mask)}, mask}});
        break;
    default: emit_walk(c, effect, mask);
    }
    if (effect->kind == TAC_EFFECT_WRITE && !effect->entity)
        tac_forget_values(c, 0, tac_field_bit(effect->field));
    if (effect->kind >= TAC_EFFECT_EACH && effect->kind <= TAC_EFFECT_SORT)
        tac_forget_values(c, 0, tac_own_writes(effect->body));
}

static void emit_conditional(tac_compiler *c, const tac_effect *effect, int32_t mask)
{
    int32_t chosen = tac_emit_test(c, effect->when, mask);
    int32_t skip = tac_begin_skip(c, chosen);
    emit_action(c, effect, chosen);
    tac_end_skip(c, skip);
    if (!effect->otherwise) return;

    int32_t others = tac_emit_others(c, chosen, mask);
    skip = tac_begin_skip(c, others);
    tac_emit_effects(c, effect->otherwise, others);
    tac_end_skip(c, skip);
}

void tac_emit_effects(tac_compiler *c, const tac_effect *effects, int32_t mask)
{
    for (const tac_effect *effect = effects; effect; effect = effect->next) {
        c->ahead_mask = mask;
        c->ahead_effects = effect;
        c->local_count = effect->local_count;
        if (effect->spot.source) c->spot = effect->spot;
        if (effect->when)
            emit_conditional(c, effect, mask);
        else
            emit_action(c, effect, mask);
    }
}
