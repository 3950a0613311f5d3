/* Deciding whether two versions of a decider have the same shape. A decider's state numbers its
 * tasks, facts and switched components, so the shape is everything that those numbers depend on. */
#include <string.h>

#include "logic/deciders/goap.h"
#include "logic/deciders/layers.h"
#include "logic/deciders/machine.h"
#include "logic/deciders/orders.h"
#include "logic/deciders/tree.h"
#include "match/reload.h"

static void print_task(const tac_task *task, tac_buffer *out)
{
    tac_buffer_print(out, "\n%s ", task->name);
    tac_buffer_append(out, &task->runs, sizeof task->runs);
}

static void print_machine(const tac_machine *machine, tac_buffer *out)
{
    for (const tac_state *s = machine->states; s < machine->states + machine->state_count; s++) {
        print_task(&s->task, out);
        tac_buffer_print(out, "%d %d", s->parent, s->parallel);
    }
}

static void print_tree(const tac_tree *tree, tac_buffer *out)
{
    for (const tac_branch *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        print_task(&node->task, out);
        tac_buffer_print(out, "%d %d", (int)node->kind, node->end);
    }
}

static void print_orders(const tac_orders *orders, tac_buffer *out)
{
    for (int32_t i = 0; i < orders->order_count; i++) {
        print_task(&orders->orders[i].task, out);
        for (int32_t a = 0; a < orders->orders[i].argument_count; a++)
            tac_buffer_print(out, " %s", orders->orders[i].arguments[a].name);
    }
}

static void print_goap(const tac_goap *goap, tac_buffer *out)
{
    for (int32_t f = 0; f < goap->fact_count; f++)
        tac_buffer_print(out, "\nfact %s", goap->fact_names[f]);
    for (int32_t g = 0; g < goap->goal_count; g++)
        tac_buffer_print(out, "\ngoal %s", goap->goals[g].name);
    for (int32_t a = 0; a < goap->action_count; a++) {
        print_task(&goap->steps[a].task, out);
        tac_buffer_print(out, "%d %d", goap->steps[a].offers != NULL,
                         goap->steps[a].reservation >= 0);
    }
}

static void print_shape(const tac_rules *rules, const tac_decider *decider, tac_buffer *out)
{
    const tac_component *components = rules->schema->components.items;
    tac_buffer_print(out, "%s", decider->class->noun);
    if (decider->class == &tac_layers_class) return;
    for (int32_t f = 0; f < components[decider->component].field_count; f++)
        tac_buffer_print(out, "\n%s %d %d", decider->fields[f].name, (int)decider->fields[f].kind,
                         decider->fields[f].max);
    for (int32_t i = 0; i < decider->named_count; i++)
        tac_buffer_print(out, "\n%s",
                         decider->named[i] < 0 ? "" : components[decider->named[i]].name);
    if (decider->class == &tac_machine_class) print_machine(decider->data, out);
    if (decider->class == &tac_tree_class) print_tree(decider->data, out);
    if (decider->class == &tac_orders_class) print_orders(decider->data, out);
    if (decider->class == &tac_goap_class) print_goap(decider->data, out);
}

bool tac_deciders_alike(const tac_rules *a_rules, const tac_decider *a, const tac_rules *b_rules,
                        const tac_decider *b)
{
    tac_buffer first = {0};
    tac_buffer second = {0};
    print_shape(a_rules, a, &first);
    print_shape(b_rules, b, &second);
    bool alike = first.size == second.size && !memcmp(first.data, second.data, first.size);
    tac_buffer_free(&first);
    tac_buffer_free(&second);
    return alike;
}
