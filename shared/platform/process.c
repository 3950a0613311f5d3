/* Child processes. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "platform/clock.h"
#include "platform/disk.h"

enum { POLL_MS = 100, READ_BYTES = 16 << 10, CANNOT_RUN = 127, SIGNALLED = 128 };

typedef struct job {
    pid_t process;
    int64_t started_ns;
    bool over;
    tac_buffer output;
    tac_job_result result;
} job;

typedef struct pool {
    const tac_jobs_desc *desc;
    job *jobs;
    int32_t started, running, over;
    /* By slot. An empty one's descriptor is -1. */
    struct pollfd *pipes;
    int32_t *job_numbers;
    tac_job_progress *progress; /* shared with the children */
} pool;

_Noreturn static void be_child(const pool *p, int32_t slot, int descriptor)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    tac_buffer output = {0};
    int status = p->desc->work(p->desc->context, p->started, &p->progress[slot], &output);
    tac_descriptor_write(descriptor, tac_buffer_bytes(&output));
    _exit(status);
}

/* Sets errno if it fails. */
static bool start(pool *p, int32_t slot)
{
    int ends[2];
    if (pipe(ends) != 0) return false;
    p->progress[slot].done = p->progress[slot].total = 0;
    fflush(NULL);
    pid_t process = fork();
    if (!process) be_child(p, slot, ends[1]);
    int cause = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        errno = cause;
        return false;
    }
    p->pipes[slot] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    p->job_numbers[slot] = p->started;
    p->jobs[p->started++] = (job){process, tac_clock_ns()};
    p->running++;
    return true;
}

static int wait_for(pid_t process)
{
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

static void tend(pool *p, int32_t slot)
{
    job *j = &p->jobs[p->job_numbers[slot]];
    j->result.duration_ns = tac_clock_ns() - j->started_ns;
    if (p->pipes[slot].revents) {
        ssize_t got =
            read(p->pipes[slot].fd, tac_buffer_reserve(&j->output, READ_BYTES), READ_BYTES);
        j->output.size += got > 0 ? (size_t)got : 0;
        if (got > 0 || (got < 0 && errno == EINTR)) return;
    } else {
        j->result.timed_out = p->desc->timeout_ns && j->result.duration_ns > p->desc->timeout_ns;
        if (!j->result.timed_out) return;
        kill(j->process, SIGKILL);
    }
    int status = wait_for(j->process);
    j->result.status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
    if (WIFSIGNALED(status) && !j->result.timed_out) j->result.crash = strsignal(WTERMSIG(status));
    j->result.done = p->progress[slot].done;
    j->over = true;
    close(p->pipes[slot].fd);
    p->pipes[slot].fd = -1;
    p->running--;
    p->over++;
}

static void hand_over(const tac_jobs_desc *desc, int32_t number, job *j)
{
    j->result.output = tac_buffer_bytes(&j->output);
    desc->finished(desc->context, number, &j->result);
    tac_buffer_free(&j->output);
}

static bool run_pool(pool *p, int32_t slots)
{
    for (int32_t handed = 0; handed < p->desc->count;) {
        for (int32_t slot = 0; slot < slots && p->started < p->desc->count; slot++)
            if (p->pipes[slot].fd < 0 && !start(p, slot) && !p->running) return false;
        if (poll(p->pipes, (nfds_t)slots, POLL_MS) < 0) continue;

        int64_t partial = 0;
        for (int32_t slot = 0; slot < slots; slot++) {
            if (p->pipes[slot].fd >= 0) tend(p, slot);
            int32_t total = p->progress[slot].total;
            if (p->pipes[slot].fd >= 0 && total)
                partial += 1000 * (int64_t)p->progress[slot].done / total;
        }
        for (; handed < p->started && p->jobs[handed].over; handed++)
            hand_over(p->desc, handed, &p->jobs[handed]);
        p->desc->waiting(p->desc->context, 1000 * (int64_t)p->over + partial);
    }
    return true;
}

static void run_here(const tac_jobs_desc *desc)
{
    for (int32_t number = 0; number < desc->count; number++) {
        job j = {.started_ns = tac_clock_ns()};
        j.result.status = desc->work(desc->context, number, &(tac_job_progress){0}, &j.output);
        j.result.duration_ns = tac_clock_ns() - j.started_ns;
        hand_over(desc, number, &j);
    }
}

bool tac_jobs_run(const tac_jobs_desc *desc, tac_error *error)
{
    int32_t slots = tac_min(desc->parallel, desc->count);
    if (!slots) {
        run_here(desc);
        return true;
    }
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, no status could be had */
    size_t shared_size = (size_t)slots * sizeof(tac_job_progress);
    pool p = {desc, tac_allocate((size_t)desc->count, sizeof(job)),
              .pipes = tac_allocate((size_t)slots, sizeof(struct pollfd)),
              .job_numbers = tac_allocate((size_t)slots, sizeof(int32_t)),
              .progress = mmap(NULL, shared_size, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    for (int32_t slot = 0; slot < slots; slot++) p.pipes[slot].fd = -1;
    bool mapped = p.progress != MAP_FAILED; /* NOLINT(performance-no-int-to-ptr) */
    bool ran = (mapped && run_pool(&p, slots)) ||
               TAC_FAIL(error, TAC_ERROR_DISK, "cannot start a process: %s", strerror(errno));
    if (mapped) munmap(p.progress, shared_size);
    free(p.job_numbers);
    free(p.pipes);
    free(p.jobs);
    return ran;
}

int tac_shell_run(const char *command, const char *argument)
{
    tac_buffer script = {0};
    tac_buffer_print(&script, "%s \"$1\"", command);
    const char *text = tac_buffer_text(&script);
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    pid_t process = fork();
    if (!process) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        int nothing = open("/dev/null", O_RDWR);
        for (int stream = 0; nothing >= 0 && stream <= STDERR_FILENO; stream++)
            dup2(nothing, stream);
        execl("/bin/sh", "sh", "-c", text, "sh", argument, (char *)NULL);
        _exit(CANNOT_RUN);
    }
    tac_buffer_free(&script);
    if (process < 0) return CANNOT_RUN;
    int status = wait_for(process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

bool tac_stream_is_terminal(int stream)
{
    const char *kind = getenv("TERM");
    return isatty(stream) && !(kind && !strcmp(kind, "dumb"));
}

int32_t tac_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > 1024 ? 1024 : (int32_t)count;
}
