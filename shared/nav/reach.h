/* The navigator's answers to reachable(). */
#ifndef TAC_NAV_REACH_H
#define TAC_NAV_REACH_H

#include "logic/reach.h"

extern const tac_reach_class tac_nav_reach;

#endif
