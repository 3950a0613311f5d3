/* Loading a game that is either on the disk or shipped. */
#include "games/games.h"

#include <string.h>

#include "base/text.h"
#include "platform/game_files.h"
#include "platform/paths.h"
#include <tactus/games.h>
#include <tactus/kit.h>

const char *tac_shipped_game_name(int32_t index)
{
    for (int32_t i = 0; tac_shipped_games[i].name; i++)
        if (i == index) return tac_shipped_games[i].name;
    return NULL;
}

const tac_file *tac_shipped_game_file(const char *game, const char *name)
{
    for (const tac_shipped_game *shipped = tac_shipped_games; shipped->name; shipped++)
        for (int32_t i = 0; !strcmp(shipped->name, game) && i < shipped->file_count; i++)
            if (!strcmp(shipped->files[i].name, name)) return &shipped->files[i];
    return NULL;
}

static tac_content *load_shipped(const tac_shipped_game *game, const char *const *add_ons,
                                 int32_t add_on_count, const tac_content_desc *desc,
                                 tac_error *error)
{
    tac_bundle *bundle = tac_bundle_create(game->files, game->file_count);
    tac_content_desc shipped = desc ? *desc : (tac_content_desc){.natives = tac_kit()};
    shipped.files = tac_bundle_desc(bundle).files;
    shipped.entry = NULL;
    tac_content *content = tac_content_load_over(&shipped, add_ons, add_on_count, error);
    tac_bundle_destroy(bundle);
    return content;
}

static bool holds_a_game(const char *folder)
{
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/game.xml", folder);
    bool found = tac_path_kind_of(tac_buffer_text(&path)) == TAC_PATH_FILE;
    tac_buffer_free(&path);
    return found;
}

static void report_missing(const char *game, tac_error *error)
{
    tac_suggestion near = {.word = game};
    tac_buffer names = {0};
    for (const tac_shipped_game *shipped = tac_shipped_games; shipped->name; shipped++) {
        tac_suggestion_consider(&near, shipped->name);
        tac_buffer_print(&names, "%s%s", names.size ? ", " : "", shipped->name);
    }
    tac_error_set(error, TAC_ERROR_NOT_FOUND,
                  "'%s' is not a file, a folder or a shipped game (%s)%s", game,
                  tac_buffer_text(&names), tac_suggestion_phrase(&near));
    if (!near.best) tac_path_suggest(game, error);
    tac_buffer_free(&names);
}

tac_content *tac_content_load_game(const char *game, const char *const *add_ons,
                                   int32_t add_on_count, const tac_content_desc *desc,
                                   tac_error *error)
{
    TAC_ASSERT(game);
    tac_path_kind kind = tac_path_kind_of(game);
    if (kind != TAC_PATH_FOLDER || !holds_a_game(game))
        for (const tac_shipped_game *shipped = tac_shipped_games; shipped->name; shipped++)
            if (!strcmp(shipped->name, game))
                return load_shipped(shipped, add_ons, add_on_count, desc, error);
    if (kind != TAC_PATH_MISSING)
        return tac_content_load_path(game, add_ons, add_on_count, desc, error);
    report_missing(game, error);
    return NULL;
}
