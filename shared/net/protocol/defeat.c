/* Finding out whether a seat is out of the match. */
#include "net/protocol/defeat.h"

bool tac_is_defeated(const tac_world *world, int32_t seat)
{
    const tac_schema *schema = world->schema;
    tac_entity entity = tac_list_get(world, TAC_WORLD_ID, TAC_MATCH_ENTITIES, seat - 1);
    if (entity <= 0) return false;
    if (!tac_world_locate(world, entity)) return true;
    const tac_type *type = &schema->types.items[tac_world_type_of(world, entity)];
    for (int32_t p = 0; p < type->part_count; p++) {
        int32_t field = tac_schema_field(schema, type->parts[p].component, "defeated");
        if (field >= 0 && schema->fields.items[field].kind == TAC_BOOL &&
            tac_world_get(world, entity, field))
            return true;
    }
    return false;
}
