/* A file that a thread of its own appends to, so that whoever writes never waits for the disk. */
#ifndef TAC_PLATFORM_SPOOL_H
#define TAC_PLATFORM_SPOOL_H

#include <tactus/replay.h>

typedef struct tac_spool_desc {
    const char *path;
    bool overwrite; /* an old file is emptied by the first write, and not before */
    /* A live spool holds what a slow or full disk cannot take yet, and says that it is lagging.
     * Any other makes its writer wait, and gives up at the first failure. */
    bool live;
    uint64_t kept_bytes; /* with `overwrite`: it carries the file on from here */
} tac_spool_desc;

typedef struct tac_spool tac_spool;

/* Fails with TAC_ERROR_USAGE if the file exists and may not be overwritten, or if another spool is
 * writing it. */
tac_spool *tac_spool_open(const tac_spool_desc *desc, tac_error *error);
tac_sink tac_spool_sink(tac_spool *spool);

typedef struct tac_spool_status {
    uint64_t accepted_bytes; /* written, or waiting to be */
    uint64_t file_bytes;     /* how much of the file is good to read */
    uint64_t room_bytes;     /* how much more the disk would take; UINT64_MAX if unknown */
    bool lagging;
    tac_error failure; /* of the latest write, if it failed */
} tac_spool_status;

tac_spool_status tac_spool_status_of(tac_spool *spool);

/* For a signal handler, on the writer's thread but not within a call to the spool: waits a few
 * seconds at most for what is held, then appends these bytes. */
void tac_spool_last_words(tac_spool *spool, tac_bytes bytes);

/* Waits for what is held. A file that this spool made and never wrote to is removed, and so is one
 * that is not live and could not be finished. */
bool tac_spool_close(tac_spool *spool, tac_error *error);

#endif
