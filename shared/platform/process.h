/* Starting other programs, and talking to them through pipes. */
#ifndef TAC_PLATFORM_PROCESS_H
#define TAC_PLATFORM_PROCESS_H

#include "base/bytes.h"

typedef enum tac_process_mode {
    /* It shares this process's terminal, so Ctrl-C reaches both. */
    TAC_PROCESS_PLAIN,
    /* Ctrl-C does not reach it, and tac_process_finish also kills whatever it has started. */
    TAC_PROCESS_GROUP,
    /* It has no terminal, and outlives this process. */
    TAC_PROCESS_DETACHED,
    /* Like a plain process, but it dies with this one, and has two private pipes that it opens with
     * tac_parent_open. Leave its `input`, `output` and `variable` unset. */
    TAC_PROCESS_WORKER,
} tac_process_mode;

/* Where one of a process's standard streams leads. Zero is the same place as this process's. */
typedef struct tac_redirect {
    enum { TAC_REDIRECT_NONE, TAC_REDIRECT_NULL, TAC_REDIRECT_PIPE, TAC_REDIRECT_FILE } kind;
    const char *path; /* of a file that exists, which is appended to */
} tac_redirect;

typedef struct tac_process_desc {
    /* The program and its arguments, ending with NULL. Each reaches the program as it is. A program
     * with no folder in its name is searched for on the PATH. */
    const char *const *arguments;
    /* If this is set, the system's shell runs it, and `arguments` must be NULL. */
    const char *shell_command;
    const char *folder;   /* to run in; NULL is the current one */
    const char *variable; /* "NAME=value", to set in its environment; may be NULL */
    tac_process_mode mode;
    tac_redirect input; /* may not be a file */
    tac_redirect output;
    tac_redirect errors; /* may not be a pipe */
} tac_process_desc;

typedef struct tac_process tac_process;

typedef struct tac_process_exit {
    int status;        /* what it exited with; after a crash, what a shell would report */
    const char *crash; /* if it was killed, a static description such as "Aborted"; or NULL */
} tac_process_exit;

enum { TAC_WAIT_FOREVER = -1 };

/* Fails with TAC_ERROR_NOT_FOUND if the program is not installed. Release the result with
 * tac_process_finish or tac_process_release. */
tac_process *tac_process_start(const tac_process_desc *desc, tac_error *error);
/* Whether it has not exited yet. */
bool tac_process_running(tac_process *process);
/* Asks it to stop, as Ctrl-C would, and does not wait. */
void tac_process_terminate(tac_process *process);
/* Closes its input, gives it `timeout_ms` to exit, and kills it if it has not. Frees the handle. */
tac_process_exit tac_process_finish(tac_process *process, int32_t timeout_ms);
/* Frees the handle, and lets the process run on. NULL does nothing. */
void tac_process_release(tac_process *process);

/* Hands this process's work to another program, which gets its standard streams and decides its
 * exit status. `arguments` is as in tac_process_desc. It returns only if the program cannot run. */
void tac_process_exec(const char *const *arguments, tac_error *error);

/* --- Pipes. A process that has closed its end is never fatal to the caller. */

/* Writes as much as the pipe takes without waiting, and returns how much that is. */
size_t tac_process_write(tac_process *process, tac_bytes bytes);
/* Writes all the bytes, however long that takes. Returns false if the process has closed its end.
 */
bool tac_process_write_all(tac_process *process, tac_bytes bytes);
/* Whether the process has read all that was written to it. */
bool tac_process_input_drained(const tac_process *process);
/* Lets the process read to the end of its input. A second call does nothing. */
void tac_process_close_input(tac_process *process);

/* Appends some of its output, if there is any, without waiting. Returns false at the end. */
bool tac_process_read(tac_process *process, tac_buffer *out);
/* Whether a read would return false. It consumes nothing. */
bool tac_process_output_ended(const tac_process *process);

typedef struct tac_process_wakeup {
    const tac_process *process; /* its output must be a pipe */
    bool on_readable, on_writable;
} tac_process_wakeup;

/* Sleeps until one of the processes closes its output, or a pipe is ready as its wakeup asks, or
 * `timeout_ms` has passed. It may return sooner. */
void tac_process_wait_any(const tac_process_wakeup *wakeups, int32_t count, int32_t timeout_ms);

/* --- A worker's end of its pipes. */

typedef struct tac_parent tac_parent;

/* Returns NULL unless this process was started as TAC_PROCESS_WORKER. Otherwise it appends all that
 * the parent writes to `input`, and waits for the end of that. Call it once. */
tac_parent *tac_parent_open(tac_buffer *input);
/* Writes all the bytes, with no buffering, so that a later crash loses none. If the parent has
 * gone, this process exits. */
void tac_parent_write(tac_parent *parent, tac_bytes bytes);
/* Frees the handle. The parent sees the end of the output only when this process exits. */
void tac_parent_release(tac_parent *parent);

#endif
