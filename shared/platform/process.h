/* Child processes, so that a crash or a hang ends one job and not the rest. */
#ifndef TAC_PLATFORM_PROCESS_H
#define TAC_PLATFORM_PROCESS_H

#include "base/bytes.h"

/* A job's own note of how far it has come, which its parent can read even after a crash. */
typedef struct tac_job_progress {
    volatile int32_t done, total;
} tac_job_progress;

typedef struct tac_job_result {
    tac_bytes output;
    int status;        /* what `work` returned, or the process exited with */
    const char *crash; /* such as "Segmentation fault", or NULL */
    bool timed_out;
    int32_t done; /* from its progress */
    int64_t duration_ns;
} tac_job_result;

typedef struct tac_jobs_desc {
    int32_t count;
    int32_t parallel;   /* 0 runs them in this process, for a debugger */
    int64_t timeout_ns; /* for each; 0 is none */
    void *context;
    /* In a copy of this process, which must have no other threads. */
    int (*work)(void *context, int32_t job, tac_job_progress *progress, tac_buffer *output);
    /* In this process, in the order of the jobs. The result is lent for the call. */
    void (*finished)(void *context, int32_t job, const tac_job_result *result);
    /* Now and then, with how many jobs are done, in thousandths. */
    void (*waiting)(void *context, int64_t thousandths);
} tac_jobs_desc;

/* False if no process could be started. */
bool tac_jobs_run(const tac_jobs_desc *desc, tac_error *error);

/* At least 1. */
int32_t tac_processor_count(void);

/* Runs a shell command with one more argument after it, and no input or output. Returns its exit
 * status, or 128 and the signal that ended it; 126 or 127 if it could not be run. */
int tac_shell_run(const char *command, const char *argument);

/* Whether standard output (1) or standard error (2) is a terminal that can redraw a line. */
bool tac_stream_is_terminal(int stream);

#endif
