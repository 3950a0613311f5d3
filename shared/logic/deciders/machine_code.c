/* Compiles a state machine for its batched form, and checks that an entity's fields are consistent
 * enough for that form. */
#include "logic/deciders/machine_code.h"

#include "logic/rules.h"

static const tac_program *compile_test(const tac_decider_compiler *c, int32_t number,
                                       const tac_state_code *state,
                                       const tac_transition *transition)
{
    const tac_expr *place = tac_decider_number(c, state->place);
    if (state->is_in_region) {
        tac_expr find = {TAC_NODE_PLACE, .value = tac_decider_own(c, TAC_MACHINE_ACTIVE)->value,
                         .operands = {NULL, tac_decider_number(c, number)}};
        place = tac_decider_op(c, TAC_OP_SUBTRACT, tac_compilation_node(c->compilation, find),
                               tac_decider_number(c, 1));
    }
    const tac_expr *since =
        number ? tac_decider_item(c, TAC_MACHINE_SINCE, place) : tac_decider_number(c, 0);
    return tac_decider_test(c, tac_expr_both(c->compilation->arena,
                                             tac_decider_elapsed(c, since, transition->after),
                                             transition->when));
}

typedef struct own_reads {
    const tac_decider_compiler *compiler;
    bool found;
} own_reads;

static void note_own_read(void *context, const tac_expr *expr)
{
    own_reads *reads = context;
    const tac_field *fields = reads->compiler->compilation->schema->fields.items;
    reads->found |= tac_expr_reads_field(expr) &&
                    fields[expr->value].component == reads->compiler->decider->component;
}

static bool reads_itself(const tac_decider_compiler *c)
{
    own_reads reads = {c};
    tac_stage_visit(&(tac_stage){.decider = c->decider},
                    &(tac_visitor){note_own_read, NULL, &reads});
    return reads.found;
}

/* A state's children come after it, so going backwards meets them first. */
static void find_depths(const tac_machine *machine, tac_state_code *states)
{
    for (int32_t s = machine->state_count - 1; s >= 0; s--) {
        const tac_state *state = &machine->states[s];
        states[s].leaf = state->end > s + 1 && !state->parallel ? states[state->initial].leaf : s;
        states[s].deepest = tac_max(states[s].deepest, states[s].place);
        states[state->parent].deepest = tac_max(states[state->parent].deepest, states[s].deepest);
    }
}

const void *tac_machine_compile(tac_decider_compiler *c)
{
    const tac_machine *machine = c->decider->data;
    tac_arena *arena = c->compilation->arena;
    tac_machine_code *code = TAC_ARENA_NEW(arena, tac_machine_code, 1);
    tac_state_code *states = TAC_ARENA_NEW(arena, tac_state_code, machine->state_count);
    code->states = states;
    code->jumps = !reads_itself(c);
    for (int32_t s = 0; s < machine->state_count; s++) {
        const tac_state *state = &machine->states[s];
        const tac_state_code *parent = &states[state->parent];
        tac_transition_code *transitions =
            TAC_ARENA_NEW(arena, tac_transition_code, state->transition_count);
        states[s] =
            (tac_state_code){tac_task_compile(c, &state->task), transitions,
                             s && (parent->is_in_region || machine->states[state->parent].parallel),
                             s ? parent->place + 1 : -1, .runs = parent->runs};
        if (s) tac_runs_add(&states[s].runs, &state->task.runs);
        code->has_regions |= states[s].is_in_region;
        code->jumps &= !states[s].is_in_region && !states[s].task.runs_deciders;
        for (int32_t t = 0; t < state->transition_count; t++) {
            const tac_transition *transition = &state->transitions[t];
            code->has_stack |= transition->kind == TAC_GO_PUSH;
            code->jumps &= transition->kind == TAC_GO_TO;
            if (transition->event >= 0) continue;
            transitions[t].test = compile_test(c, s, &states[s], transition);
            if (transition->kind == TAC_GO_TO)
                transitions[t].effects = tac_decider_effects(c, transition->effects);
        }
    }
    find_depths(machine, states);
    return code;
}

/* Whether the list is the state `root` and a full set of active states inside it. State 0 is never
 * listed. */
static bool is_configuration(const tac_machine *machine, const int32_t *states, int32_t count,
                             int32_t root)
{
    int32_t place = root != 0;
    for (int32_t s = root + 1; s < machine->states[root].end;) {
        const tac_state *state = &machine->states[s];
        bool is_active = place < count && states[place] == s;
        bool has_sibling_before = place > (root != 0) && states[place - 1] > state->parent;
        bool is_last_choice =
            state->end == machine->states[state->parent].end && !has_sibling_before;
        if (machine->states[state->parent].parallel ? !is_active
            : is_active                             ? has_sibling_before
                                                    : is_last_choice)
            return false;
        place += is_active;
        s = is_active ? s + 1 : state->end;
    }
    return place == count;
}

static bool are_past_ticks(const tac_agent *agent, int32_t field)
{
    const int32_t *ticks = tac_agent_items(agent, field);
    for (int32_t i = 0; i < tac_agent_get(agent, field); i++)
        if (ticks[i] < 0 || ticks[i] > tac_agent_tick(agent)) return false;
    return true;
}

bool tac_machine_is_consistent(const tac_agent *agent)
{
    const tac_machine *machine = agent->decider->data;
    const int32_t *stack = tac_agent_items(agent, TAC_MACHINE_STACK);
    int32_t stacked = tac_agent_get(agent, TAC_MACHINE_STACK);
    int32_t count = tac_agent_get(agent, TAC_MACHINE_ACTIVE);
    if (!tac_machine_is_well_formed(agent) || !are_past_ticks(agent, TAC_MACHINE_SINCE) ||
        !are_past_ticks(agent, TAC_MACHINE_STACK_SPENT) ||
        (stacked && !((const tac_machine_code *)agent->decider->code)->has_stack) ||
        tac_agent_get(agent, TAC_MACHINE_STATE) != tac_machine_innermost(agent))
        return false;
    for (int32_t first = 0, end = 0; first < stacked; first = ++end) {
        while (stack[end]) end++;
        if (end == first || !is_configuration(machine, stack + first, end - first, stack[first]))
            return false;
    }
    return !count ||
           is_configuration(machine, tac_agent_items(agent, TAC_MACHINE_ACTIVE), count, 0);
}
