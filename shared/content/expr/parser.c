/* The grammar of expressions, parsed by precedence climbing, and the parser's entry points. */
#include <string.h>

#include "base/fixed.h"
#include "content/expr/syntax.h"

enum { LOOSEST = 1, EQUALITY = 3, ORDERING = 4, TIGHTEST = 7 };

static int precedence(tac_token_kind kind)
{
    static const int levels[] = {LOOSEST,  2, EQUALITY, EQUALITY, ORDERING, ORDERING, ORDERING,
                                 ORDERING, 5, 5,        6,        6,        6};
    return kind >= TAC_TOKEN_OR ? levels[kind - TAC_TOKEN_OR] : 0;
}

/* A minus sign is read with the digits, because the least int has no positive counterpart. */
static tac_term parse_number(tac_parser *parser, bool negative, tac_source_span start)
{
    tac_text digits = tac_take(parser).word;
    tac_source_span spot = tac_span(parser, start);
    tac_buffer text = {0};
    tac_buffer_print(&text, "%s%s", negative ? "-" : "", digits.text);
    tac_kind kind = strchr(digits.text, '.') ? TAC_FIXED : TAC_INT;
    int32_t value = 0;
    bool parsed = (kind == TAC_FIXED ? tac_fixed_parse : tac_int_parse)(tac_buffer_text(&text),
                                                                        text.size, &value);
    tac_buffer_free(&text);
    if (parsed) return tac_constant_term(parser, kind, value, spot);

    if (digits.text[strspn(digits.text, "0123456789.")])
        TAC_MISTAKE(parser->resolver, spot, "'%s' is not a number", digits.text);
    else
        TAC_MISTAKE(parser->resolver, spot, "%s is out of range: %s", digits.text,
                    kind == TAC_FIXED ? "a fixed is from -32768 to just under 32768"
                                      : "an int is from -2147483648 to 2147483647");
    return TAC_BAD_TERM;
}

static tac_term parse_binary(tac_parser *parser, int loosest);

static tac_term parse_nested(tac_parser *parser, int loosest)
{
    if (parser->depth > TAC_MAX_EXPRESSION_DEPTH) {
        if (!parser->stopped)
            TAC_MISTAKE(parser->resolver, parser->previous,
                        "the expression is nested deeper than the limit of %d",
                        TAC_MAX_EXPRESSION_DEPTH);
        parser->stopped = true;
        parser->token.kind = TAC_TOKEN_END;
        return TAC_BAD_TERM;
    }
    parser->depth++;
    tac_term term = parse_binary(parser, loosest);
    parser->depth--;
    return term;
}

/* "not (a)" and "-(a)" are one level of nesting, as "(a)" is. */
static tac_term parse_after_prefix(tac_parser *parser, int loosest)
{
    return (parser->token.kind == TAC_TOKEN_OPEN ? parse_binary : parse_nested)(parser, loosest);
}

static tac_term parse_unary(tac_parser *parser)
{
    tac_token first = parser->token;
    if (first.kind == TAC_TOKEN_NUMBER) return parse_number(parser, false, first.word.spot);
    if (tac_accept(parser, TAC_TOKEN_PLUS))
        return tac_numeric(parser, parse_after_prefix(parser, TIGHTEST));
    if (tac_accept(parser, TAC_TOKEN_MINUS)) {
        if (parser->token.kind == TAC_TOKEN_NUMBER)
            return parse_number(parser, true, first.word.spot);
        tac_term zero = tac_constant_term(parser, TAC_INT, 0, first.word.spot);
        tac_term operand = parse_after_prefix(parser, TIGHTEST);
        if (tac_is_vector(operand)) zero = tac_vector_term(parser, zero, zero, zero.spot);
        return tac_binary_term(parser, first, zero, operand);
    }
    /* `not` applies to a whole comparison, so "not a < b" works. On truth values the result is the
     * same as with C's precedence. */
    if (tac_accept(parser, TAC_TOKEN_NOT)) {
        tac_term no = tac_constant_term(parser, TAC_BOOL, false, first.word.spot);
        tac_term test =
            tac_coerce(parser, parse_after_prefix(parser, EQUALITY), (tac_shape){TAC_BOOL});
        return tac_binary_term(parser, (tac_token){TAC_TOKEN_EQUAL, first.word}, no, test);
    }
    if (first.kind >= TAC_TOKEN_NAME && first.kind <= TAC_TOKEN_OPEN)
        return tac_parse_operand(parser, tac_take(parser));
    tac_expected(parser, "a value");
    return TAC_BAD_TERM;
}

static tac_term parse_binary(tac_parser *parser, int loosest)
{
    tac_term left = parse_unary(parser);
    while (precedence(parser->token.kind) >= loosest) {
        tac_token op = tac_take(parser);
        tac_term right = parse_binary(parser, precedence(op.kind) + 1);
        left = tac_binary_term(parser, op, left, right);

        /* Comparisons chain: a <= b < c means a <= b and b < c. */
        while (precedence(op.kind) == ORDERING && precedence(parser->token.kind) == ORDERING) {
            op = tac_take(parser);
            tac_term middle = right;
            right = parse_binary(parser, ORDERING + 1);
            left = tac_binary_term(parser, (tac_token){TAC_TOKEN_AND, op.word}, left,
                                   tac_binary_term(parser, op, middle, right));
        }
    }
    return left;
}

tac_term tac_parse_term(tac_parser *parser) { return parse_nested(parser, LOOSEST); }

int32_t tac_parse_arguments(tac_parser *parser, tac_term arguments[TAC_MAX_CALL_ARGUMENTS],
                            tac_commas *commas)
{
    int32_t count = 0;
    if (tac_accept(parser, TAC_TOKEN_CLOSE)) return 0;
    do {
        tac_term argument = tac_parse_term(parser);
        if (count < TAC_MAX_CALL_ARGUMENTS) arguments[count] = argument;
        count++;
    } while (tac_accept_comma(parser, commas));
    tac_expect(parser, TAC_TOKEN_CLOSE, "',' or ')'");
    return count;
}

tac_parser tac_open_parser(tac_environment *env, tac_text text)
{
    tac_parser parser = {env, env->resolver, {text}};
    tac_take(&parser);
    return parser;
}

static tac_term parse_whole(tac_parser *parser)
{
    tac_term term = tac_parse_term(parser);
    if (parser->token.kind != TAC_TOKEN_END) tac_expected(parser, "an operator");
    return parser->stopped ? TAC_BAD_TERM : term;
}

tac_term tac_parse_body(tac_environment *env, tac_text text, int32_t depth)
{
    tac_parser parser = tac_open_parser(env, text);
    parser.depth = depth;
    return parse_whole(&parser);
}

const tac_expr *tac_parse(tac_environment *env, tac_text text, tac_shape wanted)
{
    TAC_ASSERT(text.text && env->resolver);
    tac_parser parser = tac_open_parser(env, text);
    return tac_result_of(parser.resolver, tac_coerce(&parser, parse_whole(&parser), wanted));
}

const tac_expr *tac_parse_attribute(tac_environment *env, const tac_xml *node, const char *name,
                                    tac_kind wanted)
{
    tac_text text = tac_xml_get(node, name);
    return text.text ? tac_parse(env, text, (tac_shape){wanted}) : NULL;
}

const tac_expr *tac_parse_value(tac_environment *env, tac_text text, tac_shape wanted)
{
    tac_resolver *resolver = env->resolver;
    int32_t value = -1;
    if (wanted.kind == TAC_TEXT && !(text.text[0] == '$' && tac_name_valid(text.text + 1, false)))
        value = tac_intern_text(resolver, text.text);
    if (wanted.kind == TAC_ENUM) value = tac_labels_find(wanted.labels, text.text);
    if (wanted.kind == TAC_TYPE && tac_name_valid(text.text, true) &&
        (strchr(text.text, '-') ||
         tac_model_find(resolver->model, TAC_NAMES_TYPE, text.text) > 0)) {
        value = tac_resolve_type(resolver, text);
        if (!value) return NULL;
    }
    return value >= 0 ? tac_expr_constant(resolver->arena, wanted.kind, value)
                      : tac_parse(env, text, wanted);
}

bool tac_parse_constant(tac_environment *env, tac_text text, tac_shape wanted, int32_t *value)
{
    TAC_ASSERT(!env->in_match);
    const tac_expr *expr = tac_parse_value(env, text, wanted);
    if (expr) *value = expr->value;
    return expr;
}

tac_term tac_parse_resolved(tac_environment *env, tac_text text)
{
    TAC_ASSERT(text.text && (!env->formula || env->on_view));
    tac_parser parser = tac_open_parser(env, text);
    return tac_resolve_term(&parser, parse_whole(&parser));
}

const tac_expr *tac_parse_any(tac_environment *env, tac_text text, tac_shape *shape)
{
    tac_term term = tac_parse_resolved(env, text);
    *shape = (tac_shape){term.expr ? term.expr->kind : TAC_INT, term.labels};
    return tac_result_of(env->resolver, term);
}

tac_term tac_parse_unshaped(tac_environment *env, tac_text text)
{
    tac_parser parser = tac_open_parser(env, text);
    tac_commas commas = {0};
    tac_term term = tac_parse_term(&parser);
    if (tac_accept_comma(&parser, &commas))
        term = tac_vector_term(&parser, term, tac_parse_term(&parser), text.spot);
    if (commas.doubtful.source)
        TAC_MISTAKE(env->resolver, commas.doubtful, TAC_DECIMAL_COMMA);
    else if (parser.token.kind != TAC_TOKEN_END)
        tac_expected(&parser, "an operator");
    return parser.stopped || commas.doubtful.source ? TAC_BAD_TERM : term;
}

bool tac_infer_shape(tac_environment *env, tac_text text, tac_shape *shape)
{
    *shape = (tac_shape){TAC_TYPE};
    return tac_model_find(env->resolver->model, TAC_NAMES_TYPE, text.text) > 0 ||
           tac_parse_any(env, text, shape);
}

tac_exprs tac_parse_list(tac_environment *env, tac_text text, const tac_field *field)
{
    TAC_ASSERT(field->max > 0);
    tac_parser parser = tac_open_parser(env, text);
    tac_exprs items = {0};
    tac_commas commas = {0};
    while (parser.token.kind != TAC_TOKEN_END) {
        tac_term item = tac_coerce(&parser, tac_parse_term(&parser), tac_shape_of(field));
        if (item.expr && items.count == field->max) {
            TAC_MISTAKE(parser.resolver, item.spot, "%s holds at most %d items", field->name,
                        field->max);
            break;
        }
        if (tac_result_of(parser.resolver, item)) TAC_APPEND(items, item.expr);
        if (parser.token.kind != TAC_TOKEN_END && !tac_accept_comma(&parser, &commas))
            tac_expected(&parser, "',' between items");
    }
    if (field->kind == TAC_FIXED) tac_warn_of_commas(&parser, commas);
    return items;
}

/* Parses a vector, or an x and a y, and adds both halves to the array. */
static bool parse_vector(tac_parser *parser, tac_commas *commas, tac_exprs *halves)
{
    tac_term term = tac_parse_term(parser);
    if (!tac_is_vector(term) && tac_accept_comma(parser, commas))
        term = tac_vector_term(parser, term, tac_parse_term(parser), term.spot);
    term = tac_as_vector(parser, term);
    if (!tac_result_of(parser->resolver, term) ||
        !tac_result_of(parser->resolver, tac_vector_half(term, 1)))
        return false;
    TAC_APPEND(*halves, term.expr);
    TAC_APPEND(*halves, term.y);
    return true;
}

bool tac_parse_vector(tac_environment *env, tac_text text, const tac_expr *halves[2])
{
    tac_parser parser = tac_open_parser(env, text);
    tac_commas commas = {0};
    tac_exprs parsed = {0};
    bool good = parse_vector(&parser, &commas, &parsed);
    if (good && parser.token.kind == TAC_TOKEN_COMMA && !commas.doubtful.source)
        tac_expected(&parser, "only an x and a y");
    else if (good && parser.token.kind == TAC_TOKEN_COMMA)
        TAC_MISTAKE(env->resolver, commas.doubtful,
                    "a vector has only an x and a y, and " TAC_DECIMAL_COMMA);
    else if (good && parser.token.kind != TAC_TOKEN_END)
        tac_expected(&parser, "an operator");
    good &= parser.token.kind == TAC_TOKEN_END && !parser.stopped;
    for (int axis = 0; axis < 2; axis++) halves[axis] = good ? parsed.items[axis] : NULL;
    free(parsed.items);
    return good;
}

tac_exprs tac_parse_vector_list(tac_environment *env, tac_text text, const tac_field *field)
{
    tac_parser parser = tac_open_parser(env, text);
    tac_commas commas = {0};
    tac_exprs halves = {0};
    while (parser.token.kind != TAC_TOKEN_END) {
        if (halves.count == 2 * field->max) {
            TAC_MISTAKE(env->resolver, parser.token.word.spot, "this list holds at most %d vectors",
                        field->max);
            break;
        }
        if (!parse_vector(&parser, &commas, &halves)) break;
        if (parser.token.kind != TAC_TOKEN_END && !tac_accept_comma(&parser, &commas))
            tac_expected(&parser, "',' between items");
    }
    return halves;
}

/* Whether a target starts with the name of one of the component's own fields, with no prefix. */
static bool is_bare_field(const tac_parser *parser, int32_t component)
{
    const tac_model *model = parser->resolver->model;
    const char *name = parser->token.word.text;
    const char *after = parser->map.text.text + parser->index;
    after += strspn(after, " \t\n");
    if (component < 0 || parser->token.kind != TAC_TOKEN_NAME ||
        tac_is_list_argument(parser->env, name))
        return false;
    if (!*after || *after == '[')
        return strcmp(name, "owner") != 0 || tac_model_field(model, component, name);
    const tac_field_decl *halves[2];
    return (!strcmp(after, ".x") || !strcmp(after, ".y")) &&
           tac_model_vector(model, component, name, halves) &&
           tac_model_find(model, TAC_NAMES_COMPONENT, name) < 0 &&
           tac_model_find(model, TAC_NAMES_ALIAS, name) < 0;
}

static tac_term parse_bare_field(tac_parser *parser, int32_t component)
{
    const tac_text name = tac_take(parser).word;
    tac_term term = tac_field_term(parser, NULL, component, name, name.spot);
    if (term.y && tac_accept(parser, TAC_TOKEN_DOT))
        term = tac_vector_member(parser, term, tac_take(parser).word);
    if (parser->token.kind != TAC_TOKEN_END) tac_expected(parser, "the end");
    return term;
}

bool tac_parse_target(tac_environment *env, tac_text text, tac_target *target)
{
    TAC_ASSERT(text.text && env->in_match && !env->on_view);
    tac_parser parser = tac_open_parser(env, text);
    const int32_t component =
        env->component ? (int32_t)(env->component - parser.resolver->model->components.items) : -1;
    const tac_model *model = parser.resolver->model;
    const tac_field_decl *halves[2];
    if (component >= 0 && tac_find_local(env, text.text) && !tac_is_list_argument(env, text.text) &&
        !tac_model_field(model, component, text.text) &&
        !tac_model_vector(model, component, text.text, halves)) {
        *target = (tac_target){0};
        TAC_MISTAKE(parser.resolver, text.spot,
                    "'%s' names a value, and cannot be changed; write to a field", text.text);
        return false;
    }
    const tac_term term = is_bare_field(&parser, component) ? parse_bare_field(&parser, component)
                                                            : parse_whole(&parser);
    *target = term.source;
    if (term.expr && term.expr->node == TAC_NODE_OWNER)
        TAC_MISTAKE(parser.resolver, text.spot,
                    "the owner is not a field; change it with <become owner=\"...\"%s/>",
                    term.expr->operands[0] ? " entity=\"...\"" : "");
    else if (term.expr && term.expr->node == TAC_NODE_TYPE_ITEM)
        TAC_MISTAKE(parser.resolver, text.spot,
                    "this is a type's list, which cannot change during a match");
    else if (!term.source.field && (term.expr || term.word))
        TAC_MISTAKE(parser.resolver, text.spot,
                    "'%s' is not a field that can be written; write Component.field", text.text);
    else
        return target->field && !parser.stopped;
    return false;
}

void tac_check_expression(tac_environment *env, tac_text text)
{
    if (!text.text) return;
    if (!tac_name_valid(text.text, true)) tac_parse_unshaped(env, text);
}
