/* Comparing two worlds, field by field. */
#ifndef TAC_WORLD_DIFF_H
#define TAC_WORLD_DIFF_H

#include "base/json.h"
#include "world/world.h"

/* It borrows nothing, so it outlives both worlds. */
typedef struct tac_difference {
    int32_t tick;
    tac_entity entity; /* 0 for the world's own state */
    char type[TAC_MAX_NAME_BYTES + 1];
    /* "Entity" for what every entity has, whose fields are alive, type, owner and row. */
    char component[TAC_MAX_NAME_BYTES + 1];
    char field[TAC_MAX_NAME_BYTES + 1];
    int32_t index; /* within a list, or -1 */
    /* As JSON. An item past the end of a list is null. */
    char expected[TAC_MAX_NAME_BYTES + 3], actual[TAC_MAX_NAME_BYTES + 3];
} tac_difference;

/* Counts the values that differ, and describes the first: that of the lowest id, in the order of
 * its components, with the world's own state last, since that mostly differs as a consequence.
 *
 * The schemas may differ. Components, fields, types and labels are then matched by name, and what
 * only one side has is passed over. Shared values are content, not state, and are not compared. */
int64_t tac_world_diff(const tac_world *expected, const tac_world *actual, tac_difference *first);

/* Writes its members into an object that is open. */
void tac_difference_json(const tac_difference *difference, tac_json *json);
/* Appends, for example: tick 12, entity 7 (zombie), Health.hp: expected 75, actual 50 */
void tac_difference_print(const tac_difference *difference, tac_buffer *out);

#endif
