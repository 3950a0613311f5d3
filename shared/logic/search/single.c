/* Answers a planned search for a single seeker, for commands and whatever else goes row by row. */
#include "logic/search/join.h"

#include "base/sort.h"

tac_seekers tac_one_seeker(tac_scope *scope, const tac_search_call *call)
{
    tac_stack *stack = &scope->run->vm.stack;
    tac_operand *inputs = TAC_STACK_NEW(stack, tac_operand, call->search->input_count);
    for (int32_t n = 0; n < call->search->input_count; n++) {
        int32_t value = tac_evaluate(scope, call->inputs[n]);
        inputs[n] = (tac_operand){TAC_STACK_NEW(stack, int32_t, TAC_STRIDE), 0};
        for (int32_t lane = 0; lane < TAC_STRIDE; lane++) inputs[n].values[lane] = value;
    }
    return (tac_seekers){inputs, 1};
}

tac_long tac_search_answer_for(tac_scope *scope, const tac_search_call *call)
{
    tac_stack_mark mark = scope->run->vm.stack.top;
    int32_t answer = 0;
    int32_t carry = 0;
    TAC_ASSERT(call->search->aggregate_count == 1 && call->search->answer_count <= 2);
    if (tac_evaluate_or(scope, call->guard, true))
        tac_search_answer(scope->run, call->search, tac_one_seeker(scope, call),
                          (int32_t *[]){&answer, &carry});
    scope->run->vm.stack.top = mark;
    return tac_long_join(answer, carry);
}

static void push_found(void *context, const int32_t *seekers, const tac_entity *ids, int32_t count)
{
    (void)seekers;
    TAC_EXTEND(*(tac_ints *)context, ids, count);
}

int32_t tac_search_list_for(tac_scope *scope, const tac_search_call *call)
{
    tac_run *run = scope->run;
    tac_stack_mark mark = run->vm.stack.top;
    int32_t first = run->vm.found.count;
    if (tac_evaluate_or(scope, call->guard, true))
        tac_search_list(run, call->search, tac_one_seeker(scope, call), push_found, &run->vm.found);
    if (run->vm.found.count > first)
        tac_sort_ints(run->vm.found.items + first, run->vm.found.count - first, &run->vm.scratch);
    run->vm.stack.top = mark;
    return first;
}
