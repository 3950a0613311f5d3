/* A file that a background thread appends to, so that the caller does not wait for the disk. */
#ifndef TAC_PLATFORM_ASYNC_WRITER_H
#define TAC_PLATFORM_ASYNC_WRITER_H

#include <tactus/replay.h>

typedef struct tac_async_writer_desc {
    const char *path;
    bool overwrite; /* an old file is emptied by the first write, and not before */
    /* A live writer queues what a slow or full disk cannot take yet, retries, and reports that it
     * is lagging. Any other makes the caller wait when its queue is long, and gives up at the first
     * failure. */
    bool live;
    uint64_t kept_bytes; /* with `overwrite`: how much of the old file to keep and append to */
} tac_async_writer_desc;

typedef struct tac_async_writer tac_async_writer;

/* Fails with TAC_ERROR_USAGE if the file exists and may not be overwritten, or if another writer
 * has it open. */
tac_async_writer *tac_async_writer_open(const tac_async_writer_desc *desc, tac_error *error);
/* The sink is valid until the writer is closed. */
tac_sink tac_async_writer_sink(tac_async_writer *writer);

typedef struct tac_async_writer_status {
    uint64_t accepted_bytes; /* written or queued */
    uint64_t file_bytes;     /* how much of the file can be read now */
    uint64_t room_bytes;     /* how much more the disk would take; UINT64_MAX if unknown */
    bool lagging;
    tac_error failure; /* of the latest write, if it failed */
} tac_async_writer_status;

tac_async_writer_status tac_async_writer_status_of(tac_async_writer *writer);

/* Waits a few seconds at most for the queue to empty, and then appends these bytes. It is for a
 * crash handler on the thread that uses the sink, and takes no lock. */
void tac_async_writer_write_on_crash(tac_async_writer *writer, tac_bytes bytes);

/* Waits for the queue to empty, and frees the writer. It removes a file that it made and never
 * wrote to, and a file that is not live and could not be finished. */
bool tac_async_writer_close(tac_async_writer *writer, tac_error *error);

#endif
