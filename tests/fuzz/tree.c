/* What seeds are made from: the games, the manual and the tests in the source tree. */
#include <glob.h>
#include <string.h>

#include "cli/match.h"
#include "fuzz.h"
#include "platform/files.h"

static const char *in_tree(const char *path, tac_buffer *out)
{
    const char *top = getenv("TACTUS_SOURCE");
    out->size = 0;
    tac_buffer_print(out, "%s/%s", top ? top : ".", path);
    return tac_buffer_text(out);
}

fuzz_games fuzz_games_load(void)
{
    static const struct {
        const char *path, *scenario;
        tac_param param;
    } matches[FUZZ_GAME_COUNT] = {
        {"tests/replay/bank.xml"},
        {"replays/workshop", NULL, {"gears", "4"}},
        {"shared/games/zombies", NULL, {"count", "6"}},
        {"replays/atlas", "isle"},
        {"replays/atlas", "wilds"},
        {"replays/drill", "melee"},
        {"shared/games/village"},
        {"shared/games/skirmish", "fords"},
        {"shared/games/skirmish", "battle", {"count", "8"}},
    };
    fuzz_games games;
    tac_buffer path = {0};
    for (int32_t i = 0; i < FUZZ_GAME_COUNT; i++) {
        tac_content_desc desc = {.scenario = matches[i].scenario,
                                 .params = &matches[i].param,
                                 .param_count = matches[i].param.name != NULL};
        games.items[i] = tac_game_load(in_tree(matches[i].path, &path), desc, NULL);
        TAC_ASSERT(games.items[i]);
        /* Pictures and sounds come last. They would be most of each seed, and have their own
         * target. */
        tac_bundle *bundle = (tac_bundle *)tac_content_bundle(games.items[i]);
        while (tac_media_format_of(bundle->files.items[bundle->files.count - 1].bytes))
            bundle->files.count--;
    }
    tac_buffer_free(&path);
    return games;
}

void fuzz_games_free(fuzz_games *games)
{
    for (int32_t i = 0; i < FUZZ_GAME_COUNT; i++) tac_content_destroy(games->items[i]);
}

void fuzz_read_file(const char *path, tac_buffer *out)
{
    tac_buffer whole = {0};
    TAC_ASSERT(tac_file_read(in_tree(path, &whole), TAC_MAX_CONTENT_BYTES, out, NULL));
    tac_buffer_free(&whole);
}

/* The text that a run of C's string literals stands for. */
static void join_literals(const char *at, const char *end, tac_buffer *out)
{
    for (; at < end; at++) {
        const char *next = at + 1 + strspn(at + 1, " \n");
        if (*at == '"' && *next == '"')
            at = next;
        else if (*at == '\\')
            tac_buffer_byte(out, (uint8_t)(*++at == 'n' ? '\n' : *at));
        else
            tac_buffer_byte(out, (uint8_t)*at);
    }
}

void fuzz_each_example(const char *tag, void (*visit)(tac_bytes text, fuzz_seeds *seeds),
                       fuzz_seeds *seeds)
{
    tac_buffer file = {0};
    tac_buffer text = {0};
    tac_buffer opening = {0};
    tac_buffer closing = {0};
    tac_buffer_print(&opening, "<%s", tag);
    tac_buffer_print(&closing, "</%s>", tag);
    glob_t found;
    TAC_ASSERT(!glob(in_tree("docs/*.md", &text), 0, NULL, &found));
    TAC_ASSERT(!glob(in_tree("tests/*/*.[cp]*", &text), GLOB_APPEND, NULL, &found));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        TAC_ASSERT(tac_file_read(path, TAC_MAX_CONTENT_BYTES, &file, NULL));
        const char *at = tac_buffer_text(&file);
        while ((at = strstr(at, tac_buffer_text(&opening)))) {
            const char *end = strstr(at, tac_buffer_text(&closing));
            const char *next = strstr(at + 1, tac_buffer_text(&opening));
            text.size = 0;
            if (end && (!next || end < next) && path[strlen(path) - 1] == 'c')
                join_literals(at, end + closing.size, &text);
            else if (end && (!next || end < next))
                tac_buffer_append(&text, at, (size_t)(end - at) + closing.size);
            if (text.size) visit(tac_buffer_bytes(&text), seeds);
            at++;
        }
    }
    globfree(&found);
    tac_buffer_free(&closing);
    tac_buffer_free(&opening);
    tac_buffer_free(&text);
    tac_buffer_free(&file);
}
