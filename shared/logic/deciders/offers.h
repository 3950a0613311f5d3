/* Chooses the object that a planning agent will use for an action that has `offered-by`. */
#ifndef TAC_LOGIC_DECIDERS_OFFERS_H
#define TAC_LOGIC_DECIDERS_OFFERS_H

#include "logic/deciders/goap.h"

typedef struct tac_offer {
    tac_entity object; /* or 0 */
    int32_t cost;
} tac_offer;

/* Chooses among the objects that nobody else has reserved: the cheapest, then the nearest, then the
 * one with the lowest id. */
tac_offer tac_offer_choose(tac_agent *agent, const tac_goap_action *step);
/* Whether the object still offers the action, is in range and passes its `where`. If so, the object
 * is left in local 0. */
bool tac_offer_is_valid(tac_agent *agent, const tac_goap_action *step, tac_entity object);

/* Plans a search that goes through an action's objects from the nearest, and stops early. */
const struct tac_offer_plan *tac_offer_plan(tac_compilation *compilation,
                                            const tac_goap_action *step);
/* Whether the cost gives no bound by which to stop, so that every object in range is tried. */
bool tac_offer_tries_all(const struct tac_offer_plan *plan);

#endif
