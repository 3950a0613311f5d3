/* tactus map generate: shows the map that a seed gives. */
#include "base/limits.h"
#include "tool.h"

int map_generate(tac_arguments *arguments)
{
    int32_t size = TAC_NONE;
    int32_t cover = TAC_NONE;
    uint64_t seed = 1;
    int32_t seats = TAC_RECIPE_MIN_SEATS;
    const tac_option options[] = {
        {"--seed", "N", "The match's seed (default: 1).", .wide_number = &seed},
        {"--seats", "N", "How many seats there are (default: 2).", .number = &seats,
         .low = TAC_RECIPE_MIN_SEATS, .high = TAC_RECIPE_MAX_SEATS},
        {"--size", "N", "The side of the map, in cells.", .number = &size,
         .low = TAC_RECIPE_MIN_SIZE, .high = TAC_MAX_MAP_SIDE},
        {"--cover", "PERCENT", "How much rock there is, before roads are cut.", .number = &cover,
         .high = TAC_RECIPE_MAX_COVER},
        {0},
    };
    const tac_usage usage = {
        "tactus map generate",
        "",
        0,
        0,
        "Prints the map that <map generate=\"ridges\"> gives, as a Moving AI .map with an S at "
        "each "
        "start.",
        "  tactus map generate --seats 3 --size 64\n  tactus map generate --seed 7 > seven.map\n",
        options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    tac_error error;
    tac_report *map = tac_map_generate(seed, seats, size, cover, &error);
    return map ? tac_print_report(map, arguments->json)
               : tac_print_failure(arguments->json, &error);
}
