/* A pool of threads for jobs that last microseconds.
 *
 * Each thread has its own run of a job's pieces, so that it meets the same rows from one job to the
 * next and finds them in its cache. One that runs out takes the others', so a thread that is slow
 * to wake holds nobody up. Between jobs a thread spins for a moment, and then sleeps. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/share.h"
#include "platform/clock.h"
#include "platform/signals.h"
#include <tactus/pool.h>

enum {
    GRAIN = 16384,      /* at half this, two threads were sometimes slower than one */
    EAGER_SPINS = 1024, /* before a waiting thread starts to offer its core to others */
    AWAKE_NS = 300000,  /* longer than most of the gaps within a tick */
    LARGE_PAGE = 2 << 20,
};

typedef struct pool pool;

typedef struct worker {
    alignas(64) atomic_uint pieces; /* the next that is unclaimed, and above it, the end */
    pool *pool;
    pthread_t thread;
} worker;

struct pool {
    tac_host host;
    worker *workers; /* the caller is the first */
    int32_t started; /* threads, the caller's too; 0 until the first job */

    /* Read only by a thread that holds a piece, and so never while they change. */
    tac_job *job;
    void *data;

    atomic_int unfinished, sleepers;
    atomic_uint jobs; /* how many there have been */
    atomic_bool closing;
    pthread_mutex_t lock;
    pthread_cond_t woken;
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

static void relax(int64_t spins)
{
    if (spins >= EAGER_SPINS) sched_yield();
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}

static void await_job(pool *p, unsigned seen)
{
    int64_t bedtime = tac_clock_ns() + AWAKE_NS;
    for (int64_t spins = 0; spins < EAGER_SPINS || tac_clock_ns() < bedtime; spins++) {
        if (atomic_load(&p->jobs) != seen) return;
        relax(spins);
    }
    pthread_mutex_lock(&p->lock);
    atomic_fetch_add(&p->sleepers, 1);
    while (atomic_load(&p->jobs) == seen) pthread_cond_wait(&p->woken, &p->lock);
    atomic_fetch_sub(&p->sleepers, 1);
    pthread_mutex_unlock(&p->lock);
}

static void *run_thread(void *argument)
{
    worker *self = argument;
    pool *p = self->pool;
    for (unsigned seen = atomic_load(&p->jobs); !atomic_load(&p->closing);
         seen = atomic_load(&p->jobs)) {
        work(p, (int32_t)(self - p->workers));
        await_job(p, seen);
    }
    return NULL;
}

static void announce(pool *p)
{
    atomic_fetch_add(&p->jobs, 1);
    if (!atomic_load(&p->sleepers)) return;
    pthread_mutex_lock(&p->lock);
    pthread_cond_broadcast(&p->woken);
    pthread_mutex_unlock(&p->lock);
}

static void start_threads(pool *p)
{
    for (p->started = 1; p->started < p->host.threads; p->started++) {
        worker *next = &p->workers[p->started];
        next->pool = p;
        if (tac_thread_start(&next->thread, run_thread, next)) return;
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
        tac_stretch own = tac_share_of(pieces, 1, i, takers);
        atomic_store(&p->workers[i].pieces, (unsigned)own.end << 16 | (unsigned)own.first);
    }
    announce(p);
    work(p, 0);
    for (int64_t spins = 0; atomic_load(&p->unfinished); spins++) relax(spins);
}

static void will_fill(void *memory, size_t size)
{
    size_t lead = -(uintptr_t)memory % LARGE_PAGE;
    if (size < lead + LARGE_PAGE) return;
#ifdef MADV_HUGEPAGE
    madvise((char *)memory + lead, (size - lead) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
}

tac_host *tac_pool_create(int32_t threads)
{
    pool *p = TAC_NEW(pool);
    p->host = (tac_host){tac_min(tac_max(threads, 1), TAC_MAX_PIECES), GRAIN, run, will_fill, p};
    p->workers = tac_allocate_aligned((size_t)p->host.threads, sizeof(worker));
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->woken, NULL);
    return &p->host;
}

void tac_pool_destroy(tac_host *host)
{
    if (!host) return;
    pool *p = host->context;
    atomic_store(&p->closing, true);
    announce(p);
    for (int32_t i = 1; i < p->started; i++) pthread_join(p->workers[i].thread, NULL);
    pthread_cond_destroy(&p->woken);
    pthread_mutex_destroy(&p->lock);
    tac_free_aligned(p->workers);
    free(p);
}
