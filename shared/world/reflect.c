/* The public API's view of the schema. Every number comes from outside, so each is checked. */
#include "world/world.h"
#include <tactus/reflect.h>

static bool is_under(int32_t number, int32_t count) { return number >= 0 && number < count; }

const char *tac_world_game(const tac_world *world) { return world->schema->game; }

static tac_component component_of(const tac_world *world, int32_t number)
{
    return is_under(number, tac_component_count(world)) ? world->schema->components.items[number]
                                                        : (tac_component){0};
}

int32_t tac_world_component(const tac_world *world, const char *name)
{
    return tac_schema_component(world->schema, name);
}

int32_t tac_component_count(const tac_world *world) { return world->schema->components.count; }

const char *tac_component_name(const tac_world *world, int32_t component)
{
    return component_of(world, component).name;
}

int32_t tac_type_component(const tac_world *world, int32_t number, int32_t index)
{
    if (!is_under(number, world->schema->types.count)) return -1;
    const tac_type *type = &world->schema->types.items[number];
    return is_under(index, type->part_count) ? type->parts[index].component : -1;
}

bool tac_type_has(const tac_world *world, int32_t type, int32_t component)
{
    return is_under(type, world->schema->types.count) && tac_component_name(world, component) &&
           tac_type_part(&world->schema->types.items[type], component);
}

int32_t tac_component_fields(const tac_world *world, int32_t component, int32_t *count)
{
    *count = component_of(world, component).field_count;
    return component_of(world, component).first_field;
}

const char *tac_component_event(const tac_world *world, int32_t component)
{
    return component_of(world, component).event;
}

static tac_field field_of(const tac_world *world, int32_t number)
{
    return is_under(number, tac_field_count(world)) ? world->schema->fields.items[number]
                                                    : (tac_field){.component = -1};
}

static const char *label_of(tac_labels labels, int32_t value)
{
    return is_under(value, labels.count) ? labels.names[value] : NULL;
}

int32_t tac_field_count(const tac_world *world) { return world->schema->fields.count; }
const char *tac_field_name(const tac_world *w, int32_t field) { return field_of(w, field).name; }
tac_kind tac_field_kind(const tac_world *w, int32_t field) { return field_of(w, field).kind; }
int32_t tac_field_capacity(const tac_world *w, int32_t field) { return field_of(w, field).max; }
bool tac_field_shared(const tac_world *w, int32_t field) { return field_of(w, field).shared; }
tac_send tac_field_send(const tac_world *w, int32_t field) { return field_of(w, field).send; }

int32_t tac_field_component(const tac_world *world, int32_t field)
{
    return field_of(world, field).component;
}

const char *tac_field_label(const tac_world *world, int32_t field, int32_t value)
{
    return label_of(field_of(world, field).labels, value);
}

int32_t tac_field_default(const tac_world *world, int32_t type, int32_t field)
{
    int32_t component = tac_field_component(world, field);
    if (!tac_type_has(world, type, component)) return 0;
    const tac_part *part = tac_type_part(&world->schema->types.items[type], component);
    return tac_part_constant(world->schema, part, field)->value;
}

static tac_signature signature_of(const tac_world *world, int32_t kind)
{
    return is_under(kind, tac_command_count(world)) ? world->schema->commands.items[kind]
                                                    : (tac_signature){.units_have = -1};
}

int32_t tac_command_count(const tac_world *world) { return world->schema->commands.count; }

const char *tac_command_name(const tac_world *world, int32_t kind)
{
    return signature_of(world, kind).name;
}

int32_t tac_command_max_units(const tac_world *world, int32_t kind)
{
    return signature_of(world, kind).max_units;
}

int32_t tac_command_unit_component(const tac_world *world, int32_t kind)
{
    return signature_of(world, kind).units_have;
}

const tac_argument *tac_command_argument(const tac_world *world, int32_t kind, int32_t index)
{
    tac_signature signature = signature_of(world, kind);
    return is_under(index, signature.argument_count) ? &signature.arguments[index] : NULL;
}

const char *tac_argument_name(const tac_argument *argument) { return argument->name; }
tac_kind tac_argument_kind(const tac_argument *argument) { return argument->kind; }
int32_t tac_argument_min(const tac_argument *argument) { return argument->low; }
int32_t tac_argument_max(const tac_argument *argument) { return argument->high; }
int32_t tac_argument_component(const tac_argument *argument) { return argument->has; }
bool tac_argument_optional(const tac_argument *argument) { return argument->optional; }

bool tac_argument_default(const tac_argument *argument, int32_t *value)
{
    if (value) *value = argument->default_value;
    return argument->has_default;
}

bool tac_argument_own(const tac_argument *argument) { return argument->own; }

const char *tac_argument_label(const tac_argument *argument, int32_t value)
{
    return label_of(argument->labels, value);
}

tac_input_kind tac_command_input(const tac_world *world, int32_t kind)
{
    return signature_of(world, kind).input;
}

int32_t tac_command_input_field(const tac_world *world, int32_t kind, int32_t index)
{
    tac_signature signature = signature_of(world, kind);
    return signature.input && is_under(index, signature.argument_count)
               ? signature.input_field + index
               : -1;
}

int32_t tac_field_input(const tac_world *world, int32_t field)
{
    for (int32_t kind = 0; field >= 0 && kind < tac_command_count(world); kind++) {
        const tac_signature *signature = &world->schema->commands.items[kind];
        if (is_under(field - signature->input_field, tac_input_field_count(signature->input)))
            return kind;
    }
    return -1;
}

const char *tac_input_kind_name(tac_input_kind kind)
{
    static const char *const names[] = {NULL, "button", "axis", "pointer"};
    return names[kind];
}
