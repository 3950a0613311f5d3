/* What effects do that limits how they can be batched. Bytecode carries out one effect for every
 * row of a batch before it begins the next. */
#ifndef TAC_LOGIC_BYTECODE_HAZARDS_H
#define TAC_LOGIC_BYTECODE_HAZARDS_H

#include "logic/program.h"

/* The tac_field_bit of each field that they write on self. */
uint64_t tac_own_writes(const tac_effect *effects);

/* Keeps only the fields that are in `others` too, each once. It sorts both lists. */
void tac_fields_intersect(tac_ints *fields, tac_ints others);

/* Whether sharing the rows of a rule, or of these lists of effects, could change a result. */
bool tac_needs_one_thread(const tac_expr *rule, const tac_effect *const *lists, int32_t count);

tac_each_form tac_each_form_of(const tac_effect *each, const int32_t position[2]);

#endif
