/* Finds the hazards in effects: dependencies that limit how they can be batched or shared among
 * threads. They arise because bytecode performs one effect for every row of a batch before it
 * begins the next. */
#ifndef TAC_LOGIC_BYTECODE_HAZARDS_H
#define TAC_LOGIC_BYTECODE_HAZARDS_H

#include "logic/program.h"

/* Returns the tac_field_bit of each field that the effects write on self. */
uint64_t tac_own_writes(const tac_effect *effects);

/* Keeps only the fields that are in `others` too, each once. It sorts both lists. */
void tac_fields_intersect(tac_ints *fields, tac_ints others);

/* Whether sharing rows among threads could change the result of a rule, or of these lists of
 * effects. */
bool tac_needs_one_thread(const tac_expr *rule, const tac_effect *const *lists, int32_t count);

/* Returns the freest way in which the body of an <each> can be batched. */
tac_each_form tac_each_form_of(const tac_effect *each, const int32_t position[2]);

#endif
