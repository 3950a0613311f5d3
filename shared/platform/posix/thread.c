/* Threads, over pthreads. */
#include "platform/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/memory.h"
#include "platform/clock.h"

struct tac_thread {
    pthread_t id;
    void (*run)(void *context);
    void *context;
    atomic_int references; /* the owner has one, and the thread has one until it returns */
};

struct tac_mutex {
    pthread_mutex_t native;
};

struct tac_condition {
    pthread_cond_t native;
};

static void release(tac_thread *thread)
{
    if (atomic_fetch_sub(&thread->references, 1) == 1) free(thread);
}

/* This does not call the allocator before `run`, because glibc would then reserve 64 MiB of address
 * space for a thread that may never need it. */
static void *enter(void *argument)
{
    tac_thread *thread = argument;
    thread->run(thread->context);
    release(thread);
    return NULL;
}

tac_thread *tac_thread_start(void (*run)(void *context), void *context, tac_error *error)
{
    TAC_ASSERT(run);
    tac_thread *thread = TAC_NEW(tac_thread);
    thread->run = run;
    thread->context = context;
    atomic_init(&thread->references, 2);
    /* A thread inherits its creator's signal mask. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&thread->id, NULL, enter, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!cause) return thread;
    tac_error_set(error, TAC_ERROR_DISK, "%s", strerror(cause));
    free(thread);
    return NULL;
}

void tac_thread_join(tac_thread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}

void tac_thread_detach(tac_thread *thread)
{
    pthread_detach(thread->id);
    release(thread);
}

void tac_thread_yield(void) { sched_yield(); }

tac_mutex *tac_mutex_create(void)
{
    tac_mutex *mutex = TAC_NEW(tac_mutex);
    pthread_mutex_init(&mutex->native, NULL);
    return mutex;
}

void tac_mutex_destroy(tac_mutex *mutex)
{
    pthread_mutex_destroy(&mutex->native);
    free(mutex);
}

void tac_mutex_lock(tac_mutex *mutex) { pthread_mutex_lock(&mutex->native); }
void tac_mutex_unlock(tac_mutex *mutex) { pthread_mutex_unlock(&mutex->native); }

tac_condition *tac_condition_create(void)
{
    tac_condition *condition = TAC_NEW(tac_condition);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition->native, &attributes);
    pthread_condattr_destroy(&attributes);
    return condition;
}

void tac_condition_destroy(tac_condition *condition)
{
    pthread_cond_destroy(&condition->native);
    free(condition);
}

void tac_condition_wait(tac_condition *condition, tac_mutex *mutex)
{
    pthread_cond_wait(&condition->native, &mutex->native);
}

void tac_condition_wait_for(tac_condition *condition, tac_mutex *mutex, int64_t duration_ns)
{
    int64_t until_ns = tac_clock_ns() + duration_ns;
    struct timespec until = {(time_t)(until_ns / TAC_SECONDS(1)),
                             (long)(until_ns % TAC_SECONDS(1))};
    pthread_cond_timedwait(&condition->native, &mutex->native, &until);
}

void tac_condition_broadcast(tac_condition *condition)
{
    pthread_cond_broadcast(&condition->native);
}
