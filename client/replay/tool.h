/* The subcommands of `tactus replay`, and what they have in common. */
#ifndef TACTUS_CLIENT_REPLAY_TOOL_H
#define TACTUS_CLIENT_REPLAY_TOOL_H

#include "base/limits.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/replay_file.h"
#include "platform/paths.h"
#include <tactus/timeline.h>
#include <tactus/tools.h>

int replay_commands(tac_arguments *arguments);
int replay_cut(tac_arguments *arguments);
int replay_diff(tac_arguments *arguments);
int replay_dump(tac_arguments *arguments);
int replay_events(tac_arguments *arguments);
int replay_expand(tac_arguments *arguments);
int replay_info(tac_arguments *arguments);
int replay_rerecord(tac_arguments *arguments);
int replay_shrink(tac_arguments *arguments);
int replay_stats(tac_arguments *arguments);
int replay_strip(tac_arguments *arguments);
int replay_trace(tac_arguments *arguments);
int replay_verify(tac_arguments *arguments);
int replay_why(tac_arguments *arguments);

/* Appends each operand that is a file, and the replays under each that is a folder. A folder with
 * no replays is an error. */
bool replay_paths_gather(const tac_arguments *arguments, tac_paths *paths, tac_arena *arena,
                         tac_error *error);
/* Fails if --mod is given without --game, because a replay holds its own add-ons. */
bool replay_game_check(const char *game, const tac_extensions *extensions, tac_error *error);
/* Loads `game` with the replay's scenario and parameters, and prints its mistakes. */
tac_content *replay_game_load(const char *game, const tac_extensions *extensions,
                              const tac_replay *replay, tac_error *error);

/* One run of a subcommand whose first operand is a replay. */
typedef struct replay_tool {
    tac_replay *replay;
    const tac_world *game; /* an empty world, for its declarations */
    const tac_arguments *arguments;
    bool json;
    void *options;
    tac_progress progress;
    const tac_extensions *extensions;
    tac_verify_desc desc; /* with the modules, and the progress bar */
    int status;           /* the exit status, if the work succeeds */
} replay_tool;

/* Parses the arguments, adding the option --module, opens the replay and calls `work`. It prints
 * any failure, and returns the exit status. */
int replay_tool_run(const tac_usage *usage, tac_arguments *arguments, void *options,
                    bool (*work)(replay_tool *tool, tac_error *error));
/* Does what replay_tool_run does, for a usage that has the options of `extensions` already. */
int replay_tool_run_extended(const tac_usage *usage, const tac_extensions *extensions,
                             tac_arguments *arguments, void *options,
                             bool (*work)(replay_tool *tool, tac_error *error));

/* The options --from and --to. The table points into the struct, which must not be moved. */
typedef struct range_options {
    int32_t from, to;
    bool from_given, to_given;
    tac_option table[3];
} range_options;

void range_options_init(range_options *range);
/* Fills in the ends that were not given, and checks those that were. */
bool range_resolve(range_options *range, const tac_replay *replay, tac_error *error);

/* The options -o and --overwrite. The table points into the struct, which must not be moved. */
typedef struct output_options {
    const char *path;
    bool overwrite;
    tac_option table[3];
} output_options;

void output_options_init(output_options *output);
/* Starts a draft of the output file. Fails if none is named, or if it is the input. */
tac_draft *output_open(const output_options *output, const replay_tool *tool, tac_error *error);
/* Commits the draft and prints a summary if the replay was `written`, and otherwise discards it. */
bool output_close(const output_options *output, replay_tool *tool, tac_draft *draft, bool written,
                  tac_error *error);

/* Prints a tool's report, and destroys it. Returns false if it is NULL, because the tool has
 * failed. */
bool replay_tool_print(replay_tool *tool, tac_report *report);

#define BY_ID_HELP                                                                                 \
    "Match entities by id, and not by where they came from, so that any new one is a difference."

#endif
