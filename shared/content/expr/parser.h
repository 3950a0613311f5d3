/* The way in to the expression language: text in, and trees (logic/expr.h) out. Names are resolved
 * and types are checked in the same pass. docs/expressions.md describes the language. */
#ifndef TAC_CONTENT_EXPR_PARSER_H
#define TAC_CONTENT_EXPR_PARSER_H

#include "content/expr/resolver.h"

/* A name that is in scope: an argument, a <let>, or the candidate of a search. */
typedef struct tac_local {
    const char *name;
    tac_shape shape;
    bool broken;                     /* its value had a mistake, so its uses report nothing more */
    const struct tac_term *argument; /* if not NULL, each use of the name stands for this term */
    bool is_long;                    /* it has 64 bits, and the next local holds the carry */
} tac_local;

/* A name that an author may expect to be in scope, and the rest of a sentence that says why it is
 * not. */
typedef struct tac_absent_name {
    const char *name, *why;
    const struct tac_absent_name *next;
} tac_absent_name;

/* Where an expression stands, and so what it may name. */
typedef struct tac_environment {
    tac_resolver *resolver;
    bool in_match;             /* if false, the expression must be a constant */
    const char *no_self;       /* why there is no `self` here, or NULL if there is one */
    const int32_t *self_types; /* the types that `self` may have */
    int32_t self_type_count;
    const tac_component_decl *component; /* a target may name this one's fields without a prefix */
    int32_t param_space;                 /* the namespace of a scenario's parameters, or 0 */
    const char *site;                    /* the key of the random numbers that are drawn here */
    uint32_t draws;                      /* the calls of random() and chance() so far */
    /* It is mixed into random numbers, so that they differ for each event or turn of a loop. */
    const tac_expr *salt;
    const tac_event_rule *event;          /* the one being handled, or NULL */
    bool alters_event;                    /* the handler has a <change> or a <drop> */
    int32_t call_depth;                   /* of calls to the game's functions and procedures */
    int32_t effect_depth;                 /* of the lists of effects that are being read */
    tac_text call;                        /* the outermost call to a function */
    const tac_xml *procedure;             /* whose body this is, or NULL */
    const struct tac_environment *caller; /* of that procedure */
    const tac_absent_name *absent_names;
    bool writes_at_once; /* even to other entities, as in a command */
    bool world_is_self;  /* the world's fields are read and written as self's own */
    /* The expression is evaluated outside the simulation, perhaps on a seat's view. */
    bool on_view;
    struct tac_formula_names *formula; /* if not NULL, it is a look's formula; see formulas.h */
    tac_local locals[TAC_MAX_LOCALS];
    int32_t local_count;
} tac_environment;

/* Puts a name in scope. `name.spot.source` is NULL for a name that the engine provides. */
bool tac_add_local(tac_environment *env, tac_text name, tac_shape shape);
void tac_add_arguments(tac_environment *env, const tac_argument *arguments, int32_t count);
void tac_add_absent_name(tac_environment *env, const char *name, const char *why);
/* Mixes a local into the environment's random numbers. The caller restores `salt` afterwards. */
void tac_add_salt(tac_environment *env, int32_t local);

typedef TAC_ARRAY(const tac_expr *) tac_exprs;

static inline tac_shape tac_shape_of(const tac_field *field)
{
    return (tac_shape){field->kind, field->labels};
}

/* --- Parsing. Each of these reports its mistakes, and then returns NULL or false. */

const tac_expr *tac_parse(tac_environment *env, tac_text text, tac_shape wanted);
/* Also returns NULL if the attribute is absent. */
const tac_expr *tac_parse_attribute(tac_environment *env, const tac_xml *node, const char *name,
                                    tac_kind wanted);
/* The same as tac_parse, except that text, a type's name or a label needs no quotes. */
const tac_expr *tac_parse_value(tac_environment *env, tac_text text, tac_shape wanted);
bool tac_parse_constant(tac_environment *env, tac_text text, tac_shape wanted, int32_t *value);
/* These accept a value of any shape but a vector, and tell the caller which it has. */
const tac_expr *tac_parse_any(tac_environment *env, tac_text text, tac_shape *shape);
bool tac_infer_shape(tac_environment *env, tac_text text, tac_shape *shape);
/* Reports the mistakes in a value whose wanted shape is not known, because of another mistake. */
void tac_check_expression(tac_environment *env, tac_text text);
/* Parses values that are separated by commas. The caller frees the array. */
tac_exprs tac_parse_list(tac_environment *env, tac_text text, const tac_field *field);
/* Parses a vector, or an x and a y with a comma between. */
bool tac_parse_vector(tac_environment *env, tac_text text, const tac_expr *halves[2]);
/* Parses a list of those, for the list `field` and its other half. The array has each x and then
 * its y. The caller frees it. */
tac_exprs tac_parse_vector_list(tac_environment *env, tac_text text, const tac_field *field);

/* Reads a search from the attributes `within`, `of`, `at` and `where`. The candidate stays in
 * scope, under the name `variable`. */
const tac_expr *tac_read_search(tac_environment *env, const tac_xml *node, tac_text variable,
                                tac_text set);

/* A field of an entity, or an item of one. */
typedef struct tac_target {
    const tac_field_decl *field;
    const tac_expr *entity, *index; /* NULL for self, and for no index */
    const tac_field_decl *y_field;  /* for a vector, whose x is `field`; otherwise NULL */
} tac_target;
bool tac_parse_target(tac_environment *env, tac_text text, tac_target *target);

bool tac_is_keyword(const char *word);
/* For messages: "an int", "true or false" and so on. */
const char *tac_describe_kind(tac_kind kind);

/* --- Building trees without text (build.c). A NULL entity is self. */

const tac_expr *tac_make_node(tac_resolver *resolver, tac_expr node);
const tac_expr *tac_make_field(tac_resolver *resolver, const tac_expr *entity, int32_t field);
const tac_expr *tac_make_leaf(tac_resolver *resolver, tac_node node, tac_kind kind, int32_t value);
const tac_expr *tac_make_int(tac_resolver *resolver, int32_t value);
/* These two return NULL if either operand is NULL. A test is an operation that gives a bool. */
const tac_expr *tac_make_op(tac_resolver *resolver, tac_op op, tac_kind kind, const tac_expr *a,
                            const tac_expr *b);
const tac_expr *tac_make_test(tac_resolver *resolver, tac_op op, const tac_expr *a,
                              const tac_expr *b);
/* The distance between two entities along one axis. */
const tac_expr *tac_make_gap(tac_resolver *resolver, const tac_expr *a, const tac_expr *b,
                             int axis);
/* Whether an entity's Position is in another's Area. */
const tac_expr *tac_make_inside(tac_resolver *resolver, const tac_expr *entity,
                                const tac_expr *area);

/* A linked list of effects that is being built. Zero is empty. */
typedef struct tac_chain {
    const tac_effect *first;
    tac_effect *last;
} tac_chain;

void tac_chain_add(tac_resolver *resolver, tac_chain *chain, tac_effect effect);
tac_effect tac_make_set(const tac_environment *env, int32_t field, const tac_expr *value,
                        tac_source_span spot);
/* Adds the writes that make a planner's fact true or false. */
void tac_chain_fact(tac_environment *env, tac_chain *chain, const tac_field_decl *fact,
                    const tac_expr *entity, const tac_expr *value, tac_source_span spot);

#endif
