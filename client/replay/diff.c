/* tactus replay diff: where two recordings part. */
#include "tool.h"

static bool diff(replay_tool *tool, tac_error *error)
{
    char **paths = tool->arguments->words;
    tac_replay_file other;
    bool compared = tac_replay_file_open(&other, paths[1], error) &&
                    replay_tool_print(tool, tac_replay_compare(tool->replay, paths[0], other.replay,
                                                               paths[1], &tool->desc, error));
    tac_replay_file_close(&other);
    return compared;
}

int replay_diff(tac_arguments *arguments)
{
    const tac_usage usage = {
        "tactus replay diff",
        "A B",
        2,
        2,
        "Finds the first tick at which two recordings part, and says whether the "
        "content, the commands or the state parted first. It exits with 1 if they differ.",
        "  tactus replay diff match.tacreplay artifacts/match.tacreplay\n"};
    return replay_tool_run(&usage, arguments, NULL, diff);
}
