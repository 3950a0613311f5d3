/* A game in which everything keeps changing: spawns, removals, lists, switches, private fields,
 * writes to others and the world's own state. It takes 2 seats or more. */
#ifndef TESTS_SUPPORT_CHURN_H
#define TESTS_SUPPORT_CHURN_H

#include "game.h"

tac_content *load_churn(void);

#endif
