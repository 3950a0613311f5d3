/* Inside the expression parser: tokens (lexer.c), precedence (parser.c), names (operands.c), types
 * (operators.c) and functions (functions.c). */
#ifndef TAC_CONTENT_EXPR_SYNTAX_H
#define TAC_CONTENT_EXPR_SYNTAX_H

#include "content/expr/parser.h"

typedef enum tac_token_kind {
    TAC_TOKEN_END,
    TAC_TOKEN_NUMBER,
    TAC_TOKEN_NAME,
    TAC_TOKEN_QUOTED,
    TAC_TOKEN_PARAM,
    TAC_TOKEN_ENTITY,
    TAC_TOKEN_OPEN,
    TAC_TOKEN_CLOSE,
    TAC_TOKEN_OPEN_INDEX,
    TAC_TOKEN_CLOSE_INDEX,
    TAC_TOKEN_COMMA,
    TAC_TOKEN_DOT,
    TAC_TOKEN_NOT,
    /* Binary operators, loosest first. */
    TAC_TOKEN_OR,
    TAC_TOKEN_AND,
    TAC_TOKEN_EQUAL,
    TAC_TOKEN_NOT_EQUAL,
    TAC_TOKEN_LESS,
    TAC_TOKEN_LESS_OR_EQUAL,
    TAC_TOKEN_GREATER,
    TAC_TOKEN_GREATER_OR_EQUAL,
    TAC_TOKEN_PLUS,
    TAC_TOKEN_MINUS,
    TAC_TOKEN_TIMES,
    TAC_TOKEN_OVER,
    TAC_TOKEN_MODULO,
} tac_token_kind;

typedef struct tac_token {
    tac_token_kind kind;
    tac_text word; /* with no '$', '@' or quotes */
} tac_token;

typedef struct tac_parser {
    tac_environment *env;
    tac_resolver *resolver;
    tac_text_map map;
    int32_t index; /* just past `token` */
    tac_token token;
    tac_spot previous; /* the last token taken */
    int32_t depth;
    bool stopped; /* by a mistake of syntax; there are only END tokens from then on */
} tac_parser;

/* The commas of one list or call. */
typedef struct tac_commas {
    tac_spot doubtful; /* the first that stands between two digits, or zero */
    bool spaced;       /* some have a space after them */
} tac_commas;

bool tac_accept_comma(tac_parser *parser, tac_commas *seen);
/* Where any number of items will do, warns of the likes of "1,5, 2". */
void tac_warn_of_commas(tac_parser *parser, tac_commas seen);

/* A parsed value. One with neither `expr` nor `word` stands for a mistake that has been reported.
 */
typedef struct tac_term {
    const tac_expr *expr;
    tac_labels labels;
    tac_spot spot;
    const char *word; /* a label, a type, text or `none`, whose meaning depends on what it meets */
    bool quoted;
    const struct tac_term *choice; /* with `word`: the arguments of an if() between such words */
    bool truncated;                /* it comes from an int divided by an int */
    bool whole_list;               /* `expr` is the list's length */
    int32_t known_type;            /* one more than the type that this entity must have, or 0 */
    tac_target source;             /* set if it is just a field */
} tac_term;

#define TAC_BAD_TERM ((tac_term){0})

tac_token tac_take(tac_parser *parser);
bool tac_accept(tac_parser *parser, tac_token_kind kind);
/* Reports that `wanted` was expected, and stops the parser. */
void tac_expected(tac_parser *parser, const char *wanted);
/* From the start of `first` to the end of the last token taken. */
tac_spot tac_span(const tac_parser *parser, tac_spot first);

tac_term tac_parse_term(tac_parser *parser);
/* These start just after the token that they are given. */
tac_term tac_parse_operand(tac_parser *parser, tac_token first);
tac_term tac_parse_call(tac_parser *parser, tac_text name);
/* False, having read nothing, unless the name is count, sum, best or nearest. */
bool tac_parse_search(tac_parser *parser, tac_text name, tac_term *term);
/* The same, unless the name is one of the game's own functions (definitions.c). */
bool tac_parse_own_call(tac_parser *parser, tac_text name, tac_term *term);
/* A whole text, which is already `depth` deep in another. */
tac_term tac_parse_body(tac_environment *env, tac_text text, int32_t depth);
/* The rest of type.Component.field from its second dot, and has(type, Component) (type_values.c).
 */
tac_term tac_type_field_term(tac_parser *parser, tac_term type, tac_text component);
tac_term tac_type_has_term(tac_parser *parser, tac_term type, int32_t component, tac_spot spot);
/* friends() of two seats, and sees() (teams.c). */
tac_term tac_friends_term(tac_parser *parser, tac_term a, tac_term b, tac_spot spot);
tac_term tac_sees_term(tac_parser *parser, tac_term seat, tac_term entity, tac_spot spot);
/* blocked(x, y): true in a blocked cell and off the map, and always false if there is no map. */
tac_term tac_blocked_term(tac_parser *parser, tac_term x, tac_term y, tac_spot spot);
/* reachable(), from the parts of its arguments (reach.c). */
typedef struct tac_reach_question {
    tac_term walker; /* the constant `none` where only a point is given */
    tac_term from[2], to[2], range;
} tac_reach_question;
tac_term tac_reachable_term(tac_parser *parser, const tac_reach_question *question, tac_spot spot);
/* Whether every type that `self` may be has the component. */
bool tac_self_has(const tac_parser *parser, int32_t component);
/* A component's declaration by name or alias, as seen from `entity`, or -1. */
int32_t tac_resolve_component(tac_parser *parser, const tac_term *entity, tac_text name);
/* A field of `entity`, or with NULL, of self. */
tac_term tac_field_term(tac_parser *parser, const tac_term *entity, int32_t component,
                        tac_text name, tac_spot spot);
tac_term tac_seat_term(tac_parser *parser, tac_term seat, tac_match_field list, tac_spot spot);
void tac_report_unknown_word(tac_parser *parser, tac_term term);

/* False, after reporting it, where only constants may stand. */
bool tac_need_match(tac_parser *parser, tac_spot spot);

/* Building terms. A mistake in an operand passes through in silence. */
tac_term tac_node_term(tac_parser *parser, tac_expr node);
tac_term tac_constant_term(tac_parser *parser, tac_kind kind, int32_t value, tac_spot spot);
tac_term tac_op_term(tac_parser *parser, tac_op op, tac_kind kind, const tac_term *operands,
                     int32_t count, tac_spot spot);
tac_term tac_binary_term(tac_parser *parser, tac_token op, tac_term left, tac_term right);

/* if(), from its three arguments. */
tac_term tac_choice_term(tac_parser *parser, tac_term arguments[3], tac_spot spot);

/* A term that has its own meaning: not a whole list, or a word that could mean several things. */
tac_term tac_resolve_term(tac_parser *parser, tac_term term);
tac_term tac_coerce(tac_parser *parser, tac_term term, tac_shape wanted);
/* An int or a fixed. */
tac_term tac_numeric(tac_parser *parser, tac_term term);
/* Brings the terms to one shape. False after a mistake. */
bool tac_unify(tac_parser *parser, tac_term *terms, int32_t count);

/* The same, with its searches' candidates moved to locals from `first_free` up (searches.c). */
const tac_expr *tac_keep_locals_below(tac_resolver *resolver, const tac_expr *expr,
                                      int32_t first_free);

/* --- Widths (widths.c). */

bool tac_has_long_values(const tac_resolver *resolver);
/* Whether a node that is about to be made may have a value that does not fit 32 bits. */
bool tac_may_be_long(const tac_resolver *resolver, const tac_expr *node);
/* If it is a distance: one that stops at the greatest fixed, which an index can answer for.
 * Otherwise NULL. */
const tac_expr *tac_short_distance(tac_resolver *resolver, const tac_expr *expr);
/* A whole expression. A constant that does not fit is a mistake. */
const tac_expr *tac_result_of(tac_resolver *resolver, tac_term term);

#endif
