/* What the readers of deciders share: their fields, the expressions that they read, and tasks. */
#include <string.h>

#include "content/loader/deciders/reader.h"
#include "logic/deciders/tree.h"

tac_nodes tac_decider_nodes(const tac_loader *loader, const tac_xml *node)
{
    tac_nodes nodes = {0};
    tac_nodes machines = loader->declarations[TAC_XML_MACHINE];
    TAC_APPEND(nodes, node);
    for (int32_t i = 0; node->element == TAC_XML_MACHINE && i < machines.count; i++)
        if (tac_is_extension(machines.items[i]) &&
            !strcmp(tac_xml_get(machines.items[i], "name").text, tac_xml_get(node, "name").text))
            TAC_APPEND(nodes, machines.items[i]);
    return nodes;
}

void tac_add_choice_field(tac_resolver *resolver, tac_component_decl *component, const char *name,
                          const char *const *names, int32_t count, int32_t max, tac_send send)
{
    tac_labels labels = {TAC_ARENA_NEW(resolver->arena, const char *, count + 1), count + 1};
    bool usable = count < TAC_MAX_LABELS;
    labels.names[0] = "none";
    for (int32_t i = 0; i < count; i++) {
        labels.names[i + 1] = names[i];
        usable &= tac_name_valid(names[i], true);
    }
    tac_field field = {.kind = usable ? TAC_ENUM : TAC_INT,
                       .labels = usable ? labels : (tac_labels){0},
                       .send = send,
                       .max = max};
    tac_add_field(resolver, component, (tac_text){name, component->node->spot},
                  (tac_field_decl){field, .read_only = true});
}

int32_t tac_switch_bit_of(const tac_component_decl *decider, int32_t component)
{
    int32_t bit = 0;
    while (bit < decider->switched.count && decider->switched.items[bit] != component) bit++;
    return bit < decider->switched.count ? bit : -1;
}

const tac_expr *tac_build_expr(tac_decider_builder *builder, const tac_expr *expr)
{
    if (expr) TAC_APPEND(builder->exprs, expr);
    return expr;
}

const tac_expr *tac_build_attribute(tac_decider_builder *builder, const tac_xml *node,
                                    const char *name, tac_kind kind)
{
    return tac_build_expr(builder, tac_parse_attribute(builder->env, node, name, kind));
}

const tac_effect *tac_build_effects(tac_decider_builder *builder, const tac_xml *node)
{
    const tac_effect *effects = tac_read_effects(builder->env, node);
    if (effects) TAC_APPEND(builder->effects, effects);
    return effects;
}

static void append_effects(tac_decider_builder *builder, const tac_xml *node,
                           const tac_effect **list)
{
    const tac_effect *more = tac_build_effects(builder, node);
    tac_chain both = {0};
    if (*list) {
        tac_chain_add(builder->resolver, &both, (tac_effect){TAC_EFFECT_IF, .body = *list});
        both.last->next = more;
    }
    *list = *list ? both.first : more;
}

/* A task that runs a tree, and does not say when it ends, ends as the tree does. */
static void follow_tree(tac_decider_builder *builder, const tac_component_decl *tree,
                        tac_task *task)
{
    tac_resolver *resolver = builder->resolver;
    const tac_expr *status = tac_make_field(resolver, NULL, tree->fields[TAC_TREE_STATUS].number);
    const tac_expr *failed =
        tac_make_test(resolver, TAC_OP_EQUAL, status, tac_make_int(resolver, TAC_FAILED));
    task->until =
        tac_make_test(resolver, TAC_OP_EQUAL, status, tac_make_int(resolver, TAC_SUCCEEDED));
    task->fails = task->fails ? tac_make_test(resolver, TAC_OP_OR, task->fails, failed) : failed;
}

void tac_build_task(tac_decider_builder *builder, const tac_xml *node, tac_task *task)
{
    if (!task->spot.source) task->spot = node->spot;
    task->until = tac_build_attribute(builder, node, "until", TAC_BOOL);
    task->fails = tac_build_attribute(builder, node, "fails", TAC_BOOL);
    task->duration = tac_build_attribute(builder, node, "for", TAC_INT);
    tac_text_map map = {tac_xml_get(node, "runs")};
    for (tac_text word = {0}; tac_text_next_word(builder->resolver->arena, &map, &word);) {
        int32_t other = tac_model_find(builder->resolver->model, TAC_NAMES_COMPONENT, word.text);
        int32_t bit = tac_switch_bit_of(builder->component, other);
        if (bit < 0) continue;
        const tac_component_decl *run = &builder->resolver->model->components.items[other];
        task->runs.words[bit / 32] |= 1U << bit % 32;
        if (run->node && run->node->element == TAC_XML_TREE && !task->until && !task->duration)
            follow_tree(builder, run, task);
    }
    bool lasts = map.text.text;
    TAC_EACH_CHILD(child, node) {
        lasts |= child->element == TAC_XML_DURING;
        const tac_effect **lists[] = {&task->enter, &task->during, &task->exit, &task->done};
        if (child->element >= TAC_XML_ENTER && child->element <= TAC_XML_DONE)
            append_effects(builder, child, lists[child->element - TAC_XML_ENTER]);
    }
    builder->component->decider->has_exits |= task->exit != NULL;
    task->instant = !task->until && !task->duration && !lasts;
}
