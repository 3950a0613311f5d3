/* Starting other programs. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "platform/disk.h"

enum { INHERITED_DESCRIPTORS = 256, PIPE_BYTES = 1 << 20, HEARD_BYTES = 64 << 10 };

static bool fail_to_run(const char *program, int cause, tac_error *error)
{
    return TAC_FAIL(error, cause == ENOENT ? TAC_ERROR_NOT_FOUND : TAC_ERROR_DISK,
                    "cannot run %s: %s", program, strerror(cause));
}

void tac_become_program(const char *const *words, tac_error *error)
{
    execvp(words[0], (char *const *)words);
    fail_to_run(words[0], errno, error);
}

/* It destroys the actions. */
static bool spawn(tac_child *child, const char *const *words, posix_spawn_file_actions_t *actions,
                  short flags, tac_error *error)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < INHERITED_DESCRIPTORS; descriptor++)
        if (!fcntl(descriptor, F_GETFD)) posix_spawn_file_actions_addclose(actions, descriptor);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGMASK));
    pid_t process = 0;
    int cause =
        posix_spawnp(&process, words[0], actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(actions);
    child->process = cause ? 0 : process;
    return !cause || fail_to_run(words[0], cause, error);
}

bool tac_child_detach(tac_child *child, const char *const *words, const char *log, tac_error *error)
{
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    if (output < 0) return tac_fail_to_write(error, log, errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    bool started = spawn(child, words, &actions, POSIX_SPAWN_SETSID, error);
    close(output);
    return started;
}

bool tac_child_running(tac_child *child)
{
    if (child->process && waitpid(child->process, NULL, WNOHANG)) child->process = 0;
    return child->process;
}

void tac_child_stop(tac_child *child)
{
    if (tac_child_running(child)) kill(child->process, SIGTERM);
}

bool tac_child_open(tac_child *child, const char *const *words, tac_error *error)
{
    int ends[2];
    if (pipe(ends))
        return TAC_FAIL(error, TAC_ERROR_DISK, "cannot make a pipe: %s", strerror(errno));
    signal(SIGPIPE, SIG_IGN);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    bool started = spawn(child, words, &actions, 0, error);
    close(ends[0]);
    if (!started) close(ends[1]);
    child->input = ends[1];
    return started;
}

bool tac_child_feed(tac_child *child, tac_bytes bytes)
{
    return tac_descriptor_write(child->input, bytes) == bytes.size;
}

bool tac_child_close(tac_child *child)
{
    int status = 0;
    pid_t ended = 0;
    close(child->input);
    do ended = waitpid(child->process, &status, 0);
    while (ended < 0 && errno == EINTR);
    child->process = 0;
    return ended > 0 && WIFEXITED(status) && !WEXITSTATUS(status);
}

bool tac_child_converse(tac_child *child, const char *const *words, tac_error *error)
{
    int ends[4] = {-1, -1, -1, -1};
    bool started = (!pipe(ends) && !pipe(ends + 2)) ||
                   TAC_FAIL(error, TAC_ERROR_DISK, "cannot make a pipe: %s", strerror(errno));
    if (started) {
        signal(SIGPIPE, SIG_IGN);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[3], STDOUT_FILENO);
        started = spawn(child, words, &actions, POSIX_SPAWN_SETPGROUP, error);
    }
    for (int i = 0; i < 4; i++)
        if (ends[i] >= 0 && (!started || i % 3 == 0)) close(ends[i]);
    if (!started) return false;
    child->input = ends[1];
    child->output = ends[2];
    fcntl(child->input, F_SETPIPE_SZ, PIPE_BYTES);
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    return true;
}

size_t tac_child_offer(tac_child *child, tac_bytes bytes)
{
    ssize_t written = bytes.size ? write(child->input, bytes.data, bytes.size) : 0;
    return written > 0 ? (size_t)written : 0;
}

bool tac_child_caught_up(const tac_child *child)
{
    int unread = 0;
    return ioctl(child->input, FIONREAD, &unread) || !unread;
}

bool tac_child_hear(tac_child *child, tac_buffer *said)
{
    ssize_t got = read(child->output, tac_buffer_reserve(said, HEARD_BYTES), HEARD_BYTES);
    if (got > 0) said->size += (size_t)got;
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

bool tac_child_ended(const tac_child *child)
{
    struct pollfd end = {child->output, POLLIN};
    return poll(&end, 1, 0) > 0 && !(end.revents & POLLIN);
}

void tac_child_await(const tac_child *child, bool to_offer, int32_t milliseconds)
{
    struct pollfd ends[] = {{child->output, POLLIN}, {child->input, POLLOUT}};
    poll(ends, 1 + to_offer, milliseconds);
}

int tac_child_dismiss(tac_child *child, int32_t milliseconds)
{
    close(child->input);
    /* It is not reaped yet, so its group's number cannot have gone to another. */
    siginfo_t ended = {0};
    for (int32_t waited = 0; waited < milliseconds && !ended.si_pid; waited += 5)
        if (waitid(P_PID, (id_t)child->process, &ended, WEXITED | WNOHANG | WNOWAIT) ||
            !ended.si_pid)
            poll(NULL, 0, 5);
    kill(-child->process, SIGKILL);
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR) continue;
    close(child->output);
    *child = (tac_child){0};
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
