/* Copies the columns that a component needs frozen. */
#include "logic/frozen.h"

#include <string.h>

void tac_frozen_init(tac_frozen *frozen, const tac_world *live)
{
    *frozen = (tac_frozen){live, tac_world_create(live->schema), .switch_of = -1};
    frozen->has_field = tac_allocate((size_t)live->schema->fields.count, sizeof(bool));
}

void tac_frozen_free(tac_frozen *frozen)
{
    tac_world_destroy(frozen->copy);
    free(frozen->has_field);
}

/* The copy's other columns are never touched, so their pages take no memory. */
static void copy_column(tac_frozen *frozen, int32_t type, int32_t column)
{
    const tac_table *live = &frozen->live->tables[type];
    const tac_table *copy = &frozen->copy->tables[type];
    if (copy->rows < live->rows) tac_table_resize(frozen->copy, type, live->capacity);
    int32_t stride = frozen->live->schema->types.items[type].columns[column].stride;
    memcpy(copy->columns[column].values, live->columns[column].values,
           tac_offset(live->rows, stride) * sizeof(int32_t));
}

/* Copies one of the component's fields, or its switch if `field` is NULL, in each of its tables. */
static void copy_part(tac_frozen *frozen, int32_t number, const tac_field *field)
{
    const tac_schema *schema = frozen->live->schema;
    const tac_component *component = &schema->components.items[number];
    for (int32_t i = 0; i < component->type_count; i++) {
        if (!frozen->live->tables[component->types[i]].rows) continue;
        const tac_type *type = &schema->types.items[component->types[i]];
        const tac_part *part = tac_type_part(type, number);
        int32_t column =
            field ? part->first_column + field->column : tac_part_switch_column(type, part);
        copy_column(frozen, component->types[i], column);
        if (field && field->max) copy_column(frozen, component->types[i], column + 1);
    }
}

void tac_frozen_capture(tac_frozen *frozen, const tac_freeze *freeze)
{
    TAC_ASSERT(!frozen->freeze);
    frozen->freeze = freeze;
    frozen->switch_of = freeze->switch_of;
    for (int32_t i = 0; i < freeze->field_count; i++) {
        const tac_field *field = &frozen->live->schema->fields.items[freeze->fields[i]];
        copy_part(frozen, field->component, field);
        frozen->has_field[freeze->fields[i]] = true;
    }
    if (freeze->switch_of >= 0) copy_part(frozen, freeze->switch_of, NULL);
}

void tac_frozen_release(tac_frozen *frozen, const tac_freeze *freeze)
{
    TAC_ASSERT(!frozen->freeze || frozen->freeze == freeze);
    for (int32_t i = 0; i < freeze->field_count; i++) frozen->has_field[freeze->fields[i]] = false;
    frozen->freeze = NULL;
    frozen->switch_of = -1;
}
