/* Handling the signals of a crash. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/crash.h"

#include <signal.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"

static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

enum { SIGNAL_COUNT = TAC_COUNT(fatal_signals), STACK_BYTES = 256 << 10 };

struct tac_crash_handler {
    void (*handle)(void *context);
    void *context;
    atomic_bool armed;
    struct sigaction before[SIGNAL_COUNT];
    stack_t stack_before;
    char stack[STACK_BYTES]; /* the handler's own, since the crash may be a stack overflow */
};

/* A signal handler takes no context, so on_crash finds its own here. */
static tac_crash_handler *_Atomic current; /* NOLINT(*-avoid-non-const-global-variables) */

static void restore_handlers(const tac_crash_handler *handler)
{
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(fatal_signals[i], &handler->before[i], NULL);
}

static void on_crash(int number)
{
    tac_crash_handler *handler = current;
    restore_handlers(handler);
    if (atomic_exchange(&handler->armed, false)) handler->handle(handler->context);
    /* The signal is blocked until this returns, so a core dump shows the place of the fault. */
    raise(number);
}

tac_crash_handler *tac_crash_handler_create(void (*handle)(void *context), void *context)
{
    TAC_ASSERT(handle);
    if (current) return NULL;
    tac_crash_handler *handler = TAC_NEW(tac_crash_handler);
    handler->handle = handle;
    handler->context = context;
    current = handler;
    sigaltstack(&(stack_t){.ss_sp = handler->stack, .ss_size = STACK_BYTES},
                &handler->stack_before);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(fatal_signals[i], &action, &handler->before[i]);
    return handler;
}

void tac_crash_handler_arm(tac_crash_handler *handler, bool armed)
{
    if (handler) handler->armed = armed;
}

void tac_crash_handler_destroy(tac_crash_handler *handler)
{
    if (!handler) return;
    TAC_ASSERT(handler == current);
    restore_handlers(handler);
    sigaltstack(&handler->stack_before, NULL);
    current = NULL;
    free(handler);
}
