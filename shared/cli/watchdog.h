/* A thread that watches a program's match for a tick that hangs, and collects its stop signals.
 *
 * After three seconds in one tick it names the component and the line, and has that tick's commands
 * written to the replay. If the program does not answer a stop signal, it says what the program is
 * waiting for. If the program does not answer a second one, it ends the process with status 3. */
#ifndef TAC_CLI_WATCHDOG_H
#define TAC_CLI_WATCHDOG_H

#include "cli/recording.h"

typedef struct tac_watchdog_desc {
    /* It calls tac_stop_signals_catch, so create it before any other thread. Otherwise a signal
     * ends the process as usual. */
    bool catches_signals;
    bool json; /* it prints a `hang` event as well as its warning */
} tac_watchdog_desc;

typedef struct tac_watchdog tac_watchdog;

/* If the system refuses the thread, the watchdog still counts signals. */
tac_watchdog *tac_watchdog_create(tac_watchdog_desc desc);
/* Destroy the matches that it has watched first. NULL does nothing. */
void tac_watchdog_destroy(tac_watchdog *watchdog);

/* Watches this match in place of any other, until the match is finished or destroyed. Either of the
 * last two may be NULL. Call it again before finishing the recording. */
void tac_watchdog_watch(tac_watchdog *watchdog, tac_match *match, tac_recording *recording);
/* Returns how many stop signals have come, which answers them. It is cheap enough for every tick.
 */
int32_t tac_watchdog_stop_signals(tac_watchdog *watchdog);

#endif
