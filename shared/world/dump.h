/* State as JSON, and values as text. */
#ifndef TAC_WORLD_DUMP_H
#define TAC_WORLD_DUMP_H

#include "base/json.h"
#include "world/world.h"

/* Fixed-point as an exact decimal, a type or a label by name, and no entity or type as null. */
void tac_dump_value(tac_json *json, const char *key, const tac_schema *schema, tac_kind kind,
                    tac_labels labels, int32_t value);
/* An object "arguments"; and the same appended to `text`, as " name=value" for each. */
void tac_dump_arguments(tac_json *json, tac_buffer *text, const tac_schema *schema,
                        const tac_argument *arguments, int32_t count, const int32_t *values);
/* One field of a living entity; a list as an array. */
void tac_dump_field(tac_json *json, const char *key, const tac_world *world, tac_entity entity,
                    int32_t field);
/* An object with a member for each component. TAC_WORLD_ID gives the world's own. */
void tac_dump_components(tac_json *json, const char *key, const tac_world *world,
                         tac_entity entity);
/* The members id, type, name and owner, into an object that is open. */
void tac_dump_identity(tac_json *json, const tac_world *world, tac_entity entity);
/* An object with id, type, name, owner and components. */
void tac_dump_entity(tac_json *json, const char *key, const tac_world *world, tac_entity entity);

/* Appends the id of every living entity, then sorts the array. */
void tac_world_list_entities(const tac_world *world, tac_ints *ids);

#endif
