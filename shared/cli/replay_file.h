/* A replay that is open on disk. */
#ifndef TAC_CLI_REPLAY_FILE_H
#define TAC_CLI_REPLAY_FILE_H

#include <tactus/disk.h>

/* A zeroed one is closed. */
typedef struct tac_replay_file {
    tac_input_file *input;
    tac_replay *replay;
} tac_replay_file;

/* Opens the replay at `path`. If that fails, the error names the path and the file is left
 * closed. */
bool tac_replay_file_open(tac_replay_file *file, const char *path, tac_error *error);
void tac_replay_file_close(tac_replay_file *file);

#endif
