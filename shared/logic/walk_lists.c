/* The tree walker's loops over lists and ranges, and its shuffles and sorts. */
#include "logic/lists.h"
#include "logic/walk.h"

tac_long tac_evaluate_loop(tac_scope *scope, const tac_expr *loop)
{
    const int32_t low = tac_evaluate(scope, loop->operands[TAC_LOOP_LOW]);
    const int32_t high = tac_evaluate(scope, loop->operands[TAC_LOOP_HIGH]);
    const tac_expr *term = loop->operands[TAC_SEARCH_VALUE];
    tac_loop_result result = {0};
    for (int32_t count = low; count < high; count++) {
        scope->locals[loop->value] = count;
        if (tac_evaluate_or(scope, loop->operands[TAC_SEARCH_FILTER], true))
            tac_loop_result_add(&result, count, term ? tac_evaluate_long(scope, term) : 1);
    }
    return tac_loop_result_of(loop, result);
}

/* Pushes the effect's arguments for each index of its list on the machine's `found` stack. */
static void tabulate(tac_scope *scope, const tac_effect *effect, int32_t count)
{
    for (int32_t index = 0; index < count; index++) {
        scope->locals[effect->local_count] = index;
        for (int32_t a = 0; a < effect->argument_count; a++) {
            const int32_t value = tac_evaluate(scope, effect->arguments[a]);
            TAC_APPEND(scope->run->vm.found, value);
        }
    }
}

void tac_perform_loop(tac_scope *scope, const tac_effect *effect)
{
    tac_ints *table = &scope->run->vm.found;
    const int32_t first = table->count;
    const int32_t low = tac_evaluate(scope, effect->index);
    const int32_t high = tac_evaluate(scope, effect->count);
    if (effect->copies) tabulate(scope, effect, high);
    for (int32_t count = low, next = first; count < high; count++) {
        scope->locals[effect->local_count] = count;
        for (int32_t a = 0; a < effect->argument_count; a++)
            scope->locals[effect->local_count + 1 + a] =
                effect->copies ? table->items[next++] : tac_evaluate(scope, effect->arguments[a]);
        tac_perform(scope, effect->body);
    }
    table->count = first;
}

void tac_perform_reorder(tac_scope *scope, const tac_effect *effect)
{
    TAC_ASSERT(scope->direct || !effect->entity);
    tac_run *run = scope->run;
    const tac_place *place =
        tac_world_locate(run->world, tac_evaluate_or(scope, effect->entity, scope->self));
    const int32_t count = tac_evaluate(scope, effect->count);
    if (!place || !count) return;
    for (const tac_effect *write = effect->body; scope->direct && write; write = write->next)
        tac_journal_save_field(&run->journal, run->world, place->id, write->field);
    if (effect->kind == TAC_EFFECT_SHUFFLE) {
        int32_t draws[2];
        for (int i = 0; i < 2; i++) draws[i] = tac_evaluate(scope, effect->arguments[i]);
        tac_lists_shuffle(run, effect, *place, count, draws);
    } else {
        const int32_t first = run->vm.found.count;
        tabulate(scope, effect, count);
        tac_lists_sort(run, effect, *place, count,
                       effect->argument_count ? run->vm.found.items + first : NULL);
        run->vm.found.count = first;
    }
    for (const tac_effect *write = effect->body; scope->direct && write; write = write->next)
        tac_indexes_note_write(run, place->id, write->field);
}
