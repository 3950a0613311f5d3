/* The effects that a planning domain's agents run on every tick (goap_effects.c). */
#ifndef TAC_CONTENT_LOADER_DECIDERS_GOAP_H
#define TAC_CONTENT_LOADER_DECIDERS_GOAP_H

#include "content/loader/deciders/reader.h"
#include "logic/deciders/goap.h"

/* Adds the effects that sense, share and forget facts. */
void tac_build_sensing(tac_decider_builder *b, tac_chain *chain);
/* Returns the effects that choose a goal: the one with the highest priority above zero, among those
 * that do not hold yet and have not proved impossible. */
const tac_effect *tac_build_goal_choice(tac_decider_builder *b);
/* Returns a test of whether the condition holds, counting only the facts that are sensed. It is
 * NULL if none of them is. */
const tac_expr *tac_make_sensed_test(tac_decider_builder *b, const tac_condition *condition);

#endif
