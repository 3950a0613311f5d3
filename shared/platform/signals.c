/* Stop signals. They are blocked and then collected, which needs no handler and no global. */
#include "platform/signals.h"

#include <signal.h>
#include <time.h>

static sigset_t stop_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    /* A hang-up that is ignored, as under nohup, would still be kept if it were blocked. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);
    return set;
}

void tac_stop_signals_hold(void)
{
    sigset_t set = stop_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    /* A shell starts a background job with SIGINT ignored, and such a signal may be discarded. */
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
}

bool tac_stop_signal_taken(void)
{
    sigset_t set = stop_signals();
    return sigtimedwait(&set, NULL, &(struct timespec){0}) > 0;
}

int tac_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause;
}
