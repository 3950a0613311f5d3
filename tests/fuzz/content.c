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

/* An example gets those of the manual's pictures and sounds that it names. */
static void add_example(tac_bytes text, fuzz_seeds *seeds)
{
    static const char *const names[] = {"guard.png", "guard-mask.png", "crate.png",
                                        "boom.ogg",  "click.ogg",      "chime.ogg"};
    tac_bundle bundle = {.scenario = ""};
    tac_buffer path = {0};
    tac_buffer file = {0};
    const char *xml = tac_arena_text(&bundle.arena, (const char *)text.data, text.size);
    TAC_APPEND(bundle.files, (tac_file){"game.xml", text});
    for (int32_t i = 0; i < TAC_COUNT(names); i++) {
        if (!strstr(xml, names[i])) continue;
        path.size = 0;
        tac_buffer_print(&path, "docs/examples/media/%s", names[i]);
        fuzz_read_file(tac_buffer_text(&path), &file);
        TAC_APPEND(bundle.files,
                   (tac_file){names[i],
                              {tac_arena_copy(&bundle.arena, file.data, file.size, 1), file.size}});
    }
    add_bundle(&bundle, seeds);
    tac_bundle_free(&bundle);
    tac_buffer_free(&path);
    tac_buffer_free(&file);
}

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    for (int32_t i = 0; i < FUZZ_GAME_COUNT; i++)
        add_bundle(tac_content_bundle(games->items[i]), seeds);
    fuzz_each_example("game", add_example, seeds);
}

void fuzz_check_public_copy(const tac_content *content)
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
    if (content) fuzz_check_public_copy(content);
    if (content) fuzz_play(content);
    tac_content_destroy(content);
    tac_bundle_free(&bundle);
    return content != NULL;
}

const fuzz_target fuzz_content = {"content", sow, run};
