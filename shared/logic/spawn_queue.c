/* The less common ways of adding to the queue of spawns. changes.h has the rest inline. */
#include <string.h>

#include "logic/changes.h"

void tac_changes_lose_spawn(tac_changes *changes, const tac_world *world, int32_t type)
{
    tac_loss_add(&changes->losses[TAC_LOST_SPAWNS], world->tick,
                 world->schema->types.items[type].name, 1);
}

int32_t *tac_changes_capture(tac_changes *changes, int32_t number, int32_t owner,
                             int32_t local_count)
{
    tac_spawn *spawn = &changes->spawns.items[changes->spawns.count - 1];
    const int32_t first = changes->captures.count;
    TAC_RESERVE(changes->captures, first + TAC_CAPTURE_LOCALS + local_count);
    changes->captures.count += TAC_CAPTURE_LOCALS + local_count;
    spawn->capture = first + 1;
    int32_t *capture = changes->captures.items + first;
    capture[TAC_CAPTURE_NUMBER] = number;
    capture[TAC_CAPTURE_SELF] = spawn->spawner;
    capture[TAC_CAPTURE_OWNER] = owner;
    capture[TAC_CAPTURE_LOCAL_COUNT] = local_count;
    return memset(capture + TAC_CAPTURE_LOCALS, 0, (size_t)local_count * sizeof *capture);
}

void tac_changes_copy_spawn(tac_changes *changes, const tac_world *world, const tac_changes *from,
                            tac_spawn spawn)
{
    if (tac_changes_queue_is_full(changes)) {
        tac_changes_lose_spawn(changes, world,
                               spawn.type == TAC_SAME_TYPE ? tac_world_type_of(world, spawn.becomes)
                                                           : spawn.type);
        return;
    }
    tac_spawn copy = {
        spawn.spawner,     spawn.becomes, spawn.type, spawn.owner, changes->spawn_writes.count,
        .site = spawn.site};
    TAC_APPEND(changes->spawns, copy);
    for (int32_t w = 0; w < spawn.write_count; w++)
        tac_changes_spawn_write(changes, from->spawn_writes.items[spawn.first_write + w]);
    if (!spawn.capture) return;
    const int32_t *capture = from->captures.items + spawn.capture - 1;
    const int32_t count = capture[TAC_CAPTURE_LOCAL_COUNT];
    memcpy(tac_changes_capture(changes, capture[TAC_CAPTURE_NUMBER], capture[TAC_CAPTURE_OWNER],
                               count),
           capture + TAC_CAPTURE_LOCALS, (size_t)count * sizeof *capture);
}
