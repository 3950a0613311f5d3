/* The inside of the expression parser: tokens (lexer.c), precedence (parser.c), names (operands.c),
 * types (operators.c) and calls (functions.c). The loader uses it too, for effects that it builds
 * from terms.
 *
 * To add a built-in function, give it a row in the table in functions.c, and build its result from
 * the terms here and in call.h. */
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
    tac_text word; /* without any '$', '@' or quotes */
} tac_token;

typedef enum tac_keyword {
    TAC_KEYWORD_TRUE,
    TAC_KEYWORD_FALSE,
    TAC_KEYWORD_NONE,
    TAC_KEYWORD_AND,
    TAC_KEYWORD_OR,
    TAC_KEYWORD_NOT,
    TAC_KEYWORD_TICK,
    TAC_KEYWORD_SELF,
    TAC_KEYWORD_OWNER,
    TAC_KEYWORD_SEAT,
    TAC_KEYWORD_WORLD,
    TAC_KEYWORD_DT,
    TAC_KEYWORD_COUNT
} tac_keyword;
extern const char *const tac_keywords[TAC_KEYWORD_COUNT];

typedef struct tac_parser {
    tac_environment *env;
    tac_resolver *resolver;
    tac_text_map map;
    int32_t index;            /* in the text, just past `token` */
    tac_token token;          /* the next one to be taken */
    tac_source_span previous; /* of the last token that was taken */
    int32_t depth;
    bool wants_point; /* the next operand follows `at`, so its brackets may hold an x and a y */
    bool stopped;     /* by a syntax error; every token from then on is TAC_TOKEN_END */
} tac_parser;

/* The commas of one list or call, noted in order to recognise a decimal comma. */
typedef struct tac_commas {
    tac_source_span doubtful; /* the first that stands between two digits, or zero */
    bool spaced;              /* some comma has a space after it */
} tac_commas;

/* A parsed value. If it has neither `expr` nor `word`, it stands for a mistake that has been
 * reported, and whatever is built from it reports nothing more. */
typedef struct tac_term {
    const tac_expr *expr;
    tac_labels labels;
    tac_source_span spot;
    /* A label, a type, a text or `none`. Which it is depends on where it is used. */
    const char *word;
    bool quoted;
    const struct tac_term *choice; /* with `word`: the arguments of an if() between such words */
    bool truncated;                /* it comes from an int divided by an int */
    bool whole_list;               /* it names a list, and `expr` is the list's length */
    bool is_seat;                  /* it is the number of a seat */
    int32_t known_type;            /* 1 + the type that this entity must have, or 0 */
    tac_target source;             /* set if the term is just a field */
    const tac_expr *y;             /* for a vector, whose x is `expr`; otherwise NULL */
    /* With `word`: the vector that two locals make, if the word turns out to have no other meaning.
     */
    const struct tac_term *pair;
    bool
        stands_for_length; /* a whole list that a look has passed, and so may be used as a number */
    bool is_function_argument; /* messages name it as the call does, and not as the body does */
} tac_term;

#define TAC_BAD_TERM ((tac_term){0})

/* --- Tokens (lexer.c). */

/* Returns TAC_KEYWORD_COUNT if the word is not a keyword. */
tac_keyword tac_find_keyword(const char *word);
tac_token tac_take(tac_parser *parser);
/* Takes the next token if it is of this kind. */
bool tac_accept(tac_parser *parser, tac_token_kind kind);
/* Reports that `wanted` was expected, and stops the parser. */
void tac_expected(tac_parser *parser, const char *wanted);
/* Takes the next token, or if it is of another kind, calls tac_expected. */
void tac_expect(tac_parser *parser, tac_token_kind kind, const char *wanted);
bool tac_accept_comma(tac_parser *parser, tac_commas *seen);
/* Warns of a list such as "1,5, 2". It is for places where any number of items is allowed. */
void tac_warn_of_commas(tac_parser *parser, tac_commas seen);
/* Returns the text from the start of `first` to the end of the last token that was taken. */
tac_source_span tac_span(const tac_parser *parser, tac_source_span first);

/* --- Parsing. */

tac_term tac_parse_term(tac_parser *parser);
/* Starts to parse a text. */
tac_parser tac_open_parser(tac_environment *env, tac_text text);
/* Returns a parser that has no text, for building terms. */
static inline tac_parser tac_term_builder(tac_environment *env)
{
    return (tac_parser){env, env->resolver};
}
/* Parses a whole text of any shape, in which "1, 2" is a vector. The result is not resolved. */
tac_term tac_parse_unshaped(tac_environment *env, tac_text text);
/* Parses a whole text, such as a function's body, that is already nested `depth` deep. */
tac_term tac_parse_body(tac_environment *env, tac_text text, int32_t depth);
/* The same for a text on its own. The result is resolved, as by tac_resolve_term. */
tac_term tac_parse_resolved(tac_environment *env, tac_text text);
/* This starts just after the token that it is given. */
tac_term tac_parse_operand(tac_parser *parser, tac_token first);
/* These start just after the opening bracket of a call. */
tac_term tac_parse_call(tac_parser *parser, tac_text name);
/* Returns false, having read nothing, unless the name is count, sum, best or nearest. */
bool tac_parse_search(tac_parser *parser, tac_text name, tac_term *term);
/* Returns false, having read nothing, unless the name is one of the game's own functions. */
bool tac_parse_game_call(tac_parser *parser, tac_text name, tac_term *term);
/* Counts a call to a function or a procedure, whose body has this many bytes, against the limits.
 */
enum { TAC_MAX_EXPANDED_BYTES = 16 << 20 };
bool tac_may_expand(tac_environment *env, size_t body_bytes, tac_source_span spot);
/* Returns a random int, from a call site of its own. */
tac_term tac_draw_term(tac_parser *parser, tac_source_span spot);
/* Returns how many arguments there are. Those past the limit are parsed but not kept. */
enum { TAC_MAX_CALL_ARGUMENTS = 8 };
int32_t tac_parse_arguments(tac_parser *parser, tac_term arguments[TAC_MAX_CALL_ARGUMENTS],
                            tac_commas *commas);

/* --- Names (operands.c). */

/* Reports a mistake and returns false where only a constant may stand. */
bool tac_need_match(tac_parser *parser, tac_source_span spot);
/* Likewise where the expression is evaluated outside the simulation. `name` is what it uses. */
bool tac_need_simulation(tac_parser *parser, tac_text name);
/* Whether every type that `self` may have has the component. */
bool tac_self_has(const tac_parser *parser, int32_t component);
/* Resolves a component's name or alias, as the type of `entity` knows it. Returns its declaration,
 * or -1. */
int32_t tac_resolve_component(tac_parser *parser, const tac_term *entity, tac_text name);
/* In these two, a NULL entity is self. The first also reads any index that follows. */
tac_term tac_field_term(tac_parser *parser, const tac_term *entity, int32_t component,
                        tac_text name, tac_source_span spot);
/* Reads a field, an item or a whole list. The entity may be a type if the field is a list. */
tac_term tac_read_term(tac_parser *parser, tac_target source, tac_source_span spot);
/* Returns the name of a component of self that has a field of this name, or NULL. */
const char *tac_owner_of_field(const tac_environment *env, const char *name);
tac_term tac_has_term(tac_parser *parser, const tac_expr *entity, int32_t component,
                      tac_source_span spot);
/* A seat's item in one of Match's lists. */
tac_term tac_seat_term(tac_parser *parser, tac_term seat, tac_match_field list,
                       tac_source_span spot);
void tac_mistakes_unknown_word(tac_parser *parser, tac_term term);

/* --- Locals (locals.c). */

/* Returns the innermost local of this name, or NULL. */
const tac_local *tac_find_local(const tac_environment *env, const char *name);
/* Whether the name is that of a list that has been passed to a function or a procedure. An
 * argument that had a mistake counts as one, so that its uses report nothing more. */
bool tac_is_list_argument(const tac_environment *env, const char *name);
tac_term tac_local_term(tac_parser *parser, const tac_local *local, tac_source_span spot);
/* Returns the vector of this name that two locals make, or NULL. */
const tac_term *tac_local_vector(tac_parser *parser, tac_text name);
/* If the name is one that is not in scope here for a known reason, reports that and returns true.
 */
bool tac_explain_absence(tac_parser *parser, tac_text name);

/* Adds a local that has no name, and returns the node that reads it. Returns NULL at the limit. */
const tac_expr *tac_add_hidden_local(tac_environment *env, tac_kind kind, tac_source_span spot);
/* Makes a name stand for a term. If local number `first` is in scope, it must be hidden, and the
 * name takes its place rather than another. */
bool tac_name_term(tac_environment *env, tac_text name, tac_term term, int32_t first);
/* Adapts a tree that was parsed earlier, so that it can be evaluated while the locals below
 * `first_free` are in use. NULL gives NULL. */
const tac_expr *tac_lift(tac_environment *env, const tac_expr *expr, int32_t first_free);
/* These add to the chain the <let>s that evaluate a value now, and return what reads it later. They
 * add hidden locals. Of a whole list, only its entity is evaluated. NULL gives NULL. */
const tac_expr *tac_hold(tac_environment *env, tac_chain *chain, const tac_expr *expr,
                         tac_source_span spot);
tac_term tac_hold_term(tac_environment *env, tac_chain *chain, tac_term term, tac_source_span spot);

/* --- Vectors (vectors.c). A vector is two trees, and nothing after the parser knows of it. */

/* Makes a vector of two numbers. */
tac_term tac_vector_term(tac_parser *parser, tac_term x, tac_term y, tac_source_span spot);
tac_term tac_vector_half(tac_term vector, int axis);
/* Whether the term is a vector, or is a word that can be one. */
bool tac_is_vector(tac_term term);
/* Whether two terms that are compared, or chosen between, are to be taken as vectors. */
bool tac_are_vectors(const tac_parser *parser, tac_term a, tac_term b);
/* Requires a vector. */
tac_term tac_as_vector(tac_parser *parser, tac_term term);
/* Returns a number in the form in which the formulas that use it compute it only once. */
tac_term tac_shared_term(tac_parser *parser, tac_term number);
/* An operator that has a vector on one side or both. */
tac_term tac_vector_binary(tac_parser *parser, tac_token_kind op, tac_term a, tac_term b,
                           tac_source_span spot);
tac_term tac_vector_choice(tac_parser *parser, tac_term test, tac_term a, tac_term b,
                           tac_source_span spot);
/* What follows the dot after a vector. */
tac_term tac_vector_member(tac_parser *parser, tac_term vector, tac_text name);

/* --- Building terms, and their types (operators.c). */

tac_term tac_node_term(tac_parser *parser, tac_expr node);
tac_term tac_constant_term(tac_parser *parser, tac_kind kind, int32_t value, tac_source_span spot);
tac_term tac_op_term(tac_parser *parser, tac_op op, tac_kind kind, const tac_term *operands,
                     int32_t count, tac_source_span spot);
tac_term tac_binary_term(tac_parser *parser, tac_token op, tac_term left, tac_term right);
/* if(), from its three arguments. */
tac_term tac_choice_term(tac_parser *parser, tac_term arguments[3], tac_source_span spot);
/* +, -, *, / or % on two numbers, as the rules work them out. */
tac_term tac_calculation_term(tac_parser *parser, tac_token_kind token, tac_term a, tac_term b,
                              tac_source_span spot);
/* Gives a word the meaning that it has on its own, and refuses a whole list. The second refuses a
 * vector too. */
tac_term tac_resolve_value(tac_parser *parser, tac_term term);
tac_term tac_resolve_term(tac_parser *parser, tac_term term);
tac_term tac_coerce(tac_parser *parser, tac_term term, tac_shape wanted);
/* Requires an int or a fixed. */
tac_term tac_numeric(tac_parser *parser, tac_term term);
/* Converts the terms to one shape. Returns false after a mistake. */
bool tac_unify(tac_parser *parser, tac_term *terms, int32_t count);

/* --- Lists, types and searches. */

/* Where a list first holds an item, from 1, or 0 if it does not. The item has the list's shape.
 * `function_name` is for messages (functions.c). */
tac_term tac_place_term(tac_parser *parser, const char *function_name, tac_term list, tac_term item,
                        tac_source_span spot);
/* The rest of type.Component.field, from its second dot; and has(type, Component) (type_fields.c).
 */
tac_term tac_type_field_term(tac_parser *parser, tac_term type, tac_text component);
tac_term tac_type_has_term(tac_parser *parser, tac_term type, int32_t component,
                           tac_source_span spot);
/* Reads the attributes `within`, `of` and `at` into a search's operands (searches.c). */
bool tac_read_place(tac_environment *env, const tac_xml *node, tac_expr *search);
/* Copies a tree, moving the candidates of its searches to locals from `first_free` up (searches.c).
 */
const tac_expr *tac_keep_locals_below(tac_resolver *resolver, const tac_expr *expr,
                                      int32_t first_free);

/* --- Lists and ranges, as what a search or an <each> goes through (sequences.c). */

/* The counts from `low` to just under `high`. For a list they are its indexes. */
typedef struct tac_sequence {
    const tac_expr *low, *high; /* NULL after a mistake */
    tac_target list;            /* it has no field for a range */
} tac_sequence;

/* Both start just after the token that follows `in`. */
bool tac_starts_sequence(const tac_parser *parser, tac_token first);
tac_sequence tac_parse_sequence(tac_parser *parser, tac_token first);
tac_sequence tac_list_sequence(tac_parser *parser, tac_target list, tac_source_span spot);
/* The item at a count. */
tac_term tac_sequence_item(tac_parser *parser, tac_sequence sequence, const tac_expr *count,
                           tac_source_span spot);
/* Makes a search of a list measure from its centre to the item: it adds the test of the item's
 * place and of any radius to the filter. Returns the distance, or NULL after a mistake. */
const tac_expr *tac_measure_item(tac_parser *parser, tac_term item, tac_expr *search);
/* Makes the loop that does what a sum or a best says, over a sequence. A best gives the item. */
tac_term tac_loop_term(tac_parser *parser, tac_sequence sequence, tac_expr search);
/* As tac_place_term, for a list that has no node for that: one of vectors, or of a type. */
tac_term tac_place_by_loop(tac_parser *parser, tac_target list, tac_term item,
                           tac_source_span spot);

/* --- Long values, which may not fit 32 bits (widths.c). */

bool tac_has_long_values(const tac_resolver *resolver);
/* Whether a node that is about to be made may have a long value. */
bool tac_may_be_long(const tac_resolver *resolver, const tac_expr *node);
/* If the tree is a distance, returns a form of it that stops at the greatest fixed, which a spatial
 * index can answer for. Otherwise returns NULL. */
const tac_expr *tac_short_distance(tac_resolver *resolver, const tac_expr *expr);
/* Returns the tree of a whole expression. A constant that does not fit is a mistake. */
const tac_expr *tac_result_of(tac_resolver *resolver, tac_term term);

#endif
