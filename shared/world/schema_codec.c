/* The schema as MessagePack. docs/state-format.md gives the layout. What tac_schema_create puts in
 * every schema is left out. Each writer stands beside its reader. */
#include <string.h>

#include "base/pack.h"
#include "base/text.h"
#include "world/schema.h"

enum { BUILT_IN_COMMANDS = 2 };

static const char *read_name(tac_schema *schema, tac_items *items)
{
    const char *name = tac_items_text(items, &schema->arena, TAC_MAX_NAME_BYTES);
    items->unpacker->failed |= !tac_name_valid(name, true);
    return name;
}

static void write_labels(tac_labels labels, tac_buffer *out)
{
    tac_pack_array(out, labels.count);
    for (int32_t i = 0; i < labels.count; i++) tac_pack_text(out, labels.names[i]);
}

static tac_labels read_labels(tac_schema *schema, tac_items *record)
{
    tac_items items = tac_items_array(record, TAC_MAX_LABELS);
    tac_labels labels = {TAC_ARENA_NEW(&schema->arena, const char *, items.left), items.left};
    for (int32_t i = 0; i < labels.count; i++) labels.names[i] = read_name(schema, &items);
    return labels;
}

static void write_component(const tac_schema *schema, const tac_component *component,
                            tac_buffer *out)
{
    tac_pack_array(out, 2);
    tac_pack_text(out, component->name);
    tac_pack_array(out, component->field_count);
    for (int32_t f = 0; f < component->field_count; f++) {
        const tac_field *field = &schema->fields.items[component->first_field + f];
        tac_pack_array(out, 7);
        tac_pack_text(out, field->name);
        tac_pack_int(out, field->kind);
        write_labels(field->labels, out);
        tac_pack_int(out, field->send);
        tac_pack_bool(out, field->shared);
        tac_pack_int(out, field->max);
        tac_pack_int(out, field->advances);
    }
}

static void read_component(tac_schema *schema, tac_items record)
{
    tac_component component = {.name = read_name(schema, &record),
                               .first_field = schema->fields.count};
    tac_items fields = tac_items_array(&record, TAC_MAX_FIELDS - schema->fields.count);
    for (; fields.left; component.field_count++) {
        tac_items items = tac_items_array(&fields, INT32_MAX);
        tac_field field = {.name = read_name(schema, &items)};
        field.kind = (tac_kind)tac_items_int(&items, TAC_INT, TAC_TEXT);
        field.labels = read_labels(schema, &items);
        field.send = (tac_send)tac_items_int(&items, TAC_SEND_ALL, TAC_SEND_TEAM);
        field.shared = tac_items_bool(&items);
        field.max = tac_items_int(&items, 0, TAC_MAX_LIST);
        field.advances = tac_items_int(&items, -1, TAC_MAX_FIELDS);
        TAC_APPEND(schema->fields, field);
    }
    TAC_APPEND(schema->components, component);
}

static void write_type(const tac_schema *schema, const tac_type *type, tac_buffer *out)
{
    tac_pack_array(out, 2);
    tac_pack_text(out, type->name);
    tac_pack_array(out, type->part_count);
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        const tac_component *component = &schema->components.items[part->component];
        tac_pack_array(out, 3);
        tac_pack_int(out, part->component);
        tac_pack_bool(out, part->starts_enabled);
        tac_pack_array(out, component->field_count);
        for (int32_t f = 0; f < component->field_count; f++) {
            tac_constant constant = part->constants[f];
            if (schema->fields.items[component->first_field + f].max)
                tac_pack_ints(out, constant.items, constant.value);
            else
                tac_pack_int(out, constant.value);
        }
    }
}

static tac_constant read_constant(tac_schema *schema, const tac_field *field, tac_items *values)
{
    if (!field->max) return (tac_constant){.value = tac_items_int(values, INT32_MIN, INT32_MAX)};
    tac_items items = tac_items_array(values, field->max);
    tac_constant list = {items.left, TAC_ARENA_NEW(&schema->arena, int32_t, items.left)};
    for (int32_t i = 0; i < list.value; i++)
        list.items[i] = tac_items_int(&items, INT32_MIN, INT32_MAX);
    return list;
}

static void read_type(tac_schema *schema, tac_items record)
{
    tac_type type = {.name = read_name(schema, &record)};
    tac_items parts = tac_items_array(&record, schema->components.count);
    type.parts = TAC_ARENA_NEW(&schema->arena, tac_part, parts.left);
    while (parts.left && !parts.unpacker->failed) {
        tac_items items = tac_items_array(&parts, INT32_MAX);
        tac_part *part = &type.parts[type.part_count++];
        part->component = tac_items_int(&items, 0, schema->components.count - 1);
        part->starts_enabled = tac_items_bool(&items);
        const tac_component *component = &schema->components.items[part->component];
        tac_items values = tac_items_array(&items, component->field_count);
        part->constants = TAC_ARENA_NEW(&schema->arena, tac_constant, component->field_count);
        for (int32_t f = 0; f < component->field_count; f++)
            part->constants[f] =
                read_constant(schema, &schema->fields.items[component->first_field + f], &values);
    }
    TAC_APPEND(schema->types, type);
}

static void write_command(const tac_signature *command, tac_buffer *out)
{
    tac_pack_array(out, command->input ? 6 : 5);
    tac_pack_text(out, command->name);
    tac_pack_int(out, command->max_units);
    tac_pack_int(out, command->units_have);
    tac_pack_int(out, command->bot_weight);
    tac_pack_array(out, command->argument_count);
    for (int32_t a = 0; a < command->argument_count; a++) {
        const tac_argument *argument = &command->arguments[a];
        tac_pack_array(out, 8 + argument->has_default);
        tac_pack_text(out, argument->name);
        tac_pack_int(out, argument->kind);
        write_labels(argument->labels, out);
        tac_pack_int(out, argument->low);
        tac_pack_int(out, argument->high);
        tac_pack_int(out, argument->has);
        tac_pack_bool(out, argument->own);
        tac_pack_bool(out, argument->optional);
        if (argument->has_default) tac_pack_int(out, argument->default_value);
    }
    if (command->input) tac_pack_int(out, command->input);
}

static void read_command(tac_schema *schema, tac_items record)
{
    int32_t last_component = schema->components.count - 1;
    tac_signature command = {.name = read_name(schema, &record)};
    command.max_units = tac_items_int(&record, 0, TAC_MAX_UNITS);
    command.units_have = tac_items_int(&record, -1, last_component);
    command.bot_weight = tac_items_int(&record, 0, UINT16_MAX);
    tac_items arguments = tac_items_array(&record, TAC_MAX_ARGUMENTS);
    command.arguments = TAC_ARENA_NEW(&schema->arena, tac_argument, arguments.left);
    while (arguments.left) {
        tac_items items = tac_items_array(&arguments, INT32_MAX);
        tac_argument *argument = &command.arguments[command.argument_count++];
        argument->name = read_name(schema, &items);
        argument->kind = (tac_kind)tac_items_int(&items, TAC_INT, TAC_ENUM);
        argument->labels = read_labels(schema, &items);
        argument->low = tac_items_int(&items, INT32_MIN, INT32_MAX);
        argument->high = tac_items_int(&items, argument->low, INT32_MAX);
        argument->has = tac_items_int(&items, -1, last_component);
        argument->own = tac_items_bool(&items);
        argument->optional = tac_items_bool(&items);
        argument->has_default = items.left;
        if (items.left)
            argument->default_value = tac_items_int(&items, argument->low, argument->high);
    }
    if (record.left)
        command.input = (tac_input_kind)tac_items_int(&record, TAC_INPUT_NONE, TAC_INPUT_POINTER);
    TAC_APPEND(schema->commands, command);
}

/* The stored form does not say which components and fields have a meaning to the engine, so these
 * functions find them by name. */
static int32_t find_field(const tac_schema *schema, const char *component, const char *field)
{
    return tac_schema_field(schema, tac_schema_component(schema, component), field);
}

static int32_t fog_field_by_name(const tac_schema *schema)
{
    int32_t field = find_field(schema, TAC_FOG_NAME, TAC_FOG_FIELD);
    bool has_both = find_field(schema, TAC_FOG_NAME, TAC_FOG_HIGH_FIELD) == field + 1;
    return has_both && tac_schema_can_hide(schema, field) ? field : -1;
}

/* A stored schema does not say who declared a field. So unless it states otherwise, any field that
 * is withheld counts as a secret. */
static bool seems_to_have_secrets(const tac_schema *schema)
{
    for (int32_t f = TAC_MATCH_FIELD_COUNT; f < schema->fields.count; f++)
        if (schema->fields.items[f].send != TAC_SEND_ALL) return true;
    return false;
}

static void mark_by_name(tac_schema *schema, bool states_fog, bool states_secrets)
{
    schema->names_component = tac_schema_component(schema, TAC_NAMES_NAME);
    schema->team_field = find_field(schema, TAC_TEAM_NAME, "number");
    tac_schema_set_position(schema, find_field(schema, TAC_POSITION_NAME, "x"),
                            find_field(schema, TAC_POSITION_NAME, "y"));
    if (!states_fog) schema->fog_field = fog_field_by_name(schema);
    schema->has_fog = tac_schema_can_hide(schema, schema->fog_field);
    schema->has_secrets |= schema->has_fog || (!states_secrets && seems_to_have_secrets(schema));
    for (int32_t c = 0; c < schema->components.count; c++) {
        tac_component *component = &schema->components.items[c];
        if (!strncmp(component->name, TAC_EVENT_PREFIX, strlen(TAC_EVENT_PREFIX)) &&
            tac_schema_field(schema, c, TAC_EVENT_FIELD) >= 0)
            component->event = component->name + strlen(TAC_EVENT_PREFIX);
        schema->has_seat_events |= component->event && component->field_count > TAC_SHOWN_TARGET;
    }
}

void tac_schema_write(const tac_schema *schema, tac_buffer *out)
{
    TAC_ASSERT(schema->names.count);
    /* The last two items are written only where a reader would otherwise guess them wrongly. */
    int32_t fog_field = schema->has_fog ? schema->fog_field : -1;
    bool states_secrets = schema->has_secrets != seems_to_have_secrets(schema);
    bool states_fog = states_secrets || fog_field != fog_field_by_name(schema);
    tac_pack_array(out, 6 + states_fog + states_secrets);
    tac_pack_text(out, schema->game);
    tac_pack_int(out, schema->tick_rate);
    tac_pack_array(out, schema->components.count - 1);
    for (int32_t i = 1; i < schema->components.count; i++)
        write_component(schema, &schema->components.items[i], out);
    tac_pack_array(out, schema->types.count);
    for (int32_t i = 0; i < schema->types.count; i++)
        write_type(schema, &schema->types.items[i], out);
    tac_pack_array(out, schema->texts.count - 1);
    for (int32_t i = 1; i < schema->texts.count; i++) tac_pack_text(out, schema->texts.items[i]);
    tac_pack_array(out, schema->commands.count - BUILT_IN_COMMANDS);
    for (int32_t i = BUILT_IN_COMMANDS; i < schema->commands.count; i++)
        write_command(&schema->commands.items[i], out);
    if (states_fog) tac_pack_int(out, fog_field);
    if (states_secrets) tac_pack_bool(out, schema->has_secrets);
}

tac_schema *tac_schema_read(tac_bytes bytes, tac_error *error)
{
    tac_unpacker unpacker = {0};
    tac_items record = tac_unpack(&unpacker, bytes, TAC_MAX_PACKED_OBJECTS);
    tac_schema *schema = tac_schema_create();
    schema->game = tac_items_text(&record, &schema->arena, TAC_MAX_NAME_BYTES);
    schema->tick_rate = tac_items_int(&record, 1, TAC_MAX_TICK_RATE);
    for (tac_items list = tac_items_array(&record, TAC_MAX_COMPONENTS); list.left;)
        read_component(schema, tac_items_array(&list, INT32_MAX));
    for (tac_items list = tac_items_array(&record, TAC_MAX_TYPES + 1);
         list.left && !unpacker.failed;)
        read_type(schema, tac_items_array(&list, INT32_MAX));
    for (tac_items list = tac_items_array(&record, TAC_MAX_TYPE_FIELDS); list.left;)
        TAC_APPEND(schema->texts, tac_items_text(&list, &schema->arena, TAC_MAX_CONTENT_BYTES));
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_COMMAND_KINDS); list.left;)
        read_command(schema, tac_items_array(&list, INT32_MAX));
    bool states_fog = record.left;
    if (states_fog) schema->fog_field = tac_items_int(&record, -1, schema->fields.count - 1);
    bool states_secrets = record.left;
    if (states_secrets) schema->has_secrets = tac_items_bool(&record);
    tac_unpacker_free(&unpacker);

    if (unpacker.failed) {
        tac_error_set(error, TAC_ERROR_MALFORMED, "the schema is malformed");
    } else if (tac_schema_finish(schema, error)) {
        mark_by_name(schema, states_fog, states_secrets);
        return schema;
    }
    tac_schema_destroy(schema);
    return NULL;
}
