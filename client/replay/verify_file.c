/* Verifying one file, and writing a summary of the result. */
#include "verify_file.h"

#include <string.h>

#include "platform/draft.h"
#include "platform/jobs.h"
#include "platform/shell.h"
#include <tactus/pool.h>

enum { ARTIFACT_EXTRA_SECONDS = 10, MAX_ARTIFACT_NAME_BYTES = 200 };

static void print_options(tac_buffer *out, const char *name, const char *const *values,
                          int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        tac_buffer_print(out, " %s", name);
        tac_shell_print_path(out, values[i]);
    }
}

void verify_print_command(const verify_options *options, const char *path, int32_t tick,
                          tac_buffer *out)
{
    tac_buffer_print(out, "tactus replay verify");
    tac_shell_print_path(out, path);
    const tac_extensions *extensions = &options->match.extensions;
    print_options(out, "--game", &options->game, options->game != NULL);
    print_options(out, "--mod", extensions->add_ons.items, extensions->add_ons.count);
    print_options(out, "--module", extensions->modules.items, extensions->modules.count);
    if (options->by_id) tac_buffer_print(out, " --by-id");
    if (options->paranoid) tac_buffer_print(out, " --paranoid");
    if (options->match.simd == TAC_SIMD_OFF) tac_buffer_print(out, " --simd off");
    if (tick >= 0) tac_buffer_print(out, " --ticks %d", tick);
}

static void add_parts(tac_json *line, const char *headline, const char *details,
                      tac_buffer *summary)
{
    tac_json_text(line, "message", headline);
    tac_json_end_object(line);
    const char *parts[SUMMARY_PARTS] = {tac_buffer_text(&line->text), headline, details};
    for (int i = 0; i < SUMMARY_PARTS; i++)
        tac_buffer_append(summary, parts[i], strlen(parts[i]) + 1);
    tac_buffer_free(&line->text);
}

void verify_summarise_failure(const char *path, const char *cause, const char *message,
                              const char *details, tac_buffer *summary)
{
    static const char *const unknown[] = {"ticks", "hash", "difference"};
    tac_json line = tac_line_begin();
    tac_json_text(&line, "file", path);
    tac_json_bool(&line, "ok", false);
    for (int32_t i = 0; i < TAC_COUNT(unknown); i++) tac_json_null(&line, unknown[i]);
    tac_json_text(&line, "cause", cause);
    tac_json_text(&line, "error", message);
    add_parts(&line, message, details, summary);
}

/* Names an artifact after its replay's whole path, because files in different folders may share a
 * name. */
static void name_artifact(const verify_options *options, const char *path, tac_buffer *out)
{
    size_t length = strlen(path);
    size_t ending = strlen(TAC_REPLAY_EXTENSION);
    if (length > ending && !strcmp(path + length - ending, TAC_REPLAY_EXTENSION)) length -= ending;
    size_t at = length > MAX_ARTIFACT_NAME_BYTES ? length - MAX_ARTIFACT_NAME_BYTES : 0;
    at += strspn(path + at, "./");
    out->size = 0;
    tac_buffer_print(out, "%s/", options->artifacts);
    for (; at < length; at++) tac_buffer_byte(out, path[at] == '/' ? '-' : (uint8_t)path[at]);
    tac_buffer_print(out, ".actual" TAC_REPLAY_EXTENSION);
}

/* Saves the match as this build simulates it, up to a little after the difference. */
static bool save_artifact(const verify_options *options, const char *path, tac_replay *replay,
                          const tac_verify_desc *desc, int32_t tick, tac_buffer *name,
                          tac_error *error)
{
    name_artifact(options, path, name);
    tac_draft *draft = tac_draft_open(
        &(tac_draft_desc){{tac_buffer_text(name), tac_replace_if(options->overwrite)}, true},
        error);
    if (!draft) return false;
    name->size = 0;
    tac_buffer_print(name, "%s", tac_draft_path(draft));
    int32_t extra = ARTIFACT_EXTRA_SECONDS * tac_world_tick_rate(tac_replay_empty_world(replay));
    tac_sink sink = tac_draft_sink(draft);
    tac_report *report = tac_replay_expand(
        replay, desc, tac_min(tick + extra, tac_replay_last_tick(replay)), false, &sink, error);
    bool written = report != NULL;
    tac_report_destroy(report);
    if (!written) tac_draft_discard(draft);
    return written && tac_draft_commit(draft, error);
}

static void add_reproduction(const verify_options *options, const char *path, tac_replay *replay,
                             const tac_verify_desc *desc, int32_t tick, tac_json *line,
                             tac_buffer *details)
{
    tac_buffer text = {0};
    verify_print_command(options, path, tick, &text);
    tac_json_text(line, "reproduce", tac_buffer_text(&text));
    tac_buffer_print(details, "  To reproduce it:\n    %s\n", tac_buffer_text(&text));
    tac_error error;
    if (options->artifacts && save_artifact(options, path, replay, desc, tick, &text, &error)) {
        tac_json_text(line, "artifact", tac_buffer_text(&text));
        tac_buffer_print(details, "  This run is saved:\n    tactus replay diff");
        tac_shell_print_path(details, path);
        tac_shell_print_path(details, tac_buffer_text(&text));
        tac_buffer_byte(details, '\n');
    } else if (options->artifacts) {
        tac_json_text(line, "artifact_error", error.message);
        tac_buffer_print(details, "  This run could not be saved: %s\n", error.message);
    }
    tac_buffer_free(&text);
}

static void summarise(const verify_options *options, const char *path, tac_replay *replay,
                      const tac_verify_desc *desc, const tac_report *report, tac_buffer *summary)
{
    const char *text = tac_report_text(report);
    size_t length = strcspn(text, "\n");
    tac_json line = tac_line_begin();
    tac_buffer headline = {0};
    tac_buffer details = {0};
    tac_json_text(&line, "file", path);
    tac_json_members(&line, tac_report_json(report));
    tac_buffer_append(&headline, text, length);
    tac_buffer_print(&details, "%s", text + length + 1);
    if (tac_report_tick(report) >= 0)
        add_reproduction(options, path, replay, desc, tac_report_tick(report), &line, &details);
    add_parts(&line, tac_buffer_text(&headline), tac_buffer_text(&details), summary);
    tac_buffer_free(&headline);
    tac_buffer_free(&details);
}

/* Reports progress. `tick` has been checked, so any later crash is in the next tick. */
static void note_progress(void *worker, int64_t tick, int64_t last_tick)
{
    tac_worker_progress(worker, (int32_t)tick + 1, (int32_t)last_tick + 1);
}

int verify_file(const verify_options *options, const char *path, tac_worker *worker,
                tac_buffer *summary)
{
    tac_error error;
    tac_replay_file file;
    tac_content *game = NULL;
    const tac_extensions *extensions = &options->match.extensions;
    bool is_loaded = tac_replay_file_open(&file, path, &error) &&
                     (!options->game ||
                      (game = replay_game_load(options->game, extensions, file.replay, &error)));
    tac_host *pool = tac_pool_create(options->match.threads);
    tac_verify_desc desc = {tac_extensions_natives(extensions),
                            game,
                            options->match.simd == TAC_SIMD_OFF,
                            options->paranoid,
                            pool,
                            note_progress,
                            worker,
                            options->by_id};
    int32_t last_tick = options->match.ticks_given ? options->match.ticks : TAC_NONE;
    tac_report *report = is_loaded ? tac_replay_check(file.replay, &desc, last_tick, &error) : NULL;
    desc.progress = NULL;
    if (report)
        summarise(options, path, file.replay, &desc, report, summary);
    else
        verify_summarise_failure(path, "error", error.message, "", summary);
    int status = !report                 ? tac_exit_status(&error)
                 : tac_report_ok(report) ? TAC_EXIT_SUCCESS
                                         : TAC_EXIT_NO;
    tac_report_destroy(report);
    tac_pool_destroy(pool);
    tac_content_destroy(game);
    tac_replay_file_close(&file);
    return status;
}
