/* tactus replay stats: actions by seat, entities by type, and bytes by field. */
#include "tool.h"

static bool report(replay_tool *tool, tac_error *error)
{
    bool csv = *(bool *)tool->options;
    if (csv && tool->json)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "give --csv or --json, not both");
    return replay_tool_print(tool, tac_replay_statistics(tool->replay, &tool->desc, csv, error));
}

int replay_stats(tac_arguments *arguments)
{
    bool csv = false;
    const tac_option options[] = {
        {"--csv", .help = "Print CSV, with a row for each figure.", .flag = &csv},
        {0},
    };
    const tac_usage usage = {
        "tactus replay stats",
        "FILE",
        1,
        1,
        "Counts each seat's actions per minute, the entities of each type, the bytes "
        "that each field takes in deltas before compression, and the bytes of each "
        "track as stored.",
        "  tactus replay stats match.tacreplay --csv > match.csv\n",
        options};
    return replay_tool_run(&usage, arguments, &csv, report);
}
