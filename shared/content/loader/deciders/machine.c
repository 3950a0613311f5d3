/* Reading <machine>, and the elements that extend it. */
#include "logic/deciders/machine.h"

#include <string.h>

#include "content/loader/deciders/reader.h"

enum { USUAL_DEPTH = 4, MOST_DEPTH = 64 };

/* An element that declares a state, or adds to it. An extension adds to a state by naming it
 * again. */
typedef struct mention {
    const tac_xml *node;
    /* These count states in the order in which they were met, until number_states has run. */
    int32_t state, parent;
    bool is_first;
} mention;

typedef TAC_ARRAY(mention) mention_list;

typedef struct partial {
    tac_machine machine;
    tac_state *states;
    mention *mentions;
    int32_t mention_count;
} partial;

static int32_t names_of(int32_t component)
{
    return tac_decider_names(component, TAC_INNER_STATES);
}

static void gather(tac_resolver *resolver, int32_t component, const tac_xml *node, int32_t state,
                   bool extends, mention_list *list, int32_t *count)
{
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_STATE) continue;
        tac_text name = tac_xml_get(child, "name");
        int32_t known =
            extends ? tac_model_find(resolver->model, names_of(component), name.text) : -1;
        if (known < 0 && *count == TAC_MAX_LABELS) {
            TAC_MISTAKE(resolver, child->spot,
                        "this is more than the limit of %d states in a machine",
                        TAC_MAX_LABELS - 1);
            return;
        }
        if (known < 0) tac_check_name(resolver, name, "state", TAC_NAME_LEADING);
        if (known < 0 && !tac_declare(resolver, names_of(component), name, "state", *count))
            continue;
        mention m = {child, known < 0 ? (*count)++ : known, state, known < 0};
        TAC_APPEND(*list, m);
        gather(resolver, component, child, m.state, extends, list, count);
    }
}

/* Numbers a state and those inside it, and returns how many of them can be active at once. */
static int32_t number_states(tac_resolver *resolver, partial *d, const mention *m, int32_t parent,
                             int32_t *numbers)
{
    int32_t number = numbers[m->state] = d->machine.state_count++;
    tac_state *state = &d->states[number];
    *state = (tac_state){{tac_xml_get(m->node, "name").text},
                         parent,
                         .parallel = tac_read_bool(resolver->report, m->node, "parallel", false)};
    int32_t most = 0;
    for (const mention *child = d->mentions + 1; child < d->mentions + d->mention_count; child++) {
        if (!child->is_first || child->parent != m->state) continue;
        int32_t inside = number_states(resolver, d, child, number, numbers);
        most = state->parallel ? most + inside : tac_max(most, inside);
        state->initial = number + 1;
    }
    state->end = d->machine.state_count;
    return most + (number > 0);
}

static void declare(tac_loader *loader, int32_t number, const tac_xml *node)
{
    tac_resolver *resolver = loader->resolver;
    tac_component_decl *component = &loader->model->components.items[number];
    partial *d = component->partial = TAC_ARENA_NEW(loader->arena, partial, 1);
    tac_nodes nodes = tac_decider_nodes(loader, node);
    mention_list list = {0};
    int32_t count = 1;
    for (int32_t i = 0; i < nodes.count; i++) {
        TAC_APPEND(list, (mention){nodes.items[i]});
        gather(resolver, number, nodes.items[i], 0, i > 0, &list, &count);
    }
    *d = (partial){.states = TAC_ARENA_NEW(loader->arena, tac_state, count),
                   .mentions = TAC_ARENA_KEEP(loader->arena, list),
                   .mention_count = list.count};
    free(nodes.items);
    free(list.items);
    if (count == 1) TAC_MISTAKE(loader, node->spot, "a machine needs a <state>");

    int32_t numbers[TAC_MAX_LABELS];
    const char *names[TAC_MAX_LABELS];
    int32_t most = tac_max(number_states(resolver, d, d->mentions, 0, numbers), 1);
    for (int32_t i = 0; i < d->mention_count; i++)
        d->mentions[i].state = numbers[d->mentions[i].state];
    for (int32_t s = 0; s < count; s++) names[s] = d->states[s].task.name;
    d->machine.states = d->states;
    d->machine.depth = tac_read_int(resolver, node, "stack", 1, MOST_DEPTH, USUAL_DEPTH);
    tac_add_choice_field(resolver, component, "state", names + 1, count - 1, 0, TAC_SEND_ALL);
    tac_add_choice_field(resolver, component, "active", names + 1, count - 1, most, TAC_SEND_NONE);
    tac_add_hidden_field(resolver, component, "since", TAC_INT, most);
    tac_add_choice_field(resolver, component, "stack", names + 1, count - 1,
                         d->machine.depth * (most + 1), TAC_SEND_NONE);
    tac_add_hidden_field(resolver, component, "stack_spent", TAC_INT,
                         d->machine.depth * (most + 1));
}

/* Returns 0 after a mistake. */
static int32_t resolve_state(const tac_decider_builder *builder, tac_text name)
{
    const partial *d = builder->component->partial;
    if (tac_resolve(builder->resolver, names_of(builder->number), name, "state") < 0) return 0;
    int32_t state = 1;
    while (strcmp(d->states[state].task.name, name.text) != 0) state++;
    return state;
}

/* A machine has one handler for each kind of event. This widens that handler's filters, so that it
 * gets every event that any of the transitions wants. */
static void widen_subscription(tac_resolver *resolver, tac_subscription wanted)
{
    for (int32_t i = 0; i < resolver->model->subscriptions.count; i++) {
        tac_handler *handler = &resolver->model->subscriptions.items[i].handler;
        if (resolver->model->subscriptions.items[i].kind != wanted.kind ||
            handler->component != wanted.handler.component)
            continue;
        handler->overhears |= wanted.handler.overhears;
        handler->within =
            tac_make_op(resolver, TAC_OP_MAX, TAC_FIXED, handler->within, wanted.handler.within);
        return;
    }
    TAC_APPEND(resolver->model->subscriptions, wanted);
}

static const tac_expr *own_filter(tac_resolver *resolver, const tac_handler *handler)
{
    const tac_expr *test = NULL;
    const tac_expr *gaps[2];
    for (int axis = 0; handler->within && axis < 2; axis++)
        gaps[axis] = tac_make_op(
            resolver, TAC_OP_GAP, TAC_FIXED,
            tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_FIXED,
                          TAC_EVENT_X - TAC_EVENT_SENDER + axis),
            tac_make_field(resolver, tac_make_leaf(resolver, TAC_NODE_SELF, TAC_ENTITY, 0),
                           resolver->model->rules.position[axis]));
    if (handler->within)
        test = tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL,
                             tac_make_op(resolver, TAC_OP_LENGTH, TAC_FIXED, gaps[0], gaps[1]),
                             handler->within);
    if (handler->overhears) return test;

    const tac_expr *target =
        tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_ENTITY, TAC_EVENT_TARGET - TAC_EVENT_SENDER);
    const tac_expr *self = tac_make_leaf(resolver, TAC_NODE_SELF, TAC_ENTITY, 0);
    const tac_expr *is_world =
        tac_make_test(resolver, TAC_OP_LESS, self, tac_make_int(resolver, 0));
    const tac_expr *for_all =
        tac_make_test(resolver, TAC_OP_EQUAL, target, tac_make_int(resolver, 0));
    const tac_expr *mine = tac_make_test(
        resolver, TAC_OP_OR, tac_make_test(resolver, TAC_OP_EQUAL, target, self), is_world);
    return tac_expr_both(resolver->arena, tac_make_test(resolver, TAC_OP_OR, for_all, mine), test);
}

static tac_transition read_transition(tac_decider_builder *builder, const tac_xml *node)
{
    tac_resolver *resolver = builder->resolver;
    tac_text to = tac_xml_get(node, "to");
    tac_text push = tac_xml_get(node, "push");
    tac_text event = tac_xml_get(node, "on");
    bool pops = tac_read_bool(resolver->report, node, "pop", false);
    tac_transition transition = {pops        ? TAC_GO_POP
                                 : push.text ? TAC_GO_PUSH
                                             : TAC_GO_TO,
                                 .event = -1};
    if (!!to.text + !!push.text + pops != 1)
        TAC_MISTAKE(resolver, node->spot,
                    "<go> takes one of to=\"STATE\", push=\"STATE\" and pop=\"true\"");
    else if (!pops)
        transition.target = resolve_state(builder, to.text ? to : push);
    if (!event.text)
        tac_refuse_attributes(resolver->report, node, "within from owner overhears",
                              "goes with 'on'");

    tac_subscription subscription;
    if (event.text &&
        tac_open_subscription(builder->env, node, event, &subscription, &transition.filter)) {
        transition.event = subscription.kind;
        transition.filter = tac_build_expr(
            builder, tac_expr_both(resolver->arena, own_filter(resolver, &subscription.handler),
                                   transition.filter));
        subscription.handler.always = true; /* the machine itself knows whether it is running */
        if (builder->component->types.count) widen_subscription(resolver, subscription);
    }
    if (!event.text || transition.event >= 0) {
        transition.after = tac_build_attribute(builder, node, "after", TAC_INT);
        transition.when = tac_build_attribute(builder, node, "when", TAC_BOOL);
        transition.effects = tac_build_effects(builder, node);
    }
    tac_close_subscription(builder->env);
    return transition;
}

typedef TAC_ARRAY(tac_answer) answer_list;

static void read_answer(tac_decider_builder *builder, tac_text command, const tac_xml *instead,
                        answer_list *answers)
{
    tac_answer answer = {tac_resolve(builder->resolver, TAC_NAMES_COMMAND, command, "command"),
                         instead != NULL};
    if (answer.kind < 0) return;
    if (answer.kind < TAC_COMMAND_FIRST_DECLARED)
        TAC_MISTAKE(builder->resolver, command.spot, "'%s' is not one of the game's own commands",
                    command.text);
    const tac_signature *signature = &builder->resolver->model->schema->commands.items[answer.kind];
    if (signature->input)
        TAC_MISTAKE(builder->resolver, command.spot,
                    "'%s' is an input, which every state accepts; test its field in a <go>",
                    command.text);
    tac_add_arguments(builder->env, signature->arguments, signature->argument_count);
    tac_add_local(builder->env, (tac_text){"index"}, (tac_shape){TAC_INT});
    builder->env->writes_at_once = true; /* these are the command's effects */
    if (instead) answer.effects = tac_build_effects(builder, instead);
    /* An empty one must differ from a macro that has no effects, or it would not stop the steps. */
    if (instead && !answer.effects && builder->resolver->model->rules.revision != TAC_RULES_1_0)
        answer.effects = tac_arena_copy(builder->resolver->arena,
                                        &(tac_effect){TAC_EFFECT_IF, .spot = instead->spot}, 1,
                                        sizeof(tac_effect));
    builder->env->writes_at_once = false;
    builder->env->local_count = 0;
    TAC_APPEND(*answers, answer);
}

/* Returns the first mention of a state whose transitions count. */
static const mention *first_with_transitions(tac_resolver *resolver, const partial *d,
                                             int32_t number)
{
    const mention *first = d->mentions;
    for (const mention *m = d->mentions; m < d->mentions + d->mention_count; m++)
        if (m->state == number &&
            tac_read_choice(resolver->report, m->node, "transitions", "add replace", 0))
            first = m;
    return first;
}

static void build_state(tac_decider_builder *builder, int32_t number)
{
    tac_resolver *resolver = builder->resolver;
    const partial *d = builder->component->partial;
    tac_state *state = &d->states[number];
    TAC_ARRAY(tac_transition) transitions = {0};
    answer_list answers = {0};
    const mention *counted = first_with_transitions(resolver, d, number);
    for (const mention *m = d->mentions; m < d->mentions + d->mention_count; m++) {
        if (m->state != number) continue;
        tac_text initial = tac_xml_get(m->node, "initial");
        int32_t first = initial.text ? resolve_state(builder, initial) : 0;
        if (first && d->states[first].parent != number)
            TAC_MISTAKE(resolver, initial.spot, "'%s' is not directly inside '%s'", initial.text,
                        state->task.name);
        else if (first)
            state->initial = first;
        tac_build_task(builder, m->node, &state->task);
        TAC_EACH_CHILD(child, m->node) {
            if (child->element == TAC_XML_GO && m >= counted)
                TAC_APPEND(transitions, read_transition(builder, child));
            if (child->element == TAC_XML_INSTEAD)
                read_answer(builder, tac_xml_get(child, "command"), child, &answers);
        }
        tac_text_map accepted = {tac_xml_get(m->node, "accepts")};
        state->is_choosy |= accepted.text.text != NULL;
        for (tac_text word = {0}; tac_text_next_word(resolver->arena, &accepted, &word);)
            read_answer(builder, word, NULL, &answers);
    }
    state->task.until = state->task.fails = NULL; /* a state ends only by a transition */
    state->transitions = TAC_ARENA_KEEP(resolver->arena, transitions);
    state->transition_count = transitions.count;
    state->answers = TAC_ARENA_KEEP(resolver->arena, answers);
    state->answer_count = answers.count;
    free(transitions.items);
    free(answers.items);
}

static void mark_reached(const tac_state *states, int32_t number, bool by_default, uint8_t *marks)
{
    enum { ENTERED = 1, ENTERED_BY_DEFAULT = 2 };
    const tac_state *state = &states[number];
    uint8_t before = marks[number];
    marks[number] |= (uint8_t)(ENTERED | (by_default ? ENTERED_BY_DEFAULT : 0));
    if (marks[number] == before) return;
    for (int32_t child = number + 1; child < state->end; child = states[child].end)
        if (state->parallel || (by_default && child == state->initial))
            mark_reached(states, child, true, marks);
    if (before) return;
    mark_reached(states, state->parent, false, marks);
    for (int32_t t = 0; t < state->transition_count; t++)
        mark_reached(states, state->transitions[t].target, true, marks);
}

static const void *build(tac_decider_builder *builder, const tac_xml *node)
{
    (void)node;
    partial *d = builder->component->partial;
    int32_t errors = builder->resolver->report->error_count;
    uint8_t marks[TAC_MAX_LABELS] = {0};
    for (int32_t s = 0; s < d->machine.state_count; s++) build_state(builder, s);
    mark_reached(d->states, 0, true, marks);
    for (int32_t s = 1;
         s < d->machine.state_count && errors == builder->resolver->report->error_count; s++)
        if (!marks[s] && marks[d->states[s].parent])
            tac_mistakes_warning(builder->resolver->report, d->states[s].task.spot,
                                 "nothing leads to the state '%s'", d->states[s].task.name);
    for (int32_t s = 1; s < d->machine.state_count; s++)
        d->machine.answers_commands |= d->states[s].is_choosy || d->states[s].answer_count;
    return &d->machine;
}

const tac_decider_reader tac_machine_reader = {&tac_machine_class, declare, build};
