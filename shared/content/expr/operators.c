/* The types of expressions: conversions, and which operation an operator means. */
#include <string.h>

#include "content/expr/formulas.h"

/* These bound the recursion of everything that walks a tree, and the time that it takes. */
enum { MAX_HEIGHT = 4096, MAX_SIZE = 1 << 16 };

const char *tac_describe_kind(tac_kind kind)
{
    static const char *const phrases[] = {"an int",    "a fixed", "true or false",
                                          "an entity", "a type",  "a value of an enumeration",
                                          "text"};
    return phrases[kind];
}

tac_term tac_node_term(tac_parser *parser, tac_expr node)
{
    node.is_long = tac_may_be_long(parser->resolver, &node);
    const tac_expr *expr = tac_make_node(parser->resolver, node);
    if (expr->height <= MAX_HEIGHT && expr->size <= MAX_SIZE)
        return (tac_term){expr, .spot = node.spot};
    TAC_MISTAKE(parser->resolver, node.spot,
                "the expression is past the limit of %d operations in a row or %d in all; split it "
                "with <let>",
                MAX_HEIGHT, MAX_SIZE);
    return TAC_BAD_TERM;
}

tac_term tac_constant_term(tac_parser *parser, tac_kind kind, int32_t value, tac_source_span spot)
{
    return tac_node_term(parser,
                         (tac_expr){TAC_NODE_CONSTANT, .kind = kind, .value = value, .spot = spot});
}

tac_term tac_op_term(tac_parser *parser, tac_op op, tac_kind kind, const tac_term *operands,
                     int32_t count, tac_source_span spot)
{
    TAC_ASSERT(count >= 1 && count <= 3);
    tac_expr node = {TAC_NODE_OP, op, kind, .spot = spot};
    bool truncated = false;
    for (int32_t i = 0; i < count; i++) {
        if (!operands[i].expr) return TAC_BAD_TERM;
        node.operands[i] = operands[i].expr;
        truncated |= operands[i].truncated;
    }
    tac_term term = tac_node_term(parser, node);
    term.truncated = truncated && kind == TAC_INT;
    return term;
}

static bool is_none(tac_term term)
{
    return term.word && !term.quoted && !term.choice &&
           tac_text_equal_ignoring_case(term.word, "none");
}

tac_term tac_choice_term(tac_parser *parser, tac_term arguments[3], tac_source_span spot)
{
    if (tac_are_vectors(parser, arguments[1], arguments[2]))
        return tac_vector_choice(parser, arguments[0], arguments[1], arguments[2], spot);
    if (!tac_unify(parser, arguments + 1, 2)) return TAC_BAD_TERM;
    tac_term result =
        tac_op_term(parser, TAC_OP_SELECT, arguments[1].expr->kind, arguments, 3, spot);
    result.labels = arguments[1].labels;
    return result;
}

tac_term tac_resolve_value(tac_parser *parser, tac_term term)
{
    if (parser->env->formula && tac_formula_word(parser, &term)) return term;
    if (term.choice)
        return tac_choice_term(parser, (tac_term[]){term.choice[0], term.choice[1], term.choice[2]},
                               term.spot);
    term.whole_list &= !term.stands_for_length;
    if (term.whole_list) {
        TAC_MISTAKE(parser->resolver, term.spot,
                    "%s is a list; give an index in [], or ask for its length()",
                    term.source.field->field.name);
        return TAC_BAD_TERM;
    }
    if (!term.word) return term;
    if (is_none(term)) return tac_constant_term(parser, TAC_ENTITY, 0, term.spot);
    int32_t type = tac_model_find(parser->resolver->model, TAC_NAMES_TYPE, term.word);
    if (type > 0) return tac_constant_term(parser, TAC_TYPE, type, term.spot);
    if (term.quoted)
        return tac_constant_term(parser, TAC_TEXT, tac_intern_text(parser->resolver, term.word),
                                 term.spot);
    if (term.pair) return *term.pair;
    tac_mistakes_unknown_word(parser, term);
    return TAC_BAD_TERM;
}

tac_term tac_resolve_term(tac_parser *parser, tac_term term)
{
    term = tac_resolve_value(parser, term);
    if (!term.y) return term;
    TAC_MISTAKE(
        parser->resolver, term.spot,
        "this is a vector, and a single value is needed here; take its .x, its .y or its length()");
    return TAC_BAD_TERM;
}

static tac_term resolve_label(tac_parser *parser, tac_term term, tac_labels labels)
{
    int32_t value = tac_labels_find(labels, term.word);
    if (value >= 0) {
        term = tac_constant_term(parser, TAC_ENUM, value, term.spot);
        term.labels = labels;
        return term;
    }
    tac_suggestion near = {.word = term.word};
    tac_buffer list = {0};
    for (int32_t i = 0; i < labels.count; i++) {
        tac_suggestion_consider(&near, labels.names[i]);
        if (i <= 8) tac_buffer_print(&list, "%s%s", i ? ", " : "", i < 8 ? labels.names[i] : "...");
    }
    TAC_MISTAKE(parser->resolver, term.spot, "'%s' is not one of %s%s", term.word,
                tac_buffer_text(&list), tac_suggestion_phrase(&near));
    tac_buffer_free(&list);
    return TAC_BAD_TERM;
}

static bool same_labels(tac_labels a, tac_labels b)
{
    for (int32_t i = 0; a.count == b.count && a.names != b.names && i < a.count; i++)
        if (strcmp(a.names[i], b.names[i]) != 0) return false;
    return a.count == b.count;
}

static void warn_if_truncated(tac_parser *parser, tac_term term)
{
    if (term.truncated)
        tac_mistakes_warning(
            parser->resolver->report, term.spot,
            "an int divided by an int drops the fraction, but the result is used as "
            "a fixed; to keep it, write 2.0 for 2, or fixed(n) for n; to drop it, write int(a / "
            "b)");
}

static const char *remedy(tac_kind wanted, tac_kind found)
{
    if (wanted == TAC_INT && found == TAC_FIXED)
        return "; convert it with int(), floor(), ceil() or round()";
    if (wanted == TAC_BOOL && found <= TAC_FIXED) return "; compare it with something";
    if (wanted == TAC_BOOL && found == TAC_ENTITY)
        return "; ask alive() of it, or compare it with none";
    if (wanted <= TAC_FIXED && found == TAC_BOOL) return "; choose a number with if(test, 1, 0)";
    if (wanted <= TAC_FIXED && found == TAC_ENUM) return "; convert it with int()";
    if (wanted == TAC_ENUM && found == TAC_INT)
        return "; convert it with the name of an <enum>, as in suit(n)";
    if (wanted == TAC_INT && found == TAC_ENTITY) return "; take its .owner or its id()";
    if (wanted == TAC_ENTITY && found == TAC_INT) return "; no entity is written none";
    return "";
}

tac_term tac_coerce(tac_parser *parser, tac_term term, tac_shape wanted)
{
    tac_resolver *resolver = parser->resolver;
    if (wanted.is_vector) return tac_as_vector(parser, term);
    if (parser->env->formula && wanted.kind <= TAC_BOOL)
        return tac_formula_convert(parser, term, wanted.kind);
    if (term.choice) {
        tac_term arguments[3] = {term.choice[0]};
        for (int i = 1; i < 3; i++) arguments[i] = tac_coerce(parser, term.choice[i], wanted);
        return tac_choice_term(parser, arguments, term.spot);
    }
    if (term.word && wanted.kind == TAC_ENUM) return resolve_label(parser, term, wanted.labels);
    if (term.quoted && wanted.kind == TAC_TEXT)
        return tac_constant_term(parser, TAC_TEXT, tac_intern_text(resolver, term.word), term.spot);
    if (term.word && wanted.kind == TAC_TYPE) {
        int32_t type =
            is_none(term) ? 0 : tac_resolve_type(resolver, (tac_text){term.word, term.spot});
        return type || is_none(term) ? tac_constant_term(parser, TAC_TYPE, type, term.spot)
                                     : TAC_BAD_TERM;
    }
    term = tac_resolve_term(parser, term);
    if (!term.expr) return TAC_BAD_TERM;
    tac_kind found = term.expr->kind;
    if (found == TAC_INT && wanted.kind == TAC_FIXED) {
        warn_if_truncated(parser, term);
        return tac_op_term(parser, TAC_OP_TO_FIXED, TAC_FIXED, &term, 1, term.spot);
    }
    /* An expression that a syntax error has cut short may have any kind, so that is not
     * reported. */
    if (found != wanted.kind && parser->stopped) return TAC_BAD_TERM;
    if (found != wanted.kind)
        TAC_MISTAKE(resolver, term.spot, "expected %s, but this is %s%s",
                    tac_describe_kind(wanted.kind), tac_describe_kind(found),
                    remedy(wanted.kind, found));
    else if (found == TAC_ENUM && !same_labels(term.labels, wanted.labels))
        TAC_MISTAKE(resolver, term.spot, "this is a value of a different enumeration");
    else
        return term;
    return TAC_BAD_TERM;
}

tac_term tac_numeric(tac_parser *parser, tac_term term)
{
    term = tac_resolve_term(parser, term);
    if (!term.expr || term.expr->kind <= TAC_FIXED) return term;
    if (parser->env->formula) return tac_formula_convert(parser, term, TAC_INT);
    TAC_MISTAKE(parser->resolver, term.spot, "expected a number, but this is %s%s",
                tac_describe_kind(term.expr->kind), remedy(TAC_INT, term.expr->kind));
    return TAC_BAD_TERM;
}

bool tac_unify(tac_parser *parser, tac_term *terms, int32_t count)
{
    const tac_term *model = NULL;
    for (int32_t i = 0; i < count; i++) {
        if (!terms[i].expr && !terms[i].word) return false;
        if (terms[i].expr &&
            (!model || (model->expr->kind == TAC_INT && terms[i].expr->kind == TAC_FIXED)))
            model = &terms[i];
    }
    if (!model) {
        int32_t first = count > 1 && is_none(terms[0]);
        terms[first] = tac_resolve_term(parser, terms[first]);
        model = &terms[first];
    }
    if (!model->expr) return false;
    tac_shape shape = {model->expr->kind, model->labels};
    bool unified = true;
    for (int32_t i = 0; i < count; i++) {
        terms[i] = tac_coerce(parser, terms[i], shape);
        unified &= terms[i].expr != NULL;
    }
    return unified;
}

static bool is_kind(tac_term term, tac_kind kind)
{
    return term.expr && !term.whole_list && term.expr->kind == kind;
}

/* Whether an int can become a fixed with nothing lost. */
static bool converts(const tac_expr *expr)
{
    return expr->node == TAC_NODE_CONSTANT && expr->value >= INT16_MIN && expr->value <= INT16_MAX;
}

static tac_term compare(tac_parser *parser, tac_token_kind token, tac_term sides[2],
                        tac_source_span spot)
{
    for (int i = 0; token >= TAC_TOKEN_LESS && i < 2; i++) sides[i] = tac_numeric(parser, sides[i]);
    int whole = is_kind(sides[1], TAC_INT);
    if (is_kind(sides[whole], TAC_INT) && is_kind(sides[!whole], TAC_FIXED) &&
        !converts(sides[whole].expr)) {
        warn_if_truncated(parser, sides[whole]);
        sides[whole] = tac_op_term(parser, TAC_OP_COMPARE_MIXED, TAC_INT,
                                   (tac_term[]){sides[whole], sides[!whole]}, 2, spot);
        sides[!whole] = tac_constant_term(parser, TAC_INT, 0, spot);
    }
    if (!tac_unify(parser, sides, 2)) return TAC_BAD_TERM;
    for (int i = 0; i < 2; i++) {
        const tac_expr *distance = tac_short_distance(parser->resolver, sides[i].expr);
        if (distance && !sides[!i].expr->is_long) sides[i].expr = distance;
    }
    static const tac_op ops[] = {TAC_OP_EQUAL,         TAC_OP_NOT_EQUAL, TAC_OP_LESS,
                                 TAC_OP_LESS_OR_EQUAL, TAC_OP_LESS,      TAC_OP_LESS_OR_EQUAL};
    bool swapped = token >= TAC_TOKEN_GREATER;
    return tac_op_term(parser, ops[token - TAC_TOKEN_EQUAL], TAC_BOOL,
                       (tac_term[]){sides[swapped], sides[!swapped]}, 2, spot);
}

/* A product or quotient of an int and a fixed converts neither operand. So 100000 * 0.001 is right,
 * although 100000 does not fit a fixed. */
tac_term tac_calculation_term(tac_parser *parser, tac_token_kind token, tac_term a, tac_term b,
                              tac_source_span spot)
{
    tac_term sides[2] = {a, b};
    for (int i = 0; i < 2; i++) sides[i] = tac_numeric(parser, sides[i]);
    if (!sides[0].expr || !sides[1].expr) return TAC_BAD_TERM;
    bool fixed[2] = {is_kind(sides[0], TAC_FIXED), is_kind(sides[1], TAC_FIXED)};
    tac_kind kind = fixed[0] || fixed[1] ? TAC_FIXED : TAC_INT;
    tac_op op = token == TAC_TOKEN_PLUS    ? TAC_OP_ADD
                : token == TAC_TOKEN_MINUS ? TAC_OP_SUBTRACT
                                           : TAC_OP_REMAINDER;
    if (token == TAC_TOKEN_TIMES)
        op = fixed[0] && fixed[1] ? TAC_OP_FIXED_MULTIPLY : TAC_OP_MULTIPLY;
    else if (token == TAC_TOKEN_OVER)
        op = !fixed[1] ? TAC_OP_DIVIDE : fixed[0] ? TAC_OP_FIXED_DIVIDE : TAC_OP_INT_OVER_FIXED;
    else if (!tac_unify(parser, sides, 2))
        return TAC_BAD_TERM;

    for (int i = 0; kind == TAC_FIXED && i < 2; i++) warn_if_truncated(parser, sides[i]);
    if (op == TAC_OP_INT_OVER_FIXED && converts(sides[0].expr)) {
        sides[0] = tac_op_term(parser, TAC_OP_TO_FIXED, TAC_FIXED, sides, 1, spot);
        op = TAC_OP_FIXED_DIVIDE;
    }
    tac_term term = tac_op_term(parser, op, kind, sides, 2, spot);
    bool exact = term.expr && term.expr->node == TAC_NODE_CONSTANT &&
                 !tac_int_remainder(sides[0].expr->value, sides[1].expr->value);
    term.truncated |= op == TAC_OP_DIVIDE && kind == TAC_INT && !exact;
    return term;
}

tac_term tac_binary_term(tac_parser *parser, tac_token op, tac_term left, tac_term right)
{
    TAC_ASSERT(op.kind >= TAC_TOKEN_OR);
    tac_term sides[2] = {left, right};
    tac_source_span spot = tac_span(parser, left.spot.source ? left.spot : op.word.spot);
    if (op.kind >= TAC_TOKEN_LESS
            ? tac_is_vector(left) || tac_is_vector(right)
            : op.kind >= TAC_TOKEN_EQUAL && tac_are_vectors(parser, left, right))
        return tac_vector_binary(parser, op.kind, left, right, spot);
    if (parser->env->formula) return tac_formula_binary(parser, op.kind, sides, spot);
    if (op.kind >= TAC_TOKEN_PLUS) return tac_calculation_term(parser, op.kind, left, right, spot);
    if (op.kind >= TAC_TOKEN_EQUAL) return compare(parser, op.kind, sides, spot);
    for (int i = 0; i < 2; i++) sides[i] = tac_coerce(parser, sides[i], (tac_shape){TAC_BOOL});
    return tac_op_term(parser, op.kind == TAC_TOKEN_AND ? TAC_OP_AND : TAC_OP_OR, TAC_BOOL, sides,
                       2, spot);
}
