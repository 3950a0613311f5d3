/* The functions of expressions. docs/expressions.md describes each. */
#include <string.h>

#include "content/expr/call.h"
#include "content/expr/formulas.h"

typedef struct tac_function {
    const char *name;
    int32_t least, most; /* the number of arguments */
    tac_term (*build)(tac_call *c);
    tac_op op;
    bool needs_simulation;
    bool takes_points; /* a vector may stand for an x and a y */
    bool
        gives_way; /* it is newer than release 1.0, so a game's enumeration of this name hides it */
} function;

static bool unify_numbers(tac_call *c)
{
    for (int32_t i = 0; i < c->count; i++)
        c->arguments[i] = tac_numeric(c->parser, c->arguments[i]);
    return tac_unify(c->parser, c->arguments, c->count);
}

static tac_term build_extreme(tac_call *c)
{
    if (!unify_numbers(c)) return TAC_BAD_TERM;
    tac_term result = c->arguments[0];
    for (int32_t i = 1; i < c->count; i++)
        result =
            tac_call_op(c, c->function->op, c->arguments[0].expr->kind, result, c->arguments[i]);
    return result;
}

static tac_term build_clamp(tac_call *c)
{
    if (!unify_numbers(c)) return TAC_BAD_TERM;
    tac_kind kind = c->arguments[0].expr->kind;
    return tac_call_op(c, TAC_OP_MAX, kind,
                       tac_call_op(c, TAC_OP_MIN, kind, c->arguments[0], c->arguments[2]),
                       c->arguments[1]);
}

static tac_term build_abs(tac_call *c)
{
    return unify_numbers(c) ? tac_op_term(c->parser, TAC_OP_ABS, c->arguments[0].expr->kind,
                                          c->arguments, 1, c->spot)
                            : TAC_BAD_TERM;
}

static tac_term build_sign(tac_call *c)
{
    if (!unify_numbers(c)) return TAC_BAD_TERM;
    return tac_call_op(
        c, TAC_OP_MAX, TAC_INT,
        tac_call_op(c, TAC_OP_MIN, TAC_INT, c->arguments[0], tac_call_constant(c, TAC_INT, 1)),
        tac_call_constant(c, TAC_INT, -1));
}

static tac_term build_if(tac_call *c)
{
    c->arguments[0] = tac_call_argument(c, 0, TAC_BOOL);
    if (!c->arguments[1].word || !c->arguments[2].word)
        return tac_choice_term(c->parser, c->arguments, c->spot);
    return (tac_term){.word = c->arguments[1].word,
                      .choice = tac_arena_copy(&c->parser->resolver->report->arena, c->arguments, 3,
                                               sizeof(tac_term)),
                      .spot = c->spot};
}

static tac_term build_rounding(tac_call *c)
{
    if (!unify_numbers(c)) return TAC_BAD_TERM;
    /* Rounding shows that the author means to drop the fraction, so there is no warning. */
    c->arguments[0].truncated = false;
    bool whole = c->arguments[0].expr->kind == TAC_INT;
    return tac_op_term(c->parser, whole ? TAC_OP_COPY : c->function->op, TAC_INT, c->arguments, 1,
                       c->spot);
}

static tac_term build_int(tac_call *c)
{
    const tac_term value = c->arguments[0] = tac_resolve_term(c->parser, c->arguments[0]);
    const bool is_numbered =
        value.expr && (value.expr->kind == TAC_ENUM || value.expr->kind == TAC_BOOL);
    return is_numbered ? tac_op_term(c->parser, TAC_OP_COPY, TAC_INT, &value, 1, c->spot)
                       : build_rounding(c);
}

/* The function that has an enumeration's name. */
static tac_term build_label(tac_call *c)
{
    const tac_model *model = c->parser->resolver->model;
    const tac_labels labels =
        model->enums.items[tac_model_find(model, TAC_NAMES_ENUM, c->function->name)];
    const tac_term number = tac_call_argument(c, 0, TAC_INT);
    const tac_term zero = tac_call_constant(c, TAC_INT, 0);
    const tac_term choice[] = {
        tac_call_op(c, TAC_OP_LESS, TAC_BOOL, number, tac_call_constant(c, TAC_INT, labels.count)),
        tac_call_op(c, TAC_OP_MAX, TAC_INT, number, zero), zero};
    tac_term label = tac_op_term(c->parser, TAC_OP_SELECT, TAC_ENUM, choice, 3, c->spot);
    label.labels = labels;
    return label;
}

/* Builds a function whose arguments and result are all fixed. */
static tac_term build_real(tac_call *c)
{
    for (int32_t i = 0; i < c->count; i++) c->arguments[i] = tac_call_argument(c, i, TAC_FIXED);
    return tac_op_term(c->parser, c->function->op, TAC_FIXED, c->arguments, c->count, c->spot);
}

static tac_term build_sqrt(tac_call *c)
{
    if (!unify_numbers(c)) return TAC_BAD_TERM;
    return tac_op_term(c->parser,
                       c->arguments[0].expr->kind == TAC_INT ? TAC_OP_INT_SQRT : TAC_OP_SQRT,
                       TAC_FIXED, c->arguments, 1, c->spot);
}

static tac_term build_pi(tac_call *c) { return tac_call_constant(c, TAC_FIXED, TAC_PI); }

tac_term tac_draw_term(tac_parser *parser, tac_source_span spot)
{
    tac_environment *env = parser->env;
    uint64_t site = tac_random_site(env->site, env->draws++);
    tac_term inputs[3] = {tac_node_term(parser, (tac_expr){TAC_NODE_SELF})};
    if (env->salt)
        inputs[0].expr = tac_expr_op(parser->resolver->arena, TAC_OP_DRAW, TAC_INT, inputs[0].expr,
                                     env->salt, env->salt);
    for (int half = 0; half < 2; half++)
        inputs[1 + half] =
            tac_node_term(parser, (tac_expr){TAC_NODE_KEY, .value = half, .site = site});
    return tac_op_term(parser, TAC_OP_DRAW, TAC_INT, inputs, 3, spot);
}

static tac_term draw_between(tac_call *c, tac_term low, tac_term high)
{
    if (!tac_need_match(c->parser, c->spot) || !high.expr) return TAC_BAD_TERM;
    tac_term draw = tac_draw_term(c->parser, c->spot);
    return tac_op_term(c->parser, TAC_OP_BETWEEN, high.expr->kind, (tac_term[]){draw, low, high}, 3,
                       c->spot);
}

static tac_term build_random(tac_call *c)
{
    if (!c->count)
        return draw_between(c, tac_call_constant(c, TAC_FIXED, 0),
                            tac_call_constant(c, TAC_FIXED, TAC_ONE));
    if (!unify_numbers(c)) return TAC_BAD_TERM;
    return draw_between(c, c->count == 2 ? c->arguments[0] : tac_call_constant(c, TAC_INT, 0),
                        c->arguments[c->count - 1]);
}

static tac_term build_chance(tac_call *c)
{
    tac_term odds = tac_call_argument(c, 0, TAC_FIXED);
    return tac_call_op(c, TAC_OP_LESS, TAC_BOOL,
                       draw_between(c, tac_call_constant(c, TAC_FIXED, 0),
                                    tac_call_constant(c, TAC_FIXED, TAC_ONE)),
                       odds);
}

static tac_term build_has(tac_call *c)
{
    tac_term name = c->arguments[1];
    if (name.expr) TAC_MISTAKE(c->parser->resolver, name.spot, "expected the name of a component");
    int32_t component = name.word ? tac_resolve_component(c->parser, &c->arguments[0],
                                                          (tac_text){name.word, name.spot})
                                  : -1;
    tac_term subject = c->arguments[0] = tac_resolve_term(c->parser, c->arguments[0]);
    if (component >= 0 && subject.expr && subject.expr->kind == TAC_TYPE)
        return tac_type_has_term(c->parser, subject, component, c->spot);
    if (component < 0) return TAC_BAD_TERM;
    const tac_expr *entity = tac_call_argument(c, 0, TAC_ENTITY).expr;
    if (!entity || !tac_need_match(c->parser, c->spot)) return TAC_BAD_TERM;
    return tac_has_term(c->parser, entity, component, c->spot);
}

static tac_term build_length(tac_call *c)
{
    tac_term list = c->arguments[0];
    if (list.whole_list) {
        tac_expr length = *list.expr;
        length.spot = c->spot; /* so that a message does not give the length as the list's value */
        return (tac_term){tac_make_node(c->parser->resolver, length), .spot = c->spot};
    }
    if (tac_is_vector(list)) return tac_build_vector_length(c);
    if (list.expr || list.word)
        TAC_MISTAKE(c->parser->resolver, list.spot,
                    "length() takes a list, as in length(Route.points), or a vector");
    return TAC_BAD_TERM;
}

tac_term tac_place_term(tac_parser *parser, const char *function_name, tac_term list, tac_term item,
                        tac_source_span spot)
{
    if (!list.whole_list && (list.expr || list.word))
        TAC_MISTAKE(parser->resolver, list.spot, "%s() takes a list and then a value",
                    function_name);
    if (!list.whole_list || !item.expr) return TAC_BAD_TERM;
    if (list.source.field->number < 0) return tac_constant_term(parser, TAC_INT, 0, spot);
    if (list.y || list.expr->node == TAC_NODE_TYPE_ITEM)
        return tac_place_by_loop(parser, list.source, item, spot);
    return tac_node_term(
        parser, (tac_expr){TAC_NODE_PLACE, .kind = TAC_INT, .value = list.source.field->number,
                           .operands = {list.source.entity, item.expr}, .spot = spot});
}

static tac_term place_in_list(tac_call *c)
{
    tac_term list = c->arguments[0];
    tac_term item = c->arguments[1];
    if (list.whole_list)
        item = list.y ? tac_as_vector(c->parser, item)
                      : tac_coerce(c->parser, item, tac_shape_of(&list.source.field->field));
    return tac_place_term(c->parser, c->function->name, list, item, c->spot);
}

static tac_term build_contains(tac_call *c)
{
    return tac_call_op(c, TAC_OP_NOT_EQUAL, TAC_BOOL, place_in_list(c),
                       tac_call_constant(c, TAC_INT, 0));
}

static tac_term build_find(tac_call *c)
{
    return tac_call_op(c, TAC_OP_SUBTRACT, TAC_INT, place_in_list(c),
                       tac_call_constant(c, TAC_INT, 1));
}

static tac_term build_inside(tac_call *c)
{
    tac_term entities[2] = {tac_call_argument(c, 0, TAC_ENTITY),
                            tac_call_argument(c, 1, TAC_ENTITY)};
    if (!entities[0].expr || !entities[1].expr || !tac_need_match(c->parser, c->spot))
        return TAC_BAD_TERM;
    tac_expr test = *tac_make_inside(c->parser->resolver, entities[0].expr, entities[1].expr);
    test.spot = c->spot;
    return tac_node_term(c->parser, test);
}

static tac_term build_id(tac_call *c)
{
    return tac_call_op(c, TAC_OP_MAX, TAC_INT, tac_call_argument(c, 0, TAC_ENTITY),
                       tac_call_constant(c, TAC_INT, 0));
}
static tac_term build_entity(tac_call *c)
{
    return tac_call_op(c, TAC_OP_MAX, TAC_ENTITY, tac_call_argument(c, 0, TAC_INT),
                       tac_call_constant(c, TAC_INT, 0));
}
static tac_term build_seat(tac_call *c)
{
    return tac_seat_term(c->parser, tac_call_argument(c, 0, TAC_INT), TAC_MATCH_ENTITIES, c->spot);
}
static tac_term build_present(tac_call *c)
{
    return tac_seat_term(c->parser, tac_call_argument(c, 0, TAC_INT), TAC_MATCH_PRESENT, c->spot);
}

static const function functions[] = {
    {"abs", 1, 1, build_abs},
    {"alive", 1, 1, tac_build_alive},
    {"angle", 1, 1, tac_build_angle, .gives_way = true},
    {"atan2", 2, 2, build_real, TAC_OP_ATAN2},
    {"blocked", 2, 4, tac_build_blocked, .needs_simulation = true, .takes_points = true},
    {"ceil", 1, 1, build_rounding, TAC_OP_CEILING},
    {"chance", 1, 1, build_chance, .needs_simulation = true},
    {"clamp", 3, 3, build_clamp},
    {"contains", 2, 2, build_contains},
    {"cos", 1, 1, build_real, TAC_OP_COS},
    {"cross", 2, 2, tac_build_cross, .gives_way = true},
    {"direction", 1, 1, tac_build_direction, .gives_way = true},
    {"distance", 2, 4, tac_build_distance, .takes_points = true},
    {"dot", 2, 2, tac_build_dot, .gives_way = true},
    {"entity", 1, 1, build_entity},
    {"find", 2, 2, build_find},
    {"fixed", 1, 1, build_real, TAC_OP_COPY},
    {"floor", 1, 1, build_rounding, TAC_OP_FLOOR},
    {"friends", 2, 2, tac_build_friends},
    {"has", 2, 2, build_has},
    {"id", 1, 1, build_id},
    {"if", 3, 3, build_if},
    {"inside", 2, 2, build_inside},
    {"int", 1, 1, build_int, TAC_OP_TRUNCATE},
    {"length", 1, 1, build_length},
    {"limit", 2, 2, tac_build_limit, .gives_way = true},
    {"max", 2, TAC_MAX_CALL_ARGUMENTS, build_extreme, TAC_OP_MAX},
    {"min", 2, TAC_MAX_CALL_ARGUMENTS, build_extreme, TAC_OP_MIN},
    {"normalize", 1, 1, tac_build_normalize, .gives_way = true},
    {"pi", 0, 0, build_pi},
    {"present", 1, 1, build_present},
    {"random", 0, 2, build_random, .needs_simulation = true},
    {"ray_distance", 3, 5, tac_build_ray_distance, .needs_simulation = true, .takes_points = true},
    {"ray_hit", 3, 5, tac_build_ray_hit, .needs_simulation = true, .takes_points = true},
    {"reachable", 2, 5, tac_build_reachable, .needs_simulation = true, .takes_points = true},
    {"rotate", 2, 2, tac_build_rotate, .gives_way = true},
    {"round", 1, 1, build_rounding, TAC_OP_ROUND},
    {"seat", 1, 1, build_seat},
    {"sees", 2, 2, tac_build_sees},
    {"sign", 1, 1, build_sign},
    {"sin", 1, 1, build_real, TAC_OP_SIN},
    {"sqrt", 1, 1, build_sqrt},
    {"vector", 2, 2, tac_build_vector, .gives_way = true},
};

static void report_function(tac_resolver *resolver, tac_text name)
{
    static const char *const searches[] = {"count", "sum", "best", "nearest"};
    tac_suggestion near = {.word = name.text};
    for (int32_t i = 0; i < TAC_COUNT(functions); i++)
        tac_suggestion_consider(&near, functions[i].name);
    for (int32_t i = 0; i < TAC_COUNT(searches); i++) tac_suggestion_consider(&near, searches[i]);
    tac_suggest_from(resolver, TAC_NAMES_FUNCTION, &near);
    tac_suggest_from(resolver, TAC_NAMES_ENUM, &near);
    if (!strcmp(name.text, "range"))
        TAC_MISTAKE(resolver, name.spot,
                    "a range can stand only after 'in', as in sum(i in range(5), i) or <each "
                    "name=\"i\" in=\"range(5)\">");
    else if (tac_model_find(resolver->model, TAC_NAMES_PROCEDURE, name.text) >= 0)
        TAC_MISTAKE(resolver, name.spot,
                    "'%s' is a procedure, which has no value; run it with <call procedure=\"%s\">",
                    name.text, name.text);
    else
        TAC_MISTAKE(resolver, name.spot, "there is no function '%s'%s", name.text,
                    tac_suggestion_phrase(&near));
}

/* Returns a function with no `build` if there is none. */
static function find_function(tac_parser *parser, tac_text name)
{
    const bool is_enum = tac_model_find(parser->resolver->model, TAC_NAMES_ENUM, name.text) >= 0;
    for (int32_t i = 0; i < TAC_COUNT(functions); i++)
        if (!strcmp(functions[i].name, name.text) && !(is_enum && functions[i].gives_way))
            return functions[i];
    if (is_enum) return (function){name.text, 1, 1, build_label};
    report_function(parser->resolver, name);
    return (function){0};
}

tac_term tac_parse_call(tac_parser *parser, tac_text name)
{
    /* A game's own function hides a built-in one, so that a new built-in breaks no game. It does
     * not hide one of a formula's, so that a new function of the game's changes no look. */
    bool is_formula = parser->env->formula;
    tac_term special;
    if ((is_formula && tac_formula_call(parser, name, &special)) ||
        tac_parse_game_call(parser, name, &special) || tac_parse_search(parser, name, &special))
        return special;
    const function found = find_function(parser, name);
    tac_call c = {parser, found.build ? &found : NULL};
    tac_commas commas = {0};
    c.count = tac_parse_arguments(parser, c.arguments, &commas);
    c.spot = tac_span(parser, name.spot);
    const function *f = c.function;
    if (!f || parser->stopped || (f->needs_simulation && !tac_need_simulation(parser, name)))
        return TAC_BAD_TERM;
    /* An argument that has a mistake may have been a vector, which counts as two. */
    for (int32_t i = 0; f->takes_points && i < tac_min(c.count, TAC_MAX_CALL_ARGUMENTS); i++)
        if (!c.arguments[i].expr && !c.arguments[i].word) return TAC_BAD_TERM;
    if (f->takes_points) tac_call_spread_vectors(&c);
    if (c.count > f->least && c.count <= f->most) tac_warn_of_commas(parser, commas);
    if (c.count >= f->least && c.count <= f->most) return f->build(&c);
    if (c.count > f->most && commas.doubtful.source)
        TAC_MISTAKE(parser->resolver, commas.doubtful,
                    "%s() has too many arguments, and " TAC_DECIMAL_COMMA, f->name);
    else if (f->build == build_extreme && c.count == 1 && c.arguments[0].whole_list)
        TAC_MISTAKE(parser->resolver, c.spot,
                    "%s() compares numbers; for a list's, write best(n in List.items, %sn)",
                    f->name, f->op == TAC_OP_MIN ? "-" : "");
    else if (f->least == f->most)
        TAC_MISTAKE(parser->resolver, c.spot, "%s() takes %d argument%s, not %d", f->name, f->most,
                    f->most == 1 ? "" : "s", c.count);
    else
        TAC_MISTAKE(parser->resolver, c.spot, "%s() takes from %d to %d arguments, not %d", f->name,
                    f->least, f->most, c.count);
    return TAC_BAD_TERM;
}
