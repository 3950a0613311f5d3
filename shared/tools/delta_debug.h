/* Delta debugging: making a failing list of commands as small as it will go. */
#ifndef TAC_TOOLS_DELTA_DEBUG_H
#define TAC_TOOLS_DELTA_DEBUG_H

#include "base/memory.h"
#include <tactus/command.h>

typedef struct tac_timed_command {
    int32_t tick;
    tac_command command;
} tac_timed_command;

/* A match to test. Its commands are in order, and their ticks are above `first_tick` and at most
 * `last_tick`. */
typedef struct tac_case {
    TAC_ARRAY(tac_timed_command) commands;
    int32_t first_tick, last_tick;
    tac_arena units;
} tac_case;

/* Returns whether the case still fails. It may lower `*last_tick` to the tick at which it does. */
typedef bool tac_case_fails(void *context, const tac_case *test_case, int32_t *last_tick);

/* Removes commands, units and ticks from a case that fails, until removing any one more would make
 * it pass. */
void tac_case_shrink(tac_case *test_case, tac_case_fails *fails, void *context);

#endif
