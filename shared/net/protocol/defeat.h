/* How any game can say that a seat is out of the match. */
#ifndef TAC_NET_PROTOCOL_DEFEAT_H
#define TAC_NET_PROTOCOL_DEFEAT_H

#include "world/world.h"

/* Returns whether the seat's entity has been removed, or has a true bool field named `defeated`. */
bool tac_is_defeated(const tac_world *world, int32_t seat);

#endif
