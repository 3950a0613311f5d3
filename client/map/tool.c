/* tactus map: finds the subcommand, and opens its map. */
#include "tool.h"

#include <string.h>

#include "../subcommands.h"
#include "platform/files.h"

int tactus_map(tac_arguments *arguments)
{
    static const tac_subcommand subcommands[] = {
        {"info", "Say what a map holds, or what is wrong with it.", map_info},
        {"path", "Find shortest paths on a map.", map_path},
        {"generate", "Show the map that the generator makes from a seed.", map_generate},
        {0},
    };
    return tac_subcommand_run("tactus map", "Look into Tiled and Moving AI maps.", subcommands,
                              arguments);
}

tac_map *map_open(tac_arguments *arguments)
{
    const char *path = arguments->words[0];
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    tac_buffer prefix = {0};
    tac_buffer_append(&prefix, path, (size_t)(name - path));
    tac_folder folder = {.path = tac_buffer_text(&prefix)};
    tac_error error;
    tac_map *map = tac_map_load(
        &(tac_content_desc){tac_folder_files(&folder), name, .report = tac_print_diagnostic},
        &error);
    tac_buffer_free(&folder.contents);
    tac_buffer_free(&prefix);
    if (map) return map;
    /* A mistake in the files has been printed already, with its line. */
    arguments->status = error.status == TAC_ERROR_CONTENT && !arguments->json
                            ? TAC_EXIT_BAD_INPUT
                            : tac_print_failure(arguments->json, &error);
    return NULL;
}
