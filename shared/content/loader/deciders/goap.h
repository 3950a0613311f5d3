/* The effects that a planning domain's agents run on every tick, as bytecode (sensing.c). */
#ifndef TAC_CONTENT_LOADER_DECIDERS_GOAP_H
#define TAC_CONTENT_LOADER_DECIDERS_GOAP_H

#include "content/loader/deciders/reader.h"
#include "logic/deciders/goap.h"

/* Sensing, sharing and forgetting facts. */
void tac_build_sensing(tac_decider_builder *b, tac_chain *chain);
/* Wanting the goal of the highest priority above zero that neither holds nor has proved impossible.
 */
const tac_effect *tac_build_goal_choice(tac_decider_builder *b);
/* Whether those of the condition's facts that are sensed are as it has them. NULL if none is
 * sensed. */
const tac_expr *tac_make_sensed_test(tac_decider_builder *b, const tac_condition *condition);

#endif
