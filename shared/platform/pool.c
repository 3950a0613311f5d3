/* A pool of threads for jobs that last microseconds.
 *
 * Each thread starts on its own range of a job's pieces, so that it meets the same rows from one
 * job to the next and finds them in its cache. A thread that finishes its range steals from the
 * others, so one that is slow to wake delays nobody. Between jobs a thread spins briefly, and then
 * sleeps. */
#include <tactus/pool.h>

#include <stdalign.h>
#include <stdatomic.h>

#include "base/share.h"
#include "platform/clock.h"
#include "platform/machine.h"
#include "platform/thread.h"

enum {
    GRAIN = 16384,      /* at half this, two threads were sometimes slower than one */
    EAGER_SPINS = 1024, /* after this many, a spinning thread yields on each spin */
    AWAKE_NS = 300000,  /* how long it spins: longer than most gaps within a tick */
};

typedef struct pool pool;

typedef struct worker {
    alignas(64) atomic_uint pieces; /* low 16 bits: the next piece to claim; high: the end */
    pool *pool;
    tac_thread *thread;
} worker;

struct pool {
    tac_host host;
    worker *workers; /* the caller is the first */
    int32_t started; /* running threads, counting the caller's; 0 until the first job */

    /* A thread reads these only while it holds a piece, and so never while they change. */
    tac_job *job;
    void *data;

    atomic_int unfinished, sleepers;
    atomic_uint jobs; /* counts the jobs so far; a change wakes the threads */
    atomic_bool closing;
    tac_mutex *lock;
    tac_condition *woken;
};

static int32_t claim(worker *owner)
{
    unsigned pieces = atomic_load(&owner->pieces);
    while ((pieces & 0xffff) < pieces >> 16)
        if (atomic_compare_exchange_weak(&owner->pieces, &pieces, pieces + 1))
            return (int32_t)(pieces & 0xffff);
    return -1;
}

static void work(pool *p, int32_t own)
{
    for (int32_t i = 0; i < p->host.threads; i++) {
        worker *owner = &p->workers[(own + i) % p->host.threads];
        for (int32_t piece = claim(owner); piece >= 0; piece = claim(owner)) {
            p->job(p->data, piece);
            atomic_fetch_sub(&p->unfinished, 1);
        }
    }
}

static void spin(int64_t spins)
{
    if (spins >= EAGER_SPINS) tac_thread_yield();
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}

static void await_job(pool *p, unsigned seen)
{
    int64_t sleep_at_ns = tac_clock_ns() + AWAKE_NS;
    for (int64_t spins = 0; spins < EAGER_SPINS || tac_clock_ns() < sleep_at_ns; spins++) {
        if (atomic_load(&p->jobs) != seen) return;
        spin(spins);
    }
    tac_mutex_lock(p->lock);
    atomic_fetch_add(&p->sleepers, 1);
    while (atomic_load(&p->jobs) == seen) tac_condition_wait(p->woken, p->lock);
    atomic_fetch_sub(&p->sleepers, 1);
    tac_mutex_unlock(p->lock);
}

static void run_thread(void *argument)
{
    worker *self = argument;
    pool *p = self->pool;
    for (unsigned seen = atomic_load(&p->jobs); !atomic_load(&p->closing);
         seen = atomic_load(&p->jobs)) {
        work(p, (int32_t)(self - p->workers));
        await_job(p, seen);
    }
}

static void wake_threads(pool *p)
{
    atomic_fetch_add(&p->jobs, 1);
    if (!atomic_load(&p->sleepers)) return;
    tac_mutex_lock(p->lock);
    tac_condition_broadcast(p->woken);
    tac_mutex_unlock(p->lock);
}

static void start_threads(pool *p)
{
    for (p->started = 1; p->started < p->host.threads; p->started++) {
        worker *next = &p->workers[p->started];
        next->pool = p;
        next->thread = tac_thread_start(run_thread, next, NULL);
        if (!next->thread) return;
    }
}

static void run(void *context, tac_job *job, void *data, int32_t pieces)
{
    pool *p = context;
    if (!p->started) start_threads(p);
    p->job = job;
    p->data = data;
    atomic_store(&p->unfinished, pieces);
    for (int32_t i = 0, takers = tac_min(pieces, p->host.threads); i < takers; i++) {
        tac_range own = tac_share_of(pieces, 1, i, takers);
        atomic_store(&p->workers[i].pieces, (unsigned)own.end << 16 | (unsigned)own.first);
    }
    wake_threads(p);
    work(p, 0);
    for (int64_t spins = 0; atomic_load(&p->unfinished); spins++) spin(spins);
}

tac_host *tac_pool_create(int32_t threads)
{
    pool *p = TAC_NEW(pool);
    p->host = (tac_host){tac_min(tac_max(threads, 1), TAC_MAX_PIECES), GRAIN, run,
                         tac_memory_prefer_large_pages, p};
    p->workers = tac_allocate_aligned((size_t)p->host.threads, sizeof(worker));
    p->lock = tac_mutex_create();
    p->woken = tac_condition_create();
    return &p->host;
}

void tac_pool_destroy(tac_host *host)
{
    if (!host) return;
    TAC_ASSERT(host->run == run);
    pool *p = host->context;
    atomic_store(&p->closing, true);
    wake_threads(p);
    for (int32_t i = 1; i < p->started; i++) tac_thread_join(p->workers[i].thread);
    tac_condition_destroy(p->woken);
    tac_mutex_destroy(p->lock);
    tac_free_aligned(p->workers);
    free(p);
}
