/* Reading <goap>: its names, fields, actions and goals. goap_effects.c makes the effects that its
 * agents run. */
#include "content/loader/deciders/goap.h"

#include <string.h>

#include "base/arrays.h"

enum {
    MOST_NAME_BYTES = 255,
    USUAL_BUDGET = 20000,
    USUAL_MAX_NODES = 2000,
    USUAL_STEPS = 8,
    USUAL_RETRY_TICKS = 20
};

typedef TAC_ARRAY(const char *) name_list;

/* Declares a domain's facts, actions or goals. Their names need not appear in expressions, so they
 * may be long and hold almost any character. */
static name_list declare_names(tac_resolver *resolver, int32_t number, const tac_xml *node,
                               tac_element element, int32_t most)
{
    int32_t space = tac_decider_names(number, TAC_INNER_FACTS + (int32_t)element - TAC_XML_FACT);
    name_list names = {0};
    TAC_EACH_CHILD(child, node) {
        tac_text name = tac_xml_get(child, "name");
        if (child->element != (int32_t)element) continue;
        if (names.count == most) {
            TAC_MISTAKE(resolver, child->spot,
                        "this is more than the limit of %d %ss in one domain", most, child->tag);
            break;
        }
        bool spaced = element == TAC_XML_FACT &&
                      (name.text[strcspn(name.text, " \t\n,")] || *name.text == '!');
        if (!*name.text || spaced || strlen(name.text) > MOST_NAME_BYTES)
            TAC_MISTAKE(resolver, name.spot,
                        "a name here has 1 to %d bytes; a fact's has no spaces or commas, and does "
                        "not start with '!'",
                        MOST_NAME_BYTES);
        tac_declare(resolver, space, name, child->tag, names.count);
        TAC_APPEND(names, name.text);
    }
    return names;
}

static int32_t add_words(tac_resolver *resolver, tac_component_decl *component, const char *name,
                         int32_t bits)
{
    int32_t first = component->field_count;
    for (int32_t w = 0; w == 0 || 32 * w < bits; w++)
        tac_add_hidden_field(resolver, component, tac_format_name(resolver, "%s-%d", name, w),
                             TAC_INT, 0);
    return first;
}

/* Until tac_number_facts has run, a fact's `number` and `deadline` are indexes among the
 * component's fields. */
static void declare_facts(tac_resolver *resolver, tac_component_decl *component, tac_goap *goap)
{
    tac_field_decl *fact = component->facts =
        TAC_ARENA_NEW(resolver->arena, tac_field_decl, goap->fact_count);
    TAC_EACH_CHILD(child, component->node) {
        int32_t f = (int32_t)(fact - component->facts);
        if (child->element != TAC_XML_FACT || f == goap->fact_count) continue;
        *fact = (tac_field_decl){{goap->fact_names[f], TAC_BOOL},
                                 TAC_GOAP_FACTS + f / 32,
                                 .bit = tac_int_wrap(1U << f % 32)};
        if (tac_xml_get(child, "remember").text)
            fact->deadline = tac_add_hidden_field(
                resolver, component, tac_format_name(resolver, "forget-%d", f), TAC_INT, 0);
        if (tac_read_bool(resolver->report, child, "initial", false))
            tac_facts_add(&goap->initial, f);
        fact++;
    }
    for (int32_t w = 0; w < goap->words; w++)
        component->fields[TAC_GOAP_FACTS + w].initial_value = tac_int_wrap(goap->initial.words[w]);
}

/* Fields are declared before any expression is read, so any cost that is not a plain number is
 * taken to vary. */
static bool may_vary_in_cost(const tac_xml *node)
{
    TAC_EACH_CHILD(child, node) {
        const char *cost = tac_xml_get(child, "cost").text;
        if (cost && cost[strspn(cost, "0123456789.")]) return true;
    }
    return false;
}

static void declare(tac_loader *loader, int32_t number, const tac_xml *node)
{
    tac_resolver *resolver = loader->resolver;
    tac_component_decl *component = &loader->model->components.items[number];
    tac_goap *goap = component->partial = TAC_ARENA_NEW(loader->arena, tac_goap, 1);
    name_list facts = declare_names(resolver, number, node, TAC_XML_FACT, TAC_MAX_FACTS);
    name_list actions = declare_names(resolver, number, node, TAC_XML_ACTION, TAC_MAX_ACTIONS);
    name_list goals = declare_names(resolver, number, node, TAC_XML_GOAL, TAC_MAX_GOALS);
    int32_t steps = tac_read_int(resolver, node, "steps", 1, TAC_MAX_PLAN_STEPS, USUAL_STEPS);
    *goap = (tac_goap){TAC_ARENA_KEEP(loader->arena, facts), facts.count,
                       tac_max((facts.count + 31) / 32, 1), .action_count = actions.count,
                       .goal_count = goals.count};
    goap->budget = tac_read_int(resolver, node, "budget", 1, INT32_MAX, USUAL_BUDGET);
    goap->max_nodes = tac_read_int(resolver, node, "max-nodes", 1, 1000000, USUAL_MAX_NODES);
    goap->retry_ticks = tac_read_int(resolver, node, "retry", 1, INT32_MAX, USUAL_RETRY_TICKS);
    TAC_EACH_CHILD(child, node) goap->has_offers |= tac_xml_get(child, "offered-by").text != NULL;

    tac_add_choice_field(resolver, component, "goal", goals.items, goals.count, 0, TAC_SEND_OWNER);
    tac_add_choice_field(resolver, component, "wanted", goals.items, goals.count, 0, TAC_SEND_NONE);
    tac_add_hidden_field(resolver, component, "priority", TAC_FIXED, 0);
    tac_add_choice_field(resolver, component, "action", actions.items, actions.count, 0,
                         TAC_SEND_ALL);
    tac_add_hidden_field(resolver, component, "since", TAC_INT, 0);
    tac_add_hidden_field(resolver, component, "waiting", TAC_INT, 0);
    tac_add_hidden_field(resolver, component, "retry", TAC_INT, 0);
    tac_add_choice_field(resolver, component, "plan", actions.items, actions.count, steps,
                         TAC_SEND_NONE);
    tac_add_hidden_field(resolver, component, "objects", TAC_ENTITY, goap->has_offers ? steps : 1);
    tac_add_choice_field(resolver, component, "failed", actions.items, actions.count,
                         TAC_MAX_BANNED, TAC_SEND_NONE);
    add_words(resolver, component, "facts", facts.count);
    goap->checked_field = add_words(resolver, component, "checked", facts.count);
    goap->blocked_field = add_words(resolver, component, "unplannable", goals.count);
    declare_facts(resolver, component, goap);
    goap->reviews_steps = loader->model->rules.revision != TAC_RULES_1_0;
    if (goap->reviews_steps && may_vary_in_cost(node))
        goap->costs_field = tac_add_hidden_field(resolver, component, "step-costs", TAC_INT, steps);
    TAC_FREE(facts.items, actions.items, goals.items);

    /* A component of the world holds each seat's planning debt, in one list for each domain. */
    int32_t debts = tac_model_find(loader->model, TAC_NAMES_COMPONENT, "planning-debts");
    tac_component_decl *debt_component =
        debts >= 0 ? &loader->model->components.items[debts]
                   : tac_add_component(resolver, (tac_text){"planning-debts"});
    debt_component->used = debt_component->on_world = true;
    tac_text name = tac_xml_get(node, "name");
    if (tac_model_find(loader->model, (int32_t)(debt_component - loader->model->components.items),
                       name.text) < 0)
        tac_add_hidden_field(resolver, debt_component, name.text, TAC_INT, TAC_MAX_SEATS + 1);
}

void tac_link_offers(tac_resolver *resolver, int32_t component)
{
    TAC_EACH_CHILD(child, resolver->model->components.items[component].node) {
        tac_text name = tac_xml_get(child, "offered-by");
        int32_t offerer =
            name.text ? tac_resolve(resolver, TAC_NAMES_COMPONENT, name, "component") : -1;
        if (offerer < 0 || !tac_read_bool(resolver->report, child, "reserve", true)) continue;
        tac_component_decl *decl = &resolver->model->components.items[offerer];
        int32_t known = tac_model_find(resolver->model, offerer, "reserved_by");
        if (!decl->node || decl->node->element != TAC_XML_COMPONENT ||
            (known >= 0 && !decl->fields[known].read_only))
            TAC_MISTAKE(resolver, name.spot,
                        "an object is reserved through a field, reserved_by, that is added to this "
                        "component; so it must be one of the game's own, without that field");
        else if (known < 0)
            tac_add_hidden_field(resolver, decl, "reserved_by", TAC_ENTITY, 0);
    }
}

void tac_number_facts(tac_loader *loader)
{
    for (int32_t c = 0; c < loader->model->components.count; c++) {
        const tac_component_decl *component = &loader->model->components.items[c];
        for (int32_t f = 0;
             component->facts && f < ((const tac_goap *)component->partial)->fact_count; f++) {
            tac_field_decl *fact = &component->facts[f];
            fact->number = component->fields[fact->number].number;
            if (fact->deadline) fact->deadline = component->fields[fact->deadline].number;
        }
    }
}

static tac_condition read_condition(const tac_decider_builder *builder, const tac_xml *node,
                                    const char *attribute)
{
    tac_resolver *resolver = builder->resolver;
    tac_condition condition = {0};
    tac_text_map map = {tac_xml_get(node, attribute)};
    for (tac_text word = {0}; tac_text_next_word(resolver->arena, &map, &word);) {
        bool holds = *word.text != '!';
        int32_t fact = tac_resolve(resolver, tac_decider_names(builder->number, TAC_INNER_FACTS),
                                   (tac_text){word.text + !holds, word.spot}, "fact");
        if (fact < 0) continue;
        if (tac_facts_test(&condition.mask, fact) &&
            tac_facts_test(&condition.values, fact) != holds) {
            if (!strcmp(attribute, "effect"))
                tac_mistakes_warning(resolver->report, word.spot,
                                     "this makes '%s' both true and false; it ends up true",
                                     word.text + !holds);
            else
                TAC_MISTAKE(resolver, word.spot, "'%s' cannot be both true and false",
                            word.text + !holds);
        }
        tac_facts_add(&condition.mask, fact);
        if (holds) tac_facts_add(&condition.values, fact);
    }
    return condition;
}

static void read_cost(tac_decider_builder *builder, const tac_xml *node, tac_action *action,
                      tac_goap_action *step)
{
    tac_text text = tac_xml_get(node, "cost");
    tac_shape shape = {TAC_INT};
    const tac_expr *cost = text.text ? tac_parse_any(builder->env, text, &shape) : NULL;
    bool constant = cost && cost->node == TAC_NODE_CONSTANT;
    action->cost =
        constant ? (int64_t)cost->value * (shape.kind == TAC_INT ? TAC_ONE : 1) : TAC_ONE;
    if (shape.kind > TAC_FIXED || action->cost < 0)
        TAC_MISTAKE(builder->resolver, text.spot, "a cost is a number, and is not negative");
    if (!constant)
        step->cost =
            tac_build_expr(builder, tac_expr_fit(builder->resolver->arena, cost, node->spot));
}

static void read_action(tac_decider_builder *builder, const tac_xml *node, tac_action *action,
                        tac_goap_action *step)
{
    tac_resolver *resolver = builder->resolver;
    tac_text offerer = tac_xml_get(node, "offered-by");
    *action =
        (tac_action){read_condition(builder, node, "pre"), read_condition(builder, node, "effect")};
    *step = (tac_goap_action){{tac_xml_get(node, "name").text}, .reservation = -1};
    if (offerer.text && tac_model_find(resolver->model, TAC_NAMES_COMPONENT, offerer.text) >= 0) {
        const tac_field_decl *field = tac_find_field(
            resolver, tac_format_name(resolver, "%s.reserved_by", offerer.text), NULL);
        if (field && tac_read_bool(resolver->report, node, "reserve", true))
            step->reservation = field->number;
        step->offers = tac_build_expr(
            builder, tac_read_search(builder->env, node, (tac_text){"object"}, offerer));
    } else {
        tac_add_local(builder->env, (tac_text){offerer.text ? "object" : ""},
                      (tac_shape){TAC_ENTITY});
    }
    if (!offerer.text)
        tac_refuse_attributes(resolver->report, node, "within where reserve",
                              "goes with 'offered-by'");

    read_cost(builder, node, action, step);
    tac_build_task(builder, node, &step->task);
    if (!step->task.instant && !step->task.until && !step->task.duration)
        step->task.until = tac_make_sensed_test(builder, &action->effect);
    if (!step->task.instant && !step->task.until && !step->task.duration)
        tac_mistakes_warning(
            resolver->report, node->spot,
            "this action never ends: give it 'until' or 'for', or an effect that is sensed");
    tac_close_subscription(builder->env);
}

static void warn_if_unserved(const tac_decider_builder *builder, const tac_goap *goap,
                             const tac_goal *goal)
{
    int32_t unserved = -1;
    for (int32_t f = goap->fact_count - 1; f >= 0; f--) {
        if (!tac_facts_test(&goal->want.mask, f)) continue;
        bool value = tac_facts_test(&goal->want.values, f);
        bool served = tac_facts_test(&goap->initial, f) == value && goal->relevant_count;
        for (int32_t a = 0; a < goap->action_count && !served; a++)
            served = tac_facts_test(&goap->actions[a].effect.mask, f) &&
                     tac_facts_test(&goap->actions[a].effect.values, f) == value;
        if (!served) unserved = f;
    }
    if (unserved >= 0)
        tac_mistakes_warning(builder->resolver->report, goal->spot,
                             "no action serves the goal '%s': none makes '%s' %s", goal->name,
                             goap->fact_names[unserved],
                             tac_facts_test(&goal->want.values, unserved) ? "true" : "false");
}

static void read_goal(tac_decider_builder *builder, const tac_xml *node, const tac_goap *goap,
                      tac_goal *goal)
{
    tac_resolver *resolver = builder->resolver;
    tac_ints relevant = {0};
    int32_t errors = resolver->report->error_count;
    *goal = (tac_goal){tac_xml_get(node, "name").text, read_condition(builder, node, "want"),
                       .spot = node->spot};
    goal->priority =
        tac_expr_fit(resolver->arena,
                     tac_parse_attribute(builder->env, node, "priority", TAC_FIXED), node->spot);
    if (!goal->priority) goal->priority = tac_expr_constant(resolver->arena, TAC_FIXED, TAC_ONE);
    goal->relevant_facts =
        tac_find_relevant(goap->actions, goap->action_count, &goal->want, &relevant);
    goal->relevant_actions = TAC_ARENA_KEEP(resolver->arena, relevant);
    goal->relevant_count = relevant.count;
    free(relevant.items);
    if (!errors && !resolver->report->error_count) warn_if_unserved(builder, goap, goal);
}

static const void *build(tac_decider_builder *builder, const tac_xml *node)
{
    tac_resolver *resolver = builder->resolver;
    tac_goap *goap = builder->component->partial;
    tac_action *actions = TAC_ARENA_NEW(resolver->arena, tac_action, goap->action_count);
    tac_goap_action *steps = TAC_ARENA_NEW(resolver->arena, tac_goap_action, goap->action_count);
    tac_goal *goals = TAC_ARENA_NEW(resolver->arena, tac_goal, goap->goal_count);
    const tac_field_decl *debts = tac_find_field(
        resolver, tac_format_name(resolver, "planning-debts.%s", builder->component->name), NULL);
    goap->actions = actions;
    goap->steps = steps;
    goap->goals = goals;
    goap->debt_field = debts ? debts->number : -1;

    tac_chain sensing = {0};
    tac_build_sensing(builder, &sensing);
    int32_t count = 0;
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_ACTION || count == goap->action_count) continue;
        read_action(builder, child, &actions[count], &steps[count]);
        count++;
    }
    count = 0;
    TAC_EACH_CHILD(child, node)
        if (child->element == TAC_XML_GOAL && count < goap->goal_count)
            read_goal(builder, child, goap, &goals[count++]);
    const tac_effect *choice = tac_build_goal_choice(builder);
    TAC_APPEND(builder->effects, choice);
    if (!resolver->report->error_count)
        goap->choice = tac_compile_effects(&resolver->model->rules.compilation, choice);
    builder->first = sensing.first;
    return goap;
}

const tac_decider_reader tac_goap_reader = {&tac_goap_class, declare, build};
