/* A simulated disk, which holds a replay and its tokens file. It knows which bytes and names have
 * been synced, and a power cut may lose any others. The server's own writer uses it. */
#ifndef TESTS_SOAK_DISK_H
#define TESTS_SOAK_DISK_H

#include "base/random.h"
#include "platform/async_writer.h"

/* A zeroed disk is empty. */
typedef struct disk {
    tac_buffer replay, roster; /* as a reader sees them */
    int64_t full_until_ms;
    int32_t sync_ms; /* how long each sync takes */

    size_t synced_replay_bytes, synced_roster_bytes;
    bool replay_name_is_unsynced, roster_name_is_unsynced;
    tac_buffer former_roster; /* what the name leads to on the disk itself, while it is unsynced */
    int64_t busy_until_ms;
    bool is_failing;         /* the power is going */
    int32_t operations_left; /* until it has gone */

    tac_file_system system;
    tac_async_writer *writer; /* NULL unless a server is recording, or is offering the replay */
} disk;

/* Opens the writer, for a new replay or to go on after so many bytes of the present one. The disk
 * must be at this address whenever the writer is used. */
void disk_open_writer(disk *d, uint64_t kept_bytes);
/* Lets the writer work, as its thread would, unless it is waiting for a sync. */
void disk_step(disk *d);
/* Drops the writer and whatever it has queued, as when the process dies. */
void disk_drop_writer(disk *d);
/* Cuts the power in the middle of the writer's work. Drop the writer before it works again. */
void disk_cut_power(disk *d, tac_rng *rng);
void free_disk(disk *d);

bool disk_is_full(const disk *d);
tac_storage storage_of_disk(disk *d);

#endif
