/* Describes a state machine for tools: one entity's states, and a graph of the whole machine. */
#include "logic/deciders/machine.h"
#include "logic/rules.h"

static const char *name_of(const tac_machine *machine, int32_t state)
{
    return state > 0 && state < machine->state_count ? machine->states[state].task.name : "?";
}

void tac_machine_describe(tac_agent *agent, tac_json *json, tac_buffer *text)
{
    const tac_machine *machine = agent->decider->data;
    const int32_t *active = tac_agent_items(agent, TAC_MACHINE_ACTIVE);
    tac_json_begin_array(json, "states");
    for (int32_t i = 0; i < tac_agent_get(agent, TAC_MACHINE_ACTIVE); i++) {
        int depth = 0;
        for (int32_t s = active[i]; s > 0 && s < machine->state_count;
             s = machine->states[s].parent)
            depth++;
        tac_json_begin_object(json, NULL);
        tac_json_text(json, "state", name_of(machine, active[i]));
        tac_json_int(json, "since", tac_agent_items(agent, TAC_MACHINE_SINCE)[i]);
        tac_json_end_object(json);
        tac_buffer_print(text, "%*sin %s, since tick %d\n", 2 * depth, "",
                         name_of(machine, active[i]), tac_agent_items(agent, TAC_MACHINE_SINCE)[i]);
    }
    tac_json_end_array(json);

    const int32_t *stack = tac_agent_items(agent, TAC_MACHINE_STACK);
    tac_json_begin_array(json, "interrupted");
    for (int32_t i = 0, count = tac_agent_get(agent, TAC_MACHINE_STACK); i < count; i++) {
        tac_json_begin_array(json, NULL);
        tac_buffer_print(text, "  will go back to");
        for (; i < count && stack[i]; i++) {
            tac_json_text(json, NULL, name_of(machine, stack[i]));
            tac_buffer_print(text, " %s", name_of(machine, stack[i]));
        }
        tac_buffer_print(text, "\n");
        tac_json_end_array(json);
    }
    tac_json_end_array(json);
}

/* A state that holds others is a cluster, with a point inside it from which it starts. */
static void graph_state(const tac_decider *decider, const tac_rules *rules, int32_t number,
                        tac_buffer *label, tac_buffer *out)
{
    const tac_machine *machine = decider->data;
    const tac_state *state = &machine->states[number];
    if (number) {
        tac_print_task(label, decider, rules, &state->task);
        tac_buffer_print(out, state->initial ? "  subgraph cluster%d {\n  " : "  s%d [", number);
        tac_graph_label(out, label);
        if (state->initial)
            tac_buffer_print(out, "; style=\"rounded%s\";\n",
                             machine->states[state->parent].parallel ? ",dashed" : "");
        else
            tac_buffer_print(out, "];\n");
    }
    if (!state->initial) return;
    tac_buffer_print(out, "  s%d [shape=point];\n", number);
    for (int32_t child = number + 1; child < state->end; child = machine->states[child].end) {
        graph_state(decider, rules, child, label, out);
        if (state->parallel || child == state->initial)
            tac_buffer_print(out, "  s%d -> s%d [color=gray];\n", number, child);
    }
    if (number) tac_buffer_print(out, "  }\n");
}

static void graph_transition(const tac_machine *machine, const tac_rules *rules, int32_t source,
                             const tac_transition *transition, tac_buffer *label, tac_buffer *out)
{
    const char *const words[] = {"after", "when"};
    const tac_expr *const tests[] = {transition->after, transition->when};
    int32_t target = transition->target;
    if (transition->kind == TAC_GO_PUSH) tac_buffer_print(label, "push");
    if (transition->event >= 0)
        tac_buffer_print(label, "%son %s", label->size ? "\n" : "",
                         rules->events[transition->event].name);
    for (int32_t i = 0; i < TAC_COUNT(tests); i++) {
        if (!tests[i]) continue;
        tac_buffer_print(label, "%s%s ", label->size ? "\n" : "", words[i]);
        tac_print_source(label, tests[i]->spot);
    }
    if (transition->kind == TAC_GO_POP)
        tac_buffer_print(out, "  pop%d [label=pop, shape=circle];\n  s%d -> pop%d [", source,
                         source, source);
    else
        tac_buffer_print(out, "  s%d -> s%d [", source, target);
    tac_graph_label(out, label);
    bool nested = (target >= source && target < machine->states[source].end) ||
                  (target && source >= target && source < machine->states[target].end);
    if (!nested && source && transition->kind != TAC_GO_POP && machine->states[source].initial)
        tac_buffer_print(out, ", ltail=cluster%d", source);
    if (!nested && target && machine->states[target].initial)
        tac_buffer_print(out, ", lhead=cluster%d", target);
    tac_buffer_print(out, "%s];\n", transition->kind == TAC_GO_TO ? "" : ", style=dashed");
}

void tac_machine_graph(const tac_decider *decider, const tac_rules *rules, tac_buffer *out)
{
    const tac_machine *machine = decider->data;
    tac_buffer label = {0};
    graph_state(decider, rules, 0, &label, out);
    for (int32_t s = 0; s < machine->state_count; s++)
        for (int32_t t = 0; t < machine->states[s].transition_count; t++)
            graph_transition(machine, rules, s, &machine->states[s].transitions[t], &label, out);
    tac_buffer_free(&label);
}
