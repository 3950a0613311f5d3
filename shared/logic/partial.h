/* Running a part of the rules, for a client that predicts from a view. Only the marked components
 * run, and only on the entities that the client predicts. The others can be read, and a predicted
 * rule may change them, but they do nothing themselves. */
#ifndef TAC_LOGIC_PARTIAL_H
#define TAC_LOGIC_PARTIAL_H

#include "base/arrays.h"
#include "logic/event_queues.h"
#include "world/world.h"

struct tac_run;

/* Which entities are predicted: the world, those that the seat owns, and what those have spawned.
 */
typedef struct tac_partial {
    int32_t seat;
    tac_entity last_verified_id; /* any higher id is that of a predicted spawn */
    tac_ints adopted;            /* sorted: predicted spawns, now verified, that others own */
} tac_partial;

static inline bool tac_partial_predicts(const tac_partial *partial, tac_entity id, int32_t owner)
{
    if (owner == partial->seat || id > partial->last_verified_id || id == TAC_WORLD_ID) return true;
    const tac_ints *adopted = &partial->adopted;
    int32_t at = tac_lower_bound(adopted->items, adopted->count, sizeof id, id);
    return at < adopted->count && adopted->items[at] == id;
}

/* Returns the rows of a type's table on which a component runs, as ones among zeros, or NULL if
 * there are none. They are on the run's stack, and padded as a column is. */
int32_t *tac_partial_rows(struct tac_run *run, int32_t component, int32_t type);
/* Runs a stage's native component. It sees every row, as it would in the match, and what it does
 * for the rows that are not predicted is then undone. */
void tac_partial_run_native(struct tac_run *run, int32_t number);
/* Keeps the deliveries, all to one type, that are to predicted rows of a marked component. Returns
 * their count. */
int32_t tac_partial_keep_deliveries(const struct tac_run *run, int32_t component,
                                    tac_delivery *deliveries, int32_t count);

#endif
