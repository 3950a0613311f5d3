/* A replay on disk. */
#ifndef TACTUS_CLIENT_REPLAY_FILE_H
#define TACTUS_CLIENT_REPLAY_FILE_H

#include <tactus/disk.h>

/* Zero is closed. */
typedef struct replay_file {
    const char *path;
    tac_input_file *input;
    tac_replay *replay;
} replay_file;

bool replay_file_open(replay_file *file, const char *path, tac_error *error);
void replay_file_close(replay_file *file);

#endif
