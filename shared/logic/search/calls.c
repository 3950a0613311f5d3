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

void tac_rules_plan_searches(tac_rules *rules)
{
    tac_rules_visit(rules, &(tac_visitor){plan_search, plan_each, &rules->compilation});
}
