/* The past of a match, kept in memory: a snapshot now and then, and after each, optionally, some
 * bytes for every tick that follows. Those are deltas or commands, as the owner chooses. */
#ifndef TAC_MATCH_CHECKPOINTS_H
#define TAC_MATCH_CHECKPOINTS_H

#include "base/shared_buffer.h"
#include "world/world.h"

typedef struct tac_checkpoint {
    int32_t tick;
    tac_shared_buffers buffers; /* the snapshot, and then one for each later tick */
    size_t size;                /* of their bytes */
} tac_checkpoint;

/* Zero is empty. The items are in the order of their ticks. */
typedef struct tac_checkpoints {
    tac_checkpoint *items;
    int32_t count, capacity;
    size_t size; /* of all their bytes */
} tac_checkpoints;

/* Adds a snapshot of the world, whose tick must not be before the last checkpoint's. */
void tac_checkpoints_add(tac_checkpoints *all, const tac_world *world);
/* Adds the next tick to the last checkpoint, which takes a reference to its bytes. Returns that
 * checkpoint. */
const tac_checkpoint *tac_checkpoints_append(tac_checkpoints *all, tac_shared_buffer *bytes);
void tac_checkpoints_remove(tac_checkpoints *all, int32_t index);
void tac_checkpoints_free(tac_checkpoints *all);

/* The last that is at or before the tick, or NULL. Lent until they change. */
const tac_checkpoint *tac_checkpoints_find(const tac_checkpoints *all, int32_t tick);
static inline int32_t tac_checkpoint_last_tick(const tac_checkpoint *checkpoint)
{
    return checkpoint->tick + checkpoint->buffers.count - 1;
}
static inline tac_bytes tac_checkpoint_snapshot(const tac_checkpoint *checkpoint)
{
    return tac_buffer_bytes(&checkpoint->buffers.items[0]->bytes);
}
/* The bytes that lead to a tick from the one before, or NULL. Lent likewise. */
tac_shared_buffer *tac_checkpoints_step(const tac_checkpoints *all, int32_t tick);

#endif
