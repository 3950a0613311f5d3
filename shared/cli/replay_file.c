/* Opening a replay by its path. */
#include "cli/replay_file.h"

#include "base/error.h"

bool tac_replay_file_open(tac_replay_file *file, const char *path, tac_error *error)
{
    *file = (tac_replay_file){tac_input_file_open(path, error)};
    if (!file->input) return false;
    file->replay = tac_replay_open(tac_input_file_storage(file->input), error);
    if (file->replay) return true;
    tac_error_prefix(error, "%s", path);
    tac_replay_file_close(file);
    return false;
}

void tac_replay_file_close(tac_replay_file *file)
{
    tac_replay_close(file->replay);
    tac_input_file_close(file->input);
    *file = (tac_replay_file){0};
}
