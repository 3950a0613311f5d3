/* The functions that answer a game's reachable(), which the loader gives to logic/. */
#ifndef TAC_NAV_REACH_H
#define TAC_NAV_REACH_H

#include "logic/reach.h"

extern const tac_reach_class tac_nav_reach;

#endif
