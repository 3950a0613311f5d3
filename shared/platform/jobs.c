/* Starting workers and collecting their results.
 *
 * A worker writes a progress record for each report, then a record whose `done` is OUTPUT_FOLLOWS,
 * and then its output. Nothing is buffered, so the last record in the pipe is exact however the
 * worker dies. Records do not wake the parent, which would cost the worker a context switch for
 * each tick. The parent empties the pipes on a timer instead. */
#include "platform/jobs.h"

#include <stdio.h>

#include "base/memory.h"
#include "platform/clock.h"
#include "platform/machine.h"
#include "platform/process.h"

enum { READ_INTERVAL_MS = 10, OUTPUT_FOLLOWS = -1 };

typedef struct progress_record {
    int32_t done, total;
} progress_record;

/* --- The worker's side. */

struct tac_worker {
    tac_parent *parent; /* NULL if the job runs in the parent's own process */
};

static void send_record(const tac_worker *worker, progress_record record)
{
    tac_parent_write(worker->parent, (tac_bytes){(const uint8_t *)&record, sizeof record});
}

void tac_worker_progress(tac_worker *worker, int32_t done, int32_t total)
{
    TAC_ASSERT(done >= 0 && total >= 0);
    if (worker->parent) send_record(worker, (progress_record){done, total});
}

bool tac_worker_serve(tac_job_work *work, void *context, int *status)
{
    TAC_ASSERT(work && status);
    tac_buffer input = {0};
    tac_worker worker = {tac_parent_open(&input)};
    if (!worker.parent) return false;
    tac_buffer output = {0};
    *status = work(context, &worker, tac_buffer_bytes(&input), &output);
    send_record(&worker, (progress_record){OUTPUT_FOLLOWS});
    tac_parent_write(worker.parent, tac_buffer_bytes(&output));
    tac_parent_release(worker.parent);
    tac_buffer_free(&output);
    tac_buffer_free(&input);
    return true;
}

/* --- The parent's side. */

typedef struct job {
    tac_process *process; /* NULL once it has ended */
    int64_t started_ns;
    int64_t excused_ns; /* time that does not count towards the timeout */
    tac_buffer input;   /* freed when all of it has been sent */
    size_t sent;
    tac_buffer received; /* part of a record, or after OUTPUT_FOLLOWS, the output */
    bool has_output;
    progress_record progress;
    tac_job_result result;
} job;

typedef struct scheduler {
    const tac_jobs_desc *desc;
    job *jobs;
    int32_t started, delivered; /* how many jobs have been */
    tac_ints running;           /* the numbers of the jobs that have a worker */
    tac_ints ended;             /* those whose workers ended in the last update */
    TAC_ARRAY(tac_process_wakeup) wakeups;
} scheduler;

static bool start_next(scheduler *s, tac_error *error)
{
    tac_buffer program = {0};
    tac_own_program(&program);
    TAC_ARRAY(const char *) arguments = {0};
    TAC_APPEND(arguments, tac_buffer_text(&program));
    for (const char *const *word = s->desc->arguments; *word; word++) TAC_APPEND(arguments, *word);
    TAC_APPEND(arguments, NULL);
    fflush(NULL); /* so that what the worker prints comes after what this process has printed */
    job *j = &s->jobs[s->started];
    j->started_ns = tac_clock_ns();
    j->process =
        tac_process_start(&(tac_process_desc){arguments.items, .mode = TAC_PROCESS_WORKER}, error);
    free(arguments.items);
    tac_buffer_free(&program);
    if (!j->process) return false;
    s->desc->describe(s->desc->context, s->started, &j->input);
    TAC_APPEND(s->running, s->started++);
    return true;
}

static void send_input(job *j)
{
    if (j->sent < j->input.size)
        j->sent += tac_process_write(j->process,
                                     (tac_bytes){j->input.data + j->sent, j->input.size - j->sent});
    if (j->sent < j->input.size) return;
    tac_process_close_input(j->process);
    tac_buffer_free(&j->input);
}

/* Returns false when the worker's pipe has been read to its end. */
static bool receive(job *j)
{
    bool is_open = tac_process_read(j->process, &j->received);
    size_t used = 0;
    for (progress_record record; !j->has_output && j->received.size - used >= sizeof record;
         used += sizeof record) {
        memcpy(&record, j->received.data + used, sizeof record);
        j->has_output = record.done == OUTPUT_FOLLOWS;
        if (!j->has_output) j->progress = record;
    }
    j->received.size -= used;
    if (used) memmove(j->received.data, j->received.data + used, j->received.size);
    return is_open;
}

static void update_job(job *j, int64_t timeout_ns)
{
    send_input(j);
    bool is_open = receive(j);
    j->result.duration_ns = tac_clock_ns() - j->started_ns;
    j->result.timed_out = is_open && timeout_ns &&
                          j->result.duration_ns - j->excused_ns > timeout_ns &&
                          tac_process_running(j->process);
    if (is_open && !j->result.timed_out) return;
    tac_process_exit ending = tac_process_finish(j->process, is_open ? 0 : TAC_WAIT_FOREVER);
    j->process = NULL;
    j->result.status = ending.status;
    j->result.crash = j->result.timed_out ? NULL : ending.crash;
    j->result.done = j->progress.done;
    tac_buffer_free(&j->input);
}

static void update_running_jobs(scheduler *s)
{
    s->wakeups.count = 0;
    for (int32_t i = 0; i < s->running.count; i++) {
        const job *j = &s->jobs[s->running.items[i]];
        TAC_APPEND(s->wakeups, (tac_process_wakeup){j->process, j->has_output, true});
    }
    tac_process_wait_any(s->wakeups.items, s->wakeups.count, READ_INTERVAL_MS);
    int32_t kept = 0;
    s->ended.count = 0;
    for (int32_t i = 0; i < s->running.count; i++) {
        job *j = &s->jobs[s->running.items[i]];
        update_job(j, s->desc->timeout_ns);
        if (j->process)
            s->running.items[kept++] = s->running.items[i];
        else
            TAC_APPEND(s->ended, s->running.items[i]);
    }
    s->running.count = kept;
}

static void deliver(const tac_jobs_desc *desc, int32_t number, job *j)
{
    if (j->has_output) j->result.output = tac_buffer_bytes(&j->received);
    desc->finished(desc->context, number, &j->result);
    tac_buffer_free(&j->received);
}

/* The callbacks can block for long, as when their output goes to a pager. Workers then stall on
 * their full pipes, so that time does not count towards their timeouts. */
static void report(scheduler *s)
{
    int64_t began_ns = tac_clock_ns();
    if (s->desc->is_unordered) {
        for (int32_t i = 0; i < s->ended.count; i++, s->delivered++)
            deliver(s->desc, s->ended.items[i], &s->jobs[s->ended.items[i]]);
    } else {
        for (; s->delivered < s->started && !s->jobs[s->delivered].process; s->delivered++)
            deliver(s->desc, s->delivered, &s->jobs[s->delivered]);
    }
    int64_t thousandths = 1000 * (int64_t)(s->started - s->running.count);
    for (int32_t i = 0; i < s->running.count; i++) {
        progress_record progress = s->jobs[s->running.items[i]].progress;
        if (progress.total) thousandths += 1000 * (int64_t)progress.done / progress.total;
    }
    s->desc->waiting(s->desc->context, thousandths);
    int64_t spent_ns = tac_clock_ns() - began_ns;
    for (int32_t i = 0; i < s->running.count; i++)
        s->jobs[s->running.items[i]].excused_ns += spent_ns;
}

static void run_in_this_process(const tac_jobs_desc *desc)
{
    for (int32_t number = 0; number < desc->count; number++) {
        job j = {.started_ns = tac_clock_ns(), .has_output = true};
        desc->describe(desc->context, number, &j.input);
        j.result.status =
            desc->work(desc->context, &(tac_worker){0}, tac_buffer_bytes(&j.input), &j.received);
        j.result.duration_ns = tac_clock_ns() - j.started_ns;
        tac_buffer_free(&j.input);
        deliver(desc, number, &j);
    }
}

bool tac_jobs_run(const tac_jobs_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc->count >= 0 && desc->parallel >= 0 && desc->timeout_ns >= 0);
    TAC_ASSERT(desc->arguments && desc->describe && desc->work && desc->finished && desc->waiting);
    if (!desc->parallel || !desc->count) {
        run_in_this_process(desc);
        return true;
    }
    scheduler s = {desc, tac_allocate((size_t)desc->count, sizeof(job))};
    while (s.delivered < desc->count) {
        /* If the system refuses a worker, it may allow one when another has ended. */
        while (s.running.count < desc->parallel && s.started < desc->count)
            if (!start_next(&s, error)) break;
        if (!s.running.count) break;
        update_running_jobs(&s);
        report(&s);
    }
    free(s.wakeups.items);
    free(s.running.items);
    free(s.ended.items);
    free(s.jobs);
    return s.delivered == desc->count;
}
