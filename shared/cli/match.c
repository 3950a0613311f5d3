/* Match options, and finding a game. */
#include "cli/match.h"

#include <string.h>

#include "base/text.h"
#include "cli/output.h"
#include "platform/paths.h"
#include <tactus/disk.h>
#include <tactus/pool.h>

static bool begins_as(const char *path, bool (*test)(tac_bytes start))
{
    tac_input_file *file = tac_input_file_open(path, NULL);
    if (!file) return false;
    uint8_t start[16];
    tac_storage storage = tac_input_file_storage(file);
    bool found = storage.size(storage.context) >= sizeof start &&
                 storage.read(storage.context, 0, start, sizeof start, NULL) &&
                 test((tac_bytes){start, sizeof start});
    tac_input_file_close(file);
    return found;
}

void tac_match_options_init(tac_match_options *o)
{
    *o = (tac_match_options){
        .seed = 1,
        .threads = 1,
        .content_table =
            {
                {"--scenario", "NAME", "The scenario to play (default: the first).",
                 .text = &o->scenario},
                {"--param", "NAME=VALUE", "Set one of the game's parameters. May be repeated.",
                 .repeated = &o->params},
                {"", .table = o->extensions.table},
            },
        .match_table =
            {
                {"--seed", "N", "The seed of the match's random numbers.", .wide_number = &o->seed,
                 .given = &o->seed_given},
                {"--ticks", "N", "Stop at tick N.", .number = &o->ticks, .high = TAC_MAX_TICK,
                 .given = &o->ticks_given},
            },
        .engine_table =
            {
                {"--threads", "N", "The most threads that a tick may use (default: 1).",
                 .number = &o->threads, .low = 1, .high = 1024},
                {"--simd", "on|off",
                 "Use vector instructions (default: on). The results are the same.",
                 .choice = &o->simd},
            },
        .profile_table =
            {
                {"--profile", "FILE",
                 "Print the time of each phase and component, and write a trace for Perfetto.",
                 .text = &o->profile_path},
            },
    };
    tac_extensions_init(&o->extensions);
}

void tac_match_options_free(tac_match_options *options)
{
    tac_extensions_free(&options->extensions);
    free(options->params.items);
    tac_profile_destroy(options->profile);
    tac_pool_destroy(options->pool);
}

const tac_host *tac_match_options_host(tac_match_options *options)
{
    if (!options->pool) options->pool = tac_pool_create(options->threads);
    return options->profile ? tac_profile_host(options->profile) : options->pool;
}

bool tac_match_options_open_profile(tac_match_options *options,
                                    const tac_recording_options *recording, tac_error *error)
{
    const char *path = options->profile_path;
    if (!path || options->profile) return true;
    if (recording->path && (!strcmp(path, recording->path) || tac_same_file(path, recording->path)))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--profile and --record both name %s", path);
    if (tac_path_kind_of(path) == TAC_PATH_FILE && !begins_as(path, tac_is_trace))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "%s exists and is not a trace; give --profile another file", path);
    options->profile =
        tac_profile_create(path, recording->overwrite, tac_match_options_host(options), error);
    return options->profile != NULL;
}

bool tac_match_options_finish_profile(tac_match_options *options, bool json, tac_error *error)
{
    return !options->profile || tac_profile_finish(options->profile, json, error);
}

static bool is_shipped(const char *game)
{
    for (int32_t i = 0; tac_shipped_game_name(i); i++)
        if (!strcmp(tac_shipped_game_name(i), game)) return true;
    return false;
}

tac_content *tac_game_load(const char *game, tac_content_desc desc, tac_error *error)
{
    return tac_game_load_extended(game, &(tac_extensions){0}, desc, error);
}

tac_content *tac_game_load_extended(const char *game, const tac_extensions *extensions,
                                    tac_content_desc desc, tac_error *error)
{
    tac_words add_ons = extensions->add_ons;
    if (!desc.natives.count) desc.natives = tac_extensions_natives(extensions);
    if (!is_shipped(game) && tac_path_kind_of(game) == TAC_PATH_FILE &&
        begins_as(game, tac_replay_detect)) {
        tac_error_set(error, TAC_ERROR_USAGE,
                      "%s is a replay, not a game; 'tactus replay verify' checks it, and "
                      "--resume goes on from it",
                      game);
        return NULL;
    }
    return tac_content_load_game(game, add_ons.items, add_ons.count, &desc, error);
}

static void print_and_count(void *mistakes, const tac_diagnostic *diagnostic)
{
    tac_print_diagnostic(NULL, diagnostic);
    *(int32_t *)mistakes += !diagnostic->is_warning;
}

tac_content *tac_game_open(const char *game, const tac_match_options *options,
                           void (*report)(void *, const tac_diagnostic *), void *context,
                           tac_error *error)
{
    tac_arena arena = {0};
    tac_param *params = TAC_ARENA_NEW(&arena, tac_param, options->params.count);
    for (int32_t i = 0; i < options->params.count; i++) {
        const char *word = options->params.items[i];
        const char *equals = strchr(word, '=');
        if (!equals) {
            tac_error_set(error, TAC_ERROR_USAGE, "--param takes NAME=VALUE, not '%s'", word);
            tac_arena_free(&arena);
            return NULL;
        }
        params[i] = (tac_param){tac_arena_text(&arena, word, (size_t)(equals - word)), equals + 1};
    }
    int32_t printed = 0;
    tac_content_desc desc = {.scenario = options->scenario,
                             .params = params,
                             .param_count = options->params.count,
                             .report = report ? report : print_and_count,
                             .report_context = report ? context : &printed,
                             .checks_media = options->checks_media};
    tac_content *content = tac_game_load_extended(game, &options->extensions, desc, error);
    if (printed)
        tac_error_set(error, TAC_ERROR_CONTENT, "%s has %d mistake%s", game, printed,
                      printed == 1 ? "" : "s");
    tac_arena_free(&arena);
    return content;
}
