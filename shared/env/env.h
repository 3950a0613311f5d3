/* A compiled environment. Each expression that runs for many entities or many choices becomes a
 * program of the ordinary bytecode, one for each type, with all that is constant for that type
 * worked out beforehand. */
#ifndef TAC_ENV_ENV_H
#define TAC_ENV_ENV_H

#include "content/content.h"
#include "content/environment/declaration.h"
#include <tactus/env.h>

/* After an action's variables come the locals that hold values computed outside a mask's program,
 * and then those that searches bind. */
enum {
    TAC_ENV_FIRST_HOISTED = TAC_ENV_FIRST_VARIABLE + TAC_MAX_ENV_VARIABLES,
    TAC_ENV_FIRST_BOUND = 32,
};

/* The results of a scan's program. The keys are an entity's x and y for planes, and for a table its
 * `by` and its id. */
enum { TAC_SCAN_SHOWN, TAC_SCAN_KEYS, TAC_SCAN_FEATURES = TAC_SCAN_KEYS + 2 };

/* What one part of an observation reads from one type's table. */
typedef struct tac_scan {
    int32_t type;
    const tac_program *program;
    /* If the results depend on nothing but some columns of the same row, these are the columns.
     * Otherwise NULL. */
    const int32_t *columns;
    int32_t column_count;
} tac_scan;

typedef struct tac_part_scans {
    const tac_scan *items;
    int32_t count;
} tac_part_scans;

/* An input of a mask's program. It depends either on the seat alone, or on the choice alone. */
typedef struct tac_choice_input {
    const tac_expr *of_seat; /* for the tree walker; or NULL */
    const int32_t *values;   /* otherwise, one for each of the rule's choices */
    int32_t table; /* if not -1, the values are rows of this part, and stand for their entities */
} tac_choice_input;

/* The choices of one action that one type's entities, or the seat, could ever be allowed. */
typedef struct tac_mask_rule {
    const tac_action_decl *action;
    const int32_t *choices;
    int32_t choice_count;
    /* The cheap terms of the test that do not depend on the choice, or NULL. For a few units, the
     * tree walker rules one out sooner than a program can start. */
    const tac_expr *guard;
    const tac_program *program;     /* tests them; NULL if they are always allowed */
    const tac_choice_input *inputs; /* in the order of the program's */
} tac_mask_rule;

/* The rules of one group for one type. */
typedef struct tac_actor_type {
    int32_t type;            /* or -1 for the seat */
    tac_prefilter prefilter; /* of the group's `where` */
    int32_t position[2];     /* the columns of x and y, if the actors are cells */
    const tac_mask_rule *rules;
    int32_t rule_count;
} tac_actor_type;

typedef struct tac_actor_types {
    const tac_actor_type *items;
    int32_t count;
} tac_actor_types;

struct tac_env {
    const tac_content *content;
    /* A shallow copy of the content's, whose rules have a compilation of their own. So the
     * environment's searches are numbered apart from the game's, and need runs of their own. */
    tac_model model;
    const tac_environment_decl *decl;
    tac_env_layout layout;
    tac_part_scans scans[TAC_MAX_ENV_PARTS];
    tac_actor_types actors[TAC_MAX_ENV_GROUPS];
    /* If false, observations and masks read nothing that a seat's view would change, and so are
     * computed from the world itself. */
    bool needs_view;
    int32_t terrain_field; /* the first of Terrain's, or -1 */
    tac_arena arena;
};

/* In floats. */
static inline int32_t tac_part_size(const tac_env_part *part)
{
    return part->height * part->width * part->channel_count;
}

/* Appends the XML of a game's default environment (default.c). */
void tac_write_default_environment(const tac_model *model, tac_buffer *out);
/* Fills in `scans`, `actors` and `needs_view`. Fails if that would take too long (compile.c). */
bool tac_env_compile(tac_env *env, tac_error *error);

/* --- Copying trees for one type (specialise.c). */

typedef struct tac_specialiser {
    tac_compilation *compilation;
    int32_t type;   /* of `self`, or -1 if that is the seat's entity and so a local */
    bool is_own;    /* `self` belongs to the seat, so its owner is `me` */
    int64_t budget; /* the work that is left, in nodes; once it is negative, results are useless */
} tac_specialiser;

/* Returns a copy of the tree, which shares no node with it. What is constant for the type is
 * folded, and searches bind locals from TAC_ENV_FIRST_BOUND. NULL gives NULL. */
const tac_expr *tac_specialise(tac_specialiser *specialiser, const tac_expr *expr);
/* Does the same for a tree of a command's, in which it puts the trees of `count` arguments. The
 * command has one unit, so its `index` is 0. With `is_of_seat`, `self` is the seat's entity in the
 * tree, though not in the arguments. */
const tac_expr *tac_specialise_requirement(tac_specialiser *specialiser, const tac_expr *test,
                                           const tac_expr *const *arguments, int32_t count,
                                           bool is_of_seat);

/* Makes a node that reads a local, or something of an entity. A NULL entity is `self`. */
static inline const tac_expr *tac_make_env_read(const tac_specialiser *specialiser, tac_node node,
                                                tac_kind kind, const tac_expr *entity,
                                                int32_t number)
{
    return tac_compilation_node(
        specialiser->compilation,
        (tac_expr){node, .kind = kind, .value = number, .operands = {entity}});
}

/* Appends specialised tests that all hold if the game would accept the action's command
 * (acceptance.c). */
void tac_list_acceptance_tests(tac_specialiser *specialiser, const tac_rules *rules,
                               const tac_action_decl *action, tac_exprs *tests);

#endif
