/* Copying a tree for one type of `self`. The copy is deep, because compiling a search writes its
 * plan into the tree, and a command's trees belong to the game, which other threads may be running.
 */
#include "env/env.h"
#include "logic/search/terms.h"

/* What the locals of the tree that is being copied stand for. */
typedef struct renaming {
    const tac_expr *const
        *arguments; /* of a requirement; NULL for one of the environment's trees */
    int32_t argument_count;
    bool is_of_seat; /* `self` is the seat's entity, whatever the specialiser's type is */
    uint8_t bound[TAC_MAX_LOCALS]; /* the new number of each local that a search has bound, or 0 */
} renaming;

static const tac_expr *constant(const tac_specialiser *s, const tac_expr *like, int32_t value)
{
    return tac_expr_constant(s->compilation->arena, like->kind, value);
}

static const tac_expr *local(const tac_specialiser *s, tac_kind kind, int32_t number)
{
    return tac_compilation_node(s->compilation,
                                (tac_expr){TAC_NODE_LOCAL, .kind = kind, .value = number});
}

/* `node` reads self, whose type is known. */
static const tac_expr *read_own(const tac_specialiser *s, tac_expr node)
{
    const tac_schema *schema = s->compilation->schema;
    node.operands[0] = NULL;
    node.is_own = false;
    if (node.node == TAC_NODE_TYPE) return constant(s, &node, s->type);
    if (node.node == TAC_NODE_OWNER)
        return s->is_own ? local(s, TAC_INT, TAC_ENV_LOCAL_ME)
                         : tac_compilation_node(s->compilation, node);
    const tac_field *field = tac_expr_reads_field(&node) ? &schema->fields.items[node.value] : NULL;
    const tac_part *part =
        tac_type_part(&schema->types.items[s->type], field ? field->component : node.value);
    if (!part || node.node == TAC_NODE_HAS) return constant(s, &node, part != NULL);
    if (node.node == TAC_NODE_FIELD && field && field->shared)
        return constant(s, &node, tac_part_constant(schema, part, node.value)->value);
    return tac_compilation_node(s->compilation, node);
}

/* In a unit's scope the local holds the unit, so there the seat's entity is looked up. */
static const tac_expr *seat_entity(const tac_specialiser *s)
{
    if (s->type < 0) return local(s, TAC_ENTITY, TAC_ENV_LOCAL_SEAT);
    tac_arena *arena = s->compilation->arena;
    const tac_expr *index =
        tac_expr_op(arena, TAC_OP_ADD, TAC_INT, local(s, TAC_INT, TAC_ENV_LOCAL_ME),
                    tac_expr_int(arena, -1), NULL);
    return tac_compilation_node(
        s->compilation,
        (tac_expr){TAC_NODE_ITEM, .kind = TAC_ENTITY, .value = TAC_MATCH_ENTITIES,
                   .operands = {tac_expr_constant(arena, TAC_ENTITY, TAC_WORLD_ID), index}});
}

/* `node` reads the seat's entity. A seat that has none still has its number as `owner`. */
static const tac_expr *read_seat(const tac_specialiser *s, tac_expr node)
{
    if (node.node == TAC_NODE_OWNER && !node.operands[0])
        return local(s, TAC_INT, TAC_ENV_LOCAL_ME);
    node.operands[0] = seat_entity(s);
    node.is_own = false;
    return tac_compilation_node(s->compilation, node);
}

static bool is_constant(const tac_expr *expr) { return expr->node == TAC_NODE_CONSTANT; }

/* Returns the value of a choice or a conjunction that a constant operand decides, or NULL. */
static const tac_expr *decided(const tac_specialiser *s, const tac_expr *node)
{
    const tac_expr *const *operands = node->operands;
    if (node->node != TAC_NODE_OP || node->needs_64_bits) return NULL;
    if (node->op == TAC_OP_SELECT && is_constant(operands[0]))
        return operands[operands[0]->value ? 1 : 2];
    for (int i = 0; i < 2 && (node->op == TAC_OP_AND || node->op == TAC_OP_OR); i++)
        if (is_constant(operands[i]) && (operands[i]->value != 0) == (node->op == TAC_OP_OR))
            return constant(s, node, node->op == TAC_OP_OR);
    return NULL;
}

/* `next` is the first local that no enclosing search has bound. */
static const tac_expr *copy(tac_specialiser *s, const tac_expr *expr, const renaming *names,
                            int32_t next)
{
    if (!expr) return NULL;
    if (next >= TAC_CANDIDATE_LOCAL) s->budget = -1;
    if (--s->budget < 0) return constant(s, expr, 0);
    if (expr->node == TAC_NODE_LOCAL && names->bound[expr->value])
        return local(s, expr->kind, names->bound[expr->value]);
    if (expr->node == TAC_NODE_LOCAL && names->arguments)
        return expr->value < names->argument_count
                   ? copy(s, names->arguments[expr->value], &(renaming){0}, next)
                   : constant(s, expr, 0);
    if (expr->node == TAC_NODE_TICK && names->arguments) /* the command runs on the next tick */
        return tac_expr_op(s->compilation->arena, TAC_OP_ADD, TAC_INT, expr, constant(s, expr, 1),
                           NULL);
    const bool is_of_seat = s->type < 0 || names->is_of_seat;
    if (expr->node == TAC_NODE_SELF && is_of_seat) return seat_entity(s);
    if (expr->node == TAC_NODE_DT && is_of_seat) return constant(s, expr, 1);

    tac_expr node = *expr;
    renaming inner = *names;
    if (tac_expr_binds(expr)) inner.bound[expr->value] = (uint8_t)(node.value = next++);
    for (int i = 0; i < TAC_OPERANDS; i++)
        node.operands[i] =
            copy(s, expr->operands[i],
                 i == TAC_SEARCH_FILTER || i == TAC_SEARCH_VALUE ? &inner : names, next);
    const tac_expr *entity = node.operands[0];
    if (tac_expr_reads_entity(expr) && (!entity || entity->node == TAC_NODE_SELF))
        return is_of_seat && !entity ? read_seat(s, node) : read_own(s, node);
    node.is_own = false;
    const tac_expr *value = decided(s, &node);
    return value ? value : tac_compilation_node(s->compilation, node);
}

const tac_expr *tac_specialise(tac_specialiser *specialiser, const tac_expr *expr)
{
    return copy(specialiser, expr, &(renaming){0}, TAC_ENV_FIRST_BOUND);
}

const tac_expr *tac_specialise_requirement(tac_specialiser *specialiser, const tac_expr *test,
                                           const tac_expr *const *arguments, int32_t count,
                                           bool is_of_seat)
{
    TAC_ASSERT(arguments);
    return copy(specialiser, test, &(renaming){arguments, count, is_of_seat}, TAC_ENV_FIRST_BOUND);
}
