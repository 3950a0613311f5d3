/* Comparing two worlds. */
#include "world/diff.h"

#include <stdio.h>
#include <string.h>

#include "base/arrays.h"
#include "base/sort.h"
#include "world/format.h"

enum { EXPECTED, ACTUAL, SIDES };

/* One thing that is compared in each entity of a type: a field, or else a component's switch. */
typedef struct check {
    const char *component;
    int32_t number; /* of the expected field, or -1 for the switch */
    const tac_field *fields[SIDES];
    tac_values values[SIDES];
    tac_mask masks[SIDES];
    bool is_plain; /* equal bits mean equal values */
} check;

typedef TAC_ARRAY(check) check_list;

typedef struct comparison {
    const tac_world *worlds[SIDES];
    const int32_t *fields;             /* for each expected field, the actual one, or -1 */
    const tac_correspondence *matches; /* NULL if entities are matched by id */
    check_list *checks;                /* by expected type; each is made when it is first needed */
    tac_entity entity;
    int64_t count;
    tac_difference *first;
} comparison;

typedef struct datum {
    tac_kind kind;
    tac_labels labels;
    int32_t value;
    bool is_unmatched; /* it is an actual entity that the expected world has no id for */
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
    if (d.is_unmatched)
        snprintf(out, size, "\"a new entity\"");
    else
        tac_argument_format(schema->empty_world, &as, d.value, TAC_FORMAT_JSON, out, size);
}

static bool same(const comparison *c, datum expected, datum actual)
{
    const char *names[SIDES] = {name_of(c->worlds[EXPECTED]->schema, expected),
                                name_of(c->worlds[ACTUAL]->schema, actual)};
    if (names[EXPECTED] && names[ACTUAL]) return !strcmp(names[EXPECTED], names[ACTUAL]);
    return expected.kind == actual.kind && expected.value == actual.value && !actual.is_unmatched;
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

static bool compares_ids(const comparison *c) { return !c->matches || c->matches->has_same_ids; }

static bool is_packed(const comparison *c, int32_t field)
{
    return c->matches && c->matches->is_packed[field];
}

static void add_field_check(const comparison *c, check k, const int32_t types[SIDES],
                            check_list *list)
{
    const int32_t numbers[SIDES] = {k.number, c->fields[k.number]};
    bool counts_ids = k.number == TAC_MATCH_LAST_ID || k.number == TAC_MATCH_ID_SPAN;
    if (numbers[ACTUAL] < 0 || (counts_ids && !compares_ids(c))) return;
    for (int s = 0; s < SIDES; s++) {
        k.fields[s] = &c->worlds[s]->schema->fields.items[numbers[s]];
        k.values[s] = tac_world_values(c->worlds[s], types[s], numbers[s]);
    }
    const tac_kind kind = k.fields[EXPECTED]->kind;
    k.is_plain = kind == k.fields[ACTUAL]->kind && kind != TAC_ENUM && kind != TAC_TYPE &&
                 (kind != TAC_ENTITY || !c->matches);
    if (!k.fields[EXPECTED]->shared || !k.fields[ACTUAL]->shared) TAC_APPEND(*list, k);
}

/* Both types must have rows. */
static const check_list *checks_of(comparison *c, const int32_t types[SIDES])
{
    check_list *list = &c->checks[types[EXPECTED]];
    if (list->items) return list;
    TAC_RESERVE(*list, 1);
    const tac_schema *schema = c->worlds[EXPECTED]->schema;
    const tac_type *type = &schema->types.items[types[EXPECTED]];
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        const tac_component *component = &schema->components.items[part->component];
        const int32_t numbers[SIDES] = {
            part->component, tac_schema_component(c->worlds[ACTUAL]->schema, component->name)};
        if (!tac_type_has(c->worlds[ACTUAL], types[ACTUAL], numbers[ACTUAL])) continue;
        check k = {component->name, -1};
        for (int s = 0; s < SIDES; s++)
            k.masks[s] = tac_world_mask(c->worlds[s], types[s], numbers[s]);
        TAC_APPEND(*list, k);
        for (int32_t f = 0; f < component->field_count; f++)
            add_field_check(c, (check){component->name, component->first_field + f}, types, list);
    }
    return list;
}

/* An item past the end of a list is null, and differs from any item that is there. */
static datum item_of(const comparison *c, const check *k, int side, tac_item_span span,
                     int32_t index)
{
    const tac_field *field = k->fields[side];
    if (index >= span.count)
        return (datum){.kind = field->kind == TAC_TYPE ? TAC_ENTITY : TAC_TYPE};
    datum d = {field->kind, field->labels, span.items[index]};
    if (side == ACTUAL && c->matches && d.kind == TAC_ENTITY && d.value > 0) {
        d.value = c->matches->expected_id(c->matches->context, d.value);
        d.is_unmatched = !d.value;
    }
    return d;
}

static bool have_same_bits(tac_item_span a, tac_item_span b)
{
    return a.count == b.count &&
           (!a.count ||
            (*a.items == *b.items &&
             (a.count == 1 || !memcmp(a.items, b.items, (size_t)a.count * sizeof *a.items))));
}

/* If a field is a list on only one side, its length is compared. */
static void compare_field(comparison *c, const check *k, const int32_t rows[SIDES])
{
    const bool is_list = k->fields[EXPECTED]->max && k->fields[ACTUAL]->max;
    tac_item_span spans[SIDES];
    int32_t lengths[SIDES];
    for (int s = 0; s < SIDES; s++) {
        spans[s] = tac_values_span(k->values[s], rows[s]);
        lengths[s] = spans[s].count;
        if (!is_list && k->fields[s]->max) spans[s] = (tac_item_span){&lengths[s], 1};
    }
    if (is_list && is_packed(c, k->number))
        spans[ACTUAL] =
            c->matches->repack(c->matches->context, k->number, spans[EXPECTED], spans[ACTUAL]);
    if (k->is_plain && have_same_bits(spans[EXPECTED], spans[ACTUAL])) return;
    for (int32_t i = 0; i < tac_max(spans[EXPECTED].count, spans[ACTUAL].count); i++)
        compare(c, k->component, k->fields[EXPECTED]->name, is_list ? i : -1,
                item_of(c, k, EXPECTED, spans[EXPECTED], i),
                item_of(c, k, ACTUAL, spans[ACTUAL], i));
}

static void compare_entity(comparison *c)
{
    const tac_world *expected = c->worlds[EXPECTED];
    const tac_world *actual = c->worlds[ACTUAL];
    const tac_entity other = c->matches && c->entity > 0
                                 ? c->matches->actual_id(c->matches->context, c->entity)
                                 : c->entity;
    const tac_place *a = tac_world_locate(expected, c->entity);
    const tac_place *b = tac_world_locate(actual, other);
    compare_plain(c, "Entity", "alive", TAC_BOOL, a != NULL, b != NULL);
    if (!a || !b || !compare_plain(c, "Entity", "type", TAC_TYPE, a->type, b->type)) return;
    compare_plain(c, "Entity", "owner", TAC_INT, tac_world_owner(expected, c->entity),
                  tac_world_owner(actual, other));
    if (!expected->tables[a->type].rows || !actual->tables[b->type].rows) return;

    const check_list *checks = checks_of(c, (int32_t[]){a->type, b->type});
    for (const check *k = checks->items; k < checks->items + checks->count; k++) {
        if (k->number >= 0) {
            compare_field(c, k, (int32_t[]){a->row, b->row});
            continue;
        }
        bool is_on = tac_mask_test(k->masks[EXPECTED], a->row);
        if (is_on != tac_mask_test(k->masks[ACTUAL], b->row))
            compare_plain(c, k->component, "enabled", TAC_BOOL, is_on, !is_on);
    }
    if (compares_ids(c)) compare_plain(c, "Entity", "row", TAC_INT, a->row, b->row);
}

/* Appends the ids of a world's entities, in the expected world's terms. */
static void list_entities(const comparison *c, int side, tac_ints *ids)
{
    const tac_world *world = c->worlds[side];
    for (int32_t t = TAC_WORLD_TYPE + 1; t < world->schema->types.count; t++) {
        for (int32_t row = 0; row < world->tables[t].rows; row++) {
            tac_entity id = world->tables[t].columns[TAC_COLUMN_ID].values[row];
            if (id && side == ACTUAL && c->matches)
                id = c->matches->expected_id(c->matches->context, id);
            if (id) TAC_APPEND(*ids, id);
        }
    }
}

static int64_t compare_worlds(comparison *c)
{
    const int32_t type_count = c->worlds[EXPECTED]->schema->types.count;
    c->checks = tac_allocate((size_t)type_count, sizeof *c->checks);
    tac_ints ids = {0};
    for (int s = 0; s < SIDES; s++) list_entities(c, s, &ids);
    if (ids.count) tac_sort(ids.items, ids.count, sizeof *ids.items, tac_int_precedes, NULL);
    TAC_APPEND(ids, TAC_WORLD_ID);
    for (int32_t i = 0; i < ids.count; i++) {
        if (ids.items[i] == c->entity) continue;
        c->entity = ids.items[i];
        compare_entity(c);
    }
    for (int32_t t = 0; t < type_count; t++) free(c->checks[t].items);
    TAC_FREE(ids.items, c->checks);
    return c->count;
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
    int32_t *fields = tac_allocate((size_t)schema->fields.count, sizeof *fields);
    for (int32_t f = 0; f < schema->fields.count; f++) {
        const tac_field *field = &schema->fields.items[f];
        int32_t component =
            tac_schema_component(actual->schema, schema->components.items[field->component].name);
        fields[f] = tac_schema_field(actual->schema, component, field->name);
    }
    int64_t count = compare_worlds(&(comparison){{expected, actual}, fields, .first = first});
    free(fields);
    return count;
}

int64_t tac_world_diff_matched(const tac_world *expected, const tac_world *actual,
                               const tac_correspondence *correspondence, tac_difference *first)
{
    return compare_worlds(
        &(comparison){{expected, actual}, correspondence->fields, correspondence, .first = first});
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
