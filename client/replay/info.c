/* tactus replay info: what a replay holds, and whether it is whole. */
#include <stdio.h>

#include "tool.h"

/* Damage is part of the description, and so does not change the exit status. */
static bool describe(replay_tool *tool, tac_error *error)
{
    tac_report *report =
        tac_replay_describe(tool->replay, &tool->desc, *(bool *)tool->options, error);
    if (!report) return false;
    tac_progress_clear(&tool->progress);
    if (tool->json) {
        tac_print_warnings(report);
        tac_json line = tac_line_begin();
        tac_json_text(&line, "file", tool->arguments->words[0]);
        tac_json_members(&line, tac_report_json(report));
        tac_line_print(&line);
    } else {
        fputs(tac_report_text(report), stdout);
    }
    tac_report_destroy(report);
    return true;
}

int replay_info(tac_arguments *arguments)
{
    bool quick = false;
    const tac_option options[] = {
        {"--quick", .help = "Read only the two ends of the file, and do not look for damage.",
         .flag = &quick},
        {0},
    };
    const tac_usage usage = {
        "tactus replay info",
        "FILE",
        1,
        1,
        "Says what a replay holds: its game, seats, length and outcome, the build "
        "that recorded it, and the ticks of any damage.",
        "  tactus replay info match.tacreplay\n",
        options};
    return replay_tool_run(&usage, arguments, &quick, describe);
}
