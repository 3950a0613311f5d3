/* A replay that is open on disk. */
#ifndef TAC_CLI_REPLAY_FILE_H
#define TAC_CLI_REPLAY_FILE_H

#include <tactus/disk.h>

/* Zero is closed. */
typedef struct tac_replay_file {
    tac_input_file *input;
    tac_replay *replay;
} tac_replay_file;

/* An error's message names the path. After a failure the file is closed. */
bool tac_replay_file_open(tac_replay_file *file, const char *path, tac_error *error);
void tac_replay_file_close(tac_replay_file *file);

#endif
