/* Getting a last word in when the process crashes. There is one watch for the whole process. */
#ifndef TAC_PLATFORM_CRASH_H
#define TAC_PLATFORM_CRASH_H

#include <tactus/base.h>

typedef struct tac_crash_watch tac_crash_watch;

/* If this thread crashes while the watch is armed, `handle` is called from a signal handler, and
 * the crash then takes its usual course. NULL if another watch exists; the rest accept that. */
tac_crash_watch *tac_crash_watch_create(void (*handle)(void *context), void *context);
void tac_crash_watch_arm(tac_crash_watch *watch, bool armed);
void tac_crash_watch_destroy(tac_crash_watch *watch);

#endif
