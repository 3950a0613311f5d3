/* Stop signals. They are blocked and then collected, which needs no handler and no global. */
#include "platform/signals.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

static sigset_t stop_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    /* nohup ignores SIGHUP. Blocking it would undo that, since a blocked signal stays pending. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);
    return set;
}

void tac_stop_signals_catch(void)
{
    sigset_t set = stop_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    /* A shell starts a background job with SIGINT ignored, and such a signal may be discarded. */
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
}

bool tac_stop_signal_poll(void)
{
    sigset_t set = stop_signals();
    return sigtimedwait(&set, NULL, &(struct timespec){0}) > 0;
}
