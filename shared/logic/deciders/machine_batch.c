/* The batched form of state machines. It follows machine.c step for step, with a selection of rows
 * for each state. Unless the machine has `jumps` set, the lists of active states are kept up to
 * date throughout. So a row can be handed to machine.c at any point, as it is for a push or a
 * pop. */
#include "logic/deciders/machine_code.h"

typedef struct machine_pass {
    tac_agent_batch *batch;
    const tac_row_range *range;
    const tac_state *states;
    const tac_machine_code *code;
    /* Each holds a selection for each state: the rows where it is active, and those where its
     * transitions have yet to be tried. */
    tac_bits *active, *untried;
    tac_bits *moved;
} machine_pass;

static tac_bits *active_in(const machine_pass *t, int32_t state)
{
    return t->active + tac_offset(state, t->range->words);
}

static tac_bits *untried_in(const machine_pass *t, int32_t state)
{
    return t->untried + tac_offset(state, t->range->words);
}

static void find_active(machine_pass *t, int32_t number)
{
    const tac_state *state = &t->states[number];
    const tac_bits *outer = active_in(t, state->parent);
    tac_stack_mark mark = t->range->stack->top;
    if (t->states[state->parent].parallel) {
        tac_selection_add(t->range, active_in(t, number), outer);
    } else if (state->end == t->states[state->parent].end) {
        tac_selection_add(t->range, active_in(t, number), outer);
        for (int32_t sibling = state->parent + 1; sibling < number;
             sibling = t->states[sibling].end)
            tac_selection_remove(t->range, active_in(t, number), active_in(t, sibling));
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
    t->range->stack->top = mark;
}

/* Makes the rows' lists end with `state` at that index. If `state` is 0, they end just before
 * it. */
static void set_last_place(const machine_pass *t, tac_row_list list, int32_t place, int32_t state)
{
    const int32_t values[] = {state, state ? t->range->run->world->tick : 0};
    for (int32_t field = TAC_MACHINE_ACTIVE; field <= TAC_MACHINE_SINCE; field++) {
        tac_column *column = tac_agents_column(t->batch, field);
        tac_agents_fill(column, list, 1, 0, place + (state != 0));
        tac_agents_fill(column + 1, list, t->batch->agent.decider->fields[field].max, place,
                        values[field - TAC_MACHINE_ACTIVE]);
    }
}

/* Writes all the fields of rows that went from `source` to `target`, and never left `outer`. */
static void jump(const machine_pass *t, int32_t source, int32_t outer, int32_t target,
                 const tac_bits *rows)
{
    const tac_decider *decider = t->batch->agent.decider;
    const tac_state_code *states = t->code->states;
    const int32_t leaf = states[target].leaf;
    const int32_t stride = decider->fields[TAC_MACHINE_ACTIVE].max;
    const tac_row_list list = tac_selection_list(t->range, rows);
    tac_column *active = tac_agents_column(t->batch, TAC_MACHINE_ACTIVE);
    tac_column *since = tac_agents_column(t->batch, TAC_MACHINE_SINCE);
    if (states[source].leaf != source || states[source].place != states[leaf].place) {
        tac_agents_fill(active, list, 1, 0, states[leaf].place + 1);
        tac_agents_fill(since, list, 1, 0, states[leaf].place + 1);
    }
    for (int32_t place = states[leaf].place + 1; place <= states[source].deepest; place++) {
        tac_agents_fill(active + 1, list, stride, place, 0);
        tac_agents_fill(since + 1, list, stride, place, 0);
    }
    for (int32_t state = leaf; state != outer; state = t->states[state].parent) {
        tac_agents_fill(active + 1, list, stride, states[state].place, state);
        tac_agents_fill(since + 1, list, stride, states[state].place, t->range->run->world->tick);
    }
    tac_agents_fill(tac_agents_column(t->batch, TAC_MACHINE_STATE), list, 1, 0, leaf);
    for (int32_t word = 0; 32 * word < decider->named_count; word++)
        tac_agents_fill(tac_agents_column(t->batch, decider->runs_field + word), list, 1, 0,
                        tac_int_wrap(states[leaf].runs.words[word]));
}

static void list_state(const machine_pass *t, int32_t number, const tac_bits *rows, bool enters)
{
    if (t->code->jumps) return;
    tac_row_list list = tac_selection_list(t->range, rows);
    if (!t->code->states[number].is_in_region) {
        set_last_place(t, list, t->code->states[number].place, enters ? number : 0);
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

static void enter_below(const machine_pass *t, int32_t outer, int32_t target, const tac_bits *rows)
{
    for (int32_t child = outer + 1; child < t->states[outer].end; child = t->states[child].end) {
        if (!tac_machine_enters(t->states, outer, child, target)) continue;
        tac_stack_mark mark = t->range->stack->top;
        const tac_bits *entering = tac_select_except(t->range, rows, active_in(t, child));
        list_state(t, child, entering, true);
        tac_selection_add(t->range, active_in(t, child), entering);
        tac_selection_perform(t->range, entering, t->code->states[child].task.enter);
        enter_below(t, child, target, entering);
        t->range->stack->top = mark;
    }
}

/* Exits the active ones among the siblings from `first` to before `end`, the last first. The rows
 * are known to be in the state `source`, so that state's siblings need not be looked at. */
static void leave(const machine_pass *t, int32_t first, int32_t end, int32_t source,
                  const tac_bits *rows)
{
    if (first == end) return;
    const tac_state *state = &t->states[first];
    bool is_known = !t->states[state->parent].parallel && source >= first && source < end;
    if (!is_known || source >= state->end) leave(t, state->end, end, source, rows);
    if (is_known && source >= state->end) return;
    tac_stack_mark mark = t->range->stack->top;
    const tac_bits *leaving = tac_select_both(t->range, rows, active_in(t, first));
    if (tac_selection_any(t->range, leaving)) {
        leave(t, first + 1, state->end, source, leaving);
        tac_agents_stop(t->batch, &t->code->states[first].task, leaving);
        list_state(t, first, leaving, false);
        tac_selection_remove(t->range, active_in(t, first), leaving);
        tac_selection_remove(t->range, untried_in(t, first), leaving);
    }
    t->range->stack->top = mark;
}

static void go(const machine_pass *t, int32_t source, int32_t number, tac_bits *rows)
{
    int32_t target = t->states[source].transitions[number].target;
    for (int32_t branch = target; tac_selection_any(t->range, rows);
         branch = t->states[branch].parent) {
        int32_t parent = t->states[branch].parent;
        const tac_bits *going = tac_select_both(t->range, rows, active_in(t, parent));
        if (!tac_selection_any(t->range, going)) continue;
        tac_selection_remove(t->range, rows, going);
        tac_range changed = tac_machine_exit_set(t->states, branch);
        leave(t, changed.first, changed.end, source, going);
        tac_selection_perform(t->range, going, t->code->states[source].transitions[number].effects);
        enter_below(t, parent, target, going);
        if (t->code->jumps) jump(t, source, parent, target, going);
        tac_row_list list =
            t->code->has_stack ? tac_selection_list(t->range, going) : (tac_row_list){0};
        for (int32_t i = 0; i < list.count; i++)
            if (tac_agents_column(t->batch, TAC_MACHINE_STACK)->values[list.rows[i]])
                tac_machine_drop_frames(tac_agents_open(t->batch, list.rows[i]), changed);
    }
}

static void take_each_row(const machine_pass *t, int32_t source, const tac_transition *transition,
                          const tac_bits *rows)
{
    tac_row_list list = tac_selection_list(t->range, rows);
    for (int32_t i = 0; i < list.count; i++) {
        tac_agent *agent = tac_agents_open(t->batch, list.rows[i]);
        tac_range changed = tac_machine_take(agent, source, transition);
        for (int32_t s = changed.first; s < changed.end; s++) {
            tac_selection_put(t->range, active_in(t, s), list.rows[i],
                              tac_machine_is_active(agent, s));
            tac_selection_put(t->range, untried_in(t, s), list.rows[i], false);
        }
    }
}

static tac_bits *where_open(const machine_pass *t, int32_t source, int32_t number)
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

static void try_transitions(const machine_pass *t, int32_t source)
{
    const tac_state *state = &t->states[source];
    for (int32_t number = 0; number < state->transition_count; number++) {
        const tac_transition *transition = &state->transitions[number];
        if (transition->event >= 0) continue;
        tac_stack_mark mark = t->range->stack->top;
        tac_bits *open = where_open(t, source, number);
        if (tac_selection_any(t->range, open)) {
            tac_vm_at_line(&t->range->run->vm, &state->task.spot, transition->kind != TAC_GO_TO);
            tac_selection_remove(t->range, untried_in(t, source), open);
            tac_selection_add(t->range, t->moved, open);
            if (transition->kind == TAC_GO_TO)
                go(t, source, number, open);
            else
                take_each_row(t, source, transition, open);
        }
        t->range->stack->top = mark;
    }
}

static void store_outputs(const machine_pass *t)
{
    const tac_decider *decider = t->batch->agent.decider;
    tac_row_list list = tac_selection_list(t->range, t->moved);
    for (int32_t i = 0; t->code->has_regions && i < list.count; i++)
        tac_machine_store_outputs(tac_agents_open(t->batch, list.rows[i]));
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

/* Finds each state's rows. The rows that have no state yet count as moved. */
static machine_pass begin_pass(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const tac_machine *machine = batch->agent.decider->data;
    const int32_t count = machine->state_count;
    const size_t words = tac_offset(count, range->words);
    machine_pass t = {
        batch,
        range,
        machine->states,
        batch->agent.decider->code,
        memset(TAC_STACK_NEW(range->stack, tac_bits, words), 0, words * sizeof(tac_bits)),
        TAC_STACK_NEW(range->stack, tac_bits, words),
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
    const machine_pass t = begin_pass(batch, rows);
    const int32_t count = t.states[0].end;
    if (tac_selection_any(range, t.moved)) {
        enter_below(&t, 0, 0, t.moved);
        if (t.code->jumps) jump(&t, 0, 0, 0, t.moved);
    }

    for (int32_t s = 0; s < count; s++)
        if (t.states[s].transition_count && tac_selection_any(range, untried_in(&t, s)))
            try_transitions(&t, s);
    if (!t.code->jumps && tac_selection_any(range, t.moved)) store_outputs(&t);
    for (int32_t s = 1; s < count; s++)
        tac_selection_perform(range, active_in(&t, s), t.code->states[s].task.during);
    return NULL;
}

const tac_bits *tac_machine_halt_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    const machine_pass t = begin_pass(batch, rows);
    leave(&t, 1, t.states[0].end, 0, rows);
    const tac_row_list list = tac_selection_list(&batch->range, rows);
    for (int32_t place = t.code->states[0].deepest; t.code->jumps && place >= 0; place--)
        set_last_place(&t, list, place, 0);
    tac_agents_set(batch, rows, TAC_MACHINE_STATE, 0);
    return t.code->has_stack ? rows : NULL;
}
