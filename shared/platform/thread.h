/* Threads, mutexes and condition variables. */
#ifndef TAC_PLATFORM_THREAD_H
#define TAC_PLATFORM_THREAD_H

#include <tactus/base.h>

typedef struct tac_thread tac_thread;
typedef struct tac_mutex tac_mutex;
typedef struct tac_condition tac_condition;

/* Calls `run` on a new thread, which receives no signals. Returns NULL, with the system's reason as
 * the message, if the system refuses. Release the thread by joining it or detaching it. */
tac_thread *tac_thread_start(void (*run)(void *context), void *context, tac_error *error);
/* Waits for the thread to return, and frees the handle. */
void tac_thread_join(tac_thread *thread);
/* Frees the handle, and lets the thread run on. */
void tac_thread_detach(tac_thread *thread);
/* Offers the caller's processor to another thread. */
void tac_thread_yield(void);

/* The mutex is not recursive. */
tac_mutex *tac_mutex_create(void);
void tac_mutex_destroy(tac_mutex *mutex);
void tac_mutex_lock(tac_mutex *mutex);
void tac_mutex_unlock(tac_mutex *mutex);

tac_condition *tac_condition_create(void);
void tac_condition_destroy(tac_condition *condition);
/* Releases the caller's mutex while it waits. It may return without a broadcast. */
void tac_condition_wait(tac_condition *condition, tac_mutex *mutex);
/* Does the same, for at most this long. */
void tac_condition_wait_for(tac_condition *condition, tac_mutex *mutex, int64_t duration_ns);
void tac_condition_broadcast(tac_condition *condition);

#endif
