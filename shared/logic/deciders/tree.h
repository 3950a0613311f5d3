/* Behaviour trees. A running leaf is resumed on the next tick, unless a node above it interrupts
 * it. */
#ifndef TAC_LOGIC_DECIDERS_TREE_H
#define TAC_LOGIC_DECIDERS_TREE_H

#include "logic/deciders/decider.h"

typedef enum tac_tree_field {
    TAC_TREE_STATUS = TAC_FIELD_RUNNING + 1, /* a tac_outcome */
    TAC_TREE_OUTCOMES, /* for each node: TAC_RUNNING, or how a parallel's child ended */
    TAC_TREE_MEMORY,   /* for each node: a child, a count or a tick */
} tac_tree_field;

typedef enum tac_branch_kind {
    TAC_TREE_SEQUENCE,
    TAC_TREE_SELECTOR,
    TAC_TREE_PARALLEL,
    /* These have one child. */
    TAC_TREE_INVERT,
    TAC_TREE_SUCCEED,
    TAC_TREE_FAIL,
    TAC_TREE_REPEAT,
    TAC_TREE_RETRY,
    TAC_TREE_TIMEOUT,
    TAC_TREE_COOLDOWN,
    TAC_TREE_WHILE,
    /* These are leaves. */
    TAC_TREE_CONDITION,
    TAC_TREE_TASK,
} tac_branch_kind;

/* A node of a tree. Nodes are numbered so that each comes just before those beneath it. */
typedef struct tac_branch {
    tac_branch_kind kind;
    int32_t end;          /* one past the last node beneath it */
    const tac_expr *expr; /* its test, its count or its ticks; may be NULL */
    int32_t needed;       /* how many of a parallel's children must succeed */
    bool resumes;         /* a selector that does not go back to its earlier children */
    tac_task task;        /* every node has a name and a spot */
} tac_branch;

typedef struct tac_tree {
    const tac_branch *nodes;
    int32_t node_count;
} tac_tree;

enum { TAC_MAX_TREE_NODES = 1024 };

extern const tac_decider_class tac_tree_class;

/* Whether a <repeat> or a <retry> checks its count before each run of its child, as well as after.
 * Under TAC_RULES_1_0 it does not, and so runs the child at least once. */
bool tac_tree_counts_first(const tac_run *run, const tac_branch *node);
/* Returns the components that the running tasks switch on. */
tac_runs tac_tree_runs(const tac_agent *agent);

/* --- tree_batch.c */

const void *tac_tree_compile(tac_decider_compiler *compiler);
bool tac_tree_is_consistent(const tac_agent *agent);
const uint64_t *tac_tree_update_batch(tac_agent_batch *batch, const uint64_t *rows);
const uint64_t *tac_tree_halt_batch(tac_agent_batch *batch, const uint64_t *rows);

#endif
