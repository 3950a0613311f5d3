/* A behaviour tree as it is compiled for its batched form. */
#ifndef TAC_LOGIC_DECIDERS_TREE_CODE_H
#define TAC_LOGIC_DECIDERS_TREE_CODE_H

#include "logic/deciders/batch.h"
#include "logic/deciders/tree.h"

typedef struct tac_node_code {
    tac_task_code task;
    /* The node's test. That is its condition, or whether a task has succeeded, or whether a repeat
     * has run out, or whether the deadline of a timeout or a cooldown is still to come. */
    const tac_program *test;
    const tac_program *fails, *ticks;
    int32_t parent;
    /* Outside parallels, the running nodes are a path from the root, which ends where the list of
     * outcomes does. */
    bool is_in_parallel;
} tac_node_code;

typedef struct tac_tree_code {
    const tac_node_code *nodes;
    bool has_parallel;
    int32_t cooldowns_end; /* one past the last cooldown, whose memory outlasts its running */
} tac_tree_code;

static inline bool tac_branch_counts(const tac_branch *node)
{
    return (node->kind == TAC_TREE_REPEAT || node->kind == TAC_TREE_RETRY) && node->expr;
}

/* Whether the node has a memory that is cleared when it stops running. */
static inline bool tac_branch_remembers_while_running(const tac_branch *node)
{
    return node->kind == TAC_TREE_TASK || node->kind == TAC_TREE_TIMEOUT || tac_branch_counts(node);
}

#endif
