/* Requests to stop: Ctrl-C, a closed terminal or tac_process_terminate. */
#ifndef TAC_PLATFORM_SIGNALS_H
#define TAC_PLATFORM_SIGNALS_H

#include <tactus/base.h>

/* From now on a request to stop does not end the process, but waits for tac_stop_signal_poll. Nor
 * does writing to a closed standard output end it. Call this before any thread is started. */
void tac_stop_signals_catch(void);
/* Returns true once for each request that has come. It does not wait. Any thread may call it. */
bool tac_stop_signal_poll(void);

#endif
