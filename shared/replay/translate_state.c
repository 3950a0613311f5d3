/* Matching two versions' fields, and translating a snapshot. */
#include "replay/translate_state.h"

#include <stdlib.h>
#include <string.h>

#include "base/arrays.h"
#include "content/expr/model.h"
#include "world/delta.h"

/* --- Triggers. They have no names, and their fields are numbered in order, so adding one would
 * give each later trigger the state of another. They are matched by their text instead. */

typedef struct trigger {
    uint64_t hashes[2]; /* of all its text, and of its attributes */
    const tac_field_decl *fields;
    int32_t field_count;
    bool is_matched;
} trigger;

typedef TAC_ARRAY(trigger) trigger_list;

/* The length of a trigger's field's name, without the trigger's number. */
static size_t stem_length(const char *name) { return strcspn(name, "0123456789"); }

static long trigger_number(const tac_field_decl *decl)
{
    return strtol(decl->field.name + stem_length(decl->field.name), NULL, 10);
}

static trigger_list list_triggers(const tac_content *content)
{
    const tac_model *model = tac_content_model(content);
    const int32_t number = tac_model_find(model, TAC_NAMES_COMPONENT, TAC_TRIGGERS_NAME);
    trigger_list list = {0};
    if (number < 0) return list;
    const tac_component_decl *component = &model->components.items[number];
    const tac_field_decl *field = component->fields;
    const tac_field_decl *end = field + component->field_count;
    TAC_EACH_CHILD(node, component->node) {
        if (node->element != TAC_XML_TRIGGER) continue;
        trigger found = {{tac_xml_hash(node, true), tac_xml_hash(node, false)}, field};
        for (; field < end && trigger_number(field) == list.count + 1; field++) found.field_count++;
        TAC_APPEND(list, found);
    }
    return list;
}

static void pair_triggers(tac_translation *t, trigger *old, trigger *now)
{
    old->is_matched = now->is_matched = true;
    for (const tac_field_decl *f = now->fields; f < now->fields + now->field_count; f++) {
        const size_t length = stem_length(f->field.name);
        for (const tac_field_decl *o = old->fields; o < old->fields + old->field_count; o++)
            if (stem_length(o->field.name) == length &&
                !strncmp(o->field.name, f->field.name, length))
                t->fields[f->number] = o->number;
    }
}

static void match_triggers(tac_translation *t)
{
    trigger_list old = list_triggers(t->from.content);
    trigger_list now = list_triggers(t->to.content);
    for (int32_t n = 0; n < now.count; n++)
        for (int32_t f = 0; f < now.items[n].field_count; f++)
            t->fields[now.items[n].fields[f].number] = -1;
    for (int pass = 0; pass < 2; pass++) {
        /* Most triggers keep their order, so each search starts after the last match. */
        for (int32_t n = 0, next = 0; n < now.count; n++) {
            for (int32_t i = 0; i < old.count && !now.items[n].is_matched; i++) {
                trigger *candidate = &old.items[(next + i) % old.count];
                if (candidate->is_matched || candidate->hashes[pass] != now.items[n].hashes[pass])
                    continue;
                pair_triggers(t, candidate, &now.items[n]);
                next = (next + i + 1) % old.count;
            }
        }
    }
    for (int32_t n = 0; !t->is_reload && n < tac_min(old.count, now.count); n++)
        if (!old.items[n].is_matched && !now.items[n].is_matched)
            pair_triggers(t, &old.items[n], &now.items[n]);
    TAC_FREE(old.items, now.items);
}

void tac_translation_prepare(tac_translation *t)
{
    const int32_t count = t->to.schema->fields.count;
    t->fields = tac_allocate((size_t)count, sizeof *t->fields);
    t->is_packed = tac_allocate((size_t)count, sizeof *t->is_packed);
    t->is_lossy = tac_allocate((size_t)count, sizeof *t->is_lossy);
    for (int32_t f = 0; f < count; f++)
        t->fields[f] = tac_field_by_name(t->from.schema, t->to.schema, f);
    if (t->from.content && t->to.content) match_triggers(t);
    for (int32_t f = 0; f < count; f++) t->is_packed[f] = tac_list_is_packed(t, f);
}

void tac_translation_free(tac_translation *t)
{
    TAC_FREE(t->fields, t->is_packed, t->is_lossy, t->items.items);
}

/* --- Snapshots. */

static bool is_number(tac_kind kind) { return kind == TAC_INT || kind == TAC_FIXED; }

bool tac_state_value_translate(const tac_translation *t, int32_t *value, tac_value_type from,
                               tac_value_type to)
{
    if (from.kind != to.kind && !(is_number(from.kind) && is_number(to.kind)) &&
        !(from.kind == TAC_BOOL && to.kind == TAC_INT))
        return false;
    if (from.kind == TAC_ENTITY && *value > 0 && t->id_of)
        return (*value = t->id_of(t->context, *value)) != 0;
    return tac_value_translate(value, from, to);
}

/* One entity, in the old world and in the new. */
typedef struct moved_row {
    tac_translation *translation;
    const tac_world *old;
    tac_world *world;
    int32_t old_type;
    tac_place place; /* in the new world; the id and the row are the same in the old */
} moved_row;

static void translate_field(const moved_row *m, const tac_part *part, int32_t number)
{
    tac_translation *t = m->translation;
    const tac_field *field = &t->to.schema->fields.items[number];
    if (field->shared) return;
    const tac_constant *start = tac_part_constant(t->to.schema, part, number);
    const tac_values old = tac_world_values(m->old, m->old_type, t->fields[number]);
    const bool is_carried = old.values && !old.lengths == !field->max;
    tac_item_span given = is_carried   ? tac_values_span(old, m->place.row)
                          : field->max ? (tac_item_span){start->items, start->value}
                                       : (tac_item_span){&start->value, 1};
    if (is_carried && t->is_packed[number])
        given = tac_packed_list_translate(t, number, given, NULL);

    tac_column *column =
        &m->world->tables[m->place.type].columns[part->first_column + field->column];
    const int32_t count = field->max ? tac_min(given.count, field->max) : 1;
    t->is_lossy[number] |= count < given.count || (old.values && !is_carried);
    column->values[m->place.row] = count;
    int32_t *out = field->max ? column[1].values + tac_offset(m->place.row, field->max)
                              : column->values + m->place.row;
    for (int32_t i = 0; i < count; i++) {
        out[i] = given.items[i];
        if (!is_carried) continue;
        const tac_field *was = &t->from.schema->fields.items[t->fields[number]];
        if (tac_state_value_translate(t, &out[i],
                                      (tac_value_type){t->from.schema, was->kind, was->labels},
                                      (tac_value_type){t->to.schema, field->kind, field->labels}))
            continue;
        out[i] = field->max ? 0 : start->value;
        t->is_lossy[number] = true;
    }
}

/* A part that starts enabled has no rule, so nothing else would ever switch it on. The exception is
 * one that update layers have switched off, and still control. */
static bool is_switched_on(const moved_row *m, const tac_type *type, const tac_part *part)
{
    const tac_game_version to = m->translation->to;
    const int32_t was =
        tac_schema_component(m->old->schema, to.schema->components.items[part->component].name);
    if (tac_world_enabled(m->old, m->place.id, was)) return true;
    const tac_part *old_part = tac_type_part(&m->old->schema->types.items[m->old_type], was);
    const int32_t *gated =
        to.content ? tac_content_rules(to.content)->layerings[m->place.type].gated : NULL;
    const bool is_layered =
        gated && gated[tac_part_switch_column(type, part) - TAC_COLUMN_SWITCHES] &
                     tac_part_switch_bit(type, part);
    return part->starts_enabled && !(is_layered && old_part && old_part->starts_enabled);
}

static void translate_row(const moved_row *m)
{
    const tac_place place = m->place;
    const tac_type *type = &m->world->schema->types.items[place.type];
    tac_column *columns = m->world->tables[place.type].columns;
    columns[TAC_COLUMN_ID].values[place.row] = place.id;
    columns[TAC_COLUMN_OWNER].values[place.row] = tac_world_owner(m->old, place.id);
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        const tac_component *component = &m->world->schema->components.items[part->component];
        if (is_switched_on(m, type, part))
            columns[tac_part_switch_column(type, part)].values[place.row] |=
                tac_part_switch_bit(type, part);
        for (int32_t f = 0; f < component->field_count; f++)
            translate_field(m, part, component->first_field + f);
    }
}

static bool translate_table(moved_row m, tac_error *error)
{
    const tac_schema *schema = m.world->schema;
    const tac_table *table = &m.old->tables[m.old_type];
    const char *name = m.old->schema->types.items[m.old_type].name;
    int32_t type = m.old_type == TAC_WORLD_TYPE ? m.old_type : tac_schema_type(schema, name);
    if (!table->rows || (type < 0 && m.translation->is_reload)) return true;
    if (type < 0)
        return TAC_FAIL(error, TAC_ERROR_CONTENT,
                        "the replay starts with entities of type %s, which the game lacks", name);
    if (m.world->value_count + table->rows * schema->types.items[type].row_values >
        TAC_MAX_STATE_VALUES)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "in this game, the match's state would pass the limit of %d values",
                        TAC_MAX_STATE_VALUES);
    tac_table_resize(m.world, type, table->rows);
    for (int32_t row = 0; row < table->rows; row++) {
        m.place = (tac_place){table->columns[TAC_COLUMN_ID].values[row], type, row};
        if (m.place.id) translate_row(&m);
    }
    return true;
}

bool tac_snapshot_translate(tac_translation *t, tac_bytes snapshot, tac_buffer *out,
                            tac_error *error)
{
    TAC_ASSERT(t->fields && !t->id_of);
    tac_world *old = tac_world_create(t->from.schema);
    /* Only its columns are filled, since a snapshot needs no directory. */
    tac_world *world = tac_world_create(t->to.schema);
    bool translated = tac_snapshot_restore(old, snapshot, error);
    for (int32_t type = 0; translated && type < t->from.schema->types.count; type++)
        translated = translate_table((moved_row){t, old, world, type}, error);
    world->tick = old->tick;
    if (translated) tac_snapshot_write(world, TAC_FILTER_ALL, out);
    tac_world_destroy(world);
    tac_world_destroy(old);
    return translated;
}
