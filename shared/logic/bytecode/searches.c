/* Compiles searches. One instruction also answers the later searches that are sure to be evaluated,
 * if they are over the same candidates and for the same rows. */
#include "logic/bytecode/compiler.h"
#include "logic/bytecode/hazards.h"
#include "logic/search/plan.h"

enum { EFFECTS_AHEAD = 32, NODES_AHEAD = 4096 }; /* these bound the time to compile */

typedef struct shared_pass {
    tac_compiler *compiler;
    const tac_expr *searches[TAC_MAX_AGGREGATES];
    int32_t count;
    uint64_t written_fields; /* on self, between the first search and the one being considered */
    int32_t local_count;     /* the locals that keep their values between those two */
    int32_t nodes_left;
} shared_pass;

static bool are_in_scope(uint64_t locals, int32_t local_count)
{
    return local_count == TAC_MAX_LOCALS || !(locals >> local_count);
}

static void consider(shared_pass *pass, const tac_expr *search)
{
    tac_compiler *c = pass->compiler;
    bool is_ready = !(search->own_fields & pass->written_fields) &&
                    are_in_scope(search->locals, pass->local_count);
    if (!is_ready || pass->count == TAC_MAX_AGGREGATES ||
        tac_find_known(c, search, search->is_long, c->ahead_mask))
        return;
    for (int32_t i = 0; i < pass->count; i++)
        if (tac_expr_equal(pass->searches[i], search)) return;
    if (tac_searches_can_share(c->shared, pass->searches[0], search))
        pass->searches[pass->count++] = search;
}

/* Looks for searches that can join the pass, in the operands that are always evaluated. */
static void look_in(shared_pass *pass, const tac_expr *expr)
{
    if (!expr || !expr->has_search || pass->nodes_left-- <= 0) return;
    if (tac_expr_is_search(expr)) {
        consider(pass, expr);
        return;
    }
    bool branches = tac_expr_is_op(expr, TAC_OP_SELECT) || tac_expr_is_op(expr, TAC_OP_AND) ||
                    tac_expr_is_op(expr, TAC_OP_OR) || tac_expr_is_loop(expr);
    for (int i = 0; i < (branches ? 1 : TAC_OPERANDS); i++) look_in(pass, expr->operands[i]);
}

static void look_ahead(shared_pass *pass)
{
    const tac_compiler *c = pass->compiler;
    for (int32_t i = 0; i < tac_min(c->ahead_value_count, EFFECTS_AHEAD); i++)
        look_in(pass, c->ahead_values[i]);
    const tac_effect *effect = c->ahead_effects;
    for (int32_t i = 0; effect && i < EFFECTS_AHEAD; i++, effect = effect->next) {
        pass->local_count = tac_min(pass->local_count, effect->local_count);
        bool is_plain = effect->kind == TAC_EFFECT_WRITE || effect->kind == TAC_EFFECT_LET;
        look_in(pass, effect->when ? effect->when : is_plain ? effect->value : NULL);
        tac_effect alone = *effect;
        alone.next = NULL;
        pass->written_fields |= tac_own_writes(&alone);
    }
}

typedef struct half_search {
    const tac_compiler *compiler;
    const tac_expr *sum, *found;
    int32_t nodes_left;
} half_search;

/* Two sums with one site go through the same candidates, unless a rewriting has told them apart. */
static bool is_other_half(const tac_compiler *c, const tac_expr *sum, const tac_expr *other)
{
    if (other->node != sum->node || other->site != sum->site || other->value != sum->value ||
        other->has_shadowing)
        return false;
    for (int i = 0; i < TAC_OPERANDS; i++)
        if (tac_expr_equal(other->operands[i], sum->operands[i]) == (i == TAC_SEARCH_VALUE))
            return false;
    return are_in_scope(other->locals & ~sum->locals, c->local_count);
}

static void look_for_half(half_search *s, const tac_expr *expr)
{
    if (!expr || !expr->candidates || s->found || s->nodes_left-- <= 0) return;
    if (is_other_half(s->compiler, s->sum, expr)) s->found = expr;
    for (int i = 0; i < TAC_OPERANDS; i++) look_for_half(s, expr->operands[i]);
}

static void look_in_effect(half_search *s, const tac_effect *effect)
{
    const tac_expr *parts[] = {effect->when,  effect->entity, effect->index,
                               effect->value, effect->count,  effect->owner};
    for (int32_t i = 0; i < TAC_COUNT(parts); i++) look_for_half(s, parts[i]);
    for (int32_t a = 0; a < effect->argument_count; a++) look_for_half(s, effect->arguments[a]);
    if (effect->kind != TAC_EFFECT_SPAWN && effect->kind != TAC_EFFECT_BECOME) return;
    for (const tac_effect *write = effect->body; write; write = write->next)
        look_for_half(s, write->value);
}

/* A vector's two halves are in one effect, or in two that follow one another. */
const tac_expr *tac_find_other_half(const tac_compiler *c, const tac_expr *sum, int32_t mask)
{
    if (!sum->site) return NULL;
    half_search s = {c, sum, .nodes_left = NODES_AHEAD};
    for (int32_t i = 0; i < c->ahead_value_count; i++) look_for_half(&s, c->ahead_values[i]);
    if (c->ahead_effects) look_in_effect(&s, c->ahead_effects);
    if (c->ahead_effects && c->ahead_effects->next) look_in_effect(&s, c->ahead_effects->next);
    return s.found && !tac_find_known(c, s.found, s.found->is_long, mask) ? s.found : NULL;
}

tac_halves tac_emit_search(tac_compiler *c, const tac_expr *search, int32_t mask)
{
    TAC_ASSERT(tac_expr_is_search(search));
    if (search->has_shadowing) {
        int32_t out = tac_new_register(c);
        tac_emit_walk(
            c, (tac_instruction){TAC_CODE_EVALUATE, .slots = {out, .mask = mask}, .expr = search},
            search->locals, search->value);
        return (tac_halves){out};
    }
    const tac_expr *quicker = tac_search_without_exception(c->shared, search);
    if (quicker) return tac_emit_halves(c, quicker, mask);

    shared_pass pass = {c, {search}, 1, .local_count = c->local_count, .nodes_left = NODES_AHEAD};
    const tac_expr *other_half = tac_find_other_half(c, search, mask);
    if (other_half && tac_searches_can_share(c->shared, search, other_half))
        pass.searches[pass.count++] = other_half;
    if (mask == c->ahead_mask) look_ahead(&pass);
    tac_search_call call = tac_plan_searches(c->shared, pass.searches, pass.count);
    tac_instruction instruction = {TAC_CODE_SEARCH,
                                   .slots.mask = tac_emit_test(c, call.guard, mask),
                                   .arguments = tac_new_slot_list(c, call.search->input_count),
                                   .results = tac_new_slot_list(c, call.search->answer_count),
                                   .argument_count = call.search->input_count,
                                   .result_count = call.search->answer_count,
                                   .search = call.search,
                                   .spot = search->spot};
    for (int32_t i = 0; i < instruction.argument_count; i++)
        instruction.arguments[i] = tac_emit_value(c, call.inputs[i], instruction.slots.mask);
    int32_t *results = instruction.results;
    for (int32_t i = 0; i < instruction.result_count; i++)
        results[i] = i < pass.count ? tac_new_register(c) : tac_new_carry(c);
    tac_emit(c, instruction);
    tac_halves answer = {0};
    for (int32_t i = pass.count - 1; i >= 0; i--) {
        answer = (tac_halves){results[i], pass.searches[i]->is_long ? results[pass.count + i] : 0};
        if (i)
            TAC_APPEND(c->known,
                       (tac_known_value){pass.searches[i], answer.low, answer.carry, mask});
    }
    return answer;
}
