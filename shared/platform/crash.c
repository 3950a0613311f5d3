/* Handling the signals of a crash. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/crash.h"

#include <signal.h>
#include <stdatomic.h>

#include "base/memory.h"

static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

enum { SIGNAL_COUNT = TAC_COUNT(fatal_signals), STACK_BYTES = 256 << 10 };

struct tac_crash_watch {
    void (*handle)(void *context);
    void *context;
    atomic_bool armed;
    struct sigaction before[SIGNAL_COUNT];
    stack_t stack_before;
    char stack[STACK_BYTES]; /* the handler's own, since the crash may be a stack overflow */
};

/* A signal handler takes no context, so it finds the watch here. */
static tac_crash_watch *_Atomic current; /* NOLINT(*-avoid-non-const-global-variables) */

static void restore_handlers(const tac_crash_watch *watch)
{
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(fatal_signals[i], &watch->before[i], NULL);
}

static void on_crash(int number)
{
    tac_crash_watch *watch = current;
    restore_handlers(watch);
    if (atomic_exchange(&watch->armed, false)) watch->handle(watch->context);
    raise(number); /* blocked until this returns, so a core dump shows the place of the fault */
}

tac_crash_watch *tac_crash_watch_create(void (*handle)(void *context), void *context)
{
    if (current) return NULL;
    tac_crash_watch *watch = TAC_NEW(tac_crash_watch);
    watch->handle = handle;
    watch->context = context;
    current = watch;
    sigaltstack(&(stack_t){.ss_sp = watch->stack, .ss_size = STACK_BYTES}, &watch->stack_before);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(fatal_signals[i], &action, &watch->before[i]);
    return watch;
}

void tac_crash_watch_arm(tac_crash_watch *watch, bool armed)
{
    if (watch) watch->armed = armed;
}

void tac_crash_watch_destroy(tac_crash_watch *watch)
{
    if (!watch) return;
    restore_handlers(watch);
    sigaltstack(&watch->stack_before, NULL);
    current = NULL;
    free(watch);
}
