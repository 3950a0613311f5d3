/* Calls a visitor for all the trees of a stage, or of a whole game. */
#include "logic/rules.h"

void tac_stage_visit(const tac_stage *stage, const tac_visitor *visitor)
{
    if (stage->effects) tac_effects_visit(stage->effects->effects, visitor);
    for (int32_t i = 0; stage->decider && i < stage->decider->expr_count; i++)
        tac_expr_visit(stage->decider->exprs[i], visitor);
    for (int32_t i = 0; stage->decider && i < stage->decider->effect_count; i++)
        tac_effects_visit(stage->decider->effects[i], visitor);
}

void tac_stage_visit_rules(const tac_rules *rules, const tac_stage *stage,
                           const tac_visitor *visitor)
{
    const tac_program *previous = NULL;
    for (int32_t i = 0; i < rules->schema->components.items[stage->component].type_count; i++) {
        const tac_program *rule = stage->activations[i].rule;
        if (rule && rule != previous) tac_expr_visit(rule->rule, visitor);
        previous = rule;
    }
}

void tac_rules_visit_command(const tac_rules *rules, int32_t kind, const tac_visitor *visitor)
{
    const tac_command_rule *command = &rules->commands[kind];
    for (int32_t r = 0; r < command->requirement_count; r++)
        tac_expr_visit(command->requirements[r].test, visitor);
    for (const tac_macro_step *step = command->steps;
         step && step < command->steps + command->step_count; step++)
        for (int32_t a = 0; a < rules->schema->commands.items[step->kind].argument_count; a++)
            tac_expr_visit(step->arguments[a], visitor);
    tac_effects_visit(command->effects, visitor);
}

void tac_rules_visit_commands(const tac_rules *rules, const tac_visitor *visitor)
{
    for (int32_t kind = 0; kind < rules->schema->commands.count; kind++)
        tac_rules_visit_command(rules, kind, visitor);
}

void tac_rules_visit(const tac_rules *rules, const tac_visitor *visitor)
{
    for (const tac_stage *stage = rules->stages; stage < rules->stages + rules->stage_count;
         stage++) {
        if (stage->component < 0) continue;
        tac_stage_visit_rules(rules, stage, visitor);
        tac_stage_visit(stage, visitor);
    }
    for (int32_t e = 0; e < rules->event_count; e++) {
        for (int32_t h = 0; h < rules->events[e].handler_count; h++) {
            tac_effects_visit(rules->events[e].handlers[h].effect, visitor);
            tac_expr_visit(rules->events[e].handlers[h].within, visitor);
        }
    }
    tac_rules_visit_commands(rules, visitor);
    for (int32_t p = 0; p < rules->placement_count; p++) {
        tac_effects_visit(rules->placements[p].values, visitor);
        tac_effects_visit(rules->placements[p].effects, visitor);
    }
    tac_effects_visit(rules->opening, visitor);
}
