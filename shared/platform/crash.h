/* Running a function when the process crashes, so that it can save what would be lost. */
#ifndef TAC_PLATFORM_CRASH_H
#define TAC_PLATFORM_CRASH_H

#include <tactus/base.h>

typedef struct tac_crash_handler tac_crash_handler;

/* If the calling thread crashes while the handler is armed, `handle` is called once, and the
 * process then dies as it would have. `handle` must not allocate or take a lock. A process has at
 * most one handler, so this returns NULL if there is one already. The other functions accept NULL.
 */
tac_crash_handler *tac_crash_handler_create(void (*handle)(void *context), void *context);
/* A new handler is not armed. This makes no system call, so it may be called on every tick. */
void tac_crash_handler_arm(tac_crash_handler *handler, bool armed);
void tac_crash_handler_destroy(tac_crash_handler *handler);

#endif
