/* Bringing the pictures of a game's Tiled maps into its bundle, and reading the chosen map's tiles.
 */
#include "content/loader/scenario_map.h"
#include "content/looks/reader.h"

/* What <ground tiles> says. */
typedef enum tiles_choice { TILES_OFF, TILES_REQUIRED, TILES_IF_POSSIBLE } tiles_choice;

static tiles_choice read_choice(tac_look_reader *reader)
{
    int32_t choice = TILES_IF_POSSIBLE;
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            if (node->element == TAC_XML_GROUND)
                choice = tac_read_choice(reader->report, node, "tiles", "false true", choice);
        }
    }
    return (tiles_choice)choice;
}

/* A map may be no more than a game's walls, with pictures that only its author's editor needs. So a
 * fault is a mistake only if the look asks for tiles. */
static void report_fault(tac_look_reader *reader, tiles_choice choice, tac_source_span spot,
                         const char *fault)
{
    if (choice == TILES_REQUIRED)
        TAC_MEDIA_MISTAKE(reader, spot, "%s", fault);
    else if (reader->loader->desc.checks_media)
        tac_mistakes_warning(
            reader->report, spot,
            "%s. If the map is not to be drawn, give the look <ground tiles=\"false\"/>", fault);
}

static bool has_type(void *context, const char *name)
{
    const tac_look_reader *reader = context;
    return tac_model_find(reader->loader->model, TAC_NAMES_TYPE, name) >= 0;
}

static int32_t find_picture(void *context, tac_text path, int32_t size[2])
{
    tac_look_reader *reader = context;
    int32_t index = tac_look_find_media(reader, path, TAC_USE_PICTURE);
    const tac_media *picture = &reader->look->pictures.items[index];
    if (picture->fault) return -1;
    size[0] = picture->width;
    size[1] = picture->height;
    return index;
}

static const tac_xml *map_of(const tac_xml *scenario)
{
    const tac_xml *node = scenario ? scenario->first_child : NULL;
    while (node && node->element != TAC_XML_MAP) node = node->next;
    return node;
}

/* Returns the path of the map whose tiles the chosen scenario shows, which is absent if it has no
 * file. */
static tac_text chosen_map(const tac_loader *loader)
{
    const tac_xml *node = map_of(loader->scenario);
    const char *lender = node ? tac_xml_get(node, "tiles").text : NULL;
    const int32_t lent = lender ? tac_model_find(loader->model, TAC_NAMES_SCENARIO, lender) : -1;
    if (lent >= 0) node = map_of(loader->declarations[TAC_XML_SCENARIO].items[lent]);
    tac_text path = node ? tac_xml_get(node, "file") : (tac_text){0};
    if (!path.text || *path.text != '$') return path;
    int32_t scenario = tac_model_find(loader->model, TAC_NAMES_SCENARIO, loader->bundle->scenario);
    tac_environment env = {.resolver = loader->resolver,
                           .param_space = tac_scenario_params(scenario)};
    int32_t text = 0;
    if (scenario < 0 || !tac_parse_constant(&env, path, (tac_shape){TAC_TEXT}, &text))
        return (tac_text){0};
    return (tac_text){loader->schema->texts.items[text], path.spot};
}

void tac_look_read_tiles(tac_look_reader *reader, bool keeps_tiles)
{
    const tac_loader *loader = reader->loader;
    tiles_choice choice = read_choice(reader);
    if (choice == TILES_OFF) return;
    bool has_pictures = false;
    for (int32_t s = 0; loader->maps && s < loader->declarations[TAC_XML_SCENARIO].count; s++) {
        const tac_map *map = loader->maps[s].map;
        for (int32_t i = 0; map && i < map->picture_count; i++) {
            int32_t index = tac_look_find_media(reader, map->pictures[i], TAC_USE_PICTURE);
            const char *fault = reader->look->pictures.items[index].fault;
            if (fault) report_fault(reader, choice, map->pictures[i].spot, fault);
            has_pictures |= !fault;
        }
    }
    if (!keeps_tiles && !(has_pictures && loader->desc.checks_media)) return;
    tac_text path = chosen_map(loader);
    if (!path.text) return;
    tac_error error = {0};
    reader->look->tiles = tac_tiles_read(
        &(tac_tiles_desc){
            loader->desc.files, tac_join_names(reader->arena, path.spot.source->name, path.text),
            loader->model->rules.revision, reader, has_type, find_picture, reader->arena},
        &error);
    if (!error.status) return;
    tac_error_prefix(&error, "the map's tiles cannot be drawn");
    report_fault(reader, choice, path.spot, error.message);
}
