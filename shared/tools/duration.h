/* Printing a length of game time. */
#ifndef TAC_TOOLS_DURATION_H
#define TAC_TOOLS_DURATION_H

#include "base/bytes.h"

/* Appends a number of ticks as "1:02:03.5" or "2:03.5". */
static inline void tac_duration_print(tac_buffer *out, int32_t ticks, int32_t tick_rate)
{
    int32_t seconds = ticks / tick_rate;
    if (seconds >= 3600)
        tac_buffer_print(out, "%d:%02d", seconds / 3600, seconds / 60 % 60);
    else
        tac_buffer_print(out, "%d", seconds / 60);
    tac_buffer_print(out, ":%02d.%d", seconds % 60, ticks % tick_rate * 10 / tick_rate);
}

#endif
