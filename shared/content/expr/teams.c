/* Building friends() and sees(). */
#include "content/expr/syntax.h"

static tac_term binary(tac_parser *parser, tac_op op, tac_term a, tac_term b, tac_spot spot)
{
    return tac_op_term(parser, op, TAC_BOOL, (tac_term[]){a, b}, 2, spot);
}

static tac_term read(tac_parser *parser, tac_node node, tac_term entity, int32_t field,
                     tac_spot spot)
{
    return entity.expr ? tac_node_term(parser, (tac_expr){node, .value = field,
                                                          .operands = {entity.expr}, .spot = spot})
                       : TAC_BAD_TERM;
}

tac_term tac_friends_term(tac_parser *parser, tac_term a, tac_term b, tac_spot spot)
{
    const tac_model *model = parser->resolver->model;
    tac_term same = binary(parser, TAC_OP_EQUAL, a, b, spot);
    if (!tac_is_plain_int(model, model->schema->team_field) || !model->rules.seat_type) return same;
    tac_term teams[2] = {a, b};
    for (int i = 0; i < 2; i++)
        teams[i] =
            read(parser, TAC_NODE_FIELD, tac_seat_term(parser, teams[i], TAC_MATCH_ENTITIES, spot),
                 model->schema->team_field, spot);
    tac_term has_team = binary(parser, TAC_OP_NOT_EQUAL, teams[0],
                               tac_constant_term(parser, TAC_INT, 0, spot), spot);
    return binary(parser, TAC_OP_OR, same,
                  binary(parser, TAC_OP_AND, has_team,
                         binary(parser, TAC_OP_EQUAL, teams[0], teams[1], spot), spot),
                  spot);
}

tac_term tac_sees_term(tac_parser *parser, tac_term seat, tac_term entity, tac_spot spot)
{
    const tac_model *model = parser->resolver->model;
    const int32_t *fog = model->fog_fields;
    tac_term zero = tac_constant_term(parser, TAC_INT, 0, spot);
    if (!tac_need_match(parser, spot)) return TAC_BAD_TERM;
    tac_term alive =
        binary(parser, TAC_OP_NOT_EQUAL, read(parser, TAC_NODE_TYPE, entity, 0, spot), zero, spot);
    if (!tac_is_plain_int(model, fog[0]) || !tac_is_plain_int(model, fog[1])) return alive;

    tac_term place =
        binary(parser, TAC_OP_SUBTRACT, seat, tac_constant_term(parser, TAC_INT, 1, spot), spot);
    tac_term choice[] = {
        binary(parser, TAC_OP_LESS, place, tac_constant_term(parser, TAC_INT, 32, spot), spot),
        read(parser, TAC_NODE_FIELD, entity, fog[0], spot),
        read(parser, TAC_NODE_FIELD, entity, fog[1], spot)};
    tac_term hidden =
        binary(parser, TAC_OP_BIT, tac_op_term(parser, TAC_OP_SELECT, TAC_INT, choice, 3, spot),
               place, spot);
    tac_term owned =
        binary(parser, TAC_OP_EQUAL, read(parser, TAC_NODE_OWNER, entity, 0, spot), seat, spot);
    return binary(
        parser, TAC_OP_AND, alive,
        binary(parser, TAC_OP_OR, binary(parser, TAC_OP_EQUAL, hidden, zero, spot), owned, spot),
        spot);
}
