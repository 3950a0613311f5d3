/* Finding out whether a look's formula reads anything that some of its viewers are not sent. */
#include "content/looks/reader.h"

/* Trees share nodes, so a walk's steps must be bounded. */
enum { MOST_STEPS = 100000 };

typedef struct walk {
    const tac_schema *schema;
    bool (*is_hidden)(const tac_schema *schema, const tac_expr *node);
    int32_t steps_left;
} walk;

/* A tree that is too large to search counts as having such a node. */
static bool has_hidden_node(walk *w, const tac_expr *expr)
{
    if (!expr) return false;
    if (--w->steps_left < 0 || w->is_hidden(w->schema, expr)) return true;
    for (int32_t i = 0; i < TAC_OPERANDS; i++)
        if (has_hidden_node(w, expr->operands[i])) return true;
    return false;
}

static tac_send send_of(const tac_schema *schema, const tac_expr *node)
{
    if (!tac_expr_reads_field(node) || schema->fields.items[node->value].shared)
        return TAC_SEND_ALL;
    return schema->fields.items[node->value].send;
}

static bool is_hidden_from_allies(const tac_schema *schema, const tac_expr *node)
{
    return send_of(schema, node) == TAC_SEND_OWNER;
}

/* Under fog, any entity but the seat's own may be out of a rival's sight. */
static bool is_hidden_from_rivals(const tac_schema *schema, const tac_expr *node)
{
    bool reads_others = tac_expr_is_search(node) || node->node == TAC_NODE_RAY ||
                        (tac_expr_reads_entity(node) && node->operands[0] &&
                         node->operands[0]->node != TAC_NODE_SELF);
    return send_of(schema, node) != TAC_SEND_ALL || (schema->has_fog && reads_others);
}

bool tac_look_reaches_allies(const tac_schema *schema, const tac_formula *formula)
{
    return !formula ||
           !has_hidden_node(&(walk){schema, is_hidden_from_allies, MOST_STEPS}, formula->expr);
}

bool tac_look_is_public(const tac_schema *schema, int32_t seat_type, const tac_formula *formula)
{
    if (!schema->has_secrets) return true;
    if (schema->has_fog && seat_type > 0 &&
        tac_type_part(&schema->types.items[seat_type],
                      schema->fields.items[schema->fog_field].component))
        return false;
    return !has_hidden_node(&(walk){schema, is_hidden_from_rivals, MOST_STEPS}, formula->expr);
}
