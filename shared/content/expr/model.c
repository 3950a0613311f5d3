/* Looking things up in a model, and its lifetime. */
#include "content/expr/model.h"

#include <string.h>

#include "base/arrays.h"
#include "logic/terrain.h"
#include "logic/vector_names.h"

tac_model *tac_model_create(const tac_schema *schema, int32_t rules_revision)
{
    TAC_ASSERT(schema && rules_revision);
    tac_model *model = TAC_NEW(tac_model);
    model->rules.schema = model->schema = schema;
    model->rules.revision = rules_revision;
    model->names_component = TAC_DECL_NAMED;
    model->position_component = model->fog_fields[0] = model->fog_fields[1] = -1;
    return model;
}

void tac_model_destroy(tac_model *model)
{
    for (int32_t i = 0; i < model->components.count; i++) {
        TAC_FREE(model->components.items[i].fields, model->components.items[i].required.items,
                 model->components.items[i].types.items, model->components.items[i].switched.items);
    }
    for (int32_t i = 0; i < model->types.count; i++) {
        TAC_FREE(model->types.items[i].nodes.items, model->types.items[i].parts.items,
                 model->types.items[i].aliases.items);
    }
    TAC_FREE(model->components.items, model->types.items, model->enums.items, model->params.items,
             model->aliases.items, model->named_types.items, model->orders.items,
             model->subscriptions.items, model->declared.items, model->rules.log_texts.items,
             model->rules.seat_params.items);
    tac_names_free(&model->names);
    tac_compilation_free(&model->rules.compilation);
    tac_arena_free(&model->arena);
    free(model);
}

int32_t tac_model_find(const tac_model *model, int32_t space, const char *name)
{
    int32_t place = tac_names_find(&model->names, space, name);
    return place < 0 ? -1 : model->declared.items[place].value;
}

const tac_field_decl *tac_model_field(const tac_model *model, int32_t component, const char *name)
{
    int32_t place = component >= 0 ? tac_model_find(model, component, name) : -1;
    return place >= 0 ? &model->components.items[component].fields[place] : NULL;
}

bool tac_model_vector(const tac_model *model, int32_t component, const char *name,
                      const tac_field_decl *halves[2])
{
    if (component < 0 || tac_model_field(model, component, name) ||
        tac_model_find(model, tac_decider_names(component, TAC_INNER_FACTS), name) >= 0)
        return false;
    for (tac_spelling spelling = 0; spelling < TAC_SPELLING_COUNT; spelling++) {
        tac_half_names spelt;
        bool found = tac_spell_halves(name, spelling, &spelt);
        for (int axis = 0; found && axis < 2; axis++) {
            halves[axis] = tac_model_field(model, component, spelt.names[axis]);
            found = halves[axis] && halves[axis]->field.kind == TAC_FIXED;
        }
        if (found && halves[0]->field.max == halves[1]->field.max &&
            halves[0]->field.shared == halves[1]->field.shared)
            return true;
    }
    return false;
}

int32_t tac_model_part_place(const tac_type_decl *type, int32_t component)
{
    return tac_lower_bound(type->parts.items, type->parts.count, sizeof(tac_part_decl), component);
}

tac_part_decl *tac_model_part(const tac_type_decl *type, int32_t component)
{
    int32_t place = tac_model_part_place(type, component);
    return place < type->parts.count && type->parts.items[place].component == component
               ? &type->parts.items[place]
               : NULL;
}

int32_t tac_find_alias(const tac_type_decl *type, const char *name)
{
    for (int32_t i = 0; i < type->aliases.count; i++)
        if (!strcmp(type->aliases.items[i].name, name)) return type->aliases.items[i].component;
    return -1;
}

int32_t tac_find_class(const tac_model *model, const tac_type_decl *type, const char *name)
{
    int32_t component = tac_find_alias(type, name);
    return component >= 0 ? component : tac_model_find(model, TAC_NAMES_COMPONENT, name);
}

tac_component_decl *tac_find_terrain(const tac_model *model)
{
    int32_t number = tac_model_find(model, TAC_NAMES_COMPONENT, "Terrain");
    tac_component_decl *terrain = number < 0 ? NULL : &model->components.items[number];
    return terrain && terrain->native && terrain->field_count > TAC_TERRAIN_START_Y ? terrain
                                                                                    : NULL;
}

bool tac_is_plain_int(const tac_model *model, int32_t field)
{
    const tac_field *found = field >= 0 ? &model->schema->fields.items[field] : NULL;
    return found && found->kind == TAC_INT && !found->max && !found->shared;
}
