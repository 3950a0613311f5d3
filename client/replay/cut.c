/* tactus replay cut: keeps a range of ticks. */
#include "tool.h"

typedef struct cut_options {
    range_options range;
    output_options output;
} cut_options;

static bool cut(replay_tool *tool, tac_error *error)
{
    cut_options *o = tool->options;
    if (!range_resolve(&o->range, tool->replay, error)) return false;
    tac_draft *draft = output_open(&o->output, tool, error);
    if (!draft) return false;
    tac_sink sink = tac_draft_sink(draft);
    bool written = tac_replay_copy(tool->replay, &tool->desc, o->range.from, o->range.to,
                                   tac_replay_commands_only(tool->replay), &sink, error);
    return output_close(&o->output, tool, draft, written, error);
}

int replay_cut(tac_arguments *arguments)
{
    cut_options o;
    range_options_init(&o.range);
    output_options_init(&o.output);
    const tac_option options[] = {{"", .table = o.range.table}, {"", .table = o.output.table}, {0}};
    const tac_usage usage = {
        "tactus replay cut",
        "FILE -o OUT",
        1,
        1,
        "Writes a copy of a range of ticks. They keep their numbers and hashes, and "
        "the copy starts from a keyframe, so it verifies by itself.",
        "  tactus replay cut match.tacreplay --from 1200 --to 1400 -o fight.tacreplay\n",
        options};
    return replay_tool_run(&usage, arguments, &o, cut);
}
