/* tactus map info: what a map holds. */
#include "tool.h"

int map_info(tac_arguments *arguments)
{
    const tac_usage usage = {
        "tactus map info",
        "FILE",
        1,
        1,
        "Reads a Tiled .tmx or .tmj, or a Moving AI .map, and counts its cells, tiles and objects. "
        "Every mistake is reported with its place.",
        "  tactus map info arena.tmx\n"};
    tac_map *map = tac_options_parse(&usage, arguments) ? map_open(arguments) : NULL;
    if (!map) return arguments->status;
    tac_print_report(tac_map_describe(map), arguments->json);
    tac_map_destroy(map);
    return TAC_EXIT_SUCCESS;
}
