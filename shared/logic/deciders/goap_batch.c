/* The batched form of the planning decider. An agent for which nothing has changed only performs
 * its action's <during>. The others are left to goap.c. */
#include "logic/deciders/batch.h"
#include "logic/deciders/goap.h"

typedef struct goap_code {
    const tac_program *needs_review; /* whatever the running action's own tests say */
    const tac_program *is_steady;
    const tac_task_code *actions;
    bool has_during;
} goap_code;

static const tac_expr *make_needs_review(const tac_decider_compiler *c, const tac_expr *object)
{
    const tac_goap *goap = c->decider->data;
    const tac_expr *retry = tac_decider_own(c, TAC_GOAP_RETRY);
    const tac_expr *any = tac_decider_or(
        c,
        tac_decider_and(c, retry,
                        tac_decider_op(c, TAC_OP_LESS_OR_EQUAL, retry, tac_decider_tick(c))),
        tac_decider_and(c, tac_decider_own(c, TAC_GOAP_GOAL),
                        tac_decider_not(c, tac_decider_own(c, TAC_GOAP_PLAN))));
    for (int32_t w = 0; w < goap->words; w++)
        any = tac_decider_or(c, any,
                             tac_decider_op(c, TAC_OP_NOT_EQUAL,
                                            tac_decider_own(c, TAC_GOAP_FACTS + w),
                                            tac_decider_own(c, goap->checked_field + w)));
    if (!goap->has_offers) return any;
    const tac_expr *type =
        tac_compilation_node(c->compilation, (tac_expr){TAC_NODE_TYPE, .operands = {object}});
    return tac_decider_or(
        c, any,
        tac_decider_and(c, tac_decider_and(c, tac_decider_own(c, TAC_GOAP_OBJECTS), object),
                        tac_decider_not(c, type)));
}

/* Tests that the agent has the plan that it wants, and is in the middle of a step or has nothing to
 * do. */
static const tac_expr *make_is_steady(const tac_decider_compiler *c)
{
    const tac_expr *is_idle = tac_decider_not(c, tac_decider_own(c, TAC_GOAP_PLAN));
    for (int32_t word = 0; 32 * word < c->decider->named_count; word++)
        is_idle = tac_decider_and(
            c, is_idle, tac_decider_not(c, tac_decider_own(c, c->decider->runs_field + word)));
    return tac_decider_and(
        c,
        tac_decider_and(c, tac_decider_not(c, tac_decider_own(c, TAC_GOAP_WAITING)),
                        tac_decider_op(c, TAC_OP_EQUAL, tac_decider_own(c, TAC_GOAP_WANTED),
                                       tac_decider_own(c, TAC_GOAP_GOAL))),
        tac_decider_or(c, tac_decider_own(c, TAC_GOAP_ACTION), is_idle));
}

const void *tac_goap_compile(tac_decider_compiler *c)
{
    const tac_goap *goap = c->decider->data;
    goap_code *code = TAC_ARENA_NEW(c->compilation->arena, goap_code, 1);
    tac_task_code *actions =
        TAC_ARENA_NEW(c->compilation->arena, tac_task_code, goap->action_count);
    const tac_expr *object = tac_decider_item(c, TAC_GOAP_OBJECTS, tac_decider_number(c, 0));
    *code = (goap_code){tac_decider_test(c, make_needs_review(c, object)),
                        tac_decider_test(c, make_is_steady(c)), actions};
    c->locals[c->local_count++] = object;
    for (int32_t a = 0; a < goap->action_count; a++) {
        actions[a] = tac_task_compile_polled(c, &goap->steps[a].task, TAC_GOAP_SINCE);
        code->has_during |= actions[a].during != NULL;
    }
    return code;
}

bool tac_goap_is_consistent(const tac_agent *agent)
{
    const tac_goap *goap = agent->decider->data;
    int32_t action = tac_agent_get(agent, TAC_GOAP_ACTION);
    return action >= 0 && action <= goap->action_count &&
           tac_agent_get(agent, TAC_GOAP_SINCE) >= 0 &&
           (goap->has_offers || !tac_agent_get(agent, TAC_GOAP_OBJECTS)) &&
           (!action || tac_agent_allows(agent, &goap->steps[action - 1].task.runs));
}

static tac_bits **by_action(const tac_agent_batch *batch, const tac_bits *rows)
{
    return tac_select_by_value(&batch->range, rows,
                               tac_agents_column(batch, TAC_GOAP_ACTION)->values,
                               ((const tac_goap *)batch->agent.decider->data)->action_count + 1);
}

const tac_bits *tac_goap_review_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const goap_code *code = batch->agent.decider->code;
    tac_bits *changing = tac_select_where(range, rows, code->needs_review);
    tac_bits **doing = by_action(batch, tac_select_except(range, rows, changing));
    for (int32_t a = 0; a < ((const tac_goap *)batch->agent.decider->data)->action_count; a++)
        if (doing[a + 1])
            tac_selection_add(range, changing,
                              tac_select_where(range, doing[a + 1], code->actions[a].has_ended));
    return changing;
}

const tac_bits *tac_goap_act_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const goap_code *code = batch->agent.decider->code;
    const tac_bits *steady = tac_select_where(range, rows, code->is_steady);
    tac_bits **doing = code->has_during ? by_action(batch, steady) : NULL;
    for (int32_t a = 0; doing && a < ((const tac_goap *)batch->agent.decider->data)->action_count;
         a++)
        if (doing[a + 1]) tac_selection_perform(range, doing[a + 1], code->actions[a].during);
    return tac_select_except(range, rows, steady);
}

const tac_bits *tac_goap_halt_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const goap_code *code = batch->agent.decider->code;
    tac_bits **doing = by_action(batch, rows);
    for (int32_t a = 0; a < ((const tac_goap *)batch->agent.decider->data)->action_count; a++)
        if (doing[a + 1]) tac_agents_stop(batch, &code->actions[a], doing[a + 1]);
    tac_agents_set(batch, rows, TAC_GOAP_ACTION, 0);
    return rows;
}
