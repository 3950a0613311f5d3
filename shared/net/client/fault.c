/* Choosing a value in the world, and flipping one of its bits. */
#include "net/client/fault.h"

#include "base/text.h"

/* Returns the row's first field that the client can see and that is a number or a bool, or -1. */
static int32_t choose_field(const tac_world *world, tac_view_filter visibility, int32_t type,
                            int32_t row)
{
    const tac_type *layouts = &world->schema->types.items[type];
    for (int32_t c = 0; c < layouts->column_count; c++) {
        const tac_layout *column = &layouts->columns[c];
        if (column->field < 0 || !tac_view_filter_has_column(visibility, column)) continue;
        if (tac_view_filter_is_partial(visibility, column) &&
            !tac_view_filter_owns(visibility, &world->tables[type], (size_t)row))
            continue;
        const tac_field *field = &world->schema->fields.items[column->field];
        if (!field->max &&
            (field->kind == TAC_INT || field->kind == TAC_FIXED || field->kind == TAC_BOOL))
            return column->field;
    }
    return -1;
}

void tac_fault_plant(void *context, tac_world *world, tac_view_filter visibility)
{
    tac_fault *fault = context;
    const tac_schema *schema = world->schema;
    if (fault->planted || world->tick < fault->tick) return;
    for (int32_t type = schema->types.count - 1; type >= TAC_WORLD_TYPE; type--) {
        const tac_table *table = &world->tables[type];
        int32_t row = table->rows - 1;
        int32_t field = row < 0 ? -1 : choose_field(world, visibility, type, row);
        if (field < 0) continue;
        tac_entity entity = table->columns[TAC_COLUMN_ID].values[row];
        tac_world_set(world, entity, field, tac_world_get(world, entity, field) ^ 1);
        const tac_field *chosen = &schema->fields.items[field];
        *fault = (tac_fault){world->tick, true, tac_max(entity, 0)};
        TAC_LABEL_SET(fault->component, schema->components.items[chosen->component].name);
        TAC_LABEL_SET(fault->field, chosen->name);
        return;
    }
}
