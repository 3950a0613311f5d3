/* A look's formulas, ready to evaluate. They read whatever view a client holds, and change nothing.
 * expr/formulas.h describes how they are parsed. */
#ifndef TAC_CONTENT_LOOKS_FORMULA_H
#define TAC_CONTENT_LOOKS_FORMULA_H

#include "world/world.h"
#include <tactus/look.h>

struct tac_formula {
    const struct tac_expr *expr;
    tac_labels labels; /* if its value is of an enumeration */
    bool is_seat;      /* its value is a seat's number, which is printed as the player's name */
};

/* A <list> sets two locals: one for its item and one for its index. */
enum { TAC_MAX_NESTED_LISTS = 4, TAC_LIST_LOCALS = 2 * TAC_MAX_NESTED_LISTS };

/* The values that a formula's names have when it is evaluated. */
typedef struct tac_formula_scope {
    const tac_world *world;
    tac_entity self, target;
    int32_t viewer;    /* the seat that is looking, or 0 */
    int32_t event;     /* the event's index among those of its kind on this tick */
    int32_t previewed; /* a type whose starting values are read in place of self's, or 0 */
    /* If not NULL, the event's values by tac_event_field, in place of those in the world. */
    const int32_t *event_values;
    const int32_t *locals; /* NULL, or the TAC_LIST_LOCALS values that a panel's lists have set */
} tac_formula_scope;

/* A NULL formula gives zero. */
double tac_formula_value(const tac_formula *formula, const tac_formula_scope *scope);
/* Returns the value as a field of this kind would hold it. */
int32_t tac_formula_bits(const tac_formula *formula, const tac_formula_scope *scope, tac_kind kind);

/* Returns the seat that a formula gives, by its number or as the owner of an entity, or else 0. */
int32_t tac_formula_seat(const tac_formula *formula, const tac_formula_scope *scope);

/* A NULL formula is true. */
static inline bool tac_formula_holds(const tac_formula *formula, const tac_formula_scope *scope)
{
    return !formula || tac_formula_value(formula, scope) != 0;
}

/* Text with {formulas} in it. Zero is empty. */
typedef struct tac_phrase {
    const struct tac_phrase_part {
        const char *text;
        const tac_formula *formula; /* after the text; may be NULL */
    } * parts;
    int32_t count;
} tac_phrase;

/* Appends the phrase. Types, entities and seats appear by name. */
void tac_phrase_print(const tac_look *look, tac_phrase phrase, const tac_formula_scope *scope,
                      tac_buffer *out);

/* Returns the value that a type starts with or shares, or zero if the type lacks the field. */
int32_t tac_type_constant(const tac_schema *schema, int32_t type, int32_t field);

#endif
