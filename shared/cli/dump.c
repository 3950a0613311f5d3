/* Writing entities and values as JSON. */
#include "cli/dump.h"

enum { USUAL_VALUE_BYTES = 80 };

static void dump_value(tac_json *json, const char *key, const tac_world *world, int32_t field,
                       int32_t value)
{
    tac_json_raw(json, key, "");
    size_t length = USUAL_VALUE_BYTES;
    for (size_t room = 0; length >= room;) {
        room = length + 1;
        char *out = (char *)tac_buffer_reserve(&json->text, room);
        length = tac_field_format(world, field, value, TAC_FORMAT_JSON, out, room);
    }
    json->text.size += length;
}

void tac_dump_field(tac_json *json, const char *key, const tac_world *world, tac_entity entity,
                    int32_t field)
{
    int32_t value = tac_world_get(world, entity, field);
    if (!tac_field_capacity(world, field)) {
        dump_value(json, key, world, field, value);
        return;
    }
    tac_json_begin_array(json, key);
    for (int32_t i = 0; i < value; i++)
        dump_value(json, NULL, world, field, tac_world_get_item(world, entity, field, i));
    tac_json_end_array(json);
}

void tac_dump_components(tac_json *json, const char *key, const tac_world *world, tac_entity entity)
{
    int32_t type = tac_world_type_of(world, entity);
    tac_json_begin_object(json, key);
    for (int32_t i = 0, component; (component = tac_type_component(world, type, i)) >= 0; i++) {
        int32_t count = 0;
        int32_t first = tac_component_fields(world, component, &count);
        tac_json_begin_object(json, tac_component_name(world, component));
        tac_json_bool(json, "enabled", tac_world_enabled(world, entity, component));
        for (int32_t field = first; field < first + count; field++)
            tac_dump_field(json, tac_field_name(world, field), world, entity, field);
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

void tac_list_entities(const tac_world *world, tac_ints *ids)
{
    TAC_RESERVE(*ids, ids->count + tac_world_entity_count(world));
    tac_world_entities(world, ids->items + ids->count);
    ids->count += tac_world_entity_count(world);
}
