/* Games, with their looks and maps. An input is [bundle], as a server or a replay would give it. */
#include "fuzz.h"
#include "replay/translate.h"
#include <tactus/kit.h>

static void add_bundle(const tac_bundle *bundle, fuzz_seeds *seeds)
{
    tac_buffer *seed = fuzz_seeds_add(seeds);
    tac_pack_array(seed, 1);
    tac_bundle_pack(bundle, seed);
}

static void add_example(tac_bytes text, fuzz_seeds *seeds)
{
    add_bundle(&(tac_bundle){{&(tac_file){"game.xml", text}, 1}, ""}, seeds);
}

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    for (int32_t i = 0; i < FUZZ_GAME_COUNT; i++)
        add_bundle(tac_content_bundle(games->items[i]), seeds);
    fuzz_each_example("game", add_example, seeds);
}

/* The copy that mirrors get must load, whatever the game. */
static void check_public_copy(const tac_content *content)
{
    tac_bundle bundle = {0};
    tac_content_make_public(content, &bundle);
    tac_content *copy = tac_bundle_load(&bundle, tac_kit(), NULL);
    TAC_ASSERT(copy && tac_schemas_alike(tac_content_schema(copy), tac_content_schema(content)));
    tac_content_destroy(copy);
    tac_bundle_free(&bundle);
}

static bool run(const fuzz_games *games, tac_items input)
{
    (void)games;
    tac_bundle bundle = {0};
    tac_bundle_unpack(&bundle, &input);
    tac_content *content = NULL;
    if (!input.unpacker->failed)
        content = tac_content_load(
            &(tac_content_desc){.files = tac_bundle_files(&bundle),
                                .entry = bundle.files.items[0].name,
                                .natives = tac_kit(),
                                .scenario = *bundle.scenario ? bundle.scenario : NULL,
                                .params = bundle.params.items,
                                .param_count = bundle.params.count,
                                .report = fuzz_check_diagnostic},
            NULL);
    if (content) check_public_copy(content);
    if (content) fuzz_play(content);
    tac_content_destroy(content);
    tac_bundle_free(&bundle);
    return content != NULL;
}

const fuzz_target fuzz_content = {"content", sow, run};
