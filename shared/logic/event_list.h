/* The inside of a tac_event_list, for the simulation that fills one. */
#ifndef TAC_LOGIC_EVENT_LIST_H
#define TAC_LOGIC_EVENT_LIST_H

#include "logic/events.h"
#include <tactus/events.h>

/* Empties the list, and returns a tracer that appends each event of `world` as it is delivered. The
 * tracer is lent for the life of the list. */
const tac_event_tracer *tac_event_list_trace(tac_event_list *events, const tac_world *world);

/* These two fill a list by hand. The second appends the presentation event of one kind at `index`
 * in a world's tick. The list borrows only from the rule. */
void tac_event_list_clear(tac_event_list *events);
void tac_event_list_add_shown(tac_event_list *events, const tac_world *world,
                              const tac_event_rule *rule, int32_t index);

#endif
