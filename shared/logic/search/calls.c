/* Plans every search of a game for the tree walker, which asks for one entity at a time. */
#include "logic/rules.h"
#include "logic/search/plan.h"

static void plan_search(void *compilation, const tac_expr *expr)
{
    if (tac_expr_is_search(expr) && !expr->has_shadowing) tac_plan_searches(compilation, &expr, 1);
}

/* Nothing has run yet, so the loader's trees may still be changed. */
static void plan_each(void *compilation, const tac_effect *effect)
{
    if (effect->kind != TAC_EFFECT_EACH || effect->value->calls || effect->value->has_shadowing)
        return;
    tac_search_call *calls =
        TAC_ARENA_NEW(((tac_compilation *)compilation)->arena, tac_search_call, 2);
    for (int direct = 0; direct < 2; direct++)
        calls[direct] = tac_plan_each(compilation, effect, direct);
    ((tac_expr *)effect->value)->calls = calls;
}

static void note_write(void *fields, const tac_effect *effect)
{
    if (effect->kind == TAC_EFFECT_WRITE) *(uint64_t *)fields |= tac_field_bit(effect->field);
}

/* Positions are always in the index, so they do not count as volatile. */
static void plan_commands(tac_rules *rules, const tac_visitor *planner)
{
    uint64_t *live = &rules->compilation.volatile_fields;
    tac_rules_visit_commands(rules, &(tac_visitor){NULL, note_write, live});
    *live &= ~(tac_field_bit(rules->position[0]) | tac_field_bit(rules->position[1]));
    tac_rules_visit_commands(rules, planner);
    *live = 0;
}

void tac_rules_plan_searches(tac_rules *rules)
{
    const tac_visitor planner = {plan_search, plan_each, &rules->compilation};
    plan_commands(rules, &planner);
    tac_rules_visit(rules, &planner);
}
