/* tactus replay expand: rebuilds the state track. */
#include "tool.h"

static bool expand(replay_tool *tool, tac_error *error)
{
    tac_draft *draft = output_open(tool->options, tool, error);
    if (!draft) return false;
    tac_sink sink = tac_draft_sink(draft);
    tac_report *report = tac_replay_expand(tool->replay, &tool->desc,
                                           tac_replay_last_tick(tool->replay), true, &sink, error);
    bool written = report != NULL;
    if (report) tac_print_warnings(report);
    tac_report_destroy(report);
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
