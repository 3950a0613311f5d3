/* tactus replay rerecord: accepts a deliberate change, by recording the same commands again. */
#include <string.h>

#include "base/hash.h"
#include "platform/paths.h"
#include "replay/rewrite.h"
#include "replay/verify.h"
#include "tool.h"

typedef struct rerecord_options {
    const char *game;
    bool force, dry_run, json;
    tac_extensions extensions;
} rerecord_options;

/* One file, before and after. */
typedef struct change {
    const char *path;
    tac_verify_result verify_result;
    tac_notes content;
    tac_frame before;
    tac_rerecording after;
    bool changed, needs_force, replaced;
} change;

static bool winner_changed(const change *c)
{
    return c->before.winner != c->after.last.winner || c->before.ended != c->after.last.ended;
}

static void print_json(const change *c)
{
    tac_json line = tac_line_begin();
    tac_json_text(&line, "file", c->path);
    tac_json_bool(&line, "changed", c->changed);
    tac_json_bool(&line, "replaced", c->replaced);
    tac_json_bool(&line, "needs_force", c->needs_force);
    for (int now = 0; now < 2; now++) {
        const tac_frame *frame = now ? &c->after.last : &c->before;
        tac_json_int(&line, now ? "ticks" : "old_ticks", frame->tick);
        tac_json_hash(&line, now ? "hash" : "old_hash", frame->hash);
        tac_json_id(&line, now ? "winner" : "old_winner", frame->winner);
    }
    tac_verify_result_difference_json(&c->verify_result, &line);
    tac_notes_json(&c->content, &line, "changes");
    tac_json_int(&line, "newly_refused", c->after.newly_refused);
    tac_json_int(&line, "newly_accepted", c->after.newly_accepted);
    tac_notes_json(&c->after.refusals, &line, "refusals");
    tac_line_print(&line);
}

static void print_outcome(const char *label, const tac_frame *frame, tac_buffer *out)
{
    tac_buffer_print(out, "  %s tick %d, hash " TAC_HASH_FORMAT, label, frame->tick, frame->hash);
    if (frame->winner) tac_buffer_print(out, ", seat %d wins", frame->winner);
    tac_buffer_print(out, "%s\n", frame->ended && !frame->winner ? ", ended with no winner" : "");
}

static void print_plain(const change *c, const rerecord_options *options)
{
    bool held_back = c->needs_force && !options->force;
    tac_notes title = {0};
    tac_notes_add(&title, "%s %s",
                  c->replaced  ? "replaced "
                  : held_back  ? "KEPT     "
                  : c->changed ? "differs  "
                               : "unchanged",
                  c->path);
    tac_buffer out = {0};
    tac_buffer_print(&out, "%s\n", title.lines.items[0]);
    tac_notes_free(&title);
    tac_notes_print(&c->content, "In the game:", &out);
    if (c->verify_result.finding) {
        tac_buffer_print(&out, "  First difference: ");
        tac_verify_result_headline(&c->verify_result, &out);
        tac_buffer_byte(&out, '\n');
    }
    tac_notes_print(&c->verify_result.added, "New fields:", &out);
    tac_notes_print(&c->verify_result.removed, "Fields that are gone:", &out);
    if (c->changed) {
        print_outcome("Before:", &c->before, &out);
        print_outcome("After: ", &c->after.last, &out);
    }
    if (c->after.newly_accepted)
        tac_buffer_print(&out, "  Commands newly accepted: %" PRId64 "\n", c->after.newly_accepted);
    if (c->after.newly_refused)
        tac_buffer_print(&out, "  Commands newly refused: %" PRId64 "\n", c->after.newly_refused);
    tac_notes_print(&c->after.refusals, NULL, &out);
    if (held_back)
        tac_buffer_print(
            &out, "  %s, so it may no longer test what it did. --force replaces it all the same.\n",
            winner_changed(c) ? "The outcome changes" : "Commands are newly refused");
    print_text(&out);
}

static bool discard_bytes(void *context, tac_bytes bytes, tac_error *error)
{
    (void)context, (void)bytes, (void)error;
    return true;
}

static bool record_again(const rerecord_options *options, tac_rerun_desc rerun,
                         tac_observer observer, change *c, tac_error *error)
{
    tac_draft *draft = options->dry_run ? NULL : tac_draft_create(c->path, true, error);
    if (!draft && !options->dry_run) return false;
    tac_rerecord_desc desc = {rerun, c->before.tick, tac_replay_header(rerun.replay)->has_state,
                              .sink = draft ? tac_draft_sink(draft)
                                            : (tac_sink){.write = discard_bytes},
                              .observer = observer};
    bool recorded = tac_replay_rerecord(&desc, &c->after, error);
    for (int32_t i = 0; i < c->after.overflows.lines.count; i++)
        tac_warn("%s: %s", c->path, c->after.overflows.lines.items[i]);
    c->needs_force = recorded && (c->after.newly_refused || winner_changed(c));
    c->replaced = recorded && draft && (!c->needs_force || options->force);
    if (!c->replaced) tac_draft_discard(draft);
    return recorded && (!c->replaced || tac_draft_commit(draft, error));
}

/* With no other game, the replay's own files are run by today's rules and components.
 */
static tac_content *load_game(const rerecord_options *o, const tac_replay *replay, tac_error *error)
{
    if (o->game) return replay_game_load(o->game, &o->extensions, replay, error);
    return tac_bundle_load_newest(tac_replay_header(replay)->bundle,
                                  tac_extensions_natives(&o->extensions), error);
}

static bool examine(const rerecord_options *options, tac_replay *replay, const tac_content *game,
                    change *c, tac_error *error)
{
    const tac_header *header = tac_replay_header(replay);
    const char *name = tac_content_schema(game)->game;
    if (strcmp(name, header->schema->game) != 0 && !options->force)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "it is a match of %s, not %s; --force goes on all the same",
                        header->schema->game, name);
    tac_progress progress = tac_progress_begin("tactus replay rerecord");
    tac_check_desc check = {{tac_extensions_natives(&options->extensions), game},
                            true,
                            tac_replay_last_tick(replay),
                            tac_progress_observer(&progress)};
    bool done = tac_replay_check(replay, &check, &c->verify_result, error) &&
                tac_replay_frame(replay, check.until, &c->before, error);
    if (done && c->verify_result.finding == TAC_FOUND_DAMAGE) {
        tac_buffer text = {0};
        tac_verify_result_headline(&c->verify_result, &text);
        done = TAC_FAIL(error, TAC_ERROR_MALFORMED, "%s", tac_buffer_text(&text));
        tac_buffer_free(&text);
    }
    tac_bundles_compare(header->bundle, tac_content_bundle(game), &c->content);
    tac_revisions_compare(header->bundle, tac_content_bundle(game), false, &c->content);
    c->changed = c->verify_result.finding || c->content.lines.count ||
                 !tac_schemas_alike(header->schema, tac_content_schema(game));
    c->after.last = c->before;
    done = done && (!c->changed || record_again(options, (tac_rerun_desc){replay, game},
                                                check.observer, c, error));
    tac_progress_clear(&progress);
    return done;
}

static int rerecord_file(const rerecord_options *options, const char *path)
{
    tac_error error;
    replay_file file;
    if (!replay_file_open(&file, path, &error)) return tac_report_failure(options->json, &error);
    change c = {path};
    tac_content *game = load_game(options, file.replay, &error);
    int status = TAC_EXIT_SUCCESS;
    if (game && examine(options, file.replay, game, &c, &error)) {
        if (options->json)
            print_json(&c);
        else
            print_plain(&c, options);
        if (c.needs_force && !options->force) status = TAC_EXIT_NO;
    } else {
        tac_error_prefix(&error, "%s", path);
        status = tac_report_failure(options->json, &error);
    }
    tac_verify_result_free(&c.verify_result);
    tac_notes_free(&c.content);
    tac_rerecording_free(&c.after);
    tac_content_destroy(game);
    replay_file_close(&file);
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
    int status = gathered ? TAC_EXIT_SUCCESS : tac_report_failure(o->json, &error);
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
