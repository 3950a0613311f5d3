/* The names of a vector's two halves. A vector has no storage of its own: it is two fixed fields or
 * arguments, which the loader and the script reader find by name. */
#ifndef TAC_LOGIC_VECTOR_NAMES_H
#define TAC_LOGIC_VECTOR_NAMES_H

#include "world/schema.h"

/* The ways to spell the halves, in the order in which they are tried. */
typedef enum tac_spelling {
    TAC_SPELLING_DECLARED, /* `v` is v_x and v_y, which is what type="vector" declares */
    TAC_SPELLING_SUFFIXED, /* `v` is vx and vy */
    TAC_SPELLING_BOTH,     /* `vxy` is vx and vy */
    TAC_SPELLING_COUNT,
} tac_spelling;

typedef struct tac_half_names {
    char names[2][TAC_MAX_NAME_BYTES + 1];
} tac_half_names;

/* Returns false if the name cannot be spelt in that way. */
bool tac_spell_halves(const char *name, tac_spelling spelling, tac_half_names *halves);

/* Finds the two arguments that are the vector of this name. Returns false if there are none, or if
 * an argument has the name itself. */
bool tac_find_vector_argument(const tac_argument *arguments, int32_t count, const char *name,
                              int32_t halves[2]);

#endif
