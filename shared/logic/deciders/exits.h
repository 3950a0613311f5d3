/* Stops the deciders of entities that are about to be removed, or to become a type that lacks them.
 * Their tasks then exit, and their reservations are released. */
#ifndef TAC_LOGIC_DECIDERS_EXITS_H
#define TAC_LOGIC_DECIDERS_EXITS_H

#include "logic/rules.h"

/* An entity that is about to be removed, or to become another type. */
typedef struct tac_departure {
    int32_t type, row;
    int32_t becomes; /* the new type, or 0 for a removal */
} tac_departure;

/* Fills in the rules' `exits`, once each decider's `has_exits` is known. */
void tac_exits_analyse(tac_rules *rules, tac_arena *arena);

/* Stops the deciders for the queued removals and changes of type, and for any more that the exits
 * queue. The run must have been flushed. With `direct`, the exits' writes apply at once, as a
 * command's do. Otherwise each decider's exits run as a component does. */
void tac_exits_run(tac_run *run, bool direct);

#endif
