/* Reading a field of a type, as in kind.Cost.gold: the value that its entities share or start with.
 * The types are known at load, so this becomes a choice among constants, unless the field is a
 * list. */
#include "content/expr/syntax.h"

typedef struct lookup {
    tac_parser *parser;
    tac_term type;
    int32_t component;
    /* If NULL, the question is only whether the type has the component. */
    const tac_field_decl *field;
    tac_source_span spot;
} lookup;

static tac_term number(const lookup *l, tac_kind kind, int32_t value)
{
    return tac_constant_term(l->parser, kind, value, l->spot);
}

static int32_t value_of(const lookup *l, int32_t type)
{
    const tac_model *model = l->parser->resolver->model;
    const tac_part_decl *part = tac_model_part(&model->types.items[type], l->component);
    if (!part || !l->field) return part != NULL;
    return part->constants[l->field - model->components.items[l->component].fields].value;
}

static tac_term choose(const lookup *l, const int32_t *types, int32_t count)
{
    tac_kind kind = l->field ? l->field->field.kind : TAC_BOOL;
    int32_t half = count / 2;
    if (!count) return number(l, kind, 0);
    tac_term test =
        tac_op_term(l->parser, half ? TAC_OP_LESS : TAC_OP_EQUAL, TAC_BOOL,
                    (tac_term[]){l->type, number(l, TAC_TYPE, types[half])}, 2, l->spot);
    tac_term first = half ? choose(l, types, half) : number(l, kind, value_of(l, types[0]));
    if (!first.expr) return first;
    tac_term second = choose(l, types + half, half ? count - half : 0);
    return tac_op_term(l->parser, TAC_OP_SELECT, kind, (tac_term[]){test, first, second}, 3,
                       l->spot);
}

static tac_term look_up(const lookup *l)
{
    if (!l->type.expr || !tac_need_match(l->parser, l->spot)) return TAC_BAD_TERM;
    const tac_ints *types = &l->parser->resolver->model->components.items[l->component].types;
    tac_ints nonzero = {0};
    for (int32_t i = 0; i < types->count; i++)
        if (types->items[i] != TAC_WORLD_TYPE && value_of(l, types->items[i]) &&
            (l->type.expr->node != TAC_NODE_CONSTANT || l->type.expr->value == types->items[i]))
            TAC_APPEND(nonzero, types->items[i]);
    tac_term term = choose(l, nonzero.items, nonzero.count);
    free(nonzero.items);
    if (l->field) term.labels = l->field->field.labels;
    return term;
}

tac_term tac_type_has_term(tac_parser *parser, tac_term type, int32_t component,
                           tac_source_span spot)
{
    return look_up(&(lookup){parser, type, component, NULL, spot});
}

tac_term tac_type_field_term(tac_parser *parser, tac_term type, tac_text component_name)
{
    int32_t component = tac_resolve_component(parser, &(tac_term){0}, component_name);
    if (!tac_accept(parser, TAC_TOKEN_DOT) || parser->token.kind != TAC_TOKEN_NAME) {
        if (component >= 0) tac_expected(parser, "'.' and the name of a field");
        return TAC_BAD_TERM;
    }
    tac_text name = tac_take(parser).word;
    const tac_field_decl *halves[2];
    const bool is_vector = tac_model_vector(parser->resolver->model, component, name.text, halves);
    const tac_field_decl *field = is_vector ? halves[0]
                                  : component < 0
                                      ? NULL
                                      : tac_resolve_field(parser->resolver, component, name);
    if (!field) return TAC_BAD_TERM;
    const tac_source_span spot = tac_span(parser, type.spot);
    if (field->field.max)
        return tac_field_term(parser, &type, tac_need_match(parser, spot) ? component : -1, name,
                              type.spot);
    if (!field->bit) {
        const tac_term x = look_up(&(lookup){parser, type, component, field, spot});
        return is_vector && x.expr
                   ? tac_vector_term(parser, x,
                                     look_up(&(lookup){parser, type, component, halves[1], spot}),
                                     spot)
                   : x;
    }
    TAC_MISTAKE(parser->resolver, name.spot,
                "%s can be read only from an entity, and this is a type", name.text);
    return TAC_BAD_TERM;
}
