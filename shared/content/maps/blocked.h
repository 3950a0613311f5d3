/* The function blocked(x, y), as an expression that reads the world's Terrain. */
#ifndef TAC_CONTENT_MAPS_BLOCKED_H
#define TAC_CONTENT_MAPS_BLOCKED_H

#include "content/syntax.h"

/* True in a blocked cell and off the map, and false everywhere if there is no map. */
tac_term tac_blocked_term(tac_parser *parser, tac_term x, tac_term y, tac_spot spot);

#endif
