/* Reading scenarios. All are checked, and the chosen one is kept. */
#include <string.h>

#include "content/loader/effects.h"
#include "content/loader/scenario_map.h"

void tac_declare_scenarios(tac_loader *loader)
{
    tac_nodes nodes = loader->declarations[TAC_XML_SCENARIO];
    const char *wanted = loader->desc.scenario;
    tac_suggestion near = {.word = wanted ? wanted : ""};
    tac_buffer list = {0};
    for (int32_t s = 0; s < nodes.count; s++) {
        tac_text name = tac_xml_get(nodes.items[s], "name");
        tac_check_name(loader->resolver, name, "scenario", TAC_NAME_FREE);
        tac_declare(loader->resolver, TAC_NAMES_SCENARIO, name, "scenario", s);
        tac_suggestion_consider(&near, name.text);
        tac_buffer_print(&list, "%s%s", s ? ", " : "; there are: ", name.text);
        if (!loader->scenario && (!wanted || !strcmp(wanted, name.text)))
            loader->scenario = nodes.items[s];
    }
    loader->bundle->scenario = loader->scenario ? tac_xml_get(loader->scenario, "name").text : "";
    loader->failed = wanted && !loader->scenario;
    if (loader->failed)
        tac_error_set(loader->error, TAC_ERROR_USAGE, "there is no scenario '%s'%s", wanted,
                      tac_suggestion_or(&near, tac_buffer_text(&list)));
    tac_buffer_free(&list);
}

static void declare_entity_name(tac_loader *loader, tac_component_decl *component, int32_t scenario,
                                tac_text name, tac_text type_name)
{
    tac_model *model = loader->model;
    int32_t type =
        type_name.text ? tac_max(tac_model_find(model, TAC_NAMES_TYPE, type_name.text), 0) : 0;
    tac_check_name(loader->resolver, name, "named entity", TAC_NAME_PLAIN);
    if (!tac_declare(loader->resolver, tac_scenario_entities(scenario), name, "entity", 0)) return;

    int32_t place = tac_model_find(model, TAC_NAMES_ENTITY, name.text);
    if (place < 0) {
        place = model->named_types.count;
        tac_declare(loader->resolver, TAC_NAMES_ENTITY, name, "entity", place);
        TAC_APPEND(model->named_types, type);
    }
    if (model->named_types.items[place] != type) model->named_types.items[place] = 0;
    if (loader->declarations[TAC_XML_SCENARIO].items[scenario] != loader->scenario) return;
    tac_add_field(loader->resolver, component, name,
                  (tac_field_decl){{.kind = TAC_ENTITY}, .read_only = true});
}

void tac_declare_entity_names(tac_loader *loader, tac_component_decl *named)
{
    for (int32_t s = 0; s < loader->declarations[TAC_XML_SCENARIO].count; s++) {
        const tac_scenario_map *map = &loader->maps[s];
        for (int32_t i = 0; map->map && !map->is_bare && i < map->map->object_count; i++)
            if (map->names[i].text)
                declare_entity_name(loader, named, s, map->names[i], map->map->objects[i].type);
        TAC_EACH_CHILD(node, map->scenario)
            if ((node->element == TAC_XML_PLACEMENT || node->element == TAC_XML_WITHHELD) &&
                tac_xml_get(node, "name").text)
                declare_entity_name(loader, named, s, tac_xml_get(node, "name"),
                                    tac_xml_get(node, "type"));
    }
}

/* Returns the field of the world that holds the entity of this name, or -1. */
static int32_t name_field(const tac_resolver *resolver, const char *name)
{
    int32_t field = name ? tac_model_find(resolver->model, TAC_DECL_NAMED, name) : -1;
    return field < 0 ? -1 : resolver->model->components.items[TAC_DECL_NAMED].fields[field].number;
}

static void read_name(tac_resolver *resolver, const tac_xml *node, tac_placement *placement)
{
    tac_text name = tac_xml_get(node, "name");
    if (!name.text) return;
    bool one = !placement->count ||
               (placement->count->node == TAC_NODE_CONSTANT && placement->count->value <= 1);
    if (!one || placement->per_seat)
        TAC_MISTAKE(resolver, name.spot, "a name is for one entity, so this spawn cannot have %s",
                    one ? "per-seat" : "a count");
    placement->name_field = name_field(resolver, name.text);
}

static tac_placement read_placement(tac_environment *env, const tac_xml *node)
{
    tac_resolver *resolver = env->resolver;
    tac_placement placement = {.per_seat = tac_read_bool(resolver->report, node, "per-seat", false),
                               .name_field = -1,
                               .spot = node->spot,
                               .identity = tac_xml_hash(node, true)};
    tac_environment constants = {.resolver = resolver, .param_space = env->param_space};
    if (tac_parse_constant(&constants, tac_xml_get(node, "type"), (tac_shape){TAC_TYPE},
                           &placement.type) &&
        !placement.type)
        TAC_MISTAKE(resolver, tac_xml_get(node, "type").spot, "a spawn needs a type");

    env->no_self = "this is worked out before the entity exists";
    placement.count = tac_parse_attribute(env, node, "count", TAC_INT);
    if (placement.count && placement.count->node == TAC_NODE_CONSTANT &&
        (placement.count->value < 0 || placement.count->value > TAC_MAX_ENTITIES))
        TAC_MISTAKE(resolver, tac_xml_get(node, "count").spot,
                    "count is %d, but must be from 0 to the limit of %d entities",
                    placement.count->value, TAC_MAX_ENTITIES);
    read_name(resolver, node, &placement);
    tac_add_local(env, (tac_text){"index"}, (tac_shape){TAC_INT});
    placement.owner = tac_parse_attribute(env, node, "owner", TAC_INT);

    env->no_self = NULL;
    env->self_types = &placement.type;
    env->self_type_count = placement.type != 0;
    placement.values = tac_read_spawn_values(env, node, placement.type);
    placement.effects = tac_read_effects(env, node);
    env->self_types = NULL;
    env->self_type_count = env->local_count = 0;
    return placement;
}

typedef TAC_ARRAY(tac_placement) placement_list;

static void place_from_map(tac_environment *env, tac_scenario_map *map, placement_list *placements)
{
    tac_placement placement;
    for (int32_t i = 0; map->map && i < map->map->object_count; i++) {
        if (!tac_place_object(env, map, i, &placement)) continue;
        placement.name_field = name_field(env->resolver, map->names[i].text);
        placement.identity = (uint32_t)map->map->objects[i].id;
        TAC_APPEND(*placements, placement);
    }
    if (!map->rule.recipe) return;
    TAC_EACH_CHILD(node, map->node) {
        placement = read_placement(env, node);
        tac_place_scatter(env->resolver, map, node, &placement);
        TAC_APPEND(*placements, placement);
    }
}

static void read_scenario(tac_loader *loader, int32_t number, int32_t game_min_teams)
{
    static const int32_t world_type = TAC_WORLD_TYPE;
    const tac_xml *scenario = loader->declarations[TAC_XML_SCENARIO].items[number];
    tac_environment env = {loader->resolver, true, .param_space = tac_scenario_params(number),
                           .writes_at_once = true,
                           .site = tac_random_site_name(loader->resolver, "scenario",
                                                        tac_xml_get(scenario, "name").text)};
    int32_t min_seats = tac_read_int(loader->resolver, scenario, "min-seats", 0, TAC_MAX_SEATS, 0);
    int32_t min_teams =
        tac_read_int(loader->resolver, scenario, "min-teams", 0, TAC_MAX_SEATS, game_min_teams);
    min_seats = tac_max(min_seats, min_teams);
    int32_t max_seats = tac_read_int(loader->resolver, scenario, "max-seats", min_seats,
                                     TAC_MAX_SEATS, TAC_MAX_SEATS);
    const tac_map_rule *map = tac_finish_map(loader, number, &min_seats, &max_seats);

    placement_list placements = {0};
    if (!loader->maps[number].is_bare) place_from_map(&env, &loader->maps[number], &placements);
    TAC_EACH_CHILD(node, scenario)
        if (node->element == TAC_XML_PLACEMENT) TAC_APPEND(placements, read_placement(&env, node));
    env.self_types = &world_type;
    env.self_type_count = 1;
    const tac_effect *opening = tac_read_effects(&env, scenario);
    if (scenario == loader->scenario) {
        loader->model->min_seats = min_seats;
        loader->model->max_seats = max_seats;
        loader->model->rules.min_teams = min_teams;
        loader->model->rules.map = map;
        loader->model->rules.placements = TAC_ARENA_KEEP(loader->arena, placements);
        loader->model->rules.placement_count = placements.count;
        loader->model->rules.opening = opening;
    }
    free(placements.items);
}

void tac_read_scenarios(tac_loader *loader)
{
    int32_t min_teams =
        tac_read_int(loader->resolver, loader->root, "min-teams", 0, TAC_MAX_SEATS, 0);
    loader->model->min_seats = loader->model->rules.min_teams = min_teams;
    loader->model->max_seats = TAC_MAX_SEATS;
    for (int32_t s = 0; s < loader->declarations[TAC_XML_SCENARIO].count; s++)
        read_scenario(loader, s, min_teams);
}
