/* Formulas: the dialect of expressions that looks are written in. docs/look.md describes it.
 *
 * The lexer, the parser, fields, searches and calls to the game's functions are those of any
 * expression. A formula differs in three ways, all of which formulas.c holds:
 * - Its operators work in floating point, on values of any kind, and make TAC_NODE_REAL nodes.
 * - It has a few more names, such as `me`, and its own forms of some built-in functions.
 * - A component alone is whether the entity has it, and a list alone is its length.
 * The body of a game's function is an ordinary expression wherever it is called from, so it gives a
 * look the value that it gives the rules. */
#ifndef TAC_CONTENT_EXPR_FORMULAS_H
#define TAC_CONTENT_EXPR_FORMULAS_H

#include "content/expr/syntax.h"

/* The `value` of a TAC_NODE_REAL. A missing operand is zero. */
typedef enum tac_real_op {
    /* These are in the order of their tokens. */
    TAC_REAL_OR,
    TAC_REAL_AND,
    TAC_REAL_EQUAL,
    TAC_REAL_NOT_EQUAL,
    TAC_REAL_LESS,
    TAC_REAL_LESS_OR_EQUAL,
    TAC_REAL_GREATER,
    TAC_REAL_GREATER_OR_EQUAL,
    TAC_REAL_PLUS,
    TAC_REAL_MINUS,
    TAC_REAL_TIMES,
    TAC_REAL_OVER,
    TAC_REAL_MODULO,
    /* These are functions. */
    TAC_REAL_MIN,
    TAC_REAL_MAX,
    TAC_REAL_ABS,
    TAC_REAL_FLOOR,
    TAC_REAL_CEIL,
    TAC_REAL_ROUND,
    TAC_REAL_IF,
    TAC_REAL_FRIENDS,
} tac_real_op;

/* The `value` of a TAC_NODE_INPUT in a formula: what the window supplies when it evaluates one. */
enum { TAC_INPUT_TARGET, TAC_INPUT_VIEWER, TAC_INPUT_EVENT };

/* The quoted texts that a look's if()s choose between. The `site` of such a constant is 1 + its
 * index here. */
typedef TAC_ARRAY(const char *) tac_formula_texts;

/* What one formula may name, besides the model's names. */
typedef struct tac_formula_names {
    int32_t event;      /* the component of the event whose arguments are in scope, or -1 */
    const tac_expr *it; /* the type that `it` stands for, or NULL */
    tac_labels labels; /* a bare word may be one of these; the parser keeps the latest it has met */
    tac_formula_texts *texts; /* NULL unless the formula is to be printed */
} tac_formula_names;

/* --- The parser calls these where `env->formula` is set. Those that return bool return false,
 * having read nothing, if the name or term means nothing special in a formula. */

bool tac_formula_name(tac_parser *parser, tac_text name, tac_term *term);
bool tac_formula_word(tac_parser *parser, tac_term *term);
/* This starts just after the opening bracket, and reads the functions that work in floating point.
 */
bool tac_formula_call(tac_parser *parser, tac_text name, tac_term *term);
tac_term tac_formula_binary(tac_parser *parser, tac_token_kind op, tac_term sides[2],
                            tac_source_span spot);
/* Converts a value of any kind to another. */
tac_term tac_formula_convert(tac_parser *parser, tac_term term, tac_kind kind);

#endif
