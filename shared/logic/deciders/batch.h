/* Runs a decider for many entities at once.
 *
 * Each class of decider has two forms. The plain form takes one entity through its whole turn, and
 * is the reference. The batched form takes a selection of rows through the same steps together.
 * Entities do not see each other's steps, so the forms could differ only in the order of the events
 * that they emit, and those are sorted back into the order of their rows.
 *
 * The batched form needs a decider's fields to be consistent, which means as the plain form would
 * leave them. That is checked whenever they may have come from elsewhere, such as a snapshot. A
 * decider that fails the check uses the plain form. */
#ifndef TAC_LOGIC_DECIDERS_BATCH_H
#define TAC_LOGIC_DECIDERS_BATCH_H

#include "logic/deciders/decider.h"
#include "logic/deciders/selection.h"

struct tac_agent_batch {
    tac_row_range range;
    tac_scope scope;
    tac_agent agent; /* for the rows that are handled one at a time */
};

/* Points the batch's agent at one row, and returns it. */
static inline tac_agent *tac_agents_open(tac_agent_batch *batch, int32_t row)
{
    tac_scope_enter_row(&batch->scope, batch->range.run, batch->range.type, row);
    batch->scope.sequence = row;
    batch->agent.row = (size_t)row;
    return &batch->agent;
}

/* Returns the column of one of the decider's own fields. A list's items are in the next column. */
static inline tac_column *tac_agents_column(const tac_agent_batch *batch, int32_t field)
{
    return &batch->agent.columns[batch->agent.decider->fields[field].column];
}

/* Marks a column dirty from the first row of a list to its last. `stride` is 1, or a list's
 * capacity. */
static inline void tac_agents_mark(tac_column *column, tac_row_list list, int32_t stride)
{
    if (list.count)
        tac_column_mark(column, tac_offset(list.rows[0], stride),
                        tac_offset(list.rows[list.count - 1] - list.rows[0] + 1, stride));
}

/* Sets one value in each row: the only one, or with a stride, item `place` of a list. */
static inline void tac_agents_fill(tac_column *column, tac_row_list list, int32_t stride,
                                   int32_t place, int32_t value)
{
    int32_t *restrict values = column->values + place;
#pragma GCC unroll 4
    for (int32_t i = 0; i < list.count; i++) values[tac_offset(list.rows[i], stride)] = value;
    tac_agents_mark(column, list, stride);
}

/* Sets one of the decider's own fields in a selection, and writes only the rows where it
 * differs. */
void tac_agents_set(tac_agent_batch *batch, const tac_bits *rows, int32_t field, int32_t value);

/* A task as bytecode. Each program is NULL if the task lacks that part. */
typedef struct tac_task_code {
    const tac_task *task;
    const tac_program *enter, *during, *exit, *done;
    bool runs_deciders;
    const tac_program *has_ended; /* the test that tac_task_compile_polled adds */
} tac_task_code;

/* Stops the deciders that the task runs, and performs its exit. */
void tac_agents_stop(tac_agent_batch *batch, const tac_task_code *code, const tac_bits *rows);

/* --- Compiling. These build trees over a decider's own fields. The trees have no spot, and NULL
 * stands for false. */

struct tac_decider_compiler {
    tac_compilation *compilation;
    const tac_decider *decider;
    const tac_expr *locals[TAC_MAX_ARGUMENTS]; /* what the first locals stand for */
    int32_t local_count;
};

const tac_expr *tac_decider_number(const tac_decider_compiler *c, int32_t value);
const tac_expr *tac_decider_op(const tac_decider_compiler *c, tac_op op, const tac_expr *a,
                               const tac_expr *b);
static inline const tac_expr *tac_decider_and(const tac_decider_compiler *c, const tac_expr *a,
                                              const tac_expr *b)
{
    return tac_decider_op(c, TAC_OP_AND, a, b);
}
static inline const tac_expr *tac_decider_or(const tac_decider_compiler *c, const tac_expr *a,
                                             const tac_expr *b)
{
    return tac_expr_either(c->compilation->arena, a, b);
}
static inline const tac_expr *tac_decider_not(const tac_decider_compiler *c, const tac_expr *a)
{
    return tac_decider_op(c, TAC_OP_EQUAL, a, tac_decider_number(c, 0));
}
const tac_expr *tac_decider_tick(const tac_decider_compiler *c);
/* These read one of the decider's own fields, and one item of such a field. */
const tac_expr *tac_decider_own(const tac_decider_compiler *c, int32_t field);
const tac_expr *tac_decider_item(const tac_decider_compiler *c, int32_t field,
                                 const tac_expr *index);
/* Tests whether at least `ticks` have passed since a tick that is not negative. NULL if `ticks` is
 * NULL. */
const tac_expr *tac_decider_elapsed(const tac_decider_compiler *c, const tac_expr *since,
                                    const tac_expr *ticks);
/* Returns the expression with the compiler's `locals` substituted in it. */
const tac_expr *tac_decider_substitute(const tac_decider_compiler *c, const tac_expr *expr);

/* These compile a test, a value and effects. Each gives NULL for NULL. */
const tac_program *tac_decider_test(const tac_decider_compiler *c, const tac_expr *test);
const tac_program *tac_decider_value(const tac_decider_compiler *c, const tac_expr *value);
const tac_program *tac_decider_effects(const tac_decider_compiler *c, const tac_effect *effects);
tac_task_code tac_task_compile(const tac_decider_compiler *c, const tac_task *task);
/* Also compiles the test of whether tac_task_poll would say that the task has ended. `since` is the
 * decider's own field that holds the tick on which the task started. */
tac_task_code tac_task_compile_polled(const tac_decider_compiler *c, const tac_task *task,
                                      int32_t since);

#endif
