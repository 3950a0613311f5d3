/* Finding the components and fields that have a meaning to the engine, and telling the schema. */
#include <string.h>

#include "content/loader/loader.h"

/* Release 1.0 went by the name alone, so a game's own component named Seen could bring fog. */
static bool hides_entities(const tac_model *model, const tac_component_decl *component)
{
    if (model->rules.revision == TAC_RULES_1_0) return !strcmp(component->name, TAC_FOG_NAME);
    return component->native && component->native->hides_entities;
}

void tac_find_fog(tac_loader *loader)
{
    const tac_component_decl *components = loader->model->components.items;
    loader->fog_component = -1;
    for (int32_t c = 0; c < loader->model->components.count; c++) {
        if (!components[c].types.count || !hides_entities(loader->model, &components[c])) continue;
        if (loader->fog_component >= 0)
            TAC_MISTAKE(loader, loader->root->spot,
                        "both %s and %s hide entities, and a game may use only one such component",
                        components[loader->fog_component].name, components[c].name);
        loader->fog_component = c;
    }
}

static int32_t number_of(const tac_model *model, int32_t component, const char *name)
{
    const tac_field_decl *field = tac_model_field(model, component, name);
    return field ? field->number : -1;
}

void tac_mark_roles(tac_loader *loader)
{
    tac_model *model = loader->model;
    tac_schema *schema = loader->schema;
    schema->names_component = model->components.items[TAC_DECL_NAMED].number;
    schema->team_field =
        number_of(model, tac_model_find(model, TAC_NAMES_COMPONENT, TAC_TEAM_NAME), "number");
    tac_schema_set_position(schema, number_of(model, model->position_component, "x"),
                            number_of(model, model->position_component, "y"));
    memcpy(model->rules.position, schema->position, sizeof schema->position);
    model->fog_fields[0] = number_of(model, loader->fog_component, TAC_FOG_FIELD);
    model->fog_fields[1] = number_of(model, loader->fog_component, TAC_FOG_HIGH_FIELD);
    if (model->fog_fields[1] == model->fog_fields[0] + 1) schema->fog_field = model->fog_fields[0];
}
