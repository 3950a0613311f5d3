/* Choosing the object that an agent will use for an action that objects offer. */
#ifndef TAC_LOGIC_DECIDERS_OFFERS_H
#define TAC_LOGIC_DECIDERS_OFFERS_H

#include "logic/deciders/goap.h"

typedef struct tac_offer {
    tac_entity object; /* or 0 */
    int32_t cost;
} tac_offer;

/* Of the objects that are free: the cheapest, then the nearest, then the one with the lowest id. */
tac_offer tac_offer_choose(tac_agent *agent, const tac_goap_action *step);
/* Whether the object still offers the action, is in range and passes its `where`. It is left as
 * local 0. */
bool tac_offer_is_valid(tac_agent *agent, const tac_goap_action *step, tac_entity object);

/* How to go through an action's objects from the nearest, and stop early. */
const struct tac_offer_plan *tac_offer_plan(tac_compilation *compilation,
                                            const tac_goap_action *step);
/* Whether the cost leaves no way to tell when to stop, so that every object in range is tried. */
bool tac_offer_tries_all(const struct tac_offer_plan *plan);

#endif
