/* Reading <tree>. */
#include "logic/deciders/tree.h"

#include "content/loader/deciders/reader.h"

_Static_assert(TAC_XML_TASK - TAC_XML_SEQUENCE == TAC_TREE_TASK,
               "the elements are in the order of the nodes");

static bool is_branch(const tac_xml *node)
{
    return node->element >= TAC_XML_SEQUENCE && node->element <= TAC_XML_TASK;
}

static int32_t count_beneath(const tac_xml *node)
{
    int32_t count = 0;
    TAC_EACH_CHILD(child, node) count += is_branch(child) ? 1 + count_beneath(child) : 0;
    return count;
}

static void declare(tac_loader *loader, int32_t number, const tac_xml *node)
{
    tac_component_decl *component = &loader->model->components.items[number];
    int32_t count = count_beneath(node);
    if (count > TAC_MAX_TREE_NODES)
        TAC_MISTAKE(loader, node->spot,
                    "this has more than the limit of %d nodes; have a task run another tree",
                    TAC_MAX_TREE_NODES);
    tac_field status = {
        .kind = TAC_ENUM,
        .labels = tac_read_labels(loader->resolver, (tac_text){"idle running succeeded failed"})};
    tac_add_field(loader->resolver, component, (tac_text){"status"},
                  (tac_field_decl){status, .read_only = true});
    tac_add_hidden_field(loader->resolver, component, "outcomes", TAC_INT, tac_max(count, 1));
    tac_add_hidden_field(loader->resolver, component, "memory", TAC_INT, tac_max(count, 1));
}

static void check_children(tac_resolver *resolver, const tac_xml *node, bool takes_one)
{
    if (!node->first_child)
        TAC_MISTAKE(resolver, node->spot, "<%s> needs something inside it, such as a <task>",
                    node->tag);
    else if (takes_one && node->first_child->next)
        TAC_MISTAKE(resolver, node->first_child->next->spot,
                    "<%s> holds one node; put these in a <sequence> or a <selector>", node->tag);
}

static void read_node(tac_decider_builder *builder, const tac_xml *node, tac_branch *nodes,
                      int32_t *count)
{
    tac_resolver *resolver = builder->resolver;
    tac_branch *branch = &nodes[(*count)++];
    tac_text name = tac_xml_get(node, "name");
    *branch = (tac_branch){(tac_branch_kind)(node->element - TAC_XML_SEQUENCE),
                           .task = {name.text ? name.text : node->tag, .spot = node->spot}};
    if (name.text) tac_check_name(resolver, name, "node", TAC_NAME_FREE);
    if (tac_xml_get(node, "test").text)
        branch->expr = tac_build_attribute(builder, node, "test", TAC_BOOL);
    else
        branch->expr = tac_build_attribute(
            builder, node, tac_xml_get(node, "times").text ? "times" : "ticks", TAC_INT);
    branch->resumes = tac_read_bool(resolver->report, node, "resume", false);
    if (branch->kind == TAC_TREE_TASK) tac_build_task(builder, node, &branch->task);

    int32_t children = 0;
    if (branch->kind < TAC_TREE_CONDITION) {
        check_children(resolver, node, branch->kind > TAC_TREE_PARALLEL);
        for (const tac_xml *child = node->first_child; child; child = child->next, children++)
            read_node(builder, child, nodes, count);
    }
    branch->needed = tac_read_int(resolver, node, "needs", 1, tac_max(children, 1), children);
    branch->end = *count;
}

static const void *build(tac_decider_builder *builder, const tac_xml *node)
{
    tac_tree *tree = TAC_ARENA_NEW(builder->resolver->arena, tac_tree, 1);
    tac_branch *nodes = TAC_ARENA_NEW(builder->resolver->arena, tac_branch, count_beneath(node));
    tree->nodes = nodes;
    check_children(builder->resolver, node, true);
    TAC_EACH_CHILD(child, node) read_node(builder, child, nodes, &tree->node_count);
    return tree;
}

const tac_decider_reader tac_tree_reader = {&tac_tree_class, declare, build};
