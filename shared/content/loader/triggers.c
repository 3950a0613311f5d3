/* Reading a scenario's triggers. Together they become one component of the world, which runs
 * last. */
#include "content/loader/effects.h"

/* The default for how many entities inside its area a trigger remembers. Any entity past the limit
 * would seem to enter again on every tick. */
static int32_t usual_most_inside(const tac_resolver *resolver)
{
    return resolver->model->rules.revision == TAC_RULES_1_0 ? 256 : 65536;
}

/* Each trigger has the first two of these fields. A trigger for an area has the third as well. */
enum { FIRED, HELD, INSIDE };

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
                    resolver, (tac_text){chosen ? "the-triggers"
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
        }
    }
}

static const tac_expr *negation(tac_resolver *resolver, const tac_expr *test)
{
    return tac_make_test(resolver, TAC_OP_EQUAL, test,
                         tac_expr_constant(resolver->arena, TAC_BOOL, false));
}

/* Returns an effect that runs the trigger's effects if `test` holds. A trigger with once="true"
 * must also not have fired yet. */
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
    body.last->next = tac_read_effects(env, node);
    return (tac_effect){TAC_EFFECT_IF, .local_count = env->local_count, .when = test,
                        .body = body.first, .spot = node->spot};
}

static void read_on_event(tac_environment *env, const tac_xml *node, const tac_field_decl *fields)
{
    tac_subscription subscription;
    const tac_expr *filter = NULL;
    if (tac_open_subscription(env, node, tac_xml_get(node, "event"), &subscription, &filter)) {
        if (subscription.handler.within)
            TAC_MISTAKE(
                env->resolver, tac_xml_get(node, "within").spot,
                "the world has no position; test sender_x and sender_y, or inside(), in 'when'");
        tac_effect effect = firing(env, node, fields, filter);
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
    tac_chain_add(resolver, chain, (tac_effect){TAC_EFFECT_LET, .value = test});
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
        check_attributes(env->resolver, node);
        if (watches_area)
            read_on_entry(env, node, fields, &chain);
        else if (tac_xml_get(node, "event").text)
            read_on_event(env, node, fields);
        else
            read_on_condition(env, node, fields, &chain);
        tac_close_subscription(env);
        fields += INSIDE + watches_area;
    }
    return chain.first;
}
