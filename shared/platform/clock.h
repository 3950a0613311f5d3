/* Clocks. No time that is read here may reach a simulation's state. */
#ifndef TAC_PLATFORM_CLOCK_H
#define TAC_PLATFORM_CLOCK_H

#include "base/bytes.h"

/* A monotonic clock, with an arbitrary origin. */
int64_t tac_clock_ns(void);
/* Returns at once unless the duration is positive. A crash handler may call it. */
void tac_sleep_ns(int64_t duration_ns);

/* Appends a local date and time in strftime's `format`. `time_ns` counts from 1970, and 0 means
 * now. */
void tac_print_time(tac_buffer *out, const char *format, int64_t time_ns);

#endif
