/* Building expressions and effects directly, for the parts of a game that are not written as
 * text. */
#include "content/expr/parser.h"

void tac_chain_add(tac_resolver *resolver, tac_chain *chain, tac_effect effect)
{
    tac_effect *kept = tac_arena_copy(resolver->arena, &effect, 1, sizeof effect);
    if (chain->last)
        chain->last->next = kept;
    else
        chain->first = kept;
    chain->last = kept;
}

const tac_expr *tac_make_node(tac_resolver *resolver, tac_expr node)
{
    return tac_expr_make(resolver->arena, resolver->model->schema, node);
}

/* A field that is not in the schema reads as zero. */
const tac_expr *tac_make_field(tac_resolver *resolver, const tac_expr *entity, int32_t field)
{
    const tac_schema *schema = resolver->model->schema;
    if (field < 0) return tac_make_int(resolver, 0);
    return tac_make_node(resolver,
                         (tac_expr){TAC_NODE_FIELD, .kind = schema->fields.items[field].kind,
                                    .value = field, .operands = {entity}});
}

const tac_expr *tac_make_leaf(tac_resolver *resolver, tac_node node, tac_kind kind, int32_t value)
{
    return tac_make_node(resolver, (tac_expr){node, .kind = kind, .value = value});
}

const tac_expr *tac_make_op(tac_resolver *resolver, tac_op op, tac_kind kind, const tac_expr *a,
                            const tac_expr *b)
{
    return a && b ? tac_expr_op(resolver->arena, op, kind, a, b, NULL) : NULL;
}

const tac_expr *tac_make_int(tac_resolver *resolver, int32_t value)
{
    return tac_expr_constant(resolver->arena, TAC_INT, value);
}

const tac_expr *tac_make_test(tac_resolver *resolver, tac_op op, const tac_expr *a,
                              const tac_expr *b)
{
    return tac_make_op(resolver, op, TAC_BOOL, a, b);
}

tac_effect tac_make_set(const tac_environment *env, int32_t field, const tac_expr *value,
                        tac_source_span spot)
{
    return (tac_effect){TAC_EFFECT_WRITE, .field = field, .local_count = env->local_count,
                        .value = value, .spot = spot};
}

/* If two entities write the same fact of a third, the write that makes it true wins. */
void tac_chain_fact(tac_environment *env, tac_chain *chain, const tac_field_decl *fact,
                    const tac_expr *entity, const tac_expr *value, tac_source_span spot)
{
    tac_resolver *resolver = env->resolver;
    const tac_expr *bit = tac_make_int(resolver, fact->bit);
    const tac_expr *zero = tac_make_int(resolver, 0);
    tac_effect write = tac_make_set(env, fact->number, NULL, spot);
    write.entity = entity;
    for (int sets = 0; sets < 2; sets++) {
        write.op = sets ? TAC_WRITE_SET_BITS : TAC_WRITE_CLEAR_BITS;
        write.value = tac_expr_op(resolver->arena, TAC_OP_SELECT, TAC_INT, value, sets ? bit : zero,
                                  sets ? zero : bit);
        tac_chain_add(resolver, chain, write);
    }
    if (!fact->deadline) return;
    /* Clearing the deadline makes the fact's memory start again. */
    write = tac_make_set(env, fact->deadline, zero, spot);
    write.entity = entity;
    tac_chain_add(resolver, chain, write);
}

const tac_expr *tac_make_gap(tac_resolver *resolver, const tac_expr *a, const tac_expr *b, int axis)
{
    int32_t field = resolver->model->rules.position[axis];
    return tac_make_op(resolver, TAC_OP_GAP, TAC_FIXED, tac_make_field(resolver, a, field),
                       tac_make_field(resolver, b, field));
}

const tac_expr *tac_make_inside(tac_resolver *resolver, const tac_expr *entity,
                                const tac_expr *area)
{
    const tac_expr *zero = tac_make_int(resolver, 0);
    const tac_expr *test = NULL;
    for (int axis = 0; axis < 2; axis++) {
        const tac_field_decl *field =
            tac_find_field(resolver, axis ? "Area.height" : "Area.width", NULL);
        const tac_expr *half = tac_make_op(
            resolver, TAC_OP_DIVIDE, TAC_FIXED,
            tac_make_field(resolver, area, field ? field->number : -1), tac_make_int(resolver, 2));
        test = tac_expr_both(resolver->arena, test,
                             tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL,
                                           tac_make_gap(resolver, entity, area, axis), half));
    }
    for (int i = 0; i < 2; i++) {
        const tac_expr *type =
            tac_make_node(resolver, (tac_expr){TAC_NODE_TYPE, .operands = {i ? area : entity}});
        test = tac_expr_both(resolver->arena, test,
                             tac_make_test(resolver, TAC_OP_NOT_EQUAL, type, zero));
    }
    return test;
}
