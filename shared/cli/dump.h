/* Entities and values as JSON. */
#ifndef TAC_CLI_DUMP_H
#define TAC_CLI_DUMP_H

#include "base/json.h"
#include "base/memory.h"
#include <tactus/reflect.h>

/* Writes one field of a living entity. A list becomes an array. */
void tac_dump_field(tac_json *json, const char *key, const tac_world *world, tac_entity entity,
                    int32_t field);
/* Writes an object with a member for each of the entity's components. */
void tac_dump_components(tac_json *json, const char *key, const tac_world *world,
                         tac_entity entity);
/* Writes the members id, type, name and owner into an object that is open. */
void tac_dump_identity(tac_json *json, const tac_world *world, tac_entity entity);
/* Writes an object with those members and the components. */
void tac_dump_entity(tac_json *json, const char *key, const tac_world *world, tac_entity entity);

/* Appends the id of every living entity, in rising order. */
void tac_list_entities(const tac_world *world, tac_ints *ids);

#endif
