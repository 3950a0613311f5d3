/* What a server keeps on disk for each match: its replay, and beside that its tokens and the
 * evidence of its desyncs. No failure here stops a match that has begun. */
#ifndef TACTUS_SERVER_ARCHIVE_H
#define TACTUS_SERVER_ARCHIVE_H

#include "base/bytes.h"
#include "cli/recording.h"
#include <tactus/disk.h>
#include <tactus/room.h>

/* Zero is closed. It must stay where it is. */
typedef struct archive {
    tac_recording *recording; /* NULL once the match is over, or if it is not recorded */
    char *path;               /* of the replay, or NULL */
    char game[TAC_NAME_SIZE]; /* that a fresh name was made from */
    tac_error failure;        /* its status is TAC_OK unless the replay is not whole */
    bool started, told_of_tokens;
    int32_t matches, saved_desyncs;
    tac_input_file *input; /* of the replay, for those who fetch it */
    tac_buffer name;
} archive;

/* FILE.tokens. It is lent until `name` changes. */
const char *tokens_path(const char *replay, tac_buffer *name);

/* Claims the first match's file. `resumed` is the replay at `from` that it carries on, or NULL. If
 * the match has been upgraded to newer revisions, that file is left as it is. */
bool archive_open(archive *a, const tac_recording_options *options, const char *game,
                  const char *from, tac_replay *resumed, bool is_upgraded, tac_error *error);
void archive_start(archive *a, const tac_recording_options *options, tac_room *room);
void archive_keep_tokens(archive *a, tac_bytes roster);
/* Returns the path, which is lent until the archive is next used, or NULL. */
const char *archive_keep_desync(archive *a, const tac_room_event *desync);
/* Completes the replay. `room` is offered it, unless that is NULL. */
void archive_finish(archive *a, tac_room *room);
void archive_close(archive *a);

#endif
