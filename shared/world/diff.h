/* Comparing two worlds, field by field. */
#ifndef TAC_WORLD_DIFF_H
#define TAC_WORLD_DIFF_H

#include "base/json.h"
#include "world/world.h"

/* The items of a list, which are borrowed. */
typedef struct tac_item_span {
    const int32_t *items;
    int32_t count;
} tac_item_span;

/* Returns a row's items of a list, or its one value of a plain field. */
static inline tac_item_span tac_values_span(tac_values values, int32_t row)
{
    return (tac_item_span){values.values + tac_offset(row, values.stride),
                           values.lengths ? values.lengths[values.stride ? row : 0] : 1};
}

/* Counts the values that differ, and describes the first: that of the lowest id, in the order of
 * its components, with the world's own state last, since that mostly differs as a consequence.
 *
 * The schemas may differ. Components, fields, types and labels are then matched by name, and what
 * only one side has is passed over. Shared values are content, not state, and are not compared. */
int64_t tac_world_diff(const tac_world *expected, const tac_world *actual, tac_difference *first);

/* How two worlds correspond, where their names and ids are not enough to say. */
typedef struct tac_correspondence {
    const int32_t *fields; /* for each expected field, the actual one, or -1 */
    /* For each expected field, whether it is a list of ints that packs values of other kinds. */
    const bool *is_packed;
    bool has_same_ids; /* so the entities' rows and the counter of ids are compared too */
    void *context;
    /* Each returns an entity's id in the other world, or 0 if it has no match. */
    tac_entity (*actual_id)(void *context, tac_entity expected);
    tac_entity (*expected_id)(void *context, tac_entity actual);
    /* Returns the items of an actual packed list as the expected world would hold them. They are
     * lent until the next call. */
    tac_item_span (*repack)(void *context, int32_t expected_field, tac_item_span expected,
                            tac_item_span actual);
} tac_correspondence;

/* Works as tac_world_diff, but compares each expected entity with its match, and passes over the
 * actual entities that have none. The difference has the expected world's ids. */
int64_t tac_world_diff_matched(const tac_world *expected, const tac_world *actual,
                               const tac_correspondence *correspondence, tac_difference *first);

/* Writes the difference's members into a JSON object that is open. */
void tac_difference_json(const tac_difference *difference, tac_json *json);
/* Appends the difference as text, such as: tick 12, entity 7 (zombie), Health.hp: expected 75,
 * actual 50 */
void tac_difference_print(const tac_difference *difference, tac_buffer *out);

#endif
