/* Naming and loading the games that a server offers. */
#include "games.h"

#include "base/text.h"
#include "games/games.h"

static const offered_game *find(const game_list *list, const char *name)
{
    for (int32_t i = 0; i < list->count; i++)
        if (!strcmp(list->games[i].name, name)) return &list->games[i];
    return NULL;
}

static void add(game_list *list, tac_bytes name, const char *source, const tac_bundle *bundle)
{
    offered_game game = {.source = source, .bundle = bundle};
    tac_label_copy(game.name, sizeof game.name, name);
    if (find(list, game.name) || list->count == TAC_LOBBY_GAMES) return;
    list->games[list->count] = game;
    list->names[list->count] = list->games[list->count].name;
    list->count++;
}

static size_t without(const char *path, size_t length, const char *ending)
{
    size_t size = strlen(ending);
    return length > size && !memcmp(path + length - size, ending, size) ? length - size : length;
}

/* Adds a game under the last part of its path, so that clients do not see the rest:
 * games/pond/game.xml is "pond". */
static void add_path(game_list *list, const char *path)
{
    size_t end = without(path, strlen(path), "/game.xml");
    end = without(path, without(path, end, "/"), ".xml");
    size_t start = end;
    while (start && path[start - 1] != '/') start--;
    add(list, (tac_bytes){(const uint8_t *)path + start, end - start}, path, NULL);
}

void game_list_fill(game_list *list, const server_options *options, const tac_replay *resumed)
{
    if (resumed)
        add(list, tac_bytes_of_text(tac_world_game(tac_replay_empty_world(resumed))),
            options->new_game, tac_replay_bundle(resumed));
    else
        add_path(list, options->game);
    list->opened = resumed != NULL;
    list->extensions = &options->match.extensions;
    for (int32_t i = 0; i < options->offers.count; i++) add_path(list, options->offers.items[i]);
    for (const tac_shipped_game *shipped = tac_shipped_games; shipped->name; shipped++)
        add_path(list, shipped->name);
}

static tac_content *load_first(const game_list *list, const tac_content_desc *desc,
                               tac_error *error)
{
    tac_arena arena = {0};
    tac_match_options options = {desc->scenario, .extensions = *list->extensions};
    tac_buffer word = {0};
    for (int32_t i = 0; i < desc->param_count; i++) {
        word.size = 0;
        tac_buffer_print(&word, "%s=%s", desc->params[i].name, desc->params[i].value);
        TAC_APPEND(options.params, tac_arena_duplicate(&arena, tac_buffer_text(&word)));
    }
    tac_content *content = tac_game_open(list->games[0].source, &options, NULL, NULL, error);
    free(options.params.items);
    tac_buffer_free(&word);
    tac_arena_free(&arena);
    return content;
}

tac_content *game_list_load(game_list *list, const tac_setup *setup, tac_error *error)
{
    const offered_game *game = find(list, setup->game);
    tac_param params[TAC_LOBBY_PARAMS];
    for (int32_t i = 0; i < setup->param_count; i++)
        params[i] = (tac_param){setup->params[i].name, setup->params[i].value};
    tac_content_desc desc = {.natives = tac_extensions_natives(list->extensions),
                             .scenario = *setup->scenario ? setup->scenario : NULL,
                             .params = params,
                             .param_count = setup->param_count};
    bool first = !list->opened;
    list->opened = true;
    if (first) return load_first(list, &desc, error);
    if (game == list->games && game->source)
        return tac_game_load_extended(game->source, list->extensions, desc, error);
    if (game->source) return tac_game_load(game->source, desc, error);
    tac_content_desc recorded = tac_bundle_desc(game->bundle);
    desc.files = recorded.files;
    desc.entry = recorded.entry;
    return tac_content_load(&desc, error);
}

bool game_list_first_setup(const game_list *list, const server_options *options, tac_setup *setup,
                           tac_error *error)
{
    const tac_words *words = &options->match.params;
    *setup = (tac_setup){.seats = options->players + tac_max(options->computer_seats, 0)};
    TAC_LABEL_SET(setup->game, list->games[0].name);
    TAC_LABEL_SET(setup->scenario, options->match.scenario);
    for (int32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        size_t length = strcspn(word, "=");
        if (!word[length])
            return TAC_FAIL(error, TAC_ERROR_USAGE, "--param takes NAME=VALUE, not '%s'", word);
        tac_setting_text *param = &setup->params[setup->param_count];
        if (setup->param_count++ == TAC_LOBBY_PARAMS ||
            !TAC_LABEL_SET(param->value, word + length + 1))
            return TAC_FAIL(error, TAC_ERROR_LIMIT,
                            "a server takes at most %d parameters, each of at most %d bytes of "
                            "UTF-8 with no control codes",
                            TAC_LOBBY_PARAMS, TAC_TEXT_SIZE - 1);
        tac_label_copy(param->name, sizeof param->name, (tac_bytes){(const uint8_t *)word, length});
    }
    return true;
}
