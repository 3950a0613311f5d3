/* Ctrl-C and its like, as something to ask about between ticks. */
#ifndef TAC_PLATFORM_SIGNALS_H
#define TAC_PLATFORM_SIGNALS_H

#include <pthread.h>

#include <tactus/base.h>

/* From now on SIGINT, SIGTERM and SIGHUP wait to be asked about, and a closed standard output does
 * not end the process. Call it before any thread is started, so that they all inherit this. */
void tac_stop_signals_hold(void);
/* True once for each that has come. */
bool tac_stop_signal_taken(void);

/* Starts a thread that takes no signal. Returns 0, or an errno. */
int tac_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
