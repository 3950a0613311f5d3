/* What a server keeps on disk for each match: its replay, and beside that its tokens and the
 * evidence of its desyncs. No failure here stops a match that has begun. */
#ifndef TACTUS_SERVER_ARCHIVE_H
#define TACTUS_SERVER_ARCHIVE_H

#include "base/bytes.h"
#include "cli/recording.h"
#include <tactus/disk.h>
#include <tactus/room.h>

/* A zeroed archive is closed. The room keeps a pointer to it, so it must not be moved. */
typedef struct archive {
    tac_recording *recording; /* NULL once the match is over, or if it is not recorded */
    char *path;               /* of the replay, or NULL */
    char game[TAC_NAME_SIZE]; /* the game that the file was named after */
    tac_error failure;        /* its status is TAC_OK unless the replay is not whole */
    bool started, told_of_tokens;
    int32_t matches, saved_desyncs;
    tac_input_file *input; /* reads the replay back, for clients that fetch it */
    tac_buffer name;
} archive;

/* Returns the path of a replay's tokens file, which it writes into `name`. */
const char *tokens_path(const char *replay, tac_buffer *name);

/* Opens the first match's file. `resumed` is the replay at `from` that the match continues, or
 * NULL. If the match has been upgraded to newer revisions, that file is left as it is. */
bool archive_open(archive *a, const tac_recording_options *options, const char *game,
                  const char *from, tac_replay *resumed, bool is_upgraded, tac_error *error);
/* Starts recording the match that the room has just launched. */
void archive_start(archive *a, const tac_recording_options *options, tac_room *room);
/* Saves the roster beside the replay, where only this user can read it. */
void archive_keep_tokens(archive *a, tac_bytes roster);
/* Saves a desync's replay, and returns its path, or NULL if it was not saved. The path is lent
 * until the archive is next used. */
const char *archive_keep_desync(archive *a, const tac_room_event *desync);
/* Completes the replay, and offers it to `room` unless that is NULL. */
void archive_finish(archive *a, tac_room *room);
void archive_close(archive *a);

#endif
