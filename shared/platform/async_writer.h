/* A file that a background thread appends to, so that the caller does not wait for the disk.
 *
 * The file is a draft, which is published once it has its first bytes. If another program takes its
 * name away, the writer copies it to that name or to the next free one, and goes on there. */
#ifndef TAC_PLATFORM_ASYNC_WRITER_H
#define TAC_PLATFORM_ASYNC_WRITER_H

#include "base/bytes.h"
#include "platform/draft.h"

typedef struct tac_async_writer_desc {
    tac_draft_desc draft;
    /* A live writer queues what a slow or full disk cannot take yet, retries, and reports that it
     * is lagging. It syncs the file four times a second. Any other makes the caller wait when its
     * queue is long, and gives up at the first failure. */
    bool live;
    bool is_stepped; /* it is live and has no thread, so the caller must step it */
} tac_async_writer_desc;

typedef struct tac_async_writer tac_async_writer;

/* Fails as tac_draft_open does. The descriptor's sidecar suffix must outlive the writer. */
tac_async_writer *tac_async_writer_open(const tac_async_writer_desc *desc, tac_error *error);
/* The sink is valid until the writer is finished. Any thread may use it. */
tac_sink tac_async_writer_sink(tac_async_writer *writer);
/* Returns storage that reads what has been written, until the writer is destroyed. Its `read` is
 * NULL for a pipe or a device. */
tac_storage tac_async_writer_storage(tac_async_writer *writer);
/* Has the sidecar replaced with these bytes. That is a small, private and durable file, whose path
 * is the main file's with the descriptor's suffix. It is written before whatever is in the queue,
 * but only once the main file has its name. A pipe or a device has none. */
void tac_async_writer_set_sidecar(tac_async_writer *writer, tac_bytes bytes);
/* Does the work that is due, as the thread does each time that it wakes. */
void tac_async_writer_step(tac_async_writer *writer, int64_t now_ns);

typedef struct tac_async_writer_status {
    uint64_t accepted_bytes; /* written or queued */
    uint64_t room_bytes;     /* how much more the disk would take; UINT64_MAX if unknown */
    bool lagging;
    int32_t rescues;           /* how often the file has been copied, because it lost its name */
    tac_error failure;         /* why the file is not up to date, or is not under its name */
    tac_error sidecar_failure; /* likewise */
} tac_async_writer_status;

tac_async_writer_status tac_async_writer_status_of(tac_async_writer *writer);
/* Replaces the buffer's contents with the file's present path, and returns that. */
const char *tac_async_writer_path(tac_async_writer *writer, tac_buffer *path);

/* Waits at most this long for the queue to empty, and returns whether it has. It takes no lock. */
bool tac_async_writer_drain(tac_async_writer *writer, int32_t timeout_ms);
/* Waits a few seconds at most for the queue to empty, and then appends these bytes. It is for a
 * crash handler, and takes no lock. */
void tac_async_writer_write_on_crash(tac_async_writer *writer, tac_bytes bytes);

/* Waits for the queue to empty, and releases the file. Returns whether all of it is there. If so,
 * `shares` gives a private file the usual access. */
bool tac_async_writer_finish(tac_async_writer *writer, bool shares, tac_error *error);
/* Frees a writer that has been finished, or one that is stepped. It removes a file that is not live
 * and could not be finished. */
void tac_async_writer_destroy(tac_async_writer *writer);

#endif
