/* Building blocked(x, y) from plain operations, so that it is compiled like any other rule. */
#include "content/expr/syntax.h"
#include "logic/terrain.h"

typedef struct builder {
    tac_parser *parser;
    const tac_component_decl *terrain;
    tac_spot spot;
} builder;

static tac_term number(const builder *b, int32_t value)
{
    return tac_constant_term(b->parser, TAC_INT, value, b->spot);
}

static tac_term op(const builder *b, tac_op operation, tac_kind kind, tac_term left, tac_term right)
{
    return tac_op_term(b->parser, operation, kind, (tac_term[]){left, right}, 2, b->spot);
}

static tac_term field_of(const builder *b, tac_terrain_field field, const tac_expr *index)
{
    const tac_expr *world = tac_expr_constant(b->parser->resolver->arena, TAC_ENTITY, TAC_WORLD_ID);
    return tac_node_term(b->parser, (tac_expr){index ? TAC_NODE_ITEM : TAC_NODE_FIELD,
                                               .kind = b->terrain->fields[field].field.kind,
                                               .value = b->terrain->fields[field].number,
                                               .operands = {world, index}, .spot = b->spot});
}

tac_term tac_blocked_term(tac_parser *parser, tac_term x, tac_term y, tac_spot spot)
{
    if (!tac_need_match(parser, spot) || !x.expr || !y.expr) return TAC_BAD_TERM;
    const builder b = {parser, tac_find_terrain(parser->resolver->model), spot};
    if (!b.terrain || !b.terrain->types.count || b.terrain->types.items[0] != TAC_WORLD_TYPE)
        return tac_constant_term(parser, TAC_BOOL, false, spot);

    x.expr = tac_expr_narrow(parser->resolver->arena, x.expr);
    y.expr = tac_expr_narrow(parser->resolver->arena, y.expr);
    tac_term width = field_of(&b, TAC_TERRAIN_WIDTH, NULL);
    tac_term size = field_of(&b, TAC_TERRAIN_CELL_SIZE, NULL);
    tac_term column = op(&b, TAC_OP_DIVIDE, TAC_INT, x, size);
    tac_term row = op(&b, TAC_OP_DIVIDE, TAC_INT, y, size);
    tac_term words = op(&b, TAC_OP_DIVIDE, TAC_INT,
                        op(&b, TAC_OP_ADD, TAC_INT, width, number(&b, 31)), number(&b, 32));
    tac_term index = op(&b, TAC_OP_ADD, TAC_INT, op(&b, TAC_OP_MULTIPLY, TAC_INT, row, words),
                        op(&b, TAC_OP_DIVIDE, TAC_INT, column, number(&b, 32)));
    if (!index.expr) return TAC_BAD_TERM;

    tac_term causes[] = {
        op(&b, TAC_OP_LESS, TAC_BOOL, op(&b, TAC_OP_MIN, TAC_FIXED, x, y), number(&b, 0)),
        op(&b, TAC_OP_LESS_OR_EQUAL, TAC_BOOL, width, column),
        op(&b, TAC_OP_LESS_OR_EQUAL, TAC_BOOL, field_of(&b, TAC_TERRAIN_HEIGHT, NULL), row),
    };
    tac_term result =
        op(&b, TAC_OP_BIT, TAC_BOOL, field_of(&b, TAC_TERRAIN_BLOCKED, index.expr), column);
    for (int32_t i = 0; i < TAC_COUNT(causes); i++)
        result = op(&b, TAC_OP_OR, TAC_BOOL, result, causes[i]);
    return result;
}
