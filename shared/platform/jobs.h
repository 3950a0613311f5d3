/* Running each of many jobs in a process of its own, so that a crash or a hang ends only that job.
 *
 * A job's process, its worker, is a fresh run of this program and shares no memory with the parent.
 * The parent chooses arguments that lead the worker to call tac_worker_serve, and sends it the
 * job's input. The worker sends back its progress, and then its output. It inherits the parent's
 * standard streams, which none of this uses. */
#ifndef TAC_PLATFORM_JOBS_H
#define TAC_PLATFORM_JOBS_H

#include "base/bytes.h"

typedef struct tac_worker tac_worker;

/* Does one job: reads the input, appends to the output, and returns an exit status. */
typedef int tac_job_work(void *context, tac_worker *worker, tac_bytes input, tac_buffer *output);

typedef struct tac_job_result {
    tac_bytes output;  /* empty unless the work returned */
    int status;        /* what the work returned, or the worker exited with */
    const char *crash; /* such as "Segmentation fault", or NULL */
    bool timed_out;
    int32_t done; /* as last given to tac_worker_progress, even after a crash or a timeout */
    int64_t duration_ns;
} tac_job_result;

typedef struct tac_jobs_desc {
    int32_t count;
    int32_t parallel;   /* the most workers at once; 0 calls `work` in this process instead */
    int64_t timeout_ns; /* for each worker; 0 is none */
    /* Each worker's command line, without the program's name, and ending with NULL. */
    const char *const *arguments;
    void *context;
    /* Appends a job's input. Jobs are numbered from 0. */
    void (*describe)(void *context, int32_t job, tac_buffer *input);
    tac_job_work *work;
    /* Called once for each job, in their order unless `is_unordered`. The result is lent for the
     * call. */
    void (*finished)(void *context, int32_t job, const tac_job_result *result);
    /* Called now and then with the number of jobs that are done, in thousandths of a job. */
    void (*waiting)(void *context, int64_t thousandths);
    bool is_unordered; /* `finished` is called as soon as a job ends, before any earlier ones do */
} tac_jobs_desc;

/* Runs all the jobs. Returns false, with no worker left running, if none can be started. */
bool tac_jobs_run(const tac_jobs_desc *desc, tac_error *error);

/* Returns false at once unless this process is a worker. Otherwise it does the job, and sets
 * `*status` to what the process should then exit with. */
bool tac_worker_serve(tac_job_work *work, void *context, int *status);
/* Tells the parent how far the job has come. Neither number may be negative. It costs a system
 * call, which is under a microsecond. */
void tac_worker_progress(tac_worker *worker, int32_t done, int32_t total);

#endif
