/* Teams and sight in expressions, and the parameter that puts seats in teams. */
#include "content/expr/syntax.h"

const tac_field_decl *tac_find_plain_int(tac_resolver *resolver, const char *name,
                                         int32_t *component)
{
    const tac_field_decl *field = tac_find_field(resolver, name, component);
    return field && field->number >= 0 && field->field.kind == TAC_INT && !field->field.max &&
                   !field->field.shared
               ? field
               : NULL;
}

static tac_term both(tac_parser *parser, tac_op op, tac_term a, tac_term b, tac_spot spot)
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
    int32_t component = -1;
    const tac_field_decl *number = tac_find_plain_int(parser->resolver, "Team.number", &component);
    tac_term same = both(parser, TAC_OP_EQUAL, a, b, spot);
    if (!number || !parser->resolver->model->rules.seat_type) return same;
    tac_term teams[2] = {a, b};
    for (int i = 0; i < 2; i++)
        teams[i] =
            read(parser, TAC_NODE_FIELD, tac_seat_term(parser, teams[i], TAC_MATCH_ENTITIES, spot),
                 number->number, spot);
    tac_term has_team =
        both(parser, TAC_OP_NOT_EQUAL, teams[0], tac_constant_term(parser, TAC_INT, 0, spot), spot);
    return both(parser, TAC_OP_OR, same,
                both(parser, TAC_OP_AND, has_team,
                     both(parser, TAC_OP_EQUAL, teams[0], teams[1], spot), spot),
                spot);
}

tac_term tac_sees_term(tac_parser *parser, tac_term seat, tac_term entity, tac_spot spot)
{
    int32_t component = -1;
    const tac_field_decl *low = tac_find_plain_int(parser->resolver, "Seen.hidden", &component);
    const tac_field_decl *high =
        tac_find_plain_int(parser->resolver, "Seen.hidden_high", &component);
    tac_term zero = tac_constant_term(parser, TAC_INT, 0, spot);
    if (!tac_need_match(parser, spot)) return TAC_BAD_TERM;
    tac_term alive =
        both(parser, TAC_OP_NOT_EQUAL, read(parser, TAC_NODE_TYPE, entity, 0, spot), zero, spot);
    if (!low || !high) return alive;

    tac_term place =
        both(parser, TAC_OP_SUBTRACT, seat, tac_constant_term(parser, TAC_INT, 1, spot), spot);
    tac_term choice[] = {
        both(parser, TAC_OP_LESS, place, tac_constant_term(parser, TAC_INT, 32, spot), spot),
        read(parser, TAC_NODE_FIELD, entity, low->number, spot),
        read(parser, TAC_NODE_FIELD, entity, high->number, spot)};
    tac_term hidden =
        both(parser, TAC_OP_BIT, tac_op_term(parser, TAC_OP_SELECT, TAC_INT, choice, 3, spot),
             place, spot);
    tac_term owned =
        both(parser, TAC_OP_EQUAL, read(parser, TAC_NODE_OWNER, entity, 0, spot), seat, spot);
    return both(
        parser, TAC_OP_AND, alive,
        both(parser, TAC_OP_OR, both(parser, TAC_OP_EQUAL, hidden, zero, spot), owned, spot), spot);
}
