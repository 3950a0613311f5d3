/* Reading parameters. A value comes from the caller, or else from an add-on, the chosen scenario or
 * the game, in that order. */
#include <string.h>

#include "base/fixed.h"
#include "content/loader/loader.h"

/* The values that replace the parameters' defaults. */
typedef struct overrides {
    tac_names names; /* in the scopes below */
    tac_nodes nodes;
} overrides;

enum { GIVEN, WRITTEN, DECLARED };

/* If a name is added twice, the first wins. So the sources are added from the strongest to the
 * weakest. */
static overrides gather_overrides(const tac_loader *loader, tac_nodes extensions)
{
    overrides all = {0};
    for (int32_t i = loader->desc.param_count - 1; i >= 0; i--)
        tac_names_add(&all.names, GIVEN, loader->desc.params[i].name, i);
    for (int32_t i = extensions.count - 1; i >= 0; i--) TAC_APPEND(all.nodes, extensions.items[i]);
    for (const tac_xml *node = loader->scenario ? loader->scenario->first_child : NULL; node;
         node = node->next)
        if (node->element == TAC_XML_PARAM) TAC_APPEND(all.nodes, node);
    for (int32_t i = 0; i < all.nodes.count; i++)
        tac_names_add(&all.names, WRITTEN, tac_xml_get(all.nodes.items[i], "name").text, i);
    return all;
}

static const tac_param *given_value(const tac_loader *loader, const overrides *all,
                                    const char *name)
{
    int32_t place = tac_names_find(&all->names, GIVEN, name);
    return place < 0 ? NULL : &loader->desc.params[place];
}

/* Returns the last element that extends the parameter, or else the chosen scenario's <param> of
 * that name, or NULL. */
static const tac_xml *override_of(const overrides *all, const char *name)
{
    int32_t place = tac_names_find(&all->names, WRITTEN, name);
    return place >= 0 && place < all->nodes.count ? all->nodes.items[place] : NULL;
}

static bool parse_given(tac_resolver *resolver, const char *text, bool kind_is_open,
                        tac_param_decl *param)
{
    size_t length = strlen(text);
    if (param->shape.kind != TAC_TEXT) {
        while (length && tac_is_space(text[length - 1])) length--;
        while (length && tac_is_space(*text)) text++, length--;
        text = tac_arena_text(resolver->arena, text, length);
    }
    switch (param->shape.kind) {
    case TAC_INT:
        if (tac_int_parse(text, length, &param->value)) return true;
        if (!kind_is_open || !tac_fixed_parse(text, length, &param->value)) return false;
        param->shape.kind = TAC_FIXED;
        return true;
    case TAC_FIXED: return tac_fixed_parse(text, length, &param->value);
    case TAC_BOOL:
        param->value = tac_text_equal_ignoring_case(text, "true");
        return param->value || tac_text_equal_ignoring_case(text, "false");
    case TAC_TYPE:
        param->value = tac_model_find(resolver->model, TAC_NAMES_TYPE, text);
        return param->value > 0;
    case TAC_ENUM:
        param->value = tac_labels_find(param->shape.labels, text);
        return param->value >= 0;
    case TAC_TEXT:
        param->value = tac_intern_text(resolver, text);
        return tac_utf8_valid(text, length);
    default: return false;
    }
}

static void refuse_given(tac_loader *loader, const tac_param *given, const char *cause,
                         const char *detail)
{
    if (!loader->failed)
        tac_error_set(loader->error, TAC_ERROR_USAGE,
                      "the parameter %s cannot be '%s': it must be %s%s", given->name, given->value,
                      cause, detail);
    loader->failed = true;
}

static void check_bound(tac_loader *loader, tac_environment *env, const tac_xml *node,
                        const char *bound, const tac_param *given, tac_param_decl *param)
{
    tac_text text = tac_xml_get(node, bound);
    int32_t limit = 0;
    if (!text.text || !tac_parse_constant(env, text, param->shape, &limit)) return;
    bool is_min = !strcmp(bound, "min");
    *(is_min ? &param->has_min : &param->has_max) = true;
    *(is_min ? &param->min : &param->max) = limit;
    if (is_min ? param->value >= limit : param->value <= limit) return;
    tac_buffer number = {0};
    tac_fixed_text decimal = tac_fixed_format(limit);
    if (param->shape.kind == TAC_FIXED)
        tac_buffer_print(&number, "%s", decimal.text);
    else
        tac_buffer_print(&number, "%d", limit);
    const char *cause = is_min ? "at least " : "at most ";
    if (given)
        refuse_given(loader, given, cause, tac_buffer_text(&number));
    else
        TAC_MISTAKE(env->resolver, text.spot, "the parameter's default must be %s%s", cause,
                    tac_buffer_text(&number));
    tac_buffer_free(&number);
}

/* A parameter with no `type` has the kind of its default. If that is an int, the caller may still
 * give a fraction, which makes it a fixed. */
static tac_param_decl read_param(tac_loader *loader, tac_environment *env, const tac_xml *node,
                                 const tac_xml *override, const tac_param *given)
{
    tac_param_decl param = {0};
    bool kind_is_open = !tac_xml_get(node, "type").text;
    if (kind_is_open)
        param.broken = !tac_infer_shape(env, tac_xml_get(node, "default"), &param.shape);
    else
        param.broken = !tac_read_shape(env->resolver, node, &param.shape);
    if (param.shape.is_vector)
        TAC_MISTAKE(loader, tac_xml_get(node, "type").spot,
                    "a parameter cannot be a vector; declare two, and write vector($x, $y)");
    param.broken |= param.shape.is_vector;
    param.broken =
        param.broken || !tac_parse_constant(env, tac_xml_get(override ? override : node, "default"),
                                            param.shape, &param.value);
    if (param.broken) return param;
    if (tac_xml_get(node, "seat-field").text) return param; /* seat_params.c reads what is given */
    if (given && !parse_given(env->resolver, given->value, kind_is_open, &param)) {
        tac_suggestion near = {.word = given->value};
        for (int32_t i = 0; i < param.shape.labels.count; i++)
            tac_suggestion_consider(&near, param.shape.labels.names[i]);
        if (param.shape.kind == TAC_TYPE) tac_suggest_from(env->resolver, TAC_NAMES_TYPE, &near);
        refuse_given(loader, given, tac_describe_kind(param.shape.kind),
                     tac_suggestion_phrase(&near));
    }
    check_bound(loader, env, node, "min", given, &param);
    check_bound(loader, env, node, "max", given, &param);
    return param;
}

/* Only an outline reads these attributes, but their mistakes are the game's. */
static void check_hints(tac_loader *loader, const tac_xml *node, const tac_param_decl *param)
{
    tac_text unit = tac_xml_get(node, "unit");
    tac_read_bool(loader->report, node, "common", false);
    if (unit.text && !param->broken && param->shape.kind != TAC_INT &&
        param->shape.kind != TAC_FIXED)
        TAC_MISTAKE(loader, unit.spot, "only a parameter that is a number can have a unit");
}

static void declare_param(tac_loader *loader, tac_environment *env, int32_t space,
                          const tac_xml *node, bool chosen, overrides *all)
{
    tac_resolver *resolver = env->resolver;
    tac_text name = tac_xml_get(node, "name");
    int32_t overridden =
        space == TAC_NAMES_PARAM ? -1 : tac_model_find(resolver->model, TAC_NAMES_PARAM, name.text);
    tac_param_decl param;
    if (space != TAC_NAMES_PARAM && tac_xml_get(node, "seat-field").text)
        TAC_MISTAKE(loader, node->spot, "declare a per-seat parameter outside any scenario");
    if (overridden >= 0) {
        param = resolver->model->params.items[overridden];
        if (!chosen && !param.broken)
            tac_parse_constant(env, tac_xml_get(node, "default"), param.shape, &param.value);
    } else {
        tac_check_name(resolver, name, "parameter", TAC_NAME_PLAIN);
        param = read_param(loader, env, node, chosen ? override_of(all, name.text) : NULL,
                           chosen ? given_value(loader, all, name.text) : NULL);
    }
    check_hints(loader, node, &param);
    tac_names_add(&all->names, DECLARED, name.text, 0);
    tac_declare(resolver, space, name, "parameter", resolver->model->params.count);
    TAC_APPEND(resolver->model->params, param);
}

/* Whether a given parameter is within the limits of what a replay can store. */
static bool may_keep(tac_loader *loader, const tac_param *given)
{
    if (loader->bundle->params.count == TAC_MAX_GIVEN_PARAMS)
        tac_error_set(loader->error, TAC_ERROR_LIMIT,
                      "more than the limit of %d parameters are given", TAC_MAX_GIVEN_PARAMS);
    else if (strlen(given->value) > TAC_MAX_PARAM_BYTES)
        tac_error_set(loader->error, TAC_ERROR_LIMIT,
                      "the value of the parameter %s is longer than the limit of %d bytes",
                      given->name, TAC_MAX_PARAM_BYTES);
    else
        return true;
    loader->failed = true;
    return false;
}

static bool generates_map(const tac_loader *loader)
{
    for (const tac_xml *node = loader->scenario ? loader->scenario->first_child : NULL; node;
         node = node->next)
        if (node->element == TAC_XML_MAP && tac_xml_get(node, "generate").text) return true;
    return false;
}

/* Returns whether the map's seed belongs in the bundle. A room gives one before it knows what kind
 * of map the scenario has, so a seed that nothing uses is dropped and is no error. */
static bool take_map_seed(tac_loader *loader, const tac_param *given)
{
    uint64_t seed = 0;
    if (!tac_unsigned_parse(given->value, strlen(given->value), &seed) || !seed)
        refuse_given(loader, given, "a whole number from 1 to 2^64 - 1", "");
    loader->map_seed = generates_map(loader) ? seed : 0;
    return loader->map_seed;
}

static void keep_given(tac_loader *loader, const overrides *all, int32_t scenario_space)
{
    tac_bundle *bundle = loader->bundle;
    for (int32_t i = 0; i < loader->desc.param_count && !loader->failed; i++) {
        const tac_param *given = &loader->desc.params[i];
        if (given_value(loader, all, given->name) != given || !may_keep(loader, given)) continue;
        bool is_map_seed = !strcmp(given->name, TAC_MAP_SEED_PARAM);
        if (is_map_seed && !take_map_seed(loader, given)) continue;
        TAC_APPEND(bundle->params, (tac_param){tac_arena_duplicate(&bundle->arena, given->name),
                                               tac_arena_duplicate(&bundle->arena, given->value)});
        if (is_map_seed || tac_model_find(loader->model, TAC_NAMES_PARAM, given->name) >= 0 ||
            tac_model_find(loader->model, scenario_space, given->name) >= 0)
            continue;

        tac_suggestion near = {.word = given->name};
        tac_buffer list = {0};
        for (const tac_declared *d = loader->model->declared.items;
             d < loader->model->declared.items + loader->model->declared.count; d++) {
            bool own = d->space == scenario_space &&
                       tac_model_find(loader->model, TAC_NAMES_PARAM, d->name.text) < 0;
            if (d->space != TAC_NAMES_PARAM && !own) continue;
            tac_suggestion_consider(&near, d->name.text);
            tac_buffer_print(&list, "%s%s", list.size ? ", " : "; there are: ", d->name.text);
        }
        loader->failed = true;
        tac_error_set(loader->error, TAC_ERROR_USAGE, "there is no parameter '%s'%s", given->name,
                      tac_suggestion_or(&near, tac_buffer_text(&list)));
        tac_buffer_free(&list);
    }
}

/* Adds a parameter that every game has, unless the game declares it itself. */
static void add_built_in_param(tac_loader *loader, const char *name, const char *type,
                               const char *value)
{
    tac_nodes *nodes = &loader->declarations[TAC_XML_PARAM];
    for (int32_t i = 0; i < nodes->count; i++)
        if (!strcmp(tac_xml_get(nodes->items[i], "name").text, name)) return;
    tac_source_span spot = {loader->root->spot.source, loader->root->spot.offset};
    const tac_attribute attributes[] = {{"name", spot, {name, spot}},
                                        {"type", spot, {type, spot}},
                                        {"default", spot, {value, spot}}};
    tac_xml node = {"param", spot, TAC_XML_PARAM,
                    tac_arena_copy(loader->arena, attributes, 3, sizeof *attributes), 3};
    TAC_APPEND(*nodes, tac_arena_copy(loader->arena, &node, 1, sizeof node));
}

/* Removes the <param>s that say extend="true" from the declarations, and returns them. */
static tac_nodes take_extensions(tac_loader *loader)
{
    tac_nodes *nodes = &loader->declarations[TAC_XML_PARAM];
    tac_nodes extensions = {0};
    int32_t kept = 0;
    for (int32_t i = 0; i < nodes->count; i++) {
        if (tac_read_bool(loader->report, nodes->items[i], "extend", false))
            TAC_APPEND(extensions, nodes->items[i]);
        else
            nodes->items[kept++] = nodes->items[i];
    }
    nodes->count = kept;
    return extensions;
}

static void check_extension(tac_loader *loader, const overrides *all, const tac_xml *node)
{
    tac_resolver *resolver = loader->resolver;
    tac_text name = tac_xml_get(node, "name");
    tac_read_bool(loader->report, node, "common", false);
    if (tac_names_find(&all->names, DECLARED, name.text) < 0)
        TAC_MISTAKE(resolver, name.spot, "there is no parameter '%s' to extend", name.text);
    if (tac_xml_get(node, "type").text || tac_xml_get(node, "min").text ||
        tac_xml_get(node, "max").text || tac_xml_get(node, "seat-field").text)
        TAC_MISTAKE(resolver, node->spot, "extending a parameter changes only its default");
}

void tac_declare_params(tac_loader *loader)
{
    tac_nodes extensions = take_extensions(loader);
    overrides all = gather_overrides(loader, extensions);
    add_built_in_param(loader, "sandbox", "bool", "false");
    add_built_in_param(loader, "teams", "text", "");
    for (int32_t i = 0; i < loader->declarations[TAC_XML_PARAM].count; i++)
        declare_param(loader, &(tac_environment){.resolver = loader->resolver}, TAC_NAMES_PARAM,
                      loader->declarations[TAC_XML_PARAM].items[i], true, &all);

    int32_t chosen_space = TAC_NAMES_PARAM;
    for (int32_t s = 0; s < loader->declarations[TAC_XML_SCENARIO].count; s++) {
        const tac_xml *scenario = loader->declarations[TAC_XML_SCENARIO].items[s];
        TAC_ASSERT(scenario);
        tac_environment env = {.resolver = loader->resolver, .param_space = tac_scenario_params(s)};
        if (scenario == loader->scenario) chosen_space = env.param_space;
        TAC_EACH_CHILD(node, scenario)
            if (node->element == TAC_XML_PARAM)
                declare_param(loader, &env, env.param_space, node, scenario == loader->scenario,
                              &all);
    }
    for (int32_t i = 0; i < extensions.count; i++)
        check_extension(loader, &all, extensions.items[i]);
    free(extensions.items);
    keep_given(loader, &all, chosen_space);
    tac_names_free(&all.names);
    free(all.nodes.items);
}
