/* The batched form of behaviour trees. It follows tree.c step for step. Each node is visited once,
 * with all the rows that come to it, and sorts them by its outcome. */
#include "logic/deciders/tree_code.h"

/* The rows where a selector's running child comes after the one that is being tried. */
typedef struct preemption {
    int32_t first, end; /* those later children */
    const tac_bits *rows;
} preemption;

typedef struct traversal {
    tac_agent_batch *batch;
    const tac_row_range *range;
    const tac_branch *nodes;
    const tac_node_code *code;
    /* For each node, a selection where it is running. With parallels, two more follow: where it has
     * succeeded and where it has failed, as the child of one. */
    tac_bits *outcomes;
    int32_t kept_outcomes;
    tac_bits *changed; /* the rows whose lists have been written */
    preemption preemptions[TAC_MAX_NESTING];
    int32_t preemption_count;
} traversal;

/* The rows in which a node has ended. It is still running in the other rows that came to it. */
typedef struct ending {
    tac_bits *succeeded, *failed;
} ending;

static tac_bits *rows_with(const traversal *c, int32_t n, tac_outcome outcome)
{
    return c->outcomes +
           tac_offset(n * c->kept_outcomes + (int32_t)outcome - TAC_RUNNING, c->range->words);
}

static tac_bits *side_of(ending e, tac_outcome outcome)
{
    return outcome == TAC_SUCCEEDED ? e.succeeded : e.failed;
}

/* Sets item `n` of a list to `value`, plus the row's value in `more` if that is not NULL. The list
 * is trimmed later. */
static void write_items(const traversal *c, tac_row_list list, int32_t field, int32_t n,
                        int32_t value, const int32_t *more)
{
    tac_column *column = tac_agents_column(c->batch, field);
    int32_t *restrict lengths = column[0].values;
    int32_t *restrict items = column[1].values + n;
    int32_t stride = c->batch->agent.decider->fields[field].max;
    uint8_t *restrict dirty = column[1].dirty;
    for (int32_t i = 0; i < list.count; i++) {
        int32_t row = list.rows[i];
        dirty[(tac_offset(row, stride) + (size_t)n) / TAC_BLOCK] = 1;
        items[tac_offset(row, stride)] =
            more ? tac_int_saturate((int64_t)value + more[row - c->range->first]) : value;
        lengths[row] = tac_max(lengths[row], n + 1);
    }
    tac_agents_mark(column, list, 1);
}

/* Sets a node's outcome in some rows, and returns those rows as a list. */
static tac_row_list set_outcome(const traversal *c, int32_t n, const tac_bits *rows,
                                tac_outcome outcome)
{
    if (!tac_selection_any(c->range, rows)) return (tac_row_list){0};
    tac_row_list list = tac_selection_list(c->range, rows);
    write_items(c, list, TAC_TREE_OUTCOMES, n, (int32_t)outcome, NULL);
    tac_selection_add(c->range, c->changed, rows);
    if (outcome) tac_selection_add(c->range, rows_with(c, n, outcome), rows);
    return list;
}

/* Marks the node as running where it was not, and returns those rows. */
static tac_row_list start(const traversal *c, int32_t n, const tac_bits *rows)
{
    return set_outcome(c, n, tac_select_except(c->range, rows, rows_with(c, n, TAC_RUNNING)),
                       TAC_RUNNING);
}

static void reset_node(const traversal *c, int32_t n, const tac_bits *rows)
{
    for (int32_t kept = 0; kept < c->kept_outcomes; kept++) {
        tac_bits *marked = rows_with(c, n, (tac_outcome)(TAC_RUNNING + kept));
        tac_row_list list = set_outcome(c, n, tac_select_both(c->range, rows, marked), TAC_IDLE);
        if (!list.count) continue;
        tac_selection_remove(c->range, marked, rows);
        if (!kept && tac_branch_remembers_while_running(&c->nodes[n]))
            write_items(c, list, TAC_TREE_MEMORY, n, 0, NULL);
    }
}

/* Interrupts the siblings from `first` to before `end`, and all beneath them, the last first. */
static void interrupt(const traversal *c, int32_t first, int32_t end, const tac_bits *rows)
{
    if (first == end) return;
    const tac_branch *node = &c->nodes[first];
    interrupt(c, node->end, end, rows);
    tac_stack_mark mark = c->range->stack->top;
    const tac_bits *running = tac_select_both(c->range, rows, rows_with(c, first, TAC_RUNNING));
    bool any_running = tac_selection_any(c->range, running);
    if (any_running) interrupt(c, first + 1, node->end, running);
    if (any_running && node->kind == TAC_TREE_TASK)
        tac_agents_stop(c->batch, &c->code[first].task, running);
    if (any_running || c->code[first].is_in_parallel) reset_node(c, first, rows);
    c->range->stack->top = mark;
}

static ending visit(traversal *c, int32_t n, const tac_bits *rows);

/* Interrupts the children that a starting task replaces. The rows where the task is bound to fail
 * interrupt nothing; they are taken out of `starting`, and returned. */
static const tac_bits *preempt(const traversal *c, int32_t n, tac_bits *starting)
{
    tac_bits *preempting = tac_select_none(c->range);
    for (int32_t i = 0; i < c->preemption_count; i++)
        tac_selection_add(c->range, preempting, c->preemptions[i].rows);
    const tac_bits *failing = tac_select_where(
        c->range, tac_select_both(c->range, preempting, starting), c->code[n].fails);
    tac_selection_remove(c->range, starting, failing);
    for (const preemption *t = c->preemptions; t < c->preemptions + c->preemption_count; t++) {
        const tac_bits *replacing = tac_select_both(c->range, starting, t->rows);
        if (tac_selection_any(c->range, replacing)) interrupt(c, t->first, t->end, replacing);
    }
    return failing;
}

static void start_task(const traversal *c, int32_t n, const tac_bits *rows)
{
    write_items(c, start(c, n, rows), TAC_TREE_MEMORY, n, c->range->run->world->tick, NULL);
}

/* A task that ends as it starts leaves nothing in the lists, unless it has a duration, which needs
 * its starting tick. */
static ending visit_task(const traversal *c, int32_t n, const tac_bits *rows)
{
    const tac_row_range *range = c->range;
    const tac_node_code *code = &c->code[n];
    const tac_task *task = &c->nodes[n].task;
    tac_bits *starting = tac_select_except(range, rows, rows_with(c, n, TAC_RUNNING));
    const tac_bits *failing = c->preemption_count ? preempt(c, n, starting) : NULL;
    tac_bits *going =
        failing ? tac_select_except(range, rows, failing) : tac_select_copy(range, rows);
    if (task->duration) start_task(c, n, starting);
    tac_selection_perform(range, starting, code->task.enter);

    ending e = {.failed = tac_select_where(range, going, code->fails)};
    tac_selection_remove(range, going, e.failed);
    e.succeeded =
        task->instant ? tac_select_copy(range, going) : tac_select_where(range, going, code->test);
    tac_selection_remove(range, going, e.succeeded);
    tac_selection_perform(range, going, code->task.during);
    if (!task->instant) start_task(c, n, going);
    if (code->task.exit || code->task.runs_deciders) {
        tac_bits *ended = tac_select_copy(range, e.succeeded);
        tac_selection_add(range, ended, e.failed);
        tac_agents_stop(c->batch, &code->task, ended);
    }
    tac_selection_perform(range, e.succeeded, code->task.done);
    if (failing) tac_selection_add(range, e.failed, failing);
    return e;
}

static ending visit_in_turn(traversal *c, int32_t n, const tac_bits *rows, tac_outcome goes_on,
                            bool resumes)
{
    const tac_row_range *range = c->range;
    const int32_t end = c->nodes[n].end;
    ending e = {tac_select_none(range), tac_select_none(range)};
    tac_bits *later = tac_select_none(range); /* where a child after this one is running */
    for (int32_t child = n + 1; child < end; child = c->nodes[child].end)
        tac_selection_add(range, later, rows_with(c, child, TAC_RUNNING));
    later = tac_select_both(range, later, rows);
    tac_bits *going = side_of(e, goes_on);
    tac_selection_add(range, going, rows);
    if (resumes) tac_selection_remove(range, going, later);

    /* The children's running rows are copied first, since an earlier child may interrupt a later
     * one. */
    tac_bits **was_running = TAC_STACK_NEW(range->stack, tac_bits *, end - n);
    for (int32_t child = n + 1; child < end; child = c->nodes[child].end)
        was_running[child - n] = tac_select_both(range, rows, rows_with(c, child, TAC_RUNNING));
    for (int32_t child = n + 1; child < end; child = c->nodes[child].end) {
        tac_selection_remove(range, later, was_running[child - n]);
        if (resumes) tac_selection_add(range, going, was_running[child - n]);
        if (!tac_selection_any(range, going)) continue;
        tac_stack_mark mark = range->stack->top;
        bool preempts = !resumes && tac_selection_any(range, later);
        if (preempts)
            c->preemptions[c->preemption_count++] = (preemption){c->nodes[child].end, end, later};
        ending of_child = visit(c, child, going);
        c->preemption_count -= preempts;
        const tac_bits *stopping = tac_select_except(range, going, side_of(of_child, goes_on));
        tac_selection_remove(range, going, stopping);
        tac_outcome other = goes_on == TAC_SUCCEEDED ? TAC_FAILED : TAC_SUCCEEDED;
        tac_selection_add(range, side_of(e, other), side_of(of_child, other));
        const tac_bits *replacing = preempts ? tac_select_both(range, stopping, later) : NULL;
        if (replacing && tac_selection_any(range, replacing))
            interrupt(c, c->nodes[child].end, end, replacing);
        range->stack->top = mark;
    }
    return e;
}

/* `at_least[k]` is the rows that are in k or more of the selections that have been counted. */
static tac_bits **open_tally(const traversal *c, const tac_bits *rows, int32_t most)
{
    tac_bits **at_least = TAC_STACK_NEW(c->range->stack, tac_bits *, most + 1);
    for (int32_t k = 0; k <= most; k++)
        at_least[k] = k ? tac_select_none(c->range) : tac_select_copy(c->range, rows);
    return at_least;
}

static void tally(const traversal *c, tac_bits **at_least, int32_t most, const tac_bits *rows)
{
    for (int32_t k = most; k > 0; k--)
        for (int32_t w = 0; w < c->range->words; w++)
            at_least[k][w] |= at_least[k - 1][w] & rows[w];
}

static ending visit_parallel(traversal *c, int32_t n, const tac_bits *rows)
{
    const tac_row_range *range = c->range;
    const int32_t needed = tac_max(c->nodes[n].needed, 0);
    tac_bits **successes = open_tally(c, rows, needed);
    tac_bits **not_failed = open_tally(c, rows, needed);
    for (int32_t child = n + 1; child < c->nodes[n].end; child = c->nodes[child].end) {
        tac_stack_mark mark = range->stack->top;
        tac_bits *going = tac_select_except(range, rows, rows_with(c, child, TAC_SUCCEEDED));
        tac_selection_remove(range, going, rows_with(c, child, TAC_FAILED));
        ending e = visit(c, child, going);
        set_outcome(c, child, e.succeeded, TAC_SUCCEEDED);
        set_outcome(c, child, e.failed, TAC_FAILED);
        tally(c, successes, needed, rows_with(c, child, TAC_SUCCEEDED));
        tally(c, not_failed, needed,
              tac_select_except(range, rows, rows_with(c, child, TAC_FAILED)));
        range->stack->top = mark;
    }
    return (ending){successes[needed], tac_select_except(range, rows, not_failed[needed])};
}

static ending visit_repeatedly(traversal *c, int32_t n, const tac_bits *rows, tac_outcome again)
{
    const tac_row_range *range = c->range;
    const tac_bits *run_out =
        tac_tree_counts_first(range->run, &c->nodes[n])
            ? tac_select_where(range,
                               tac_select_except(range, rows, rows_with(c, n + 1, TAC_RUNNING)),
                               c->code[n].test)
            : NULL;
    ending e = visit(c, n + 1, run_out ? tac_select_except(range, rows, run_out) : rows);
    tac_bits *repeating = side_of(e, again);
    if (c->nodes[n].expr && tac_selection_any(range, repeating)) {
        start(c, n, repeating);
        tac_row_list list = tac_selection_list(range, repeating);
        int32_t *times = TAC_STACK_NEW(range->stack, int32_t, range->count);
        for (int32_t i = 0; i < list.count; i++)
            times[list.rows[i] - range->first] = tac_int_add(
                tac_agent_item(tac_agents_open(c->batch, list.rows[i]), TAC_TREE_MEMORY, n), 1);
        write_items(c, list, TAC_TREE_MEMORY, n, 0, times);
        tac_selection_add(range, c->changed, repeating);
    }
    tac_selection_remove(
        range, repeating,
        tac_select_except(range, repeating, tac_select_where(range, repeating, c->code[n].test)));
    if (run_out) tac_selection_add(range, repeating, run_out);
    return e;
}

static ending visit_timed(traversal *c, int32_t n, const tac_bits *rows)
{
    const tac_row_range *range = c->range;
    const tac_node_code *code = &c->code[n];
    const int32_t tick = range->run->world->tick;
    bool is_timeout = c->nodes[n].kind == TAC_TREE_TIMEOUT;
    if (is_timeout) {
        const tac_bits *starting = tac_select_except(range, rows, rows_with(c, n, TAC_RUNNING));
        write_items(c, start(c, n, starting), TAC_TREE_MEMORY, n, tick,
                    tac_selection_values(range, starting, code->ticks));
    }
    const tac_bits *early = tac_select_where(range, rows, code->test);
    const tac_bits *going = is_timeout ? early : tac_select_except(range, rows, early);
    const int32_t *ticks = is_timeout ? NULL : tac_selection_values(range, going, code->ticks);
    ending e = visit(c, n + 1, going);
    tac_selection_add(range, e.failed, tac_select_except(range, rows, going));
    if (is_timeout) return e;
    write_items(c, tac_selection_list(range, e.succeeded), TAC_TREE_MEMORY, n, tick, ticks);
    tac_selection_add(range, c->changed, e.succeeded);
    return e;
}

static ending visit_tested(traversal *c, int32_t n, const tac_bits *rows)
{
    tac_bits *holds = tac_select_where(c->range, rows, c->code[n].test);
    ending e = c->nodes[n].kind == TAC_TREE_WHILE ? visit(c, n + 1, holds)
                                                  : (ending){holds, tac_select_none(c->range)};
    tac_selection_add(c->range, e.failed, tac_select_except(c->range, rows, holds));
    return e;
}

static ending decide(traversal *c, int32_t n, const tac_bits *rows)
{
    const tac_branch *node = &c->nodes[n];
    switch (node->kind) {
    case TAC_TREE_SEQUENCE: return visit_in_turn(c, n, rows, TAC_SUCCEEDED, true);
    case TAC_TREE_SELECTOR: return visit_in_turn(c, n, rows, TAC_FAILED, node->resumes);
    case TAC_TREE_PARALLEL: return visit_parallel(c, n, rows);
    case TAC_TREE_REPEAT: return visit_repeatedly(c, n, rows, TAC_SUCCEEDED);
    case TAC_TREE_RETRY: return visit_repeatedly(c, n, rows, TAC_FAILED);
    case TAC_TREE_TIMEOUT:
    case TAC_TREE_COOLDOWN: return visit_timed(c, n, rows);
    case TAC_TREE_WHILE:
    case TAC_TREE_CONDITION: return visit_tested(c, n, rows);
    case TAC_TREE_TASK: return visit_task(c, n, rows);
    default: break;
    }
    ending e = visit(c, n + 1, rows);
    if (node->kind == TAC_TREE_INVERT) return (ending){e.failed, e.succeeded};
    tac_selection_add(c->range, e.succeeded, e.failed);
    tac_bits *none = tac_select_none(c->range);
    return node->kind == TAC_TREE_SUCCEED ? (ending){e.succeeded, none}
                                          : (ending){none, e.succeeded};
}

/* The result is on the run's stack, and the caller gives it back. */
static ending visit(traversal *c, int32_t n, const tac_bits *rows)
{
    const tac_row_range *range = c->range;
    const tac_branch *node = &c->nodes[n];
    if (!tac_selection_any(range, rows))
        return (ending){tac_select_none(range), tac_select_none(range)};
    ending e = decide(c, n, rows);
    if (node->kind == TAC_TREE_CONDITION || (node->kind == TAC_TREE_TASK && node->task.instant))
        return e;
    tac_vm_at_line(&range->run->vm, &node->task.spot, false);
    tac_stack_mark mark = range->stack->top;
    tac_bits *ended = tac_select_copy(range, e.succeeded);
    tac_selection_add(range, ended, e.failed);
    start(c, n, tac_select_except(range, rows, ended));
    if (node->kind != TAC_TREE_PARALLEL)
        ended = tac_select_both(range, ended, rows_with(c, n, TAC_RUNNING));
    if (tac_selection_any(range, ended)) {
        interrupt(c, n + 1, node->end, ended);
        reset_node(c, n, ended);
    }
    range->stack->top = mark;
    return e;
}

static void find_outcomes(const traversal *c, int32_t n, const tac_bits *outer)
{
    const tac_row_range *range = c->range;
    const tac_column *outcomes = tac_agents_column(c->batch, TAC_TREE_OUTCOMES);
    tac_stack_mark mark = range->stack->top;
    if (!c->code[n].is_in_parallel)
        tac_selection_add(
            range, rows_with(c, n, TAC_RUNNING),
            tac_select_between(range, outer, outcomes->values, n + 1, c->nodes[n].end));
    tac_row_list list =
        c->code[n].is_in_parallel ? tac_selection_list(range, outer) : (tac_row_list){0};
    for (int32_t i = 0; i < list.count; i++) {
        int32_t outcome = outcomes[1].values[tac_offset(list.rows[i], c->nodes->end) + (size_t)n];
        bool is_set = outcome >= TAC_RUNNING && outcome <= TAC_FAILED;
        tac_selection_put(range, rows_with(c, n, is_set ? (tac_outcome)outcome : TAC_RUNNING),
                          list.rows[i], is_set);
    }
    range->stack->top = mark;
}

/* Shortens a list to its last item that is not zero. None is past `most`. */
static void trim(const traversal *c, tac_row_list list, int32_t field, int32_t most)
{
    const tac_column *column = tac_agents_column(c->batch, field);
    for (int32_t i = 0; i < list.count; i++) {
        const int32_t *items = column[1].values + tac_offset(list.rows[i], c->nodes->end);
        int32_t length = tac_min(column->values[list.rows[i]], most);
        while (length && !items[length - 1]) length--;
        column->values[list.rows[i]] = length;
    }
}

/* The next two functions trim the lists that were written, and set which components may run. */

static void finish_with_parallels(const traversal *c)
{
    tac_row_list list = tac_selection_list(c->range, c->changed);
    for (int32_t field = TAC_TREE_OUTCOMES; field <= TAC_TREE_MEMORY; field++)
        trim(c, list, field, INT32_MAX);
    for (int32_t i = 0; c->batch->agent.decider->named_count && i < list.count; i++) {
        c->batch->agent.row = (size_t)list.rows[i];
        tac_runs runs = tac_tree_runs(&c->batch->agent);
        tac_agent_allow(&c->batch->agent, &runs);
    }
}

/* With no parallels, the last running node determines both the lengths and the components. */
static void finish_paths(const traversal *c, int32_t cooldowns_end)
{
    const tac_decider *decider = c->batch->agent.decider;
    for (int32_t end = c->nodes->end; end >= 0; end--) {
        tac_stack_mark mark = c->range->stack->top;
        const tac_bits *rows =
            end ? tac_select_both(c->range, c->changed, rows_with(c, end - 1, TAC_RUNNING))
                : c->changed;
        if (tac_selection_any(c->range, rows)) {
            tac_row_list list = tac_selection_list(c->range, rows);
            tac_agents_fill(tac_agents_column(c->batch, TAC_TREE_OUTCOMES), list, 1, 0, end);
            trim(c, list, TAC_TREE_MEMORY, tac_max(end, cooldowns_end));
            for (int32_t word = 0; 32 * word < decider->named_count; word++)
                tac_agents_fill(tac_agents_column(c->batch, decider->runs_field + word), list, 1, 0,
                                end ? tac_int_wrap(c->nodes[end - 1].task.runs.words[word]) : 0);
            tac_selection_remove(c->range, c->changed, rows);
        }
        c->range->stack->top = mark;
    }
}

static void finish_rows(const traversal *c)
{
    const tac_tree_code *code = c->batch->agent.decider->code;
    if (!tac_selection_any(c->range, c->changed)) return;
    if (code->has_parallel)
        finish_with_parallels(c);
    else
        finish_paths(c, code->cooldowns_end);
}

static traversal begin_traversal(tac_agent_batch *batch, const tac_bits *rows)
{
    const tac_row_range *range = &batch->range;
    const tac_tree *tree = batch->agent.decider->data;
    const tac_tree_code *code = batch->agent.decider->code;
    traversal c = {batch,
                   range,
                   tree->nodes,
                   code->nodes,
                   .kept_outcomes = code->has_parallel ? 3 : 1,
                   .changed = tac_select_none(range)};
    size_t words = tac_offset(tree->node_count * c.kept_outcomes, range->words);
    c.outcomes = memset(TAC_STACK_NEW(range->stack, tac_bits, words), 0, words * sizeof(tac_bits));
    for (int32_t n = 0; n < tree->node_count;) {
        find_outcomes(&c, n, n ? rows_with(&c, c.code[n].parent, TAC_RUNNING) : rows);
        n = tac_selection_any(range, rows_with(&c, n, TAC_RUNNING)) ? n + 1 : c.nodes[n].end;
    }
    return c;
}

const tac_bits *tac_tree_update_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    traversal c = begin_traversal(batch, rows);
    ending e = visit(&c, 0, rows);
    tac_agents_set(batch, e.succeeded, TAC_TREE_STATUS, TAC_SUCCEEDED);
    tac_agents_set(batch, e.failed, TAC_TREE_STATUS, TAC_FAILED);
    tac_agents_set(batch, rows_with(&c, 0, TAC_RUNNING), TAC_TREE_STATUS, TAC_RUNNING);
    finish_rows(&c);
    return NULL;
}

const tac_bits *tac_tree_halt_batch(tac_agent_batch *batch, const tac_bits *rows)
{
    traversal c = begin_traversal(batch, rows);
    interrupt(&c, 0, c.nodes[0].end, rows);
    tac_agents_set(batch, rows, TAC_TREE_STATUS, TAC_IDLE);
    finish_rows(&c);
    return NULL;
}
