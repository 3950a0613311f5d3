/* Warning of searches whose cost grows with the square of the number of entities, and of long loops
 * that many entities run. */
#include "content/loader/loader.h"
#include "logic/deciders/offers.h"
#include "logic/search/plan.h"

enum { FEW_ENTITIES = 8, LONG_LOOP = 1024 };

typedef struct entity_counts {
    tac_resolver *resolver;
    tac_rules *rules;
    int64_t *counts; /* by type: how many are placed, or INT32_MAX if more may be made */
} entity_counts;

static void note_creation(void *context, const tac_effect *effect)
{
    const entity_counts *c = context;
    if ((effect->kind != TAC_EFFECT_SPAWN && effect->kind != TAC_EFFECT_BECOME) || !effect->value)
        return;
    for (int32_t type = 0; type < c->rules->schema->types.count; type++)
        if (effect->value->node != TAC_NODE_CONSTANT || effect->value->value == type)
            c->counts[type] = INT32_MAX;
}

static void count_entities(entity_counts *c)
{
    const tac_rules *rules = c->rules;
    for (int32_t p = 0; p < rules->placement_count; p++) {
        const tac_placement *placement = &rules->placements[p];
        const tac_expr *count = placement->count;
        c->counts[placement->type] += !count                             ? 1
                                      : count->node == TAC_NODE_CONSTANT ? tac_max(count->value, 0)
                                                                         : INT32_MAX;
    }
    tac_rules_visit(rules, &(tac_visitor){NULL, note_creation, c});
}

/* A type that this scenario never makes counts as many, since another scenario may make many. */
static bool may_be_many(const entity_counts *c, int32_t type)
{
    const tac_rules *rules = c->rules;
    return type != TAC_WORLD_TYPE && type != rules->seat_type &&
           (!c->counts[type] || c->counts[type] > FEW_ENTITIES);
}

static bool has_many(const entity_counts *c, tac_source_set set)
{
    if (set.type) return may_be_many(c, set.type);
    const tac_component *component = &c->rules->schema->components.items[set.component];
    for (int32_t i = 0; set.component && i < component->type_count; i++)
        if (may_be_many(c, component->types[i])) return true;
    return false;
}

static void note_first_search(void *context, const tac_expr *expr)
{
    const tac_expr **first = context;
    if (!*first && tac_expr_is_search(expr)) *first = expr;
}

/* The planner may rewrite a search that leaves out one candidate. The first search in the rewritten
 * form is the one that every entity runs, so that one is judged. */
static bool is_quadratic(const entity_counts *c, const tac_expr *search)
{
    tac_compilation *compilation = &c->rules->compilation;
    if (search->has_shadowing) return !search->operands[TAC_SEARCH_RADIUS];
    const tac_expr *quicker = tac_search_without_exception(compilation, search);
    const tac_expr *asked = NULL;
    tac_expr_visit(quicker ? quicker : search, &(tac_visitor){note_first_search, NULL, &asked});
    return tac_plan_searches(compilation, &asked, 1).is_quadratic;
}

/* The most turns that a loop is known to be able to take, or 0 if that is not known. */
static int64_t most_turns(const entity_counts *c, const tac_expr *low, const tac_expr *high)
{
    if (high->node == TAC_NODE_CONSTANT && low->node == TAC_NODE_CONSTANT)
        return (int64_t)high->value - low->value;
    return high->node == TAC_NODE_FIELD ? c->rules->schema->fields.items[high->value].max : 0;
}

/* A loop over an entity's own list takes time in proportion to the state, so it is not warned of.
 */
static void check_loop(const entity_counts *c, const tac_expr *low, const tac_expr *high,
                       tac_source_span spot)
{
    const bool is_own = high->node == TAC_NODE_FIELD && !high->operands[0] &&
                        !c->rules->schema->fields.items[high->value].shared;
    const int64_t turns = most_turns(c, low, high);
    if (turns > LONG_LOOP && !is_own && spot.source)
        tac_mistakes_warning(c->resolver->report, spot,
                             "this loop is long: each entity that runs it goes through up to %d "
                             "items. Have one entity run it, and keep the result in a field",
                             (int32_t)turns);
}

static void check_expr(const entity_counts *c, const tac_expr *expr, bool is_asked_often);

static void check_operands(const entity_counts *c, const tac_expr *expr, bool is_asked_often)
{
    bool goes_through_many = tac_expr_is_loop(expr)
                                 ? most_turns(c, expr->operands[TAC_LOOP_LOW],
                                              expr->operands[TAC_LOOP_HIGH]) > FEW_ENTITIES
                                 : tac_expr_is_search(expr) && has_many(c, expr->source);
    for (int i = 0; i < TAC_OPERANDS; i++)
        check_expr(c, expr->operands[i],
                   is_asked_often ||
                       (goes_through_many && (i == TAC_SEARCH_FILTER || i == TAC_SEARCH_VALUE)));
}

static void check_expr(const entity_counts *c, const tac_expr *expr, bool is_asked_often)
{
    if (!expr || !expr->candidates) return;
    /* A loop that is the same for every entity runs once. */
    if (is_asked_often && tac_expr_is_loop(expr) && !tac_expr_is_uniform(expr))
        check_loop(c, expr->operands[TAC_LOOP_LOW], expr->operands[TAC_LOOP_HIGH], expr->spot);
    if (is_asked_often && tac_expr_is_search(expr) && has_many(c, expr->source) &&
        is_quadratic(c, expr))
        tac_mistakes_warning(
            c->resolver->report, expr->spot,
            "this search is quadratic: each entity that asks goes through every candidate. Limit "
            "it with `within`, match a value with `=`, or use `nearest`");
    check_operands(c, expr, is_asked_often);
}

static bool is_broadcast_to_many(const entity_counts *c, const tac_effect *effect)
{
    if (effect->kind != TAC_EFFECT_EMIT || effect->entity) return false;
    const tac_event_rule *event = &c->rules->events[effect->field];
    for (int32_t h = 0; h < event->handler_count; h++)
        if (!event->handlers[h].within &&
            has_many(c, (tac_source_set){(int16_t)event->handlers[h].component}))
            return true;
    return false;
}

static void check_effects(const entity_counts *c, const tac_effect *effects, bool is_asked_often)
{
    for (const tac_effect *effect = effects; effect; effect = effect->next) {
        const bool is_each = effect->kind == TAC_EFFECT_EACH;
        const bool is_loop = effect->kind == TAC_EFFECT_LOOP;
        const bool repeats = is_loop ? most_turns(c, effect->index, effect->count) > FEW_ENTITIES
                                     : is_each && has_many(c, effect->value->source);
        if (is_loop && is_asked_often) check_loop(c, effect->index, effect->count, effect->spot);
        if (is_each && repeats && is_asked_often && effect->value->calls &&
            effect->value->calls->is_quadratic)
            tac_mistakes_warning(
                c->resolver->report, effect->spot,
                "this <each> is quadratic: each entity that runs it goes through every candidate. "
                "Limit it with `within`, or match an entity with `=`");
        if (is_asked_often && is_broadcast_to_many(c, effect))
            tac_mistakes_warning(
                c->resolver->report, effect->spot,
                "this <emit> is quadratic: each entity that runs it is heard by every "
                "listener. Limit it with `within` on the handler, or send it `to` one");
        const tac_expr *parts[] = {effect->when, effect->entity, effect->index, effect->count,
                                   effect->owner};
        for (int32_t i = 0; i < TAC_COUNT(parts); i++) check_expr(c, parts[i], is_asked_often);
        (is_each ? check_operands : check_expr)(c, effect->value, is_asked_often);
        for (int32_t i = 0; i < effect->argument_count; i++)
            check_expr(c, effect->arguments[i], is_asked_often);
        check_effects(c, effect->body, is_asked_often || repeats);
        check_effects(c, effect->otherwise, is_asked_often);
        if (effect->continuation)
            check_effects(c, effect->continuation->effects, is_asked_often || effect->count);
    }
}

static void check_offers(const entity_counts *c, const tac_goap *goap)
{
    for (const tac_goap_action *step = goap->steps; step < goap->steps + goap->action_count; step++)
        if (step->offers && !step->offers->operands[TAC_SEARCH_RADIUS] &&
            has_many(c, step->offers->source) &&
            (!step->offer_plan || tac_offer_tries_all(step->offer_plan)))
            tac_mistakes_warning(
                c->resolver->report, step->offers->spot,
                "this action is quadratic: each agent that plans tries every object that offers "
                "it. Limit it with `within`, or keep its cost to the distance and fields of the "
                "object, added or multiplied");
}

static void check_stage(const entity_counts *c, const tac_stage *stage)
{
    const tac_component *component = &c->rules->schema->components.items[stage->component];
    const tac_decider *decider = stage->decider;
    const tac_program *previous = NULL;
    bool is_many = false;
    /* A computer player's own types are not checked: it runs seldom, and each seat has only one. */
    if (c->rules->computer.imagined && c->rules->computer.imagined[component->types[0]]) return;
    for (int32_t i = 0; i < component->type_count; i++) {
        const tac_program *rule = stage->activations[i].rule;
        if (!may_be_many(c, component->types[i])) continue;
        if (rule && rule != previous) check_expr(c, rule->rule, true);
        previous = rule;
        is_many = true;
    }
    if (stage->effects) check_effects(c, stage->effects->effects, is_many);
    for (int32_t i = 0; decider && i < decider->expr_count; i++)
        check_expr(c, decider->exprs[i], is_many);
    for (int32_t i = 0; decider && i < decider->effect_count; i++)
        check_effects(c, decider->effects[i], is_many);
    if (is_many && decider && decider->class == &tac_goap_class) check_offers(c, decider->data);
}

void tac_check_costs(tac_loader *loader)
{
    tac_rules *rules = &loader->model->rules;
    entity_counts c = {loader->resolver, rules,
                       tac_allocate((size_t)rules->schema->types.count, sizeof(int64_t))};
    count_entities(&c);
    for (int32_t s = 0; s < rules->stage_count; s++)
        if (rules->stages[s].component >= 0) check_stage(&c, &rules->stages[s]);
    for (const tac_event_rule *event = rules->events; event < rules->events + rules->event_count;
         event++)
        for (int32_t h = 0; h < event->handler_count; h++)
            check_effects(&c, event->handlers[h].effect,
                          has_many(&c, (tac_source_set){(int16_t)event->handlers[h].component}));
    for (int32_t kind = 0; kind < rules->schema->commands.count; kind++)
        check_effects(&c, rules->commands[kind].effects,
                      rules->schema->commands.items[kind].max_units > FEW_ENTITIES);
    free(c.counts);
}
