/* Making a schema, laying its types out as columns, and looking things up in it. */
#include "world/schema.h"

#include <string.h>

#include "base/text.h"
#include "world/world.h"

/* Scopes in the map of names. A field's scope is its component's number. */
enum { COMPONENTS = -1, TYPES = -2, COMMANDS = -3 };

/* The most pairs of a type and a component for which `part_of` is built. */
enum { MOST_INDEXED_PAIRS = 1 << 20 };

static const tac_field match_fields[TAC_MATCH_FIELD_COUNT] = {
    [TAC_MATCH_SEATS] = {.name = "seats", .advances = -1},
    [TAC_MATCH_ENDED] = {.name = "ended", .advances = -1, .kind = TAC_BOOL},
    [TAC_MATCH_WINNER] = {.name = "winner", .advances = -1},
    [TAC_MATCH_LAST_ID] = {.name = "last_id", .advances = -1, .send = TAC_SEND_NONE},
    [TAC_MATCH_ID_SPAN] = {.name = "id_span", .advances = -1},
    [TAC_MATCH_PRESENT] = {.name = "present",
                           .advances = -1,
                           .kind = TAC_BOOL,
                           .max = TAC_MAX_SEATS},
    [TAC_MATCH_ENTITIES] = {.name = "entities",
                            .advances = -1,
                            .kind = TAC_ENTITY,
                            .max = TAC_MAX_SEATS},
};

tac_schema *tac_schema_create(void)
{
    tac_schema *schema = TAC_NEW(tac_schema);
    schema->game = "";
    schema->names_component = schema->team_field = schema->fog_field = -1;
    schema->position[0] = schema->position[1] = -1;
    TAC_APPEND(schema->components,
               (tac_component){.name = "Match", .field_count = TAC_MATCH_FIELD_COUNT});
    for (int32_t i = 0; i < TAC_MATCH_FIELD_COUNT; i++) TAC_APPEND(schema->fields, match_fields[i]);
    TAC_APPEND(schema->texts, "");
    TAC_APPEND(schema->commands, (tac_signature){.name = "join", .units_have = -1});
    TAC_APPEND(schema->commands, (tac_signature){.name = "leave", .units_have = -1});
    return schema;
}

void tac_schema_destroy(tac_schema *schema)
{
    if (!schema) return;
    tac_world_destroy(schema->empty_world);
    free(schema->components.items);
    free(schema->fields.items);
    free(schema->types.items);
    free(schema->texts.items);
    free(schema->commands.items);
    tac_names_free(&schema->names);
    tac_arena_free(&schema->arena);
    free(schema);
}

static bool add_name(tac_schema *schema, int32_t scope, const char *name, int32_t number,
                     tac_error *error)
{
    if (tac_name_valid(name, true) && tac_names_add(&schema->names, scope, name, number))
        return true;
    return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the schema has a bad or repeated name, '%s'",
                    name);
}

static bool index_components(tac_schema *schema, tac_error *error)
{
    for (int32_t c = 0, next = 0; c < schema->components.count; c++) {
        tac_component *component = &schema->components.items[c];
        if (!add_name(schema, COMPONENTS, component->name, c, error)) return false;
        component->first_field = next;
        for (; next < component->first_field + component->field_count; next++) {
            tac_field *field = &schema->fields.items[next];
            if (!add_name(schema, c, field->name, next, error)) return false;
            field->component = c;
            field->column = component->column_count;
            component->column_count += field->shared ? 0 : field->max ? 2 : 1;
            schema->has_owner_fields |=
                !field->shared && (field->send == TAC_SEND_OWNER || field->send == TAC_SEND_TEAM);
        }
    }
    return true;
}

static void link_rates(const tac_schema *schema, tac_type *type)
{
    for (int32_t c = 0; c < type->column_count; c++) {
        if (type->columns[c].field < 0) continue;
        const tac_field *rate = &schema->fields.items[type->columns[c].field];
        if (rate->max || rate->advances < 0 || rate->advances >= schema->fields.count) continue;
        const tac_field *moved = &schema->fields.items[rate->advances];
        const tac_part *part = tac_type_part(type, moved->component);
        if (part && moved != rate && !moved->shared && !moved->max)
            type->columns[part->first_column + moved->column].rate = c;
    }
}

static void index_parts(tac_schema *schema, tac_type *type)
{
    if (tac_offset(schema->types.count, schema->components.count) > MOST_INDEXED_PAIRS) return;
    uint16_t *part_of = TAC_ARENA_NEW(&schema->arena, uint16_t, schema->components.count);
    for (int32_t p = 0; p < type->part_count; p++)
        part_of[type->parts[p].component] = (uint16_t)(p + 1);
    type->part_of = part_of;
}

static void list_remembered(tac_schema *schema, tac_type *type)
{
    int32_t *columns = TAC_ARENA_NEW(&schema->arena, int32_t, type->column_count);
    type->remembered = columns;
    for (int32_t c = TAC_COLUMN_OWNER; c < type->column_count; c++) {
        const tac_layout *layout = &type->columns[c];
        const tac_field *field = layout->field < 0 ? NULL : &schema->fields.items[layout->field];
        if (layout->send == TAC_SEND_ALL && (!field || (!field->max && field->kind != TAC_ENTITY)))
            columns[type->remembered_count++] = c;
    }
}

static void lay_out_type(tac_schema *schema, tac_type *type)
{
    index_parts(schema, type);
    type->column_count = TAC_COLUMN_SWITCHES + (type->part_count + 31) / 32;
    for (int32_t p = 0; p < type->part_count; p++) {
        type->parts[p].first_column = type->column_count;
        type->column_count += schema->components.items[type->parts[p].component].column_count;
    }
    type->columns = TAC_ARENA_NEW(&schema->arena, tac_layout, type->column_count);
    for (int32_t c = 0; c < type->column_count; c++)
        type->columns[c] = (tac_layout){.stride = 1, .field = -1, .rate = -1};

    for (int32_t p = 0; p < type->part_count; p++) {
        const tac_component *component = &schema->components.items[type->parts[p].component];
        for (int32_t f = component->first_field;
             f < component->first_field + component->field_count; f++) {
            const tac_field *field = &schema->fields.items[f];
            if (field->shared) continue;
            tac_layout *column = &type->columns[type->parts[p].first_column + field->column];
            column[0] = (tac_layout){1, false, f, -1, field->send};
            if (field->max) column[1] = (tac_layout){field->max, true, f, -1, field->send};
        }
    }
    for (int32_t c = 0; c < type->column_count; c++) type->row_values += type->columns[c].stride;
    link_rates(schema, type);
    list_remembered(schema, type);
}

static bool index_types(tac_schema *schema, tac_error *error)
{
    for (int32_t t = 0; t < schema->types.count; t++) {
        tac_type *type = &schema->types.items[t];
        if (!add_name(schema, TYPES, type->name, t, error)) return false;
        for (int32_t p = 0; p < type->part_count; p++) {
            if (p && type->parts[p].component <= type->parts[p - 1].component)
                return TAC_FAIL(error, TAC_ERROR_MALFORMED,
                                "the components of '%s' are out of order", type->name);
            schema->components.items[type->parts[p].component].type_count++;
        }
        lay_out_type(schema, type);
        if (type->row_values > TAC_MAX_STATE_VALUES)
            return TAC_FAIL(error, TAC_ERROR_LIMIT,
                            "one '%s' holds more than the limit of %d values for a whole match",
                            type->name, TAC_MAX_STATE_VALUES);
    }
    for (int32_t c = 0; c < schema->components.count; c++) {
        tac_component *component = &schema->components.items[c];
        component->types = TAC_ARENA_NEW(&schema->arena, int32_t, component->type_count);
        component->type_count = 0;
    }
    for (int32_t t = 0; t < schema->types.count; t++) {
        for (int32_t p = 0; p < schema->types.items[t].part_count; p++) {
            tac_component *component =
                &schema->components.items[schema->types.items[t].parts[p].component];
            component->types[component->type_count++] = t;
        }
    }
    return true;
}

static bool is_plain(const tac_field *field) { return !field->shared && !field->max; }

void tac_schema_set_position(tac_schema *schema, int32_t x, int32_t y)
{
    TAC_ASSERT(x < schema->fields.count && y < schema->fields.count);
    const tac_field *fields = schema->fields.items;
    if (x < 0 || y < 0 || !is_plain(&fields[x]) || !is_plain(&fields[y]) ||
        fields[x].kind != TAC_FIXED || fields[y].kind != TAC_FIXED)
        return;
    schema->position[0] = x;
    schema->position[1] = y;
}

bool tac_schema_can_hide(const tac_schema *schema, int32_t field)
{
    if (field < 0 || field >= schema->fields.count - 1) return false;
    const tac_field *low = &schema->fields.items[field];
    const tac_field *high = low + 1;
    return low->component == high->component &&
           schema->components.items[low->component].type_count && is_plain(low) && is_plain(high) &&
           low->send == TAC_SEND_NONE && high->send == TAC_SEND_NONE;
}

static void find_starts(tac_schema *schema)
{
    int32_t terrain = tac_schema_component(schema, TAC_TERRAIN_NAME);
    if (!tac_type_part(&schema->types.items[TAC_WORLD_TYPE], terrain)) terrain = -1;
    schema->start_fields[0] = tac_schema_field(schema, terrain, "start_x");
    schema->start_fields[1] = tac_schema_field(schema, terrain, "start_y");
}

static bool link_inputs(tac_schema *schema, tac_error *error)
{
    int32_t number = tac_schema_component(schema, TAC_INPUT_NAME);
    tac_component holder = number < 0 ? (tac_component){0} : schema->components.items[number];
    int32_t used = 0;
    for (int32_t c = 0; c < schema->commands.count; c++) {
        tac_signature *command = &schema->commands.items[c];
        if (!command->input) continue;
        command->input_field = holder.first_field + used;
        used += tac_input_field_count(command->input);
        if (used > holder.field_count || command->max_units ||
            command->argument_count != (command->input == TAC_INPUT_POINTER ? 2 : 1))
            return TAC_FAIL(error, TAC_ERROR_MALFORMED,
                            "the input '%s' lacks its fields or its arguments", command->name);
    }
    return true;
}

bool tac_schema_finish(tac_schema *schema, tac_error *error)
{
    TAC_ASSERT(!schema->names.count);
    if (!schema->types.count || !tac_type_part(&schema->types.items[TAC_WORLD_TYPE], 0))
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the schema has no world");
    for (int32_t c = 0; c < schema->commands.count; c++)
        if (!add_name(schema, COMMANDS, schema->commands.items[c].name, c, error)) return false;
    if (!index_components(schema, error) || !index_types(schema, error)) return false;
    if (!link_inputs(schema, error)) return false;
    schema->has_fog = tac_schema_can_hide(schema, schema->fog_field);
    schema->has_secrets |= schema->has_fog;
    find_starts(schema);
    schema->empty_world = tac_world_create(schema);
    return true;
}

int32_t tac_schema_component(const tac_schema *schema, const char *name)
{
    return tac_names_find(&schema->names, COMPONENTS, name);
}

int32_t tac_schema_field(const tac_schema *schema, int32_t component, const char *name)
{
    return component < 0 ? -1 : tac_names_find(&schema->names, component, name);
}

int32_t tac_schema_type(const tac_schema *schema, const char *name)
{
    return tac_names_find(&schema->names, TYPES, name);
}

int32_t tac_schema_command(const tac_schema *schema, const char *name)
{
    return tac_names_find(&schema->names, COMMANDS, name);
}

int32_t tac_labels_find(tac_labels labels, const char *name)
{
    for (int32_t i = 0; i < labels.count; i++)
        if (!strcmp(labels.names[i], name)) return i;
    return -1;
}

const char *tac_kind_name(tac_kind kind)
{
    static const char *const names[] = {"int", "fixed", "bool", "entity", "type", "enum", "text"};
    return names[kind];
}

const tac_part *tac_type_search(const tac_type *type, int32_t component)
{
    for (int32_t low = 0, high = type->part_count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (type->parts[middle].component == component) return &type->parts[middle];
        if (type->parts[middle].component < component)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
