/* Keeps the components that commands have just added from running on this tick. */
#include "logic/new_entities.h"

/* Returns NULL unless the entity is alive and the component is new to it. */
static const tac_place *place_if_new(const tac_world *world, tac_new_entity entity,
                                     int32_t component)
{
    const tac_type *types = world->schema->types.items;
    const tac_place *place = tac_world_locate(world, entity.id);
    bool had_it = entity.old_type && tac_type_part(&types[entity.old_type], component);
    return place && !had_it && tac_type_part(&types[place->type], component) ? place : NULL;
}

static void set_switch(tac_world *world, tac_place place, int32_t component, bool is_held)
{
    const tac_type *type = &world->schema->types.items[place.type];
    const tac_part *part = tac_type_part(type, component);
    tac_column *column = &world->tables[place.type].columns[tac_part_switch_column(type, part)];
    int32_t bit = tac_part_switch_bit(type, part);
    int32_t others = column->values[place.row] & ~bit;
    tac_column_store(column, (size_t)place.row,
                     !is_held && part->starts_enabled ? others | bit : others);
}

void tac_new_entities_disable(const tac_new_entities *list, tac_world *world, int32_t component,
                              int32_t type)
{
    for (int32_t i = 0; i < list->count; i++) {
        const tac_place *place = place_if_new(world, list->items[i], component);
        if (place && place->type == type) set_switch(world, *place, component, true);
    }
}

void tac_new_entities_restore(const tac_new_entities *list, tac_world *world, int32_t component)
{
    for (int32_t i = 0; i < list->count; i++) {
        const tac_place *place = place_if_new(world, list->items[i], component);
        if (place) set_switch(world, *place, component, false);
    }
}
