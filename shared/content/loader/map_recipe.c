/* Reading <map generate="...">, and the <scatter>s that the generator makes room for. */
#include "content/loader/scenario_map.h"

static tac_site read_site(tac_environment *env, const tac_xml *node, const tac_recipe *recipe)
{
    tac_site site = {.spot = node->spot};
    site.room = tac_read_int_in(env, node, "room", 1, tac_recipe_widest(recipe), 1);
    site.near =
        tac_read_int_in(env, node, "near", 1, recipe->size, tac_max(recipe->clearing / 2, 2));
    site.far = tac_read_int_in(env, node, "far", site.near + 1, recipe->size + 1,
                               site.near + recipe->size / 10);
    return site;
}

void tac_read_recipe(tac_environment *env, tac_scenario_map *map)
{
    tac_resolver *resolver = env->resolver;
    const tac_xml *node = map->node;
    tac_recipe recipe = TAC_DEFAULT_RECIPE;
    tac_read_choice(resolver->report, node, "generate", "ridges", 0);
    recipe.size =
        tac_read_int_in(env, node, "size", TAC_RECIPE_MIN_SIZE, TAC_MAX_MAP_SIDE, recipe.size);
    recipe.grows = tac_read_int_in(
        env, node, "grows", 0,
        (TAC_MAX_MAP_SIDE - recipe.size) / (TAC_RECIPE_MAX_SEATS - TAC_RECIPE_MIN_SEATS), 0);
    recipe.cover = tac_read_int_in(env, node, "cover", 0, TAC_RECIPE_MAX_COVER, recipe.cover);
    int32_t widest = tac_recipe_widest(&recipe);
    recipe.clearing =
        tac_read_int_in(env, node, "clearing", 2, widest, tac_min(recipe.clearing, widest));

    TAC_ARRAY(tac_site) sites = {0};
    TAC_EACH_CHILD(scatter, node) {
        tac_site site = read_site(env, scatter, &recipe);
        int32_t count = tac_read_int_in(env, scatter, "count", 0, TAC_RECIPE_MAX_SITES, 1);
        if (sites.count + count > TAC_RECIPE_MAX_SITES) {
            TAC_MISTAKE(resolver, scatter->spot,
                        "this is more than the limit of %d scattered entities for each seat",
                        TAC_RECIPE_MAX_SITES);
            break;
        }
        while (count--) TAC_APPEND(sites, site);
    }
    recipe.sites = TAC_ARENA_KEEP(resolver->arena, sites);
    recipe.site_count = sites.count;
    free(sites.items);
    map->rule.recipe = tac_arena_copy(resolver->arena, &recipe, 1, sizeof recipe);
    int32_t largest = tac_recipe_size(&recipe, TAC_RECIPE_MAX_SEATS);
    map->rule.terrain = (tac_terrain){largest, largest, .start_count = TAC_RECIPE_MAX_SEATS};
}

void tac_place_scatter(tac_resolver *resolver, tac_scenario_map *map, const tac_xml *node,
                       tac_placement *placement)
{
    const tac_recipe *recipe = map->rule.recipe;
    int32_t first = 0;
    while (first < recipe->site_count && recipe->sites[first].spot.offset != node->spot.offset)
        first++;
    int32_t end = first;
    while (end < recipe->site_count && recipe->sites[end].spot.offset == node->spot.offset) end++;
    placement->count = tac_make_int(resolver, end - first);
    placement->per_seat = true;
    if (!tac_read_bool(resolver->report, node, "owned", false))
        placement->owner = tac_make_int(resolver, 0);

    const tac_model *model = resolver->model;
    tac_scatter scatter = {
        first, tac_fixed_field_of(model, placement->type, model->position_component, "x"),
        tac_fixed_field_of(model, placement->type, model->position_component, "y")};
    const tac_type_decl *type = &resolver->model->types.items[placement->type];
    if (placement->type && !type->broken && (scatter.x_field < 0 || scatter.y_field < 0))
        TAC_MISTAKE(resolver, tac_xml_get(node, "type").spot,
                    "'%s' has no Position, so it cannot be scattered", type->name);
    placement->scatter = tac_arena_copy(resolver->arena, &scatter, 1, sizeof scatter);
}
