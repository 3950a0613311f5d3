/* tactus map generate: shows the map that a seed gives. */
#include <stdio.h>

#include "logic/generator.h"
#include "tool.h"

/* In Moving AI's letters, where 'S' is open ground too. */
static const char *draw_row(const tac_terrain *terrain, int32_t y, tac_buffer *row)
{
    const uint32_t *words = terrain->blocked + tac_offset(y, tac_terrain_words(terrain->width));
    row->size = 0;
    uint8_t *letters = tac_buffer_reserve(row, (size_t)terrain->width);
    row->size = (size_t)terrain->width;
    for (int32_t x = 0; x < terrain->width; x++)
        letters[x] = words[x / 32] >> x % 32 & 1 ? '@' : '.';
    for (int32_t i = 0; i < terrain->start_count; i++)
        if (tac_fixed_floor(terrain->starts[i].y) == y)
            letters[tac_fixed_floor(terrain->starts[i].x)] = 'S';
    return tac_buffer_text(row);
}

static void print_json(const tac_terrain *terrain, tac_buffer *row)
{
    tac_json line = tac_line_begin();
    tac_json_int(&line, "width", terrain->width);
    tac_json_int(&line, "height", terrain->height);
    tac_json_begin_array(&line, "starts");
    for (int32_t i = 0; i < terrain->start_count; i++) {
        tac_json_begin_object(&line, NULL);
        tac_json_fixed(&line, "x", terrain->starts[i].x);
        tac_json_fixed(&line, "y", terrain->starts[i].y);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_json_begin_array(&line, "rows");
    for (int32_t y = 0; y < terrain->height; y++)
        tac_json_text(&line, NULL, draw_row(terrain, y, row));
    tac_json_end_array(&line);
    tac_line_print(&line);
}

int map_generate(tac_arguments *arguments)
{
    tac_recipe recipe = TAC_DEFAULT_RECIPE;
    uint64_t seed = 1;
    int32_t seats = TAC_RECIPE_MIN_SEATS;
    const tac_option options[] = {
        {"--seed", "N", "The match's seed (default: 1).", .wide_number = &seed},
        {"--seats", "N", "How many seats there are (default: 2).", .number = &seats,
         .low = TAC_RECIPE_MIN_SEATS, .high = TAC_RECIPE_MAX_SEATS},
        {"--size", "N", "The side of the map, in cells.", .number = &recipe.size,
         .low = TAC_RECIPE_MIN_SIZE, .high = TAC_MAX_MAP_SIDE},
        {"--cover", "PERCENT", "How much rock there is, before roads are cut.",
         .number = &recipe.cover, .high = TAC_RECIPE_MAX_COVER},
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

    tac_arena memory = {0};
    tac_buffer row = {0};
    tac_terrain terrain = {.cell_size = TAC_ONE};
    recipe.clearing = tac_min(recipe.clearing, tac_recipe_widest(&recipe));
    tac_generate(&recipe, seed, seats, &memory, &terrain);
    if (arguments->json) {
        print_json(&terrain, &row);
    } else {
        printf("type octile\nheight %d\nwidth %d\nmap\n", terrain.height, terrain.width);
        for (int32_t y = 0; y < terrain.height; y++) puts(draw_row(&terrain, y, &row));
    }
    tac_buffer_free(&row);
    tac_arena_free(&memory);
    return TAC_EXIT_SUCCESS;
}
