/* Compiles a behaviour tree for its batched form, and checks that an entity's fields are consistent
 * enough for that form. */
#include "logic/deciders/tree_code.h"

static void compile_node(const tac_decider_compiler *c, const tac_branch *node, int32_t n,
                         tac_node_code *code)
{
    const tac_expr *memory = tac_decider_item(c, TAC_TREE_MEMORY, tac_decider_number(c, n));
    const tac_expr *test = node->expr;
    if (node->kind == TAC_TREE_TASK) {
        code->task = tac_task_compile(c, &node->task);
        code->fails = tac_decider_test(c, node->task.fails);
        test = tac_decider_or(c, node->task.until,
                              tac_decider_elapsed(c, memory, node->task.duration));
    } else if (tac_branch_counts(node)) {
        test = tac_decider_op(c, TAC_OP_LESS_OR_EQUAL, node->expr, memory);
    } else if (node->kind == TAC_TREE_TIMEOUT || node->kind == TAC_TREE_COOLDOWN) {
        code->ticks = tac_decider_value(c, node->expr);
        test = tac_decider_op(c, TAC_OP_LESS, tac_decider_tick(c), memory);
    }
    code->test = tac_decider_test(c, test);
}

const void *tac_tree_compile(tac_decider_compiler *c)
{
    const tac_tree *tree = c->decider->data;
    tac_tree_code *code = TAC_ARENA_NEW(c->compilation->arena, tac_tree_code, 1);
    tac_node_code *nodes = TAC_ARENA_NEW(c->compilation->arena, tac_node_code, tree->node_count);
    code->nodes = nodes;
    for (int32_t n = 0; n < tree->node_count; n++) {
        const tac_branch *node = &tree->nodes[n];
        compile_node(c, node, n, &nodes[n]);
        code->has_parallel |= node->kind == TAC_TREE_PARALLEL;
        if (node->kind == TAC_TREE_COOLDOWN) code->cooldowns_end = n + 1;
        for (int32_t child = n + 1; child < node->end; child = tree->nodes[child].end) {
            nodes[child].parent = n;
            nodes[child].is_in_parallel =
                nodes[n].is_in_parallel || node->kind == TAC_TREE_PARALLEL;
        }
    }
    return code;
}

static bool node_is_consistent(const tac_agent *agent, int32_t n)
{
    const tac_branch *nodes = ((const tac_tree *)agent->decider->data)->nodes;
    int32_t parent = ((const tac_tree_code *)agent->decider->code)->nodes[n].parent;
    int32_t outcome = tac_agent_item(agent, TAC_TREE_OUTCOMES, n);
    int32_t memory = tac_agent_item(agent, TAC_TREE_MEMORY, n);
    bool is_parallels_child = n && nodes[parent].kind == TAC_TREE_PARALLEL;
    if (memory && nodes[n].kind != TAC_TREE_COOLDOWN &&
        (outcome != TAC_RUNNING || !tac_branch_remembers_while_running(&nodes[n])))
        return false;
    if (nodes[n].kind == TAC_TREE_TASK && (memory < 0 || memory > tac_agent_tick(agent)))
        return false;
    if (!outcome) return true;
    if (outcome < 0 || outcome > (is_parallels_child ? TAC_FAILED : TAC_RUNNING)) return false;
    for (int32_t before = parent + 1; !is_parallels_child && before < n; before = nodes[before].end)
        if (tac_agent_item(agent, TAC_TREE_OUTCOMES, before)) return false;
    return tac_agent_item(agent, TAC_TREE_OUTCOMES, parent) == TAC_RUNNING;
}

bool tac_tree_is_consistent(const tac_agent *agent)
{
    int32_t longest = 0;
    for (int32_t field = TAC_TREE_OUTCOMES; field <= TAC_TREE_MEMORY; field++) {
        int32_t length = tac_agent_get(agent, field);
        if (length && !tac_agent_items(agent, field)[length - 1]) return false;
        longest = tac_max(longest, length);
    }
    for (int32_t n = 0; n < longest; n++)
        if (!node_is_consistent(agent, n)) return false;
    tac_runs runs = tac_tree_runs(agent);
    return tac_agent_allows(agent, &runs);
}
