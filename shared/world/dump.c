/* State as JSON. */
#include "world/dump.h"

#include "base/sort.h"

void tac_dump_value(tac_json *json, const char *key, const tac_schema *schema, tac_kind kind,
                    tac_labels labels, int32_t value)
{
    /* A value that its kind cannot explain is shown as the number that it is. */
    if (kind == TAC_FIXED)
        tac_json_fixed(json, key, value);
    else if (kind == TAC_BOOL && (value == 0 || value == 1))
        tac_json_bool(json, key, value);
    else if ((kind == TAC_ENTITY || kind == TAC_TYPE) && !value)
        tac_json_null(json, key);
    else if (kind == TAC_TYPE && value > 0 && value < schema->types.count)
        tac_json_text(json, key, schema->types.items[value].name);
    else if (kind == TAC_ENUM && value >= 0 && value < labels.count)
        tac_json_text(json, key, labels.names[value]);
    else if (kind == TAC_TEXT && value >= 0 && value < schema->texts.count)
        tac_json_text(json, key, schema->texts.items[value]);
    else
        tac_json_int(json, key, value);
}

void tac_dump_arguments(tac_json *json, tac_buffer *text, const tac_schema *schema,
                        const tac_argument *arguments, int32_t count, const int32_t *values)
{
    tac_json_begin_object(json, "arguments");
    for (int32_t a = 0; a < count; a++) {
        tac_json value = {0};
        tac_dump_value(&value, NULL, schema, arguments[a].kind, arguments[a].labels, values[a]);
        tac_json_raw(json, arguments[a].name, tac_buffer_text(&value.text));
        tac_buffer_print(text, " %s=%s", arguments[a].name, tac_buffer_text(&value.text));
        tac_buffer_free(&value.text);
    }
    tac_json_end_object(json);
}

void tac_dump_field(tac_json *json, const char *key, const tac_world *world, tac_entity entity,
                    int32_t field_number)
{
    const tac_field *field = &world->schema->fields.items[field_number];
    int32_t value = tac_world_get(world, entity, field_number);
    if (!field->max) {
        tac_dump_value(json, key, world->schema, field->kind, field->labels, value);
        return;
    }
    tac_json_begin_array(json, key);
    for (int32_t i = 0; i < value; i++)
        tac_dump_value(json, NULL, world->schema, field->kind, field->labels,
                       tac_list_get(world, entity, field_number, i));
    tac_json_end_array(json);
}

void tac_dump_components(tac_json *json, const char *key, const tac_world *world, tac_entity entity)
{
    const tac_schema *schema = world->schema;
    const tac_type *type = &schema->types.items[tac_world_type_of(world, entity)];
    tac_json_begin_object(json, key);
    for (int32_t p = 0; p < type->part_count; p++) {
        const tac_component *component = &schema->components.items[type->parts[p].component];
        tac_json_begin_object(json, component->name);
        tac_json_bool(json, "enabled", tac_world_enabled(world, entity, type->parts[p].component));
        for (int32_t f = component->first_field;
             f < component->first_field + component->field_count; f++)
            tac_dump_field(json, schema->fields.items[f].name, world, entity, f);
        tac_json_end_object(json);
    }
    tac_json_end_object(json);
}

void tac_dump_identity(tac_json *json, const tac_world *world, tac_entity entity)
{
    tac_json_int(json, "id", entity);
    tac_json_text(json, "type", tac_world_type_name(world, tac_world_type_of(world, entity)));
    tac_json_text(json, "name", tac_world_name_of(world, entity));
    tac_json_int(json, "owner", tac_world_owner(world, entity));
}

void tac_dump_entity(tac_json *json, const char *key, const tac_world *world, tac_entity entity)
{
    tac_json_begin_object(json, key);
    tac_dump_identity(json, world, entity);
    tac_dump_components(json, "components", world, entity);
    tac_json_end_object(json);
}

void tac_world_list_entities(const tac_world *world, tac_ints *ids)
{
    for (int32_t i = 0; i <= world->directory_mask; i++)
        if (world->directory[i].id) TAC_APPEND(*ids, world->directory[i].id);
    tac_sort(ids->items, ids->count, sizeof *ids->items, tac_int_precedes, NULL);
}
