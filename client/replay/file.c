/* Opening a replay by its path. */
#include "file.h"

#include "base/error.h"

bool replay_file_open(replay_file *file, const char *path, tac_error *error)
{
    *file = (replay_file){path, tac_input_file_open(path, error)};
    if (!file->input) return false;
    file->replay = tac_replay_open(tac_input_file_storage(file->input), error);
    if (file->replay) return true;
    tac_error_prefix(error, "%s", path);
    replay_file_close(file);
    return false;
}

void replay_file_close(replay_file *file)
{
    tac_replay_close(file->replay);
    tac_input_file_close(file->input);
    *file = (replay_file){0};
}
