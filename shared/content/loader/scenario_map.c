/* Reading <map>. The map of every scenario is read, checked and added to the bundle, and not only
 * that of the chosen one. */
#include "content/loader/scenario_map.h"

#include "base/fixed.h"
#include "content/maps/reader.h"

static const tac_source *embed(void *context, const char *name, tac_error *error)
{
    tac_loader *loader = context;
    if (tac_model_find(loader->model, TAC_NAMES_FILE, name) < 0)
        return tac_embed_file(loader, name, error);
    tac_error_set(error, TAC_ERROR_CONTENT, "%s is part of the game's XML", name);
    return NULL;
}

static bool has_type(void *context, const char *name)
{
    const tac_loader *loader = context;
    return tac_model_find(loader->model, TAC_NAMES_TYPE, name) >= 0;
}

static void read_file(tac_map_reader *reader, tac_environment *env, tac_scenario_map *out)
{
    tac_text path = tac_xml_get(out->node, "file");
    if (*path.text == '$') {
        int32_t text = 0;
        if (!tac_parse_constant(env, path, (tac_shape){TAC_TEXT}, &text)) return;
        path.text = env->resolver->model->schema->texts.items[text];
    }
    tac_map_file *file = tac_map_open(reader, path, "map");
    bool shared = file && file->read;
    const tac_map *map = file ? tac_map_read(reader, file) : NULL;
    if (!map || (shared && !tac_map_charge_objects(reader, map->object_weight, path.spot))) return;
    out->map = map;
    out->rule.terrain = (tac_terrain){map->width, map->height, .blocked = map->blocked,
                                      .start_count = map->start_count};
    tac_prepare_objects(env->resolver, out);
}

static void refuse_recipe(tac_resolver *resolver, const tac_xml *node)
{
    tac_refuse_attributes(resolver->report, node, "generate size grows cover clearing",
                          "is for a generated map, and this one has a file");
    if (node->first_child)
        TAC_MISTAKE(resolver, node->first_child->spot,
                    "<scatter> is for a generated map; in a file, place objects with Tiled");
}

static void read_cell_size(tac_environment *env, tac_scenario_map *out)
{
    tac_terrain *terrain = &out->rule.terrain;
    tac_text text = tac_xml_get(out->node, "cell-size");
    tac_fixed size = terrain->cell_size = TAC_ONE;
    if (!text.text || !tac_parse_constant(env, text, (tac_shape){TAC_FIXED}, &size)) return;
    int32_t side = tac_max(terrain->width, terrain->height);
    if (size < TAC_ONE / 16)
        TAC_MISTAKE(env->resolver, text.spot, "cell-size is %s, but must be at least 0.0625",
                    tac_fixed_format(size).text);
    else if ((int64_t)size * side > INT32_MAX)
        TAC_MISTAKE(env->resolver, text.spot,
                    "%d cells of size %s reach past the limit of positions, just under 32768", side,
                    tac_fixed_format(size).text);
    else
        terrain->cell_size = size;
}

static void read_map(tac_map_reader *reader, tac_environment *env, tac_scenario_map *map)
{
    tac_resolver *resolver = env->resolver;
    if (tac_xml_get(map->node, "file").text) {
        refuse_recipe(resolver, map->node);
        read_file(reader, env, map);
        resolver->lacks_entity_names |= !map->map;
    } else if (tac_xml_get(map->node, "generate").text) {
        tac_read_recipe(env, map);
    } else {
        TAC_MISTAKE(resolver, map->node->spot, "<map> needs file=\"...\" or generate=\"ridges\"");
    }
    map->is_bare = tac_read_bool(resolver->report, map->node, "bare", false);
    /* A generated map's starts can be seen in its ground, as clearings where the roads meet. */
    map->rule.has_public_starts =
        tac_read_bool(resolver->report, map->node, "public-starts", map->rule.recipe);
    read_cell_size(env, map);
    if (!map->map) return;
    tac_terrain *terrain = &map->rule.terrain;
    tac_location *starts = TAC_ARENA_NEW(resolver->arena, tac_location, terrain->start_count);
    for (int32_t i = 0; i < terrain->start_count; i++)
        starts[i] = (tac_location){tac_map_to_world(map->map->starts[i].x, terrain->cell_size),
                                   tac_map_to_world(map->map->starts[i].y, terrain->cell_size)};
    terrain->starts = starts;
}

/* In a mirror's copy of a game, <withheld> gives what the loader would have learnt from the parts
 * that the copy lacks; see public_bundle.c. The starts are all at the origin. */
static void read_withheld(tac_resolver *resolver, const tac_xml *node, tac_scenario_map *map)
{
    int32_t starts = tac_read_int(resolver, node, "starts", 0, TAC_MAX_SEATS, 0);
    if (starts && map->map) {
        map->rule.terrain.starts = TAC_ARENA_NEW(resolver->arena, tac_location, starts);
        map->rule.terrain.start_count = starts;
    }
    if (tac_read_bool(resolver->report, node, "area", false))
        tac_declare_area(resolver, node->spot);
    resolver->model->changes_types |= tac_read_bool(resolver->report, node, "becomes", false);
}

void tac_release_maps(tac_loader *loader)
{
    for (int32_t s = 0; loader->maps && s < loader->declarations[TAC_XML_SCENARIO].count; s++)
        tac_names_free(&loader->maps[s].ids);
}

void tac_read_maps(tac_loader *loader)
{
    tac_nodes scenarios = loader->declarations[TAC_XML_SCENARIO];
    tac_map_reader reader = {loader->arena,
                             loader->report,
                             embed,
                             loader,
                             &loader->desc.files,
                             has_type,
                             loader->model->rules.revision};
    loader->maps = TAC_ARENA_NEW(loader->arena, tac_scenario_map, scenarios.count);
    for (int32_t s = 0; s < scenarios.count; s++) {
        tac_scenario_map *map = &loader->maps[s];
        map->scenario = scenarios.items[s];
        TAC_EACH_CHILD(node, scenarios.items[s]) {
            if (node->element != TAC_XML_MAP) continue;
            if (map->node)
                TAC_MISTAKE(loader, node->spot, "a scenario has one map; the first is on line %d",
                            tac_source_span_line(map->node->spot));
            else
                map->node = node;
        }
        tac_environment env = {.resolver = loader->resolver, .param_space = tac_scenario_params(s)};
        if (map->node) read_map(&reader, &env, map);
        if (map->node && tac_xml_get(map->node, "tiles").text)
            tac_resolve(loader->resolver, TAC_NAMES_SCENARIO, tac_xml_get(map->node, "tiles"),
                        "scenario");
        TAC_EACH_CHILD(node, scenarios.items[s])
            if (node->element == TAC_XML_WITHHELD) read_withheld(loader->resolver, node, map);
    }
    tac_map_reader_free(&reader);
}

void tac_add_terrain(tac_loader *loader)
{
    tac_component_decl *terrain = tac_find_terrain(loader->model);
    for (int field = TAC_TERRAIN_WIDTH; terrain && field <= TAC_TERRAIN_CELL_SIZE; field++)
        terrain->fields[field].read_only = true;
    for (int32_t s = 0; s < loader->declarations[TAC_XML_SCENARIO].count; s++) {
        const tac_scenario_map *map = &loader->maps[s];
        if (map->node && !terrain)
            TAC_MISTAKE(loader, map->node->spot,
                        "a map needs the built-in component Terrain; if the game has one of that "
                        "name, rename it");
        if (!map->node || !terrain || map->scenario != loader->scenario) continue;
        const tac_terrain *size = &map->rule.terrain;
        terrain->fields[TAC_TERRAIN_BLOCKED].field.max =
            tac_max(size->height * tac_terrain_words(size->width), 1);
        terrain->fields[TAC_TERRAIN_START_X].field.max =
            terrain->fields[TAC_TERRAIN_START_Y].field.max = tac_max(size->start_count, 1);
        TAC_APPEND(loader->model->types.items[TAC_WORLD_TYPE].parts,
                   (tac_part_decl){(int32_t)(terrain - loader->model->components.items)});
        /* Routing holds the budget for path searches. Those need a map, so the world gets Routing
         * with one. */
        int32_t routing = tac_model_find(loader->model, TAC_NAMES_COMPONENT, "Routing");
        if (routing > terrain - loader->model->components.items &&
            loader->model->components.items[routing].native)
            TAC_APPEND(loader->model->types.items[TAC_WORLD_TYPE].parts, (tac_part_decl){routing});
    }
}

const tac_map_rule *tac_finish_map(tac_loader *loader, int32_t scenario, int32_t *min_seats,
                                   int32_t *max_seats)
{
    tac_scenario_map *map = &loader->maps[scenario];
    const tac_component_decl *terrain = tac_find_terrain(loader->model);
    if (!map->node || !terrain) return NULL;
    int32_t starts = map->rule.terrain.start_count;
    if (starts && starts < *min_seats)
        TAC_MISTAKE(loader, map->node->spot,
                    "the map has starts for up to %d, but the scenario needs %d seats", starts,
                    *min_seats);
    if (starts) *max_seats = tac_min(*max_seats, starts);
    if (map->rule.recipe && *max_seats < TAC_RECIPE_MIN_SEATS)
        TAC_MISTAKE(loader, map->node->spot,
                    "a generated map needs at least %d seats, but the scenario takes at most %d",
                    TAC_RECIPE_MIN_SEATS, *max_seats);
    if (map->rule.recipe) *min_seats = tac_max(*min_seats, TAC_RECIPE_MIN_SEATS);
    map->rule.seed = loader->map_seed;
    map->rule.first_field = terrain->fields[0].number;
    return &map->rule;
}
