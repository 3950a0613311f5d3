/* The plain form of state machines. The active states are kept in the order of their numbers, so
 * the states inside any one of them are consecutive. */
#include "logic/deciders/machine.h"

#include <string.h>

static const tac_machine *machine_of(const tac_agent *agent) { return agent->decider->data; }
static const tac_state *state_at(const tac_agent *agent, int32_t number)
{
    return &machine_of(agent)->states[number];
}
static int32_t active_count(const tac_agent *agent)
{
    return tac_agent_get(agent, TAC_MACHINE_ACTIVE);
}
static bool is_inside(const tac_agent *agent, int32_t inner, int32_t outer)
{
    return inner >= outer && inner < state_at(agent, outer)->end;
}

/* Where the state is among the active ones, or where it would go. */
static int32_t place_of(const tac_agent *agent, int32_t state)
{
    const int32_t *active = tac_agent_items(agent, TAC_MACHINE_ACTIVE);
    int32_t place = 0;
    while (place < active_count(agent) && active[place] < state) place++;
    return place;
}

bool tac_machine_is_active(const tac_agent *agent, int32_t state)
{
    int32_t place = place_of(agent, state);
    return !state || (place < active_count(agent) &&
                      tac_agent_items(agent, TAC_MACHINE_ACTIVE)[place] == state);
}

bool tac_machine_add_state(tac_agent *agent, int32_t state, int32_t spent)
{
    int32_t place = place_of(agent, state);
    if (active_count(agent) == agent->decider->fields[TAC_MACHINE_ACTIVE].max) return false;
    tac_agent_splice(agent, TAC_MACHINE_ACTIVE, place, 0, &state, 1);
    tac_agent_splice(agent, TAC_MACHINE_SINCE, place, 0,
                     &(int32_t){tac_int_subtract(tac_agent_tick(agent), spent)}, 1);
    return true;
}

void tac_machine_remove_state(tac_agent *agent, int32_t state)
{
    int32_t place = place_of(agent, state);
    if (place == active_count(agent)) return;
    tac_agent_splice(agent, TAC_MACHINE_ACTIVE, place, 1, NULL, 0);
    tac_agent_splice(agent, TAC_MACHINE_SINCE, place, 1, NULL, 0);
}

static void enter_one(tac_agent *agent, int32_t state, int32_t spent)
{
    if (tac_machine_add_state(agent, state, spent))
        tac_perform(agent->scope, state_at(agent, state)->task.enter);
}

/* A transition enters the children that lead to its target, and elsewhere the initial ones. */
bool tac_machine_enters(const tac_state *states, int32_t outer, int32_t child, int32_t target)
{
    bool aimed = target > outer && target < states[outer].end;
    return states[outer].parallel ||
           (aimed ? target >= child && target < states[child].end : child == states[outer].initial);
}

/* Enters what is inside an active state. */
static void enter_below(tac_agent *agent, int32_t outer, int32_t target)
{
    const tac_state *states = machine_of(agent)->states;
    for (int32_t child = outer + 1; child < states[outer].end; child = states[child].end) {
        if (tac_machine_is_active(agent, child) ||
            !tac_machine_enters(states, outer, child, target))
            continue;
        enter_one(agent, child, 0);
        enter_below(agent, child, target);
    }
}

tac_range tac_machine_exit_set(const tac_state *states, int32_t state)
{
    int32_t parent = states[state].parent;
    return states[parent].parallel ? (tac_range){state, states[state].end}
                                   : (tac_range){parent + 1, states[parent].end};
}

/* Exits the active states in a range, innermost first. The locals are restored afterwards, since a
 * transition's effects may read its event. */
static void leave(tac_agent *agent, tac_range states)
{
    int32_t locals[TAC_MAX_LOCALS];
    if (agent->scope->event) memcpy(locals, agent->scope->locals, sizeof locals);
    for (int32_t first = place_of(agent, states.first), place = place_of(agent, states.end) - 1;
         place >= first; place--) {
        int32_t state = tac_agent_items(agent, TAC_MACHINE_ACTIVE)[place];
        tac_task_stop(agent, &state_at(agent, state)->task, TAC_FAILED);
        tac_machine_remove_state(agent, state);
    }
    if (agent->scope->event) memcpy(agent->scope->locals, locals, sizeof locals);
}

static void splice_stack(tac_agent *agent, int32_t index, int32_t removed, const int32_t *state,
                         const int32_t *spent)
{
    tac_agent_splice(agent, TAC_MACHINE_STACK, index, removed, state, state != NULL);
    tac_agent_splice(agent, TAC_MACHINE_STACK_SPENT, index, removed, spent, spent != NULL);
}

/* The length of a frame of the stack, with the 0 that ends it. */
static int32_t frame_length(const tac_agent *agent, int32_t start)
{
    int32_t length = 1;
    while (tac_agent_items(agent, TAC_MACHINE_STACK)[start + length - 1]) length++;
    return length;
}

/* Pushes the active states in a range as a frame. A full stack drops its oldest frame. */
static void push_frame(tac_agent *agent, tac_range states)
{
    int32_t first = place_of(agent, states.first);
    int32_t end = place_of(agent, states.end);
    int32_t frames = 0;
    for (int32_t at = 0; at < tac_agent_get(agent, TAC_MACHINE_STACK);
         at += frame_length(agent, at))
        frames++;
    while (frames && (frames-- >= machine_of(agent)->depth ||
                      tac_agent_get(agent, TAC_MACHINE_STACK) + end - first >=
                          agent->decider->fields[TAC_MACHINE_STACK].max)) {
        splice_stack(agent, 0, frame_length(agent, 0), NULL, NULL);
        tac_loss_add(&agent->scope->run->changes.losses[TAC_LOST_STATES], tac_agent_tick(agent),
                     agent->decider->name, 1);
    }
    for (int32_t place = first; first < end && place <= end; place++) {
        int32_t state = place < end ? tac_agent_items(agent, TAC_MACHINE_ACTIVE)[place] : 0;
        int32_t spent = place < end
                            ? tac_int_subtract(tac_agent_tick(agent),
                                               tac_agent_items(agent, TAC_MACHINE_SINCE)[place])
                            : 0;
        splice_stack(agent, tac_agent_get(agent, TAC_MACHINE_STACK), 0, &state, &spent);
    }
}

/* Drops the frames that can no longer be popped: those inside states that were left for good, and
 * those whose state has been entered again by another way. */
void tac_machine_drop_frames(tac_agent *agent, tac_range left)
{
    for (int32_t at = 0; at < tac_agent_get(agent, TAC_MACHINE_STACK);) {
        int32_t state = tac_agent_items(agent, TAC_MACHINE_STACK)[at];
        int32_t parent = state_at(agent, state)->parent;
        bool stale =
            (parent >= left.first && parent < left.end) ||
            (state >= left.first && state < left.end && tac_machine_is_active(agent, state));
        if (stale)
            splice_stack(agent, at, frame_length(agent, at), NULL, NULL);
        else
            at += frame_length(agent, at);
    }
}

/* Returns the start of the latest frame that this state interrupted, or -1. */
static int32_t frame_under(const tac_agent *agent, int32_t source)
{
    int32_t found = -1;
    for (int32_t at = 0; at < tac_agent_get(agent, TAC_MACHINE_STACK);
         at += frame_length(agent, at)) {
        int32_t state = tac_agent_items(agent, TAC_MACHINE_STACK)[at];
        int32_t parent = state_at(agent, state)->parent;
        if (state && tac_machine_is_active(agent, parent) && is_inside(agent, source, parent))
            found = at;
    }
    return found;
}

/* This and `go` return the states that they left or entered. */
static tac_range pop(tac_agent *agent, const tac_transition *transition, int32_t frame)
{
    const int32_t *stack = tac_agent_items(agent, TAC_MACHINE_STACK);
    tac_range changed = tac_machine_exit_set(machine_of(agent)->states, stack[frame]);
    leave(agent, changed);
    tac_perform(agent->scope, transition->effects);
    for (int32_t at = frame; stack[at]; at++)
        if (!tac_machine_is_active(agent, stack[at]))
            enter_one(agent, stack[at], tac_agent_items(agent, TAC_MACHINE_STACK_SPENT)[at]);
    splice_stack(agent, frame, frame_length(agent, frame), NULL, NULL);
    return changed;
}

static tac_range go(tac_agent *agent, const tac_transition *transition)
{
    int32_t branch = transition->target;
    while (!tac_machine_is_active(agent, state_at(agent, branch)->parent))
        branch = state_at(agent, branch)->parent;
    tac_range changed = tac_machine_exit_set(machine_of(agent)->states, branch);
    if (transition->kind == TAC_GO_PUSH) push_frame(agent, changed);
    leave(agent, changed);
    tac_perform(agent->scope, transition->effects);
    enter_below(agent, state_at(agent, branch)->parent, transition->target);
    if (transition->kind == TAC_GO_TO) tac_machine_drop_frames(agent, changed);
    return changed;
}

bool tac_machine_can_pop(const tac_agent *agent, int32_t source)
{
    return frame_under(agent, source) >= 0;
}

tac_range tac_machine_take(tac_agent *agent, int32_t source, const tac_transition *transition)
{
    return transition->kind == TAC_GO_POP ? pop(agent, transition, frame_under(agent, source))
                                          : go(agent, transition);
}

static bool is_open(tac_agent *agent, int32_t source, const tac_transition *transition)
{
    int32_t since = source ? tac_agent_items(agent, TAC_MACHINE_SINCE)[place_of(agent, source)] : 0;
    if (transition->after &&
        (int64_t)tac_agent_tick(agent) - since < tac_evaluate(agent->scope, transition->after))
        return false;
    /* An outer state's transition to an inner one is not taken again while the inner one is
     * active. */
    if (transition->kind == TAC_GO_POP ? !tac_machine_can_pop(agent, source)
                                       : tac_machine_is_active(agent, transition->target) &&
                                             !is_inside(agent, source, transition->target))
        return false;
    return tac_evaluate_or(agent->scope, transition->filter, true) &&
           (!transition->when || tac_evaluate_test(agent->scope, transition->when));
}

/* Outer states are tried first. A state that has just been entered is not tried, so each region
 * moves at most once. */
static bool take_transitions(tac_agent *agent, int32_t event)
{
    int32_t waiting[TAC_MAX_LABELS + 1];
    int32_t count = active_count(agent) + 1;
    int32_t event_locals[TAC_MAX_LOCALS];
    bool moved = false;
    waiting[0] = 0;
    memcpy(waiting + 1, tac_agent_items(agent, TAC_MACHINE_ACTIVE),
           (size_t)(count - 1) * sizeof *waiting);
    if (event >= 0) memcpy(event_locals, agent->scope->locals, sizeof event_locals);
    for (int32_t i = 0; i < count; i++) {
        const tac_state *state = waiting[i] >= 0 ? state_at(agent, waiting[i]) : NULL;
        for (int32_t t = 0; state && t < state->transition_count; t++) {
            const tac_transition *transition = &state->transitions[t];
            if (transition->event != event || !is_open(agent, waiting[i], transition)) continue;
            tac_range changed = tac_machine_take(agent, waiting[i], transition);
            for (int32_t later = i + 1; later < count; later++)
                if (waiting[later] >= changed.first && waiting[later] < changed.end)
                    waiting[later] = -1;
            if (event >= 0) memcpy(agent->scope->locals, event_locals, sizeof event_locals);
            moved = true;
            break;
        }
    }
    return moved;
}

bool tac_machine_is_well_formed(const tac_agent *agent)
{
    const int32_t *active = tac_agent_items(agent, TAC_MACHINE_ACTIVE);
    const int32_t *stack = tac_agent_items(agent, TAC_MACHINE_STACK);
    int32_t stacked = tac_agent_get(agent, TAC_MACHINE_STACK);
    bool is_valid = active_count(agent) == tac_agent_get(agent, TAC_MACHINE_SINCE) &&
                    stacked == tac_agent_get(agent, TAC_MACHINE_STACK_SPENT) &&
                    (!stacked || !stack[stacked - 1]);
    for (int32_t i = 0; i < active_count(agent); i++)
        is_valid &=
            active[i] > (i ? active[i - 1] : 0) && active[i] < machine_of(agent)->state_count;
    for (int32_t i = 0; i < stacked; i++)
        is_valid &= stack[i] >= 0 && stack[i] < machine_of(agent)->state_count;
    return is_valid;
}

/* Restarts a machine whose lists are malformed, as they may be after a snapshot or a sandbox's
 * edit. */
static void reset_if_malformed(tac_agent *agent)
{
    if (tac_machine_is_well_formed(agent)) return;
    for (int32_t field = TAC_MACHINE_ACTIVE; field <= TAC_MACHINE_STACK_SPENT; field++)
        tac_agent_store(agent, field, NULL, 0);
}

int32_t tac_machine_innermost(const tac_agent *agent)
{
    const int32_t *active = tac_agent_items(agent, TAC_MACHINE_ACTIVE);
    int32_t innermost = 0;
    for (int32_t i = 0; i < active_count(agent); i++)
        if (state_at(agent, active[i])->parent == innermost) innermost = active[i];
    return innermost;
}

void tac_machine_store_outputs(tac_agent *agent)
{
    const int32_t *active = tac_agent_items(agent, TAC_MACHINE_ACTIVE);
    tac_runs runs = {0};
    for (int32_t i = 0; i < active_count(agent); i++)
        tac_runs_add(&runs, &state_at(agent, active[i])->task.runs);
    tac_agent_set(agent, TAC_MACHINE_STATE, tac_machine_innermost(agent));
    tac_agent_allow(agent, &runs);
}

static void update(tac_agent *agent)
{
    reset_if_malformed(agent);
    bool starts = !active_count(agent);
    if (starts) enter_below(agent, 0, 0);
    if (starts || take_transitions(agent, -1)) tac_machine_store_outputs(agent);
    for (int32_t i = 0; i < active_count(agent); i++)
        tac_perform(agent->scope,
                    state_at(agent, tac_agent_items(agent, TAC_MACHINE_ACTIVE)[i])->task.during);
}

static bool hear(tac_agent *agent, int32_t event)
{
    reset_if_malformed(agent);
    bool moved = active_count(agent) && take_transitions(agent, event);
    if (moved) tac_machine_store_outputs(agent);
    return moved;
}

static void halt(tac_agent *agent)
{
    reset_if_malformed(agent);
    leave(agent, (tac_range){1, machine_of(agent)->state_count});
    splice_stack(agent, 0, tac_agent_get(agent, TAC_MACHINE_STACK), NULL, NULL);
    tac_agent_set(agent, TAC_MACHINE_STATE, 0);
}

const char *tac_machine_answer(tac_agent *agent, int32_t kind, const tac_effect **effects)
{
    for (int32_t i = 0; i < active_count(agent); i++) {
        int32_t number = tac_agent_items(agent, TAC_MACHINE_ACTIVE)[i];
        const tac_state *state =
            state_at(agent, number > 0 && number < machine_of(agent)->state_count ? number : 0);
        const tac_answer *answer = state->answers;
        while (answer < state->answers + state->answer_count && answer->kind != kind) answer++;
        bool answers = answer < state->answers + state->answer_count;
        if (answers && answer->replaces) *effects = answer->effects;
        if (!answers && state->is_choosy) return state->task.name;
    }
    return NULL;
}

const tac_decider_class tac_machine_class = {"machine",
                                             tac_agents_run,
                                             .update = {update, tac_machine_update_batch},
                                             .halt = {halt, tac_machine_halt_batch},
                                             .hear = hear,
                                             .compile = tac_machine_compile,
                                             .is_consistent = tac_machine_is_consistent,
                                             .describe = tac_machine_describe,
                                             .graph = tac_machine_graph};
