/* Adding, finding and removing the checkpoints of a match. */
#include "match/checkpoints.h"

#include <string.h>

#include "world/delta.h"

void tac_checkpoints_add(tac_checkpoints *all, const tac_world *world)
{
    TAC_ASSERT(!all->count || all->items[all->count - 1].tick <= world->tick);
    tac_shared_buffer *snapshot = tac_shared_buffer_create();
    tac_snapshot_write(world, TAC_FILTER_ALL, &snapshot->bytes);
    TAC_APPEND(*all, (tac_checkpoint){world->tick});
    tac_checkpoints_append(all, snapshot);
    tac_shared_buffer_release(snapshot);
}

const tac_checkpoint *tac_checkpoints_append(tac_checkpoints *all, tac_shared_buffer *bytes)
{
    TAC_ASSERT(all->count);
    tac_checkpoint *last = &all->items[all->count - 1];
    TAC_APPEND(last->buffers, tac_shared_buffer_retain(bytes));
    last->size += bytes->bytes.size;
    all->size += bytes->bytes.size;
    return last;
}

void tac_checkpoints_remove(tac_checkpoints *all, int32_t index)
{
    TAC_ASSERT(index >= 0 && index < all->count);
    tac_checkpoint *gone = &all->items[index];
    all->size -= gone->size;
    tac_shared_buffers_free(&gone->buffers);
    memmove(gone, gone + 1, (size_t)(--all->count - index) * sizeof *gone);
}

void tac_checkpoints_free(tac_checkpoints *all)
{
    while (all->count) tac_checkpoints_remove(all, all->count - 1);
    free(all->items);
    *all = (tac_checkpoints){0};
}

const tac_checkpoint *tac_checkpoints_find(const tac_checkpoints *all, int32_t tick)
{
    for (int32_t i = all->count; i--;)
        if (all->items[i].tick <= tick) return &all->items[i];
    return NULL;
}

tac_shared_buffer *tac_checkpoints_step(const tac_checkpoints *all, int32_t tick)
{
    const tac_checkpoint *from = tick > 0 ? tac_checkpoints_find(all, tick - 1) : NULL;
    return from && tick <= tac_checkpoint_last_tick(from) ? from->buffers.items[tick - from->tick]
                                                          : NULL;
}
