/* Trees that the loader makes up, for what is written in other words than expressions and effects.
 */
#include "content/parser.h"

void tac_chain_add(tac_loader *loader, tac_chain *chain, tac_effect effect)
{
    tac_effect *kept = tac_arena_copy(loader->arena, &effect, 1, sizeof effect);
    if (chain->last)
        chain->last->next = kept;
    else
        chain->first = kept;
    chain->last = kept;
}

/* A field that is not in the schema reads as zero. */
const tac_expr *tac_make_field(tac_loader *loader, const tac_expr *entity, int32_t field)
{
    const tac_schema *schema = loader->model->schema;
    if (field < 0) return tac_expr_constant(loader->arena, TAC_INT, 0);
    return tac_expr_make(loader->arena, schema,
                         (tac_expr){TAC_NODE_FIELD, .kind = schema->fields.items[field].kind,
                                    .value = field, .operands = {entity}});
}

const tac_expr *tac_make_leaf(tac_loader *loader, tac_node node, tac_kind kind, int32_t value)
{
    return tac_expr_make(loader->arena, loader->model->schema,
                         (tac_expr){node, .kind = kind, .value = value});
}

const tac_expr *tac_make_op(tac_loader *loader, tac_op op, tac_kind kind, const tac_expr *a,
                            const tac_expr *b)
{
    return a && b ? tac_expr_op(loader->arena, op, kind, a, b, NULL) : NULL;
}

const tac_expr *tac_make_both(tac_loader *loader, const tac_expr *a, const tac_expr *b)
{
    return tac_expr_both(loader->arena, a, b);
}

tac_effect tac_make_set(const tac_setting *setting, int32_t field, const tac_expr *value,
                        tac_spot spot)
{
    return (tac_effect){TAC_EFFECT_WRITE, .field = field, .local_count = setting->local_count,
                        .value = value, .spot = spot};
}

/* Of two writes to another entity, the one that makes a fact true wins. */
void tac_chain_fact(tac_setting *setting, tac_chain *chain, const tac_field_decl *fact,
                    const tac_expr *entity, const tac_expr *value, tac_spot spot)
{
    tac_loader *loader = setting->loader;
    const tac_expr *bit = tac_expr_constant(loader->arena, TAC_INT, fact->bit);
    const tac_expr *zero = tac_expr_constant(loader->arena, TAC_INT, 0);
    tac_effect write = tac_make_set(setting, fact->number, NULL, spot);
    write.entity = entity;
    for (int sets = 0; sets < 2; sets++) {
        write.op = sets ? TAC_WRITE_SET_BITS : TAC_WRITE_CLEAR_BITS;
        write.value = tac_expr_op(loader->arena, TAC_OP_SELECT, TAC_INT, value, sets ? bit : zero,
                                  sets ? zero : bit);
        tac_chain_add(loader, chain, write);
    }
    if (!fact->deadline) return;
    write = tac_make_set(setting, fact->deadline, zero, spot); /* so that it is remembered afresh */
    write.entity = entity;
    tac_chain_add(loader, chain, write);
}
