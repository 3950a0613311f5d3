/* A scenario's triggers. They become one component of the world, which runs last. */
#include "content/parser.h"

/* An entity that a trigger cannot keep track of would come in anew on every tick. */
static int32_t usual_most_inside(const tac_loader *loader)
{
    return loader->content->rules.revision == TAC_RULES_1_0 ? 256 : 65536;
}

/* Each trigger has these two fields, and one for an area has the third. */
enum { FIRED, HELD, INSIDE };

/* Every scenario's are checked, but only the chosen one's are given to the world. */
void tac_declare_triggers(tac_loader *loader)
{
    tac_nodes scenarios = loader->declarations[TAC_XML_SCENARIO];
    for (int32_t s = 0; s < scenarios.count && loader->model->components.count < TAC_MAX_COMPONENTS;
         s++) {
        bool chosen = scenarios.items[s] == loader->scenario;
        tac_component_decl *component = NULL;
        int32_t number = 0;
        TAC_EACH_CHILD(node, scenarios.items[s])
        {
            if (node->element != TAC_XML_TRIGGER) continue;
            if (!component)
                component = tac_add_component(
                    loader, (tac_text){chosen ? "the-triggers"
                                              : tac_format_name(loader, "triggers-%d", s)});
            component->node = scenarios.items[s];
            component->phase = TAC_PHASE_EVENTS;
            component->used = true;
            component->on_world = chosen;
            tac_add_hidden_field(loader, component, tac_format_name(loader, "fired%d", ++number),
                                 TAC_BOOL, 0);
            tac_add_hidden_field(loader, component, tac_format_name(loader, "held%d", number),
                                 TAC_BOOL, 0);
            if (tac_xml_get(node, "enters").text)
                tac_add_hidden_field(loader, component, tac_format_name(loader, "inside%d", number),
                                     TAC_ENTITY,
                                     tac_read_int(loader, node, "max", 1, TAC_MAX_ENTITIES,
                                                  usual_most_inside(loader)));
        }
    }
}

static const tac_expr *negation(tac_loader *loader, const tac_expr *test)
{
    return tac_make_op(loader, TAC_OP_EQUAL, TAC_BOOL, test,
                       tac_expr_constant(loader->arena, TAC_BOOL, false));
}

/* Its effects under `test`; and if it fires only once, under not having fired. */
static tac_effect firing(tac_setting *setting, const tac_xml *node, const tac_field_decl *fields,
                         const tac_expr *test)
{
    tac_loader *loader = setting->loader;
    tac_chain body = {0};
    if (tac_read_bool(loader, node, "once", false))
        test = tac_make_both(
            loader, negation(loader, tac_make_field(loader, NULL, fields[FIRED].number)), test);
    tac_chain_add(loader, &body,
                  tac_make_set(setting, fields[FIRED].number,
                               tac_expr_constant(loader->arena, TAC_BOOL, true), node->spot));
    body.last->next = tac_read_effects(setting, node);
    return (tac_effect){TAC_EFFECT_IF, .local_count = setting->local_count, .when = test,
                        .body = body.first, .spot = node->spot};
}

static void read_on_event(tac_setting *setting, const tac_xml *node, const tac_field_decl *fields)
{
    tac_subscription subscription;
    const tac_expr *filter = NULL;
    if (tac_open_subscription(setting, node, tac_xml_get(node, "event"), &subscription, &filter)) {
        if (subscription.handler.within)
            TAC_MISTAKE(
                setting->loader, tac_xml_get(node, "within").spot,
                "the world has no position; test sender_x and sender_y, or inside(), in 'when'");
        tac_effect effect = firing(setting, node, fields, filter);
        tac_subscribe(setting, node, subscription, effect.when, effect.body);
    }
    tac_close_subscription(setting);
}

/* It fires when its condition turns true. */
static void read_on_condition(tac_setting *setting, const tac_xml *node,
                              const tac_field_decl *fields, tac_chain *chain)
{
    tac_loader *loader = setting->loader;
    const tac_expr *at = tac_parse_attribute(setting, node, "at", TAC_INT);
    if (at && at->node == TAC_NODE_CONSTANT && at->value < 1)
        tac_report_warning(&loader->report, tac_xml_get(node, "at").spot,
                           "this never fires, since triggers run from tick 1; effects that stand "
                           "in the <scenario> itself run at tick 0");
    const tac_expr *time = tac_make_op(loader, TAC_OP_EQUAL, TAC_BOOL,
                                       tac_make_leaf(loader, TAC_NODE_TICK, TAC_INT, 0), at);
    const tac_expr *test =
        tac_make_both(loader, time, tac_parse_attribute(setting, node, "when", TAC_BOOL));
    tac_chain_add(loader, chain, (tac_effect){TAC_EFFECT_LET, .value = test});
    tac_add_local(setting, (tac_text){""}, (tac_shape){TAC_BOOL});
    const tac_expr *holds = tac_make_leaf(loader, TAC_NODE_LOCAL, TAC_BOOL, 0);
    tac_chain_add(
        loader, chain,
        firing(setting, node, fields,
               tac_make_both(loader, holds,
                             negation(loader, tac_make_field(loader, NULL, fields[HELD].number)))));
    tac_chain_add(loader, chain, tac_make_set(setting, fields[HELD].number, holds, node->spot));
}

/* It fires for each entity that is in the area, and was not on the tick before. */
static void read_on_entry(tac_setting *setting, const tac_xml *node, const tac_field_decl *fields,
                          tac_chain *chain)
{
    tac_loader *loader = setting->loader;
    const tac_expr *area = tac_parse_attribute(setting, node, "enters", TAC_ENTITY);
    tac_text who = tac_xml_get(node, "who");
    int32_t component = -1;
    const tac_field_decl *width = tac_find_field(loader, "Area.width", &component);
    const tac_field_decl *height = tac_find_field(loader, "Area.height", &component);
    if (!who.text)
        TAC_MISTAKE(loader, node->spot,
                    "say with who=\"...\" which component or type is watched for");
    if (!width || !height || width->number < 0)
        TAC_MISTAKE(loader, tac_xml_get(node, "enters").spot, "no type has an Area");
    tac_expr search = {TAC_NODE_SUM, .spot = node->spot};
    if (!area || !who.text || !width || !height || !tac_resolve_set(loader, who, &search.source))
        return;

    tac_add_local(setting, (tac_text){"entrant"}, (tac_shape){TAC_ENTITY});
    tac_add_salt(setting, 0);
    const tac_expr *entrant = tac_make_leaf(loader, TAC_NODE_LOCAL, TAC_ENTITY, 0);
    search.operands[TAC_SEARCH_RADIUS] =
        tac_make_op(loader, TAC_OP_MAX, TAC_FIXED, tac_make_field(loader, area, width->number),
                    tac_make_field(loader, area, height->number));
    search.operands[TAC_SEARCH_CENTRE] = area;
    search.operands[TAC_SEARCH_FILTER] =
        tac_make_both(loader, tac_make_inside(loader, entrant, area),
                      tac_parse_attribute(setting, node, "when", TAC_BOOL));
    const tac_expr *place =
        tac_expr_make(loader->arena, loader->model->schema,
                      (tac_expr){TAC_NODE_PLACE, .kind = TAC_INT, .value = fields[INSIDE].number,
                                 .operands = {NULL, entrant}});
    const tac_expr *is_new = tac_make_op(loader, TAC_OP_EQUAL, TAC_BOOL, place,
                                         tac_make_leaf(loader, TAC_NODE_CONSTANT, TAC_INT, 0));

    tac_chain bodies[2] = {0};
    tac_effect remember = tac_make_set(setting, fields[INSIDE].number, entrant, node->spot);
    remember.op = TAC_WRITE_PUSH;
    tac_chain_add(loader, &bodies[0], firing(setting, node, fields, is_new));
    tac_chain_add(loader, &bodies[1], remember);
    tac_effect each = {TAC_EFFECT_EACH,
                       .value = tac_expr_make(loader->arena, loader->model->schema, search),
                       .body = bodies[0].first, .spot = node->spot};
    tac_chain_add(loader, chain, each);
    tac_chain_add(
        loader, chain,
        (tac_effect){TAC_EFFECT_WRITE, TAC_WRITE_CLEAR, fields[INSIDE].number, .spot = node->spot});
    each.body = bodies[1].first;
    tac_chain_add(loader, chain, each);
}

static void check_attributes(tac_loader *loader, const tac_xml *node)
{
    static const char *const needs[][2] = {{"within", "event"}, {"from", "event"},
                                           {"owner", "event"},  {"overhears", "event"},
                                           {"who", "enters"},   {"max", "enters"}};
    int causes = !!tac_xml_get(node, "at").text + !!tac_xml_get(node, "event").text +
                 !!tac_xml_get(node, "enters").text;
    if (causes > 1 || (!causes && !tac_xml_get(node, "when").text))
        TAC_MISTAKE(loader, node->spot,
                    "a trigger takes one of 'at', 'event' and 'enters', or just 'when'");
    for (int32_t i = 0; i < TAC_COUNT(needs); i++)
        if (tac_xml_get(node, needs[i][0]).text && !tac_xml_get(node, needs[i][1]).text)
            TAC_MISTAKE(loader, tac_xml_get(node, needs[i][0]).spot, "'%s' goes with '%s'",
                        needs[i][0], needs[i][1]);
}

const tac_effect *tac_read_triggers(tac_setting *setting, const tac_xml *scenario)
{
    tac_loader *loader = setting->loader;
    const tac_field_decl *fields = setting->component->fields;
    tac_chain chain = {0};
    setting->param_space = tac_scenario_params(
        tac_model_find(loader->model, TAC_NAMES_SCENARIO, tac_xml_get(scenario, "name").text));
    TAC_EACH_CHILD(node, scenario)
    {
        if (node->element != TAC_XML_TRIGGER) continue;
        bool watches_area = tac_xml_get(node, "enters").text;
        check_attributes(loader, node);
        if (watches_area)
            read_on_entry(setting, node, fields, &chain);
        else if (tac_xml_get(node, "event").text)
            read_on_event(setting, node, fields);
        else
            read_on_condition(setting, node, fields, &chain);
        tac_close_subscription(setting);
        fields += INSIDE + watches_area;
    }
    return chain.first;
}
