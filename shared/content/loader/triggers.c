/* Reading a scenario's triggers. Together they become one component of the world, which runs
 * last. */
#include "content/loader/effects.h"

/* The default for how many entities inside its area a trigger remembers. Any entity past the limit
 * would seem to enter again on every tick. */
static int32_t usual_most_inside(const tac_resolver *resolver)
{
    return resolver->model->rules.revision == TAC_RULES_1_0 ? 256 : 65536;
}

/* Each trigger has the first two of these fields. A trigger for an area has the third as well. One
 * that has steps then has two more, for them. */
enum { FIRED, HELD, INSIDE };
enum { STEP, DUE, STEP_FIELDS };

/* The field `step` is the number of the step that is waiting, from 1; or one of these. */
enum { IDLE = 0, JUST_FIRED = -1 };

static const tac_xml *first_step(const tac_xml *trigger)
{
    TAC_EACH_CHILD(child, trigger)
        if (child->element == TAC_XML_STEP) return child;
    return NULL;
}

static const tac_field_decl *step_fields(const tac_xml *trigger, const tac_field_decl *fields)
{
    return fields + INSIDE + (tac_xml_get(trigger, "enters").text != NULL);
}

/* The triggers of every scenario are checked, but only those of the chosen one are given to the
 * world. */
void tac_declare_triggers(tac_loader *loader)
{
    tac_resolver *resolver = loader->resolver;
    tac_nodes scenarios = loader->declarations[TAC_XML_SCENARIO];
    for (int32_t s = 0; s < scenarios.count && loader->model->components.count < TAC_MAX_COMPONENTS;
         s++) {
        bool chosen = scenarios.items[s] == loader->scenario;
        tac_component_decl *component = NULL;
        int32_t number = 0;
        TAC_EACH_CHILD(node, scenarios.items[s]) {
            if (node->element != TAC_XML_TRIGGER) continue;
            if (!component)
                component = tac_add_component(
                    resolver, (tac_text){chosen ? TAC_TRIGGERS_NAME
                                                : tac_format_name(resolver, "triggers-%d", s)});
            component->node = scenarios.items[s];
            component->phase = TAC_PHASE_EVENTS;
            component->used = true;
            component->on_world = chosen;
            tac_add_hidden_field(resolver, component,
                                 tac_format_name(resolver, "fired%d", ++number), TAC_BOOL, 0);
            tac_add_hidden_field(resolver, component, tac_format_name(resolver, "held%d", number),
                                 TAC_BOOL, 0);
            if (tac_xml_get(node, "enters").text)
                tac_add_hidden_field(resolver, component,
                                     tac_format_name(resolver, "inside%d", number), TAC_ENTITY,
                                     tac_read_int(resolver, node, "max", 1, TAC_MAX_ENTITIES,
                                                  usual_most_inside(resolver)));
            if (!first_step(node)) continue;
            tac_add_hidden_field(resolver, component, tac_format_name(resolver, "step%d", number),
                                 TAC_INT, 0);
            tac_add_hidden_field(resolver, component, tac_format_name(resolver, "due%d", number),
                                 TAC_INT, 0);
        }
    }
}

static const tac_expr *negation(tac_resolver *resolver, const tac_expr *test)
{
    return tac_make_test(resolver, TAC_OP_EQUAL, test,
                         tac_expr_constant(resolver->arena, TAC_BOOL, false));
}

/* --- Steps. */

static const tac_expr *is_at(tac_resolver *resolver, const tac_field_decl *fields, int32_t step)
{
    return tac_make_test(resolver, TAC_OP_EQUAL,
                         tac_make_field(resolver, NULL, fields[STEP].number),
                         tac_make_int(resolver, step));
}

/* Adds the writes that begin the wait for a step, or that end the sequence if `step` is NULL. */
static void go_to_step(tac_environment *env, const tac_field_decl *fields, const tac_xml *step,
                       int32_t number, tac_source_span spot, tac_chain *chain)
{
    tac_resolver *resolver = env->resolver;
    const tac_expr *tick = tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0);
    const tac_expr *after = step ? tac_parse_attribute(env, step, "after", TAC_INT) : NULL;
    /* The deadline stops at the greatest int, so that a very long wait does not wrap into the past.
     */
    const tac_expr *most =
        tac_make_op(resolver, TAC_OP_SUBTRACT, TAC_INT, tac_make_int(resolver, INT32_MAX), tick);
    const tac_expr *due = tac_make_op(resolver, TAC_OP_ADD, TAC_INT, tick,
                                      tac_make_op(resolver, TAC_OP_MIN, TAC_INT, after, most));
    tac_chain_add(
        resolver, chain,
        tac_make_set(env, fields[DUE].number, due ? due : tac_make_int(resolver, 0), spot));
    tac_chain_add(
        resolver, chain,
        tac_make_set(env, fields[STEP].number, tac_make_int(resolver, step ? number : IDLE), spot));
}

/* A step runs on a later tick, when only fields are left of what the trigger knew. */
static void forget_locals(tac_environment *env, const tac_xml *trigger)
{
    static const char why[] =
        "is not known in a <step>, which runs later; keep it in a field of the world";
    for (int32_t i = 0; i < env->local_count; i++)
        tac_add_absent_name(env, env->locals[i].name, why);
    TAC_EACH_CHILD(child, trigger)
        if (child->element == TAC_XML_LET || child->element == TAC_XML_TAKE)
            tac_add_absent_name(env, tac_xml_get(child, "name").text, why);
    env->local_count = 0;
    env->event = NULL;
    env->salt = NULL;
}

/* Returns an effect that takes each step that is due, so that several may run on one tick. */
static tac_effect read_steps(tac_environment *outer, const tac_xml *trigger,
                             const tac_field_decl *fields)
{
    tac_resolver *resolver = outer->resolver;
    tac_environment env = *outer;
    forget_locals(&env, trigger);
    tac_chain all = {0};
    tac_chain body = {0};
    const tac_xml *step = first_step(trigger);
    go_to_step(&env, fields, step, 1, trigger->spot, &body);
    tac_chain_add(resolver, &all,
                  (tac_effect){TAC_EFFECT_IF, .when = is_at(resolver, fields, JUST_FIRED),
                               .body = body.first, .spot = trigger->spot});
    int32_t number = 1;
    for (; step; number++) {
        const tac_xml *next = step->next;
        if (next && next->element != TAC_XML_STEP)
            TAC_MISTAKE(
                resolver, next->spot,
                "a trigger's <step>s come last; put this <%s> inside a <step>, or before the first",
                next->tag);
        while (next && next->element != TAC_XML_STEP) next = next->next;
        const tac_expr *is_due = tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL,
                                               tac_make_field(resolver, NULL, fields[DUE].number),
                                               tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0));
        const tac_expr *when =
            tac_expr_both(resolver->arena,
                          tac_expr_both(resolver->arena, is_at(resolver, fields, number), is_due),
                          tac_parse_attribute(&env, step, "until", TAC_BOOL));
        body = (tac_chain){0};
        tac_chain_add(
            resolver, &body,
            (tac_effect){TAC_EFFECT_IF, .body = tac_read_effects(&env, step), .spot = step->spot});
        go_to_step(&env, fields, next, number + 1, step->spot, &body);
        tac_chain_add(
            resolver, &all,
            (tac_effect){TAC_EFFECT_IF, .when = when, .body = body.first, .spot = step->spot});
        step = next;
    }
    /* A reload may have removed the step that was waiting. */
    body = (tac_chain){0};
    go_to_step(&env, fields, NULL, 0, trigger->spot, &body);
    const tac_expr *is_gone =
        tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL, tac_make_int(resolver, number),
                      tac_make_field(resolver, NULL, fields[STEP].number));
    tac_chain_add(
        resolver, &all,
        (tac_effect){TAC_EFFECT_IF, .when = is_gone, .body = body.first, .spot = trigger->spot});
    outer->draws = env.draws;
    return (tac_effect){TAC_EFFECT_IF, .when = negation(resolver, is_at(resolver, fields, IDLE)),
                        .body = all.first, .spot = trigger->spot};
}

/* --- Triggers. */

/* Returns an effect that runs the trigger's effects if `test` holds. A trigger with once="true"
 * must also not have fired yet, and one with steps must not be taking them. */
static tac_effect firing(tac_environment *env, const tac_xml *node, const tac_field_decl *fields,
                         const tac_expr *test)
{
    tac_resolver *resolver = env->resolver;
    tac_chain body = {0};
    if (tac_read_bool(resolver->report, node, "once", false))
        test = tac_expr_both(
            resolver->arena,
            negation(resolver, tac_make_field(resolver, NULL, fields[FIRED].number)), test);
    tac_chain_add(resolver, &body,
                  tac_make_set(env, fields[FIRED].number,
                               tac_expr_constant(resolver->arena, TAC_BOOL, true), node->spot));
    if (first_step(node)) {
        const tac_field_decl *steps = step_fields(node, fields);
        test = tac_expr_both(resolver->arena, is_at(resolver, steps, IDLE), test);
        tac_chain_add(
            resolver, &body,
            tac_make_set(env, steps[STEP].number, tac_make_int(resolver, JUST_FIRED), node->spot));
    }
    body.last->next = tac_read_effects(env, node);
    return (tac_effect){TAC_EFFECT_IF, .local_count = env->local_count, .when = test,
                        .body = body.first, .spot = node->spot};
}

/* The event is handled after the triggers' own turn, so the handler takes the steps that are due at
 * once. */
static void read_on_event(tac_environment *env, const tac_xml *node, const tac_field_decl *fields,
                          tac_chain *chain)
{
    tac_subscription subscription;
    const tac_expr *filter = NULL;
    if (tac_open_subscription(env, node, tac_xml_get(node, "event"), &subscription, &filter)) {
        if (subscription.handler.within)
            TAC_MISTAKE(
                env->resolver, tac_xml_get(node, "within").spot,
                "the world has no position; test sender_x and sender_y, or inside(), in 'when'");
        tac_effect effect = firing(env, node, fields, filter);
        if (first_step(node)) {
            const tac_effect steps = read_steps(env, node, step_fields(node, fields));
            tac_chain both = {0};
            tac_chain_add(env->resolver, &both,
                          (tac_effect){TAC_EFFECT_IF, .local_count = env->local_count,
                                       .body = effect.body, .spot = node->spot});
            tac_chain_add(env->resolver, &both, steps);
            tac_chain_add(env->resolver, chain, steps);
            effect.body = both.first;
        }
        tac_subscribe(env, node, subscription, effect.when, effect.body);
    }
    tac_close_subscription(env);
}

/* Reads a trigger that fires when its condition turns true. */
static void read_on_condition(tac_environment *env, const tac_xml *node,
                              const tac_field_decl *fields, tac_chain *chain)
{
    tac_resolver *resolver = env->resolver;
    const tac_expr *at = tac_parse_attribute(env, node, "at", TAC_INT);
    if (at && at->node == TAC_NODE_CONSTANT && at->value < 1)
        tac_mistakes_warning(resolver->report, tac_xml_get(node, "at").spot,
                             "this never fires, since triggers run from tick 1; effects that stand "
                             "in the <scenario> itself run at tick 0");
    const tac_expr *time = tac_make_test(resolver, TAC_OP_EQUAL,
                                         tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0), at);
    const tac_expr *test =
        tac_expr_both(resolver->arena, time, tac_parse_attribute(env, node, "when", TAC_BOOL));
    tac_chain_add(resolver, chain, (tac_effect){TAC_EFFECT_LET, .value = test, .spot = node->spot});
    tac_add_local(env, (tac_text){""}, (tac_shape){TAC_BOOL});
    const tac_expr *holds = tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_BOOL, 0);
    tac_chain_add(resolver, chain,
                  firing(env, node, fields,
                         tac_expr_both(resolver->arena, holds,
                                       negation(resolver, tac_make_field(resolver, NULL,
                                                                         fields[HELD].number)))));
    tac_chain_add(resolver, chain, tac_make_set(env, fields[HELD].number, holds, node->spot));
}

/* Reads a trigger that fires for each entity that is in the area, and was not on the tick
 * before. */
static void read_on_entry(tac_environment *env, const tac_xml *node, const tac_field_decl *fields,
                          tac_chain *chain)
{
    tac_resolver *resolver = env->resolver;
    const tac_expr *area = tac_parse_attribute(env, node, "enters", TAC_ENTITY);
    tac_text who = tac_xml_get(node, "who");
    const tac_field_decl *width = tac_find_field(resolver, "Area.width", NULL);
    const tac_field_decl *height = tac_find_field(resolver, "Area.height", NULL);
    if (!who.text)
        TAC_MISTAKE(resolver, node->spot,
                    "say with who=\"...\" which component or type is watched for");
    if (!width || !height || width->number < 0)
        TAC_MISTAKE(resolver, tac_xml_get(node, "enters").spot, "no type has an Area");
    tac_expr search = {TAC_NODE_SUM, .spot = node->spot};
    if (!area || !who.text || !width || !height || !tac_resolve_set(resolver, who, &search.source))
        return;

    tac_add_local(env, (tac_text){"entrant"}, (tac_shape){TAC_ENTITY});
    tac_add_salt(env, 0);
    const tac_expr *entrant = tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_ENTITY, 0);
    search.operands[TAC_SEARCH_RADIUS] =
        tac_make_op(resolver, TAC_OP_MAX, TAC_FIXED, tac_make_field(resolver, area, width->number),
                    tac_make_field(resolver, area, height->number));
    search.operands[TAC_SEARCH_CENTRE] = area;
    search.operands[TAC_SEARCH_FILTER] =
        tac_expr_both(resolver->arena, tac_make_inside(resolver, entrant, area),
                      tac_parse_attribute(env, node, "when", TAC_BOOL));
    const tac_expr *place = tac_make_node(resolver, (tac_expr){TAC_NODE_PLACE, .kind = TAC_INT,
                                                               .value = fields[INSIDE].number,
                                                               .operands = {NULL, entrant}});
    const tac_expr *is_new = tac_make_test(resolver, TAC_OP_EQUAL, place,
                                           tac_make_leaf(resolver, TAC_NODE_CONSTANT, TAC_INT, 0));

    tac_chain bodies[2] = {0};
    tac_effect remember = tac_make_set(env, fields[INSIDE].number, entrant, node->spot);
    remember.op = TAC_WRITE_PUSH;
    tac_chain_add(resolver, &bodies[0], firing(env, node, fields, is_new));
    tac_chain_add(resolver, &bodies[1], remember);
    tac_effect each = {TAC_EFFECT_EACH, .value = tac_make_node(resolver, search),
                       .body = bodies[0].first, .spot = node->spot};
    tac_chain_add(resolver, chain, each);
    tac_chain_add(
        resolver, chain,
        (tac_effect){TAC_EFFECT_WRITE, TAC_WRITE_CLEAR, fields[INSIDE].number, .spot = node->spot});
    each.body = bodies[1].first;
    tac_chain_add(resolver, chain, each);
}

static void check_attributes(tac_resolver *resolver, const tac_xml *node)
{
    int causes = !!tac_xml_get(node, "at").text + !!tac_xml_get(node, "event").text +
                 !!tac_xml_get(node, "enters").text;
    if (causes > 1 || (!causes && !tac_xml_get(node, "when").text))
        TAC_MISTAKE(resolver, node->spot,
                    "a trigger takes one of 'at', 'event' and 'enters', or just 'when'");
    if (!tac_xml_get(node, "event").text)
        tac_refuse_attributes(resolver->report, node, "within from owner overhears",
                              "goes with 'event'");
    if (!tac_xml_get(node, "enters").text)
        tac_refuse_attributes(resolver->report, node, "who max", "goes with 'enters'");
}

const tac_effect *tac_read_triggers(tac_environment *env, const tac_xml *scenario)
{
    const tac_field_decl *fields = env->component->fields;
    tac_chain chain = {0};
    env->param_space = tac_scenario_params(tac_model_find(env->resolver->model, TAC_NAMES_SCENARIO,
                                                          tac_xml_get(scenario, "name").text));
    TAC_EACH_CHILD(node, scenario) {
        if (node->element != TAC_XML_TRIGGER) continue;
        bool watches_area = tac_xml_get(node, "enters").text;
        bool has_event = !watches_area && tac_xml_get(node, "event").text;
        check_attributes(env->resolver, node);
        env->world_is_self = tac_reorders_lists(env->resolver->model, node);
        if (watches_area)
            read_on_entry(env, node, fields, &chain);
        else if (has_event)
            read_on_event(env, node, fields, &chain);
        else
            read_on_condition(env, node, fields, &chain);
        if (first_step(node) && !has_event)
            tac_chain_add(env->resolver, &chain, read_steps(env, node, step_fields(node, fields)));
        tac_close_subscription(env);
        fields = step_fields(node, fields) + (first_step(node) ? STEP_FIELDS : 0);
    }
    return chain.first;
}
