/* Finds whether a game can move an entity, or change its owner, after fog has been worked out for
 * the tick. Those who saw the entity before would then see where it went. */
#include "logic/continuations.h"
#include "logic/revision.h"
#include "logic/rules.h"

typedef struct survey {
    const tac_rules *rules;
    int32_t moves;     /* writes to a Position, apart from a new entity's first values */
    bool moves_at_end; /* something does so when the tick's spawns and changes are applied */
} survey;

static bool is_position(const tac_rules *rules, int32_t field)
{
    return field >= 0 && (field == rules->position[0] || field == rules->position[1]);
}

static void count_move(void *context, const tac_effect *effect)
{
    survey *s = context;
    s->moves += effect->kind == TAC_EFFECT_WRITE && is_position(s->rules, effect->field);
}

static int32_t count_moves(const tac_rules *rules, const tac_effect *effects)
{
    survey s = {rules};
    tac_effects_visit(effects, &(tac_visitor){.effect = count_move, .context = &s});
    return s.moves;
}

static void consider(void *context, const tac_effect *effect)
{
    survey *s = context;
    count_move(s, effect);
    if (effect->kind == TAC_EFFECT_SPAWN) s->moves -= count_moves(s->rules, effect->body);
    if (effect->kind == TAC_EFFECT_BECOME)
        s->moves_at_end |= effect->owner || count_moves(s->rules, effect->body);
    if (effect->continuation)
        s->moves_at_end |= count_moves(s->rules, effect->continuation->effects) > 0;
}

static survey survey_stage(const tac_rules *rules, const tac_stage *stage)
{
    survey s = {rules};
    const tac_visitor visitor = {.effect = consider, .context = &s};
    if (stage->component >= 0) tac_stage_visit(stage, &visitor);
    for (int32_t e = 0; stage->component < 0 && e < rules->event_count; e++) {
        const tac_event_rule *event = &rules->events[e];
        for (int32_t h = 0; event->phase == stage->phase && h < event->handler_count; h++)
            tac_effects_visit(event->handlers[h].effect, &visitor);
    }
    for (int32_t u = 0; stage->native && u < stage->native->use_count; u++) {
        const tac_access access = stage->native->uses[u].access;
        s.moves += is_position(rules, stage->uses[u]) &&
                   (access == TAC_WRITE || access == TAC_WRITE_OTHERS);
    }
    return s;
}

void tac_rules_find_late_moves(tac_rules *rules)
{
    const tac_schema *schema = rules->schema;
    if (!schema->has_fog || rules->revision == TAC_RULES_1_0) return;
    const int32_t fog = rules->stage_of[schema->fields.items[schema->fog_field].component];
    for (int32_t number = 0; fog >= 0 && number < rules->stage_count; number++) {
        const survey s = survey_stage(rules, &rules->stages[number]);
        if (s.moves_at_end || (number > fog && s.moves > 0))
            rules->repeated_fog = &rules->stages[fog];
    }
}
