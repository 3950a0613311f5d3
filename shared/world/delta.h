/* Deltas, which say how a world changed in one tick, and snapshots, which hold all of it. A
 * snapshot is a tick number and a delta from the empty world, so one codec serves both.
 * docs/state-format.md specifies the bytes. */
#ifndef TAC_WORLD_DELTA_H
#define TAC_WORLD_DELTA_H

#include "world/hash.h"

/* No snapshot or delta of a world within the limits is larger. */
#define TAC_MAX_SNAPSHOT_BYTES ((size_t)TAC_MAX_STATE_VALUES * 6)

/* The sending end of a stream of deltas. It keeps a baseline, which is a copy of the world that the
 * receivers hold. */
typedef struct tac_delta_writer tac_delta_writer;

/* Starts a stream whose receivers hold a snapshot of `world` as it is now, taken with the same
 * filter. The world's schema must outlive the writer. */
tac_delta_writer *tac_delta_writer_create(const tac_world *world, tac_view_filter filter);
void tac_delta_writer_destroy(tac_delta_writer *writer);
/* Resets the baseline to `world` as it is now, for use after a gap in the stream. */
void tac_delta_writer_restart(tac_delta_writer *writer, const tac_world *world);
/* Appends to `out` the delta from the baseline to `world`, which must be exactly one tick later. It
 * looks at dirty blocks only. */
void tac_delta_writer_advance(tac_delta_writer *writer, const tac_world *world, tac_buffer *out);
/* Returns tac_world_hash of the world that the writer was last given, which must not have changed
 * since. It saves filtering that world a second time. */
uint64_t tac_delta_writer_hash(const tac_delta_writer *writer, const tac_world *world,
                               tac_hasher *hasher);

/* Appends to `out` a snapshot of what the filter shows of the world. */
void tac_snapshot_write(const tac_world *world, tac_view_filter filter, tac_buffer *out);

/* Replaces the world's state with the snapshot's. This and tac_delta_apply mark the blocks that
 * change as dirty, so a writer can follow a decoded world. After a failure the world is empty. */
bool tac_snapshot_restore(tac_world *world, tac_bytes snapshot, tac_error *error);
/* Applies a delta, which moves the world on by one tick. */
bool tac_delta_apply(tac_world *world, tac_bytes delta, tac_error *error);

/* A callback that tac_delta_apply_metered tells how many bytes each column took. The meter may be
 * NULL. */
typedef struct tac_delta_meter {
    void *context;
    void (*count)(void *context, int32_t type, int32_t column, size_t bytes);
} tac_delta_meter;
bool tac_delta_apply_metered(tac_world *world, tac_bytes delta, const tac_delta_meter *meter,
                             tac_error *error);

#endif
