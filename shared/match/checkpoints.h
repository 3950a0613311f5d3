/* The past of a match, kept in memory. Each checkpoint is a snapshot, which may be followed by a
 * buffer for every later tick. The owner chooses whether those hold deltas or commands. */
#ifndef TAC_MATCH_CHECKPOINTS_H
#define TAC_MATCH_CHECKPOINTS_H

#include "base/shared_buffer.h"
#include "world/world.h"

typedef struct tac_checkpoint {
    int32_t tick;
    tac_shared_buffers buffers; /* the snapshot, and then one for each later tick */
    size_t size;                /* the bytes in those buffers */
} tac_checkpoint;

/* A list of checkpoints, in the order of their ticks. A zeroed one is empty. */
typedef struct tac_checkpoints {
    tac_checkpoint *items;
    int32_t count, capacity;
    size_t size; /* the bytes in all of the checkpoints */
} tac_checkpoints;

/* Adds a snapshot of the world, whose tick must not be before the last checkpoint's. */
void tac_checkpoints_add(tac_checkpoints *all, const tac_world *world);
/* Adds the next tick to the last checkpoint, which takes a reference to its bytes. Returns that
 * checkpoint. */
const tac_checkpoint *tac_checkpoints_append(tac_checkpoints *all, tac_shared_buffer *bytes);
void tac_checkpoints_remove(tac_checkpoints *all, int32_t index);
void tac_checkpoints_free(tac_checkpoints *all);

/* Returns the last checkpoint at or before the tick, or NULL. It is lent until the list changes. */
const tac_checkpoint *tac_checkpoints_find(const tac_checkpoints *all, int32_t tick);
static inline int32_t tac_checkpoint_last_tick(const tac_checkpoint *checkpoint)
{
    return checkpoint->tick + checkpoint->buffers.count - 1;
}
static inline tac_bytes tac_checkpoint_snapshot(const tac_checkpoint *checkpoint)
{
    return tac_buffer_bytes(&checkpoint->buffers.items[0]->bytes);
}
/* Returns the buffer that leads to a tick from the one before, or NULL. It is lent until the list
 * changes. */
tac_shared_buffer *tac_checkpoints_step(const tac_checkpoints *all, int32_t tick);

#endif
