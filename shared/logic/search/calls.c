/* Planning every search of a game for the tree walker, which asks for one entity at a time. */
#include "logic/rules.h"
#include "logic/search/plan.h"

/* The trees are the loader's own, and nothing has run yet. */
static void keep_calls(tac_compilation *compilation, const tac_expr *search,
                       const tac_search_call *calls, size_t count)
{
    ((tac_expr *)search)->calls = tac_arena_copy(compilation->arena, calls, count, sizeof *calls);
}

static void plan_search(void *compilation, const tac_expr *expr)
{
    if (!tac_expr_is_search(expr) || expr->calls || expr->has_shadowing) return;
    tac_search_call call = tac_plan_searches(compilation, &expr, 1);
    keep_calls(compilation, expr, &call, 1);
}

static void plan_each(void *compilation, const tac_effect *effect)
{
    if (effect->kind != TAC_EFFECT_EACH || effect->value->calls || effect->value->has_shadowing)
        return;
    tac_search_call calls[2];
    for (int direct = 0; direct < 2; direct++)
        calls[direct] = tac_plan_each(compilation, effect, direct);
    keep_calls(compilation, effect->value, calls, 2);
}

static void visit_command(const tac_rules *rules, const tac_command_rule *command,
                          const tac_visitor *visitor)
{
    for (int32_t r = 0; r < command->requirement_count; r++)
        tac_expr_visit(command->requirements[r].test, visitor);
    for (const tac_macro_step *step = command->steps;
         step && step < command->steps + command->step_count; step++)
        for (int32_t a = 0; a < rules->schema->commands.items[step->kind].argument_count; a++)
            tac_expr_visit(step->arguments[a], visitor);
    tac_effects_visit(command->effects, visitor);
}

void tac_rules_plan_searches(tac_rules *rules)
{
    const tac_visitor visitor = {plan_search, plan_each, &rules->compilation};
    for (const tac_stage *stage = rules->stages; stage < rules->stages + rules->stage_count;
         stage++) {
        if (stage->component < 0) continue;
        tac_stage_visit_rules(rules, stage, &visitor);
        tac_stage_visit(stage, &visitor);
    }
    for (int32_t e = 0; e < rules->event_count; e++) {
        for (int32_t h = 0; h < rules->events[e].handler_count; h++) {
            tac_effects_visit(rules->events[e].handlers[h].effect, &visitor);
            tac_expr_visit(rules->events[e].handlers[h].within, &visitor);
        }
    }
    for (int32_t kind = 0; kind < rules->schema->commands.count; kind++)
        visit_command(rules, &rules->commands[kind], &visitor);
    for (int32_t p = 0; p < rules->placement_count; p++)
        tac_effects_visit(rules->placements[p].values, &visitor);
    tac_effects_visit(rules->opening, &visitor);
}
