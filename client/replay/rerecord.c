/* tactus replay rerecord: accepts a deliberate change, by recording the same commands again. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "platform/paths.h"
#include "tool.h"

typedef struct rerecord_options {
    const char *game;
    bool force, dry_run, by_id, json;
    tac_extensions extensions;
} rerecord_options;

/* The new version of one file. It is opened by the first write, which comes only if something has
 * changed. */
typedef struct replacement {
    const char *path;
    bool dry_run, is_changed;
    tac_draft *draft;
} replacement;

static bool write_replacement(void *context, tac_bytes bytes, tac_error *error)
{
    replacement *file = context;
    file->is_changed = true;
    if (file->dry_run) return true;
    if (!file->draft) file->draft = tac_draft_create(file->path, true, error);
    if (!file->draft) return false;
    tac_sink sink = tac_draft_sink(file->draft);
    return sink.write(sink.context, bytes, error);
}

static void print_change(const rerecord_options *o, const replacement *file,
                         const tac_report *report)
{
    bool is_kept = !tac_report_ok(report) && !o->force;
    bool is_replaced = file->is_changed && !o->dry_run && !is_kept;
    for (int32_t i = 0; tac_report_warning(report, i); i++)
        tac_warn("%s: %s", file->path, tac_report_warning(report, i));
    if (o->json) {
        tac_json line = tac_line_begin();
        tac_json_text(&line, "file", file->path);
        tac_json_bool(&line, "replaced", is_replaced);
        tac_json_members(&line, tac_report_json(report));
        tac_line_print(&line);
        return;
    }
    size_t length = strlen(file->path);
    char *path = tac_allocate(length + 1, 1);
    tac_text_copy_printable(path, length + 1, file->path, length);
    printf("%s %s\n%s%s",
           is_replaced        ? "replaced "
           : is_kept          ? "KEPT     "
           : file->is_changed ? "differs  "
                              : "unchanged",
           path, tac_report_text(report), is_kept ? "  --force replaces it all the same.\n" : "");
    free(path);
}

static bool check_game(const rerecord_options *o, const tac_replay *replay, const tac_content *game,
                       tac_error *error)
{
    const char *was = tac_world_game(tac_replay_empty_world(replay));
    const char *is = tac_world_game(tac_content_empty_world(game));
    return o->force || !strcmp(was, is) ||
           TAC_FAIL(error, TAC_ERROR_USAGE,
                    "it is a match of %s, not %s; --force goes on all the same", was, is);
}

static tac_report *record_again(const rerecord_options *o, tac_replay *replay, replacement *file,
                                tac_error *error)
{
    tac_content *game = o->game ? replay_game_load(o->game, &o->extensions, replay, error) : NULL;
    tac_progress progress = tac_progress_begin("tactus replay rerecord");
    tac_verify_desc desc = {tac_extensions_natives(&o->extensions), game,
                            .progress = tac_progress_callback, .progress_context = &progress,
                            .matches_by_id = o->by_id};
    tac_report *report = NULL;
    if (!o->game || (game && check_game(o, replay, game, error)))
        report = tac_replay_rerecord(replay, &desc, &(tac_sink){file, write_replacement}, error);
    tac_progress_clear(&progress);
    tac_content_destroy(game);
    return report;
}

static int rerecord_file(const rerecord_options *o, const char *path)
{
    tac_error error;
    tac_replay_file old;
    if (!tac_replay_file_open(&old, path, &error)) return tac_print_failure(o->json, &error);
    replacement file = {path, o->dry_run};
    tac_report *report = record_again(o, old.replay, &file, &error);
    tac_replay_file_close(&old);
    bool is_accepted = report && (tac_report_ok(report) || o->force);
    int status = is_accepted ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
    if (!is_accepted) tac_draft_discard(file.draft);
    if (report && (!is_accepted || !file.draft || tac_draft_commit(file.draft, &error))) {
        print_change(o, &file, report);
    } else {
        tac_error_prefix(&error, "%s", path);
        status = tac_print_failure(o->json, &error);
    }
    tac_report_destroy(report);
    return status;
}

static int rerecord_all(rerecord_options *o, const tac_arguments *arguments)
{
    o->json = arguments->json;
    tac_error error;
    tac_paths paths = {0};
    tac_arena arena = {0};
    bool gathered = replay_game_check(o->game, &o->extensions, &error) &&
                    replay_paths_gather(arguments, &paths, &arena, &error);
    int status = gathered ? TAC_EXIT_SUCCESS : tac_print_failure(o->json, &error);
    for (int32_t i = 0; gathered && i < paths.count; i++)
        status = tac_max(status, rerecord_file(o, paths.items[i]));
    free(paths.items);
    tac_arena_free(&arena);
    return status;
}

int replay_rerecord(tac_arguments *arguments)
{
    rerecord_options o = {0};
    tac_extensions_init(&o.extensions);
    const tac_option options[] = {
        {"--game", "GAME", "The game as it is now (default: the copy in each replay).",
         .text = &o.game},
        {"--by-id", .help = BY_ID_HELP, .flag = &o.by_id},
        {"--force",
         .help = "Replace a file even if commands are newly refused or the winner changes.",
         .flag = &o.force},
        {"--dry-run", .help = "Show what would change, and replace nothing.", .flag = &o.dry_run},
        {"", .table = o.extensions.table},
        {0},
    };
    const tac_usage usage = {
        "tactus replay rerecord",
        "FILE|FOLDER...",
        1,
        INT32_MAX,
        "Accepts a deliberate change to a game or to the engine. It plays each replay's "
        "commands again, shows what changed, and replaces the file in one step. It "
        "exits with 1 if a file was kept for want of --force.",
        "  tactus replay rerecord replays --game mygame\n",
        options};
    int status =
        tac_options_parse(&usage, arguments) ? rerecord_all(&o, arguments) : arguments->status;
    tac_extensions_free(&o.extensions);
    return status;
}
