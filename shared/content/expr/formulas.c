/* The names, operators and functions of a look's formulas. */
#include "content/expr/formulas.h"

#include <string.h>

static tac_term input_term(tac_parser *parser, int32_t input, tac_kind kind, tac_source_span spot)
{
    tac_term term = tac_node_term(
        parser, (tac_expr){TAC_NODE_INPUT, .kind = kind, .value = input, .spot = spot});
    term.is_seat = input == TAC_INPUT_VIEWER;
    return term;
}

/* An event's arguments, sender, target and place are lists in the world, with an item for each
 * event of this tick. */
static tac_term event_term(tac_parser *parser, const tac_field_decl *list, tac_source_span spot)
{
    const tac_expr *world = tac_constant_term(parser, TAC_ENTITY, TAC_WORLD_ID, spot).expr;
    const tac_expr *index = input_term(parser, TAC_INPUT_EVENT, TAC_INT, spot).expr;
    tac_term term = tac_node_term(parser, (tac_expr){TAC_NODE_ITEM, .kind = list->field.kind,
                                                     .value = list->number,
                                                     .operands = {world, index}, .spot = spot});
    term.labels = list->field.labels;
    return term;
}

/* The order of these tests decides which meaning a name has, if it has several. */
bool tac_formula_name(tac_parser *parser, tac_text name, tac_term *term)
{
    const tac_formula_names *names = parser->env->formula;
    const tac_model *model = parser->resolver->model;
    const tac_field_decl *argument = tac_model_field(model, names->event, name.text);
    const tac_field_decl *halves[2];
    *term = (tac_term){.word = name.text, .spot = name.spot};
    if (argument) {
        *term = event_term(parser, argument, name.spot);
    } else if (tac_labels_find(names->labels, name.text) >= 0 &&
               parser->token.kind != TAC_TOKEN_DOT) {
        term->labels = names->labels;
    } else if (!strcmp(name.text, "target")) {
        *term = input_term(parser, TAC_INPUT_TARGET, TAC_ENTITY, name.spot);
    } else if (!strcmp(name.text, "me")) {
        *term = input_term(parser, TAC_INPUT_VIEWER, TAC_INT, name.spot);
    } else if (!strcmp(name.text, "it")) {
        *term = (tac_term){names->it, .spot = name.spot};
        if (!names->it)
            TAC_MISTAKE(parser->resolver, name.spot,
                        "only a <draw>, and a button or a click that gives a type, have 'it'");
    } else if (tac_model_find(model, TAC_NAMES_TYPE, name.text) > 0) {
        return tac_find_keyword(name.text) > TAC_KEYWORD_SELF;
    } else if (!strcmp(name.text, "type") &&
               tac_model_find(model, TAC_NAMES_COMPONENT, "type") < 0) {
        *term =
            tac_node_term(parser, (tac_expr){TAC_NODE_TYPE, .kind = TAC_TYPE, .spot = name.spot});
    } else if (names->event >= 0 && !tac_is_keyword(name.text) &&
               tac_model_find(model, TAC_NAMES_COMPONENT, name.text) < 0 &&
               tac_model_vector(model, names->event, name.text, halves)) {
        *term = tac_vector_term(parser, event_term(parser, halves[0], name.spot),
                                event_term(parser, halves[1], name.spot), name.spot);
    } else {
        return false;
    }
    return true;
}

bool tac_formula_word(tac_parser *parser, tac_term *term)
{
    const tac_model *model = parser->resolver->model;
    term->whole_list = false;
    if (!term->word || term->choice) return false;
    int32_t label = tac_labels_find(term->labels, term->word);
    int32_t component = tac_model_find(model, TAC_NAMES_COMPONENT, term->word);
    if (label >= 0)
        *term = tac_constant_term(parser, TAC_INT, label, term->spot);
    else if (component >= 0 && tac_model_find(model, TAC_NAMES_TYPE, term->word) <= 0)
        *term = tac_has_term(parser, NULL, component, term->spot);
    else /* A look cannot add a text to the schema, so one that the game lacks is an unknown name.
          */
        term->quoted &= tac_intern_text(parser->resolver, term->word) >= 0;
    return !term->word;
}

/* A value in floating point has no kind of its own. The kind says how it is printed, and what it
 * becomes when it is passed to one of the game's functions. */
static tac_kind kind_of(tac_real_op op, const tac_expr *const operands[3])
{
    if (op < TAC_REAL_PLUS || op == TAC_REAL_FRIENDS) return TAC_BOOL;
    if (op == TAC_REAL_IF && operands[1]->kind > TAC_FIXED) return operands[1]->kind;
    if (op >= TAC_REAL_FLOOR && op <= TAC_REAL_ROUND) return TAC_INT;
    for (int i = op == TAC_REAL_IF; i < 3 && operands[i]; i++)
        if (operands[i]->kind == TAC_FIXED) return TAC_FIXED;
    return op == TAC_REAL_OVER ? TAC_FIXED : TAC_INT;
}

static tac_term real_term(tac_parser *parser, tac_real_op op, tac_term *operands, int32_t count,
                          tac_source_span spot)
{
    tac_expr node = {TAC_NODE_REAL, .value = (int32_t)op, .spot = spot};
    bool good = true;
    for (int32_t i = 0; i < count; i++) {
        operands[i] = tac_resolve_term(parser, operands[i]);
        node.operands[i] = operands[i].expr;
        good &= node.operands[i] != NULL;
    }
    if (!good) return TAC_BAD_TERM;
    node.kind = kind_of(op, node.operands);
    tac_term term = tac_node_term(parser, node);
    if (op == TAC_REAL_IF) term.labels = operands[operands[1].labels.count ? 1 : 2].labels;
    return term;
}

tac_term tac_formula_binary(tac_parser *parser, tac_token_kind op, tac_term sides[2],
                            tac_source_span spot)
{
    TAC_ASSERT(op >= TAC_TOKEN_OR);
    /* A word with no other meaning may be a label of the other side, as in `gold = Pack.kind`. */
    for (int i = 0; i < 2; i++) {
        const char *word = sides[i].word;
        if (word && !sides[i].labels.count && tac_labels_find(sides[!i].labels, word) >= 0 &&
            !tac_is_keyword(word) &&
            tac_model_find(parser->resolver->model, TAC_NAMES_TYPE, word) < 0)
            sides[i] = tac_coerce(parser, sides[i], (tac_shape){TAC_ENUM, sides[!i].labels});
    }
    return real_term(parser, (tac_real_op)(op - TAC_TOKEN_OR), sides, 2, spot);
}

tac_term tac_formula_convert(tac_parser *parser, tac_term term, tac_kind kind)
{
    term = tac_resolve_term(parser, term);
    if (!term.expr || term.expr->kind == kind) return term;
    return tac_node_term(parser,
                         (tac_expr){TAC_NODE_REAL, .kind = kind,
                                    .value = kind == TAC_BOOL ? TAC_REAL_NOT_EQUAL : TAC_REAL_PLUS,
                                    .operands = {term.expr}, .spot = term.spot});
}

static tac_term parse_contains(tac_parser *parser, tac_text name)
{
    tac_term list = tac_parse_term(parser);
    parser->env->formula->labels = list.labels;
    tac_expect(parser, TAC_TOKEN_COMMA, "','");
    tac_term item = tac_parse_term(parser);
    tac_expect(parser, TAC_TOKEN_CLOSE, "')'");
    if (list.whole_list) item = tac_formula_convert(parser, item, list.source.field->field.kind);
    tac_term place = tac_place_term(parser, name.text, list, item, tac_span(parser, name.spot));
    return tac_formula_convert(parser, place, TAC_BOOL);
}

/* Parses what an if() may give. In a formula that is printed, quotes there hold any text, unless
 * they are needed for the name of a type. Such a text still compares as the label or the game's
 * text that it spells. */
static tac_term parse_branch(tac_parser *parser)
{
    const tac_formula_names *names = parser->env->formula;
    const tac_text word = parser->token.word;
    if (!names->texts || parser->token.kind != TAC_TOKEN_QUOTED ||
        (strchr(word.text, '-') &&
         tac_model_find(parser->resolver->model, TAC_NAMES_TYPE, word.text) > 0)) {
        tac_term term = tac_parse_term(parser);
        bool is_label = term.word && tac_labels_find(term.labels, term.word) >= 0;
        return is_label ? tac_coerce(parser, term, (tac_shape){TAC_ENUM, term.labels}) : term;
    }
    int32_t label = tac_labels_find(names->labels, word.text);
    int32_t value = label >= 0 ? label : tac_intern_text(parser->resolver, word.text);
    TAC_APPEND(*names->texts, tac_arena_duplicate(parser->resolver->arena, word.text));
    tac_take(parser);
    return tac_node_term(parser,
                         (tac_expr){TAC_NODE_CONSTANT, .kind = TAC_TEXT, .value = value,
                                    .site = (uint64_t)names->texts->count, .spot = word.spot});
}

bool tac_formula_call(tac_parser *parser, tac_text name, tac_term *term)
{
    static const struct {
        const char *name;
        tac_real_op op;
        int32_t count;
    } functions[] = {{"friends", TAC_REAL_FRIENDS, 2}, {"if", TAC_REAL_IF, 3},
                     {"min", TAC_REAL_MIN, 2},         {"max", TAC_REAL_MAX, 2},
                     {"abs", TAC_REAL_ABS, 1},         {"floor", TAC_REAL_FLOOR, 1},
                     {"ceil", TAC_REAL_CEIL, 1},       {"round", TAC_REAL_ROUND, 1}};
    if (!strcmp(name.text, "contains")) {
        *term = parse_contains(parser, name);
        return true;
    }
    int32_t f = 0;
    while (f < TAC_COUNT(functions) && strcmp(name.text, functions[f].name) != 0) f++;
    if (f == TAC_COUNT(functions)) return false;
    tac_real_op op = functions[f].op;
    tac_term operands[3];
    for (int32_t i = 0; i < functions[f].count; i++) {
        if (i) tac_expect(parser, TAC_TOKEN_COMMA, "','");
        operands[i] = i && op == TAC_REAL_IF ? parse_branch(parser) : tac_parse_term(parser);
    }
    while ((op == TAC_REAL_MIN || op == TAC_REAL_MAX) && tac_accept(parser, TAC_TOKEN_COMMA)) {
        operands[0] = real_term(parser, op, operands, 2, name.spot);
        operands[1] = tac_parse_term(parser);
    }
    tac_expect(parser, TAC_TOKEN_CLOSE, "')'");
    const tac_source_span spot = tac_span(parser, name.spot);
    *term = op == TAC_REAL_IF && tac_are_vectors(parser, operands[1], operands[2])
                ? tac_vector_choice(parser, tac_formula_convert(parser, operands[0], TAC_BOOL),
                                    operands[1], operands[2], spot)
                : real_term(parser, op, operands, functions[f].count, spot);
    return true;
}
