/* Appending to a file from a background thread. That thread receives no signals, so a broken pipe
 * is an ordinary error. */
#include "platform/async_writer.h"

#include <stdatomic.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/memory.h"
#include "platform/clock.h"
#include "platform/thread.h"

enum {
    /* A writer lags from when it holds over LAG_BYTES until it is down to CAUGHT_UP_BYTES. */
    LAG_BYTES = 16 << 20,
    CAUGHT_UP_BYTES = 1 << 20,
    MAX_QUEUED_BYTES = 256 << 20,
    WAKE_MS = 100, /* the longest that the thread sleeps, and so the time between retries */
    SYNC_MS = 250,
    NAME_CHECK_MS = 500,
    RESCUE_RETRY_MS = 5000, /* a rescue copies the whole file, so it is retried seldom */
    CRASH_WAIT_MS = 5000,
};

struct tac_async_writer {
    tac_async_writer_desc desc; /* its path is gone */
    bool is_device;
    tac_thread *thread;
    /* These two are atomic because a crash handler reads them. */
    atomic_size_t held_bytes; /* queued, or being written */
    atomic_bool is_rescuing;

    /* Only the function that steps the writer uses these. */
    tac_buffer batch, sidecar_copy, sidecar_path;
    size_t batch_done;
    bool has_name, needs_sync;
    int64_t next_sync_ns, next_name_check_ns;

    tac_mutex *lock; /* guards the members below */
    tac_condition *changed;
    tac_draft *file; /* only a step changes it, so a step may read it without the lock */
    tac_buffer queue, sidecar;
    uint64_t accepted_bytes, file_bytes, room_bytes;
    int32_t rescues;
    /* The latest of each. A failed sync is never cleared, because the bytes may be lost. */
    tac_error write_failure, name_failure, sync_failure, sidecar_failure;
    bool has_news; /* there is work that the thread has not seen */
    bool sidecar_is_due, lagging, closing, given_up;
};

/* --- The steps. The caller holds the lock, which each releases while it waits for the disk. */

static void write_sidecar(tac_async_writer *w)
{
    if (!w->sidecar_is_due || !w->has_name) return;
    w->sidecar_is_due = false;
    w->sidecar_copy.size = w->sidecar_path.size = 0;
    tac_buffer_append(&w->sidecar_copy, w->sidecar.data, w->sidecar.size);
    tac_mutex_unlock(w->lock);
    tac_buffer_print(&w->sidecar_path, "%s%s", tac_draft_path(w->file),
                     w->desc.draft.sidecar_suffix);
    tac_draft_desc desc = {
        {tac_buffer_text(&w->sidecar_path), TAC_IF_EXISTS_REPLACE, TAC_ACCESS_PRIVATE},
        .is_durable = true,
        .system = w->desc.draft.system};
    tac_error failure = {0};
    tac_draft_write_file(&desc, tac_buffer_bytes(&w->sidecar_copy), &failure);
    tac_mutex_lock(w->lock);
    w->sidecar_failure = failure;
    w->sidecar_is_due |= failure.status != TAC_OK;
}

/* Publishes the file, or rescues it if its name has been taken or taken away. */
static void keep_name(tac_async_writer *w, int64_t now_ns)
{
    if (now_ns < w->next_name_check_ns && !w->closing) return;
    tac_mutex_unlock(w->lock);
    tac_error failure = {0};
    tac_draft *copy = NULL;
    bool is_lost = tac_draft_publish(w->file, &failure) ? tac_draft_has_lost_name(w->file)
                                                        : failure.status == TAC_ERROR_USAGE;
    w->is_rescuing = is_lost;
    if (is_lost) {
        failure.status = TAC_OK;
        copy = tac_draft_rescue(w->file, &failure);
        if (!copy)
            tac_error_prefix(&failure, "%s was removed or replaced", tac_draft_path(w->file));
    }
    w->has_name = !failure.status;
    w->next_name_check_ns =
        now_ns + TAC_MILLISECONDS(is_lost && !copy ? RESCUE_RETRY_MS : NAME_CHECK_MS);
    tac_mutex_lock(w->lock);
    w->name_failure = failure;
    if (failure.status) w->name_failure.status = TAC_ERROR_DISK;
    tac_draft *former = copy ? w->file : NULL;
    if (copy) {
        w->file = copy;
        w->rescues++;
        w->sidecar_is_due |= w->sidecar.size != 0;
    }
    tac_mutex_unlock(w->lock);
    w->is_rescuing = false;
    tac_draft_discard(former);
    tac_mutex_lock(w->lock);
}

/* Returns how many bytes it wrote. At the close it writes even an empty batch, which finds a file
 * that another program has written over. */
static size_t write_batch(tac_async_writer *w)
{
    if (w->batch_done == w->batch.size) {
        tac_buffer taken = w->queue;
        w->queue = (tac_buffer){w->batch.data, 0, w->batch.capacity};
        w->batch = taken;
        w->batch_done = 0;
    }
    tac_bytes rest = tac_buffer_bytes(&w->batch);
    if (w->batch_done) rest = (tac_bytes){rest.data + w->batch_done, rest.size - w->batch_done};
    bool is_last_try = w->closing || !w->desc.live;
    tac_mutex_unlock(w->lock);
    tac_error failure = {0};
    size_t done = tac_draft_write(w->file, rest, &failure);
    uint64_t room = tac_draft_room(w->file);
    tac_mutex_lock(w->lock);
    w->batch_done += done;
    w->file_bytes += done;
    w->room_bytes = room;
    w->write_failure = failure;
    w->given_up |= failure.status && is_last_try;
    w->needs_sync |= done && w->desc.live;
    w->has_news |= w->queue.size != 0;
    return done;
}

static void sync_file(tac_async_writer *w, int64_t now_ns)
{
    if (!w->needs_sync || (now_ns < w->next_sync_ns && !w->closing)) return;
    w->needs_sync = false;
    w->next_sync_ns = now_ns + TAC_MILLISECONDS(SYNC_MS);
    tac_mutex_unlock(w->lock);
    tac_error failure = {0};
    tac_draft_sync(w->file, &failure);
    tac_mutex_lock(w->lock);
    if (failure.status) w->sync_failure = failure;
}

static void step(tac_async_writer *w, int64_t now_ns)
{
    w->has_news = false;
    write_sidecar(w);
    size_t done = !w->given_up && (w->held_bytes || w->closing) ? write_batch(w) : 0;
    /* A file gets its name only when it holds a whole batch, so that it is never seen empty. */
    bool is_worth_naming =
        w->has_name || w->name_failure.status || (w->file_bytes && !w->write_failure.status);
    bool had_name = w->has_name;
    if (is_worth_naming) keep_name(w, now_ns);
    w->held_bytes -= done;
    tac_condition_broadcast(w->changed);
    if (!had_name || w->closing) write_sidecar(w);
    sync_file(w, now_ns);
}

/* A batch that was begun before the close is followed by at most one more. */
static void last_steps(tac_async_writer *w)
{
    do step(w, 0);
    while (w->held_bytes && !w->given_up);
}

static void run_thread(void *context)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    while (!w->closing) {
        if (!w->has_news || w->write_failure.status)
            tac_condition_wait_for(w->changed, w->lock, TAC_MILLISECONDS(WAKE_MS));
        if (!w->closing) step(w, tac_clock_ns());
    }
    last_steps(w);
    tac_mutex_unlock(w->lock);
}

void tac_async_writer_step(tac_async_writer *writer, int64_t now_ns)
{
    TAC_ASSERT(writer->desc.is_stepped);
    tac_mutex_lock(writer->lock);
    if (!writer->closing) step(writer, now_ns);
    tac_mutex_unlock(writer->lock);
}

/* --- The caller's side. */

/* Returns whether nothing has failed. The caller holds the lock, or the thread has ended. */
static bool is_sound(const tac_async_writer *w, tac_error *error)
{
    const tac_error *failures[] = {&w->write_failure, &w->sync_failure, &w->name_failure};
    for (int32_t i = 0; i < TAC_COUNT(failures); i++)
        if (failures[i]->status)
            return TAC_FAIL(error, failures[i]->status, "%s", failures[i]->message);
    return !w->given_up ||
           TAC_FAIL(error, TAC_ERROR_DISK, "cannot write %s: the disk has fallen %d MiB behind",
                    tac_draft_path(w->file), MAX_QUEUED_BYTES >> 20);
}

void tac_async_writer_destroy(tac_async_writer *w)
{
    TAC_ASSERT(!w->thread);
    if (!w->desc.live && !is_sound(w, NULL))
        tac_draft_remove(w->file);
    else
        tac_draft_discard(w->file);
    tac_condition_destroy(w->changed);
    tac_mutex_destroy(w->lock);
    tac_buffer *buffers[] = {&w->batch, &w->sidecar_copy, &w->sidecar_path, &w->queue, &w->sidecar};
    for (int32_t i = 0; i < TAC_COUNT(buffers); i++) tac_buffer_free(buffers[i]);
    free(w);
}

tac_async_writer *tac_async_writer_open(const tac_async_writer_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc->live || !desc->is_stepped);
    tac_draft_desc draft = desc->draft;
    draft.is_durable |= desc->live;
    tac_draft *file = tac_draft_open(&draft, error);
    if (!file) return NULL;
    tac_async_writer *w = TAC_NEW(tac_async_writer);
    w->desc = *desc;
    w->is_device = tac_draft_is_device(file);
    /* The process that wrote an old file may have died before it could sync it. */
    w->has_name = w->needs_sync = draft.file.if_exists == TAC_IF_EXISTS_APPEND;
    w->file = file;
    w->file_bytes = draft.file.kept_bytes;
    w->room_bytes = UINT64_MAX;
    w->lock = tac_mutex_create();
    w->changed = tac_condition_create();
    if (desc->is_stepped) return w;
    w->thread = tac_thread_start(run_thread, w, error);
    if (w->thread) return w;
    tac_error_prefix(error, "cannot write %s", tac_draft_path(file));
    tac_async_writer_destroy(w);
    return NULL;
}

static bool enqueue(void *context, tac_bytes bytes, tac_error *error)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    TAC_ASSERT(!w->closing);
    while (!w->desc.live && !w->given_up && w->held_bytes > LAG_BYTES)
        tac_condition_wait(w->changed, w->lock);
    /* The limit leaves out the batch that is being written, which may be one huge keyframe. Only
     * small writes are queued behind it, since the writer then lags. */
    w->given_up |= w->queue.size > MAX_QUEUED_BYTES;
    bool accepted = !w->given_up || is_sound(w, error);
    if (accepted) {
        tac_buffer_append(&w->queue, bytes.data, bytes.size);
        w->held_bytes += bytes.size;
        w->accepted_bytes += bytes.size;
        w->has_news = true;
    }
    if (!w->write_failure.status) tac_condition_broadcast(w->changed);
    tac_mutex_unlock(w->lock);
    return accepted;
}

static bool is_lagging(void *context)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    size_t limit = w->lagging ? CAUGHT_UP_BYTES : LAG_BYTES;
    bool lagging = w->lagging = w->desc.live && (w->write_failure.status || w->held_bytes > limit);
    tac_mutex_unlock(w->lock);
    return lagging;
}

tac_sink tac_async_writer_sink(tac_async_writer *writer)
{
    TAC_ASSERT(writer);
    return (tac_sink){writer, enqueue, is_lagging};
}

static uint64_t readable_size(void *context)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    uint64_t size = w->file_bytes;
    tac_mutex_unlock(w->lock);
    return size;
}

static bool read_back(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    tac_async_writer *w = context;
    tac_mutex_lock(w->lock);
    bool read = tac_draft_read(w->file, offset, out, size, error);
    tac_mutex_unlock(w->lock);
    return read;
}

tac_storage tac_async_writer_storage(tac_async_writer *writer)
{
    return writer->is_device ? (tac_storage){0} : (tac_storage){writer, readable_size, read_back};
}

void tac_async_writer_set_sidecar(tac_async_writer *writer, tac_bytes bytes)
{
    TAC_ASSERT(writer->desc.draft.sidecar_suffix && bytes.size);
    if (writer->is_device) return;
    tac_mutex_lock(writer->lock);
    writer->sidecar.size = 0;
    tac_buffer_append(&writer->sidecar, bytes.data, bytes.size);
    writer->sidecar_is_due = writer->has_news = true;
    tac_condition_broadcast(writer->changed);
    tac_mutex_unlock(writer->lock);
}

tac_async_writer_status tac_async_writer_status_of(tac_async_writer *writer)
{
    tac_mutex_lock(writer->lock);
    tac_async_writer_status status = {writer->accepted_bytes, writer->room_bytes, writer->lagging,
                                      writer->rescues, .sidecar_failure = writer->sidecar_failure};
    is_sound(writer, &status.failure);
    tac_mutex_unlock(writer->lock);
    return status;
}

const char *tac_async_writer_path(tac_async_writer *writer, tac_buffer *path)
{
    path->size = 0;
    tac_mutex_lock(writer->lock);
    tac_buffer_print(path, "%s", tac_draft_path(writer->file));
    tac_mutex_unlock(writer->lock);
    return tac_buffer_text(path);
}

bool tac_async_writer_drain(tac_async_writer *writer, int32_t timeout_ms)
{
    for (int32_t waited_ms = 0; writer->held_bytes || writer->is_rescuing; waited_ms++) {
        if (waited_ms == timeout_ms) return false;
        tac_sleep_ns(TAC_MILLISECONDS(1));
    }
    return true;
}

void tac_async_writer_write_on_crash(tac_async_writer *writer, tac_bytes bytes)
{
    if (tac_async_writer_drain(writer, CRASH_WAIT_MS)) tac_draft_write(writer->file, bytes, NULL);
}

bool tac_async_writer_finish(tac_async_writer *writer, bool shares, tac_error *error)
{
    tac_mutex_lock(writer->lock);
    TAC_ASSERT(!writer->closing);
    writer->closing = true;
    tac_condition_broadcast(writer->changed);
    if (!writer->thread) last_steps(writer);
    tac_mutex_unlock(writer->lock);
    if (writer->thread) tac_thread_join(writer->thread);
    writer->thread = NULL;
    bool is_whole = is_sound(writer, error);
    tac_draft_release(writer->file, shares && is_whole);
    return is_whole;
}
