/* Corrupting a seat's copy of the world on purpose, to exercise desync detection and repair. */
#ifndef TAC_NET_CLIENT_FAULT_H
#define TAC_NET_CLIENT_FAULT_H

#include "world/view_filter.h"
#include <tactus/net.h>

/* A function that a seat calls whenever its copy has changed, just before it checks the hash. */
typedef void tac_tamperer(void *context, tac_world *world, tac_view_filter visibility);
/* Tests use this to plant faults of their own. Programs have tac_seat_plant_fault. */
void tac_seat_set_tamperer(tac_seat *seat, tac_tamperer *tamperer, void *context);

/* A tac_tamperer whose context is a tac_fault, with `tick` set and the rest zero. Once, at or after
 * that tick, it flips the lowest bit of a value that the client can see. It prefers an entity's
 * value to the world's own. */
void tac_fault_plant(void *context, tac_world *world, tac_view_filter visibility);

#endif
