/* The loader's lifetime, and its passes in order. */
#include <string.h>

#include "base/arrays.h"
#include "content/loader/scenario_map.h"

tac_loader *tac_loader_create(const tac_content_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc);
    tac_loader *loader = TAC_NEW(tac_loader);
    tac_schema *schema = tac_schema_create();
    int32_t revision = desc->rules_revision ? desc->rules_revision : TAC_RULES_NEWEST;
    tac_model *model = tac_model_create(schema, revision);
    tac_arena *arena = &model->arena;
    model->rules.compilation =
        (tac_compilation){arena, schema, model->rules.position, &model->rules.reach};
    *loader = (tac_loader){*desc,
                           error,
                           model,
                           schema,
                           TAC_ARENA_NEW(arena, tac_bundle, 1),
                           arena,
                           TAC_ARENA_NEW(arena, tac_mistakes, 1),
                           TAC_ARENA_NEW(arena, tac_resolver, 1)};
    *loader->resolver = (tac_resolver){model, arena, loader->report, .files = &loader->desc.files};
    loader->bundle->rules_revision = revision;
    loader->failed = !desc->files.read || !tac_read_documents(loader);
    if (!loader->failed) tac_extend_scenarios(loader);
    return loader;
}

void tac_loader_destroy(tac_loader *loader)
{
    tac_mistakes_free(loader->report);
    tac_release_maps(loader);
    for (int32_t e = 0; e < TAC_XML_COUNT; e++) free(loader->declarations[e].items);
    TAC_FREE(loader->documents.items, loader->component_nodes.items, loader->type_order.items,
             loader->component_order.items, loader->inputs.items);
    if (!loader->gave_up_results) {
        tac_bundle_free(loader->bundle);
        tac_schema_destroy(loader->schema);
        tac_model_destroy(loader->model);
    }
    free(loader);
}

static void read_heading(tac_loader *loader)
{
    tac_schema *schema = loader->schema;
    tac_text name =
        loader->root->element == TAC_XML_GAME ? tac_xml_get(loader->root, "name") : (tac_text){0};
    char printable[TAC_MAX_NAME_BYTES + 1];
    const char *wanted = name.text && *name.text ? name.text : "game";
    tac_text_copy_printable(printable, sizeof printable, wanted, strlen(wanted));
    if (strlen(wanted) > TAC_MAX_NAME_BYTES)
        TAC_MISTAKE(loader, name.spot, "this name is longer than the limit of %d bytes",
                    TAC_MAX_NAME_BYTES);
    schema->game = tac_arena_duplicate(loader->arena, printable);
    schema->tick_rate =
        tac_read_int(loader->resolver, loader->root, "tick-rate", 1, TAC_MAX_TICK_RATE, 20);
}

/* The schema lacks a component that no type has. A type that has a mistake may have been meant to
 * have it. */
static void lose_unused_components(tac_loader *loader)
{
    const tac_model *model = loader->model;
    bool has_broken_type = false;
    for (int32_t t = 0; t < model->types.count; t++)
        has_broken_type |= model->types.items[t].broken;
    for (int32_t c = 0; has_broken_type && c < model->components.count; c++)
        if (model->components.items[c].number < 0)
            tac_mistakes_lose_name(loader->report, model->components.items[c].name);
}

/* The schema is finished even after a mistake, so that the look can still be checked against it. */
static void finish(tac_loader *loader)
{
    loader->schema->has_seat_events =
        loader->model->has_targeted_events && loader->model->rules.seat_type;
    const bool has_mistakes = loader->report->error_count;
    loader->failed = !tac_schema_finish(loader->schema, has_mistakes ? NULL : loader->error);
    if (has_mistakes) {
        lose_unused_components(loader);
        tac_read_prediction(loader);
    }
    if (loader->failed || has_mistakes) return;
    tac_rules_analyse(&loader->model->rules, loader->arena);
    tac_check_costs(loader);
    tac_check_logged_places(loader);
    tac_check_requirements(loader);
    tac_read_prediction(loader);
    tac_survey_predicted_rules(loader);
}

void tac_loader_read_params(tac_loader *loader)
{
    static void (*const passes[])(tac_loader *) = {tac_imply_seat_type,   tac_declare_types,
                                                   tac_declare_enums,     tac_declare_scenarios,
                                                   tac_declare_functions, tac_declare_params};
    TAC_ASSERT(!loader->model->types.count);
    for (int32_t i = 0; i < TAC_COUNT(passes) && !loader->failed; i++) passes[i](loader);
}

bool tac_loader_run(tac_loader *loader)
{
    static void (*const passes[])(tac_loader *) = {
        tac_declare_procedures,
        tac_read_computer,
        read_heading,
        tac_read_maps,
        tac_declare_components,
        tac_add_native_events, /* it needs the natives, and adds to the
                                  events */
        tac_declare_events,
        tac_declare_triggers,
        tac_add_terrain,
        tac_link_components,
        tac_compose_types,
        tac_find_fog,
        tac_find_secrets,
        tac_withhold_inputs,
        tac_add_event_fog_fields,
        tac_order_components,
        tac_mark_roles,
        tac_link_reach,
        tac_fill_types,
        tac_link_events,
        tac_read_commands,
        tac_build_activations,
        tac_build_stages,
        tac_read_scenarios,
        tac_read_teams,
        tac_read_seat_params,
        finish,
    };
    tac_loader_read_params(loader);
    for (int32_t i = 0; i < TAC_COUNT(passes) && !loader->failed; i++) passes[i](loader);
    loader->model->is_finished = true;
    return !loader->failed;
}
