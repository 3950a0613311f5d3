/* Builds the trees and the bytecode that deciders' batched forms run. */
#include "logic/deciders/batch.h"

#include "logic/search/terms.h"

const tac_expr *tac_decider_number(const tac_decider_compiler *c, int32_t value)
{
    return tac_expr_int(c->compilation->arena, value);
}

const tac_expr *tac_decider_op(const tac_decider_compiler *c, tac_op op, const tac_expr *a,
                               const tac_expr *b)
{
    return a && b ? tac_expr_op(c->compilation->arena, op, TAC_INT, a, b, NULL) : NULL;
}

const tac_expr *tac_decider_tick(const tac_decider_compiler *c)
{
    return tac_compilation_node(c->compilation, (tac_expr){TAC_NODE_TICK});
}

const tac_expr *tac_decider_own(const tac_decider_compiler *c, int32_t field)
{
    return tac_compilation_node(
        c->compilation,
        (tac_expr){TAC_NODE_FIELD, .kind = c->decider->fields[field].kind,
                   .value = tac_decider_field(c->compilation->schema, c->decider, field)});
}

const tac_expr *tac_decider_item(const tac_decider_compiler *c, int32_t field,
                                 const tac_expr *index)
{
    return tac_compilation_node(
        c->compilation,
        (tac_expr){TAC_NODE_ITEM, .kind = c->decider->fields[field].kind,
                   .value = tac_decider_field(c->compilation->schema, c->decider, field),
                   .operands = {NULL, index}});
}

const tac_expr *tac_decider_elapsed(const tac_decider_compiler *c, const tac_expr *since,
                                    const tac_expr *ticks)
{
    return tac_decider_op(c, TAC_OP_LESS_OR_EQUAL, ticks,
                          tac_decider_op(c, TAC_OP_SUBTRACT, tac_decider_tick(c), since));
}

const tac_expr *tac_decider_substitute(const tac_decider_compiler *c, const tac_expr *expr)
{
    for (int32_t local = 0; local < c->local_count; local++)
        expr = tac_replace_local(c->compilation, expr, local, c->locals[local]);
    return expr;
}

const tac_program *tac_decider_test(const tac_decider_compiler *c, const tac_expr *test)
{
    return test ? tac_compile_values(c->compilation, tac_decider_substitute(c, test), NULL, 0)
                : NULL;
}

const tac_program *tac_decider_value(const tac_decider_compiler *c, const tac_expr *value)
{
    value = tac_decider_substitute(c, value);
    return value ? tac_compile_values(c->compilation, NULL, &value, 1) : NULL;
}

static void note_locals(void *locals, const tac_expr *expr) { *(uint64_t *)locals |= expr->locals; }

const tac_program *tac_decider_effects(const tac_decider_compiler *c, const tac_effect *effects)
{
    uint64_t read = 0;
    if (!effects) return NULL;
    tac_effects_visit(effects, &(tac_visitor){note_locals, NULL, &read});
    for (int32_t local = c->local_count - 1; local >= 0; local--) {
        tac_effect let = {TAC_EFFECT_LET, .local_count = local, .value = c->locals[local],
                          .next = effects, .spot = effects->spot};
        if (read >> local & 1) effects = tac_arena_copy(c->compilation->arena, &let, 1, sizeof let);
    }
    return tac_compile_effects(c->compilation, effects);
}

tac_task_code tac_task_compile(const tac_decider_compiler *c, const tac_task *task)
{
    tac_task_code code = {task, tac_decider_effects(c, task->enter),
                          tac_decider_effects(c, task->during), tac_decider_effects(c, task->exit),
                          tac_decider_effects(c, task->done)};
    for (int word = 0; word < TAC_MAX_RUNS_WORDS; word++)
        code.runs_deciders |= (task->runs.words[word] & c->decider->nested.words[word]) != 0;
    return code;
}

tac_task_code tac_task_compile_polled(const tac_decider_compiler *c, const tac_task *task,
                                      int32_t since)
{
    const tac_expr *is_over = tac_decider_elapsed(c, tac_decider_own(c, since), task->duration);
    const tac_expr *test = tac_decider_or(c, tac_decider_or(c, task->fails, task->until), is_over);
    tac_task_code code = tac_task_compile(c, task);
    code.has_ended = tac_decider_test(c, task->instant ? tac_decider_number(c, true) : test);
    return code;
}
