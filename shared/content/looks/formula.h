/* The expressions of a look. Unlike a game's own, they read whatever view a client holds, need only
 * its schema, and work in floating point. */
#ifndef TAC_CONTENT_LOOKS_FORMULA_H
#define TAC_CONTENT_LOOKS_FORMULA_H

#include "world/world.h"

typedef struct tac_formula {
    const struct tac_expr *expr;
    tac_labels labels; /* if its value is of an enumeration */
    bool is_seat;      /* its value is a seat's number, which is printed as the player's name */
} tac_formula;

/* What a formula is asked about. */
typedef struct tac_formula_scope {
    const tac_world *world;
    tac_entity self, target;
    int32_t viewer;                /* a seat, or 0 */
    int32_t event;                 /* its place among this tick's of its kind */
    const char *const *seat_names; /* from seat 1; may be NULL */
    int32_t previewed;             /* a type that stands in for self, or 0 */
} tac_formula_scope;

/* NULL gives zero. */
double tac_formula_value(const tac_formula *formula, const tac_formula_scope *scope);
/* The same, as a field of this kind would hold it. */
int32_t tac_formula_bits(const tac_formula *formula, const tac_formula_scope *scope, tac_kind kind);

/* NULL holds. */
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

struct tac_look;
/* Appends. Types, entities and seats appear by name. */
void tac_phrase_print(const struct tac_look *look, tac_phrase phrase,
                      const tac_formula_scope *scope, tac_buffer *out);
/* Appends a name as people would write it: "town-centre" as "Town centre". */
void tac_print_as_words(tac_buffer *out, const char *name, bool capital);

/* Whether two seats are one, or of one team. */
bool tac_seats_are_friends(const tac_world *world, int32_t a, int32_t b);

/* The value that a type starts with, or shares. Zero if it lacks the field. */
int32_t tac_type_constant(const tac_schema *schema, int32_t type, int32_t field);

#endif
