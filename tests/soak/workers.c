/* Each worker is a forked process, which takes the next seed from memory that they all share. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "workers.h"

#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANG_SECONDS = 200 }; /* of processor time, for one seed */

typedef struct worker {
    pid_t process;
    bool is_playing;
    uint64_t seed;
    tally tally;
} worker;

typedef struct shared_memory {
    atomic_llong taken; /* how many seeds have been taken */
    atomic_bool has_failed;
    worker workers[];
} shared_memory;

static void work(const seed_range *range, shared_memory *shared, worker *self)
{
    while (range->goes_on || !shared->has_failed) {
        long long index = shared->taken++;
        if (index >= range->count) return;
        self->seed = range->first + (uint64_t)index;
        self->is_playing = true;
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {HANG_SECONDS}}, NULL);
        bool passed = range->play(range->context, self->seed, &self->tally.totals);
        self->is_playing = false;
        ++*(passed ? &self->tally.passed : &self->tally.failed);
        if (!passed) shared->has_failed = true;
    }
}

static void start(const seed_range *range, shared_memory *shared, worker *self)
{
    fflush(stdout);
    pid_t process = fork();
    TAC_ASSERT(process >= 0);
    if (!process) {
        work(range, shared, self);
        exit(0); /* a sanitizer looks for leaks here */
    }
    self->process = process;
}

static void note_death(const seed_range *range, shared_memory *shared, worker *dead, int status)
{
    dead->tally.failed++;
    shared->has_failed = true;
    if (!dead->is_playing) {
        puts("a worker FAILED as it exited");
        return;
    }
    bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGVTALRM;
    printf("seed %" PRIu64 " FAILED with a %s\n", dead->seed, hung ? "hang" : "crash");
    dead->is_playing = false;
    start(range, shared, dead);
}

tally play_in_workers(const seed_range *range)
{
    size_t size = sizeof(shared_memory) + (size_t)range->jobs * sizeof(worker);
    shared_memory *shared =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    TAC_ASSERT(shared != MAP_FAILED);
    worker *end = shared->workers + range->jobs;
    for (worker *w = shared->workers; w < end; w++) start(range, shared, w);
    int status = 0;
    for (pid_t ended; (ended = wait(&status)) > 0;)
        for (worker *w = shared->workers; w < end; w++)
            if (w->process == ended && status) note_death(range, shared, w, status);

    tally sum = {0};
    for (const worker *w = shared->workers; w < end; w++) {
#define ADD_COUNTER(name) sum.totals.name += w->tally.totals.name;
        COUNTERS(ADD_COUNTER)
        sum.passed += w->tally.passed;
        sum.failed += w->tally.failed;
    }
    munmap(shared, size);
    return sum;
}
