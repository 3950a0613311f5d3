/* tactus replay expand: rebuilds the state track. */
#include "replay/rewrite.h"
#include "tool.h"

static bool expand(replay_tool *tool, tac_error *error)
{
    tac_draft *draft = output_open(tool->options, tool, error);
    if (!draft) return false;
    tac_rerecord_desc desc = {.rerun = {tool->replay, .natives = tool->natives},
                              .last_tick = tac_replay_last_tick(tool->replay),
                              .has_state = true,
                              .exact = true,
                              .sink = tac_draft_sink(draft),
                              .observer = tac_progress_observer(&tool->progress)};
    tac_rerecording result;
    bool written = tac_replay_rerecord(&desc, &result, error);
    for (int32_t i = 0; i < result.overflows.lines.count; i++)
        tac_warn("%s", result.overflows.lines.items[i]);
    tac_rerecording_free(&result);
    return output_close(tool->options, tool, draft, written, error);
}

int replay_expand(tac_arguments *arguments)
{
    output_options output;
    output_options_init(&output);
    const tac_usage usage = {
        "tactus replay expand",
        "FILE -o OUT",
        1,
        1,
        "Writes a copy with a whole state track, by simulating the commands and "
        "checking every hash. It also mends a state track that has gaps or damage.",
        "  tactus replay expand small.tacreplay -o match.tacreplay\n",
        output.table};
    return replay_tool_run(&usage, arguments, &output, expand);
}
