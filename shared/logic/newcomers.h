/* Entities that a command has spawned on this tick, or has given another type.
 *
 * They are in the world at once, so that later commands see them. But a component that is new to an
 * entity takes its first turn on the next tick, as it does after any other spawn. So it is switched
 * off for the length of its turn on this one. */
#ifndef TAC_LOGIC_NEWCOMERS_H
#define TAC_LOGIC_NEWCOMERS_H

#include "logic/run.h"

/* On one type, once the component's rule has been evaluated. */
void tac_newcomers_hold(tac_run *run, int32_t component, int32_t type);
/* On every type, once it has had its turn: each switch is put back as it started. */
void tac_newcomers_release(tac_run *run, int32_t component);

#endif
