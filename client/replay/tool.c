/* `tactus replay`: finds the subcommand, and does what they all do. */
#include "tool.h"

#include <inttypes.h>
#include <stdio.h>

#include "../subcommands.h"
#include "platform/paths.h"

int tactus_replay(tac_arguments *arguments)
{
    static const tac_subcommand subcommands[] = {
        {"info", "Say what a replay holds, and whether it is whole.", replay_info},
        {"dump", "Print the state at one tick.", replay_dump},
        {"trace", "Follow an entity or a field over time.", replay_trace},
        {"why", "Say what an entity was doing on a tick, and why.", replay_why},
        {"events", "List events, with their senders and handlers.", replay_events},
        {"commands", "Print the commands as a script for 'tactus run'.", replay_commands},
        {"render", "Draw a picture or a film, with no display.", tactus_render},
        {"stats", "Count actions, entities and bytes.", replay_stats},
        {"verify", "Simulate replays again, and explain any difference.", replay_verify},
        {"diff", "Find where two recordings part.", replay_diff},
        {"shrink", "Make a match that fails a test as small as it will go.", replay_shrink},
        {"rerecord", "Accept a deliberate change: record the same commands again.",
         replay_rerecord},
        {"strip", "Keep only commands and hashes.", replay_strip},
        {"expand", "Rebuild the state track.", replay_expand},
        {"cut", "Keep a range of ticks.", replay_cut},
        {0},
    };
    return tac_subcommand_run("tactus replay", "Look into recorded matches, and test with them.",
                              subcommands, arguments);
}

bool replay_paths_gather(const tac_arguments *arguments, tac_paths *paths, tac_arena *arena,
                         tac_error *error)
{
    for (int32_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->words[i];
        int32_t before = paths->count;
        if (tac_path_kind_of(word) != TAC_PATH_FOLDER)
            TAC_APPEND(*paths, word);
        else if (!tac_folder_list(word, TAC_REPLAY_EXTENSION, paths, arena, error))
            return false;
        if (paths->count == before)
            return TAC_FAIL(error, TAC_ERROR_NOT_FOUND,
                            "the folder %s holds no replays (" TAC_REPLAY_EXTENSION " files)",
                            word);
    }
    return true;
}

static void print_mistake(void *context, const tac_diagnostic *diagnostic)
{
    if (!diagnostic->is_warning) tac_print_diagnostic(context, diagnostic);
}

bool replay_game_check(const char *game, const tac_extensions *extensions, tac_error *error)
{
    return game || !extensions->add_ons.count ||
           TAC_FAIL(error, TAC_ERROR_USAGE,
                    "--mod goes with --game; a replay holds its own add-ons");
}

tac_content *replay_game_load(const char *game, const tac_extensions *extensions,
                              const tac_replay *replay, tac_error *error)
{
    tac_content_desc recorded = tac_bundle_desc(tac_replay_bundle(replay));
    return tac_game_load_extended(game, extensions,
                                  (tac_content_desc){.scenario = recorded.scenario,
                                                     .params = recorded.params,
                                                     .param_count = recorded.param_count,
                                                     .report = print_mistake},
                                  error);
}

int replay_tool_run(const tac_usage *usage, tac_arguments *arguments, void *options,
                    bool (*work)(replay_tool *tool, tac_error *error))
{
    tac_extensions extensions;
    tac_extensions_init(&extensions);
    const tac_option table[] = {{"", .table = extensions.module_table}, {0}};
    const tac_option both[] = {{"", .table = usage->options}, {"", .table = table}, {0}};
    tac_usage extended = *usage;
    extended.options = usage->options ? both : table;
    int status = replay_tool_run_extended(&extended, &extensions, arguments, options, work);
    tac_extensions_free(&extensions);
    return status;
}

int replay_tool_run_extended(const tac_usage *usage, const tac_extensions *extensions,
                             tac_arguments *arguments, void *options,
                             bool (*work)(replay_tool *tool, tac_error *error))
{
    if (!tac_options_parse(usage, arguments)) return arguments->status;
    tac_error error;
    tac_replay_file file;
    if (!tac_replay_file_open(&file, arguments->words[0], &error))
        return tac_print_failure(arguments->json, &error);
    replay_tool tool = {file.replay,
                        tac_replay_empty_world(file.replay),
                        arguments,
                        arguments->json,
                        options,
                        tac_progress_begin(usage->command),
                        extensions,
                        {.natives = tac_extensions_natives(extensions),
                         .progress = tac_progress_callback,
                         .progress_context = &tool.progress}};
    tac_extensions_warn(extensions, tac_replay_bundle(file.replay));
    bool done = work(&tool, &error);
    tac_progress_clear(&tool.progress);
    if (!done && arguments->count == 1 && error.status != TAC_ERROR_USAGE &&
        error.status != TAC_ERROR_DISK)
        tac_error_prefix(&error, "%s", arguments->words[0]);
    tac_replay_file_close(&file);
    return done ? tool.status : tac_print_failure(arguments->json, &error);
}

void range_options_init(range_options *range)
{
    *range = (range_options){
        .table = {
            {"--from", "TICK", "The first tick (default: the replay's).", .number = &range->from,
             .high = TAC_MAX_TICK, .given = &range->from_given},
            {"--to", "TICK", "The last tick (default: the replay's).", .number = &range->to,
             .high = TAC_MAX_TICK, .given = &range->to_given},
        }};
}

bool range_resolve(range_options *range, const tac_replay *replay, tac_error *error)
{
    if (!range->from_given) range->from = tac_replay_first_tick(replay);
    if (!range->to_given) range->to = tac_replay_last_tick(replay);
    return tac_replay_has_tick(replay, range->from, error) &&
           tac_replay_has_tick(replay, range->to, error) &&
           (range->from <= range->to ||
            TAC_FAIL(error, TAC_ERROR_USAGE, "--from %d is after --to %d", range->from, range->to));
}

void output_options_init(output_options *output)
{
    *output = (output_options){
        .table = {
            {"-o", "FILE", "Where to write the new replay.", .text = &output->path},
            {"--overwrite", .help = "Replace that file if it exists.", .flag = &output->overwrite},
        }};
}

tac_draft *output_open(const output_options *output, const replay_tool *tool, tac_error *error)
{
    if (!output->path)
        tac_error_set(error, TAC_ERROR_USAGE, "say where to write the new replay, with -o FILE");
    else if (tac_same_file(output->path, tool->arguments->words[0]))
        tac_error_set(error, TAC_ERROR_USAGE, "%s is the input; write to another file",
                      output->path);
    else
        return tac_draft_create(output->path, output->overwrite, error);
    return NULL;
}

bool output_close(const output_options *output, replay_tool *tool, tac_draft *draft, bool written,
                  tac_error *error)
{
    tac_progress_clear(&tool->progress);
    if (!written) tac_draft_discard(draft);
    if (!written || !tac_draft_commit(draft, error)) return false;

    tac_replay_file file;
    /* What went to a pipe cannot be read back, and needs no summary. */
    if (!tac_replay_file_open(&file, output->path, NULL)) return true;
    tac_frame last;
    bool read = tac_replay_frame(file.replay, tac_replay_last_tick(file.replay), &last, error);
    int64_t commands = tac_replay_command_count(file.replay);
    tac_storage storage = tac_input_file_storage(file.input);
    uint64_t size = storage.size(storage.context);
    if (read && tool->json) {
        tac_json line = tac_line_begin();
        tac_json_text(&line, "file", output->path);
        tac_json_int(&line, "first_tick", tac_replay_first_tick(file.replay));
        tac_json_int(&line, "ticks", last.tick);
        tac_json_hash(&line, "hash", last.hash);
        tac_json_int(&line, "commands", commands);
        tac_json_unsigned(&line, "bytes", size);
        tac_line_print(&line);
    } else if (read) {
        printf("Wrote %s: ticks %d to %d, %" PRId64 " command%s, %" PRIu64 " bytes.\n",
               output->path, tac_replay_first_tick(file.replay), last.tick, commands,
               commands == 1 ? "" : "s", size);
    }
    tac_replay_file_close(&file);
    return read;
}

bool replay_tool_print(replay_tool *tool, tac_report *report)
{
    tac_progress_clear(&tool->progress);
    if (report) tool->status = tac_print_report(report, tool->json);
    return report != NULL;
}
