/* Time, and other things that differ from run to run. None of it may reach a simulation's state. */
#ifndef TAC_PLATFORM_CLOCK_H
#define TAC_PLATFORM_CLOCK_H

#include <tactus/base.h>

/* Never goes back. */
int64_t tac_clock_ns(void);
void tac_sleep_ns(int64_t duration_ns);
/* Terminated, and perhaps cut short. */
void tac_machine_name(char *out, size_t size);

#endif
