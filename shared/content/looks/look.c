/* Finding a game's look: while the game is loaded, to check it, or later among a bundle's files. */
#include <string.h>

#include "content/looks/reader.h"

static void read_heading(tac_look_reader *reader, const tac_xml *node)
{
    tac_look *look = reader->look;
    look->title = tac_look_text(reader, node, "title", look->title);
    look->about = tac_look_text(reader, node, "about", look->about);
    look->span = tac_look_number(reader, node, "span", 0, 32767, look->span);
    if (tac_xml_get(node, "defeated").text)
        look->defeated = tac_look_formula(reader, node, "defeated");
    TAC_EACH_CHILD(child, node)
    {
        if (child->element != TAC_XML_GROUND) continue;
        look->ground = tac_look_colour(reader, child, "fill", look->ground);
        look->patches = tac_look_colour(reader, child, "patches", look->ground);
        look->blocked = tac_look_colour(reader, child, "blocked", look->blocked);
        look->rocky =
            tac_read_choice(reader->loader->report, child, "style", "walls rocks", look->rocky);
    }
}

tac_look *tac_look_build(tac_loader *loader, const tac_schema *schema)
{
    bool is_checking = schema == loader->schema;
    tac_look *look = TAC_NEW(tac_look);
    *look = (tac_look){schema, .about = "", .ground = {74, 84, 82, 255},
                       .patches = {66, 76, 76, 255}, .blocked = {140, 142, 146, 255}};
    tac_look_reader reader = {loader, is_checking, look, schema, &look->arena, .event = -1};
    look->title = tac_look_words(&reader, schema->game);
    reader.parents = TAC_ARENA_NEW(&look->arena, int32_t, schema->types.count);
    tac_nodes types = loader->declarations[TAC_XML_TYPE];
    for (int32_t i = 0; i < types.count; i++) {
        const char *parent = tac_xml_get(types.items[i], "extends").text;
        int32_t type = tac_schema_type(schema, tac_xml_get(types.items[i], "name").text);
        if (parent && type > 0) reader.parents[type] = tac_max(tac_schema_type(schema, parent), 0);
    }
    tac_nodes looks = loader->declarations[TAC_XML_LOOK];
    for (int32_t i = 0; i < looks.count; i++) read_heading(&reader, looks.items[i]);
    tac_look_read_drawings(&reader);
    tac_look_read_interface(&reader);
    return look;
}

tac_look *tac_look_read(const tac_content_desc *game, const tac_schema *schema)
{
    tac_loader *outline = tac_loader_create(game->entry ? game : &(tac_content_desc){0}, NULL);
    tac_loader_read_params(outline);
    tac_look *look = tac_look_build(outline, schema);
    tac_loader_destroy(outline);
    return look;
}

void tac_look_destroy(tac_look *look)
{
    if (!look) return;
    free(look->figures.items);
    free(look->buttons.items);
    free(look->clicks.items);
    free(look->shortcuts.items);
    free(look->reactions.items);
    tac_arena_free(&look->arena);
    free(look);
}
