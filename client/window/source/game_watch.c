/* Polling the times of a game's files. Editors save in several steps: they empty a file and then
 * fill it, or move it away and rename another into its place. So a change counts only once a whole
 * poll has passed with no other. */
#include "source/game_watch.h"

#include <string.h>

#include "draw/geometry.h"
#include "platform/clock.h"
#include "platform/paths.h"
#include <tactus/tools.h>

#define POLL_SECONDS 0.15F

/* A mistake may be mended in a file that is not watched yet, such as an include that was missing.
 * So the game is tried again from time to time, which takes at most this share of the time. */
#define RETRY_SHARE 0.02F

void game_watch_open(game_watch *w, const char *game, tac_match_options options)
{
    *w = (game_watch){.options = options};
    w->game = tac_arena_duplicate(&w->arena, game);
}

void game_watch_copy_add_ons(game_watch *w)
{
    tac_words *add_ons = &w->options.extensions.add_ons;
    const char **copies = TAC_ARENA_NEW(&w->arena, const char *, add_ons->count + 1);
    for (int32_t i = 0; i < add_ons->count; i++)
        copies[i] = tac_arena_duplicate(&w->arena, add_ons->items[i]);
    add_ons->items = copies;
}

void game_watch_close(game_watch *w)
{
    free(w->paths.items);
    tac_names_free(&w->known);
    tac_buffer_free(&w->mistake);
    tac_arena_free(&w->arena);
}

static void watch(game_watch *w, const char *path)
{
    if (tac_names_find(&w->known, 0, path) >= 0) return;
    const int64_t time_ns = tac_file_time_ns(path);
    if (!time_ns) return;
    const char *kept = tac_arena_duplicate(&w->arena, path);
    tac_names_add(&w->known, 0, kept, 0);
    TAC_APPEND(w->paths, (watched_path){kept, time_ns});
}

/* The file's folder is watched too, since its time changes when a file is added beside this one. */
static void watch_file(game_watch *w, const char *path)
{
    if (tac_path_kind_of(path) != TAC_PATH_FILE) return;
    tac_buffer folder = {0};
    tac_buffer_print(&folder, "%.*s.", (int)(tac_path_name(path) - path), path);
    watch(w, path);
    watch(w, tac_buffer_text(&folder));
    tac_buffer_free(&folder);
}

/* A file's name is relative to the folder of the game, or of its add-on. */
static void watch_bundle(game_watch *w, const tac_bundle *bundle)
{
    tac_buffer path = {0};
    const char *name = NULL;
    for (int32_t i = 0, add_on = 0; (name = tac_bundle_file(bundle, i, &add_on)); i++) {
        const char *root = add_on ? w->options.extensions.add_ons.items[add_on - 1] : w->game;
        const tac_path_kind kind = tac_path_kind_of(root);
        if (kind == TAC_PATH_MISSING) continue;
        path.size = 0;
        if (kind == TAC_PATH_FOLDER)
            tac_buffer_print(&path, "%s/%s", root, name);
        else
            tac_buffer_print(&path, "%.*s%s", (int)(tac_path_name(root) - root), root, name);
        watch_file(w, root);
        watch_file(w, tac_buffer_text(&path));
    }
    tac_buffer_free(&path);
}

static void note_mistake(void *context, const tac_diagnostic *d)
{
    game_watch *w = context;
    if (d->is_warning) return;
    if (!w->mistake.size)
        tac_buffer_print(&w->mistake, "%s:%d:%d: %s\n%s", d->file, d->line, d->column, d->message,
                         d->excerpt);
    watch_file(w, d->file);
}

static tac_content *load_like(game_watch *w, const tac_bundle *like, tac_error *error)
{
    const tac_content_desc was = tac_bundle_desc(like);
    return tac_game_load_extended(w->game, &w->options.extensions,
                                  (tac_content_desc){.scenario = was.scenario,
                                                     .params = was.params,
                                                     .param_count = was.param_count,
                                                     .report = note_mistake,
                                                     .report_context = w},
                                  error);
}

tac_content *game_watch_load(game_watch *w, const tac_bundle *like, tac_error *error)
{
    const int64_t start_ns = tac_clock_ns();
    w->mistake.size = 0;
    tac_content *content = like ? load_like(w, like, error)
                                : tac_game_open(w->game, &w->options, note_mistake, w, error);
    if (content) watch_bundle(w, tac_content_bundle(content));
    if (!content && !w->mistake.size) game_watch_refuse(w, error->message);
    w->retry_seconds =
        content ? 0 : max_float((float)(tac_clock_ns() - start_ns) / 1e9F / RETRY_SHARE, 1);
    return content;
}

tac_content *game_watch_load_changed(game_watch *w, const tac_bundle *running)
{
    tac_error error;
    tac_content *content = game_watch_load(w, running, &error);
    if (!content) return NULL;
    const bool is_same = tac_bundle_identical(running, tac_content_bundle(content));
    if (is_same) tac_content_destroy(content);
    return is_same ? NULL : content;
}

void game_watch_refuse(game_watch *w, const char *reason)
{
    w->mistake.size = 0;
    tac_buffer_print(&w->mistake, "%s", reason);
}

bool game_watch_poll(game_watch *w, float seconds)
{
    w->since_polled += seconds;
    if (w->since_polled < POLL_SECONDS) return false;
    const bool retries = w->retry_seconds > 0 && w->retry_seconds <= w->since_polled;
    if (w->retry_seconds > w->since_polled) w->retry_seconds -= w->since_polled;
    w->since_polled = 0;
    const bool was_changing = w->is_changing;
    w->is_changing = false;
    for (int32_t i = 0; i < w->paths.count; i++) {
        const int64_t time_ns = tac_file_time_ns(w->paths.items[i].path);
        w->is_changing |= time_ns != w->paths.items[i].time_ns;
        w->paths.items[i].time_ns = time_ns;
    }
    return !w->is_changing && (was_changing || retries);
}
