/* tactus replay strip: keeps only commands and hashes. */
#include "tool.h"

static bool strip(replay_tool *tool, tac_error *error)
{
    tac_draft *draft = output_open(tool->options, tool, error);
    if (!draft) return false;
    tac_sink sink = tac_draft_sink(draft);
    bool written = tac_replay_copy(tool->replay, &tool->desc, tac_replay_first_tick(tool->replay),
                                   tac_replay_last_tick(tool->replay), true, &sink, error);
    return output_close(tool->options, tool, draft, written, error);
}

int replay_strip(tac_arguments *arguments)
{
    output_options output;
    output_options_init(&output);
    const tac_usage usage = {
        "tactus replay strip",
        "FILE -o OUT",
        1,
        1,
        "Writes a copy with no state track. It is far smaller and still verifies, "
        "but looking into it takes a build that reproduces it.",
        "  tactus replay strip match.tacreplay -o small.tacreplay\n",
        output.table};
    return replay_tool_run(&usage, arguments, &output, strip);
}
