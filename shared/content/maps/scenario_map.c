/* Reading <map>. Every scenario's is read, checked and embedded, as its spawns are. */
#include "content/maps/scenario_map.h"

#include "base/fixed.h"
#include "content/maps/reader.h"
#include "content/parser.h"

static const tac_source *embed(void *context, const char *name, tac_error *error)
{
    tac_loader *loader = context;
    if (tac_model_find(loader->model, TAC_NAMES_FILE, name) < 0)
        return tac_embed_file(loader, name, error);
    tac_error_set(error, TAC_ERROR_CONTENT, "%s is part of the game's XML", name);
    return NULL;
}

static void read_file(tac_map_reader *reader, tac_setting *setting, tac_scenario_map *out)
{
    tac_text path = tac_xml_get(out->node, "file");
    if (*path.text == '$') {
        int32_t text = 0;
        if (!tac_parse_constant(setting, path, (tac_shape){TAC_TEXT}, &text)) return;
        path.text = setting->loader->model->schema->texts.items[text];
    }
    tac_map_file *file = tac_map_open(reader, path, "map");
    out->map = file ? tac_map_read(reader, file) : NULL;
    if (out->map)
        out->rule.terrain =
            (tac_terrain){out->map->width, out->map->height, .blocked = out->map->blocked};
}

static void read_cell_size(tac_setting *setting, tac_scenario_map *out)
{
    tac_terrain *terrain = &out->rule.terrain;
    tac_text text = tac_xml_get(out->node, "cell-size");
    tac_fixed size = terrain->cell_size = TAC_ONE;
    if (!text.text || !tac_parse_constant(setting, text, (tac_shape){TAC_FIXED}, &size)) return;
    int32_t side = tac_max(terrain->width, terrain->height);
    if (size < TAC_ONE / 16)
        TAC_MISTAKE(setting->loader, text.spot, "cell-size is %s, but must be at least 0.0625",
                    tac_fixed_format(size).text);
    else if ((int64_t)size * side > INT32_MAX)
        TAC_MISTAKE(setting->loader, text.spot,
                    "%d cells of size %s reach past the limit of positions, just under 32768", side,
                    tac_fixed_format(size).text);
    else
        terrain->cell_size = size;
}

void tac_read_maps(tac_loader *loader)
{
    tac_nodes scenarios = loader->declarations[TAC_XML_SCENARIO];
    tac_map_reader reader = {loader->arena, &loader->report, embed, loader};
    loader->maps = TAC_ARENA_NEW(loader->arena, tac_scenario_map, scenarios.count);
    for (int32_t s = 0; s < scenarios.count; s++) {
        tac_scenario_map *map = &loader->maps[s];
        TAC_EACH_CHILD(node, scenarios.items[s])
        {
            if (node->element != TAC_XML_MAP) continue;
            if (map->node)
                TAC_MISTAKE(loader, node->spot, "a scenario has one map; the first is on line %d",
                            tac_spot_line(map->node->spot));
            else
                map->node = node;
        }
        if (!map->node) continue;
        tac_setting setting = {.loader = loader, .param_space = tac_scenario_params(s)};
        read_file(&reader, &setting, map);
        read_cell_size(&setting, map);
    }
    tac_map_reader_free(&reader);
}

/* NULL if the game hides it, or is loaded without the built-in components. */
static tac_component_decl *find_terrain(const tac_loader *loader)
{
    int32_t number = tac_model_find(loader->model, TAC_NAMES_COMPONENT, "Terrain");
    tac_component_decl *terrain = number < 0 ? NULL : &loader->content->components.items[number];
    return terrain && terrain->native && terrain->field_count > TAC_TERRAIN_START_Y ? terrain
                                                                                    : NULL;
}

void tac_add_terrain(tac_loader *loader)
{
    tac_component_decl *terrain = find_terrain(loader);
    for (int field = TAC_TERRAIN_WIDTH; terrain && field <= TAC_TERRAIN_CELL_SIZE; field++)
        terrain->fields[field].read_only = true;
    for (int32_t s = 0; s < loader->declarations[TAC_XML_SCENARIO].count; s++) {
        const tac_scenario_map *map = &loader->maps[s];
        if (map->node && !terrain)
            TAC_MISTAKE(loader, map->node->spot,
                        "a map needs the built-in component Terrain; if the game has one of that "
                        "name, rename it");
        if (!map->node || !terrain ||
            loader->declarations[TAC_XML_SCENARIO].items[s] != loader->scenario)
            continue;
        const tac_terrain *size = &map->rule.terrain;
        terrain->fields[TAC_TERRAIN_BLOCKED].field.max =
            tac_max(size->height * tac_terrain_words(size->width), 1);
        terrain->fields[TAC_TERRAIN_START_X].field.max =
            terrain->fields[TAC_TERRAIN_START_Y].field.max = tac_max(size->start_count, 1);
        TAC_APPEND(loader->content->types.items[TAC_WORLD_TYPE].parts,
                   (tac_part_decl){(int32_t)(terrain - loader->model->components.items)});
    }
}

const tac_map_rule *tac_finish_map(tac_loader *loader, int32_t scenario, tac_seat_range *seats)
{
    tac_scenario_map *map = &loader->maps[scenario];
    const tac_component_decl *terrain = find_terrain(loader);
    if (!map->node || !terrain) return NULL;
    int32_t starts = map->rule.terrain.start_count;
    if (starts && starts < seats->min)
        TAC_MISTAKE(loader, map->node->spot,
                    "the map has starts for up to %d, but the scenario needs %d seats", starts,
                    seats->min);
    if (starts) seats->max = tac_min(seats->max, starts);
    map->rule.first_field = terrain->fields[0].number;
    return &map->rule;
}
