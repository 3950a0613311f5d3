/* Appending to a file from a background thread. That thread receives no signals, so a broken pipe
 * or a file at its size limit is an ordinary error. */
#include "platform/async_writer.h"

#include <stdatomic.h>

#include "base/bytes.h"
#include "platform/append_file.h"
#include "platform/clock.h"
#include "platform/paths.h"
#include "platform/thread.h"

enum {
    /* A writer lags from when it holds over LAG_BYTES until it is down to CAUGHT_UP_BYTES. */
    LAG_BYTES = 16 << 20,
    CAUGHT_UP_BYTES = 1 << 20,
    MAX_QUEUED_BYTES = 256 << 20,
    RETRY_NS = 100000000,
    CRASH_WAIT_NS = 1000000,
    CRASH_WAITS = 5000,
};

struct tac_async_writer {
    char *path;
    tac_append_file *file;
    bool live;
    uint64_t kept_bytes;
    tac_thread *thread;
    /* The bytes that are queued or being written. It is atomic because a crash handler reads it. */
    atomic_size_t held_bytes;

    tac_mutex *lock; /* guards the members below */
    tac_condition *changed;
    tac_buffer queue;
    uint64_t accepted_bytes, room_bytes;
    tac_error failure; /* of the latest write */
    bool lagging, closing, given_up;
};

/* The caller holds the lock, which this releases while it waits for the disk. */
static void write_batch(tac_async_writer *w, tac_bytes batch)
{
    while (batch.size && !w->given_up) {
        bool last_try = w->closing || !w->live;
        bool retrying = w->failure.status && !last_try;
        tac_mutex_unlock(w->lock);
        if (retrying) tac_sleep_ns(RETRY_NS);
        tac_error failure = {0};
        size_t done = tac_append_file_write(w->file, batch, &failure);
        uint64_t room = tac_append_file_room(w->file);
        tac_mutex_lock(w->lock);

        batch = (tac_bytes){batch.data + done, batch.size - done};
        w->held_bytes -= done;
        w->room_bytes = room;
        w->failure = failure;
        w->given_up |= failure.status && last_try;
        tac_condition_broadcast(w->changed);
    }
}

static void run_thread(void *context)
{
    tac_async_writer *w = context;
    tac_buffer batch = {0};
    tac_mutex_lock(w->lock);
    while (!w->given_up && (w->queue.size || !w->closing)) {
        if (!w->queue.size) {
            tac_condition_wait(w->changed, w->lock);
            continue;
        }
        tac_buffer taken = w->queue;
        w->queue = (tac_buffer){batch.data, 0, batch.capacity};
        batch = taken;
        write_batch(w, tac_buffer_bytes(&batch));
    }
    tac_mutex_unlock(w->lock);
    tac_buffer_free(&batch);
}

static bool describe_failure(const tac_async_writer *w, tac_error *error)
{
    if (w->failure.status) return TAC_FAIL(error, w->failure.status, "%s", w->failure.message);
    return TAC_FAIL(error, TAC_ERROR_DISK, "cannot write %s: the disk has fallen %d MiB behind",
                    w->path, MAX_QUEUED_BYTES >> 20);
}

/* Closes the file and frees the writer, whose thread is not running. */
static bool destroy(tac_async_writer *w, tac_error *error)
{
    bool is_unused = tac_append_file_is_new(w->file) && !w->accepted_bytes;
    bool is_regular = tac_append_file_is_regular(w->file);
    tac_append_file_close(w->file, w->failure.status ? NULL : &w->failure);
    bool written = (!w->failure.status && !w->given_up) || describe_failure(w, error);
    if (is_unused || (!written && !w->live && is_regular)) tac_path_remove(w->path);
    tac_condition_destroy(w->changed);
    tac_mutex_destroy(w->lock);
    tac_buffer_free(&w->queue);
    free(w->path);
    free(w);
    return written;
}

tac_async_writer *tac_async_writer_open(const tac_async_writer_desc *desc, tac_error *error)
{
    tac_append_file *file =
        tac_append_file_open(desc->path, desc->overwrite, desc->kept_bytes, error);
    if (!file) return NULL;
    tac_async_writer *w = TAC_NEW(tac_async_writer);
    w->path = tac_duplicate(desc->path);
    w->file = file;
    w->live = desc->live;
    w->kept_bytes = desc->kept_bytes;
    w->room_bytes = UINT64_MAX;
    w->lock = tac_mutex_create();
    w->changed = tac_condition_create();
    w->thread = tac_thread_start(run_thread, w, error);
    if (w->thread) return w;
    tac_error_prefix(error, "cannot write %s", desc->path);
    destroy(w, NULL);
    return NULL;
}

static bool enqueue(void *context, tac_bytes bytes, tac_error *error)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    while (!w->live && !w->given_up && w->held_bytes > LAG_BYTES)
        tac_condition_wait(w->changed, w->lock);
    /* The limit leaves out the batch that is being written, which may be one huge keyframe. Only
     * small writes are queued behind it, since the writer then lags. */
    w->given_up |= w->queue.size > MAX_QUEUED_BYTES;
    bool accepted = !w->given_up || describe_failure(w, error);
    if (accepted) {
        tac_buffer_append(&w->queue, bytes.data, bytes.size);
        w->held_bytes += bytes.size;
        w->accepted_bytes += bytes.size;
    }
    tac_condition_broadcast(w->changed);
    tac_mutex_unlock(w->lock);
    return accepted;
}

static bool is_lagging(void *context)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    size_t limit = w->lagging ? CAUGHT_UP_BYTES : LAG_BYTES;
    bool lagging = w->lagging = w->live && (w->failure.status || w->held_bytes > limit);
    tac_mutex_unlock(w->lock);
    return lagging;
}

tac_sink tac_async_writer_sink(tac_async_writer *writer)
{
    TAC_ASSERT(writer);
    return (tac_sink){writer, enqueue, is_lagging};
}

tac_async_writer_status tac_async_writer_status_of(tac_async_writer *writer)
{
    tac_mutex_lock(writer->lock);
    tac_async_writer_status status = {
        writer->accepted_bytes, writer->kept_bytes + writer->accepted_bytes - writer->held_bytes,
        writer->room_bytes, writer->lagging};
    if (writer->failure.status || writer->given_up) describe_failure(writer, &status.failure);
    tac_mutex_unlock(writer->lock);
    return status;
}

void tac_async_writer_write_on_crash(tac_async_writer *writer, tac_bytes bytes)
{
    for (int i = 0; i < CRASH_WAITS && writer->held_bytes; i++) tac_sleep_ns(CRASH_WAIT_NS);
    if (!writer->held_bytes) tac_append_file_write(writer->file, bytes, NULL);
}

bool tac_async_writer_close(tac_async_writer *writer, tac_error *error)
{
    tac_mutex_lock(writer->lock);
    writer->closing = true;
    tac_condition_broadcast(writer->changed);
    tac_mutex_unlock(writer->lock);
    tac_thread_join(writer->thread);
    /* A live match cannot be played again, so it is worth waiting for the disk itself. */
    if (writer->live && !writer->failure.status)
        tac_append_file_sync(writer->file, &writer->failure);
    return destroy(writer, error);
}
