/* Comparing two worlds, field by field. */
#ifndef TAC_WORLD_DIFF_H
#define TAC_WORLD_DIFF_H

#include "base/json.h"
#include "world/world.h"

/* Counts the values that differ, and describes the first: that of the lowest id, in the order of
 * its components, with the world's own state last, since that mostly differs as a consequence.
 *
 * The schemas may differ. Components, fields, types and labels are then matched by name, and what
 * only one side has is passed over. Shared values are content, not state, and are not compared. */
int64_t tac_world_diff(const tac_world *expected, const tac_world *actual, tac_difference *first);

/* Writes the difference's members into a JSON object that is open. */
void tac_difference_json(const tac_difference *difference, tac_json *json);
/* Appends the difference as text, such as: tick 12, entity 7 (zombie), Health.hp: expected 75,
 * actual 50 */
void tac_difference_print(const tac_difference *difference, tac_buffer *out);

#endif
