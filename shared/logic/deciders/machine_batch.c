/* Running a state machine for a selection of rows. It follows machine.c step for step, with a
 * selection for each state. The lists of active states are kept up to date as it goes, so a row can
 * be handed to machine.c at any point, as it is for a push or a pop. */
#include "logic/deciders/batch.h"
#include "logic/deciders/machine.h"

typedef struct transition_code {
    const tac_program *test; /* NULL if it is always open */
    const tac_program *effects;
} transition_code;

typedef struct state_code {
    tac_task_code task;
    const transition_code *transitions;
    /* Outside parallel regions, the active states are a path from the root. A state's place in the
     * lists is then its depth, and the innermost one tells all the others. */
    bool is_in_region;
    int32_t place;
    tac_runs runs; /* with those of the states round it */
} state_code;

typedef struct machine_code {
    const state_code *states;
    bool has_regions, has_stack;
} machine_code;

static const tac_program *compile_test(const tac_decider_compiler *c, int32_t number,
                                       const state_code *state, const tac_transition *transition)
{
    const tac_expr *place = tac_decider_number(c, state->place);
    if (state->is_in_region) {
        tac_expr find = {TAC_NODE_PLACE, .value = tac_decider_own(c, TAC_MACHINE_ACTIVE)->value,
                         .operands = {NULL, tac_decider_number(c, number)}};
        place = tac_decider_op(c, TAC_OP_SUBTRACT,
                               tac_expr_make(c->compilation->arena, c->compilation->schema, find),
                               tac_decider_number(c, 1));
    }
    const tac_expr *since =
        number ? tac_decider_item(c, TAC_MACHINE_SINCE, place) : tac_decider_number(c, 0);
    return tac_decider_test(c, tac_expr_both(c->compilation->arena,
                                             tac_decider_elapsed(c, since, transition->after),
                                             transition->when));
}

const void *tac_machine_compile(tac_decider_compiler *c)
{
    const tac_machine *machine = c->decider->data;
    tac_arena *arena = c->compilation->arena;
    machine_code *code = TAC_ARENA_NEW(arena, machine_code, 1);
    state_code *states = TAC_ARENA_NEW(arena, state_code, machine->state_count);
    code->states = states;
    for (int32_t s = 0; s < machine->state_count; s++) {
        const tac_state *state = &machine->states[s];
        const state_code *parent = &states[state->parent];
        transition_code *transitions =
            TAC_ARENA_NEW(arena, transition_code, state->transition_count);
        states[s] =
            (state_code){tac_task_compile(c, &state->task), transitions,
                         s && (parent->is_in_region || machine->states[state->parent].parallel),
                         s ? parent->place + 1 : -1, parent->runs};
        if (s) tac_runs_add(&states[s].runs, &state->task.runs);
        code->has_regions |= states[s].is_in_region;
        for (int32_t t = 0; t < state->transition_count; t++) {
            const tac_transition *transition = &state->transitions[t];
            code->has_stack |= transition->kind == TAC_GO_PUSH;
            if (transition->event >= 0) continue;
            transitions[t].test = compile_test(c, s, &states[s], transition);
            if (transition->kind == TAC_GO_TO)
                transitions[t].effects = tac_decider_effects(c, transition->effects);
        }
    }
    return code;
}

/* Whether these are the state `root` and all that would be active inside it. State 0 is left out.
 */
static bool is_configuration(const tac_machine *machine, const int32_t *states, int32_t count,
                             int32_t root)
{
    int32_t place = root != 0;
    for (int32_t s = root + 1; s < machine->states[root].end;) {
        const tac_state *state = &machine->states[s];
        bool is_active = place < count && states[place] == s;
        bool has_sibling_before = place > (root != 0) && states[place - 1] > state->parent;
        bool is_last_hope = state->end == machine->states[state->parent].end && !has_sibling_before;
        if (machine->states[state->parent].parallel ? !is_active
            : is_active                             ? has_sibling_before
                                                    : is_last_hope)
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

bool tac_machine_is_regular(const tac_agent *agent)
{
    const tac_machine *machine = agent->decider->data;
    const int32_t *stack = tac_agent_items(agent, TAC_MACHINE_STACK);
    int32_t stacked = tac_agent_get(agent, TAC_MACHINE_STACK);
    int32_t count = tac_agent_get(agent, TAC_MACHINE_ACTIVE);
    if (!tac_machine_is_sane(agent) || !are_past_ticks(agent, TAC_MACHINE_SINCE) ||
        !are_past_ticks(agent, TAC_MACHINE_STACK_SPENT) ||
        (stacked && !((const machine_code *)agent->decider->code)->has_stack) ||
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

typedef struct turn {
    tac_agent_batch *batch;
    const tac_row_range *range;
    const tac_state *states;
    const machine_code *code;
    /* A selection for each state: where it is active, and where it is yet to try its transitions.
     */
    tac_bits *active, *untried;
    tac_bits *moved;
} turn;

static tac_bits *active_in(const turn *t, int32_t state)
{
    return t->active + tac_offset(state, t->range->words);
}

static tac_bits *untried_in(const turn *t, int32_t state)
{
    return t->untried + tac_offset(state, t->range->words);
}

static void find_active(turn *t, int32_t number)
{
    const tac_state *state = &t->states[number];
    const tac_bits *outer = active_in(t, state->parent);
    tac_stack_mark mark = t->range->run->stack.top;
    if (t->states[state->parent].parallel) {
        tac_selection_add(t->range, active_in(t, number), outer);
    } else if (!t->code->states[number].is_in_region) {
        const int32_t *innermost = tac_agents_column(t->batch, TAC_MACHINE_STATE)->values;
        tac_selection_add(t->range, active_in(t, number),
                          tac_select_between(t->range, outer, innermost, number, state->end - 1));
    } else {
        tac_row_list list = tac_selection_list(t->range, outer);
        for (int32_t i = 0; i < list.count; i++) {
            t->batch->agent.row = (size_t)list.rows[i];
            tac_selection_put(t->range, active_in(t, number), list.rows[i],
                              tac_machine_is_active(&t->batch->agent, number));
        }
    }
    t->range->run->stack.top = mark;
}

/* Adds a state to the end of the rows' lists, or takes it off. */
static void set_last_state(const turn *t, tac_row_list list, int32_t number, bool enters)
{
    int32_t place = t->code->states[number].place;
    const int32_t values[] = {enters ? number : 0, enters ? t->range->run->world->tick : 0};
    for (int32_t field = TAC_MACHINE_ACTIVE; field <= TAC_MACHINE_SINCE; field++) {
        tac_column *column = tac_agents_column(t->batch, field);
        int32_t *restrict lengths = column[0].values;
        int32_t *restrict items = column[1].values + place;
        int32_t stride = t->batch->agent.decider->fields[field].max;
        for (int32_t i = 0, value = values[field - TAC_MACHINE_ACTIVE]; i < list.count; i++) {
            lengths[list.rows[i]] = place + enters;
            items[tac_offset(list.rows[i], stride)] = value;
        }
        tac_agents_mark(column, list, 1);
        tac_agents_mark(column + 1, list, stride);
    }
}

static void list_state(const turn *t, int32_t number, const tac_bits *rows, bool enters)
{
    tac_row_list list = tac_selection_list(t->range, rows);
    if (!t->code->states[number].is_in_region) {
        set_last_state(t, list, number, enters);
        return;
    }
    for (int32_t i = 0; i < list.count; i++) {
        tac_agent *agent = tac_agents_open(t->batch, list.rows[i]);
        if (enters)
            tac_machine_add_state(agent, number, 0);
        else
            tac_machine_remove_state(agent, number);
    }
}

static void enter_below(const turn *t, int32_t outer, int32_t target, const tac_bits *rows)
{
    for (int32_t child = outer + 1; child < t->states[outer].end; child = t->states[child].end) {
        if (!tac_machine_enters(t->states, outer, child, target)) continue;
        tac_stack_mark mark = t->range->run->stack.top;
        const tac_bits *entering = tac_select_except(t->range, rows, active_in(t, child));
        list_state(t, child, entering, true);
        tac_selection_add(t->range, active_in(t, child), entering);
        tac_selection_perform(t->range, entering, t->code->states[child].task.enter);
        enter_below(t, child, target, entering);
        t->range->run->stack.top = mark;
    }
}

/* Leaves those of the siblings from `first` to before `end` that are active, the last first. The
 * rows are known to be in the state `source`, which spares looking at its rivals. */
static void leave(const turn *t, int32_t first, int32_t end, int32_t source, const tac_bits *rows)
{
    if (first == end) return;
    const tac_state *state = &t->states[first];
    bool is_known = !t->states[state->parent].parallel && source >= first && source < end;
    if (!is_known || source >= state->end) leave(t, state->end, end, source, rows);
    if (is_known && source >= state->end) return;
    tac_stack_mark mark = t->range->run->stack.top;
    const tac_bits *leaving = tac_select_both(t->range, rows, active_in(t, first));
    if (tac_selection_any(t->range, leaving)) {
        leave(t, first + 1, state->end, source, leaving);
        tac_agents_stop(t->batch, &t->code->states[first].task, leaving);
        list_state(t, first, leaving, false);
        tac_selection_remove(t->range, active_in(t, first), leaving);
        tac_selection_remove(t->range, untried_in(t, first), leaving);
    }
    t->range->run->stack.top = mark;
}

static void go(const turn *t, int32_t source, int32_t number, tac_bits *rows)
{
    int32_t target = t->states[source].transitions[number].target;
    for (int32_t branch = target; tac_selection_any(t->range, rows);
         branch = t->states[branch].parent) {
        int32_t parent = t->states[branch].parent;
        const tac_bits *going = tac_select_both(t->range, rows, active_in(t, parent));
        if (!tac_selection_any(t->range, going)) continue;
        tac_selection_remove(t->range, rows, going);
        tac_stretch changed = tac_machine_in_the_way(t->states, branch);
        leave(t, changed.first, changed.end, source, going);
        tac_selection_perform(t->range, going, t->code->states[source].transitions[number].effects);
        enter_below(t, parent, target, going);
        tac_row_list list =
            t->code->has_stack ? tac_selection_list(t->range, going) : (tac_row_list){0};
        for (int32_t i = 0; i < list.count; i++)
            if (tac_agents_column(t->batch, TAC_MACHINE_STACK)->values[list.rows[i]])
                tac_machine_drop_frames(tac_agents_open(t->batch, list.rows[i]), changed);
    }
}

static void take_alone(const turn *t, int32_t source, const tac_transition *transition,
                       const tac_bits *rows)
{
    tac_row_list list = tac_selection_list(t->range, rows);
    for (int32_t i = 0; i < list.count; i++) {
        tac_agent *agent = tac_agents_open(t->batch, list.rows[i]);
        tac_stretch changed = tac_machine_take(agent, source, transition);
        for (int32_t s = changed.first; s < changed.end; s++) {
            tac_selection_put(t->range, active_in(t, s), list.rows[i],
                              tac_machine_is_active(agent, s));
            tac_selection_put(t->range, untried_in(t, s), list.rows[i], false);
        }
    }
}

static tac_bits *where_open(const turn *t, int32_t source, int32_t number)
{
    const tac_transition *transition = &t->states[source].transitions[number];
    const tac_program *test = t->code->states[source].transitions[number].test;
    tac_bits *open = test ? tac_select_where(t->range, untried_in(t, source), test)
                          : tac_select_copy(t->range, untried_in(t, source));
    if (transition->kind != TAC_GO_POP) {
        if (source < transition->target || source >= t->states[transition->target].end)
            tac_selection_remove(t->range, open, active_in(t, transition->target));
        return open;
    }
    tac_row_list list = tac_selection_list(t->range, open);
    for (int32_t i = 0; i < list.count; i++)
        tac_selection_put(t->range, open, list.rows[i],
                          tac_machine_can_pop(tac_agents_open(t->batch, list.rows[i]), source));
    return open;
}

static void try_transitions(const turn *t, int32_t source)
{
    const tac_state *state = &t->states[source];
    for (int32_t number = 0; number < state->transition_count; number++) {
        const tac_transition *transition = &state->transitions[number];
        if (transition->event >= 0) continue;
        tac_stack_mark mark = t->range->run->stack.top;
        tac_bits *open = where_open(t, source, number);
        if (tac_selection_any(t->range, open)) {
            tac_run_at_line(t->range->run, state->task.spot, transition->kind != TAC_GO_TO);
            tac_selection_remove(t->range, untried_in(t, source), open);
            tac_selection_add(t->range, t->moved, open);
            if (transition->kind == TAC_GO_TO)
                go(t, source, number, open);
            else
                take_alone(t, source, transition, open);
        }
        t->range->run->stack.top = mark;
    }
}

static void publish(const turn *t)
{
    const tac_decider *decider = t->batch->agent.decider;
    tac_row_list list = tac_selection_list(t->range, t->moved);
    for (int32_t i = 0; t->code->has_regions && i < list.count; i++)
        tac_machine_publish(tac_agents_open(t->batch, list.rows[i]));
    if (t->code->has_regions) return;

    const tac_column *active = tac_agents_column(t->batch, TAC_MACHINE_ACTIVE);
    tac_column *state = tac_agents_column(t->batch, TAC_MACHINE_STATE);
    for (int32_t i = 0, stride = decider->fields[TAC_MACHINE_ACTIVE].max; i < list.count; i++) {
        int32_t row = list.rows[i];
        state->values[row] =
            active[1].values[tac_offset(row, stride) + (size_t)tac_max(active->values[row] - 1, 0)];
    }
    tac_agents_mark(state, list, 1);
    for (int32_t word = 0; 32 * word < decider->named_count; word++) {
        tac_column *runs = tac_agents_column(t->batch, decider->runs_field + word);
        for (int32_t i = 0; i < list.count; i++)
            runs->values[list.rows[i]] =
                tac_int_wrap(t->code->states[state->values[list.rows[i]]].runs.words[word]);
        tac_agents_mark(runs, list, 1);
    }
}

/* The rows that have no state yet count as moved. */
static turn begin_turn(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const tac_machine *machine = batch->agent.decider->data;
    const int32_t count = machine->state_count;
    const size_t words = tac_offset(count, range->words);
    turn t = {
        batch,
        range,
        machine->states,
        batch->agent.decider->code,
        memset(TAC_STACK_NEW(&range->run->stack, tac_bits, words), 0, words * sizeof(tac_bits)),
        TAC_STACK_NEW(&range->run->stack, tac_bits, words),
        tac_select_between(range, rows, tac_agents_column(batch, TAC_MACHINE_STATE)->values, 0, 0)};
    tac_selection_add(range, t.active, tac_select_except(range, rows, t.moved));
    for (int32_t s = 1; s < count;) {
        find_active(&t, s);
        s = tac_selection_any(range, active_in(&t, s)) ? s + 1 : t.states[s].end;
    }
    memcpy(t.untried, t.active, words * sizeof(tac_bits));
    tac_selection_add(range, t.active, rows);
    return t;
}

const tac_bits *tac_machine_update_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const turn t = begin_turn(batch, rows);
    const int32_t count = t.states[0].end;
    if (tac_selection_any(range, t.moved)) enter_below(&t, 0, 0, t.moved);

    for (int32_t s = 0; s < count; s++)
        if (t.states[s].transition_count && tac_selection_any(range, untried_in(&t, s)))
            try_transitions(&t, s);
    if (tac_selection_any(range, t.moved)) publish(&t);
    for (int32_t s = 1; s < count; s++)
        tac_selection_perform(range, active_in(&t, s), t.code->states[s].task.during);
    return NULL;
}

const tac_bits *tac_machine_halt_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const turn t = begin_turn(batch, rows);
    leave(&t, 1, t.states[0].end, 0, rows);
    tac_agents_set(batch, rows, TAC_MACHINE_STATE, 0);
    return t.code->has_stack ? rows : NULL;
}
