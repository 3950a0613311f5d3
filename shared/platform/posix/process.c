/* Child processes, over posix_spawn and pipes. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/memory.h"
#include "platform/clock.h"
#include "platform/posix/descriptor.h"

/* Holds the numbers of a worker's two descriptors, as "INPUT,OUTPUT". */
#define WORKER_VARIABLE "TACTUS_WORKER_PIPES"

enum {
    CLOSED_DESCRIPTORS = 256, /* those below this are checked for leaking into a child */
    INPUT_PIPE_BYTES = 1 << 20,
    READ_BYTES = 64 << 10,
    EXIT_POLL_NS = 5000000,
    SIGNALLED = 128, /* a shell adds this to the number of a fatal signal */
};

struct tac_process {
    pid_t id;
    bool has_group;
    int input, output; /* this process's ends of the pipes, or -1 */
};

static bool fail_to_run(const char *program, int cause, tac_error *error)
{
    return TAC_FAIL(error, cause == ENOENT ? TAC_ERROR_NOT_FOUND : TAC_ERROR_DISK,
                    "cannot run %s: %s", program, strerror(cause));
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

/* --- Starting. */

/* Opens the child's end of a stream, and for a pipe this process's end too. */
static bool open_stream(tac_redirect redirect, bool child_reads, int *child_end, int *own_end,
                        tac_error *error)
{
    if (redirect.kind == TAC_REDIRECT_NONE) return true;
    if (redirect.kind == TAC_REDIRECT_PIPE) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return TAC_FAIL(error, TAC_ERROR_DISK, "cannot make a pipe: %s", strerror(errno));
        *child_end = ends[!child_reads];
        *own_end = ends[child_reads];
        fcntl(*own_end, F_SETFL, O_NONBLOCK);
        return true;
    }
    bool is_file = redirect.kind == TAC_REDIRECT_FILE;
    const char *path = is_file ? redirect.path : "/dev/null";
    int flags = is_file ? O_WRONLY | O_APPEND : O_RDWR;
    *child_end = open(path, flags | O_CLOEXEC);
    return *child_end >= 0 || tac_fail_to_write(error, path, errno);
}

/* This process's environment with one variable set. Release the array, alone, with free(). */
static char **environment_with(const char *variable)
{
    TAC_ARRAY(char *) all = {0};
    for (char **entry = environ; entry && *entry; entry++)
        if (!variable || strncmp(*entry, variable, strcspn(variable, "=") + 1) != 0)
            TAC_APPEND(all, *entry);
    if (variable) TAC_APPEND(all, (char *)variable);
    TAC_APPEND(all, NULL);
    return all.items;
}

/* `streams` holds the child's ends of its input, output and errors, or -1 for each. */
static void plan_descriptors(posix_spawn_file_actions_t *actions, tac_process_mode mode,
                             const int streams[3])
{
    /* A worker's pipes keep their numbers. Copying a descriptor to itself lets it be inherited. */
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            posix_spawn_file_actions_adddup2(actions, streams[i],
                                             mode == TAC_PROCESS_WORKER && i < 2 ? streams[i] : i);
    /* A process that may outlive this one must not hold its sockets open. The others keep what the
     * user's shell opened, since a path such as /dev/fd/3 may name it. */
    if (mode != TAC_PROCESS_GROUP && mode != TAC_PROCESS_DETACHED) return;
    for (int descriptor = STDERR_FILENO + 1; descriptor < CLOSED_DESCRIPTORS; descriptor++)
        if (!fcntl(descriptor, F_GETFD)) posix_spawn_file_actions_addclose(actions, descriptor);
}

static bool spawn(const tac_process_desc *desc, const int streams[3], pid_t *id, tac_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    plan_descriptors(&actions, desc->mode, streams);
    if (desc->folder) posix_spawn_file_actions_addchdir_np(&actions, desc->folder);

    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    int flags = POSIX_SPAWN_SETSIGMASK;
    if (desc->mode == TAC_PROCESS_GROUP) flags |= POSIX_SPAWN_SETPGROUP;
    if (desc->mode == TAC_PROCESS_DETACHED) flags |= POSIX_SPAWN_SETSID;
    posix_spawnattr_setflags(&attributes, (short)flags);

    char pipes[64];
    snprintf(pipes, sizeof pipes, WORKER_VARIABLE "=%d,%d", streams[0], streams[1]);
    char **environment =
        environment_with(desc->mode == TAC_PROCESS_WORKER ? pipes : desc->variable);
    const char *const shell[] = {"/bin/sh", "-c", desc->shell_command, NULL};
    const char *const *words = desc->shell_command ? shell : desc->arguments;
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, no exit status would be kept */
    int cause =
        posix_spawnp(id, words[0], &actions, &attributes, (char *const *)words, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !cause || fail_to_run(words[0], cause, error);
}

tac_process *tac_process_start(const tac_process_desc *desc, tac_error *error)
{
    bool is_worker = desc->mode == TAC_PROCESS_WORKER;
    TAC_ASSERT(desc->shell_command ? !desc->arguments : desc->arguments && *desc->arguments);
    TAC_ASSERT(desc->input.kind != TAC_REDIRECT_FILE && desc->errors.kind != TAC_REDIRECT_PIPE);
    TAC_ASSERT(!is_worker || (!desc->input.kind && !desc->output.kind && !desc->variable));
    const tac_redirect piped = {TAC_REDIRECT_PIPE};
    tac_process *process = TAC_NEW(tac_process);
    *process = (tac_process){0, desc->mode == TAC_PROCESS_GROUP, -1, -1};
    int streams[3] = {-1, -1, -1};
    bool started =
        open_stream(is_worker ? piped : desc->input, true, &streams[0], &process->input, error) &&
        open_stream(is_worker ? piped : desc->output, false, &streams[1], &process->output,
                    error) &&
        open_stream(desc->errors, false, &streams[2], &(int){-1}, error) &&
        spawn(desc, streams, &process->id, error);
    for (int i = 0; i < 3; i++) close_if_open(&streams[i]);
    if (!started) {
        tac_process_release(process);
        return NULL;
    }
#ifdef F_SETPIPE_SZ
    /* Workers can be many, and the system limits the total size of a user's pipes. */
    if (desc->input.kind == TAC_REDIRECT_PIPE)
        fcntl(process->input, F_SETPIPE_SZ, INPUT_PIPE_BYTES);
#endif
    return process;
}

void tac_process_exec(const char *const *arguments, tac_error *error)
{
    TAC_ASSERT(arguments && *arguments);
    execvp(arguments[0], (char *const *)arguments);
    fail_to_run(arguments[0], errno, error);
}

/* --- Ending. A child is reaped only when its handle is freed. Until then its id cannot go to
 * another process, so it is safe to signal. */

bool tac_process_running(tac_process *process)
{
    siginfo_t ended = {0};
    return !waitid(P_PID, (id_t)process->id, &ended, WEXITED | WNOHANG | WNOWAIT) && !ended.si_pid;
}

void tac_process_terminate(tac_process *process)
{
    if (tac_process_running(process)) kill(process->id, SIGTERM);
}

tac_process_exit tac_process_finish(tac_process *process, int32_t timeout_ms)
{
    TAC_ASSERT(timeout_ms >= TAC_WAIT_FOREVER);
    tac_process_close_input(process);
    siginfo_t ended;
    while (timeout_ms == TAC_WAIT_FOREVER &&
           waitid(P_PID, (id_t)process->id, &ended, WEXITED | WNOWAIT) && errno == EINTR)
        continue;
    int64_t deadline_ns = tac_clock_ns() + (int64_t)timeout_ms * 1000000;
    while (tac_process_running(process) && tac_clock_ns() < deadline_ns) tac_sleep_ns(EXIT_POLL_NS);
    kill(process->has_group ? -process->id : process->id, SIGKILL);
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) continue;
    process->id = 0;
    tac_process_release(process);
    if (WIFEXITED(status)) return (tac_process_exit){WEXITSTATUS(status)};
    return (tac_process_exit){SIGNALLED + WTERMSIG(status), strsignal(WTERMSIG(status))};
}

void tac_process_release(tac_process *process)
{
    if (!process) return;
    if (process->id) waitpid(process->id, NULL, WNOHANG);
    close_if_open(&process->input);
    close_if_open(&process->output);
    free(process);
}

/* --- Pipes. */

/* Writing to a pipe that has no reader raises SIGPIPE. It is blocked and discarded here, and not
 * ignored for good, so that a closed standard output still ends this process. */
static ssize_t write_without_signal(int descriptor, tac_bytes bytes)
{
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    ssize_t written = write(descriptor, bytes.data, bytes.size);
    int cause = errno;
    sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return written;
}

size_t tac_process_write(tac_process *process, tac_bytes bytes)
{
    TAC_ASSERT(process->input >= 0);
    ssize_t written = bytes.size ? write_without_signal(process->input, bytes) : 0;
    return written > 0 ? (size_t)written : 0;
}

bool tac_process_write_all(tac_process *process, tac_bytes bytes)
{
    TAC_ASSERT(process->input >= 0);
    while (bytes.size) {
        poll(&(struct pollfd){process->input, POLLOUT}, 1, -1);
        ssize_t written = write_without_signal(process->input, bytes);
        if (written < 0 && errno != EAGAIN && errno != EINTR) return false;
        if (written > 0) bytes = (tac_bytes){bytes.data + written, bytes.size - (size_t)written};
    }
    return true;
}

bool tac_process_input_drained(const tac_process *process)
{
    TAC_ASSERT(process->input >= 0);
    int unread = 0;
    return ioctl(process->input, FIONREAD, &unread) || !unread;
}

void tac_process_close_input(tac_process *process) { close_if_open(&process->input); }

bool tac_process_read(tac_process *process, tac_buffer *out)
{
    TAC_ASSERT(process->output >= 0);
    uint8_t bytes[READ_BYTES];
    ssize_t got = read(process->output, bytes, sizeof bytes);
    if (got > 0) tac_buffer_append(out, bytes, (size_t)got);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

bool tac_process_output_ended(const tac_process *process)
{
    TAC_ASSERT(process->output >= 0);
    struct pollfd end = {process->output, POLLIN};
    return poll(&end, 1, 0) > 0 && !(end.revents & POLLIN);
}

void tac_process_wait_any(const tac_process_wakeup *wakeups, int32_t count, int32_t timeout_ms)
{
    TAC_ASSERT(count > 0 && timeout_ms >= 0);
    TAC_ARRAY(struct pollfd) ends = {0};
    for (int32_t i = 0; i < count; i++) {
        const tac_process *process = wakeups[i].process;
        /* poll reports a closed pipe even when it is asked for no event. */
        TAC_APPEND(ends, (struct pollfd){process->output, wakeups[i].on_readable ? POLLIN : 0});
        if (wakeups[i].on_writable && process->input >= 0)
            TAC_APPEND(ends, (struct pollfd){process->input, POLLOUT});
    }
    poll(ends.items, (nfds_t)ends.count, timeout_ms);
    free(ends.items);
}

/* --- A worker's end. */

struct tac_parent {
    int output;
};

tac_parent *tac_parent_open(tac_buffer *input)
{
    char *numbers = getenv(WORKER_VARIABLE);
    if (!numbers) return NULL;
    int from_parent = (int)strtol(numbers, &numbers, 10);
    int to_parent = *numbers == ',' ? (int)strtol(numbers + 1, NULL, 10) : -1;
    /* A program that this one starts must not take itself for the worker. */
    unsetenv(WORKER_VARIABLE);
    if (fcntl(to_parent, F_SETFD, FD_CLOEXEC) != 0) return NULL;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    tac_descriptor_read(from_parent, SIZE_MAX, input);
    close(from_parent);
    /* If the parent has died already, the input may be cut short. */
    if (poll(&(struct pollfd){to_parent}, 1, 0) > 0) _exit(EXIT_FAILURE);
    tac_parent *parent = TAC_NEW(tac_parent);
    parent->output = to_parent;
    return parent;
}

void tac_parent_write(tac_parent *parent, tac_bytes bytes)
{
    if (tac_descriptor_write(parent->output, bytes) < bytes.size) _exit(EXIT_FAILURE);
}

void tac_parent_release(tac_parent *parent) { free(parent); }
