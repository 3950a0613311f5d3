/* What a server keeps on disk for each match: its replay, and beside that its tokens and the
 * evidence of its desyncs. No failure here stops a match that has begun. */
#ifndef TACTUS_SERVER_ARCHIVE_H
#define TACTUS_SERVER_ARCHIVE_H

#include "base/bytes.h"
#include "cli/recording.h"
#include <tactus/disk.h>
#include <tactus/room.h>

enum { MAX_TOKENS_BYTES = 1 << 20 };

/* A zeroed archive is closed. */
typedef struct archive {
    /* NULL if the match is not recorded. It stays open after the match, for clients that fetch it.
     */
    tac_recording *recording;
    char game[TAC_NAME_SIZE]; /* the game that the file was named after */
    tac_error failure;        /* its status is TAC_OK unless the replay is not whole */
    bool started, finished;
    int32_t matches, saved_desyncs;
    tac_buffer name;
} archive;

/* How a match has left the server. */
typedef enum archive_ending {
    ARCHIVE_OVER,      /* the replay is completed, and the tokens file is removed */
    ARCHIVE_SUSPENDED, /* the replay is completed, and the tokens file is kept for a resume */
    ARCHIVE_ABANDONED, /* the replay is left incomplete, and the tokens file is kept */
} archive_ending;

/* Returns the path of a replay's tokens file, which it writes into `name`. */
const char *tokens_path(const char *replay, tac_buffer *name);

/* Opens the first match's file. `resumed` is the replay at `from` that the match continues, or
 * NULL. If the match has been upgraded to newer revisions, that file is left as it is. */
bool archive_open(archive *a, const tac_recording_options *options, const char *game,
                  const char *from, tac_replay *resumed, bool is_upgraded, tac_error *error);
/* Starts recording the match that the room has just launched. */
void archive_start(archive *a, const tac_recording_options *options, tac_bytes settings,
                   tac_room *room);
/* Saves a desync's replay, and returns its path, or NULL if it was not saved. The path is lent
 * until the archive is next used. */
const char *archive_keep_desync(archive *a, const tac_room_event *desync);
/* Finishes the replay and offers it to the room, unless that has been done. */
void archive_finish(archive *a, archive_ending ending, tac_room *room);
void archive_close(archive *a);

#endif
