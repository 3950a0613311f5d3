/* Comparing two worlds. */
#include "world/diff.h"

#include <stdio.h>
#include <string.h>

#include "base/sort.h"
#include "world/format.h"

enum { EXPECTED, ACTUAL, SIDES };

typedef struct comparison {
    const tac_world *worlds[SIDES];
    int32_t *fields; /* for each expected field, the actual one of that name, or -1 */
    tac_entity entity;
    int64_t count;
    tac_difference *first;
} comparison;

typedef struct datum {
    tac_kind kind;
    tac_labels labels;
    int32_t value;
} datum;

/* Returns the type name or label that a value stands for, or NULL if it stands for neither. */
static const char *name_of(const tac_schema *schema, datum d)
{
    if (d.kind == TAC_TYPE && d.value > 0 && d.value < schema->types.count)
        return schema->types.items[d.value].name;
    return d.kind == TAC_ENUM && d.value >= 0 && d.value < d.labels.count ? d.labels.names[d.value]
                                                                          : NULL;
}

static void describe(char *out, size_t size, const tac_schema *schema, datum d)
{
    tac_argument as = {.kind = d.kind == TAC_TEXT ? TAC_INT : d.kind, .labels = d.labels};
    tac_argument_format(schema->empty_world, &as, d.value, TAC_FORMAT_JSON, out, size);
}

static bool same(const comparison *c, datum expected, datum actual)
{
    const char *names[SIDES] = {name_of(c->worlds[EXPECTED]->schema, expected),
                                name_of(c->worlds[ACTUAL]->schema, actual)};
    if (names[EXPECTED] && names[ACTUAL]) return !strcmp(names[EXPECTED], names[ACTUAL]);
    return expected.kind == actual.kind && expected.value == actual.value;
}

static bool compare(comparison *c, const char *component, const char *field, int32_t index,
                    datum expected, datum actual)
{
    if (same(c, expected, actual)) return true;
    if (c->count++ || !c->first) return false;
    const tac_world *home =
        c->worlds[tac_world_locate(c->worlds[EXPECTED], c->entity) ? EXPECTED : ACTUAL];
    tac_difference *d = c->first;
    *d = (tac_difference){.tick = home->tick, .entity = tac_max(c->entity, 0), .index = index};
    snprintf(d->type, sizeof d->type, "%s",
             tac_world_type_name(home, tac_world_type_of(home, c->entity)));
    snprintf(d->component, sizeof d->component, "%s", component);
    snprintf(d->field, sizeof d->field, "%s", field);
    describe(d->expected, sizeof d->expected, c->worlds[EXPECTED]->schema, expected);
    describe(d->actual, sizeof d->actual, c->worlds[ACTUAL]->schema, actual);
    return false;
}

static bool compare_plain(comparison *c, const char *component, const char *field, tac_kind kind,
                          int32_t expected, int32_t actual)
{
    return compare(c, component, field, -1, (datum){.kind = kind, .value = expected},
                   (datum){.kind = kind, .value = actual});
}

static void compare_field(comparison *c, const char *component, int32_t expected_field)
{
    int32_t numbers[SIDES] = {expected_field, c->fields[expected_field]};
    if (numbers[ACTUAL] < 0) return;
    const tac_field *fields[SIDES];
    int32_t values[SIDES];
    for (int s = 0; s < SIDES; s++) {
        fields[s] = &c->worlds[s]->schema->fields.items[numbers[s]];
        values[s] = tac_world_get(c->worlds[s], c->entity, numbers[s]);
    }
    if (fields[EXPECTED]->shared && fields[ACTUAL]->shared) return;

    bool is_list = fields[EXPECTED]->max && fields[ACTUAL]->max;
    for (int32_t i = 0; i < (is_list ? tac_max(values[EXPECTED], values[ACTUAL]) : 1); i++) {
        datum data[SIDES];
        for (int s = 0; s < SIDES; s++) {
            data[s] = (datum){fields[s]->kind, fields[s]->labels,
                              is_list ? tac_world_get_item(c->worlds[s], c->entity, numbers[s], i)
                                      : values[s]};
            if (is_list && i >= values[s])
                data[s] = (datum){.kind = fields[s]->kind == TAC_TYPE ? TAC_ENTITY : TAC_TYPE};
        }
        compare(c, component, fields[EXPECTED]->name, is_list ? i : -1, data[EXPECTED],
                data[ACTUAL]);
    }
}

static void compare_entity(comparison *c)
{
    const tac_world *expected = c->worlds[EXPECTED];
    const tac_world *actual = c->worlds[ACTUAL];
    const tac_place *a = tac_world_locate(expected, c->entity);
    const tac_place *b = tac_world_locate(actual, c->entity);
    compare_plain(c, "Entity", "alive", TAC_BOOL, a != NULL, b != NULL);
    if (!a || !b || !compare_plain(c, "Entity", "type", TAC_TYPE, a->type, b->type)) return;
    compare_plain(c, "Entity", "owner", TAC_INT, tac_world_owner(expected, c->entity),
                  tac_world_owner(actual, c->entity));

    const tac_type *type = &expected->schema->types.items[a->type];
    for (int32_t p = 0; p < type->part_count; p++) {
        const tac_component *component =
            &expected->schema->components.items[type->parts[p].component];
        int32_t other = tac_schema_component(actual->schema, component->name);
        if (!tac_world_has(actual, c->entity, other)) continue;
        compare_plain(c, component->name, "enabled", TAC_BOOL,
                      tac_world_enabled(expected, c->entity, type->parts[p].component),
                      tac_world_enabled(actual, c->entity, other));
        for (int32_t f = 0; f < component->field_count; f++)
            compare_field(c, component->name, component->first_field + f);
    }
    compare_plain(c, "Entity", "row", TAC_INT, a->row, b->row);
}

static bool identical(const tac_world *a, const tac_world *b)
{
    if (a->schema != b->schema) return false;
    for (int32_t t = 0; t < a->schema->types.count; t++) {
        const tac_type *type = &a->schema->types.items[t];
        int32_t rows = a->tables[t].rows;
        if (rows != b->tables[t].rows) return false;
        for (int32_t c = 0; rows && c < type->column_count; c++) {
            size_t bytes = tac_offset(rows, type->columns[c].stride) * sizeof(int32_t);
            if (memcmp(a->tables[t].columns[c].values, b->tables[t].columns[c].values, bytes) != 0)
                return false;
        }
    }
    return true;
}

int64_t tac_world_diff(const tac_world *expected, const tac_world *actual, tac_difference *first)
{
    if (identical(expected, actual)) return 0;
    const tac_schema *schema = expected->schema;
    comparison c = {{expected, actual},
                    tac_allocate((size_t)schema->fields.count, sizeof(int32_t)),
                    .first = first};
    for (int32_t f = 0; f < schema->fields.count; f++) {
        const tac_field *field = &schema->fields.items[f];
        int32_t component =
            tac_schema_component(actual->schema, schema->components.items[field->component].name);
        c.fields[f] = tac_schema_field(actual->schema, component, field->name);
    }
    tac_ints ids = {0};
    TAC_RESERVE(ids, expected->entity_count + actual->entity_count);
    tac_world_entities(expected, ids.items);
    tac_world_entities(actual, ids.items + expected->entity_count);
    ids.count = expected->entity_count + actual->entity_count;
    tac_sort(ids.items, ids.count, sizeof *ids.items, tac_int_precedes, NULL);
    TAC_APPEND(ids, TAC_WORLD_ID);
    for (int32_t i = 0; i < ids.count; i++) {
        if (ids.items[i] == c.entity) continue;
        c.entity = ids.items[i];
        compare_entity(&c);
    }
    free(ids.items);
    free(c.fields);
    return c.count;
}

void tac_difference_json(const tac_difference *difference, tac_json *json)
{
    tac_json_int(json, "tick", difference->tick);
    tac_json_id(json, "entity", difference->entity);
    tac_json_text(json, "type", difference->entity ? difference->type : NULL);
    tac_json_text(json, "component", difference->component);
    tac_json_text(json, "field", difference->field);
    if (difference->index >= 0) tac_json_int(json, "index", difference->index);
    tac_json_raw(json, "expected", difference->expected);
    tac_json_raw(json, "actual", difference->actual);
}

size_t tac_difference_format(const tac_difference *difference, char *out, size_t size)
{
    tac_json json = {0};
    tac_json_begin_object(&json, NULL);
    tac_difference_json(difference, &json);
    tac_json_end_object(&json);
    size_t length = (size_t)snprintf(out, size, "%s", tac_buffer_text(&json.text));
    tac_buffer_free(&json.text);
    return length;
}

void tac_difference_print(const tac_difference *difference, tac_buffer *out)
{
    tac_buffer_print(out, "tick %d, ", difference->tick);
    if (difference->entity)
        tac_buffer_print(out, "entity %d (%s), ", difference->entity, difference->type);
    else
        tac_buffer_print(out, "the world, ");
    tac_buffer_print(out, "%s.%s", difference->component, difference->field);
    if (difference->index >= 0) tac_buffer_print(out, "[%d]", difference->index);
    tac_buffer_print(out, ": expected %s, actual %s", difference->expected, difference->actual);
}
