/* What names mean in an expression: keywords, locals, parameters, entities and their fields. */
#include <string.h>

#include "content/expr/formulas.h"

bool tac_need_match(tac_parser *parser, tac_source_span spot)
{
    if (!parser->env->in_match)
        TAC_MISTAKE(parser->resolver, spot,
                    "this must be a constant, made of numbers and $parameters; a value that varies "
                    "belongs in a <spawn> or a <set>");
    return parser->env->in_match;
}

bool tac_need_simulation(tac_parser *parser, tac_text name)
{
    const tac_environment *env = parser->env;
    if (env->on_view && env->call.text)
        TAC_MISTAKE(parser->resolver, env->call.spot,
                    "%s() cannot be called here: it uses '%s', at %s:%d, which only the simulation "
                    "can work out",
                    env->call.text, name.text, name.spot.source->name,
                    tac_source_span_line(name.spot));
    else if (env->on_view)
        TAC_MISTAKE(parser->resolver, name.spot,
                    "'%s' cannot be used here: only the simulation can work it out", name.text);
    return !env->on_view;
}

/* Reports a mistake and returns false where there is no self. */
static bool need_self(tac_parser *parser, tac_source_span spot)
{
    if (!tac_need_match(parser, spot)) return false;
    if (parser->env->no_self)
        TAC_MISTAKE(parser->resolver, spot, "there is no entity to read this from: %s",
                    parser->env->no_self);
    return !parser->env->no_self;
}

static const tac_type_decl *sole_type(const tac_parser *parser, const tac_term *entity)
{
    const tac_environment *env = parser->env;
    int32_t type = entity                                         ? entity->known_type - 1
                   : env->self_type_count == 1 && !env->component ? env->self_types[0]
                                                                  : -1;
    return type >= 0 ? &parser->resolver->model->types.items[type] : NULL;
}

static bool has_field(const tac_model *model, int32_t component, const char *name)
{
    const tac_field_decl *halves[2];
    return tac_model_field(model, component, name) ||
           tac_model_vector(model, component, name, halves);
}

/* Returns the name of a component that has this field, or NULL. It is one of the type's, or with no
 * type, one of any type's. */
static const char *component_with_field(const tac_model *model, const tac_type_decl *type,
                                        const char *name)
{
    for (int32_t c = 0; c < model->components.count; c++)
        if ((type ? tac_model_part(type, c) != NULL : model->components.items[c].types.count > 0) &&
            has_field(model, c, name))
            return model->components.items[c].name;
    return NULL;
}

int32_t tac_resolve_component(tac_parser *parser, const tac_term *entity, tac_text name)
{
    const tac_model *model = parser->resolver->model;
    const tac_type_decl *type = sole_type(parser, entity);
    int32_t component = type ? tac_find_class(model, type, name.text)
                             : tac_model_find(model, TAC_NAMES_COMPONENT, name.text);
    if (component >= 0) return component;

    /* An alias that means one thing throughout the game may be used anywhere. */
    int32_t alias = tac_model_find(model, TAC_NAMES_ALIAS, name.text);
    if (alias >= 0 && model->aliases.items[alias].component >= 0)
        return model->aliases.items[alias].component;
    if (!entity && tac_explain_absence(parser, name)) return -1;
    tac_suggestion near = {.word = name.text};
    tac_suggest_from(parser->resolver, TAC_NAMES_COMPONENT, &near);
    tac_suggest_from(parser->resolver, TAC_NAMES_ALIAS, &near);
    for (int k = TAC_KEYWORD_SELF; k <= TAC_KEYWORD_WORLD; k++)
        tac_suggestion_consider(&near, tac_keywords[k]);
    for (int32_t i = 0; !entity && i < parser->env->local_count; i++)
        tac_suggestion_consider(&near, parser->env->locals[i].name);
    const char *holder = entity && parser->token.kind != TAC_TOKEN_DOT &&
                                 !tac_mistakes_is_full(parser->resolver->report)
                             ? component_with_field(model, type, name.text)
                             : NULL;
    if (alias >= 0)
        TAC_MISTAKE(
            parser->resolver, name.spot,
            "the alias '%s' means different components in different types; name the component",
            name.text);
    else if (!entity && tac_model_find(model, TAC_NAMES_ENTITY, name.text) >= 0)
        TAC_MISTAKE(parser->resolver, name.spot, "there is no component '%s'; did you mean '@%s'?",
                    name.text, name.text);
    else if (holder)
        TAC_MISTAKE(parser->resolver, name.spot,
                    "'%s' is a field, and needs its component; did you mean '%s.%s'?", name.text,
                    holder, name.text);
    else if (!type || !type->broken)
        TAC_MISTAKE(parser->resolver, name.spot, "there is no component or alias '%s'%s", name.text,
                    tac_suggestion_phrase(&near));
    return -1;
}

static bool check_has(tac_parser *parser, const tac_term *entity, int32_t component,
                      tac_source_span spot)
{
    const tac_model *model = parser->resolver->model;
    int32_t known = entity ? entity->known_type - 1 : 0;
    const int32_t *types = entity ? &known : parser->env->self_types;
    for (int32_t i = 0; i < (entity ? known >= 0 : parser->env->self_type_count); i++) {
        const tac_type_decl *type = &model->types.items[types[i]];
        const char *name = model->components.items[component].name;
        if (tac_model_part(type, component)) continue;
        /* Only some scenarios have a map. In the others, Terrain reads as zero. */
        if (types[i] == TAC_WORLD_TYPE && (entity || parser->env->param_space) &&
            model->components.items[component].native && !strcmp(name, "Terrain"))
            continue;
        if (type->broken) return false;
        const tac_component_decl *within = entity ? NULL : parser->env->component;
        if (within && !(within->node && within->node->element == TAC_XML_SCENARIO))
            TAC_MISTAKE(parser->resolver, spot,
                        "'%s' has %s but no %s; give it one, or add requires=\"%s\" to %s",
                        type->name, within->name, name, name, within->name);
        else
            TAC_MISTAKE(parser->resolver, spot, "'%s' has no %s component", type->name, name);
        return false;
    }
    return true;
}

/* A native that no type has is not in the schema, and reads as zero like anything else missing. */
static tac_term read_term(tac_parser *parser, tac_expr node)
{
    return node.value < 0 ? tac_constant_term(parser, node.kind, 0, node.spot)
                          : tac_node_term(parser, node);
}

static tac_term read_field(tac_parser *parser, const tac_field_decl *field, tac_target source,
                           tac_source_span spot)
{
    const bool is_types_list = field->field.max && source.entity && source.entity->kind == TAC_TYPE;
    tac_term term = read_term(
        parser, (tac_expr){is_types_list  ? TAC_NODE_TYPE_ITEM
                           : source.index ? TAC_NODE_ITEM
                                          : TAC_NODE_FIELD,
                           .kind = field->field.max && !source.index ? TAC_INT : field->field.kind,
                           .value = field->number, .operands = {source.entity, source.index},
                           .spot = spot});
    if (!field->bit) return term;
    return tac_op_term(parser, TAC_OP_TEST_BITS, TAC_BOOL,
                       (tac_term[]){term, tac_constant_term(parser, TAC_INT, field->bit, spot)}, 2,
                       spot);
}

tac_term tac_read_term(tac_parser *parser, tac_target source, tac_source_span spot)
{
    tac_term term = read_field(parser, source.field, source, spot);
    if (!term.expr) return term;
    if (source.y_field) term.y = read_field(parser, source.y_field, source, spot).expr;
    term.labels = source.field->field.labels;
    term.whole_list = source.field->field.max && !source.index;
    term.source = source;
    return term;
}

static tac_term parse_index(tac_parser *parser)
{
    tac_term index = tac_coerce(parser, tac_parse_term(parser), (tac_shape){TAC_INT});
    tac_expect(parser, TAC_TOKEN_CLOSE_INDEX, "']'");
    return index;
}

tac_term tac_field_term(tac_parser *parser, const tac_term *entity, int32_t component,
                        tac_text name, tac_source_span spot)
{
    bool indexed = tac_accept(parser, TAC_TOKEN_OPEN_INDEX);
    tac_term index = indexed ? parse_index(parser) : TAC_BAD_TERM;
    if (component < 0) return TAC_BAD_TERM;
    const tac_expr *from = entity ? entity->expr : NULL;
    spot = tac_span(parser, spot);
    if (!strcmp(name.text, "enabled") && !indexed)
        return read_term(
            parser, (tac_expr){TAC_NODE_ENABLED, .kind = TAC_BOOL,
                               .value = parser->resolver->model->components.items[component].number,
                               .operands = {from}, .spot = spot});

    const tac_field_decl *halves[2];
    const bool is_vector = tac_model_vector(parser->resolver->model, component, name.text, halves);
    const tac_field_decl *field =
        is_vector ? halves[0] : tac_resolve_field(parser->resolver, component, name);
    if (field && indexed && !field->field.max)
        TAC_MISTAKE(parser->resolver, name.spot, "%s is not a list; a list's field has max=\"...\"",
                    name.text);
    if (!field || (indexed && (!field->field.max || !index.expr))) return TAC_BAD_TERM;
    if (parser->env->on_view && field->field.send == TAC_SEND_NONE && !field->field.shared &&
        (!from || from->kind != TAC_TYPE))
        tac_mistakes_warning(parser->resolver->report, name.spot,
                             "%s is not sent to players, so in a live match it reads as zero here",
                             name.text);
    if (parser->env->world_is_self && from && from->node == TAC_NODE_CONSTANT &&
        from->value == TAC_WORLD_ID)
        from = NULL;
    return tac_read_term(parser,
                         (tac_target){field, from, index.expr, is_vector ? halves[1] : NULL}, spot);
}

tac_term tac_has_term(tac_parser *parser, const tac_expr *entity, int32_t component,
                      tac_source_span spot)
{
    int32_t number = parser->resolver->model->components.items[component].number;
    return tac_node_term(parser, (tac_expr){TAC_NODE_HAS, .kind = TAC_BOOL, .value = number,
                                            .operands = {entity}, .spot = spot});
}

/* Parses the rest of "Component.field", from the dot. */
static tac_term parse_field(tac_parser *parser, const tac_term *entity, tac_text component_name,
                            tac_source_span start)
{
    bool readable = entity ? entity->expr != NULL : need_self(parser, component_name.spot);
    int32_t component = readable ? tac_resolve_component(parser, entity, component_name) : -1;
    bool is_formula = parser->env->formula;
    if (component >= 0 && !is_formula && !check_has(parser, entity, component, component_name.spot))
        component = -1;
    if (component >= 0 && is_formula && parser->token.kind != TAC_TOKEN_DOT)
        return tac_has_term(parser, entity ? entity->expr : NULL, component,
                            tac_span(parser, start));
    if (!tac_accept(parser, TAC_TOKEN_DOT) || parser->token.kind != TAC_TOKEN_NAME) {
        if (component >= 0) tac_expected(parser, "'.' and the name of a field");
        return TAC_BAD_TERM;
    }
    return tac_field_term(parser, entity, component, tac_take(parser).word, start);
}

static tac_term world_term(tac_parser *parser, tac_source_span spot)
{
    tac_term world = tac_constant_term(parser, TAC_ENTITY, TAC_WORLD_ID, spot);
    world.known_type = TAC_WORLD_TYPE + 1;
    return world;
}

tac_term tac_seat_term(tac_parser *parser, tac_term seat, tac_match_field list,
                       tac_source_span spot)
{
    int32_t seat_type = parser->resolver->model->rules.seat_type;
    if (!tac_need_match(parser, spot)) return TAC_BAD_TERM;
    if (list == TAC_MATCH_ENTITIES && !seat_type && !parser->env->formula) {
        if (!parser->resolver->model->has_bad_seat_type)
            TAC_MISTAKE(parser->resolver, spot,
                        "seats have no entities in this game; name their type with <game "
                        "seat-type=\"...\">");
        return TAC_BAD_TERM;
    }
    tac_term index =
        tac_op_term(parser, TAC_OP_SUBTRACT, TAC_INT,
                    (tac_term[]){seat, tac_constant_term(parser, TAC_INT, 1, spot)}, 2, spot);
    if (!index.expr) return TAC_BAD_TERM;
    tac_kind kind = parser->resolver->model->schema->fields.items[list].kind;
    tac_term term = tac_node_term(
        parser, (tac_expr){TAC_NODE_ITEM, .kind = kind, .value = (int32_t)list,
                           .operands = {world_term(parser, spot).expr, index.expr}, .spot = spot});
    term.known_type =
        list == TAC_MATCH_ENTITIES && !parser->resolver->model->changes_types ? seat_type + 1 : 0;
    return term;
}

static bool is_class(const tac_model *model, const char *name)
{
    return tac_model_find(model, TAC_NAMES_COMPONENT, name) >= 0 ||
           tac_model_find(model, TAC_NAMES_ALIAS, name) >= 0;
}

/* Reports `gate.open` and returns true, if the type `gate` stands where a component was meant. */
static bool reports_type_for_component(tac_parser *parser, tac_term type, tac_text member)
{
    const tac_model *model = parser->resolver->model;
    if (parser->token.kind == TAC_TOKEN_DOT || is_class(model, member.text) ||
        tac_is_keyword(member.text))
        return false;
    tac_suggestion near = {.word = type.word};
    tac_suggest_from(parser->resolver, TAC_NAMES_COMPONENT, &near);
    tac_suggest_from(parser->resolver, TAC_NAMES_ALIAS, &near);
    const char *meant = component_with_field(
        model, &model->types.items[tac_model_find(model, TAC_NAMES_TYPE, type.word)], member.text);
    if (near.best && !near.distance) meant = near.best;
    if (meant)
        TAC_MISTAKE(parser->resolver, type.spot,
                    "'%s' is a type, and a field belongs to a component; did you mean '%s.%s'?",
                    type.word, meant, member.text);
    if (meant && tac_accept(parser, TAC_TOKEN_OPEN_INDEX)) parse_index(parser);
    return meant;
}

/* Parses what follows the dot after an entity, a type or a vector; or in a formula, after a seat's
 * number. */
static tac_term parse_member(tac_parser *parser, tac_term entity)
{
    const tac_model *model = parser->resolver->model;
    if (parser->token.kind != TAC_TOKEN_NAME) {
        tac_expected(parser, "the name of a component");
        return TAC_BAD_TERM;
    }
    tac_text name = tac_take(parser).word;
    const bool may_be_type =
        !entity.y && entity.word && tac_model_find(model, TAC_NAMES_TYPE, entity.word) > 0;
    if (tac_is_vector(entity) && !(may_be_type && is_class(model, name.text)))
        return tac_vector_member(parser, entity, name);
    if (entity.is_seat && parser->env->formula)
        entity = tac_seat_term(parser, entity, TAC_MATCH_ENTITIES, entity.spot);
    if (may_be_type && reports_type_for_component(parser, entity, name)) return TAC_BAD_TERM;
    if (may_be_type) entity = tac_resolve_term(parser, entity);
    if (entity.expr && entity.expr->kind == TAC_TYPE)
        return parser->env->formula ? parse_field(parser, &entity, name, entity.spot)
                                    : tac_type_field_term(parser, entity, name);
    entity = tac_coerce(parser, entity, (tac_shape){TAC_ENTITY});
    bool own = entity.expr && entity.expr->node == TAC_NODE_SELF;
    tac_expr node = {TAC_NODE_OWNER, .kind = TAC_INT, .operands = {own ? NULL : entity.expr},
                     .spot = tac_span(parser, entity.spot)};
    tac_keyword word = tac_find_keyword(name.text);
    if (!strcmp(name.text, "type") &&
        (parser->token.kind != TAC_TOKEN_DOT || !is_class(model, "type"))) {
        node.node = TAC_NODE_TYPE;
        node.kind = TAC_TYPE;
    } else if (word != TAC_KEYWORD_OWNER && word != TAC_KEYWORD_SEAT) {
        return parse_field(parser, own ? NULL : &entity, name, entity.spot);
    }
    if (!entity.expr) return TAC_BAD_TERM;
    tac_term term = tac_node_term(parser, node);
    term.is_seat = node.node == TAC_NODE_OWNER;
    return word == TAC_KEYWORD_SEAT ? tac_seat_term(parser, term, TAC_MATCH_ENTITIES, node.spot)
                                    : term;
}

static tac_term keyword_term(tac_parser *parser, tac_keyword word, tac_text name)
{
    tac_source_span spot = name.spot;
    if (word == TAC_KEYWORD_TRUE || word == TAC_KEYWORD_FALSE)
        return tac_constant_term(parser, TAC_BOOL, word == TAC_KEYWORD_TRUE, spot);
    if (word == TAC_KEYWORD_NONE) return (tac_term){.word = name.text, .spot = spot};
    if (!(word == TAC_KEYWORD_SELF ? need_self : tac_need_match)(parser, spot)) return TAC_BAD_TERM;
    switch (word) {
    case TAC_KEYWORD_TICK: return tac_node_term(parser, (tac_expr){TAC_NODE_TICK, .spot = spot});
    case TAC_KEYWORD_DT:
        if (!tac_need_simulation(parser, name)) return TAC_BAD_TERM;
        return tac_node_term(parser, (tac_expr){TAC_NODE_DT, .spot = spot});
    case TAC_KEYWORD_SELF:
        return tac_node_term(parser, (tac_expr){TAC_NODE_SELF, .kind = TAC_ENTITY, .spot = spot});
    case TAC_KEYWORD_WORLD: return world_term(parser, spot);
    default: {
        tac_term owner = tac_node_term(parser, (tac_expr){TAC_NODE_OWNER, .spot = spot});
        owner.is_seat = true;
        return word == TAC_KEYWORD_SEAT ? tac_seat_term(parser, owner, TAC_MATCH_ENTITIES, spot)
                                        : owner;
    }
    }
}

/* A list that was passed as an argument may be followed by an index. */
static tac_term parse_local(tac_parser *parser, const tac_local *local, tac_source_span spot)
{
    tac_term term = tac_local_term(parser, local, spot);
    if ((!term.whole_list && !local->broken) || !tac_accept(parser, TAC_TOKEN_OPEN_INDEX))
        return term;
    term.source.index = parse_index(parser).expr;
    return term.whole_list && term.source.index
               ? tac_read_term(parser, term.source, tac_span(parser, spot))
               : TAC_BAD_TERM;
}

static tac_term parse_name(tac_parser *parser, tac_text name)
{
    if (tac_accept(parser, TAC_TOKEN_OPEN)) return tac_parse_call(parser, name);
    const tac_local *local = tac_find_local(parser->env, name.text);
    if (local) return parse_local(parser, local, name.spot);
    const tac_model *model = parser->resolver->model;
    tac_term special;
    if (parser->env->formula && tac_formula_name(parser, name, &special)) return special;
    if (tac_is_keyword(name.text)) return keyword_term(parser, tac_find_keyword(name.text), name);
    const bool is_dotted = parser->token.kind == TAC_TOKEN_DOT;
    const tac_term *pair =
        is_dotted && is_class(model, name.text) ? NULL : tac_local_vector(parser, name);
    if (is_dotted && !pair &&
        (is_class(model, name.text) || tac_model_find(model, TAC_NAMES_TYPE, name.text) <= 0))
        return parse_field(parser, NULL, name, name.spot);
    return (tac_term){.word = name.text, .spot = name.spot, .pair = pair};
}

static tac_term param_term(tac_parser *parser, tac_text name)
{
    tac_resolver *resolver = parser->resolver;
    int32_t place = parser->env->param_space
                        ? tac_model_find(resolver->model, parser->env->param_space, name.text)
                        : -1;
    if (place < 0) place = tac_resolve(resolver, TAC_NAMES_PARAM, name, "parameter");
    if (place < 0 || resolver->model->params.items[place].broken) return TAC_BAD_TERM;
    tac_param_decl param = resolver->model->params.items[place];
    /* The number of a text depends on the whole game, which a look's reader may not have loaded. */
    if (parser->env->formula ? param.shape.kind > TAC_BOOL
                             : parser->env->on_view && param.shape.kind == TAC_TEXT) {
        TAC_MISTAKE(resolver, name.spot,
                    "a look reads only numbers and truth values, unlike the parameter '%s'",
                    name.text);
        return TAC_BAD_TERM;
    }
    tac_term term = tac_constant_term(parser, param.shape.kind, param.value, name.spot);
    term.labels = param.shape.labels;
    return term;
}

/* A name that only another scenario gives is none. */
static tac_term named_term(tac_parser *parser, tac_text name)
{
    const tac_model *model = parser->resolver->model;
    if (!tac_need_match(parser, name.spot) ||
        (!parser->resolver->lacks_entity_names &&
         tac_resolve(parser->resolver, TAC_NAMES_ENTITY, name, "entity named") < 0))
        return TAC_BAD_TERM;
    const tac_field_decl *field = tac_model_field(model, model->names_component, name.text);
    tac_term term = read_term(
        parser, (tac_expr){TAC_NODE_FIELD, .kind = TAC_ENTITY, .value = field ? field->number : -1,
                           .operands = {world_term(parser, name.spot).expr}, .spot = name.spot});
    int32_t place = model->changes_types ? -1 : tac_model_find(model, TAC_NAMES_ENTITY, name.text);
    if (place >= 0 && model->named_types.items[place])
        term.known_type = model->named_types.items[place] + 1;
    return term;
}

static tac_term parse_brackets(tac_parser *parser, tac_source_span start)
{
    const bool is_point = parser->wants_point;
    parser->wants_point = false;
    tac_term term = tac_parse_term(parser);
    if (is_point && tac_accept(parser, TAC_TOKEN_COMMA))
        term = tac_vector_term(parser, term, tac_parse_term(parser), start);
    const tac_source_span next = parser->token.word.spot;
    tac_commas commas = {0};
    if (tac_accept_comma(parser, &commas)) {
        TAC_MISTAKE(parser->resolver, next, "%s",
                    commas.doubtful.source
                        ? TAC_DECIMAL_COMMA "; or for a vector, put 'vector' before the '('"
                        : "expected ')', or 'vector' before the '(', but found ','");
        while (tac_parse_term(parser), tac_accept(parser, TAC_TOKEN_COMMA)) continue;
        term = TAC_BAD_TERM;
    }
    tac_expect(parser, TAC_TOKEN_CLOSE, "')'");
    term.spot = tac_span(parser, start);
    return term;
}

tac_term tac_parse_operand(tac_parser *parser, tac_token first)
{
    tac_term term;
    switch (first.kind) {
    case TAC_TOKEN_QUOTED:
        /* In a formula, any name may be quoted. */
        term = parser->env->formula ? parse_name(parser, first.word)
                                    : (tac_term){.word = first.word.text, .spot = first.word.spot};
        term.quoted = term.word && !(parser->env->formula && tac_is_keyword(term.word));
        break;
    case TAC_TOKEN_PARAM: term = param_term(parser, first.word); break;
    case TAC_TOKEN_ENTITY: term = named_term(parser, first.word); break;
    case TAC_TOKEN_OPEN: term = parse_brackets(parser, first.word.spot); break;
    default: term = parse_name(parser, first.word);
    }
    while (tac_accept(parser, TAC_TOKEN_DOT)) term = parse_member(parser, term);
    if (parser->env->formula && term.expr && term.expr->kind == TAC_ENUM)
        parser->env->formula->labels = term.labels;
    return term;
}

const char *tac_owner_of_field(const tac_environment *env, const char *name)
{
    const tac_model *model = env->resolver->model;
    if (env->component &&
        has_field(model, (int32_t)(env->component - model->components.items), name))
        return env->component->name;
    const tac_type_decl *type =
        env->self_type_count ? &model->types.items[env->self_types[0]] : NULL;
    for (int32_t p = 0; type && p < type->parts.count; p++)
        if (has_field(model, type->parts.items[p].component, name))
            return model->components.items[type->parts.items[p].component].name;
    return NULL;
}

void tac_mistakes_unknown_word(tac_parser *parser, tac_term term)
{
    tac_resolver *resolver = parser->resolver;
    const char *word = term.word;
    if (tac_explain_absence(parser, (tac_text){word, term.spot})) return;
    const char *after = term.spot.source->text +
                        tac_min(term.spot.offset + term.spot.length, term.spot.source->size);
    const char *component = tac_owner_of_field(parser->env, word);
    const char *sign = tac_model_find(resolver->model, TAC_NAMES_PARAM, word) >= 0    ? "$"
                       : tac_model_find(resolver->model, TAC_NAMES_ENTITY, word) >= 0 ? "@"
                                                                                      : NULL;
    tac_suggestion near = {.word = word};
    for (int k = 0; k < TAC_KEYWORD_COUNT; k++) tac_suggestion_consider(&near, tac_keywords[k]);
    for (int32_t i = 0; i < parser->env->local_count; i++)
        tac_suggestion_consider(&near, parser->env->locals[i].name);
    tac_suggest_from(resolver, TAC_NAMES_TYPE, &near);
    const tac_formula_names *formula = parser->env->formula;
    if (formula) tac_suggest_from(resolver, TAC_NAMES_COMPONENT, &near);
    for (int32_t i = 0; formula && i < formula->labels.count; i++)
        tac_suggestion_consider(&near, formula->labels.names[i]);

    if (component)
        TAC_MISTAKE(resolver, term.spot, "there is nothing named '%s'; did you mean '%s.%s'?", word,
                    component, word);
    else if (sign)
        TAC_MISTAKE(resolver, term.spot, "there is nothing named '%s'; did you mean '%s%s'?", word,
                    sign, word);
    else if (!strcmp(word, "Position"))
        TAC_MISTAKE(resolver, term.spot,
                    "Position is a component; name one of its fields, or the vector Position.xy");
    else if (tac_model_find(resolver->model, TAC_NAMES_COMPONENT, word) >= 0)
        TAC_MISTAKE(resolver, term.spot, "%s is a component; name one of its fields, or %s.enabled",
                    word, word);
    else if (after[0] == '-' && tac_name_span(after + 1, tac_strnlen(after + 1, 4)))
        TAC_MISTAKE(resolver, term.spot,
                    "there is nothing named '%s'; a hyphen is read as a minus, so put a type's "
                    "name that has one in single quotes",
                    word);
    else
        TAC_MISTAKE(resolver, term.spot, "there is nothing named '%s'%s", word,
                    tac_suggestion_phrase(&near));
}

bool tac_self_has(const tac_parser *parser, int32_t component)
{
    for (int32_t i = 0; i < parser->env->self_type_count; i++)
        if (!tac_model_part(&parser->resolver->model->types.items[parser->env->self_types[i]],
                            component))
            return false;
    return true;
}
